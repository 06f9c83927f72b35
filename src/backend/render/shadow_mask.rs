//! Keeps the mask of the figures' shadows up to date, and counts as few volumes as it can for that.
//!
//! A figure that has long been still, such as a door, has settled: its shadow is kept in a second
//! mask. Where a shadow has moved, the mask is copied from that one, and the rest are counted again.

use glam::IVec2;
use wgpu::{CompareFunction, StencilOperation};

use super::areas::{clusters, disjoint};
use super::backdrop::Backdrop;
use super::figure::Figure;
use super::gpu::{Gpu, GpuTexture, MASK, copy};
use super::pipeline::{PipelineSpec, Targets, depth_pass, shader, stencil_test};
use super::set::SetPass;
use super::shadows::Shadow;
use crate::geometry::rect::Rect;

/// The pictures for which a figure must be still. One who only breathes moves sooner.
pub const SETTLING: u32 = 30;

pub struct MaskPass {
    mark: wgpu::RenderPipeline,
    /// Whether the masks hold nothing of this view.
    is_stale: bool,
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
        Self { mark, is_stale: true }
    }

    /// Called when the view changes.
    pub fn forget(&mut self) {
        self.is_stale = true;
    }

    /// `gone` are the figures that the last call had and this has not.
    pub fn update(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        (set, backdrop): (&SetPass, &Backdrop),
        figures: &[Figure],
        gone: &[Figure],
    ) {
        let is_stale = std::mem::take(&mut self.is_stale);
        let has_settled_changed = is_stale
            || figures.iter().any(|figure| figure.age == SETTLING)
            || gone.iter().any(|figure| figure.age >= SETTLING);
        let moved = figures.iter().filter(|figure| figure.age == 0).chain(gone);
        let mut changed = Vec::from_iter(moved.filter_map(|figure| figure.shadow.area));
        changed.extend(is_stale.then(|| backdrop.plate()));

        let those = |have_settled: bool| {
            let chosen = figures.iter().filter(|figure| (figure.age >= SETTLING) == have_settled);
            Vec::from_iter(chosen.map(|figure| &figure.shadow))
        };
        let (mask, settled) = (&backdrop.mask.texture, &backdrop.settled_mask);
        if has_settled_changed {
            Targets::new(&settled.view, Some(wgpu::Color::BLACK)).begin(encoder, "shadow mask");
            self.add(encoder, (set, backdrop), &those(true), settled, &[backdrop.plate()]);
        }
        let changed: Vec<_> = clusters(&changed).into_iter().map(|(area, _)| area).collect();
        for &area in &changed {
            copy(encoder, settled, IVec2::ZERO, mask, mask.part(area, backdrop.view.camera.plate));
        }
        self.add(encoder, (set, backdrop), &those(false), mask, &changed);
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
