//! The files that every scene has, as `game.toml` declares them, and the blockout's counterparts to
//! them.

use super::document::Reader;
use super::field::Field;
use super::table::{At, Either, Name, Named};
use crate::content::problem::{Problem, unknown};
use crate::content::scene::BLOCKOUT;

/// In a name, stands for the scene's own.
const SCENE: &str = "{scene}";

/// A list of names, or a table from names to keys.
pub type NomenclatureKey<'a> = Either<Vec<Name<'a>>, Named<At<'a, Vec<Name<'a>>>>>;

/// The names of files, each with the keys that belong in it.
#[derive(Default)]
pub struct FileNaming(Vec<(String, Vec<String>)>);

/// The name of a blockout file's art, or an art file's own.
pub fn art_of(file: &str) -> String {
    file.replacen(BLOCKOUT, ".", 1)
}

pub fn is_set(file: &str) -> bool {
    file.ends_with(".glb") || file.ends_with(".gltf")
}

impl FileNaming {
    /// Reports what cannot be a scene's file or key.
    pub fn read(written: &NomenclatureKey, scene_keys: &[&str]) -> Self {
        let entry = |field: Field, name: &str, keys: &[Name]| {
            let keys = keys
                .iter()
                .filter_map(|key| key.field.name_in("key of a scene called", scene_keys))
                .collect();
            let is_of_a_kind = is_set(name) || name.ends_with(".toml") || name == "script.py";
            if name.contains(['/', '\\', ':']) || name.starts_with('.') || !is_of_a_kind {
                return field.fail(format!("`{name}` cannot be one of a scene's files; name a .toml, .glb or .gltf file, or script.py"));
            }
            Some((name.to_owned(), keys))
        };
        Self(match written {
            Either::First(names) => {
                names.iter().filter_map(|name| entry(name.field, &name.value, &[])).collect()
            }
            Either::Second(Named(files)) => files
                .iter()
                .filter_map(|keys| entry(keys.field, keys.field.key, &keys.value))
                .collect(),
        })
    }

    /// Each file's path in the game folder, and its keys.
    pub fn files(&self, scene: &str) -> impl Iterator<Item = (String, &[String])> {
        self.0.iter().map(move |(name, keys)| {
            (format!("scenes/{scene}/{}", name.replace(SCENE, scene)), &keys[..])
        })
    }

    /// Notes for `check` each file of a scene that is missing, stray or misplaced, and each key in
    /// the wrong file.
    pub fn check(&self, reader: &Reader, scene: &str, scenes: &[&str], named: &[String]) {
        let (wanted, folder): (Vec<_>, _) =
            (self.files(scene).collect(), format!("scenes/{scene}/"));
        for (file, _) in wanted.iter().filter(|(file, _)| !reader.files.contains(file)) {
            reader.advise(Problem::in_file(
                file,
                "this file is missing, and `nomenclature` in game.toml says that every scene has it; add it",
            ));
        }
        let name = |file: &'_ str| file.rsplit('/').next().unwrap_or_default().to_owned();
        let is_of_a_kind =
            |file: &&String| !wanted.is_empty() && (is_set(file) || file.ends_with(".toml"));
        for file in reader.files_in(&folder).filter(is_of_a_kind) {
            let art = art_of(file);
            let is_known = wanted.iter().any(|(other, _)| art_of(other) == art)
                || named.iter().any(|other| art_of(other) == art);
            let home = [scene]
                .iter()
                .chain(scenes)
                .flat_map(|scene| self.files(scene))
                .find(|(other, _)| name(other) == name(file));
            let message = match home {
                _ if is_known || name(file) == "export.toml" => String::new(),
                Some((home, _)) => format!("this file is misplaced; move it to {home}"),
                None => format!(
                    "this file is stray: in `nomenclature` {}",
                    unknown("file", &name(file), wanted.iter().map(|(other, _)| name(other)))
                ),
            };
            if !message.is_empty() {
                reader.advise(Problem::in_file(file, message));
            }
            let document =
                (is_known && file.ends_with(".toml")).then(|| reader.parse(&[file])).flatten();
            for field in
                document.iter().flat_map(|document| Field::root(reader, document).entries())
            {
                let homes: Vec<_> = wanted
                    .iter()
                    .filter(|(_, keys)| keys.iter().any(|key| key == field.key))
                    .map(|(home, _)| art_of(home))
                    .collect();
                if !homes.is_empty() && !homes.contains(&art) {
                    field.advise(format!("`{}` is misplaced; move it to {}", field.key, homes[0]));
                }
            }
        }
    }
}
