//! The part of a frame that is not alive: the shot as its props now have it, and its layers.

use glam::{Vec2, Vec4};

use super::needs::depth_of;
use super::noise;
use crate::content::Content;
use crate::content::light::Flicker;
use crate::content::look::Blend;
use crate::content::scene::{Art, BLOCKOUT, Layer, Scene, Shot};
use crate::content::switch::Switch;
use crate::frame::{
    Drawing, Frame, FrameLayer, Framing, LookView, Picture, PlacedDepth, Quality, RelitLayer,
    RelitPart, Shared, ShotView, SolidView, Sprite,
};
use crate::geometry::rect::Rect;
use crate::stage::Stage;
use crate::story::Story;

pub struct Scenery<'a> {
    pub content: &'a Content,
    pub story: &'a Story,
    pub stage: &'a Stage,
    pub shot: &'a Shot,
    pub framing: Framing,
    pub clock: u64,
    pub quality: Quality,
    /// Whether no light flickers.
    pub is_steady: bool,
    /// Whether the set is drawn in grey, in place of the art.
    pub is_blockout: bool,
}

impl Scenery<'_> {
    pub fn scene(&self) -> &Scene {
        self.story.current_scene(self.content)
    }

    pub fn is_on(&self, switch: &Switch) -> bool {
        self.story.is_on(self.content, switch)
    }

    /// The share of its light that something with a name has now.
    pub fn level(&self, flicker: Flicker, name: &str) -> f32 {
        if self.is_steady { 1.0 } else { noise::level(flicker, name, self.clock) }
    }

    fn level_of(&self, prop: &str) -> f32 {
        self.scene().props.get(prop).map_or(1.0, |it| self.level(it.flicker, prop))
    }

    fn is_drawn(&self, path: &str) -> bool {
        !self.is_blockout || path.contains(BLOCKOUT)
    }

    fn is_shown(&self, layer: &Layer) -> bool {
        let path = match &layer.art {
            Art::Frames { frames, .. } => &frames[0].path,
            Art::Video(_) => "",
        };
        self.is_on(&layer.switch) && self.is_drawn(path)
    }

    pub fn frame(&self) -> Frame {
        let (shot, mut frame) = (self.shot, Frame::new(self.content.size));
        let background = shot.background.clone().filter(|file| self.is_drawn(&file.path));
        let mut view = ShotView::plain(shot.camera, background);
        view.quality = self.quality;
        if view.background.is_some() {
            view.depth = depth_of(shot, self.quality).and_then(|depth| depth.get()).map(Shared);
        }

        let (mut lamp_keys, mut levels) = (Vec::new(), Vec::new());
        for (key, lamp) in shot.lamps.iter().filter(|(_, lamp)| self.is_shown(lamp)) {
            if let Some(image) = lamp.still().filter(|_| view.background.is_some()) {
                view.lamps
                    .push((image.clone(), Rect::at(lamp.at, image.size.as_vec2() * lamp.scale)));
                levels.push(self.level_of(&lamp.switch.prop));
                lamp_keys.push(key);
            }
        }

        // All shadows go under the first body, so that none falls on a prop that stands before it.
        let (mut underlays, mut shadows_end) = (Vec::new(), None);
        for layer in shot.underlays.iter().filter(|layer| self.is_shown(layer)) {
            let mut sprite = self.sprite(layer);
            let depth = add_depth(&mut view, layer)
                .filter(|_| layer.blend == Blend::Normal && view.background.is_some());
            if let Some(index) = add_relit(&mut view, layer, &lamp_keys, depth) {
                sprite.picture = Picture::Relit(index, RelitPart::Whole);
                if depth.is_some() {
                    let end = shadows_end.get_or_insert(underlays.len());
                    let picture = Picture::Relit(index, RelitPart::Shadow);
                    underlays
                        .insert(*end, Sprite { picture, blend: Blend::Darken, ..sprite.clone() });
                    *end += 1;
                    sprite.picture = Picture::Relit(index, RelitPart::Body);
                }
            }
            underlays.push(sprite);
        }
        frame.add_sprites(FrameLayer::Underlays, underlays);
        for layer in shot.overlays.iter().filter(|layer| self.is_shown(layer)) {
            let mut sprite = self.sprite(layer);
            if let Some(index) = add_relit(&mut view, layer, &lamp_keys, None) {
                sprite.picture = Picture::Relit(index, RelitPart::Whole);
            }
            // With someone in front of it, its outline in the set hides whoever is behind.
            let is_passed = layer.baseline.is_some_and(|row| self.has_actor_below(row));
            let order = if is_passed { FrameLayer::Underlays } else { FrameLayer::Overlays };
            frame.add_sprites(order, [sprite]);
        }

        self.add_set(&mut view);
        frame.add(FrameLayer::Shot, Drawing::Shot(Box::new(view), self.framing));
        frame.add(FrameLayer::Shot, Drawing::Lamps(levels));
        frame
    }

    /// Whether anyone stands at a row of the plate, or nearer.
    fn has_actor_below(&self, row: f32) -> bool {
        let seen =
            self.stage.bodies.iter().filter(|(name, _)| self.content.cast[*name].model.is_some());
        let mut feet =
            seen.filter_map(|(_, body)| self.shot.camera.project(body.shown_at().with_y(0.0)));
        feet.any(|pixel| pixel.y >= row)
    }

    /// Its solids, its lights and its look.
    fn add_set(&self, view: &mut ShotView) {
        let (Scene { set, solids, look, .. }, shot) = (self.scene(), self.shot);
        let solids = solids.get().filter(|_| !shot.is_closeup || shot.background.is_none());
        for solid in solids.iter().flat_map(|all| &all.0).filter(|it| self.is_on(&it.switch)) {
            let prop = &solid.switch.prop;
            let own = |layer: &&Layer| layer.switch.prop == *prop && self.is_shown(layer);
            let has_depth = match shot.underlays.iter().find(own) {
                Some(layer) => layer.depth.is_some(),
                None => view.depth.is_some(),
            };
            view.solids.push(SolidView {
                shape: Shared(solid.shape.clone()),
                is_seen: solid.is_seen,
                casts_shadows: solid.casts_shadows,
                hides_actors: solid.is_seen && !has_depth,
                mirror: look.mirrors.iter().find(|(name, _)| name == prop).map(|it| it.1),
            });
        }

        let is_lit = |switch: &Option<Switch>| switch.as_ref().is_none_or(|it| self.is_on(it));
        view.lights = set.lights.iter().filter(|light| is_lit(&light.switch)).cloned().collect();
        view.stations = set.stations();
        let bake = look.bake.as_ref().and_then(|bake| bake.get());
        let lamps = bake.iter().flat_map(|bake| &bake.lamps);
        view.look = LookView {
            film: look.film.as_ref().and_then(|film| film.get()).map(Shared),
            gain: look.gain,
            are_lamps_on: lamps.map(|(switch, _)| self.is_on(switch)).collect(),
            bake: bake.map(Shared),
            has_soft_shadows: look.has_soft_shadows && !shot.is_closeup,
            has_chosen_key: look.has_chosen_key && view.lights.first() == set.lights.first(),
            fog: shot.fog.filter(|_| view.background.is_some()),
            focus: shot.focus.filter(|_| view.background.is_some()),
        };
    }

    fn sprite(&self, layer: &Layer) -> Sprite {
        // Zooming in moves the corner of the view and not the camera, so it brings no parallax.
        let travel = self.framing.scroll
            + self.content.size.as_vec2() / 2.0 * (self.framing.zoom.recip() - 1.0);
        let corner = layer.at - travel * (layer.parallax - 1.0);
        // One that is scaled must stay on the background's own pixels.
        let corner = if layer.scale == 1.0 { corner.round() } else { corner };
        let (picture, size) = match &layer.art {
            Art::Frames { frames, per_second, is_once } => {
                let since = self.stage.props.ticks(&layer.switch.prop).map(u64::from);
                // With reduced motion the clock stands at 0, and so does every loop.
                let ticks = match since {
                    _ if *is_once => since.unwrap_or(u32::MAX.into()),
                    Some(since) => since.min(self.clock),
                    None => self.clock,
                };
                let shown = (ticks as f64 * f64::from(*per_second)
                    / f64::from(crate::content::TICKS_PER_SECOND))
                    as usize;
                let file = &frames
                    [if *is_once { shown.min(frames.len() - 1) } else { shown % frames.len() }];
                (Picture::File(file.path.clone()), file.size.as_vec2())
            }
            Art::Video(video) => (Picture::Loop(video.clone()), Vec2::ONE),
        };
        let level = if layer.blend == Blend::Add { self.level_of(&layer.switch.prop) } else { 1.0 };
        let sprite = Sprite::new(picture, self.framing.rect(Rect::at(corner, size * layer.scale)));
        Sprite { blend: layer.blend, tint: Vec4::ONE.with_w(level), ..sprite }
    }
}

/// Gives its place among the view's. A layer that scrolls by itself is at no depth of the set's.
fn add_depth(view: &mut ShotView, layer: &Layer) -> Option<usize> {
    let map = layer.depth.as_ref().filter(|_| layer.parallax == 1.0)?.get()?;
    let Art::Frames { frames, .. } = &layer.art else { return None };
    let place = Rect::at(layer.at, frames[0].size.as_vec2() * layer.scale);
    view.prop_depths.push(PlacedDepth { map: Shared(map), place });
    Some(view.prop_depths.len() - 1)
}

/// Gives its place among the view's, unless it can be drawn straight from its file. `lamp_keys`
/// are those of the view's lamps.
fn add_relit(
    view: &mut ShotView,
    layer: &Layer,
    lamp_keys: &[&String],
    depth: Option<usize>,
) -> Option<usize> {
    let image = layer.still()?.clone();
    let mut lamps = Vec::new();
    for (key, image) in &layer.lamps {
        lamps.extend(lamp_keys.iter().position(|it| *it == key).map(|lamp| (lamp, image.clone())));
    }
    if lamps.is_empty() && depth.is_none() {
        return None;
    }
    view.relit.push(RelitLayer { image, lamps, depth });
    Some(view.relit.len() - 1)
}
