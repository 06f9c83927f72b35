//! Lays a frame's items on the canvas, where it has changed.

use std::ops::Range;

use glam::{Vec3, Vec4};

use super::Renderer;
use super::areas::{clusters, disjoint};
use super::book::BookPass;
use super::gpu::copy;
use super::particles::ParticlePass;
use super::patches::Patch;
use super::pipeline::Targets;
use super::sprites::{Batch, Softening};
use crate::content::look::Blend;
use crate::frame::{Drawing, Frame, Framing, Leaf, Picture, Sprite};
use crate::geometry::rect::Rect;

const VOLUME_EDGE: Vec4 = Vec4::new(1.0, 0.9, 0.1, 0.1);
const OVER: Option<Blend> = Some(Blend::Normal);

/// One step of the canvas's render pass.
enum CanvasStep<'a> {
    /// Of the batch.
    Quads(Range<usize>),
    Shadows,
    Particles(Range<u32>),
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
        let screen = Rect::sized(frame.size.as_vec2());
        let mut batch = Batch::new(screen.size(), self.canvas.texture.size.as_vec2());
        let covered = self.add_ground(encoder, &mut batch, frame, &damage);
        let mut steps = vec![CanvasStep::Quads(0..batch.count())];
        let depth = self
            .scene
            .shot
            .as_ref()
            .and_then(|shot| shot.depth())
            .filter(|_| frame.particles().next().is_some());
        let particles = depth.and_then(|depth| {
            let pass = self.particles.get_or_init(|| ParticlePass::new(&self.gpu));
            pass.batch(&self.gpu, frame, depth, &self.scene.patches)
        });

        // The notebook's textures are kept only while it is out.
        let mut book = self.book.take();
        for drawing in frame.drawings().skip(covered) {
            let mut first = batch.count();
            match drawing {
                Drawing::Shot(..) | Drawing::Lamps(_) | Drawing::Particles(_) => {}
                Drawing::Sprite(sprite) => self.add_sprite(&mut batch, sprite),
                Drawing::Geometry => {
                    if let Some(shot) = &self.scene.shot
                        && let Some(revealed) = &shot.revealed
                    {
                        batch.add(
                            revealed,
                            framing.rect(shot.backdrop.plate()).corners(),
                            Vec4::ONE,
                            OVER,
                        );
                    }
                }
                Drawing::Actors(_) => {
                    steps.push(CanvasStep::Shadows);
                    steps.extend(
                        particles.as_ref().map(|it| CanvasStep::Particles(it.behind.clone())),
                    );
                    self.add_actors(&mut batch, frame, framing);
                    steps.push(CanvasStep::Quads(first..batch.count()));
                    steps.extend(
                        particles.as_ref().map(|it| CanvasStep::Particles(it.before.clone())),
                    );
                    first = batch.count();
                }
                Drawing::Outgoing(_, share) => {
                    if let Some((_, picture)) = &self.outgoing {
                        batch.add(picture, screen.corners(), Vec4::ONE.with_w(*share), OVER);
                    }
                }
                Drawing::Notebook(leaves) => {
                    let book =
                        self.book.insert(book.take().unwrap_or_else(|| BookPass::new(&self.gpu)));
                    book.prepare(&self.gpu, encoder, &self.sprites, &mut self.sheets, leaves);
                    steps.push(CanvasStep::Notebook(leaves));
                }
            }
            match steps.last_mut() {
                Some(CanvasStep::Quads(quads)) => quads.end = batch.count(),
                _ => steps.push(CanvasStep::Quads(first..batch.count())),
            }
        }

        let (gpu, vertices, canvas) = (&self.gpu, batch.upload(&self.gpu), &self.canvas.texture);
        let mut pass = Targets::new(&canvas.view, None).begin(encoder, "canvas");
        for area in damage {
            canvas.scissor(&mut pass, area, screen.size());
            for step in &steps {
                match step {
                    CanvasStep::Quads(quads) => {
                        self.sprites.draw(gpu, &mut pass, &batch, &vertices, quads.clone(), area)
                    }
                    CanvasStep::Shadows => {
                        if let Some(shot) = &self.scene.shot {
                            let kept = (&shot.backdrop, shot.surfaces.as_ref());
                            self.scene.shadows.apply(gpu, &mut pass, canvas, kept, frame, area);
                        }
                    }
                    CanvasStep::Particles(which) => {
                        if let Some((own, particles)) = self.particles.get().zip(particles.as_ref())
                        {
                            own.draw(&mut pass, particles, which.clone());
                        }
                    }
                    CanvasStep::Notebook(leaves) => {
                        if let Some(book) = &self.book {
                            book.draw(gpu, &mut pass, leaves);
                        }
                    }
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
                let shot = self.scene.shot.as_ref();
                let sheet = shot
                    .and_then(|shot| shot.relit.background().or(shot.backdrop.blockout.as_ref()));
                sheet.map(|sheet| (sheet, framing.rect(Rect::sized(view.camera.plate))))
            }
            Some(Drawing::Sprite(sprite)) => {
                self.sheets.video(sprite).map(|(film, place, _)| (film, place))
            }
            _ => None,
        };
        if frame.shot().is_none() {
            let bars = disjoint(&[
                Rect::sized(frame.size.as_vec2()),
                ground.map_or(Rect::default(), |(_, place)| place),
            ]);
            for bar in &bars[..bars.len() - 1] {
                batch.add(&self.sprites.white, bar.corners(), Vec4::W, None);
            }
        }

        let Some((sheet, place)) = ground else { return 0 };
        if self.canvas.texture.size == frame.size && sheet.fills_exactly(place, frame.size) {
            // A software rasteriser copies ten times as fast as it draws.
            for &area in damage {
                copy(encoder, &sheet.texture, (-place.min).as_uvec2(), &self.canvas.texture, area);
            }
        } else {
            batch.add(sheet, place.corners(), Vec4::ONE, None);
        }
        1
    }

    fn add_sprite(&mut self, batch: &mut Batch, sprite: &Sprite) {
        let found = match sprite.picture {
            Picture::White => Some((&self.sprites.white, sprite.corners)),
            Picture::Relit(index, part) => {
                let shot = self.scene.shot.as_ref();
                shot.and_then(|shot| shot.relit.layer(index, part))
                    .map(|sheet| (sheet, sprite.corners))
            }
            _ => self.sheets.resolve(&self.gpu, sprite),
        };
        if let Some((sheet, corners)) = found {
            batch.add_clipped(sheet, corners, sprite.clip, sprite.tint, Some(sprite.blend));
        }
    }

    fn add_actors(&self, batch: &mut Batch, frame: &Frame, framing: Framing) {
        let Some(shot) = &self.scene.shot else { return };
        for Patch { plan, place, textures } in &self.scene.patches {
            let places @ [place, area, _] =
                [*place, plan.area, shot.backdrop.plate()].map(|it| framing.rect(it));
            match &plan.softening {
                None => batch.add_part(&textures.sheet, place, area),
                Some(Softening { blur, opacity, mask }) => {
                    let mask = mask.as_ref().unwrap_or(&self.sprites.white);
                    batch.add_softly(
                        &textures.sheet,
                        places,
                        (blur * framing.zoom, *opacity),
                        mask,
                    );
                }
            }
        }
        let Some((view, _)) = frame.shot().filter(|_| frame.shows_geometry()) else { return };
        let project = |point: Vec3| Some(framing.point(view.camera.project(point)?));
        for [from, to] in self.scene.shadows.volumes.iter().flat_map(|volume| volume.outline()) {
            if let Some((from, to)) = project(from).zip(project(to)) {
                let line = Sprite::line(from, to, 1.0, VOLUME_EDGE);
                batch.add(&self.sprites.white, line.corners, line.tint, OVER);
            }
        }
    }
}
