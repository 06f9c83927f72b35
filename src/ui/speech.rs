//! Shows lines: as subtitles, in bubbles, or beside a portrait.

use glam::{Vec2, Vec4};

use super::Subtitle;
use super::hud::{make_room, safe_area};
use super::widget::{BRASS, NIGHT, PAPER, Painter};
use crate::content::cutscene::Style;
use crate::frame::{Picture, Sprite, tint_of};
use crate::geometry::rect::Rect;

pub fn draw(subtitles: &[Subtitle], painter: &mut Painter) -> Vec<Sprite> {
    let mut taken = Vec::new();
    let draw = |subtitle: &Subtitle| match (subtitle.style, subtitle.head) {
        (Style::Written, _) => Vec::new(),
        (Style::Portrait, _) => portrait(subtitle, &mut taken, painter),
        (Style::Bubble, Some(head)) => bubble(subtitle, head, &mut taken, painter),
        (Style::Notebook, _) => vec![plain(subtitle, None, &mut taken, painter)],
        (_, head) => vec![plain(subtitle, head, &mut taken, painter)],
    };
    subtitles.iter().flat_map(draw).collect()
}

/// Above a point, or with none at the foot of the screen.
fn plain(subtitle: &Subtitle, head: Option<Vec2>, taken: &mut Vec<Rect>, painter: &mut Painter) -> Sprite {
    let (unit, within) = (painter.unit, safe_area(painter));
    let is_long = subtitle.text.chars().count() > 160;
    let width = if is_long || head.is_none() { 1500.0 } else { 860.0 };
    let label = painter.outlined(&subtitle.text, if is_long { 34.0 } else { 40.0 }, width * unit);
    // The inventory may be showing at the foot of the screen, but never under the notebook.
    let lift = if subtitle.style == Style::Notebook { 0.0 } else { 120.0 * unit };
    let foot = head.map_or(Vec2::new(within.center().x, within.max.y - lift), |head| head - Vec2::Y * 18.0 * unit);
    let place = make_room(Rect::at(foot - label.size() * Vec2::new(0.5, 1.0), label.size()), taken, within);
    label.at(place.min, tint_of(subtitle.speaker.color))
}

fn bubble(subtitle: &Subtitle, head: Vec2, taken: &mut Vec<Rect>, painter: &mut Painter) -> Vec<Sprite> {
    let unit = painter.unit;
    let label = painter.text(&subtitle.text, 32.0, 520.0 * unit, true);
    let size = label.size() + Vec2::new(44.0, 24.0) * unit;
    let place =
        make_room(Rect::at(head - size * Vec2::new(0.5, 1.0) - Vec2::Y * 34.0 * unit, size), taken, safe_area(painter));
    let tail =
        Vec2::new(head.x.min(place.max.x - 40.0 * unit).max(place.min.x + 40.0 * unit), place.max.y - 2.0 * unit);
    vec![painter.tail(tail, PAPER), painter.fill(place, PAPER), label.centered(place.center(), NIGHT.with_w(1.0))]
}

fn portrait(subtitle: &Subtitle, taken: &mut Vec<Rect>, painter: &mut Painter) -> Vec<Sprite> {
    let (unit, within, speaker) = (painter.unit, safe_area(painter), subtitle.speaker);
    let (color, padding, side) = (tint_of(speaker.color), 18.0 * unit, 170.0 * unit);
    let (name, words) = (
        painter.text(&speaker.name, 26.0, 640.0 * unit, false),
        painter.text(&subtitle.text, 32.0, 640.0 * unit, false),
    );
    let size = Vec2::new(side + 660.0 * unit + 3.0 * padding, side.max(name.size().y + words.size().y) + 2.0 * padding);
    let place = make_room(Rect::at(within.min, size), taken, within);
    let frame = Rect::at(place.min + padding, Vec2::splat(side));
    let face = match &speaker.portrait {
        Some(file) => {
            Sprite::new(Picture::File(file.path.clone()), frame.grown(-6.0 * unit).letterbox(file.size.as_vec2()))
        }
        None => painter
            .text(&speaker.name.chars().take(1).collect::<String>(), 96.0, side, true)
            .centered(frame.center(), color),
    };
    let corner = Vec2::new(frame.max.x + padding, frame.min.y);
    let mut sprites = painter.panel(place).sprites;
    sprites.extend([painter.fill(frame, color * Vec4::new(1.0, 1.0, 1.0, 0.16)), face, painter.border(frame, color)]);
    sprites.extend([name.at(corner, BRASS), words.at(corner + Vec2::Y * name.size().y, color)]);
    sprites
}
