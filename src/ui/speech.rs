//! Shows lines: as subtitles, in bubbles, or beside a portrait.

use glam::{Vec2, Vec3, Vec4};

use super::Subtitle;
use super::hud::{free_place, make_room, on_scene};
use super::painter::{Label, Painter, TextSpec};
use super::widget::Widget;
use crate::content::Role;
use crate::content::cutscene::SpeechStyle;
use crate::frame::{Picture, Sprite, tint_of};
use crate::geometry::rect::Rect;

/// Text is read against its own dark edge, so a colour of less luma than this is paled.
const DARKEST: f32 = 0.55;

/// `taken` holds the places that are to be left free.
pub fn draw<'a>(
    subtitles: impl Iterator<Item = &'a Subtitle<'a>>,
    taken: &mut Vec<Rect>,
    painter: &mut Painter,
) -> Vec<Sprite> {
    let draw = |subtitle: &Subtitle| match (subtitle.style, subtitle.head, subtitle.speaker) {
        (SpeechStyle::Written, ..) => Vec::new(),
        (SpeechStyle::Portrait, _, Some(speaker)) => {
            portrait(&subtitle.text, speaker, taken, painter)
        }
        (SpeechStyle::Bubble, Some(head), _) => bubble(&subtitle.text, head, taken, painter),
        (SpeechStyle::Notebook, ..) => plain(subtitle, None, taken, painter),
        (_, head, _) => plain(subtitle, head, taken, painter),
    };
    subtitles.flat_map(draw).collect()
}

pub fn color_of(speaker: Option<&Role>, painter: &Painter) -> Vec4 {
    let color = speaker.map_or(Vec4::ONE, |speaker| tint_of(speaker.color));
    let (luma, least) = (
        color.truncate().dot(Vec3::new(0.2126, 0.7152, 0.0722)),
        if painter.has_high_contrast { 0.85 } else { DARKEST },
    );
    if luma < least { color.lerp(Vec4::ONE, (least - luma) / (1.0 - luma)) } else { color }
}

/// Above a point, or with none at the foot of the screen.
fn plain(
    subtitle: &Subtitle,
    head: Option<Vec2>,
    taken: &mut Vec<Rect>,
    painter: &mut Painter,
) -> Vec<Sprite> {
    let (unit, within) = (painter.unit, painter.safe_area());
    let is_long = subtitle.text.chars().count() > 160;
    let width = if is_long || head.is_none() { 1500.0 * unit } else { 860.0 * painter.text_unit };
    let lift = if subtitle.style == SpeechStyle::Notebook { 0.0 } else { 50.0 * unit };
    let foot = head.map_or(Vec2::new(within.center().x, within.max.y - lift), |head| {
        head - Vec2::Y * 18.0 * unit
    });
    let wanted = |label: &Label| Rect::at(foot - label.size() * Vec2::new(0.5, 1.0), label.size());
    // It shrinks where other lines have left it too little room.
    let mut height = 620.0;
    let label = loop {
        let label = painter.fit(
            &subtitle.text,
            TextSpec::speech(if is_long { 34.0 } else { 40.0 }),
            Vec2::new(width, height * unit),
        );
        height *= 0.75;
        if height < 100.0 || free_place(wanted(&label), taken, within).is_some() {
            break label;
        }
    };
    let place = make_room(wanted(&label), taken, within);
    on_scene(label.at(place.min, color_of(subtitle.speaker, painter)), painter)
}

fn bubble(text: &str, head: Vec2, taken: &mut Vec<Rect>, painter: &mut Painter) -> Vec<Sprite> {
    let (unit, colors) = (painter.unit, painter.colors);
    let label = painter.fit(
        text,
        TextSpec::text(32.0).centered(),
        Vec2::new(520.0 * painter.text_unit, 560.0 * unit),
    );
    let size = label.size() + Vec2::new(44.0, 24.0) * unit;
    let place = make_room(
        Rect::at(head - size * Vec2::new(0.5, 1.0) - Vec2::Y * 34.0 * unit, size),
        taken,
        painter.safe_area(),
    );
    let tail = Vec2::new(
        head.x.min(place.max.x - 40.0 * unit).max(place.min.x + 40.0 * unit),
        place.max.y - 2.0 * unit,
    );
    vec![
        painter.tail(tail, colors.text),
        painter.fill(place, colors.text),
        label.centered(place.center(), colors.panel.with_w(1.0)),
    ]
}

fn portrait(
    text: &str,
    speaker: &Role,
    taken: &mut Vec<Rect>,
    painter: &mut Painter,
) -> Vec<Sprite> {
    let (unit, within, called) =
        (painter.unit, painter.safe_area(), painter.words.name(&speaker.name).to_owned());
    let (color, padding, side, width) =
        (color_of(Some(speaker), painter), 18.0 * unit, 170.0 * unit, 640.0 * painter.text_unit);
    let name = painter.fit(&called, TextSpec::text(26.0), Vec2::new(width, 90.0 * unit));
    let words = painter.fit(text, TextSpec::text(32.0), Vec2::new(width, 520.0 * unit));
    let size = Vec2::new(
        side + width + 4.0 * padding,
        side.max(name.size().y + words.size().y) + 2.0 * padding,
    );
    let edge = if painter.is_right_to_left { within.max.x - size.x } else { within.min.x };
    let place = make_room(Rect::at(within.min.with_x(edge), size), taken, within);
    let frame = Rect::at(place.min + padding, Vec2::splat(side));
    let face = match &speaker.portrait {
        Some(file) => Sprite::new(
            Picture::File(file.path.clone()),
            frame.grown(-6.0 * unit).letterbox(file.size.as_vec2()),
        ),
        None => painter.centered(
            &called.chars().take(1).collect::<String>(),
            TextSpec::title(96.0),
            frame,
            color,
        ),
    };
    let corner = Vec2::new(frame.max.x + padding, frame.min.y);
    let mut inside = Widget::plain(vec![
        painter.fill(frame, color.with_w(0.16)),
        face,
        painter.border(frame, color),
    ]);
    inside.sprites.extend([
        name.at(corner, painter.colors.accent),
        words.at(corner + Vec2::Y * name.size().y, color),
    ]);
    if painter.is_right_to_left {
        inside.mirror(place.min.x + place.max.x);
    }
    painter.panel(place).sprites.into_iter().chain(inside.sprites).collect()
}
