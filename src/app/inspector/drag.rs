//! Following the pointer, and going between egui's rectangles and the engine's.

use glam::Vec2;

use crate::geometry::rect::Rect;

/// Follows a drag of something. Gives how far it has come while it lasts, and whether it has just
/// ended.
pub fn dragged(response: &egui::Response, drag: &mut egui::Vec2) -> (egui::Vec2, bool) {
    let origin = response.ctx.input(|input| input.pointer.press_origin());
    if let Some((from, to)) = origin.zip(response.interact_pointer_pos()) {
        *drag = to - from;
    }
    let is_dragged = response.dragged() || response.drag_stopped();
    (if is_dragged { *drag } else { egui::Vec2::ZERO }, response.drag_stopped())
}

pub fn from_egui(rect: egui::Rect) -> Rect {
    Rect { min: Vec2::new(rect.min.x, rect.min.y), max: Vec2::new(rect.max.x, rect.max.y) }
}

pub fn to_egui(rect: Rect) -> egui::Rect {
    egui::Rect::from_min_max(rect.min.to_array().into(), rect.max.to_array().into())
}
