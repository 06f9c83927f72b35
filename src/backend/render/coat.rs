//! A list of what is to be drawn on the ground, or on the canvas.

use std::ops::Range;

use glam::Vec4;

use super::gpu::{GpuTexture, copy};
use super::particles::ParticleBatch;
use super::sprites::{Batch, SpriteTexture};
use crate::frame::{Frame, Leaf};
use crate::geometry::rect::Rect;

/// What is drawn with one kind of pipeline.
pub enum Step<'a> {
    /// Of the batch.
    Quads(Range<usize>),
    Shadows,
    Particles(&'a ParticleBatch, Range<u32>),
    Notebook(&'a [Leaf]),
}

/// All that is to be drawn on some parts of one texture, in order.
pub struct Coat<'a> {
    pub label: &'static str,
    pub target: GpuTexture,
    pub damage: &'a [Rect],
    pub batch: Batch,
    pub steps: Vec<Step<'a>>,
    /// How many of the batch's quads the steps have.
    listed: usize,
}

impl<'a> Coat<'a> {
    pub fn new(
        label: &'static str,
        frame: &Frame,
        target: &GpuTexture,
        damage: &'a [Rect],
    ) -> Self {
        let batch = Batch::new(frame.size.as_vec2(), target.size.as_vec2());
        Self { label, target: target.clone(), damage, batch, steps: Vec::new(), listed: 0 }
    }

    /// It comes after the quads that the batch has so far.
    pub fn push(&mut self, step: Option<Step<'a>>) {
        let quads = std::mem::replace(&mut self.listed, self.batch.count())..self.listed;
        self.steps.extend((!quads.is_empty()).then_some(Step::Quads(quads)));
        self.steps.extend(step);
    }

    pub fn push_particles(&mut self, batch: &'a ParticleBatch, which: &Range<u32>) {
        if !which.is_empty() {
            self.push(Some(Step::Particles(batch, which.clone())));
        }
    }

    /// Covers what is there with a sheet.
    pub fn cover(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        sheet: &SpriteTexture,
        place: Rect,
    ) {
        let screen = self.batch.screen();
        let texels = place.scaled(self.target.size.as_vec2() / screen);
        if sheet.fills_exactly(texels, self.target.size) {
            // A software rasteriser copies several times as fast as it draws.
            for &area in self.damage {
                let part = self.target.part(area, screen);
                copy(encoder, &sheet.texture, (-texels.min).as_ivec2(), &self.target, part);
            }
        } else {
            self.batch.add(sheet, place.corners(), Vec4::ONE, None);
        }
    }
}
