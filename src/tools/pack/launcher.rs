//! A packed game's launcher entry, as freedesktop.org's Desktop Entry Specification has it.

use std::path::{Path, PathBuf};

use crate::content::Content;
use crate::content::language::LanguageSettings;
use crate::content::problem::Problem;
use crate::formats;
use crate::platform::files;
use crate::platform::output;
use crate::runtime::icon;

fn value(text: &str) -> String {
    text.replace('\\', "\\\\").replace('\n', "\\n").replace('\r', "\\r").replace('\t', "\\t")
}

/// One word of an `Exec` line.
fn argument(text: &str) -> String {
    let escaped = ['\\', '"', '`', '$']
        .iter()
        .fold(text.to_owned(), |text, &sign| text.replace(sign, &format!("\\{sign}")));
    value(&format!("\"{}\"", escaped.replace('%', "%%")))
}

/// An entry that starts the executable beside it, wherever the folder is put.
pub fn entry(game: &Path, content: &Content) -> String {
    let name_in = |language: &String| {
        let told = formats::in_language(
            &files::folder(game),
            content,
            &LanguageSettings { text: Some(language.clone()), ..LanguageSettings::default() },
        )
        .ok()?;
        Some(format!(
            "Name[{}]={}\n",
            language.replace('-', "_"),
            value(told.locale.translations.name(&told.title))
        ))
    };
    let (id, title) = (&content.id, value(&content.title));
    let names: String = content.languages.iter().skip(1).filter_map(name_in).collect();
    let start = argument(&format!("exec \"$(dirname \"$1\")/{id}\""));
    format!(
        "[Desktop Entry]\nType=Application\nName={title}\n{names}Exec=sh -c {start} sh %k\nIcon=applications-games\n\
         Terminal=false\nCategories=Game;AdventureGame;\nStartupWMClass={id}\n"
    )
}

/// Puts a packed game's entry among the player's applications. An icon must be named by its whole
/// path, so only this copy can show the game's own.
pub fn add_to_menu(folder: &Path) -> Result<PathBuf, Problem> {
    let program = std::env::current_exe()
        .map_err(|error| Problem::new(format!("the game cannot find itself: {error}")))?;
    let name = format!("{}.desktop", program.file_name().unwrap_or_default().display());
    let entry = files::text(&folder.join(&name))
        .map_err(|cause| Problem::in_file(folder.join(&name).display(), cause))?;
    let placed = |line: &str| match line.split_once('=') {
        Some(("Exec", _)) => format!("Exec={}\n", argument(&program.to_string_lossy())),
        Some(("Icon", _)) => {
            format!("Icon={}\n", value(&folder.join(icon::FILE).to_string_lossy()))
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
