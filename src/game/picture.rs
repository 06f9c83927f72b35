//! Turns the story and the stage into a frame.

use glam::{Mat4, Vec2, Vec3, Vec4};

use super::debug::{self, HotspotOverlayCache};
use super::director::Director;
use super::notebook;
use super::world::World;
use crate::content::scene::{Art, BLOCKOUT, Layer, Shot};
use crate::content::{Content, Role, TICKS_PER_SECOND};
use crate::frame::{
    ActorsView, Drawing, Frame, FrameLayer, Framing, Picture, PosedModel, Shared, ShotView, Sprite,
};
use crate::geometry::rect::Rect;
use crate::stage::Stage;
use crate::story::Story;
use crate::ui::Ui;

/// What is on screen: the game's own story and stage, or as a cutscene has them.
pub struct Shown<'a> {
    content: &'a Content,
    story: &'a Story,
    pub stage: &'a Stage,
    /// During a cutscene it may not be the story's.
    pub shot: &'a Shot,
    pub framing: Framing,
    /// The ticks that looping layers have played. With reduced motion they stand still.
    pub clock: u64,
}

/// All but the interface, which the caller draws over it.
pub fn frame(director: &Director, ui: &mut Ui, cache: &mut HotspotOverlayCache) -> Frame {
    let World { project, story, stage, .. } = &director.world;
    let content = &project.content;
    let whole = Rect::sized(content.size.as_vec2());
    let flat = |sprite| Frame::of_sprite(content.size, sprite);
    if ui.is_on_title() {
        let Some(file) = &content.theme.title_background else {
            return Shown::new(director, ui).scene_frame(ui);
        };
        let size = file.size.as_vec2();
        let cover = Rect::centered(whole.center(), size * (whole.size() / size).max_element());
        return flat(Sprite::new(Picture::File(file.path.clone()), cover));
    }
    if stage.film.is_some() {
        return flat(Sprite::new(Picture::Film, whole));
    }

    let shown = Shown::new(director, ui);
    let mut frame = shown.scene_frame(ui);
    if ui.debug_layers.hotspots && !director.holds_player() {
        frame.add_sprites(
            FrameLayer::Interface,
            debug::hotspots(content, story, cache, shown.framing.scroll),
        );
    }
    if ui.debug_layers.boundary && !director.holds_player() {
        frame.add_sprites(FrameLayer::Interface, debug::boundary(content, story, stage));
    }
    let veil = |darkness: f32| (darkness > 0.0).then(|| Sprite::fill(whole, Vec4::W * darkness));
    let mut darkness = stage.darkness;
    if let Some(playing) = &director.cutscenes.playing {
        if let Some((leaves, dimness)) = notebook::view(playing, ui, whole.size()) {
            frame.add_sprites(FrameLayer::Overlays, veil(dimness));
            frame.add(FrameLayer::Notebook, Drawing::Notebook(leaves));
        }
        darkness = darkness.max(playing.darkness());
    }
    frame.add_sprites(FrameLayer::Interface, veil(darkness));
    frame
}

/// A model at the start of its idle clip, standing at `root`.
fn still_figure(role: &Role, root: Mat4) -> Option<PosedModel> {
    let model = role.loaded_model()?;
    let pose = model.skeleton.pose(role.clips.get("idle").map(|&clip| &model.clips[clip]), 0.0);
    let nodes = model.skeleton.matrices(&pose, root * Mat4::from_scale(Vec3::splat(role.scale)));
    Some(PosedModel {
        model: Shared(model.clone()),
        shown: role.shown.clone(),
        palette: model.palette(&nodes),
        weights: model.weights.clone(),
    })
}

impl<'a> Shown<'a> {
    pub fn new(director: &'a Director, ui: &Ui) -> Self {
        let (world, playing) = (&director.world, director.cutscenes.playing.as_ref());
        let (content, is_reduced) = (&world.project.content, ui.options.reduced_motion);
        let (story, stage) = match playing.and_then(|playing| playing.on_screen()) {
            Some((story, stage)) => (story, stage),
            None => (&world.story, &world.stage),
        };
        let mut shot = story.current_shot(content);
        let mut framing = Framing { scroll: stage.scroll.round(), zoom: 1.0 };

        let (screen, scene) = (content.size.as_vec2(), story.current_scene(content));
        let plate = |name: &str| scene.shot(name).map_or(screen, |shot| shot.camera.plate);
        let resting = |name: &str| {
            if name == story.shot() {
                stage.scroll.round() + screen / 2.0
            } else {
                plate(name) / 2.0
            }
        };
        if let Some(aim) = playing.and_then(|playing| playing.aim(story, is_reduced, resting)) {
            let view =
                Rect::centered(aim.center, screen / aim.zoom).kept_in(Rect::sized(plate(aim.shot)));
            let scroll = if aim.zoom == 1.0 { view.min.round() } else { view.min };
            framing = Framing { scroll, zoom: aim.zoom };
            shot = scene.shot(aim.shot).unwrap_or(&scene.shots[0]);
        }
        let clock = if is_reduced { 0 } else { world.stage.clock };
        Self { content, story, stage, shot, framing, clock }
    }

    /// The screen pixel of a point up an actor's middle, from 0 at the feet to 1 at the top.
    pub fn on_actor(&self, actor: &str, height: f32) -> Option<Vec2> {
        let role = &self.content.cast[actor];
        if self.shot.is_closeup || role.model.is_none() {
            return None;
        }
        let point =
            self.stage.bodies.get(actor)?.spot.position + Vec3::Y * role.bounds[1].y * height;
        Some(self.framing.point(self.shot.camera.project(point)?))
    }

    fn is_shown(&self, prop: &str) -> bool {
        self.story.is_shown(self.content, self.story.scene(), prop)
    }

    /// The scene alone, with no fade, notebook or interface.
    pub fn scene_frame(&self, ui: &Ui) -> Frame {
        let (scene, shot) = (self.story.current_scene(self.content), self.shot);
        let is_blockout = ui.debug_layers.blockout && !shot.is_closeup;
        let is_drawn = |path: &str| !is_blockout || path.contains(BLOCKOUT);
        let layers = |layers: &[Layer]| {
            let sprites = layers.iter().filter_map(|layer| self.layer_sprite(layer));
            sprites
                .filter(|sprite| is_drawn(sprite.file().map_or("", |path| path)))
                .collect::<Vec<_>>()
        };

        let mut solids = Vec::new();
        if (!shot.is_closeup || shot.background.is_none())
            && let Some(all) = scene.solids.get()
        {
            for solid in all.0.iter().filter(|solid| self.is_shown(&solid.prop)) {
                solids.push(Shared(solid.shape.clone()));
            }
        }
        let view = ShotView {
            camera: shot.camera,
            background: shot.background.clone().filter(|file| is_drawn(&file.path)),
            solids,
            lights: scene.set.lights.clone(),
            probes: scene.set.probes(),
        };

        let mut frame = Frame::new(self.content.size);
        frame.add(FrameLayer::Shot, Drawing::Shot(Box::new(view), self.framing));
        frame.add_sprites(FrameLayer::Underlays, layers(&shot.underlays));
        if !shot.is_closeup {
            if ui.debug_layers.geometry {
                frame.add(FrameLayer::Geometry, Drawing::Geometry);
            }
            let actors = ActorsView { figures: self.figures(), is_rough: !ui.options.smooth_edges };
            frame.add(FrameLayer::Actors, Drawing::Actors(actors));
        }
        frame.add_sprites(FrameLayer::Overlays, layers(&shot.overlays));
        frame
    }

    fn layer_sprite(&self, layer: &Layer) -> Option<Sprite> {
        let (content, story) = (self.content, self.story);
        let is_in_state = layer.state.is_none()
            || layer.state.as_ref() == story.prop_state(content, story.scene(), &layer.prop);
        if !is_in_state || !self.is_shown(&layer.prop) {
            return None;
        }
        // Zooming in moves the corner of the view and not the camera, so it brings no parallax.
        let travel =
            self.framing.scroll + content.size.as_vec2() / 2.0 * (self.framing.zoom.recip() - 1.0);
        let corner = layer.at - travel * (layer.parallax - 1.0);
        // One that is scaled must stay on the background's own pixels.
        let corner = if layer.scale == 1.0 { corner.round() } else { corner };
        let (picture, size) = match &layer.art {
            Art::Frames { frames, per_second } => {
                let shown =
                    self.clock as f64 * f64::from(*per_second) / f64::from(TICKS_PER_SECOND);
                let file = &frames[shown as usize % frames.len()];
                (Picture::File(file.path.clone()), file.size.as_vec2())
            }
            Art::Video(path) => (Picture::Loop(path.clone()), Vec2::ONE),
        };
        Some(Sprite::new(picture, self.framing.rect(Rect::at(corner, size * layer.scale))))
    }

    fn figures(&self) -> Vec<PosedModel> {
        let (cast, mut figures) = (&self.content.cast, Vec::new());
        for (name, body) in &self.stage.bodies {
            let role = &cast[name];
            let Some(model) = role.loaded_model() else { continue };
            let nodes = body.nodes(role, &model);
            figures.push(PosedModel {
                model: Shared(model.clone()),
                shown: role.shown.clone(),
                palette: model.palette(&nodes),
                weights: body.weights(&model),
            });

            for (joint, load) in self.story.loads_of(name) {
                let joint = model.skeleton.nodes.iter().position(|node| node.name == *joint);
                let Some((joint, load)) = joint.zip(cast.get(load)) else { continue };
                // A load keeps its own size, whatever the carrier's.
                let (_, rotation, position) = nodes[joint].to_scale_rotation_translation();
                figures.extend(still_figure(
                    load,
                    Mat4::from_rotation_translation(rotation, position),
                ));
            }
        }
        figures
    }
}
