//! Starts, runs and stops cutscenes. One plays at a time, and none ever changes the story.

use super::transcript::{Said, Showing};
use super::world::World;
use crate::content::cutscene::CutsceneLine;
use crate::content::language::Wording;
use crate::stage::cutscene::PlayingCutscene;
use crate::stage::speech::SpokenLine;
use crate::story::step::check_cutscene;

#[derive(Default)]
pub struct CutscenePlayer {
    pub playing: Option<PlayingCutscene>,
}

fn said(line: &CutsceneLine) -> Said {
    let wording = Wording { text: line.source.clone(), ..Wording::default() };
    Said {
        actor: line.actor.clone(),
        text: line.text.clone(),
        line: Some(line.id.clone()),
        wording,
    }
}

fn log_unheard(world: &mut World, lines: &[CutsceneLine]) {
    for line in lines {
        world.transcript.add(said(line), Showing::Skipped);
    }
}

impl CutscenePlayer {
    /// One of equal or higher priority stops the one playing, and one of lower is ignored.
    pub fn start(&mut self, world: &mut World, id: &str, is_awaited: bool, showing: Showing) {
        let project = world.project.clone();
        let script = &project.content.locale.cutscenes[id];
        let is_outranked = self
            .playing
            .as_ref()
            .is_some_and(|playing| playing.script.kind.priority > script.kind.priority);
        if !is_outranked {
            self.stop(world);
        }
        match showing {
            Showing::Watched if !is_outranked => {
                self.playing = Some(PlayingCutscene::new(
                    &project.content,
                    id,
                    &world.story,
                    &world.stage,
                    is_awaited,
                ));
                self.seek(world, 0);
            }
            Showing::Watched | Showing::Skipped => log_unheard(world, &script.lines),
            Showing::Replayed => {}
        }
    }

    pub fn stop(&mut self, world: &mut World) {
        let Some(playing) = self.playing.take() else { return };
        log_unheard(world, &playing.script.lines[playing.lines_logged..]);
        if playing.darkness() > 0.0 {
            world.stage.darkness = playing.darkness();
            world.stage.fade_in();
        }
    }

    /// Carries on a cutscene from a save, at the start of one of its lines, if the game still has
    /// it.
    pub fn resume(&mut self, world: &mut World, id: &str, line: Option<&String>) {
        let project = world.project.clone();
        let Some(script) = project.content.locale.cutscenes.get(id) else { return };
        let fits = check_cutscene(&project.content, &world.story, id).is_ok();
        if !fits && script.kind.stops_play {
            return;
        }
        let mut playing =
            PlayingCutscene::new(&project.content, id, &world.story, &world.stage, false);
        if !fits {
            playing = playing.without_camera();
        }
        let index = script.lines.iter().position(|written| Some(&written.id) == line);
        playing.lines_logged = index.unwrap_or(0);
        self.playing = Some(playing);
        self.seek(world, index.map_or(0, |index| script.lines[index].span.start));
    }

    /// One that nothing awaits gives way while a handler has a line, a film or a card on screen.
    pub fn tick(&mut self, world: &mut World, handler: HandlerActivity) {
        let Some(playing) = self.playing.as_mut().filter(|playing| !playing.is_held) else {
            return;
        };
        if !playing.is_awaited && handler == HandlerActivity::Presenting {
            // The line that was cut off is said again afterwards.
            if let Some((index, _)) = playing.line.take() {
                playing.tick = playing.script.lines[index].span.start;
            }
            return;
        }
        let tick =
            playing.tick + u32::from(playing.line.is_some() || playing.line_index().is_none());
        if let Some((story, stage)) = &mut playing.private_stage {
            stage.tick(&world.project.content, story);
        }
        let has_ended = world.story.ending().is_some() && handler == HandlerActivity::Idle;
        if has_ended && playing.private_stage.is_none() {
            self.stop(world);
        } else {
            self.seek(world, tick);
        }
    }

    fn seek(&mut self, world: &mut World, tick: u32) {
        let content = &world.project.content;
        let Some(playing) = &mut self.playing else { return };
        world
            .sounds
            .effects
            .extend(playing.go_to(content, tick).into_iter().map(|sound| (sound, None)));
        if tick >= playing.script.ticks {
            return self.stop(world);
        }

        let index = playing.line_index();
        playing.line.take_if(|(spoken, _)| Some(*spoken) != index);
        let Some(index) = index else { return };
        let written = &playing.script.lines[index];
        if index >= playing.lines_logged {
            world.transcript.add(said(written), Showing::Watched);
            playing.lines_logged = index + 1;
        }
        let (_, line) = playing.line.get_or_insert_with(|| {
            let serial = world.stage.new_serial();
            let line = SpokenLine::new(content, &written.actor, &written.text, &written.id, serial);
            (index, SpokenLine { style: playing.script.kind.style, ..line })
        });
        line.elapsed = tick - written.span.start;
    }

    /// A click goes on to the next line, but only in a kind that stops play.
    pub fn skip_line(&mut self, world: &mut World) {
        if self.stops_play()
            && let Some(line) = self.playing.as_ref().and_then(PlayingCutscene::written_line)
        {
            self.seek(world, line.span.end);
        }
    }

    pub fn stops_play(&self) -> bool {
        self.playing.as_ref().is_some_and(|playing| playing.private_stage.is_some())
    }

    pub fn is_awaited(&self) -> bool {
        self.playing.as_ref().is_some_and(|playing| playing.is_awaited)
    }

    pub fn holds_player(&self, world: &World) -> bool {
        self.playing.as_ref().is_some_and(|playing| playing.holds_player(world.story.scene()))
    }

    pub fn has_speaker(&self, actor: &str) -> bool {
        let mut lines = self.playing.iter().flat_map(|playing| &playing.script.lines);
        lines.any(|line| line.actor == actor)
    }

    /// Every line being spoken, by a handler, a routine or the cutscene.
    pub fn speech<'a>(&'a self, world: &'a World) -> Vec<&'a SpokenLine> {
        let own = self.playing.iter().flat_map(|playing| &playing.line).map(|(_, line)| line);
        world.stage.lines.iter().chain(own).collect()
    }
}

/// What the running handler is doing, as far as a cutscene beside it cares.
#[derive(Clone, Copy, PartialEq)]
pub enum HandlerActivity {
    Idle,
    Running,
    /// It awaits a line, a film or a card.
    Presenting,
}
