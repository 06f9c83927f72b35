//! Makes a texture of a video's frame: by a shader on a GPU, and on a software rasteriser by the
//! processor's vector instructions, which is far quicker there.
//!
//! What those do not cover, such as a film that is turned, goes through the shader there too. That
//! pays for every fetch and every uniform at every pixel, so the two chroma planes share a texture,
//! and the conversion is built in.

use std::mem::take;

use glam::{Mat2, Mat4, UVec2, Vec2};

use super::gpu::{COLOR, Gpu, GpuTexture};
use super::pipeline::{PipelineSpec, Targets, shader};
use super::sprites::SpriteTexture;
use super::video_pixels::to_pixels;
use crate::frame::{VideoPlane, VideoPlanes};

pub type VideoFrame<'a> = VideoPlanes<'a>;

/// From (Y, U, V, 1) to RGB, from the luma plane's coordinates to the chroma planes', and from the
/// picture's to the luma plane's.
type Conversion = (Mat4, Vec2, Mat2);

#[derive(Default)]
pub struct VideoPass {
    pipelines: Vec<(Conversion, wgpu::RenderPipeline)>,
}

/// The latest frame of one video, upright and at its stored size.
pub struct VideoTexture {
    /// Luma and chroma, if the shader converts them.
    planes: Option<[(GpuTexture, wgpu::BindGroup); 2]>,
    /// The frame, if the processor converts it.
    pixels: Vec<u8>,
    pub sheet: SpriteTexture,
    /// In square pixels.
    pub shown_size: Vec2,
}

impl VideoPass {
    fn pipeline(&mut self, gpu: &Gpu, conversion: Conversion) -> &wgpu::RenderPipeline {
        let index = self
            .pipelines
            .iter()
            .position(|(other, _)| *other == conversion)
            .unwrap_or(self.pipelines.len());
        if index == self.pipelines.len() {
            let (matrix, scale, turn) = conversion;
            let constants = [
                ("LUMA", matrix.x_axis.x),
                ("GREEN_U", matrix.y_axis.y),
                ("BLUE_U", matrix.y_axis.z),
                ("RED_V", matrix.z_axis.x),
                ("GREEN_V", matrix.z_axis.y),
                ("RED", matrix.w_axis.x),
                ("GREEN", matrix.w_axis.y),
                ("BLUE", matrix.w_axis.z),
                ("CHROMA_WIDTH", scale.x),
                ("CHROMA_HEIGHT", scale.y),
                ("TURN_XX", turn.x_axis.x),
                ("TURN_XY", turn.x_axis.y),
                ("TURN_YX", turn.y_axis.x),
                ("TURN_YY", turn.y_axis.y),
            ];
            let constants = &constants.map(|(name, value)| (name, value.into()));
            let (module, groups) = (shader!(gpu, "cover", "video"), [&gpu.texture_layout; 2]);
            self.pipelines.push((
                conversion,
                PipelineSpec { constants, ..PipelineSpec::new(&module, &groups, &[]) }
                    .build(gpu, "convert"),
            ));
        }
        &self.pipelines[index].1
    }

    /// Uses the textures of the frame before, if they are of the right sizes.
    pub fn convert(
        &mut self,
        gpu: &Gpu,
        frame: &VideoPlanes,
        mut before: Option<VideoTexture>,
    ) -> VideoTexture {
        let size = frame.planes[0].size;
        let mut pixels = before.as_mut().map(|it| take(&mut it.pixels)).unwrap_or_default();
        if !gpu.is_software() || gpu.fit(size) != size || to_pixels(frame, &mut pixels).is_none() {
            return self.shade(gpu, frame, before);
        }
        let sheet = before.map(|before| before.sheet).filter(|sheet| sheet.texture.size == size);
        let sheet =
            sheet.unwrap_or_else(|| SpriteTexture::new(gpu, gpu.target("video", size, COLOR, 1)));
        gpu.write(&sheet.texture, 0, &pixels, 4 * size.x);
        VideoTexture { planes: None, pixels, sheet, shown_size: frame.shown_size() }
    }

    fn shade(
        &mut self,
        gpu: &Gpu,
        frame: &VideoPlanes,
        before: Option<VideoTexture>,
    ) -> VideoTexture {
        // Of a frame that passes the adapter's limit, only every so many pixels are kept.
        let whole = frame.planes[0].size;
        let step = (whole.as_vec2() / gpu.fit(whole).as_vec2()).ceil().as_uvec2();
        let thinned = frame.planes.each_ref().map(|plane| thinned(plane, step));
        let [y, u, v] = &[0, 1, 2].map(|index| match &thinned[index] {
            Some((bytes, size)) => VideoPlane { bytes, size: *size, bytes_per_row: size.x },
            None => VideoPlane { ..frame.planes[index] },
        });
        let upright = frame.turned(y.size.as_vec2()).as_uvec2();
        let kept = before.and_then(|before| Some((before.planes?, before.sheet)));
        let kept = kept.filter(|([luma, chroma], sheet)| {
            [luma.0.size, chroma.0.size, sheet.texture.size] == [y.size, u.size, upright]
        });
        let plane = |size: UVec2, format, sampler| {
            let texture = gpu.source("video plane", size, format, 1);
            let group = gpu.sampled(&texture, sampler);
            (texture, group)
        };
        let (planes, sheet) = kept.unwrap_or_else(|| {
            let luma = plane(y.size, wgpu::TextureFormat::R8Unorm, &gpu.crisp);
            let chroma = plane(u.size, wgpu::TextureFormat::Rg8Unorm, &gpu.smooth);
            ([luma, chroma], SpriteTexture::new(gpu, gpu.target("video", upright, COLOR, 1)))
        });
        gpu.write(&planes[0].0, 0, y.bytes, y.bytes_per_row);
        gpu.write(&planes[1].0, 0, interleaved(u, v).as_flattened(), 2 * u.size.x);

        let ratio = y.size.as_vec2() / u.size.as_vec2();
        let mut encoder = gpu.encoder("video");
        let mut pass = Targets::new(&sheet.texture.view, None).begin(&mut encoder, "video");
        pass.set_pipeline(
            self.pipeline(
                gpu,
                (frame.rgb_from_yuv(), ratio / ratio.ceil(), frame.stored_from_shown),
            ),
        );
        for (index, (_, group)) in (0..).zip(&planes) {
            pass.set_bind_group(index, group, &[]);
        }
        pass.draw(0..3, 0..1);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        VideoTexture {
            planes: Some(planes),
            pixels: Vec::new(),
            sheet,
            shown_size: frame.shown_size(),
        }
    }
}

fn interleaved(u: &VideoPlane, v: &VideoPlane) -> Vec<[u8; 2]> {
    let mut pairs = Vec::with_capacity(u.size.element_product() as usize);
    let [us, vs] = [u, v].map(|plane| plane.bytes.chunks(plane.bytes_per_row as usize));
    for (us, vs) in us.zip(vs).take(u.size.y as usize) {
        pairs.extend(us[..u.size.x as usize].iter().zip(vs).map(|(&u, &v)| [u, v]));
    }
    pairs
}

/// None if it keeps every pixel.
fn thinned(plane: &VideoPlane, step: UVec2) -> Option<(Vec<u8>, UVec2)> {
    if step == UVec2::ONE {
        return None;
    }
    let rows = plane.bytes.chunks(plane.bytes_per_row as usize).take(plane.size.y as usize);
    let bytes = rows
        .step_by(step.y as usize)
        .flat_map(|row| row[..plane.size.x as usize].iter().step_by(step.x as usize));
    Some((bytes.copied().collect(), (plane.size + step - 1) / step))
}
