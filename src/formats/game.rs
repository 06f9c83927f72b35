//! `game.toml`, `items.toml` and the author's own tables, and the order in which the rest is read.

use crate::content::composed;
use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{UVec2, Vec2};

use super::catalogue;
use super::document::Reader;
use super::field::Field;
use super::nomenclature::{FileNaming, NomenclatureKey};
use super::scene::{self, SceneContext, SceneTable};
use super::source::{decode_text, kind_of};
use super::table::{At, FilePath, Name, Named, table};
use super::{achievements, cast, styles, theme};
use crate::content::image::{ImageFile, MAX_SIDE};
use crate::content::language::NAME;
use crate::content::language::PSEUDO;
use crate::content::problem::{Problem, unknown};
use crate::content::scene::{BLOCKOUT, Scene};
use crate::content::{Chapter, Content, Item, Locale, Role, Start, Value, Volumes, join_path};

/// The version of the game files that this engine reads.
const FORMAT: i64 = 1;
const USUAL_SIZE: UVec2 = UVec2::new(1920, 1080);

table!(GameTable {
    /// The version of the game files. It is 1.
    _format: i64 [1, FORMAT],
    /// Names the folder of saves, so it must never change. Required.
    id!: String,
    /// As the window and the title screen show it.
    title: String,
    /// Raise it when old saves need a migration.
    version: i64 [1, u32::MAX],
    /// The picture's width and height in pixels. By default [1920, 1080].
    size: Vec2 [16, MAX_SIDE],
    /// The actor whom the player starts as. Required.
    player!: String,
    /// Where a new game starts, unless its first chapter says.
    start: StartTable<'a>,
    /// In order. A new game begins in the first.
    chapters: Named<At<'a, ChapterTable<'a>>>,
    /// How loud each kind of sound is.
    volumes: VolumesTable<'a>,
    /// The music and ambience that repeat only a part of themselves.
    loops: Vec<LoopTable<'a>>,
    /// Language codes. The first is the one that the game is written in.
    languages: Vec<String>,
    /// Whether the pause menu offers hints.
    hints: bool,
    /// Whether the player can take an action back.
    rewind: bool,
    /// Files to pack that nothing else names.
    include: Vec<Name<'a>>,
    /// The files that every scene has, each perhaps with the keys that belong in it.
    nomenclature: NomenclatureKey<'a>,
});

table!(StartTable {
    /// The scene's folder. Required.
    scene!: String,
    /// The mark on which the player stands.
    mark: String,
});

table!(ChapterTable {
    /// Shown on a card as the chapter begins.
    title: String,
    /// Where the player is taken as it begins.
    start: StartTable<'a>,
    /// Who the player then becomes.
    player: String,
    /// What the player then carries, in place of all that they had.
    inventory: Vec<Name<'a>>,
    /// Values that are then set, such as Story.hour = 8.
    variables: Named<Field<'a>>,
});

table!(VolumesTable {
    /// From 0 to 1.
    music: f32 [0, 1],
    /// From 0 to 1.
    ambience: f32 [0, 1],
    /// From 0 to 1.
    effects: f32 [0, 1],
    /// From 0 to 1.
    voice: f32 [0, 1],
});

table!(LoopTable {
    /// A sound file. Required.
    file!: FilePath,
    /// The seconds into it to which it goes back. Required.
    from!: f32 [0, 1e4],
    /// The seconds at which it does. By default its end.
    to: f32 [0, 1e4],
});

fn read_loop(table: &LoopTable) -> Option<(String, [f32; 2])> {
    let (from, to) = ((*table.from)?, table.to.unwrap_or(f32::INFINITY));
    if to < from + 0.1 {
        return table.to.field?.fail("`to` must be at least 0.1 seconds after `from`");
    }
    Some((table.file.path()?, [from, to]))
}

table!(ItemTable {
    /// As players see it. By default it is made from the key.
    name: String,
    /// Its picture in the inventory.
    icon: ImageFile,
    /// Shown large while the player looks at it. By default the icon.
    picture: ImageFile,
    /// Seen in the hand of whoever uses or gives it.
    model: FilePath,
    /// Multiplies that model's size.
    scale: f32 [1e-4, 1e4],
});

/// What the other files define, for `game.toml` to be checked against. A name whose own entry is
/// broken maps to none, so that one mistake gives one message.
struct DefinedNames<'a> {
    cast: &'a BTreeMap<String, Role>,
    items: &'a BTreeMap<String, Item>,
    scenes: &'a BTreeMap<String, Option<Arc<Scene>>>,
}

/// All but the locale. `language` is the one that has been asked for, if any.
pub fn read(reader: &Reader, language: Option<&String>) -> Option<Content> {
    let document = reader.parse(&["game.toml"])?;
    let root = Field::root(reader, &document);
    // A newer format may have any keys at all.
    if let Some(format) = root.entry("format")
        && format.json().as_f64() > Some(FORMAT as f64)
    {
        return format.fail(format!(
            "this game is of a newer format than {FORMAT}; update Footlight to play it"
        ));
    }
    let table = GameTable::of(root);
    // Without a cast, every actor named anywhere would be reported too.
    let cast = cast::read(reader)?;
    let items = read_items(reader);
    for script in reader.files.iter().filter(|file| file.ends_with(".py")) {
        if let Err(cause) = reader.index.files.read(script) {
            reader.report(Problem::in_file(script, cause));
        }
    }
    let (size, nomenclature) = scene_rules(&table);
    let (scenes, counterparts) = read_scenes(reader, size, &cast, &nomenclature);
    let names = DefinedNames { cast: &cast, items: &items, scenes: &scenes };

    let id = table.id.field.and_then(|id| id.checked(check_id));
    let chapters: Vec<_> =
        table.chapters.entries().iter().map(|chapter| read_chapter(chapter, &names)).collect();
    let first_start = chapters.first().and_then(|chapter| chapter.start.clone());
    let start =
        if first_start.is_some() { table.start } else { table.start.required(root, "start") };
    let start = start.as_ref().and_then(|start| read_start(start, &names)).or(first_start);

    let (theme, pictures) = theme::read(reader);
    let content = Content {
        title: table
            .title
            .phrase(Some(NAME), "The title of the game")
            .or(id.clone())
            .unwrap_or_default(),
        id: id.unwrap_or_default(),
        version: table.version.unwrap_or(1) as u32,
        size,
        player: table.player.name_in("actor", cast.keys()).unwrap_or_default(),
        start: start.unwrap_or_default(),
        chapters,
        volumes: read_volumes(table.volumes.as_ref()),
        loop_points: table.loops.items().iter().filter_map(read_loop).collect(),
        cast,
        items,
        unreadable_scenes: scenes
            .iter()
            .filter(|(_, scene)| scene.is_none())
            .map(|(name, _)| name.clone())
            .collect(),
        scenes: scenes.into_iter().filter_map(|(name, scene)| Some((name, scene?))).collect(),
        counterparts,
        is_blockout: false,
        data: read_data(reader),
        dialogs: read_dialogs(reader),
        theme,
        pictures,
        achievements: achievements::read(reader),
        credits: theme::read_credits(reader),
        languages: read_languages(reader, table.languages.items(), language),
        has_hints: table.hints.unwrap_or(true),
        has_rewind: table.rewind.unwrap_or(true),
        include: table.include.items().iter().filter_map(read_include).collect(),
        locale: Locale::default(),
        warnings: Vec::new(),
        files: reader.files.clone(),
    };
    Some(Content { pictures: styles::pictures(reader, &content), ..content })
}

/// What every scene must keep to: the size of the game's picture, and its nomenclature.
pub fn scene_rules(table: &GameTable) -> (UVec2, FileNaming) {
    let size = table.size.map_or(USUAL_SIZE, |size| size.as_uvec2());
    (
        size,
        table
            .nomenclature
            .as_ref()
            .map(|written| FileNaming::read(written, SceneTable::KEYS))
            .unwrap_or_default(),
    )
}

fn check_id(id: &str) -> Result<(), String> {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_.".contains(letter);
    if id.is_empty() || id.starts_with('.') || !id.chars().all(is_plain) {
        return Err(
            "the id names the folder of saves; use letters, digits, `-`, `_` and `.`".into()
        );
    }
    Ok(())
}

/// Each scene, or none for one that cannot be read, and the blockouts of those that have one.
type Scenes = (BTreeMap<String, Option<Arc<Scene>>>, BTreeMap<String, Arc<Scene>>);

fn read_scenes(
    reader: &Reader,
    size: UVec2,
    cast: &BTreeMap<String, Role>,
    nomenclature: &FileNaming,
) -> Scenes {
    let mut names: Vec<_> = reader
        .files
        .iter()
        .filter_map(|file| Some(file.strip_prefix("scenes/")?.split_once('/')?.0))
        .collect();
    names.dedup();
    let rules = SceneContext { size, cast, nomenclature, scenes: &names };
    let (mut placed, (mut scenes, mut blockouts)) = (BTreeMap::new(), Scenes::default());
    for &name in &names {
        let art = scene::read(reader, name, &rules, &mut placed);
        if reader.files_in(&format!("scenes/{name}/")).any(|file| file.contains(BLOCKOUT)) {
            reader.is_blockout.set(true);
            let blockout = scene::read(reader, name, &rules, &mut BTreeMap::new());
            reader.is_blockout.set(false);
            if let Some((mut blockout, art)) = blockout.zip(art.as_ref()) {
                // Scripts may show and hide props that only the art has.
                for (name, prop) in &art.props {
                    blockout.props.entry(name.clone()).or_insert_with(|| prop.clone());
                }
                blockouts.insert(composed(name), Arc::new(blockout));
            }
        }
        scenes.insert(composed(name), art.map(Arc::new));
    }
    (scenes, blockouts)
}

/// With no list, the game is in English and whatever it has catalogues for.
fn read_languages(reader: &Reader, listed: &[String], wanted: Option<&String>) -> Vec<String> {
    if wanted.is_some_and(|wanted| wanted == PSEUDO) {
        if !reader.files.contains(&catalogue::file_of(PSEUDO)) {
            let message = "there is no pseudo-language yet; run `footlight locale GAME pseudo`";
            reader.report(Problem::new(message));
        }
        return [read_languages(reader, listed, None), vec![PSEUDO.to_owned()]].concat();
    }
    if listed.is_empty() {
        let found = reader
            .files
            .iter()
            .filter_map(|file| file.strip_prefix("locale/")?.strip_suffix(".po"));
        return ["en"]
            .into_iter()
            .chain(found.filter(|code| !["en", PSEUDO].contains(code) && !code.contains('/')))
            .map(str::to_owned)
            .collect();
    }
    if let Some(stranger) = wanted.filter(|wanted| !listed.contains(wanted)) {
        reader.report(Problem::in_file("game.toml", unknown("language", stranger, listed)));
    }
    listed.to_vec()
}

fn read_include(At { field, value }: &Name) -> Option<(String, u32)> {
    match join_path("", value) {
        Ok(path) if path.is_empty() => {
            field.fail("this would ship the whole folder; name the files that the game needs")
        }
        Ok(path) => Some((path, field.line())),
        Err(cause) => field.fail(cause),
    }
}

fn read_start(table: &StartTable, names: &DefinedNames) -> Option<Start> {
    let scene = table.scene.name_in("scene", names.scenes.keys())?;
    let marks = &names.scenes[&scene].as_ref()?.set.marks;
    Some(Start { mark: table.mark.name_in("mark", marks.keys()), scene })
}

fn read_chapter(At { field, value: table }: &At<ChapterTable>, names: &DefinedNames) -> Chapter {
    let mut variables = Vec::new();
    for entry in table.variables.entries() {
        // Unquoted, `Story.wishes = 1` is a table in TOML; quoted, it is one key.
        let inner = if entry.is_table() { entry.entries() } else { vec![*entry] };
        for field in inner {
            let name = if entry.is_table() {
                format!("{}.{}", entry.key, field.key)
            } else {
                field.key.to_owned()
            };
            let value = serde_json::from_value::<Value>(field.json()).ok().or_else(|| {
                field.fail("a variable holds true, false, a whole number, text, or a list of those")
            });
            variables.extend(value.map(|value| (name, value, field.line())));
        }
    }
    let item = |item: &Name| item.field.name_in("item", names.items.keys());
    Chapter {
        name: field.key.to_owned(),
        title: table.title.phrase(Some(NAME), "The title of a chapter"),
        start: table.start.as_ref().and_then(|start| read_start(start, names)),
        player: table.player.name_in("actor", names.cast.keys()),
        inventory: table.inventory.as_ref().map(|items| items.iter().filter_map(item).collect()),
        variables,
    }
}

fn read_volumes(table: Option<&VolumesTable>) -> Volumes {
    let given = table.map(|table| [*table.music, *table.ambience, *table.effects, *table.voice]);
    let [music, ambience, effects, voice] =
        given.unwrap_or_default().map(|volume| volume.unwrap_or(1.0));
    Volumes { music, ambience, effects, voice }
}

fn read_items(reader: &Reader) -> BTreeMap<String, Item> {
    let Some(document) = reader.parse_if_there("items.toml") else { return BTreeMap::new() };
    let mut items = BTreeMap::new();
    for field in Field::root(reader, &document).entries() {
        let table = ItemTable::of(field);
        let name = table.name.shown_name(field, "item", field.key);
        let figure = table
            .model
            .path()
            .and_then(|model| cast::figure(reader, model, table.scale.unwrap_or(1.0)));
        items.insert(
            field.key.to_owned(),
            Item { name, icon: table.icon.clone(), picture: table.picture.clone(), figure },
        );
    }
    items
}

/// They are scripts, which the scripts' host compiles.
fn read_dialogs(reader: &Reader) -> BTreeMap<String, String> {
    let files = reader.files_in("dialogs/").filter(|file| kind_of(file) == "yarn");
    files.filter_map(|file| Some((file.clone(), reader.open(file, decode_text)?))).collect()
}

fn read_data(reader: &Reader) -> BTreeMap<String, String> {
    let table = |file: &String| {
        let name = file.strip_prefix("data/")?.strip_suffix(".toml")?;
        let document = reader.parse(&[file])?;
        note_texts(Field::root(reader, &document));
        Some((composed(name), Field::root(reader, &document).json_text()))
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
