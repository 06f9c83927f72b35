//! Picks the graphics adapter: the fastest of those that work.

use super::gpu::Gpu;
use super::pipeline::{PipelineSpec, shader};

const ADVICE: &str = "install or update a Vulkan, Metal, Direct3D 12 or OpenGL driver (on Debian or Ubuntu, mesa-vulkan-drivers needs no GPU)";

impl Gpu {
    /// With a surface, the adapter is one that can show on it.
    pub async fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self, String> {
        open_within(instance, surface, u32::MAX).await
    }

    #[cfg(not(web))]
    pub fn headless() -> Result<Self, String> {
        Self::headless_within(u32::MAX)
    }

    #[cfg(not(web))]
    pub fn headless_within(largest_texture: u32) -> Result<Self, String> {
        let instance =
            super::instance(wgpu::InstanceDescriptor::new_without_display_handle_from_env);
        pollster::block_on(open_within(&instance, None, largest_texture))
    }
}

async fn open_within(
    instance: &wgpu::Instance,
    surface: Option<&wgpu::Surface<'_>>,
    largest_texture: u32,
) -> Result<Gpu, String> {
    // With no preference wgpu takes the first, which may be a software driver.
    let power_preference =
        wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
    let wanted = wgpu::RequestAdapterOptions {
        compatible_surface: surface,
        power_preference,
        ..Default::default()
    };
    let best = instance.request_adapter(&wanted).await;
    let best = best.map_err(|_| format!("no graphics adapter was found; {ADVICE}"))?;
    let tried = best.get_info();
    let failure = match start(best, largest_texture).await {
        Ok(gpu) => return Ok(gpu),
        Err(failure) => failure,
    };
    tracing::info!("{failure}");

    let mut others = instance.enumerate_adapters(wgpu::Backends::all()).await;
    others.sort_by_key(|adapter| adapter.get_info().device_type == wgpu::DeviceType::Cpu);
    for adapter in others {
        if adapter.get_info() != tried
            && surface.is_none_or(|surface| adapter.is_surface_supported(surface))
            && let Ok(gpu) = start(adapter, largest_texture).await
        {
            return Ok(gpu);
        }
    }
    Err(format!("{failure}; {ADVICE}"))
}

/// A driver may give a device, and then fail to compile any shader for it.
async fn start(adapter: wgpu::Adapter, largest_texture: u32) -> Result<Gpu, String> {
    let gpu = Gpu::on(adapter, largest_texture).await?;
    PipelineSpec::new(&shader!(gpu, "cover", "present"), &[&gpu.texture_layout], &[])
        .build(&gpu, "enlarge");
    gpu.check().map(|()| gpu)
}
