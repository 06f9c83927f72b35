//! The JSON Schema of each kind of TOML file, for editors.

use serde_json::Value as Json;

use super::achievements::AchievementTable;
use super::cast::RoleTable;
use super::cutscene::{CutsceneTable, KindTable};
use super::game::{GameTable, ItemTable};
use super::notebook::{BookTable, PageTable};
use super::scene::SceneTable;
use super::table::{Kind, Named, UNBOUNDED};
use super::theme::{CreditsTable, ThemeTable};

pub struct Schema {
    pub name: &'static str,
    /// The files that it is for, as a glob.
    pub files: &'static str,
    pub json: Json,
}

fn of<'a, T: Kind<'a>>(name: &'static str, files: &'static str) -> Schema {
    let mut json = T::schema(UNBOUNDED);
    json["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    Schema { name, files, json }
}

/// Where two are for one file, the later counts.
pub fn all() -> [Schema; 11] {
    [
        of::<GameTable>("game", "game.toml"),
        of::<Named<RoleTable>>("cast", "cast.toml"),
        of::<Named<ItemTable>>("items", "items.toml"),
        of::<Named<AchievementTable>>("achievements", "achievements.toml"),
        of::<ThemeTable>("theme", "theme.toml"),
        of::<CreditsTable>("credits", "credits.toml"),
        of::<Named<KindTable>>("kinds", "kinds.toml"),
        of::<SceneTable>("scene", "scenes/*/*.toml"),
        of::<CutsceneTable>("cutscene", "cutscenes/**/*.toml"),
        of::<PageTable>("page", "notebook/*.toml"),
        of::<BookTable>("book", "notebook/book.toml"),
    ]
}
