//! What every part of a running game works on.

use std::sync::{Arc, OnceLock};

use super::rewind::Past;
use super::sound::SoundQueue;
use super::transcript::Transcript;
use crate::content::problem::Problem;
use crate::frame::{Frame, Shared};
use crate::save::Profile;
use crate::stage::Stage;
use crate::stage::effects::Countdown;
use crate::story::host::Scripts;
use crate::story::{Project, Story};

pub struct World {
    pub project: Arc<Project>,
    pub story: Story,
    pub stage: Stage,
    pub dissolve: Option<Dissolve>,
    pub scripts: Scripts,
    pub transcript: Transcript,
    pub sounds: SoundQueue,
    /// Scripts' exceptions that the player has yet to be shown.
    pub problems: Vec<Problem>,
    pub past: Past,
    pub profile: Profile,
    /// Since the shell was last told.
    pub has_profile_changed: bool,
    pub newly_earned: Vec<String>,
}

/// A moment that has gone, whose picture fades into the present one.
pub struct Dissolve {
    pub project: Arc<Project>,
    pub story: Story,
    pub stage: Stage,
    pub countdown: Countdown,
    /// Made when it is first shown, since only then are its assets sure to be loaded.
    pub frame: OnceLock<Shared<Frame>>,
}

impl World {
    /// Its story is empty until one is started.
    pub fn new(scripts: Scripts) -> Self {
        Self {
            project: scripts.project.clone(),
            story: Story::default(),
            stage: Stage::default(),
            dissolve: None,
            scripts,
            transcript: Transcript::default(),
            sounds: SoundQueue::default(),
            problems: Vec::new(),
            past: Past::default(),
            profile: Profile::default(),
            has_profile_changed: false,
            newly_earned: Vec::new(),
        }
    }

    /// Puts in the profile what a handler has changed since its checkpoint, and has achieved.
    pub fn commit_to_profile(&mut self, checkpoint: &Story, achieved: Vec<String>) {
        if achieved.is_empty() && self.project.registry.profile.is_empty() {
            return;
        }
        let before = self.profile.clone();
        self.profile.follow(&self.project.registry, checkpoint, &self.story);
        self.profile.write_into(&self.project, &mut self.story);
        self.newly_earned
            .extend(achieved.into_iter().filter(|id| self.profile.achievements.insert(id.clone())));
        self.has_profile_changed |= self.profile != before;
    }

    /// Has the stage catch up with whatever has changed in the story.
    pub fn sync_stage(&mut self) {
        self.stage.follow(&self.project.content, &self.story);
    }
}
