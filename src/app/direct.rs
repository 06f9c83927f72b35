//! Fills a window from memory, where the picture is drawn by the processor anyway.

use std::num::NonZeroU32;
use std::sync::Arc;

use glam::UVec2;
use winit::window::Window;

use crate::backend::render::{Renderer, WindowPixels};
use crate::geometry::rect::Rect;

pub struct DirectSurface {
    surface: softbuffer::Surface<Arc<Window>, Arc<Window>>,
    pixels: WindowPixels,
}

impl DirectSurface {
    /// None where the system has no such way in, as on a display with few colours.
    pub fn open(window: &Arc<Window>) -> Option<Self> {
        let context = softbuffer::Context::new(window.clone()).ok()?;
        let surface = softbuffer::Surface::new(&context, window.clone()).ok()?;
        Some(Self { surface, pixels: WindowPixels::new() })
    }

    /// `is_exposed` says that the window may have lost what it showed.
    pub fn present(
        &mut self,
        renderer: &mut Renderer,
        size: UVec2,
        is_exposed: bool,
    ) -> Result<(), String> {
        let Some((width, height)) = NonZeroU32::new(size.x).zip(NonZeroU32::new(size.y)) else {
            return Ok(());
        };
        let show = |pixels: &[u32], stride: usize, changed: &[Rect]| {
            self.surface.resize(width, height)?;
            let (mut buffer, all) = (self.surface.buffer_mut()?, [Rect::sized(size.as_vec2())]);
            let changed = if buffer.age() == 1 && !is_exposed { changed } else { &all };
            let mut damage = Vec::new();
            for area in changed {
                let (corner, extent) = (area.min.as_usizevec2(), area.size().as_usizevec2());
                for y in corner.y..corner.y + extent.y {
                    let from = &pixels[y * stride + corner.x..][..extent.x];
                    let to = &mut buffer[y * size.x as usize + corner.x..][..extent.x];
                    to.iter_mut().zip(from).for_each(|(to, from)| *to = from & 0xff_ffff);
                }
                let sides = NonZeroU32::new(extent.x as u32).zip(NonZeroU32::new(extent.y as u32));
                let (x, y) = (corner.x as u32, corner.y as u32);
                damage.extend(sides.map(|(width, height)| softbuffer::Rect {
                    x,
                    y,
                    width,
                    height,
                }));
            }
            buffer.present_with_damage(&damage)
        };
        let shown = self.pixels.read(renderer, size, show)?;
        shown.map_err(|error| format!("the picture cannot be shown in the window ({error})"))
    }
}
