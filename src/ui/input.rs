//! What mouse, keyboard and gamepad can tell the game, and the commands that keys and buttons stand for.

use glam::Vec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    /// Where the pointer is, in the game's pixels; none once it has left the picture.
    Point(Option<Vec2>),
    Click(Vec2, Button),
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
    pub fn fixed_command(self) -> Option<Command> {
        match (self.0.parse::<usize>(), self.0) {
            (Ok(digit @ 1..), _) => Some(Command::Choose(digit - 1)),
            (_, "F1" | "F2" | "F3" | "F4") => Some(Command::Debug(self.0.as_bytes()[1] - b'0')),
            _ => None,
        }
    }
}

/// A gamepad's buttons, named by place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pad(pub &'static str);

impl Pad {
    pub const COMMANDS: [(&str, Command); 12] = [
        ("south", Command::Confirm),
        ("east", Command::Back),
        ("west", Command::Look),
        ("north", Command::Inventory),
        ("left-shoulder", Command::Previous),
        ("right-shoulder", Command::Next),
        ("select", Command::Reveal),
        ("start", Command::Menu),
        ("up", Command::Up),
        ("down", Command::Down),
        ("left", Command::Left),
        ("right", Command::Right),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::COMMANDS
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .map(|(name, _)| Self(name))
    }

    pub fn command(self) -> Option<Command> {
        Self::COMMANDS.iter().find(|(name, _)| *name == self.0).map(|(_, command)| *command)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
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
    /// A dialog option, from 0.
    Choose(usize),
    /// One of the authors' views, from 1.
    Debug(u8),
}

/// A command that can be given another key.
#[derive(Debug, PartialEq)]
pub struct Binding {
    pub command: Command,
    /// In the file of options.
    pub name: &'static str,
    pub label: &'static str,
    pub usual: Key,
}

const fn binding(
    command: Command,
    name: &'static str,
    label: &'static str,
    usual: &'static str,
) -> Binding {
    Binding { command, name, label, usual: Key(usual) }
}

pub const BINDINGS: [Binding; 16] = [
    binding(Command::Confirm, "confirm", "Use or choose", "Enter"),
    binding(Command::Look, "look", "Look", "L"),
    binding(Command::Next, "next", "Next", "Tab"),
    binding(Command::Previous, "previous", "Previous", "Shift+Tab"),
    binding(Command::Inventory, "inventory", "Inventory", "I"),
    binding(Command::Reveal, "reveal", "Show hotspots", "Space"),
    binding(Command::Up, "up", "Up", "Up"),
    binding(Command::Down, "down", "Down", "Down"),
    binding(Command::Left, "left", "Left", "Left"),
    binding(Command::Right, "right", "Right", "Right"),
    binding(Command::Back, "back", "Skip or go back", "Esc"),
    binding(Command::Menu, "menu", "Menu", "P"),
    binding(Command::Log, "log", "Log", "H"),
    binding(Command::QuickSave, "quick_save", "Quick save", "F5"),
    binding(Command::QuickLoad, "quick_load", "Quick load", "F9"),
    binding(Command::ReadAloud, "read_aloud", "Read aloud", "V"),
];

impl Command {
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
