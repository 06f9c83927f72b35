//! The graphics device, and the few kinds of object that every pass makes on it.

use std::sync::{Arc, Mutex, PoisonError};

use glam::UVec2;
use wgpu::util::DeviceExt;

use crate::content::image::Image;
use crate::geometry::rect::Rect;

/// Not an sRGB format: pictures are composed in their files' own values.
pub const COLOR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth24PlusStencil8;

pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The layouts of nearly all bind groups: one uniform, or a texture and a sampler.
    pub uniform_layout: wgpu::BindGroupLayout,

    pub texture_layout: wgpu::BindGroupLayout,
    pub smooth: wgpu::Sampler,
    pub crisp: wgpu::Sampler,
    failure: Arc<Mutex<Option<String>>>,
}

pub struct Texture {
    pub raw: wgpu::Texture,
    pub view: wgpu::TextureView,
    pub size: UVec2,
}

impl Gpu {
    /// With a surface, the adapter is one that can show on it.
    pub fn open(instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<Self, String> {
        let advice = "install a Vulkan, Metal, Direct3D 12 or OpenGL driver (on Debian or Ubuntu, mesa-vulkan-drivers needs no GPU)";
        let wanted = wgpu::RequestAdapterOptions { compatible_surface: surface, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&wanted))
            .map_err(|_| format!("no graphics adapter was found; {advice}"))?;
        let wanted = wgpu::DeviceDescriptor {
            label: Some("footlight"),
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted)).map_err(|error| {
            format!("the graphics adapter `{}` would not start ({error}); {advice}", adapter.get_info().name)
        })?;

        let failure = Arc::new(Mutex::new(None));
        let keeper = failure.clone();
        let keep = move |cause: String| _ = keeper.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(cause);
        let keep_loss = keep.clone();
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| keep(error.to_string())));
        device.set_device_lost_callback(move |_, cause| keep_loss(format!("the device was lost: {cause}")));

        let layout = |label, types: &[wgpu::BindingType]| layout(&device, label, types);
        let buffer = |ty| wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let sample_type = wgpu::TextureSampleType::Float { filterable: true };
        let texture = wgpu::BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let linear = wgpu::FilterMode::Linear;
        let smooth = wgpu::SamplerDescriptor {
            label: Some("smooth"),
            mag_filter: linear,
            min_filter: linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        };
        Ok(Self {
            uniform_layout: layout("uniform", &[buffer(wgpu::BufferBindingType::Uniform)]),

            texture_layout: layout(
                "texture",
                &[texture, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering)],
            ),
            smooth: device.create_sampler(&smooth),
            crisp: device.create_sampler(&wgpu::SamplerDescriptor { label: Some("crisp"), ..Default::default() }),
            adapter,
            device,
            queue,
            failure,
        })
    }

    pub fn headless() -> Result<Self, String> {
        Self::open(&wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env()), None)
    }

    /// The first error that the device has met, after which nothing that it draws can be trusted.
    pub fn check(&self) -> Result<(), String> {
        let failure = self.failure.lock().unwrap_or_else(PoisonError::into_inner).clone();
        failure.map_or(Ok(()), |cause| {
            Err(format!("the graphics adapter `{}` failed: {cause}", self.adapter.get_info().name))
        })
    }

    pub fn check_size(&self, size: UVec2) -> Result<(), String> {
        let most = self.device.limits().max_texture_dimension_2d;
        if size.max_element() <= most {
            Ok(())
        } else {
            Err(format!("this is {}x{} px, and this graphics adapter takes at most {most} px a side", size.x, size.y))
        }
    }

    pub fn encoder(&self, label: &str) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) })
    }

    pub fn buffer(&self, label: &str, contents: &[impl bytemuck::Pod], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        // An empty buffer cannot be bound.
        let contents = if contents.is_empty() { &[0; 16] } else { bytemuck::cast_slice(contents) };
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: Some(label), contents, usage })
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
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(label), layout, entries: &entries })
    }

    pub fn uniform(&self, label: &str, contents: &[impl bytemuck::Pod]) -> wgpu::BindGroup {
        self.group(
            label,
            &self.uniform_layout,
            &[self.buffer(label, contents, wgpu::BufferUsages::UNIFORM).as_entire_binding()],
        )
    }

    pub fn sampled(&self, texture: &Texture, sampler: &wgpu::Sampler) -> wgpu::BindGroup {
        let resources = [wgpu::BindingResource::TextureView(&texture.view), wgpu::BindingResource::Sampler(sampler)];
        self.group("sampled texture", &self.texture_layout, &resources)
    }

    fn texture(
        &self,
        label: &str,
        size: UVec2,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
        samples: u32,
        levels: u32,
    ) -> Texture {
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
        Texture { view: raw.create_view(&wgpu::TextureViewDescriptor::default()), raw, size }
    }

    /// Something to draw into and then, unless it has a stencil or is multisampled, to read from.
    pub fn target(&self, label: &str, size: UVec2, format: wgpu::TextureFormat, samples: u32) -> Texture {
        let readable = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_SRC;
        let extra = if samples > 1 || format == DEPTH { wgpu::TextureUsages::empty() } else { readable };
        self.texture(label, size, format, wgpu::TextureUsages::RENDER_ATTACHMENT | extra, samples, 1)
    }

    /// Something to `write` into and sample.
    pub fn source(&self, label: &str, size: UVec2, format: wgpu::TextureFormat, levels: u32) -> Texture {
        self.texture(
            label,
            size,
            format,
            wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            1,
            levels,
        )
    }

    pub fn write(&self, texture: &Texture, level: u32, bytes: &[u8], bytes_per_row: u32) {
        let layout =
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(bytes_per_row), rows_per_image: None };
        let place = wgpu::TexelCopyTextureInfo { mip_level: level, ..texture.raw.as_image_copy() };
        self.queue.write_texture(place, bytes, layout, extent((texture.size >> level).max(UVec2::ONE)));
    }

    pub fn upload(&self, label: &str, image: &Image, format: wgpu::TextureFormat, has_mipmaps: bool) -> Texture {
        let levels = if has_mipmaps { image.size.max_element().ilog2() + 1 } else { 1 };
        let texture = self.source(label, image.size, format, levels);
        let mut current = std::borrow::Cow::Borrowed(image);
        for level in 0..levels {
            if level > 0 {
                current = std::borrow::Cow::Owned(current.halved());
            }
            self.write(&texture, level, &current.rgba, current.size.x * 4);
        }
        texture
    }

    pub fn read(&self, texture: &Texture) -> Result<Image, String> {
        let (size, row) = (texture.size, (texture.size.x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT));
        let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("read back"),
            size: u64::from(row) * u64::from(size.y),
            usage,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row), rows_per_image: None };
        let mut encoder = self.encoder("read back");
        encoder.copy_texture_to_buffer(
            texture.raw.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            extent(size),
        );
        self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        self.wait()?;
        let bytes = buffer.get_mapped_range(..).map_err(|error| error.to_string())?;
        Ok(Image {
            size,
            rgba: bytes.chunks(row as usize).map(|row| &row[..size.x as usize * 4]).collect::<Vec<_>>().concat(),
        })
    }

    /// Returns once all that has been submitted is drawn.
    pub fn wait(&self) -> Result<(), String> {
        self.device
            .poll(wgpu::PollType::Wait { submission_index: None, timeout: None })
            .map_err(|error| error.to_string())?;
        self.check()
    }
}

pub fn layout(device: &wgpu::Device, label: &str, types: &[wgpu::BindingType]) -> wgpu::BindGroupLayout {
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
        ty,
        count: None,
    };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
}

fn extent(size: UVec2) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 }
}

/// `place` must be whole pixels inside the target.
pub fn scissor(pass: &mut wgpu::RenderPass, place: Rect) {
    let (corner, size) = (place.min.as_uvec2(), place.size().as_uvec2());
    pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
}
