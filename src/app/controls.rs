//! Turns winit's events into the game's inputs.

use std::time::{Duration, Instant};

use glam::Vec2;
use winit::event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key as Meaning, KeyCode, ModifiersState, PhysicalKey};

use crate::ui::input::{Button, Input, Key};

const DOUBLE_CLICK_TIME: Duration = Duration::from_millis(350);
/// In the window's pixels.
const DOUBLE_CLICK_DISTANCE: f32 = 12.0;
/// Pixels of a touchpad's scrolling that count as one notch of a wheel.
const NOTCH: f32 = 50.0;

pub enum Control {
    Input(Input),
    FullScreen,
}

#[derive(Default)]
pub struct Controls {
    /// In the window's physical pixels.
    pointer: Vec2,
    last_click: Option<(Instant, Vec2)>,
    scrolled: f32,
    modifiers: ModifiersState,
}

impl Controls {
    /// `game_pixel` maps a place in the window to one in the picture.
    pub fn read(
        &mut self,
        event: &WindowEvent,
        game_pixel: impl Fn(Vec2) -> Option<Vec2>,
    ) -> Option<Control> {
        let input = match event {
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = Vec2::new(position.x as f32, position.y as f32);
                Input::Point(game_pixel(self.pointer))
            }
            WindowEvent::CursorLeft { .. } => Input::Point(None),
            WindowEvent::MouseInput { state: ElementState::Pressed, button, .. } => {
                Input::Click(game_pixel(self.pointer)?, self.press(*button)?)
            }
            WindowEvent::MouseWheel { delta, .. } => {
                self.scrolled -= match delta {
                    MouseScrollDelta::LineDelta(_, lines) => *lines,
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / NOTCH,
                };
                let notches = self.scrolled.trunc();
                self.scrolled -= notches;
                (notches != 0.0).then_some(Input::Scroll(notches as i32))?
            }
            WindowEvent::ModifiersChanged(modifiers) => {
                self.modifiers = modifiers.state();
                return None;
            }
            WindowEvent::Focused(false) => Input::Rest,
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                return self.key(event);
            }
            _ => return None,
        };
        Some(Control::Input(input))
    }

    fn key(&self, event: &KeyEvent) -> Option<Control> {
        let PhysicalKey::Code(code) = event.physical_key else { return None };
        if code == KeyCode::F11 || (code == KeyCode::Enter && self.modifiers.alt_key()) {
            return (event.state.is_pressed() && !event.repeat).then_some(Control::FullScreen);
        }
        // A letter is the one printed on the key. Digits, and letters of other scripts, go by their
        // place.
        let place = format!("{code:?}");
        let plain = ["Digit", "Numpad", "Arrow", "Key"]
            .iter()
            .find_map(|kind| place.strip_prefix(kind))
            .unwrap_or(&place);
        let printed = if let Meaning::Character(letter) = &event.logical_key {
            Key::named(letter)
        } else {
            None
        };
        let key = match code {
            KeyCode::Tab if self.modifiers.shift_key() => Key("Shift+Tab"),
            _ => printed.filter(|_| !place.starts_with("Digit")).or(Key::named(plain))?,
        };
        Some(Control::Input(match event.state {
            ElementState::Released => Input::Release(key),
            _ if self.modifiers.alt_key() || self.modifiers.super_key() => return None,
            _ if event.repeat => place.starts_with("Arrow").then_some(Input::Key(key))?,
            _ => Input::Hold(key),
        }))
    }

    fn press(&mut self, button: MouseButton) -> Option<Button> {
        let is_second = |(time, place): (Instant, Vec2)| {
            time.elapsed() < DOUBLE_CLICK_TIME
                && place.distance(self.pointer) < DOUBLE_CLICK_DISTANCE
        };
        match button {
            MouseButton::Left if self.last_click.take().is_some_and(is_second) => {
                Some(Button::Double)
            }
            MouseButton::Left => {
                self.last_click = Some((Instant::now(), self.pointer));
                Some(Button::Left)
            }
            MouseButton::Right => Some(Button::Right),
            _ => None,
        }
    }
}
