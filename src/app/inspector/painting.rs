//! The inspector's tab for a painted scene: handles on the picture itself for its horizon, scale,
//! sun, marks and baselines.

use egui::{Color32, Pos2, Sense, Shape, Stroke};
use glam::{Vec2, Vec3};

use super::drag::dragged;
use crate::content::perspective::{FIGURE, Perspective};
use crate::geometry::rect::Rect;
use crate::runtime::Runtime;
use crate::tools::editing::history::History;
use crate::tools::source::{self, as_number as number, as_pair as point, pair};

const HORIZON: Color32 = Color32::from_rgb(90, 210, 255);
const SCALE: Color32 = Color32::WHITE;
const SUN: Color32 = Color32::from_rgb(255, 210, 60);
const MARK: Color32 = Color32::from_rgb(110, 255, 130);
const BASELINE: Color32 = Color32::from_rgb(255, 130, 220);
/// In points.
const HANDLE: f32 = 7.0;
/// Pixels that the figure and its horizon are kept apart by.
const LEAST: f32 = 8.0;

/// A key of a scene's files, by the way to its table, and its new value.
type Edit = (Vec<String>, &'static str, serde_json::Value);

struct Canvas<'a> {
    context: egui::Context,
    painter: egui::Painter,
    /// The handles and their labels, which go over all the lines.
    on_top: Vec<Shape>,
    drag: &'a mut egui::Vec2,
    /// The plate's top left corner in the window, and the points to each of its pixels.
    origin: Vec2,
    scale: f32,
}

impl Canvas<'_> {
    fn place(&self, pixel: Vec2) -> Pos2 {
        Pos2::from((self.origin + pixel * self.scale).to_array())
    }

    fn line(&self, from: Vec2, to: Vec2, color: Color32) {
        let ends = [self.place(from), self.place(to)];
        self.painter.line_segment(ends, Stroke::new(4.0, Color32::from_black_alpha(color.a() / 4)));
        self.painter.line_segment(ends, Stroke::new(2.0, color));
    }

    /// Gives the pixel that it has been dragged to, and whether it has just been let go.
    fn handle(&mut self, label: &str, pixel: Vec2, color: Color32) -> (Vec2, bool) {
        let size = egui::Vec2::splat(3.0 * HANDLE);
        let area = egui::Area::new(egui::Id::unique((label, color))).order(egui::Order::Background);
        let grip = area.fixed_pos(self.place(pixel) - size / 2.0).show(&self.context, |ui| {
            ui.allocate_response(size, Sense::drag()).on_hover_cursor(egui::CursorIcon::Grab)
        });
        let (way, has_ended) = dragged(&grip.inner, self.drag);
        let pixel = pixel + Vec2::new(way.x, way.y) / self.scale;
        let words =
            self.painter.layout_no_wrap(label.to_owned(), egui::FontId::proportional(13.0), color);
        let corner = self.place(pixel) + egui::vec2(1.8 * HANDLE, -words.size().y - 2.0);
        let backing = egui::Rect::from_min_size(corner, words.size()).expand(3.0);
        self.on_top.extend([
            Shape::circle_filled(self.place(pixel), HANDLE + 1.5, Color32::BLACK),
            Shape::circle_filled(self.place(pixel), HANDLE, color),
            Shape::rect_filled(backing, 3.0, Color32::from_black_alpha(190)),
            Shape::galley(corner, words, color),
        ]);
        (pixel.round(), has_ended)
    }

    /// Someone of 1.8 m who stands on a pixel.
    fn figure(&self, view: Perspective, feet: Vec2, color: Color32) {
        let height = view.height * (feet.y - view.horizon) / (view.foot - view.horizon);
        let at = |x: f32, y: f32| feet + Vec2::new(x, -y) * height;
        for side in [-1.0, 1.0] {
            self.line(at(0.06 * side, 0.0), at(0.0, 0.5), color);
            self.line(at(0.12 * side, 0.47), at(0.0, 0.82), color);
        }
        self.line(at(0.0, 0.5), at(0.0, 0.87), color);
        self.painter.circle_stroke(
            self.place(at(0.0, 0.935)),
            0.065 * height * self.scale,
            Stroke::new(1.5, color),
        );
    }
}

pub fn show(
    ui: &mut egui::Ui,
    drag: &mut egui::Vec2,
    history: &mut History,
    runtime: &Runtime,
) -> Result<(), String> {
    let shown = runtime.game.shown();
    let (scene, shot) = (shown.story.current_scene(shown.content), shown.shot);
    let Some(view) = shot.perspective else {
        ui.label(
            "This shot is no painting. `footlight new scene GAME NAME --picture FILE` makes one.",
        );
        return Ok(());
    };
    ui.label("Put the horizon where the lines of the ground would meet. Stand the white figure beside something whose size you know, and drag its head to match. Drag the end of its shadow to move the sun.");

    let (context, size) = (ui.ctx().clone(), shown.content.size.as_vec2());
    let window = context.content_rect().size();
    let picture = Rect::sized(Vec2::new(window.x, window.y)).letterbox(size);
    let scale = picture.size().x / size.x;
    let painter = context.layer_painter(egui::LayerId::background());
    let mut canvas = Canvas {
        on_top: Vec::new(),
        context,
        painter,
        drag,
        origin: picture.min - shown.framing.scroll * scale,
        scale,
    };
    let screen = Rect::at(shown.framing.scroll, size);
    let mut edits = Vec::new();
    let address = |keys: &[&str]| {
        Vec::from_iter(["shots", &shot.name].iter().chain(keys).map(|key| (*key).to_owned()))
    };

    let view = drag_perspective(&mut canvas, view, screen, |key, value| {
        edits.push((address(&["perspective"]), key, source::number(value)))
    });
    let sun = scene.set.lights.iter().find(|light| light.name == "sun");
    let angles = sun.and_then(|sun| drag_sun(&mut canvas, view, screen, sun.direction));
    edits.extend(angles.map(|angles| (address(&[]), "sun", pair(angles))));

    let prefix = format!("scenes/{}/", shown.story.scene());
    let names = shown
        .content
        .files
        .iter()
        .filter(|file| file.starts_with(&prefix) && file.ends_with(".toml"));
    let documents: Vec<_> =
        names.filter_map(|file| Some((file, source::read(&history.path_of(file))?))).collect();
    for (file, document) in &documents {
        for (name, mark) in document["marks"].as_object().into_iter().flatten() {
            let Some(pixel) = point(mark).or(point(&mark["at"])) else { continue };
            let (to, has_ended) = canvas.handle(name, pixel, MARK);
            canvas.figure(
                view,
                to.max(Vec2::new(f32::MIN, view.horizon)),
                MARK.gamma_multiply(0.6),
            );
            if has_ended {
                let (table, key) = if mark.is_array() {
                    (vec!["marks".to_owned()], &name[..])
                } else {
                    (vec!["marks".to_owned(), name.clone()], "at")
                };
                history.edit(file, |file| file.set(&table, key, &pair(to)))?;
            }
        }
        for (name, layer) in
            document["shots"][&shot.name]["overlays"].as_object().into_iter().flatten()
        {
            let Some(row) = number(&layer["baseline"]) else { continue };
            let left = point(&layer["at"]).unwrap_or_default().x;
            let (to, has_ended) =
                canvas.handle(name, Vec2::new(left.max(screen.min.x + 40.0), row), BASELINE);
            canvas.line(to, to + Vec2::X * size.x / 6.0, BASELINE);
            edits.extend(
                has_ended.then(|| (address(&["overlays", name]), "baseline", source::number(to.y))),
            );
        }
    }
    canvas.painter.extend(canvas.on_top);
    edits.into_iter().try_for_each(|(table, key, value): Edit| {
        let own = |document: &'_ serde_json::Value| {
            table.iter().fold(document, |node, step| &node[step]).clone()
        };
        let has_key = documents.iter().find(|(_, document)| !own(document)[key].is_null());
        let home = has_key.or(documents.iter().find(|(_, document)| own(document).is_object()));
        home.map_or(Ok(()), |(file, _)| history.edit(file, |file| file.set(&table, key, &value)))
    })
}

/// The figure for scale stands here.
fn column(screen: Rect) -> f32 {
    screen.min.x + 0.75 * screen.size().x
}

/// Gives the perspective as it is being dragged.
fn drag_perspective(
    canvas: &mut Canvas,
    old: Perspective,
    screen: Rect,
    mut set: impl FnMut(&'static str, f32),
) -> Perspective {
    // A handle stays in view when its row does not.
    let mut row = |label: &str, x: f32, row: f32, color| {
        let from = Vec2::new(x, row.clamp(screen.min.y + 30.0, screen.max.y - 30.0));
        let (to, has_ended) = canvas.handle(label, from, color);
        (row + to.y - from.y.round(), has_ended)
    };
    let (horizon, has_moved) = row("horizon", screen.center().x, old.horizon, HORIZON);
    let (foot, has_stepped) = row("foot", column(screen), old.foot, SCALE);
    let (head, has_grown) = row("1.8 m", column(screen), old.foot - old.height, SCALE);
    let (horizon, foot) = (horizon.min(old.foot - LEAST), foot.max(old.horizon + LEAST));
    // The figure keeps its size in metres as it walks to another row.
    let height =
        ((old.foot - head) * (foot - old.horizon) / (old.foot - old.horizon)).max(LEAST).round();
    let view = Perspective { horizon, foot, height, ..old };
    for (key, value, has_ended) in [
        ("horizon", horizon, has_moved),
        ("foot", foot, has_stepped),
        ("height", height, has_stepped || has_grown),
    ] {
        if has_ended {
            set(key, value);
        }
    }

    let middle = Vec2::new(view.plate.x / 2.0, horizon);
    canvas.line(middle.with_x(screen.min.x), middle.with_x(screen.max.x), HORIZON);
    for ray in -4..=4 {
        let end = Vec2::new(middle.x + ray as f32 * view.plate.x / 3.0, view.plate.y);
        canvas.line(middle.lerp(end, 0.1), end, HORIZON.gamma_multiply(0.25));
    }
    canvas.figure(view, Vec2::new(column(screen), foot), SCALE);
    view
}

/// Gives the sun's angles once the end of the figure's shadow is let go.
fn drag_sun(canvas: &mut Canvas, view: Perspective, screen: Rect, light: Vec3) -> Option<Vec2> {
    let sole = Vec2::new(column(screen), view.foot);
    let feet = view.ground(sole);
    let tip = view.camera().project(feet + light.with_y(0.0) * FIGURE / -light.y).unwrap_or(sole);
    let (to, has_ended) =
        canvas.handle("shadow", tip.clamp(screen.min + 30.0, screen.max - 30.0), SUN);
    canvas.line(sole, to, SUN);
    let back = feet - view.ground(to);
    let angles = Vec2::new(back.x.atan2(back.z), FIGURE.atan2(back.length()));
    has_ended.then(|| angles.map(f32::to_degrees).round())
}
