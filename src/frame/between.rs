//! Pictures for the moments between two ticks, and poses that have not moved enough to show.

use glam::{Mat4, Vec2, Vec3};

use super::{ActorsView, Drawing, Frame, FrameLayer, Framing, Particle, PosedModel, Sprite};
use crate::geometry::camera::Camera;

/// What goes further than this between two pictures has been put there, and did not travel: metres,
/// shares of the screen's height, and the share of an axis's length by which it turns.
const LONGEST_STEP: f32 = 0.6;
/// The metres that a carried light moves by, to be as plain to see as a figure that moves a pixel.
const GLOW_SLACK: f32 = 0.08;
const LONGEST_SLIDE: f32 = 0.1;
const WIDEST_TURN: f32 = 0.9;

impl Frame {
    /// Takes what moves in the scene some `share` of the way back to an earlier frame. What cannot
    /// be half done, such as a cut or a line of text, stays as it is.
    pub fn move_back(&mut self, earlier: &Self, share: f32) {
        let Some(((view, now), (old_view, then))) = self.shot().zip(earlier.shot()) else { return };
        let reach = LONGEST_SLIDE * self.size.y as f32;
        if view.camera != old_view.camera
            || now.scroll.distance(then.scroll) > reach
            || (now.zoom / then.zoom - 1.0).abs() > LONGEST_SLIDE
        {
            return;
        }
        let framing = Framing {
            scroll: slid(now.scroll, then.scroll, share),
            zoom: now.zoom + (then.zoom - now.zoom) * share,
        };
        let mut old_sprites = Vec::from_iter(earlier.sprites(..FrameLayer::Grade));
        let old_particles = earlier.particles().map(|it| (it.serial, it));
        let old_particles = std::collections::BTreeMap::from_iter(old_particles);
        self.edit(..FrameLayer::Grade, |drawing| match drawing {
            Drawing::Shot(_, own) => *own = framing,
            Drawing::Actors(actors) => {
                earlier.actors().into_iter().for_each(|old| actors.move_back(old, share))
            }
            Drawing::Particles(particles) => {
                for particle in particles {
                    if let Some(Particle { ends, .. }) = old_particles.get(&particle.serial) {
                        particle.ends = [0, 1].map(|end| particle.ends[end].lerp(ends[end], share));
                    }
                }
            }
            // A layer is moved on the plate, so that it keeps to the background's own pixels.
            Drawing::Sprite(sprite) => {
                let twin = old_sprites.iter().position(|old| old.picture == sprite.picture);
                let [here, there] =
                    [(Some(&*sprite), now), (twin.map(|it| old_sprites.remove(it)), then)]
                        .map(|(sprite, framing)| Some(framing.inverse().point(sprite?.corners[0])));
                let way = here.zip(there).filter(|(a, b)| (0.01..reach).contains(&a.distance(*b)));
                let way = way.map_or(Vec2::ZERO, |(here, there)| slid(here, there, share) - here);
                if framing != now || way != Vec2::ZERO {
                    *sprite =
                        Sprite::clone(sprite).framed(now.inverse()).moved(way).framed(framing);
                }
            }
            _ => {}
        });
    }

    /// Gives each actor who is within some of the screen's pixels of their pose in another frame that
    /// very pose, so that they need not be drawn again. Breathing moves a tenth of a pixel a tick.
    pub fn keep_poses(&mut self, drawn: &Self, pixels: f32) {
        let Some(((view, framing), old)) = self.shot().zip(drawn.actors()) else { return };
        let (camera, pixels) = (view.camera, pixels / framing.zoom);
        self.edit(..FrameLayer::Grade, |drawing| {
            let Drawing::Actors(actors) = drawing else { return };
            for (figure, old) in actors.figures.iter_mut().zip(&old.figures) {
                if figure.is_within(old, &camera, pixels) {
                    figure.palette.clone_from(&old.palette);
                }
            }
            for (glow, old) in actors.glows.iter_mut().zip(&old.glows) {
                if glow.position.distance(old.position) < GLOW_SLACK * pixels {
                    glow.position = old.position;
                }
            }
        });
    }
}

/// What lies on whole pixels at both ends stays on them, and so stays sharp.
fn slid(from: Vec2, to: Vec2, share: f32) -> Vec2 {
    let is_whole = from == from.round() && to == to.round();
    if is_whole { from.lerp(to, share).round() } else { from.lerp(to, share) }
}

impl ActorsView {
    fn move_back(&mut self, earlier: &Self, share: f32) {
        let mut old_figures = Vec::from_iter(&earlier.figures);
        for figure in &mut self.figures {
            let Some(twin) = old_figures.iter().position(|old| figure.follows(old)) else {
                continue;
            };
            let old = old_figures.remove(twin);
            for (own, old) in figure.palette.iter_mut().zip(&old.palette) {
                *own += (*old - *own) * share;
            }
            for (own, old) in figure.weights.iter_mut().zip(&old.weights) {
                *own += (old - *own) * share;
            }
        }
        for (glow, old) in self.glows.iter_mut().zip(&earlier.glows) {
            if glow.position.distance(old.position) < LONGEST_STEP {
                glow.position = glow.position.lerp(old.position, share);
            }
        }
    }
}

impl PosedModel {
    /// For each binding that moves some of the model, its matrix here and in another pose, and the
    /// box round what it moves.
    fn pulls<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = ([&'a Mat4; 2], [Vec3; 2])> {
        let boxes = self.model.reaches.iter();
        boxes.map(move |&(binding, reach)| ([self, other].map(|it| &it.palette[binding]), reach))
    }

    /// Whether it could have moved here from another pose. A blend of two matrices that are turned
    /// far apart would shrink it.
    fn follows(&self, old: &Self) -> bool {
        self.model == old.model
            && self.pulls(old).all(|([a, b], [low, high])| {
                let (change, middle) = (*a - *b, low.midpoint(high));
                (change * middle.extend(1.0)).length() < LONGEST_STEP
                    && (0..3)
                        .all(|axis| change.col(axis).length() <= WIDEST_TURN * a.col(axis).length())
            })
    }

    /// Whether no point of it is more than some of the plate's pixels from its place in another pose.
    fn is_within(&self, old: &Self, camera: &Camera, pixels: f32) -> bool {
        (&self.model, &self.weights) == (&old.model, &old.weights)
            && !self.model.reaches.is_empty()
            && self.pulls(old).all(|([a, b], [low, high])| {
                let (change, middle, half) = (*a - *b, low.midpoint(high), (high - low) / 2.0);
                let at_corner = change.abs().transform_vector3(half)
                    + (change * middle.extend(1.0)).truncate().abs();
                let depth = camera.depth_of(a.transform_point3(middle));
                at_corner.length() <= pixels * camera.pixel_size(depth).abs()
            })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use glam::UVec2;

    use super::*;
    use crate::content::model::Model;
    use crate::frame::{Glow, Picture, ShotView};
    use crate::geometry::camera::Lens;
    use crate::geometry::rect::Rect;

    const SIZE: UVec2 = UVec2::new(400, 300);

    fn model() -> Arc<Model> {
        Arc::new(Model { reaches: vec![(0, [Vec3::NEG_ONE, Vec3::ONE])], ..Model::default() })
    }

    /// A metre is 50 pixels. The layer lies at 30 on the plate.
    fn frame(model: &Arc<Model>, pose: Mat4, scroll: f32) -> Frame {
        let lens = Lens::Orthographic { half_height: 3.0, near: 0.1 };
        let camera = Camera::new(Mat4::from_translation(Vec3::Z * 5.0), lens, SIZE.as_vec2());
        let (mut frame, framing) =
            (Frame::new(SIZE), Framing { scroll: Vec2::X * scroll, zoom: 1.0 });
        frame
            .add(FrameLayer::Shot, Drawing::Shot(Box::new(ShotView::plain(camera, None)), framing));
        let layer = Sprite::new(Picture::White, Rect::at(Vec2::X * 30.0, Vec2::ONE));
        frame.add_sprites(FrameLayer::Underlays, [layer.framed(framing)]);
        let figures = vec![PosedModel::new(model.clone(), Arc::new([]), vec![pose], Vec::new())];
        frame.add(
            FrameLayer::Actors,
            Drawing::Actors(ActorsView { figures, ..ActorsView::default() }),
        );
        frame
    }

    fn at(x: f32) -> Mat4 {
        Mat4::from_translation(Vec3::X * x)
    }

    #[test]
    fn actors_and_the_scroll_move_part_of_the_way_and_layers_keep_to_the_plate() {
        let model = model();
        let mut between = frame(&model, at(0.5), 7.0);
        between.move_back(&frame(&model, at(0.0), 0.0), 0.25);
        assert_eq!(between, frame(&model, at(0.375), 5.0));
    }

    #[test]
    fn a_jump_or_a_sudden_turn_is_not_blended() {
        let model = model();
        for (pose, scroll) in [(at(2.0), 0.0), (Mat4::from_rotation_y(3.0), 0.0), (at(0.1), 200.0)]
        {
            let mut between = frame(&model, pose, scroll);
            between.move_back(&frame(&model, at(0.0), 0.0), 0.5);
            assert_eq!(between, frame(&model, pose, scroll));
        }
    }

    #[test]
    fn a_pose_is_kept_until_some_point_has_moved_far_enough() {
        let model = model();
        let drawn = frame(&model, at(0.0), 0.0);
        let turned = Mat4::from_rotation_z;
        for (pose, is_kept) in
            [(at(0.008), true), (at(0.012), false), (turned(0.005), true), (turned(0.011), false)]
        {
            let mut next = frame(&model, pose, 0.0);
            next.keep_poses(&drawn, 0.5);
            assert_eq!(next == drawn, is_kept, "{pose}");
        }
    }

    #[test]
    fn a_carried_light_stays_through_a_breath_and_follows_a_step() {
        let model = model();
        let lit_at = |x: f32| {
            let mut frame = frame(&model, at(0.0), 0.0);
            let glow = Glow { position: Vec3::X * x, color: Vec3::ONE, range: 2.0 };
            frame.edit(..FrameLayer::Grade, |drawing| {
                if let Drawing::Actors(actors) = drawing {
                    actors.glows.push(glow);
                }
            });
            frame
        };
        for (x, shown) in [(0.02, 0.0), (0.1, 0.1)] {
            let mut next = lit_at(x);
            next.keep_poses(&lit_at(0.0), 0.5);
            assert_eq!(next, lit_at(shown));
        }
    }
}
