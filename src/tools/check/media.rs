//! Whether sounds and films can be played, and whether files have the names that the engine looks
//! for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::CheckReport;
use crate::backend::audio;
use crate::backend::video::facts;
use crate::content::Content;
use crate::content::cutscene::TimelineAction;
use crate::content::problem::Problem;
use crate::content::scene::{Art, BLOCKOUT};
use crate::formats::index::Index;
use crate::formats::nomenclature::art_of;
use crate::tools::survey::Survey;

const FOLDERS: [&str; 7] =
    ["scenes", "cutscenes", "notebook", "data", "locale", "voice", "playtests"];
const FILES: [&str; 6] =
    ["cast.toml", "items.toml", "kinds.toml", "theme.toml", "credits.toml", "story.py"];

pub fn check(folder: &Path, content: &Content, survey: &Survey, report: &mut CheckReport) {
    let used = |kind: &'static str| {
        survey
            .uses
            .iter()
            .filter(move |used| used.kind == kind)
            .filter_map(|used| content.file(&used.name).ok())
    };
    let (mut sounds, mut videos): (BTreeSet<_>, BTreeSet<_>) =
        (used("sound").chain(content.theme.title_music.clone()).collect(), used("video").collect());
    for scene in content.scenes.values() {
        sounds.extend(
            scene
                .music
                .iter()
                .chain(&scene.ambience)
                .chain(scene.sound.files())
                .filter(|path| !path.is_empty())
                .cloned(),
        );
        let layers =
            scene.shots.iter().flat_map(|shot| shot.underlays.iter().chain(&shot.overlays));
        videos.extend(layers.filter_map(|layer| {
            if let Art::Video(video) = &layer.art { Some(video.path.clone()) } else { None }
        }));
    }
    let blocks = content.locale.cutscenes.values().flat_map(|cutscene| &cutscene.blocks);
    sounds.extend(blocks.filter_map(|block| {
        if let TimelineAction::Sound { path, .. } = &block.action {
            Some(path.clone())
        } else {
            None
        }
    }));
    let files = crate::platform::files::folder(folder);
    let index = Index::open(&files);
    // The index remembers a file that has passed, for as long as its bytes stay the same.
    let mut examine = |file: &String, test: &str, run: &dyn Fn() -> Result<(), String>| {
        let passed = index.derive(&format!("{test} {file}"), &(), |read| {
            run().and_then(|()| read(file).map(drop))
        });
        report.errors.extend(passed.err().map(|cause| Problem::in_file(file, cause)));
    };
    for file in &sounds {
        examine(file, "sounds", &|| audio::check(&*files, file));
    }
    let films: BTreeSet<_> = used("video").collect();
    for file in &videos {
        // A layer's video has no need of its sound.
        let is_film = films.contains(file);
        examine(file, if is_film { "plays" } else { "shows" }, &|| {
            facts::examine(&folder.join(file))?.lost_sound.filter(|_| is_film).map_or(Ok(()), Err)
        });
    }
    index.keep();

    let mut seen = BTreeMap::new();
    for file in &content.files {
        if let Some(twin) = seen.insert(file.to_lowercase(), file) {
            report.errors.push(Problem::in_file(
                file,
                format!("only case tells this name from {twin}, and on Windows and macOS nothing would; rename one"),
            ));
        }
        if let Some(right) = proper_name(file).filter(|right| right != file) {
            report.errors.push(Problem::in_file(
                file,
                format!("the case of this name differs from what the engine looks for; rename it to {right}"),
            ));
        }
        if file.contains(BLOCKOUT) && !content.files.contains(&art_of(file)) {
            report.warnings.push(Problem::in_file(
                file,
                format!(
                    "this blockout has no art yet, and only the art ships; add {}",
                    art_of(file)
                ),
            ));
        }
    }
}

/// A file's name with the parts that the engine fixes in their own case.
fn proper_name(file: &str) -> Option<String> {
    let lower = file.to_lowercase();
    let Some((top, rest)) = file.split_once('/') else {
        return FILES.contains(&lower.as_str()).then_some(lower);
    };
    let top = FOLDERS.into_iter().find(|known| known.eq_ignore_ascii_case(top))?;
    let (stem, kind) = rest.rsplit_once('.')?;
    let (inner, name) = rest.rsplit_once('/').unwrap_or_default();
    let is_found_by_kind =
        ["toml", "po", "play"].contains(&kind.to_lowercase().as_str()) || top == "voice";
    Some(
        match ["scene.toml", "script.py"]
            .into_iter()
            .find(|known| top == "scenes" && known.eq_ignore_ascii_case(name))
        {
            Some(name) => format!("{top}/{inner}/{name}"),
            None => format!(
                "{top}/{stem}.{}",
                if is_found_by_kind { kind.to_lowercase() } else { kind.to_owned() }
            ),
        },
    )
}
