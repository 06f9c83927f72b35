//! The `notebook` folder: `book.toml`, and one file for each page.

use crate::content::composed;
use std::sync::Arc;

use glam::Vec2;

use super::document::Reader;
use super::field::Field;
use super::table::{At, Color, Name, Named, table};
use crate::content::Content;
use crate::content::cutscene::{Element, MAX_LAYERS, Notebook, NotebookPage, PAGE_SIZE, PageLayer};
use crate::content::image::ImageFile;

const INK: Color = Color(0x2a2440);
const GILT: [u8; 3] = [0xf0, 0xc8, 0x78];
const MARGIN: f32 = 80.0;
const TEXT_SIZE: f32 = 44.0;

table!(BookTable {
    /// The pages, in order. By default all, in the order of their files' names.
    pages: Vec<Name<'a>>,
    /// On the cover. By default the game's.
    title: String,
    /// The colour of the cover.
    cover: Color,
    /// The colour of the pages.
    paper: Color,
});

table!(PageTable {
    /// Four at most. A cutscene reveals each by its name.
    layers: Named<At<'a, PageLayerTable<'a>>>,
});

table!(PageLayerTable {
    /// What is on it. Required.
    picture!: Vec<At<'a, ElementTable<'a>>>,
    /// Gives the order in which it is revealed.
    mask: Vec<At<'a, ElementTable<'a>>>,
});

table!(ElementTable {
    /// An element has either this or an image.
    text: String,
    /// An element has either this or a text.
    image: ImageFile,
    /// The top left corner, in pixels of the page.
    at: Vec2 [-1e4, 1e4],
    /// What an image is scaled to, or a text is wrapped at.
    width: f32 [1, 4096],
    /// The size of a text's type.
    size: f32 [4, 300],
    /// Whether a text is centred.
    center: bool,
    /// The colour of a text.
    color: Color,
});

/// With no such folder it is the default book, which has the game's title on its cover and no
/// pages.
pub fn read(reader: &Reader, content: &Content) -> Notebook {
    let names: Vec<_> = reader
        .files
        .iter()
        .filter_map(|file| file.strip_prefix("notebook/")?.strip_suffix(".toml"))
        .filter(|name| *name != "book")
        .map(composed)
        .collect();
    let document = reader.parse_if_there("notebook/book.toml");
    let table = document.as_ref().map(|document| BookTable::of(Field::root(reader, document)));
    let table = table.as_ref();
    let order: Vec<String> = match table.and_then(|table| table.pages.as_ref()) {
        Some(pages) => pages.iter().filter_map(|page| page.field.name_in("page", &names)).collect(),
        None => names,
    };
    let text =
        table.and_then(|table| table.title.phrase(None, "The title on the notebook's cover"));
    let text = text.map_or_else(
        || content.locale.translations.name(&content.title).to_owned(),
        |text| content.locale.translations.of(None, &text),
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
                let layers = read_layers(reader, &name, content);
                Arc::new(NotebookPage {
                    is_unreadable: layers.is_none(),
                    layers: layers.unwrap_or_default(),
                    name,
                })
            })
            .collect(),
        cover: Arc::new(NotebookPage { layers, ..NotebookPage::default() }),
        blank: Arc::default(),
        cover_color: table.and_then(|table| *table.cover).unwrap_or(Color(0x5e2a28)).rgb(),
        paper_color: table.and_then(|table| *table.paper).unwrap_or(Color(0xf6eed8)).rgb(),
    }
}

fn read_layers(reader: &Reader, page: &str, content: &Content) -> Option<Vec<PageLayer>> {
    let document = reader.parse(&[&content.file(&format!("notebook/{page}.toml")).ok()?])?;
    let page = PageTable::of(Field::root(reader, &document));
    let layers = page.layers.entries();
    if let Some(extra) = layers.get(MAX_LAYERS) {
        return extra
            .field
            .fail(format!("a page has at most {MAX_LAYERS} layers; put several elements in one"));
    }
    let elements = |list: &[At<ElementTable>]| {
        list.iter().filter_map(|element| read_element(element, content)).collect()
    };
    let layer = |At { field, value: table }: &At<PageLayerTable>| PageLayer {
        name: field.key.to_owned(),
        picture: elements(table.picture.items()),
        mask: elements(table.mask.items()),
    };
    Some(layers.iter().map(layer).collect())
}

fn read_element(
    At { field, value: table }: &At<ElementTable>,
    content: &Content,
) -> Option<Element> {
    if table.image.is_given() {
        if let Some(stray) =
            table.text.field.or(table.size.field).or(table.center.field).or(table.color.field)
        {
            stray.fail_key(format!(
                "an image has no `{}`; make the text an element of its own",
                stray.key
            ));
        }
        let file = table.image.clone()?;
        let size =
            file.size.as_vec2() * table.width.map_or(1.0, |width| width / file.size.x as f32);
        return Some(Element::Image { file, at: table.at.unwrap_or_default(), size });
    }
    if !table.text.is_given() && field.is_table() {
        return field.fail(format!("`{}` lacks `text`; add it, or an `image`", field.key));
    }

    let at = table.at.unwrap_or(Vec2::splat(MARGIN));
    Some(Element::Text {
        text: content
            .locale
            .translations
            .of(None, &table.text.phrase(None, "Text on a page of the notebook")?),
        at,
        size: table.size.unwrap_or(TEXT_SIZE),
        width: table.width.unwrap_or((PAGE_SIZE.x - MARGIN - at.x).clamp(MARGIN, PAGE_SIZE.x)),
        color: table.color.unwrap_or(INK).rgb(),
        is_centered: table.center.unwrap_or(false),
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
            color: INK.rgb(),
            is_centered: true,
        }];
        PageLayer { name: (index + 1).to_string(), picture, mask: Vec::new() }
    };
    NotebookPage { layers: lines.enumerate().map(layer).collect(), ..NotebookPage::default() }
}
