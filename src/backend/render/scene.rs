//! Draws all of a frame that is in the world, into textures that the canvas is then made from.

use std::cell::OnceCell;

use super::actors::{ActorContext, ActorPass};
use super::ambient::Ambient;
use super::backdrop::Backdrop;
use super::figure::Figure;
use super::gpu::{Gpu, GpuTexture};
use super::light_map::LightMapPass;
use super::measure::MeasurePass;
use super::meshes::Meshes;
use super::patches::{self, CanvasGrid, Patch, SparePatches};
use super::penumbrae::{PenumbraPass, glow_area};
use super::posing::pose_all;
use super::relight::{RelightPass, Relit};
use super::room::Room;
use super::set::SetPass;
use super::shadows::{SHARP_TAPS, ShadowPass};
use super::sheets::TextureCache;
use super::sprites::SpriteTexture;
use super::surfaces::Surfaces;
use super::surroundings::Surroundings;
use crate::frame::{ActorsView, Frame, ShotView};
use crate::geometry::rect::Rect;

/// All that is kept for as long as a view lasts.
pub struct KeptShot {
    pub backdrop: Backdrop,
    pub relit: Relit,
    /// These are made when they are first needed: for soft shadows, for F3, and for particles where
    /// the shot has no depth image.
    pub surfaces: Option<Surfaces>,
    pub revealed: Option<SpriteTexture>,
    distances: Option<GpuTexture>,
}

impl KeptShot {
    /// What hides particles, once `SceneRenderer::prepare_particles` has been called.
    pub fn depth(&self) -> Option<&GpuTexture> {
        self.distances.as_ref().or(self.backdrop.room.depth.as_ref())
    }
}

pub struct SceneRenderer {
    pub shot: Option<KeptShot>,
    pub patches: Vec<Patch>,
    spare: SparePatches,
    pub shadows: ShadowPass,
    set: SetPass,
    light_maps: LightMapPass,
    meshes: Meshes,
    actors: ActorPass,
    /// Many games need none of these.
    relight: OnceCell<RelightPass>,
    measure: OnceCell<MeasurePass>,
    penumbrae: OnceCell<PenumbraPass>,
}

impl SceneRenderer {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            shot: None,
            patches: Vec::new(),
            spare: SparePatches::default(),
            shadows: ShadowPass::new(gpu),
            set: SetPass::new(gpu),
            light_maps: LightMapPass::new(gpu),
            meshes: Meshes::new(gpu),
            actors: ActorPass::new(gpu),
            relight: OnceCell::new(),
            measure: OnceCell::new(),
            penumbrae: OnceCell::new(),
        }
    }

    /// The parts of the plate that actors, their shadows and their lights are in.
    pub fn figure_areas(&self) -> impl Iterator<Item = Rect> {
        self.patches.iter().map(|patch| patch.plan.area).chain(self.shadows.areas())
    }

    /// Makes what is kept of a view if it is new, and mixes its lamps.
    pub fn show(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        sheets: &mut TextureCache,
        view: &ShotView,
        levels: &[f32],
    ) {
        if self.shot.as_ref().is_none_or(|shot| shot.backdrop.view != *view) {
            sheets.forget_files();
            let ambient = view
                .background
                .as_ref()
                .map_or(Ambient::PLAIN, |file| sheets.file(gpu, &file.path).1);
            let (room, before) = (Room::new(gpu, &self.set.room_layout, view), self.shot.take());
            let backdrop = Backdrop::new(
                gpu,
                encoder,
                view,
                (ambient, room),
                before.map(|shot| shot.backdrop),
            );
            let relit = Relit::new(gpu, sheets, &backdrop);
            self.shot =
                Some(KeptShot { backdrop, relit, surfaces: None, revealed: None, distances: None });
            // The surfaces are measured on the picture as it is with no flicker.
            if view.look.has_soft_shadows {
                self.mix(gpu, encoder, &[]);
                self.measure(gpu, encoder);
            }
        }
        self.mix(gpu, encoder, levels);
    }

    fn mix(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, levels: &[f32]) {
        if let Some(shot) = self.shot.as_mut().filter(|shot| !shot.relit.is_plain()) {
            let pass = self.relight.get_or_init(|| RelightPass::new(gpu));
            pass.mix(gpu, encoder, (&self.set, &shot.backdrop), &mut shot.relit, levels);
        }
    }

    fn measure(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        if let Some(shot) = self.shot.as_mut().filter(|shot| shot.surfaces.is_none()) {
            let picture = shot.relit.steady_background(
                gpu,
                encoder,
                shot.backdrop.view.look.has_soft_shadows,
            );
            let pass = self.measure.get_or_init(|| MeasurePass::new(gpu));
            shot.surfaces = Some(pass.measure(gpu, encoder, &self.set, &shot.backdrop, &picture));
        }
    }

    fn prepare(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        areas: impl Iterator<Item = Rect>,
    ) {
        if let Some(KeptShot { backdrop, surfaces, .. }) = &mut self.shot {
            self.set.prepare(gpu, encoder, backdrop, surfaces.as_ref(), areas);
        }
    }

    fn prepare_all(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        let plate = self.shot.as_ref().map(|shot| shot.backdrop.plate());
        self.prepare(gpu, encoder, plate.into_iter());
    }

    pub fn prepare_particles(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        if self
            .shot
            .as_ref()
            .is_some_and(|shot| shot.backdrop.view.depth.is_none() && shot.distances.is_none())
        {
            self.prepare_all(gpu, encoder);
            if let Some(shot) = &mut self.shot {
                shot.distances = Some(self.set.distances(gpu, encoder, &shot.backdrop));
            }
        }
    }

    /// Replaces the patches and the shadows, in the view that was last shown.
    pub fn draw_actors(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        grid: CanvasGrid,
    ) {
        let Some(KeptShot { backdrop, .. }) = &self.shot else { return };
        let nobody = ActorsView::default();
        let actors = frame.actors().unwrap_or(&nobody);
        self.meshes.load(gpu, actors.figures.iter().map(|figure| &figure.model.0));
        let figures = pose_all(&actors.figures, |model| Figure::new(gpu, backdrop, model));
        let mut plans = patches::plan(backdrop, &figures, grid);
        let glows: Vec<_> = actors
            .glows
            .iter()
            .filter_map(|glow| Some((glow, glow_area(backdrop, glow)?)))
            .collect();
        let soft: Vec<_> = figures.iter().filter_map(|figure| figure.soft_area).collect();

        if backdrop.blockout.is_some()
            || frame.shows_geometry()
            || plans.iter().any(|plan| plan.mirror.is_some())
        {
            self.prepare_all(gpu, encoder);
        }
        if !soft.is_empty() || !glows.is_empty() {
            self.measure(gpu, encoder);
        }
        let Some(KeptShot { backdrop, surfaces, .. }) = &self.shot else { return };
        let reach = |area: Rect| PenumbraPass::reach(backdrop, surfaces.as_ref()?, area);
        let hard: Vec<_> = figures.iter().filter_map(|figure| figure.shadow.area).collect();
        let soft: Vec<_> = soft.into_iter().filter_map(reach).collect();
        let lit: Vec<_> = glows.iter().filter_map(|&(_, area)| reach(area)).collect();
        let taps = if actors.is_rough { 1 } else { backdrop.view.quality.pick(SHARP_TAPS) };
        self.shadows.plan([&hard, &soft, &lit], taps);
        self.prepare(gpu, encoder, [&hard, &soft, &lit].into_iter().flatten().copied());

        let Some(KeptShot { backdrop, surfaces, revealed, .. }) = &mut self.shot else { return };
        for plan in &mut plans {
            if let Some(((number, _), softening)) = plan.mirror.zip(plan.softening.as_mut()) {
                let mirror = &backdrop.mirrors[number];
                let draw = || {
                    SpriteTexture::new(
                        gpu,
                        self.set.mask_of(gpu, encoder, backdrop, &mirror.triangles),
                    )
                };
                softening.mask = Some(mirror.mask.clone().unwrap_or_else(draw));
                backdrop.mirrors[number].mask = softening.mask.clone();
            }
        }
        if frame.shows_geometry() && revealed.is_none() {
            *revealed = Some(SpriteTexture::new(gpu, self.set.reveal(gpu, encoder, backdrop)));
        }

        let backdrop = &*backdrop;
        self.shadows.cast(
            encoder,
            &self.set,
            backdrop,
            figures.iter().map(|figure| &figure.shadow),
        );
        let maps = self.light_maps.draw(gpu, encoder, (backdrop, &self.meshes), &figures);
        if let Some(surfaces) = surfaces {
            let pass = self.penumbrae.get_or_init(|| PenumbraPass::new(gpu));
            if !soft.is_empty() {
                pass.take(
                    gpu,
                    encoder,
                    (&self.set, &self.light_maps),
                    (backdrop, surfaces),
                    figures.iter().zip(&maps),
                );
            }
            if !glows.is_empty() {
                pass.add(gpu, encoder, &self.set, (backdrop, surfaces), &glows);
            }
        }

        let light = |(figure, maps)| {
            let (surroundings, lights) = Surroundings::new(backdrop, figure, maps, &actors.glows);
            (figure, self.light_maps.group(gpu, &surroundings), lights)
        };
        let lit: Vec<_> = figures.iter().zip(&maps).map(light).collect();
        let context = ActorContext {
            gpu,
            backdrop,
            set: &self.set,
            light_maps: &self.light_maps,
            meshes: &self.meshes,
        };
        self.spare.extend(self.patches.drain(..));
        for plan in plans {
            let patch = self.spare.take(gpu, plan, grid, actors.is_rough);
            self.actors.draw(context, encoder, &patch, &lit);
            self.patches.push(patch);
        }
        self.spare.trim();
        drop(lit);
        self.shadows.volumes = figures.into_iter().map(|figure| figure.shadow.volume).collect();
    }
}
