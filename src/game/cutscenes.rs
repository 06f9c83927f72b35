//! Starts, runs and stops cutscenes. One plays at a time, and none ever changes the story.

use super::handlers::Showing;
use super::{Game, Said};
use crate::content::cutscene::{Cutscene, CutsceneLine as WrittenLine};
use crate::stage::cutscene::PlayingCutscene;
use crate::stage::speech::SpokenLine;
use crate::story::step::{Step, check_cutscene};

fn entry(line: &WrittenLine) -> Said {
    Said { actor: line.actor.clone(), text: line.text.clone(), line: Some(line.id.clone()) }
}

impl Game {
    /// One of equal or higher priority stops the one playing, and one of lower is ignored.
    pub(super) fn start_cutscene(&mut self, id: &str, is_awaited: bool, showing: Showing) {
        let project = self.project.clone();
        let script = &project.content.cutscenes[id];
        let is_outranked = self
            .cutscene
            .as_ref()
            .is_some_and(|playing| playing.script.kind.priority > script.kind.priority);
        if !is_outranked {
            self.stop_cutscene();
        }
        match showing {
            Showing::Watched if !is_outranked => {
                self.cutscene = Some(PlayingCutscene::new(
                    &project.content,
                    id,
                    &self.story,
                    &self.stage,
                    is_awaited,
                ));
                self.seek_cutscene(0);
            }
            Showing::Watched | Showing::Skipped => self.log_unheard(script, 0..script.lines.len()),
            Showing::Replayed => {}
        }
    }

    fn log_unheard(&mut self, script: &Cutscene, lines: std::ops::Range<usize>) {
        self.log.extend(script.lines[lines].iter().map(entry));
    }

    pub(super) fn stop_cutscene(&mut self) {
        let Some(playing) = self.cutscene.take() else { return };
        self.log_unheard(&playing.script, playing.lines_logged..playing.script.lines.len());
        if playing.darkness() > 0.0 {
            self.stage.darkness = playing.darkness();
            self.stage.fade_in();
        }
    }

    /// Carries on a cutscene from a save, at the start of one of its lines, if the game still has it.
    pub(super) fn resume_cutscene(&mut self, id: &str, line: Option<&String>) {
        let project = self.project.clone();
        let Some(script) = project.content.cutscenes.get(id) else { return };
        let fits = check_cutscene(&project.content, &self.story, id).is_ok();
        let mut playing = match fits {
            true => PlayingCutscene::new(&project.content, id, &self.story, &self.stage, false),
            false if script.kind.stops_play => return,
            false => PlayingCutscene::new(&project.content, id, &self.story, &self.stage, false)
                .without_camera(),
        };
        let index = script.lines.iter().position(|written| Some(&written.id) == line);
        playing.lines_logged = index.unwrap_or(0);
        self.cutscene = Some(playing);
        self.seek_cutscene(index.map_or(0, |index| script.lines[index].span.start));
    }

    pub(super) fn run_cutscene(&mut self) {
        let Some(playing) = self.cutscene.as_mut().filter(|playing| !playing.is_held) else {
            return;
        };
        let steps = self.running.iter().flat_map(|running| &running.transaction.steps);
        if !playing.is_awaited
            && steps.into_iter().any(|step| {
                matches!(step, Step::Say { .. } | Step::Video { .. } | Step::Card { .. })
            })
        {
            // The line that was cut off is said again afterwards.
            if let Some((index, _)) = playing.line.take() {
                playing.tick = playing.script.lines[index].span.start;
            }
            return;
        }
        let tick =
            playing.tick + u32::from(playing.line.is_some() || playing.line_index().is_none());
        if let Some((story, stage)) = &mut playing.private_stage {
            stage.tick(&self.project.content, story);
        }
        if self.story.ending.is_some() && self.running.is_none() && playing.private_stage.is_none()
        {
            self.stop_cutscene()
        } else {
            self.seek_cutscene(tick)
        }
    }

    fn seek_cutscene(&mut self, tick: u32) {
        let content = &self.project.content;
        let Some(playing) = &mut self.cutscene else { return };
        self.effects.extend(playing.go_to(content, tick));
        if tick >= playing.script.ticks {
            return self.stop_cutscene();
        }
        let index = playing.line_index();
        playing.line.take_if(|(spoken, _)| Some(*spoken) != index);
        let Some((index, written)) = index.map(|index| (index, &playing.script.lines[index]))
        else {
            return;
        };
        if index >= playing.lines_logged {
            self.said.push(entry(written));
            self.log.push(entry(written));
            playing.lines_logged = index + 1;
        }
        let begin = || {
            (
                index,
                SpokenLine {
                    style: playing.script.kind.style,
                    ..SpokenLine::new(
                        content,
                        &written.actor,
                        &written.text,
                        &written.id,
                        self.stage.new_serial(),
                    )
                },
            )
        };
        playing.line.get_or_insert_with(begin).1.elapsed = tick - written.span.start;
    }

    /// A click goes on to the next line, but only in a kind that stops play.
    pub(super) fn skip_cutscene_line(&mut self) {
        let playing = self.cutscene.as_ref().filter(|playing| playing.private_stage.is_some());
        if let Some(end) = playing.and_then(|playing| Some(playing.written_line()?.span.end)) {
            self.seek_cutscene(end);
        }
    }

    pub(super) fn is_play_stopped(&self) -> bool {
        self.cutscene.as_ref().is_some_and(|playing| playing.private_stage.is_some())
    }

    pub(super) fn is_player_held(&self) -> bool {
        self.cutscene.as_ref().is_some_and(|playing| playing.holds_player(&self.story.scene))
    }
}
