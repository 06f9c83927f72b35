//! Short names for what a bind group can hold.

use wgpu::{BindingType, TextureSampleType, TextureViewDimension};

const fn texture(
    sample_type: TextureSampleType,
    view_dimension: TextureViewDimension,
) -> BindingType {
    BindingType::Texture { sample_type, view_dimension, multisampled: false }
}

const FILTERED: TextureSampleType = TextureSampleType::Float { filterable: true };

pub const UNIFORM: BindingType = BindingType::Buffer {
    ty: wgpu::BufferBindingType::Uniform,
    has_dynamic_offset: false,
    min_binding_size: None,
};
pub const PICTURE: BindingType = texture(FILTERED, TextureViewDimension::D2);
pub const VOLUME: BindingType = texture(FILTERED, TextureViewDimension::D3);
pub const CUBE: BindingType = texture(FILTERED, TextureViewDimension::Cube);
/// These two are only loaded from.
pub const FLOATS: BindingType =
    texture(TextureSampleType::Float { filterable: false }, TextureViewDimension::D2);
pub const INTEGERS: BindingType = texture(TextureSampleType::Uint, TextureViewDimension::D2);
pub const DEPTHS: BindingType = texture(TextureSampleType::Depth, TextureViewDimension::D2);
pub const SAMPLER: BindingType = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
pub const COMPARER: BindingType = BindingType::Sampler(wgpu::SamplerBindingType::Comparison);

pub fn layout(device: &wgpu::Device, label: &str, types: &[BindingType]) -> wgpu::BindGroupLayout {
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
        ty,
        count: None,
    };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some(label),
        entries: &entries,
    })
}
