//! Gives a video its alpha, which no codec that plays everywhere can carry: the lower half of each
//! frame is the alpha of the upper.

use glam::UVec2;

use super::gpu::{COLOR, Gpu};
use super::pipeline::{PipelineSpec, Targets, shader};
use super::sprites::SpriteTexture;

pub struct MattePass(wgpu::RenderPipeline);

impl MattePass {
    pub fn new(gpu: &Gpu) -> Self {
        Self(
            PipelineSpec::new(&shader!(gpu, "cover", "matte"), &[&gpu.texture_layout], &[])
                .build(gpu, "join"),
        )
    }

    /// Uses the texture of the frame before, if it is of the right size.
    pub fn join(
        &self,
        gpu: &Gpu,
        frame: &SpriteTexture,
        before: Option<SpriteTexture>,
    ) -> SpriteTexture {
        let size = (frame.texture.size / UVec2::new(1, 2)).max(UVec2::ONE);
        let kept = before.filter(|sheet| sheet.texture.size == size);
        let sheet = kept.unwrap_or_else(|| {
            SpriteTexture::new(gpu, gpu.target("video with alpha", size, COLOR, 1))
        });
        let mut encoder = gpu.encoder("matte");
        let mut pass = Targets::new(&sheet.texture.view, None).begin(&mut encoder, "matte");
        pass.set_pipeline(&self.0);
        pass.set_bind_group(0, &frame.crisp, &[]);
        pass.draw(0..3, 0..1);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        sheet
    }
}
