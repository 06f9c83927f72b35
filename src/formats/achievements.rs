//! `achievements.toml`.

use super::document::Reader;
use super::field::Field;
use super::table::table;
use crate::content::Achievement;
use crate::content::image::ImageFile;

table!(AchievementTable {
    /// As players see it. By default it is made from the key.
    name: String,
    /// What earns it.
    description: String,
    /// Its picture.
    icon: ImageFile,
    /// Whether its name and description are kept back until it is earned.
    secret: bool,
});

pub fn read(reader: &Reader) -> Vec<Achievement> {
    let Some(document) = reader.parse_if_there("achievements.toml") else { return Vec::new() };
    let achievement = |field: Field| {
        let table = AchievementTable::of(field);
        Achievement {
            id: field.key.to_owned(),
            name: table.name.shown_name(field, "achievement", field.key),
            description: table
                .description
                .phrase(None, "What earns an achievement")
                .unwrap_or_default(),
            icon: table.icon.clone(),
            is_secret: table.secret.unwrap_or(false),
        }
    };
    Field::root(reader, &document).entries().into_iter().map(achievement).collect()
}
