//! What every part of a running game works on.

use std::sync::Arc;

use super::sound::SoundQueue;
use super::transcript::Transcript;
use crate::content::problem::Problem;
use crate::stage::Stage;
use crate::story::host::Scripts;
use crate::story::{Project, Story};

pub struct World {
    pub project: Arc<Project>,
    pub story: Story,
    pub stage: Stage,
    pub scripts: Scripts,
    pub transcript: Transcript,
    pub sounds: SoundQueue,
    /// Scripts' exceptions that the player has yet to be shown.
    pub problems: Vec<Problem>,
}

impl World {
    /// Its story is empty until one is started.
    pub fn new(scripts: Scripts) -> Self {
        Self {
            project: scripts.project.clone(),
            story: Story::default(),
            stage: Stage::default(),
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
