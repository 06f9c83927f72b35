//! Has the system draw the game's cursor, which then follows the mouse however slow a frame is.

use glam::{UVec2, Vec2, Vec4};
use winit::event_loop::ActiveEventLoop;
use winit::window::{CursorIcon, CustomCursor, Window};

use crate::content::image::Image;
use crate::formats::picture::resized;
use crate::frame::{Picture, Sprite};
use crate::runtime::Runtime;

/// Pixels. Not every system can show a larger one.
const LARGEST: f32 = 256.0;
const MOST_KEPT: usize = 24;

#[derive(Clone, Default, PartialEq)]
enum Shape {
    /// The system's own, where the mouse is not on the picture.
    #[default]
    Arrow,
    Hidden,
    /// With the pixels that it is made with, to each of the game's.
    Own(Sprite, f32),
}

#[derive(Default)]
pub struct SystemCursor {
    shown: Shape,
    made: Vec<(Shape, Option<CustomCursor>)>,
}

impl SystemCursor {
    /// `scale` is the window's pixels to each of the game's.
    pub fn follow(
        &mut self,
        event_loop: &ActiveEventLoop,
        window: &Window,
        runtime: &Runtime,
        scale: f32,
    ) {
        // A Mac's cursors are measured in points.
        let scale =
            if cfg!(target_os = "macos") { scale / window.scale_factor() as f32 } else { scale };
        let shape = match (runtime.game.ui.mouse, &runtime.game.ui.system_cursor) {
            (None, _) => Shape::Arrow,
            (Some(_), None) => Shape::Hidden,
            (Some(_), Some(sprite)) => Shape::Own(sprite.clone(), scale),
        };
        if shape == self.shown {
            return;
        }
        let known = self.made.iter().find(|(other, _)| *other == shape).map(|it| it.1.clone());
        let cursor = known.unwrap_or_else(|| {
            let Shape::Own(sprite, scale) = &shape else { return None };
            let cursor = picture(sprite, *scale, runtime).and_then(|(image, point)| {
                let [width, height, x, y] =
                    [image.size.x, image.size.y, point.x, point.y].map(|it| it as u16);
                let source = CustomCursor::from_rgba(image.rgba, width, height, x, y).ok()?;
                Some(event_loop.create_custom_cursor(source))
            });
            self.made.truncate(MOST_KEPT);
            self.made.insert(0, (shape.clone(), cursor.clone()));
            cursor
        });
        match cursor {
            Some(cursor) => window.set_cursor(cursor),
            None => window.set_cursor(CursorIcon::Default),
        }
        window.set_cursor_visible(shape != Shape::Hidden);
        self.shown = shape;
    }
}

/// A sprite whose point is the origin, as it shows in the window, and that point in it.
fn picture(sprite: &Sprite, scale: f32, runtime: &Runtime) -> Option<(Image, UVec2)> {
    let mut image = match &sprite.picture {
        Picture::Made(image) => Image::clone(image),
        Picture::File(path) => runtime.decode(path).ok()?,
        _ => return None,
    };
    let place = sprite.bounds();
    let scale = scale.min(LARGEST / place.size().max_element());
    let size = (place.size() * scale).round().max(Vec2::ONE).as_uvec2();
    change(&mut image, |color| (color * sprite.tint * color.w).with_w(color.w * sprite.tint.w));
    image = resized(&image, size);
    // winit passes the pixels on as they are to X11, which wants them premultiplied.
    if !cfg!(target_os = "linux") || std::env::var_os("WAYLAND_DISPLAY").is_some() {
        change(&mut image, |color| (color / color.w.max(1e-6)).with_w(color.w));
    }
    Some((image, (-place.min * scale).round().as_uvec2().min(size - 1)))
}

fn change(image: &mut Image, how: impl Fn(Vec4) -> Vec4) {
    for pixel in image.rgba.as_chunks_mut::<4>().0 {
        let color = how(Vec4::from(pixel.map(f32::from)) / 255.0);
        *pixel = (color * 255.0).round().to_array().map(|it| it as u8);
    }
}
