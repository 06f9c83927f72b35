//! `theme.toml` and `credits.toml`.

use std::sync::Arc;

use super::document::{Field, Reader, Table};
use super::{fonts, picture};
use crate::content::theme::{Credit, Cursor, Fonts, Theme};

const CURSORS: [(&str, Cursor); 6] = [
    ("walk", Cursor::Walk),
    ("use", Cursor::Use),
    ("look", Cursor::Look),
    ("talk", Cursor::Talk),
    ("exit", Cursor::Exit),
    ("wait", Cursor::Wait),
];

pub fn read(reader: &Reader) -> Theme {
    let mut theme = Theme::default();
    let Some(document) = reader.parse_if_there("theme.toml") else { return theme };
    let table = reader.root(&document).table();
    let [fonts, colors, panels, cursors, title] = ["fonts", "colors", "panels", "cursors", "title"]
        .map(|key| table.get(key).map(|field| field.table()));
    if let Some(table) = fonts {
        read_fonts(&table, &mut theme.fonts);
    }
    if let Some(table) = colors {
        for (key, color) in
            [("text", &mut theme.text), ("accent", &mut theme.accent), ("panel", &mut theme.panel)]
        {
            *color = table.get(key).and_then(|field| field.rgb()).unwrap_or(*color);
        }
    }
    if let Some(table) = panels {
        theme.panel_opacity = table.number("opacity", 0.0..=1.0).unwrap_or(theme.panel_opacity);
        theme.corner = table.number("corner", 0.0..=100.0).unwrap_or(theme.corner);
        theme.border = table.number("border", 0.0..=20.0).unwrap_or(theme.border);
        let inset = table.number("inset", 0.0..=1000.0);
        let image = table.get("image").and_then(|image| reader.open(&image.path()?, picture::read));
        theme.panel_picture = image.map(|image| {
            let shortest = image.size.min_element() as f32;
            (Arc::new(image), inset.unwrap_or(shortest / 3.0).min(shortest / 2.0))
        });
    }
    if let Some(table) = cursors {
        let cursor = |field: Field| {
            let table = field.is_table().then(|| field.table());
            let point = table.as_ref().and_then(|table| table.get("point")?.pair(0.0..=1e4));
            let file = table.map_or(Some(field), |table| table.need("image"))?.image()?;
            Some((file.clone(), point.unwrap_or(file.size.as_vec2() / 2.0)))
        };
        theme.cursors.extend(
            CURSORS.into_iter().filter_map(|(key, kind)| Some((kind, cursor(table.get(key)?)?))),
        );
    }
    if let Some(table) = title {
        [theme.title_background, theme.title_logo] =
            ["background", "logo"].map(|key| table.get(key)?.image());
        theme.title_music = table.get("music").and_then(|music| music.path());
    }
    theme
}

fn read_fonts(table: &Table, fonts: &mut Fonts) {
    let font = |field: Field| field.reader.open(&field.path()?, fonts::read);
    let text = table.get("text").and_then(font);
    for (key, slot) in [
        ("speech", &mut fonts.speech),
        ("title", &mut fonts.title),
        ("notebook", &mut fonts.notebook),
    ] {
        *slot = table.get(key).and_then(font).or(text.clone()).unwrap_or(slot.clone());
    }
    fonts.text = text.clone().unwrap_or(fonts.text.clone());
    let own = text.into_iter().chain(table.list("fallbacks").into_iter().filter_map(font));
    fonts.fallbacks.splice(..0, own.map(|font| [font.clone(), font]));
}

pub fn read_credits(reader: &Reader) -> Vec<Credit> {
    let Some(document) = reader.parse_if_there("credits.toml") else { return Vec::new() };
    let section = |field: &Field| {
        let table = field.table();
        let heading = table
            .get("heading")
            .and_then(|heading| heading.phrase(None, "A heading in the credits"));
        let lines = table
            .list("lines")
            .iter()
            .filter_map(|line| line.phrase(None, "A line in the credits"))
            .collect();
        Credit { heading: heading.unwrap_or_default(), lines }
    };
    reader.root(&document).table().list("sections").iter().map(section).collect()
}
