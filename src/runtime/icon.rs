//! The picture that stands for a game on the desktop.

use glam::{UVec2, Vec2, Vec3};

use super::Runtime;
use crate::content::image::Image;
use crate::formats::picture;
use crate::formats::source::{GameFiles, MISSING};

pub const FILE: &str = "icon.png";
const SIDE: u32 = 256;

/// A game's own icon, or the engine's if it has none.
pub fn of_game(files: &dyn GameFiles) -> Result<Image, String> {
    match files.read(FILE) {
        Err(cause) if cause == MISSING => Ok(footlight()),
        read => picture::decode(&read?),
    }
}

impl Runtime {
    /// Small enough for any window system to take. A broken icon is `pack`'s to report.
    pub fn window_icon(&self) -> Image {
        let mut icon = of_game(&*self.platform.files).unwrap_or_else(|_| footlight());
        while icon.size.max_element() > SIDE {
            icon = icon.halved();
        }
        icon
    }
}

/// A lamp at the foot of a dark, rounded square, and its beam.
fn footlight() -> Image {
    let inside = |distance: f32| (0.5 - distance * SIDE as f32 / 2.0).clamp(0.0, 1.0);
    Image::from_fn(UVec2::splat(SIDE), |pixel| {
        let at = (pixel.as_vec2() + 0.5) / SIDE as f32 * 2.0 - 1.0;
        let from_lamp = at - Vec2::new(0.0, 0.5);
        let beam = inside(from_lamp.x.abs() + 0.6 * from_lamp.y - 0.2)
            * (1.0 - from_lamp.length() / 1.6).max(0.0);
        let light = inside(from_lamp.length() - 0.24).max(0.8 * beam * inside(from_lamp.y));
        let color = Vec3::new(24.0, 28.0, 58.0).lerp(Vec3::new(255.0, 214.0, 120.0), light);
        let square = inside((at.abs() - 0.6).max(Vec2::ZERO).length() - 0.32);
        color.extend(255.0 * square).to_array().map(|channel| channel as u8)
    })
}
