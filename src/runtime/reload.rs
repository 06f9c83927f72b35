//! Takes up changed files in a game that goes on.

use std::collections::BTreeSet;

use super::{Runtime, start_scripts};
use crate::content::problem::Problem;
use crate::formats;

impl Runtime {
    /// `changed` holds every file that differs from the running version. On an error that version
    /// plays on.
    pub fn reload_files(&mut self, changed: &BTreeSet<String>) -> Result<(), Vec<Problem>> {
        // Pictures are otherwise decoded as they are drawn, when it is too late to keep the last
        // good one.
        let options = formats::LoadOptions { reading: self.reading(), checks_pictures: true };
        let content = formats::game(&self.platform.files, &options)?;
        if content.size != self.game.project().content.size {
            return Err(Problem::in_file(
                "game.toml",
                "`size` cannot change while the game runs; start it again",
            )
            .into());
        }
        let scripts = start_scripts(
            &self.platform.files,
            content.with_blockouts(self.game.ui.debug_layers.blockout),
        )?;
        self.applied = self.reading();
        self.assets = Default::default();
        self.videos.forget_all();
        self.audio.forget(changed);
        if let Some(renderer) = &mut self.renderer {
            renderer.forget(changed);
        }
        Ok(self.game.reload_with(|old| *old = scripts).map_err(Problem::new)?)
    }
}
