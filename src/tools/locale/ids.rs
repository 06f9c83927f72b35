//! `--write-ids`. The id written is the one that the line already has, so no voice or translation
//! has to move.

use std::collections::BTreeMap;
use std::path::Path;

use crate::content::Content;
use crate::content::problem::Problem;
use crate::content::voice::line_id;
use crate::platform::files;
use crate::platform::output;
use crate::tools::survey::{self, Survey};

/// Gives the scripts that were changed, and the survey of them as they now are. All else in them
/// stays byte for byte, and none is written unless all still say what they said.
pub fn write(
    folder: &Path,
    content: &Content,
    survey: &Survey,
    warnings: &mut Vec<Problem>,
) -> Result<(Vec<String>, Survey), Problem> {
    let mut edits: BTreeMap<&String, BTreeMap<(usize, usize), String>> = BTreeMap::new();
    for (phrase, place) in
        survey.phrases.iter().filter_map(|phrase| Some((phrase, phrase.id_place?)))
    {
        match Vec::from_iter(survey.actors(phrase.speakers.as_deref(), content))[..] {
            [speaker] => drop(edits.entry(&phrase.file).or_default().insert(place, line_id(speaker, &phrase.text))),
            _ => warnings.push(Problem::at(
                &phrase.file,
                phrase.line,
                "several actors may say this line, and one id would give them one voice; it is left without",
            )),
        }
    }
    let (mut sources, mut changes) = (survey::sources(folder, &survey.scripts), Vec::new());
    for (&file, ids) in &edits {
        let fault = |cause: String| Problem::in_file(file, cause);
        let before = files::bytes(&folder.join(file)).map_err(fault)?;
        let mut bytes = before.clone();
        let is_end = |at: &usize| {
            bytes[*at] == b'\n' || (bytes[*at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'))
        };
        let first = if bytes.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
        let starts: Vec<_> =
            [first].into_iter().chain((0..bytes.len()).filter(is_end).map(|at| at + 1)).collect();
        for ((line, column), id) in ids.iter().rev() {
            let at =
                starts.get(line - 1).map(|start| start + column).filter(|at| *at <= bytes.len());
            let at = at.ok_or_else(|| {
                fault("this file changed while it was being read; run the command again".into())
            })?;
            bytes.splice(at..at, format!(", id=\"{id}\"").into_bytes());
        }
        sources.insert(
            file.clone(),
            crate::formats::source::decode_text(bytes.clone()).map_err(fault)?,
        );
        changes.push((file, before, bytes));
    }

    let edited = survey::of_sources(&sources, content, &survey.scripts)?;
    for (index, old) in survey.phrases.iter().enumerate() {
        let id = old.id.as_ref().or_else(|| edits.get(&old.file)?.get(&old.id_place?));
        if edited
            .phrases
            .get(index)
            .is_none_or(|new| (&new.text, new.id.as_ref()) != (&old.text, id))
        {
            let message = "the ids cannot be written into this script without changing it; none was written, so add them by hand";
            return Err(Problem::at(&old.file, old.line, message));
        }
    }
    for (file, before, after) in &changes {
        let path = folder.join(file);
        output::edit(&path, before, after).map_err(|error| output::unwritable(&path, error))?;
    }
    Ok((changes.into_iter().map(|(file, ..)| file.clone()).collect(), edited))
}
