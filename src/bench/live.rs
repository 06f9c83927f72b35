//! Plays a playtest as the window would, with a texture in place of the window.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

pub use crate::app::pacing::TICK;
use crate::backend::render::{Gpu, PresentPass, Renderer};
use crate::content::Content;
use crate::content::problem::Problem;
use crate::formats;
use crate::platform::files;
use crate::playtest::{Harness, Playtest, scratch_folder};
use crate::runtime::{self, Pace, Runtime};
use crate::story;

pub struct BenchScreen {
    pass: PresentPass,
    target: wgpu::Texture,
}

impl BenchScreen {
    pub fn new(gpu: &Gpu, size: glam::UVec2) -> Self {
        let format = wgpu::TextureFormat::Bgra8Unorm;
        let target = gpu.texture("window", size, format, PresentPass::usage(gpu), 1, 1).raw;
        Self { pass: PresentPass::new(format), target }
    }

    /// Returns once the GPU is done.
    fn present(&mut self, renderer: &mut Renderer) -> Result<(), String> {
        renderer.present(&mut self.pass, &self.target);
        renderer.gpu.wait()
    }

    /// Whether there was a new picture to show.
    pub fn show(&mut self, runtime: &mut Runtime) -> Result<bool, String> {
        let is_new = runtime.draw()?;
        let renderer = runtime.renderer.as_mut().filter(|_| is_new);
        renderer.map_or(Ok(false), |renderer| self.present(renderer).map(|()| true))
    }
}

pub fn place(runtime: &Runtime) -> String {
    format!("{}/{}", runtime.game.story().state().scene, runtime.game.shown().shot.name)
}

pub fn sleep_until(moment: Instant) {
    std::thread::sleep(moment.saturating_duration_since(Instant::now()));
}

/// `watch` is called after each tick, and alone draws or waits. Gives what it has gathered.
pub fn play<T: Default + 'static>(
    game: &Path,
    playtest: &Path,
    watch: impl FnMut(&mut T, &mut Runtime, &mut BenchScreen) -> Result<(), String> + 'static,
) -> Result<T, Vec<Problem>> {
    let open =
        |content: &Content| Gpu::headless().map(|gpu| (BenchScreen::new(&gpu, content.size), gpu));
    play_on(game, playtest, open, watch)
}

/// The same on any screen.
pub fn play_on<T: Default + 'static, S: 'static>(
    game: &Path,
    playtest: &Path,
    open: impl FnOnce(&Content) -> Result<(S, Gpu), String>,
    mut watch: impl FnMut(&mut T, &mut Runtime, &mut S) -> Result<(), String> + 'static,
) -> Result<T, Vec<Problem>> {
    let (scripts, out) =
        (runtime::open(&files::folder(game), &formats::LoadOptions::default())?, scratch_folder()?);
    let story = story::begin(&scripts.project, None, None).map_err(Problem::new)?;
    let (mut screen, gpu) = open(&scripts.project.content).map_err(Problem::new)?;
    let mut gpu = Some(gpu);
    let (mut bench, gathered) =
        (Harness::new(game, out.path(), scripts, story), Arc::new(Mutex::default()));
    let kept = gathered.clone();
    bench.pace = Pace::Live;
    bench.watcher = Some(Box::new(move |runtime| {
        gpu.take().map_or(Ok(()), |gpu| runtime.use_gpu(gpu))?;
        // Ticks that take no time would use up the playtest's patience before a film was decoded.
        if runtime.game.stage().film.is_some() {
            std::thread::sleep(TICK / 16);
        }
        watch(&mut kept.lock().unwrap_or_else(PoisonError::into_inner), runtime, &mut screen)
    }));
    bench.run(&Playtest::read(playtest)?)?;
    Ok(std::mem::take(&mut *gathered.lock().unwrap_or_else(PoisonError::into_inner)))
}
