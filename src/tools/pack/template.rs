//! A template: the engine built for one target, with its Python and its licences.
//! `scripts/templates` makes them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::draft::list;
use crate::content::problem::Problem;
use crate::platform::files;
use crate::tools::target::Target;

const FOLDER: &str = "templates";
const ABOUT: &str = "template.json";

#[derive(Deserialize)]
struct Edition {
    build: String,
}

#[derive(Deserialize)]
pub struct About {
    pub architecture: String,
    /// Every file, so that one which has gone missing is noticed.
    pub files: BTreeSet<String>,
    /// The plug-ins of GStreamer that a game carries only if it needs them, each with the files
    /// that only such plug-ins need.
    pub plugins: BTreeMap<String, BTreeSet<String>>,
}

pub struct Template {
    pub target: Target,
    pub about: About,
    folder: PathBuf,
}

/// `templates` beside the executable, or beside its folder.
pub fn usual_folder() -> PathBuf {
    let program = std::env::current_exe().and_then(dunce::canonicalize).unwrap_or_default();
    let mut places = program.ancestors().skip(1).take(2).map(|folder| folder.join(FOLDER));
    places.find(|place| place.is_dir()).unwrap_or_else(|| program.with_file_name(FOLDER))
}

impl Template {
    pub fn open(templates: &Path, target: Target) -> Result<Self, Problem> {
        let folder = templates.join(target.to_string());
        let unfit = |fault: String| {
            let remedy = format!(
                "take `{FOLDER}` from the authors' archive of {}, or run `make template-{target}` in its source; `--templates` names their folder",
                crate::BUILD
            );
            Problem::in_file(
                folder.display(),
                format!("the template for {target} {fault}; {remedy}"),
            )
        };
        if !folder.join(ABOUT).is_file() {
            return Err(unfit("is missing".into()));
        }
        let damaged = |cause: &dyn std::fmt::Display| unfit(format!("is damaged ({cause})"));
        let text = files::text(&folder.join(ABOUT)).map_err(|cause| damaged(&cause))?;
        let Edition { build } = serde_json::from_str(&text).map_err(|error| damaged(&error))?;
        if build != crate::BUILD {
            return Err(unfit(format!("is from another version, {build}")));
        }
        let about: About = serde_json::from_str(&text).map_err(|error| damaged(&error))?;
        let there = list(&folder).map_err(|error| damaged(&error))?;
        if let Some(file) = about.files.difference(&there).next() {
            return Err(damaged(&format_args!("it has no {file}")));
        }
        Ok(Self { target, about, folder })
    }

    pub fn read(&self, file: &str) -> Result<Vec<u8>, Problem> {
        let path = self.folder.join(file);
        files::bytes(&path).map_err(|cause| Problem::in_file(path.display(), cause))
    }

    /// Those that a game carries whose videos need some plug-ins.
    pub fn files_for(&self, plugins: &BTreeSet<String>) -> impl Iterator<Item = &String> {
        self.about.files.iter().filter(|file| {
            let mut users =
                self.about.plugins.iter().filter(|(_, files)| files.contains(*file)).peekable();
            users.peek().is_none() || users.any(|(plugin, _)| plugins.contains(plugin))
        })
    }
}
