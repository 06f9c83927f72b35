//! What is over the scene during play: the inventory bar, dialog menus, names and the cursor.

use glam::{Vec2, Vec4};

use super::widget::{BRASS, FAINT, PAPER, Painter, Press, Widget};
use super::{Cursor, Intent, Screen};
use crate::content::Item;
use crate::frame::{Picture, Sprite};
use crate::geometry::rect::Rect;
use crate::story::step::Choice;

const ITEMS_IN_VIEW: usize = 12;
const OPTIONS_IN_VIEW: usize = 6;

pub fn safe_area(painter: &Painter) -> Rect {
    painter.screen.grown(-20.0 * painter.unit)
}

/// Moves a place up, or failing that down, until it covers none of those taken.
pub fn make_room(mut place: Rect, taken: &mut Vec<Rect>, within: Rect) -> Rect {
    place = place.kept_in(within);
    let mut goes_up = true;
    for _ in 0..2 * taken.len() + 1 {
        let Some(other) = taken.iter().find(|other| other.intersection(place).is_some()) else { break };
        goes_up &= other.min.y - place.size().y >= within.min.y;
        place = place
            .moved(Vec2::Y * if goes_up { other.min.y - place.max.y - 1.0 } else { other.max.y - place.min.y + 1.0 });
    }
    taken.push(place);
    place
}

pub fn labels(labels: &[(&str, Vec2)], painter: &mut Painter) -> Vec<Sprite> {
    let (unit, within, mut taken) = (painter.unit, safe_area(painter), Vec::new());
    let label = |&(name, at): &(&str, Vec2)| {
        let label = painter.outlined(name, 28.0, 400.0 * unit);
        let place = make_room(Rect::centered(at - Vec2::Y * 34.0 * unit, label.size()), &mut taken, within);
        let [ring, dot] = [22.0, 14.0].map(|side| Rect::centered(at, Vec2::splat(side * unit)));
        [painter.fill(ring, Vec4::W * 0.8), painter.fill(dot, BRASS), label.at(place.min, PAPER)]
    };
    labels.iter().flat_map(label).collect()
}

pub fn card(title: &str, strength: f32, painter: &mut Painter) -> Vec<Sprite> {
    let (screen, unit) = (painter.screen, painter.unit);
    let label = painter.text(title, 84.0, 1500.0 * unit, true);
    let rule =
        Rect::centered(screen.center() + Vec2::Y * (label.size().y / 2.0 + 18.0 * unit), Vec2::new(220.0, 3.0) * unit)
            .grown(0.0);
    vec![
        Sprite::fill(screen, Vec4::W),
        label.centered(screen.center(), PAPER.with_w(strength)),
        Sprite::fill(rule, BRASS.with_w(strength)),
    ]
}

pub fn notice(message: &str, painter: &mut Painter) -> Vec<Sprite> {
    let unit = painter.unit;
    let label = painter.text(message, 30.0, 1500.0 * unit, true);
    let size = label.size() + Vec2::new(56.0, 24.0) * unit;
    let place = Rect::at(Vec2::new(painter.screen.center().x - size.x / 2.0, 28.0 * unit), size);
    painter.panel(place).sprites.into_iter().chain([label.centered(place.center(), PAPER)]).collect()
}

fn icon(item: &Item, place: Rect, painter: &mut Painter) -> Sprite {
    match &item.icon {
        Some(file) => Sprite::new(Picture::File(file.path.clone()), place.letterbox(file.size.as_vec2())),
        None => painter.outlined(&item.name, 18.0, place.size().x).centered(place.center(), PAPER),
    }
}

pub fn pointer(
    at: Vec2,
    cursor: Cursor,
    name: Option<&str>,
    held: Option<&Item>,
    painter: &mut Painter,
) -> Vec<Sprite> {
    let unit = painter.unit;
    let color = if name.is_some() { BRASS } else { PAPER };
    let mut sprites =
        Vec::from_iter(held.map(|item| icon(item, Rect::at(at + 16.0 * unit, Vec2::splat(76.0 * unit)), painter)));
    sprites.push(painter.cursor(if held.is_some() { Cursor::Walk } else { cursor }, at, color));
    if let Some(name) = name {
        let text = match held {
            Some(item) if item.name != name => format!("Use {} on {name}", item.name),
            Some(_) => format!("Use {name}"),
            None => name.to_owned(),
        };
        let label = painter.outlined(&text, 32.0, 700.0 * unit);
        let place = Rect::at(at - label.size() * Vec2::new(0.5, 1.0) - Vec2::Y * 22.0 * unit, label.size());
        sprites.push(label.at(place.kept_in(safe_area(painter)).min, PAPER));
    }
    sprites
}

/// The inventory, as wide as what is in it, and in a close-up the way back.
pub fn bar(screen: &Screen, held: Option<&String>, first: &mut usize, painter: &mut Painter) -> Vec<Widget> {
    let (unit, within) = (painter.unit, safe_area(painter));
    let mut widgets = Vec::new();
    if screen.is_closeup {
        let place = Rect::at(within.min, Vec2::new(170.0, 64.0) * unit);
        widgets.extend([painter.panel(place), painter.button(place, "‹ Back", Press::Intent(Intent::LeaveCloseup))]);
    }
    let (count, shown) = (screen.inventory.len(), screen.inventory.len().min(ITEMS_IN_VIEW));
    *first = (*first).min(count - shown);
    if count == 0 {
        return widgets;
    }
    let (cell, padding, arrow) = (96.0 * unit, 8.0 * unit, if count > shown { 52.0 * unit } else { 0.0 });
    let size = Vec2::new(shown as f32 * cell + 2.0 * arrow, cell) + 2.0 * padding;
    let place = Rect::at(Vec2::new(within.center().x - size.x / 2.0, within.max.y - size.y), size);
    widgets.push(painter.panel(place));
    let slot = |offset: f32, width: f32| Rect::at(place.min + padding + Vec2::X * offset, Vec2::new(width, cell));
    for (index, (name, item)) in screen.inventory[*first..][..shown].iter().enumerate() {
        let place = slot(arrow + index as f32 * cell, cell);
        let mut sprites = vec![icon(item, place.grown(-8.0 * unit), painter)];
        sprites.extend((held == Some(*name)).then(|| painter.border(place, BRASS)));
        widgets.push(painter.pressable(place, sprites, Press::Item((*name).clone())));
    }
    if *first > 0 {
        widgets.push(painter.button(slot(0.0, arrow), "‹", Press::FirstItem(first.saturating_sub(shown))));
    }
    if *first + shown < count {
        widgets.push(painter.button(slot(arrow + shown as f32 * cell, arrow), "›", Press::FirstItem(*first + shown)));
    }
    widgets
}

pub fn menu(options: &[Choice], first: &mut usize, painter: &mut Painter) -> Vec<Widget> {
    let (unit, within) = (painter.unit, safe_area(painter));
    let shown = options.len().min(OPTIONS_IN_VIEW);
    *first = (*first).min(options.len() - shown);
    let (indent, padding) = (64.0 * unit, 12.0 * unit);
    let mut rows = Vec::new();
    for (index, option) in options.iter().enumerate().skip(*first).take(shown) {
        rows.push((
            Some(index + 1),
            painter.text(&option.text, 34.0, 1300.0 * unit, false),
            Press::Intent(Intent::Choose(index)),
        ));
    }
    if shown < options.len() {
        let next = if *first + shown < options.len() { *first + shown } else { 0 };
        rows.push((None, painter.text("More…", 34.0, 1300.0 * unit, false), Press::FirstOption(next)));
    }
    let width = rows.iter().map(|(_, label, _)| label.size().x).fold(560.0 * unit, f32::max) + indent + 2.0 * padding;
    let size = Vec2::new(width, rows.iter().map(|(_, label, _)| label.size().y + 8.0 * unit).sum()) + 2.0 * padding;
    let place = Rect::at(Vec2::new(within.center().x - size.x / 2.0, within.max.y - size.y), size);
    let mut widgets = vec![painter.panel(place)];
    let mut corner = place.min + padding;
    for (number, label, press) in rows {
        let row = Rect::at(corner, Vec2::new(width, label.size().y + 8.0 * unit));
        let mut sprites =
            vec![label.at(corner + Vec2::new(indent, 4.0 * unit), if number.is_some() { PAPER } else { FAINT })];
        sprites.extend(number.map(|n| {
            painter.text(&n.to_string(), 26.0, indent, false).centered(corner + Vec2::new(30.0, 30.0) * unit, BRASS)
        }));
        widgets.push(painter.pressable(row, sprites, press));
        corner.y = row.max.y;
    }
    widgets
}
