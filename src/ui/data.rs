//! What the game gives the interface to show, and what the interface gives back.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec2;
use serde_json::Value as Json;

use super::input::Button;
use crate::content::cutscene::SpeechStyle;
use crate::content::image::Image;
use crate::content::theme::Cursor;
use crate::content::widget::Node;
use crate::content::{Content, Item, Role};
use crate::frame::Framing;
use crate::geometry::rect::Rect;
use crate::story::screens::Entry;
use crate::story::{Target, Verb};

/// What the player means by an input.
#[derive(Clone, Debug, PartialEq)]
pub enum Intent {
    /// A click on the scene, perhaps with an item in hand.
    Click {
        at: Vec2,
        button: Button,
        item: Option<String>,
    },
    Act(Verb, Target),
    /// What a left click on the target would do.
    Use {
        target: Target,
        item: Option<String>,
    },
    /// A control of one of the game's screens, by its id.
    Press {
        screen: String,
        id: String,
        entry: Entry,
    },
    /// The answer to `game.ask`.
    Type(String),
    /// One pace across the screen: right and up.
    Step(Vec2),
    Choose(usize),
    SkipLine,
    SkipAll,
    /// Closes the modal screen, or else leaves the close-up.
    Back,
    Rewind,
    Ask(ShellRequest),
}

/// Something that only the program round the game can do.
#[derive(Clone, Debug, PartialEq)]
pub enum ShellRequest {
    ListSlots,
    Save(String),
    Load(String),
    Autosave,
    NewGame,
    Title,
    /// They have changed, and are to be applied and kept.
    Options,
    /// It has changed, and is to be kept.
    Profile,
    /// It has been earned for the first time.
    Achieved(String),
    Quit,
}

pub const QUICK_SLOT: &str = "quick";

/// A save, as the menu shows it.
#[derive(Clone, Debug)]
pub struct SaveSlot {
    pub name: String,
    /// None if it cannot be loaded.
    pub time: Option<String>,
    /// The name of its chapter or scene.
    pub place: String,
    pub thumbnail: Option<Arc<Image>>,
}

/// What the game has to show, in screen pixels and the player's language.
pub struct UiData<'a> {
    pub content: &'a Content,
    pub inventory: Vec<(&'a String, &'a Item)>,
    /// The options to pick from, each with whether it has been picked before.
    pub menu: Vec<(String, bool)>,
    /// The prompt of `game.ask`.
    pub question: Option<String>,
    /// Of the modal screen that has the input, if one has: whether Esc closes it.
    pub modal_screen: Option<bool>,
    pub subtitles: Vec<Subtitle<'a>>,
    /// The name of what is under the pointer, and what a left click would do to it.
    pub hover: Option<(&'a str, Cursor)>,
    /// All that can be acted on in the scene, from left to right.
    pub spots: Vec<TargetMarker<'a>>,
    /// What speech keeps clear of.
    pub faces: Vec<Rect>,
    /// A chapter's title, and how far it has faded in.
    pub card: Option<(String, f32)>,
    /// The latest speakers and lines, while the game is paused.
    pub log: Vec<(String, String)>,
    /// Those that have been earned, while the game is paused.
    pub achievements: BTreeSet<String>,
    /// From back to front.
    pub panes: Vec<Pane>,
    /// A handler is running, or a cutscene holds the player.
    pub is_busy: bool,
    /// A cutscene, a film or a chapter's card has the screen.
    pub is_cinematic: bool,
    /// The running handler opens the game or a chapter.
    pub is_opening: bool,
    pub is_closeup: bool,
    pub is_over: bool,
    pub can_rewind: bool,
}

impl UiData<'_> {
    /// Whether the game waits for the player to pick or type, or has a modal screen up.
    pub fn is_modal(&self) -> bool {
        self.is_asking() || self.modal_screen.is_some()
    }

    pub fn is_asking(&self) -> bool {
        self.is_over || !self.menu.is_empty() || self.question.is_some()
    }
}

pub struct TargetMarker<'a> {
    pub target: Target,
    pub name: &'a str,
    /// Off the screen, in a scene that scrolls.
    pub at: Vec2,
    pub cursor: Cursor,
}

pub struct Subtitle<'a> {
    pub text: String,
    /// None in a film.
    pub speaker: Option<&'a Role>,
    pub style: SpeechStyle,
    /// The top of the speaker's head, if that is on screen.
    pub head: Option<Vec2>,
    /// Whether it can be heard as well.
    pub is_voiced: bool,
    /// No other line has the same.
    pub serial: u64,
}

/// A view's widgets, and what they are to the player.
#[derive(Clone)]
pub struct Pane {
    /// It stays the same while the pane is up. For a game's screen it is that screen's id, and any
    /// other has a dot in it.
    pub key: String,
    pub kind: PaneKind,
    pub tree: Arc<Node>,
}

/// From back to front.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PaneKind {
    /// At a place on the background, whose part on screen is given.
    Scene(Rect, Framing),
    /// It stays up during play, as the inventory does.
    Hud,
    /// A game's modal screen.
    Screen,
    /// A dialog's menu, a question or the ending.
    Menu,
    /// A menu round a point.
    Popup(Vec2),
    /// It is only shown.
    Notice,
    /// The subtitle that has this place in `UiData`.
    Speech(usize),
    Buttons,
    /// It stops play.
    Page,
    Keyboard,
}

impl PaneKind {
    pub fn depth(self) -> u8 {
        match self {
            Self::Scene(..) => 0,
            Self::Hud => 1,
            Self::Screen => 2,
            Self::Menu | Self::Popup(_) => 3,
            Self::Notice => 4,
            Self::Speech(_) => 5,
            Self::Buttons => 6,
            Self::Page => 7,
            Self::Keyboard => 8,
        }
    }
}

/// One of the engine's own screens that is wanted, and all that its view is given.
pub struct ViewRequest {
    pub name: &'static str,
    pub key: String,
    pub kind: PaneKind,
    pub data: Json,
}
