//! The game's own window, for a benchmark that keeps the loop to itself.

use std::time::Duration;

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::pump_events::EventLoopExtPumpEvents;
use winit::window::WindowId;

use super::desktop::Desktop;
use super::screen::WindowSurface;
use crate::backend::render::{Gpu, Renderer};
use crate::content::Content;
use crate::runtime::Runtime;

pub struct BenchWindow {
    screen: WindowSurface,
    event_loop: EventLoop<()>,
}

/// Runs something once the loop has begun, and ignores every event.
struct Opener<F>(Option<F>);

impl<F: FnOnce(&ActiveEventLoop)> ApplicationHandler for Opener<F> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.0.take().into_iter().for_each(|open| open(event_loop));
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}
}

impl BenchWindow {
    pub fn open(content: &Content) -> Result<(Self, Gpu), String> {
        let Desktop { mut event_loop, mut drivers } = Desktop::connect()?;
        let (instance, mut opened) = (drivers.take()?, Err("no window was opened".into()));
        let open = |active: &ActiveEventLoop| {
            opened = WindowSurface::open(active, instance, content, false, Some(content.size));
        };
        event_loop.pump_app_events(Some(Duration::ZERO), &mut Opener(Some(open)));
        let (mut screen, gpu) = opened?;
        screen.go_direct(&gpu);
        Ok((Self { screen, event_loop }, gpu))
    }

    /// Whether there was a new picture to show.
    pub fn show(&mut self, runtime: &mut Runtime) -> Result<bool, String> {
        let is_new = self.screen.draw(runtime, None)?;
        if let Some(renderer) = runtime.renderer.as_mut().filter(|_| is_new) {
            self.finish(renderer)?;
        }
        Ok(is_new)
    }

    pub fn present(&mut self, renderer: &mut Renderer) -> Result<(), String> {
        self.screen.show(renderer)?;
        self.finish(renderer)
    }

    /// Does what the game's loop would once a frame has asked to be presented.
    fn finish(&mut self, renderer: &mut Renderer) -> Result<(), String> {
        let mut nothing = Opener(None::<fn(&ActiveEventLoop)>);
        self.event_loop.pump_app_events(Some(Duration::ZERO), &mut nothing);
        if self.screen.is_direct() { Ok(()) } else { self.screen.present(renderer, |_, _, _| {}) }
    }
}
