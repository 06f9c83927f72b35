//! All that actors do to the light on the set, but for the key light's stencil shadow: its
//! penumbra, the other lights' shadows, the ambient light that they keep away, and the lights that
//! they carry. All of it is smooth, so it is drawn on the coarse grid of `surfaces.rs`.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4};
use wgpu::{BlendFactor, BlendOperation};

use super::areas::screen_bounds;
use super::backdrop::Backdrop;
use super::bounce::{self, DarkPatch, MOST_PATCHES};
use super::figure::Figure;
use super::gpu::Gpu;
use super::light_map::{FigureMaps, LightMapPass};
use super::light_view::MapUniform;
use super::lighting::MOST_MAPPED;
use super::pipeline::{PipelineSpec, Pipelines, Targets, blend, shader};
use super::set::SetPass;
use super::surfaces::Surfaces;
use super::world::LightUniform;
use crate::content::shading::MOST_BLOBS;
use crate::frame::Glow;
use crate::geometry::beam::seen_in_ball;
use crate::geometry::rect::Rect;

const TAPS: [u32; 3] = [8, 20, 40];

/// The `Figure` of `penumbra.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct FigureUniform {
    maps: [MapUniform; MOST_MAPPED],
    blobs: [Mat4; MOST_BLOBS / 4],
    middle: Vec3,
    reach: f32,
    absorbed: Vec3,
    has_lace: f32,
    gradient: Vec4,
    pixel: Vec4,
    patches: [[Vec4; 3]; MOST_PATCHES],
}

/// What a pipeline is made for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Kind {
    lights: usize,
    skips_key: bool,
    is_measured: bool,
    has_film: bool,
    taps: u32,
}

pub struct PenumbraPass {
    module: wgpu::ShaderModule,
    takes: Pipelines<Kind>,
    /// By whether there is a film.
    adds: Pipelines<bool>,
    soften: wgpu::RenderPipeline,
}

/// The part of the plate that a carried light may brighten.
pub fn glow_area(backdrop: &Backdrop, glow: &Glow) -> Option<Rect> {
    let camera = &backdrop.view.camera;
    let corners = seen_in_ball(&backdrop.triangles, glow.position, glow.range, camera);
    screen_bounds(camera, corners.into_iter(), 0.0)
}

impl FigureUniform {
    /// `step` is the plate's pixels to each of the grid's.
    fn new(backdrop: &Backdrop, figure: &Figure, maps: &FigureMaps, step: f32) -> Self {
        let mut blobs = [Vec4::ZERO; MOST_BLOBS];
        for (slot, blob) in blobs.iter_mut().zip(figure.posed.blobs()) {
            *slot = blob;
        }
        let (terms, camera) = (figure.ambient[0].1.0.map(Vec3::element_sum), &backdrop.view.camera);
        let gradient = Vec3::new(terms[1], terms[2], terms[3]) / terms[0].max(1e-9);
        let [at_lens, a_metre_on] = [0.0, 1.0].map(|depth| camera.pixel_size(depth) * step);
        Self {
            maps: maps.on_set,
            blobs: std::array::from_fn(|index| {
                let [a, b, c, d] = blobs.as_chunks().0[index];
                Mat4::from_cols(a, b, c, d).transpose()
            }),
            middle: figure.posed.center,
            reach: figure.reach.max(1e-3).powi(-2),
            absorbed: bounce::absorbed(
                backdrop,
                &figure.posed,
                figure.light_views(),
                figure.ambient[0].1,
            ),
            has_lace: figure.posed.has_lace().into(),
            gradient: gradient.clamp_length_max(1.0).extend(0.0),
            pixel: Vec4::new(a_metre_on - at_lens, at_lens, 0.0, 0.0),
            patches: std::array::from_fn(|index| match figure.dark_patches.get(index) {
                Some(&DarkPatch { position, normal, area, light, .. }) => {
                    [position.extend(area), normal.extend(0.0), light.extend(0.0)]
                }
                None => [Vec4::ZERO; 3],
            }),
        }
    }
}

impl PenumbraPass {
    pub fn new(gpu: &Gpu) -> Self {
        let module = shader!(gpu, "cover", "world", "room", "light_map", "surfaces", "penumbra");
        let soften = PipelineSpec {
            vertex: Some("cover"),
            ..PipelineSpec::new(&shader!(gpu, "cover", "shadow"), &[&gpu.texture_layout], &[])
        }
        .build(gpu, "soften");
        Self { module, takes: Pipelines::default(), adds: Pipelines::default(), soften }
    }

    /// The plate's pixels to each of the grid's.
    fn step(backdrop: &Backdrop, surfaces: &Surfaces) -> f32 {
        (backdrop.view.camera.plate / surfaces.taken.texture.size.as_vec2()).max_element()
    }

    /// What is drawn on the grid within an area reaches this part of the plate, once it is filtered.
    pub fn reach(backdrop: &Backdrop, surfaces: &Surfaces, area: Rect) -> Option<Rect> {
        area.grown(3.0 * Self::step(backdrop, surfaces)).intersection(backdrop.plate())
    }

    fn scissor(pass: &mut wgpu::RenderPass, backdrop: &Backdrop, surfaces: &Surfaces, area: Rect) {
        let size = surfaces.taken.texture.size.as_vec2();
        let area = area.scaled(size / backdrop.view.camera.plate).grown(0.0);
        super::gpu::scissor(
            pass,
            area.intersection(Rect::sized(size)).unwrap_or(Rect::sized(Vec2::ONE)),
        );
    }

    /// Fills `surfaces.taken`. Where two figures' shadows meet, the darker counts.
    pub fn take<'a>(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        (set, light_maps): (&SetPass, &LightMapPass),
        (backdrop, surfaces): (&Backdrop, &Surfaces),
        figures: impl Iterator<Item = (&'a Figure, &'a FigureMaps)> + Clone,
    ) {
        let clear = Some(wgpu::Color::TRANSPARENT);
        let has_taps = figures
            .clone()
            .any(|(figure, _)| figure.has_soft_shadow(backdrop, backdrop.lighting.mapped - 1));
        let first = if has_taps { &surfaces.unsoftened } else { &surfaces.taken };
        let mut pass = Targets::new(&first.texture.view, clear).begin(encoder, "penumbrae");
        pass.set_bind_group(0, &surfaces.world, &[]);
        pass.set_bind_group(1, &backdrop.room.group, &[]);
        pass.set_bind_group(3, &surfaces.with_shade, &[]);
        for (figure, maps) in figures.clone() {
            let Some(area) = figure.soft_area else { continue };
            let kind = Kind {
                lights: backdrop.lighting.mapped,
                skips_key: !figure.has_soft_shadow(backdrop, 0),
                is_measured: backdrop.view.look.has_soft_shadows,
                has_film: backdrop.view.look.film.is_some(),
                taps: backdrop.view.quality.pick(TAPS),
            };
            let build = || {
                let groups = [
                    &gpu.uniform_layout,
                    &set.room_layout,
                    &light_maps.layout,
                    &set.surfaces_layout,
                ];
                PipelineSpec {
                    blend: blend(BlendFactor::One, BlendOperation::Max, BlendFactor::One),
                    constants: &[
                        ("LIGHTS", kind.lights as f64),
                        ("SKIPS_KEY", kind.skips_key.into()),
                        ("IS_MEASURED", kind.is_measured.into()),
                        ("HAS_FILM", kind.has_film.into()),
                        ("TAPS", kind.taps.into()),
                    ],
                    ..PipelineSpec::new(&self.module, &groups, &[])
                }
                .build(gpu, "take")
            };
            let uniform =
                FigureUniform::new(backdrop, figure, maps, Self::step(backdrop, surfaces));
            pass.set_pipeline(&self.takes.get(kind, build));
            pass.set_bind_group(2, &light_maps.group(gpu, &uniform), &[]);
            Self::scissor(&mut pass, backdrop, surfaces, area);
            pass.draw(0..3, 0..1);
        }
        drop(pass);

        if has_taps {
            let mut pass =
                Targets::new(&surfaces.taken.texture.view, clear).begin(encoder, "soften");
            pass.set_pipeline(&self.soften);
            pass.set_bind_group(0, &first.smooth, &[]);
            for area in figures.filter_map(|(figure, _)| figure.soft_area) {
                Self::scissor(&mut pass, backdrop, surfaces, area);
                pass.draw(0..3, 0..1);
            }
        }
    }

    /// Fills `surfaces.added`. Each light comes with its `glow_area`.
    pub fn add(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        set: &SetPass,
        (backdrop, surfaces): (&Backdrop, &Surfaces),
        glows: &[(&Glow, Rect)],
    ) {
        let has_film = backdrop.view.look.film.is_some();
        let build = || {
            let groups =
                [&gpu.uniform_layout, &set.room_layout, &gpu.uniform_layout, &set.surfaces_layout];
            PipelineSpec {
                blend: blend(BlendFactor::One, BlendOperation::Add, BlendFactor::One),
                constants: &[("HAS_FILM", has_film.into())],
                ..PipelineSpec::new(&self.module, &groups, &[])
            }
            .build(gpu, "add_light")
        };
        let mut pass = Targets::new(&surfaces.added.texture.view, Some(wgpu::Color::TRANSPARENT))
            .begin(encoder, "carried lights");
        pass.set_pipeline(&self.adds.get(has_film, build));
        pass.set_bind_group(0, &surfaces.world, &[]);
        pass.set_bind_group(1, &backdrop.room.group, &[]);
        pass.set_bind_group(3, &surfaces.with_shade, &[]);
        for &(glow, area) in glows {
            pass.set_bind_group(
                2,
                &gpu.uniform(
                    "carried light",
                    &LightUniform::of_glow(glow, backdrop.view.look.gain),
                ),
                &[],
            );
            Self::scissor(&mut pass, backdrop, surfaces, area);
            pass.draw(0..3, 0..1);
        }
    }
}
