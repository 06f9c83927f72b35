//! All that is worked out for one figure before anything is drawn: its pose, its shadows and the
//! light around it. Figures are apart in this, so they can be worked on side by side, and one that
//! keeps its pose keeps all of it.

use glam::Vec3;

use super::areas::screen_bounds;
use super::backdrop::Backdrop;
use super::bounce::{DarkPatch, dark_patches};
use super::gpu::Gpu;
use super::light_view::LightView;
use super::lighting::{ShotLight, exposure};
use super::posing::{Posed, pose_all};
use super::shadows::Shadow;
use crate::content::bake::Irradiance;
use crate::content::light::Light;
use crate::frame::{Glow, PosedModel, Quality};
use crate::geometry::beam::seen_in_ball;
use crate::geometry::rect::Rect;

/// How far a figure keeps ambient light off the set: some of its radius from its middle, and then so
/// many times the radius of a ball with the same outline. A thin one hides less, and reaches less far.
const AMBIENT_REACH: [f32; 3] = [0.0, 2.6, 3.4];
/// The share of that beyond which what is left of it fades below a level of the picture.
const NOTICED: f32 = 0.94;
/// For each quality, how far its surface may stray from the model's, in the canvas's pixels.
const SURFACE_TOLERANCE: [f32; 3] = [1.2, 0.6, 0.2];
/// The shares of its height at which its ambient light is taken.
const HEIGHTS: [f32; 2] = [0.2, 0.8];

pub struct Figure {
    pub posed: Posed,
    /// No other pose in this view has the same.
    pub serial: u64,
    /// The pictures for which it has been still.
    pub age: u32,
    /// The part of the plate that it covers.
    pub area: Option<Rect>,
    /// The vertices of each of its parts.
    pub surfaces: Vec<wgpu::Buffer>,
    /// From the key light.
    pub shadow: Shadow,
    /// For each light that has shadows of its own.
    pub lights: Vec<Option<LightView>>,
    /// Two points up its middle, and the light there that has no shadows of its own.
    pub ambient: [(Vec3, Irradiance); 2],
    pub dark_patches: Vec<DarkPatch>,
    /// Metres from its middle within which it keeps ambient light off the set.
    pub reach: f32,
    /// The part of the plate that all but its stencil shadow may darken.
    pub soft_area: Option<Rect>,
}

/// The figures of one view.
#[derive(Default)]
pub struct Figures {
    pub all: Vec<Figure>,
    /// What they were made for.
    pixel: f32,
    count: u64,
}

impl Figures {
    /// Poses those that have moved, and gives the figures that are no more.
    pub fn update(
        &mut self,
        gpu: &Gpu,
        backdrop: &Backdrop,
        models: &[PosedModel],
        pixel: f32,
    ) -> Vec<Figure> {
        let mut gone = std::mem::take(&mut self.all);
        let is_alike = std::mem::replace(&mut self.pixel, pixel) == pixel;
        let keep = |model: &PosedModel| {
            let index = gone.iter().position(|old| is_alike && old.posed.figure == *model)?;
            let old = gone.remove(index);
            Some(Figure { age: old.age.saturating_add(1), ..old })
        };
        let kept: Vec<_> = models.iter().map(keep).collect();
        let moved = models.iter().zip(&kept).filter(|(_, kept)| kept.is_none());
        let moved: Vec<_> = moved.map(|(model, _)| model).collect();
        let fresh = pose_all(&moved, |model| Figure::new(gpu, backdrop, model, pixel));
        let mut fresh = fresh.into_iter().map(|figure| {
            self.count += 1;
            Figure { serial: self.count, ..figure }
        });
        self.all = kept.into_iter().filter_map(|kept| kept.or_else(|| fresh.next())).collect();
        gone
    }
}

impl Figure {
    /// `pixel` is the size on the plate of one of the canvas's.
    fn new(gpu: &Gpu, backdrop: &Backdrop, model: &PosedModel, pixel: f32) -> Self {
        let (view, lighting) = (&backdrop.view, &backdrop.lighting);
        let posed = Posed::new(model, &view.camera, pixel * view.quality.pick(SURFACE_TOLERANCE));
        let shadow = Shadow::new(gpu, backdrop, &posed);
        let light_view = |(index, light): (usize, &ShotLight)| {
            let beam =
                if index == 0 { shadow.beam.clone() } else { posed.beam(light.light.source()) };
            LightView::new(backdrop, light, &posed, &beam)
        };
        let has_contact = view.look.has_soft_shadows && view.quality > Quality::Low;
        let bulk = posed.blobs().map(|blob| blob.w).sum::<f32>().sqrt();
        let [low, high] = posed.bounds;
        let mut figure = Self {
            serial: 0,
            age: 0,
            area: screen_bounds(&view.camera, posed.points(), 1.0),
            surfaces: posed
                .parts
                .iter()
                .map(|it| gpu.buffer("posed vertices", &it.surface, wgpu::BufferUsages::VERTEX))
                .collect(),
            lights: lighting.lights[..lighting.mapped].iter().enumerate().map(light_view).collect(),
            ambient: HEIGHTS.map(|share| {
                (posed.center.with_y(low.y + (high.y - low.y) * share), Irradiance::default())
            }),
            reach: if has_contact {
                posed.radius * 0.6 + bulk * view.quality.pick(AMBIENT_REACH)
            } else {
                0.0
            },
            dark_patches: Vec::new(),
            soft_area: None,
            shadow,
            posed,
        };
        if model.casts_shadow {
            figure.dark_patches = dark_patches(backdrop, &figure.posed, figure.light_views());
            figure.soft_area = figure.find_soft_area(backdrop);
        }
        figure.gather_ambient(backdrop);
        figure
    }

    pub fn light_views(&self) -> impl Iterator<Item = (usize, &LightView)> {
        self.lights.iter().enumerate().filter_map(|(index, view)| Some((index, view.as_ref()?)))
    }

    /// Those of some carried lights that reach it.
    pub fn near<'g>(&self, glows: &'g [Glow]) -> impl Iterator<Item = &'g Glow> {
        let Posed { center, radius, .. } = self.posed;
        glows.iter().filter(move |glow| glow.position.distance(center) < glow.range + radius)
    }

    /// Whether its shadow from a light is read from that light's map.
    pub fn has_soft_shadow(&self, backdrop: &Backdrop, light: usize) -> bool {
        light > 0 || backdrop.lighting.key().is_large || self.posed.has_lace()
    }

    /// The share of a light's strength that it has for this figure just now.
    pub fn level(&self, light: &Light) -> f32 {
        light.switch.as_ref().map_or(1.0, |switch| self.level_of(&switch.prop))
    }

    fn level_of(&self, prop: &str) -> f32 {
        self.posed.figure.flickers.iter().find(|(name, _)| name == prop).map_or(1.0, |it| it.1)
    }

    fn gather_ambient(&mut self, backdrop: &Backdrop) {
        let (look, lighting) = (&backdrop.view.look, &backdrop.lighting);
        let mut ambient =
            self.ambient.map(|(point, _)| (point, lighting.grid.sample(&lighting.probes, point)));
        let lamps = look.bake.iter().flat_map(|bake| &bake.lamps).zip(&look.are_lamps_on);
        for ((switch, probes), _) in lamps.filter(|(_, is_on)| **is_on) {
            for (point, sum) in &mut ambient {
                *sum = *sum
                    + lighting.grid.sample(probes, *point)
                        * ((self.level_of(&switch.prop) - 1.0) * look.gain);
            }
        }

        for (point, sum) in &mut ambient {
            *sum = self
                .dark_patches
                .iter()
                .fold(*sum, |sum, patch| sum + patch.loss_at(*point) * -1.0);
        }

        let least = ambient[1].1.mean().max_element() / 200.0;
        for ShotLight { light, blockers, .. } in &lighting.lights[lighting.mapped..] {
            if ambient.iter().all(|(point, _)| light.strength_at(*point) <= least) {
                continue;
            }
            let blockers = if blockers.is_empty() {
                Vec::new()
            } else {
                self.posed.beam(light.source()).blockers(blockers, 0.1)
            };
            for (point, sum) in &mut ambient {
                // A row of points, so that it fades as an actor walks out of a light.
                let towards = light.line_from(*point).normalize_or(Vec3::Y);
                let across = towards.cross(Vec3::Y).normalize_or(Vec3::X) * self.posed.radius / 8.0;
                let row = [-3.0, -2.0, -1.0, 0.0, 1.0, 2.0, 3.0].map(|step| *point + across * step);
                let share = exposure(light, &row, &blockers) * self.level(light);
                *sum = *sum + Irradiance::of_light(towards, light.color_at(*point) * share);
            }
        }
        self.ambient = ambient;
    }

    fn find_soft_area(&self, backdrop: &Backdrop) -> Option<Rect> {
        let (camera, mut corners) = (&backdrop.view.camera, Vec::new());
        for (_, view) in
            self.light_views().filter(|(light, _)| self.has_soft_shadow(backdrop, *light))
        {
            corners.extend(view.beam.receivers(&backdrop.triangles, camera));
        }
        if self.reach > 0.0 {
            corners.extend(seen_in_ball(
                &backdrop.triangles,
                self.posed.center,
                NOTICED * self.reach,
                camera,
            ));
        }
        screen_bounds(camera, corners.into_iter(), 0.0)
    }
}
