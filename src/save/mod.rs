//! The save format, as bytes. Its types are its own, so that changing the engine cannot change a
//! file. A save is untrusted: no name in it is ever evaluated or used as a path.

mod edition;
mod first_times;
mod losses;
mod mentions;
mod open;
mod profile;
pub mod read;
mod renames;
mod update;
pub mod write;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub use self::edition::Edition;
pub use self::losses::Loss;
pub use self::open::{OpenedSave, open};
pub use self::profile::Profile;
use crate::content::Value;
use crate::story::registry::NameKind;
use crate::story::{Project, Story};

/// Raise it with any change to the types below, and keep reading every earlier one.
pub const FORMAT: u64 = 3;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Save {
    pub format: u64,
    pub game: String,
    /// The game's own version, which decides the migrations to run.
    pub version: u32,
    /// RFC 3339, in UTC.
    #[serde(default, skip_serializing_if = "is_default")]
    pub saved_at: Option<String>,
    /// During a handler, the story at its checkpoint.
    pub story: SavedStory,
    #[serde(default, skip_serializing_if = "is_default")]
    pub handler: Option<SavedHandler>,
    /// Those who are not exactly where the story has them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stage: BTreeMap<String, SavedPlace>,
    /// The player's own walk.
    #[serde(default, skip_serializing_if = "is_default")]
    pub walk: Option<SavedWalk>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cutscene: Option<SavedCutscene>,
    /// The variables of the profile that were not at their defaults, for a handler to read again.
    #[serde(default, skip_serializing_if = "is_default")]
    pub profile: BTreeMap<String, Value>,
    /// The latest lines, each with its speaker.
    #[serde(default, skip_serializing_if = "is_default")]
    pub log: Vec<SavedLine>,
    /// Format 1 has none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub edition: Option<Edition>,
    /// A JPEG in base 64.
    #[serde(default, skip_serializing_if = "is_default")]
    pub thumbnail: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedLine {
    pub actor: String,
    /// In the language that the game is written in.
    pub text: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub line: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub plural: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub values: BTreeMap<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedConversation {
    /// The keys of those of its menu.
    pub options: BTreeSet<String>,
    pub rest: String,
}

/// What the playthrough has touched. Format 1 has only what differs from a new game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedStory {
    pub player: String,
    pub scene: String,
    pub shot: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub shot_behind: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub chapter: Option<String>,
    /// Those that have been begun, the latest last.
    #[serde(default, skip_serializing_if = "is_default")]
    pub chapters: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub ending: Option<String>,
    /// Whether that ending is no win.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lost: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub variables: BTreeMap<String, Value>,
    /// Values from earlier saves, whose variables have since changed type.
    #[serde(default, skip_serializing_if = "is_default")]
    pub set_aside: BTreeMap<String, Value>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub actors: BTreeMap<String, SavedActor>,
    /// Those that have been given or taken, and that nobody holds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spent_items: BTreeSet<String>,
    /// By scene, then prop.
    #[serde(default, skip_serializing_if = "is_default")]
    pub props: BTreeMap<String, BTreeMap<String, SavedProp>>,
    /// Sixtieths of a second left.
    #[serde(default, skip_serializing_if = "is_default")]
    pub timers: BTreeMap<String, u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub menus: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub conversation: Option<SavedConversation>,
    /// The open modal screens, the topmost last.
    #[serde(default, skip_serializing_if = "is_default")]
    pub screens: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub screen_over_dialog: bool,
    /// Whether each other screen is shown, where that is not as in a new game.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shown_screens: BTreeMap<String, bool>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub chosen: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub first_times: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub queue: Vec<SavedEvent>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub music: Option<SavedSound>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub ambience: Option<SavedSound>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tint: Option<[u8; 3]>,
    /// The generator's state, in two halves, since many JSON tools round a 64-bit number.
    #[serde(default, skip_serializing_if = "is_default")]
    pub random: [u32; 2],
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SavedActor {
    /// None where the scene files put them.
    #[serde(skip_serializing_if = "is_default")]
    pub place: Option<SavedPlace>,
    #[serde(skip_serializing_if = "is_default")]
    pub off_stage: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub inventory: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub follows: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub carries: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "is_default")]
    pub pose: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub seat: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub costume: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub expression: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedPlace {
    pub scene: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub mark: Option<String>,
    pub position: [f32; 3],
    /// Radians about +Y.
    pub heading: f32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SavedProp {
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    pub state: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedSound {
    pub file: String,
    pub volume: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum SavedEvent {
    Begin,
    Look(SavedTarget),
    Talk(SavedTarget),
    Use {
        target: SavedTarget,
        item: Option<String>,
    },
    Step(String),
    StepOff(String),
    Timer(String),
    Choose(String),
    /// One of the game's own verbs.
    Verb {
        verb: String,
        target: SavedTarget,
    },
    Press {
        action: String,
        arguments: Vec<Value>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SavedTarget {
    Hotspot(String),
    Actor(String),
    Item(String),
}

/// The handler that answers the first event in the story's queue.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SavedHandler {
    /// Whether it was written for this very target. If so, a fallback does not take its place once
    /// it is gone.
    pub has_target: bool,
    pub journal: Vec<SavedStep>,
    #[serde(skip_serializing_if = "is_default")]
    pub rolls: Vec<i64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum SavedStep {
    Plain(String),
    Choice {
        step: String,
        picked: usize,
        among: Vec<String>,
        /// The id of the line that was said before it. Format 1 has none.
        #[serde(default, skip_serializing_if = "is_default")]
        question: Option<String>,
    },
    Typed {
        step: String,
        typed: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedWalk {
    pub to: SavedPlace,
    pub run: bool,
    /// What the player is on their way to do.
    #[serde(default, skip_serializing_if = "is_default")]
    pub then: Option<SavedEvent>,
}

/// A cutscene that no handler awaits, and the id of the line to go on from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedCutscene {
    pub id: String,
    pub line: Option<String>,
}

impl Save {
    /// A save of the story alone, with nothing under way on the stage.
    pub fn of(project: &Project, story: &Story) -> Self {
        Self {
            format: FORMAT,
            game: project.content.id.clone(),
            version: project.content.version,
            saved_at: None,
            story: write::write_story(project, story),
            handler: None,
            stage: BTreeMap::new(),
            walk: None,
            cutscene: None,
            profile: write::write_profile(project, story),
            log: Vec::new(),
            edition: Some(Edition::of(project)),
            thumbnail: None,
        }
    }

    /// Whether the two come from a game with the same names and version, so that either loads as
    /// the other does.
    pub fn is_of_same_edition(&self, other: &Self) -> bool {
        (&self.game, self.version, &self.edition) == (&other.game, other.version, &other.edition)
    }

    /// The names of its chapter and scene in the game as it is now.
    pub fn whereabouts(&self, project: &Project) -> (Option<String>, String) {
        let renamer = renames::Renamer::new(project, self);
        let chapter =
            self.story.chapter.as_ref().map(|name| renamer.whole(NameKind::Chapter, name));
        (chapter, renamer.whole(NameKind::Scene, &self.story.scene))
    }

    pub fn to_text(&self) -> String {
        // Every key is a string and no `Serialize` here can fail.
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }

    /// The error says why the save is refused.
    pub fn from_text(text: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct SaveHeader {
            format: u64,
        }
        crate::content::nesting::check_json(text.as_bytes())?;
        let damaged = |error: serde_json::Error| format!("it is damaged ({error})");
        match serde_json::from_str::<SaveHeader>(text).map_err(damaged)?.format {
            1..=FORMAT => serde_json::from_str(text).map_err(damaged),
            0 => Err("it is damaged (there is no format 0)".into()),
            newer => Err(format!(
                "it is of a newer format ({newer}) than this version reads ({FORMAT}); update the game"
            )),
        }
    }
}
