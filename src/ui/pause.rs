//! The pause menu, with its pages for saving and loading, and the screen at the end of a game.

use glam::{Vec2, Vec4};

use super::widget::{BRASS, FAINT, PAPER, Painter, Press, Widget};
use super::{Errand, Intent, QUICK_SLOT, Screen, Slot};
use crate::frame::{Picture, Shared, Sprite};
use crate::geometry::rect::Rect;

const NUMBERED_SLOTS: usize = 8;
const COLUMNS: usize = 4;
const MOST_CARDS: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub enum Page {
    Main,
    /// With the slot that one more click will overwrite.
    Save(Option<String>),
    Load,
}

fn ask(errand: Errand) -> Press {
    Press::Intent(Intent::Ask(errand))
}

/// Dims the game and puts a heading over it, `height` layout pixels above the middle.
fn backdrop(heading: &str, height: f32, painter: &mut Painter) -> Widget {
    let (screen, unit) = (painter.screen, painter.unit);
    let heading =
        painter.text(heading, 60.0, 1700.0 * unit, true).centered(screen.center() - Vec2::Y * height * unit, BRASS);
    Widget { sprites: vec![Sprite::fill(screen, Vec4::new(0.04, 0.03, 0.07, 0.84)), heading], ..Widget::default() }
}

fn column(heading: &str, buttons: Vec<(&str, Press)>, painter: &mut Painter) -> Vec<Widget> {
    let (center, unit) = (painter.screen.center(), painter.unit);
    let top = 38.0 * buttons.len() as f32;
    let mut widgets = vec![backdrop(heading, top + 70.0, painter)];
    for (index, (text, press)) in buttons.into_iter().enumerate() {
        let place =
            Rect::centered(center + Vec2::Y * (76.0 * index as f32 + 60.0 - top) * unit, Vec2::new(400.0, 68.0) * unit);
        widgets.push(painter.button(place, text, press));
    }
    widgets
}

pub fn ending(screen: &Screen, painter: &mut Painter) -> Vec<Widget> {
    let mut widgets =
        column("The End", vec![("Load", Press::Page(Some(Page::Load))), ("Quit", ask(Errand::Quit))], painter);
    let above = painter.screen.center() - Vec2::Y * 215.0 * painter.unit;
    widgets[0].sprites.push(painter.text(screen.title, 32.0, 1700.0 * painter.unit, true).centered(above, FAINT));
    widgets
}

pub fn layout(page: &Page, slots: &[Slot], screen: &Screen, painter: &mut Painter) -> Vec<Widget> {
    let turn_to = |page| Press::Page(Some(page));
    match page {
        Page::Main => {
            let buttons = vec![
                ("Resume", Press::Page(None)),
                ("Save", turn_to(Page::Save(None))),
                ("Load", turn_to(Page::Load)),
                ("Quit", ask(Errand::Quit)),
            ];
            column(screen.title, buttons, painter)
        }
        Page::Save(doomed) => {
            let card = |number: usize| {
                let name = number.to_string();
                let slot = slots.iter().find(|slot| slot.name == name);
                let is_doomed = doomed.as_ref() == Some(&name);
                let press = if slot.is_none() || is_doomed {
                    ask(Errand::Save(name.clone()))
                } else {
                    turn_to(Page::Save(Some(name.clone())))
                };
                let shown =
                    slot.cloned().unwrap_or(Slot { name, caption: "Empty".into(), chapter: None, thumbnail: None });
                (if is_doomed { Slot { caption: "Click again to replace it".into(), ..shown } } else { shown }, press)
            };
            cards("Save", (1..=NUMBERED_SLOTS).map(card).collect(), painter)
        }
        Page::Load => {
            let shown = slots.iter().take(MOST_CARDS).map(|slot| (slot.clone(), ask(Errand::Load(slot.name.clone()))));
            cards(if slots.is_empty() { "Nothing is saved yet" } else { "Load" }, shown.collect(), painter)
        }
    }
}

fn cards(heading: &str, cards: Vec<(Slot, Press)>, painter: &mut Painter) -> Vec<Widget> {
    let (center, unit) = (painter.screen.center(), painter.unit);
    let cell = Vec2::new(360.0, 280.0);
    let grid = Vec2::new(cards.len().min(COLUMNS) as f32, cards.len().div_ceil(COLUMNS) as f32) * cell;
    let mut widgets = vec![backdrop(heading, grid.y / 2.0 + 55.0, painter)];
    for (index, (slot, press)) in cards.into_iter().enumerate() {
        let corner = Vec2::new((index % COLUMNS) as f32, (index / COLUMNS) as f32) * cell - grid / 2.0;
        let place = Rect::at(center + (corner + 6.0) * unit, (cell - 12.0) * unit);
        let window = Rect::at(place.min + 14.0 * unit, Vec2::new(320.0, 180.0) * unit);
        let name = match slot.name.as_str() {
            QUICK_SLOT => "Quick save".to_owned(),
            name if name.starts_with("auto") => "Autosave".to_owned(),
            name => format!("Slot {name}"),
        };
        let name = slot.chapter.as_ref().map_or(name.clone(), |chapter| format!("{name} · {chapter}"));
        let mut sprites = vec![
            painter.border(place, BRASS.with_w(0.4)),
            Sprite::fill(window.grown(0.0), Vec4::new(1.0, 1.0, 1.0, 0.05)),
        ];
        sprites
            .extend(slot.thumbnail.map(|image| {
                Sprite::new(Picture::Made(Shared(image.clone())), window.letterbox(image.size.as_vec2()))
            }));
        for (text, size, drop, color) in [(name, 23.0, 22.0, PAPER), (slot.caption, 20.0, 52.0, FAINT)] {
            let text = if text.chars().count() > 28 { text.chars().take(27).chain(['…']).collect() } else { text };
            sprites.push(
                painter
                    .text(&text, size, 600.0 * unit, true)
                    .centered(Vec2::new(window.center().x, window.max.y + drop * unit), color),
            );
        }
        widgets.push(painter.pressable(place, sprites, press));
    }
    let back = Rect::centered(center + Vec2::Y * (grid.y / 2.0 + 50.0) * unit, Vec2::new(260.0, 64.0) * unit);
    widgets.push(painter.button(back, "Back", Press::Page(Some(Page::Main))));
    widgets
}
