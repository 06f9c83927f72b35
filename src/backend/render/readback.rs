//! Fetches a texture from the GPU, now or whenever it has been drawn.

use std::sync::{Arc, OnceLock};

use glam::UVec2;

use super::gpu::{Gpu, GpuTexture, swap_red_and_blue};
use crate::content::image::Image;

pub struct Readback {
    buffer: wgpu::Buffer,
    size: UVec2,
    bytes_per_row: u32,
    has_arrived: Arc<OnceLock<()>>,
}

impl Readback {
    pub fn begin(gpu: &Gpu, texture: &GpuTexture) -> Self {
        Self::after(gpu, gpu.encoder("read back"), texture)
    }

    /// Submits some commands, and reads what they leave.
    pub fn after(gpu: &Gpu, mut encoder: wgpu::CommandEncoder, texture: &GpuTexture) -> Self {
        let size = texture.size;
        let bytes_per_row = (size.x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("read back"),
            size: u64::from(bytes_per_row) * u64::from(size.y),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(bytes_per_row),
            ..Default::default()
        };
        let copy = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.raw.as_image_copy(), copy, texture.raw.size());
        gpu.queue.submit([encoder.finish()]);
        let has_arrived = Arc::new(OnceLock::new());
        let flag = has_arrived.clone();
        buffer.map_async(wgpu::MapMode::Read, .., move |_| _ = flag.set(()));
        Self { buffer, size, bytes_per_row, has_arrived }
    }

    /// Whether `image` would return without waiting.
    pub fn is_ready(&self, gpu: &Gpu) -> bool {
        gpu.device.poll(wgpu::PollType::Poll).is_err() || self.has_arrived.get().is_some()
    }

    pub fn image(self, gpu: &Gpu) -> Result<Image, String> {
        if self.has_arrived.get().is_none() {
            // A browser gives nothing back until the page has had its turn.
            if cfg!(web) {
                return Err("the picture has not come back yet".into());
            }
            gpu.wait()?;
        }
        let bytes = self.buffer.get_mapped_range(..).map_err(|error| error.to_string())?;
        let rows =
            bytes.chunks(self.bytes_per_row as usize).map(|row| &row[..self.size.x as usize * 4]);
        let mut rgba = rows.collect::<Vec<_>>().concat();
        swap_red_and_blue(&mut rgba);
        Ok(Image { size: self.size, rgba })
    }
}
