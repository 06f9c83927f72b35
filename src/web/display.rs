//! A canvas, and the graphics device that draws on it.

use glam::UVec2;
use wasm_bindgen::prelude::*;

use crate::backend::render::{Gpu, PresentPass, Renderer};

#[wasm_bindgen]
pub struct Display {
    gpu: Gpu,
    canvas: Canvas,
}

pub struct Canvas {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    pass: PresentPass,
    /// The size that it has on the screen, in physical pixels.
    pub size: UVec2,
    /// That size as it was when the last picture was shown.
    shown_at: UVec2,
}

#[wasm_bindgen]
impl Display {
    /// It uses WebGPU where that may be used and works, and else WebGL2.
    pub async fn open(
        element: web_sys::HtmlCanvasElement,
        may_use_webgpu: bool,
    ) -> Result<Display, String> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.backends.set(wgpu::Backends::BROWSER_WEBGPU, may_use_webgpu);
        let instance = wgpu::util::new_instance_with_webgpu_detection(descriptor).await;
        let surface = instance
            .create_surface(wgpu::SurfaceTarget::Canvas(element))
            .map_err(|error| error.to_string())?;
        let gpu = Gpu::open(&instance, Some(&surface)).await?;
        let config =
            PresentPass::configuration(&gpu, &surface).ok_or("the canvas offers no format")?;
        let pass = PresentPass::new(config.format.remove_srgb_suffix());
        Ok(Self {
            gpu,
            canvas: Canvas { surface, config, pass, size: UVec2::ONE, shown_at: UVec2::ZERO },
        })
    }
}

impl Display {
    pub fn into_parts(self) -> (Gpu, Canvas) {
        (self.gpu, self.canvas)
    }
}

impl Canvas {
    /// Shows the renderer's picture, if that or the size has changed.
    pub fn show(&mut self, renderer: &mut Renderer, has_changed: bool) {
        if self.shown_at != self.size {
            // The page stretches a canvas that is smaller than its place.
            (self.config.width, self.config.height) =
                renderer.gpu.fit_evenly(self.size.max(UVec2::ONE)).into();
            self.surface.configure(&renderer.gpu.device, &self.config);
        } else if !has_changed {
            return;
        }
        if let wgpu::CurrentSurfaceTexture::Success(texture) = self.surface.get_current_texture() {
            renderer.present(&mut self.pass, &texture.texture);
            renderer.gpu.queue.present(texture);
            self.shown_at = self.size;
        }
    }
}
