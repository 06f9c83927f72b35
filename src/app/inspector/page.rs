//! The editor of the notebook's pages: the book as it plays, a flat sheet to arrange, and the layers.

use std::sync::Arc;

use egui::{Key, Modifiers, Panel};
use serde_json::{Value as Json, json};

use super::form::{FORM_WIDTH, Form, Session, is_pressed, pick};
use super::sheet::{Gesture, Sheet};
use crate::content::composed;
use crate::content::cutscene::{Element, MAX_LAYERS, PAGE_SIZE};
use crate::tools::editing::page::{self as edits, ElementId, Placed};
use crate::tools::live::Preview;
use crate::tools::source::{self, address};

const PICTURE_KINDS: [&str; 4] = ["png", "jpg", "jpeg", "webp"];
const BOOK: &str = "notebook/book.toml";
/// Pixels of the page, above and beside a new element.
const MARGIN: f32 = 80.0;

#[derive(Default)]
pub struct PageEditor {
    sheet: Option<Sheet>,
    /// The place of the layer that new elements go on.
    layer: usize,
    selected: Option<ElementId>,
    shows_mask: bool,
    new_name: String,
}

/// The page that is open, for one pass.
struct Open<'a> {
    file: String,
    document: Json,
    /// As its file spells them, in order.
    layers: Vec<String>,
    sheet: &'a Sheet,
}

fn spelt(document: &Json, layer: &str) -> String {
    let mut names = document["layers"].as_object().into_iter().flatten().map(|(name, _)| name);
    names.find(|name| composed(name) == layer).map_or(layer, String::as_str).to_owned()
}

impl PageEditor {
    pub fn show(&mut self, ui: &mut egui::Ui, session: &mut Session) {
        let project = session.runtime.game.project().clone();
        let Some(book) = &project.content.locale.notebook else { return };
        let (name, mut revealed) = match &session.live.preview {
            Some(Preview::Page(name, revealed)) => (name.clone(), *revealed),
            _ => (String::new(), [1.0; MAX_LAYERS]),
        };
        let file = project.content.file(&format!("notebook/{name}.toml")).unwrap_or_default();
        let document = source::read(&session.history.path_of(&file)).unwrap_or_default();
        let page = book.pages.iter().find(|page| page.name == name);
        let kept = self
            .sheet
            .take()
            .filter(|sheet| page.is_some_and(|page| Arc::ptr_eq(page, &sheet.page)));
        let mut sheet = kept.or_else(|| {
            Some(Sheet::new(page?, |layer| spelt(&document, layer), ui.ctx(), session))
        });
        let layers = Vec::from_iter(
            page.iter().flat_map(|page| &page.layers).map(|layer| spelt(&document, &layer.name)),
        );
        self.layer = self.layer.min(layers.len().saturating_sub(1));
        let masked = layers.get(self.layer).filter(|_| self.shows_mask).cloned();

        Panel::top("pages").show(ui, |ui| {
            let names = Vec::from_iter(book.pages.iter().map(|page| &page.name));
            ui.horizontal(|ui| self.toolbar(ui, page.map(|page| &page.name), &names, session));
        });
        Panel::right("layers").exact_size(FORM_WIDTH + 10.0).resizable(false).show(ui, |ui| {
            let Some(sheet) = &sheet else {
                ui.weak("Pick a page, or make a new one.");
                return;
            };
            let open = Open { file: file.clone(), document, layers, sheet };
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                if self.layers(ui, &open, &mut revealed, session) {
                    session.show(Some(Preview::Page(name, revealed)));
                }
                ui.separator();
                self.fields(ui, &open, session);
            });
        });
        let width =
            (ui.available_height() * PAGE_SIZE.x / PAGE_SIZE.y).min(0.5 * ui.available_width());
        Panel::right("sheet").exact_size(width).resizable(false).show(ui, |ui| {
            let Some(sheet) = &mut sheet else { return };
            match sheet.show(
                ui,
                session.drag,
                book.paper_color,
                self.selected.as_ref(),
                masked.as_deref(),
            ) {
                Some(Gesture::Select(id)) => {
                    let own = |id: &ElementId| {
                        sheet.page.layers.iter().position(|layer| layer.name == composed(&id.layer))
                    };
                    (self.layer, self.selected) =
                        (id.as_ref().and_then(own).unwrap_or(self.layer), id);
                }
                Some(Gesture::Place(index, to)) => {
                    let all = &sheet.elements;
                    session.edit(&file, |file| {
                        edits::place(file, &all[index], all, to.min, to.size().x)
                    });
                }
                None => {}
            }
        });
        self.sheet = sheet;
    }

    fn toolbar(
        &mut self,
        ui: &mut egui::Ui,
        current: Option<&String>,
        names: &[&String],
        session: &mut Session,
    ) {
        if let Some(name) = pick(ui, "Page", current, names.iter().copied()) {
            self.selected = None;
            session.show(Some(Preview::Page(name, [1.0; MAX_LAYERS])));
        }
        if let Some(name) = session.offer_new(ui, &mut self.new_name, "notebook", "page", names)
            && session.edit(&format!("notebook/{name}.toml"), edits::add_layer).is_some()
        {
            if source::read(&session.history.path_of(BOOK))
                .is_some_and(|book| book["pages"].is_array())
            {
                session.edit(BOOK, |book| book.push(&[], "pages", &json!(name), &[]));
            }
            (self.selected, session.live.preview) =
                (None, Some(Preview::Page(name, [1.0; MAX_LAYERS])));
        }
        if current.is_some() && ui.button("Close").clicked() {
            session.show(None);
        }
    }

    /// Returns whether a slider has been moved.
    fn layers(
        &mut self,
        ui: &mut egui::Ui,
        open: &Open,
        revealed: &mut [f32],
        session: &mut Session,
    ) -> bool {
        ui.add_space(6.0);
        let mut has_moved = false;
        ui.horizontal(|ui| {
            if ui
                .add_enabled(open.layers.len() < MAX_LAYERS, egui::Button::new("Add a layer"))
                .clicked()
            {
                session.edit(&open.file, edits::add_layer);
            }
            if let Some(layer) = open.layers.get(self.layer).filter(|_| open.layers.len() > 1)
                && ui.button(format!("Delete {layer}")).clicked()
            {
                session.set(&open.file, &address!["layers"], &[(layer, Json::Null)]);
            }
        });
        egui::Grid::new("layers").min_col_width(80.0).show(ui, |ui| {
            for (index, (name, value)) in open.layers.iter().zip(revealed).enumerate() {
                if ui.selectable_value(&mut self.layer, index, name).changed() {
                    self.selected = None;
                }
                let slider = ui.add(egui::Slider::new(value, 0.0..=1.0).max_decimals(2));
                has_moved |= slider
                    .on_hover_text("How much of it the book shows. This is not saved.")
                    .changed();
                ui.end_row();
            }
        });
        if ui.checkbox(&mut self.shows_mask, "Show and edit this layer's mask").changed() {
            self.selected = None;
        }

        let Some(layer) = open.layers.get(self.layer) else { return has_moved };
        let others = open.sheet.elements.iter().filter(|other| other.id.is_mask == self.shows_mask);
        let below = others
            .map(|other| other.place.max.y + 20.0)
            .fold(MARGIN, f32::max)
            .min(PAGE_SIZE.y - 3.0 * MARGIN);
        let (at, image) = (
            json!([MARGIN as i64, below.round() as i64]),
            session.files_from(&open.file, &PICTURE_KINDS).into_iter().next(),
        );
        ui.horizontal(|ui| {
            let text = ui
                .button("Add a text")
                .clicked()
                .then(|| json!({ "text": "Write here.", "at": at }));
            let picture = ui.add_enabled(image.is_some(), egui::Button::new("Add a picture"));
            let picture =
                picture.on_disabled_hover_text("Put a picture in the folder `notebook`.").clicked();
            if let Some(keys) =
                text.or(picture.then(|| json!({ "image": image, "at": at, "width": 240 })))
            {
                self.selected = session
                    .edit(&open.file, |file| edits::add(file, layer, self.shows_mask, &keys));
            }
        });
        has_moved
    }

    fn fields(&mut self, ui: &mut egui::Ui, open: &Open, session: &mut Session) {
        let all = &open.sheet.elements;
        let Some(element @ Placed { id, .. }) =
            all.iter().find(|element| Some(&element.id) == self.selected.as_ref())
        else {
            ui.weak("Drag an element on the sheet to move it, or its corner to resize it. Its mask goes with it.");
            return;
        };
        let keys = &open.document["layers"][&id.layer][id.list()][id.index];
        let layer = open.sheet.page.layers.iter().find(|layer| layer.name == composed(&id.layer));
        let read =
            layer.map(|layer| &(if id.is_mask { &layer.mask } else { &layer.picture })[id.index]);
        let (images, is_deleted) =
            (session.files_from(&open.file, &PICTURE_KINDS), ui.button("Delete").clicked());
        let (mut kind, mut width) = (None, None);
        let changes = Form::show(ui, "element", keys, |form| {
            let kinds = ["text"].into_iter().chain(images.first().map(|_| "picture"));
            kind = form.pick("Kind", if element.is_text { "text" } else { "picture" }, kinds);
            if let Some(Element::Text { size, color, .. }) =
                read.filter(|_| keys["text"].is_string())
            {
                form.text("Text", "text", 4);
                form.number("Size", "size", *size, 12.0..=160.0);
                form.flag("Centred", "center");
                form.color("Colour", "color", *color);
            } else if keys["image"].is_string() {
                form.choice("Picture", "image", &images);
            }
            width = form.slider(
                "Width",
                source::as_number(&keys["width"]).unwrap_or(element.place.size().x),
                24.0..=PAGE_SIZE.x,
            );
        });
        session.set(&open.file, &id.address(), &changes);
        if let Some(kind) = kind {
            let image = images.first().filter(|_| kind == "picture");
            session
                .edit(&open.file, |file| edits::retype(file, element, image.map(String::as_str)));
        } else if let Some(width) = width {
            session.edit(&open.file, |file| {
                edits::place(file, element, all, element.place.min, width)
            });
        } else if is_deleted || is_pressed(ui, Modifiers::NONE, Key::Delete) {
            session.edit(&open.file, |file| edits::remove(file, element, all));
            self.selected = None;
        }
    }
}
