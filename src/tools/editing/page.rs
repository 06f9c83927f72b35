//! The elements of a notebook's page, each of which takes its masks along and stays on the sheet.

use glam::Vec2;
use serde_json::{Value as Json, json};

use crate::content::cutscene::PAGE_SIZE;
use crate::geometry::rect::Rect;
use crate::tools::source::{self, SourceFile, address};

/// In pixels of the page.
const NARROWEST: f32 = 24.0;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ElementId {
    pub layer: String,
    pub is_mask: bool,
    pub index: usize,
}

impl ElementId {
    pub fn list(&self) -> &'static str {
        if self.is_mask { "mask" } else { "picture" }
    }

    pub fn address(&self) -> Vec<String> {
        address!["layers", self.layer, self.list(), self.index]
    }
}

/// An element, and what it covers of the page. A text is as wide as it may wrap.
#[derive(Clone)]
pub struct Placed {
    pub id: ElementId,
    pub place: Rect,
    pub is_text: bool,
}

/// As much of it as can be is on the sheet.
pub fn on_the_sheet(place: Rect) -> Rect {
    let spare = PAGE_SIZE - place.size();
    Rect::at(place.min.clamp(spare.min(Vec2::ZERO), spare.max(Vec2::ZERO)), place.size())
}

/// A mask belongs to the element of its layer's picture that it is most like in place and size.
pub fn masks_of<'a>(element: &Placed, all: &'a [Placed]) -> Vec<&'a Placed> {
    let area = |place: Rect| place.size().element_product();
    let in_layer = |is_mask| {
        all.iter()
            .filter(move |other| other.id.layer == element.id.layer && other.id.is_mask == is_mask)
    };
    let owner = |mask: &Placed| {
        let likeness = |picture: &Placed| {
            let shared = picture.place.intersection(mask.place).map_or(0.0, area);
            (
                shared / area(picture.place.union(mask.place)),
                -picture.place.center().distance(mask.place.center()),
            )
        };
        in_layer(false).max_by(|a, b| {
            likeness(a).partial_cmp(&likeness(b)).unwrap_or(std::cmp::Ordering::Equal)
        })
    };
    in_layer(true).filter(|mask| owner(mask).is_some_and(|owner| owner.id == element.id)).collect()
}

/// Moves an element to a corner, and gives it a width.
pub fn place(
    file: &mut SourceFile,
    element: &Placed,
    all: &[Placed],
    corner: Vec2,
    width: f32,
) -> Result<(), String> {
    let (old, width) =
        (element.place, width.clamp(NARROWEST, PAGE_SIZE.x.max(element.place.size().x)));
    let scale =
        Vec2::new(width / old.size().x, if element.is_text { 1.0 } else { width / old.size().x });
    let corner = on_the_sheet(Rect::at(corner, old.size() * scale)).min;
    for one in [element].into_iter().chain(masks_of(element, all)) {
        let at = corner + (one.place.min - old.min) * scale;
        file.set(&one.id.address(), "at", &source::pair(at.round()))?;
        // Left to itself, a text's width would depend on where it is.
        if scale.x != 1.0 || one.is_text {
            let width = (one.place.size().x * scale.x).round().clamp(1.0, 4096.0);
            file.set(&one.id.address(), "width", &source::number(width))?;
        }
    }
    Ok(())
}

pub fn remove(file: &mut SourceFile, element: &Placed, all: &[Placed]) -> Result<(), String> {
    for one in masks_of(element, all).into_iter().rev().chain([element]) {
        file.remove(&address!["layers", one.id.layer, one.id.list()], one.id.index)?;
    }
    Ok(())
}

/// Gives its name.
pub fn add_layer(file: &mut SourceFile) -> Result<String, String> {
    let document = file.json();
    let mut names = (1..).map(|number| format!("layer{number}"));
    let name = names.find(|name| document["layers"][name].is_null()).unwrap_or_default();
    file.add_tables(&address!["layers", name])?;
    file.set(&address!["layers", name], "picture", &json!([]))?;
    Ok(name)
}

pub fn add(
    file: &mut SourceFile,
    layer: &str,
    is_mask: bool,
    keys: &Json,
) -> Result<ElementId, String> {
    let id = ElementId { layer: layer.to_owned(), is_mask, index: 0 };
    Ok(ElementId { index: file.push(&address!["layers", layer], id.list(), keys, &[])?, ..id })
}

/// Makes an element a picture of a file, or with none a text.
pub fn retype(file: &mut SourceFile, element: &Placed, image: Option<&str>) -> Result<(), String> {
    let address = element.id.address();
    for key in ["size", "center", "color"] {
        file.set(&address, key, &Json::Null)?;
    }
    file.set(&address, "text", &json!(image.is_none().then_some("Write here.")))?;
    file.set(&address, "image", &json!(image))?;
    file.set(&address, "at", &source::pair(element.place.min.round()))?;
    file.set(&address, "width", &source::number(element.place.size().x.round().clamp(1.0, 4096.0)))
}

#[test]
fn a_mask_goes_with_its_picture_and_neither_leaves_the_sheet() {
    let text = "[layers.a]\npicture = [{ image = 'a' }, { image = 'b' }]\nmask = [{ image = 'm' }, { image = 'n' }]\n";
    let placed = |is_mask, index, at: [f32; 2], side: f32| Placed {
        id: ElementId { layer: "a".into(), is_mask, index },
        place: Rect::at(at.into(), Vec2::splat(side)),
        is_text: false,
    };
    let all = [
        placed(false, 0, [100.0, 100.0], 100.0),
        placed(false, 1, [100.0, 500.0], 100.0),
        placed(true, 0, [90.0, 490.0], 120.0),
        placed(true, 1, [110.0, 110.0], 80.0),
    ];
    let mut file = SourceFile::parse(text.as_bytes()).unwrap();
    place(&mut file, &all[0], &all, Vec2::new(9000.0, -50.0), 200.0).unwrap();
    let layer = &file.json()["layers"]["a"];
    assert_eq!(layer["picture"][0], json!({ "image": "a", "at": [568, 0], "width": 200 }));
    assert_eq!(
        layer["mask"],
        json!([{ "image": "m" }, { "image": "n", "at": [588, 20], "width": 160 }])
    );
}
