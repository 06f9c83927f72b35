//! The `[styles]` of `theme.toml`, and the pictures that widgets can show.

use std::collections::BTreeMap;

use super::document::Reader;
use super::field::Field;
use super::picture;
use super::source::kind_of;
use super::table::{At, FilePath, table};
use crate::content::image::ImageFile;
use crate::content::style::Style;
use crate::content::{Content, INTERFACE_FOLDER};

const PICTURE_KINDS: [&str; 4] = ["png", "jpg", "jpeg", "webp"];

// These check the names of keys and files, and give the schema. `Style` checks the other values.
table!(StyleTable {
    /// Pixels of a 1920 x 1080 layout, or a share of the parent such as "50%".
    _width: Field<'a>,
    /// The same.
    _height: Field<'a>,
    /// The same.
    _min_width: Field<'a>,
    /// The same.
    _max_width: Field<'a>,
    /// The same.
    _max_height: Field<'a>,
    /// Its share of the room that is left in its row or column.
    _grow: Field<'a>,
    /// The room inside its edge: one number, or two or four in brackets.
    _padding: Field<'a>,
    /// The room outside its edge.
    _margin: Field<'a>,
    /// Between its children.
    _gap: Field<'a>,
    /// Its children, across a row or column: "start", "center", "end" or "stretch".
    _align: Field<'a>,
    /// Its children, along a row or column: "start", "center", "end" or "between".
    _justify: Field<'a>,
    /// Whether a row goes on in another when it is full.
    _wrap: Field<'a>,
    /// Whether it is turned round for a language that is read from the right.
    _mirror: Field<'a>,
    /// "text", "speech", "title" or "notebook".
    _font: Field<'a>,
    /// Of text.
    _size: Field<'a>,
    /// "start" or "center".
    _text_align: Field<'a>,
    /// Whether the rows of a text are made about as long as one another.
    _balance: Field<'a>,
    /// Of text: "#rrggbb", "text", "faint", "accent" or "panel", perhaps with an opacity after `/`.
    _color: Field<'a>,
    /// A colour.
    _background: Field<'a>,
    /// The width of its edge.
    _border: Field<'a>,
    /// A colour. With none it has no edge.
    _border_color: Field<'a>,
    /// The radius of its corners.
    _corner: Field<'a>,
    /// The pixels over which its background fades out at the edge.
    _soft: Field<'a>,
    /// "start" or "bottom": the side from which its background fades away.
    _shade: Field<'a>,
    /// Drawn in place of its background and edge.
    picture: ImageFile,
    /// The pixels at each edge of that picture that are not stretched.
    _inset: Field<'a>,
    /// From 0 to 1.
    _opacity: Field<'a>,
    /// Played as it is pressed.
    _sound: FilePath,
    /// Played as it takes the pointer or the focus.
    _hover_sound: FilePath,
    /// The seconds in which its colours change, or in which a screen appears.
    _transition: Field<'a>,
    /// While it has the pointer or the focus.
    hover: LookTable<'a>,
    /// While it is pressed.
    pressed: LookTable<'a>,
    /// While it is not enabled.
    disabled: LookTable<'a>,
    /// While it is selected.
    chosen: LookTable<'a>,
});

table!(LookTable {
    /// Of text.
    _color: Field<'a>,
    /// A colour.
    _background: Field<'a>,
    /// The width of its edge.
    _border: Field<'a>,
    /// A colour.
    _border_color: Field<'a>,
    /// The radius of its corners.
    _corner: Field<'a>,
    /// The pixels over which its background fades out at the edge.
    _soft: Field<'a>,
    /// "start" or "bottom".
    _shade: Field<'a>,
    /// Drawn in place of its background and edge.
    picture: ImageFile,
    /// The pixels at each edge of that picture that are not stretched.
    _inset: Field<'a>,
    /// From 0 to 1.
    _opacity: Field<'a>,
});

/// Adds a table's keys to a style. Gives the pictures that it names.
pub fn read(At { field, value: table }: &At<StyleTable>, style: &mut Style) -> Vec<ImageFile> {
    add_keys(*field, StyleTable::KEYS, style);
    let states = [
        (&table.hover, &mut style.hover),
        (&table.pressed, &mut style.pressed),
        (&table.disabled, &mut style.disabled),
        (&table.chosen, &mut style.chosen),
    ];
    let mut pictures = Vec::from_iter(table.picture.clone());
    for (key, state) in states {
        if let Some((field, table)) = key.field.zip(key.as_ref()) {
            add_keys(field, LookTable::KEYS, state.get_or_insert_default());
            pictures.extend(table.picture.clone());
        }
    }
    pictures
}

fn add_keys(table: Field, keys: &[&str], style: &mut Style) {
    for entry in table.entries() {
        let is_known = keys.iter().any(|key| key.trim_start_matches('_') == entry.key);
        if !is_known || ["hover", "pressed", "disabled", "chosen"].contains(&entry.key) {
            continue;
        }
        let value = match entry.key {
            "picture" | "sound" | "hover_sound" => entry.path().into(),
            _ => entry.json(),
        };
        if let Err(message) = style.set(entry.key, value) {
            entry.fail::<()>(message);
        }
    }
}

/// Those of the folder are only measured: one ships if a script names it, and is reported if a view
/// shows it and it is broken.
pub fn pictures(reader: &Reader, content: &Content) -> BTreeMap<String, ImageFile> {
    let mut pictures = content.pictures.clone();
    for path in reader.files_in(INTERFACE_FOLDER) {
        if !PICTURE_KINDS.contains(&kind_of(path).as_str()) {
            continue;
        }
        let name = format!("{path}: size");
        if let Ok(size) = reader.index.derive(&name, &(), |read| picture::measure(&read(path)?)) {
            pictures.insert(path.clone(), ImageFile { path: path[..].into(), size: size.value });
        }
    }
    let named = (content.items.values().flat_map(|item| [&item.icon, &item.picture]))
        .chain(content.cast.values().map(|role| &role.portrait))
        .chain(content.achievements.iter().map(|achievement| &achievement.icon))
        .chain([&content.theme.title_logo]);
    pictures.extend(named.flatten().map(|file| (file.path.to_string(), file.clone())));
    pictures
}
