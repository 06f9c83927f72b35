//! What stays the same about a model from pose to pose, on the GPU.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{UVec2, Vec4};

use super::gpu::Gpu;
use crate::content::image::Image;
use crate::content::model::{Alpha, Material, MeshPart, Model, Texture, Wrap};

pub struct GpuMesh {
    /// Keeps alive the model whose address is the key.
    model: Arc<Model>,
    /// For each part the texture coordinates and colour of its vertices.
    pub parts: Vec<wgpu::Buffer>,
    /// For each material its texture and its uniform.
    pub materials: Vec<[wgpu::BindGroup; 2]>,
}

#[derive(Default)]
pub struct Meshes(BTreeMap<*const Model, GpuMesh>);

impl Meshes {
    pub fn get(&mut self, gpu: &Gpu, model: &Arc<Model>) -> &GpuMesh {
        // A model that was loaded again leaves its old self behind.
        self.0.retain(|_, mesh| Arc::strong_count(&mesh.model) > 1);
        self.0.entry(Arc::as_ptr(model)).or_insert_with(|| upload(gpu, model))
    }
}

fn upload(gpu: &Gpu, model: &Arc<Model>) -> GpuMesh {
    let mut textures = BTreeMap::new();
    let white = Arc::new(Image::from_fn(UVec2::ONE, |_| [255; 4]));
    let material = |material: &Material| {
        let image = material.texture.as_ref().map_or(&white, |texture| &texture.image);
        let texture = textures.entry(Arc::as_ptr(image)).or_insert_with(|| {
            gpu.upload(
                "model texture",
                &Image::clone(image).mipmaps(),
                wgpu::TextureFormat::Rgba8Unorm,
            )
        });
        let alpha = match material.alpha {
            Alpha::Opaque => Vec4::ZERO,
            Alpha::Mask(cutoff) => Vec4::X * cutoff,
            Alpha::Blend => Vec4::new(0.004, 1.0, 0.0, 0.0),
        };
        let sampler = material
            .texture
            .as_ref()
            .map_or_else(|| gpu.crisp.clone(), |texture| sampler(gpu, texture));
        [gpu.sampled(texture, &sampler), gpu.uniform("material", &[material.glow, alpha])]
    };
    let part = |part: &MeshPart| {
        let looks: Vec<_> = part
            .vertices
            .iter()
            .flat_map(|vertex| vertex.uv.into_iter().chain(vertex.color))
            .collect();
        gpu.buffer("model vertices", &looks, wgpu::BufferUsages::VERTEX)
    };
    GpuMesh {
        model: model.clone(),
        parts: model.parts.iter().map(part).collect(),
        materials: model.materials.iter().map(material).collect(),
    }
}

fn sampler(gpu: &Gpu, texture: &Texture) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = texture.wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
    });
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        label: Some("model sampler"),
        address_mode_u,
        address_mode_v,
        mag_filter: if texture.is_pixelated {
            wgpu::FilterMode::Nearest
        } else {
            wgpu::FilterMode::Linear
        },
        min_filter: wgpu::FilterMode::Linear,
        ..Default::default()
    })
}
