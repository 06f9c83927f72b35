//! Lays a frame's items on the ground and the canvas, where it has changed.

use glam::{UVec2, Vec3, Vec4};

use super::Renderer;
use super::areas::disjoint;
use super::book::BookPass;
use super::coat::{Coat, Step};
use super::damage::Damage;
use super::gpu::COLOR;
use super::particles::ParticlePass;
use super::patches::Patch;
use super::pipeline::Targets;
use super::sprites::{Batch, Softening, SpriteTexture};
use crate::content::look::Blend;
use crate::frame::{Drawing, Frame, Framing, Picture, Quality, Sprite};
use crate::geometry::rect::Rect;

const VOLUME_EDGE: Vec4 = Vec4::new(1.0, 0.9, 0.1, 0.1);
const OVER: Option<Blend> = Some(Blend::Normal);

/// The canvas's, but at low quality no more than the background has.
pub fn ground_size(frame: &Frame, canvas: UVec2) -> UVec2 {
    let low = frame.shot().filter(|(view, _)| view.quality == Quality::Low);
    let share = low
        .and_then(|(view, _)| Some(view.background.as_ref()?.size.y as f32 / view.camera.plate.y));
    share.map_or(canvas, |share| {
        (frame.size.as_vec2() * share).round().as_uvec2().clamp(UVec2::ONE, canvas)
    })
}

impl Renderer {
    pub(super) fn compose(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        damage: &Damage,
    ) {
        let whole = [Rect::sized(frame.size.as_vec2())];
        let framing = frame.shot().map(|(_, framing)| framing).unwrap_or_default();
        let size = ground_size(frame, self.canvas.texture.size);
        let kept = self.ground.take().filter(|ground| ground.texture.size == size);
        let ground_damage = if kept.is_some() { &damage.ground[..] } else { &whole };
        let fresh = || SpriteTexture::new(&self.gpu, self.gpu.target("ground", size, COLOR, 1));
        let ground = frame.actors().map(|_| kept.unwrap_or_else(fresh));

        let depth = self.scene.shot.as_ref().and_then(|shot| shot.depth());
        let particles = depth.filter(|_| frame.particles().next().is_some()).and_then(|depth| {
            let pass = self.particles.get_or_init(|| ParticlePass::new(&self.gpu));
            pass.batch(&self.gpu, frame, depth, &self.scene.patches)
        });

        // Without actors there is no ground, and all is drawn on the canvas.
        let canvas = self.canvas.texture.clone();
        let on_canvas = || Coat::new("canvas", frame, &canvas, &damage.canvas);
        let on_ground = |it: &SpriteTexture| Coat::new("ground", frame, &it.texture, ground_damage);
        let mut coat = ground.as_ref().map_or_else(on_canvas, on_ground);
        let covered = self.add_backing(encoder, &mut coat, frame);
        // The notebook's textures are kept only while it is out.
        let mut book = self.book.take();
        for drawing in frame.drawings().skip(covered) {
            match drawing {
                Drawing::Shot(..) | Drawing::Lamps(_) | Drawing::Particles(_) => {}
                Drawing::Sprite(sprite) => self.add_sprite(&mut coat.batch, sprite),
                Drawing::Geometry => {
                    if let Some(shot) = &self.scene.shot
                        && let Some(revealed) = &shot.revealed
                    {
                        let place = framing.rect(shot.backdrop.plate());
                        coat.batch.add(revealed, place.corners(), Vec4::ONE, OVER);
                    }
                }
                Drawing::Actors(_) => {
                    coat.push(Some(Step::Shadows));
                    self.paint(encoder, frame, std::mem::replace(&mut coat, on_canvas()));
                    ground.iter().for_each(|ground| coat.cover(encoder, ground, whole[0]));
                    particles.iter().for_each(|it| coat.push_particles(it, &it.behind));
                    self.add_actors(&mut coat.batch, frame, framing);
                    particles.iter().for_each(|it| coat.push_particles(it, &it.before));
                }
                Drawing::Outgoing(_, share) => {
                    if let Some((_, picture)) = &self.outgoing {
                        coat.batch.add(picture, whole[0].corners(), Vec4::ONE.with_w(*share), OVER);
                    }
                }
                Drawing::Notebook(leaves) => {
                    let book =
                        self.book.insert(book.take().unwrap_or_else(|| BookPass::new(&self.gpu)));
                    book.prepare(&self.gpu, encoder, &self.sprites, &mut self.sheets, leaves);
                    coat.push(Some(Step::Notebook(leaves)));
                }
            }
        }
        self.paint(encoder, frame, coat);
        self.ground = ground;
    }

    fn paint(&self, encoder: &mut wgpu::CommandEncoder, frame: &Frame, mut coat: Coat) {
        coat.push(None);
        let Coat { label, target, damage, batch, steps, .. } = &coat;
        if damage.is_empty() {
            return;
        }
        let (gpu, vertices) = (&self.gpu, batch.upload(&self.gpu));
        // llvmpipe's quick way with rectangles is only for a pass that has no other shapes there.
        for steps in steps.chunk_by(|_, _| !gpu.is_software()) {
            let mut pass = Targets::new(&target.view, None).begin(encoder, label);
            for (&area, step) in
                damage.iter().flat_map(|area| steps.iter().map(move |it| (area, it)))
            {
                target.scissor(&mut pass, area, batch.screen());
                match step {
                    Step::Quads(quads) => {
                        self.sprites.draw(gpu, &mut pass, batch, &vertices, quads.clone(), area)
                    }
                    Step::Shadows => {
                        if let Some(shot) = &self.scene.shot {
                            let kept = (&shot.backdrop, shot.surfaces.as_ref());
                            self.scene.shadows.apply(gpu, &mut pass, target, kept, frame, area);
                        }
                    }
                    Step::Particles(particles, which) => particles.draw(&mut pass, which.clone()),
                    Step::Notebook(leaves) => {
                        self.book.iter().for_each(|book| book.draw(gpu, &mut pass, leaves))
                    }
                }
            }
        }
    }

    /// Covers the screen with the shot, or else with a film and black. Gives how many items that
    /// is.
    fn add_backing(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        coat: &mut Coat,
        frame: &Frame,
    ) -> usize {
        let backing = match frame.drawings().next() {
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
                backing.map_or(Rect::default(), |(_, place)| place),
            ]);
            for bar in &bars[..bars.len() - 1] {
                coat.batch.add_clipped(None, bar.corners(), None, Vec4::W, None);
            }
        }

        let Some((sheet, place)) = backing else { return 0 };
        coat.cover(encoder, sheet, place);
        1
    }

    fn add_sprite(&mut self, batch: &mut Batch, sprite: &Sprite) {
        let found = match sprite.picture {
            Picture::Relit(index, part) => {
                let shot = self.scene.shot.as_ref();
                shot.and_then(|shot| shot.relit.layer(index, part))
                    .map(|sheet| (sheet, sprite.corners))
            }
            _ => self.sheets.resolve(&self.gpu, sprite),
        };
        if found.is_some() || sprite.picture == Picture::White {
            let (sheet, corners) = found.unzip();
            let corners = corners.unwrap_or(sprite.corners);
            batch.add_clipped(sheet, corners, sprite.clip, sprite.tint, Some(sprite.blend));
        }
    }

    fn add_actors(&self, batch: &mut Batch, frame: &Frame, framing: Framing) {
        let Some(shot) = &self.scene.shot else { return };
        for Patch { plan, place, textures, .. } in &self.scene.patches {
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
        for [from, to] in shot.figures.all.iter().flat_map(|it| it.shadow.volume.outline()) {
            if let Some((from, to)) = project(from).zip(project(to)) {
                let line = Sprite::line(from, to, 1.0, VOLUME_EDGE);
                batch.add_clipped(None, line.corners, None, line.tint, OVER);
            }
        }
    }
}
