//! Plays at random, but only as a player could: with clicks on what is shown, walks, runs, the
//! stick and the clock. Unlike the monkey it never saves, loads or opens a menu on purpose.

use glam::Vec2;
use serde_json::json;

use crate::content::problem::Problem;
use crate::content::widget::{Control, ControlRole};
use crate::game::{Game, PlayerMove};
use crate::playtest::trial::RunMode;
use crate::playtest::{Harness, Runner, scratch_folder, script};
use crate::story::random::Random;
use crate::story::screens::Entry;
use crate::story::{Action, Target, Verb, plan};

/// Plays one game until it ends, a line fails, or `most_steps` are taken. Gives the lines played.
pub fn play(
    harness: &mut Harness,
    random: &mut Random,
    most_steps: u64,
) -> Result<Vec<String>, Problem> {
    let saves = scratch_folder()?;
    let mut lines = vec![format!("seed {}", random.below(1 << 32))];
    harness.session(RunMode::Watched, saves.path(), |runner| {
        let mut outcome = runner.settle();
        while outcome.is_ok() {
            outcome = run_line(runner, &lines[lines.len() - 1]);
            if outcome.is_err() || lines.len() as u64 >= most_steps || runner.game().is_over() {
                break;
            }
            lines.push(random_line(runner.game(), random));
        }
        Ok(lines)
    })
}

pub(super) fn run_line(runner: &mut Runner, text: &str) -> Result<(), String> {
    script::parse_line(0, text)?.map_or(Ok(()), |line| runner.run(&line))
}

pub(super) fn pick<T>(random: &mut Random, mut options: Vec<T>) -> Option<T> {
    (!options.is_empty()).then(|| options.swap_remove(random.below(options.len() as u64) as usize))
}

/// A use of some control of the game's screens, a way out of one, or an answer to a question.
pub(super) fn screen_line(game: &mut Game, random: &mut Random) -> Option<String> {
    let typed = |random: &mut Random, answers: Option<&Vec<String>>| {
        let others = ["Robin", "{0} *\"é\\ #&", "名前", "7"].map(String::from);
        pick(random, answers.into_iter().flatten().chain(&others).cloned().collect())
    };
    let controls = game.controls();
    let player_move = if game.ui.is_paused() {
        return None;
    } else if game.question().is_some() {
        PlayerMove::Type(typed(random, Some(&game.answers()))?)
    } else if game.top_screen().is_some() && random.below(12) == 0 {
        PlayerMove::Back
    } else if controls.is_empty()
        || random.below(if game.top_screen().is_some() { 2 } else { 12 }) > 0
    {
        return None;
    } else {
        let (screen, control) = pick(random, controls.clone())?;
        let entry = match &control.role {
            ControlRole::Button | ControlRole::Toggle(_) => Entry::Nothing,
            ControlRole::Slider(range) => {
                Entry::Number(range.value_at(random.below(range.positions() as u64) as i64))
            }
            ControlRole::Field { answers } => Entry::Text(typed(random, answers.as_ref())?),
            ControlRole::Draggable(_) => return None,
            ControlRole::Drop => {
                let carried = |(own, source): (String, Control)| match source.role {
                    ControlRole::Draggable(value) if own == screen => {
                        Some(Entry::Carried(source.id, value))
                    }
                    _ => None,
                };
                pick(random, controls.into_iter().filter_map(carried).collect())?
            }
        };
        PlayerMove::Press { screen, id: control.id, entry }
    };
    game.allows(&player_move).then(|| format!("{} &", game.line_for(&player_move)))
}

fn random_line(game: &mut Game, random: &mut Random) -> String {
    if let Some(line) = screen_line(game, random) {
        return line;
    }
    let (story, is_free) = (game.story(), game.accepts_actions());
    let is_steered = game.ui.steering() != Vec2::ZERO;
    let line = match random.below(100) {
        _ if game.ui.is_paused() => Some("pad east &".to_owned()),
        0..50 if is_steered => Some("release all &".to_owned()),
        0..60 if !game.menu().is_empty() && game.is_waiting() => {
            Some(format!("choose {} &", random.below(game.menu().len() as u64) + 1))
        }
        0..35 if is_free => act(game, random),
        35..45 if is_free => walk(game, random),
        45..48 if is_free => Some(format!(
            "stick {:.1} {:.1} &",
            2.0 * random.fraction() - 1.0,
            2.0 * random.fraction() - 1.0
        )),
        48..56 if is_free && story.shot_behind().is_some() => Some("key Esc &".to_owned()),
        0..30 if game.steps_done().is_some() => Some("skip &".to_owned()),
        60..63 if game.steps_done().is_none() && story.queue().is_empty() => {
            pick(random, story.state().timers.keys().collect())
                .map(|timer| format!("fire {} &", json!(timer)))
        }
        63..80 if !is_steered => Some("settle".to_owned()),
        _ => None,
    };
    line.unwrap_or_else(|| format!("ticks {} &", 1 + (random.fraction().powi(2) * 90.0) as u32))
}

/// A click at a pixel of the screen. None if it is off the screen.
fn click(game: &Game, random: &mut Random, at: Vec2) -> Option<String> {
    let is_on_screen =
        at.cmpge(Vec2::ZERO).all() && at.cmplt(game.project().content.size.as_vec2()).all();
    let button = pick(
        random,
        vec!["click", "click", "click", "double-click", "double-click", "right-click"],
    )?;
    is_on_screen.then(|| format!("{button} {} {} &", at.x, at.y))
}

fn act(game: &Game, random: &mut Random) -> Option<String> {
    let (project, story, shown) = (game.project(), game.story(), game.shown());
    let target = pick(random, story.targets(project))?;
    let (kind, pixel) = match &target {
        Target::Hotspot(name) => {
            ("hotspot", shown.shot.hotspot_pixels.get(name).map(|&at| shown.framing.point(at)))
        }
        Target::Actor(name) => ("actor", shown.on_actor(name, 0.5)),
        Target::Item(_) => ("item", None),
    };
    let name = json!(format!("{kind}:{}", target.name()));

    let item = pick(random, story.items(&project.content, story.player())).cloned();
    if let Some(item) = item
        && random.below(3) == 0
        && target != Target::Item(item.clone())
    {
        plan::for_action(
            project,
            story,
            Action { verb: Verb::Use, target, item: Some(item.clone()) },
        )?;
        return Some(format!("use {name} with {} &", json!(item)));
    }
    if let Some(verb) = pick(random, story.verbs_for(project, &target)) {
        plan::for_action(project, story, Action { verb, target, item: None })?;
        return Some(format!("do {} {name} &", json!(project.registry.verb_id(verb))));
    }
    match target {
        Target::Item(_) => Some(format!("{} {name} &", pick(random, vec!["use", "look"])?)),
        _ => click(game, random, pixel?),
    }
}

/// A click on a point of some floor or zone.
fn walk(game: &Game, random: &mut Random) -> Option<String> {
    let (set, shown) = (&game.story().current_scene(&game.project().content).set, game.shown());
    let piece = pick(random, set.floors.iter().chain(&set.zones).collect())?;
    let &[a, b, c] = pick(random, piece.shape.triangles.iter().collect())?;
    let point = a.lerp(b.lerp(c, random.fraction()), random.fraction().sqrt());
    click(game, random, shown.framing.point(shown.shot.camera.project(point)?))
}
