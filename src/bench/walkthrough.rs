//! Plays a playtest in real time and in a real window, as a player who never hesitates would.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::live::{self, sleep_until};
use super::process;
use crate::app::bench_window::BenchWindow;
use crate::app::pacing::Pacing;
use crate::backend::render::profile;
use crate::content::problem::Problem;

#[derive(clap::Args)]
pub struct WalkthroughBench {
    game: PathBuf,
    playtest: PathBuf,
    /// auto, low, medium or high
    #[arg(long, default_value = "auto")]
    quality: String,
    /// Of every ten seconds of play, show only so many, and hurry through the rest
    #[arg(long, default_value_t = 10)]
    seconds: u32,
    /// Show only the shots whose SCENE/SHOT starts so, and hurry through the rest
    #[arg(long, default_value = "")]
    only: String,
    /// Give the time of each kind of pass, which slows the frames
    #[arg(long)]
    passes: bool,
}

/// A new picture.
#[derive(Serialize)]
struct Shown {
    /// From before its ticks until the window has it.
    ms: f64,
    place: Arc<str>,
    effort: Arc<str>,
    pass_ms: BTreeMap<String, f64>,
    held_mib: Option<f64>,
}

pub fn run(task: &WalkthroughBench) -> Result<Json, Vec<Problem>> {
    let (quality, seconds, mut passes) = (task.quality.clone(), task.seconds, task.passes);
    let (mut pacing, mut began) = (Pacing::new(Instant::now()), Instant::now());
    let (only, mut ticks, mut owed) = (task.only.clone(), 0, 0u32);
    // The frames share their names, so that the list adds little to the memory that is measured.
    let mut names = BTreeSet::<Arc<str>>::new();
    let mut shared = move |name: String| {
        let name = names.get(&*name).cloned().unwrap_or_else(|| name.into());
        names.insert(name.clone());
        name
    };
    let watch = move |shown: &mut Vec<Shown>,
                      runtime: &mut crate::runtime::Runtime,
                      window: &mut BenchWindow| {
        if ticks == 0 {
            runtime.game.ui.options.set("quality", quality.as_str().into())?;
        }
        if std::mem::take(&mut passes) {
            runtime.renderer.iter().for_each(|renderer| profile::begin(&renderer.gpu));
        }
        (ticks, owed) = (ticks + 1, owed.saturating_sub(1));
        if ticks / 60 % 10 >= seconds || !live::place(runtime).starts_with(&only) {
            (pacing, began) = (Pacing::new(Instant::now()), Instant::now());
        } else if owed == 0 || runtime.is_entering() {
            let is_entering = runtime.is_entering();
            if window.show(runtime)? {
                let effort = runtime.game.ui.effort();
                let edges = if effort.is_rough { "rough" } else { "smooth" };
                shown.push(Shown {
                    ms: 1e3 * began.elapsed().as_secs_f64(),
                    place: shared(live::place(runtime)),
                    effort: shared(format!(
                        "{:?}, {edges}, actors at {}",
                        effort.quality, effort.resolution
                    )),
                    pass_ms: super::passes(1),
                    held_mib: process::mebibytes("VmRSS"),
                });
            }
            if is_entering && !runtime.is_entering() {
                pacing.resume(Instant::now());
            }
            sleep_until(pacing.wake(false, 0));
            began = Instant::now();
            owed = pacing.due(began).map_or(0, |due| due.ticks);
        }
        Ok(())
    };
    let shown = live::play_on(&task.game, &task.playtest, BenchWindow::open, watch)?;
    // The report is no part of the game's memory.
    let peak = process::mebibytes("VmHWM");
    Ok(json!({ "frames": shown, "peak_mib": peak }))
}
