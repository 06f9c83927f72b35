//! Times each render pass for the benchmarks, by waiting for the device before the next begins.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::time::Instant;

use super::gpu::Gpu;

struct Profile {
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// The pass that is being recorded.
    label: String,
    seconds: BTreeMap<String, f64>,
}

thread_local! {
    static PROFILE: RefCell<Option<Profile>> = const { RefCell::new(None) };
}

const UPLOADS: &str = "uploads";

pub fn begin(gpu: &Gpu) {
    let (device, queue) = (gpu.device.clone(), gpu.queue.clone());
    PROFILE.set(Some(Profile { device, queue, label: UPLOADS.into(), seconds: BTreeMap::new() }));
}

/// The seconds that the device has spent on each kind of pass, and on the copies after it, since
/// this was last asked.
pub fn take() -> BTreeMap<String, f64> {
    PROFILE.with_borrow_mut(|profile| {
        profile.as_mut().map(|it| std::mem::take(&mut it.seconds)).unwrap_or_default()
    })
}

/// Called before a pass. With no label, it is after a frame's last.
pub(super) fn next(encoder: &mut wgpu::CommandEncoder, label: Option<&str>) {
    PROFILE.with_borrow_mut(|profile| {
        let Some(Profile { device, queue, label: last, seconds }) = profile else { return };
        let commands =
            std::mem::replace(encoder, device.create_command_encoder(&Default::default()));
        let (commands, began) = (commands.finish(), Instant::now());
        queue.submit([commands]);
        device.poll(wgpu::PollType::wait_indefinitely()).ok();
        let last = std::mem::replace(last, label.unwrap_or(UPLOADS).into());
        *seconds.entry(last).or_default() += began.elapsed().as_secs_f64();
    });
}
