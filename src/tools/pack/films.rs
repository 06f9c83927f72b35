//! A game's videos, and their copies for a target that cannot play them as they are.

use std::collections::BTreeMap;
use std::time::Duration;

use glam::UVec2;

use super::draft::{Draft, unwritable};
use super::shipped::ShippedGame;
use crate::backend::video::facts::{self, VideoFacts};
use crate::backend::video::transcode;
use crate::content::problem::Problem;
use crate::formats::source::{GameFiles, kind_of};
use crate::platform::{files, output, terminal};
use crate::playtest::scratch_folder;

/// Files of these kinds are never tried as videos.
const NO_VIDEOS: [&str; 25] = [
    "toml", "py", "po", "play", "srt", "vtt", "txt", "png", "jpg", "jpeg", "webp", "glb", "gltf",
    "obj", "ttf", "otf", "wav", "flac", "mp3", "opus", "m4a", "aac", "aiff", "aif", "ktx2",
];
/// An encoding that is this old is removed from the cache.
const CACHE_LIFE: Duration = Duration::from_secs(90 * 24 * 3600);

/// By path.
pub type Films = BTreeMap<String, VideoFacts>;

/// A script may work a film's name out as it runs, so whatever could be a video is tried.
pub fn find(game: &ShippedGame) -> Films {
    let may_be_video = |file: &&String| {
        !file.starts_with("voice/") && !NO_VIDEOS.contains(&kind_of(file).as_str())
    };
    let examine =
        |file: &String| Some((file.clone(), facts::examine(&game.files.folder().join(file)).ok()?));
    game.files.paths.iter().filter(may_be_video).filter_map(examine).collect()
}

/// Encoding takes long, so the result is kept in the user's cache.
pub fn as_webm(
    game: &ShippedGame,
    file: &str,
    facts: &VideoFacts,
    size: UVec2,
    draft: &Draft,
) -> Result<Vec<u8>, Problem> {
    let name = format!(
        "{}-{}x{}-{}.webm",
        output::fingerprint(&game.read(file)?),
        size.x,
        size.y,
        output::fingerprint(transcode::SOURCE.as_bytes())
    );
    let cached = directories::BaseDirs::new()
        .map(|home| home.cache_dir().join("footlight/films").join(&name));
    if let Some(bytes) = cached.as_ref().and_then(|cached| files::bytes(cached).ok()) {
        return Ok(bytes);
    }

    terminal::log(format_args!("encoding {file} as WebM"));
    let scratch = scratch_folder()?;
    let encoded = scratch.path().join(name);
    let outcome =
        transcode::to_webm(&game.files.folder().join(file), &encoded, facts, size, &|| {
            draft.scratch.check().is_err()
        });
    draft.check_interruption()?;
    outcome.map_err(|cause| Problem::in_file(file, cause))?;
    let bytes = std::fs::read(&encoded).map_err(|error| unwritable(&encoded, error))?;
    if let Some(cached) = cached {
        output::remove_older_beside(&cached, CACHE_LIFE);
        output::replace(&cached, &bytes).ok();
    }
    Ok(bytes)
}
