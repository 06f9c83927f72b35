//! What mouse, keyboard and gamepad can tell the game, and the commands that keys and buttons stand
//! for.

use glam::Vec2;

#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// Where the pointer is, in the game's pixels; none once it has left the picture.
    Point(Option<Vec2>),
    Click(Vec2, Button),
    /// Where a button or a finger has gone down, for as long as it stays so. It only changes looks.
    Grip(Option<Vec2>),
    /// It has come up somewhere else.
    Drag(Vec2, Vec2),
    /// A control of one of the engine's screens, by its id. Only a playtest gives this.
    Press(String),
    /// Typed or pasted.
    Text(String),
    /// What an input method has so far, which is shown and is no part of the text yet.
    Composing(String),
    /// The width of a fingertip in the game's pixels, from now on; 0 for a mouse. It takes no time.
    Finger(u32),
    /// Notches of the wheel, downwards.
    Scroll(i32),
    /// A key pressed and let go at once.
    Key(Key),
    Hold(Key),
    Release(Key),
    Pad(Pad),
    /// The stick's tilt: right and up, each from -1 to 1.
    Stick(Vec2),
    /// Nothing is held any more, as when the window loses the keyboard.
    Rest,
    FilmEnded,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Button {
    Left,
    /// The second left click of two in quick succession.
    Double,
    Right,
}

/// A key, by its name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key(pub &'static str);

impl Key {
    const NAMES: &str = "F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 Esc Space Enter Tab Shift+Tab Backspace Delete Insert Home End \
        PageUp PageDown Up Down Left Right 0 1 2 3 4 5 6 7 8 9 A B C D E F G H I J K L M N O P Q R S T U V W X Y Z , . - + /";

    pub fn names() -> impl Iterator<Item = &'static str> {
        Self::NAMES.split(' ')
    }

    pub fn named(name: &str) -> Option<Self> {
        let name = if name.eq_ignore_ascii_case("escape") { "Esc" } else { name };
        Self::names().find(|known| known.eq_ignore_ascii_case(name)).map(Self)
    }

    /// What it does whatever the player has bound.
    pub fn fixed_command(self) -> Option<KeyCommand> {
        match (self.0.parse::<usize>(), self.0) {
            (Ok(digit @ 1..), _) => Some(KeyCommand::Choose(digit - 1)),
            (_, "F1" | "F2" | "F3" | "F4") => Some(KeyCommand::Debug(self.0.as_bytes()[1] - b'0')),
            _ => None,
        }
    }
}

/// A gamepad's buttons, named by place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pad(pub &'static str);

impl Pad {
    pub const COMMANDS: [(&str, KeyCommand); 13] = [
        ("south", KeyCommand::Confirm),
        ("east", KeyCommand::Back),
        ("west", KeyCommand::Look),
        ("north", KeyCommand::Inventory),
        ("left-shoulder", KeyCommand::Previous),
        ("right-shoulder", KeyCommand::Next),
        ("select", KeyCommand::Reveal),
        ("start", KeyCommand::Menu),
        ("up", KeyCommand::Up),
        ("down", KeyCommand::Down),
        ("left", KeyCommand::Left),
        ("right", KeyCommand::Right),
        ("left-trigger", KeyCommand::Rewind),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::COMMANDS
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .map(|(name, _)| Self(name))
    }

    pub fn command(self) -> Option<KeyCommand> {
        Self::COMMANDS.iter().find(|(name, _)| *name == self.0).map(|(_, command)| *command)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KeyCommand {
    Confirm,
    Look,
    Next,
    Previous,
    Inventory,
    Reveal,
    Up,
    Down,
    Left,
    Right,
    Back,
    Menu,
    Log,
    QuickSave,
    QuickLoad,
    ReadAloud,
    Rewind,
    /// A dialog option, from 0.
    Choose(usize),
    /// One of the authors' views, from 1.
    Debug(u8),
}

/// A command that can be given another key.
#[derive(Debug, PartialEq)]
pub struct KeyBinding {
    pub command: KeyCommand,
    /// In the file of options.
    pub name: &'static str,
    pub label: &'static str,
    pub usual: Key,
}

const fn binding(
    command: KeyCommand,
    name: &'static str,
    label: &'static str,
    usual: &'static str,
) -> KeyBinding {
    KeyBinding { command, name, label, usual: Key(usual) }
}

pub const BINDINGS: [KeyBinding; 17] = [
    binding(KeyCommand::Confirm, "confirm", "Use or choose", "Enter"),
    binding(KeyCommand::Look, "look", "Look", "L"),
    binding(KeyCommand::Next, "next", "Next", "Tab"),
    binding(KeyCommand::Previous, "previous", "Previous", "Shift+Tab"),
    binding(KeyCommand::Inventory, "inventory", "Inventory", "I"),
    binding(KeyCommand::Reveal, "reveal", "Show hotspots", "Space"),
    binding(KeyCommand::Up, "up", "Up", "Up"),
    binding(KeyCommand::Down, "down", "Down", "Down"),
    binding(KeyCommand::Left, "left", "Left", "Left"),
    binding(KeyCommand::Right, "right", "Right", "Right"),
    binding(KeyCommand::Back, "back", "Skip or go back", "Esc"),
    binding(KeyCommand::Menu, "menu", "Menu", "P"),
    binding(KeyCommand::Log, "log", "Log", "H"),
    binding(KeyCommand::QuickSave, "quick_save", "Quick save", "F5"),
    binding(KeyCommand::QuickLoad, "quick_load", "Quick load", "F9"),
    binding(KeyCommand::ReadAloud, "read_aloud", "Read aloud", "V"),
    binding(KeyCommand::Rewind, "rewind", "Rewind", "Backspace"),
];

impl KeyCommand {
    /// Right and up.
    pub fn direction(self) -> Option<Vec2> {
        match self {
            Self::Up => Some(Vec2::Y),
            Self::Down => Some(Vec2::NEG_Y),
            Self::Left => Some(Vec2::NEG_X),
            Self::Right => Some(Vec2::X),
            _ => None,
        }
    }
}
