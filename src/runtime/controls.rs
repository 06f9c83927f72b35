//! Turns what a keyboard, a mouse and a finger do into the game's inputs, for a window and a page
//! alike.

use std::time::Duration;

use glam::Vec2;
use web_time::Instant;

use super::Runtime;
use crate::ui::input::{Button, Input, Key};

const DOUBLE_CLICK_TIME: Duration = Duration::from_millis(350);
const HOLD_TIME: Duration = Duration::from_millis(500);
/// These are in points: the pixels of a screen of ordinary density, as CSS has them.
const DOUBLE_CLICK_DISTANCE: f32 = 12.0;
const FINGER_WIDTH: f32 = 44.0;
/// How far a finger may slip and still tap or hold.
const FINGER_SLIP: f32 = 12.0;

/// A key that goes down or up. Its names are those of the web's `KeyboardEvent`, which winit
/// shares.
#[derive(Default)]
pub struct KeyStroke<'a> {
    /// What the player's layout makes of it, such as `q` or `ArrowUp`.
    pub meaning: &'a str,
    /// Where it is on the keyboard, such as `KeyA` or `Numpad8`.
    pub place: &'a str,
    pub is_down: bool,
    pub is_repeat: bool,
    pub has_shift: bool,
    /// Alt, or the system's own key, is held.
    pub is_shortcut: bool,
}

impl KeyStroke<'_> {
    /// A key means what the layout says. Only the row of digits, which some layouts shift, and the
    /// letters of other scripts go by their place.
    fn key(&self) -> Option<Key> {
        let named = |name: &str| {
            let plain =
                ["Digit", "Numpad", "Arrow", "Key"].iter().find_map(|kind| name.strip_prefix(kind));
            Key::named(plain.unwrap_or(name))
        };
        match self.meaning {
            "Tab" if self.has_shift => Some(Key("Shift+Tab")),
            " " => Some(Key("Space")),
            "Dead" | "Process" | "Unidentified" => named(self.place),
            name if name.is_ascii() && name.len() > 1 => named(name),
            _ if self.place.starts_with("Digit") => named(self.place),
            letter => named(letter).or_else(|| named(self.place)),
        }
    }

    /// Whether it would put a letter in a field. The system says which, so it is no key of the game's.
    pub fn is_letter(&self) -> bool {
        self.is_down
            && (self.meaning.chars().count() == 1
                || ["Space", "Dead", "Process", "Unidentified"].contains(&self.meaning))
    }

    /// What it is while the player types in a field, where a key that is held repeats.
    pub fn input_in_field(&self) -> Option<Input> {
        let is_edit = ["Backspace", "Delete"].contains(&self.meaning);
        KeyStroke { is_repeat: self.is_repeat && !is_edit, ..*self }
            .input()
            .filter(|_| !self.is_letter())
    }

    pub fn input(&self) -> Option<Input> {
        let key = self.key()?;
        if !self.is_down {
            Some(Input::Release(key))
        } else if self.is_shortcut {
            None
        } else if self.is_repeat {
            self.meaning.starts_with("Arrow").then_some(Input::Key(key))
        } else {
            Some(Input::Hold(key))
        }
    }
}

/// A place on the screen.
#[derive(Clone, Copy)]
pub struct ScreenPoint {
    /// In the game's pixels. None in the bars of the letterbox.
    pub pixel: Option<Vec2>,
    /// The game's pixels to one point.
    pub scale: f32,
}

impl ScreenPoint {
    /// `position` and `screen` are in physical pixels, of which `density` make a point.
    pub fn new(position: Vec2, screen: Vec2, density: f32, game: Vec2) -> Self {
        let picture = crate::geometry::rect::Rect::sized(screen).letterbox(game);
        // A position is the corner of a pixel; its middle is what is pointed at.
        let pixel = (position.floor() + 0.5 - picture.min) / picture.size() * game;
        Self {
            pixel: picture.contains(position).then(|| pixel.min(game - 0.5)),
            scale: density * game.x / picture.size().x.max(1.0),
        }
    }

    pub fn finger(self) -> Input {
        Input::Finger((FINGER_WIDTH * self.scale).round() as u32)
    }
}

#[derive(Clone, Copy)]
pub enum TouchPhase {
    Began,
    Moved,
    Ended,
    Cancelled,
}

struct Touch {
    id: u64,
    began: Instant,
    /// Where it began, or where it last scrolled a list.
    anchor: ScreenPoint,
    /// It has slid away or been held, so lifting it is no tap.
    is_spent: bool,
    /// It has been held or has scrolled, so lifting it is no drop either.
    has_acted: bool,
}

#[derive(Default)]
pub struct Pointer {
    last_click: Option<(Instant, Vec2)>,
    /// Where the left button went down, while it stays so.
    grip: Option<Vec2>,
    /// Notches of the wheel that do not make a whole one yet.
    scrolled: f32,
    /// The first finger that is down. Others are ignored.
    touch: Option<Touch>,
}

impl Pointer {
    fn click(&mut self, at: Vec2, reach: f32, now: Instant) -> Input {
        let is_second = |(time, place): (Instant, Vec2)| {
            now - time < DOUBLE_CLICK_TIME && place.distance(at) < reach
        };
        if self.last_click.take().is_some_and(is_second) {
            return Input::Click(at, Button::Double);
        }
        self.last_click = Some((now, at));
        Input::Click(at, Button::Left)
    }

    /// A button of the mouse goes down.
    pub fn press(&mut self, point: ScreenPoint, is_right: bool, now: Instant) -> Vec<Input> {
        let Some(at) = point.pixel else { return Vec::new() };
        let click = if is_right {
            Input::Click(at, Button::Right)
        } else {
            self.click(at, DOUBLE_CLICK_DISTANCE * point.scale, now)
        };
        // The layout follows the click, which was aimed at the one that is on screen.
        self.grip = (!is_right).then_some(at);
        vec![click, Input::Finger(0), Input::Grip(self.grip)]
    }

    /// The left button comes up.
    pub fn release(&mut self, point: ScreenPoint) -> Vec<Input> {
        let is_far = |(from, to): &(Vec2, Vec2)| from.distance(*to) > FINGER_SLIP * point.scale;
        let drag = self.grip.take().zip(point.pixel).filter(is_far);
        drag.map(|(from, to)| Input::Drag(from, to))
            .into_iter()
            .chain([Input::Grip(None)])
            .collect()
    }

    /// `notches` go downwards, and may be a touchpad's fractions.
    pub fn scroll(&mut self, notches: f32) -> Option<Input> {
        self.scrolled += notches;
        let whole = self.scrolled.trunc();
        self.scrolled -= whole;
        (whole != 0.0).then_some(Input::Scroll(whole as i32))
    }

    /// A tap is a click. A finger that slides names what is under it, and drags or scrolls.
    pub fn touch(
        &mut self,
        id: u64,
        phase: TouchPhase,
        point: ScreenPoint,
        may_scroll: bool,
        now: Instant,
    ) -> Vec<Input> {
        let mut inputs = Vec::new();
        if matches!(phase, TouchPhase::Began) && self.touch.is_none() {
            self.touch =
                Some(Touch { id, began: now, anchor: point, is_spent: false, has_acted: false });
            inputs.push(Input::Grip(point.pixel));
        }
        let Some(touch) = self.touch.as_mut().filter(|touch| touch.id == id) else {
            return Vec::new();
        };
        let anchor = touch.anchor.pixel;
        let way = anchor.zip(point.pixel).map(|(from, to)| (to - from) / point.scale);
        touch.is_spent |= way.is_none_or(|way| way.length() > FINGER_SLIP);

        if matches!(phase, TouchPhase::Began | TouchPhase::Moved) {
            if let Some(way) = way.filter(|way| may_scroll && way.y.abs() >= FINGER_WIDTH) {
                (touch.anchor, touch.has_acted) = (point, true);
                inputs.push(Input::Scroll(-(way.y / FINGER_WIDTH) as i32));
            }
            inputs.push(Input::Point(point.pixel));
            return inputs;
        }
        let (is_lifted, is_tap) =
            (matches!(phase, TouchPhase::Ended) && !touch.has_acted, !touch.is_spent);
        self.touch = None;
        match anchor.filter(|_| is_lifted) {
            Some(at) if is_tap => inputs.push(self.click(at, FINGER_WIDTH * point.scale, now)),
            from => inputs.extend(from.zip(point.pixel).map(|(from, to)| Input::Drag(from, to))),
        }
        inputs.extend([Input::Grip(None), Input::Point(None), point.finger()]);
        inputs
    }

    /// A finger that has rested long enough looks at what is under it. In a menu it stays a tap.
    pub fn hold(&mut self, is_in_menu: bool, now: Instant) -> Option<Input> {
        let touch = self.touch.as_mut()?;
        if is_in_menu || touch.is_spent || now - touch.began < HOLD_TIME {
            return None;
        }
        (touch.is_spent, touch.has_acted) = (true, true);
        Some(Input::Click(touch.anchor.pixel?, Button::Right))
    }
}

impl Runtime {
    /// Takes what the player has done. What changes nothing in play need not wait for a tick of its
    /// own, unless it has to follow an input that does.
    pub fn take_inputs(&mut self, inputs: impl IntoIterator<Item = Input>) {
        for input in inputs {
            let is_pending = |input: &Input| matches!(input, Input::Finger(_));
            match input {
                Input::Point(at) if self.inputs.is_empty() => self.game.ui.point_at(at),
                Input::Point(_) => {
                    self.inputs.retain(|queued| !matches!(queued, Input::Point(_)));
                    self.inputs.push_back(input);
                }
                Input::Finger(width)
                    if width == self.game.ui.finger() && !self.inputs.iter().any(is_pending) => {}
                _ => self.inputs.push_back(input),
            }
        }
    }

    /// Whether all that the player can do is to choose from a list.
    pub fn is_in_menu(&self) -> bool {
        let game = &self.game;
        game.ui.is_paused()
            || game.is_over()
            || !game.menu().is_empty()
            || game.question().is_some()
            || game.top_screen().is_some()
    }

    /// Whether a finger that slides scrolls, and drags nothing.
    pub fn may_scroll(&self) -> bool {
        self.is_in_menu() && !self.game.ui.is_grip_on_movable()
    }
}

#[cfg(test)]
mod tests {
    use TouchPhase::{Began, Cancelled, Ended, Moved};

    use super::*;

    #[test]
    fn keys_mean_what_the_layout_says() {
        for (meaning, place, name) in [
            ("Escape", "CapsLock", Some("Esc")),
            ("CapsLock", "Escape", None),
            ("ArrowUp", "Numpad8", Some("Up")),
            ("8", "Numpad8", Some("8")),
            ("Enter", "NumpadEnter", Some("Enter")),
            ("a", "KeyQ", Some("A")),
            ("&", "Digit1", Some("1")),
            ("ш", "KeyI", Some("I")),
            (" ", "Space", Some("Space")),
            ("Control", "ControlLeft", None),
        ] {
            let stroke = KeyStroke { meaning, place, is_down: true, ..KeyStroke::default() };
            assert_eq!(
                stroke.input(),
                name.map(|name| Input::Hold(Key(name))),
                "{meaning} at {place}"
            );
        }
    }

    /// On a phone whose points are three of the game's pixels.
    fn at(x: f32, y: f32) -> ScreenPoint {
        ScreenPoint { pixel: Some(Vec2::new(x, y)), scale: 3.0 }
    }

    /// What a finger does, other than point. Each step has its milliseconds.
    fn gesture(is_in_menu: bool, steps: &[(u64, u64, TouchPhase, ScreenPoint)]) -> Vec<Input> {
        let (mut pointer, start, mut inputs) = (Pointer::default(), Instant::now(), Vec::new());
        for &(time, id, phase, point) in steps {
            let now = start + Duration::from_millis(time);
            inputs.extend(pointer.hold(is_in_menu, now));
            inputs.extend(pointer.touch(id, phase, point, is_in_menu, now));
        }
        inputs.retain(|input| {
            !matches!(input, Input::Point(_) | Input::Grip(_) | Input::Finger(132))
        });
        inputs
    }

    #[test]
    fn a_tap_uses_and_a_hold_looks() {
        let (spot, near) = (at(100.0, 500.0), at(120.0, 500.0));
        let click = |button| Input::Click(Vec2::new(100.0, 500.0), button);
        let tap =
            [(0, 1, Began, spot), (50, 2, Began, near), (60, 2, Ended, near), (90, 1, Ended, near)];
        assert_eq!(gesture(false, &tap), [click(Button::Left)]);
        let twice = [&tap[..], &[(200, 3, Began, spot), (250, 3, Ended, spot)]].concat();
        assert_eq!(gesture(false, &twice), [click(Button::Left), click(Button::Double)]);
        let held = [(0, 1, Began, spot), (600, 1, Moved, near), (900, 1, Ended, near)];
        assert_eq!(gesture(false, &held), [click(Button::Right)]);
        assert_eq!(gesture(true, &held), [click(Button::Left)]);
        assert_eq!(gesture(false, &[(0, 1, Began, spot), (50, 1, Cancelled, spot)]), []);
    }

    #[test]
    fn a_slide_drags_or_scrolls_a_menu() {
        let (from, to) = (at(100.0, 500.0), at(100.0, 220.0));
        let slide = [(0, 1, Began, from), (100, 1, Moved, to), (900, 1, Ended, to)];
        assert_eq!(gesture(false, &slide), [Input::Drag(from.pixel.unwrap(), to.pixel.unwrap())]);
        assert_eq!(gesture(true, &slide), [Input::Scroll(2)]);
    }
}
