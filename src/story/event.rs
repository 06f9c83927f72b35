//! What handlers answer: the player's actions, and what else can happen.

use serde::Serialize;

use crate::content::{Content, Value};

/// What a handler answers.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// A new game opens.
    Begin,
    Act(Action),
    Step {
        zone: String,
    },
    StepOff {
        zone: String,
    },
    Timer {
        name: String,
    },
    /// A dialog option is picked, by its key.
    Choose {
        option: String,
    },
    /// A screen's action, by the screen's id, a dot and its own name.
    Press {
        action: String,
        arguments: Vec<Value>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Action {
    pub verb: Verb,
    pub target: Target,
    /// The inventory item that is used on the target.
    pub item: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    Look,
    Use,
    Talk,
    /// One of the game's own, by its place in the registry.
    Own(u8),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(untagged)]
pub enum Target {
    Hotspot(String),
    Actor(String),
    Item(String),
}

impl Target {
    /// What players see it called, in their language. None if the game has no such thing in that
    /// scene.
    pub fn shown<'a>(&self, content: &'a Content, scene: &str) -> Option<&'a str> {
        let written = match self {
            Self::Hotspot(name) => &content.scenes.get(scene)?.hotspots.get(name)?.name,
            Self::Actor(name) => &content.cast.get(name)?.name,
            Self::Item(name) => &content.items.get(name)?.name,
        };
        Some(content.locale.translations.name(written))
    }

    pub fn name(&self) -> &str {
        let (Self::Hotspot(name) | Self::Actor(name) | Self::Item(name)) = self;
        name
    }
}
