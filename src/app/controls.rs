//! Turns winit's events into the game's inputs.

use std::time::{Duration, Instant};

use glam::Vec2;
use winit::event::{ElementState, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

use crate::ui::{Button, Input, Key};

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
    is_alt_down: bool,
}

impl Controls {
    /// `game_pixel` maps a place in the window to one in the picture.
    pub fn read(&mut self, event: &WindowEvent, game_pixel: impl Fn(Vec2) -> Option<Vec2>) -> Option<Control> {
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
                self.is_alt_down = modifiers.state().alt_key();
                return None;
            }
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
                if event.state.is_pressed() && !event.repeat =>
            {
                match event.physical_key {
                    PhysicalKey::Code(KeyCode::F11) => return Some(Control::FullScreen),
                    PhysicalKey::Code(KeyCode::Enter) if self.is_alt_down => return Some(Control::FullScreen),
                    PhysicalKey::Code(code) => Input::Key(key(code)?),
                    PhysicalKey::Unidentified(_) => return None,
                }
            }
            _ => return None,
        };
        Some(Control::Input(input))
    }

    fn press(&mut self, button: MouseButton) -> Option<Button> {
        let is_second = |(time, place): (Instant, Vec2)| {
            time.elapsed() < DOUBLE_CLICK_TIME && place.distance(self.pointer) < DOUBLE_CLICK_DISTANCE
        };
        match button {
            MouseButton::Left if self.last_click.take().is_some_and(is_second) => Some(Button::Double),
            MouseButton::Left => {
                self.last_click = Some((Instant::now(), self.pointer));
                Some(Button::Left)
            }
            MouseButton::Right => Some(Button::Right),
            _ => None,
        }
    }
}

fn key(code: KeyCode) -> Option<Key> {
    use KeyCode::*;
    let digits = [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9];
    Some(match code {
        F1 => Key::F1,
        F2 => Key::F2,
        F3 => Key::F3,
        F4 => Key::F4,
        F5 => Key::F5,
        F9 => Key::F9,
        Escape => Key::Escape,
        Space => Key::Space,
        _ => Key::Digit(digits.iter().position(|digit| *digit == code)? as u8 + 1),
    })
}
