//! Mixes a shot's lamps into its pictures, and parts each prop's picture into its shadow and its
//! body. The results are kept, and only what a lamp lights is drawn again when its level changes.
//!
//! Light adds up, so a picture under any lamps is the picture with none, plus what each adds alone.
//! Two props' shadows do not: they meet as the darker of the two, which is right for one light.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, UVec2, Vec2, Vec4};

use super::backdrop::Backdrop;
use super::bindings::{FLOATS, INTEGERS, PICTURE, SAMPLER, UNIFORM};
use super::gpu::{CODES, COLOR, Gpu, GpuTexture, copy, scissor};
use super::pipeline::{PipelineSpec, Pipelines, Targets, shader};
use super::room::depth_texture;
use super::set::SetPass;
use super::sheets::TextureCache;
use super::sprites::{Batch, SpritePass, SpriteTexture};
use super::world::mapping;
use crate::content::image::ImageFile;
use crate::content::look::Blend;
use crate::frame::RelitPart;
use crate::geometry::rect::Rect;

const WHOLE: Rect = Rect { min: Vec2::ZERO, max: Vec2::ONE };

/// A picture under the lamps.
struct LitPicture {
    unlit: GpuTexture,
    /// Each lamp's number, the picture with it on, and the share of the whole that this covers.
    lamps: Vec<(usize, SpriteTexture, Rect)>,
    /// With no lamps it is the file's own.
    lit: SpriteTexture,
    /// Holds the picture so far, while a second lamp is added.
    scratch: Option<GpuTexture>,
}

struct PropParts {
    /// The share of the plate that it covers.
    place: Rect,
    depth: GpuTexture,
    shadow: SpriteTexture,
    body: SpriteTexture,
}

/// A view's pictures as they were last mixed.
pub struct Relit {
    levels: Vec<f32>,
    background: Option<LitPicture>,
    layers: Vec<(LitPicture, Option<PropParts>)>,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct StepUniform {
    in_other: Vec4,
    on_plate: Vec4,
    level: Vec4,
}

/// One draw of `relight.wgsl`.
struct Step<'a> {
    fragment: &'static str,
    uniform: StepUniform,
    /// As that file names them: `picture`, `unlit`, `other` and `own_depth`.
    sources: [&'a GpuTexture; 4],
    target: &'a GpuTexture,
    /// The share of the target that is drawn.
    part: Rect,
}

impl LitPicture {
    fn new(gpu: &Gpu, file: SpriteTexture, lamps: Vec<(usize, SpriteTexture, Rect)>) -> Self {
        let target = || gpu.target("lit picture", file.texture.size, COLOR, 1);
        Self {
            unlit: file.texture.clone(),
            scratch: (lamps.len() > 1).then(target),
            lit: if lamps.is_empty() { file.clone() } else { SpriteTexture::new(gpu, target()) },
            lamps,
        }
    }

    /// The whole texels that hold a share of it.
    fn texels(&self, part: Rect) -> Option<Rect> {
        texels(&self.unlit, part)
    }
}

fn texels(texture: &GpuTexture, part: Rect) -> Option<Rect> {
    let size = texture.size.as_vec2();
    let Rect { min, max } = part.scaled(size);
    Rect { min: min.round(), max: max.round() }.intersection(Rect::sized(size))
}

impl Relit {
    /// It has yet to be mixed.
    pub fn new(gpu: &Gpu, sheets: &mut TextureCache, backdrop: &Backdrop) -> Self {
        let (view, plate) = (&backdrop.view, backdrop.plate());
        let mut sheet = |file: &ImageFile| sheets.file(gpu, &file.path).0.clone();
        let lamps = view
            .lamps
            .iter()
            .enumerate()
            .map(|(lamp, (file, place))| (lamp, sheet(file), place.within(plate)))
            .collect();
        let background =
            view.background.as_ref().map(|file| LitPicture::new(gpu, sheet(file), lamps));

        let mut layers = Vec::new();
        for layer in &view.relit {
            let lamps =
                layer.lamps.iter().map(|(lamp, file)| (*lamp, sheet(file), WHOLE)).collect();
            let picture = LitPicture::new(gpu, sheet(&layer.image), lamps);
            let target =
                |label| SpriteTexture::new(gpu, gpu.target(label, picture.unlit.size, COLOR, 1));
            let parts = layer.depth.map(|index| PropParts {
                place: view.prop_depths[index].place.within(plate),
                depth: depth_texture(gpu, &view.prop_depths[index].map),
                shadow: target("prop's shadow"),
                body: target("prop's body"),
            });
            layers.push((picture, parts));
        }
        Self { levels: Vec::new(), background, layers }
    }

    pub fn background(&self) -> Option<&SpriteTexture> {
        self.background.as_ref().map(|picture| &picture.lit)
    }

    /// One that no flicker will change: with `is_lit` a copy of it as it is now, and else its file's
    /// own. With no background it is mid grey.
    pub fn steady_background(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        is_lit: bool,
    ) -> GpuTexture {
        match &self.background {
            None => gpu.filled("grey", UVec2::ONE, COLOR, &[[128u8; 4]]),
            Some(picture) if picture.lamps.is_empty() || !is_lit => picture.unlit.clone(),
            Some(LitPicture { lit: SpriteTexture { texture, .. }, .. }) => {
                let kept = gpu.target("steady background", texture.size, COLOR, 1);
                copy(encoder, texture, IVec2::ZERO, &kept, Rect::sized(texture.size.as_vec2()));
                kept
            }
        }
    }

    pub fn layer(&self, index: usize, part: RelitPart) -> Option<&SpriteTexture> {
        let (picture, parts) = self.layers.get(index)?;
        match part {
            RelitPart::Whole => Some(&picture.lit),
            RelitPart::Shadow => parts.as_ref().map(|parts| &parts.shadow),
            RelitPart::Body => parts.as_ref().map(|parts| &parts.body),
        }
    }

    /// Whether there is nothing to mix.
    pub fn is_plain(&self) -> bool {
        self.layers.is_empty() && self.background.as_ref().is_none_or(|it| it.lamps.is_empty())
    }
}

pub struct RelightPass {
    module: wgpu::ShaderModule,
    layout: wgpu::BindGroupLayout,
    curve_layout: wgpu::BindGroupLayout,
    no_depth: GpuTexture,
    pipelines: Pipelines<&'static str>,
}

/// What all of its steps need.
struct Mixer<'a> {
    gpu: &'a Gpu,
    pass: &'a RelightPass,
    set: &'a SetPass,
    sprites: &'a SpritePass,
    backdrop: &'a Backdrop,
    encoder: &'a mut wgpu::CommandEncoder,
}

impl RelightPass {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            module: shader!(gpu, "cover", "depth", "room", "curve", "relight"),
            layout: gpu.layout("relight", &[UNIFORM, SAMPLER, FLOATS, FLOATS, PICTURE, INTEGERS]),
            curve_layout: gpu.layout("curve", &[FLOATS]),
            no_depth: gpu.source("no depth", UVec2::ONE, CODES, 1),
            pipelines: Pipelines::default(),
        }
    }

    /// Brings the pictures up to date with the lamps' levels, where a missing one is 1.
    pub fn mix(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        (set, sprites, backdrop): (&SetPass, &SpritePass, &Backdrop),
        relit: &mut Relit,
        levels: &[f32],
    ) {
        // The last is for none, so that even a view with no lamps is mixed once.
        let levels: Vec<_> = (0..=backdrop.view.lamps.len())
            .map(|lamp| levels.get(lamp).copied().unwrap_or(1.0))
            .collect();
        let before = std::mem::replace(&mut relit.levels, levels.clone());
        let changed_part = |picture: &LitPicture| {
            let changed =
                picture.lamps.iter().filter(|(lamp, ..)| before.get(*lamp) != Some(&levels[*lamp]));
            if before.is_empty() {
                Some(WHOLE)
            } else {
                changed.map(|(.., part)| *part).reduce(Rect::union)
            }
        };

        let mut mixer = Mixer { gpu, pass: self, set, sprites, backdrop, encoder };
        let on_plate = relit.background.as_ref().and_then(changed_part);
        if let Some((background, part)) = relit.background.as_ref().zip(on_plate) {
            mixer.add_lamps(background, part, &levels, true);
        }
        for (picture, parts) in &relit.layers {
            let own = changed_part(picture);
            if own.is_some() {
                mixer.add_lamps(picture, WHOLE, &levels, false);
            }
            if let Some((parts, background)) = parts.as_ref().zip(relit.background.as_ref())
                && (own.is_some()
                    || on_plate.is_some_and(|part| part.intersection(parts.place).is_some()))
            {
                mixer.part(picture, parts, background);
            }
        }
    }
}

impl Mixer<'_> {
    fn add_lamps(&mut self, picture: &LitPicture, part: Rect, levels: &[f32], is_opaque: bool) {
        let Some(texels) = picture.texels(part).filter(|_| !picture.lamps.is_empty()) else {
            return;
        };
        let lit = &picture.lit.texture;
        copy(self.encoder, &picture.unlit, IVec2::ZERO, lit, texels);
        for (index, (lamp, other, place)) in picture.lamps.iter().enumerate() {
            let Some(part) = place.intersection(part) else { continue };
            let Some(texels) = picture.texels(part) else { continue };
            let is_alone = (index, levels[*lamp]) == (0, 1.0);
            if is_alone && is_opaque {
                self.lay_over(other, *place, lit, texels);
                continue;
            }
            let so_far = picture.scratch.as_ref().filter(|_| index > 0);
            if let Some(scratch) = so_far {
                copy(self.encoder, lit, IVec2::ZERO, scratch, texels);
            }
            let uniform = StepUniform {
                in_other: mapping(WHOLE.within(*place)),
                on_plate: Vec4::ZERO,
                level: Vec4::splat(levels[*lamp]),
            };
            let sources = [
                so_far.unwrap_or(&picture.unlit),
                &picture.unlit,
                &other.texture,
                &self.pass.no_depth,
            ];
            let fragment = if is_alone { "only_lamp" } else { "add_lamp" };
            self.draw(Step { fragment, uniform, sources, target: lit, part });
        }
    }

    /// What `only_lamp` comes to on an opaque picture, several times as fast on a software
    /// rasteriser. `place` is the lamp's share of the target.
    fn lay_over(&mut self, lamp: &SpriteTexture, place: Rect, target: &GpuTexture, texels: Rect) {
        let (gpu, size) = (self.gpu, target.size.as_vec2());
        let (mut batch, corners) = (Batch::new(size, size), place.scaled(size).corners());
        // A share does not come back to whole texels exactly.
        let snap = |it: Vec2| if it.abs_diff_eq(it.round(), 0.01) { it.round() } else { it };
        batch.add(lamp, corners.map(snap), Vec4::ONE, Some(Blend::Normal));
        let mut pass = Targets::new(&target.view, None).begin(self.encoder, "only_lamp");
        scissor(&mut pass, texels);
        self.sprites.draw(gpu, &mut pass, &batch, &batch.upload(gpu), 0..batch.count(), texels);
    }

    fn part(&mut self, picture: &LitPicture, parts: &PropParts, background: &LitPicture) {
        let uniform = StepUniform {
            in_other: mapping(parts.place),
            on_plate: mapping(parts.place),
            level: Vec4::ZERO,
        };
        let sources = [&picture.lit.texture, &picture.unlit, &background.lit.texture, &parts.depth];
        for (fragment, target) in [("shadow", &parts.shadow), ("body", &parts.body)] {
            self.draw(Step { fragment, uniform, sources, target: &target.texture, part: WHOLE });
        }
    }

    fn draw(&mut self, step: Step) {
        let Self { gpu, pass: own, set, backdrop, .. } = *self;
        let Some(texels) = texels(step.target, step.part) else { return };
        let build = || {
            let groups = [&own.layout, &set.room_layout, &own.curve_layout];
            PipelineSpec::new(&own.module, &groups, &[]).build(gpu, step.fragment)
        };
        let uniform = gpu.constants("relight", &step.uniform);
        let first = [uniform.as_entire_binding(), wgpu::BindingResource::Sampler(&gpu.smooth)];
        let resources: Vec<_> =
            first.into_iter().chain(step.sources.map(GpuTexture::binding)).collect();

        let mut pass = Targets::new(&step.target.view, None).begin(self.encoder, step.fragment);
        pass.set_pipeline(&own.pipelines.get(step.fragment, build));
        pass.set_bind_group(0, &gpu.group("relight", &own.layout, &resources), &[]);
        pass.set_bind_group(1, &backdrop.room.group, &[]);
        pass.set_bind_group(
            2,
            &gpu.group("curve", &own.curve_layout, &[backdrop.room.curve.binding()]),
            &[],
        );
        scissor(&mut pass, texels);
        pass.draw(0..3, 0..1);
    }
}
