//! Reading files, with the limits and messages that every format shares.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

pub const MAX_TEXT_BYTES: u64 = 32 << 20;
const MAX_BYTES: u64 = 1 << 30;
const MAX_DEPTH: usize = 16;

/// What is in a game's folder, by path within it.
#[derive(Default)]
pub struct Listing {
    pub files: BTreeSet<String>,
    /// What is never part of a game, and is not looked into. A folder ends in `/`.
    pub ignored: Vec<String>,
}

/// Hidden names, Python's caches and its virtual environments.
fn is_ignored(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_environment = || entry.file_type().is_dir() && entry.path().join("pyvenv.cfg").is_file();
    name.starts_with('.') || name == "__pycache__" || is_environment()
}

/// Links are followed. One that is broken or leads in a circle is passed over, as is a folder that
/// cannot be read, so a file in it is reported as missing where the game names it.
pub fn walk(root: &Path) -> Listing {
    let mut listing = Listing::default();
    let mut entries =
        WalkDir::new(root).follow_links(true).min_depth(1).max_depth(MAX_DEPTH + 1).into_iter();
    while let Some(entry) = entries.next() {
        let Ok(entry) = entry else { continue };
        let path = entry.path().strip_prefix(root).unwrap_or(entry.path());
        let name = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        match (is_ignored(&entry), entry.file_type().is_dir()) {
            (true, true) => {
                entries.skip_current_dir();
                listing.ignored.push(name + "/");
            }
            (true, false) => listing.ignored.push(name),
            (false, true) => {}
            (false, false) => _ = listing.files.insert(name),
        }
    }
    listing
}

/// The path of every file that may be part of a game.
pub fn list(root: &Path) -> BTreeSet<String> {
    walk(root).files
}

pub fn bytes(path: &Path) -> Result<Vec<u8>, String> {
    read(path, MAX_BYTES)
}

/// UTF-8, with or without a byte order mark, and with any line ends.
pub fn text(path: &Path) -> Result<String, String> {
    decode(read(path, MAX_TEXT_BYTES)?)
}

pub fn decode(bytes: Vec<u8>) -> Result<String, String> {
    let text = String::from_utf8(bytes).map_err(|error| {
        let line = error.as_bytes()[..error.utf8_error().valid_up_to()]
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count()
            + 1;
        format!("line {line} is not UTF-8 text; save the file as UTF-8")
    })?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

pub fn check_text_size(path: &Path) -> Result<(), String> {
    check_size(path, MAX_TEXT_BYTES)
}

fn explain(error: std::io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => "this file is missing; check its name and folder".to_owned(),
        _ => format!("this file cannot be read: {error}"),
    }
}

fn check_size(path: &Path, limit: u64) -> Result<(), String> {
    let size = std::fs::metadata(path).map_err(explain)?.len();
    if size > limit {
        Err(format!(
            "this file is {} MB, and the limit is {} MB; split it",
            size.div_ceil(1 << 20),
            limit >> 20
        ))
    } else {
        Ok(())
    }
}

fn read(path: &Path, limit: u64) -> Result<Vec<u8>, String> {
    check_size(path, limit)?;
    std::fs::read(path).map_err(explain)
}
