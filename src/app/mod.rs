//! The window: winit's events in, ticks on time, and the canvas out.

#[cfg(feature = "bench")]
pub mod bench_window;
mod controls;
mod cursor;
mod desktop;
mod direct;
#[cfg(feature = "tools")]
pub mod inspector;
pub mod pacing;
mod screen;
#[cfg(target_os = "linux")]
mod xkb;

use std::time::{Duration, Instant};

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::WindowId;

use self::controls::Controls;
use self::cursor::SystemCursor;
pub use self::desktop::Desktop;
use self::desktop::{Drivers, no_window};
use self::pacing::Pacing;
use self::screen::WindowSurface;
use crate::platform::terminal;
use crate::runtime::Runtime;
use crate::runtime::gamepad::Gamepads;

/// A menu that has been still for this long is woken for several ticks at once. The window's events
/// still wake it.
const DOZE_AFTER: Duration = Duration::from_secs(1);
const TICKS_IN_A_DOZE: u32 = 3;
/// A graphics device that is lost again sooner than this will not stay.
const SHORTEST_DEVICE_LIFE: Duration = Duration::from_secs(2);

struct App<'a> {
    runtime: &'a mut Runtime,
    drivers: Drivers,
    screen: Option<WindowSurface>,
    controls: Controls,
    gamepads: Gamepads,
    #[cfg(feature = "tools")]
    inspector: Option<inspector::Inspector>,

    cursor: SystemCursor,
    pacing: Pacing,
    /// When the window last had an event, such as a new picture to show.
    stirred: Instant,
    /// When the graphics device was last made again.
    recovered: Option<Instant>,
    /// The last size that the player has given the window.
    resized: Option<glam::UVec2>,
    failure: Option<String>,
}

/// Returns when the player quits.
pub fn run(
    desktop: Result<Desktop, String>,
    runtime: &mut Runtime,
    #[cfg(feature = "tools")] inspector: Option<inspector::Inspector>,
) -> Result<(), String> {
    let Desktop { event_loop, drivers } = desktop?;
    let mut app = App {
        runtime,
        drivers,
        screen: None,
        controls: Controls::default(),

        cursor: SystemCursor::default(),
        pacing: Pacing::new(Instant::now()),
        stirred: Instant::now(),
        gamepads: Gamepads::open(),
        #[cfg(feature = "tools")]
        inspector,
        recovered: None,
        resized: None,
        failure: None,
    };
    let outcome = event_loop.run_app(&mut app).map_err(no_window);
    app.failure.map_or(outcome, Err)
}

impl App<'_> {
    fn attempt(
        &mut self,
        event_loop: &ActiveEventLoop,
        act: impl FnOnce(&mut Self) -> Result<(), String>,
    ) {
        if let Err(failure) = act(self).or_else(|failure| self.recover(failure)) {
            self.failure.get_or_insert(failure);
            event_loop.exit();
        }
    }

    /// A driver's update or a laptop's sleep can take the device away. Nothing of the game is on
    /// it, so another is made.
    fn recover(&mut self, failure: String) -> Result<(), String> {
        let is_lost = self.runtime.renderer.as_ref().is_some_and(|renderer| renderer.gpu.is_lost());
        let is_again = self
            .recovered
            .replace(Instant::now())
            .is_some_and(|time| time.elapsed() < SHORTEST_DEVICE_LIFE);
        let Some(screen) = self.screen.as_mut().filter(|_| is_lost && !is_again) else {
            return Err(failure);
        };
        terminal::note(format_args!("{failure}; starting it again"));
        self.runtime.renderer = None;
        #[cfg(feature = "tools")]
        if let Some(inspector) = &mut self.inspector {
            inspector.forget_device();
        }
        self.runtime.use_gpu(screen.reopen()?)
    }

    fn present(&mut self) -> Result<(), String> {
        let Some(screen) = &mut self.screen else { return Ok(()) };
        #[cfg(feature = "tools")]
        if let Some(inspector) = &mut self.inspector {
            let room = inspector.run(&screen.window, self.runtime);
            screen.set_room(room);
        }
        let Some(renderer) = &mut self.runtime.renderer else { return Ok(()) };
        screen.present(renderer, |_gpu, _target, _size| {
            #[cfg(feature = "tools")]
            if let Some(inspector) = &mut self.inspector {
                inspector.paint(_gpu, _target, _size);
            }
        })
    }

    fn catch_up(&mut self) -> Result<(), String> {
        let (Some(screen), now) = (&mut self.screen, Instant::now()) else { return Ok(()) };
        let Some(due) = self.pacing.due(now) else { return Ok(()) };
        #[cfg(feature = "tools")]
        if let Some(inspector) = &mut self.inspector {
            inspector.live.poll(self.runtime);
        }
        // A gamepad is heard by every program at once, whichever has the keyboard.
        let inputs = self.gamepads.inputs();
        if screen.window.has_focus() {
            self.runtime.take_inputs(inputs);
        }
        self.controls.follow(self.runtime);
        let is_held = |runtime: &Runtime| runtime.is_entering() && screen.is_visible();
        for _ in 0..due.ticks {
            if is_held(self.runtime) {
                break;
            }
            for problem in self.runtime.tick(None) {
                terminal::error(problem);
            }
        }
        let is_held = is_held(self.runtime);
        screen.follow(&self.runtime.game);
        #[cfg(feature = "tools")]
        let ticked = Instant::now();
        let _is_new = screen.draw(self.runtime, due.lag)?;
        if is_held && !self.runtime.is_entering() {
            self.pacing.resume(Instant::now());
        }
        #[cfg(feature = "tools")]
        if let Some(inspector) = &mut self.inspector {
            if _is_new {
                // Drawing has only been handed to the GPU so far.
                self.runtime.renderer.iter().try_for_each(|renderer| renderer.gpu.wait())?;
                inspector.time_frame(ticked - now, ticked.elapsed());
            } else if inspector.is_due() {
                screen.window.request_redraw();
            }
        }
        Ok(())
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.screen.is_none() {
            self.attempt(event_loop, |app| {
                let (mut screen, gpu) = WindowSurface::open(
                    event_loop,
                    app.drivers.take()?,
                    &app.runtime.game.project().content,
                    app.runtime.game.ui.options.full_screen,
                    app.runtime.window_size(),
                )?;
                #[cfg(feature = "tools")]
                let is_bare = app.inspector.is_none();
                #[cfg(not(feature = "tools"))]
                let is_bare = true;
                if is_bare {
                    screen.go_direct(&gpu);
                }
                let icon = app.runtime.window_icon();
                screen.window.set_window_icon(
                    winit::window::Icon::from_rgba(icon.rgba, icon.size.x, icon.size.y).ok(),
                );
                let millihertz = screen.millihertz();
                app.screen = Some(screen);
                app.runtime.use_gpu(gpu).and_then(|()| app.runtime.draw())?;
                app.pacing = Pacing::new(Instant::now());
                app.pacing.follow_screen(millihertz);
                Ok(())
            });
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.stirred = Instant::now();
        let Some(screen) = &mut self.screen else { return };
        #[cfg(feature = "tools")]
        if self
            .inspector
            .as_mut()
            .is_some_and(|inspector| inspector.take_event(&screen.window, &event))
        {
            self.runtime.game.ui.mouse = None;
            return self.runtime.game.ui.point_at(None);
        }
        match event {
            WindowEvent::CloseRequested => self.runtime.quit(),
            WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::Occluded(is_covered) => screen.set_covered(is_covered),
            WindowEvent::Moved(_) => self.pacing.follow_screen(screen.millihertz()),
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => {
                self.pacing.follow_screen(screen.millihertz());
                self.resized = screen.own_size().or(self.resized);
                screen.window.request_redraw()
            }
            WindowEvent::RedrawRequested => self.attempt(event_loop, Self::present),
            event => self.controls.read(&event, screen, self.runtime),
        }
    }

    /// On macOS, Cmd+Q ends the process from here, and the loop never returns.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if !self.runtime.wants_to_quit
            && let Err(failure) = self.runtime.save_for_later()
        {
            self.failure.get_or_insert(failure);
        }
        if let Some(size) = self.resized {
            self.runtime.keep_window_size(size);
        }
        // The device may hold the connection to the display, so it goes before the window does.
        self.runtime.renderer = None;
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.attempt(event_loop, Self::catch_up);
        if self.runtime.wants_to_quit {
            event_loop.exit();
        }
        if let Some(screen) = &self.screen {
            self.cursor.follow(event_loop, &screen.window, self.runtime, screen.scale());
        }
        let is_dozing = self.runtime.game.ui.is_paused() && self.stirred.elapsed() > DOZE_AFTER;
        let rest = if is_dozing { TICKS_IN_A_DOZE - 1 } else { 0 };
        event_loop.set_control_flow(ControlFlow::WaitUntil(
            self.pacing.wake(self.runtime.is_moving(), rest),
        ));
    }
}
