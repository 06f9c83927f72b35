//! A line while it is being spoken.

use std::sync::Arc;

use crate::content::cutscene::SpeechStyle;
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

    /// How far open the speaker's mouth is, from 0 to 1: by the voice's loudness, else by the
    /// letters.
    pub fn mouth(&self) -> f32 {
        if let Some(voice) = &self.voice {
            return voice
                .loudness
                .get(self.elapsed as usize)
                .map_or(0.0, |&level| (f32::from(level) / 170.0 - 0.1).clamp(0.0, 1.0));
        }
        let index = (self.elapsed as f32 * TICK / SECONDS_PER_LETTER) as usize;
        match self
            .text
            .chars()
            .nth(index)
            .filter(|letter| letter.is_alphanumeric())
            .map(|letter| letter.to_ascii_lowercase())
        {
            None | Some('m' | 'b' | 'p') => 0.0,
            Some('a' | 'o') => 1.0,
            Some('e' | 'i' | 'u' | 'y') => 0.7,
            // In other scripts the vowels are not known, so the mouth keeps a rhythm of syllables.
            Some(letter) if !letter.is_ascii() => [0.2, 1.0, 0.6][index % 3],
            Some(_) => 0.25,
        }
    }
}
