//! The graphics device, and the few kinds of object that every pass makes on it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use glam::{IVec2, UVec2, Vec2};
use wgpu::TextureUsages as Usage;
use wgpu::util::DeviceExt;

use super::bindings::{self, PICTURE, SAMPLER, UNIFORM};
use crate::content::image::Image;
use crate::formats::picture::resized;
use crate::geometry::rect::Rect;

/// Not an sRGB format: pictures are composed in their files' own values. Blue comes first, as it
/// does in a window, so that a picture can be copied there.
/// WebGL has only the other order.
pub const COLOR: wgpu::TextureFormat =
    if cfg!(web) { wgpu::TextureFormat::Rgba8Unorm } else { wgpu::TextureFormat::Bgra8Unorm };
/// Of the mask that shadows are cast into.
pub const MASK: wgpu::TextureFormat = wgpu::TextureFormat::R8Unorm;
/// Of the codes of `content::depth`.
pub const CODES: wgpu::TextureFormat = wgpu::TextureFormat::R16Uint;
pub const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth24PlusStencil8;

pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub kind: wgpu::DeviceType,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The layouts of nearly all bind groups: one uniform, or a texture and a sampler.
    pub uniform_layout: wgpu::BindGroupLayout,
    pub texture_layout: wgpu::BindGroupLayout,
    pub smooth: wgpu::Sampler,
    pub crisp: wgpu::Sampler,
    failure: Arc<Mutex<Option<String>>>,
    is_lost: Arc<AtomicBool>,
}

#[derive(Clone)]
pub struct GpuTexture {
    pub raw: wgpu::Texture,
    pub view: wgpu::TextureView,
    pub size: UVec2,
}

impl Gpu {
    pub(super) async fn on(adapter: wgpu::Adapter, largest_texture: u32) -> Result<Self, String> {
        let mut limits = adapter.limits();
        limits.max_texture_dimension_2d = limits.max_texture_dimension_2d.min(largest_texture);
        let kind = adapter.get_info().device_type;
        // Where its memory is the process's, each large texture has a block to itself, which is given
        // back when it is dropped.
        let memory_hints = match kind {
            wgpu::DeviceType::Cpu => wgpu::MemoryHints::Manual {
                suballocated_device_memory_block_size: 4 << 20..4 << 20,
            },
            _ => wgpu::MemoryHints::MemoryUsage,
        };
        let wanted = wgpu::DeviceDescriptor {
            label: Some("footlight"),
            required_limits: limits,
            memory_hints,
            #[cfg(feature = "bench")]
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&wanted).await.map_err(|error| {
            format!("the graphics adapter `{}` would not start: {error}", adapter.get_info().name)
        })?;

        tracing::info!("drawing with {:?}", adapter.get_info());
        let failure = Arc::new(Mutex::new(None));
        let keeper = failure.clone();
        let keep = move |cause: String| {
            _ = keeper.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(cause)
        };
        let is_lost = Arc::new(AtomicBool::new(false));
        let (keep_loss, loss) = (keep.clone(), is_lost.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| keep(error.to_string())));
        device.set_device_lost_callback(move |_, cause| {
            loss.store(true, Relaxed);
            keep_loss(format!("the device was lost: {cause}"));
        });

        let layout = |label, types: &[wgpu::BindingType]| bindings::layout(&device, label, types);
        let linear = wgpu::FilterMode::Linear;
        let smooth = wgpu::SamplerDescriptor {
            label: Some("smooth"),
            mag_filter: linear,
            min_filter: linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        };
        Ok(Self {
            uniform_layout: layout("uniform", &[UNIFORM]),
            texture_layout: layout("texture", &[PICTURE, SAMPLER]),
            smooth: device.create_sampler(&smooth),
            crisp: device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("crisp"),
                ..Default::default()
            }),
            kind,
            adapter,
            device,
            queue,
            failure,
            is_lost,
        })
    }

    /// Whether it draws with the processor.
    pub fn is_software(&self) -> bool {
        self.kind == wgpu::DeviceType::Cpu
    }

    /// Whether the system has taken the device away, so that a new one may work.
    pub fn is_lost(&self) -> bool {
        self.is_lost.load(Relaxed)
    }

    /// The first error that the device has met, after which nothing that it draws can be trusted.
    pub fn check(&self) -> Result<(), String> {
        let failure = self.failure.lock().unwrap_or_else(PoisonError::into_inner).clone();
        failure.map_or(Ok(()), |cause| {
            Err(format!("the graphics adapter `{}` failed: {cause}", self.adapter.get_info().name))
        })
    }

    /// The size of a texture that stands for so many pixels. A side that passes the adapter's limit
    /// is squeezed, and is stretched again as it is drawn.
    pub fn fit(&self, size: UVec2) -> UVec2 {
        size.min(UVec2::splat(self.device.limits().max_texture_dimension_2d))
    }

    /// The same for what must keep its shape.
    pub fn fit_evenly(&self, size: UVec2) -> UVec2 {
        let fitted = self.fit(size);
        if fitted == size {
            return size;
        }
        let scale = (fitted.as_vec2() / size.as_vec2()).min_element();
        (size.as_vec2() * scale).round().as_uvec2().clamp(UVec2::ONE, fitted.max(UVec2::ONE))
    }

    pub fn encoder(&self, label: &str) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) })
    }

    pub fn buffer(
        &self,
        label: &str,
        contents: &[impl bytemuck::Pod],
        usage: wgpu::BufferUsages,
    ) -> wgpu::Buffer {
        // An empty buffer cannot be bound.
        let contents = if contents.is_empty() { &[0; 16] } else { bytemuck::cast_slice(contents) };
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some(label),
            contents,
            usage,
        })
    }

    pub fn group(
        &self,
        label: &str,
        layout: &wgpu::BindGroupLayout,
        resources: &[wgpu::BindingResource],
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource: resource.clone() })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(label),
            layout,
            entries: &entries,
        })
    }

    pub fn layout(&self, label: &str, types: &[wgpu::BindingType]) -> wgpu::BindGroupLayout {
        bindings::layout(&self.device, label, types)
    }

    pub fn constants(&self, label: &str, contents: &impl bytemuck::Pod) -> wgpu::Buffer {
        self.buffer(label, std::slice::from_ref(contents), wgpu::BufferUsages::UNIFORM)
    }

    pub fn uniform(&self, label: &str, contents: &impl bytemuck::Pod) -> wgpu::BindGroup {
        self.group(
            label,
            &self.uniform_layout,
            &[self.constants(label, contents).as_entire_binding()],
        )
    }

    /// A texture with these texels, row by row.
    pub fn filled(
        &self,
        label: &str,
        size: UVec2,
        format: wgpu::TextureFormat,
        texels: &[impl bytemuck::Pod],
    ) -> GpuTexture {
        let (texture, bytes) = (self.source(label, size, format, 1), bytemuck::cast_slice(texels));
        self.write(&texture, 0, bytes, bytes.len() as u32 / size.y);
        texture
    }

    pub fn sampled(&self, texture: &GpuTexture, sampler: &wgpu::Sampler) -> wgpu::BindGroup {
        let resources = [
            wgpu::BindingResource::TextureView(&texture.view),
            wgpu::BindingResource::Sampler(sampler),
        ];
        self.group("sampled texture", &self.texture_layout, &resources)
    }

    pub fn texture(
        &self,
        label: &str,
        size: UVec2,
        format: wgpu::TextureFormat,
        usage: Usage,
        samples: u32,
        levels: u32,
    ) -> GpuTexture {
        let raw = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: extent(size),
            mip_level_count: levels,
            sample_count: samples,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        GpuTexture { view: raw.create_view(&wgpu::TextureViewDescriptor::default()), raw, size }
    }

    /// Something to draw into and then, unless it has a stencil or is multisampled, to read from.
    pub fn target(
        &self,
        label: &str,
        size: UVec2,
        format: wgpu::TextureFormat,
        samples: u32,
    ) -> GpuTexture {
        let extra = match format {
            _ if samples > 1 || format == DEPTH => Usage::empty(),
            _ if format.is_depth_stencil_format() => Usage::TEXTURE_BINDING,
            _ => Usage::TEXTURE_BINDING | Usage::COPY_SRC | Usage::COPY_DST,
        };
        self.texture(label, size, format, Usage::RENDER_ATTACHMENT | extra, samples, 1)
    }

    /// Something to `write` into and sample.
    pub fn source(
        &self,
        label: &str,
        size: UVec2,
        format: wgpu::TextureFormat,
        levels: u32,
    ) -> GpuTexture {
        self.texture(
            label,
            size,
            format,
            Usage::TEXTURE_BINDING | Usage::COPY_SRC | Usage::COPY_DST,
            1,
            levels,
        )
    }

    pub fn write(&self, texture: &GpuTexture, level: u32, bytes: &[u8], bytes_per_row: u32) {
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(bytes_per_row),
            rows_per_image: None,
        };
        let place = wgpu::TexelCopyTextureInfo { mip_level: level, ..texture.raw.as_image_copy() };
        self.queue.write_texture(
            place,
            bytes,
            layout,
            extent((texture.size >> level).max(UVec2::ONE)),
        );
    }

    /// Each level is half the size of the one before.
    pub fn upload(&self, label: &str, levels: &[Image], format: wgpu::TextureFormat) -> GpuTexture {
        let size = self.fit(levels[0].size);
        if size != levels[0].size {
            let squeezed = resized(&levels[0], size);
            return self.upload(
                label,
                &if levels.len() > 1 { squeezed.mipmaps() } else { vec![squeezed] },
                format,
            );
        }
        let texture = self.source(label, size, format, levels.len() as u32);
        for (level, image) in (0..).zip(levels) {
            self.write(&texture, level, &image.rgba, image.size.x * 4);
        }
        texture
    }

    /// Returns once all that has been submitted is drawn.
    pub fn wait(&self) -> Result<(), String> {
        self.device
            .poll(wgpu::PollType::Wait { submission_index: None, timeout: None })
            .map_err(|error| error.to_string())?;
        self.check()
    }
}

/// From RGBA to the order of `COLOR`, or back.
pub fn swap_red_and_blue(pixels: &mut [u8]) {
    if COLOR == wgpu::TextureFormat::Rgba8Unorm {
        return;
    }
    for pixel in pixels.as_chunks_mut().0 {
        let word = u32::from_le_bytes(*pixel);
        *pixel = (word & 0xff00_ff00 | (word & 0x00ff_00ff).rotate_left(16)).to_le_bytes();
    }
}

pub fn extent(size: UVec2) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 }
}

/// Fills a part of one texture from another, whose pixel at `offset` goes to the first's corner.
pub fn copy(
    encoder: &mut wgpu::CommandEncoder,
    from: &GpuTexture,
    offset: IVec2,
    to: &GpuTexture,
    part: Rect,
) {
    let at = |texture, corner: UVec2| wgpu::TexelCopyTextureInfo {
        origin: wgpu::Origin3d { x: corner.x, y: corner.y, z: 0 },
        ..wgpu::Texture::as_image_copy(texture)
    };
    let corner = part.min.as_uvec2();
    encoder.copy_texture_to_texture(
        at(&from.raw, corner.saturating_add_signed(offset)),
        at(&to.raw, corner),
        extent(part.size().as_uvec2()),
    );
}

/// `place` must be whole pixels inside the target.
pub fn scissor(pass: &mut wgpu::RenderPass, place: Rect) {
    let (corner, size) = (place.min.as_uvec2(), place.size().as_uvec2());
    pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
}

impl GpuTexture {
    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::TextureView(&self.view)
    }

    /// The texels of a part of this texture, which stands for `whole` pixels. Parts that touch still
    /// neither overlap nor part.
    pub fn part(&self, place: Rect, whole: Vec2) -> Rect {
        let scale = self.size.as_vec2() / whole;
        Rect { min: (place.min * scale).round(), max: (place.max * scale).round() }
    }

    /// Keeps a pass to such a part.
    pub fn scissor(&self, pass: &mut wgpu::RenderPass, place: Rect, whole: Vec2) {
        scissor(pass, self.part(place, whole));
    }
}
