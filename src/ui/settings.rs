//! What the pages of options show, and what left and right do to each setting.

use serde_json::{Value as Json, json};

use super::command::{Command, SettingsTab};
use super::input::{BINDINGS, KeyBinding};
use super::options::QualityChoice;
use super::options::{Options, Setting, TEXT_SIZES, TEXT_SPEEDS};
use crate::content::Content;
use crate::content::language_tag::own_name;

pub const NOTCHES: i32 = 10;

const TABS: [(SettingsTab, &str); 4] = [
    (SettingsTab::Sound, "Sound"),
    (SettingsTab::Text, "Text"),
    (SettingsTab::Display, "Display"),
    (SettingsTab::Keys, "Keys"),
];

/// A setting's place among the options.
enum OptionField<'a> {
    Volume(&'a mut u32),
    Switch(&'a mut bool),
    Share(&'a mut u32, &'static [u32]),
    Quality(&'a mut QualityChoice),
    /// With the language in use, and those on offer.
    Language(&'a mut Option<String>, &'a str, Vec<&'a str>),
}

impl Setting {
    fn slot<'a>(
        self,
        options: &'a mut Options,
        content: &'a Content,
    ) -> (&'static str, OptionField<'a>) {
        let [text, voice] = [&content.locale.reading.text, &content.locale.reading.voice]
            .map(|code| code.as_deref().unwrap_or_default());
        let languages = content.languages.iter().map(String::as_str).collect();
        match self {
            Self::Music => ("Music", OptionField::Volume(&mut options.music)),
            Self::Ambience => ("Ambience", OptionField::Volume(&mut options.ambience)),
            Self::Effects => ("Effects", OptionField::Volume(&mut options.effects)),
            Self::Voice => ("Voices", OptionField::Volume(&mut options.voice)),
            Self::VoiceLanguage => (
                "Language of voices",
                OptionField::Language(
                    &mut options.voice_language,
                    voice,
                    content.voice_languages(),
                ),
            ),
            Self::SelfVoicing => ("Read aloud", OptionField::Switch(&mut options.self_voicing)),
            Self::TextLanguage => (
                "Language of text",
                OptionField::Language(&mut options.text_language, text, languages),
            ),
            Self::Subtitles => ("Subtitles", OptionField::Switch(&mut options.subtitles)),
            Self::TextSize => {
                ("Text size", OptionField::Share(&mut options.text_size, &TEXT_SIZES))
            }
            Self::TextSpeed => {
                ("Text speed", OptionField::Share(&mut options.text_speed, &TEXT_SPEEDS))
            }
            Self::FullScreen => ("Full screen", OptionField::Switch(&mut options.full_screen)),
            Self::HighContrast => {
                ("High contrast", OptionField::Switch(&mut options.high_contrast))
            }
            Self::ReducedMotion => {
                ("Reduced motion", OptionField::Switch(&mut options.reduced_motion))
            }
            Self::Quality => ("Quality", OptionField::Quality(&mut options.quality)),
            Self::SmoothEdges => ("Smooth edges", OptionField::Switch(&mut options.smooth_edges)),
        }
    }

    /// A volume stops at its ends, and all else goes round.
    pub fn adjust(self, by: i32, options: &mut Options, content: &Content) {
        let beside =
            |at: usize, count: usize| (at as i32 + by).rem_euclid(count.max(1) as i32) as usize;
        match self.slot(options, content).1 {
            OptionField::Volume(volume) => {
                *volume = ((*volume as i32 / NOTCHES + by).clamp(0, NOTCHES) * NOTCHES) as u32
            }
            OptionField::Switch(is_on) => *is_on ^= true,
            OptionField::Share(share, steps) => {
                *share = steps[beside(steps.partition_point(|step| step < share), steps.len())]
            }
            OptionField::Quality(quality) => {
                *quality = QualityChoice::ALL[beside(*quality as usize, QualityChoice::ALL.len())].0
            }
            OptionField::Language(chosen, now, codes) => {
                let at = codes.iter().position(|code| *code == now).unwrap_or(0);
                *chosen = codes.get(beside(at, codes.len())).map(|code| (*code).to_owned());
            }
        }
    }
}

pub fn view_data(
    tab: SettingsTab,
    waiting: Option<&KeyBinding>,
    options: &Options,
    content: &Content,
) -> Json {
    use Setting::*;
    let words = &content.locale.translations;
    let settings: &[Setting] = match tab {
        SettingsTab::Sound if content.voice_languages().is_empty() => {
            &[Music, Ambience, Effects, Voice, SelfVoicing]
        }
        SettingsTab::Sound => &[Music, Ambience, Effects, Voice, VoiceLanguage, SelfVoicing],
        SettingsTab::Text => &[TextLanguage, Subtitles, TextSize, TextSpeed],
        SettingsTab::Display => {
            &[FullScreen, HighContrast, ReducedMotion, SmoothEdges, Setting::Quality]
        }
        SettingsTab::Keys => &[],
    };
    let mut rows: Vec<_> =
        settings.iter().map(|&setting| setting_row(setting, options, content)).collect();
    let button = |id: &str, text: &str, value: &str, command: Command| {
        json!({ "id": id, "text": words.menu(text), "value": value, "command": command.for_view(),
                "level": null, "less": null, "more": null })
    };
    if tab == SettingsTab::Keys {
        for binding in
            BINDINGS.iter().filter(|binding| content.has_rewind || binding.name != "rewind")
        {
            let key = if waiting == Some(binding) {
                words.menu("Press a key…")
            } else {
                options.key_of(binding).0
            };
            rows.push(button(binding.name, binding.label, key, Command::Bind(binding.name.into())));
        }
        rows.push(button("reset", "Reset the keys", "", Command::ResetKeys));
    }

    let beside = |by: usize| Command::Tab(TABS[(tab as usize + by) % TABS.len()].0).for_view();
    let tabs = TABS.map(|(other, text)| {
        json!({ "id": other, "text": words.menu(text), "is_open": other == tab,
                "command": Command::Tab(other).for_view() })
    });
    json!({ "tabs": tabs, "previous_tab": beside(TABS.len() - 1), "next_tab": beside(1), "settings": rows })
}

fn setting_row(setting: Setting, options: &Options, content: &Content) -> Json {
    let (words, mut options) = (&content.locale.translations, options.clone());
    let (label, field) = setting.slot(&mut options, content);
    let level = if let OptionField::Volume(volume) = &field {
        Some(**volume as i32 / NOTCHES)
    } else {
        None
    };
    let value = match field {
        OptionField::Volume(share) | OptionField::Share(share, _) => format!("{share}%"),
        OptionField::Switch(is_on) => words.menu(if *is_on { "On" } else { "Off" }).to_owned(),
        OptionField::Quality(quality) => {
            words.menu(QualityChoice::ALL[*quality as usize].1).to_owned()
        }
        OptionField::Language(_, code, _) => Some(own_name(code))
            .filter(|name| {
                !name.contains(|letter| content.locale.coverage.missing.contains(&letter))
            })
            .unwrap_or(code.to_owned()),
    };
    let [less, more] = [-1, 1].map(|by| Command::Adjust(setting, by).for_view());
    json!({ "id": setting, "text": words.menu(label), "value": value, "command": more, "level": level,
            "set_level": Command::Volume(setting).for_view(), "less": less, "more": more })
}
