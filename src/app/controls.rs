//! Turns winit's events into the game's inputs.

use std::time::Instant;

use glam::Vec2;
use winit::dpi::PhysicalPosition;
use winit::event::{self, ElementState, Ime, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key as Meaning, ModifiersState, PhysicalKey};

use super::screen::WindowSurface;
use crate::runtime::Runtime;
use crate::runtime::controls::{KeyStroke, Pointer, TouchPhase};
use crate::ui::input::{Input, Key};

/// Pixels of a touchpad's scrolling that count as one notch of a wheel.
const NOTCH: f32 = 50.0;

#[derive(Default)]
pub struct Controls {
    /// Of the mouse.
    position: PhysicalPosition<f64>,
    pointer: Pointer,
    modifiers: ModifiersState,
}

impl Controls {
    pub fn read(&mut self, event: &WindowEvent, screen: &WindowSurface, runtime: &mut Runtime) {
        let point = |position: PhysicalPosition<f64>| {
            screen.point(Vec2::new(position.x as f32, position.y as f32))
        };
        match event {
            WindowEvent::CursorMoved { position, .. } => {
                self.position = *position;
                let at = point(*position).pixel;
                runtime.game.ui.mouse = at;
                runtime.take_inputs([Input::Point(at)]);
            }
            WindowEvent::CursorLeft { .. } => {
                runtime.game.ui.mouse = None;
                runtime.take_inputs([Input::Point(None)]);
            }
            WindowEvent::MouseInput {
                state: ElementState::Pressed,
                button: button @ (MouseButton::Left | MouseButton::Right),
                ..
            } => {
                let is_right = *button == MouseButton::Right;
                runtime.take_inputs(self.pointer.press(
                    point(self.position),
                    is_right,
                    Instant::now(),
                ));
            }
            WindowEvent::MouseInput { button: MouseButton::Left, .. } => {
                runtime.take_inputs(self.pointer.release(point(self.position)))
            }
            WindowEvent::Ime(Ime::Preedit(text, _)) => {
                runtime.take_inputs([Input::Composing(text.clone())])
            }
            WindowEvent::Ime(Ime::Commit(text)) => runtime.take_inputs([Input::Text(text.clone())]),
            WindowEvent::MouseWheel { delta, .. } => {
                let upwards = match delta {
                    MouseScrollDelta::LineDelta(_, lines) => *lines,
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / NOTCH,
                };
                runtime.take_inputs(self.pointer.scroll(-upwards));
            }
            WindowEvent::Touch(touch) => {
                let phase = match touch.phase {
                    event::TouchPhase::Started => TouchPhase::Began,
                    event::TouchPhase::Moved => TouchPhase::Moved,
                    event::TouchPhase::Ended => TouchPhase::Ended,
                    event::TouchPhase::Cancelled => TouchPhase::Cancelled,
                };
                let (point, may_scroll) = (point(touch.location), runtime.may_scroll());
                runtime.take_inputs(self.pointer.touch(
                    touch.id,
                    phase,
                    point,
                    may_scroll,
                    Instant::now(),
                ));
            }
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::Focused(false) => runtime.take_inputs([Input::Rest]),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                self.key(event, runtime)
            }
            _ => {}
        }
    }

    /// Called before each round of ticks.
    pub fn follow(&mut self, runtime: &mut Runtime) {
        runtime.take_inputs(self.pointer.hold(runtime.is_in_menu(), Instant::now()));
    }

    fn key(&self, event: &KeyEvent, runtime: &mut Runtime) {
        let meaning = match &event.logical_key {
            Meaning::Named(name) => format!("{name:?}"),
            Meaning::Character(letter) => letter.to_string(),
            Meaning::Dead(_) | Meaning::Unidentified(_) => "Unidentified".to_owned(),
        };
        if meaning == "F11" || (meaning == "Enter" && self.modifiers.alt_key()) {
            if event.state.is_pressed() && !event.repeat {
                runtime.game.ui.options.full_screen ^= true;
                runtime.change_options();
            }
            return;
        }
        let place = match event.physical_key {
            PhysicalKey::Code(code) => format!("{code:?}"),
            PhysicalKey::Unidentified(_) => String::new(),
        };
        let stroke = KeyStroke {
            meaning: &meaning,
            place: &place,
            is_down: event.state.is_pressed(),
            is_repeat: event.repeat,
            has_shift: self.modifiers.shift_key(),
            is_shortcut: self.modifiers.alt_key() || self.modifiers.super_key(),
        };
        if runtime.game.ui.typing_place().is_none() {
            return runtime.take_inputs(stroke.input());
        }
        // AltGr is Ctrl and Alt on Windows.
        let is_command = (self.modifiers.control_key() && !self.modifiers.alt_key())
            || self.modifiers.super_key();
        let text = match stroke.input() {
            Some(Input::Hold(Key("Insert"))) if stroke.has_shift => pasted(),
            _ if !stroke.is_letter() => None,
            _ if is_command => (meaning.eq_ignore_ascii_case("v")
                || !meaning.is_ascii() && place == "KeyV")
                .then(pasted)
                .flatten(),
            _ => event.text.as_ref().map(|text| text.to_string()),
        };
        runtime.take_inputs(text.map(Input::Text).or(stroke.input_in_field()));
    }
}

fn pasted() -> Option<String> {
    arboard::Clipboard::new().and_then(|mut clipboard| clipboard.get_text()).ok()
}
