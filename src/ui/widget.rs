//! The pieces that every screen is built from. One layout serves drawing, clicking, focus and
//! speech.

use std::ops::Range;

use glam::Vec2;

use super::Intent;
use super::input::KeyBinding;
use super::menus::MenuPage;
use super::options::Setting;
use crate::frame::Sprite;
use crate::geometry::rect::Rect;
use crate::story::Target;

/// What pressing a widget does. No two on a screen have the same, so the focus is kept as one of
/// these.
#[derive(Clone, Debug, PartialEq)]
pub enum Press {
    Item(String),
    Target(Target),
    Intent(Intent),
    Open(MenuPage),
    /// Takes the place of the open page.
    Turn(MenuPage),
    Back,
    /// Shows a list from this entry on.
    ScrollTo(usize),
    /// By some steps.
    Adjust(Setting, i32),
    /// The row of a setting, or of the tabs, where left and right adjust it.
    Row(Setting),
    Bind(&'static KeyBinding),
    ResetKeys,
    Slot(String),
    Reveal,
    MoreHint,
    /// An entry that is only there to be read.
    Entry(usize),
    /// Keeps a click from reaching the scene.
    Nothing,
}

#[derive(Default)]
pub struct Widget {
    /// Where it can be clicked. Empty for one that is scrolled out of view.
    pub place: Rect,
    pub sprites: Vec<Sprite>,
    /// Drawn under the sprites while it has the pointer or the focus.
    pub glow: Vec<Sprite>,
    pub press: Option<Press>,
    /// What it is called aloud. With this, it can take the focus.
    pub name: Option<String>,
}

impl Widget {
    pub fn plain(sprites: Vec<Sprite>) -> Self {
        Self { sprites, ..Self::default() }
    }

    pub fn out_of_view(press: Press, name: String) -> Self {
        Self { press: Some(press), name: Some(name), ..Self::default() }
    }

    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Moves it to the other side of the screen. Its pictures and text are not turned round.
    pub fn mirror(&mut self, width: f32) {
        let way = |place: Rect| Vec2::X * (width - place.max.x - place.min.x);
        self.place = self.place.moved(way(self.place));
        for sprite in self.sprites.iter_mut().chain(&mut self.glow) {
            sprite.corners = sprite.corners.map(|corner| corner + way(sprite.bounds()));
        }
    }
}

/// The player's place on one screen.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FocusState {
    pub focus: Option<Press>,
    /// The first entry in view of the screen's list.
    pub first: usize,
    /// Whether the list scrolls to the focus, as it does after a key but not after the wheel.
    pub follows_focus: bool,
}

impl FocusState {
    /// The entries of a list that are in view: at least one, and as many as fit in `room`.
    pub fn window(
        &mut self,
        presses: &[Press],
        room: f32,
        mut length: impl FnMut(usize) -> f32,
    ) -> Range<usize> {
        let mut fitting = |entries: &mut dyn Iterator<Item = usize>| {
            let mut sum = 0.0;
            let fits = |&(place, entry): &(usize, usize)| {
                sum += length(entry);
                place == 0 || sum <= room + 0.5
            };
            entries.enumerate().take_while(fits).count()
        };
        let count = presses.len();
        self.first = self.first.min(count - fitting(&mut (0..count).rev()));
        if let Some(focus) = presses
            .iter()
            .position(|press| self.follows_focus && Some(press) == self.focus.as_ref())
        {
            self.first = self.first.clamp(focus + 1 - fitting(&mut (0..=focus).rev()), focus);
        }
        self.first..self.first + fitting(&mut (self.first..count))
    }

    /// Moves the focus by some places. One place goes round; more stop at the ends.
    pub fn step(&mut self, widgets: &[Widget], by: isize) {
        let stops: Vec<_> = stops(widgets).collect();
        let (count, at) = (
            stops.len() as isize,
            stops.iter().position(|press| Some(*press) == self.focus.as_ref()),
        );
        let next = match at {
            None if by > 0 => 0,
            None => count - 1,
            Some(at) if by.abs() == 1 => (at as isize + by).rem_euclid(count),
            Some(at) => (at as isize + by).clamp(0, count - 1),
        };
        (self.focus, self.follows_focus) = (stops.get(next as usize).copied().cloned(), true);
    }

    pub fn focused<'a>(&self, widgets: &'a [Widget]) -> Option<&'a Widget> {
        widgets.iter().find(|widget| widget.name.is_some() && widget.press == self.focus)
    }
}

/// All that can take the focus, in order.
pub fn stops(widgets: &[Widget]) -> impl Iterator<Item = &Press> {
    widgets.iter().filter(|widget| widget.name.is_some()).filter_map(|widget| widget.press.as_ref())
}

/// A `finger` of some width also presses the nearest button that it overlaps.
pub fn under(widgets: &[Widget], at: Vec2, finger: f32) -> Option<&Widget> {
    let hit = widgets.iter().rfind(|widget| widget.press.is_some() && widget.place.contains(at));
    let is_button = |widget: &&Widget| {
        widget.press.as_ref().is_some_and(|press| *press != Press::Nothing)
            && widget.place.size().min_element() > 0.0
    };
    let gap = |widget: &Widget| at.distance(at.clamp(widget.place.min, widget.place.max));
    let near = widgets.iter().filter(is_button).filter(|widget| gap(widget) < finger / 2.0);
    hit.filter(is_button).or(near.min_by(|a, b| gap(a).total_cmp(&gap(b)))).or(hit)
}
