//! A cutscene's timelines: blocks on tracks, stretched to the lines that they are bound to.

use super::cutscene::in_some_scene;
use super::document::{Field, Table};
use crate::content::cutscene::{Cutscene, Ease, Notebook, TimelineAction, TimelineBlock};
use crate::content::problem::unknown;
use crate::content::{Content, ticks};

const TRACKS: [&str; 5] = ["camera", "actors", "fades", "sounds", "notebook"];
const EASES: [(&str, Ease); 4] =
    [("linear", Ease::Linear), ("in", Ease::In), ("out", Ease::Out), ("in_out", Ease::InOut)];
/// Seconds.
const LONGEST: f32 = 3600.0;

/// A timeline with no lines starts at the tick `lead`, and lengthens the cutscene if it has to.
pub fn read(field: &Field, content: &Content, lead: u32, cutscene: &mut Cutscene) {
    let table = field.table();
    let mut blocks = Vec::new();
    for (track, field) in TRACKS
        .into_iter()
        .flat_map(|track| table.list(track).into_iter().map(move |field| (track, field)))
    {
        let table = field.table();
        let [at, length] =
            ["at", "length"].map(|key| table.number(key, 0.0..=LONGEST).unwrap_or(0.0));
        let ease = table
            .get("ease")
            .and_then(|ease| ease.choice("ease", &EASES))
            .unwrap_or(if track == "camera" { Ease::InOut } else { Ease::Linear });
        match read_action(track, &field, &table, content, cutscene) {
            Some(action) => blocks.push((at, at + length, ease, action, field)),
            None => table.ignore_rest(),
        }
    }
    let length = table
        .number("length", 0.001..=LONGEST)
        .unwrap_or_else(|| blocks.iter().map(|block| block.1).fold(0.001, f32::max));
    let span = match table.get("lines") {
        Some(lines) => bound_span(&lines, cutscene).unwrap_or(lead..lead),
        None => lead..lead + ticks(length),
    };
    cutscene.ticks = cutscene.ticks.max(span.end);
    let tick = |seconds: f32| span.start + (seconds / length * span.len() as f32).round() as u32;
    for (start, end, ease, action, field) in blocks {
        if end > length * 1.0001 {
            field.fail::<()>(format!(
                "this block ends at {end} s, after its timeline's `length` of {length} s; shorten it"
            ));
        }
        // A cut at the very start is there as the picture fades in.
        let is_opening_cut =
            end == 0.0 && span.start == lead && matches!(action, TimelineAction::Camera { .. });
        let block_span = if is_opening_cut {
            cutscene.kind.fade..cutscene.kind.fade
        } else {
            tick(start)..tick(end.min(length))
        };
        cutscene.blocks.push(TimelineBlock { span: block_span, until: span.end, ease, action });
    }
}

/// The ticks of some consecutive lines, each named by its id or by its place from 1.
fn bound_span(field: &Field, cutscene: &Cutscene) -> Option<std::ops::Range<u32>> {
    let lines = &cutscene.lines;
    let index = |line: &Field| match line.json().as_u64() {
        Some(number) if (1..=lines.len() as u64).contains(&number) => Some(number as usize - 1),
        Some(number) => {
            line.fail(format!("there is no line {number}; this cutscene has {}", lines.len()))
        }
        None => line
            .name_in("line", lines.iter().map(|line| &line.id))
            .and_then(|id| lines.iter().position(|line| line.id == id)),
    };
    let indices: Vec<usize> = field.list().iter().map(index).collect::<Option<_>>()?;
    if indices.is_empty() || indices.windows(2).any(|pair| pair[1] != pair[0] + 1) {
        return field.fail("list one or more lines that follow one another, such as [2, 3, 4]");
    }
    Some(lines[indices[0]].span.start..lines[indices[indices.len() - 1]].span.end)
}

pub fn page_number(field: &Field, notebook: &Notebook) -> Option<usize> {
    let name = field.name_in(
        "page",
        notebook.pages.iter().map(|page| &page.name).filter(|name| !name.is_empty()),
    )?;
    notebook.pages.iter().position(|page| page.name == name)
}

fn read_action(
    track: &str,
    field: &Field,
    table: &Table,
    content: &Content,
    cutscene: &Cutscene,
) -> Option<TimelineAction> {
    let named = |field: Field, kind| field.checked(|name| in_some_scene(content, kind, name));
    let on_own_stage = |action| {
        if cutscene.kind.stops_play {
            Some(action)
        } else {
            field.fail("this block needs a kind that stops play, such as `quest`")
        }
    };
    match track {
        "camera" => Some(TimelineAction::Camera {
            shot: table.get("shot").and_then(|shot| named(shot, "shot")),
            center: table.get("center").and_then(|center| center.pair(-1e5..=1e5)),
            zoom: table.number("zoom", 1.0..=8.0),
        }),
        "actors" => {
            let actor = table.need("actor")?.name_in("actor", content.cast.keys())?;
            match ["walk", "face", "clip"].map(|key| table.get(key)) {
                [Some(to), None, None] => {
                    on_own_stage(TimelineAction::Walk { actor, to: named(to, "place")? })
                }
                [None, Some(to), None] => {
                    on_own_stage(TimelineAction::Face { actor, to: named(to, "place")? })
                }
                [None, None, Some(clip)] => Some(TimelineAction::Clip {
                    clip: clip.checked(|clip| content.cast[&actor].check_clip(clip))?,
                    actor,
                }),
                _ => field.fail("give this block one of `walk`, `face` and `clip`"),
            }
        }
        "fades" => on_own_stage(TimelineAction::Fade(table.need("to")?.number(0.0..=1.0)?)),
        "sounds" => Some(TimelineAction::Sound {
            volume: table.number("volume", 0.0..=1.0).unwrap_or(1.0),
            path: table.need("file")?.path()?,
        }),
        _ => {
            let notebook = cutscene.notebook.as_ref()?;
            on_own_stage(match ["open", "turn_to", "page"].map(|key| table.get(key)) {
                [Some(open), None, None] => TimelineAction::OpenBook(open.flag()?),
                [None, Some(page), None] => {
                    TimelineAction::TurnTo { spread: page_number(&page, notebook)? / 2 }
                }
                [None, None, Some(page)] => {
                    let (page, name) =
                        (page_number(&page, notebook)?, table.need("layer")?.text()?);
                    let names = || notebook.pages[page].layers.iter().map(|layer| &layer.name);
                    let layer = names()
                        .position(|other| *other == name)
                        .or_else(|| field.fail(unknown("layer", &name, names())))?;
                    TimelineAction::Reveal {
                        page,
                        layer,
                        to: table.number("to", 0.0..=1.0).unwrap_or(1.0),
                    }
                }
                _ => {
                    return field
                        .fail("give this block one of `open`, `turn_to`, and `page` with `layer`");
                }
            })
        }
    }
}
