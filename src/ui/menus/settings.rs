//! The pages of options, and what left and right do to each setting.

use glam::Vec2;

use super::{MenuData, MenuPage, scroll_bar};
use crate::content::Content;
use crate::content::language_tag::own_name;
use crate::frame::{Quality, Sprite};
use crate::geometry::rect::Rect;
use crate::ui::art::Icon;
use crate::ui::input::{BINDINGS, KeyBinding};
use crate::ui::options::{Options, Setting, TEXT_SIZES, TEXT_SPEEDS};
use crate::ui::painter::{Painter, TextSpec};
use crate::ui::widget::{FocusState, Press, Widget};

const NOTCHES: i32 = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SettingsTab {
    Sound,
    Text,
    Display,
    Keys,
}

const TABS: [(SettingsTab, &str); 4] = [
    (SettingsTab::Sound, "Sound"),
    (SettingsTab::Text, "Text"),
    (SettingsTab::Display, "Display"),
    (SettingsTab::Keys, "Keys"),
];

impl SettingsTab {
    pub fn beside(self, by: i32) -> Self {
        TABS[(self as i32 + by).rem_euclid(TABS.len() as i32) as usize].0
    }
}

/// A setting's place among the options.
enum OptionField<'a> {
    Volume(&'a mut u32),
    Switch(&'a mut bool),
    Share(&'a mut u32, &'static [u32]),
    Quality(&'a mut Quality),
    /// With the language in use, and those on offer.
    Language(&'a mut Option<String>, &'a str, Vec<&'a str>),
}

impl Setting {
    fn slot<'a>(
        self,
        options: &'a mut Options,
        content: &'a Content,
    ) -> Option<(&'static str, OptionField<'a>)> {
        let [text, voice] = [&content.locale.reading.text, &content.locale.reading.voice]
            .map(|code| code.as_deref().unwrap_or_default());
        let languages = content.languages.iter().map(String::as_str).collect();
        Some(match self {
            Self::Tabs => return None,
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
        })
    }

    /// A volume stops at its ends, and all else goes round.
    pub fn adjust(self, by: i32, options: &mut Options, content: &Content) {
        let beside =
            |at: usize, count: usize| (at as i32 + by).rem_euclid(count.max(1) as i32) as usize;
        match self.slot(options, content).map(|(_, slot)| slot) {
            Some(OptionField::Volume(volume)) => {
                *volume = ((*volume as i32 / NOTCHES + by).clamp(0, NOTCHES) * NOTCHES) as u32
            }
            Some(OptionField::Switch(is_on)) => *is_on ^= true,
            Some(OptionField::Share(share, steps)) => {
                *share = steps[beside(steps.partition_point(|step| step < share), steps.len())]
            }
            Some(OptionField::Quality(quality)) => {
                *quality = Quality::ALL[beside(*quality as usize, Quality::ALL.len())]
            }
            Some(OptionField::Language(chosen, now, codes)) => {
                let at = codes.iter().position(|code| *code == now).unwrap_or(0);
                *chosen = codes.get(beside(at, codes.len())).map(|code| (*code).to_owned());
            }
            None => {}
        }
    }
}

pub fn layout(
    tab: SettingsTab,
    waiting: Option<&KeyBinding>,
    menu_data: &MenuData,
    body: Rect,
    view: &mut FocusState,
    painter: &mut Painter,
) -> Vec<Widget> {
    use Setting::*;
    let (unit, content) = (painter.unit, menu_data.screen.content);
    let mut widgets = tabs(tab, Rect::at(body.min, body.size().with_y(70.0 * unit)), painter);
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
    let mut presses: Vec<_> = settings.iter().copied().map(Press::Row).collect();
    presses.extend(
        BINDINGS
            .iter()
            .map(Press::Bind)
            .chain([Press::ResetKeys])
            .filter(|_| tab == SettingsTab::Keys),
    );
    let (list, height) = (
        Rect { min: body.min + Vec2::Y * 92.0 * unit, ..body },
        (73.0 * painter.text_unit.max(unit)).max(painter.finger),
    );
    let shown = view.window(&presses, list.size().y, |_| height);
    for (index, press) in presses.iter().enumerate() {
        let mut options = menu_data.options.clone();
        let (label, slot, value) = match press {
            Press::Row(setting) => setting.slot(&mut options, content).map_or(
                ("Menu", None, String::new()),
                |(label, slot)| {
                    let value = describe(&slot, content, painter);
                    (label, Some((*setting, slot)), value)
                },
            ),
            Press::Bind(binding) if waiting == Some(binding) => {
                (binding.label, None, painter.word("Press a key…"))
            }
            Press::Bind(binding) => {
                (binding.label, None, menu_data.options.key_of(binding).0.to_owned())
            }
            _ => ("Reset the keys", None, String::new()),
        };
        let label = painter.word(label);
        let name = if value.is_empty() { label.clone() } else { format!("{label}: {value}") };
        if !shown.contains(&index) {
            widgets.push(Widget::out_of_view(press.clone(), name));
            continue;
        }
        let place = Rect::at(
            list.min + Vec2::Y * height * (index - shown.start) as f32,
            list.size().with_y(height - 4.0 * unit),
        );
        let left = Rect {
            min: place.min + Vec2::X * 28.0 * unit,
            max: place.max.with_x(place.center().x + 40.0 * unit),
        };
        let right = Rect {
            min: place.min.with_x(left.max.x + 16.0 * unit),
            max: place.max - Vec2::X * 12.0 * unit,
        };
        let mut sprites =
            vec![painter.leading(&label, TextSpec::text(33.0), left, painter.colors.text)];
        if !value.is_empty() && !matches!(slot, Some((_, OptionField::Volume(_)))) {
            let between = Rect::centered(right.center(), right.size() - Vec2::X * 130.0 * unit);
            sprites.push(painter.centered(
                &value,
                TextSpec::text(33.0),
                between,
                painter.colors.accent,
            ));
        }
        widgets.push(painter.pressable(place, sprites, press.clone()).named(name));
        widgets.extend(
            slot.into_iter().flat_map(|(setting, slot)| controls(setting, &slot, right, painter)),
        );
    }
    widgets.extend(scroll_bar(list, &shown, presses.len(), painter));
    widgets
}

fn describe(slot: &OptionField, content: &Content, painter: &Painter) -> String {
    match slot {
        OptionField::Volume(share) | OptionField::Share(share, _) => format!("{share}%"),
        OptionField::Switch(is_on) => painter.word(if **is_on { "On" } else { "Off" }),
        OptionField::Quality(quality) => painter.word(quality.pick(["Low", "Medium", "High"])),
        OptionField::Language(_, code, _) => Some(own_name(code))
            .filter(|name| {
                !name.contains(|letter| content.locale.coverage.missing.contains(&letter))
            })
            .unwrap_or((*code).to_owned()),
    }
}

fn tabs(open: SettingsTab, place: Rect, painter: &mut Painter) -> Vec<Widget> {
    let (unit, cell) = (painter.unit, place.size() / Vec2::new(TABS.len() as f32, 1.0));
    let mut widgets = Vec::new();
    for (index, (tab, label)) in TABS.into_iter().enumerate() {
        let place = Rect::at(place.min + Vec2::X * cell.x * index as f32, cell);
        let mut button =
            painter.button(place, &painter.word(label), Press::Turn(MenuPage::Options(tab, None)));
        let name = button.name.take();
        let (color, width) = if tab == open {
            (painter.colors.accent, 4.0)
        } else {
            (painter.colors.text.with_w(0.18), 1.0)
        };
        if tab == open {
            button.sprites[0].tint = color;
            widgets.push(Widget {
                glow: button.glow.clone(),
                press: Some(Press::Row(Setting::Tabs)),
                name,
                ..Widget::default()
            });
        }
        button.sprites.push(Sprite::fill(
            Rect::at(place.min.with_y(place.max.y + 4.0 * unit), cell.with_y(width * unit))
                .grown(0.0),
            color,
        ));
        widgets.push(button);
    }
    widgets
}

/// The arrows of a setting and, for a volume, its notches.
fn controls(
    setting: Setting,
    slot: &OptionField,
    place: Rect,
    painter: &mut Painter,
) -> Vec<Widget> {
    let (unit, side) = (painter.unit, 60.0 * painter.unit);
    let icons = if painter.is_right_to_left {
        [Icon::Right, Icon::Left]
    } else {
        [Icon::Left, Icon::Right]
    };
    let mut arrow = |x: f32, icon, by| {
        painter.icon_button(
            Rect::centered(place.center().with_x(x), Vec2::splat(side)),
            icon,
            Press::Adjust(setting, by),
        )
    };
    let mut widgets = vec![
        arrow(place.min.x + side / 2.0, icons[0], -1),
        arrow(place.max.x - side / 2.0, icons[1], 1),
    ];
    if let OptionField::Volume(volume) = slot {
        let (level, pitch) =
            (**volume as i32 / NOTCHES, (place.size().x - 2.4 * side) / NOTCHES as f32);
        for notch in 1..=NOTCHES {
            let place = Rect::at(
                place.min + Vec2::X * (1.2 * side + pitch * (notch - 1) as f32),
                place.size().with_x(pitch),
            );
            let color = if notch <= level {
                painter.colors.accent
            } else {
                painter.colors.text.with_w(0.18)
            };
            let sprites = vec![painter.fill(
                Rect::centered(place.center(), Vec2::new(pitch - 10.0 * unit, 14.0 * unit)),
                color,
            )];
            widgets.push(Widget {
                place,
                sprites,
                press: Some(Press::Adjust(setting, notch - level)),
                ..Widget::default()
            });
        }
    }
    widgets
}
