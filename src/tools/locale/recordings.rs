//! `locale/LANG.csv`, the recording script. The columns that a director has added to it stay with
//! their lines.

use super::cells::{COLUMNS, NotedRow, as_text, read_notes};
use super::rows::Row;
use super::takes::{Take, Takes};

/// How many rows have each status that calls for work.
#[derive(Default)]
pub struct Tally {
    pub recorded: usize,
    pub missing: usize,
    pub stale: usize,
    pub not_ready: usize,
    pub strays: usize,
}

fn own_cells(rows: &[Row], takes: &Takes, language: &str, tally: &mut Tally) -> Vec<[String; 8]> {
    let mut cells = Vec::new();
    for row in rows {
        let (count, status) = match (takes.of(row), &row.obstacle) {
            (Take::Stale(_, old), _) => {
                (&mut tally.stale, format!("recorded for other words: {old}"))
            }
            (Take::Recorded, _) if row.is_translated => {
                (&mut tally.recorded, "recorded".to_owned())
            }
            (_, Some(cause)) => (&mut tally.not_ready, format!("not ready: {cause}")),
            (_, None) => (&mut tally.missing, "missing".to_owned()),
        };
        *count += 1;
        let file = if row.id.is_empty() {
            String::new()
        } else {
            format!("voice/{language}/{}.ogg", row.id)
        };
        let spoken = row.source.spoken.clone().unwrap_or_default();
        let [before, direction] = [spoken.before, spoken.direction].map(Option::unwrap_or_default);
        let scene = row.scene.unwrap_or_default();
        cells.push(
            [&row.id, row.speaker, row.text, &file, &status, scene, &before, &direction]
                .map(as_text),
        );
    }
    for (path, words) in takes.strays(rows) {
        tally.strays += 1;
        let name =
            path.rsplit('/').next().and_then(|name| name.rsplit_once('.')).unwrap_or_default();
        let (speaker, text) = words.unwrap_or_default();
        cells.push([name.0, speaker, text, path, "belongs to no line", "", "", ""].map(as_text));
    }
    cells
}

/// `earlier` is the text of the script that is there.
pub fn script(
    rows: &[Row],
    takes: &Takes,
    language: &str,
    earlier: &str,
) -> Result<(Vec<u8>, Tally), csv::Error> {
    let mut tally = Tally::default();
    let cells = own_cells(rows, takes, language, &mut tally);
    let mut rows = Vec::from_iter(cells.into_iter().map(|own| (own, None)));

    // A note goes to the same line, else to the same words from the same speaker, else to the same
    // id.
    let (headings, mut noted) = read_notes(earlier).unwrap_or_default();
    noted.retain(|row| row.notes.iter().any(|note| !note.is_empty()));
    for columns in [0..3, 1..3, 0..1] {
        for (own, notes) in rows.iter_mut().filter(|(_, notes)| notes.is_none()) {
            let found =
                noted.iter().position(|old| old.own[columns.clone()] == own[columns.clone()]);
            *notes = found.map(|index| noted.remove(index).notes);
        }
    }
    // Those of lines that are gone stay at the end, with no file to record.
    for NotedRow { mut own, notes } in noted {
        own[3..].fill(String::new());
        own[4] = "no longer in the game".to_owned();
        rows.push((own, Some(notes)));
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
    Ok((bytes, tally))
}
