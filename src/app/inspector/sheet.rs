//! A notebook's page laid flat, from the very pictures that the book is drawn with.

use std::collections::BTreeMap;
use std::sync::Arc;

use egui::{Color32, CursorIcon, Sense, StrokeKind, TextureHandle};
use glam::Vec2;

use super::drag::{dragged, from_egui, to_egui};
use super::form::{SELECTED, Session};
use crate::content::cutscene::{Element, NotebookPage, PAGE_SIZE};
use crate::content::image::Image;
use crate::frame::{Picture, Sprite};
use crate::geometry::rect::Rect;
use crate::platform::files;
use crate::tools::editing::page::{ElementId, Placed, masks_of, on_the_sheet};

/// In points.
const HANDLE: f32 = 10.0;

struct Drawn {
    texture: Option<TextureHandle>,
    bounds: Rect,
    tint: Color32,
}

/// It is made again whenever its page has been read again.
pub struct Sheet {
    pub page: Arc<NotebookPage>,
    pub elements: Vec<Placed>,
    drawn: Vec<Drawn>,
    /// For each layer that has no mask of its own, the one that the engine makes.
    orders: BTreeMap<String, Vec<Drawn>>,
    /// What has just been dropped, and where, until the page is read again.
    dropped: Option<(usize, Rect)>,
}

pub enum Gesture {
    Select(Option<ElementId>),
    /// An element's place in `elements`, and where it has been put.
    Place(usize, Rect),
}

fn drawn(sprite: &Sprite, context: &egui::Context, session: &Session) -> Drawn {
    let upload = |image: &Image| {
        let mut smaller = None;
        while smaller.as_ref().unwrap_or(image).size.max_element() > 1024 {
            smaller = Some(smaller.as_ref().unwrap_or(image).halved());
        }
        let Image { size, rgba } = smaller.as_ref().unwrap_or(image);
        let pixels = egui::ColorImage::from_rgba_unmultiplied(
            size.to_array().map(|side| side as usize),
            rgba,
        );
        context.load_texture("page", pixels, egui::TextureOptions::LINEAR)
    };
    let texture = match &sprite.picture {
        Picture::Made(image) => Some(upload(image)),
        Picture::File(path) => {
            let image = files::bytes(&session.history.path_of(path))
                .and_then(|bytes| crate::formats::picture::decode(&bytes));
            image.ok().as_ref().map(upload)
        }
        _ => None,
    };
    let [red, green, blue, _] = (sprite.tint * 255.0).as_u8vec4().to_array();
    Drawn { texture, bounds: sprite.bounds(), tint: Color32::from_rgb(red, green, blue) }
}

impl Sheet {
    /// `names` gives a layer's name as its file spells it.
    pub fn new(
        page: &Arc<NotebookPage>,
        names: impl Fn(&str) -> String,
        context: &egui::Context,
        session: &mut Session,
    ) -> Self {
        let art = session.runtime.game.ui.page_art(page);
        let mut sheet = Self {
            page: page.clone(),
            elements: Vec::new(),
            drawn: Vec::new(),
            orders: BTreeMap::new(),
            dropped: None,
        };
        for (layer, [pictures, masks]) in page.layers.iter().zip(&art.layers) {
            if layer.mask.is_empty() {
                sheet.orders.insert(
                    names(&layer.name),
                    masks.iter().map(|sprite| drawn(sprite, context, session)).collect(),
                );
            }
            for (is_mask, elements, sprites) in
                [(false, &layer.picture, pictures), (true, &layer.mask, masks)]
            {
                for (index, (element, sprite)) in elements.iter().zip(sprites).enumerate() {
                    let (place, is_text) = match element {
                        Element::Image { at, size, .. } => (Rect::at(*at, *size), false),
                        Element::Text { at, width, .. } => {
                            (Rect::at(*at, Vec2::new(*width, sprite.bounds().size().y)), true)
                        }
                    };
                    sheet.elements.push(Placed {
                        id: ElementId { layer: names(&layer.name), is_mask, index },
                        place,
                        is_text,
                    });
                    sheet.drawn.push(drawn(sprite, context, session));
                }
            }
        }
        sheet
    }

    /// With `masked`, it shows that layer's mask over a faint page.
    pub fn show(
        &mut self,
        ui: &mut egui::Ui,
        drag: &mut egui::Vec2,
        paper: [u8; 3],
        selected: Option<&ElementId>,
        masked: Option<&str>,
    ) -> Option<Gesture> {
        let room = ui.available_rect_before_wrap();
        let place = from_egui(room.shrink(10.0)).letterbox(PAGE_SIZE);
        let scale = place.size().x / PAGE_SIZE.x;
        let shown = |rect: Rect| to_egui(rect.scaled(Vec2::splat(scale)).moved(place.min));
        let mut gesture =
            ui.allocate_rect(room, Sense::click()).clicked().then_some(Gesture::Select(None));

        let mut moving = self.dropped;
        let is_live = |element: &Placed| {
            element.id.is_mask == masked.is_some()
                && masked.is_none_or(|layer| layer == element.id.layer)
        };
        for (index, element) in
            self.elements.iter().enumerate().filter(|(_, element)| is_live(element))
        {
            // One that its file puts off the sheet has its handles at the edge.
            let (from, id) = (on_the_sheet(element.place), ui.scope_id().with(&element.id));
            let body = ui
                .interact(shown(from), id, Sense::click_and_drag())
                .on_hover_cursor(CursorIcon::Grab);
            let corner = egui::Rect::from_center_size(
                shown(from).intersect(to_egui(place)).max,
                egui::Vec2::splat(1.6 * HANDLE),
            );
            let corner = ui
                .interact(corner, id.with("corner"), Sense::drag())
                .on_hover_cursor(CursorIcon::ResizeNwSe);
            for (response, is_corner) in [(body, false), (corner, true)] {
                let (way, has_ended) = dragged(&response, drag);
                let way = Vec2::new(way.x, way.y) / scale;
                let growth = (1.0 + way.x / from.size().x).max(0.02);
                let grown =
                    from.size() * Vec2::new(growth, if element.is_text { 1.0 } else { growth });
                let to = on_the_sheet(if is_corner {
                    Rect::at(from.min, grown)
                } else {
                    from.moved(way)
                });
                if way != Vec2::ZERO {
                    moving = Some((index, to));
                }
                if has_ended && way != Vec2::ZERO {
                    (gesture, self.dropped) = (Some(Gesture::Place(index, to)), moving);
                } else if response.clicked() || response.drag_started() {
                    gesture = Some(Gesture::Select(Some(element.id.clone())));
                }
            }
        }

        let (painter, [red, green, blue]) = (ui.painter_at(to_egui(place)), paper);
        painter.rect_filled(
            to_egui(place),
            3.0,
            if masked.is_some() { Color32::WHITE } else { Color32::from_rgb(red, green, blue) },
        );
        let paint = |drawn: &Drawn, bounds: Rect, strength: f32| {
            if let Some(texture) = &drawn.texture {
                painter.image(
                    texture.id(),
                    shown(bounds),
                    to_egui(Rect::sized(Vec2::ONE)),
                    drawn.tint.gamma_multiply(strength),
                );
            }
        };
        for drawn in masked.and_then(|layer| self.orders.get(layer)).into_iter().flatten() {
            paint(drawn, drawn.bounds, 1.0);
        }
        let moved = |element: &Placed, rect: Rect| match moving
            .map(|(index, to)| (&self.elements[index], to))
        {
            Some((held, to))
                if held.id == element.id
                    || masks_of(held, &self.elements).iter().any(|mask| mask.id == element.id) =>
            {
                rect.moved(-held.place.min).scaled(to.size() / held.place.size()).moved(to.min)
            }
            _ => rect,
        };
        for (element, drawn) in self.elements.iter().zip(&self.drawn) {
            let place = moved(element, element.place);
            // A text is wrapped again, and not stretched.
            let bounds = if element.is_text {
                drawn.bounds.moved(place.min - element.place.min)
            } else {
                place
            };
            if is_live(element) || !element.id.is_mask {
                paint(drawn, bounds, if is_live(element) { 1.0 } else { 0.2 });
            }
        }
        for element in self.elements.iter().filter(|element| is_live(element)) {
            let (frame, is_selected) =
                (shown(on_the_sheet(moved(element, element.place))), selected == Some(&element.id));
            let color = if is_selected {
                SELECTED.lerp_to_gamma(Color32::RED, 0.3)
            } else {
                Color32::from_rgba_unmultiplied(46, 98, 150, 130)
            };
            painter.rect_stroke(
                frame,
                2.0,
                (if is_selected { 2.0 } else { 1.0 }, color),
                StrokeKind::Inside,
            );
            let corner = egui::Rect::from_center_size(
                frame.intersect(to_egui(place)).max,
                egui::Vec2::splat(HANDLE),
            );
            ui.painter().rect_filled(corner, 2.0, color);
        }
        gesture
    }
}
