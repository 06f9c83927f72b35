//! What the engine's own screens can do. A view is handed these, and puts them on its widgets.

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::input::KeyBinding;
use super::options::Setting;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    /// By a name in `MenuPage::NAMES`.
    Open(String),
    Back,
    NewGame,
    Title,
    Quit,
    Save(String),
    Load(String),
    Tab(SettingsTab),
    /// By some steps.
    Adjust(Setting, i32),
    /// A slider gives its level.
    Volume(Setting),
    /// By the binding's name.
    Bind(String),
    ResetKeys,
    MoreHint,
    /// Of an entry that is only there to be read.
    Read,
    Item(String),
    Inventory,
    Choose(usize),
    /// By its place in the menu of verbs.
    Verb(usize),
    /// A field gives its text.
    Answer,
    Letter(char),
    Shift,
    Erase,
    Done,
    Reveal,
    Skip,
    Rewind,
}

impl Command {
    /// As `_viewing.py` takes it.
    pub fn for_view(&self) -> Json {
        json!({ "$": self })
    }

    pub fn from_view(written: &Json) -> Option<Self> {
        Self::deserialize(written).ok()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SettingsTab {
    Sound,
    Text,
    Display,
    Keys,
}

/// The screens that stop play.
#[derive(Clone, Debug, PartialEq)]
pub enum MenuPage {
    Title,
    Pause,
    /// With the slot that one more press will overwrite.
    Save(Option<String>),
    Load,
    /// With the command that waits for its new key.
    Options(SettingsTab, Option<&'static KeyBinding>),
    Log,
    Credits,
    Achievements,
    /// With how many of its steps have been asked for.
    Hint(usize),
}

impl MenuPage {
    pub const NAMES: [(&str, Self); 12] = [
        ("title", Self::Title),
        ("pause", Self::Pause),
        ("save", Self::Save(None)),
        ("load", Self::Load),
        ("sound", Self::Options(SettingsTab::Sound, None)),
        ("text", Self::Options(SettingsTab::Text, None)),
        ("display", Self::Options(SettingsTab::Display, None)),
        ("keys", Self::Options(SettingsTab::Keys, None)),
        ("log", Self::Log),
        ("credits", Self::Credits),
        ("achievements", Self::Achievements),
        ("hint", Self::Hint(1)),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.into_iter().find(|(known, _)| *known == name).map(|(_, page)| page)
    }
}
