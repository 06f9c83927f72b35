//! `--write-ids`. The id written is the one that the line already has, so no voice or translation
//! has to move. Where lines have shared one, the first keeps it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::takes;
use crate::content::Content;
use crate::content::problem::Problem;
use crate::content::voice::line_id;
use crate::formats::source::decode_text;
use crate::platform::{files, output};
use crate::tools::survey::{self, Survey};

/// By a line and a byte in it, the id to write there.
type Edits = BTreeMap<(usize, usize), String>;

/// The edits of each file, and each shared id with one that is made from it.
fn plan<'a>(
    content: &Content,
    survey: &'a Survey,
    warnings: &mut Vec<Problem>,
) -> (BTreeMap<&'a String, Edits>, Vec<(String, String)>) {
    let mut taken =
        BTreeSet::from_iter(survey.phrases.iter().filter_map(|phrase| phrase.id.clone()));
    let (mut edits, mut copies) = (BTreeMap::<_, Edits>::new(), Vec::new());
    for (phrase, place) in
        survey.phrases.iter().filter_map(|phrase| Some((phrase, phrase.id_place?)))
    {
        if let Some(tag) = &phrase.tag {
            edits.entry(&phrase.place.file).or_default().insert(place, tag.clone());
            continue;
        }
        let usual = match Vec::from_iter(survey.actors(phrase.speakers.as_deref(), content))[..] {
            [] => line_id("", &phrase.text),
            [speaker] => line_id(speaker, &phrase.text),
            _ => {
                let message = "several actors may say this line, and one id would give them one voice; it is left without";
                warnings.push(Problem::at(&phrase.place.file, phrase.place.line, message));
                continue;
            }
        };
        let (mut id, mut number) = (usual.clone(), 1);
        while !taken.insert(id.clone()) {
            number += 1;
            id = format!("{usual}_{number}");
        }
        copies.extend((id != usual).then(|| (usual, id.clone())));
        edits.entry(&phrase.place.file).or_default().insert(place, id);
    }
    (edits, copies)
}

/// None if the file is not as it was when it was read.
fn with_ids(mut bytes: Vec<u8>, edits: &Edits, is_yarn: bool) -> Option<Vec<u8>> {
    let is_end = |at: &usize| {
        bytes[*at] == b'\n' || (bytes[*at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'))
    };
    let first = if bytes.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    let starts: Vec<_> =
        [first].into_iter().chain((0..bytes.len()).filter(is_end).map(|at| at + 1)).collect();
    for ((line, column), id) in edits.iter().rev() {
        let at =
            starts.get(line - 1).map(|start| start + column).filter(|at| *at <= bytes.len())?;
        let text = if is_yarn { format!(" #line:{id}") } else { format!(", id=\"{id}\"") };
        bytes.splice(at..at, text.into_bytes());
    }
    Some(bytes)
}

/// Gives the files that were changed, and the survey of them as they now are. All else in them
/// stays byte for byte, and none is written unless all still say what they said.
pub fn write(
    folder: &Path,
    content: &Content,
    survey: &Survey,
    warnings: &mut Vec<Problem>,
) -> Result<(Vec<String>, Survey), Problem> {
    let (edits, copies) = plan(content, survey, warnings);
    let (mut sources, mut changed) = (survey::sources(folder, &survey.scripts), content.clone());
    let mut changes = Vec::new();
    for (&file, ids) in &edits {
        let fault = |cause: String| Problem::in_file(file, cause);
        let (before, is_yarn) =
            (files::bytes(&folder.join(file)).map_err(fault)?, content.dialogs.contains_key(file));
        let after = with_ids(before.clone(), ids, is_yarn).ok_or_else(|| {
            fault("this file changed while it was being read; run the command again".into())
        })?;
        let texts = if is_yarn { &mut changed.dialogs } else { &mut sources };
        texts.insert(file.clone(), decode_text(after.clone()).map_err(fault)?);
        changes.push((file, before, after));
    }

    let edited = survey::of_sources(&sources, &changed, &survey.scripts)?;
    for (index, old) in survey.phrases.iter().enumerate() {
        let added = old.id_place.and_then(|place| edits.get(&old.place.file)?.get(&place));
        let is_same = edited.phrases.get(index).is_some_and(|new| {
            (&new.text, new.id.as_ref()) == (&old.text, old.id.as_ref().or(added))
                && (added.is_none() || new.id_place.is_none())
        });
        if !is_same {
            let message = "the ids cannot be written into this script without changing it; none was written, so add them by hand";
            return Err(Problem::at(&old.place.file, old.place.line, message));
        }
    }
    for (old, new) in &copies {
        takes::copy(folder, content, old, new)?;
    }
    for (file, before, after) in &changes {
        let path = folder.join(file);
        output::edit(&path, before, after).map_err(|error| output::unwritable(&path, error))?;
    }
    Ok((changes.into_iter().map(|(file, ..)| file.clone()).collect(), edited))
}
