//! `footlight new`: writes a game or a scene that plays at once, or a copy of one of the engine's
//! screens. It never writes over a file.

mod painting;
mod room;

use std::collections::BTreeMap;
use std::path::Path;

use glam::UVec2;

use crate::content::INTERFACE_FOLDER;
use crate::content::problem::{Problem, unknown};
use crate::formats;
use crate::formats::nomenclature::{FileNaming, art_of, is_set};
use crate::formats::schemas::{self, Schema};
use crate::platform::files;
use crate::platform::output;
use crate::story::package::{INTERFACE, VIEWS, view_names};

type Files = BTreeMap<String, Vec<u8>>;

macro_rules! starter {
    ($($file:literal),*) => {
        [$(($file, include_str!(concat!("../../../starter/", $file)))),*]
    };
}

macro_rules! starter_pictures {
    ($($file:literal),*) => {
        [$(($file, include_bytes!(concat!("../../../starter/", $file)))),*]
    };
}

/// `NAME` stands for the name of the game or the scene.
const GAME: [(&str, &str); 8] = starter![
    "game.toml",
    "cast.toml",
    "items.toml",
    "story.py",
    "pyproject.toml",
    "playtests/start.play",
    "scenes/room/scene.toml",
    "scenes/room/script.py"
];
/// `painted_art/room.py` paints these.
const PICTURES: [(&str, &[u8]); 7] = starter_pictures![
    "icons/key.png",
    "scenes/room/painting.jpg",
    "scenes/room/floor.png",
    "scenes/room/hotspots.png",
    "scenes/room/table.png",
    "scenes/room/chest_open.png",
    "scenes/room/door_open.png"
];
const SCRIPT: &str = include_str!("../../../starter/script.py");
/// A scene's text, key by key.
const SCENE: [(&str, &str); 2] = [
    (
        "shots",
        "# With no `background`, a shot shows its set in grey.\n[shots.main]\nhotspots = \"hotspots.png\"\n",
    ),
    (
        "hotspots",
        "# Each has its own colour in hotspots.png.\n[hotspots]\ndoor = { color = \"#ff0000\", name = \"Door\" }\nchest = { color = \"#0000ff\", name = \"Chest\" }\n",
    ),
];

fn write(folder: &Path, files: Files) -> Result<Vec<String>, Problem> {
    let write = |(file, bytes): (String, Vec<u8>)| {
        let path = folder.join(&file);
        output::create(&path, &bytes)
            .map(|()| file)
            .map_err(|error| output::unwritable(&path, error))
    };
    files.into_iter().map(write).collect()
}

pub fn game(folder: &Path) -> Result<Vec<String>, Problem> {
    if folder.is_file() || !files::list(folder).is_empty() {
        return Err(Problem::in_file(
            folder.display(),
            "there is something here already; name a new or empty folder",
        ));
    }
    let whole = std::path::absolute(folder).unwrap_or_default();
    let title = whole.file_name().map_or("game".into(), |name| name.to_string_lossy());
    let id: String = title
        .to_lowercase()
        .chars()
        .map(|letter| if letter.is_alphanumeric() { letter } else { '_' })
        .collect();
    let fill = |text: &str| {
        text.replace("\"ID\"", &format!("\"{id}\""))
            .replace("\"NAME\"", &toml::Value::from(&*title).to_string())
    };
    let mut files: Files =
        GAME.iter().map(|(file, text)| ((*file).to_owned(), fill(text).into_bytes())).collect();
    files.extend(INTERFACE.iter().map(|(module, text)| {
        (format!("typings/footlight/{module}.pyi"), text.as_bytes().to_vec())
    }));
    files.insert(
        "characters/hero.glb".into(),
        include_bytes!("../../../game_data/characters/wren.glb").to_vec(),
    );
    files.extend(schema_files());
    files.extend(PICTURES.map(|(file, bytes)| (file.to_owned(), bytes.to_vec())));
    write(folder, files)
}

pub fn screen(folder: &Path, name: &str) -> Result<Vec<String>, Problem> {
    let (_, (_, source)) =
        view_names().zip(VIEWS).find(|(known, _)| *known == name).ok_or_else(|| {
            Problem::new(unknown("screen of the engine's called", name, view_names()))
        })?;
    let file = format!("{INTERFACE_FOLDER}{name}.py");
    if !folder.join("game.toml").is_file() {
        return Err(Problem::in_file(
            folder.display(),
            "there is no game.toml here; name a game's folder",
        ));
    } else if folder.join(&file).exists() {
        return Err(Problem::in_file(
            file,
            "the game has its own already; delete that to start again",
        ));
    }
    write(folder, [(file, source.as_bytes().to_vec())].into())
}

/// Given a scene that is there, it adds only the files of the nomenclature that the scene lacks.
pub fn scene(folder: &Path, name: &str) -> Result<Vec<String>, Vec<Problem>> {
    let (size, nomenclature) = formats::scene_rules(&files::folder(folder))?;
    let (there, prefix) = (files::list(folder), format!("scenes/{name}/"));
    if !there.iter().any(|file| file.to_lowercase().starts_with(&prefix.to_lowercase())) {
        return Ok(write(folder, scene_files(name, &nomenclature, size)?)?);
    }
    let is_lacking = |(file, _): &(String, _)| {
        there.iter().any(|other| other.starts_with(&prefix)) && !there.contains(file)
    };
    let lacking: Files = nomenclature
        .files(name)
        .filter(is_lacking)
        .map(|(file, keys)| {
            let counterpart = there
                .iter()
                .find(|other| art_of(other) == art_of(&file))
                .and_then(|other| files::bytes(&folder.join(other)).ok());
            let bytes = counterpart.unwrap_or_else(|| blank(&file, keys));
            (file, bytes)
        })
        .collect();
    if lacking.is_empty() {
        return Err(Problem::in_file(
            prefix,
            "there is a scene of this name already; choose another",
        )
        .into());
    }
    Ok(write(folder, lacking)?)
}

pub fn painted_scene(
    folder: &Path,
    name: &str,
    picture: &Path,
) -> Result<Vec<String>, Vec<Problem>> {
    let ((size, _), prefix) =
        (formats::scene_rules(&files::folder(folder))?, format!("scenes/{name}/"));
    if files::list(folder)
        .iter()
        .any(|file| file.to_lowercase().starts_with(&prefix.to_lowercase()))
    {
        return Err(Problem::in_file(
            prefix,
            "there is a scene of this name already; choose another",
        )
        .into());
    }
    let own = painting::files(picture, size)
        .map_err(|cause| Problem::in_file(picture.display(), cause))?;
    Ok(write(
        folder,
        own.into_iter().map(|(file, bytes)| (format!("{prefix}{file}"), bytes)).collect(),
    )?)
}

/// The schemas, and the rules that tell an editor with Taplo which is for which file.
fn schema_files() -> Files {
    let mut files = Files::new();
    let mut rules = "# Has an editor with Taplo, such as Even Better TOML, check and complete the game's files.\n".to_owned();
    for Schema { name, files: pattern, json } in schemas::all() {
        let path = format!(".schemas/{name}.json");
        rules += &format!("\n[[rule]]\ninclude = [\"{pattern}\"]\nschema.path = \"{path}\"\n");
        files.insert(path, format!("{json:#}\n").into_bytes());
    }
    files.insert(".taplo.toml".into(), rules.into_bytes());
    files
}

fn blank(file: &str, keys: &[String]) -> Vec<u8> {
    match keys {
        _ if is_set(file) => room::gltf(file, None),
        [] => Vec::new(),
        _ => format!("# The place for: {}.\n", keys.join(", ")).into_bytes(),
    }
}

fn scene_files(name: &str, nomenclature: &FileNaming, size: UVec2) -> Result<Files, Problem> {
    let (prefix, mut wanted) =
        (format!("scenes/{name}/"), nomenclature.files(name).collect::<Vec<_>>());
    if !wanted.iter().any(|(file, _)| is_set(file)) {
        wanted.push((format!("{prefix}set.glb"), &[]));
    }
    if !wanted.iter().any(|(file, _)| file.ends_with(".toml")) {
        wanted.push((format!("{prefix}scene.toml"), &[]));
    }
    let mut files: Files =
        wanted.iter().map(|(file, keys)| (file.clone(), blank(file, keys))).collect();
    // The room goes in the first set, and each key in its own file or else the first. A blockout
    // starts as a copy.
    let mut fill = |home: Option<&(String, &[String])>, add: &dyn Fn(&str, &mut Vec<u8>)| {
        for (file, bytes) in files
            .iter_mut()
            .filter(|(file, _)| home.is_some_and(|(home, _)| art_of(home) == art_of(file)))
        {
            add(file, bytes);
        }
    };
    fill(wanted.iter().find(|(file, _)| is_set(file)), &|file, bytes| {
        *bytes = room::gltf(file, Some(size))
    });
    for (key, text) in SCENE {
        let home = wanted
            .iter()
            .find(|(_, keys)| keys.iter().any(|own| own == key))
            .or(wanted.iter().find(|(file, _)| file.ends_with(".toml")));
        fill(home, &|_, bytes| {
            bytes.extend(format!("{}{text}", if bytes.is_empty() { "" } else { "\n" }).bytes())
        });
    }
    files.insert(format!("{prefix}script.py"), SCRIPT.into());
    files.insert(
        format!("{prefix}hotspots.png"),
        formats::picture::encode(&room::hotspots(size), image::ImageFormat::Png)
            .map_err(Problem::new)?,
    );
    Ok(files)
}
