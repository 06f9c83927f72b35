//! Tells each actor, every tick, whom to look at, what their mouth does, what they hold and what clip
//! to loop.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::cutscenes::CutscenePlayer;
use super::world::World;
use crate::content::Content;
use crate::geometry::rect::Rect;
use crate::stage::Stage;
use crate::stage::body::Direction;
use crate::stage::cutscene::PlayingCutscene;
use crate::stage::face::EYE_LEVEL;
use crate::story::Story;
use crate::story::step::Step;

/// An actor who would be taller than this share of the screen is in a close-up.
const CLOSE_UP: f32 = 0.7;
/// Radians from the camera, at which both eyes still show.
const MOST_TURNED_AWAY: f32 = 1.1;

/// Who is talking with whom, in the running handler or the open dialog.
#[derive(Default)]
pub struct Conversation {
    /// In the order in which they last spoke.
    speakers: Vec<String>,
    /// Those whom the script has turned to face something, and whose bodies therefore stay as they
    /// are.
    posed: Vec<String>,
    /// The actors whose routines wait for the handler or the dialog.
    engaged: Vec<String>,
    /// The item that the player is using.
    pub item: Option<String>,
}

impl Conversation {
    pub fn engage(&mut self, actor: &str) {
        if !self.is_engaged(actor) {
            self.engaged.push(actor.to_owned());
        }
    }

    pub fn is_engaged(&self, actor: &str) -> bool {
        self.engaged.iter().any(|other| other == actor)
    }

    pub fn follow_step(&mut self, step: &Step) {
        match step {
            Step::Say { actor, .. } if !actor.is_empty() => {
                self.speakers.retain(|other| other != actor);
                self.speakers.push(actor.clone());
            }
            Step::Face { actor, .. } => self.posed.push(actor.clone()),
            _ => {}
        }
    }

    /// Directs the game's own stage, and the cutscene's if it has one.
    pub fn direct(&self, world: &mut World, cutscenes: &mut CutscenePlayer) {
        let (content, speech) = (&world.project.content, cutscenes.speech(world));
        let playing = cutscenes.playing.as_ref();
        let directions = |story: &Story, stage: &Stage, is_on_screen: bool| {
            let playing = if is_on_screen { playing } else { None };
            let is_overheard = self.speakers.is_empty()
                && playing.is_some_and(|it| is_in_background(it, story.player()));
            let gazes = if is_on_screen {
                self.gazes(content, story, stage, playing)
            } else {
                BTreeMap::new()
            };
            let gaze = |name: &String| {
                let point = point_named(content, story, stage, gazes.get(name)?)?;
                let is_told = playing
                    .and_then(PlayingCutscene::written_line)
                    .is_some_and(|line| line.looks.contains_key(name));
                let is_speaking = speech.iter().any(|line| line.actor == *name);
                let opened = (is_speaking && !is_told)
                    .then(|| opened_to_camera(content, story, stage, playing, name, point));
                Some(opened.flatten().unwrap_or(point))
            };
            let direction = |name: &String| Direction {
                gaze: gaze(name),
                mouth: speech.iter().find(|line| line.actor == *name).map(|line| line.mouth()),
                clip: playing.and_then(|playing| playing.clip_of(name)).cloned(),
                // What is only overheard turns the player's head, and no more.
                may_turn: !(self.posed.contains(name) || is_overheard && name == story.player()),
                is_held: false,
                item: self
                    .item
                    .clone()
                    .filter(|item| name == story.player() && story.has_item(name, item)),
            };
            stage.bodies.keys().map(|name| (name.clone(), direction(name))).collect()
        };
        let live = directions(&world.story, &world.stage, !cutscenes.stops_play());
        let private_stage = playing.and_then(|playing| playing.private_stage.as_ref());
        let staged = private_stage.map(|(story, stage)| directions(story, stage, true));

        world.stage.directions = live;
        if let Some(playing) = &mut cutscenes.playing
            && let Some(((_, stage), staged)) = playing.private_stage.as_mut().zip(staged)
        {
            stage.directions = staged;
        }
    }

    /// The name of what each actor looks at.
    fn gazes<'a>(
        &'a self,
        content: &Content,
        story: &'a Story,
        stage: &Stage,
        playing: Option<&'a PlayingCutscene>,
    ) -> BTreeMap<&'a String, &'a String> {
        let present = |names: Vec<&'a String>| -> Vec<&'a String> {
            let has_body = |name: &&String| {
                stage.bodies.contains_key(*name) && content.cast[*name].model.is_some()
            };
            names.into_iter().filter(has_body).collect()
        };
        let player = &story.state().player;
        let company =
            present([player].into_iter().chain(&self.engaged).chain(&self.speakers).collect());
        let mut gazes = looks(&company, &present(self.speakers.iter().collect()), None);

        let is_heard =
            |it: &&PlayingCutscene| self.speakers.is_empty() || !is_in_background(it, player);
        let Some(playing) = playing.filter(is_heard) else { return gazes };
        let Some(line) = playing.written_line() else { return gazes };
        let script = &playing.script;
        if script.kind.has_looks {
            let (mut cast, mut speakers) = (vec![player], Vec::new());
            for other in &script.lines {
                cast.extend(other.addressee.iter().chain([&other.actor]));
                if other.span.start <= line.span.start {
                    speakers.push(&other.actor);
                }
            }
            cast.extend(script.place.keys());
            gazes = looks(&present(cast), &present(speakers), line.addressee.as_ref());
        }
        gazes.extend(&line.looks);
        gazes
    }
}

/// Whether the player is free while it plays, and has no line in it.
fn is_in_background(playing: &PlayingCutscene, player: &str) -> bool {
    !playing.script.kind.stops_play && playing.script.lines.iter().all(|line| line.actor != player)
}

/// All look at the speaker, and the speaker at the addressee: by default whoever spoke before, else
/// anyone.
fn looks<'a>(
    company: &[&'a String],
    speakers: &[&'a String],
    addressee: Option<&'a String>,
) -> BTreeMap<&'a String, &'a String> {
    let Some(&speaker) = speakers.last() else { return BTreeMap::new() };
    let other = |name: &&String| *name != speaker && company.contains(name);
    let addressee = addressee
        .or(speakers.iter().rev().copied().find(other))
        .or(company.iter().copied().find(other));
    company
        .iter()
        .filter_map(|&name| Some((name, if name == speaker { addressee? } else { speaker })))
        .collect()
}

/// Where a speaker looks in place of a point that would turn their back to their own close-up: as
/// actors do on a stage, they play towards the house. None if the point will do.
fn opened_to_camera(
    content: &Content,
    story: &Story,
    stage: &Stage,
    playing: Option<&PlayingCutscene>,
    speaker: &str,
    point: Vec3,
) -> Option<Vec3> {
    let aim = playing.and_then(|playing| playing.aim(story, true, |_| Vec2::ZERO));
    let (shot, zoom) = aim.map_or((story.shot(), 1.0), |aim| (aim.shot, aim.zoom));
    let camera = &story.current_scene(content).shot(shot).ok()?.camera;
    let eyes = point_named(content, story, stage, speaker)?;
    let pixel = camera.project(eyes).filter(|pixel| Rect::sized(camera.plate).contains(*pixel))?;
    let height =
        content.cast[speaker].bounds[1].y / camera.pixel_size(camera.depth_of(eyes)) * zoom;

    let (to_camera, to_point) = (-camera.ray(pixel).direction.xz().try_normalize()?, point - eyes);
    let angle = to_camera.angle_to(to_point.xz().try_normalize()?);
    let way = Vec2::from_angle(MOST_TURNED_AWAY.copysign(angle)).rotate(to_camera)
        * to_point.xz().length();
    let is_close = height > CLOSE_UP * content.size.y as f32;
    (is_close && angle.abs() > MOST_TURNED_AWAY).then(|| eyes + Vec3::new(way.x, to_point.y, way.y))
}

/// An actor's eyes, else a hotspot, else a mark at eye level.
pub fn point_named(content: &Content, story: &Story, stage: &Stage, name: &str) -> Option<Vec3> {
    let scene = story.current_scene(content);
    match content.cast.get(name) {
        Some(role) => stage
            .bodies
            .get(name)
            .map(|body| body.shown_at() + Vec3::Y * role.bounds[1].y * EYE_LEVEL),
        None => scene
            .hotspots
            .get(name)
            .and_then(|hotspot| hotspot.position)
            .or_else(|| Some(scene.set.marks.get(name)?.position + Vec3::Y)),
    }
}
