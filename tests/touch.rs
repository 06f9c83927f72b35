//! The interface under a finger. On a phone held sideways, one covers 40 of the fixture's pixels.

use serde_json::Value as Json;

use crate::kit::{Fixture, said};

const SCRIPT: &str = "
@on.look('gate')
async def look():
    await player.say('A gate.')
@on.use('lever')
async def lever():
    await game.choose('One', 'Two', 'Three')";

fn top_of(state: &Json, text: &str) -> Option<f64> {
    let texts = state["interface"]["texts"].as_array().unwrap();
    texts.iter().find(|shown| shown["text"] == text)?["at"][1].as_f64()
}

#[test]
fn a_finger_reaches_a_hotspot_that_it_only_overlaps() {
    // The gate's hotspot ends at (170, 130).
    let fixture = Fixture::scripted(SCRIPT);
    assert_eq!(said(&fixture.state_after("right-click 182 125")), [""; 0]);
    assert_eq!(said(&fixture.state_after("finger 40; right-click 182 125")), ["A gate."]);
    assert_eq!(said(&fixture.state_after("finger 40; right-click 196 125")), [""; 0]);
    assert_eq!(said(&fixture.state_after("finger 40; finger 0; right-click 182 125")), [""; 0]);
}

#[test]
fn rows_are_a_finger_high_and_the_menu_needs_no_pointer() {
    let fixture = Fixture::scripted(SCRIPT);
    for (lines, first, second) in [
        ("use lever", "One", "Two"),
        ("open title", "New game", "Load"),
        ("open sound", "Music", "Ambience"),
    ] {
        let pitch = |lines: &str| {
            let state = fixture.state_after(lines);
            top_of(&state, second).unwrap() - top_of(&state, first).unwrap()
        };
        assert!(pitch(lines) < 30.0 && pitch(&format!("finger 40; {lines}")) >= 39.0, "{lines}");
    }
    // The tap is just below the button in the corner.
    assert!(top_of(&fixture.state_after("finger 40; click 615 56"), "Resume").is_some());
    assert!(top_of(&fixture.state_after("click 615 56"), "Resume").is_none());
}

#[test]
fn a_change_to_touch_takes_no_time() {
    let fixture = Fixture::scripted(SCRIPT);
    let walker = |lines: &str| {
        fixture.state_after(&format!("use gate &; {lines}; ticks 20 &"))["actors"].clone()
    };
    assert_eq!(walker("finger 40 &"), walker("ticks 0 &"));
}
