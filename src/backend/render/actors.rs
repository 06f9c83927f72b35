//! Draws actors into small patches that are then laid on the picture.
//!
//! Anti-aliasing a whole screen for the few thousand pixels of an actor is what a software
//! rasteriser cannot afford. So actors who overlap on screen share a patch just large enough for
//! them, with the hidden geometry before them drawn into its depth.

use std::collections::BTreeMap;

use glam::{Mat4, Vec3};

use super::areas::{clusters, screen_bounds};
use super::gpu::{COLOR, DEPTH, Gpu, GpuTexture};
use super::light_map::LightMapPass;
use super::lighting::world_uniform;
use super::meshes::Meshes;
use super::pipeline::{PipelineSpec, Targets, depth_test, shader};
use super::posing::Posed;
use super::set::{Backdrop, POSITIONS, draw_triangles};
use super::shadows::Shadow;
use super::sprites::SpriteTexture;
use crate::content::model::Alpha;
use crate::geometry::rect::Rect;

const SAMPLES: u32 = 4;
/// A model with this many triangles is lit at its vertices.
const FINE_TRIANGLES: usize = 2000;
const SPARE_PATCHES: usize = 4;
/// A posed part's surface, and a mesh's looks.
const ATTRIBUTES: [&[wgpu::VertexAttribute]; 2] = [
    &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3],
    &wgpu::vertex_attr_array![2 => Float32x2, 3 => Float32x4],
];

pub struct Patch {
    /// In plate pixels: where the whole sheet goes, and the part of that with something in it.
    pub place: Rect,
    pub area: Rect,
    pub sheet: SpriteTexture,
    depth: GpuTexture,
    samples: Option<GpuTexture>,
}

/// What a pipeline is made for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PipelineKey {
    is_rough: bool,
    is_fine: bool,
    is_solid: bool,
    is_textured: bool,
    glows: bool,
    /// None for a surface with two sides.
    is_mirrored: Option<bool>,
    lights: usize,
}

pub struct ActorPass {
    module: wgpu::ShaderModule,
    /// Built on first use.
    pipelines: BTreeMap<PipelineKey, wgpu::RenderPipeline>,
    /// For hidden geometry, in smooth patches and in rough ones.
    occluders: [wgpu::RenderPipeline; 2],
    /// The most that a view has, so that no pipeline is built twice.
    pub lights: usize,
    light_maps: LightMapPass,
    meshes: Meshes,
    pub patches: Vec<Patch>,
    spare: Vec<Patch>,
}

impl ActorPass {
    pub fn new(gpu: &Gpu) -> Self {
        let (module, groups) = (shader!(gpu, "world", "set"), [&gpu.uniform_layout]);
        let depth = Some(depth_test(wgpu::CompareFunction::Greater, true));
        let unseen = PipelineSpec {
            depth,
            writes_color: false,
            ..PipelineSpec::new(&module, &groups, &POSITIONS)
        };
        Self {
            module: shader!(gpu, "world", "actor"),
            pipelines: BTreeMap::new(),
            occluders: [SAMPLES, 1]
                .map(|samples| PipelineSpec { samples, ..unseen.clone() }.build(gpu, "nothing")),
            lights: 0,
            light_maps: LightMapPass::new(gpu),
            meshes: Meshes::default(),
            patches: Vec::new(),
            spare: Vec::new(),
        }
    }

    /// Replaces the patches.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        backdrop: &Backdrop,
        figures: &[(Posed, Shadow)],
        is_rough: bool,
    ) {
        self.spare.append(&mut self.patches);
        let (view, camera) = (&backdrop.view, &backdrop.view.camera);
        self.lights = self.lights.max(view.lights.len());
        let (places, figures): (Vec<_>, Vec<_>) = figures
            .iter()
            .filter_map(|both| Some((screen_bounds(camera, both.0.points(), 1.0)?, both)))
            .unzip();
        let light_maps = self.light_maps.draw(gpu, encoder, backdrop, &figures);
        for (area, mut members) in clusters(&places) {
            let patch = self.take_patch(gpu, area, is_rough);
            let (scale, shift) = (
                camera.plate / patch.place.size(),
                (camera.plate - 2.0 * patch.place.center()) / patch.place.size(),
            );
            let crop = Mat4::from_translation(Vec3::new(shift.x, -shift.y, 0.0))
                * Mat4::from_scale(scale.extend(1.0));
            let targets = Targets::new(
                &patch.samples.as_ref().unwrap_or(&patch.sheet.texture).view,
                Some(wgpu::Color::TRANSPARENT),
            );
            let targets = Targets {
                resolve: patch.samples.as_ref().map(|_| &patch.sheet.texture),
                depth: Some(&patch.depth),
                clears_depth: true,
                clears_stencil: true,
                ..targets
            };
            let mut pass = targets.begin(encoder, "actors");
            let world = world_uniform(view, backdrop.ambient, crop * camera.clip_from_world);
            pass.set_bind_group(0, &gpu.uniform("world", &world), &[]);
            pass.set_pipeline(&self.occluders[usize::from(is_rough)]);
            for posed in members.iter().map(|&member| &figures[member].0) {
                let blockers =
                    posed.beam(camera.eye()).blockers(&backdrop.triangles, posed.radius / 50.0);
                draw_triangles(gpu, &mut pass, &blockers);
            }
            let depth = |member: &usize| figures[*member].0.center.dot(camera.forward());
            members.sort_by(|a, b| depth(b).total_cmp(&depth(a)));
            for is_solid in [true, false] {
                // Solids go nearest first, to spare the pixels that they hide, and what blends goes
                // nearest last.
                members.reverse();
                for &member in &members {
                    pass.set_bind_group(1, &light_maps[member], &[]);
                    self.draw_parts(gpu, &mut pass, &figures[member].0, is_solid, is_rough);
                }
            }
            self.patches.push(patch);
        }
        self.spare.drain(..self.spare.len().saturating_sub(SPARE_PATCHES));
    }

    fn draw_parts(
        &mut self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        posed: &Posed,
        is_solid: bool,
        is_rough: bool,
    ) {
        let model = &posed.figure.model.0;
        let (mesh, is_fine) =
            (self.meshes.get(gpu, model), model.triangle_count() >= FINE_TRIANGLES);
        for posed_part in &posed.parts {
            let (part, looks) = (posed_part.part, &mesh.parts[posed_part.index]);
            let material = &model.materials[part.material];
            if (material.alpha == Alpha::Opaque) == is_solid {
                let kind = PipelineKey {
                    is_rough,
                    is_fine: part.has_sound_normals && is_fine,
                    is_solid,
                    is_textured: material.texture.is_some(),
                    glows: material.glow.truncate() != Vec3::ZERO,
                    is_mirrored: posed_part.is_mirrored,
                    lights: self.lights,
                };
                let build = || build(gpu, &self.module, &self.light_maps.layout, kind);
                pass.set_pipeline(self.pipelines.entry(kind).or_insert_with(build));
                pass.set_bind_group(2, &mesh.materials[part.material][0], &[]);
                pass.set_bind_group(3, &mesh.materials[part.material][1], &[]);
                let surface =
                    gpu.buffer("posed vertices", &posed_part.surface, wgpu::BufferUsages::VERTEX);
                pass.set_vertex_buffer(0, surface.slice(..));
                pass.set_vertex_buffer(1, looks.slice(..));
                let indices =
                    gpu.buffer("seen triangles", &posed_part.seen, wgpu::BufferUsages::INDEX);
                pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
                pass.draw_indexed(0..3 * posed_part.seen.len() as u32, 0, 0..1);
            }
        }
    }

    fn take_patch(&mut self, gpu: &Gpu, area: Rect, is_rough: bool) -> Patch {
        // Sides come in four steps to a doubling, so that a walking actor can use the same few
        // patches again.
        let side = |least: u32| least.next_multiple_of((least.next_power_of_two() / 8).max(32));
        let size = area.size().as_uvec2().map(side);
        let (place, size) = (Rect::at(area.min, size.as_vec2()), gpu.fit(size));
        let fits = |patch: &Patch| patch.depth.size == size && patch.samples.is_none() == is_rough;
        if let Some(index) = self.spare.iter().position(fits) {
            return Patch { place, area, ..self.spare.remove(index) };
        }
        Patch {
            place,
            area,
            sheet: SpriteTexture::new(gpu, gpu.target("actor patch", size, COLOR, 1)),
            depth: gpu.target("actor depth", size, DEPTH, if is_rough { 1 } else { SAMPLES }),
            samples: (!is_rough).then(|| gpu.target("actor samples", size, COLOR, SAMPLES)),
        }
    }
}

fn build(
    gpu: &Gpu,
    module: &wgpu::ShaderModule,
    light_map: &wgpu::BindGroupLayout,
    kind: PipelineKey,
) -> wgpu::RenderPipeline {
    let groups = [&gpu.uniform_layout, light_map, &gpu.texture_layout, &gpu.uniform_layout];
    let switches = [
        ("IS_TEXTURED", kind.is_textured),
        ("IS_SOLID", kind.is_solid),
        ("IS_TWO_SIDED", kind.is_mirrored.is_none()),
        ("IS_SOFT", !kind.is_rough),
        ("IS_MIRRORED", kind.is_mirrored == Some(true)),
        ("GLOWS", kind.glows),
    ];
    let switches = switches.map(|(name, is_on)| (name, f64::from(is_on)));
    let constants = [&switches[..], &[("LIGHTS", kind.lights as f64)]].concat();
    let recipe = PipelineSpec {
        depth: Some(depth_test(wgpu::CompareFunction::GreaterEqual, true)),
        samples: if kind.is_rough { 1 } else { SAMPLES },
        blend: (!kind.is_solid).then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        cull: kind
            .is_mirrored
            .map(|is_mirrored| if is_mirrored { wgpu::Face::Front } else { wgpu::Face::Back }),
        vertex: Some(if kind.is_fine { "fine_vertex" } else { "coarse_vertex" }),
        constants: &constants,
        ..PipelineSpec::new(module, &groups, &ATTRIBUTES)
    };
    recipe.build(gpu, if kind.is_fine { "fine" } else { "coarse" })
}
