//! Reads a game folder into checked content, reporting every problem in one run.

pub mod boundary;
pub mod captions;
mod cast;
pub mod catalogue;
mod cutscene;
mod document;
mod field;
pub mod files;
mod fonts;
mod gltf_file;
pub mod hotspots;
pub mod mesh;
pub mod model;
mod morphs;
pub mod nomenclature;
mod notebook;
pub mod obj;
pub mod ogre;
pub mod picture;
pub mod po;
mod scene;
mod set;
mod shot;
pub mod store;
mod theme;
mod timeline;
mod voice;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use glam::UVec2;

pub use self::document::Findings;
#[cfg(feature = "tools")]
pub use self::document::SourceText;
use self::document::{Field, Reader, Table};
use self::nomenclature::FileNaming;
use crate::content::image::MAX_SIDE;
use crate::content::language::{LanguageSettings, NAME};
use crate::content::problem::{Problem, unknown};
use crate::content::scene::{BLOCKOUT, Prop, Scene};
use crate::content::{Chapter, Content, Item, Role, Start, Value, Volumes, join_path};

/// The version of the game files that this engine reads.
const FORMAT: i64 = 1;

#[derive(Clone, Default)]
pub struct LoadOptions {
    pub reading: LanguageSettings,
    /// Decodes every picture now, so that a broken one is found before it is needed.
    pub checks_pictures: bool,
    pub earlier: Option<PreviousLoad>,
}

/// A version that was loaded before. What is slow to read is taken from it, unless its files may
/// have changed.
#[derive(Clone)]
pub struct PreviousLoad {
    pub content: Content,
    pub changed: BTreeSet<String>,
}

impl PreviousLoad {
    /// Whether all that has changed is text that no scene or model is made from, or is `elsewhere`.
    fn is_unaffected(&self, elsewhere: impl Fn(&str) -> bool) -> bool {
        let is_apart = |file: &str| {
            file.ends_with(".py")
                || ["locale/", "voice/", "cutscenes/", "notebook/", "data/"]
                    .iter()
                    .any(|folder| file.starts_with(folder))
        };
        self.changed.iter().all(|file| is_apart(file) || elsewhere(file))
    }

    fn scene(&self, name: &str) -> Option<&Arc<Scene>> {
        let is_another_scenes_text = |file: &str| {
            file.starts_with("scenes/")
                && file.ends_with(".toml")
                && !file.starts_with(&format!("scenes/{name}/"))
        };
        self.content.scenes.get(name).filter(|_| self.is_unaffected(is_another_scenes_text))
    }
}

pub fn game(root: &Path, options: &LoadOptions) -> Result<Content, Vec<Problem>> {
    let (content, findings) = survey(root, options);
    sound_content(content, findings)
}

/// Gives as much of the content as could be read, whatever is wrong with it.
pub fn survey(root: &Path, options: &LoadOptions) -> (Option<Content>, Findings) {
    if !root.join("game.toml").is_file() {
        let message = "this is no game: it has no game.toml; name a game's folder";
        return (
            None,
            Findings {
                problems: Problem::in_file(root.display(), message).into(),
                ..Findings::default()
            },
        );
    }
    let reader = Reader::new(root, files::list(root), options.checks_pictures);
    (read_game(&reader, options), reader.finish())
}

fn sound_content(
    content: Option<Content>,
    Findings { problems, warnings, .. }: Findings,
) -> Result<Content, Vec<Problem>> {
    content
        .filter(|_| problems.is_empty())
        .map(|content| Content { warnings, ..content })
        .ok_or(problems)
}

/// The same game in other languages, or at another pace.
pub fn in_language(
    root: &Path,
    content: &Content,
    reading: &LanguageSettings,
) -> Result<Content, Vec<Problem>> {
    let (content, findings) = survey_language(root, content, reading);
    sound_content(Some(content), findings)
}

pub fn survey_language(
    root: &Path,
    content: &Content,
    reading: &LanguageSettings,
) -> (Content, Findings) {
    let (reader, earlier) = (
        Reader::new(root, content.files.clone(), false),
        PreviousLoad { content: content.clone(), changed: BTreeSet::new() },
    );
    (add_locale(&reader, content.clone(), reading, Some(&earlier)), reader.finish())
}

/// What a new scene must keep to: the game's nomenclature, and the size of its picture.
pub fn scene_rules(root: &Path) -> Result<(FileNaming, UVec2), Vec<Problem>> {
    let reader = Reader::new(root, BTreeSet::new(), false);
    let rules = reader.parse(&["game.toml"]).map(|document| {
        let table = reader.root(&document).table();
        table.ignore_rest();
        (FileNaming::read(table.get("nomenclature")), read_size(&table))
    });
    let problems = reader.finish().problems;
    rules.filter(|_| problems.is_empty()).ok_or(problems)
}

/// The buffers and pictures that a model or set keeps in other files.
#[cfg(packs)]
pub fn gltf_references(root: &Path, file: &str) -> Vec<String> {
    gltf_file::GltfFile::open(&root.join(file), root)
        .map(|file| file.references())
        .unwrap_or_default()
}

/// Reads a glTF file from memory, as a model and as a set.
#[cfg(any(test, feature = "fuzz"))]
pub fn read_gltf_bytes(bytes: &[u8]) {
    if let Ok(file) =
        gltf_file::GltfFile::parse(bytes, Path::new("nowhere/a.gltf"), Path::new("nowhere"))
    {
        set::of_file(&file).ok();
        model::of_file(&file, None)
            .map(|model| model.bounds((!model.clips.is_empty()).then_some(0), &[true; 64]))
            .ok();
    }
}

fn read_size(table: &Table) -> UVec2 {
    table
        .get("size")
        .and_then(|size| size.pair(16.0..=MAX_SIDE as f32))
        .map_or(UVec2::new(1920, 1080), |size| size.as_uvec2())
}

/// Fills in all that depends on the language.
fn add_locale(
    reader: &Reader,
    mut content: Content,
    reading: &LanguageSettings,
    earlier: Option<&PreviousLoad>,
) -> Content {
    let text = reading.text.as_ref().unwrap_or(&content.languages[0]).clone();
    let voiced = content.voice_languages();
    let voice = reading
        .voice
        .iter()
        .chain([&text])
        .find(|code| voiced.contains(&code.as_str()))
        .unwrap_or(&content.languages[0])
        .clone();
    let known = |id: &str, path: &str| {
        earlier
            .filter(|earlier| !earlier.changed.contains(path))?
            .content
            .voices
            .get(id)
            .filter(|voice| voice.path == path)
            .cloned()
    };
    content.voices = voice::read(reader, &voice, known);
    content.translations = Arc::new(catalogue::read(reader, &text));
    content.captions = captions::read(reader, &content.translations);
    content.coverage = fonts::cover(reader, &content.theme.fonts, &text, &content.languages);
    content.reading = LanguageSettings { text: Some(text), voice: Some(voice), pace: reading.pace };
    let notebook = Arc::new(notebook::read(reader, &content));
    Content {
        cutscenes: cutscene::read_all(reader, &content, &notebook),
        notebook: Some(notebook),
        ..content
    }
}

/// What the other files define, for `game.toml` to be checked against. A name whose own entry is
/// broken maps to none, so that one mistake gives one message.
struct DefinedNames<'a> {
    cast: &'a BTreeMap<String, Role>,
    items: &'a BTreeMap<String, Item>,
    scenes: &'a BTreeMap<String, Option<Arc<Scene>>>,
}

fn read_game(reader: &Reader, options: &LoadOptions) -> Option<Content> {
    let document = reader.parse(&["game.toml"])?;
    let table = reader.root(&document).table();
    if let Some(format) = table
        .get("format")
        .filter(|format| format.integer(1..=i64::MAX).is_some_and(|n| n > FORMAT))
    {
        table.ignore_rest();
        return format.fail(format!(
            "this game is of a newer format than {FORMAT}; update Footlight to play it"
        ));
    }
    let (size, nomenclature, earlier) =
        (read_size(&table), FileNaming::read(table.get("nomenclature")), options.earlier.as_ref());
    let is_no_model = |file: &str| file.starts_with("scenes/") && file.ends_with(".toml");
    let kept = earlier
        .filter(|earlier| earlier.is_unaffected(is_no_model))
        .map(|earlier| earlier.content.cast.clone());
    // Without a cast, every actor named anywhere would be reported too.
    let Some(cast) = kept.or_else(|| cast::read(reader)) else {
        table.ignore_rest();
        return None;
    };
    let items = read_items(reader);
    for script in reader.files.iter().filter(|file| file.ends_with(".py")) {
        if let Err(cause) = files::check_text_size(&reader.folder.join(script)) {
            reader.report(Problem::in_file(script, cause));
        }
    }
    let (scenes, counterparts) = read_scenes(
        reader,
        scene::SceneContext { size, cast: &cast, nomenclature: &nomenclature, scenes: &[] },
        earlier,
    );
    let names = DefinedNames { cast: &cast, items: &items, scenes: &scenes };

    let id = table.need("id").and_then(|field| {
        let id = field.text()?;
        let is_plain = !id.is_empty()
            && !id.starts_with('.')
            && id.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
        if is_plain {
            Some(id)
        } else {
            field.fail("the id names the folder of saves; use letters, digits, `-`, `_` and `.`")
        }
    });
    let title = table
        .get("title")
        .and_then(|title| title.phrase(Some(NAME), "The title of the game"))
        .or(id.clone());
    let version =
        table.get("version").and_then(|version| version.integer(1..=u32::MAX.into())).unwrap_or(1)
            as u32;
    let player = table.need("player").and_then(|player| player.name_in("actor", cast.keys()));
    let chapters: Vec<_> =
        table.entries("chapters").iter().map(|chapter| read_chapter(chapter, &names)).collect();
    let first_start = chapters.first().and_then(|chapter| chapter.start.clone());
    let start = if first_start.is_some() { table.get("start") } else { table.need("start") };
    let start = start.and_then(|start| read_start(&start, &names)).or(first_start);
    let volumes = read_volumes(table.get("volumes"));

    let languages = read_languages(reader, &table.list("languages"), options.reading.text.as_ref());
    let content = Content {
        data: read_data(reader),
        theme: theme::read(reader),
        credits: theme::read_credits(reader),
        has_hints: table.flag("hints").unwrap_or(true),
        include: table.list("include").iter().filter_map(read_include).collect(),
        languages,
        reading: LanguageSettings::default(),
        voices: BTreeMap::new(),
        translations: Arc::default(),
        captions: BTreeMap::new(),
        coverage: Default::default(),
        cutscenes: BTreeMap::new(),
        warnings: Vec::new(),
        cast,
        counterparts,
        is_blockout: false,
        notebook: None,
        unreadable_scenes: scenes
            .iter()
            .filter(|(_, scene)| scene.is_none())
            .map(|(name, _)| name.clone())
            .collect(),
        scenes: scenes.into_iter().filter_map(|(name, scene)| Some((name, scene?))).collect(),
        files: reader.files.clone(),
        id: id.unwrap_or_default(),
        title: title.unwrap_or_default(),
        player: player.unwrap_or_default(),
        start: start.unwrap_or_default(),
        version,
        size,
        chapters,
        volumes,
        items,
    };
    Some(add_locale(reader, content, &options.reading, earlier))
}

/// Each scene, or none for one that cannot be read, and the blockouts of those that have one.
type Scenes = (BTreeMap<String, Option<Arc<Scene>>>, BTreeMap<String, Arc<Scene>>);

fn read_scenes(
    reader: &Reader,
    rules: scene::SceneContext,
    earlier: Option<&PreviousLoad>,
) -> Scenes {
    let mut names: Vec<_> = reader
        .files
        .iter()
        .filter_map(|file| Some(file.strip_prefix("scenes/")?.split_once('/')?.0))
        .collect();
    names.dedup();
    let (rules, mut placed, (mut scenes, mut blockouts)) =
        (scene::SceneContext { scenes: &names, ..rules }, BTreeMap::new(), Scenes::default());
    for (name, scene) in
        names.iter().filter_map(|&name| Some((name.to_owned(), earlier?.scene(name)?)))
    {
        placed.extend(scene.actors.keys().map(|actor| (actor.clone(), name.clone())));
        blockouts.extend(
            earlier
                .and_then(|earlier| earlier.content.counterparts.get(&name))
                .map(|blockout| (name.clone(), blockout.clone())),
        );
        scenes.insert(name, Some(scene.clone()));
    }
    for &name in
        names.iter().filter(|name| earlier.is_none_or(|earlier| earlier.scene(name).is_none()))
    {
        let art = scene::read(reader, name, &rules, &mut placed);
        reader.is_blockout.set(
            reader.files.iter().any(|file| {
                file.starts_with(&format!("scenes/{name}/")) && file.contains(BLOCKOUT)
            }),
        );
        let blockout = reader
            .is_blockout
            .get()
            .then(|| scene::read(reader, name, &rules, &mut BTreeMap::new()))
            .flatten();
        reader.is_blockout.set(false);
        if let Some((mut blockout, art)) = blockout.zip(art.as_ref()) {
            // Scripts may show and hide props that only the art has.
            for (name, prop) in art.props.iter() {
                _ = blockout.props.entry(name.clone()).or_insert_with(|| Prop::clone(prop))
            }
            blockouts.insert(name.to_owned(), Arc::new(blockout));
        }
        scenes.insert(name.to_owned(), art.map(Arc::new));
    }
    (scenes, blockouts)
}

/// With no list, the game is in English and whatever it has catalogues for.
fn read_languages(reader: &Reader, listed: &[Field], wanted: Option<&String>) -> Vec<String> {
    let listed: Vec<_> = listed.iter().filter_map(Field::text).collect();
    if listed.is_empty() {
        let found = reader
            .files
            .iter()
            .filter_map(|file| file.strip_prefix("locale/")?.strip_suffix(".po"));
        return ["en"]
            .into_iter()
            .chain(found.filter(|code| *code != "en" && !code.contains('/')))
            .map(str::to_owned)
            .collect();
    }
    if let Some(stranger) = wanted.filter(|wanted| !listed.contains(wanted)) {
        reader.report(Problem::in_file("game.toml", unknown("language", stranger, &listed)));
    }
    listed
}

fn read_include(field: &Field) -> Option<(String, u32)> {
    match join_path("", &field.text()?) {
        Ok(path) if path.is_empty() => {
            field.fail("this would ship the whole folder; name the files that the game needs")
        }
        Ok(path) => Some((path, field.line())),
        Err(cause) => field.fail(cause),
    }
}

fn read_start(field: &Field, names: &DefinedNames) -> Option<Start> {
    let table = field.table();
    let mark = table.get("mark");
    let scene = table.need("scene")?.name_in("scene", names.scenes.keys())?;
    let marks = &names.scenes[&scene].as_ref()?.set.marks;
    Some(Start { mark: mark.and_then(|mark| mark.name_in("mark", marks.keys())), scene })
}

fn read_chapter(field: &Field, names: &DefinedNames) -> Chapter {
    let table = field.table();
    let mut variables = Vec::new();
    for entry in table.entries("variables") {
        // Unquoted, `Story.wishes = 1` is a table in TOML; quoted, it is one key.
        let inner = if entry.is_table() { entry.entries() } else { vec![entry] };
        for field in inner {
            let name = if entry.is_table() {
                format!("{}.{}", entry.key, field.key)
            } else {
                field.key.to_owned()
            };
            let value = serde_json::from_value::<Value>(field.json())
                .ok()
                .or_else(|| field.fail("a variable holds true, false, a whole number or text"));
            variables.extend(value.map(|value| (name, value, field.line())));
        }
    }
    Chapter {
        name: field.key.to_owned(),
        title: table
            .get("title")
            .and_then(|title| title.phrase(Some(NAME), "The title of a chapter")),
        start: table.get("start").and_then(|start| read_start(&start, names)),
        player: table.get("player").and_then(|player| player.name_in("actor", names.cast.keys())),
        inventory: table.get("inventory").map(|list| {
            list.list().iter().filter_map(|item| item.name_in("item", names.items.keys())).collect()
        }),
        variables,
    }
}

fn read_volumes(field: Option<Field>) -> Volumes {
    let table = field.map(|field| field.table());
    let volume = |key| table.as_ref().and_then(|table| table.number(key, 0.0..=1.0)).unwrap_or(1.0);
    Volumes {
        music: volume("music"),
        ambience: volume("ambience"),
        effects: volume("effects"),
        voice: volume("voice"),
    }
}

fn read_items(reader: &Reader) -> BTreeMap<String, Item> {
    let Some(document) = reader.parse_if_there("items.toml") else {
        return BTreeMap::new();
    };
    let item = |field: &Field| {
        let table = field.table();
        let item = Item {
            name: table.name("item", field.key),
            icon: table.get("icon").and_then(|icon| icon.image()),
        };
        (field.key.to_owned(), item)
    };
    reader.root(&document).entries().iter().map(item).collect()
}

fn read_data(reader: &Reader) -> BTreeMap<String, serde_json::Value> {
    let table = |file: &String| {
        let name = file.strip_prefix("data/")?.strip_suffix(".toml")?;
        let document = reader.parse(&[file])?;
        note_texts(reader.root(&document));
        Some((name.to_owned(), reader.root(&document).json()))
    };
    reader.files.iter().filter_map(table).collect()
}

/// In an author's table, whatever stands under the key `text` is for players to read.
fn note_texts(field: Field) {
    match field.json() {
        serde_json::Value::Object(_) => field.entries().into_iter().for_each(note_texts),
        serde_json::Value::Array(_) => field.list().into_iter().for_each(note_texts),
        serde_json::Value::String(_) if field.key == "text" => {
            drop(field.phrase(None, "In a table of data"))
        }
        _ => {}
    }
}
