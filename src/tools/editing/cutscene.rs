//! A cutscene's file as blocks and lines on one axis of seconds.
//!
//! A designer places a block in time, and never has to think of timelines. It goes into the
//! timeline of just the lines that it lies under, so it keeps to them in every language.

use std::ops::Range;

use serde_json::{Value as Json, json};

use crate::content::cutscene::Cutscene;
use crate::content::{TICK, composed};
use crate::tools::source::{self, SourceFile, address, as_number};

pub const TRACKS: [&str; 5] = ["camera", "actors", "fades", "sounds", "notebook"];
/// Seconds by which a block may pass the end of a line and still count as ending there.
const SLACK: f32 = TICK / 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlockId {
    pub timeline: usize,
    pub track: &'static str,
    pub index: usize,
}

impl BlockId {
    pub fn address(self) -> Vec<String> {
        address!["timelines", self.timeline, self.track, self.index]
    }
}

pub struct Block {
    pub id: BlockId,
    pub keys: Json,
    /// Seconds into the cutscene, as it plays in the chosen language.
    pub span: Range<f32>,
}

/// Where a timeline lies in the cutscene.
#[derive(PartialEq)]
struct Extent {
    /// None if it is bound to none.
    lines: Option<Range<usize>>,
    start: f32,
    /// Seconds of the cutscene to each of its own.
    scale: f32,
    /// In its own seconds.
    length: f32,
}

pub fn seconds(ticks: &Range<u32>) -> Range<f32> {
    ticks.start as f32 * TICK..ticks.end as f32 * TICK
}

fn members(list: &Json) -> &[Json] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn own_blocks(timeline: &Json) -> impl Iterator<Item = (&'static str, usize, &Json)> {
    TRACKS.into_iter().flat_map(|track| {
        members(&timeline[track]).iter().enumerate().map(move |(index, keys)| (track, index, keys))
    })
}

fn times(keys: &Json) -> Range<f32> {
    let [at, length] = ["at", "length"].map(|key| as_number(&keys[key]).unwrap_or(0.0));
    at..at + length
}

fn span_of(lines: &Range<usize>, cutscene: &Cutscene) -> Option<Range<f32>> {
    let (first, last) = (cutscene.lines.get(lines.start)?, cutscene.lines.get(lines.end - 1)?);
    Some(seconds(&(first.span.start..last.span.end)))
}

fn lines_of(timeline: &Json, cutscene: &Cutscene) -> Option<Range<usize>> {
    let index = |line: &Json| match line.as_str() {
        Some(id) => cutscene.lines.iter().position(|line| line.id == composed(id)),
        None => (line.as_u64()? as usize).checked_sub(1),
    };
    let listed = members(&timeline["lines"]);
    Some(index(listed.first()?)?..index(listed.last()?)? + 1)
}

fn numbers(lines: Range<usize>) -> Json {
    lines.map(|index| index + 1).collect()
}

/// None if it names lines that the cutscene lacks.
fn extent(timeline: &Json, cutscene: &Cutscene) -> Option<Extent> {
    let last_end = own_blocks(timeline).map(|(.., keys)| times(keys).end).fold(0.001, f32::max);
    let length = as_number(&timeline["length"]).unwrap_or(last_end);
    if timeline["lines"].is_null() {
        return Some(Extent {
            lines: None,
            start: cutscene.lead as f32 * TICK,
            scale: 1.0,
            length,
        });
    }
    let lines = lines_of(timeline, cutscene)?;
    let span = span_of(&lines, cutscene)?;
    Some(Extent {
        lines: Some(lines),
        start: span.start,
        scale: (span.end - span.start) / length,
        length,
    })
}

pub fn blocks(document: &Json, cutscene: &Cutscene) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (timeline, table) in members(&document["timelines"]).iter().enumerate() {
        let Some(Extent { start, scale, .. }) = extent(table, cutscene) else { continue };
        blocks.extend(own_blocks(table).map(|(track, index, keys)| Block {
            id: BlockId { timeline, track, index },
            keys: keys.clone(),
            span: start + times(keys).start * scale..start + times(keys).end * scale,
        }));
    }
    blocks
}

/// The lines that a span lies under. None if it runs on after the last.
fn lines_over(span: &Range<f32>, cutscene: &Cutscene) -> Option<Range<usize>> {
    let ends = || cutscene.lines.iter().map(|line| seconds(&line.span).end);
    let last = ends().position(|end| span.end <= end + SLACK)?;
    let first = ends().position(|end| span.start < end - SLACK).unwrap_or(last);
    // Between two lines the notebook may turn a page.
    let first = first
        - usize::from(first > 0 && span.start < seconds(&cutscene.lines[first].span).start - SLACK);
    Some(first..first.max(last) + 1)
}

/// Left to itself a timeline is as long as its blocks, so editing one would stretch the others.
fn pin_length(file: &mut SourceFile, timeline: usize, cutscene: &Cutscene) -> Result<(), String> {
    let table = &file.json()["timelines"][timeline];
    match extent(table, cutscene) {
        Some(Extent { lines: Some(_), length, .. }) if table["length"].is_null() => {
            file.set(&address!["timelines", timeline], "length", &source::number(length + 0.00049))
        }
        _ => Ok(()),
    }
}

/// Takes away the timelines that have nothing in them and do nothing, but for one that a cutscene
/// with no lines needs. Gives where the timeline `kept` then is.
fn prune(file: &mut SourceFile, mut kept: usize) -> Result<usize, String> {
    let document = file.json();
    let mut left = members(&document["timelines"]).len() + members(&document["lines"]).len();
    for (index, table) in members(&document["timelines"]).iter().enumerate().rev() {
        let holds_time = table["lines"].is_null() && !table["length"].is_null();
        if own_blocks(table).next().is_none()
            && !holds_time
            && left > 1
            && !file.has_comments(&address!["timelines", index])
        {
            file.remove(&address!["timelines"], index)?;
            (left, kept) = (left - 1, kept - usize::from(index < kept));
            continue;
        }
        for track in
            TRACKS.into_iter().filter(|track| table[track].as_array().is_some_and(Vec::is_empty))
        {
            if !file.has_comments(&address!["timelines", index, track]) {
                file.set(&address!["timelines", index], track, &Json::Null)?;
            }
        }
    }
    Ok(kept)
}

/// The keys that bind a timeline to some lines, or to none.
fn binding(lines: Option<Range<usize>>, cutscene: &Cutscene) -> Json {
    let length = lines.as_ref().and_then(|lines| span_of(lines, cutscene));
    json!({ "lines": lines.map(numbers), "length": length.map(|span| source::number(span.end - span.start)) })
}

fn set_times(
    file: &mut SourceFile,
    id: BlockId,
    span: &Range<f32>,
    cutscene: &Cutscene,
) -> Result<(), String> {
    let table = &file.json()["timelines"][id.timeline];
    let Extent { lines, start, scale, length } =
        extent(table, cutscene).ok_or("its lines have changed")?;
    let most = if lines.is_some() { length } else { f32::MAX };
    let own = |time: f32| (((time - start) / scale * 1e3).round() / 1e3).clamp(0.0, most);
    let (at, end) = (own(span.start), own(span.end));
    if end > length && !table["length"].is_null() {
        file.set(&address!["timelines", id.timeline], "length", &source::number(end))?;
    }
    file.set(&id.address(), "at", &source::number(at))?;
    file.set(&id.address(), "length", &source::number(end - at))
}

pub fn add(
    file: &mut SourceFile,
    cutscene: &Cutscene,
    track: &'static str,
    keys: &Json,
    span: &Range<f32>,
) -> Result<BlockId, String> {
    add_under(file, cutscene, track, keys, span, &[])
}

fn add_under(
    file: &mut SourceFile,
    cutscene: &Cutscene,
    track: &'static str,
    keys: &Json,
    span: &Range<f32>,
    comments: &[String],
) -> Result<BlockId, String> {
    let (lines, document) = (lines_over(span, cutscene), file.json());
    let is_home = |table: &Json| extent(table, cutscene).is_some_and(|own| own.lines == lines);
    let timeline = match members(&document["timelines"]).iter().position(is_home) {
        Some(timeline) => timeline,
        None => file.push(&[], "timelines", &binding(lines, cutscene), &[])?,
    };
    pin_length(file, timeline, cutscene)?;
    let mut keys = keys.clone();
    (keys["at"], keys["length"]) = (0.into(), 0.into());
    let id = BlockId {
        timeline,
        track,
        index: file.push(&address!["timelines", timeline], track, &keys, comments)?,
    };
    set_times(file, id, span, cutscene)?;
    Ok(BlockId { timeline: prune(file, timeline)?, ..id })
}

/// Moves or stretches a block. It stays beside the others of its timeline for as long as it fits there.
pub fn place(
    file: &mut SourceFile,
    cutscene: &Cutscene,
    id: BlockId,
    span: &Range<f32>,
) -> Result<BlockId, String> {
    pin_length(file, id.timeline, cutscene)?;
    let table = file.json()["timelines"][id.timeline].clone();
    let (own, wanted) =
        (extent(&table, cutscene).and_then(|own| own.lines), lines_over(span, cutscene));
    let fits = match (&own, &wanted) {
        (Some(own), Some(wanted)) => own.start <= wanted.start && wanted.end <= own.end,
        (own, _) => own.is_none(),
    };
    let is_alone = own_blocks(&table).count() == 1 && (own.is_some() || table["length"].is_null());
    if is_alone && own != wanted {
        let keys = binding(wanted, cutscene);
        for key in ["lines", "length"] {
            file.set(&address!["timelines", id.timeline], key, &keys[key])?;
        }
    } else if !fits {
        let comments = file.remove(&address!["timelines", id.timeline, id.track], id.index)?;
        return add_under(file, cutscene, id.track, &table[id.track][id.index], span, &comments);
    }
    set_times(file, id, span, cutscene).map(|()| id)
}

pub fn remove(file: &mut SourceFile, cutscene: &Cutscene, id: BlockId) -> Result<(), String> {
    pin_length(file, id.timeline, cutscene)?;
    file.remove(&address!["timelines", id.timeline, id.track], id.index)?;
    prune(file, 0).map(drop)
}

/// Has each timeline follow its lines. One whose lines are all gone goes with them.
fn rebind(
    file: &mut SourceFile,
    cutscene: &Cutscene,
    moved: impl Fn(Range<usize>) -> Range<usize>,
) -> Result<(), String> {
    for (index, table) in members(&file.json()["timelines"]).iter().enumerate().rev() {
        let Some(old) = lines_of(table, cutscene) else { continue };
        let (new, is_by_id) =
            (moved(old.clone()), members(&table["lines"]).iter().all(Json::is_string));
        if new.is_empty() {
            file.remove(&address!["timelines"], index)?;
        } else if new.len() != old.len() || (new != old && !is_by_id) {
            file.set(&address!["timelines", index], "lines", &numbers(new))?;
        }
    }
    Ok(())
}

/// No other line is renumbered, so each keeps its take and its translation. Nor does it get
/// one of the ids that are `spent`, which a line that is gone has left those under.
pub fn add_line<'a>(
    file: &mut SourceFile,
    cutscene: &'a Cutscene,
    (name, code): (&str, &str),
    index: usize,
    spent: impl Iterator<Item = &'a String>,
) -> Result<(), String> {
    let number = |id: &String| {
        id.split('_').rev().find_map(|word| word.strip_prefix('L')?.parse::<u64>().ok())
    };
    let spent = spent.filter(|id| id.strip_prefix(name).is_some_and(|rest| rest.starts_with('_')));
    let ids = cutscene.lines.iter().map(|line| &line.id).chain(spent);
    let next = ids.filter_map(number).max().unwrap_or(0).saturating_add(1);
    rebind(file, cutscene, |old| {
        old.start + usize::from(old.start >= index)..old.end + usize::from(old.end > index)
    })?;
    file.push(
        &[],
        "lines",
        &json!({ "id": format!("{name}_{code}_L{next}"), "text": "Write the line here." }),
        &[],
    )?;
    file.move_last(&address!["lines"], index)?;
    prune(file, 0).map(drop)
}

pub fn remove_line(file: &mut SourceFile, cutscene: &Cutscene, index: usize) -> Result<(), String> {
    rebind(file, cutscene, |old| {
        old.start - usize::from(old.start > index)..old.end - usize::from(old.end > index)
    })?;
    file.remove(&address!["lines"], index)?;
    if cutscene.lines.len() == 1 && members(&file.json()["timelines"]).is_empty() {
        file.push(&[], "timelines", &json!({}), &[])?;
    }
    Ok(())
}

/// A line's speaker is a part of its id.
pub fn set_speaker(
    file: &mut SourceFile,
    cutscene: &Cutscene,
    name: &str,
    index: usize,
    [old, new]: [&str; 2],
) -> Result<(), String> {
    let id = &cutscene.lines[index].id;
    let renamed =
        format!("{name}{}", id[name.len()..].replacen(&format!("_{old}_"), &format!("_{new}_"), 1));
    if cutscene.lines.iter().any(|line| line.id == renamed) && renamed != *id {
        return Err(format!("another line is `{renamed}`; give one of the two another number"));
    }
    for (timeline, table) in members(&file.json()["timelines"]).iter().enumerate() {
        if members(&table["lines"]).iter().any(|line| line == id) {
            let lines = members(&table["lines"])
                .iter()
                .map(|line| if line == id { json!(renamed) } else { line.clone() });
            file.set(&address!["timelines", timeline], "lines", &lines.collect())?;
        }
    }
    file.set(&address!["lines", index], "id", &json!(renamed))
}

/// Fills an empty file.
pub fn create(file: &mut SourceFile) -> Result<(), String> {
    file.set(&[], "kind", &json!("quest"))?;
    file.push(&[], "timelines", &json!({}), &[]).map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::cutscene::CutsceneLine;

    /// Three lines of two seconds, from the first second on.
    fn three_lines() -> Cutscene {
        let line = |index: u32| CutsceneLine {
            id: format!("C_A_L{}", index + 1),
            span: 60 + 120 * index..180 + 120 * index,
            ..CutsceneLine::default()
        };
        Cutscene { lead: 60, lines: (0..3).map(line).collect(), ..Cutscene::default() }
    }

    fn spans(file: &SourceFile) -> Vec<[f32; 2]> {
        let blocks = blocks(&file.json(), &three_lines()).into_iter();
        blocks
            .map(|block| {
                [block.span.start, block.span.end].map(|time| (time * 100.0).round() / 100.0)
            })
            .collect()
    }

    #[test]
    fn shortening_the_only_block_shortens_what_plays() {
        let mut file =
            SourceFile::parse(b"[[timelines]]\nlines = [1]\ncamera = [{ length = 5 }]\n").unwrap();
        let id = BlockId { timeline: 0, track: "camera", index: 0 };
        place(&mut file, &three_lines(), id, &(1.0..1.5)).unwrap();
        assert_eq!(spans(&file), [[1.0, 1.5]]);
    }

    #[test]
    fn a_block_lands_where_it_is_dropped_and_moves_no_other() {
        let text = "[[timelines]]\nlines = [1, 2] # bound\n[[timelines.fades]] # dark\nlength = 3\nto = 1\n[[timelines.fades]]\nlength = 1.5\nto = 0\n";
        for start in 2..18 {
            for length in 0..8 {
                let (mut file, cutscene) =
                    (SourceFile::parse(text.as_bytes()).unwrap(), three_lines());
                let span = start as f32 / 2.0..(start + length) as f32 / 2.0;
                let id = BlockId { timeline: 0, track: "fades", index: 0 };
                let id = place(&mut file, &cutscene, id, &span).unwrap();
                assert_eq!(file.json()["timelines"][id.timeline]["fades"][id.index]["to"], 1);
                let mut found = spans(&file);
                found.rotate_left(usize::from(id.timeline > 0));
                assert_eq!(found, [[span.start, span.end], [1.0, 3.0]]);
                let after = String::from_utf8(file.to_bytes()).unwrap();
                assert!(after.contains("# bound") && after.contains("# dark"), "{after}");
            }
        }
    }

    #[test]
    fn timelines_keep_to_their_lines_as_others_come_and_go() {
        let text = "lines = [{}, {}, {}]\n[[timelines]]\nlines = [1, 2]\nfades = [{}]\n[[timelines]]\nlines = [3]\nfades = [{}]\n";
        let bound = |file: &SourceFile| {
            Json::from_iter(
                members(&file.json()["timelines"]).iter().map(|table| table["lines"].clone()),
            )
        };
        let mut file = SourceFile::parse(text.as_bytes()).unwrap();
        let spent = ["C_A_L4".to_owned(), "CC_A_L9".to_owned()];
        add_line(&mut file, &three_lines(), ("C", "B"), 1, spent.iter()).unwrap();
        assert_eq!(
            (bound(&file), &file.json()["lines"][1]["id"]),
            (json!([[1, 2, 3], [4]]), &json!("C_B_L5"))
        );
        for (index, left) in [(0, json!([[1], [2]])), (2, json!([[1, 2]]))] {
            let mut file = SourceFile::parse(text.as_bytes()).unwrap();
            remove_line(&mut file, &three_lines(), index).unwrap();
            assert_eq!(bound(&file), left);
        }
    }
}
