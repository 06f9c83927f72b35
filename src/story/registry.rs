//! What a game's scripts declare, and which handler answers which event.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::names::{self, Rename};
use super::{Action, Event, Story, Target, Verb};
use crate::content::problem::{Problem, unknown};
use crate::content::{Content, Value};

/// In `item=`, stands for any item.
const ANY_ITEM: &str = "*";

/// A function of the scripts, by its place in the host's list.
pub type FunctionId = usize;

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Registry {
    /// Each variable's default, which also gives its type.
    pub variables: BTreeMap<String, Value>,
    pub bindings: Vec<Binding>,
    /// By key: a dialog's id, or for a topic its parent's key, a dot and its id.
    pub menus: BTreeMap<String, Vec<MenuOption>>,
    pub routines: Vec<Routine>,
    pub renames: Vec<Rename>,
    /// The names that `removed` was given.
    pub removals: Vec<String>,
    /// The key that `first_time()` has in each handler.
    pub first_times: Vec<String>,
    /// The game's scripts that have been run or imported.
    pub modules: Vec<String>,
    /// The version that each migration leads to.
    pub migrations: Vec<(u32, FunctionId, Source)>,
}

/// Where in the scripts something is declared.
#[derive(Clone, Debug, Deserialize)]
pub struct Source {
    pub file: String,
    pub line: u32,
}

impl Source {
    pub fn problem(&self, message: String) -> Problem {
        Problem::at(&self.file, self.line, message)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trigger {
    Look,
    Use,
    Talk,
    Enter,
    Leave,
    Step,
    StepOff,
    Timer,
    Chapter,
}

impl From<Verb> for Trigger {
    fn from(verb: Verb) -> Self {
        match verb {
            Verb::Look => Self::Look,
            Verb::Use => Self::Use,
            Verb::Talk => Self::Talk,
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
pub struct Binding {
    pub function: FunctionId,
    pub trigger: Trigger,
    /// None makes it a fallback.
    pub target: Option<String>,
    pub item: Option<String>,
    /// The scene whose script declares it.
    pub scene: Option<String>,
    pub chapter: Option<String>,
    /// Whether its own code names `go`.
    pub goes: bool,
    pub source: Source,
}

#[derive(Clone, Debug, Deserialize)]
pub struct MenuOption {
    pub id: String,
    /// The menu's key, a dot and the id. A topic's is the key of the menu that it opens.
    pub key: String,
    pub text: String,
    pub line: Option<String>,
    pub once: bool,
    pub when: Option<FunctionId>,
    pub source: Source,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Routine {
    pub function: FunctionId,
    pub actor: String,
    pub when: Option<FunctionId>,
    pub scene: Option<String>,
    pub source: Source,
}

impl Registry {
    pub fn option(&self, key: &str) -> Option<&MenuOption> {
        self.menus.values().flatten().find(|option| option.key == key)
    }

    /// The binding for exactly this target and item: the scene's before the game's, and within each, the
    /// chapter's own first.
    fn find(
        &self,
        story: &Story,
        trigger: Trigger,
        target: Option<&str>,
        item: Option<&str>,
        in_scene: bool,
    ) -> Option<&Binding> {
        let applies = |b: &&Binding| {
            (b.trigger, b.target.as_deref(), b.item.as_deref()) == (trigger, target, item)
                && b.scene.as_ref().is_none_or(|scene| in_scene && *scene == story.scene)
                && (b.chapter.is_none() || b.chapter == story.chapter)
        };
        self.bindings
            .iter()
            .filter(applies)
            .min_by_key(|b| (b.scene.is_none(), b.chapter.is_none()))
    }

    /// The handler for something with a name, else the fallback.
    pub fn named(&self, story: &Story, trigger: Trigger, name: &str) -> Option<&Binding> {
        // A timer or a chapter concerns the whole game, wherever its handler happens to be written.
        let anywhere = || {
            let is_global = matches!(trigger, Trigger::Timer | Trigger::Chapter);
            let matches = |b: &&Binding| b.trigger == trigger && b.target.as_deref() == Some(name);
            self.bindings
                .iter()
                .filter(matches)
                .filter(|b| is_global && (b.chapter.is_none() || b.chapter == story.chapter))
                .min_by_key(|b| b.chapter.is_none())
        };
        self.find(story, trigger, Some(name), None, true)
            .or_else(anywhere)
            .or_else(|| self.find(story, trigger, None, None, true))
    }

    /// The handler written for this very action, with no fallback.
    pub fn own(&self, content: &Content, story: &Story, action: &Action) -> Option<&Binding> {
        let find = |target: &str, item: Option<&str>| {
            let names_scenery = story.current_scene(content).hotspots.contains_key(target)
                || content.cast.contains_key(target);
            let in_scene = !(matches!(action.target, Target::Item(_)) && names_scenery);
            self.find(story, action.verb.into(), Some(target), item, in_scene)
        };
        let (target, item) = (action.target.name(), action.item.as_deref());
        let swapped = || {
            item.filter(|_| matches!(action.target, Target::Item(_)))
                .and_then(|item| find(item, Some(target)))
        };
        find(target, item)
            .or_else(swapped)
            .or_else(|| item.and_then(|_| find(target, Some(ANY_ITEM))))
    }

    pub fn answer(&self, content: &Content, story: &Story, event: &Event) -> Option<&Binding> {
        match event {
            Event::Act(action) => self.own(content, story, action).or_else(|| {
                let item = action.item.as_deref();
                [item, item.map(|_| ANY_ITEM), None]
                    .into_iter()
                    .find_map(|item| self.find(story, action.verb.into(), None, item, true))
            }),
            Event::Step { zone } => self.named(story, Trigger::Step, zone),
            Event::StepOff { zone } => self.named(story, Trigger::StepOff, zone),
            Event::Timer { name } => self.named(story, Trigger::Timer, name),
            Event::Begin | Event::Choose { .. } => None,
        }
    }

    /// Every name in the scripts' declarations that the game's files lack, and the reverse.
    pub fn problems(&self, content: &Content) -> Vec<Problem> {
        let mut problems = Vec::new();
        for (index, binding) in self.bindings.iter().enumerate() {
            let key = |b: &'_ Binding| {
                (b.trigger, b.target.clone(), b.item.clone(), b.scene.clone(), b.chapter.clone())
            };
            if let Some(Binding { source: first, .. }) = self.bindings[..index]
                .iter()
                .find(|b| b.target == binding.target && key(b) == key(binding))
            {
                let message = format!(
                    "the handler at {}:{} already answers this; merge the two",
                    first.file, first.line
                );
                problems.push(binding.source.problem(message));
            }
            problems.extend(
                check_binding(binding, content)
                    .err()
                    .map(|message| binding.source.problem(message)),
            );
        }
        for routine in &self.routines {
            problems.extend(
                content.role(&routine.actor).err().map(|message| routine.source.problem(message)),
            );
        }
        problems.extend(names::problems(content, self));
        for (to, _, source) in self.migrations.iter().filter(|(to, ..)| *to > content.version) {
            problems.push(source.problem(format!(
                "this migrates to version {to}; raise `version` in game.toml to match"
            )));
        }
        for (name, value, line) in content.chapters.iter().flat_map(|chapter| &chapter.variables) {
            problems.extend(
                self.check_value(name, value)
                    .err()
                    .map(|message| Problem::at("game.toml", *line, message)),
            );
        }
        problems
    }

    pub fn check_value(&self, name: &str, value: &Value) -> Result<(), String> {
        let default = self
            .variables
            .get(name)
            .ok_or_else(|| unknown("variable", name, self.variables.keys()))?;
        match (default.type_name(), value.type_name()) {
            (declared, given) if declared == given => Ok(()),
            (declared, given) => {
                Err(format!("`{name}` is declared as {declared}, so it cannot take this {given}"))
            }
        }
    }
}

fn check_binding(binding: &Binding, content: &Content) -> Result<(), String> {
    binding.chapter.as_ref().map(|chapter| content.chapter(chapter)).transpose()?;
    binding
        .item
        .as_ref()
        .filter(|item| *item != ANY_ITEM)
        .map(|item| content.item(item))
        .transpose()?;
    let Some(target) = binding.target.as_ref().filter(|_| {
        content
            .unreadable_scenes
            .iter()
            .all(|scene| binding.scene.as_ref().is_some_and(|own| own != scene))
    }) else {
        return Ok(());
    };
    let scenes = content
        .scenes
        .iter()
        .filter(|(name, _)| binding.scene.as_ref().is_none_or(|scene| scene == *name));
    let (kind, known): (_, Vec<&String>) = match binding.trigger {
        Trigger::Look | Trigger::Use | Trigger::Talk => {
            let hotspots = scenes.flat_map(|(_, scene)| scene.hotspots.keys());
            (
                "hotspot, actor or item",
                hotspots.chain(content.cast.keys()).chain(content.items.keys()).collect(),
            )
        }
        Trigger::Step | Trigger::StepOff => (
            "zone",
            scenes.flat_map(|(_, scene)| &scene.set.zones).map(|zone| &zone.prop).collect(),
        ),
        Trigger::Enter | Trigger::Leave => ("scene", scenes.map(|(name, _)| name).collect()),
        Trigger::Chapter => {
            ("chapter", content.chapters.iter().map(|chapter| &chapter.name).collect())
        }
        Trigger::Timer => return Ok(()),
    };
    if known.contains(&target) { Ok(()) } else { Err(unknown(kind, target, known)) }
}
