//! `footlight pack`: writes the folder and the archive that a player downloads.

mod elf;
mod game_files;
pub mod launcher;
mod libraries;
mod notices;
mod output;
mod python;
mod scratch;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use self::output::PackOutput;
use super::check;
use crate::backend::video;
use crate::content::problem::Problem;
use crate::formats;
use crate::platform::files;
use crate::runtime::{icon, packed};

/// Files of these kinds are never tried as videos.
const NO_VIDEOS: [&str; 19] = [
    "toml", "py", "po", "play", "srt", "vtt", "txt", "png", "jpg", "jpeg", "webp", "glb", "gltf",
    "obj", "ttf", "otf", "wav", "flac", "mp3",
];

pub struct Packed {
    /// Each with its size in bytes.
    pub folder: (PathBuf, u64),
    pub archive: (PathBuf, u64),
    pub left_out: Vec<String>,
}

/// `warn` is given the warnings of `check` as soon as they are known.
pub fn run(game: &Path, out: &Path, warn: impl FnOnce(&[Problem])) -> Result<Packed, Vec<Problem>> {
    if !cfg!(all(target_os = "linux", target_env = "gnu", target_pointer_width = "64")) {
        return Err(Problem::new(
            "games can be packed only on 64-bit Linux with glibc; pack this one there",
        )
        .into());
    }
    let report = check::run(game);
    warn(&report.warnings);
    if !report.errors.is_empty() {
        return Err(report.errors);
    }
    let content = formats::game(&files::folder(game), &formats::LoadOptions::default())?;
    let name = &content.id;
    if [packed::GAME, packed::LIBRARIES, icon::FILE, notices::FOLDER].contains(&name.as_str()) {
        let message = format!(
            "the id names the executable, and `{name}` is taken by what lies beside it; change it"
        );
        return Err(Problem::in_file("game.toml", message).into());
    }
    let picture = icon::of_game(&*files::folder(game))
        .map_err(|cause| Problem::in_file(icon::FILE, cause))?;
    let game_files::Selection { shipped, left_out } = game_files::select(game, &content)?;
    let output = PackOutput::begin(out, name, game)?;
    let draft = output.draft();

    for file in &shipped {
        output.check_interruption()?;
        let bytes =
            files::bytes(&game.join(file)).map_err(|cause| Problem::in_file(file, cause))?;
        write(&draft.join(packed::GAME).join(file), &bytes)?;
    }
    let index = formats::packed_index(&files::folder_afresh(&draft.join(packed::GAME)));
    write(&draft.join(packed::GAME).join(formats::index::PACKED_INDEX), &index)?;
    let (icon_file, size) = (draft.join(icon::FILE), picture.size);
    image::save_buffer(&icon_file, &picture.rgba, size.x, size.y, image::ColorType::Rgba8)
        .map_err(|error| unwritable(&icon_file, std::io::Error::other(error)))?;
    write(&draft.join(format!("{name}.desktop")), launcher::entry(game, &content).as_bytes())?;

    let python = python::copy(&draft.join(packed::PYTHON))?;
    output.check_interruption()?;
    let modules = python.natives.iter().map(|file| (file.clone(), packed::PYTHON));
    let plugins = plugins(game, &shipped).into_iter().map(|file| (file, packed::PLUGINS));
    // Ctrl+C also reaches the programs that these steps run, and that is then why they fail.
    let carried = libraries::copy(&draft, name, modules.chain(plugins));
    let carried = output.check_interruption().and(carried)?;
    let noticed = notices::write_all(&draft, game, &python, &carried);
    output.check_interruption()?;
    noticed?;

    output.list_files()?;
    let tried = smoke_test(&draft.join(name));
    output.check_interruption().and(tried)?;
    let (folder, archive) = output.finish()?;
    Ok(Packed { folder, archive, left_out })
}

/// A script may work a film's name out as it runs, so whatever could be a video is tried.
fn plugins(game: &Path, shipped: &BTreeSet<String>) -> BTreeSet<PathBuf> {
    let may_be_video = |file: &&String| {
        !file.starts_with("voice/") && !NO_VIDEOS.contains(&game_files::kind(file).as_str())
    };
    shipped
        .iter()
        .filter(may_be_video)
        .filter_map(|file| video::plugins_for(&game.join(file)).ok())
        .flatten()
        .collect()
}

/// Has the packed executable load its game, which shows whether anything that it needs was left
/// out.
fn smoke_test(program: &Path) -> Result<(), Problem> {
    let scratch = super::playtest::scratch_folder()?;
    let playtest = scratch.path().join("load.play");
    write(&playtest, b"recording &\n")?;
    let cause = match Command::new(program).arg("test").arg(playtest).output() {
        Ok(outcome) if outcome.status.success() => return Ok(()),
        Ok(outcome) => {
            format!("{}\n{}", outcome.status, String::from_utf8_lossy(&outcome.stderr).trim_end())
        }
        Err(error) => error.to_string(),
    };
    Err(Problem::new(format!(
        "the packed game does not start; see that it needs no blockout, and add any other file that it needs to `include` in game.toml: {cause}"
    )))
}

fn unwritable(path: &Path, error: std::io::Error) -> Problem {
    Problem::in_file(
        path.display(),
        format!("this cannot be written ({error}); make room, or give another `--out`"),
    )
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), Problem> {
    let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    folder.and_then(|()| std::fs::write(path, bytes)).map_err(|error| unwritable(path, error))
}
