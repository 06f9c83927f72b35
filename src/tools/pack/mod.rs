//! `footlight pack`: joins a game to a template, and writes the folder and the archive that a
//! player downloads.

mod archive;
mod bundles;
mod desktop;
mod draft;
mod films;
mod game_files;
mod launcher;
mod layout;
mod macos;
mod output;
mod scratch;
mod shipped;
mod template;
mod web;
mod windows;

use std::collections::BTreeSet;
use std::path::Path;

use self::films::Films;
use self::layout::Layout;
use self::output::{PackOutput, Written};
use self::shipped::ShippedGame;
use self::template::Template;
pub use self::template::usual_folder as usual_templates;
use super::check::{self, portability};
use super::survey;
use super::target::Target;
use crate::content::problem::Problem;
use crate::formats;
use crate::formats::source::GameFiles;
use crate::platform::files;
use crate::runtime::{self, icon, packed};

/// What lies beside the executable on Linux, where that has the game's id as its whole name.
const TAKEN_NAMES: [&str; 4] = [packed::GAME, "lib", icon::FILE, game_files::LICENCES];

/// A game that has passed its checks, and the templates that it is for.
pub struct Packer {
    game: ShippedGame,
    films: Films,
    templates: Vec<Template>,
    /// Each file or folder that does not ship, perhaps with a reason after it.
    pub left_out: Vec<String>,
}

pub struct Download {
    pub folder: Written,
    pub archive: Written,
    /// Of a page.
    pub bytes_before_title: Option<u64>,
    pub warnings: Vec<Problem>,
}

impl Packer {
    /// Nothing is written. `warn` is given the warnings of `check` as soon as they are known.
    pub fn prepare(
        folder: &Path,
        targets: &BTreeSet<Target>,
        templates: &Path,
        warn: impl FnOnce(&[Problem]),
    ) -> Result<Self, Vec<Problem>> {
        let report = check::run(folder);
        warn(&report.warnings);
        if !report.errors.is_empty() {
            return Err(report.errors);
        }
        let all = files::folder(folder);
        let content = formats::game(&all, &formats::LoadOptions::default())?;
        let survey =
            survey::scripts(folder, &content, &runtime::declarations(&all, &content)?.modules)?;
        let game_files::Selection { shipped, left_out } =
            game_files::select(folder, &content, &survey)?;

        let mut problems = Vec::new();
        for obstacle in portability::obstacles(&content.id, &shipped, &survey) {
            if obstacle.targets.iter().any(|target| targets.contains(target)) {
                problems.push(obstacle.problem);
            }
        }
        if targets.contains(&Target::Linux) && TAKEN_NAMES.contains(&content.id.as_str()) {
            let message = format!(
                "the id names the executable, and `{}` is taken by what lies beside it; change it",
                content.id
            );
            problems.push(Problem::in_file("game.toml", message));
        }
        let open = |&target: &Target| {
            Template::open(templates, target).map_err(|problem| problems.push(problem)).ok()
        };
        let templates = targets.iter().filter_map(open).collect();
        let game = ShippedGame::open(folder, shipped, survey).map_err(|more| problems.extend(more));
        match game {
            Ok(game) if problems.is_empty() => {
                Ok(Self { films: films::find(&game), game, templates, left_out })
            }
            _ => Err(problems),
        }
    }

    /// Writes each download in turn.
    pub fn downloads(&self, out: &Path) -> impl Iterator<Item = Result<Download, Vec<Problem>>> {
        self.templates.iter().map(move |template| self.write(template, out))
    }

    fn write(&self, template: &Template, out: &Path) -> Result<Download, Vec<Problem>> {
        let layout = Layout::new(template, &self.game.content.id);
        let output = PackOutput::begin(out, layout, &self.game.files.folder())?;
        let (layout, draft) = (&output.layout, &output.draft);
        let (bytes_before_title, warnings) = if template.target == Target::Web {
            let (bytes, warnings) = web::write(&self.game, &self.films, template, draft)?;
            (Some(bytes), warnings)
        } else {
            desktop::write(&self.game, &self.films, template, layout, draft)?;
            (None, Vec::new())
        };
        output.list_files()?;
        desktop::try_out(template, layout, draft)?;
        let (folder, archive) = output.finish()?;
        Ok(Download { folder, archive, bytes_before_title, warnings })
    }
}
