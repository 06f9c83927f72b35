//! Calls on the picture as a whole.

use serde_json::Value as Json;

use super::arguments::{Argument, Seconds};
use super::table::{CallTable, PERFORMERS, WRITERS};
use crate::content::Content;
use crate::content::color::parse_color;
use crate::story::context::Effect;

const STRONGEST_SHAKE: f32 = 10.0;

struct Color([u8; 3]);

impl Argument for Color {
    fn parse(value: Json, _: &Content) -> Result<Self, String> {
        let [_, red, green, blue] = parse_color(&value)
            .ok_or_else(|| {
                format!("{value} is no colour; write it as \"#ff8800\" or (255, 136, 0)")
            })?
            .to_be_bytes();
        Ok(Self([red, green, blue]))
    }
}

struct Strength(f32);

impl Argument for Strength {
    fn parse(value: Json, _: &Content) -> Result<Self, String> {
        let strength = value.as_f64().map(|strength| strength as f32);
        let strength = strength.filter(|strength| (0.0..=STRONGEST_SHAKE).contains(strength));
        strength.map(Self).ok_or_else(|| {
            format!("{value} is no strength; give a number from 0 to {STRONGEST_SHAKE}")
        })
    }
}

pub fn declare(calls: &mut CallTable) {
    calls.add("tint", WRITERS, |context, (color, fade): (Option<Color>, Seconds)| {
        context.story.set_tint(color.map(|color| color.0));
        context.exchange.effects.push(Effect::TintFade(fade.ticks()));
        Ok(())
    });
    calls.add("shake", PERFORMERS, |context, (length, Strength(strength)): (Seconds, _)| {
        context.exchange.effects.push(Effect::Shake(length.ticks(), strength));
        Ok(())
    });
    calls.add("cross_fade", WRITERS, |context, length: Seconds| {
        context.dissolve(length.ticks());
        Ok(())
    });
}
