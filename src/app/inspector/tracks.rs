//! A cutscene along its seconds: a ruler, the lines with their waveforms, and the tracks beneath.

use std::ops::Range;

use egui::{Align2, Color32, CursorIcon, FontId, Rect, Sense, StrokeKind, pos2, vec2};
use serde_json::Value as Json;

use super::drag::dragged;
use super::form::SELECTED;
use crate::content::cutscene::Cutscene;
use crate::content::{Content, TICK};
use crate::tools::editing::cutscene::{Block, BlockId, TRACKS, seconds};

/// In points.
const GUTTER: f32 = 96.0;
const RULER: f32 = 20.0;
const LINES: f32 = 58.0;
const LANE: f32 = 24.0;
const HANDLE: f32 = 7.0;
const SNAP: f32 = 8.0;
/// The width of a block that takes no time.
const FLAG: f32 = 96.0;
/// Seconds after the end, into which a block can be dragged.
const SPARE: f32 = 1.5;
const COLORS: [[u8; 3]; 5] =
    [[46, 98, 150], [52, 120, 84], [92, 84, 128], [150, 96, 44], [140, 66, 96]];

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Selection {
    #[default]
    Cutscene,
    Line(usize),
    Block(BlockId),
}

pub enum Gesture {
    Seek(f32),
    Select(Selection),
    Place(BlockId, Range<f32>),
    AddLine,
    AddBlock(&'static str),
}

pub struct Tracks<'a> {
    pub content: &'a Content,
    pub cutscene: &'a Cutscene,
    pub blocks: &'a [Block],
    pub selection: Selection,
    /// In seconds.
    pub playhead: f32,
    /// How many times wider than its panel it is.
    pub zoom: f32,
}

/// Says what a block does.
pub fn name_of(block: &Block, content: &Content) -> String {
    let text = |key: &str| block.keys[key].as_str();
    let share = |key: &str| block.keys[key].as_f64().unwrap_or(1.0);
    let actor = text("actor")
        .map(|id| content.cast.get(id).map_or(id, |role| &role.name))
        .unwrap_or_default();
    let mut parts = Vec::new();
    parts.extend(text("shot").map(|shot| format!("Cut to {shot}")));
    match (block.keys["zoom"].as_f64(), &block.keys["center"]) {
        (Some(zoom), _) => parts.push(format!("Zoom to {zoom:.1}×")),
        (None, Json::Array(_)) => parts.push("Pan".to_owned()),
        _ => {}
    }
    for (key, verb) in [("walk", "walks to"), ("face", "faces"), ("clip", "plays")] {
        parts.extend(text(key).map(|what| format!("{actor} {verb} {what}")));
    }
    if block.id.track == "fades" {
        parts.push(match share("to") {
            0.0 => "Fade in".to_owned(),
            1.0 => "Fade out".to_owned(),
            to => format!("Fade to {:.0}%", 100.0 * to),
        });
    }
    parts.extend(
        text("file").and_then(|file| file.rsplit('/').next()).map(|name| format!("Play {name}")),
    );
    parts.extend(
        block.keys["open"]
            .as_bool()
            .map(|opens| format!("{} the book", if opens { "Open" } else { "Close" })),
    );
    parts.extend(text("turn_to").map(|page| format!("Turn to {page}")));
    parts.extend(
        text("layer")
            .map(|layer| format!("{} {layer}", if share("to") > 0.0 { "Reveal" } else { "Hide" })),
    );
    if parts.is_empty() { "Hold the camera".to_owned() } else { parts.join(", ") }
}

/// Where seconds are across the panel.
#[derive(Clone, Copy)]
struct Axis {
    left: f32,
    /// Points to a second.
    scale: f32,
}

impl Axis {
    fn x(self, seconds: f32) -> f32 {
        self.left + seconds * self.scale
    }

    fn across(self, span: &Range<f32>) -> egui::Rangef {
        let least = if span.end - span.start < TICK / 2.0 { FLAG } else { 2.0 * HANDLE + 4.0 };
        egui::Rangef::new(self.x(span.start), self.x(span.end).max(self.x(span.start) + least))
    }
}

impl Tracks<'_> {
    /// For each block, the first lane of its track that has room for it.
    fn lanes(&self, axis: Axis) -> Vec<usize> {
        let mut order = Vec::from_iter(0..self.blocks.len());
        order.sort_by(|&a, &b| self.blocks[a].span.start.total_cmp(&self.blocks[b].span.start));
        let (mut lanes, mut ends) = (vec![0; order.len()], <[Vec<f32>; 5]>::default());
        for index in order {
            let (block, across) = (&self.blocks[index], axis.across(&self.blocks[index].span));
            let ends =
                &mut ends[TRACKS.iter().position(|track| *track == block.id.track).unwrap_or(0)];
            lanes[index] =
                ends.iter().position(|end| *end <= across.min + 1.0).unwrap_or(ends.len());
            ends.resize(ends.len().max(lanes[index] + 1), 0.0);
            ends[lanes[index]] = across.max;
        }
        lanes
    }

    pub fn show(&self, ui: &mut egui::Ui, drag: &mut egui::Vec2) -> Vec<Gesture> {
        let (corner, mut gestures) = (ui.cursor().min, Vec::new());
        let length = (self.cutscene.ticks as f32 * TICK + SPARE).max(6.0);
        let width = (ui.available_width() - GUTTER - 12.0).max(100.0) * self.zoom;
        let lanes = self.lanes(Axis { left: 0.0, scale: width / length });
        let mut rows = vec![egui::Rangef::new(corner.y + RULER, corner.y + RULER + LINES)];
        for track in TRACKS {
            let own = self.blocks.iter().zip(&lanes).filter(|(block, _)| block.id.track == track);
            let (top, count) =
                (rows[rows.len() - 1].max + 3.0, own.map(|(_, lane)| lane + 1).max().unwrap_or(1));
            rows.push(egui::Rangef::new(top, top + LANE * count as f32));
        }
        let height = rows[rows.len() - 1].max - corner.y + 10.0;

        let is_staged = self.cutscene.kind.stops_play;
        for (row, name) in rows.iter().zip(["lines"].into_iter().chain(TRACKS)) {
            let label = name[..1].to_uppercase() + &name[1..];
            let (left, font) = (pos2(corner.x, row.min + LANE / 2.0), FontId::proportional(13.0));
            ui.painter().text(left, Align2::LEFT_CENTER, label, font, ui.visuals().text_color());
            let place = Rect::from_min_size(
                pos2(corner.x + GUTTER - 28.0, row.min + 2.0),
                vec2(22.0, LANE - 4.0),
            );
            let mut corner = ui.new_child(egui::UiBuilder::new().max_rect(place).id_salt(name));
            let button = corner.add_enabled(
                is_staged || !["fades", "notebook"].contains(&name),
                egui::Button::new("+").min_size(place.size()),
            );
            if button
                .on_hover_text("Add one at the playhead")
                .on_disabled_hover_text("This needs a kind that stops play.")
                .clicked()
            {
                gestures.push(if name == "lines" {
                    Gesture::AddLine
                } else {
                    Gesture::AddBlock(name)
                });
            }
        }

        let room = Rect::from_min_size(
            corner + vec2(GUTTER, 0.0),
            vec2(ui.available_width() - GUTTER, height),
        );
        ui.scope_builder(egui::UiBuilder::new().max_rect(room), |ui| {
            egui::ScrollArea::horizontal().show(ui, |ui| {
                let (whole, response) =
                    ui.allocate_exact_size(vec2(width, height), Sense::click_and_drag());
                let axis = Axis { left: whole.left(), scale: width / length };
                if let Some(at) = response.interact_pointer_pos() {
                    gestures.push(Gesture::Seek(((at.x - axis.left) / axis.scale).max(0.0)));
                    gestures.extend(
                        (response.clicked() && at.y > rows[0].min)
                            .then_some(Gesture::Select(Selection::Cutscene)),
                    );
                }
                self.draw_ground(ui, axis, whole, &rows);
                gestures.extend(self.lines(ui, axis, rows[0]));
                for (block, lane) in self.blocks.iter().zip(&lanes) {
                    let track =
                        TRACKS.iter().position(|track| *track == block.id.track).unwrap_or(0);
                    let top = rows[track + 1].min + LANE * *lane as f32;
                    gestures.extend(self.block(ui, drag, axis, block, top, COLORS[track]));
                }
                let (x, red) = (axis.x(self.playhead), Color32::from_rgb(255, 96, 80));
                ui.painter().vline(x, whole.y_range(), (1.5, red));
                let head = [vec2(-6.0, 0.0), vec2(6.0, 0.0), vec2(0.0, 9.0)]
                    .map(|offset| pos2(x, whole.top()) + offset);
                ui.painter().add(egui::Shape::convex_polygon(head.into(), red, egui::Stroke::NONE));
            });
        });
        gestures
    }

    fn draw_ground(&self, ui: &egui::Ui, axis: Axis, whole: Rect, rows: &[egui::Rangef]) {
        let (painter, visuals) = (ui.painter(), ui.visuals());
        let playing =
            axis.x(self.cutscene.lead as f32 * TICK)..=axis.x(self.cutscene.ticks as f32 * TICK);
        for row in rows {
            painter.rect_filled(
                Rect::from_x_y_ranges(whole.x_range(), *row),
                3.0,
                Color32::from_gray(20),
            );
            painter.rect_filled(
                Rect::from_x_y_ranges(playing.clone(), *row),
                0.0,
                Color32::from_gray(38),
            );
        }
        let step = [0.1, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0]
            .into_iter()
            .find(|step| step * axis.scale > 44.0)
            .unwrap_or(300.0);
        for time in
            (0..).map(|count| count as f32 * step).take_while(|time| axis.x(*time) < whole.right())
        {
            let (at, decimals) =
                (pos2(axis.x(time) + 3.0, whole.top() + RULER - 3.0), usize::from(step < 1.0));
            painter.vline(axis.x(time), at.y - 6.0..=at.y + 3.0, (1.0, visuals.weak_text_color()));
            painter.text(
                at,
                Align2::LEFT_BOTTOM,
                format!("{time:.decimals$} s"),
                FontId::proportional(11.0),
                visuals.text_color(),
            );
        }
        for time in self.line_ends() {
            painter.vline(
                axis.x(time),
                rows[0].max..=rows[rows.len() - 1].max,
                (1.0, Color32::from_gray(72)),
            );
        }
    }

    fn line_ends(&self) -> impl Iterator<Item = f32> {
        let ticks = self.cutscene.lines.iter().flat_map(|line| [line.span.start, line.span.end]);
        ticks.chain([self.cutscene.lead]).map(|tick| tick as f32 * TICK)
    }

    fn lines(&self, ui: &egui::Ui, axis: Axis, row: egui::Rangef) -> Option<Gesture> {
        let mut clicked = None;
        for (index, line) in self.cutscene.lines.iter().enumerate() {
            let (place, role) = (
                Rect::from_x_y_ranges(axis.across(&seconds(&line.span)), row),
                &self.content.cast[&line.actor],
            );
            let response = ui.interact(place, ui.scope_id().with(("line", index)), Sense::click());
            if response.on_hover_text(&line.text).clicked() {
                clicked = Some(Gesture::Select(Selection::Line(index)));
            }
            let (place, [red, green, blue]) = (place.shrink2(vec2(1.0, 0.0)), role.color);
            let (painter, color) = (
                ui.painter_at(place),
                Color32::from_rgb(red, green, blue).lerp_to_gamma(Color32::WHITE, 0.25),
            );
            painter.rect_filled(place, 3.0, Color32::from_gray(34).lerp_to_gamma(color, 0.16));
            let (middle, font) = (place.bottom() - 19.0, FontId::proportional(12.0));
            match self.content.voice(&line.id) {
                Some(voice) => {
                    for (tick, level) in voice.loudness.iter().enumerate() {
                        let (x, half) = (
                            place.left() + tick as f32 * TICK * axis.scale,
                            0.5 + 16.0 * f32::from(*level) / 255.0,
                        );
                        painter.rect_filled(
                            Rect::from_x_y_ranges(
                                x..=x + (TICK * axis.scale).max(1.0),
                                middle - half..=middle + half,
                            ),
                            0.0,
                            color,
                        );
                    }
                }
                None => {
                    _ = painter.text(
                        pos2(place.left() + 5.0, middle),
                        Align2::LEFT_CENTER,
                        "no recording",
                        font.clone(),
                        Color32::from_gray(130),
                    )
                }
            }
            let name = self.content.locale.translations.name(&role.name);
            let words = format!("{name}: {}", line.text.replace('\n', " "));
            painter.text(place.min + vec2(5.0, 3.0), Align2::LEFT_TOP, words, font, Color32::WHITE);
            if self.selection == Selection::Line(index) {
                painter.rect_stroke(place, 3.0, (1.5, SELECTED), StrokeKind::Inside);
            }
        }
        clicked
    }

    /// Where a block is while an end of it, or all of it, has been dragged so many seconds.
    fn dragged_span(
        &self,
        span: &Range<f32>,
        [start, end]: [bool; 2],
        by: f32,
        reach: f32,
    ) -> Range<f32> {
        let edges =
            [(span.start, start), (span.end, end)].into_iter().filter(|(_, is_held)| *is_held);
        let gaps = edges.flat_map(|(edge, _)| self.line_ends().map(move |time| time - edge - by));
        let by = by
            + gaps
                .filter(|gap| gap.abs() < reach)
                .min_by(|a, b| a.abs().total_cmp(&b.abs()))
                .unwrap_or(0.0);
        let lead = self.cutscene.lead as f32 * TICK;
        match (start, end) {
            (true, true) => {
                span.start + by.max(lead - span.start)..span.end + by.max(lead - span.start)
            }
            (true, false) => (span.start + by).max(lead).min(span.end)..span.end,
            _ => span.start..(span.end + by).max(span.start),
        }
    }

    fn block(
        &self,
        ui: &egui::Ui,
        drag: &mut egui::Vec2,
        axis: Axis,
        block: &Block,
        top: f32,
        color: [u8; 3],
    ) -> Option<Gesture> {
        let rect = |span: &Range<f32>| {
            Rect::from_x_y_ranges(axis.across(span), top + 1.0..=top + LANE - 1.0)
        };
        let (old, mut span, mut gesture) = (rect(&block.span), block.span.clone(), None);
        let reach = if ui.input(|input| input.modifiers.alt) { 0.0 } else { SNAP / axis.scale };
        for (ends, grip, cursor) in [
            ([true, true], old, CursorIcon::Grab),
            ([true, false], old.with_max_x(old.left() + HANDLE), CursorIcon::ResizeHorizontal),
            ([false, true], old.with_min_x(old.right() - HANDLE), CursorIcon::ResizeHorizontal),
        ] {
            let response =
                ui.interact(grip, ui.scope_id().with((block.id, ends)), Sense::click_and_drag());
            let response =
                response.on_hover_cursor(cursor).on_hover_text(name_of(block, self.content));
            let (way, has_ended) = dragged(&response, drag);
            if way.x != 0.0 {
                // The end of a flag is not where the block ends, so it jumps to the pointer.
                let slack = if ends[0] { 0.0 } else { old.right() - axis.x(block.span.end) };
                span = self.dragged_span(&block.span, ends, (way.x + slack) / axis.scale, reach);
            }
            if has_ended && span != block.span {
                gesture = Some(Gesture::Place(block.id, span.clone()));
            } else if response.clicked() || response.drag_started() {
                gesture = Some(Gesture::Select(Selection::Block(block.id)));
            }
        }

        let (place, [red, green, blue]) = (rect(&span), color);
        let (painter, color) = (ui.painter_at(place), Color32::from_rgb(red, green, blue));
        let lasting = place.with_max_x(axis.x(span.end).max(place.left() + 3.0));
        painter.rect_filled(place, 4.0, color.gamma_multiply(0.45));
        painter.rect_filled(lasting, 4.0, color);
        for x in [place.left() + 3.0, place.right() - 4.0] {
            painter.vline(x, place.y_range().shrink(6.0), (1.0, Color32::from_white_alpha(110)));
        }
        let (words, font) = (name_of(block, self.content), FontId::proportional(12.0));
        let inside = ui.painter_at(place.shrink2(vec2(HANDLE, 0.0)));
        inside.text(
            place.left_center() + vec2(HANDLE + 2.0, 0.0),
            Align2::LEFT_CENTER,
            words,
            font,
            Color32::WHITE,
        );
        if self.selection == Selection::Block(block.id) {
            painter.rect_stroke(place, 4.0, (1.5, SELECTED), StrokeKind::Inside);
        }
        gesture
    }
}
