//! A tree of widgets, as a view describes it. It has no place on the screen yet.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value as Json;

use super::Value;
use super::image::ImageFile;
use super::style::{Length, Style};

#[derive(Debug, PartialEq)]
pub struct Node {
    pub kind: NodeKind,
    /// Those that it names, with its own keywords over them.
    pub style: Style,
    /// Whether it is drawn with the theme's picture for panels, if there is one.
    pub is_panel: bool,
    pub is_selected: bool,
    /// What it is called aloud, if not by the texts in it.
    pub label: Option<String>,
    pub control: Option<Control>,
    pub children: Vec<Arc<Node>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum NodeKind {
    Row,
    Column,
    Grid(u16),
    Stack,
    Scroll {
        is_across: bool,
        from_end: bool,
    },
    /// The point `anchor` of it, in shares of its size, is at `place` in its parent.
    At {
        place: [Length; 2],
        anchor: [f32; 2],
    },
    /// In the player's language.
    Text {
        text: String,
        is_rich: bool,
    },
    /// `part` is the left, top, width and height of what is shown, in shares of the whole.
    Image {
        file: ImageFile,
        part: [f32; 4],
    },
    /// That of the save in a slot.
    Thumbnail(String),
    Icon(Icon),
    /// That of an actor.
    Model(String),
    Slider,
    /// With what it shows while it is empty.
    Field(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Icon {
    Left,
    Right,
    Up,
    Down,
    Menu,
    Skip,
    Rewind,
    Close,
    Check,
    Erase,
    Diamond,
    Star,
    Bag,
    Walk,
    Use,
    Look,
    Talk,
    Exit,
    Wait,
}

/// What makes a widget answer the player.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Control {
    pub id: String,
    pub role: ControlRole,
    /// None for what is only carried.
    pub command: Option<ControlCommand>,
    pub is_enabled: bool,
    #[serde(default = "yes")]
    pub is_focusable: bool,
    /// The engine's commands for left and right.
    #[serde(default)]
    pub less: Option<Json>,
    #[serde(default)]
    pub more: Option<Json>,
    /// Its text, for a hint, where that is plain.
    #[serde(default)]
    pub hint: Option<String>,
}

fn yes() -> bool {
    true
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ControlRole {
    Button,
    Toggle(bool),
    Slider(SliderRange),
    Field { answers: Option<Vec<String>> },
    Draggable(Value),
    Drop,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct SliderRange {
    pub low: i64,
    pub high: i64,
    pub step: i64,
    pub value: i64,
}

impl SliderRange {
    /// At least 2.
    pub fn positions(self) -> i64 {
        (self.high - self.low) / self.step + 1
    }

    /// Past either end it is that end's.
    pub fn value_at(self, position: i64) -> i64 {
        self.low + self.step * position.clamp(0, self.positions() - 1)
    }

    pub fn position(self) -> i64 {
        ((self.value - self.low) / self.step).clamp(0, self.positions() - 1)
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ControlCommand {
    /// A screen's action. Its arguments are tagged, as `_values.py` writes them.
    Action { name: String, arguments: Vec<Value> },
    /// One of the interface's own, which it gave to the view.
    Engine(Json),
}

impl Node {
    pub fn new(kind: NodeKind, style: Style, children: Vec<Arc<Self>>) -> Self {
        Self {
            kind,
            style,
            is_panel: false,
            is_selected: false,
            label: None,
            control: None,
            children,
        }
    }

    /// Itself and all that is in it, each before its children.
    pub fn walk(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let node = waiting.pop()?;
            waiting.extend(node.children.iter().rev().map(Arc::as_ref));
            Some(node)
        })
    }

    pub fn controls(&self) -> impl Iterator<Item = &Control> {
        self.walk().filter_map(|node| node.control.as_ref())
    }
}

/// Some named styles as one.
pub fn merged(styles: &BTreeMap<String, Style>, names: &[&str]) -> Style {
    let mut all = Style::default();
    for style in names.iter().filter_map(|name| styles.get(*name)) {
        all.add(style);
    }
    all
}
