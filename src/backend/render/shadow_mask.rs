//! Keeps the mask of the figures' shadows up to date, and counts as few volumes as it can for that.
//!
//! A figure that has long been still, such as a door, has settled: its shadow is kept in a second
//! mask. Where a shadow has moved, the mask is copied from that one, and the rest are counted again.

use glam::UVec2;
use wgpu::{CompareFunction, StencilOperation};

use super::areas::{clusters, disjoint};
use super::backdrop::Backdrop;
use super::figure::Figure;
use super::gpu::{Gpu, GpuTexture, MASK, copy};
use super::pipeline::{PipelineSpec, Targets, depth_pass, shader, stencil_test};
use super::set::SetPass;
use super::shadows::Shadow;
use crate::frame::PosedModel;
use crate::geometry::rect::Rect;

/// The pictures for which a figure must be still. One who only breathes moves sooner.
pub const SETTLING: u32 = 30;

/// A figure whose shadow is in the mask.
struct Cast {
    figure: PosedModel,
    area: Option<Rect>,
    /// The pictures for which it has been still.
    age: u32,
}

pub struct MaskPass {
    mark: wgpu::RenderPipeline,
    /// None while the masks hold nothing of this view.
    casts: Option<Vec<Cast>>,
}

impl MaskPass {
    pub fn new(gpu: &Gpu) -> Self {
        let mark = PipelineSpec {
            vertex: Some("cover"),
            format: Some(MASK),
            depth: Some(stencil_test(
                CompareFunction::Always,
                CompareFunction::NotEqual,
                StencilOperation::Zero,
            )),
            ..PipelineSpec::new(&shader!(gpu, "cover", "shadow"), &[], &[])
        }
        .build(gpu, "mark");
        Self { mark, casts: None }
    }

    /// Called when the view changes.
    pub fn forget(&mut self) {
        self.casts = None;
    }

    pub fn update(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        (set, backdrop): (&SetPass, &Backdrop),
        figures: &[Figure],
    ) {
        let mut has_settled_changed = self.casts.is_none();
        let mut changed = Vec::from_iter(self.casts.is_none().then(|| backdrop.plate()));
        let (mut gone, mut casts) = (self.casts.take().unwrap_or_default(), Vec::new());
        for Figure { posed, shadow, .. } in figures {
            casts.push(match gone.iter().position(|cast| cast.figure == *posed.figure) {
                Some(index) => {
                    let cast = gone.swap_remove(index);
                    has_settled_changed |= cast.age + 1 == SETTLING;
                    Cast { age: SETTLING.min(cast.age + 1), ..cast }
                }
                None => {
                    changed.extend(shadow.area);
                    Cast { figure: posed.figure.clone(), area: shadow.area, age: 0 }
                }
            });
        }
        changed.extend(gone.iter().filter_map(|cast| cast.area));
        has_settled_changed |= gone.iter().any(|cast| cast.age == SETTLING);

        let those = |have_settled: bool| {
            let all = figures.iter().zip(&casts);
            let chosen = all.filter(|(_, cast)| (cast.age == SETTLING) == have_settled);
            Vec::from_iter(chosen.map(|(figure, _)| &figure.shadow))
        };
        let (mask, settled) = (&backdrop.mask.texture, &backdrop.settled_mask);
        if has_settled_changed {
            Targets::new(&settled.view, Some(wgpu::Color::BLACK)).begin(encoder, "shadow mask");
            self.add(encoder, (set, backdrop), &those(true), settled, &[backdrop.plate()]);
        }
        let changed: Vec<_> = clusters(&changed).into_iter().map(|(area, _)| area).collect();
        for &area in &changed {
            copy(encoder, settled, UVec2::ZERO, mask, mask.part(area, backdrop.view.camera.plate));
        }
        self.add(encoder, (set, backdrop), &those(false), mask, &changed);
        self.casts = Some(casts);
    }

    /// Marks some shadows, within areas that do not overlap.
    fn add(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        (set, backdrop): (&SetPass, &Backdrop),
        shadows: &[&Shadow],
        mask: &GpuTexture,
        areas: &[Rect],
    ) {
        let pairs = shadows.iter().flat_map(|shadow| areas.iter().map(move |area| (shadow, area)));
        let (places, meshes): (Vec<_>, Vec<_>) = pairs
            .filter_map(|(shadow, area)| Some((shadow.area?.intersection(*area)?, &shadow.mesh)))
            .unzip();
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
        let targets = Targets { depth: Some(&backdrop.depth), ..Targets::new(&mask.view, None) };
        let mut pass = targets.begin(encoder, "shadow mask");
        pass.set_pipeline(&self.mark);
        for area in disjoint(&places) {
            backdrop.scissor(&mut pass, area);
            pass.draw(0..3, 0..1);
        }
    }
}
