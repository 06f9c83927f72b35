//! The pages for saving and loading: a grid of cards with thumbnails.

use glam::Vec2;

use super::{ask, scroll_bar};
use crate::frame::{Picture, Shared, Sprite};
use crate::geometry::rect::Rect;
use crate::ui::painter::{Painter, TextSpec};
use crate::ui::widget::{FocusState, Press, Widget};
use crate::ui::{QUICK_SLOT, SaveSlot, ShellRequest};

pub const COLUMNS: usize = 4;
const ROWS: usize = 2;
const NUMBERED_SLOTS: usize = 24;

struct SlotCard<'a> {
    name: String,
    slot: Option<&'a SaveSlot>,
    is_doomed: bool,
    press: Press,
}

pub fn for_saving(
    slots: &[SaveSlot],
    doomed: Option<&String>,
    body: Rect,
    view: &mut FocusState,
    painter: &mut Painter,
) -> Vec<Widget> {
    let card = |name: String| SlotCard {
        slot: slots.iter().find(|slot| slot.name == name),
        is_doomed: doomed == Some(&name),
        press: Press::Slot(name.clone()),
        name,
    };
    grid((1..=NUMBERED_SLOTS).map(|number| card(number.to_string())).collect(), body, view, painter)
}

pub fn for_loading(
    slots: &[SaveSlot],
    body: Rect,
    view: &mut FocusState,
    painter: &mut Painter,
) -> Vec<Widget> {
    if slots.is_empty() {
        return vec![Widget::plain(vec![painter.centered(
            &painter.word("Nothing is saved yet."),
            TextSpec::text(34.0),
            body,
            painter.colors.faint,
        )])];
    }
    let cards = slots.iter().map(|slot| SlotCard {
        name: slot.name.clone(),
        slot: Some(slot),
        is_doomed: false,
        press: ask(ShellRequest::Load(slot.name.clone())),
    });
    grid(cards.collect(), body, view, painter)
}

/// Its name, its chapter, and its time or what else there is to say.
fn captions(card: &SlotCard, painter: &Painter) -> [String; 3] {
    let name = match card.name.as_str() {
        QUICK_SLOT => painter.word("Quick save"),
        name if name.starts_with("auto") => painter.word("Autosave"),
        name => painter.words.menu_with("Slot {number}", &[("number", name)]),
    };
    let state = match card.slot {
        _ if card.is_doomed => painter.word("Choose again to replace it"),
        Some(slot) => slot.time.clone().unwrap_or_else(|| painter.word("Cannot be read")),
        None => painter.word("Empty"),
    };
    [
        name,
        card.slot.map(|slot| painter.words.name(&slot.place).to_owned()).unwrap_or_default(),
        state,
    ]
}

fn grid(
    cards: Vec<SlotCard>,
    body: Rect,
    view: &mut FocusState,
    painter: &mut Painter,
) -> Vec<Widget> {
    let (unit, colors) = (painter.unit, painter.colors);
    // The view scrolls by rows, each of which stands for whichever of its cards has the focus.
    let stand_in = |row: &[SlotCard]| {
        row.iter()
            .find(|card| Some(&card.press) == view.focus.as_ref())
            .unwrap_or(&row[0])
            .press
            .clone()
    };
    let rows: Vec<_> = cards.chunks(COLUMNS).map(stand_in).collect();
    let shown = view.window(&rows, ROWS as f32, |_| 1.0);
    let cell = body.size() / Vec2::new(COLUMNS as f32, ROWS as f32);
    let mut widgets = Vec::new();
    for (index, card) in cards.into_iter().enumerate() {
        let texts = captions(&card, painter);
        let name =
            texts.iter().filter(|text| !text.is_empty()).cloned().collect::<Vec<_>>().join(", ");
        if !shown.contains(&(index / COLUMNS)) {
            widgets.push(Widget::out_of_view(card.press, name));
            continue;
        }
        let place = Rect::at(
            body.min
                + Vec2::new((index % COLUMNS) as f32, (index / COLUMNS - shown.start) as f32)
                    * cell,
            cell,
        )
        .grown(-5.0 * unit);
        let window = Rect::at(
            place.min + 14.0 * unit,
            Vec2::new(place.size().x - 28.0 * unit, 192.0 * unit),
        )
        .grown(0.0);
        let mut sprites = vec![Sprite::fill(window, colors.text.with_w(0.07))];
        let thumbnail = card.slot.and_then(|slot| slot.thumbnail.as_ref());
        sprites.extend(thumbnail.map(|image| {
            Sprite::new(
                Picture::Made(Shared(image.clone())),
                window.letterbox(image.size.as_vec2()),
            )
        }));
        let (mut top, last) =
            (window.max.y + 4.0 * unit, if card.is_doomed { colors.accent } else { colors.faint });
        for (text, (size, height, color)) in texts.iter().zip([
            (26.0, 44.0, colors.text),
            (22.0, 37.0, colors.faint),
            (22.0, 37.0, last),
        ]) {
            if !text.is_empty() {
                sprites.push(painter.centered(
                    text,
                    TextSpec::text(size),
                    Rect::at(window.min.with_y(top), window.size().with_y(height * unit)),
                    color,
                ));
                top += height * unit;
            }
        }
        widgets.push(painter.pressable(place, sprites, card.press).named(name));
    }
    widgets.extend(scroll_bar(body, &shown, rows.len(), painter));
    widgets
}
