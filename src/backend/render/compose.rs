//! Lays a frame's items on the canvas, where it has changed.

use std::ops::Range;

use glam::{Vec3, Vec4};

use super::Renderer;
use super::areas::{clusters, disjoint};
use super::book::BookPass;
use super::gpu::copy;
use super::pipeline::Targets;
use super::sprites::Batch;
use crate::frame::{Drawing, Frame, Framing, Leaf, Picture, Sprite};
use crate::geometry::rect::Rect;

const VOLUME_EDGE: Vec4 = Vec4::new(1.0, 0.9, 0.1, 0.1);

/// One step of the canvas's render pass.
enum CanvasStep<'a> {
    /// Quads of the batch.
    Opaque(Range<usize>),
    Blended(Range<usize>),
    Shadows,
    Notebook(&'a [Leaf]),
}

impl Renderer {
    pub(super) fn compose(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        damage: &[Rect],
    ) {
        let damage: Vec<_> = clusters(damage).into_iter().map(|(area, _)| area).collect();
        let framing = frame.shot().map(|(_, framing)| framing).unwrap_or_default();
        let mut batch = Batch::new(frame.size);
        let covered = self.add_ground(encoder, &mut batch, frame, &damage);
        let mut steps = vec![CanvasStep::Opaque(0..batch.count())];

        // The notebook's textures are kept only while it is out.
        let mut book = self.book.take();
        for drawing in frame.drawings().skip(covered) {
            let first = batch.count();
            match drawing {
                Drawing::Shot(..) => {}
                Drawing::Sprite(sprite) => self.add_sprite(&mut batch, sprite),
                Drawing::Geometry => {
                    if let Some((revealed, backdrop)) =
                        self.revealed.as_ref().zip(self.backdrop.as_ref())
                    {
                        batch.add(
                            revealed,
                            framing.rect(Rect::sized(backdrop.view.camera.plate)).corners(),
                            Vec4::ONE,
                        );
                    }
                }
                Drawing::Actors(_) => {
                    steps.push(CanvasStep::Shadows);
                    self.add_actors(&mut batch, frame, framing);
                }
                Drawing::Notebook(leaves) => {
                    let book =
                        self.book.insert(book.take().unwrap_or_else(|| BookPass::new(&self.gpu)));
                    book.prepare(&self.gpu, encoder, &self.sprites, &mut self.sheets, leaves);
                    steps.push(CanvasStep::Notebook(leaves));
                }
            }
            match steps.last_mut() {
                Some(CanvasStep::Blended(quads)) => quads.end = batch.count(),
                _ => steps.push(CanvasStep::Blended(first..batch.count())),
            }
        }

        let (gpu, vertices) = (&self.gpu, batch.upload(&self.gpu));
        let mut pass = Targets::new(&self.canvas.texture.view, None).begin(encoder, "canvas");
        for area in damage {
            self.canvas.texture.scissor(&mut pass, area, frame.size.as_vec2());
            for step in &steps {
                match (step, &self.backdrop, &self.book) {
                    (CanvasStep::Opaque(quads), ..) => {
                        batch.draw(&mut pass, &self.sprites.opaque, &vertices, quads.clone(), area)
                    }
                    (CanvasStep::Blended(quads), ..) => {
                        batch.draw(&mut pass, &self.sprites.blended, &vertices, quads.clone(), area)
                    }
                    (CanvasStep::Shadows, Some(backdrop), _) => self.shadows.darken(
                        gpu,
                        &mut pass,
                        &self.canvas.texture,
                        backdrop,
                        frame,
                        area,
                    ),
                    (CanvasStep::Notebook(leaves), _, Some(book)) => {
                        book.draw(gpu, &mut pass, leaves)
                    }
                    (CanvasStep::Shadows | CanvasStep::Notebook(_), ..) => {}
                }
            }
        }
    }

    /// Covers the screen with the shot, or else with a film and black. Gives how many items that
    /// is.
    fn add_ground(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        batch: &mut Batch,
        frame: &Frame,
        damage: &[Rect],
    ) -> usize {
        let ground = match frame.drawings().next() {
            Some(Drawing::Shot(view, framing)) => {
                let sheet = match &view.background {
                    Some(file) => Some(self.sheets.file(&self.gpu, &file.path).0),
                    None => self.backdrop.as_ref().and_then(|backdrop| backdrop.blockout.as_ref()),
                };
                sheet.map(|sheet| (sheet, framing.rect(Rect::sized(view.camera.plate))))
            }
            Some(Drawing::Sprite(sprite)) => {
                self.sheets.video(sprite).map(|(film, place, _)| (&film.sheet, place))
            }
            _ => None,
        };
        if frame.shot().is_none() {
            let bars = disjoint(&[
                Rect::sized(frame.size.as_vec2()),
                ground.map_or(Rect::default(), |(_, place)| place),
            ]);
            for bar in &bars[..bars.len() - 1] {
                batch.add(&self.sprites.white, bar.corners(), Vec4::W);
            }
        }

        let Some((sheet, place)) = ground else { return 0 };
        if self.canvas.texture.size == frame.size && sheet.fills_exactly(place, frame.size) {
            // A software rasteriser copies ten times as fast as it draws.
            for &area in damage {
                copy(encoder, &sheet.texture, (-place.min).as_uvec2(), &self.canvas.texture, area);
            }
        } else {
            batch.add(sheet, place.corners(), Vec4::ONE);
        }
        1
    }

    fn add_sprite(&mut self, batch: &mut Batch, sprite: &Sprite) {
        let plain =
            (sprite.picture == Picture::White).then_some((&self.sprites.white, sprite.corners));
        if let Some((sheet, corners)) = self.sheets.resolve(&self.gpu, sprite).or(plain) {
            batch.add(sheet, corners, sprite.tint);
        }
    }

    fn add_actors(&self, batch: &mut Batch, frame: &Frame, framing: Framing) {
        for patch in &self.actors.patches {
            batch.add_part(&patch.sheet, framing.rect(patch.place), framing.rect(patch.area));
        }
        let Some((view, _)) = frame.shot().filter(|_| frame.shows_geometry()) else { return };
        let project = |point: Vec3| Some(framing.point(view.camera.project(point)?));
        for [from, to] in self.shadows.volumes.iter().flat_map(|volume| volume.outline()) {
            if let Some((from, to)) = project(from).zip(project(to)) {
                let line = Sprite::line(from, to, 1.0, VOLUME_EDGE);
                batch.add(&self.sprites.white, line.corners, line.tint);
            }
        }
    }
}
