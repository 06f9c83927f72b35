//! A packed game's launcher entry, as freedesktop.org's Desktop Entry Specification has it.

use std::path::Path;

use crate::content::Content;
use crate::content::language::LanguageSettings;
use crate::formats;
use crate::platform::desktop_entry::{argument, value};
use crate::platform::files;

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
