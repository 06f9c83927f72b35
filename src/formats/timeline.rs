//! A cutscene's timelines: blocks on tracks, stretched to the lines that they are bound to.

use crate::content::composed;
use glam::Vec2;

use super::field::Field;
use super::table::{At, FilePath, Key, table, words};
use crate::content::cutscene::{Cutscene, Ease, Notebook, TimelineAction, TimelineBlock};
use crate::content::problem::unknown;
use crate::content::{Content, ticks};

/// Seconds.
const LONGEST: f32 = 3600.0;

table!(TimelineTable {
    /// Consecutive lines, by id or by place from 1, which it is stretched to.
    lines: Vec<Field<'a>>,
    /// Seconds. By default, until its last block ends.
    length: f32 [0.001, LONGEST],
    /// Cuts, pans and zooms.
    camera: Vec<At<'a, CameraBlock<'a>>>,
    /// Walks, turns and clips.
    actors: Vec<At<'a, ActorBlock<'a>>>,
    /// Fades to black and back.
    fades: Vec<At<'a, FadeBlock<'a>>>,
    /// Sound effects.
    sounds: Vec<At<'a, SoundBlock<'a>>>,
    /// Opens the notebook, turns its pages and reveals their layers.
    notebook: Vec<At<'a, NotebookBlock<'a>>>,
});

words!(Ease, "ease", {
    "linear" => Ease::Linear,
    "in" => Ease::In,
    "out" => Ease::Out,
    "in_out" => Ease::InOut,
});

/// A block before its timeline is stretched. Its times are seconds.
struct WrittenBlock<'a> {
    field: Field<'a>,
    start: f32,
    end: f32,
    ease: Ease,
    action: TimelineAction,
}

/// Declares a table that has these keys, and those that place a block in time.
macro_rules! block_table {
    ($name:ident, $ease:expr, { $($keys:tt)* }) => {
        table!($name {
            $($keys)*
            /// Seconds into the timeline at which it starts.
            at: f32 [0, LONGEST],
            /// Seconds that it takes.
            length: f32 [0, LONGEST],
            /// How it gathers and loses speed.
            ease: Ease,
        });

        impl<'a> At<'a, $name<'a>> {
            fn written(&self, action: Option<TimelineAction>) -> Option<WrittenBlock<'a>> {
                let (start, ease) = (self.value.at.unwrap_or(0.0), self.value.ease.unwrap_or($ease));
                let end = start + self.value.length.unwrap_or(0.0);
                Some(WrittenBlock { field: self.field, start, end, ease, action: action? })
            }
        }
    };
}

block_table!(CameraBlock, Ease::InOut, {
    /// The shot to cut to.
    shot: String,
    /// The pixel of the background to move to.
    center: Vec2 [-1e5, 1e5],
    /// How many times larger the picture becomes.
    zoom: f32 [1, 8],
});

block_table!(ActorBlock, Ease::Linear, {
    /// Who does it. Required.
    actor!: String,
    /// The place to walk to.
    walk: String,
    /// The place to turn to.
    face: String,
    /// The clip to play.
    clip: String,
});

block_table!(FadeBlock, Ease::Linear, {
    /// The darkness to reach, from 0 to 1. Required.
    to!: f32 [0, 1],
});

block_table!(SoundBlock, Ease::Linear, {
    /// The sound. Required.
    file!: FilePath,
    /// From 0 to 1.
    volume: f32 [0, 1],
});

block_table!(NotebookBlock, Ease::Linear, {
    /// Opens the notebook, or closes it.
    open: bool,
    /// The page to turn to.
    turn_to: String,
    /// The page on which to reveal a layer.
    page: String,
    /// That layer.
    layer: String,
    /// How much of it is then revealed, from 0 to 1.
    to: f32 [0, 1],
});

/// A timeline with no lines starts where a first line would, and lengthens the cutscene if it has to.
pub fn read(table: &TimelineTable, content: &Content, cutscene: &mut Cutscene) {
    let (blocks, lead) = (read_blocks(table, content, cutscene), cutscene.lead);
    let length =
        table.length.unwrap_or_else(|| blocks.iter().map(|block| block.end).fold(0.001, f32::max));
    let span = match &table.lines.field {
        Some(field) => bound_span(field, table.lines.items(), cutscene).unwrap_or(lead..lead),
        None => lead..lead + ticks(length),
    };
    cutscene.ticks = cutscene.ticks.max(span.end);

    let tick = |seconds: f32| span.start + (seconds / length * span.len() as f32).round() as u32;
    for WrittenBlock { field, start, end, ease, action } in blocks {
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
fn bound_span(
    field: &Field,
    listed: &[Field],
    cutscene: &Cutscene,
) -> Option<std::ops::Range<u32>> {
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
    let indices: Vec<usize> = listed.iter().map(index).collect::<Option<_>>()?;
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

fn read_blocks<'a>(
    table: &TimelineTable<'a>,
    content: &Content,
    cutscene: &Cutscene,
) -> Vec<WrittenBlock<'a>> {
    let mut blocks = Vec::new();
    for block in table.camera.items() {
        let CameraBlock { shot, center, zoom, .. } = &block.value;
        let shot = shot.checked_name(|name| in_some_scene(content, "shot", name));
        blocks.extend(block.written(Some(TimelineAction::Camera {
            shot,
            center: **center,
            zoom: **zoom,
        })));
    }
    for block in table.actors.items() {
        blocks.extend(block.written(actor_action(block, content)));
    }
    for block in table.fades.items() {
        blocks.extend(block.written(block.value.to.map(TimelineAction::Fade)));
    }
    for block in table.sounds.items() {
        let volume = block.value.volume.unwrap_or(1.0);
        blocks.extend(
            block.written(
                block.value.file.path().map(|path| TimelineAction::Sound { volume, path }),
            ),
        );
    }
    for block in table.notebook.items() {
        blocks.extend(block.written(notebook_action(block, cutscene)));
    }

    for block in &blocks {
        let leaves_play_alone = matches!(
            block.action,
            TimelineAction::Camera { .. }
                | TimelineAction::Clip { .. }
                | TimelineAction::Sound { .. }
        );
        if !cutscene.kind.stops_play && !leaves_play_alone {
            block.field.fail::<()>("this block needs a kind that stops play, such as `quest`");
        }
    }
    blocks
}

fn actor_action(
    At { field, value: table }: &At<ActorBlock>,
    content: &Content,
) -> Option<TimelineAction> {
    let actor = table.actor.name_in("actor", content.cast.keys())?;
    let place = |key: &Key<String>| key.checked_name(|name| in_some_scene(content, "place", name));
    match [&table.walk, &table.face, &table.clip].map(Key::is_given) {
        [true, false, false] => Some(TimelineAction::Walk { actor, to: place(&table.walk)? }),
        [false, true, false] => Some(TimelineAction::Face { actor, to: place(&table.face)? }),
        [false, false, true] => Some(TimelineAction::Clip {
            clip: table.clip.checked_name(|clip| content.cast[&actor].check_clip(clip))?,
            actor,
        }),
        _ => field.fail("give this block one of `walk`, `face` and `clip`"),
    }
}

fn notebook_action(
    At { field, value: table }: &At<NotebookBlock>,
    cutscene: &Cutscene,
) -> Option<TimelineAction> {
    let notebook = cutscene.notebook.as_ref()?;
    match (table.open.field, table.turn_to.field, table.page.field, table.layer.is_given()) {
        (Some(_), None, None, false) => table.open.map(TimelineAction::OpenBook),
        (None, Some(page), None, false) => {
            Some(TimelineAction::TurnTo { spread: page_number(&page, notebook)? / 2 })
        }
        (None, None, Some(page), true) => {
            let (page, name) = (page_number(&page, notebook)?, &composed(table.layer.as_ref()?));
            if notebook.pages[page].is_unreadable {
                return None;
            }
            let names = || notebook.pages[page].layers.iter().map(|layer| &layer.name);
            let layer = names()
                .position(|other| other == name)
                .or_else(|| field.fail(unknown("layer", name, names())))?;
            Some(TimelineAction::Reveal { page, layer, to: table.to.unwrap_or(1.0) })
        }
        _ => field.fail("give this block one of `open`, `turn_to`, and `page` with `layer`"),
    }
}

/// Checks that some scene has a mark or shot of this name. Whether the right one has is known only
/// in play.
pub fn in_some_scene(content: &Content, kind: &str, name: &str) -> Result<(), String> {
    let mut known: Vec<&String> = Vec::new();
    for scene in content.scenes.values() {
        known.extend(scene.shots.iter().map(|shot| &shot.name).filter(|_| kind == "shot"));
        known.extend(scene.set.marks.keys().filter(|_| kind != "shot"));
        known.extend(scene.hotspots.keys().chain(content.cast.keys()).filter(|_| kind == "place"));
    }
    known.sort();
    known.dedup();
    if known.iter().any(|other| *other == name) || !content.unreadable_scenes.is_empty() {
        Ok(())
    } else {
        Err(unknown(kind, name, known))
    }
}
