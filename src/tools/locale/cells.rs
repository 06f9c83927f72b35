//! The columns of a recording script, and reading one back after a spreadsheet has had it.

use std::collections::BTreeMap;

pub const COLUMNS: [&str; 8] =
    ["id", "speaker", "text", "file", "status", "scene", "line before", "direction"];
/// A script with no column for the line before has only these of ours, and any other is a director's.
const FIRST_COLUMNS: usize = 4;

pub fn file_of(language: &str) -> String {
    format!("locale/{language}.csv")
}

/// A line of an earlier script, with what it has in the director's columns.
pub struct NotedRow {
    pub own: [String; 8],
    pub notes: Vec<String>,
}

/// A spreadsheet runs a cell that starts like a formula, and takes one that starts with `'` as
/// text.
pub fn as_text(cell: &str) -> String {
    let is_formula = cell.starts_with(['\t', '\r', '\n'])
        || cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{cell}") } else { cell.to_owned() }
}

pub fn without_guard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| as_text(rest) == cell).unwrap_or(cell)
}

/// By id, the speaker and the words of each row that was there to be recorded.
pub fn words(script: &str) -> BTreeMap<String, (String, String)> {
    let (_, rows) = read_notes(script).unwrap_or_default();
    let rows = rows.into_iter().map(|row| row.own.map(|cell| without_guard(&cell).to_owned()));
    let wanted = rows.filter(|[_, _, text, file, ..]| !text.is_empty() && !file.is_empty());
    wanted.map(|[id, speaker, text, ..]| (id, (speaker, text))).collect()
}

/// The headings that are not ours, and the rows. None if this is no recording script.
pub fn read_notes(earlier: &str) -> Option<(Vec<String>, Vec<NotedRow>)> {
    let mut table =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(earlier.as_bytes());
    let records: Vec<_> = table.records().collect::<Result<_, _>>().ok()?;
    let (headings, records) = records.split_first()?;
    let mut own = COLUMNS.map(|name| headings.iter().position(|heading| heading == name));
    own[0]?;
    if own[6].is_none() {
        own[FIRST_COLUMNS..].fill(None);
    }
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
    Some((notes(headings), rows.collect()))
}
