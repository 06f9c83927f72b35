//! Turns gilrs's events into the game's inputs. Every connected pad counts as the player's.

use gilrs::{Axis, Button, EventType, Gilrs};
use glam::Vec2;

use crate::ui::input::{Input, Pad};

/// A stick trembles, so its tilt is rounded to this many steps.
const STEPS: f32 = 10.0;

pub struct Gamepads {
    /// None where the system has no way to list them.
    gilrs: Option<Gilrs>,
    tilt: Vec2,
}

impl Gamepads {
    pub fn open() -> Self {
        Self { gilrs: Gilrs::new().ok(), tilt: Vec2::ZERO }
    }

    /// All that has happened since this was last asked.
    pub fn inputs(&mut self) -> Vec<Input> {
        let events: Vec<_> = std::iter::from_fn(|| self.gilrs.as_mut()?.next_event())
            .map(|event| event.event)
            .collect();
        translate(&events, &mut self.tilt)
    }
}

fn translate(events: &[EventType], tilt: &mut Vec2) -> Vec<Input> {
    let (before, mut inputs) = (*tilt, Vec::new());
    for event in events {
        match *event {
            EventType::ButtonPressed(button, _) => {
                inputs.extend(name(button).map(|name| Input::Pad(Pad(name))))
            }
            EventType::AxisChanged(Axis::LeftStickX, value, _) => {
                tilt.x = (value * STEPS).round() / STEPS
            }
            EventType::AxisChanged(Axis::LeftStickY, value, _) => {
                tilt.y = (value * STEPS).round() / STEPS
            }
            EventType::Disconnected => *tilt = Vec2::ZERO,
            _ => {}
        }
    }
    if *tilt != before {
        inputs.push(Input::Stick(*tilt));
    }
    inputs
}

fn name(button: Button) -> Option<&'static str> {
    Some(match button {
        Button::South => "south",
        Button::East => "east",
        Button::West => "west",
        Button::North => "north",
        Button::LeftTrigger => "left-shoulder",
        Button::RightTrigger => "right-shoulder",
        Button::Select => "select",
        Button::Start => "start",
        Button::DPadUp => "up",
        Button::DPadDown => "down",
        Button::DPadLeft => "left",
        Button::DPadRight => "right",
        Button::LeftTrigger2 => "left-trigger",
        _ => return None,
    })
}

#[test]
fn a_pads_events_reach_every_command() {
    use Button::*;
    let code = South.to_nec().unwrap();
    let buttons = [
        South,
        East,
        West,
        North,
        LeftTrigger,
        RightTrigger,
        Select,
        Start,
        DPadUp,
        DPadDown,
        DPadLeft,
        DPadRight,
        LeftTrigger2,
    ];
    let mut tilt = Vec2::ZERO;
    let pressed =
        translate(&buttons.map(|button| EventType::ButtonPressed(button, code)), &mut tilt);
    assert_eq!(pressed, Pad::COMMANDS.map(|(name, _)| Input::Pad(Pad(name))));
    let moves = [
        (Axis::LeftStickX, 0.2),
        (Axis::LeftStickX, 0.51),
        (Axis::LeftStickY, -1.0),
        (Axis::RightStickX, 1.0),
    ];
    let moves = moves.map(|(axis, value)| EventType::AxisChanged(axis, value, code));
    assert_eq!(translate(&moves, &mut tilt), [Input::Stick(Vec2::new(0.5, -1.0))]);
    assert_eq!(translate(&moves, &mut tilt), []);
    assert_eq!(translate(&[EventType::Disconnected], &mut tilt), [Input::Stick(Vec2::ZERO)]);
}
