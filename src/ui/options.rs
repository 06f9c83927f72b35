//! The player's options. Each key of their file stands alone: one that is wrong costs no other, and
//! one that a later version has added is kept.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::input::{BINDINGS, Key, KeyBinding, KeyCommand};
use crate::content::language::LanguageSettings;
use crate::content::problem::unknown;
use crate::frame::Quality;

/// In per cent.
pub const TEXT_SIZES: [u32; 5] = [85, 100, 115, 130, 150];
pub const TEXT_SPEEDS: [u32; 6] = [35, 50, 75, 100, 150, 200];
/// A speech service is slower than the eye.
const PACE_ALOUD: f32 = 1.4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Options {
    /// Volumes, in per cent.
    pub music: u32,
    pub ambience: u32,
    pub effects: u32,
    pub voice: u32,
    /// None follows the system's language, and for voices the text's.
    pub text_language: Option<String>,
    pub voice_language: Option<String>,
    pub self_voicing: bool,
    /// Off, a line that has a voice is not written out.
    pub subtitles: bool,
    pub text_size: u32,
    pub text_speed: u32,
    pub full_screen: bool,
    pub high_contrast: bool,
    pub reduced_motion: bool,
    /// Off, actors go without anti-aliasing.
    pub smooth_edges: bool,
    pub quality: QualityChoice,
    /// The key of each command that has not its usual one.
    pub keys: BTreeMap<String, String>,
    #[serde(flatten)]
    others: BTreeMap<String, Json>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            music: 100,
            ambience: 100,
            effects: 100,
            voice: 100,
            text_language: None,
            voice_language: None,
            self_voicing: false,
            subtitles: true,
            text_size: 100,
            text_speed: 100,
            full_screen: false,
            high_contrast: false,
            reduced_motion: false,
            smooth_edges: true,
            quality: QualityChoice::Auto,
            keys: BTreeMap::new(),
            others: BTreeMap::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum QualityChoice {
    Auto,
    Low,
    Medium,
    High,
}

impl QualityChoice {
    /// Each with its name in the menus, and its level unless that follows the machine.
    pub const ALL: [(Self, &str, Option<Quality>); 4] = [
        (Self::Auto, "Automatic", None),
        (Self::Low, "Low", Some(Quality::Low)),
        (Self::Medium, "Medium", Some(Quality::Medium)),
        (Self::High, "High", Some(Quality::High)),
    ];

    pub fn fixed(self) -> Option<Quality> {
        Self::ALL[self as usize].2
    }
}

/// A row of the pages of options.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Setting {
    Music,
    Ambience,
    Effects,
    Voice,
    VoiceLanguage,
    SelfVoicing,
    TextLanguage,
    Subtitles,
    TextSize,
    TextSpeed,
    FullScreen,
    HighContrast,
    ReducedMotion,
    SmoothEdges,
    Quality,
}

impl Options {
    /// Also gives what was wrong. None if the text is no JSON object at all.
    pub fn from_text(text: &str) -> Option<(Self, Vec<String>)> {
        let (mut options, mut faults, known) =
            (Self::default(), Vec::new(), json!(Self::default()));
        for (name, value) in serde_json::from_str::<BTreeMap<String, Json>>(text).ok()? {
            match known.get(&name) {
                Some(_) => faults.extend(options.set(&name, value).err()),
                None => drop(options.others.insert(name, value)),
            }
        }
        Some((options, faults))
    }

    pub fn set(&mut self, name: &str, value: Json) -> Result<(), String> {
        let mut all = json!(self);
        let names = || {
            json!(Self::default())
                .as_object()
                .into_iter()
                .flat_map(|all| all.keys().cloned())
                .collect::<Vec<_>>()
        };
        *all.get_mut(name).ok_or_else(|| unknown("option", name, names()))? = value.clone();
        let changed = serde_json::from_value::<Self>(all).ok().filter(Self::is_sound);
        *self = changed.ok_or_else(|| format!("the option `{name}` cannot be {value}"))?;
        Ok(())
    }

    fn is_sound(&self) -> bool {
        let is_code = |code: &String| {
            code.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_@.".contains(letter))
        };
        [self.music, self.ambience, self.effects, self.voice].iter().all(|volume| *volume <= 100)
            && (50..=200).contains(&self.text_size)
            && (10..=400).contains(&self.text_speed)
            && self.text_language.iter().chain(&self.voice_language).all(is_code)
    }

    pub fn reading(&self) -> LanguageSettings {
        let pace =
            100.0 / self.text_speed as f32 * if self.self_voicing { PACE_ALOUD } else { 1.0 };
        LanguageSettings {
            text: self.text_language.clone(),
            voice: self.voice_language.clone(),
            pace,
        }
    }

    pub fn key_of(&self, binding: &KeyBinding) -> Key {
        self.keys.get(binding.name).and_then(|name| Key::named(name)).unwrap_or(binding.usual)
    }

    pub fn command_of(&self, key: Key) -> Option<KeyCommand> {
        key.fixed_command().or_else(|| {
            BINDINGS
                .iter()
                .find(|binding| self.key_of(binding) == key)
                .map(|binding| binding.command)
        })
    }

    /// A command that had the key takes this one's old key, so none is ever left without.
    pub fn bind(&mut self, binding: &KeyBinding, key: Key) {
        let swapped = BINDINGS
            .iter()
            .find(|other| self.key_of(other) == key)
            .map(|other| (other, self.key_of(binding)));
        for (binding, key) in swapped.into_iter().chain([(binding, key)]) {
            self.keys.remove(binding.name);
            if key != binding.usual {
                self.keys.insert(binding.name.to_owned(), key.0.to_owned());
            }
        }
    }
}
