//! Loads the graphics drivers, and no more of them than it takes to find a GPU.

use std::path::Path;

use wgpu::{Backends, DeviceType, Instance, InstanceDescriptor};

/// OpenGL's drivers cost 20 MB and a tenth of a second to load, so they are tried only if they
/// could be the way to a GPU, as they are on an old laptop. `WGPU_BACKEND` overrides that.
pub fn instance(describe: impl Fn() -> InstanceDescriptor) -> Instance {
    let describe = || {
        let mut descriptor = describe();
        // Nothing here draws indirectly, and checking such calls takes a compute shader, which an
        // old OpenGL driver may offer and fail to compile.
        descriptor.flags -= wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL;
        descriptor
    };
    if Backends::from_env().is_none() {
        let instance =
            Instance::new(InstanceDescriptor { backends: Backends::PRIMARY, ..describe() });
        let adapters = pollster::block_on(instance.enumerate_adapters(Backends::PRIMARY));
        if adapters
            .iter()
            .any(|adapter| adapter.get_info().device_type != DeviceType::Cpu || !may_have_gpu())
        {
            return instance;
        }
    }
    Instance::new(describe())
}

fn may_have_gpu() -> bool {
    !cfg!(target_os = "linux")
        || ["/dev/dri", "/dev/dxg", "/dev/nvidiactl"].iter().any(|node| Path::new(node).exists())
}
