//! A line while it is being spoken.

use std::sync::Arc;

use super::face::Mouth;
use crate::content::cutscene::SpeechStyle;
use crate::content::lips::LipShape;
use crate::content::voice::{SECONDS_PER_LETTER, Voice, is_radio, line_ticks};
use crate::content::{Content, TICK};

#[derive(Clone)]
pub struct SpokenLine {
    pub actor: String,
    pub text: String,
    pub style: SpeechStyle,
    pub voice: Option<Arc<Voice>>,
    pub is_radio: bool,
    /// No other line has the same.
    pub serial: u64,
    pub elapsed: u32,
    pub ticks: u32,
}

impl SpokenLine {
    pub fn new(content: &Content, actor: &str, text: &str, id: &str, serial: u64) -> Self {
        let voice = content.voice(id).cloned();
        let (ticks, is_radio) =
            (line_ticks(text, voice.as_deref(), content.locale.reading.pace), is_radio(id));
        Self {
            actor: actor.to_owned(),
            text: text.to_owned(),
            style: SpeechStyle::Subtitle,
            voice,
            is_radio,
            serial,
            elapsed: 0,
            ticks,
        }
    }

    /// By Rhubarb's file, else by the letters as the voice spreads them out, else by the letters
    /// alone.
    pub fn mouth(&self) -> Mouth {
        let full = |shape: Option<LipShape>| Mouth {
            opening: shape.map_or(0.0, LipShape::opening),
            shape: shape.map(|shape| (shape, 1.0)),
        };
        let Some(voice) = &self.voice else {
            let place = (self.elapsed as f32 * TICK / SECONDS_PER_LETTER) as usize;
            return full(
                self.text.chars().nth(place).and_then(|letter| LipShape::of_letter(letter, place)),
            );
        };
        if let Some(cues) = &voice.lips {
            return full(
                cues.iter().rfind(|(tick, _)| *tick <= self.elapsed).and_then(|(_, shape)| *shape),
            );
        }
        let opening = |level: &u8| (f32::from(*level) / 170.0 - 0.1).clamp(0.0, 1.0);
        let voiced = |levels: &[u8]| levels.iter().filter(|level| opening(level) > 0.0).count();
        let Some(now) =
            voice.loudness.get(self.elapsed as usize).map(opening).filter(|now| *now > 0.0)
        else {
            return Mouth::default();
        };
        let shapes: Vec<_> = self
            .text
            .chars()
            .enumerate()
            .filter_map(|(place, letter)| LipShape::of_letter(letter, place))
            .collect();
        let shape = shapes.get(
            voiced(&voice.loudness[..self.elapsed as usize]) * shapes.len()
                / voiced(&voice.loudness),
        );
        Mouth {
            opening: now,
            shape: Some((*shape.unwrap_or(&LipShape::Wide), (0.4 + now).min(1.0))),
        }
    }
}
