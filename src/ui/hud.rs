//! What is over the scene during play: the inventory bar, dialog menus, names and the cursor.

use glam::{Vec2, Vec4};

use super::art::Icon;
use super::menus::MenuPage;
use super::painter::{Label, Painter, TextSpec};
use super::widget::{FocusState, Press, Widget};
use super::{Intent, TargetMarker, UiData};
use crate::content::Item;
use crate::content::theme::Cursor;
use crate::frame::{Picture, Sprite};
use crate::geometry::rect::Rect;

const ITEMS_IN_VIEW: usize = 12;
const OPTIONS_IN_VIEW: f32 = 6.0;

/// The place nearest to `wanted` that covers none of those taken, if there is one. Up and down come
/// first.
pub fn free_place(wanted: Rect, taken: &[Rect], within: Rect) -> Option<Rect> {
    let (wanted, size) = (wanted.kept_in(within), wanted.size());
    let stops = |axis: usize| {
        [wanted.min[axis]].into_iter().chain(
            taken
                .iter()
                .flat_map(move |other| [other.min[axis] - size[axis] - 1.0, other.max[axis] + 1.0]),
        )
    };
    let mut places: Vec<_> = stops(0)
        .flat_map(|x| stops(1).map(move |y| Rect::at(Vec2::new(x, y), size).kept_in(within)))
        .collect();
    places.sort_by_key(|place| ((place.min - wanted.min) * Vec2::new(2.0, 1.0)).length() as u32);
    places.into_iter().find(|place| taken.iter().all(|other| other.intersection(*place).is_none()))
}

pub fn make_room(wanted: Rect, taken: &mut Vec<Rect>, within: Rect) -> Rect {
    let place = free_place(wanted, taken, within).unwrap_or(wanted.kept_in(within));
    taken.push(place);
    place
}

/// Text on the scene itself. With high contrast it has a plate behind it.
pub fn on_scene(text: Sprite, painter: &mut Painter) -> Vec<Sprite> {
    let plate = painter.has_high_contrast.then(|| painter.fill(text.bounds(), Vec4::W));
    plate.into_iter().chain([text]).collect()
}

pub fn labels(spots: &[TargetMarker], taken: &mut Vec<Rect>, painter: &mut Painter) -> Vec<Sprite> {
    let (unit, within, screen) = (painter.unit, painter.safe_area(), painter.screen);
    let mut sprites = Vec::new();
    for spot in spots.iter().filter(|spot| screen.contains(spot.at)) {
        let label = painter.fit(spot.name, TextSpec::speech(28.0), Vec2::new(400.0, 130.0) * unit);
        let above = spot.at - Vec2::Y * (12.0 * unit + label.size().y / 2.0);
        let place = make_room(Rect::centered(above, label.size()), taken, within);
        let [ring, dot] =
            [22.0, 14.0].map(|side| Rect::centered(spot.at, Vec2::splat(side * unit)));
        sprites.splice(
            ..0,
            [painter.fill(ring, Vec4::W * 0.8), painter.fill(dot, painter.colors.accent)],
        );
        sprites.extend(on_scene(label.at(place.min, painter.colors.text), painter));
    }
    sprites
}

pub fn card(title: &str, strength: f32, painter: &mut Painter) -> Vec<Sprite> {
    let (screen, unit, colors) = (painter.screen, painter.unit, painter.colors);
    let label =
        painter.fit(title, TextSpec::title(88.0).centered(), Vec2::new(1500.0, 700.0) * unit);
    let ornament = screen.center() + Vec2::Y * (label.size().y / 2.0 + 30.0 * unit);
    let mut sprites = vec![
        Sprite::fill(screen, Vec4::W),
        label.centered(screen.center(), colors.text.with_w(strength)),
    ];
    sprites.extend(rule(ornament, colors.accent.with_w(strength), painter));
    sprites
}

/// A line with a diamond in its middle.
pub fn rule(center: Vec2, color: Vec4, painter: &mut Painter) -> [Sprite; 3] {
    let (unit, center) = (painter.unit, center.round());
    let arm = |side: f32| {
        Sprite::fill(
            Rect::centered(center + Vec2::X * side * 86.0 * unit, Vec2::new(130.0, 2.0) * unit)
                .grown(0.0),
            color * Vec4::new(1.0, 1.0, 1.0, 0.7),
        )
    };
    [arm(-1.0), painter.icon(Icon::Diamond, 40.0, center, color), arm(1.0)]
}

pub fn notice(message: &str, painter: &mut Painter) -> Widget {
    let unit = painter.unit;
    let label =
        painter.fit(message, TextSpec::text(30.0).centered(), Vec2::new(1400.0, 700.0) * unit);
    let size = label.size() + Vec2::new(56.0, 24.0) * unit;
    let place = Rect::at(Vec2::new(painter.screen.center().x - size.x / 2.0, 28.0 * unit), size);
    let mut widget = painter.panel(place);
    // It may lie over a menu's heading, which must not show through.
    widget.sprites.insert(0, painter.fill(place, painter.colors.panel.with_w(1.0)));
    widget.sprites.push(label.centered(place.center(), painter.colors.text));
    widget
}

fn icon(item: &Item, place: Rect, painter: &mut Painter) -> Sprite {
    match &item.icon {
        Some(file) => {
            Sprite::new(Picture::File(file.path.clone()), place.letterbox(file.size.as_vec2()))
        }
        None => painter.centered(
            painter.words.clone().name(&item.name),
            TextSpec::speech(18.0),
            place,
            painter.colors.text,
        ),
    }
}

/// What is written by the cursor.
pub fn sentence(name: &str, held: Option<&Item>, painter: &Painter) -> String {
    match held.map(|item| painter.words.name(&item.name)) {
        Some(item) if item != name => {
            painter.words.menu_with("Use {item} on {target}", &[("item", item), ("target", name)])
        }
        Some(item) => painter.words.menu_with("Use {item}", &[("item", item)]),
        None => name.to_owned(),
    }
}

pub fn pointer(
    at: Vec2,
    cursor: Cursor,
    name: Option<&str>,
    held: Option<&Item>,
    taken: &mut Vec<Rect>,
    painter: &mut Painter,
) -> Vec<Sprite> {
    let (unit, colors) = (painter.unit, painter.colors);
    let mut sprites = Vec::from_iter(held.map(|item| {
        icon(
            item,
            Rect::at(at + 16.0 * unit, Vec2::splat(76.0 * unit)).kept_in(painter.screen),
            painter,
        )
    }));
    sprites.push(painter.cursor(
        if held.is_some() { Cursor::Walk } else { cursor },
        at,
        if name.is_some() { colors.accent } else { colors.text },
    ));
    if let Some(name) = name {
        let label = painter.fit(
            &sentence(name, held, painter),
            TextSpec::speech(32.0),
            Vec2::new(700.0, 260.0) * unit,
        );
        let place =
            Rect::at(at - label.size() * Vec2::new(0.5, 1.0) - Vec2::Y * 22.0 * unit, label.size());
        sprites.extend(on_scene(
            label.at(make_room(place, taken, painter.safe_area()).min, colors.text),
            painter,
        ));
    }
    sprites
}

/// What a mouse needs in place of the keys: the menu, and showing the hotspots or skipping.
pub fn corner(screen: &UiData, painter: &mut Painter) -> Vec<Widget> {
    let (side, within) = ((56.0 * painter.unit).max(painter.finger), painter.safe_area());
    let second = match screen.is_busy {
        _ if !screen.menu.is_empty() => None,
        true => Some((Icon::Skip, Press::Intent(Intent::SkipAll))),
        false => Some((Icon::Cursor(Cursor::Look), Press::Reveal)),
    };
    let button = |(index, (icon, press)): (usize, _)| {
        let place = Rect::at(
            Vec2::new(within.max.x - side - 1.15 * side * index as f32, within.min.y),
            Vec2::splat(side),
        );
        let mut widget = painter.icon_button(place, icon, press);
        for sprite in widget.sprites.iter_mut() {
            sprite.tint.w = if painter.has_high_contrast { 1.0 } else { 0.8 };
        }
        widget
    };
    [(Icon::Menu, Press::Open(MenuPage::Pause))]
        .into_iter()
        .chain(second)
        .enumerate()
        .map(button)
        .collect()
}

/// The targets of the scene, the inventory, as wide as what is in it, and in a close-up the way
/// back.
pub fn bar(
    screen: &UiData,
    held: Option<&String>,
    view: &mut FocusState,
    painter: &mut Painter,
) -> Vec<Widget> {
    let (unit, within, words) = (painter.unit, painter.safe_area(), painter.words.clone());
    let mut widgets: Vec<_> = screen
        .spots
        .iter()
        .map(|spot| Widget::out_of_view(Press::Target(spot.target.clone()), spot.name.to_owned()))
        .collect();
    if screen.is_closeup {
        let place = Rect::at(
            within.min,
            (Vec2::new(190.0, 64.0) * painter.text_unit).max(Vec2::splat(painter.finger)),
        );
        widgets.extend([
            painter.panel(place),
            painter.button(place, words.menu("Back"), Press::Intent(Intent::LeaveCloseup)),
        ]);
    }
    let presses: Vec<_> =
        screen.inventory.iter().map(|(name, _)| Press::Item((*name).clone())).collect();
    let (cell, arrow) = ((96.0 * unit).max(painter.finger), (52.0 * unit).max(painter.finger));
    let room = (within.size().x - 2.0 * arrow - 16.0 * unit) / cell;
    let shown = view.window(&presses, room.floor().min(ITEMS_IN_VIEW as f32), |_| 1.0);
    if shown.is_empty() {
        return widgets;
    }
    let (padding, arrow) = (8.0 * unit, if presses.len() > shown.len() { arrow } else { 0.0 });
    let size = Vec2::new(shown.len() as f32 * cell + 2.0 * arrow, cell) + 2.0 * padding;
    let place = Rect::at(Vec2::new(within.center().x - size.x / 2.0, within.max.y - size.y), size);
    widgets.push(painter.panel(place));
    let slot = |offset: f32, width: f32| {
        Rect::at(place.min + padding + Vec2::X * offset, Vec2::new(width, cell))
    };
    for (index, ((key, item), press)) in screen.inventory.iter().zip(&presses).enumerate() {
        let name = words.name(&item.name);
        if !shown.contains(&index) {
            widgets.push(Widget::out_of_view(press.clone(), name.to_owned()));
            continue;
        }
        let place = slot(arrow + (index - shown.start) as f32 * cell, cell);
        let mut sprites = vec![icon(item, place.grown(-8.0 * unit), painter)];
        if held == Some(*key) {
            sprites.push(painter.border(place, painter.colors.accent));
        }
        widgets.push(painter.pressable(place, sprites, press.clone()).named(name));
    }
    if shown.start > 0 {
        widgets.push(painter.icon_button(
            slot(0.0, arrow),
            Icon::Left,
            Press::ScrollTo(shown.start.saturating_sub(shown.len())),
        ));
    }
    if shown.end < presses.len() {
        widgets.push(painter.icon_button(
            slot(arrow + shown.len() as f32 * cell, arrow),
            Icon::Right,
            Press::ScrollTo(shown.end),
        ));
    }
    widgets
}

pub fn menu(options: &[String], view: &mut FocusState, painter: &mut Painter) -> Vec<Widget> {
    let (unit, within, colors) = (painter.unit, painter.safe_area(), painter.colors);
    let (indent, padding, room) =
        (64.0 * painter.text_unit, 12.0 * unit, Vec2::new(1300.0, 330.0) * unit);
    let presses: Vec<_> =
        (0..options.len()).map(|index| Press::Intent(Intent::Choose(index))).collect();
    let labels: Vec<_> =
        options.iter().map(|text| painter.fit(text, TextSpec::text(34.0), room)).collect();
    // Long options leave room for fewer, so that the menu keeps to the lower part of the screen.
    let (tallest, finger) = (640.0 * unit, painter.finger);
    let height = |label: &Label| (label.size().y + 8.0 * unit).max(finger);
    let shown = view
        .window(&presses, tallest, |index| height(&labels[index]).max(tallest / OPTIONS_IN_VIEW));
    let more = (shown.len() < options.len())
        .then(|| painter.fit(&painter.word("More…"), TextSpec::text(34.0), room));
    let rows = || labels[shown.clone()].iter().chain(&more);
    let width =
        rows().map(|label| label.size().x).fold(560.0 * unit, f32::max) + indent + 2.0 * padding;
    let size = Vec2::new(width, rows().map(height).sum()) + 2.0 * padding;
    let place = Rect::at(Vec2::new(within.center().x - size.x / 2.0, within.max.y - size.y), size);
    let (mut widgets, mut corner) = (vec![painter.panel(place)], place.min + padding);
    let mut row = |label: &Label, color| {
        let row = Rect::at(corner, Vec2::new(width, height(label)));
        corner.y = row.max.y;
        (row, label.at(row.min + Vec2::new(indent, (height(label) - label.size().y) / 2.0), color))
    };
    for (index, (text, press)) in options.iter().zip(presses).enumerate() {
        if !shown.contains(&index) {
            widgets.push(Widget::out_of_view(press, text.clone()));
            continue;
        }
        let (row, label) = row(&labels[index], colors.text);
        let gutter = Rect::at(
            row.min + Vec2::Y * (row.size().y - labels[index].size().y) / 2.0,
            Vec2::new(indent * 0.94, 51.0 * painter.text_unit),
        );
        let number =
            painter.centered(&(index + 1).to_string(), TextSpec::text(26.0), gutter, colors.accent);
        widgets.push(painter.pressable(row, vec![label, number], press).named(text));
    }
    if let Some((row, label)) = more.as_ref().map(|label| row(label, colors.faint)) {
        widgets.push(painter.pressable(
            row,
            vec![label],
            Press::ScrollTo(if shown.end < options.len() { shown.end } else { 0 }),
        ));
    }
    widgets
}
