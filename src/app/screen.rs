//! The window and its surface. All sizes are physical pixels, so HiDPI needs nothing of its own.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{UVec2, Vec2};
use wgpu::CurrentSurfaceTexture;
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Window};

use super::direct::DirectSurface;
use crate::backend::render::{Gpu, PresentPass, Renderer};
use crate::content::Content;
use crate::game::Game;
use crate::geometry::rect::Rect;
use crate::runtime::Runtime;
use crate::runtime::controls::ScreenPoint;

/// The most of a monitor's width and height that a new window takes.
const MONITOR_SHARE: f32 = 0.85;
/// How many times in a row a surface may be lost or out of date before the window is given up.
const MOST_MISSES: u32 = 120;

pub struct WindowSurface {
    /// None for a moment while it is replaced: a window may have only one.
    surface: Option<wgpu::Surface<'static>>,
    /// What is used in its place with a software rasteriser.
    direct: Option<DirectSurface>,
    pub window: Arc<Window>,
    instance: wgpu::Instance,
    config: wgpu::SurfaceConfiguration,
    /// Whether the surface is set up as `config` says.
    is_configured: bool,
    is_covered: bool,
    misses: u32,
    pass: PresentPass,
    /// What presenting last took of the processor. With a GPU it only waits for the screen.
    present_time: Duration,
    game_size: Vec2,
    title: String,
    is_full_screen: bool,
    /// Where the input method has been told that the field is, in the game's pixels.
    typing_place: Option<Rect>,
}

fn no_surface(cause: impl std::fmt::Display) -> String {
    format!(
        "no graphics adapter can draw in the window ({cause}); install or update the graphics driver"
    )
}

type Connection = (wgpu::Surface<'static>, Gpu, wgpu::SurfaceConfiguration);

fn connect(instance: &wgpu::Instance, window: &Arc<Window>) -> Result<Connection, String> {
    let surface = instance.create_surface(window.clone());
    let gpu = pollster::block_on(Gpu::open(instance, surface.as_ref().ok()))?;
    let surface = surface.map_err(no_surface)?;
    let config = PresentPass::configuration(&gpu, &surface)
        .ok_or_else(|| no_surface("it offers no format"))?;
    // Not every driver stretches a surface that is smaller than its window.
    let most = gpu.fit(UVec2::MAX);
    if window
        .available_monitors()
        .any(|monitor| monitor.size().width > most.x || monitor.size().height > most.y)
    {
        window.set_max_inner_size(Some(PhysicalSize::new(most.x, most.y)));
    }
    Ok((surface, gpu, config))
}

impl WindowSurface {
    pub fn open(
        event_loop: &ActiveEventLoop,
        instance: wgpu::Instance,
        content: &Content,
        is_full_screen: bool,
        last_size: Option<UVec2>,
    ) -> Result<(Self, Gpu), String> {
        let game_size = content.size.as_vec2();
        let fits = |size: &UVec2| {
            event_loop.available_monitors().any(|monitor| {
                size.cmple(UVec2::new(monitor.size().width, monitor.size().height)).all()
            })
        };
        let scale = event_loop
            .primary_monitor()
            .or_else(|| event_loop.available_monitors().next())
            .map_or(1.0, |monitor| {
                let room = Vec2::new(monitor.size().width as f32, monitor.size().height as f32)
                    * MONITOR_SHARE
                    / game_size;
                // A game made for a small screen opens at a size that can be read.
                let wanted = monitor.scale_factor() as f32 * (720.0 / game_size.y).floor().max(1.0);
                if room.min_element() > 0.0 { room.min_element().min(wanted) } else { wanted }
            });
        let size = last_size.filter(fits).unwrap_or((game_size * scale).round().as_uvec2());
        let attributes = Window::default_attributes()
            .with_title(&content.title)
            .with_inner_size(PhysicalSize::new(size.x, size.y))
            .with_fullscreen(is_full_screen.then_some(Fullscreen::Borderless(None)));
        // Wayland and X11 find a window's launcher entry, and so its icon, by this name.
        #[cfg(target_os = "linux")]
        let attributes = winit::platform::wayland::WindowAttributesExtWayland::with_name(
            attributes,
            &content.id,
            &content.id,
        );
        let window = Arc::new(
            event_loop
                .create_window(attributes)
                .map_err(|error| format!("no window could be opened: {error}"))?,
        );
        let (surface, gpu, config) = connect(&instance, &window)?;
        let screen = Self {
            surface: Some(surface),
            direct: None,
            pass: PresentPass::new(config.format.remove_srgb_suffix()),
            window,
            instance,
            config,
            is_configured: false,
            is_covered: false,
            misses: 0,
            present_time: Duration::ZERO,
            game_size,
            title: content.title.clone(),
            is_full_screen,
            typing_place: None,
        };
        Ok((screen, gpu))
    }

    /// For a window in which nothing is drawn over the picture.
    pub fn go_direct(&mut self, gpu: &Gpu) {
        if gpu.is_software() {
            self.direct = DirectSurface::open(&self.window);
        }
    }

    /// Gives a new device for the same window.
    pub fn reopen(&mut self) -> Result<Gpu, String> {
        (self.surface, self.direct) = (None, None);
        let (surface, gpu, config) = connect(&self.instance, &self.window)?;
        self.pass = PresentPass::new(config.format.remove_srgb_suffix());
        (self.surface, self.config, self.is_configured) = (Some(surface), config, false);
        Ok(gpu)
    }

    pub fn size(&self) -> UVec2 {
        let size = self.window.inner_size();
        UVec2::new(size.width, size.height)
    }

    /// Its pixels to each of the game's.
    pub fn scale(&self) -> f32 {
        (self.size().as_vec2() / self.game_size).min_element()
    }

    pub fn millihertz(&self) -> Option<u32> {
        self.window.current_monitor()?.refresh_rate_millihertz()
    }

    /// Draws a frame, and says whether it is new. If so it is shown now, or else asks to be presented.
    pub fn draw(&mut self, runtime: &mut Runtime, lag: Option<f32>) -> Result<bool, String> {
        let began = Instant::now();
        runtime.fit_screen(self.size());
        let is_new = self.is_visible() && runtime.draw_behind(lag)?;
        if let Some(renderer) = runtime.renderer.as_mut().filter(|_| is_new) {
            self.show(renderer)?;
        }
        if is_new && runtime.wants_frame_time() {
            runtime.renderer.iter().try_for_each(|renderer| renderer.gpu.wait())?;
            runtime.note_frame_time(began.elapsed() + self.present_time);
        }
        Ok(is_new)
    }

    pub fn show(&mut self, renderer: &mut Renderer) -> Result<(), String> {
        let size = renderer.gpu.fit_evenly(self.size());
        match &mut self.direct {
            Some(direct) => return direct.present(renderer, size, false),
            None => self.window.request_redraw(),
        }
        Ok(())
    }

    #[cfg(feature = "bench")]
    pub fn is_direct(&self) -> bool {
        self.direct.is_some()
    }

    /// Its size, unless that is the whole screen's or none.
    pub fn own_size(&self) -> Option<UVec2> {
        Some(self.size()).filter(|size| !self.is_full_screen && size.min_element() > 0)
    }

    pub fn set_covered(&mut self, is_covered: bool) {
        self.is_covered = is_covered;
        self.window.request_redraw();
    }

    /// Each system tells of a minimised window in its own way: by its size, by an event, or only
    /// when asked. Asking can take a round trip, which a window that has the keyboard is spared.
    pub fn is_visible(&self) -> bool {
        let is_minimised = || !self.window.has_focus() && self.window.is_minimized() == Some(true);
        self.config.width > 0 && self.config.height > 0 && !self.is_covered && !is_minimised()
    }

    pub fn point(&self, position: Vec2) -> ScreenPoint {
        ScreenPoint::new(
            position,
            self.size().as_vec2(),
            self.window.scale_factor() as f32,
            self.game_size,
        )
    }

    /// Keeps the window's title in the player's language, and its size as the options say.
    pub fn follow(&mut self, game: &Game) {
        let content = &game.project().content;
        let (title, is_full) =
            (content.locale.translations.name(&content.title), game.ui.options.full_screen);
        if self.title != title {
            self.title = title.to_owned();
            self.window.set_title(title);
        }
        if std::mem::replace(&mut self.is_full_screen, is_full) != is_full {
            self.window.set_fullscreen(is_full.then_some(Fullscreen::Borderless(None)));
        }
        let place = game.ui.typing_place();
        let before = std::mem::replace(&mut self.typing_place, place);
        if before.is_some() != place.is_some() {
            self.window.set_ime_allowed(place.is_some());
        }
        if let Some(place) = place.filter(|_| before != place) {
            let picture = Rect::sized(self.size().as_vec2()).letterbox(self.game_size);
            let scale = picture.size() / self.game_size;
            let (corner, size) = (picture.min + place.min * scale, place.size() * scale);
            self.window.set_ime_cursor_area(
                PhysicalPosition::new(corner.x, corner.y),
                PhysicalSize::new(size.x, size.y),
            );
        }
    }

    /// Keeps the picture to some of the window's pixels.
    #[cfg(feature = "tools")]
    pub fn set_room(&mut self, room: Option<crate::geometry::rect::Rect>) {
        self.pass.set_room(room);
    }

    /// `cover` may draw over the picture.
    pub fn present(
        &mut self,
        renderer: &mut Renderer,
        cover: impl FnOnce(&Gpu, &wgpu::TextureView, UVec2),
    ) -> Result<(), String> {
        let (gpu, size) = (&renderer.gpu, renderer.gpu.fit_evenly(self.size()));
        self.is_configured &= size == UVec2::new(self.config.width, self.config.height);
        (self.config.width, self.config.height) = size.into();
        if size.min_element() == 0 {
            return Ok(());
        }
        if let Some(direct) = &mut self.direct {
            return direct.present(renderer, size, true);
        }
        let surface = match &mut self.surface {
            Some(surface) => surface,
            absent => absent
                .insert(self.instance.create_surface(self.window.clone()).map_err(no_surface)?),
        };
        if !std::mem::replace(&mut self.is_configured, true) {
            surface.configure(&gpu.device, &self.config);
        }
        let current = surface.get_current_texture();
        self.is_configured = matches!(
            current,
            CurrentSurfaceTexture::Success(_)
                | CurrentSurfaceTexture::Timeout
                | CurrentSurfaceTexture::Occluded
        );
        match current {
            CurrentSurfaceTexture::Success(texture)
            | CurrentSurfaceTexture::Suboptimal(texture) => {
                let plain = wgpu::TextureViewDescriptor {
                    format: Some(self.config.format.remove_srgb_suffix()),
                    ..Default::default()
                };
                let began = Instant::now();
                renderer.present(&mut self.pass, &texture.texture);
                let gpu = &renderer.gpu;
                cover(gpu, &texture.texture.create_view(&plain), size);
                self.window.pre_present_notify();
                gpu.queue.present(texture);
                self.misses = 0;
                if gpu.is_software() {
                    self.present_time = began.elapsed();
                }
                return gpu.check();
            }
            // The next change to the picture, or the window's coming back into view, tries again.
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => return Ok(()),
            CurrentSurfaceTexture::Lost => self.surface = None,
            CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Validation => {}
        }
        self.misses += 1;
        self.window.request_redraw();
        if self.misses > MOST_MISSES {
            Err(no_surface("its surface keeps being lost"))
        } else {
            gpu.check()
        }
    }
}
