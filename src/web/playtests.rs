//! Playtests in a page. They go a line at a time, since a browser gives pictures and hints only
//! between two calls.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use glam::UVec2;
use wasm_bindgen::prelude::*;

use super::display::{Canvas, Display};
use crate::backend::audio::Audio;
use crate::backend::render::{Gpu, Readback};
use crate::content::problem::as_lines;
use crate::formats::{LoadOptions, picture};
use crate::game::Game;
use crate::platform::Platform;
use crate::platform::jobs::JobQueue;
use crate::playtest::{Output, Playtest, Runner};
use crate::runtime::{self, Pace, Runtime};
use crate::story::{self, host::Scripts};

/// What a line has asked to be written. A screenshot has no text, and has yet to be taken.
#[wasm_bindgen(getter_with_clone)]
pub struct OutputFile {
    pub name: String,
    pub text: Option<String>,
}

type PageOutput = Rc<RefCell<Option<OutputFile>>>;

impl Output for PageOutput {
    fn text(&mut self, file: &str, text: &str) -> Result<(), String> {
        self.replace(Some(OutputFile { name: file.to_owned(), text: Some(text.to_owned()) }));
        Ok(())
    }

    fn screenshot(&mut self, file: &str, _: &mut Runtime) -> Result<(), String> {
        self.replace(Some(OutputFile { name: file.to_owned(), text: None }));
        Ok(())
    }
}

#[wasm_bindgen]
pub struct WebPlaytests {
    /// The game of the last playtest, or a new one.
    runner: Runner,
    jobs: Arc<JobQueue>,
    canvas: Canvas,
    output: PageOutput,
    playtest: Option<Playtest>,
    lines_run: usize,
    screenshot: Option<Readback>,
}

fn new_game(
    scripts: Scripts,
    gpu: Gpu,
    jobs: &Arc<JobQueue>,
    output: &PageOutput,
) -> Result<Runner, String> {
    let (platform, story) =
        (Platform::web(jobs.clone()), story::begin(&scripts.project, None, None)?);
    let audio = Audio::silent(&platform.files);
    let mut runtime = Runtime::new(platform, Game::new(scripts, story), audio, Pace::Exact);
    runtime.read_profile();
    runtime.use_gpu(gpu)?;
    Ok(Runner::new(runtime, Box::new(output.clone())))
}

#[wasm_bindgen]
impl WebPlaytests {
    #[wasm_bindgen(constructor)]
    pub fn new(display: Display) -> Result<Self, String> {
        let (jobs, output) = (Arc::<JobQueue>::default(), PageOutput::default());
        let scripts = runtime::open(&Platform::web(jobs.clone()).files, &LoadOptions::default());
        let (gpu, canvas) = display.into_parts();
        let runner =
            new_game(scripts.map_err(|problems| as_lines(&problems))?, gpu, &jobs, &output)?;
        Ok(Self { runner, jobs, canvas, output, playtest: None, lines_run: 0, screenshot: None })
    }

    /// The same, with a new game.
    pub fn renewed(mut self) -> Result<Self, String> {
        let gpu = self.runner.runtime.renderer.take().ok_or("nothing draws")?.gpu;
        let runner = new_game(self.runner.into_scripts(), gpu, &self.jobs, &self.output)?;
        Ok(Self { runner, playtest: None, lines_run: 0, ..self })
    }

    pub fn begin(&mut self, text: &str) -> Result<(), String> {
        let text = crate::formats::source::decode_text(text.into())?;
        let playtest = Playtest::parse(Path::new("playtest"), &text)
            .map_err(|problems| as_lines(&problems))?;
        self.playtest
            .insert(playtest)
            .begin(&mut self.runner, 0)
            .map_err(|problem| problem.to_string())
    }

    /// False if there is none left.
    pub fn run_line(&mut self) -> Result<bool, String> {
        let Some(playtest) = &self.playtest else { return Ok(false) };
        let Some(line) = playtest.lines.get(self.lines_run) else { return Ok(false) };
        self.lines_run += 1;
        playtest.run_line(&mut self.runner, line).map_err(|problem| problem.to_string())?;
        while self.jobs.run_one() {}
        Ok(true)
    }

    pub fn awaits_hint(&mut self) -> bool {
        self.runner.runtime.follow_hints();
        let game = self.runner.game();
        game.project().content.has_hints && game.ui.awaits_hint()
    }

    pub fn take_output(&mut self) -> Option<OutputFile> {
        self.output.take()
    }

    pub fn state(&mut self) -> String {
        self.runner.state().to_string()
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        self.canvas.size = UVec2::new(width, height);
    }

    pub fn draw(&mut self) -> Result<(), String> {
        let runtime = &mut self.runner.runtime;
        let has_changed = runtime.draw()?;
        self.canvas.show(runtime.renderer.as_mut().ok_or("nothing draws")?, has_changed);
        Ok(())
    }

    /// What was last drawn, as a PNG file. Ask until it has come.
    pub fn screenshot(&mut self) -> Result<Option<Vec<u8>>, String> {
        let renderer = self.runner.runtime.renderer.as_ref().ok_or("nothing draws")?;
        self.screenshot.get_or_insert_with(|| renderer.begin_screenshot());
        let Some(readback) = self.screenshot.take_if(|readback| readback.is_ready(&renderer.gpu))
        else {
            return Ok(None);
        };
        picture::encode(&readback.image(&renderer.gpu)?, image::ImageFormat::Png).map(Some)
    }
}
