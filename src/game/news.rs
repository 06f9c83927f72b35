//! Keeps the interface in step with the game, and tells the player of what they have gained.

use super::Game;
use crate::story::context::{Caller, Exchange};
use crate::story::host::{HostCommand, Reply};
use crate::story::{Action, Event, Target, Verb};
use crate::ui::{ShellRequest, Situation};

/// Who the player was when it was last looked at, and what they had.
#[derive(Default)]
pub struct Belongings(String, Vec<String>);

impl Game {
    pub(super) fn update_ui(&mut self) {
        let front = match self.top_screen() {
            _ if self.is_over() => Some(".ending".to_owned()),
            _ if self.question().is_some() => Some(".question".to_owned()),
            _ if !self.menu().is_empty() => Some(".dialog".to_owned()),
            top => top.cloned(),
        };
        let situation = Situation {
            front,
            is_question: self.question().is_some(),
            is_free: self.accepts_actions(),
            is_cinematic: self.is_cinematic(),
            is_closeup: self.story().shot_behind().is_some(),
        };
        let story = &self.director.world.story;
        self.ui.follow(situation, |item| story.has_item(story.player(), item));
        if let Some(Event::Act(Action { verb: Verb::Look, target: Target::Item(item), .. })) =
            self.checkpoint().queue().front()
        {
            self.ui.examine(&item.clone());
        }
    }

    /// Gives the items that the same player did not have before.
    pub(super) fn note_belongings(&mut self) -> Vec<String> {
        let (story, Belongings(player, items)) = (&self.director.world.story, &self.belongings);
        let now = story.items(&self.director.world.project.content, story.player());
        if player == story.player() && now.iter().copied().eq(items) {
            return Vec::new();
        }
        let new = now.iter().filter(|item| player == story.player() && !items.contains(item));
        let new = new.map(|&item| item.clone()).collect();
        self.belongings = Belongings(story.player().to_owned(), now.into_iter().cloned().collect());
        new
    }

    pub(super) fn announce(&mut self) {
        let project = self.project().clone();
        for id in self.note_belongings() {
            self.ui.announce_item(&id, &project.content.items[&id]);
        }
        let world = &mut self.director.world;
        if std::mem::take(&mut world.has_profile_changed) {
            self.requests.push(ShellRequest::Profile);
        }
        for id in std::mem::take(&mut world.newly_earned) {
            if let Ok(achievement) = project.content.achievement(&id) {
                self.ui.announce_achievement(achievement);
            }
            self.requests.push(ShellRequest::Achieved(id));
        }
    }

    /// Calls the game's hooks, which tell a shop such as Steam.
    pub fn tell_of_achievement(&mut self, achievement: &str) {
        let world = &mut self.director.world;
        for &function in &world.project.registry.achievement_hooks {
            let (command, mut story) =
                (HostCommand::Tell { function, achievement }, world.story.clone());
            if let Reply::Failed(problem) =
                world.scripts.run(&command, &mut story, Caller::Condition, &mut Exchange::default())
            {
                world.problems.push(problem);
            }
        }
    }
}
