//! Saving at any moment, and loading by replaying the journal.

use std::sync::Arc;

use super::Game;
use super::handlers::Showing;
use super::player::PlayerWalk;
use crate::content::set::Spot;
use crate::geometry::ground;
use crate::save::read::{read_event, read_journal, read_place, read_story};
use crate::save::write::{write_event, write_journal, write_place};
use crate::save::{self, Loss, OpenedSave, Save, SavedCutscene, SavedHandler, SavedWalk};
use crate::story::host::Scripts;
use crate::story::places::{Destination, Place};
use crate::story::{Action, Event, Project, Story};

impl Game {
    /// The time and the thumbnail are left for the caller to add.
    pub fn save(&self) -> Save {
        let (project, scene) = (&self.project, &self.story.scene);
        let transaction = self.running.as_ref().map(|running| &running.transaction);
        let astray = self
            .stage
            .bodies
            .iter()
            .filter(|(name, body)| body.spot != self.story.actors[*name].spot);
        let mark_under = |name: &String, spot: Spot| {
            self.story.actors[name]
                .mark
                .as_ref()
                .filter(|_| self.story.actors[name].spot.position == spot.position)
        };
        let walk = self.player_walk.as_ref().map(|walk| SavedWalk {
            to: write_place(
                scene,
                walk.to.mark.as_ref(),
                Spot { position: walk.to.position, heading: walk.to.heading.unwrap_or(0.0) },
            ),
            run: walk.is_run,
            then: walk.then.clone().map(|action| write_event(&Event::Act(action))),
        });
        Save {
            handler: transaction.map(|transaction| {
                write_journal(&transaction.journal, self.has_own_handler(&transaction.checkpoint))
            }),
            stage: astray
                .map(|(name, body)| {
                    (name.clone(), write_place(scene, mark_under(name, body.spot), body.spot))
                })
                .collect(),
            walk,
            // One that a handler awaits is a step of that handler's, and starts again with it.
            cutscene: self.cutscene.as_ref().filter(|playing| !playing.is_awaited).and_then(
                |playing| {
                    let line =
                        playing.script.lines.iter().find(|line| playing.tick < line.span.end);
                    let is_spent = line.is_none() && !playing.script.lines.is_empty();
                    (!is_spent).then(|| SavedCutscene {
                        id: playing.id.clone(),
                        line: line.map(|line| line.id.clone()),
                    })
                },
            ),
            ..Save::of(project, self.checkpoint())
        }
    }

    /// Whether the first event in a story's queue has a handler that is no fallback.
    fn has_own_handler(&self, story: &Story) -> bool {
        let binding = story
            .queue
            .front()
            .and_then(|event| self.project.registry.answer(&self.project.content, story, event));
        binding.is_some_and(|binding| binding.target.is_some())
    }

    /// On an error, which says why the save is refused, the game goes on untouched.
    pub fn load(&mut self, save: &Save) -> Result<Vec<Loss>, String> {
        let OpenedSave { mut story, save, losses } = save::open(&mut self.scripts, save)?;
        let mut handler = save.handler.as_ref();
        if handler.is_some_and(|handler| handler.has_target && !self.has_own_handler(&story)) {
            story.queue.pop_front();
            handler = None;
        }

        self.start_over(story.clone());
        if handler.is_none_or(|handler| self.replay(handler)) {
            self.restore_stage(&save);
            if let Some(cutscene) = &save.cutscene {
                self.resume_cutscene(&cutscene.id, cutscene.line.as_ref());
            }
            self.show_steps(Showing::Watched);
        } else {
            self.start_over(story);
        }
        self.wants_autosave = false;

        self.refresh_menu();
        Ok(losses)
    }

    /// Goes on from the same moment with the same scripts, in content made for another language.
    pub fn change_language(&mut self, project: Arc<Project>) -> Result<(), String> {
        self.reload_with(|scripts| scripts.project = project)
    }

    /// Goes on from the same moment, by way of a save, once `change` has changed the scripts or their project.
    pub fn reload_with(&mut self, change: impl FnOnce(&mut Scripts)) -> Result<(), String> {
        let (mut save, logged) = (self.save(), self.log.len());
        self.start_over(self.story.clone());
        change(&mut self.scripts);
        self.project = self.scripts.project.clone();
        self.ui.restyle(&self.project.content);
        save.game = self.project.content.id.clone();
        save.version = save.version.min(self.project.content.version);
        let loaded = self.load(&save).map(drop);
        if loaded.is_err() {
            self.start_over(read_story(&self.project, &save));
        }
        self.log.truncate(logged);
        loaded
    }

    /// Runs the interrupted handler instantly, up to the step that it was on. False if its steps have changed.
    fn replay(&mut self, saved: &SavedHandler) -> bool {
        let journal = read_journal(saved);
        if !self.open_handler(&journal.rolls) {
            return false;
        }
        self.advance(Showing::Replayed);
        for entry in &journal.entries {
            let Some(answer) =
                self.running.as_ref().and_then(|running| running.transaction.matches(entry))
            else {
                return false;
            };
            self.show_steps(Showing::Replayed);
            self.answer_with(answer);
            self.advance(Showing::Replayed);
        }
        true
    }

    /// Puts actors back where they really stood, as far as the story still allows, and resumes the player's walk.
    fn restore_stage(&mut self, save: &Save) {
        let project = self.project.clone();
        for (name, place) in &save.stage {
            let (_, spot) = read_place(&project.content, place);
            let Some(body) =
                self.stage.bodies.get_mut(name).filter(|_| place.scene == self.story.scene)
            else {
                continue;
            };
            if body.spot.position == spot.position {
                body.spot = spot;
            } else if let Some(point) = body
                .area
                .nearest(ground(spot.position))
                .filter(|&point| body.area.connects(point, ground(body.spot.position)))
            {
                body.spot = Spot { position: body.area.boundary.lift(point), ..spot };
            }
        }
        let Some(walk) = save.walk.as_ref().filter(|_| self.running.is_none()) else { return };
        let (mark, spot) = read_place(&project.content, &walk.to);
        let place = |action: &Action| Place::Target(action.target.clone());
        let (to, then) = match walk.then.as_ref().map(read_event) {
            _ if walk.to.scene != self.story.scene => return,
            Some(Event::Act(action)) => (
                self.story.destination(&project.content, &self.story.player, &place(&action)),
                Some(action),
            ),
            _ => {
                let area = self.story.walkable(&project.content, &self.story.player);
                let position = area.and_then(|area| {
                    Some(area.boundary.lift(area.nearest(ground(spot.position))?))
                });
                (
                    position.map(|position| Destination {
                        position,
                        heading: mark.is_some().then_some(spot.heading),
                        mark,
                        beside: None,
                    }),
                    None,
                )
            }
        };
        if let Some(to) = to {
            self.start_walk(PlayerWalk { to, is_run: walk.run, then });
        }
    }
}
