//! The download for Linux, Windows or macOS: the template, and the game's files as they are.

use std::collections::BTreeSet;
use std::process::Command;

use super::draft::{Draft, unwritable};
use super::films::{self, Films};
use super::layout::Layout;
use super::shipped::{ShippedGame, does_not_start};
use super::template::Template;
use super::{launcher, macos, windows};
use crate::backend::video::transcode::WEBM_PLUGINS;
use crate::content::problem::Problem;
use crate::formats::index::PACKED_INDEX;
use crate::formats::source::GameFiles;
use crate::playtest::scratch_folder;
use crate::runtime::{icon, packed};
use crate::tools::target::Target;

/// What a template calls its executable.
const EXECUTABLES: [&str; 2] = ["player", "player.exe"];

pub fn write(
    game: &ShippedGame,
    films: &Films,
    template: &Template,
    layout: &Layout,
    draft: &Draft,
) -> Result<(), Problem> {
    let (resources, id) = (&layout.resources, &game.content.id);
    let mut plugins = BTreeSet::new();
    for file in &game.files.paths {
        let bytes = match films.get(file) {
            Some(facts)
                if facts
                    .plugins
                    .iter()
                    .all(|plugin| template.about.plugins.contains_key(plugin)) =>
            {
                plugins.extend(facts.plugins.iter().cloned());
                game.read(file)?
            }
            // It keeps its name. GStreamer goes by what a file holds.
            Some(facts) => {
                plugins.extend(WEBM_PLUGINS.map(str::to_owned));
                films::as_webm(game, file, facts, facts.shown_size.as_uvec2(), draft)?
            }
            None => game.read(file)?,
        };
        draft.write(&format!("{resources}{}/{file}", packed::GAME), &bytes)?;
    }
    draft.write(&format!("{resources}{}/{PACKED_INDEX}", packed::GAME), &game.files.index)?;

    for file in template.files_for(&plugins) {
        let bytes = template.read(file)?;
        match layout.executable.as_ref().filter(|_| EXECUTABLES.contains(&file.as_str())) {
            Some(executable) if template.target == Target::Windows => {
                draft.write(executable, &windows::label(bytes, game)?)?
            }
            Some(executable) => draft.write(executable, &bytes)?,
            None => draft.write(&format!("{resources}{file}"), &bytes)?,
        }
    }
    #[cfg(unix)]
    if let Some(executable) = layout.executable.as_ref().map(|file| draft.folder().join(file)) {
        let permissions = std::os::unix::fs::PermissionsExt::from_mode(0o755);
        std::fs::set_permissions(&executable, permissions)
            .map_err(|error| unwritable(&executable, error))?;
    }

    match template.target {
        Target::Linux => {
            draft.write(icon::FILE, &game.icon_file(game.icon.size.max_element())?)?;
            draft.write(
                &format!("{id}.desktop"),
                launcher::entry(&game.files.folder(), &game.content).as_bytes(),
            )
        }
        Target::Macos => macos::describe_bundle(game, draft),
        Target::Windows | Target::Web => Ok(()),
    }
}

/// Has the packed executable load its game, if this system can run it.
pub fn try_out(template: &Template, layout: &Layout, draft: &Draft) -> Result<(), Problem> {
    let can_run = template.target == Target::THIS_SYSTEM
        && template.about.architecture == std::env::consts::ARCH;
    let Some(executable) = layout.executable.as_ref().filter(|_| can_run) else { return Ok(()) };
    let scratch = scratch_folder()?;
    let playtest = scratch.path().join("load.play");
    std::fs::write(&playtest, "recording &\n").map_err(|error| unwritable(&playtest, error))?;
    let outcome = Command::new(draft.folder().join(executable)).arg("test").arg(playtest).output();
    // Ctrl+C also reaches that program, and is then why it fails.
    draft.check_interruption()?;
    match outcome {
        Ok(outcome) if outcome.status.success() => Ok(()),
        Ok(outcome) => Err(does_not_start(&format!(
            "{}\n{}",
            outcome.status,
            String::from_utf8_lossy(&outcome.stderr).trim_end()
        ))),
        Err(error) => Err(does_not_start(&error.to_string())),
    }
}
