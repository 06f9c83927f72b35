//! Turns the story and the stage into a frame.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{Mat4, Vec2, Vec3, Vec4};

use super::{Game, debug, notebook};
use crate::content::image::Image;
use crate::content::scene::{Art, BLOCKOUT, Layer};
use crate::content::{Content, Role, TICKS_PER_SECOND};
use crate::frame::{Frame, Framing, Picture, PosedModel, Shared, ShotView, Sprite};
use crate::geometry::rect::Rect;
use crate::stage::Stage;
use crate::story::Story;

/// The picture of the hotspots for F2, and the scene, shot and colours that it was made for.
#[derive(Default)]
pub struct HotspotOverlayCache(pub Option<(HotspotOverlayKey, Arc<Image>)>);
type HotspotOverlayKey = (String, String, Vec<u32>);

/// What is on screen: the game's own story and stage, or as a cutscene has them.
pub(super) struct Shown<'a> {
    content: &'a Content,
    story: Cow<'a, Story>,
    stage: &'a Stage,
    pub framing: Framing,
    /// Of the layers that loop.
    clock: u64,
}

impl Game {
    /// The ticks that looping layers have played. With reduced motion they stand still.
    pub fn loop_clock(&self) -> u64 {
        if self.ui.options.reduced_motion { 0 } else { self.stage.clock }
    }

    pub(super) fn shown(&self) -> Shown<'_> {
        let content = &self.project.content;
        let private_stage = self.cutscene.as_ref().and_then(|playing| playing.on_screen());
        let (story, stage) =
            private_stage.map_or((&self.story, &self.stage), |(story, stage)| (story, stage));
        let mut shown = Shown {
            content,
            story: Cow::Borrowed(story),
            stage,
            clock: self.loop_clock(),
            framing: Framing { scroll: stage.scroll.round(), zoom: 1.0 },
        };
        let screen = content.size.as_vec2();
        let plate = |shot: &str| {
            story.current_scene(content).shot(shot).map_or(screen, |shot| shot.camera.plate)
        };
        let resting = |shot: &str| {
            if shot == story.shot { stage.scroll.round() + screen / 2.0 } else { plate(shot) / 2.0 }
        };
        if let Some(aim) = self
            .cutscene
            .as_ref()
            .and_then(|playing| playing.aim(story, self.ui.options.reduced_motion, resting))
        {
            let corner = Rect::centered(aim.center, screen / aim.zoom)
                .kept_in(Rect::sized(plate(aim.shot)))
                .min;
            shown.framing = Framing {
                scroll: if aim.zoom == 1.0 { corner.round() } else { corner },
                zoom: aim.zoom,
            };
            shown.story.to_mut().shot = aim.shot.to_owned();
        }
        shown
    }

    /// The shot on screen, which during a cutscene may not be the story's.
    pub fn shot_on_screen(&self) -> String {
        self.shown().story.shot.clone()
    }

    pub fn stage_on_screen(&self) -> &Stage {
        self.shown().stage
    }

    pub fn frame(&mut self) -> Frame {
        let project = self.project.clone();
        let content = &project.content;
        let whole = Rect::sized(content.size.as_vec2());
        let veil =
            |darkness: f32| (darkness > 0.0).then(|| Sprite::fill(whole, Vec4::W * darkness));
        let mut frame = Frame {
            size: content.size,
            underlays: vec![Sprite::new(Picture::Film, whole)],
            ..Frame::default()
        };
        if self.ui.is_on_title() {
            frame = match &content.theme.title_background {
                Some(file) => {
                    let cover = Rect::centered(
                        whole.center(),
                        file.size.as_vec2() * (whole.size() / file.size.as_vec2()).max_element(),
                    );
                    Frame {
                        underlays: vec![Sprite::new(Picture::File(file.path.clone()), cover)],
                        ..frame
                    }
                }
                None => self.scene_frame(),
            };
        } else if self.stage.film.is_none() {
            frame = self.scene_frame();
            let debug_layers =
                if self.is_player_held() { Default::default() } else { self.ui.debug_layers };
            frame.interface.extend(
                debug_layers
                    .hotspots
                    .then(|| {
                        debug::hotspots(
                            content,
                            &self.story,
                            &mut self.overlay_cache,
                            frame.framing.scroll,
                        )
                    })
                    .flatten(),
            );
            frame.interface.extend(
                debug_layers
                    .boundary
                    .then(|| debug::boundary(content, &self.story, &self.stage))
                    .into_iter()
                    .flatten(),
            );
            if let Some((leaves, dimness)) = self
                .cutscene
                .as_ref()
                .and_then(|playing| notebook::view(playing, &mut self.ui, whole.size()))
            {
                frame.overlays.extend(veil(dimness));
                frame.notebook = leaves;
            }
            frame.interface.extend(veil(
                self.cutscene
                    .as_ref()
                    .map_or(0.0, |playing| playing.darkness())
                    .max(self.stage.darkness),
            ));
        }

        let screen = self.screen(content);
        frame.interface.extend(self.ui.draw(&screen));
        frame
    }

    /// The scene alone, with no fade, notebook or interface.
    pub fn scene_frame(&self) -> Frame {
        let shown = self.shown();
        let (content, story) = (shown.content, &shown.story);
        let (set, shot) = (&story.current_scene(content).set, story.current_shot(content));
        let is_blockout = self.ui.debug_layers.blockout && !shot.is_closeup;
        let has_set = !shot.is_closeup || shot.background.is_none();
        let solids = set
            .solids
            .iter()
            .filter(|solid| has_set && story.is_shown(content, &story.scene, &solid.prop));
        let layers = |layers: &[Layer]| {
            let is_in_view = |sprite: &Sprite| {
                !is_blockout
                    || matches!(&sprite.picture, Picture::File(path) if path.contains(BLOCKOUT))
            };
            layers.iter().filter_map(|layer| shown.layer_sprite(layer)).filter(is_in_view).collect()
        };
        let view = ShotView {
            camera: shot.camera,
            background: shot
                .background
                .clone()
                .filter(|file| !is_blockout || file.path.contains(BLOCKOUT)),
            solids: solids.map(|solid| Shared(solid.shape.clone())).collect(),
            lights: set.lights.clone(),
            probes: set.probes(),
        };
        Frame {
            size: content.size,
            view: Some(view),
            framing: shown.framing,
            underlays: layers(&shot.underlays),
            figures: if shot.is_closeup { Vec::new() } else { shown.figures() },
            overlays: layers(&shot.overlays),
            shows_geometry: self.ui.debug_layers.geometry && !shot.is_closeup,
            is_rough: !self.ui.options.smooth_edges,
            ..Frame::default()
        }
    }
}

/// A model at the start of its idle clip, standing at `root`.
fn still_figure(role: &Role, root: Mat4) -> Option<PosedModel> {
    let model = role.model.as_ref()?;
    let pose = model.skeleton.pose(role.clips.get("idle").map(|&clip| &model.clips[clip]), 0.0);
    let nodes = model.skeleton.matrices(&pose, root * Mat4::from_scale(Vec3::splat(role.scale)));
    Some(PosedModel {
        model: Shared(model.clone()),
        shown: role.shown.clone(),
        palette: model.palette(&nodes),
        weights: model.weights.clone(),
    })
}

impl Shown<'_> {
    /// The screen pixel of a point up an actor's middle, from 0 at the feet to 1 at the top of the head.
    pub fn on_actor(&self, actor: &str, height: f32) -> Option<Vec2> {
        let (shot, role) = (self.story.current_shot(self.content), &self.content.cast[actor]);
        let body =
            self.stage.bodies.get(actor).filter(|_| !shot.is_closeup && role.model.is_some())?;
        Some(
            self.framing.point(
                shot.camera.project(body.spot.position + Vec3::Y * role.bounds[1].y * height)?,
            ),
        )
    }

    fn layer_sprite(&self, layer: &Layer) -> Option<Sprite> {
        let (content, story) = (self.content, &self.story);
        let is_in_state = layer.state.is_none()
            || layer.state.as_ref() == story.prop_state(content, &story.scene, &layer.prop);
        // Zooming in moves the corner of the view without moving the camera, and so brings no parallax.
        let travel =
            self.framing.scroll + content.size.as_vec2() / 2.0 * (self.framing.zoom.recip() - 1.0);
        let place = |size| {
            self.framing.rect(Rect::at((layer.at - travel * (layer.parallax - 1.0)).round(), size))
        };
        let sprite = match &layer.art {
            Art::Frames { frames, per_second } => {
                let shown = (self.clock as f64 * f64::from(*per_second)
                    / f64::from(TICKS_PER_SECOND)) as usize;
                let file = &frames[shown % frames.len()];
                Sprite::new(Picture::File(file.path.clone()), place(file.size.as_vec2()))
            }
            Art::Video(path) => Sprite::new(Picture::Loop(path.clone()), place(Vec2::ONE)),
        };
        (is_in_state && story.is_shown(content, &story.scene, &layer.prop)).then_some(sprite)
    }

    fn figures(&self) -> Vec<PosedModel> {
        let (cast, mut figures) = (&self.content.cast, Vec::new());
        for (name, body) in &self.stage.bodies {
            let role = &cast[name];
            let Some((model, nodes)) = role.model.as_ref().zip(body.nodes(role)) else { continue };

            figures.push(PosedModel {
                model: Shared(model.clone()),
                shown: role.shown.clone(),
                palette: model.palette(&nodes),
                weights: body.weights(model),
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
