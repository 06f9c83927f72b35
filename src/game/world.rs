//! What every part of a running game works on.

use std::sync::{Arc, OnceLock};

use super::sound::SoundQueue;
use super::transcript::Transcript;
use crate::content::problem::Problem;
use crate::frame::{Frame, Shared};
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
        }
    }

    /// Has the stage catch up with whatever has changed in the story.
    pub fn sync_stage(&mut self) {
        self.stage.follow(&self.project.content, &self.story);
    }
}
