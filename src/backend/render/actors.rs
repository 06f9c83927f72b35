//! Draws actors, anti-aliased, into small patches that are then laid on the picture.
//!
//! Multisampling a whole screen for the few thousand pixels of an actor is what a software rasteriser
//! cannot afford. So actors who overlap on screen share a patch just large enough for them, with the
//! hidden geometry drawn into its depth.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

use super::gpu::{COLOR, DEPTH, Gpu, Texture};
use super::light_map::LightMapPass;
use super::lighting::world_uniform;
use super::pipeline::{Recipe, Targets, depth_test, shader};
use super::set::{Backdrop, SetPass};
use super::sprites::Sheet;
use super::{Posed, clusters, screen_bounds};
use crate::content::image::Image;
use crate::content::model::{Alpha, Material, Model, Wrap};
use crate::geometry::rect::Rect;

pub const SAMPLES: u32 = 4;
/// A patch's sides are multiples of this, so that a walking actor can use the same few again.
const PATCH_STEP: f32 = 32.0;
const SPARE_PATCHES: usize = 12;
/// The fields of a model's `Vertex`.
const ATTRIBUTES: [wgpu::VertexAttribute; 6] = wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4, 4 => Uint32x4, 5 => Float32x4];

struct Mesh {
    /// Keeps alive the model whose address is the key.
    _model: Arc<Model>,
    parts: Vec<[wgpu::Buffer; 2]>,
    materials: Vec<[wgpu::BindGroup; 2]>,
}

pub struct Patch {
    /// In plate pixels.
    pub place: Rect,
    pub sheet: Sheet,
    samples: Texture,
    depth: Texture,
}

pub struct ActorPass {
    module: wgpu::ShaderModule,
    /// By whether the surface is solid and, if it has only one side, whether it is mirrored. Built on first use.
    pipelines: BTreeMap<(bool, Option<bool>), wgpu::RenderPipeline>,
    light_maps: LightMapPass,
    meshes: BTreeMap<*const Model, Mesh>,
    pub patches: Vec<Patch>,
    spare: Vec<Patch>,
}

impl ActorPass {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            module: shader!(gpu, "world", "actor"),
            pipelines: BTreeMap::new(),
            light_maps: LightMapPass::new(gpu),
            meshes: BTreeMap::new(),
            patches: Vec::new(),
            spare: Vec::new(),
        }
    }

    /// Replaces the patches.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        set: &SetPass,
        backdrop: &Backdrop,
        figures: &[Posed],
    ) {
        self.spare.append(&mut self.patches);
        let view = &backdrop.view;
        let (places, figures): (Vec<_>, Vec<_>) =
            figures.iter().filter_map(|posed| Some((screen_bounds(&view.camera, posed.points(), 1.0)?, posed))).unzip();
        let poses: Vec<_> = figures
            .iter()
            .enumerate()
            .map(|(index, posed)| self.light_maps.draw(gpu, encoder, backdrop, index, posed))
            .collect();
        for (area, members) in clusters(&places) {
            let patch = self.take_patch(gpu, area, view.camera.plate);
            let (scale, shift) = (
                view.camera.plate / patch.place.size(),
                (view.camera.plate - 2.0 * patch.place.center()) / patch.place.size(),
            );
            let crop = Mat4::from_translation(Vec3::new(shift.x, -shift.y, 0.0)) * Mat4::from_scale(scale.extend(1.0));
            let targets = Targets::new(&patch.samples.view, Some(wgpu::Color::TRANSPARENT));
            let targets = Targets {
                resolve: Some(&patch.sheet.texture),
                depth: Some(&patch.depth),
                clears_depth: true,
                clears_stencil: true,
                ..targets
            };
            let mut pass = targets.begin(encoder, "actors");
            pass.set_bind_group(
                0,
                &gpu.uniform("world", &world_uniform(view, backdrop.ambient, crop * view.camera.clip_from_world)),
                &[],
            );
            backdrop.draw_solids(&mut pass, &set.occluder);
            for is_solid in [true, false] {
                for &member in &members {
                    pass.set_bind_group(1, &poses[member], &[]);
                    self.draw_parts(gpu, &mut pass, figures[member], is_solid);
                }
            }
            self.patches.push(patch);
        }
        self.spare.drain(..self.spare.len().saturating_sub(SPARE_PATCHES));
    }

    fn draw_parts(&mut self, gpu: &Gpu, pass: &mut wgpu::RenderPass, posed: &Posed, is_solid: bool) {
        let model = &posed.figure.model.0;
        let mesh = self.meshes.entry(Arc::as_ptr(model)).or_insert_with(|| upload(gpu, model));
        for ((part, [vertices, indices]), &is_shown) in model.parts.iter().zip(&mesh.parts).zip(&*posed.figure.shown) {
            let material = &model.materials[part.material];
            if is_shown && (material.alpha == Alpha::Opaque) == is_solid {
                let is_mirrored = || posed.figure.palette[part.vertices[0].bindings[0] as usize].determinant() < 0.0;
                let kind = (is_solid, material.is_one_sided.then(is_mirrored));
                pass.set_pipeline(
                    self.pipelines
                        .entry(kind)
                        .or_insert_with(|| build(gpu, &self.module, &self.light_maps.layout, kind)),
                );
                pass.set_bind_group(2, &mesh.materials[part.material][0], &[]);
                pass.set_bind_group(3, &mesh.materials[part.material][1], &[]);
                let morphed = part
                    .morphed(&posed.figure.weights)
                    .map(|moved| gpu.buffer("morphed vertices", &moved, wgpu::BufferUsages::VERTEX));
                pass.set_vertex_buffer(0, morphed.as_ref().unwrap_or(vertices).slice(..));
                pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
                pass.draw_indexed(0..part.indices.len() as u32, 0, 0..1);
            }
        }
    }

    fn take_patch(&mut self, gpu: &Gpu, area: Rect, plate: Vec2) -> Patch {
        let place = Rect::at(area.min, ((area.size() / PATCH_STEP).ceil() * PATCH_STEP).min(plate));
        if let Some(index) = self.spare.iter().position(|patch| patch.place.size() == place.size()) {
            return Patch { place, ..self.spare.remove(index) };
        }
        let size = place.size().as_uvec2();
        Patch {
            place,
            sheet: Sheet::new(gpu, gpu.target("actor patch", size, COLOR, 1)),
            samples: gpu.target("actor samples", size, COLOR, SAMPLES),
            depth: gpu.target("actor depth", size, DEPTH, SAMPLES),
        }
    }
}

fn build(
    gpu: &Gpu,
    module: &wgpu::ShaderModule,
    pose: &wgpu::BindGroupLayout,
    (is_solid, is_mirrored): (bool, Option<bool>),
) -> wgpu::RenderPipeline {
    let groups = [&gpu.uniform_layout, pose, &gpu.texture_layout, &gpu.uniform_layout];
    let recipe = Recipe {
        depth: Some(depth_test(wgpu::CompareFunction::GreaterEqual, true)),
        samples: SAMPLES,
        blend: (!is_solid).then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        cull: is_mirrored.map(|is_mirrored| if is_mirrored { wgpu::Face::Front } else { wgpu::Face::Back }),
        ..Recipe::new(module, &groups, &ATTRIBUTES)
    };
    recipe.build(gpu, if is_solid { "solid" } else { "sheer" })
}

fn upload(gpu: &Gpu, model: &Arc<Model>) -> Mesh {
    let mut textures = BTreeMap::new();
    let white = Arc::new(Image::from_fn(UVec2::ONE, |_| [255; 4]));
    let material = |material: &Material| {
        let image = material.texture.as_ref().map_or(&white, |texture| &texture.image);
        let texture = textures
            .entry(Arc::as_ptr(image))
            .or_insert_with(|| gpu.upload("model texture", image, wgpu::TextureFormat::Rgba8UnormSrgb, true));
        let alpha = match material.alpha {
            Alpha::Opaque => Vec4::ZERO,
            Alpha::Mask(cutoff) => Vec4::X * cutoff,
            Alpha::Blend => Vec4::new(0.004, 1.0, 0.0, 0.0),
        };
        let sampler = material.texture.as_ref().map_or_else(|| gpu.crisp.clone(), |texture| sampler(gpu, texture));
        [gpu.sampled(texture, &sampler), gpu.uniform("material", &[material.glow, alpha])]
    };
    let part = |part: &crate::content::model::Part| {
        [
            gpu.buffer("model vertices", &part.vertices, wgpu::BufferUsages::VERTEX),
            gpu.buffer("model indices", &part.indices, wgpu::BufferUsages::INDEX),
        ]
    };
    Mesh {
        _model: model.clone(),
        parts: model.parts.iter().map(part).collect(),
        materials: model.materials.iter().map(material).collect(),
    }
}

fn sampler(gpu: &Gpu, texture: &crate::content::model::Texture) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = texture.wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
    });
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        label: Some("model sampler"),
        address_mode_u,
        address_mode_v,
        mag_filter: if texture.is_pixelated { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear },
        min_filter: wgpu::FilterMode::Linear,
        ..Default::default()
    })
}
