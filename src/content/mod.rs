//! A game as checked, immutable data: its rules, handles to its assets, and its locale.
//! It knows nothing of files: paths are names, relative to the
//! game folder and written with `/`.

pub mod asset;
pub mod bake;
pub mod color;
pub mod cutscene;
pub mod depth;
mod detail;
pub mod film;
mod forms;
pub mod image;
pub mod language;
pub mod language_tag;
pub mod light;
pub mod lips;
pub mod look;
pub mod material;
pub mod menus;
pub mod model;
pub mod nesting;
pub mod particles;
pub mod perspective;
pub mod plural;
pub mod plural_forms;
pub mod problem;
mod role;
pub mod scene;
pub mod scene_sound;
pub mod set;
pub mod shading;
pub mod style;
pub mod switch;
pub mod theme;
pub mod voice;
pub mod widget;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::UVec2;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use self::cutscene::Cutscene;
use self::language::{Caption, LanguageSettings, Translations};
use self::problem::{Problem, unknown};
pub use self::role::Role;
use self::scene::Scene;
use self::theme::{Coverage, Credit, Theme};
use self::voice::Voice;

pub const TICKS_PER_SECOND: u32 = 60;
/// The length of a tick, in seconds.
pub const TICK: f32 = 1.0 / TICKS_PER_SECOND as f32;

/// Holds the pictures of a game's screens, and its copies of the engine's.
pub const INTERFACE_FOLDER: &str = "interface/";

pub fn ticks(seconds: f32) -> u32 {
    (f64::from(seconds) * f64::from(TICKS_PER_SECOND)).round() as u32
}

#[derive(Clone, Debug)]
pub struct Content {
    pub id: String,
    pub title: String,
    /// Raised by the author when old saves need a migration.
    pub version: u32,
    pub size: UVec2,
    pub player: String,
    pub start: Start,
    /// In the order written; a new game begins in the first.
    pub chapters: Vec<Chapter>,
    pub volumes: Volumes,
    /// For a file that loops, the seconds into it between which it does.
    pub loop_points: BTreeMap<String, [f32; 2]>,
    pub cast: BTreeMap<String, Role>,
    pub items: BTreeMap<String, Item>,
    pub scenes: BTreeMap<String, Arc<Scene>>,
    /// The other version of each scene that has blockout files: its blockout or, while
    /// `is_blockout`, its art.
    pub counterparts: BTreeMap<String, Arc<Scene>>,
    pub is_blockout: bool,
    /// Empty in a game that can be played. `check` goes on without these.
    pub unreadable_scenes: BTreeSet<String>,
    /// The author's tables, by file name without `.toml`.
    /// Each table as JSON, with its keys in the file's order.
    pub data: BTreeMap<String, String>,
    /// The text of each Yarn file, by its path.
    pub dialogs: BTreeMap<String, String>,
    pub theme: Theme,
    pub credits: Vec<Credit>,
    /// In the order written.
    pub achievements: Vec<Achievement>,
    /// All that a widget can show, by path: those in `interface/`, and those that other files name.
    pub pictures: BTreeMap<String, image::ImageFile>,
    /// The first is the one that the game is written in.
    pub languages: Vec<String>,
    pub has_hints: bool,
    pub has_rewind: bool,
    /// The entries of `include`, each with its line of `game.toml`.
    #[cfg_attr(not(feature = "tools"), expect(dead_code, reason = "only the tools read it"))]
    pub include: Vec<(String, u32)>,
    pub locale: Locale,
    /// What is amiss, but does not keep the game from being played.
    pub warnings: Vec<Problem>,
    /// Every file in the game folder.
    pub files: BTreeSet<String>,
}

/// All that depends on the language and the pace of reading.
#[derive(Clone, Debug, Default)]
pub struct Locale {
    /// What the fields below are made for. Both of its languages are named.
    pub reading: LanguageSettings,
    /// By line id.
    pub voices: BTreeMap<String, Arc<Voice>>,
    /// Picks among the recordings of a line with plural forms.
    pub voice_rule: plural::PluralRule,
    pub translations: Arc<Translations>,
    /// By the film's path, less its extension.
    pub captions: BTreeMap<String, Vec<Caption>>,
    pub coverage: Coverage,
    pub cutscenes: BTreeMap<String, Arc<Cutscene>>,
    pub cutscene_kinds: BTreeMap<String, cutscene::CutsceneKind>,
    pub notebook: Option<Arc<cutscene::Notebook>>,
}

impl Content {
    pub fn with_blockouts(&self, is_blockout: bool) -> Self {
        let mut content = Self { is_blockout, ..self.clone() };
        for (name, other) in
            content.counterparts.iter_mut().filter(|_| is_blockout != self.is_blockout)
        {
            content.scenes.entry(name.clone()).and_modify(|scene| std::mem::swap(scene, other));
        }
        content
    }

    pub fn scene(&self, name: &str) -> Result<&Scene, String> {
        self.scenes
            .get(name)
            .map(Arc::as_ref)
            .ok_or_else(|| unknown("scene", name, self.scenes.keys()))
    }

    /// Checks that there is such a scene, and such a mark in it.
    pub fn check_entry(&self, scene: &str, mark: Option<&str>) -> Result<(), String> {
        let scene = self.scene(scene)?;
        if let Some(mark) = mark {
            scene.mark(mark)?;
        }
        Ok(())
    }

    pub fn role(&self, name: &str) -> Result<&Role, String> {
        self.cast.get(name).ok_or_else(|| unknown("actor", name, self.cast.keys()))
    }

    pub fn item(&self, name: &str) -> Result<&Item, String> {
        self.items.get(name).ok_or_else(|| unknown("item", name, self.items.keys()))
    }

    pub fn achievement(&self, id: &str) -> Result<&Achievement, String> {
        let ids = || self.achievements.iter().map(|achievement| &achievement.id);
        let found = self.achievements.iter().find(|achievement| achievement.id == id);
        found.ok_or_else(|| unknown("achievement in achievements.toml called", id, ids()))
    }

    pub fn picture(&self, written: &str) -> Result<&image::ImageFile, String> {
        let path = self.file(written)?;
        self.pictures.get(&path).ok_or_else(|| match path.starts_with(INTERFACE_FOLDER) {
            true => format!("`{path}` cannot be read as a picture; save it as PNG, JPEG or WebP"),
            false => format!("a widget cannot show `{path}`; move it into `{INTERFACE_FOLDER}`"),
        })
    }

    pub fn chapter(&self, name: &str) -> Result<&Chapter, String> {
        let found = self.chapters.iter().find(|chapter| chapter.name == name);
        found.ok_or_else(|| {
            unknown("chapter", name, self.chapters.iter().map(|chapter| &chapter.name))
        })
    }

    /// Where a cutscene is written, whether or not it could be read.
    #[cfg(feature = "tools")]
    pub fn cutscene_file(&self, id: &str) -> Option<&String> {
        let ending = format!("/{id}.toml");
        self.files
            .iter()
            .find(|file| file.starts_with("cutscenes/") && composed(file).ends_with(&ending))
    }

    /// Each actor's name as it is written, by their id.
    pub fn cast_names(&self) -> BTreeMap<&String, &String> {
        self.cast.iter().map(|(id, role)| (id, &role.name)).collect()
    }

    /// The languages that have recordings.
    pub fn voice_languages(&self) -> Vec<&str> {
        let mut folders: Vec<_> = self
            .files
            .iter()
            .filter_map(|file| Some(file.strip_prefix("voice/")?.split_once('/')?.0))
            .collect();
        folders.dedup();
        folders
    }

    /// A line's recording. One that comes over the radio may use the file of its id without `_TW`.
    pub fn voice(&self, id: &str) -> Option<&Arc<Voice>> {
        self.locale.voices.get(&composed(id)).or_else(|| {
            self.locale
                .voices
                .get(&id.split('_').filter(|word| *word != "TW").collect::<Vec<_>>().join("_"))
        })
    }

    /// The path that a scene's script has, or would have.
    pub fn script_of(&self, scene: &str) -> String {
        let path = format!("scenes/{scene}/script.py");
        if path.is_ascii() { path } else { self.file(&path).unwrap_or(path) }
    }

    /// The proper name of a file that a script names.
    pub fn file(&self, written: &str) -> Result<String, String> {
        find_file(&self.files, "", written)
    }
}

/// An accented letter may be one character or two: macOS stores it one way, and most editors type
/// it the other. Every name in the content is composed, so a name from elsewhere goes through this
/// before it is looked up. Texts for players and the paths of files stay as they are.
pub fn composed(name: &str) -> String {
    if name.is_ascii() { name.to_owned() } else { name.nfc().collect() }
}

/// The file that a path written in a file in `folder` names, however its accents are spelt.
pub fn find_file(files: &BTreeSet<String>, folder: &str, written: &str) -> Result<String, String> {
    if written.contains(char::is_control) {
        return Err(
            "a backslash in this path was read as an escape; write `/` between folders".into()
        );
    }
    let path = join_path(folder, written)?;
    if let Some(file) =
        files.get(&path).or_else(|| files.iter().find(|file| file.nfc().eq(path.nfc())))
    {
        return Ok(file.clone());
    }
    Err(match files.iter().find(|file| file.to_lowercase() == path.to_lowercase()) {
        Some(file) => {
            format!("the case of `{path}` differs from the disk's; did you mean `{file}`?")
        }
        None => unknown(
            "file",
            &path,
            files.iter().filter(|file| file.rsplit('.').next() == path.rsplit('.').next()),
        ),
    })
}

/// Resolves a path written in a file in `folder`. Backslashes count as slashes.
pub fn join_path(folder: &str, written: &str) -> Result<String, String> {
    let outside = || {
        format!(
            "the path `{written}` leaves the game folder; move the file into the game and name it by a relative path"
        )
    };
    if written.starts_with(['/', '\\']) || written.contains(':') {
        return Err(outside());
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(written.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop().ok_or_else(outside)?),
            _ => parts.push(part),
        }
    }
    Ok(parts.join("/"))
}

#[derive(Clone, Debug, Default)]
pub struct Start {
    pub scene: String,
    pub mark: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Chapter {
    pub name: String,
    /// Shown on a card as the chapter begins.
    pub title: Option<String>,
    pub start: Option<Start>,
    pub player: Option<String>,
    /// Set as the chapter begins, each with the line of `game.toml` that says so.
    pub variables: Vec<(String, Value, u32)>,
    /// What the player carries as it begins; none keeps what they have.
    pub inventory: Option<Vec<String>>,
}

/// What a story variable can hold.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    Bool(bool),
    Int(i64),
    /// Or the name of an enum's member.
    Text(String),
    /// A tuple, or a set with its members in order.
    List(Vec<Value>),
}

impl Value {
    /// As Python calls it.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Text(_) => "str",
            Self::List(_) => "tuple",
        }
    }
}

/// The loudness of each kind of sound, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Volumes {
    pub music: f32,
    pub ambience: f32,
    pub effects: f32,
    pub voice: f32,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub name: String,
    pub icon: Option<image::ImageFile>,
    /// What is shown while the player looks at it, if not the icon.
    pub picture: Option<image::ImageFile>,
    /// What is seen in the hand of whoever uses or gives it.
    pub figure: Option<Role>,
}

#[derive(Clone, Debug)]
pub struct Achievement {
    pub id: String,
    pub name: String,
    pub description: String,
    pub icon: Option<image::ImageFile>,
    /// Nothing is told of it until it is earned.
    pub is_secret: bool,
}
