//! What stays the same about a model from pose to pose, on the GPU.

use std::collections::BTreeMap;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec3};

use super::bindings::{PICTURE, SAMPLER, UNIFORM};
use super::gpu::Gpu;
use crate::content::image::Image;
use crate::content::material::{Alpha, Material, Texture, Wrap};
use crate::content::model::{MeshPart, Model};

/// A posed part's surface, a mesh's looks, and its places in its material's maps.
pub const ATTRIBUTES: [&[wgpu::VertexAttribute]; 3] = [
    &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3],
    &wgpu::vertex_attr_array![2 => Float32x2, 3 => Float32x4, 4 => Float32x2],
    &wgpu::vertex_attr_array![5 => Float32x4, 6 => Float32x4],
];

pub struct GpuMesh {
    /// Keeps alive the model whose address is the key.
    model: Arc<Model>,
    /// For each part, the last two buffers of `ATTRIBUTES`.
    pub parts: Vec<[wgpu::Buffer; 2]>,
    /// The bindings of `material.wgsl`.
    pub materials: Vec<wgpu::BindGroup>,
}

pub struct Meshes {
    pub layout: wgpu::BindGroupLayout,
    all: BTreeMap<*const Model, GpuMesh>,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct MaterialUniform {
    glow: Vec3,
    reflectance: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    cutoff: f32,
    shadow_cutoff: f32,
    blending: f32,
    transmission: f32,
}

impl MaterialUniform {
    fn new(material: &Material) -> Self {
        Self {
            glow: material.glow,
            reflectance: material.reflectance,
            metallic: material.metallic,
            roughness: material.roughness,
            // With no map, the white that stands in for one must not turn a normal.
            normal_scale: if material.maps[0].is_some() { material.normal_scale } else { 0.0 },
            occlusion_strength: material.occlusion_strength,
            cutoff: match material.alpha {
                Alpha::Opaque => 0.0,
                Alpha::Mask(cutoff) => cutoff,
                Alpha::Blend => 0.004,
            },
            shadow_cutoff: material.shadow_cutoff(),
            blending: (material.alpha == Alpha::Blend).into(),
            transmission: material.transmission,
        }
    }
}

impl Meshes {
    pub fn new(gpu: &Gpu) -> Self {
        let types: Vec<_> = [UNIFORM].into_iter().chain([PICTURE, SAMPLER].repeat(5)).collect();
        Self { layout: gpu.layout("material", &types), all: BTreeMap::new() }
    }

    /// A model that was loaded again leaves its old self behind, which goes here.
    pub fn load<'a>(&mut self, gpu: &Gpu, models: impl Iterator<Item = &'a Arc<Model>>) {
        self.all.retain(|_, mesh| Arc::strong_count(&mesh.model) > 1);
        for model in models {
            self.all.entry(Arc::as_ptr(model)).or_insert_with(|| upload(gpu, &self.layout, model));
        }
    }

    /// It must have been loaded.
    pub fn get(&self, model: &Arc<Model>) -> &GpuMesh {
        &self.all[&Arc::as_ptr(model)]
    }
}

fn upload(gpu: &Gpu, layout: &wgpu::BindGroupLayout, model: &Arc<Model>) -> GpuMesh {
    let mut textures = BTreeMap::new();
    let white = Arc::new(Image::from_fn(UVec2::ONE, |_| [255; 4]));
    let mut sampled = |texture: &Option<Texture>| {
        let image = texture.as_ref().map_or(&white, |texture| &texture.image);
        let upload = || {
            gpu.upload(
                "model texture",
                &Image::clone(image).mipmaps(),
                wgpu::TextureFormat::Rgba8Unorm,
            )
        };
        let sampler =
            texture.as_ref().map_or_else(|| gpu.crisp.clone(), |texture| sampler(gpu, texture));
        (textures.entry(Arc::as_ptr(image)).or_insert_with(upload).clone(), sampler)
    };
    let material = |material: &Material| {
        let uniform = gpu.constants("material", &MaterialUniform::new(material));
        let maps: Vec<_> =
            [&material.texture].into_iter().chain(&material.maps).map(&mut sampled).collect();
        let maps = maps.iter().flat_map(|(texture, sampler)| {
            [texture.binding(), wgpu::BindingResource::Sampler(sampler)]
        });
        gpu.group(
            "material",
            layout,
            &[uniform.as_entire_binding()].into_iter().chain(maps).collect::<Vec<_>>(),
        )
    };

    let albedo = (model.albedo.element_sum() / 3.0).clamp(0.0, 0.9);
    let part = |part: &MeshPart| {
        let mut looks = Vec::with_capacity(8 * part.vertices.len());
        for (vertex, &open) in part.vertices.iter().zip(&part.openness) {
            // What hides the sky from a hollow is itself lit, and so on.
            let bounced = open / (1.0 - albedo * (1.0 - open));
            looks.extend(vertex.uv.into_iter().chain(vertex.color).chain(bounced.to_array()));
        }
        let usage = wgpu::BufferUsages::VERTEX;
        [
            gpu.buffer("model vertices", &looks, usage),
            gpu.buffer("map coordinates", &part.map_uvs, usage),
        ]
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
