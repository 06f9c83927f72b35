//! `locale/LANG.csv`, the recording script. The columns that a director has added to it stay with
//! their lines.

use std::collections::BTreeMap;

use crate::formats::{SourceText, po};

const COLUMNS: [&str; 4] = ["id", "speaker", "text", "file"];

/// A line of an earlier script that has something in the director's columns.
struct NotedRow {
    own: [String; 4],
    notes: Vec<String>,
}

/// A spreadsheet runs a cell that starts like a formula, and takes one that starts with `'` as
/// text.
fn as_text(cell: &str) -> String {
    let is_formula = cell.starts_with(['\t', '\r', '\n'])
        || cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{cell}") } else { cell.to_owned() }
}

/// The headings that are not ours, and the rows. None if this is no recording script.
fn read_notes(earlier: &str) -> Option<(Vec<String>, Vec<NotedRow>)> {
    let mut table =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(earlier.as_bytes());
    let records: Vec<_> = table.records().collect::<Result<_, _>>().ok()?;
    let (headings, records) = records.split_first()?;
    let own = COLUMNS.map(|name| headings.iter().position(|heading| heading == name));
    own[0]?;
    let width = records.iter().chain([headings]).map(csv::StringRecord::len).max()?;
    let others: Vec<_> = (0..width).filter(|column| !own.contains(&Some(*column))).collect();
    let cell = |record: &csv::StringRecord, column: usize| {
        record.get(column).unwrap_or_default().to_owned()
    };
    let notes = |record| others.iter().map(|&column| cell(record, column)).collect::<Vec<_>>();
    let rows = records.iter().map(|record| NotedRow {
        own: own.map(|column| column.map(|column| cell(record, column)).unwrap_or_default()),
        notes: notes(record),
    });
    Some((
        notes(headings),
        rows.filter(|row| row.notes.iter().any(|note| !note.is_empty())).collect(),
    ))
}

/// `earlier` is the text of the script that is there.
pub fn script(
    phrases: &[SourceText],
    entries: &[po::PoEntry],
    language: &str,
    earlier: &str,
) -> Result<Vec<u8>, csv::Error> {
    let translated: BTreeMap<_, _> = entries
        .iter()
        .filter(|entry| entry.has_text() && !entry.is_fuzzy() && !entry.is_obsolete)
        .map(|entry| ((&entry.context, &entry.source), &entry.texts[0]))
        .collect();
    let mut rows = Vec::new();
    for phrase in phrases {
        if let Some((id, speaker)) = phrase.context.as_ref().zip(phrase.speaker.as_ref()) {
            let text =
                translated.get(&(&phrase.context, &phrase.text)).copied().unwrap_or(&phrase.text);
            rows.push((
                [id, speaker, text, &format!("voice/{language}/{id}.ogg")]
                    .map(|cell| as_text(cell)),
                None,
            ));
        }
    }

    // A note goes to the same line, else to the same words from the same speaker, else to the same
    // id.
    let (headings, mut noted) = read_notes(earlier).unwrap_or_default();
    for columns in [0..3, 1..3, 0..1] {
        for (own, notes) in rows.iter_mut().filter(|(_, notes)| notes.is_none()) {
            let found =
                noted.iter().position(|old| old.own[columns.clone()] == own[columns.clone()]);
            *notes = found.map(|index| noted.remove(index).notes);
        }
    }
    // Those of lines that are gone stay at the end, with no file to record.
    for NotedRow { own: [id, speaker, text, _], notes } in noted {
        rows.push(([id, speaker, text, String::new()], Some(notes)));
    }

    // Every cell is quoted, so that a spreadsheet which parts cells at `;` cannot start one in
    // mid-text. The byte order mark is how it knows that the file is UTF-8.
    let mut bytes = "\u{feff}".as_bytes().to_vec();
    let mut table =
        csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Always).from_writer(&mut bytes);
    table.write_record(COLUMNS.into_iter().chain(headings.iter().map(String::as_str)))?;
    for (own, notes) in rows {
        table.write_record(
            own.into_iter().chain(notes.unwrap_or_else(|| vec![String::new(); headings.len()])),
        )?;
    }
    table.flush()?;
    drop(table);
    Ok(bytes)
}
