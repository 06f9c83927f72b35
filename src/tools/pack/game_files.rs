//! Which of a game's files ship, and which are only for its authors.

use std::collections::BTreeSet;
use std::path::Path;

use super::python;
use crate::content::Content;
use crate::content::problem::Problem;
use crate::content::scene::BLOCKOUT;

/// The working files of programs for modelling, painting, sound and film, none of which the engine reads.
const SOURCES: [&str; 33] = [
    "blend", "fbx", "max", "ma", "mb", "c4d", "ztl", "spp", "psd", "psb", "kra", "xcf", "ora", "clip", "ase",
    "aseprite", "afphoto", "afdesign", "ai", "svg", "exr", "hdr", "tif", "tiff", "aup", "aup3", "rpp", "flp", "als",
    "mmpz", "kdenlive", "prproj", "aep",
];
/// What editors and type checkers read or leave behind.
const LEAVINGS: [&str; 5] = ["pyi", "pyc", "pot", "bak", "orig"];

/// A file's extension, in lower case.
pub fn kind(file: &str) -> String {
    Path::new(file).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn is_for_authors(file: &str) -> bool {
    let kind = kind(file);
    // Blender's earlier versions are `.blend1`, `.blend2` and so on.
    let is_source = SOURCES.contains(&kind.as_str()) || kind.trim_end_matches(char::is_numeric) == "blend";
    let is_recording_script = file.starts_with("locale/") && kind == "csv";
    is_source
        || is_recording_script
        || LEAVINGS.contains(&kind.as_str())
        || file.contains(BLOCKOUT)
        || file.ends_with('~')
        || file.starts_with("typings/")
        || file == "pyproject.toml"
}

/// The files that ship, and those that do not.
///
/// A script that the game never imports, and that could not run in it, is an author's tool: one for Blender, say.
pub fn sort(game: &Path, content: &Content) -> Result<(Vec<String>, Vec<String>), Vec<Problem>> {
    let scripts = content.files.iter().filter(|file| file.ends_with(".py") && !is_for_authors(file));
    let (mut tools, mut problems) = (BTreeSet::new(), Vec::new());
    for python::Stranger { file, line, module, is_standard, is_reached } in python::strangers(game, content, scripts)? {
        if is_reached {
            let remedy = if is_standard { "do without it" } else { "copy it into the game's folder" };
            problems.push(Problem::at(file, line, format!("a packed game's Python has no `{module}`; {remedy}")));
        } else {
            tools.insert(file);
        }
    }
    if !problems.is_empty() {
        return Err(problems);
    }
    Ok(content.files.iter().cloned().partition(|file| !is_for_authors(file) && !tools.contains(file)))
}
