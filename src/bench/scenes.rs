//! What opening a game costs, and what changes of scene, saves and loads cost during a playtest.

use std::path::Path;
use std::time::Instant;

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::live::{self, TICK, place, sleep_until};
use super::{process, timed};
use crate::backend::audio::Audio;
use crate::content::problem::Problem;
use crate::formats;
use crate::game::Game;
use crate::platform::Platform;
use crate::platform::files;
use crate::runtime::{self, Pace, Runtime};
use crate::ui::input::{Input, Key};

/// Ticks that are drawn in real time after a change. The rest of a stay takes no time, so this is
/// all that preloading gets.
const STAY: u32 = 90;
const TICKS_BETWEEN_SAVES: u32 = 900;

#[derive(Serialize)]
struct SceneChange {
    to: String,
    /// From one finished picture to the next, with the ticks between them.
    frames_ms: Vec<f64>,
    /// The longest that a tick and its drawing took of the main thread.
    main_ms: f64,
}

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

/// The frames after each change of scene or shot. The first place is the start of the game.
pub fn changes(game: &Path, playtest: &Path) -> Result<Json, Vec<Problem>> {
    let (mut left, mut began, mut tick_began) = (0, Instant::now(), Instant::now());
    let changes =
        live::play(game, playtest, move |changes: &mut Vec<SceneChange>, runtime, screen| {
            if changes.last().is_none_or(|last| last.to != place(runtime)) {
                changes.push(SceneChange {
                    to: place(runtime),
                    main_ms: 0.0,
                    frames_ms: Vec::new(),
                });
                left = STAY;
            }
            let mut is_held = false;
            if let Some(change) = changes.last_mut().filter(|_| left > 0) {
                left -= 1;
                if screen.show(runtime)? {
                    change.frames_ms.push(1e3 * began.elapsed().as_secs_f64());
                } else {
                    is_held = runtime.is_loading();
                }
                change.main_ms =
                    change.main_ms.max(1e3 * (screen.handed_over - tick_began).as_secs_f64());
                sleep_until(tick_began + TICK);
            } else if let Some(renderer) = runtime.renderer.as_ref().filter(|_| runtime.is_saving())
            {
                // In play an autosave would be long done by the next change.
                renderer.gpu.wait()?;
                std::thread::sleep(TICK);
            }
            tick_began = Instant::now();
            began = if is_held { began } else { tick_began };
            Ok(())
        })?;
    Ok(json!({ "changes": changes }))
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
