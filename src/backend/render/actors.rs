//! Draws actors into their patches, with the hidden geometry before them in the patch's depth.

use super::backdrop::Backdrop;
use super::figure::Figure;
use super::gpu::Gpu;
use super::light_map::{LightMapPass, draw_indexed};
use super::meshes::{ATTRIBUTES, Meshes};
use super::patches::{Patch, SAMPLES};
use super::pipeline::{PipelineSpec, Pipelines, Targets, depth_test, shader};
use super::posing::{PosedPart, nearness};
use super::set::{SetPass, draw_triangles};
use super::shadows::SHARP_TAPS;
use crate::content::material::Alpha;
use crate::frame::Quality;

/// A dull model with this many triangles may be lit at its vertices. At the least effort, any is.
const FINE_TRIANGLES: usize = 2000;
/// A surface that is smoother than this has highlights that could fall between its vertices, and
/// shows the room.
const DULL: f32 = 0.45;
const SOFT_TAPS: [u32; 3] = [0, 12, 28];

/// How much of the work is done at the vertices, by the names that `actor.wgsl` has for each.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shading {
    /// None.
    Coarse,
    /// The lighting.
    Fine,
    /// The lighting and the film.
    Plain,
}

/// What a pipeline is made for. The switches are those of `actor.wgsl`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Kind {
    samples: u32,
    shading: Shading,
    is_blended: bool,
    switches: [(&'static str, bool); 9],
    lights: usize,
    soft_lights: u32,
    soft_taps: u32,
    sharp_taps: u32,
}

/// The passes and caches that drawing an actor needs.
#[derive(Clone, Copy)]
pub struct ActorContext<'a> {
    pub gpu: &'a Gpu,
    pub backdrop: &'a Backdrop,
    pub set: &'a SetPass,
    pub light_maps: &'a LightMapPass,
    pub meshes: &'a Meshes,
}

/// A figure, what binds its `Surroundings`, and how many lights those have.
pub type LitFigure<'a> = (&'a Figure, wgpu::BindGroup, usize);

pub struct ActorPass {
    module: wgpu::ShaderModule,
    pipelines: Pipelines<Kind>,
    /// For hidden geometry, by a patch's samples.
    occluders: Pipelines<u32>,
}

impl Kind {
    fn new(
        backdrop: &Backdrop,
        patch: &Patch,
        (figure, _, lights): &LitFigure,
        posed: &PosedPart,
    ) -> Self {
        let (view, material) = (&backdrop.view, posed.material());
        let mapped = backdrop.lighting.lights[..backdrop.lighting.mapped].iter();
        let soft_lights =
            mapped.enumerate().map(|(index, light)| u32::from(light.is_large) << index).sum();
        let is_glossy = material.metallic > 0.1 || material.roughness < DULL || material.has_maps();
        let shows_no_loss =
            !is_glossy && figure.posed.figure.model.triangle_count() >= FINE_TRIANGLES;
        let is_rough = patch.textures.samples.is_none() && view.quality == Quality::Low;
        let is_fine = (*lights, soft_lights) == (1, 0)
            && !(material.has_maps() || material.is_unlit || material.is_blended())
            && posed.part().has_sound_normals
            && (shows_no_loss || is_rough);
        let is_smooth = patch.textures.samples.is_some();
        let is_solid = material.alpha == Alpha::Opaque && !material.is_blended();
        Self {
            samples: if is_smooth { SAMPLES } else { 1 },
            shading: match is_fine {
                true if is_rough && is_solid && material.texture.is_none() => Shading::Plain,
                true => Shading::Fine,
                false => Shading::Coarse,
            },
            is_blended: material.is_blended(),
            switches: [
                ("HAS_MAPS", material.has_maps()),
                ("IS_TEXTURED", material.texture.is_some()),
                ("IS_UNLIT", material.is_unlit),
                ("IS_SOLID", is_solid),
                ("IS_TWO_SIDED", !material.is_one_sided),
                ("IS_MIRRORED", posed.is_mirrored),
                ("REFLECTS", is_glossy && view.look.bake.is_some() && view.quality > Quality::Low),
                ("HAS_FILM", view.look.film.is_some()),
                ("HAS_DEPTH", backdrop.room.depth.is_some() && patch.plan.mirror.is_none()),
            ],
            lights: *lights,
            sharp_taps: if is_smooth { view.quality.pick(SHARP_TAPS) } else { 1 },
            soft_lights,
            soft_taps: if soft_lights == 0 { 0 } else { view.quality.pick(SOFT_TAPS) },
        }
    }

    fn has_maps(&self) -> bool {
        self.switches[0].1
    }
}

impl ActorPass {
    pub fn new(gpu: &Gpu) -> Self {
        let module = shader!(gpu, "world", "depth", "room", "light_map", "material", "actor");
        Self { module, pipelines: Pipelines::default(), occluders: Pipelines::default() }
    }

    pub fn draw(
        &self,
        context: ActorContext,
        encoder: &mut wgpu::CommandEncoder,
        patch: &Patch,
        figures: &[LitFigure],
    ) {
        let (ActorContext { gpu, backdrop, set, .. }, textures) = (context, &patch.textures);
        let color = textures.samples.as_ref().unwrap_or(&textures.sheet.texture);
        let targets = Targets {
            resolve: textures.samples.as_ref().map(|_| &textures.sheet.texture),
            depth: Some(&textures.depth),
            clears_depth: true,
            clears_stencil: true,
            ..Targets::new(&color.view, Some(wgpu::Color::TRANSPARENT))
        };
        let mut pass = targets.begin(encoder, "actors");
        let mut world =
            backdrop.uniform.aimed(patch.place.within(backdrop.plate()), color.size.as_vec2());
        let mut eye = backdrop.view.camera.eye();
        if let Some((_, reflection)) = patch.plan.mirror {
            (world, eye) = (world.mirrored(reflection), reflection * eye);
        }
        pass.set_bind_group(0, &gpu.uniform("world", &world), &[]);
        // A figure may reach far beyond a part that is mended.
        color.scissor(&mut pass, patch.plan.area.moved(-patch.place.min), patch.place.size());

        let members = || patch.plan.members.iter().map(|member| &figures[member.number]);
        if patch.plan.mirror.is_none() && backdrop.hiding > 0 {
            let samples = color.raw.sample_count();
            pass.set_pipeline(&self.occluders.get(samples, || set.occluder(gpu, samples)));
            for (Figure { posed, .. }, ..) in members() {
                let blockers = posed
                    .beam(eye)
                    .blockers(&backdrop.triangles[..backdrop.hiding], posed.radius / 50.0);
                draw_triangles(gpu, &mut pass, &blockers);
            }
        }

        // Solids go nearest first, to spare the pixels that they hide, and what blends goes nearest
        // last.
        let parts = |lit: &LitFigure| 0..lit.0.posed.parts.len();
        let all = members().flat_map(|lit| parts(lit).map(move |part| (lit, part)));
        let (mut blended, mut solid): (Vec<_>, Vec<_>) =
            all.partition(|(lit, part)| lit.0.posed.parts[*part].material().is_blended());
        let middle =
            |(lit, part): &(&LitFigure, usize)| nearness(eye, lit.0.posed.parts[*part].middle);
        solid.sort_by(|a, b| middle(b).total_cmp(&middle(a)));
        blended.sort_by(|a, b| middle(a).total_cmp(&middle(b)));

        pass.set_bind_group(1, &backdrop.room.group, &[]);
        for (lit, part) in solid.into_iter().chain(blended) {
            let (figure, surroundings, _) = lit;
            let (posed, mesh) =
                (&figure.posed.parts[part], context.meshes.get(&figure.posed.figure.model.0));
            let kind = Kind::new(backdrop, patch, lit, posed);
            pass.set_pipeline(&self.pipelines.get(kind, || self.build(context, kind)));
            pass.set_bind_group(2, surroundings, &[]);
            pass.set_bind_group(3, &mesh.materials[posed.part().material], &[]);
            pass.set_vertex_buffer(0, figure.surfaces[part].slice(..));
            for (slot, buffer) in
                (1..).zip(&mesh.parts[posed.index]).take(1 + usize::from(kind.has_maps()))
            {
                pass.set_vertex_buffer(slot, buffer.slice(..));
            }
            match patch.plan.mirror {
                Some(_) => draw_indexed(gpu, &mut pass, &figure.posed.seen_from(posed, eye)),
                None => draw_indexed(gpu, &mut pass, &posed.seen),
            }
        }
    }

    fn build(
        &self,
        ActorContext { gpu, set, light_maps, meshes, .. }: ActorContext,
        kind: Kind,
    ) -> wgpu::RenderPipeline {
        let groups = [&gpu.uniform_layout, &set.room_layout, &light_maps.layout, &meshes.layout];
        let numbers = [
            ("LIGHTS", kind.lights as f64),
            ("SOFT_LIGHTS", kind.soft_lights.into()),
            ("SOFT_TAPS", kind.soft_taps.into()),
            ("SHARP_TAPS", kind.sharp_taps.into()),
        ];
        let constants: Vec<_> = kind
            .switches
            .iter()
            .map(|&(name, is_on)| (name, is_on.into()))
            .chain(numbers)
            .collect();
        let (vertex, fragment) = match kind.shading {
            Shading::Plain => ("plain_vertex", "plain"),
            Shading::Fine => ("fine_vertex", "fine"),
            Shading::Coarse if kind.has_maps() => ("mapped_vertex", "coarse"),
            Shading::Coarse => ("coarse_vertex", "coarse"),
        };
        PipelineSpec {
            depth: Some(depth_test(wgpu::CompareFunction::GreaterEqual, !kind.is_blended)),
            samples: kind.samples,
            blend: kind.is_blended.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            vertex: Some(vertex),
            constants: &constants,
            ..PipelineSpec::new(
                &self.module,
                &groups,
                &ATTRIBUTES[..2 + usize::from(kind.has_maps())],
            )
        }
        .build(gpu, fragment)
    }
}
