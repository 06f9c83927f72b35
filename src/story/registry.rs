//! What a game's scripts declare.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::Deserialize;

use super::event::Verb;
use crate::content::problem::{Problem, unknown};
use crate::content::{Value, composed};

/// In `item=`, stands for any item.
pub const ANY_ITEM: &str = "*";

/// A function of the scripts, by its place in the host's list.
pub type FunctionId = usize;

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Registry {
    /// Each variable's default, which also gives its type.
    pub variables: BTreeMap<String, Value>,
    pub bindings: Vec<Binding>,
    /// The places of the bindings, in the order of their triggers and targets.
    #[serde(skip)]
    pub(super) sorted: OnceLock<Vec<usize>>,
    /// By key: a dialog's id, or for a topic its parent's key, a dot and its id.
    pub menus: BTreeMap<String, Vec<MenuOption>>,
    pub routines: Vec<Routine>,
    pub renames: Vec<Rename>,
    /// The names that `removed` was given.
    pub removals: Vec<String>,
    /// The key that `first_time()` has in each handler.
    pub first_times: Vec<String>,
    /// The game's scripts that have been run or imported.
    #[cfg(feature = "tools")]
    pub modules: Vec<String>,
    pub manifest: Manifest,
    /// The version that each migration leads to.
    pub migrations: Vec<(u32, FunctionId, Source)>,
}

/// What reading the scripts tells, beside what running their declarations does.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Manifest {
    /// By file, the scenes and chapters that each script names in quotes, in order.
    pub places: BTreeMap<String, Vec<String>>,
    /// The endings that `game.end` is given only with `lost=True`.
    pub lost_endings: Vec<String>,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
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
    /// Whether its own code calls `game.go`.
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
    /// Those for one target, or with none the fallbacks, in the order declared.
    pub fn bindings_for(
        &self,
        trigger: Trigger,
        target: Option<&str>,
    ) -> impl Iterator<Item = &Binding> + use<'_> {
        let key =
            |&place: &usize| (self.bindings[place].trigger, self.bindings[place].target.as_deref());
        let sorted = self.sorted.get_or_init(|| {
            let mut places = Vec::from_iter(0..self.bindings.len());
            places.sort_by_key(key);
            places
        });
        let first = sorted.partition_point(|place| key(place) < (trigger, target));
        let end = sorted.partition_point(|place| key(place) <= (trigger, target));
        sorted[first..end].iter().map(|&place| &self.bindings[place])
    }

    /// The same, with the names that it takes from the content spelt as they are there.
    pub fn composed(mut self) -> Self {
        let mut names = Vec::new();
        for Binding { target, item, scene, chapter, .. } in &mut self.bindings {
            names.extend([target, item, scene, chapter].into_iter().flatten());
        }
        for Routine { actor, scene, .. } in &mut self.routines {
            names.extend(scene.iter_mut().chain([actor]));
        }
        for Rename { old, new, .. } in &mut self.renames {
            names.extend([old, new]);
        }
        for name in names.into_iter().chain(&mut self.removals) {
            *name = composed(name);
        }
        self
    }

    pub fn option(&self, key: &str) -> Option<&MenuOption> {
        self.menus.values().flatten().find(|option| option.key == key)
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NameKind {
    Variable,
    Scene,
    Prop,
    State,
    Mark,
    Shot,
    Item,
    /// A dialog, a topic or an option.
    Option,
    Actor,
    Timer,
    Chapter,
    FirstTime,
}

impl NameKind {
    /// As `kind=` has it. Saves hold hashes of these words, so they never change.
    pub fn word(self) -> &'static str {
        match self {
            Self::Variable => "variable",
            Self::Scene => "scene",
            Self::Prop => "prop",
            Self::State => "state",
            Self::Mark => "mark",
            Self::Shot => "shot",
            Self::Item => "item",
            Self::Option => "option",
            Self::Actor => "actor",
            Self::Timer => "timer",
            Self::Chapter => "chapter",
            Self::FirstTime => "first_time",
        }
    }
}

/// A call of `renamed`.
#[derive(Clone, Debug, Deserialize)]
pub struct Rename {
    pub old: String,
    pub new: String,
    /// None applies it to whatever kind of thing has the new name.
    pub kind: Option<NameKind>,
    pub source: Source,
}
