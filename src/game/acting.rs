//! Tells each actor, every tick, whom to look at, how far to open their mouth and what clip to loop.

use std::collections::BTreeMap;

use glam::Vec3;

use super::Game;
use crate::content::Content;
use crate::stage::Stage;
use crate::stage::body::Direction;
use crate::stage::face::EYE_LEVEL;
use crate::stage::speech::SpokenLine;
use crate::story::Story;

/// Who is talking with whom, in the running handler or the open dialog.
#[derive(Default)]
pub struct Conversation {
    /// In the order in which they last spoke.
    speakers: Vec<String>,
    /// Those whom the script has turned to face something, and whose bodies therefore stay as they are.
    pub posed: Vec<String>,
}

impl Conversation {
    pub fn hear(&mut self, actor: &str) {
        self.speakers.retain(|other| other != actor);
        self.speakers.push(actor.to_owned());
    }
}

/// All look at the speaker, and the speaker at the addressee: by default whoever spoke before, else anyone.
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

/// An actor's eyes, else a hotspot, else a mark at eye level.
fn point_named(content: &Content, story: &Story, stage: &Stage, name: &str) -> Option<Vec3> {
    let scene = story.current_scene(content);
    match content.cast.get(name) {
        Some(role) => stage
            .bodies
            .get(name)
            .map(|body| body.spot.position + Vec3::Y * role.bounds[1].y * EYE_LEVEL),
        None => scene
            .hotspots
            .get(name)
            .and_then(|hotspot| hotspot.position)
            .or_else(|| Some(scene.set.marks.get(name)?.position + Vec3::Y)),
    }
}

impl Game {
    /// Every line being spoken, by a handler, a routine or a cutscene.
    pub(super) fn speech(&self) -> impl Iterator<Item = &SpokenLine> {
        self.stage
            .lines
            .iter()
            .chain(self.cutscene.iter().flat_map(|playing| &playing.line).map(|(_, line)| line))
    }

    pub(super) fn direct_actors(&mut self) {
        let mut live = self.directions(&self.story, &self.stage, !self.is_play_stopped());
        if let Some(player) = live.get_mut(&self.story.player) {
            player.is_held = self.player_walk.is_some() && self.is_player_held();
        }
        let staged = self
            .cutscene
            .as_ref()
            .and_then(|playing| playing.private_stage.as_ref())
            .map(|(story, stage)| self.directions(story, stage, true));
        self.stage.directions = live;
        if let Some(((_, stage), staged)) =
            self.cutscene.as_mut().and_then(|playing| playing.private_stage.as_mut()).zip(staged)
        {
            stage.directions = staged;
        }
    }

    fn directions(
        &self,
        story: &Story,
        stage: &Stage,
        has_cutscene: bool,
    ) -> BTreeMap<String, Direction> {
        let content = &self.project.content;
        let playing = self.cutscene.as_ref().filter(|_| has_cutscene);
        let is_present = |name: &&String| {
            stage.bodies.contains_key(*name) && content.cast[*name].model.is_some()
        };

        let speakers: Vec<_> = self.conversation.speakers.iter().filter(is_present).collect();
        let company: Vec<_> = [&story.player]
            .into_iter()
            .chain(&self.engaged)
            .chain(&self.conversation.speakers)
            .filter(is_present)
            .collect();
        let mut targets =
            if has_cutscene { looks(&company, &speakers, None) } else { BTreeMap::new() };
        if let Some((playing, line)) =
            playing.and_then(|playing| Some((playing, playing.written_line()?)))
        {
            let script = &playing.script;
            let cast = script
                .lines
                .iter()
                .flat_map(|line| line.addressee.iter().chain([&line.actor]))
                .chain(script.place.keys());
            let company: Vec<_> =
                [&story.player].into_iter().chain(cast).filter(is_present).collect();
            let spoken = script
                .lines
                .iter()
                .take_while(|other| other.span.start <= line.span.start)
                .map(|line| &line.actor);
            if script.kind.has_looks {
                targets = looks(
                    &company,
                    &spoken.filter(is_present).collect::<Vec<_>>(),
                    line.addressee.as_ref(),
                );
            }
            targets.extend(&line.looks);
        }

        let direction = |name: &String| Direction {
            gaze: targets.get(name).and_then(|target| point_named(content, story, stage, target)),
            mouth: self.speech().find(|line| line.actor == *name).map(SpokenLine::mouth),
            clip: playing.and_then(|playing| playing.clip_of(name)).cloned(),
            may_turn: !self.conversation.posed.contains(name),
            is_held: false,
        };
        stage.bodies.keys().map(|name| (name.clone(), direction(name))).collect()
    }
}
