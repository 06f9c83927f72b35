//! `cutscenes/ID.toml`, and the kinds that they are made from.

use crate::content::composed;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::document::Reader;
use super::field::Field;
use super::source_text::{Origin, SourceText, Speaker, Spoken};
use super::table::{Key, Name, Named, table, words};
use super::timeline::{TimelineTable, in_some_scene};
use super::{notebook, timeline};
use crate::content::cutscene::{
    Cutscene, CutsceneKind, CutsceneLine, Ease, MAX_LAYERS, Notebook, SpeechStyle, TimelineAction,
    TimelineBlock,
};
use crate::content::language::check_length;
use crate::content::problem::{Problem, unknown};
use crate::content::voice::line_ticks;
use crate::content::{Content, ticks};

/// Ticks that the notebook takes to come up and open, or to close and go.
const OPENING: u32 = 110;
const TURNING: u32 = 70;

table!(CutsceneTable {
    /// One of the built-in kinds, or of those in kinds.toml. Required.
    kind!: String,
    /// Spoken one after another.
    lines: Vec<LineTable<'a>>,
    /// Blocks on tracks, which may be stretched to some of the lines.
    timelines: Vec<TimelineTable<'a>>,
    /// The page that the notebook opens at.
    page: String,
    /// The mark that each actor starts on.
    place: Named<Name<'a>>,
    /// The clip that each actor loops.
    clips: Named<Name<'a>>,
});

table!(LineTable {
    /// CUTSCENE_CODE_L1, with the speaker's code from cast.toml. Required.
    id!: String,
    /// What is said. Required.
    text!: String,
    /// How it is to be said, for the recording script.
    direction: String,
    /// The shot to cut to.
    shot: String,
    /// The actor who is spoken to.
    to: String,
    /// The clip that each actor loops meanwhile.
    clips: Named<Name<'a>>,
    /// What each actor looks at.
    look: Named<Name<'a>>,
    /// Whether the player is held meanwhile.
    lock: bool,
});

table!(KindTable {
    /// The kind whose values it starts from.
    like: String,
    /// A cutscene is ignored while one of higher priority plays.
    priority: i64 [0, 1e18],
    /// Whether the game waits for it.
    stops_play: bool,
    /// Seconds of fade at each end.
    fade: f32 [0, 10],
    /// How its lines are shown.
    style: SpeechStyle,
    /// Whether actors look at whoever speaks.
    looks: bool,
});

words!(SpeechStyle, "style", {
    "subtitle" => SpeechStyle::Subtitle,
    "bubble" => SpeechStyle::Bubble,
    "portrait" => SpeechStyle::Portrait,
    "notebook" => SpeechStyle::Notebook,
});

pub fn read_all(
    reader: &Reader,
    content: &Content,
    notebook: &Arc<Notebook>,
) -> BTreeMap<String, Arc<Cutscene>> {
    let mut line_ids = BTreeMap::new();
    let mut cutscene = |file: &String| {
        let id = file.strip_prefix("cutscenes/")?.strip_suffix(".toml")?.rsplit('/').next()?;
        let id = &composed(id);
        let document = reader.parse(&[file])?;
        let cutscene = read(
            &CutsceneTable::of(Field::root(reader, &document)),
            id,
            content,
            notebook,
            &mut line_ids,
        )?;
        Some((id.to_owned(), Arc::new(cutscene)))
    };
    let mut cutscenes = BTreeMap::new();
    for file in &reader.files {
        if cutscene(file).and_then(|(id, cutscene)| cutscenes.insert(id, cutscene)).is_some() {
            reader.report(Problem::in_file(
                file,
                "a cutscene in another folder has this name too; rename one",
            ));
        }
    }
    cutscenes
}

pub fn read_kinds(reader: &Reader) -> BTreeMap<String, CutsceneKind> {
    let own = reader.parse_if_there("kinds.toml");
    let documents =
        reader.parse_text("the built-in kinds", include_str!("kinds.toml")).into_iter().chain(own);
    let mut kinds: BTreeMap<String, CutsceneKind> = BTreeMap::new();
    for document in documents {
        for field in Field::root(reader, &document).entries() {
            let table = KindTable::of(field);
            let like = table.like.name_in("kind", kinds.keys());
            let base = kinds
                .get(like.as_deref().unwrap_or(field.key))
                .cloned()
                .unwrap_or(CutsceneKind { has_looks: true, ..CutsceneKind::default() });
            let kind = CutsceneKind {
                priority: table.priority.unwrap_or(base.priority),
                stops_play: table.stops_play.unwrap_or(base.stops_play),
                fade: table.fade.map_or(base.fade, ticks),
                style: table.style.unwrap_or(base.style),
                has_looks: table.looks.unwrap_or(base.has_looks),
            };
            if !kind.stops_play && (kind.fade > 0 || kind.style == SpeechStyle::Notebook) {
                field
                    .fail::<()>("a kind that fades or shows the notebook hides the scene; give it `stops_play = true`");
            }
            kinds.insert(field.key.to_owned(), kind);
        }
    }
    kinds
}

/// A table from actors to names, each of which `check` accepts for that actor.
fn by_actor(
    names: &Key<Named<Name>>,
    content: &Content,
    check: impl Fn(&str, &str) -> Result<(), String>,
) -> BTreeMap<String, String> {
    let entry = |Name { field, .. }: &Name| {
        let name = field
            .checked_name(|name| content.role(field.key).and_then(|_| check(field.key, name)))?;
        Some((field.key.to_owned(), name))
    };
    names.entries().iter().filter_map(entry).collect()
}

fn clips(names: &Key<Named<Name>>, content: &Content) -> BTreeMap<String, String> {
    by_actor(names, content, |actor, clip| content.cast[actor].check_clip(clip))
}

fn read(
    table: &CutsceneTable,
    id: &str,
    content: &Content,
    notebook: &Arc<Notebook>,
    line_ids: &mut BTreeMap<String, String>,
) -> Option<Cutscene> {
    let (lines, timelines, page) = (table.lines.items(), table.timelines.items(), table.page.field);
    let place = by_actor(&table.place, content, |_, mark| in_some_scene(content, "mark", mark));
    let (clips, kind_field) = (clips(&table.clips, content), table.kind.field?);
    let kinds = &content.locale.cutscene_kinds;
    let mut kind = kinds[&kind_field.name_in("kind", kinds.keys())?].clone();
    if !kind.stops_play && !place.is_empty() {
        return table.place.field?.fail(
            "only a kind that stops play can place actors; use `quest`, or place them by script",
        );
    }
    if lines.is_empty() && timelines.is_empty() {
        return kind_field.fail("this cutscene is empty; add `[[lines]]` or `[[timelines]]`");
    }
    let has_book = kind.style == SpeechStyle::Notebook;
    if has_book && page.is_none() && !lines.is_empty() {
        kind.style = SpeechStyle::Written;
    }
    let first_spread =
        page.and_then(|page| timeline::page_number(&page, notebook)).unwrap_or(0) / 2;
    let opening = if has_book { OPENING } else { 0 };
    let lead = 2 * kind.fade + opening;
    let mut cutscene = Cutscene {
        kind,
        place,
        clips,
        lead,
        ticks: lead,
        notebook: Some(notebook.clone()),
        first_spread,
        ..Cutscene::default()
    };

    for (index, line) in lines.iter().enumerate() {
        if cutscene.kind.style == SpeechStyle::Written
            && !cutscene.lines.is_empty()
            && cutscene.lines.len().is_multiple_of(2 * MAX_LAYERS)
        {
            let (start, spread) = (cutscene.ticks, cutscene.lines.len() / (2 * MAX_LAYERS));
            cutscene.ticks += TURNING;
            add(&mut cutscene, start..start + TURNING, TimelineAction::TurnTo { spread });
        }
        let neighbours = [index.wrapping_sub(1), index + 1];
        let neighbours = neighbours.map(|index| Option::clone(&lines.get(index)?.text));
        read_line(line, neighbours, id, content, &mut cutscene, line_ids);
    }
    if cutscene.lines.len() < lines.len() {
        return None;
    }
    if cutscene.kind.style == SpeechStyle::Written {
        write_out(&mut cutscene, notebook);
    }
    for timeline in timelines {
        timeline::read(timeline, content, &mut cutscene);
    }

    let (fade, end) = (cutscene.kind.fade, cutscene.ticks);
    cutscene.ticks += opening + fade;
    if has_book {
        add(&mut cutscene, lead - opening..lead, TimelineAction::OpenBook(true));
        add(&mut cutscene, end..end + opening, TimelineAction::OpenBook(false));
    }
    for (start, darkness) in
        [(0, 1.0), (fade, 0.0), (end + opening, 1.0)].into_iter().filter(|_| fade > 0)
    {
        add(&mut cutscene, start..start + fade, TimelineAction::Fade(darkness));
    }
    cutscene.blocks.sort_by_key(|block| block.span.start);
    Some(cutscene)
}

fn add(cutscene: &mut Cutscene, span: Range<u32>, action: TimelineAction) {
    cutscene.blocks.push(TimelineBlock { span, until: u32::MAX, ease: Ease::Linear, action });
}

/// Gives a poem pages of its own, on which each line writes itself as it is spoken.
fn write_out(cutscene: &mut Cutscene, notebook: &Notebook) {
    let pages = cutscene
        .lines
        .chunks(MAX_LAYERS)
        .map(|lines| Arc::new(notebook::page_of(lines.iter().map(|line| line.text.as_str()))));
    cutscene.notebook = Some(Arc::new(Notebook { pages: pages.collect(), ..notebook.clone() }));
    for index in 0..cutscene.lines.len() {
        let Range { start, end } = cutscene.lines[index].span;
        add(
            cutscene,
            start..start + (end - start) * 3 / 4,
            TimelineAction::Reveal { page: index / MAX_LAYERS, layer: index % MAX_LAYERS, to: 1.0 },
        );
    }
}

/// The actor whose code is in a line's id.
fn speaker(cutscene: &str, id: &str, content: &Content) -> Result<String, String> {
    let rest = id.strip_prefix(cutscene).and_then(|rest| rest.strip_prefix('_'));
    let words: Vec<_> =
        rest.into_iter().flat_map(|rest| rest.split('_')).filter(|word| *word != "TW").collect();
    let is_number = |word: &str| {
        word.strip_prefix('L').is_some_and(|digits| {
            !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit())
        })
    };
    let Some((_, code)) =
        words.split_last().filter(|(number, code)| is_number(number) && !code.is_empty())
    else {
        return Err(format!(
            "`{id}` is no id for a line here; write `{cutscene}_CODE_L1`, with the speaker's `code` from cast.toml"
        ));
    };
    let (code, codes) = (code.join("_"), || {
        content.cast.iter().filter_map(|(name, role)| Some((role.code.as_ref()?, name)))
    });
    let found = codes().find(|(known, _)| **known == code);
    found.map(|(_, name)| name.clone()).ok_or_else(|| {
        unknown("actor in cast.toml with the code", &code, codes().map(|(code, _)| code))
    })
}

fn read_line(
    table: &LineTable,
    [before, after]: [Option<String>; 2],
    cutscene_id: &str,
    content: &Content,
    cutscene: &mut Cutscene,
    line_ids: &mut BTreeMap<String, String>,
) -> Option<()> {
    let shot = table.shot.checked_name(|name| in_some_scene(content, "shot", name));
    let addressee = table.to.name_in("actor", content.cast.keys());
    let clips = clips(&table.clips, content);
    let looks = by_actor(&table.look, content, |_, place| in_some_scene(content, "place", place));
    let holds_player = table.lock.unwrap_or(false);

    let (id_field, id, text) = (table.id.field?, composed(table.id.as_ref()?), table.text.clone()?);
    let actor =
        speaker(cutscene_id, &id, content).map_or_else(|message| id_field.fail(message), Some)?;
    if let Some(first) = line_ids.insert(id.clone(), id_field.place()) {
        return id_field
            .fail(format!("the line at {first} has this id too; give this one another number"));
    }
    let notes = vec![format!("In the cutscene `{cutscene_id}`")];
    table.text.field?.note(SourceText {
        context: Some(id.clone()),
        text: text.clone(),
        notes,
        spoken: Some(Spoken {
            speaker: Speaker::Actor(actor.clone()),
            direction: table.direction.clone(),
            before,
            after,
            is_draft: false,
            origin: Origin::Cutscene(cutscene_id.to_owned()),
        }),
        ..SourceText::default()
    });
    if let Err(cause) = check_length(&text) {
        return table.text.field?.fail(cause);
    }
    let (source, text) = (text.clone(), content.locale.translations.of(Some(&id), &text));
    let span = cutscene.ticks
        ..cutscene.ticks
            + line_ticks(
                &text,
                content.voice(&id).map(|voice| &**voice),
                content.locale.reading.pace,
            );
    cutscene.ticks = span.end;
    // The first line's shot is there as the picture fades in.
    let cut = if cutscene.lines.is_empty() { cutscene.kind.fade } else { span.start };
    if shot.is_some() {
        add(cutscene, cut..cut, TimelineAction::Camera { shot, center: None, zoom: None });
    }
    cutscene.lines.push(CutsceneLine {
        id,
        actor,
        text,
        source,
        span,
        addressee,
        clips,
        looks,
        holds_player,
    });
    Some(())
}
