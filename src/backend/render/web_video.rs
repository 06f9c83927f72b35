//! Takes a video's frame to the GPU in a browser, which has made RGB of it already.

use glam::{UVec2, Vec2};

use super::gpu::{COLOR, Gpu};
use super::sprites::SpriteTexture;

/// The element that plays it, and its size in square pixels. `pack` keeps a video within the size
/// that every browser's textures may have.
pub type VideoFrame = (web_sys::HtmlVideoElement, Vec2);

#[derive(Default)]
pub struct VideoPass(());

/// The latest frame of one video, at its stored size.
pub struct VideoTexture {
    pub sheet: SpriteTexture,
    pub shown_size: Vec2,
}

impl VideoPass {
    /// Uses the texture of the frame before, if it is of the right size.
    pub fn convert(
        &mut self,
        gpu: &Gpu,
        (element, shown_size): &VideoFrame,
        before: Option<VideoTexture>,
    ) -> VideoTexture {
        let size = gpu.fit(UVec2::new(element.video_width(), element.video_height()));
        let kept = before.map(|before| before.sheet).filter(|sheet| sheet.texture.size == size);
        let sheet =
            kept.unwrap_or_else(|| SpriteTexture::new(gpu, gpu.target("video", size, COLOR, 1)));
        let source = wgpu::CopyExternalImageSourceInfo {
            source: wgpu::ExternalImageSource::HTMLVideoElement(element.clone()),
            origin: wgpu::Origin2d::ZERO,
            flip_y: false,
        };
        let texture = &sheet.texture.raw;
        let place = texture.as_image_copy().to_tagged(wgpu::PredefinedColorSpace::Srgb, false);
        gpu.queue.copy_external_image_to_texture(&source, place, texture.size());
        VideoTexture { sheet, shown_size: *shown_size }
    }
}
