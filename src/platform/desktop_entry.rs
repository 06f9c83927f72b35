//! Launcher entries, as freedesktop.org's Desktop Entry Specification has them.

use std::path::{Path, PathBuf};

use super::{files, output};
use crate::content::problem::Problem;

pub fn value(text: &str) -> String {
    text.replace('\\', "\\\\").replace('\n', "\\n").replace('\r', "\\r").replace('\t', "\\t")
}

/// One word of an `Exec` line.
pub fn argument(text: &str) -> String {
    let escaped = ['\\', '"', '`', '$']
        .iter()
        .fold(text.to_owned(), |text, &sign| text.replace(sign, &format!("\\{sign}")));
    value(&format!("\"{}\"", escaped.replace('%', "%%")))
}

/// Puts a packed game's entry among the player's applications. An icon must be named by its whole
/// path, so only this copy can show the game's own.
pub fn add_to_menu(folder: &Path, icon: &str) -> Result<PathBuf, Problem> {
    let program = std::env::current_exe()
        .map_err(|error| Problem::new(format!("the game cannot find itself: {error}")))?;
    let name = format!("{}.desktop", program.file_name().unwrap_or_default().display());
    let entry = files::text(&folder.join(&name))
        .map_err(|cause| Problem::in_file(folder.join(&name).display(), cause))?;
    let placed = |line: &str| match line.split_once('=') {
        Some(("Exec", _)) => format!("Exec={}\n", argument(&program.to_string_lossy())),
        Some(("Icon", _)) => {
            format!("Icon={}\n", value(&folder.join(icon).to_string_lossy()))
        }
        _ => format!("{line}\n"),
    };
    let home = directories::BaseDirs::new()
        .ok_or_else(|| Problem::new("there is no home folder; set HOME"))?;
    let file = home.data_dir().join("applications").join(format!("footlight-{name}"));
    let entry: String = entry.lines().map(placed).collect();
    output::generate(&file, entry.as_bytes()).map_err(|error| output::unwritable(&file, error))?;
    Ok(file)
}
