//! Draws all of a frame that is in the world, into textures that the canvas is then made from.

use std::cell::OnceCell;
use std::mem::take;

use super::actors::{ActorContext, ActorPass};
use super::ambient::Ambient;
use super::backdrop::Backdrop;
use super::figure::{Figure, Figures};
use super::gpu::{Gpu, GpuTexture};
use super::light_map::{FigureMaps, LightMapPass};
use super::measure::MeasurePass;
use super::meshes::Meshes;
use super::patch_plan::{self, CanvasGrid, PatchPlan};
use super::patches::{Patch, Repair, SparePatches};
use super::penumbrae::{PenumbraPass, glow_area};
use super::relight::{RelightPass, Relit};
use super::room::Room;
use super::set::SetPass;
use super::shadow_mask::MaskPass;
use super::shadows::ShadowPass;
use super::sheets::TextureCache;
use super::sprites::{SpritePass, SpriteTexture};
use super::surfaces::Surfaces;
use super::surroundings::Surroundings;
use crate::frame::{ActorsView, Frame, ShotView};
use crate::geometry::rect::Rect;

/// All that is kept for as long as a view lasts.
pub struct KeptShot {
    pub backdrop: Backdrop,
    pub relit: Relit,
    pub figures: Figures,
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

/// Parts of the plate that are not as they were.
#[derive(Default)]
pub struct Changes {
    /// By shadows and carried lights.
    pub on_set: Vec<Rect>,
    pub in_patches: Vec<Rect>,
}

pub struct SceneRenderer {
    pub shot: Option<KeptShot>,
    pub patches: Vec<Patch>,
    spare: SparePatches,
    /// Whether a patch is drawn whole each time. One that is mended may differ by a rounding.
    pub is_exact: bool,
    /// The parts of the plate that the figures darken, each with a figure's serial, and those that
    /// the carried lights brighten.
    shaded: Vec<(u64, Rect)>,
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
            is_exact: true,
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
        (sheets, sprites): (&mut TextureCache, &SpritePass),
        view: &ShotView,
        levels: &[f32],
    ) {
        if self.shot.as_ref().is_none_or(|shot| shot.backdrop.view != *view) {
            // The last view's room is given up before the next one's is taken.
            let before = self.shot.take().map(|shot| shot.backdrop.into_textures());
            sheets.forget_files();
            self.mask.forget();
            let ambient = view
                .background
                .as_ref()
                .map_or(Ambient::PLAIN, |file| sheets.file(gpu, &file.path).1);
            let room = Room::new(gpu, &self.set.room_layout, view);
            let backdrop = Backdrop::new(gpu, encoder, view, (ambient, room), before);
            let relit = Relit::new(gpu, sheets, &backdrop);
            let (figures, surfaces, revealed, distances) = Default::default();
            self.shot = Some(KeptShot { backdrop, relit, figures, surfaces, revealed, distances });
            // The surfaces are measured on the picture as it is with no flicker.
            if view.look.has_soft_shadows {
                self.mix(gpu, encoder, sprites, &[]);
                self.measure(gpu, encoder);
            }
        }
        self.mix(gpu, encoder, sprites, levels);
    }

    fn mix(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        sprites: &SpritePass,
        levels: &[f32],
    ) {
        if let Some(shot) = self.shot.as_mut().filter(|shot| !shot.relit.is_plain()) {
            let pass = self.relight.get_or_init(|| RelightPass::new(gpu));
            pass.mix(gpu, encoder, (&self.set, sprites, &shot.backdrop), &mut shot.relit, levels);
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
    /// are of now, if that was in the same view.
    pub fn draw_actors(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        drawn: Option<&ActorsView>,
        grid: CanvasGrid,
    ) -> Changes {
        let Some(shot) = &mut self.shot else { return Changes::default() };
        let (backdrop, nobody) = (&shot.backdrop, ActorsView::default());
        let actors = frame.actors().unwrap_or(&nobody);
        self.meshes.load(gpu, actors.figures.iter().map(|figure| &figure.model.0));
        let pixel = (grid.scale.x * grid.framing.zoom * actors.resolution).recip();
        let mut figures = take(&mut shot.figures);
        let gone = figures.update(gpu, backdrop, &actors.figures, pixel);
        let mut plans = patch_plan::plan(backdrop, &figures.all, &actors.glows, grid);
        if backdrop.blockout.is_some()
            || frame.shows_geometry()
            || plans.iter().any(|plan| plan.mirror.is_some())
        {
            self.prepare_all(gpu, encoder);
        }
        self.draw_masks(gpu, encoder, &mut plans, frame.shows_geometry());

        let drawn = drawn.filter(|drawn| drawn.is_rough == actors.is_rough);
        let mut old = take(&mut self.patches);
        let find = |plan: PatchPlan| {
            let repairs = old.iter().map(|patch| patch.repair(&plan)).enumerate();
            let mut repairs = repairs.filter_map(|(index, repair)| Some((index, repair?)));
            let is_allowed = |(_, repair): &(_, _)| {
                drawn.is_some() && (matches!(repair, Repair::Nothing) || !self.is_exact)
            };
            let found = repairs.find(is_allowed);
            (plan, found.map(|(index, repair)| (old.remove(index), repair)))
        };
        let work: Vec<_> = plans.into_iter().map(find).collect();
        let redrawn = work.iter().flat_map(|(plan, found)| match found {
            None => &plan.members[..],
            Some((_, Repair::Mend(part))) => &part.members,
            Some((_, Repair::Nothing)) => &[],
        });
        let redrawn: Vec<_> = redrawn.map(|member| member.number).collect();

        let (shaded, lit) = (take(&mut self.shaded), take(&mut self.lit));
        let maps = self.draw_shadows(gpu, encoder, [&figures.all, &gone], actors, &redrawn);
        let is_kept = |serial| figures.all.iter().any(|it| it.serial == serial && it.age > 0);
        let moved = shaded.iter().chain(&self.shaded);
        let moved = moved.filter(|(serial, _)| drawn.is_none() || !is_kept(*serial));
        let mut on_set: Vec<_> = moved.map(|(_, area)| *area).collect();
        if drawn.is_none_or(|drawn| drawn.glows != actors.glows) {
            on_set.extend(lit.iter().chain(&self.lit));
        }

        let mut in_patches: Vec<_> = old.iter().map(|patch| patch.plan.area).collect();
        self.spare.extend(old.into_iter());
        in_patches.extend(self.draw_patches(
            gpu,
            encoder,
            work,
            (&figures.all, &maps),
            actors,
            grid,
        ));
        if let Some(shot) = &mut self.shot {
            shot.figures = figures;
        }
        Changes { on_set, in_patches }
    }

    /// Each plan comes with a patch that can be made to show it, if there is one. Gives the parts of
    /// the plate that have been drawn.
    fn draw_patches(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        work: Vec<(PatchPlan, Option<(Patch, Repair)>)>,
        (figures, maps): (&[Figure], &[FigureMaps]),
        actors: &ActorsView,
        grid: CanvasGrid,
    ) -> Vec<Rect> {
        let Some(KeptShot { backdrop, .. }) = &self.shot else { return Vec::new() };
        let light = |(figure, maps)| {
            let (surroundings, lights) = Surroundings::new(backdrop, figure, maps, &actors.glows);
            (figure, self.light_maps.group(gpu, &surroundings), lights)
        };
        let lit: Vec<_> = figures.iter().zip(maps).map(light).collect();
        let (set, light_maps, meshes) = (&self.set, &self.light_maps, &self.meshes);
        let context = ActorContext { gpu, backdrop, set, light_maps, meshes };
        let mut changed = Vec::new();
        for (plan, found) in work {
            let mut draw = |plan| {
                let patch = self.spare.take(gpu, plan, grid, actors);
                self.actors.draw(context, encoder, &patch, &lit);
                changed.push(patch.reach());
                patch
            };
            self.patches.push(match found {
                None => draw(plan),
                Some((patch, Repair::Nothing)) => patch,
                Some((mut patch, Repair::Mend(part))) => {
                    let part = draw(*part);
                    patch.mend(encoder, &part, plan);
                    self.spare.extend([part].into_iter());
                    patch
                }
            });
        }
        self.spare.trim();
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
        [figures, gone]: [&[Figure]; 2],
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
        let shaded = |it: &Figure| areas(it).map(|area| Some((it.serial, area?)));
        self.shaded = figures.iter().flat_map(shaded).flatten().collect();
        self.shadows.plan([&hard, &soft, &lit], backdrop.view.quality, actors.is_rough);
        self.prepare(gpu, encoder, [&hard, &soft, &lit].into_iter().flatten().copied());
        self.lit = lit;

        let Some(KeptShot { backdrop, surfaces, .. }) = &self.shot else { return Vec::new() };
        self.mask.update(encoder, (&self.set, backdrop), figures, gone);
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
