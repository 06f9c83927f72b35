//! Takes up changed files, and swaps the art for the blockout, in a game that goes on.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Runtime, start_scripts};
use crate::backend::load;
use crate::content::problem::Problem;
use crate::story::Project;

impl Runtime {
    /// `changed` holds every file that differs from the running version. On an error that version
    /// plays on.
    pub fn reload_files(&mut self, changed: &BTreeSet<String>) -> Result<(), Vec<Problem>> {
        let earlier = load::PreviousLoad {
            content: self.game.project().content.with_blockouts(false),
            changed: changed.clone(),
        };
        let content = load::game(
            &self.folder,
            &load::LoadOptions {
                reading: self.reading(),
                checks_pictures: false,
                earlier: Some(earlier),
            },
        )?;
        // Pictures are otherwise decoded as they are drawn, when it is too late to keep the last
        // good one.
        let is_picture = |file: &&String| {
            content.files.contains(*file)
                && image::ImageFormat::from_path(file).is_ok_and(|format| format.reading_enabled())
        };
        for file in changed.iter().filter(is_picture) {
            load::picture::read(&self.folder.join(file))
                .map_err(|cause| Problem::in_file(file, cause))?;
        }
        if content.size != self.game.project().content.size {
            return Err(Problem::in_file(
                "game.toml",
                "`size` cannot change while the game runs; start it again",
            )
            .into());
        }
        let scripts = start_scripts(
            &self.folder,
            content.with_blockouts(self.game.ui.debug_layers.blockout),
        )?;
        self.applied = self.reading();
        self.videos.forget_all();
        self.audio.forget(changed);
        if let Some(renderer) = &mut self.renderer {
            renderer.forget(changed);
        }
        Ok(self.game.reload_with(|old| *old = scripts).map_err(Problem::new)?)
    }

    /// Follows F4 in a game that has blockout files.
    pub(super) fn follow_blockout(&mut self) {
        let (project, is_wanted) =
            (self.game.project().clone(), self.game.ui.debug_layers.blockout);
        if !project.content.counterparts.is_empty() && project.content.is_blockout != is_wanted {
            let swapped = Project {
                content: project.content.with_blockouts(is_wanted),
                registry: project.registry.clone(),
            };
            self.videos.forget_film();
            self.game
                .reload_with(|scripts| scripts.project = Arc::new(swapped))
                .unwrap_or_else(|cause| self.game.report(Problem::new(cause)));
        }
    }
}
