//! Letterboxes the finished picture into a texture of any size.

use glam::UVec2;

use super::gpu::{COLOR, Gpu, GpuTexture, scissor};
use super::pipeline::{PipelineSpec, Pipelines, Targets, shader};
use super::sprites::SpriteTexture;
use crate::geometry::rect::Rect;

pub struct PresentPass {
    /// By their fragment shaders. A picture of the window's own size needs none.
    pipelines: Pipelines<&'static str>,
    format: wgpu::TextureFormat,
    /// The last picture, for targets that can be copied into.
    kept: Option<GpuTexture>,
    /// The pixels of the target that the picture is fitted into, if not all.
    room: Option<Rect>,
}

impl PresentPass {
    /// `format` must not be an sRGB one: the picture's values are already encoded.
    pub fn new(format: wgpu::TextureFormat) -> Self {
        Self { pipelines: Pipelines::default(), format, kept: None, room: None }
    }

    #[cfg(feature = "tools")]
    pub fn set_room(&mut self, room: Option<Rect>) {
        if std::mem::replace(&mut self.room, room) != room {
            self.kept = None;
        }
    }

    /// How a surface is set up, but for its size. None if the adapter cannot draw on it.
    pub fn configuration(gpu: &Gpu, surface: &wgpu::Surface) -> Option<wgpu::SurfaceConfiguration> {
        let mut config = surface.get_default_config(&gpu.adapter, 1, 1)?;
        let offer = surface.get_capabilities(&gpu.adapter);
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        config.format = offer
            .formats
            .into_iter()
            .find(|format| plain.contains(format))
            .unwrap_or(config.format);
        if config.format.remove_srgb_suffix() != config.format {
            config.view_formats.push(config.format.remove_srgb_suffix());
        }
        config.usage = Self::usage(gpu) & offer.usages;
        // `AutoVsync` prefers a mode that tears when a frame is late.
        config.present_mode = wgpu::PresentMode::Fifo;
        Some(config)
    }

    /// What a window's textures should allow. They do not keep their contents, so a software
    /// rasteriser does best to scale only what has changed, into a texture of its own, and copy
    /// that.
    pub fn usage(gpu: &Gpu) -> wgpu::TextureUsages {
        let is_software = !cfg!(web) && gpu.is_software();
        let copy =
            if is_software { wgpu::TextureUsages::COPY_DST } else { wgpu::TextureUsages::empty() };
        wgpu::TextureUsages::RENDER_ATTACHMENT | copy
    }

    /// `damage` holds all that has changed on the canvas since the last time.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        canvas: &SpriteTexture,
        damage: &[Rect],
        target: &wgpu::Texture,
    ) {
        let (size, mut encoder) =
            (UVec2::new(target.width(), target.height()), gpu.encoder("present"));
        if target.usage().contains(wgpu::TextureUsages::COPY_DST) {
            let (picture, _) = self.fitted(gpu, &mut encoder, canvas, damage, size);
            encoder.copy_texture_to_texture(
                picture.raw.as_image_copy(),
                target.as_image_copy(),
                target.size(),
            );
        } else {
            let plain =
                wgpu::TextureViewDescriptor { format: Some(self.format), ..Default::default() };
            self.scale(gpu, &mut encoder, canvas, None, &target.create_view(&plain), size);
        }
        gpu.queue.submit([encoder.finish()]);
    }

    /// A texture that has the picture at some size, and the parts of it that `damage` has changed.
    pub(super) fn fitted(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        canvas: &SpriteTexture,
        damage: &[Rect],
        size: UVec2,
    ) -> (GpuTexture, Vec<Rect>) {
        let (kept, all) = (self.kept.take(), Rect::sized(size.as_vec2()));
        if self.room.is_none() && (size, self.format) == (canvas.texture.size, COLOR) {
            let changed = damage.iter().filter_map(|area| area.grown(0.0).intersection(all));
            return (
                canvas.texture.clone(),
                if kept.is_some() { vec![all] } else { changed.collect() },
            );
        }
        let kept = kept.filter(|kept| kept.size == size);
        let damage = kept.is_some().then_some(damage);
        let kept = kept.unwrap_or_else(|| gpu.target("kept picture", size, self.format, 1));
        let changed = self.scale(gpu, encoder, canvas, damage, &kept.view, size);
        (self.kept.insert(kept).clone(), if damage.is_some() { changed } else { vec![all] })
    }

    /// Gives the parts that it has drawn. Without `damage` it draws the whole target.
    pub(super) fn scale(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        canvas: &SpriteTexture,
        damage: Option<&[Rect]>,
        target: &wgpu::TextureView,
        size: UVec2,
    ) -> Vec<Rect> {
        let whole = Rect::sized(canvas.texture.size.as_vec2());
        let all = Rect::sized(size.as_vec2());
        let room = self
            .room
            .and_then(|room| room.intersection(all))
            .filter(|room| room.size().min_element() >= 16.0);
        let place = room.unwrap_or(all).letterbox(whole.size());
        let mut pass = Targets::new(target, damage.is_none().then_some(wgpu::Color::BLACK))
            .begin(encoder, "present");
        pass.set_viewport(place.min.x, place.min.y, place.size().x, place.size().y, 0.0, 1.0);
        // Down to two thirds, one filtered tap still takes in every texel.
        let fragment = if place.size().x * 1.5 < whole.size().x { "shrink" } else { "enlarge" };
        let build = || {
            let (module, groups) = (shader!(gpu, "cover", "present"), [&gpu.texture_layout]);
            PipelineSpec { format: Some(self.format), ..PipelineSpec::new(&module, &groups, &[]) }
                .build(gpu, fragment)
        };
        pass.set_pipeline(&self.pipelines.get(fragment, build));
        pass.set_bind_group(0, canvas.group(place.corners()), &[]);
        let scale = place.size() / whole.size();
        let draw = |area: &Rect| {
            // A filter reaches a pixel further, on whichever side has the larger pixels.
            let area = Rect::at(place.min + area.min * scale, area.size() * scale)
                .grown(scale.max_element() + 1.0);
            let area = area.intersection(place).unwrap_or(place);
            scissor(&mut pass, area);
            pass.draw(0..3, 0..1);
            area
        };
        damage.unwrap_or(&[whole]).iter().map(draw).collect()
    }
}
