//! Actors' shadows, as stencil volumes against the depth of the hidden geometry.
//!
//! A pixel is in shadow when the surface that it shows lies inside a volume. Counting the volumes'
//! faces *behind* that surface, back faces up and front faces down, leaves a number other than zero
//! exactly then, and does so even with the camera inside a volume, where counting the faces in
//! front would not. All volumes are counted before any pixel is marked, so overlapping shadows
//! darken once. Each is counted only where some of the set lies in its actor's beam, and without
//! the parts that are clear of the set's relief. The marks go into a mask, which is softened and
//! takes the key light's share from the picture, as the penumbrae take the rest.

use glam::{Vec2, Vec3};
use wgpu::{BlendFactor, BlendOperation};

use super::areas::{disjoint, screen_bounds};
use super::backdrop::Backdrop;
use super::gpu::{Gpu, GpuTexture};
use super::light_view::map_tolerance;
use super::pipeline::{PipelineSpec, Pipelines, blend, shader};
use super::posing::Posed;
use super::surfaces::Surfaces;
use super::volumes::{ShadowBounds, VolumeMesh, extrude};
use crate::frame::{Frame, Quality};
use crate::geometry::beam::Beam;
use crate::geometry::rect::Rect;
use crate::geometry::silhouette::Volume;

/// The mask's pixels that the softening in `shadow.wgsl` reaches.
const BLUR: f32 = 2.0;
/// For each quality, the taps that smooth the edge of a small light's shadow.
pub const SHARP_TAPS: [u32; 3] = [1, 2, 4];
/// For each quality, how far a volume's outline may stray, in the mask's pixels where it falls.
const TOLERANCE: [f32; 3] = [0.9, 0.5, 0.5];
/// The same for the mesh that it is made from.
const CASTER_TOLERANCE: [f32; 3] = [0.8, 0.8, 0.4];

/// What a figure does to the key light.
pub struct Shadow {
    pub beam: Beam,
    pub volume: Volume,
    pub mesh: VolumeMesh,
    /// The part of the plate that it may darken.
    pub area: Option<Rect>,
}

impl Shadow {
    pub fn new(gpu: &Gpu, backdrop: &Backdrop, posed: &Posed) -> Self {
        let (camera, light) = (&backdrop.view.camera, &backdrop.lighting.key().light);
        let beam = posed.beam(light.source());
        let shaded = if posed.figure.casts_shadow { &backdrop.triangles[..] } else { &[] };
        let receivers = beam.receivers(shaded, camera);
        let least =
            |measure: &dyn Fn(Vec3) -> f32| receivers.iter().copied().map(measure).reduce(f32::min);
        let grain = least(&|point| beam.grain(point, camera) * backdrop.grain());
        let reach = ShadowBounds {
            gap: 0.0,
            floor: least(&|point| point.y).unwrap_or(backdrop.bounds[0].y),
            tolerance: backdrop.view.quality.pick(TOLERANCE) * grain.unwrap_or(0.0),
        };
        // Its near cap is also what the light map has of it.
        let (quality, distance) = (backdrop.view.quality, light.line_from(posed.center).length());
        let on_set = grain.map_or(f32::MAX, |grain| grain * distance);
        let metres = (on_set * quality.pick(CASTER_TOLERANCE)).min(map_tolerance(posed, quality));
        let outlines = if light.casts_shadows { posed.outlines(metres) } else { Vec::new() };
        let casters = outlines.iter().map(|(caster, positions)| (*caster, &positions[..]));
        let mut volume = extrude(light.source(), backdrop.bounds, casters, reach);
        let place = |points: &[Vec3]| {
            screen_bounds(camera, points.iter().copied(), BLUR * backdrop.grain())
        };
        let area = place(&receivers).and_then(|area| area.intersection(place(&volume.vertices)?));
        let counted = area.map(|area| backdrop.relief.trim(&mut volume, area)).unwrap_or_default();
        Self {
            beam,
            mesh: VolumeMesh::new(gpu, &volume.vertices, &volume.near_cap, &counted),
            volume,
            area,
        }
    }
}

/// How a part of the plate is changed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    /// With so many taps of the mask, and perhaps by the penumbrae.
    Darken { taps: u32, has_penumbrae: bool },
    /// In one pass or in two, each of which can at most double the picture.
    Brighten { passes: usize },
}

pub struct ShadowPass {
    module: wgpu::ShaderModule,
    changes: Pipelines<Change>,
    /// The parts of the plate that shadows and carried lights change, in the order that they do.
    /// No pixel is darkened twice.
    areas: Vec<(Rect, Change)>,
}

impl ShadowPass {
    pub fn new(gpu: &Gpu) -> Self {
        let module = shader!(gpu, "cover", "shadow");
        Self { module, changes: Pipelines::default(), areas: Vec::new() }
    }

    /// Says where the picture is to be changed: by the stencil, by the penumbrae, and by carried
    /// lights.
    pub fn plan(&mut self, [hard, soft, lit]: [&[Rect]; 3], quality: Quality, is_rough: bool) {
        let taps = if is_rough { 1 } else { quality.pick(SHARP_TAPS) };
        let meets = |places: &[Rect], piece: Rect| {
            places.iter().any(|place| place.intersection(piece).is_some())
        };
        let darken = |piece: Rect| {
            let taps = if meets(hard, piece) { taps } else { 0 };
            (piece, Change::Darken { taps, has_penumbrae: meets(soft, piece) })
        };
        self.areas = disjoint(&[soft, hard].concat()).into_iter().map(darken).collect();
        let passes = quality.pick([1, 2, 2]);
        let brighten = |piece| std::iter::repeat_n((piece, Change::Brighten { passes }), passes);
        self.areas.extend(disjoint(lit).into_iter().flat_map(brighten));
    }

    fn build(&self, gpu: &Gpu, change: Change) -> wgpu::RenderPipeline {
        let groups =
            [&gpu.texture_layout, &gpu.texture_layout, &gpu.uniform_layout, &gpu.texture_layout];
        let recipe =
            PipelineSpec { vertex: Some("frame"), ..PipelineSpec::new(&self.module, &groups, &[]) };
        match change {
            Change::Darken { taps, has_penumbrae } => PipelineSpec {
                blend: blend(BlendFactor::Zero, BlendOperation::Add, BlendFactor::Src),
                constants: &[("TAPS", taps.into()), ("HAS_PENUMBRAE", has_penumbrae.into())],
                ..recipe
            }
            .build(gpu, "darken"),
            Change::Brighten { passes } => PipelineSpec {
                constants: &[("IS_ONE_PASS", (passes == 1).into())],
                blend: blend(BlendFactor::Dst, BlendOperation::Add, BlendFactor::One),
                ..recipe
            }
            .build(gpu, "brighten"),
        }
    }

    /// Changes the screen within `damage`.
    pub fn apply(
        &self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        canvas: &GpuTexture,
        (backdrop, surfaces): (&Backdrop, Option<&Surfaces>),
        frame: &Frame,
        damage: Rect,
    ) {
        let Some((_, framing)) = frame.shot() else { return };
        let (screen, mut is_bound) = (frame.size.as_vec2(), false);
        for &(area, change) in &self.areas {
            // Rounded to the nearest pixel, areas that touch still neither overlap nor part.
            let area =
                Rect { min: framing.point(area.min).round(), max: framing.point(area.max).round() };
            let Some(area) = area.intersection(damage) else { continue };
            if !std::mem::replace(&mut is_bound, true) {
                let pixels = [
                    framing.scroll,
                    screen / framing.zoom,
                    Vec2::splat(backdrop.grain()),
                    Vec2::ZERO,
                ];
                let uniform = pixels.map(|pair| pair / backdrop.view.camera.plate);
                pass.set_bind_group(1, &backdrop.shade.crisp, &[]);
                pass.set_bind_group(2, &gpu.uniform("framing", &uniform), &[]);
            }
            let is_rough =
                matches!(change, Change::Darken { taps: 1, .. }) && backdrop.grain() == 1.0;
            let coarse = surfaces.map(|it| {
                if matches!(change, Change::Brighten { .. }) { &it.added } else { &it.taken }
            });
            pass.set_pipeline(&self.changes.get(change, || self.build(gpu, change)));
            pass.set_bind_group(
                0,
                if is_rough { &backdrop.mask.crisp } else { &backdrop.mask.smooth },
                &[],
            );
            pass.set_bind_group(3, &coarse.unwrap_or(&backdrop.mask).smooth, &[]);
            canvas.scissor(pass, area, screen);
            pass.draw(0..3, 0..1);
        }
    }
}
