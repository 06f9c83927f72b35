//! What a game's scripts declare.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use serde::Deserialize;

use super::event::Verb;
use super::value_kind::ValueKind;
use crate::content::problem::{Problem, unknown};
use crate::content::{Content, Value, composed};

/// In `item=`, stands for any item.
pub const ANY_ITEM: &str = "*";

/// A function of the scripts, by its place in the host's list.
pub type FunctionId = usize;

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Registry {
    /// Each variable's default.
    pub variables: BTreeMap<String, Value>,
    pub kinds: BTreeMap<String, ValueKind>,
    /// The variables that outlast a playthrough.
    pub profile: BTreeSet<String>,
    pub screens: BTreeMap<String, Screen>,
    /// Those of the engine's screens that the game has its own view for.
    pub replaced: BTreeMap<String, Source>,
    pub verbs: Vec<OwnVerb>,
    pub goals: Vec<Goal>,
    pub achievement_hooks: Vec<FunctionId>,
    pub bindings: Vec<Binding>,
    /// The places of the bindings, in the order of their targets.
    #[serde(skip)]
    pub(super) sorted: OnceLock<Vec<usize>>,
    /// By key: a dialog's id, or for a topic its parent's key, a dot and its id.
    pub menus: BTreeMap<String, Vec<MenuOption>>,
    /// The menu of each option, by its key.
    #[serde(skip)]
    pub(super) menu_of: OnceLock<BTreeMap<String, String>>,
    pub routines: Vec<Routine>,
    pub renames: Vec<Rename>,
    /// The names that `removed` was given.
    pub removals: Vec<String>,
    /// The key that `first_time()` has in each handler.
    pub first_times: Vec<String>,
    /// The game's scripts that have been run or imported.
    #[cfg(feature = "tools")]
    pub modules: Vec<String>,
    /// In Yarn: what is wrong though the game loads, and what may be meant.
    #[cfg(feature = "tools")]
    pub mistakes: Vec<Problem>,
    #[cfg(feature = "tools")]
    pub warnings: Vec<Problem>,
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
    /// One of the game's own verbs.
    Own(u8),
    /// An action of a screen.
    Press,
    Enter,
    Leave,
    Step,
    StepOff,
    Timer,
    Chapter,
}

impl Trigger {
    pub fn is_verb(self) -> bool {
        matches!(self, Self::Look | Self::Use | Self::Talk | Self::Own(_))
    }
}

impl From<Verb> for Trigger {
    fn from(verb: Verb) -> Self {
        match verb {
            Verb::Look => Self::Look,
            Verb::Use => Self::Use,
            Verb::Talk => Self::Talk,
            Verb::Own(number) => Self::Own(number),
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
    /// Gives the option's words, if they depend on the story.
    pub choice: Option<FunctionId>,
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

#[derive(Clone, Debug, Deserialize)]
pub struct Screen {
    pub placement: Placement,
    pub is_closable: bool,
    /// Of one that is not modal.
    pub starts_shown: bool,
    /// None is a mistake, which `registry_check` reports.
    pub view: Option<FunctionId>,
    pub source: Source,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Placement {
    Modal,
    Hud,
    /// On a shot's background, by default the scene's first. `at` is its left, top, width and height
    /// there.
    Scene {
        scene: String,
        shot: Option<String>,
        at: [f32; 4],
    },
}

impl Placement {
    pub fn is_in(&self, content: &Content, scene: &str, shot: &str) -> bool {
        let Self::Scene { scene: own, shot: wanted, .. } = self else { return false };
        own == scene && wanted.as_ref().unwrap_or(&content.scenes[scene].shots[0].name) == shot
    }
}

#[derive(Clone, Debug, Deserialize)]
pub struct OwnVerb {
    pub id: String,
    pub text: String,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Goal {
    pub text: String,
    pub when: Option<FunctionId>,
    pub done: FunctionId,
}

impl Registry {
    pub fn all_verbs(&self) -> impl Iterator<Item = Verb> + use<> {
        [Verb::Look, Verb::Use, Verb::Talk]
            .into_iter()
            .chain((0..self.verbs.len() as u8).map(Verb::Own))
    }

    /// As a playtest or a save writes it.
    pub fn verb_id(&self, verb: Verb) -> &str {
        match verb {
            Verb::Look => "look",
            Verb::Use => "use",
            Verb::Talk => "talk",
            Verb::Own(number) => &self.verbs[usize::from(number)].id,
        }
    }

    pub fn verb_named(&self, id: &str) -> Result<Verb, String> {
        let ids = Vec::from_iter(self.all_verbs().map(|verb| self.verb_id(verb)));
        self.all_verbs()
            .find(|&verb| self.verb_id(verb) == id)
            .ok_or_else(|| unknown("verb", id, ids))
    }

    /// In the player's language.
    pub fn verb_text(&self, content: &Content, verb: Verb) -> String {
        let words = &content.locale.translations;
        match verb {
            Verb::Look => words.menu("Look").to_owned(),
            Verb::Use => words.menu("Use").to_owned(),
            Verb::Talk => words.menu("Talk").to_owned(),
            Verb::Own(number) => words.of(None, &self.verbs[usize::from(number)].text),
        }
    }

    /// Whether a click on a target has the player pick a verb.
    pub fn has_verb_menu(&self) -> bool {
        !self.verbs.is_empty() || self.replaced.contains_key("verbs")
    }

    /// Those for one target, or with none the fallbacks, in the order declared.
    pub fn bindings_for(
        &self,
        trigger: Trigger,
        target: Option<&str>,
    ) -> impl Iterator<Item = &Binding> + use<'_> {
        self.bindings_on(target).filter(move |binding| binding.trigger == trigger)
    }

    /// The same, whatever their triggers.
    pub fn bindings_on(&self, target: Option<&str>) -> impl Iterator<Item = &Binding> + use<'_> {
        let key = |&place: &usize| self.bindings[place].target.as_deref();
        let sorted = self.sorted.get_or_init(|| {
            let mut places = Vec::from_iter(0..self.bindings.len());
            places.sort_by_key(key);
            places
        });
        let rest = &sorted[sorted.partition_point(|place| key(place) < target)..];
        let count = rest.iter().take_while(|place| key(place) == target).count();
        rest[..count].iter().map(|&place| &self.bindings[place])
    }

    /// The same, with the names that it takes from the content spelt as they are there.
    pub fn composed(mut self) -> Self {
        let mut names = Vec::new();
        for Binding { trigger, target, item, scene, chapter, .. } in &mut self.bindings {
            if *trigger != Trigger::Press {
                names.extend([target, item, scene, chapter].into_iter().flatten());
            }
        }
        for screen in self.screens.values_mut() {
            if let Placement::Scene { scene, shot, .. } = &mut screen.placement {
                names.extend(shot.iter_mut().chain([scene]));
            }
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
        let menu_of = self.menu_of.get_or_init(|| {
            let pairs = self.menus.iter().flat_map(|(menu, options)| {
                options.iter().map(|option| (option.key.clone(), menu.clone()))
            });
            pairs.collect()
        });
        self.menus[menu_of.get(key)?].iter().find(|option| option.key == key)
    }

    /// A value as a variable would hold it.
    pub fn admit(&self, name: &str, value: &Value) -> Result<Value, String> {
        let kind =
            self.kinds.get(name).ok_or_else(|| unknown("variable", name, self.kinds.keys()))?;
        // Yarn has one type of number, so an update must not lose one by making it whole.
        if let (ValueKind::Int, Value::Text(text)) = (kind, value)
            && let Some(number) =
                text.parse().ok().filter(|it: &f64| it.is_finite() && name.starts_with("yarn."))
        {
            return Ok(Value::Int(number.round() as i64));
        }
        kind.admit(value).ok_or_else(|| {
            format!(
                "`{name}` is declared as {}, so it cannot take this {}",
                kind.name(),
                value.type_name()
            )
        })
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
    Screen,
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
            Self::Screen => "screen",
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
