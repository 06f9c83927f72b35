//! Throws random input, saves and loads at a game. Each step is a line of a playtest, so a failure
//! is a file.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::json;

use super::player::{pick, run_line, screen_line};
use crate::content::problem::Problem;
use crate::game::{Game, PlayerMove};
use crate::geometry::ground;
use crate::platform::output;
use crate::playtest::trial::RunMode;
use crate::playtest::{Harness, Runner, scratch_folder};
use crate::story::places::Place;
use crate::story::random::Random;
use crate::story::{Target, Verb};
use crate::ui::input::Pad;

/// After this many steps a new game starts, which keeps the playtest of a failure short.
const STEPS_PER_GAME: usize = 1500;
/// Metres by which an actor may overstep the walk area's edge, for rounding.
const OVERSTEP: f64 = 0.02;

#[derive(Default)]
pub struct Tally {
    pub games: u64,
    pub endings: u64,
}

pub fn run(harness: &mut Harness, steps: u64, seed: u64) -> Result<Tally, Problem> {
    let (mut random, mut left, mut tally) = (Random(seed), steps, Tally::default());
    while left > 0 {
        let (saves, mut lines) =
            (scratch_folder()?, vec![format!("seed {}", random.below(1 << 32))]);
        let play = |runner: &mut Runner| {
            runner.settle().map_err(Problem::new)?;
            loop {
                step(runner, &lines[lines.len() - 1]).map_err(Problem::new)?;
                left -= 1;
                if left == 0
                    || lines.len() >= STEPS_PER_GAME
                    || (runner.game().is_over() && random.below(8) == 0)
                {
                    return Ok(runner.game().is_over());
                }
                let slots = runner.runtime.store.slots();
                lines.push(random_line(runner.game(), &mut random, slots));
            }
        };
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            harness.session(RunMode::Watched, saves.path(), play)
        }));
        match outcome.unwrap_or_else(|_| {
            Err(Problem::new("the engine panicked; please report it, with this playtest"))
        }) {
            Ok(has_ended) => {
                tally =
                    Tally { games: tally.games + 1, endings: tally.endings + u64::from(has_ended) }
            }
            Err(problem) => {
                let file = harness.out.join(format!("monkey-{seed}.play"));
                let written = output::generate(&file, (lines.join("\n") + "\n").as_bytes());
                written.map_err(|error| {
                    Problem::in_file(
                        file.display(),
                        format!("this cannot be written ({error}); the failure was: {problem}"),
                    )
                })?;
                return Err(Problem::at(file.display(), lines.len() as u32, problem.message));
            }
        }
    }
    Ok(tally)
}

fn step(runner: &mut Runner, text: &str) -> Result<(), String> {
    run_line(runner, text)?;
    let game = runner.game();
    let marks = &game.story().current_scene(&game.project().content).set.marks;
    for (name, body) in &game.stage().bodies {
        // An author may stand someone on a mark anywhere, in a boat for instance.
        let point = ground(body.spot.position);
        let is_placed = marks.values().any(|mark| ground(mark.position).distance(point) < OVERSTEP);
        let is_off = body.area.height(body.spot.position).is_none()
            && body
                .area
                .nearest(body.spot.position)
                .is_some_and(|near| ground(near).distance(point) > body.area.radius + OVERSTEP);
        if is_off && !is_placed {
            return Err(format!(
                "`{name}` is outside the walk area, at x = {:.2}, z = {:.2}",
                point.x, point.y
            ));
        }
    }
    Ok(())
}

/// A line that is allowed in the game as it stands, so that any failure is the game's or the
/// engine's.
fn random_line(game: &mut Game, random: &mut Random, mut slots: Vec<String>) -> String {
    if let Some(line) = screen_line(game, random) {
        return line;
    }
    let (content, story) = (&game.project().content, game.story());
    let pixel =
        format!("{} {}", random.below(content.size.x.into()), random.below(content.size.y.into()));
    slots.sort();
    let line = match random.below(100) {
        0..30 if game.ui.is_on_title() => Some("key Enter &".to_owned()),
        0..46 if game.ui.is_paused() => Some("pad east &".to_owned()),
        72..78 => pick(random, Pad::COMMANDS.to_vec()).map(|(button, _)| format!("pad {button} &")),
        78 => {
            Some(format!("stick {} {} &", random.below(3) as i64 - 1, random.below(3) as i64 - 1))
        }
        79..83 => Some("release all &".to_owned()),
        0..30 if !game.ui.is_paused() && !game.menu().is_empty() && game.is_waiting() => {
            Some(format!("choose {} &", random.below(game.menu().len() as u64) + 1))
        }
        0..25 if game.accepts_actions() && !game.ui.is_paused() => action(game, random),
        25..40 => Some(format!("click {pixel} &")),
        40..44 => Some(format!("double-click {pixel} &")),
        44..48 => Some(format!("right-click {pixel} &")),
        48..50 => Some(format!("scroll {} &", random.below(5) as i64 - 2)),
        50..55 => pick(
            random,
            vec!["Esc", "Esc", "Esc", "Esc", "Space", "F1", "F2", "F3", "F4", "F5", "F9", "1", "2"],
        )
        .map(|key| format!("key {key} &")),
        55..59 => Some("skip &".to_owned()),
        59..65 if game.ui.steering() == glam::Vec2::ZERO => Some("settle".to_owned()),
        65..68 => Some(format!("save {} &", random.below(3) + 1)),
        68..70 => pick(random, slots).map(|slot| format!("load {slot} &")),
        70..72 if game.steps_done().is_none() => {
            pick(random, story.state().timers.keys().collect())
                .map(|timer| format!("fire {} &", json!(timer)))
        }
        83 if !game.ui.is_paused() && game.allows(&PlayerMove::Rewind) => {
            Some("rewind &".to_owned())
        }
        _ => None,
    };
    line.unwrap_or_else(|| format!("ticks {} &", 1 + (random.fraction().powi(3) * 120.0) as u32))
}

fn action(game: &Game, random: &mut Random) -> Option<String> {
    let (content, story) = (&game.project().content, game.story());
    let target = game.target_named(pick(random, story.targets(game.project()))?.name()).ok()?;
    let is_near = matches!(target, Target::Item(_)) || story.current_shot(content).is_closeup;
    let can_reach = is_near
        || story
            .destination(content, &story.state().player, &Place::Target(target.clone()))
            .is_some();
    let verb = pick(random, game.project().registry.all_verbs().chain([Verb::Use; 2]).collect())
        .filter(|_| can_reach)
        .unwrap_or(Verb::Look);
    let name = json!(target.name());
    Some(
        match (
            verb,
            pick(random, story.items(content, story.player())).filter(|_| random.below(2) == 0),
        ) {
            (Verb::Use, Some(item)) => format!("use {name} with {} &", json!(item)),
            (Verb::Own(_), _) => {
                format!("do {} {name} &", json!(game.project().registry.verb_id(verb)))
            }
            _ => format!("{} {name} &", game.project().registry.verb_id(verb)),
        },
    )
}
