//! Turns the story and the stage into a frame.

use std::sync::Arc;

use glam::{Mat4, Vec2, Vec3, Vec4};

use super::{Game, debug};
use crate::content::image::Image;
use crate::content::scene::{Art, Layer};
use crate::content::{Content, Role, TICKS_PER_SECOND};
use crate::frame::{Figure, Frame, Picture, Shared, Sprite, View};
use crate::geometry::rect::Rect;
use crate::stage::{CARD_TICKS, Stage};
use crate::story::step::Choice;
use crate::story::{Story, Target, Verb};
use crate::ui::{Cursor, Screen, Subtitle};

/// Ticks that a chapter's title takes to fade in, and out.
const CARD_FADE_TICKS: f32 = 30.0;

/// The picture of the hotspots for F2, and the scene, shot and colours that it was made for.
#[derive(Default)]
pub struct Memo(pub Option<(MemoKey, Arc<Image>)>);
type MemoKey = (String, String, Vec<u32>);

/// The screen pixel of a point up an actor's middle, from 0 at the feet to 1 at the top of the head.
fn on_actor(content: &Content, story: &Story, stage: &Stage, actor: &str, height: f32) -> Option<Vec2> {
    let (shot, role) = (story.current_shot(content), &content.cast[actor]);
    let body = stage.bodies.get(actor).filter(|_| !shot.is_closeup && role.model.is_some() && stage.film.is_none())?;
    Some(shot.camera.project(body.spot.position + Vec3::Y * role.bounds[1].y * height)? - stage.scroll.round())
}

/// All that the interface needs to know, short of what the pointer is over.
pub fn screen<'a>(
    content: &'a Content,
    story: &'a Story,
    stage: &'a Stage,
    menu: &'a [Choice],
    is_running: bool,
) -> Screen<'a> {
    let subtitle = |line: &'a crate::stage::Line| Subtitle {
        text: &line.text,
        color: content.cast[&line.actor].color,
        head: on_actor(content, story, stage, &line.actor, 1.0),
    };
    let strength = |left: u32| (left.min(CARD_TICKS - left) as f32 / CARD_FADE_TICKS).min(1.0);
    Screen {
        title: &content.title,
        inventory: story.inventory(content).map(|name| (name, &content.items[name])).collect(),
        menu,
        subtitles: stage.lines.iter().map(subtitle).collect(),
        card: stage.card.as_ref().map(|(title, left)| (title.as_str(), strength(*left))),
        is_busy: is_running,
        is_film: stage.film.is_some(),
        is_closeup: story.shot_behind.is_some(),
        is_over: story.ending.is_some() && !is_running,
        ..Screen::default()
    }
}

/// A model at the start of its idle clip, standing at `root`.
fn still_figure(role: &Role, root: Mat4) -> Option<Figure> {
    let model = role.model.as_ref()?;
    let pose = model.skeleton.pose(role.clips.get("idle").map(|&clip| &model.clips[clip]), 0.0);
    let nodes = model.skeleton.matrices(&pose, root * Mat4::from_scale(Vec3::splat(role.scale)));
    Some(Figure { model: Shared(model.clone()), shown: role.shown.clone(), palette: model.palette(&nodes) })
}

impl Game {
    pub fn frame(&mut self) -> Frame {
        let book = self.book.clone();
        let content = &book.content;
        let whole = Rect::sized(content.size.as_vec2());
        let mut frame = if self.stage.film.is_some() {
            Frame { size: content.size, underlays: vec![Sprite::new(Picture::Film, whole)], ..Frame::default() }
        } else {
            let mut frame = self.scene_frame();
            frame.interface.extend(
                self.ui
                    .reveals
                    .hotspots
                    .then(|| debug::hotspots(content, &self.story, &mut self.memo, frame.scroll))
                    .flatten(),
            );
            frame.interface.extend(
                self.ui
                    .reveals
                    .boundary
                    .then(|| debug::boundary(content, &self.story, &self.stage))
                    .into_iter()
                    .flatten(),
            );
            frame
                .interface
                .extend((self.stage.darkness > 0.0).then(|| Sprite::fill(whole, Vec4::W * self.stage.darkness)));
            frame
        };

        let mut screen = screen(content, &self.story, &self.stage, &self.menu, self.running.is_some());
        let scene = self.story.current_scene(content);
        let name = |target: &Target| match target {
            Target::Hotspot(name) => scene.hotspots[name].name.as_str(),
            Target::Actor(name) => content.cast[name].name.as_str(),
            Target::Item(name) => content.items[name].name.as_str(),
        };
        let cursor = |verb| match verb {
            Verb::Look => Cursor::Look,
            Verb::Use => Cursor::Use,
            Verb::Talk => Cursor::Talk,
        };
        screen.hover = self
            .ui
            .pointer
            .and_then(|at| self.target_at(at))
            .map(|target| (name(&target), cursor(self.verb_for(&target))));
        if (self.ui.reveals.labels || self.ui.reveals.hotspots) && self.accepts_actions() {
            let pixel = |target: &Target| match target {
                Target::Hotspot(name) => Some(self.story.current_shot(content).hotspot_pixels[name] - frame.scroll),
                Target::Actor(name) => on_actor(content, &self.story, &self.stage, name, 0.5),
                Target::Item(_) => None,
            };
            screen.labels = self
                .targets()
                .iter()
                .filter_map(|target| Some((name(target), pixel(target).filter(|&at| whole.contains(at))?)))
                .collect();
        }
        frame.interface.extend(self.ui.draw(&screen));
        frame
    }

    /// The scene alone, with no fade or interface.
    pub fn scene_frame(&self) -> Frame {
        let (content, story) = (&self.book.content, &self.story);
        let (set, shot) = (&story.current_scene(content).set, story.current_shot(content));
        let is_blockout = self.ui.reveals.blockout && !shot.is_closeup;
        let has_set = !shot.is_closeup || shot.background.is_none();
        let solids = set.solids.iter().filter(|solid| has_set && story.is_shown(content, &story.scene, &solid.prop));
        let layers = |layers: &[Layer]| {
            layers.iter().filter(|_| !is_blockout).filter_map(|layer| self.layer_sprite(layer)).collect()
        };
        let view = View {
            camera: shot.camera,
            background: shot.background.clone().filter(|_| !is_blockout),
            solids: solids.map(|solid| Shared(solid.shape.clone())).collect(),
            lights: set.lights.clone(),
            probes: set.probes(),
        };
        Frame {
            size: content.size,
            view: Some(view),
            scroll: self.stage.scroll.round(),
            underlays: layers(&shot.underlays),
            figures: if shot.is_closeup { Vec::new() } else { self.figures() },
            overlays: layers(&shot.overlays),
            shows_geometry: self.ui.reveals.geometry && !shot.is_closeup,
            interface: Vec::new(),
        }
    }

    fn layer_sprite(&self, layer: &Layer) -> Option<Sprite> {
        let (content, story) = (&self.book.content, &self.story);
        let is_in_state =
            layer.state.is_none() || layer.state.as_ref() == story.prop_state(content, &story.scene, &layer.prop);
        let corner = (layer.at - self.stage.scroll.round() * layer.parallax).round();
        let sprite = match &layer.art {
            Art::Frames { frames, per_second } => {
                let shown = (self.stage.clock as f64 * f64::from(*per_second) / f64::from(TICKS_PER_SECOND)) as usize;
                let file = &frames[shown % frames.len()];
                Sprite::new(Picture::File(file.path.clone()), Rect::at(corner, file.size.as_vec2()))
            }
            Art::Video(path) => Sprite::new(Picture::Loop(path.clone()), Rect::at(corner, Vec2::ZERO)),
        };
        (is_in_state && story.is_shown(content, &story.scene, &layer.prop)).then_some(sprite)
    }

    fn figures(&self) -> Vec<Figure> {
        let (cast, mut figures) = (&self.book.content.cast, Vec::new());
        for (name, body) in &self.stage.bodies {
            let role = &cast[name];
            let Some((model, nodes)) = role.model.as_ref().zip(body.nodes(role)) else { continue };
            figures.push(Figure {
                model: Shared(model.clone()),
                shown: role.shown.clone(),
                palette: model.palette(&nodes),
            });
            let carried = |(joint, load): (&String, &String)| {
                let joint = model.skeleton.nodes.iter().position(|node| node.name == *joint)?;
                // A load keeps its own size, whatever the carrier's.
                let (_, rotation, position) = nodes[joint].to_scale_rotation_translation();
                still_figure(cast.get(load)?, Mat4::from_rotation_translation(rotation, position))
            };
            figures.extend(self.story.actors[name].carries.iter().filter_map(carried));
        }
        figures
    }
}
