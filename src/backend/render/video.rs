//! Takes a video's planes to the GPU as they are, and makes RGB of them there.

use glam::Vec4;

use super::gpu::{COLOR, Gpu, Texture};
use super::pipeline::{Recipe, Targets, shader};
use super::sprites::Sheet;
use crate::frame::Planes;

pub struct VideoPass(wgpu::RenderPipeline);

/// The latest frame of one video, at its stored size.
pub struct Screening {
    planes: [(Texture, wgpu::BindGroup); 3],
    pub sheet: Sheet,
    pub pixel_aspect: f32,
}

impl VideoPass {
    pub fn new(gpu: &Gpu) -> Self {
        let groups = [&gpu.texture_layout, &gpu.texture_layout, &gpu.texture_layout, &gpu.uniform_layout];
        Self(Recipe::new(&shader!(gpu, "cover", "video"), &groups, &[]).build(gpu, "convert"))
    }

    /// Uses the textures of the frame before, if they are of the right sizes.
    pub fn convert(&self, gpu: &Gpu, frame: &Planes, before: Option<Screening>) -> Screening {
        let sizes = frame.planes.each_ref().map(|plane| plane.size);
        let mut screening = before
            .filter(|before| before.planes.each_ref().map(|(texture, _)| texture.size) == sizes)
            .unwrap_or_else(|| {
                let plane = |size| {
                    let texture = gpu.source("video plane", size, wgpu::TextureFormat::R8Unorm, 1);
                    let group = gpu.sampled(&texture, &gpu.smooth);
                    (texture, group)
                };
                Screening {
                    planes: sizes.map(plane),
                    sheet: Sheet::new(gpu, gpu.target("video", sizes[0], COLOR, 1)),
                    pixel_aspect: 1.0,
                }
            });
        screening.pixel_aspect = frame.pixel_aspect;

        let ratio = sizes[0].as_vec2() / sizes[1].as_vec2();
        let mut conversion: Vec<Vec4> = (0..4).map(|column| frame.rgb_from_yuv.col(column)).collect();
        conversion.push((ratio / ratio.ceil()).extend(0.0).extend(0.0));
        let mut encoder = gpu.encoder("video");
        let mut pass = Targets::new(&screening.sheet.texture.view, None).begin(&mut encoder, "video");
        pass.set_pipeline(&self.0);
        for (index, (plane, (texture, group))) in (0..).zip(frame.planes.iter().zip(&screening.planes)) {
            gpu.write(texture, 0, plane.bytes, plane.bytes_per_row);
            pass.set_bind_group(index, group, &[]);
        }
        pass.set_bind_group(3, &gpu.uniform("video conversion", &conversion), &[]);
        pass.draw(0..3, 0..1);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        screening
    }
}
