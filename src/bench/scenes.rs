//! What opening a game costs, and the memory, saves and loads during a playtest.

use std::path::Path;

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::live::{self, TICK};
use super::{process, timed};
use crate::backend::audio::Audio;
use crate::content::problem::Problem;
use crate::formats;
use crate::game::Game;
use crate::platform::Platform;
use crate::platform::files;
use crate::runtime::{self, Pace, Runtime};
use crate::ui::input::{Input, Key};

const TICKS_BETWEEN_SAVES: u32 = 900;

/// From the start of the process to the end of a new game's first tick, with no window.
pub fn opening(game: &Path) -> Result<Json, Vec<Problem>> {
    let scripts = runtime::open(&files::folder(game), &formats::LoadOptions::default())?;
    let project = scripts.project.clone();
    let story = crate::story::begin(&project, None, None).map_err(Problem::new)?;
    let platform = Platform::desktop(game, Path::new(""));
    let audio = Audio::silent(&platform.files);
    let mut runtime = Runtime::new(platform, Game::new(scripts, story), audio, Pace::Exact);
    let problems = runtime.tick(None);
    if !problems.is_empty() {
        return Err(problems);
    }
    Ok(json!({
        "seconds": process::age(),
        "peak_mib": process::mebibytes("VmHWM"),
        "scenes": project.content.scenes.len(),
        "scripts": project.registry.modules.len(),
        "voices": project.content.locale.voices.len(),
    }))
}

/// The memory held after each change of scene, whose first picture is drawn.
pub fn memory(game: &Path, playtest: &Path) -> Result<Json, Vec<Problem>> {
    let mut scene = String::new();
    let held = live::play(game, playtest, move |held: &mut Vec<Option<f64>>, runtime, screen| {
        if scene != runtime.game.story().state().scene {
            scene.clone_from(&runtime.game.story().state().scene);
            while !screen.show(runtime)? && runtime.is_loading() {
                std::thread::sleep(TICK);
            }
            held.push(process::mebibytes("VmRSS"));
        }
        Ok(())
    })?;
    Ok(json!({ "held_mib": held }))
}

#[derive(Default, Serialize)]
struct Saves {
    save_ms: Vec<f64>,
    load_ms: Vec<f64>,
}

/// The main thread's time in all the ticks from a quick save until it is written, and in the tick
/// of a quick load.
pub fn saves(game: &Path, playtest: &Path) -> Result<Json, Vec<Problem>> {
    let mut ticks = 0;
    let saves = live::play(game, playtest, move |saves: &mut Saves, runtime, screen| {
        ticks += 1;
        // A load starts a film or a cutscene again, so one that is longer than the period would
        // never end.
        let is_watching = runtime.game.stage().film.is_some() || runtime.game.cutscene().is_some();
        if ticks % TICKS_BETWEEN_SAVES == 0 && !is_watching && !runtime.is_saving() {
            while !screen.show(runtime)? && runtime.is_loading() {
                std::thread::sleep(TICK);
            }
            let tick = |runtime: &mut Runtime, key: Option<&'static str>| {
                1e3 * timed(|| runtime.tick(key.map(|name| Input::Key(Key(name))))).1
            };
            let mut milliseconds = tick(runtime, Some("F5"));
            while runtime.is_saving() {
                screen.show(runtime)?;
                std::thread::sleep(TICK);
                milliseconds += tick(runtime, None);
            }
            saves.save_ms.push(milliseconds);
            saves.load_ms.push(tick(runtime, Some("F9")));
        }
        Ok(())
    })?;
    Ok(json!(saves))
}
