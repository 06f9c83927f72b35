//! Lays a frame's pictures on the canvas, where it has changed.

use glam::{Vec3, Vec4};

use super::Renderer;
use super::areas::{clusters, disjoint};
use super::book::BookPass;
use super::gpu::{copy, scissor};
use super::pipeline::Targets;
use super::sprites::Batch;
use crate::frame::{Frame, Picture, Sprite};
use crate::geometry::rect::Rect;

const VOLUME_EDGE: Vec4 = Vec4::new(1.0, 0.9, 0.1, 0.1);

impl Renderer {
    pub(super) fn compose(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        damage: &[Rect],
    ) {
        let (gpu, white) = (&self.gpu, &self.sprites.white);
        let backdrop = self.backdrop.as_ref().filter(|_| frame.view.is_some());
        let plate = backdrop.map_or(frame.size.as_vec2(), |backdrop| backdrop.view.camera.plate);
        let plate = frame.framing.rect(Rect::sized(plate));
        let (mut batch, damage) = (Batch::new(frame.size), clusters(damage));
        let film = frame
            .underlays
            .first()
            .filter(|_| backdrop.is_none())
            .and_then(|sprite| self.sheets.video(sprite));
        let (screen, underlays) =
            (Rect::sized(frame.size.as_vec2()), &frame.underlays[usize::from(film.is_some())..]);
        let ground = match backdrop.map(|backdrop| (&backdrop.view.background, &backdrop.blockout))
        {
            Some((Some(file), _)) => Some((self.sheets.file(gpu, &file.path).0, plate)),
            Some((_, blockout)) => blockout.as_ref().map(|sheet| (sheet, plate)),
            None => film.map(|(video_texture, place, _)| (&video_texture.sheet, place)),
        };
        if backdrop.is_none() {
            let bars = disjoint(&[screen, ground.map_or(Rect::default(), |(_, place)| place)]);
            for bar in bars[..bars.len() - 1].iter() {
                batch.add(white, bar.corners(), Vec4::W);
            }
        }
        match ground {
            // A software rasteriser copies ten times as fast as it draws.
            Some((sheet, place)) if sheet.fills_exactly(place, frame.size) => {
                let offset = (-place.min).as_uvec2();
                for (area, _) in damage.iter() {
                    copy(encoder, &sheet.texture, offset, &self.canvas.texture, *area)
                }
            }
            Some((sheet, place)) => batch.add(sheet, place.corners(), Vec4::ONE),
            None => {}
        }
        let grounded = batch.count();
        let mut add = |batch: &mut Batch, sprites: &[Sprite]| {
            for sprite in sprites {
                let plain = (sprite.picture == Picture::White).then_some((white, sprite.corners));
                if let Some((sheet, corners)) = self.sheets.resolve(gpu, sprite).or(plain) {
                    batch.add(sheet, corners, sprite.tint);
                }
            }
        };
        add(&mut batch, underlays);
        let shadowed = batch.count();
        let revealing = backdrop.filter(|_| frame.shows_geometry);
        if let Some(revealed) = revealing.and(self.revealed.as_ref()) {
            batch.add(revealed, plate.corners(), Vec4::ONE);
        }
        for patch in self.actors.patches.iter().filter(|_| backdrop.is_some()) {
            batch.add_part(
                &patch.sheet,
                frame.framing.rect(patch.place),
                frame.framing.rect(patch.area),
            );
        }
        add(&mut batch, &frame.overlays);
        if let Some(backdrop) = revealing {
            let line = |[from, to]: [Vec3; 2]| {
                let project =
                    |point| Some(frame.framing.point(backdrop.view.camera.project(point)?));
                Some(Sprite::line(project(from)?, project(to)?, 1.0, VOLUME_EDGE))
            };
            add(
                &mut batch,
                &self
                    .shadows
                    .volumes
                    .iter()
                    .flat_map(|volume| volume.outline())
                    .filter_map(line)
                    .collect::<Vec<_>>(),
            );
        }
        let under_book = batch.count();
        add(&mut batch, &frame.interface);
        self.book = (!frame.notebook.is_empty())
            .then(|| self.book.take().unwrap_or_else(|| BookPass::new(gpu)));
        if let Some(book) = &mut self.book {
            book.prepare(gpu, encoder, &self.sprites, &mut self.sheets, &frame.notebook);
        }

        let vertices = batch.upload(gpu);
        let mut pass = Targets::new(&self.canvas.texture.view, None).begin(encoder, "canvas");
        for (area, _) in damage {
            scissor(&mut pass, area);
            batch.draw(&mut pass, &self.sprites.opaque, &vertices, 0..grounded, area);
            batch.draw(&mut pass, &self.sprites.blended, &vertices, grounded..shadowed, area);
            if let Some(backdrop) = backdrop {
                self.shadows.darken(gpu, &mut pass, backdrop, frame, area);
            }
            batch.draw(&mut pass, &self.sprites.blended, &vertices, shadowed..under_book, area);
            if let Some(book) = &self.book {
                book.draw(gpu, &mut pass, &frame.notebook);
            }
            batch.draw(
                &mut pass,
                &self.sprites.blended,
                &vertices,
                under_book..batch.count(),
                area,
            );
        }
    }
}
