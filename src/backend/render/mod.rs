//! Draws frames with wgpu, and as little of each as it can.
//!
//! The picture lives in a canvas of the game's size that is kept between frames. Only the rectangle in
//! which a frame differs from the last is drawn again, in this order: background, underlays, shadows,
//! actors, overlays, notebook, interface. Hidden geometry acts through depth alone, in the shadow and actor passes.

mod actors;
mod book;
mod gpu;
#[cfg(feature = "tools")]
pub mod inspector;
mod light_map;
mod lighting;
mod pipeline;
mod present;
mod set;
mod shadows;
mod sheets;
mod sprites;
mod video;

use std::collections::BTreeSet;

use glam::{UVec2, Vec3, Vec4};

use self::actors::ActorPass;
use self::book::BookPass;
pub use self::gpu::Gpu;
use self::gpu::{COLOR, scissor};
use self::lighting::Ambient;
use self::pipeline::Targets;
pub use self::present::PresentPass;
use self::set::{Backdrop, SetPass};
use self::shadows::ShadowPass;
use self::sheets::{Decoder, Sheets};
use self::sprites::{Batch, Sheet, SpritePass};
use self::video::VideoPass;
use crate::content::image::Image;
use crate::content::problem::Problem;
use crate::frame::{Figure, Frame, Picture, Planes, Sprite, View};
use crate::geometry::camera::Camera;
use crate::geometry::rect::Rect;
use crate::geometry::silhouette::Caster;

const VOLUME_EDGE: Vec4 = Vec4::new(1.0, 0.9, 0.1, 0.1);

pub struct Renderer {
    pub gpu: Gpu,
    canvas: Sheet,
    /// What the canvas shows.
    drawn: Option<Frame>,
    backdrop: Option<Backdrop>,
    revealed: Option<Sheet>,
    sheets: Sheets,
    set: SetPass,
    shadows: ShadowPass,
    actors: ActorPass,
    sprites: SpritePass,
    video: Option<VideoPass>,
    /// None while the notebook is put away.
    book: Option<BookPass>,
}

/// A figure, with the world positions of each shown part's welded vertices.
struct Posed<'a> {
    figure: &'a Figure,
    parts: Vec<(&'a Caster, Vec<Vec3>)>,
}

impl<'a> Posed<'a> {
    fn new(figure: &'a Figure) -> Self {
        let shown = figure.model.parts.iter().zip(&*figure.shown).filter(|(_, is_shown)| **is_shown);
        Self {
            figure,
            parts: shown.map(|(part, _)| (&part.caster, part.posed(&figure.palette, &figure.weights))).collect(),
        }
    }

    fn points(&self) -> impl Iterator<Item = Vec3> {
        self.parts.iter().flat_map(|(_, points)| points.iter().copied())
    }
}

/// The whole pixels of the plate that a shape with these corners can touch.
fn screen_bounds(camera: &Camera, points: impl Iterator<Item = Vec3>, margin: f32) -> Option<Rect> {
    let (plate, mut reaches_behind) = (Rect::sized(camera.plate), false);
    let pixels = points.map(|point| camera.project(point)).inspect(|pixel| reaches_behind |= pixel.is_none());
    let around = Rect::around(pixels.flatten())?;
    if reaches_behind { Some(plate) } else { around.grown(margin).intersection(plate) }
}

/// Merges rectangles until none overlap. Each result has the indices of those that it holds.
fn clusters(places: &[Rect]) -> Vec<(Rect, Vec<usize>)> {
    let mut clusters: Vec<(Rect, Vec<usize>)> = Vec::new();
    for (index, &place) in places.iter().enumerate() {
        let (mut area, mut members) = (place, vec![index]);
        while let Some(found) = clusters.iter().position(|(other, _)| other.intersection(area).is_some()) {
            let (other, others) = clusters.swap_remove(found);
            area = area.union(other);
            members.extend(others);
        }
        clusters.push((area, members));
    }
    clusters
}

impl Renderer {
    pub fn new(gpu: Gpu, size: UVec2, decode: Decoder) -> Result<Self, String> {
        gpu.check_size(size)?;
        let renderer = Self {
            canvas: Sheet::new(&gpu, gpu.target("canvas", size, COLOR, 1)),
            drawn: None,
            backdrop: None,
            revealed: None,
            sheets: Sheets::new(decode),
            set: SetPass::new(&gpu),
            shadows: ShadowPass::new(&gpu),
            actors: ActorPass::new(&gpu),
            sprites: SpritePass::new(&gpu),
            video: None,
            book: None,
            gpu,
        };
        renderer.gpu.check().map(|()| renderer)
    }

    /// Gives the next frame of a video that sprites show as `picture`.
    pub fn show_video(&mut self, picture: &Picture, planes: &Planes) {
        let videos = &mut self.sheets.videos;
        let before = videos.iter().position(|(other, ..)| other == picture).map(|index| videos.swap_remove(index).1);
        let screening = self.video.get_or_insert_with(|| VideoPass::new(&self.gpu)).convert(&self.gpu, planes, before);
        videos.push((picture.clone(), screening, true));
    }

    /// Has pictures whose files have changed be read again.
    pub fn forget(&mut self, changed: &BTreeSet<String>) {
        self.sheets.forget_changed(changed);
        (self.drawn, self.backdrop) = (None, None);
    }

    pub fn drop_video(&mut self, picture: &Picture) {
        self.sheets.videos.retain(|(other, ..)| other != picture);
        self.drawn = None;
    }

    /// The pictures that have failed to open since this was last asked.
    pub fn take_problems(&mut self) -> Vec<Problem> {
        std::mem::take(&mut self.sheets.problems)
    }

    /// Brings the canvas up to date. Returns whether anything had to be drawn.
    pub fn draw(&mut self, frame: Frame) -> Result<bool, String> {
        let screen = Rect::sized(frame.size.as_vec2());
        let before = self.drawn.take().filter(|old| {
            (&old.view, old.framing, old.shows_geometry) == (&frame.view, frame.framing, frame.shows_geometry)
        });
        let mut damage = before.as_ref().map_or_else(|| vec![screen], |before| self.changed_sprites(before, &frame));
        let have_moved = before.is_none_or(|before| before.figures != frame.figures);
        let is_stale = have_moved || !damage.is_empty();
        if is_stale {
            let mut encoder = self.gpu.encoder("frame");
            if let Some(view) = frame.view.as_ref().filter(|_| have_moved) {
                damage.extend(self.figure_areas(&frame));
                self.draw_world(&mut encoder, view, &frame)?;
                damage.extend(self.figure_areas(&frame));
            }
            let damage: Vec<_> = damage.into_iter().filter_map(|area| area.grown(1.0).intersection(screen)).collect();
            self.compose(&mut encoder, &frame, &damage);
            self.gpu.queue.submit([encoder.finish()]);
        }
        self.drawn = Some(frame);
        self.sheets.end_frame();
        self.gpu.check().map(|()| is_stale)
    }

    fn changed_sprites(&self, before: &Frame, after: &Frame) -> Vec<Rect> {
        let mut areas = Vec::from_iter((before.book != after.book).then(|| Rect::sized(after.size.as_vec2())));
        let place = |sprite: &Sprite| self.sheets.video(sprite).map_or(sprite.bounds(), |(_, place, _)| place);
        for (old, new) in [
            (&before.underlays, &after.underlays),
            (&before.overlays, &after.overlays),
            (&before.interface, &after.interface),
        ] {
            let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
            let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
            areas.extend([old, new].into_iter().flat_map(|list| &list[head..list.len() - tail]).map(place));
            areas.extend(
                new.iter()
                    .filter_map(|sprite| self.sheets.video(sprite))
                    .filter(|(.., is_new)| *is_new)
                    .map(|(_, place, _)| place),
            );
        }
        areas
    }

    fn figure_areas(&self, frame: &Frame) -> Vec<Rect> {
        self.actors
            .patches
            .iter()
            .map(|patch| &patch.place)
            .chain(&self.shadows.areas)
            .map(|area| frame.framing.rect(*area))
            .collect()
    }

    fn draw_world(&mut self, encoder: &mut wgpu::CommandEncoder, view: &View, frame: &Frame) -> Result<(), String> {
        let gpu = &self.gpu;
        if self.backdrop.as_ref().is_none_or(|backdrop| backdrop.view != *view) {
            gpu.check_size(view.camera.plate.as_uvec2()).map_err(|cause| format!("a shot is too large: {cause}"))?;
            self.sheets.forget_files();
            let ambient = view.background.as_ref().map_or(Ambient::PLAIN, |file| self.sheets.file(gpu, &file.path).1);
            (self.backdrop, self.revealed) = (Some(self.set.prepare(gpu, encoder, view, ambient)), None);
        }
        if let Some(backdrop) = &self.backdrop {
            let posed: Vec<_> = frame.figures.iter().map(Posed::new).collect();
            self.shadows.cast(gpu, encoder, &self.set, backdrop, &posed);
            self.actors.draw(gpu, encoder, &self.set, backdrop, &posed);
            if frame.shows_geometry && self.revealed.is_none() {
                self.revealed = Some(Sheet::new(gpu, self.set.reveal(gpu, encoder, backdrop)));
            }
        }
        Ok(())
    }

    fn compose(&mut self, encoder: &mut wgpu::CommandEncoder, frame: &Frame, damage: &[Rect]) {
        let (gpu, white) = (&self.gpu, &self.sprites.white);
        let backdrop = self.backdrop.as_ref().filter(|_| frame.view.is_some());
        let plate = frame
            .framing
            .rect(Rect::sized(backdrop.map_or(frame.size.as_vec2(), |backdrop| backdrop.view.camera.plate)))
            .corners();
        let mut batch = Batch::new(frame.size);
        match backdrop.map(|backdrop| (&backdrop.view.background, &backdrop.blockout)) {
            Some((Some(file), _)) => batch.add(self.sheets.file(gpu, &file.path).0, plate, Vec4::ONE),
            Some((_, Some(blockout))) => batch.add(blockout, plate, Vec4::ONE),
            _ => batch.add(white, plate, Vec4::W),
        }
        let mut add = |batch: &mut Batch, sprites: &[Sprite]| {
            for sprite in sprites {
                let plain = (sprite.picture == Picture::White).then_some((white, sprite.corners));
                if let Some((sheet, corners)) = self.sheets.resolve(gpu, sprite).or(plain) {
                    batch.add(sheet, corners, sprite.tint);
                }
            }
        };
        add(&mut batch, &frame.underlays);
        let shadowed = batch.count();
        let revealing = backdrop.filter(|_| frame.shows_geometry);
        if let Some(revealed) = revealing.and(self.revealed.as_ref()) {
            batch.add(revealed, plate, Vec4::ONE);
        }
        for patch in self.actors.patches.iter().filter(|_| backdrop.is_some()) {
            batch.add(&patch.sheet, frame.framing.rect(patch.place).corners(), Vec4::ONE);
        }
        add(&mut batch, &frame.overlays);
        if let Some(backdrop) = revealing {
            let line = |[from, to]: [Vec3; 2]| {
                let project = |point| Some(frame.framing.point(backdrop.view.camera.project(point)?));
                Some(Sprite::line(project(from)?, project(to)?, 1.0, VOLUME_EDGE))
            };
            add(
                &mut batch,
                &self.shadows.volumes.iter().flat_map(|volume| volume.outline()).filter_map(line).collect::<Vec<_>>(),
            );
        }
        let under_book = batch.count();
        add(&mut batch, &frame.interface);
        self.book = (!frame.book.is_empty()).then(|| self.book.take().unwrap_or_else(|| BookPass::new(gpu)));
        if let Some(book) = &mut self.book {
            book.prepare(gpu, encoder, &self.sprites, &mut self.sheets, &frame.book);
        }

        let vertices = batch.upload(gpu);
        let mut pass = Targets::new(&self.canvas.texture.view, None).begin(encoder, "canvas");
        for (area, _) in clusters(damage) {
            scissor(&mut pass, area);
            batch.draw(&mut pass, &self.sprites.opaque, &vertices, 0..1);
            batch.draw(&mut pass, &self.sprites.blended, &vertices, 1..shadowed);
            if let Some(backdrop) = backdrop {
                self.shadows.darken(gpu, &mut pass, backdrop, frame.framing, area);
            }
            batch.draw(&mut pass, &self.sprites.blended, &vertices, shadowed..under_book);
            self.book.iter().for_each(|book| book.draw(gpu, &mut pass, &frame.book));
            batch.draw(&mut pass, &self.sprites.blended, &vertices, under_book..batch.count());
        }
    }

    /// Letterboxes the canvas into any texture.
    pub fn present(&self, pass: &PresentPass, target: &wgpu::TextureView, size: UVec2) {
        pass.draw(&self.gpu, &self.canvas, target, size);
    }

    /// How many pages of the notebook have textures.
    pub fn pages_held(&self) -> usize {
        self.book.as_ref().map_or(0, BookPass::page_count)
    }

    pub fn screenshot(&self) -> Result<Image, String> {
        self.gpu.read(&self.canvas.texture)
    }

    pub fn thumbnail(&self, width: u32) -> Result<Image, String> {
        let size = self.canvas.texture.size;
        let twice = UVec2::new(2 * width, (2 * width * size.y / size.x).clamp(2, 4 * width));
        let target = self.gpu.target("thumbnail", twice, COLOR, 1);
        self.present(&PresentPass::new(&self.gpu, COLOR), &target.view, twice);
        Ok(self.gpu.read(&target)?.halved())
    }
}
