//! The small textures that actors are drawn into, and which actors share one.
//!
//! Anti-aliasing a whole screen for the few thousand pixels of an actor is what a software
//! rasteriser cannot afford. So actors who overlap on screen share a patch just large enough for
//! them. One who is out of focus has a patch of their own, and so has each image in a mirror.

use glam::{Mat4, UVec2, Vec2};

use super::areas::{clusters, screen_bounds};
use super::backdrop::Backdrop;
use super::figure::Figure;
use super::gpu::{COLOR, DEPTH, Gpu, GpuTexture};
use super::sprites::{Softening, SpriteTexture};
use crate::frame::{ActorsView, Framing, Quality};
use crate::geometry::rect::Rect;

pub const SAMPLES: u32 = 4;
const SPARE_PATCHES: usize = 4;
/// Pixels. A blur of a smaller radius is not worth a pass, and one of a larger is drawn at fewer
/// pixels, so that its taps leave no gaps.
const BLURS: [f32; 2] = [0.75, 3.0];
/// A renderer's pixel filter is wider than a pixel, by about a blur of this radius. It is
/// matched on plates of up to so many rows; on finer ones it is hard to see.
const PIXEL_FILTER: f32 = 0.4;
const FILTERED_ROWS: [f32; 3] = [0.0, 720.0, 720.0];

/// How the plate lies on the canvas.
#[derive(Clone, Copy)]
pub struct CanvasGrid {
    pub framing: Framing,
    pub screen: Vec2,
    /// The canvas's pixels to each of the screen's.
    pub scale: Vec2,
}

/// What goes into a patch.
pub struct PatchPlan {
    /// Their numbers among the figures, the farthest first.
    pub members: Vec<usize>,
    /// The part of the plate that they cover.
    pub area: Rect,
    /// Metres from the camera.
    pub depth: f32,
    /// The number of the mirror that they are seen in, and its `reflection`.
    pub mirror: Option<(usize, Mat4)>,
    pub softening: Option<Softening>,
}

impl PatchPlan {
    pub fn shows_the_same_as(&self, other: &Self) -> bool {
        (&self.members, self.mirror) == (&other.members, other.mirror)
    }
}

pub struct Patch {
    pub plan: PatchPlan,
    /// Where the whole sheet goes on the plate. The plan's area is now on its pixels.
    pub place: Rect,
    pub textures: PatchTextures,
}

pub struct PatchTextures {
    pub sheet: SpriteTexture,
    pub depth: GpuTexture,
    pub samples: Option<GpuTexture>,
}

/// In the order in which they are laid on the picture.
pub fn plan(backdrop: &Backdrop, figures: &[Figure], grid: CanvasGrid) -> Vec<PatchPlan> {
    let (view, camera) = (&backdrop.view, &backdrop.view.camera);
    let seen = Rect::at(grid.framing.scroll, grid.screen / grid.framing.zoom).grown(2.0);
    let depth = |member: usize| camera.depth_of(figures[member].posed.center);
    let blur_at = |depth: f32| {
        let focus = view.look.focus.filter(|_| view.quality > Quality::Low);
        focus.map_or(0.0, |focus| focus.blur_at(depth).min(0.1) * camera.plate.y / 2.0)
    };

    let (mut plans, mut sharp) = (Vec::new(), Vec::new());
    for (member, figure) in figures.iter().enumerate() {
        let blur = Some(blur_at(depth(member))).filter(|blur| *blur >= BLURS[0]);
        let area = screen_bounds(camera, figure.posed.points(), 1.0 + blur.unwrap_or(0.0));
        match (area.and_then(|area| area.intersection(seen)), blur) {
            (None, _) => {}
            (Some(area), None) => sharp.push((member, area)),
            (Some(area), Some(blur)) => {
                let softening = Some(Softening { blur, opacity: 1.0, mask: None });
                plans.push(PatchPlan {
                    members: vec![member],
                    area,
                    depth: depth(member),
                    mirror: None,
                    softening,
                });
            }
        }
    }
    let is_filtered = view.look.bake.is_some()
        && grid.scale == Vec2::ONE
        && camera.plate.y <= view.quality.pick(FILTERED_ROWS);
    for (area, indices) in clusters(&sharp.iter().map(|(_, area)| *area).collect::<Vec<_>>()) {
        let mut members: Vec<_> = indices.into_iter().map(|index| sharp[index].0).collect();
        members.sort_by(|&a, &b| depth(b).total_cmp(&depth(a)));
        plans.push(PatchPlan {
            depth: depth(members[0]),
            members,
            area,
            mirror: None,
            softening: is_filtered.then_some(Softening {
                blur: PIXEL_FILTER,
                opacity: 1.0,
                mask: None,
            }),
        });
    }

    for (number, mirror) in backdrop.mirrors.iter().enumerate() {
        let reflection = mirror.reflection();
        for (member, Figure { posed, .. }) in figures.iter().enumerate() {
            let (image, height) = (
                reflection.transform_point3(posed.center),
                mirror.plane.dot(posed.center.extend(1.0)),
            );
            let depth = camera.depth_of(image);
            let blur = blur_at(depth)
                + mirror.look.roughness.powi(2) * height / camera.pixel_size(depth).abs().max(1e-6);
            let blur = blur.min(camera.plate.y / 20.0);
            let area = screen_bounds(
                camera,
                posed.points().map(|point| reflection.transform_point3(point)),
                1.0 + blur,
            );
            if let Some(area) = area
                .and_then(|area| area.intersection(mirror.area)?.intersection(seen))
                .filter(|_| height > 0.0)
            {
                let softening = Some(Softening {
                    blur,
                    opacity: mirror.opacity(image, camera.eye()),
                    mask: None,
                });
                plans.push(PatchPlan {
                    members: vec![member],
                    area,
                    depth,
                    mirror: Some((number, reflection)),
                    softening,
                });
            }
        }
    }
    plans.sort_by(|a, b| {
        b.mirror.is_some().cmp(&a.mirror.is_some()).then(b.depth.total_cmp(&a.depth))
    });
    plans
}

/// The textures of patches that are no longer shown.
#[derive(Default)]
pub struct SparePatches(Vec<PatchTextures>);

impl SparePatches {
    pub fn extend(&mut self, patches: impl Iterator<Item = Patch>) {
        self.0.extend(patches.map(|patch| patch.textures));
    }

    pub fn trim(&mut self) {
        self.0.drain(..self.0.len().saturating_sub(SPARE_PATCHES));
    }

    /// A sharp patch's pixels lie exactly on the canvas's.
    pub fn take(
        &mut self,
        gpu: &Gpu,
        mut plan: PatchPlan,
        grid: CanvasGrid,
        &ActorsView { is_rough, resolution, .. }: &ActorsView,
    ) -> Patch {
        let blur = plan.softening.as_ref().map_or(0.0, |it| it.blur * grid.scale.x);
        let scale = grid.scale / (blur / BLURS[1]).max(resolution.recip());
        let origin = if grid.framing.zoom == 1.0 { grid.framing.scroll } else { Vec2::ZERO };
        let pixels = plan.area.moved(-origin).scaled(scale).grown(0.0);
        // Sides come in four steps to a doubling, so that a walking actor can use the same few
        // patches again.
        let side = |least: u32| least.next_multiple_of((least.next_power_of_two() / 8).max(32));
        let size = pixels.size().as_uvec2().max(UVec2::ONE).map(side);
        let [area, place] = [pixels, Rect::at(pixels.min, size.as_vec2())]
            .map(|it| Rect { min: it.min / scale, max: it.max / scale }.moved(origin));
        plan.area = area;

        let (size, is_rough) = (gpu.fit(size), is_rough || blur > 1.5);
        let fits =
            |spare: &PatchTextures| spare.depth.size == size && spare.samples.is_none() == is_rough;
        let textures = match self.0.iter().position(fits) {
            Some(index) => self.0.remove(index),
            None => PatchTextures {
                sheet: SpriteTexture::new(gpu, gpu.target("actor patch", size, COLOR, 1)),
                depth: gpu.target("actor depth", size, DEPTH, if is_rough { 1 } else { SAMPLES }),
                samples: (!is_rough).then(|| gpu.target("actor samples", size, COLOR, SAMPLES)),
            },
        };
        Patch { plan, place, textures }
    }
}
