//! Turns the story and the stage into a frame.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};

use super::debug::{self, HotspotOverlayCache};
use super::director::Director;
use super::scenery::Scenery;
use super::world::{Dissolve, World};
use super::{figures, noise, notebook, particles};
use crate::content::Content;
use crate::content::look::Blend;
use crate::content::scene::Shot;
use crate::frame::{
    ActorsView, Drawing, Effort, Frame, FrameLayer, Framing, Picture, Quality, Shared, Sprite,
};
use crate::geometry::rect::Rect;
use crate::stage::Stage;
use crate::stage::body::Body;
use crate::story::{Story, Target};
use crate::ui::Ui;

/// The share of an actor's height at which their face begins, unless their rig has a larger head.
const CHIN: f32 = 0.78;

/// How far a shake of strength 1 moves the picture, in heights of the screen.
const SHAKE: f32 = 0.015;
/// Changes of direction a second.
const SHAKE_RATE: f32 = 24.0;

/// What is on screen: the game's own story and stage, or as a cutscene has them.
pub struct Shown<'a> {
    pub content: &'a Content,
    pub story: &'a Story,
    pub stage: &'a Stage,
    /// During a cutscene it may not be the story's.
    pub shot: &'a Shot,
    pub framing: Framing,
    /// The part of the screen that a cutscene's camera has closed in on.
    close_in: Rect,
    /// The ticks that looping layers have played. With reduced motion they stand still.
    pub clock: u64,
    /// The same for particles, which then only slow down.
    weather_clock: u64,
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
    if let Some(dissolve) = &director.world.dissolve {
        let outgoing = dissolve
            .frame
            .get_or_init(|| Shared(Arc::new(Shown::gone(dissolve, ui).scene_frame(ui))));
        frame.add(
            FrameLayer::Grade,
            Drawing::Outgoing(outgoing.clone(), dissolve.countdown.share_left()),
        );
    }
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
        if let Some((leaves, dimness)) = notebook::view(playing, ui, whole.size(), shown.close_in) {
            frame.add_sprites(FrameLayer::Grade, veil(dimness));
            frame.add(FrameLayer::Notebook, Drawing::Notebook(leaves));
        }
        darkness = darkness.max(playing.darkness());
    }
    frame.add_sprites(FrameLayer::Interface, veil(darkness));
    frame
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
        let mut close_in = Rect::sized(screen);
        if let Some(aim) = playing.and_then(|playing| playing.aim(story, is_reduced, resting)) {
            let view =
                Rect::centered(aim.center, screen / aim.zoom).kept_in(Rect::sized(plate(aim.shot)));
            let scroll = if aim.zoom == 1.0 { view.min.round() } else { view.min };
            framing = Framing { scroll, zoom: aim.zoom };
            close_in = view.moved(screen / 2.0 - resting(aim.shot)).kept_in(close_in);
            shot = scene.shot(aim.shot).unwrap_or(&scene.shots[0]);
        }
        let clock = if is_reduced { 0 } else { world.stage.clock };
        if !is_reduced {
            framing = shaken(framing, screen, world.stage.effects.shake(), clock);
        }
        Self {
            content,
            story,
            stage,
            shot,
            framing,
            close_in,
            clock,
            weather_clock: world.stage.clock,
        }
    }

    fn gone(Dissolve { project, story, stage, .. }: &'a Dissolve, ui: &Ui) -> Self {
        let (content, weather_clock) = (&project.content, stage.clock);
        let framing = Framing { scroll: stage.scroll.round(), zoom: 1.0 };
        let clock = if ui.options.reduced_motion { 0 } else { weather_clock };
        Self {
            content,
            story,
            stage,
            shot: story.current_shot(content),
            framing,
            close_in: Rect::sized(content.size.as_vec2()),
            clock,
            weather_clock,
        }
    }

    pub fn scene(&self) -> &str {
        self.story.scene()
    }

    /// The screen pixel at which a target is pointed out.
    pub fn marker(&self, target: &Target) -> Option<Vec2> {
        match target {
            Target::Hotspot(name) => Some(self.framing.point(*self.shot.marker_pixels.get(name)?)),
            Target::Actor(name) => self.on_actor(name, 0.5),
            Target::Item(_) => None,
        }
    }

    /// Where the heads of those on the stage are.
    pub fn faces(&self) -> Vec<Rect> {
        let face = |actor: &String| {
            let role = self.story.role(self.content, actor);
            let neck = role.summary.rig.neck.map(|neck| neck * role.scale / role.bounds[1].y);
            let chin = neck.filter(|neck| *neck > 0.4).map_or(CHIN, |neck| neck.min(CHIN));
            let (top, chin) = (self.on_actor(actor, 1.0)?, self.on_actor(actor, chin)?);
            Some(Rect::centered(top.midpoint(chin), Vec2::splat(top.distance(chin))))
        };
        self.stage.bodies.keys().filter_map(face).collect()
    }

    /// The screen pixel of a point up an actor's middle, from 0 at the feet to 1 at the top.
    pub fn on_actor(&self, actor: &str, height: f32) -> Option<Vec2> {
        let role = self.story.role(self.content, actor);
        if self.shot.is_closeup || role.model.is_none() {
            return None;
        }
        let point = self.stage.bodies.get(actor)?.base(role) + Vec3::Y * role.bounds[1].y * height;
        Some(self.framing.point(self.shot.camera.project(point)?))
    }

    /// Where each node of an actor's model is, with the palm that holds things as `palm`. None until
    /// the model is loaded.
    pub fn joints(&self, actor: &str, ui: &Ui) -> Option<Vec<(String, Vec3)>> {
        let (body, role) = (self.stage.bodies.get(actor)?, self.story.role(self.content, actor));
        let model = role.loaded_model()?;
        let pose = figures::pose_of(&self.scenery(ui), body, role, &model);
        let named = role
            .summary
            .nodes
            .iter()
            .map(|(name, _)| name.clone())
            .zip(pose.matrices.iter().copied());
        let palm = Body::palm(role, &pose).map(|palm| ("palm".to_owned(), palm));
        Some(named.chain(palm).map(|(name, matrix)| (name, matrix.w_axis.truncate())).collect())
    }

    fn scenery(&self, ui: &Ui) -> Scenery<'a> {
        let (content, story, shot, options) = (self.content, self.story, self.shot, &ui.options);
        Scenery {
            content,
            story,
            stage: self.stage,
            shot,
            framing: self.framing,
            clock: self.clock,
            quality: ui.effort().quality,
            is_steady: options.reduced_motion || ui.effort().quality == Quality::Low,
            is_blockout: ui.debug_layers.blockout && !shot.is_closeup,
        }
    }

    /// The scene alone, with no fade, notebook or interface.
    pub fn scene_frame(&self, ui: &Ui) -> Frame {
        let (content, story, shot, options) = (self.content, self.story, self.shot, &ui.options);
        let scenery = self.scenery(ui);
        let mut frame = scenery.frame();
        frame.density = ui.density();

        if !shot.is_closeup {
            if ui.debug_layers.geometry {
                frame.add(FrameLayer::Geometry, Drawing::Geometry);
            }
            let (figures, glows) = figures::on_stage(&scenery);
            let Effort { is_rough, resolution, .. } = ui.effort();
            let actors = ActorsView { figures, glows, is_rough, resolution };
            frame.add(FrameLayer::Actors, Drawing::Actors(actors));
            for emitter in &story.current_scene(content).emitters {
                if story.is_on(content, &emitter.switch) {
                    let all = particles::of(emitter, &scenery, self.weather_clock, options);
                    frame.add(FrameLayer::Actors, Drawing::Particles(all));
                }
            }
        }

        let tint = self.stage.effects.tint();
        if tint != Vec3::ONE {
            let fill = Sprite::fill(Rect::sized(content.size.as_vec2()), tint.extend(1.0));
            frame.add_sprites(FrameLayer::Grade, [Sprite { blend: Blend::Multiply, ..fill }]);
        }
        frame
    }
}

/// It closes in by as much as it moves, so that the edge of the picture never shows.
fn shaken(framing: Framing, screen: Vec2, strength: f32, clock: u64) -> Framing {
    if strength == 0.0 {
        return framing;
    }
    let (view, share) = (screen / framing.zoom, 2.0 * SHAKE * strength);
    let drift = Vec2::from(["x", "y"].map(|axis| noise::wander(axis, clock, SHAKE_RATE)));
    let room = view * share;
    Framing {
        scroll: framing.scroll + room / 2.0 + (drift - 0.5) * room.min_element(),
        zoom: framing.zoom / (1.0 - share),
    }
}
