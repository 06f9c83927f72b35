//! Actors' shadows, as stencil volumes against the depth of the hidden geometry.
//!
//! A pixel is in shadow when the surface that it shows lies inside a volume. Counting the volumes'
//! faces *behind* that surface, back faces up and front faces down, leaves a number other than zero
//! exactly then, and does so even with the camera inside a volume, where counting the faces in
//! front would not. All volumes are counted before any pixel is marked, so overlapping shadows
//! darken once. Each is counted only where some of the set lies in its actor's beam, and without
//! the parts that are clear of the set's relief. The marks go into a mask, which is softened and
//! multiplies the picture by the backdrop's shade.

use glam::{Vec2, Vec3, Vec4};
use wgpu::{BlendComponent, BlendFactor, CompareFunction, StencilOperation};

use super::areas::{disjoint, screen_bounds};
use super::gpu::{Gpu, GpuTexture, MASK};
use super::pipeline::{PipelineSpec, Targets, depth_pass, shader, stencil_test};
use super::posing::Posed;
use super::set::{Backdrop, SetPass};
use super::volumes::{ShadowBounds, VolumeMesh, extrude};
use crate::frame::Frame;
use crate::geometry::beam::Beam;
use crate::geometry::rect::Rect;
use crate::geometry::silhouette::Volume;

/// Pixels that the softening in `shadow.wgsl` reaches.
const BLUR: f32 = 2.0;
/// How far a volume's outline may stray, in pixels where it falls.
const TOLERANCE: f32 = 0.5;

/// What a figure does to the first light.
pub struct Shadow {
    pub beam: Beam,
    pub volume: Volume,
    pub mesh: VolumeMesh,
    /// The part of the plate that it may darken.
    pub area: Option<Rect>,
}

impl Shadow {
    pub fn new(gpu: &Gpu, backdrop: &Backdrop, posed: &Posed) -> Self {
        let (camera, light) = (&backdrop.view.camera, backdrop.view.lights.first());
        let beam = posed.beam(light.map_or(Vec4::Y, |light| light.source()));
        let receivers = beam.receivers(&backdrop.triangles, camera);
        let least =
            |measure: &dyn Fn(Vec3) -> f32| receivers.iter().copied().map(measure).reduce(f32::min);
        let reach = ShadowBounds {
            gap: 0.0,
            floor: least(&|point| point.y).unwrap_or(backdrop.bounds[0].y),
            tolerance: TOLERANCE * least(&|point| beam.grain(point, camera)).unwrap_or(0.0),
        };
        let mut volume = extrude(
            &backdrop.view,
            backdrop.bounds,
            posed.parts.iter().map(|posed| (&posed.part.caster, &posed.welded[..])),
            reach,
        );
        let place = |points: &[Vec3]| screen_bounds(camera, points.iter().copied(), BLUR);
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

pub struct ShadowPass {
    mark: wgpu::RenderPipeline,
    /// With hard edges, and with soft ones.
    darken: [wgpu::RenderPipeline; 2],
    /// The parts of the plate that the mask holds shadows for. They do not overlap.
    pub areas: Vec<Rect>,
    /// Kept for F3.
    pub volumes: Vec<Volume>,
}

impl ShadowPass {
    pub fn new(gpu: &Gpu) -> Self {
        let module = shader!(gpu, "cover", "shadow");
        let on_mask = |depth| PipelineSpec {
            vertex: Some("cover"),
            format: Some(MASK),
            depth: Some(depth),
            ..PipelineSpec::new(&module, &[], &[])
        };
        let color = BlendComponent {
            src_factor: BlendFactor::Zero,
            dst_factor: BlendFactor::Src,
            operation: wgpu::BlendOperation::Add,
        };
        let groups = [&gpu.texture_layout, &gpu.texture_layout, &gpu.uniform_layout];
        Self {
            mark: on_mask(stencil_test(
                CompareFunction::Always,
                CompareFunction::NotEqual,
                StencilOperation::Zero,
            ))
            .build(gpu, "mark"),
            darken: [0.0, 1.0].map(|is_soft| {
                let blend = Some(wgpu::BlendState { color, alpha: color });
                PipelineSpec {
                    blend,
                    vertex: Some("frame"),
                    constants: &[("IS_SOFT", is_soft)],
                    ..PipelineSpec::new(&module, &groups, &[])
                }
                .build(gpu, "darken")
            }),
            areas: Vec::new(),
            volumes: Vec::new(),
        }
    }

    /// Fills the backdrop's mask.
    pub fn cast(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        set: &SetPass,
        backdrop: &Backdrop,
        figures: &[(Posed, Shadow)],
    ) {
        let (places, meshes): (Vec<_>, Vec<_>) =
            figures.iter().filter_map(|(_, shadow)| Some((shadow.area?, &shadow.mesh))).unzip();
        self.areas = disjoint(&places);
        if meshes.is_empty() {
            return;
        }
        let mut pass = depth_pass(encoder, "shadow volumes", &backdrop.depth, false);
        pass.set_pipeline(&set.volume);
        pass.set_bind_group(0, &backdrop.world, &[]);
        for (&place, mesh) in places.iter().zip(&meshes) {
            backdrop.scissor(&mut pass, place);
            mesh.draw(&mut pass);
        }
        drop(pass);
        let mask = Targets::new(&backdrop.mask.texture.view, Some(wgpu::Color::BLACK));
        let mut pass =
            Targets { depth: Some(&backdrop.depth), ..mask }.begin(encoder, "shadow mask");
        pass.set_pipeline(&self.mark);
        for &area in &self.areas {
            backdrop.scissor(&mut pass, area);
            pass.draw(0..3, 0..1);
        }
    }

    /// Darkens the screen within `damage`, and leaves the scissor at that.
    pub fn darken(
        &self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        canvas: &GpuTexture,
        backdrop: &Backdrop,
        frame: &Frame,
        damage: Rect,
    ) {
        let (Some((_, framing)), Some(actors)) = (frame.shot(), frame.actors()) else { return };
        // Rounded to the nearest pixel, areas that touch still neither overlap nor part.
        let on_screen = |area: &Rect| Rect {
            min: framing.point(area.min).round(),
            max: framing.point(area.max).round(),
        };
        let areas: Vec<_> =
            self.areas.iter().filter_map(|area| on_screen(area).intersection(damage)).collect();
        if areas.is_empty() {
            return;
        }
        pass.set_pipeline(&self.darken[usize::from(!actors.is_rough)]);
        pass.set_bind_group(
            0,
            if actors.is_rough { &backdrop.mask.crisp } else { &backdrop.mask.smooth },
            &[],
        );
        pass.set_bind_group(1, &backdrop.shade.crisp, &[]);
        let pixels = [framing.scroll, frame.size.as_vec2() / framing.zoom, Vec2::ONE, Vec2::ZERO];
        pass.set_bind_group(
            2,
            &gpu.uniform("framing", &pixels.map(|pair| pair / backdrop.view.camera.plate)),
            &[],
        );
        for area in areas {
            canvas.scissor(pass, area, frame.size.as_vec2());
            pass.draw(0..3, 0..1);
        }
        canvas.scissor(pass, damage, frame.size.as_vec2());
    }
}
