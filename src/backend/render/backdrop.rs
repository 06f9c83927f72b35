//! All of a shot that is made once and kept: its lighting, the set's depth, where its light falls,
//! and its blockout.
//!
//! Only shadows need the depth and the shade, so each tile of the plate is drawn when a shadow
//! first comes to it.

use std::collections::BTreeSet;

use glam::{UVec2, Vec2, Vec3};

use super::ambient::Ambient;
use super::gpu::{COLOR, DEPTH, Gpu, GpuTexture, MASK};
use super::lighting::Lighting;
use super::mirrors::{Mirror, mirrors};
use super::pipeline::{Targets, depth_pass};
use super::room::Room;
use super::seen::Seen;
use super::sprites::SpriteTexture;
use super::volumes::SetCaster;
use super::world::WorldUniform;
use crate::frame::{ShotView, SolidView};
use crate::geometry::rect::Rect;
use crate::geometry::relief::Relief;
use crate::geometry::silhouette::Volume;
use crate::geometry::{Triangle, bounds};

/// Pixels.
const TILE: f32 = 128.0;
/// For each quality, the most rows that shadows are cast on.
const SHADOW_ROWS: [f32; 3] = [360.0, 1080.0, f32::MAX];

/// Its textures have the size of the plate, as far as the quality and the adapter allow.
pub struct Backdrop {
    pub view: ShotView,
    pub lighting: Lighting,
    pub uniform: WorldUniform,
    /// That, aimed at its own textures.
    pub world: wgpu::BindGroup,
    pub room: Room,
    /// Of all the hidden geometry.
    pub bounds: [Vec3; 2],
    /// The set's own shadow volume, from the key light.
    pub caster: SetCaster,
    pub volume: Volume,
    pub relief: Relief,
    /// The column and row of each tile that is drawn.
    tiles: BTreeSet<[u32; 2]>,
    /// Those that are seen. The first `hiding` hide actors, and a depth image stands for the rest.
    pub triangles: Vec<Triangle>,
    pub hiding: usize,
    /// Those two kinds, as far as they are in view.
    seen: [Seen; 2],
    /// The hidden geometry's depth. Its stencil is zero between passes.
    pub depth: GpuTexture,
    /// See `shade` in `set.wgsl`. It is clear where there is no set.
    pub shade: SpriteTexture,
    /// Where the figures' shadows fall, and where those of the ones that have settled do.
    pub mask: SpriteTexture,
    pub settled_mask: GpuTexture,
    pub blockout: Option<SpriteTexture>,
    pub mirrors: Vec<Mirror>,
}

/// What a backdrop can take over from the one before.
pub struct BackdropTextures(GpuTexture, SpriteTexture, SpriteTexture, GpuTexture);

impl Backdrop {
    /// It takes over the textures of the one before, if they fit.
    pub fn new(
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        view: &ShotView,
        (ambient, room): (Ambient, Room),
        before: Option<BackdropTextures>,
    ) -> Self {
        let of = |is_wanted: fn(&SolidView) -> bool| {
            view.solids
                .iter()
                .filter(move |solid| is_wanted(solid))
                .flat_map(|solid| solid.shape.iter().copied())
        };
        let hiding = of(|solid| solid.hides_actors);
        let triangles: Vec<_> =
            hiding.clone().chain(of(|solid| solid.is_seen && !solid.hides_actors)).collect();
        let (plate, bounds) =
            (view.camera.plate, bounds(of(|_| true).flatten()).unwrap_or_default());
        let rows = if view.background.is_some() { view.quality.pick(SHADOW_ROWS) } else { plate.y };
        let size = gpu.fit((plate * (rows / plate.y).min(1.0)).round().as_uvec2().max(UVec2::ONE));
        let lighting = Lighting::new(view, ambient);
        let (uniform, caster) =
            (WorldUniform::new(view, &lighting), SetCaster::new(&lighting.key().blockers));

        let sheet = |label, format| SpriteTexture::new(gpu, gpu.target(label, size, format, 1));
        let BackdropTextures(depth, shade, mask, settled_mask) =
            match before.filter(|before| before.0.size == size) {
                Some(before) => before,
                None => BackdropTextures(
                    gpu.target("set depth", size, DEPTH, 1),
                    sheet("shade", COLOR),
                    sheet("shadow mask", MASK),
                    gpu.target("settled shadow mask", size, MASK, 1),
                ),
            };
        depth_pass(encoder, "clear the set", &depth, true);
        Targets::new(&shade.texture.view, Some(wgpu::Color::TRANSPARENT))
            .begin(encoder, "clear the shade");
        // A scissor is rounded to a texel.
        let (hiding, margin) = (hiding.count(), (plate / size.as_vec2()).max_element() + 1.0);
        let kinds = [&triangles[..hiding], &triangles[hiding..]];
        Self {
            view: view.clone(),
            world: gpu.uniform("world", &uniform.aimed(Rect::sized(Vec2::ONE), size.as_vec2())),
            uniform,
            room,
            bounds,
            volume: caster.volume(lighting.key().light.source(), bounds),
            caster,
            lighting,
            relief: Relief::new(&view.camera, &triangles),
            tiles: BTreeSet::new(),
            seen: kinds.map(|kind| Seen::new(&view.camera, kind, margin)),
            hiding,
            triangles,
            depth,
            shade,
            mask,
            settled_mask,
            blockout: view.background.is_none().then(|| sheet("blockout", COLOR)),
            mirrors: mirrors(view),
        }
    }

    pub fn into_textures(self) -> BackdropTextures {
        BackdropTextures(self.depth, self.shade, self.mask, self.settled_mask)
    }

    pub fn plate(&self) -> Rect {
        Rect::sized(self.view.camera.plate)
    }

    /// The plate's pixels to each of its textures'.
    pub fn grain(&self) -> f32 {
        (self.view.camera.plate / self.depth.size.as_vec2()).max_element()
    }

    /// A rectangle round the tiles under an area that are not drawn. They count as drawn from now
    /// on.
    pub fn claim_tiles(&mut self, area: Rect) -> Option<Rect> {
        let (first, end) = ((area.min / TILE).as_uvec2(), (area.max / TILE).ceil().as_uvec2());
        let tiles =
            (first.y..end.y).flat_map(|row| (first.x..end.x).map(move |column| [column, row]));
        let fresh = tiles.filter(|&tile| self.tiles.insert(tile));
        let places =
            fresh.map(|tile| Rect::at(UVec2::from(tile).as_vec2() * TILE, Vec2::splat(TILE)));
        places.reduce(Rect::union)?.intersection(self.plate())
    }

    /// Keeps a pass on its textures to a part of the plate.
    pub fn scissor(&self, pass: &mut wgpu::RenderPass, area: Rect) {
        self.depth.scissor(pass, area, self.view.camera.plate);
    }

    /// Its triangles in a part of the plate, in runs, each with whether the depth image has the last
    /// word on them.
    pub fn runs(&self, area: Rect) -> impl Iterator<Item = (Vec<Triangle>, bool)> {
        let runs = self.seen.iter().map(move |seen| seen.within(area));
        runs.zip([false, self.view.depth.is_some()]).filter(|(run, _)| !run.is_empty())
    }

    pub fn triangles_in(&self, area: Rect) -> Vec<Triangle> {
        self.runs(area).flat_map(|(run, _)| run).collect()
    }
}
