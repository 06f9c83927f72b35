//! `include` in `game.toml`: files that belong to the game although nothing else names them.

use glob::{MatchOptions, Pattern};

use crate::content::Content;
use crate::content::problem::Problem;

/// An entry is a file, a folder, or a pattern for either, in which `*` stays within one folder.
fn covers(entry: &str, file: &str) -> bool {
    let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
    let pattern = Pattern::new(entry).ok();
    let folders = file.match_indices('/').map(|(end, _)| &file[..end]);
    folders.chain([file]).any(|path| {
        path == entry || pattern.as_ref().is_some_and(|pattern| pattern.matches_with(path, options))
    })
}

pub fn lists(content: &Content, file: &str) -> bool {
    content.include.iter().any(|(entry, _)| covers(entry, file))
}

/// Whether an entry spells out this link, and covers this file behind it. No pattern or outer
/// folder names a link.
pub fn names_link(content: &Content, link: &str, file: &str) -> bool {
    let spells_out = |entry: &str| {
        entry.strip_prefix(link).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    content.include.iter().any(|(entry, _)| spells_out(entry) && covers(entry, file))
}

/// An entry that covers nothing is a slip, and would leave a file out of the packed game.
pub fn problems(content: &Content) -> Vec<Problem> {
    let idle = content
        .include
        .iter()
        .filter(|(entry, _)| !content.files.iter().any(|file| covers(entry, file)));
    let problem = |(entry, line): &(String, u32)| {
        let message = format!(
            "`{entry}` matches no file of the game; mend it, or rename a file that starts with a dot"
        );
        Problem::at("game.toml", *line, message)
    };
    idle.map(problem).collect()
}
