//! The small textures that actors are drawn into. They are kept, and where only some of those in
//! one have moved, it is mended there.

use glam::{UVec2, Vec2};

use super::gpu::{COLOR, DEPTH, Gpu, GpuTexture, copy};
use super::patch_plan::{CanvasGrid, Member, PatchPlan};
use super::sprites::SpriteTexture;
use crate::frame::ActorsView;
use crate::geometry::rect::Rect;

pub const SAMPLES: u32 = 4;
const SPARE_PATCHES: usize = 4;
/// The most samples that they may have, but for the latest.
const SPARE_SAMPLES: u32 = 1 << 20;
/// The share of a patch beyond which it is drawn whole, and not mended.
const MOST_MENDED: f32 = 0.75;
/// Pixels. A blur of a larger radius is drawn at fewer pixels, so that its taps leave no gaps.
const MOST_BLUR: f32 = 3.0;

/// What makes a patch that has been drawn show a plan.
pub enum Repair {
    Nothing,
    /// A smaller patch is drawn, and copied into it.
    Mend(Box<PatchPlan>),
}

pub struct Patch {
    pub plan: PatchPlan,
    /// Where the whole sheet goes on the plate. The plan's area is now on its pixels.
    pub place: Rect,
    pub textures: PatchTextures,
    /// Not if it or a part of it could be squeezed to the adapter's limit.
    can_be_mended: bool,
}

impl Patch {
    /// None if the plan is better drawn afresh.
    pub fn repair(&self, plan: &PatchPlan) -> Option<Repair> {
        let lacks = |plan: &PatchPlan, member: &Member| {
            plan.members.iter().all(|other| other.look != member.look)
        };
        let blur = |plan: &PatchPlan| plan.softening.as_ref().map(|softening| softening.blur);
        if (plan.mirror, blur(plan)) != (self.plan.mirror, blur(&self.plan))
            || plan.members.iter().all(|member| lacks(&self.plan, member))
        {
            return None;
        }
        let come = plan.members.iter().filter(|member| lacks(&self.plan, member));
        let gone = self.plan.members.iter().filter(|member| lacks(plan, member));
        let Some(area) = come.chain(gone).map(|member| member.area).reduce(Rect::union) else {
            return Some(Repair::Nothing);
        };
        let mut members = plan.members.clone();
        members.retain(|member| member.area.intersection(area).is_some());
        let share = area.size().element_product() / plan.area.size().element_product();
        (self.can_be_mended && share <= MOST_MENDED && self.place.union(plan.area) == self.place)
            .then(|| Repair::Mend(Box::new(PatchPlan { members, area, ..plan.clone() })))
    }

    /// The part of the plate that its pixels show in, once they are filtered.
    pub fn reach(&self) -> Rect {
        let texel = (self.place.size() / self.textures.depth.size.as_vec2()).max_element();
        self.plan.area.grown(texel)
    }

    /// Takes in a smaller one with pixels of the same size, and shows a plan from now on.
    pub fn mend(&mut self, encoder: &mut wgpu::CommandEncoder, part: &Patch, plan: PatchPlan) {
        let [from, to] = [part, self].map(|patch| &patch.textures.sheet.texture);
        let texels = |area: Rect| to.part(area.moved(-self.place.min), self.place.size());
        if let Some(area) = texels(part.plan.area).intersection(texels(self.place)) {
            copy(encoder, from, -texels(part.place).min.as_ivec2(), to, area);
        }
        // The area stays on its pixels.
        let scale = to.size.as_vec2() / self.place.size();
        let pixels = plan.area.moved(-self.place.min).scaled(scale).grown(0.0);
        let area = pixels.scaled(scale.recip()).moved(self.place.min);
        self.plan = PatchPlan { area: area.intersection(self.place).unwrap_or(area), ..plan };
    }
}

pub struct PatchTextures {
    pub sheet: SpriteTexture,
    pub depth: GpuTexture,
    pub samples: Option<GpuTexture>,
}

/// The textures of patches that are no longer shown.
#[derive(Default)]
pub struct SparePatches(Vec<PatchTextures>);

impl SparePatches {
    pub fn extend(&mut self, patches: impl Iterator<Item = Patch>) {
        self.0.extend(patches.map(|patch| patch.textures));
    }

    pub fn trim(&mut self) {
        let samples =
            |it: &PatchTextures| it.depth.size.element_product() * it.depth.raw.sample_count();
        let earlier = |all: &[PatchTextures]| all.iter().rev().skip(1).map(samples).sum::<u32>();
        while self.0.len() > SPARE_PATCHES || earlier(&self.0) > SPARE_SAMPLES {
            self.0.remove(0);
        }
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
        let scale = grid.scale / (blur / MOST_BLUR).max(resolution.recip());
        let origin = if grid.framing.zoom == 1.0 { grid.framing.scroll } else { Vec2::ZERO };
        let pixels = plan.area.moved(-origin).scaled(scale).grown(0.0);
        // One that is shared has room to be mended in.
        let room = if plan.members.len() > 1 { pixels.grown(8.0) } else { pixels };
        // Sides come in four steps to a doubling, so that a walking actor can use the same few
        // patches again.
        let side = |least: u32| least.next_multiple_of((least.next_power_of_two() / 8).max(32));
        let size = room.size().as_uvec2().max(UVec2::ONE).map(side);
        let [area, place] = [pixels, Rect::at(room.min, size.as_vec2())]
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
        Patch { plan, place, textures, can_be_mended: gpu.fit(2 * size) == 2 * size }
    }
}
