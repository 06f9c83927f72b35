//! `theme.toml` and `credits.toml`.

use std::collections::BTreeMap;

use glam::Vec2;

use super::document::Reader;
use super::field::Field;
use super::fonts;
use super::styles::{self, StyleTable};
use super::table::{At, Color, Either, FilePath, Key, Name, Named, table};
use crate::content::image::ImageFile;
use crate::content::theme::{Credit, Cursor, Fonts, Theme};

table!(ThemeTable {
    /// Each is a .ttf, .otf or .ttc file.
    fonts: FontsTable<'a>,
    /// The colours of the interface.
    colors: ColorsTable<'a>,
    /// What menus and speech stand on.
    panels: PanelsTable<'a>,
    /// Each is a picture, or a table that also says which pixel points.
    cursors: CursorsTable<'a>,
    /// The title screen.
    title: TitleTable<'a>,
    /// The looks of widgets, by name. One of the engine's names adds to its style.
    styles: Named<At<'a, StyleTable<'a>>>,
});

table!(FontsTable {
    /// For all that has no font of its own.
    text: FilePath,
    /// For lines and names that stand on the scene itself.
    speech: FilePath,
    /// For the title and for chapters' cards.
    title: FilePath,
    /// For the notebook.
    notebook: FilePath,
    /// Tried in turn for a letter that the others lack.
    fallbacks: Vec<FilePath>,
});

table!(ColorsTable {
    /// Of plain text.
    text: Color,
    /// Of what is picked out.
    accent: Color,
    /// Of panels.
    panel: Color,
});

table!(PanelsTable {
    /// From 0 to 1.
    opacity: f32 [0, 1],
    /// The radius of the corners, in pixels of a 1920 x 1080 layout.
    corner: f32 [0, 100],
    /// The width of the edge, in the same pixels.
    border: f32 [0, 20],
    /// Drawn in place of a plain panel.
    image: ImageFile,
    /// The pixels at each edge of that picture that are not stretched.
    inset: f32 [0, 1000],
});

type CursorKey<'a> = Either<ImageFile, CursorTable<'a>>;

table!(CursorsTable {
    /// Over the ground.
    walk: CursorKey<'a>,
    /// Over what a click would use.
    r#use: CursorKey<'a>,
    /// Over what a click would look at.
    look: CursorKey<'a>,
    /// Over an actor.
    talk: CursorKey<'a>,
    /// Over an exit.
    exit: CursorKey<'a>,
    /// While the player cannot act.
    wait: CursorKey<'a>,
});

table!(CursorTable {
    /// Its picture. Required.
    image!: ImageFile,
    /// The pixel that points. By default the middle one.
    point: Vec2 [0, 1e4],
});

table!(TitleTable {
    /// With none, the first scene is shown.
    background: ImageFile,
    /// Shown in place of the title.
    logo: ImageFile,
    /// Loops while the title screen shows.
    music: FilePath,
});

table!(CreditsTable {
    /// In order.
    sections: Vec<SectionTable<'a>>,
});

table!(SectionTable {
    /// Stands over its lines.
    heading: String,
    /// Names, or any other text.
    lines: Vec<Name<'a>>,
});

/// Also gives the pictures that its styles name.
pub fn read(reader: &Reader) -> (Theme, BTreeMap<String, ImageFile>) {
    let (mut theme, mut pictures) = (Theme::default(), BTreeMap::new());
    let Some(document) = reader.parse_if_there("theme.toml") else { return (theme, pictures) };
    let table = ThemeTable::of(Field::root(reader, &document));
    if let Some(table) = &*table.fonts {
        read_fonts(reader, table, &mut theme.fonts);
    }
    if let Some(table) = &*table.colors {
        theme.text = table.text.map_or(theme.text, Color::rgb);
        theme.accent = table.accent.map_or(theme.accent, Color::rgb);
        theme.panel = table.panel.map_or(theme.panel, Color::rgb);
    }
    if let Some(table) = &*table.panels {
        theme.panel_opacity = table.opacity.unwrap_or(theme.panel_opacity);
        theme.corner = table.corner.unwrap_or(theme.corner);
        theme.border = table.border.unwrap_or(theme.border);
        theme.panel_picture = table.image.clone().map(|image| {
            let shortest = image.size.min_element() as f32;
            (image, table.inset.unwrap_or(shortest / 3.0).min(shortest / 2.0))
        });
    }
    if let Some(table) = &*table.cursors {
        let keys = [
            (Cursor::Walk, &table.walk),
            (Cursor::Use, &table.r#use),
            (Cursor::Look, &table.look),
            (Cursor::Talk, &table.talk),
            (Cursor::Exit, &table.exit),
            (Cursor::Wait, &table.wait),
        ];
        theme
            .cursors
            .extend(keys.into_iter().filter_map(|(kind, key)| Some((kind, read_cursor(key)?))));
    }
    if let Some(table) = &*table.title {
        theme.title_background = table.background.clone();
        theme.title_logo = table.logo.clone();
        theme.title_music = table.music.path();
    }
    for entry in table.styles.entries() {
        let style = theme.styles.entry(entry.field.key.to_owned()).or_default();
        let named = styles::read(entry, style);
        pictures.extend(named.into_iter().map(|file| (file.path.to_string(), file)));
    }
    (theme, pictures)
}

fn read_cursor(key: &Key<CursorKey>) -> Option<(ImageFile, Vec2)> {
    let (file, point) = match key.as_ref()? {
        Either::First(file) => (file, None),
        Either::Second(table) => (table.image.as_ref()?, *table.point),
    };
    Some((file.clone(), point.unwrap_or(file.size.as_vec2() / 2.0)))
}

fn read_fonts(reader: &Reader, table: &FontsTable, fonts: &mut Fonts) {
    let font = |file: &FilePath| reader.open(&file.0, fonts::read);
    let text = table.text.as_ref().and_then(font);
    for (key, slot) in [
        (&table.speech, &mut fonts.speech),
        (&table.title, &mut fonts.title),
        (&table.notebook, &mut fonts.notebook),
    ] {
        *slot = key.as_ref().and_then(font).or(text.clone()).unwrap_or(slot.clone());
    }
    fonts.text = text.clone().unwrap_or(fonts.text.clone());
    let own = text.into_iter().chain(table.fallbacks.items().iter().filter_map(font));
    fonts.fallbacks.splice(..0, own.map(|font| [font.clone(), font]));
}

pub fn read_credits(reader: &Reader) -> Vec<Credit> {
    let Some(document) = reader.parse_if_there("credits.toml") else { return Vec::new() };
    let section = |table: &SectionTable| {
        let heading = table.heading.phrase(None, "A heading in the credits").unwrap_or_default();
        let lines = table
            .lines
            .items()
            .iter()
            .filter_map(|line| line.field.phrase(None, "A line in the credits"));
        Credit { heading, lines: lines.collect() }
    };
    CreditsTable::of(Field::root(reader, &document)).sections.items().iter().map(section).collect()
}
