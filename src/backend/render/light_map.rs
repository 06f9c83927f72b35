//! What keeps a light off an actor, be it the set or the actor's own hat, and where the actor's
//! soft shadow falls.
//!
//! Volumes would do the first badly, since on a smooth-shaded figure their edges follow the facets,
//! and cannot do the second. So each figure gets a small map of depth as each light sees it. The
//! maps share a texture, since every pass has a cost of its own.

use bytemuck::Pod;
use glam::{UVec2, Vec3, Vec4};

use super::backdrop::Backdrop;
use super::bindings::{COMPARER, DEPTHS, FLOATS, UNIFORM};
use super::figure::Figure;
use super::gpu::{Gpu, GpuTexture};
use super::light_view::{MapUniform, SIDES, map_tolerance};
use super::lighting::MOST_MAPPED;
use super::meshes::{ATTRIBUTES, Meshes};
use super::pipeline::{PipelineSpec, Pipelines, depth_pass, depth_test, shader};
use super::set::{POSITIONS, draw_triangles};
use crate::geometry::silhouette::Caster;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// A figure's maps, by light.
pub struct FigureMaps {
    /// With the set in them, and with the figure alone.
    pub on_figure: [MapUniform; MOST_MAPPED],
    pub on_set: [MapUniform; MOST_MAPPED],
}

pub struct LightMapPass {
    module: wgpu::ShaderModule,
    /// By whether it cuts holes.
    pipelines: Pipelines<bool>,
    no_layout: wgpu::BindGroupLayout,
    /// For a uniform, and then the bindings of `light_map.wgsl`.
    pub layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    atlas: GpuTexture,
}

/// A map that is to be drawn: the figure's and the light's numbers, and whether the set is in it.
type Cell = (usize, usize, bool);

impl LightMapPass {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            module: shader!(gpu, "material", "caster"),
            pipelines: Pipelines::default(),
            no_layout: gpu.layout("nothing", &[]),
            layout: gpu.layout("light maps", &[UNIFORM, DEPTHS, COMPARER, FLOATS]),
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("light map"),
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                compare: Some(wgpu::CompareFunction::GreaterEqual),
                ..Default::default()
            }),
            atlas: gpu.target("light maps", UVec2::ONE, FORMAT, 1),
        }
    }

    /// Binds a uniform that holds some of the maps that were last drawn.
    pub fn group(&self, gpu: &Gpu, uniform: &impl Pod) -> wgpu::BindGroup {
        let (uniform, sampler) =
            (gpu.constants("figure", uniform), wgpu::BindingResource::Sampler(&self.sampler));
        let resources =
            [uniform.as_entire_binding(), self.atlas.binding(), sampler, self.atlas.binding()];
        gpu.group("light maps", &self.layout, &resources)
    }

    pub fn draw(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        (backdrop, meshes): (&Backdrop, &Meshes),
        figures: &[Figure],
        is_wanted: impl Fn(usize) -> bool,
    ) -> Vec<FigureMaps> {
        let mut cells: Vec<Cell> = Vec::new();
        for (number, figure) in figures.iter().enumerate() {
            for (light, view) in figure.light_views() {
                cells.push((number, light, true));
                if !view.blockers.is_empty() && figure.has_soft_shadow(backdrop, light) {
                    cells.push((number, light, false));
                }
            }
        }
        let empty = || FigureMaps {
            on_figure: [MapUniform::EMPTY; MOST_MAPPED],
            on_set: [MapUniform::EMPTY; MOST_MAPPED],
        };
        let mut maps: Vec<_> = figures.iter().map(|_| empty()).collect();
        let Some(last) = cells.len().checked_sub(1) else { return maps };

        let columns = (last as u32).isqrt() + 1;
        let side = backdrop.view.quality.pick(SIDES).min(gpu.fit(UVec2::splat(4096)).x / columns);
        if self.atlas.size.x != columns * side {
            self.atlas = gpu.target("light maps", UVec2::splat(columns * side), FORMAT, 1);
        }
        let mut pass = depth_pass(encoder, "light maps", &self.atlas, true);
        let wanted = (0..).zip(&cells).filter(|(_, (number, ..))| is_wanted(*number));
        for (index, &(number, light, has_set)) in wanted {
            let figure = &figures[number];
            let Some(view) = &figure.lights[light] else { continue };
            let cell = UVec2::new(index % columns, index / columns);
            let (corner, width) = ((cell * side).as_vec2(), side as f32);
            pass.set_viewport(corner.x, corner.y, width, width, 0.0, 1.0);
            pass.set_bind_group(0, &gpu.uniform("light", &view.clip_from_world), &[]);
            pass.set_pipeline(&self.pipeline(gpu, meshes, false));
            if has_set {
                draw_triangles(gpu, &mut pass, &view.blockers);
                maps[number].on_figure[light] = view.uniform(cell, columns, side);
            }
            if !has_set || view.blockers.is_empty() {
                maps[number].on_set[light] = view.uniform(cell, columns, side);
            }
            if light == 0 {
                figure.shadow.mesh.draw_near_cap(&mut pass);
            } else {
                let source = backdrop.lighting.lights[light].light.source();
                let metres = map_tolerance(&figure.posed, backdrop.view.quality);
                draw_facing(gpu, &mut pass, &figure.posed.outlines(metres), source);
            }
            self.draw_lace(gpu, &mut pass, meshes, figure);
        }
        maps
    }

    fn pipeline(&self, gpu: &Gpu, meshes: &Meshes, cuts_holes: bool) -> wgpu::RenderPipeline {
        self.pipelines.get(cuts_holes, || {
            let groups = [&gpu.uniform_layout, &self.no_layout, &self.no_layout, &meshes.layout];
            let (groups, attributes) = if cuts_holes {
                (&groups[..], &ATTRIBUTES[..2])
            } else {
                (&groups[..1], &POSITIONS[..])
            };
            PipelineSpec {
                depth: Some(wgpu::DepthStencilState {
                    format: FORMAT,
                    ..depth_test(wgpu::CompareFunction::Greater, true)
                }),
                format: None,
                discards: cuts_holes,
                vertex: Some(if cuts_holes { "lace" } else { "solid" }),
                ..PipelineSpec::new(&self.module, groups, attributes)
            }
            .build(gpu, "cut_holes")
        })
    }

    fn draw_lace(&self, gpu: &Gpu, pass: &mut wgpu::RenderPass, meshes: &Meshes, figure: &Figure) {
        let mesh = meshes.get(&figure.posed.figure.model.0);
        for (posed, surface) in figure.posed.parts.iter().zip(&figure.surfaces) {
            if posed.part().lace.is_empty() {
                continue;
            }
            let nothing = gpu.group("nothing", &self.no_layout, &[]);
            pass.set_pipeline(&self.pipeline(gpu, meshes, true));
            pass.set_bind_group(1, &nothing, &[]);
            pass.set_bind_group(2, &nothing, &[]);
            pass.set_bind_group(3, &mesh.materials[posed.part().material], &[]);
            pass.set_vertex_buffer(0, surface.slice(..));
            pass.set_vertex_buffer(1, mesh.parts[posed.index][0].slice(..));
            draw_indexed(gpu, pass, &posed.part().lace);
        }
    }
}

/// With whatever pipeline and vertices are set.
pub fn draw_indexed(gpu: &Gpu, pass: &mut wgpu::RenderPass, triangles: &[[u32; 3]]) {
    let indices = gpu.buffer("triangles", triangles, wgpu::BufferUsages::INDEX);
    pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
    pass.draw_indexed(0..3 * triangles.len() as u32, 0, 0..1);
}

fn draw_facing(
    gpu: &Gpu,
    pass: &mut wgpu::RenderPass,
    outlines: &[(&Caster, Vec<Vec3>)],
    source: Vec4,
) {
    let (mut positions, mut triangles) = (Vec::<Vec3>::new(), Vec::new());
    for (caster, points) in outlines {
        let first = positions.len() as u32;
        triangles.extend(caster.facing(points, source).map(|it| it.map(|index| first + index)));
        positions.extend(points);
    }
    pass.set_vertex_buffer(
        0,
        gpu.buffer("caster", &positions, wgpu::BufferUsages::VERTEX).slice(..),
    );
    draw_indexed(gpu, pass, &triangles);
}
