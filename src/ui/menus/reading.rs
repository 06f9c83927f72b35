//! The pages that are only read: the log of what was said, the credits, and hints.

use glam::{Vec2, Vec4};

use super::scroll_bar;
use crate::content::Content;
use crate::frame::Sprite;
use crate::geometry::rect::Rect;
use crate::ui::painter::{Painter, TextSpec};
use crate::ui::widget::{FocusState, Press, Widget};
use crate::ui::{UiData, speech};

/// The licences of the fonts inside the engine ask to be named.
const FONTS: [&str; 2] =
    ["Noto Sans (SIL Open Font License 1.1)", "DejaVu (Bitstream Vera licence)"];

struct TextEntry {
    heading: String,
    text: String,
    color: Vec4,
}

pub fn log(
    screen: &UiData,
    body: Rect,
    view: &mut FocusState,
    painter: &mut Painter,
) -> Vec<Widget> {
    if screen.log.is_empty() {
        return vec![Widget::plain(vec![painter.centered(
            &painter.word("Nothing has been said yet."),
            TextSpec::text(34.0),
            body,
            painter.colors.faint,
        )])];
    }
    let mut entries = Vec::new();
    for (index, (actor, text)) in screen.log.iter().enumerate() {
        let speaker = screen.content.cast.get(actor);
        let named = speaker.filter(|_| index == 0 || screen.log[index - 1].0 != *actor);
        let heading =
            named.map(|role| painter.words.name(&role.name).to_owned()).unwrap_or_default();
        entries.push(TextEntry {
            heading,
            text: text.clone(),
            color: speech::color_of(speaker, painter),
        });
    }
    view.focus.get_or_insert(Press::Entry(entries.len() - 1));
    list(&entries, false, body, view, painter)
}

pub fn credits(
    content: &Content,
    body: Rect,
    view: &mut FocusState,
    painter: &mut Painter,
) -> Vec<Widget> {
    let words = &content.locale.translations;
    let own = content.credits.iter().map(|credit| {
        (
            words.of(None, &credit.heading),
            credit.lines.iter().map(|line| words.of(None, line)).collect(),
        )
    });
    let engine = [
        (String::new(), vec![painter.word("Made with Footlight")]),
        (painter.word("Fonts"), FONTS.map(str::to_owned).to_vec()),
    ];
    let mut entries = Vec::new();
    for (mut heading, mut lines) in own.chain(engine) {
        lines.resize(lines.len().max(1), String::new());
        // A blank heading still parts a section from the one before.
        if heading.is_empty() {
            heading.push(' ');
        }
        entries.extend(lines.into_iter().map(|text| TextEntry {
            heading: std::mem::take(&mut heading),
            text,
            color: painter.colors.accent,
        }));
    }
    list(&entries, true, body, view, painter)
}

fn list(
    entries: &[TextEntry],
    is_centered: bool,
    body: Rect,
    view: &mut FocusState,
    painter: &mut Painter,
) -> Vec<Widget> {
    let (unit, width) = (painter.unit, body.size().x - 40.0 * painter.unit);
    let align = |kind: TextSpec| if is_centered { kind.centered() } else { kind };
    let set = |entry: &TextEntry, painter: &mut Painter| {
        let heading = (!entry.heading.is_empty()).then(|| {
            painter.fit(&entry.heading, align(TextSpec::text(25.0)), Vec2::new(width, 110.0 * unit))
        });
        let text = painter.fit(
            &entry.text,
            align(TextSpec::text(32.0)),
            Vec2::new(width, body.size().y - 140.0 * unit),
        );
        let above = heading.as_ref().map_or(0.0, |heading| heading.size().y + 14.0 * unit);
        (above + text.size().y + 6.0 * unit, heading, text)
    };
    let presses: Vec<_> = (0..entries.len()).map(Press::Entry).collect();
    let shown = view.window(&presses, body.size().y, |index| set(&entries[index], painter).0);
    let (mut widgets, mut top) = (Vec::new(), body.min.y);
    for (index, (entry, press)) in entries.iter().zip(presses).enumerate() {
        let name = if entry.heading.trim().is_empty() {
            entry.text.clone()
        } else {
            format!("{}: {}", entry.heading, entry.text)
        };
        if !shown.contains(&index) {
            widgets.push(Widget::out_of_view(press, name));
            continue;
        }
        let (height, heading, text) = set(entry, painter);
        let place = Rect::at(body.min.with_y(top), body.size().with_y(height));
        let left = |size: Vec2| {
            if is_centered { body.center().x - size.x / 2.0 } else { body.min.x + 20.0 * unit }
        };
        let mut sprites = vec![text.at(
            Vec2::new(left(text.size()), place.max.y - text.size().y - 4.0 * unit),
            painter.colors.text,
        )];
        sprites.extend(heading.map(|heading| {
            heading.at(Vec2::new(left(heading.size()), top + 14.0 * unit), entry.color)
        }));
        let glow = vec![Sprite::fill(
            Rect::at(place.min, place.size().with_x(4.0 * unit)).grown(0.0),
            painter.colors.accent,
        )];
        widgets.push(Widget { place, sprites, glow, press: Some(press), name: Some(name) });
        top = place.max.y;
    }
    widgets.extend(scroll_bar(body, &shown, entries.len(), painter));
    widgets
}

/// `steps` is none while the hint is being looked for.
pub fn hint(
    steps: Option<&[String]>,
    asked: usize,
    body: Rect,
    painter: &mut Painter,
) -> Vec<Widget> {
    let (unit, colors, thinking) = (painter.unit, painter.colors, [painter.word("Thinking…")]);
    let steps = steps.unwrap_or(&thinking);
    let row = body.size().with_y((body.size().y - 84.0 * unit) / steps.len().max(3) as f32);
    let mut widgets = Vec::new();
    for (index, step) in steps.iter().take(asked).enumerate() {
        let place = Rect::at(
            body.min + Vec2::Y * row.y * index as f32,
            if steps.len() == 1 { body.size() } else { row },
        );
        let sprites = vec![painter.centered(
            step,
            TextSpec::text(36.0),
            place,
            if index + 1 < asked.min(steps.len()) { colors.faint } else { colors.text },
        )];
        widgets.push(Widget::plain(sprites));
    }
    // It is there while the hint is looked for too, so that it has the focus when the hint comes.
    if asked < steps.len() || steps == thinking {
        let place = Rect::centered(
            Vec2::new(body.center().x, body.max.y - 30.0 * unit),
            Vec2::new(480.0, 68.0) * unit,
        );
        widgets.push(painter.button(place, &painter.word("Tell me more"), Press::MoreHint));
    }
    widgets
}
