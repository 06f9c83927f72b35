//! The shell in a browser. `web/footlight.js` fetches what this asks for, and gives it the pointer
//! and the frames.

use std::sync::Arc;

use glam::Vec2;
use wasm_bindgen::prelude::*;

use crate::backend::audio::Audio;
use crate::backend::python::pyodide::{Pyodide, PyodideHost};
use crate::backend::render::{Gpu, PresentPass};
use crate::content::problem::Problem;
use crate::content::{Content, TICK};
use crate::formats::source::GameFiles;
use crate::formats::{self, LoadOptions};
use crate::game::Game;
use crate::platform::jobs::JobQueue;
use crate::platform::web::{FetchedFiles, LocalStorage};
use crate::platform::{Platform, terminal};
use crate::runtime::{Pace, Runtime};
use crate::story::host::Scripts;
use crate::story::{self, Project};
use crate::ui::input::{Button, Input};

/// Seconds. After a longer stall the game carries on from where it was, rather than racing.
const LONGEST_CATCH_UP: f32 = 0.5;

fn describe(problems: Vec<Problem>) -> String {
    problems.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n")
}

#[wasm_bindgen]
pub struct Downloads(Arc<FetchedFiles>);

#[wasm_bindgen]
impl Downloads {
    #[wasm_bindgen(constructor)]
    pub fn new(list: Vec<String>, index: Option<Vec<u8>>) -> Self {
        std::panic::set_hook(Box::new(|panic| terminal::error(panic)));
        Self(Arc::new(FetchedFiles::new(list.into_iter().collect(), index)))
    }

    /// The files to fetch, each only once.
    pub fn take_requests(&self) -> Vec<String> {
        self.0.take_requests()
    }

    pub fn deliver(&self, path: String, bytes: Vec<u8>) {
        self.0.deliver(path, Ok(bytes));
    }

    pub fn refuse(&self, path: String, cause: &str) {
        self.0.deliver(path, Err(format!("this file could not be fetched ({cause})")));
    }

    /// None if the game has asked for more files. Fetch them, and try again.
    pub fn open(&self) -> Result<Option<OpenedGame>, String> {
        let content = formats::game(&(self.0.clone() as _), &LoadOptions::default());
        if self.0.is_waiting() {
            return Ok(None);
        }
        Ok(Some(OpenedGame { files: self.0.clone(), content: content.map_err(describe)? }))
    }
}

#[wasm_bindgen]
pub struct OpenedGame {
    files: Arc<dyn GameFiles>,
    content: Content,
}

#[wasm_bindgen]
pub struct WebGame {
    runtime: Runtime,
    jobs: Arc<JobQueue>,
    surface: wgpu::Surface<'static>,
    present: PresentPass,
    /// Seconds that have passed and not been played.
    owed: f32,
}

/// The canvas is given the game's size, and the page scales it.
#[wasm_bindgen]
pub async fn start(
    opened: OpenedGame,
    pyodide: Pyodide,
    canvas: web_sys::HtmlCanvasElement,
) -> Result<WebGame, String> {
    let OpenedGame { files, content } = opened;
    let (size, prefix) = (content.size, format!("footlight/{}/", content.id));
    let (host, registry) = PyodideHost::load(&pyodide, &files.folder().to_string_lossy(), &content)
        .map_err(describe)?;
    let project = Arc::new(Project::checked(content, registry).map_err(describe)?);
    let story = story::begin(&project, None, None)?;

    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let surface = instance
        .create_surface(wgpu::SurfaceTarget::Canvas(canvas))
        .map_err(|error| error.to_string())?;
    let gpu = Gpu::open(&instance, Some(&surface)).await?;
    let mut config = surface
        .get_default_config(&gpu.adapter, size.x, size.y)
        .ok_or("the canvas offers no format")?;
    config.format = config.format.remove_srgb_suffix();
    surface.configure(&gpu.device, &config);
    let present = PresentPass::new(&gpu, config.format);

    let jobs = Arc::new(JobQueue::default());
    let audio = Audio::on_device(&files).unwrap_or_else(|_| Audio::silent(&files));
    let saves = Arc::new(LocalStorage(format!("{prefix}saves/")));
    let platform =
        Platform { files, jobs: jobs.clone(), saves, settings: Arc::new(LocalStorage(prefix)) };
    let game = Game::new(Scripts::new(project, Box::new(host)), story);
    let mut runtime = Runtime::new(platform, game, audio, Pace::Live);
    runtime.read_options(None);
    runtime.use_gpu(gpu)?;
    Ok(WebGame { runtime, jobs, surface, present, owed: 0.0 })
}

#[wasm_bindgen]
impl WebGame {
    pub fn point(&mut self, x: f32, y: f32) {
        self.runtime.game.ui.point_at(Some(Vec2::new(x, y)));
    }

    /// At a pixel of the game. `button` is as a `MouseEvent` numbers it, and `count` is its
    /// `detail`.
    pub fn click(&mut self, x: f32, y: f32, button: u8, count: u32) {
        let button = match (button, count) {
            (2, _) => Button::Right,
            (_, 2..) => Button::Double,
            _ => Button::Left,
        };
        self.runtime.queue_input(Input::Click(Vec2::new(x, y), button));
    }

    /// Plays some seconds, and draws. Says whether there was a new picture.
    pub fn frame(&mut self, seconds: f32) -> Result<bool, String> {
        self.owed = (self.owed + seconds).min(LONGEST_CATCH_UP);
        while self.owed >= TICK {
            self.owed -= TICK;
            for problem in self.runtime.tick(None) {
                terminal::error(problem);
            }
        }
        self.jobs.run_one();

        let has_changed = self.runtime.draw()?;
        if has_changed
            && let Some(renderer) = &mut self.runtime.renderer
            && let wgpu::CurrentSurfaceTexture::Success(texture) =
                self.surface.get_current_texture()
        {
            renderer.present(&mut self.present, &texture.texture);
            renderer.gpu.queue.present(texture);
        }
        Ok(has_changed)
    }

    /// Whether nothing more will happen until the player acts.
    pub fn is_waiting(&self) -> bool {
        self.runtime.game.is_waiting()
    }

    /// The game as a save would hold it.
    pub fn save(&self) -> String {
        self.runtime.game.save().to_text()
    }
}
