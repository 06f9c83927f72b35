//! Which words each recording was made for. `voice/LANG/takes.csv` keeps them, with the
//! recording's checksum, so a take that is made again counts as one of the words as they are then.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::cells;
use super::rows::Row;
use crate::content::problem::Problem;
use crate::content::{Content, composed};
use crate::platform::{files, output};

#[derive(Clone, Serialize, Deserialize)]
struct NotedTake {
    file: String,
    speaker: String,
    text: String,
    checksum: String,
}

pub enum Take<'a> {
    Missing,
    Recorded,
    /// With its path, and the words that it was made for.
    Stale(&'a str, String),
}

pub struct Takes<'a> {
    folder: &'a Path,
    content: &'a Content,
    /// It ends in `/`.
    own_folder: String,
    /// By the name of its file.
    noted: BTreeMap<String, NotedTake>,
    /// By id, the speaker and the words of the last recording script. A take that has not been
    /// seen before was made from that.
    scripted: BTreeMap<String, (String, String)>,
}

fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn stem_of(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(stem, _)| stem)
}

impl<'a> Takes<'a> {
    /// `content` is in the language of the takes.
    pub fn read(folder: &'a Path, content: &'a Content) -> Self {
        let language = &content.locale.translations.language;
        let own_folder = format!("voice/{language}/");
        let text = files::text(&folder.join(&own_folder).join("takes.csv")).unwrap_or_default();
        let noted =
            csv::Reader::from_reader(text.as_bytes()).into_deserialize::<NotedTake>().flatten();
        let noted = noted.map(|take| {
            let text = cells::without_guard(&take.text).to_owned();
            (take.file.clone(), NotedTake { text, ..take })
        });
        let script = files::text(&folder.join(cells::file_of(language))).unwrap_or_default();
        Self {
            folder,
            content,
            own_folder,
            noted: noted.collect(),
            scripted: cells::words(&script),
        }
    }

    fn paths(&self) -> impl Iterator<Item = &'a str> {
        let paths = self.content.locale.voices.values().map(|voice| voice.path.as_str());
        paths.filter(|path| path.starts_with(&self.own_folder))
    }

    fn path_of(&self, row: &Row) -> Option<&'a str> {
        Some(self.content.voice(&row.id)?.path.as_str())
            .filter(|path| path.starts_with(&self.own_folder))
    }

    fn checksum(&self, path: &str) -> String {
        output::fingerprint(&files::bytes(&self.folder.join(path)).unwrap_or_default())
    }

    /// The speaker and the words of a take, if they are known and are not `usual`.
    fn other_words(&self, path: &str, usual: Option<&Row>) -> Option<(&str, &str)> {
        // A speaker who is no longer in the cast may have been renamed.
        let is_other = |speaker: &str, text: &str| {
            usual.is_none_or(|row| {
                let is_anothers = !row.speaker.is_empty() && speaker != row.speaker;
                composed(row.text) != composed(text)
                    || is_anothers && self.content.cast.contains_key(speaker)
            })
        };
        match self.noted.get(name_of(path)) {
            Some(take) => (is_other(&take.speaker, &take.text)
                && take.checksum == self.checksum(path))
            .then_some((&take.speaker, &take.text)),
            None => {
                let (speaker, text) = self.scripted.get(stem_of(name_of(path)))?;
                is_other(speaker, text).then_some((speaker, text))
            }
        }
    }

    pub fn of(&self, row: &Row) -> Take<'a> {
        let Some(path) = self.path_of(row) else { return Take::Missing };
        match self.other_words(path, Some(row)).filter(|_| row.is_translated) {
            Some((speaker, text)) if text == row.text => {
                Take::Stale(path, format!("{speaker}: {text}"))
            }
            Some((_, text)) => Take::Stale(path, text.to_owned()),
            None => Take::Recorded,
        }
    }

    /// The takes that belong to no line, each with its speaker and words if those are known.
    pub fn strays(&self, rows: &[Row]) -> Vec<(&'a str, Option<(&str, &str)>)> {
        let used = BTreeSet::from_iter(rows.iter().filter_map(|row| self.path_of(row)));
        self.paths()
            .filter(|path| !used.contains(path))
            .map(|path| (path, self.other_words(path, None)))
            .collect()
    }

    /// The new path of each take whose speaker and words are now another id's, as when the lines
    /// of a cutscene are renumbered. None takes the place of one that stays, and none moves if
    /// it could as well be another line's.
    fn moves(&self, rows: &[Row]) -> BTreeMap<&'a str, String> {
        let stale = rows.iter().filter_map(|row| match self.of(row) {
            Take::Stale(path, _) => Some((path, self.other_words(path, Some(row)))),
            _ => None,
        });
        let mut claims = BTreeMap::<_, (Vec<_>, Vec<_>)>::new();
        for (path, words) in stale.chain(self.strays(rows)) {
            words.into_iter().for_each(|words| claims.entry(words).or_default().0.push(path));
        }
        for row in rows.iter().filter(|row| !row.id.is_empty() && !row.id.contains(['/', '\\'])) {
            if let Some((_, rows)) = claims.get_mut(&(row.speaker, row.text))
                && !matches!(self.of(row), Take::Recorded)
            {
                rows.push(row);
            }
        }
        let mut moves = BTreeMap::new();
        for (paths, rows) in claims.values() {
            if let ([path], [row]) = (&paths[..], &rows[..]) {
                moves.insert(*path, (format!("{}{}", self.own_folder, row.id), self.path_of(row)));
            }
        }
        while let Some(blocked) = moves.iter().find_map(|(path, (_, there))| {
            there.is_some_and(|there| !moves.contains_key(there)).then_some(*path)
        }) {
            moves.remove(blocked);
        }
        moves.into_iter().map(|(path, (stem, _))| (path, stem)).collect()
    }

    /// Renames the takes whose lines have moved, and notes the words of all. Gives what it renamed.
    pub fn update(&self, rows: &[Row]) -> Result<Vec<String>, Problem> {
        let moves = self.moves(rows);
        let row_of =
            BTreeMap::from_iter(rows.iter().filter_map(|row| Some((self.path_of(row)?, row))));
        let mut noted = Vec::new();
        for path in self.paths() {
            let own =
                row_of.get(path).filter(|row| row.is_translated).map(|row| (row.speaker, row.text));
            let Some((speaker, text)) = self.other_words(path, None).or(own) else { continue };
            let kind = &path[stem_of(path).len()..];
            let file = moves.get(path).map_or(path.to_owned(), |stem| format!("{stem}{kind}"));
            let (file, checksum) = (name_of(&file).to_owned(), self.checksum(path));
            noted.push(NotedTake {
                file,
                speaker: speaker.to_owned(),
                text: cells::as_text(text),
                checksum,
            });
        }
        let renamed = self.rename(&moves)?;
        if !noted.is_empty() {
            let path = self.folder.join(&self.own_folder).join("takes.csv");
            let write = || {
                let mut table = csv::WriterBuilder::new()
                    .quote_style(csv::QuoteStyle::Always)
                    .from_writer(Vec::new());
                noted.iter().try_for_each(|take| table.serialize(take))?;
                output::replace(&path, &table.into_inner().map_err(|error| error.into_error())?)
            };
            write().map_err(|error| output::unwritable(&path, error))?;
        }
        Ok(renamed)
    }

    /// With the files beside each, such as its lips. Two may trade names, so all step aside first.
    fn rename(&self, moves: &BTreeMap<&str, String>) -> Result<Vec<String>, Problem> {
        let mut steps: Vec<[PathBuf; 3]> = Vec::new();
        let mut told = Vec::new();
        for (path, stem) in moves {
            for file in self.content.files.iter().filter(|file| stem_of(file) == stem_of(path)) {
                let new = format!("{stem}{}", &file[stem_of(file).len()..]);
                told.push(format!("{file} to {new}"));
                steps.push(
                    [file, &format!("{file}.moving"), &new].map(|file| self.folder.join(file)),
                );
            }
        }
        let is_in_the_way =
            |path: &PathBuf| path.exists() && steps.iter().all(|[old, ..]| old != path);
        if let Some(path) =
            steps.iter().flat_map(|paths| &paths[1..]).find(|path| is_in_the_way(path))
        {
            let message =
                "a take has to be renamed to this; move this file away, and run the command again";
            return Err(Problem::in_file(path.display(), message));
        }
        for stage in 0..2 {
            for paths in &steps {
                output::rename(&paths[stage], &paths[stage + 1])
                    .map_err(|error| output::unwritable(&paths[stage + 1], error))?;
            }
        }
        Ok(told)
    }
}

/// Gives a line that has had to share an id the takes that it played, under an id of its own.
pub fn copy(folder: &Path, content: &Content, old: &str, new: &str) -> Result<(), Problem> {
    for file in content.files.iter().filter(|file| file.starts_with("voice/")) {
        let (place, name) = file.split_at(file.len() - name_of(file).len());
        if let Some(ending) = name.strip_prefix(old).filter(|ending| ending.starts_with('.')) {
            let path = folder.join(format!("{place}{new}{ending}"));
            if !path.exists() {
                let bytes = files::bytes(&folder.join(file))
                    .map_err(|cause| Problem::in_file(file, cause))?;
                output::create(&path, &bytes).map_err(|error| output::unwritable(&path, error))?;
            }
        }
    }
    Ok(())
}
