//! Finds a place for each spoken line: near its speaker, and clear of faces and of all else.

use glam::{Vec2, Vec3, Vec4};

use super::data::Subtitle;
use super::hud::free_place;
use super::painter::Painter;
use crate::content::Role;
use crate::content::cutscene::SpeechStyle;
use crate::frame::{Sprite, tint_of};
use crate::geometry::rect::Rect;

/// Text is read against a dark edge, so a colour of less luma than this is paled.
const DARKEST: f32 = 0.55;

/// As a style writes it.
pub fn color_of(speaker: Option<&Role>) -> String {
    let color = speaker.map_or(Vec3::ONE, |speaker| tint_of(speaker.color).truncate());
    let luma = color.dot(Vec3::new(0.2126, 0.7152, 0.0722));
    let color =
        if luma < DARKEST { color.lerp(Vec3::ONE, (DARKEST - luma) / (1.0 - luma)) } else { color };
    let [red, green, blue] = (color * 255.0).round().as_u8vec3().to_array();
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// The head that a line goes over, if it goes over one.
pub fn head_of(line: &Subtitle) -> Option<Vec2> {
    line.head.filter(|_| matches!(line.style, SpeechStyle::Subtitle | SpeechStyle::Bubble))
}

/// Where a line of some size would be with nothing in its way.
pub fn wanted_place(line: &Subtitle, size: Vec2, painter: &Painter) -> Rect {
    let (within, unit) = (painter.safe_area(), painter.unit);
    let foot = match (line.style, head_of(line)) {
        (SpeechStyle::Portrait, _) if line.speaker.is_some() => {
            let left = if painter.is_right_to_left { within.max.x - size.x } else { within.min.x };
            return Rect::at(within.min.with_x(left), size);
        }
        (SpeechStyle::Bubble, Some(head)) => head - Vec2::Y * 34.0 * unit,
        (_, Some(head)) => head - Vec2::Y * 22.0 * unit,
        (SpeechStyle::Notebook, _) => Vec2::new(within.center().x, within.max.y),
        _ => Vec2::new(within.center().x, within.max.y - 50.0 * unit),
    };
    Rect::at(foot - size * Vec2::new(0.5, 1.0), size)
}

/// It may cover a face if there is no other way, but nothing that is `taken`.
pub fn place(wanted: Rect, taken: &[Rect], faces: &[Rect], painter: &Painter) -> Option<Rect> {
    let within = painter.safe_area();
    free_place(wanted, &[taken, faces].concat(), within)
        .or_else(|| free_place(wanted, taken, within))
}

/// A bubble has one only if it has found a place over its speaker.
pub fn tail(line: &Subtitle, place: Rect, color: Vec4, painter: &mut Painter) -> Option<Sprite> {
    let (head, unit) = (head_of(line).filter(|_| line.style == SpeechStyle::Bubble)?, painter.unit);
    let x = head.x.min(place.max.x - 40.0 * unit).max(place.min.x + 40.0 * unit);
    (head.y > place.max.y).then(|| painter.tail(Vec2::new(x, place.max.y - 2.0 * unit), color))
}
