//! Which of a game's files ship. None does unless there is a reason for it here.

use crate::formats::sound::SOUND_KINDS;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::content::language::LanguageSettings;
use crate::content::problem::Problem;
use crate::content::scene::BLOCKOUT;
use crate::content::{Content, find_file};
use crate::formats::source::kind_of;
use crate::formats::{self, captions};
use crate::platform::files;
use crate::playtest::Playtest;
use crate::runtime::icon;
use crate::tools::include;
use crate::tools::survey::Survey;

/// The folder of notices, in a game and in a download.
pub const LICENCES: &str = "licences";
/// A script may work out the name of a film as it runs, or of a sound.
const FILMS: [&str; 10] = ["ogv", "webm", "mp4", "m4v", "mkv", "mov", "avi", "mpg", "mpeg", "wmv"];
/// How the names of notices start, in upper case. A font's licence may require that its notice goes
/// with it.
const NOTICES: [&str; 5] = ["LICENCE", "LICENSE", "COPYING", "NOTICE", "OFL"];
/// A folder of more files than this, none of which ships, is listed as one.
const MOST_LISTED: usize = 12;

pub struct Selection {
    pub shipped: BTreeSet<String>,
    /// Each file or folder, perhaps with a reason after it.
    pub left_out: Vec<String>,
}

fn folder_of(file: &str) -> &str {
    file.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn select(game: &Path, content: &Content, scripts: &Survey) -> Result<Selection, Vec<Problem>> {
    let mut needed = named_by_game_files(game, content);
    needed.extend(scripts.scripts.iter().cloned());
    for (script, strings) in &scripts.strings {
        // A script that opens a file of its own writes the name from the game's folder, or from its
        // own.
        for text in strings.iter().filter(|text| text.contains('.') && text.len() < 256) {
            let paths = ["", folder_of(script)]
                .into_iter()
                .filter_map(|folder| crate::content::join_path(folder, text).ok());
            needed.extend(paths.filter(|path| content.files.contains(path)));
        }
    }
    let played =
        scripts.uses.iter().filter(|used| ["sound", "video"].contains(&used.kind.as_str()));
    needed.extend(played.filter_map(|used| find_file(&content.files, "", &used.name).ok()));
    // A view may work out the name of a picture as it runs.
    needed.extend(content.pictures.keys().cloned());
    needed.extend(content.files.get(icon::FILE).cloned());
    needed.retain(|file| !file.contains(BLOCKOUT));

    let mut wanted = needed.clone();
    wanted.extend(
        content
            .files
            .iter()
            .filter(|file| include::lists(content, file) || may_be_played(content, file))
            .cloned(),
    );
    wanted.extend(companions(content, &wanted));

    let (mut shipped, mut reasons, mut problems) =
        (BTreeSet::new(), BTreeMap::new(), BTreeMap::new());
    for file in wanted {
        match link_out(game, &file).filter(|link| !include::names_link(content, link, &file)) {
            None => _ = shipped.insert(file),
            Some(link) if needed.contains(&file) => {
                let message = format!(
                    "the game needs {file}, and this link leads out of its folder; \
                     copy what it leads to, or add \"{link}\" to `include` in game.toml"
                );
                problems.entry(link.clone()).or_insert(Problem::in_file(link, message));
            }
            Some(link) => {
                _ = reasons
                    .insert(file, format!(", since the link {link} leads out of the game's folder"))
            }
        }
    }
    if !problems.is_empty() {
        return Err(problems.into_values().collect());
    }
    let left_out = describe_the_rest(game, &shipped, &reasons);
    Ok(Selection { shipped, left_out })
}

/// All that loading the game reads or names, in each of its languages.
fn named_by_game_files(game: &Path, content: &Content) -> BTreeSet<String> {
    let mut named = formats::survey(&files::folder(game), &formats::LoadOptions::default()).1.named;
    for language in &content.languages {
        named.extend(
            formats::survey_language(
                &files::folder(game),
                content,
                &LanguageSettings { text: Some(language.clone()), ..LanguageSettings::default() },
            )
            .1
            .named,
        );
    }
    for model in
        named.clone().iter().filter(|file| ["gltf", "glb"].contains(&kind_of(file).as_str()))
    {
        let references = formats::gltf_references(&files::folder(game), model);
        named.extend(references.iter().filter_map(|file| content.file(file).ok()));
    }
    named.retain(|file| content.files.contains(file));
    named
}

fn may_be_played(content: &Content, file: &str) -> bool {
    // The recordings of a language that is not offered yet are unreleased work.
    let language = file.strip_prefix("voice/").and_then(|rest| Some(rest.split_once('/')?.0));
    let is_offered =
        language.is_none_or(|language| content.languages.iter().any(|code| code == language));
    let is_media = SOUND_KINDS.iter().chain(&FILMS).any(|known| *known == kind_of(file));
    !file.contains(BLOCKOUT) && ((is_media && is_offered) || Playtest::is_a_games_own(file))
}

/// The subtitles of the films that ship, and the notices that lie beside any file that does.
fn companions(content: &Content, wanted: &BTreeSet<String>) -> Vec<String> {
    let folders: BTreeSet<_> = wanted.iter().map(|file| folder_of(file)).collect();
    let stems: BTreeSet<_> =
        wanted.iter().filter_map(|file| Some(file.rsplit_once('.')?.0)).collect();
    let is_subtitles = |file: &str| {
        let Some(stem) = captions::stem(file) else { return false };
        let films =
            content.languages.iter().filter_map(|code| stem.strip_suffix(&format!(".{code}")));
        films.chain([stem]).any(|film| stems.contains(film))
    };
    let is_notice = |file: &str| {
        let name = file.rsplit('/').next().unwrap_or(file).to_uppercase();
        let is_named_so = NOTICES.iter().any(|word| {
            name.strip_prefix(word).is_some_and(|rest| ["", ".TXT", ".MD"].contains(&rest))
        });
        folder_of(file) == LICENCES || (is_named_so && folders.contains(folder_of(file)))
    };
    content.files.iter().filter(|file| is_subtitles(file) || is_notice(file)).cloned().collect()
}

/// The first link on a file's path that leads out of the game's folder.
fn link_out(game: &Path, file: &str) -> Option<String> {
    let root = game.canonicalize().ok()?;
    let mut paths = file.match_indices('/').map(|(end, _)| &file[..end]).chain([file]);
    paths
        .find(|path| game.join(path).canonicalize().is_ok_and(|real| !real.starts_with(&root)))
        .map(str::to_owned)
}

fn describe_the_rest(
    game: &Path,
    shipped: &BTreeSet<String>,
    reasons: &BTreeMap<String, String>,
) -> Vec<String> {
    let files::Listing { files, ignored } = files::walk(game);
    let ships_from = |folder: &str| {
        shipped.range(folder.to_owned()..).next().is_some_and(|file| file.starts_with(folder))
    };
    let mut by_folder = BTreeMap::<_, Vec<_>>::new();
    for file in files.difference(shipped).chain(&ignored) {
        let idle_folder = file
            .match_indices('/')
            .map(|(end, _)| &file[..=end])
            .find(|folder| !ships_from(folder));
        let line = format!("{file}{}", reasons.get(file).map_or("", String::as_str));
        by_folder.entry(idle_folder.unwrap_or(file)).or_default().push(line);
    }
    let mut lines = Vec::new();
    for (folder, inside) in by_folder {
        if inside.len() > MOST_LISTED {
            lines.push(format!("{folder} ({} files)", inside.len()));
        } else {
            lines.extend(inside);
        }
    }
    lines
}
