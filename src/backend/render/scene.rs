//! Draws all of a frame that is in the world, into textures that the canvas is then made from.

use std::cell::OnceCell;
use std::mem::take;

use super::actors::{ActorContext, ActorPass};
use super::ambient::Ambient;
use super::backdrop::Backdrop;
use super::figure::Figure;
use super::gpu::{Gpu, GpuTexture};
use super::light_map::{FigureMaps, LightMapPass};
use super::measure::MeasurePass;
use super::meshes::Meshes;
use super::patches::{self, CanvasGrid, Patch, PatchPlan, SparePatches};
use super::penumbrae::{PenumbraPass, glow_area};
use super::posing::pose_all;
use super::relight::{RelightPass, Relit};
use super::room::Room;
use super::set::SetPass;
use super::shadow_mask::MaskPass;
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
    /// The parts of the plate that each figure darkens, and that the carried lights brighten.
    shaded: Vec<Vec<Rect>>,
    lit: Vec<Rect>,
    pub shadows: ShadowPass,
    mask: MaskPass,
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
            shaded: Vec::new(),
            lit: Vec::new(),
            shadows: ShadowPass::new(gpu),
            mask: MaskPass::new(gpu),
            set: SetPass::new(gpu),
            light_maps: LightMapPass::new(gpu),
            meshes: Meshes::new(gpu),
            actors: ActorPass::new(gpu),
            relight: OnceCell::new(),
            measure: OnceCell::new(),
            penumbrae: OnceCell::new(),
        }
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
            self.mask.forget();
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

    /// Replaces the patches and the shadows, in the view that was last shown. `drawn` is what they
    /// are of now, if that was in the same view. Gives the parts of the plate that have changed.
    pub fn draw_actors(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        drawn: Option<&ActorsView>,
        grid: CanvasGrid,
    ) -> Vec<Rect> {
        let Some(KeptShot { backdrop, .. }) = &self.shot else { return Vec::new() };
        let nobody = ActorsView::default();
        let actors = frame.actors().unwrap_or(&nobody);
        self.meshes.load(gpu, actors.figures.iter().map(|figure| &figure.model.0));
        let pixel = (grid.scale.x * grid.framing.zoom * actors.resolution).recip();
        let figures = pose_all(&actors.figures, |model| Figure::new(gpu, backdrop, model, pixel));
        let mut plans = patches::plan(backdrop, &figures, grid);
        if backdrop.blockout.is_some()
            || frame.shows_geometry()
            || plans.iter().any(|plan| plan.mirror.is_some())
        {
            self.prepare_all(gpu, encoder);
        }
        self.draw_masks(gpu, encoder, &mut plans, frame.shows_geometry());

        let is_kept = kept_figures(&figures, actors, drawn);
        let mut old = take(&mut self.patches);
        let mut reuse = |plan: &PatchPlan| {
            let is_same = |patch: &Patch| patch.plan.shows_the_same_as(plan);
            let is_still = plan.members.iter().all(|&member| is_kept[member]);
            old.iter().position(is_same).filter(|_| is_still).map(|index| old.remove(index))
        };
        let kept: Vec<_> = plans.iter().map(&mut reuse).collect();
        let fresh = plans.iter().zip(&kept).filter(|(_, kept)| kept.is_none());
        let redrawn: Vec<_> = fresh.flat_map(|(plan, _)| &plan.members).copied().collect();

        let (shaded, lit) = (take(&mut self.shaded), take(&mut self.lit));
        let maps = self.draw_shadows(gpu, encoder, &figures, actors, &redrawn);
        let shaded = shaded.iter().enumerate().chain(self.shaded.iter().enumerate());
        let moved = shaded.filter(|(figure, _)| is_kept.get(*figure) != Some(&true));
        let mut changed: Vec<_> = moved.flat_map(|(_, areas)| areas).copied().collect();
        if drawn.is_none_or(|drawn| drawn.glows != actors.glows) {
            changed.extend(lit.iter().chain(&self.lit));
        }

        let Some(KeptShot { backdrop, .. }) = &self.shot else { return changed };
        let light = |(figure, maps)| {
            let (surroundings, lights) = Surroundings::new(backdrop, figure, maps, &actors.glows);
            (figure, self.light_maps.group(gpu, &surroundings), lights)
        };
        let lit: Vec<_> = figures.iter().zip(&maps).map(light).collect();
        let (set, light_maps, meshes) = (&self.set, &self.light_maps, &self.meshes);
        let context = ActorContext { gpu, backdrop, set, light_maps, meshes };
        changed.extend(old.iter().map(|patch| patch.plan.area));
        self.spare.extend(old.into_iter());
        for (plan, kept) in plans.into_iter().zip(kept) {
            self.patches.push(kept.unwrap_or_else(|| {
                let patch = self.spare.take(gpu, plan, grid, actors);
                self.actors.draw(context, encoder, &patch, &lit);
                changed.push(patch.plan.area);
                patch
            }));
        }
        self.spare.trim();
        drop(lit);
        self.shadows.volumes = figures.into_iter().map(|figure| figure.shadow.volume).collect();
        changed
    }

    /// Those of the mirrors that are used, and for F3 the hidden geometry.
    fn draw_masks(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        plans: &mut [PatchPlan],
        shows_geometry: bool,
    ) {
        let Some(KeptShot { backdrop, revealed, .. }) = &mut self.shot else { return };
        for plan in plans {
            if let Some(((number, _), softening)) = plan.mirror.zip(plan.softening.as_mut()) {
                let mirror = &backdrop.mirrors[number];
                let draw = || {
                    let mask = self.set.mask_of(gpu, encoder, backdrop, &mirror.triangles);
                    SpriteTexture::new(gpu, mask)
                };
                softening.mask = Some(mirror.mask.clone().unwrap_or_else(draw));
                backdrop.mirrors[number].mask = softening.mask.clone();
            }
        }
        if shows_geometry && revealed.is_none() {
            *revealed = Some(SpriteTexture::new(gpu, self.set.reveal(gpu, encoder, backdrop)));
        }
    }

    /// All that the figures and their lights do to the set. Gives each figure's light maps, which
    /// are empty unless it is among the `redrawn` or has a soft shadow.
    fn draw_shadows(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        figures: &[Figure],
        actors: &ActorsView,
        redrawn: &[usize],
    ) -> Vec<FigureMaps> {
        if !actors.glows.is_empty() || figures.iter().any(|figure| figure.soft_area.is_some()) {
            self.measure(gpu, encoder);
        }
        let Some(KeptShot { backdrop, surfaces, .. }) = &self.shot else { return Vec::new() };
        let glows = actors.glows.iter();
        let glows: Vec<_> = glows.filter_map(|it| Some((it, glow_area(backdrop, it)?))).collect();
        let reach = |area: Rect| PenumbraPass::reach(backdrop, surfaces.as_ref()?, area);
        let areas = |figure: &Figure| [figure.shadow.area, figure.soft_area.and_then(reach)];
        let [hard, soft] =
            [0, 1].map(|kind| Vec::from_iter(figures.iter().filter_map(|it| areas(it)[kind])));
        let lit: Vec<_> = glows.iter().filter_map(|&(_, area)| reach(area)).collect();
        self.shaded = figures.iter().map(|it| areas(it).into_iter().flatten().collect()).collect();
        let taps = if actors.is_rough { 1 } else { backdrop.view.quality.pick(SHARP_TAPS) };
        self.shadows.plan([&hard, &soft, &lit], taps);
        self.prepare(gpu, encoder, [&hard, &soft, &lit].into_iter().flatten().copied());
        self.lit = lit;

        let Some(KeptShot { backdrop, surfaces, .. }) = &self.shot else { return Vec::new() };
        self.mask.update(encoder, (&self.set, backdrop), figures);
        let is_wanted = |it: usize| redrawn.contains(&it) || figures[it].soft_area.is_some();
        let maps = self.light_maps.draw(gpu, encoder, (backdrop, &self.meshes), figures, is_wanted);
        if let Some(surfaces) = surfaces {
            let pass = self.penumbrae.get_or_init(|| PenumbraPass::new(gpu));
            if !soft.is_empty() {
                let (passes, kept) = ((&self.set, &self.light_maps), (backdrop, surfaces));
                pass.take(gpu, encoder, passes, kept, figures.iter().zip(&maps));
            }
            if !glows.is_empty() {
                pass.add(gpu, encoder, &self.set, (backdrop, surfaces), &glows);
            }
        }
        maps
    }
}

/// For each figure, whether it looks just as it was drawn. With more or fewer of them, their
/// numbers have changed.
fn kept_figures(figures: &[Figure], actors: &ActorsView, drawn: Option<&ActorsView>) -> Vec<bool> {
    let setting = |it: &ActorsView| (it.figures.len(), it.is_rough, it.resolution);
    let Some(drawn) = drawn.filter(|drawn| setting(drawn) == setting(actors)) else {
        return vec![false; figures.len()];
    };
    let is_kept = |(figure, old): (&Figure, _)| {
        figure.posed.figure == old && figure.near(&actors.glows).eq(figure.near(&drawn.glows))
    };
    figures.iter().zip(&drawn.figures).map(is_kept).collect()
}
