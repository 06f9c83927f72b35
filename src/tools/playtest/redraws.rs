//! Holds frames that were drawn in part against the same frames drawn whole, and has frames drawn
//! as a small adapter would.

use glam::UVec2;

use crate::backend::render::{Gpu, Renderer};
use crate::playtest::trial::Watcher;
use crate::runtime::Runtime;

/// Looks at two ticks running in every `period`: the first differs much from the frame before it,
/// the second little.
pub fn watcher(period: u64) -> Watcher {
    let mut ticks = 0;
    Box::new(move |runtime| {
        ticks += 1;
        if ticks % period < 2 {
            check(runtime).map_err(|cause| format!("on tick {ticks}, {cause}"))
        } else {
            Ok(())
        }
    })
}

fn check(runtime: &mut Runtime) -> Result<(), String> {
    if runtime.renderer.is_none() {
        runtime.use_gpu(Gpu::headless()?)?;
    }
    let picture = |runtime: &mut Runtime| {
        runtime.draw()?;
        runtime.renderer.as_ref().ok_or("nothing draws")?.screenshot()
    };
    let partial = picture(runtime)?;
    runtime.renderer.iter_mut().for_each(Renderer::forget_frame);
    let whole = picture(runtime)?;
    if partial == whole {
        return Ok(());
    }
    let mut places =
        (0..whole.size.y).flat_map(|y| (0..whole.size.x).map(move |x| UVec2::new(x, y)));
    let first = places.find(|&at| partial.pixel(at) != whole.pixel(at)).unwrap_or_default();
    Err(format!("a partial redraw differs from a whole one, first at {first}"))
}

pub fn on_small_adapter(largest_texture: u32) -> Watcher {
    Box::new(move |runtime| match runtime.renderer {
        Some(_) => Ok(()),
        None => runtime.use_gpu(Gpu::headless_within(largest_texture)?),
    })
}
