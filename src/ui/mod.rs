//! The player's interface: turns pointer and keys into intents, and lays out and paints what is over the
//! picture. It is told what to show, and knows nothing of how the game came to be so.

mod art;
mod hud;
pub mod pages;
mod pause;
mod speech;
mod text;
mod widget;

use std::sync::Arc;

use glam::Vec2;

use self::pause::Page;
use self::widget::{Painter, Press, Widget};
use crate::content::cutscene::Style;
use crate::content::image::Image;
use crate::content::{Item, Role, ticks};
use crate::frame::Sprite;
use crate::story::step::Choice;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    /// Where the pointer is, in the game's pixels; none once it has left the picture.
    Point(Option<Vec2>),
    Click(Vec2, Button),
    Key(Key),
    /// Notches of the wheel, downwards.
    Scroll(i32),
    FilmEnded,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Button {
    Left,
    /// The second left click of two in quick succession.
    Double,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Key {
    F1,
    F2,
    F3,
    F4,
    F5,
    F9,
    Escape,
    Space,
    /// 1 to 9.
    Digit(u8),
}

impl Key {
    const NAMES: [(Self, &str); 8] = [
        (Self::F1, "F1"),
        (Self::F2, "F2"),
        (Self::F3, "F3"),
        (Self::F4, "F4"),
        (Self::F5, "F5"),
        (Self::F9, "F9"),
        (Self::Escape, "Esc"),
        (Self::Space, "Space"),
    ];

    pub fn all() -> impl Iterator<Item = (Self, String)> {
        let digits = (1..=9).map(|digit| (Self::Digit(digit), digit.to_string()));
        Self::NAMES.into_iter().map(|(key, name)| (key, name.to_owned())).chain(digits)
    }
}

/// What the player means by an input.
#[derive(Clone, Debug, PartialEq)]
pub enum Intent {
    /// A click on the scene, perhaps with an item in hand.
    Click {
        at: Vec2,
        button: Button,
        item: Option<String>,
    },
    LookAtItem(String),
    UseItem {
        target: String,
        item: Option<String>,
    },
    Choose(usize),
    SkipLine,
    SkipAll,
    LeaveCloseup,
    Ask(Errand),
}

/// Something that only the program round the game can do.
#[derive(Clone, Debug, PartialEq)]
pub enum Errand {
    ListSlots,
    Save(String),
    Load(String),
    Autosave,
    Quit,
}

pub const QUICK_SLOT: &str = "quick";

/// A save, as the menu shows it.
#[derive(Clone, Debug)]
pub struct Slot {
    pub name: String,
    /// When it was saved, or why it cannot be loaded.
    pub caption: String,
    pub chapter: Option<String>,
    pub thumbnail: Option<Arc<Image>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cursor {
    #[default]
    Walk,
    Use,
    Look,
    Talk,
    Wait,
}

/// What the game has to show, in screen pixels.
#[derive(Default)]
pub struct Screen<'a> {
    pub title: &'a str,
    pub inventory: Vec<(&'a String, &'a Item)>,
    pub menu: Vec<Choice>,
    pub subtitles: Vec<Subtitle<'a>>,
    /// The name of what is under the pointer, and what a left click would do to it.
    pub hover: Option<(&'a str, Cursor)>,
    /// Every hotspot, while they are being shown.
    pub labels: Vec<(&'a str, Vec2)>,
    /// A chapter's title, and how far it has faded in.
    pub card: Option<(String, f32)>,
    /// A handler is running, or a cutscene holds the player.
    pub is_busy: bool,
    pub is_film: bool,
    pub is_closeup: bool,
    pub is_over: bool,
}

pub struct Subtitle<'a> {
    pub text: String,
    pub speaker: &'a Role,
    pub style: Style,
    /// The top of the speaker's head, if they are on screen.
    pub head: Option<Vec2>,
}

/// The layers that keys turn on and off.
#[derive(Clone, Copy, Default)]
pub struct Reveals {
    pub boundary: bool,
    pub hotspots: bool,
    pub geometry: bool,
    pub blockout: bool,
    pub labels: bool,
}

pub struct Ui {
    /// Off, nothing is drawn and every click goes to the scene.
    pub is_on: bool,
    pub pointer: Option<Vec2>,
    pub reveals: Reveals,
    /// Newest first.
    pub slots: Vec<Slot>,
    pub pages: pages::Pages,
    held: Option<String>,
    /// The first item and the first option in view.
    first_item: usize,
    first_option: usize,
    pause: Option<Page>,
    /// A message, and the ticks that it has left.
    notice: Option<(String, u32)>,
    painter: Painter,
}

impl Ui {
    pub fn new(size: Vec2) -> Self {
        Self {
            is_on: true,
            pointer: None,
            reveals: Reveals::default(),
            slots: Vec::new(),
            pages: pages::Pages::default(),
            held: None,
            first_item: 0,
            first_option: 0,
            pause: None,
            notice: None,
            painter: Painter::new(size),
        }
    }

    pub fn is_paused(&self) -> bool {
        self.pause.is_some()
    }

    /// Whether it is as a new one would be, as far as clicks can tell.
    pub fn is_at_rest(&self) -> bool {
        self.is_on && self.held.is_none() && self.pause.is_none() && self.first_item == 0 && self.first_option == 0
    }

    /// Forgets what belongs to the game being left, as on loading another.
    pub fn reset(&mut self) {
        (self.held, self.first_item, self.first_option, self.pause) = (None, 0, 0, None);
    }

    pub fn notify(&mut self, message: String) {
        let seconds = 1.5 + 0.06 * message.chars().count() as f32;
        self.notice = Some((message, ticks(seconds.min(12.0))));
    }

    pub fn tick(&mut self) {
        self.notice = self.notice.take().and_then(|(message, left)| Some((message, left.checked_sub(1)?)));
    }

    fn widgets(&mut self, screen: &Screen) -> Vec<Widget> {
        self.held = self.held.take().filter(|held| screen.inventory.iter().any(|(name, _)| *name == held));
        if screen.menu.is_empty() {
            self.first_option = 0;
        }
        match &self.pause {
            Some(page) => pause::layout(page, &self.slots, screen, &mut self.painter),
            None if !self.is_on => Vec::new(),
            None if screen.is_over => pause::ending(screen, &mut self.painter),
            None if !screen.menu.is_empty() => hud::menu(&screen.menu, &mut self.first_option, &mut self.painter),
            None if screen.is_busy => Vec::new(),
            None => hud::bar(screen, self.held.as_ref(), &mut self.first_item, &mut self.painter),
        }
    }

    pub fn handle(&mut self, input: Input, screen: &Screen) -> Option<Intent> {
        match input {
            Input::Point(pointer) => self.pointer = pointer,
            Input::Click(at, button) => return self.click(at, button, screen),
            Input::Key(key) => return self.key(key, screen),
            Input::Scroll(notches) => {
                let first = if screen.menu.is_empty() { &mut self.first_item } else { &mut self.first_option };
                *first = first.saturating_add_signed(notches as isize);
                self.widgets(screen);
            }
            Input::FilmEnded => {}
        }
        None
    }

    fn click(&mut self, at: Vec2, button: Button, screen: &Screen) -> Option<Intent> {
        self.pointer = Some(at);
        let widget =
            self.widgets(screen).into_iter().rfind(|widget| widget.place.contains(at) && widget.press.is_some());
        match widget.and_then(|widget| widget.press) {
            Some(Press::Item(item)) if button == Button::Right => {
                self.held.take().is_none().then_some(Intent::LookAtItem(item))
            }
            Some(_) if button == Button::Right => None,
            Some(press) => self.press(press),
            None if self.is_paused() || screen.is_over || !screen.menu.is_empty() => None,
            // The second half of the double click that started a handler must not skip its first line.
            None if screen.is_busy => (button != Button::Double).then_some(Intent::SkipLine),
            None if button == Button::Right && self.held.take().is_some() => None,
            None => Some(Intent::Click { at, button, item: self.held.take() }),
        }
    }

    fn press(&mut self, press: Press) -> Option<Intent> {
        match press {
            Press::Item(target) => match self.held.take() {
                None => self.held = Some(target),
                Some(held) => return Some(Intent::UseItem { item: (held != target).then_some(held), target }),
            },
            Press::FirstItem(first) => self.first_item = first,
            Press::FirstOption(first) => self.first_option = first,
            Press::Page(page) => {
                self.pause = page;
                return self.is_paused().then_some(Intent::Ask(Errand::ListSlots));
            }
            Press::Intent(intent) => {
                self.pause = None;
                return Some(intent);
            }
            Press::Nothing => {}
        }
        None
    }

    fn key(&mut self, key: Key, screen: &Screen) -> Option<Intent> {
        match key {
            Key::F1 => self.reveals.boundary ^= true,
            Key::F2 => self.reveals.hotspots ^= true,
            Key::F3 => self.reveals.geometry ^= true,
            Key::F4 => self.reveals.blockout ^= true,
            Key::Space => self.reveals.labels ^= true,
            Key::F5 => return Some(Intent::Ask(Errand::Save(QUICK_SLOT.into()))),
            Key::F9 => return Some(Intent::Ask(Errand::Load(QUICK_SLOT.into()))),
            Key::Digit(digit) => return (!self.is_paused()).then(|| Intent::Choose(usize::from(digit) - 1)),
            Key::Escape if self.is_paused() => self.pause = (self.pause != Some(Page::Main)).then_some(Page::Main),
            Key::Escape if screen.is_busy && screen.menu.is_empty() => return Some(Intent::SkipAll),
            Key::Escape if self.held.take().is_some() => {}
            Key::Escape if screen.is_closeup && screen.menu.is_empty() => return Some(Intent::LeaveCloseup),
            Key::Escape => self.pause = Some(Page::Main),
        }
        None
    }

    pub fn draw(&mut self, screen: &Screen) -> Vec<Sprite> {
        let widgets = self.widgets(screen);
        let painter = &mut self.painter;
        let mut sprites = Vec::new();
        if self.is_on && self.pause.is_none() {
            sprites.extend(screen.card.iter().flat_map(|(title, strength)| hud::card(title, *strength, painter)));
            sprites.extend(hud::labels(&screen.labels, painter));
            sprites.extend(speech::draw(&screen.subtitles, painter));
        }
        let pointed = widgets
            .iter()
            .rposition(|widget| widget.press.is_some() && self.pointer.is_some_and(|at| widget.place.contains(at)));
        for (index, widget) in widgets.iter().enumerate() {
            sprites.extend(widget.glow.iter().filter(|_| pointed == Some(index)).chain(&widget.sprites).cloned());
        }
        if self.is_on {
            sprites.extend(self.notice.iter().flat_map(|(message, _)| hud::notice(message, painter)));
        }

        let is_modal = self.pause.is_some() || screen.is_over || !screen.menu.is_empty();
        if let Some(at) = self.pointer.filter(|_| (self.is_on && !screen.is_film) || self.pause.is_some()) {
            let item = |name: &String| screen.inventory.iter().find(|(held, _)| *held == name).map(|(_, item)| *item);
            let hover = match pointed.and_then(|index| widgets[index].press.as_ref()) {
                Some(Press::Item(name)) => item(name).map(|item| (item.name.as_str(), Cursor::Walk)),
                None if !is_modal && !screen.is_busy => screen.hover,
                _ => None,
            };
            let rest = if screen.is_busy && !is_modal { Cursor::Wait } else { Cursor::Walk };
            let held = self.held.as_ref().and_then(item).filter(|_| !is_modal && !screen.is_busy);
            sprites.extend(hud::pointer(
                at,
                hover.map_or(rest, |(_, cursor)| cursor),
                hover.map(|(name, _)| name),
                held,
                painter,
            ));
        }
        painter.end_frame();
        self.pages.end_frame();
        sprites
    }
}
