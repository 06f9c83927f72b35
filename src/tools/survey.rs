//! What can be learnt of a game's scripts by reading them.

use crate::content::composed;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Deserialize;

use super::include;
use super::target::Obstacle;
use crate::content::Content;
use crate::content::problem::Problem;
use crate::formats::source_text::ScriptPlace;
use crate::platform::files;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Survey {
    /// Those that the game runs or imports. No other is looked at.
    pub scripts: Vec<String>,
    /// The texts in quotes in each of them.
    pub strings: BTreeMap<String, Vec<String>>,
    pub phrases: Vec<ScriptPhrase>,
    pub cues: Vec<Cue>,
    /// By the title of each of Yarn's nodes, those that it leads to, a detour with its line.
    pub nodes: BTreeMap<String, Vec<(String, Option<u32>)>>,
    /// Texts that are put together as the game runs.
    pub lost: Vec<Problem>,
    /// Those whom `game.switch` names.
    pub players: Vec<String>,
    pub uses: Vec<Use>,
    /// What would break a replay.
    pub hazards: Vec<Problem>,
    /// Uses of what the package lacks.
    pub mistakes: Vec<Problem>,
    /// What would not work on every target.
    pub obstacles: Vec<Obstacle>,
}

impl Survey {
    /// Spells out the player, as all who may ever be.
    pub fn actors<'a>(
        &'a self,
        names: Option<&'a [String]>,
        content: &'a Content,
    ) -> BTreeSet<&'a String> {
        let players = || {
            [&content.player]
                .into_iter()
                .chain(content.chapters.iter().flat_map(|chapter| &chapter.player))
                .chain(&self.players)
        };
        names
            .into_iter()
            .flatten()
            .flat_map(|name| if name.is_empty() { players().collect() } else { vec![name] })
            .collect()
    }
}

/// A name that a script gives the engine. See `_uses.py`.
#[derive(Deserialize)]
pub struct Use {
    pub kind: String,
    pub name: String,
    pub file: String,
    pub line: u32,
    /// The method that it is given to, if any.
    #[serde(default)]
    pub call: String,
    /// Where it may be looked up. None is any scene.
    pub scenes: Option<Vec<String>>,
    /// Whose clip it is.
    pub actors: Option<Vec<String>>,
    /// Whose state it is.
    pub prop: Option<String>,
}

/// A call that starts a cutscene or a conversation.
#[derive(Deserialize)]
pub struct Cue {
    pub name: String,
    pub is_node: bool,
    #[serde(flatten)]
    pub place: ScriptPlace,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ScriptPhrase {
    pub text: String,
    pub plural: Option<String>,
    /// The call that takes it, such as `say`.
    pub kind: String,
    pub id: Option<String>,
    #[serde(flatten)]
    pub place: ScriptPlace,
    /// Or in Yarn, its node.
    pub function: Option<String>,
    /// An empty name is the player. None if nobody says it, or if it cannot be told who does.
    pub speakers: Option<Vec<String>>,
    /// The line and the byte in it at which `id=` can be added.
    pub id_place: Option<(usize, usize)>,
    /// In Yarn, the id of the whole line, which may have several texts.
    pub tag: Option<String>,
    /// Of a text that is taken from `data/`, its table and the way to it.
    pub table: Option<String>,
    pub address: Vec<String>,
    pub has_values: bool,
    pub direction: Option<String>,
    pub before: Option<String>,
    pub after: Option<String>,
    pub is_draft: bool,
}

/// The text of each script among `files`, by its path.
pub fn sources<'a>(
    folder: &Path,
    files: impl IntoIterator<Item = &'a String>,
) -> BTreeMap<String, String> {
    let scripts = files.into_iter().filter(|file| file.ends_with(".py"));
    scripts.filter_map(|file| Some((file.clone(), files::text(&folder.join(file)).ok()?))).collect()
}

/// `loaded` are the scripts that loading the game has imported, perhaps in ways that reading would
/// not show.
pub fn scripts(folder: &Path, content: &Content, loaded: &[String]) -> Result<Survey, Problem> {
    of_sources(&sources(folder, &content.files), content, loaded)
}

/// The same, with only the uses and the hazards, since the rest takes long to find.
pub fn rules(folder: &Path, content: &Content, loaded: &[String]) -> Result<Survey, Problem> {
    take(&sources(folder, &content.files), content, loaded, true)
}

pub fn of_sources(
    sources: &BTreeMap<String, String>,
    content: &Content,
    loaded: &[String],
) -> Result<Survey, Problem> {
    take(sources, content, loaded, false)
}

fn take(
    sources: &BTreeMap<String, String>,
    content: &Content,
    loaded: &[String],
    rules_only: bool,
) -> Result<Survey, Problem> {
    let scenes = content.scenes.keys().chain(&content.unreadable_scenes);
    let mut roots: Vec<_> = scenes.map(|scene| content.script_of(scene)).collect();
    roots.push("story.py".to_owned());
    roots.extend(
        loaded.iter().chain(sources.keys().filter(|file| include::lists(content, file))).cloned(),
    );
    let order = serde_json::json!({
        "sources": sources,
        "roots": roots,
        "files": content.files,
        "tables": content.data,
        "dialogs": content.dialogs,
        "cast": content.cast_names(),
        "rules_only": rules_only,
    });
    read(&order.to_string())
        .map_err(|cause| Problem::new(format!("the scripts could not be read: {cause}")))
}

fn read(sources: &str) -> Result<Survey, String> {
    let answer = crate::backend::python::call("_survey", "survey", sources)?;
    let mut survey: Survey = serde_json::from_str(&answer).map_err(|error| error.to_string())?;
    for Use { name, scenes, actors, prop, .. } in &mut survey.uses {
        for name in [scenes, actors].into_iter().flatten().flatten().chain(prop).chain([name]) {
            *name = composed(name);
        }
    }
    Ok(survey)
}
