//! The inspector's tab for cutscenes: scrubbing, and dragging the blocks of a timeline.

use egui::{Align2, Color32, FontId, Rect, Sense, pos2, vec2};
use serde_json::Value as Json;

use super::{dragged, pick};
use crate::content::TICK;
use crate::runtime::Runtime;
use crate::tools::live::{LiveReload, Preview};
use crate::tools::source;

/// In points.
const GUTTER: f32 = 70.0;
const ROW: f32 = 20.0;
const HANDLE: f32 = 8.0;

pub fn show(
    ui: &mut egui::Ui,
    drag: &mut egui::Vec2,
    live: &mut LiveReload,
    runtime: &mut Runtime,
) -> Result<(), String> {
    let project = runtime.game.project().clone();
    let shown = if let Some(Preview::Cutscene(id, held)) = &live.preview {
        Some((id.clone(), *held))
    } else {
        None
    };
    if let Some(id) = pick(
        ui,
        "Cutscene",
        shown.as_ref().map(|(id, _)| id),
        project.content.locale.cutscenes.keys(),
    ) {
        return live.show(Some(Preview::Cutscene(id, Some(0))), runtime);
    }
    let Some(((id, held), script)) = shown
        .as_ref()
        .and_then(|shown| Some((shown.clone(), project.content.locale.cutscenes.get(&shown.0)?)))
    else {
        return Ok(());
    };
    let mut tick = runtime.game.cutscene().map_or(0, |playing| playing.tick);
    let (toggles, closes) = ui
        .horizontal(|ui| {
            (
                ui.button(if held.is_some() { "Play" } else { "Pause" }).clicked(),
                ui.button("Close").clicked(),
            )
        })
        .inner;
    ui.spacing_mut().slider_width = ui.available_width() - 70.0;
    let slider = egui::Slider::new(&mut tick, 0..=script.ticks.saturating_sub(1))
        .custom_formatter(|tick, _| format!("{:.2} s", tick as f32 * TICK));
    if closes {
        return live.show(None, runtime);
    } else if ui.add(slider).changed() || (toggles && held.is_none()) {
        live.show(Some(Preview::Cutscene(id.clone(), Some(tick))), runtime)?;
    } else if toggles {
        live.preview = Some(Preview::Cutscene(id.clone(), None));
        runtime.game.workshop().scrub(&id, tick, false)?;
    }

    let Some(file) = project.content.cutscene_file(&id) else {
        return Ok(());
    };
    let (path, mut edits) = (live.folder.join(file), Vec::new());
    let document = source::read(&path).unwrap_or_default();
    for (index, timeline) in document["timelines"].as_array().into_iter().flatten().enumerate() {
        let tracks = timeline
            .as_object()
            .into_iter()
            .flatten()
            .filter_map(|(track, blocks)| Some((track, blocks.as_array()?)));
        let blocks: Vec<_> = tracks
            .flat_map(|(track, blocks)| blocks.iter().enumerate().map(move |block| (track, block)))
            .filter(|(_, (_, block))| block.is_object())
            .collect();
        let length = timeline["length"].as_f64().map(|length| length as f32);
        let span = length.unwrap_or(
            1.25 * blocks
                .iter()
                .map(|(_, (_, block))| seconds(block).iter().sum())
                .fold(0.8, f32::max),
        );
        ui.weak(format!(
            "Timeline {}{}",
            index + 1,
            timeline.get("lines").map(|lines| format!(", on lines {lines}")).unwrap_or_default()
        ));
        for (track, (number, block)) in blocks {
            let address =
                ["timelines", &index.to_string(), track, &number.to_string()].map(str::to_owned);
            edits.extend(row(ui, drag, &address, block, span).map(|edit| (address, edit)));
        }
    }
    ui.weak("Drag a block to move it, or its right end to stretch it.");
    edits.into_iter().try_for_each(|(address, edit)| {
        source::set(&path, &address, &[edit])
            .map_err(|cause| format!("{file} was not written: {cause}"))
    })
}

fn seconds(block: &Json) -> [f32; 2] {
    ["at", "length"].map(|key| block[key].as_f64().unwrap_or(0.0) as f32)
}

/// Draws one block. Gives the key and the value that a drag has just changed.
fn row(
    ui: &mut egui::Ui,
    drag: &mut egui::Vec2,
    address: &[String],
    block: &Json,
    span: f32,
) -> Option<(&'static str, String)> {
    let (_, row) = ui.allocate_space(vec2(ui.available_width(), ROW));
    let (lane, [at, length]) = (row.with_min_x(row.left() + GUTTER), seconds(block));
    let scale = (lane.width() - 2.0 * HANDLE) / span;
    let place = |at: f32, length: f32| {
        Rect::from_min_size(
            pos2(lane.left() + at * scale, lane.top()),
            vec2(length * scale + 2.0 * HANDLE, ROW),
        )
    };
    let (body, end) =
        (place(at, length), place(at, length).with_min_x(place(at, length).right() - HANDLE));
    let (moved, is_moved) = dragged(
        &ui.interact(body, ui.scope_id().with((address, "at")), Sense::drag())
            .on_hover_cursor(egui::CursorIcon::Grab),
        drag,
    );
    let (stretched, is_stretched) = dragged(
        &ui.interact(end, ui.scope_id().with((address, "length")), Sense::drag())
            .on_hover_cursor(egui::CursorIcon::ResizeHorizontal),
        drag,
    );
    // Rounded down, so that a block dragged to the end stays within its timeline.
    let within = |value: f32, most: f32| value.min((most * 100.0).floor() / 100.0).max(0.0);
    let (at, length) = (
        within(at + moved.x / scale, span - length),
        within(length + stretched.x / scale, span - at),
    );

    let (painter, font, now) = (ui.painter(), FontId::proportional(12.0), place(at, length));
    painter.text(
        row.left_center(),
        Align2::LEFT_CENTER,
        &address[2],
        font.clone(),
        ui.visuals().text_color(),
    );
    painter.rect_filled(lane, 3.0, ui.visuals().extreme_bg_color);
    painter.rect_filled(now, 3.0, Color32::from_rgb(46, 98, 150));
    painter.rect_filled(now.with_min_x(now.right() - HANDLE), 3.0, Color32::from_rgb(96, 156, 214));
    let words = block
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(key, _)| !["at", "length"].contains(&key.as_str()));
    let words: Vec<_> = words
        .map(|(key, value)| value.as_str().map_or_else(|| format!("{key} {value}"), str::to_owned))
        .collect();
    painter.with_clip_rect(lane).text(
        now.left_center() + vec2(4.0, 0.0),
        Align2::LEFT_CENTER,
        words.join(", "),
        font,
        Color32::WHITE,
    );
    (is_moved.then_some(("at", at)))
        .or(is_stretched.then_some(("length", length)))
        .map(|(key, value)| (key, source::number(value)))
}
