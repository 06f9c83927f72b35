//! The inspector's tab for the notebook: a flat page whose elements can be dragged.

use egui::{Align2, Color32, FontId, Rect, Sense, StrokeKind, vec2};

use super::{dragged, pick};
use crate::content::cutscene::{Element, PAGE_SIZE};
use crate::runtime::Runtime;
use crate::tools::live::{LiveReload, Preview};
use crate::tools::source;

/// Points to a pixel of the page.
const SCALE: f32 = 0.42;

pub fn show(
    ui: &mut egui::Ui,
    drag: &mut egui::Vec2,
    live: &mut LiveReload,
    runtime: &mut Runtime,
) -> Result<(), String> {
    let Some(notebook) = runtime.game.project().content.locale.notebook.clone() else {
        return Ok(());
    };
    let shown =
        if let Some(Preview::Page(name)) = &live.preview { Some(name.clone()) } else { None };
    let names = notebook.pages.iter().map(|page| &page.name);
    let (picked, closes) = ui
        .horizontal(|ui| {
            (
                pick(ui, "Page", shown.as_ref(), names),
                shown.is_some() && ui.button("Close").clicked(),
            )
        })
        .inner;
    if picked.is_some() || closes {
        return live.show(picked.map(Preview::Page), runtime);
    }
    let Some(page) = notebook.pages.iter().find(|page| Some(&page.name) == shown.as_ref()) else {
        return Ok(());
    };
    let points = |pixels: glam::Vec2| vec2(pixels.x, pixels.y) * SCALE;
    let (response, painter) = ui.allocate_painter(points(PAGE_SIZE), Sense::hover());
    let [red, green, blue] = notebook.paper_color;
    painter.rect_filled(response.rect, 4.0, Color32::from_rgb(red, green, blue));
    let (ink, file) = (Color32::from_rgb(42, 36, 64), format!("notebook/{}.toml", page.name));
    for layer in &page.layers {
        for (index, element) in layer.picture.iter().enumerate() {
            let (at, size, words) = match element {
                Element::Image { file, at, size } => (
                    *at,
                    points(*size),
                    painter.layout_no_wrap(
                        file.path.rsplit('/').next().unwrap_or_default().into(),
                        FontId::proportional(12.0),
                        ink,
                    ),
                ),
                Element::Text { text, at, size, width, .. } => {
                    let words = painter.layout(
                        text.clone(),
                        FontId::proportional(size * SCALE),
                        ink,
                        width * SCALE,
                    );
                    (*at, vec2(width * SCALE, words.size().y), words)
                }
            };
            let place = Rect::from_min_size(response.rect.min + points(at), size);
            let (way, has_ended) = dragged(
                &ui.interact(place, ui.scope_id().with((&layer.name, index)), Sense::drag())
                    .on_hover_cursor(egui::CursorIcon::Grab),
                drag,
            );
            let place = place.translate(way);
            painter.rect_stroke(
                place,
                2.0,
                (1.0, Color32::from_rgb(46, 98, 150)),
                StrokeKind::Inside,
            );
            painter.galley(
                Align2::CENTER_CENTER.anchor_size(place.center(), words.size()).min,
                words,
                ink,
            );
            if !has_ended {
                continue;
            }
            // A mask that lies on its picture goes with it.
            let corner = |element: &Element| match element {
                Element::Image { at, .. } | Element::Text { at, .. } => *at,
            };
            let masks = layer
                .mask
                .iter()
                .enumerate()
                .filter(|(_, mask)| corner(mask) == at)
                .map(|(index, _)| ("mask", index));
            let to = (at + glam::Vec2::new(way.x, way.y) / SCALE).round();
            for (list, index) in [("picture", index)].into_iter().chain(masks) {
                let address = ["layers", &layer.name, list, &index.to_string()].map(str::to_owned);
                let value = format!("[{}, {}]", source::number(to.x), source::number(to.y));
                source::set(&live.folder.join(&file), &address, &[("at", value)])
                    .map_err(|cause| format!("{file} was not written: {cause}"))?;
            }
        }
    }
    Ok(())
}
