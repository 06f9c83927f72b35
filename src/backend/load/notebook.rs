//! The `notebook` folder: `book.toml`, and one file for each page.

use std::sync::Arc;

use glam::Vec2;

use super::document::{Field, Reader};
use crate::content::Content;
use crate::content::cutscene::{Element, MAX_LAYERS, Notebook, NotebookPage, PAGE_SIZE, PageLayer};

const INK: u32 = 0x2a2440;
const GILT: [u8; 3] = [0xf0, 0xc8, 0x78];
const MARGIN: f32 = 80.0;
const TEXT_SIZE: f32 = 44.0;

fn rgb(color: u32) -> [u8; 3] {
    let [_, rgb @ ..] = color.to_be_bytes();
    rgb
}

/// With no such folder it is the default book, which has the game's title on its cover and no
/// pages.
pub fn read(reader: &Reader, content: &Content) -> Notebook {
    let names: Vec<_> = reader
        .files
        .iter()
        .filter_map(|file| file.strip_prefix("notebook/")?.strip_suffix(".toml"))
        .filter(|name| *name != "book")
        .collect();
    let document = reader.parse_if_there("notebook/book.toml");
    let table = document.as_ref().map(|document| reader.root(document).table());
    let get = |key| table.as_ref()?.get(key);
    let order: Vec<String> = match get("pages") {
        Some(pages) => {
            pages.list().iter().filter_map(|page| page.name_in("page", &names)).collect()
        }
        None => names.iter().map(|&name| name.to_owned()).collect(),
    };
    let text =
        get("title").and_then(|title| title.phrase(None, "The title on the notebook's cover"));
    let text = text.map_or_else(
        || content.translations.name(&content.title).to_owned(),
        |text| content.translations.of(None, &text),
    );
    let title = Element::Text {
        text,
        at: Vec2::new(MARGIN, 330.0),
        size: 76.0,
        width: PAGE_SIZE.x - 2.0 * MARGIN,
        color: GILT,
        is_centered: true,
    };
    let layers = vec![PageLayer { name: "title".into(), picture: vec![title], mask: Vec::new() }];
    Notebook {
        pages: order
            .into_iter()
            .map(|name| {
                Arc::new(NotebookPage {
                    layers: read_layers(reader, &name, content).unwrap_or_default(),
                    name,
                })
            })
            .collect(),
        cover: Arc::new(NotebookPage { name: String::new(), layers }),
        blank: Arc::default(),
        cover_color: rgb(get("cover").and_then(|color| color.color()).unwrap_or(0x5e2a28)),
        paper_color: rgb(get("paper").and_then(|color| color.color()).unwrap_or(0xf6eed8)),
    }
}

fn read_layers(reader: &Reader, page: &str, content: &Content) -> Option<Vec<PageLayer>> {
    let document = reader.parse(&[&format!("notebook/{page}.toml")])?;
    let fields = reader.root(&document).table().entries("layers");
    if let Some(extra) = fields.get(MAX_LAYERS) {
        return extra
            .fail(format!("a page has at most {MAX_LAYERS} layers; put several elements in one"));
    }
    let layer = |field: &Field| {
        let table = field.table();
        let elements = |list: Option<Field>| {
            list.iter()
                .flat_map(Field::list)
                .filter_map(|element| read_element(&element, content))
                .collect()
        };
        PageLayer {
            name: field.key.to_owned(),
            picture: elements(table.need("picture")),
            mask: elements(table.get("mask")),
        }
    };
    Some(fields.iter().map(layer).collect())
}

fn read_element(field: &Field, content: &Content) -> Option<Element> {
    let table = field.table();
    let at = table.get("at").and_then(|at| at.pair(-1e4..=1e4));
    let width = table.number("width", 1.0..=4096.0);
    if let Some(image) = table.get("image") {
        let file = image.image()?;
        let size = file.size.as_vec2() * width.map_or(1.0, |width| width / file.size.x as f32);
        return Some(Element::Image { file, at: at.unwrap_or_default(), size });
    }
    let at = at.unwrap_or(Vec2::splat(MARGIN));
    let (size, is_centered) = (
        table.number("size", 4.0..=300.0).unwrap_or(TEXT_SIZE),
        table.flag("center").unwrap_or(false),
    );
    let color = rgb(table.get("color").and_then(|color| color.color()).unwrap_or(INK));
    let width = width.unwrap_or((PAGE_SIZE.x - MARGIN - at.x).clamp(MARGIN, PAGE_SIZE.x));
    Some(Element::Text {
        text: content
            .translations
            .of(None, &table.need("text")?.phrase(None, "Text on a page of the notebook")?),
        at,
        size,
        width,
        color,
        is_centered,
    })
}

/// A page of a poem that names none of its own: each line is a layer, in a quarter of the page.
pub fn page_of<'a>(lines: impl Iterator<Item = &'a str>) -> NotebookPage {
    let (width, height) =
        (PAGE_SIZE.x - 2.0 * MARGIN, (PAGE_SIZE.y - 2.0 * MARGIN) / MAX_LAYERS as f32);
    let layer = |(index, text): (usize, &str)| {
        // A letter and its share of the leading cover a little under the square of the type size.
        let size = (width * height / text.chars().count().max(1) as f32 / 0.95)
            .sqrt()
            .min(TEXT_SIZE + 4.0);
        let at = Vec2::new(MARGIN, MARGIN + 30.0 + height * index as f32);
        let picture = vec![Element::Text {
            text: text.to_owned(),
            at,
            size,
            width,
            color: rgb(INK),
            is_centered: true,
        }];
        PageLayer { name: (index + 1).to_string(), picture, mask: Vec::new() }
    };
    NotebookPage { name: String::new(), layers: lines.enumerate().map(layer).collect() }
}
