//! Reading files, with the limits and messages that every format shares.

use std::collections::BTreeSet;
use std::io::{ErrorKind, Write};
use std::path::Path;

use crate::content::problem::Problem;

pub const MAX_TEXT_BYTES: u64 = 32 << 20;
const MAX_BYTES: u64 = 1 << 30;
const MAX_DEPTH: usize = 16;

/// The path of every file in a game folder, less hidden ones and Python's caches.
pub fn list(root: &Path) -> BTreeSet<String> {
    let mut files = BTreeSet::new();
    let mut folders = vec![(String::new(), 0)];
    while let Some((folder, depth)) = folders.pop() {
        for entry in std::fs::read_dir(root.join(&folder)).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.starts_with('.') || name == "__pycache__" {
                continue;
            }
            if !entry.path().is_dir() {
                files.insert(format!("{folder}{name}"));
            } else if depth < MAX_DEPTH {
                folders.push((format!("{folder}{name}/"), depth + 1));
            }
        }
    }
    files
}

/// Writes a file so that it is wholly the old one or wholly the new, whatever happens meanwhile.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<(), String> {
    let path = std::fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let draft = path.with_file_name(format!(".{}.writing", path.file_name().unwrap_or_default().display()));
    let write = || {
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        let mut file = std::fs::File::create(&draft)?;
        file.write_all(bytes).and_then(|()| file.sync_all())?;
        std::fs::metadata(&path).map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
        std::fs::rename(&draft, &path)
    };
    write().inspect_err(|_| drop(std::fs::remove_file(&draft))).map_err(|error| error.to_string())
}

pub fn bytes(path: &Path) -> Result<Vec<u8>, String> {
    read(path, MAX_BYTES)
}

/// UTF-8, with or without a byte order mark, and with any line ends.
pub fn text(path: &Path) -> Result<String, String> {
    let text = String::from_utf8(read(path, MAX_TEXT_BYTES)?).map_err(|error| {
        let line =
            error.as_bytes()[..error.utf8_error().valid_up_to()].iter().filter(|&&byte| byte == b'\n').count() + 1;
        format!("line {line} is not UTF-8 text; save the file as UTF-8")
    })?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

/// `replace`, for a command that writes an author's file. `name` is what the problem calls it.
pub fn write(path: &Path, name: impl std::fmt::Display, bytes: &[u8]) -> Result<(), Problem> {
    replace(path, bytes).map_err(|cause| Problem::in_file(name, format!("this cannot be written: {cause}")))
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
        Err(format!("this file is {} MB, and the limit is {} MB; split it", size.div_ceil(1 << 20), limit >> 20))
    } else {
        Ok(())
    }
}

fn read(path: &Path, limit: u64) -> Result<Vec<u8>, String> {
    check_size(path, limit)?;
    std::fs::read(path).map_err(explain)
}
