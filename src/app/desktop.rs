//! The connection to the display. The graphics drivers load on another thread while the game does.

use std::thread::JoinHandle;

use winit::error::EventLoopError;
use winit::event_loop::EventLoop;

use crate::backend::render;

pub struct Desktop {
    pub(super) drivers: Drivers,
    pub(super) event_loop: EventLoop<()>,
}

pub struct Drivers(Option<JoinHandle<wgpu::Instance>>);

impl Desktop {
    pub fn connect() -> Result<Self, String> {
        #[cfg(target_os = "linux")]
        super::xkb::check()?;
        let event_loop = EventLoop::new().map_err(no_window)?;
        let display = event_loop.owned_display_handle();
        let describe = move || {
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(display.clone()))
        };
        Ok(Self {
            drivers: Drivers(Some(std::thread::spawn(|| render::instance(describe)))),
            event_loop,
        })
    }
}

impl Drivers {
    pub fn take(&mut self) -> Result<wgpu::Instance, String> {
        let loaded = self.0.take().and_then(|thread| thread.join().ok());
        loaded.ok_or_else(|| "the graphics driver would not load; install or update it".into())
    }
}

/// A driver that is still loading when the process ends could crash it.
impl Drop for Drivers {
    fn drop(&mut self) {
        self.take().ok();
    }
}

pub fn no_window(cause: EventLoopError) -> String {
    // winit puts its own source file and line before the cause.
    let cause = cause.to_string();
    let cause = cause
        .split_once(".rs:")
        .and_then(|(_, rest)| rest.split_once(": "))
        .map_or(&*cause, |(_, cause)| cause);
    let cause = cause.trim_end_matches('.');
    format!("no window could be opened ({cause}); run this on a desktop, or use `footlight test`")
}
