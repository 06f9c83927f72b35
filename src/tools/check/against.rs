//! `footlight check --against`: makes saves along an old version's playtests, and plays each in the
//! new version.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::{Duration, Instant};

use super::CheckReport;
use crate::content::problem::Problem;
use crate::formats;
use crate::game::Game;
use crate::platform::files;
use crate::playtest::{Harness, Playtest, scratch_folder};
use crate::runtime::{self, confinement};
use crate::save::Save;
use crate::solver::{Guesses, Solver, Verdict};
use crate::story::host::Scripts;
use crate::story::{self, Project, Story};
use crate::tools::solve;

/// For the search from one save.
const MOST_TIME: Duration = Duration::from_secs(60);
/// Once one search has met its limits, hundreds more may.
const LEAST_TIME: Duration = Duration::from_secs(1);
const MOST_BYTES: usize = 800 << 20;

/// A save, and where in which playtest it was made.
struct SavePoint {
    playtest: usize,
    line: u32,
    save: Save,
}

/// Each fault is reported once, at the first save that has it.
#[derive(Default)]
struct Faults(Vec<(String, Vec<usize>)>);

impl Faults {
    fn add(&mut self, message: String, moment: usize) {
        match self.0.iter_mut().find(|(known, _)| *known == message) {
            Some((_, moments)) => moments.push(moment),
            None => self.0.push((message, vec![moment])),
        }
    }

    fn into_problems(self, moments: &[SavePoint], playtests: &[Playtest]) -> Vec<Problem> {
        let problem = |(message, found): (String, Vec<usize>)| {
            let (first, last) = (&moments[found[0]], &moments[found[found.len() - 1]]);
            let saves = match found.len() {
                1 => "a save made here".to_owned(),
                count if first.playtest == last.playtest => {
                    format!("{count} saves made from here to line {}", last.line)
                }
                count => format!("{count} saves made from here on"),
            };
            Problem::at(
                playtests[first.playtest].file.display(),
                first.line.max(1),
                format!("{saves}: {message}"),
            )
        };
        self.0.into_iter().map(problem).collect()
    }
}

pub fn check(new: &Path, old: &Path, report: &mut CheckReport) -> Result<(), Vec<Problem>> {
    confinement::confine_scripts()?;
    let (playtests, moments) = play_old_version(old, report)?;
    report.old_saves = Some(moments.len());
    let (mut faults, mut doubts) = (Faults::default(), Faults::default());

    let mut harness = open(new)?;
    let mut stories = Vec::new();
    let mut game = Game::new(harness.take_scripts()?, harness.new_game.clone());
    for (index, moment) in moments.iter().enumerate() {
        match game.load(&moment.save) {
            Err(cause) => faults.add(format!("this version refuses it, since {cause}"), index),
            Ok(losses) => {
                for loss in losses {
                    faults.add(loss.to_string(), index);
                }
                for problem in game.take_problems() {
                    faults.add(format!("loading it raises an exception at {problem}"), index);
                }
                stories.push((index, game.checkpoint().clone()));
            }
        }
    }
    let mut scripts = game.into_scripts();
    let verdicts = judge(&mut scripts, &stories);
    let project = scripts.project.clone();
    harness.give_scripts(scripts);

    let mut lost = Vec::new();
    for ((index, story), verdict) in stories.into_iter().zip(verdicts) {
        match verdict {
            Verdict::Unwinnable => lost.push((index, story)),
            Verdict::Inconclusive => {
                doubts.add(
                    "no ending was found from it within the limits; try `footlight solve --from`"
                        .into(),
                    index,
                );
            }
            Verdict::Proven | Verdict::DeadEnds => {}
        }
    }
    if !lost.is_empty() {
        let new_moments = play_along(&mut harness, &playtests).0;
        let was_winnable = were_winnable(old, lost.iter().map(|(index, _)| &moments[*index].save))?;
        for ((index, story), _) in lost.iter().zip(was_winnable).filter(|(_, was)| *was) {
            let remedy = remedy(&project, story, &moments[*index], &new_moments);
            faults.add(format!("the game can no longer be finished from it; {remedy}"), *index);
        }
    }
    report.errors.extend(faults.into_problems(&moments, &playtests));
    report.warnings.extend(doubts.into_problems(&moments, &playtests));
    Ok(())
}

fn open(folder: &Path) -> Result<Harness, Vec<Problem>> {
    let scripts = runtime::open(&files::folder(folder), &formats::LoadOptions::default())?;
    let new_game = story::begin(&scripts.project, None, None).map_err(Problem::new)?;
    // A run that collects saves writes nothing in the folder for output.
    Ok(Harness::new(folder, Path::new(""), scripts, new_game))
}

/// If none of its own playtests reaches an ending, the solver's walkthrough joins them.
fn play_old_version(
    old: &Path,
    report: &mut CheckReport,
) -> Result<(Vec<Playtest>, Vec<SavePoint>), Vec<Problem>> {
    let in_old_version = |problems: Vec<Problem>| {
        let placed = |problem: Problem| Problem {
            file: old.join(&problem.file).display().to_string(),
            ..problem
        };
        if old.join("game.toml").is_file() {
            problems.into_iter().map(placed).collect()
        } else {
            problems
        }
    };
    let mut harness = open(old).map_err(in_old_version)?;
    let mut playtests = Vec::new();
    for file in
        crate::platform::files::list(old).iter().filter(|file| Playtest::is_a_games_own(file))
    {
        playtests.push(Playtest::read(&old.join(file))?);
    }
    let (mut moments, mut failures) = play_along(&mut harness, &playtests);
    if !moments.iter().any(|moment| moment.save.story.ending.is_some())
        && let Some(text) = solve::SolveJob::usual(old).run()?.walkthrough
    {
        playtests.push(Playtest::parse(Path::new("the old version's solved walkthrough"), &text)?);
        (moments, failures) = play_along(&mut open(old)?, &playtests);
    }
    for failure in failures {
        let message = format!(
            "no saves were made past this line, which fails in the old version: {}",
            failure.message
        );
        report.warnings.push(Problem { message, ..failure });
    }
    if moments.is_empty() {
        return Err(Problem::in_file(
            old.display(),
            "this has no playtest and no ending to make saves along; add a playtest",
        )
        .into());
    }
    Ok((playtests, moments))
}

/// Also gives where each playtest that fails does so.
fn play_along(harness: &mut Harness, playtests: &[Playtest]) -> (Vec<SavePoint>, Vec<Problem>) {
    let (mut moments, mut failures) = (Vec::new(), Vec::new());
    for (index, playtest) in playtests.iter().enumerate() {
        let mut saves = Vec::new();
        let outcome = scratch_folder()
            .and_then(|slots| harness.collect_saves(playtest, slots.path(), &mut saves));
        failures.extend(outcome.err());
        moments.extend(saves.into_iter().map(|(line, save)| SavePoint {
            playtest: index,
            line,
            save,
        }));
    }
    (moments, failures)
}

/// `Proven` stands for any story from which an ending can be reached.
fn judge(scripts: &mut Scripts, stories: &[(usize, Story)]) -> Vec<Verdict> {
    let project = scripts.project.clone();
    let (mut solver, mut verdicts) = (None, Vec::new());
    for (index, (_, story)) in stories.iter().enumerate() {
        // The saves of one handler share its checkpoint.
        if index > 0 && stories[index - 1].1 == *story {
            verdicts.push(verdicts[index - 1]);
            continue;
        }
        let solver = solver.get_or_insert_with(|| Solver::new(&project, story));
        solver.start_from(&project, story);
        let deadline = Instant::now()
            + if verdicts.contains(&Verdict::Inconclusive) { LEAST_TIME } else { MOST_TIME };
        let is_over = |solver: &Solver| solver.size() > MOST_BYTES || Instant::now() > deadline;
        verdicts.push(match solver.find_way(scripts, Guesses::Allowed, is_over) {
            Some(_) => Verdict::Proven,
            None if confinement::cut_short().is_some() => Verdict::Inconclusive,
            None => solver.verdict(),
        });
    }
    verdicts
}

/// A playtest may lead into a dead end on purpose, and a game that is being made may have no ending
/// yet.
fn were_winnable<'a>(
    old: &Path,
    saves: impl Iterator<Item = &'a Save>,
) -> Result<Vec<bool>, Vec<Problem>> {
    let mut scripts = runtime::open(&files::folder(old), &formats::LoadOptions::default())?;
    let stories: Vec<_> =
        saves.map(|save| (0, crate::save::read::read_story(&scripts.project, save))).collect();
    Ok(judge(&mut scripts, &stories)
        .into_iter()
        .map(|verdict| verdict != Verdict::Unwinnable)
        .collect())
}

/// Sets a loaded story beside that of a new player who has done the same, to say what a migration
/// has to give it.
fn remedy(project: &Project, loaded: &Story, old: &SavePoint, new_moments: &[SavePoint]) -> String {
    let steps =
        |moment: &SavePoint| moment.save.handler.as_ref().map(|handler| handler.journal.len());
    let is_same = |new: &&SavePoint| {
        (new.playtest, new.line, steps(new).is_some())
            == (old.playtest, old.line, steps(old).is_some())
    };
    let mut lines = BTreeSet::new();
    if let Some(new) = new_moments.iter().rfind(is_same) {
        let (ours, theirs) = (
            settings(project, loaded),
            settings(project, &crate::save::read::read_story(project, &new.save)),
        );
        lines.extend(
            theirs
                .into_iter()
                .filter(|(key, line)| ours.get(key) != Some(line))
                .map(|(_, line)| line),
        );
    }
    if lines.is_empty() {
        return "raise `version`, and write a `@migration` that gives it what the new way to the ending needs".into();
    }
    let lines = Vec::from_iter(lines).join("`, `");
    format!(
        "raise `version`, and write a `@migration` for what a new player has by then: `{lines}`"
    )
}

/// For each fact of a story that a migration can set, the line of Python that sets it so.
fn settings(project: &Project, story: &Story) -> BTreeMap<String, String> {
    let (content, mut lines) = (&project.content, BTreeMap::new());
    for name in project.registry.variables.keys() {
        let value = match &story.state().variables[name] {
            crate::content::Value::Bool(true) => "True".to_owned(),
            crate::content::Value::Bool(false) => "False".to_owned(),
            value => serde_json::json!(value).to_string(),
        };
        lines.insert(format!("variable {name}"), format!("{name} = {value}"));
    }
    for item in story.items(content, story.player()) {
        lines.insert(format!("item {item}"), format!("game.inventory.add({item:?})"));
    }
    for (scene, about) in &content.scenes {
        for prop in about.props.keys() {
            let call = if story.is_shown(content, scene, prop) { "show" } else { "hide" };
            lines.insert(
                format!("prop {scene}.{prop}"),
                format!("scene({scene:?}).{call}({prop:?})"),
            );
            if let Some(state) = story.prop_state(content, scene, prop) {
                lines.insert(
                    format!("state {scene}.{prop}"),
                    format!("scene({scene:?}).set({prop:?}, {state:?})"),
                );
            }
        }
    }
    for (name, actor) in
        story.state().actors.iter().filter(|(name, _)| **name != story.state().player)
    {
        if let Some(scene) = &actor.scene {
            lines
                .insert(format!("actor {name}"), format!("actor({name:?}).place(scene={scene:?})"));
        }
    }
    lines.extend(
        story
            .state()
            .chapter
            .as_ref()
            .map(|name| ("chapter".into(), format!("await game.begin_chapter({name:?})"))),
    );
    lines.insert("scene".into(), format!("await game.go({:?})", story.state().scene));
    lines
}
