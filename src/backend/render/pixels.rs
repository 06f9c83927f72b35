//! The finished picture in the process's own memory, for a window that is filled with no GPU.
//!
//! A software driver's swap chain copies every pixel of every frame several times. Here only what
//! has changed is fetched.

use glam::UVec2;

use super::Renderer;
use super::gpu::{COLOR, extent};
use super::present::PresentPass;
use crate::geometry::rect::Rect;

pub struct WindowPixels {
    pass: PresentPass,
    /// With the size of the picture in it.
    buffer: Option<(wgpu::Buffer, UVec2)>,
}

impl WindowPixels {
    pub fn new() -> Self {
        Self { pass: PresentPass::new(COLOR), buffer: None }
    }

    /// Letterboxes the canvas into a size. `take` is given the pixels as `0xAARRGGBB`, how many there
    /// are from one row to the next, and the parts that have changed since the last time.
    pub fn read<T>(
        &mut self,
        renderer: &mut Renderer,
        size: UVec2,
        take: impl FnOnce(&[u32], usize, &[Rect]) -> T,
    ) -> Result<T, String> {
        let (gpu, damage) = (&renderer.gpu, std::mem::take(&mut renderer.unpresented));
        let mut encoder = gpu.encoder("present");
        let (picture, mut changed) =
            self.pass.fitted(gpu, &mut encoder, &renderer.canvas, &damage, size);
        let row = (4 * size.x).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        self.buffer.take_if(|(_, own)| *own != size);
        let (buffer, _) = self.buffer.get_or_insert_with(|| {
            changed = vec![Rect::sized(size.as_vec2())];
            let descriptor = wgpu::BufferDescriptor {
                label: Some("window"),
                size: u64::from(row) * u64::from(size.y),
                usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
                mapped_at_creation: false,
            };
            (gpu.device.create_buffer(&descriptor), size)
        });
        for area in &changed {
            let UVec2 { x, y } = area.min.as_uvec2();
            let origin = wgpu::Origin3d { x, y, z: 0 };
            let offset = u64::from(row) * u64::from(y) + 4 * u64::from(x);
            let layout = wgpu::TexelCopyBufferLayout {
                offset,
                bytes_per_row: Some(row),
                rows_per_image: None,
            };
            encoder.copy_texture_to_buffer(
                wgpu::TexelCopyTextureInfo { origin, ..picture.raw.as_image_copy() },
                wgpu::TexelCopyBufferInfo { buffer, layout },
                extent(area.size().as_uvec2()),
            );
        }
        gpu.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        gpu.wait()?;
        let bytes = buffer.get_mapped_range(..).map_err(|error| error.to_string())?;
        let taken = take(bytemuck::cast_slice(&bytes), row as usize / 4, &changed);
        drop(bytes);
        buffer.unmap();
        Ok(taken)
    }
}
