//! What the engine draws on the scene itself: names, markers, the cursor and a chapter's card.

use glam::{Vec2, Vec4};

use super::data::TargetMarker;
use super::painter::{Label, Painter, icon_of};
use crate::content::Item;
use crate::content::style::FontRole;
use crate::content::theme::Cursor;
use crate::content::widget::Icon;
use crate::frame::{Picture, Sprite};
use crate::geometry::rect::Rect;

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

/// A name in the style `label`. `share` is of that style's size.
fn label(text: &str, share: f32, room: Vec2, painter: &mut Painter) -> Label {
    let style = &painter.theme.styles["label"];
    let spec = painter.spec(
        style.font.unwrap_or(FontRole::Speech),
        share * style.size.map_or(32.0, |size| size.0),
    );
    painter.fit(text, spec.centered(), room * painter.unit)
}

/// With high contrast it has a plate behind it.
fn draw_label(label: &Label, corner: Vec2, painter: &mut Painter) -> Vec<Sprite> {
    let style = &painter.theme.styles["label"];
    let [color, plate] =
        [style.color, style.background].map(|paint| paint.map(|paint| painter.color(paint)));
    let (color, plate) =
        if painter.has_high_contrast { (None, Some(Vec4::W)) } else { (color, plate) };
    let text = label.at(corner, color.unwrap_or(painter.colors.text));
    plate.map(|plate| painter.fill(text.bounds(), plate)).into_iter().chain([text]).collect()
}

/// An exit has the sign of one, and all else a dot. No name covers either. An exit that has scrolled
/// away is marked at the edge that it lies beyond.
pub fn markers(
    spots: &[TargetMarker],
    taken: &mut Vec<Rect>,
    painter: &mut Painter,
) -> Vec<Sprite> {
    let (unit, within, colors) = (painter.unit, painter.safe_area(), painter.colors);
    let side = |spot: &TargetMarker| if spot.cursor == Cursor::Exit { 54.0 } else { 22.0 } * unit;
    let place = |spot: &TargetMarker| match painter.screen.contains(spot.at) {
        true => Some(spot.at),
        false => (spot.cursor == Cursor::Exit)
            .then(|| Rect::centered(spot.at, Vec2::splat(side(spot))).kept_in(within).center()),
    };
    let spots: Vec<_> = spots.iter().filter_map(|spot| Some((spot, place(spot)?))).collect();
    taken.extend(spots.iter().map(|&(spot, at)| Rect::centered(at, Vec2::splat(side(spot)))));
    let mut sprites = Vec::new();
    for (spot, at) in spots {
        sprites.push(painter.disc(at, side(spot), Vec4::W * 0.8));
        sprites.push(match spot.cursor {
            Cursor::Exit => {
                painter.icon(icon_of(spot.cursor), side(spot), false).centered(at, colors.text)
            }
            _ => painter.disc(at, 14.0 * unit, colors.accent),
        });
        let label = label(spot.name, 0.875, Vec2::new(400.0, 130.0), painter);
        let above = at - Vec2::Y * ((side(spot) + label.size().y) / 2.0 + 1.0);
        let place = make_room(Rect::centered(above, label.size()), taken, within);
        sprites.extend(draw_label(&label, place.min, painter));
    }
    sprites
}

pub fn card(title: &str, strength: f32, painter: &mut Painter) -> Vec<Sprite> {
    let (screen, unit, colors) = (painter.screen, painter.unit, painter.colors);
    let label = painter.fit(
        title,
        painter.spec(FontRole::Title, 88.0).centered(),
        Vec2::new(1500.0, 700.0) * unit,
    );
    let center = (screen.center() + Vec2::Y * (label.size().y / 2.0 + 30.0 * unit)).round();
    let arm = |side: f32| {
        let place =
            Rect::centered(center + Vec2::X * side * 86.0 * unit, Vec2::new(130.0, 2.0) * unit);
        Sprite::fill(place.grown(0.0), colors.accent.with_w(0.7 * strength))
    };
    vec![
        Sprite::fill(screen, Vec4::W),
        label.centered(screen.center(), colors.text.with_w(strength)),
        arm(-1.0),
        painter
            .icon(Icon::Diamond, 40.0 * unit, false)
            .centered(center, colors.accent.with_w(strength)),
        arm(1.0),
    ]
}

fn icon(item: &Item, place: Rect, painter: &mut Painter) -> Sprite {
    if let Some(file) = &item.icon {
        return Sprite::new(Picture::File(file.path.clone()), place.letterbox(file.size.as_vec2()));
    }
    let (words, spec) = (painter.words.clone(), painter.spec(FontRole::Speech, 18.0).centered());
    painter
        .fit(words.name(&item.name), spec, place.size())
        .centered(place.center(), painter.colors.text)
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

/// The item in the hand, and the name of what is pointed at.
pub fn beside_cursor(
    at: Vec2,
    name: Option<&str>,
    held: Option<&Item>,
    taken: &mut Vec<Rect>,
    painter: &mut Painter,
) -> Vec<Sprite> {
    let unit = painter.unit;
    let mut sprites = Vec::from_iter(held.map(|item| {
        icon(
            item,
            Rect::at(at + 16.0 * unit, Vec2::splat(76.0 * unit)).kept_in(painter.screen),
            painter,
        )
    }));
    if let Some(name) = name {
        let label = label(&sentence(name, held, painter), 1.0, Vec2::new(700.0, 260.0), painter);
        let place =
            Rect::at(at - label.size() * Vec2::new(0.5, 1.0) - Vec2::Y * 22.0 * unit, label.size());
        sprites.extend(draw_label(
            &label,
            make_room(place, taken, painter.safe_area()).min,
            painter,
        ));
    }
    sprites
}
