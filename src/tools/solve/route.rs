//! Writes the solver's ways as playtests, and replays them.

use glam::Vec3;
use serde_json::json;

use crate::content::problem::Problem;
use crate::playtest::{Harness, Playtest};
use crate::save::Save;
use crate::solver::model::{Branch, MoveModel, Run, RunId};
use crate::solver::play::{Move, MoveRecord};
use crate::story::lines::{self, word};
use crate::story::registry::Registry;
use crate::story::screens::Entry;
use crate::story::step::Choice;
use crate::story::typing;

/// How often a walkthrough may go again where a timer has called off a walk.
const MOST_REPEATS: usize = 100;

pub struct Routes<'a> {
    pub harness: Harness,
    pub registry: &'a Registry,
    pub model: &'a MoveModel,
    /// Where they start, if not in a new game.
    pub save: Option<Save>,
}

/// Enough digits to land in a zone that is a millimetre wide.
fn walk_line(record: &MoveRecord, Vec3 { x, y, z }: Vec3) -> String {
    if record.has_storeys {
        format!("walk {x:.4} {y:.2} {z:.4}")
    } else {
        format!("walk {x:.4} {z:.4}")
    }
}

/// What the player does, as a playtest's lines.
pub fn moves(registry: &Registry, model: &MoveModel, run: &Run) -> Vec<String> {
    let first = match (&model.offers[run.offer].wanted, &run.record.action, run.record.walk_to) {
        (_, Some(action), _) => Some(lines::action(registry, action, run.record.is_ambiguous)),
        (_, _, Some(point)) => Some(walk_line(&run.record, point)),
        (Move::Choose(key), ..) => {
            registry.option(key).map(|option| format!("choose {}", word(&option.id)))
        }
        (Move::Fire(timer), ..) => Some(format!("fire {}", word(timer))),
        (Move::LeaveCloseup | Move::Close, ..) => Some("back".into()),
        (Move::Press(_), ..) => run.record.press.as_ref().map(|press| {
            let is_free = press.entry == Entry::Text(typing::marked_sample());
            let entry =
                if is_free { Entry::Text(typing::SAMPLE.into()) } else { press.entry.clone() };
            lines::press(registry, &press.screen, &press.id, &entry)
        }),
        _ => None,
    };
    let answer = |choice: &Choice| {
        if choice.is_typed {
            lines::typing(&choice.id)
        } else {
            format!("choose {}", word(&choice.id))
        }
    };
    let choices = run.record.choices.iter().map(answer);
    first.into_iter().chain(choices).collect()
}

impl Routes<'_> {
    /// With `is_exact`, the player goes to the very points that the solver had them at.
    fn lines(&self, way: &[RunId], is_exact: bool) -> Vec<String> {
        let runs: Vec<&Run> = way.iter().map(|&run| &self.model.runs[run]).collect();
        // One click may take several runs, if its target leaves the screen on the way.
        let mut groups = runs.chunk_by(|run, _| run.record.pending.is_some()).peekable();
        let mut lines = Vec::new();
        while let Some(group) = groups.next() {
            let (first, last) = (&group[0].record, group[group.len() - 1]);
            // The next action walks there by itself.
            let is_needless = first.walk_to.is_some() && first.from.is_none();
            if is_needless && groups.peek().is_some_and(|next| next[0].record.is_walked_to) {
                continue;
            }
            if is_exact {
                lines.extend(first.from.map(|point| walk_line(first, point)));
            }
            lines.extend(first.by_way_of.iter().copied().map(|point| walk_line(first, point)));

            let is_opening = self.model.offers[group[0].offer].wanted == Move::Open;
            let roll = if is_opening && self.save.is_none() { "opening-roll" } else { "roll" };
            for branch in group.iter().flat_map(|run| &run.branches) {
                if let Branch::Roll(outcome) = branch {
                    lines.push(format!("{roll} {outcome}"));
                }
            }
            if is_opening && let Some(save) = &self.save {
                lines.push(format!("restore {}", json!(save)));
            }
            if last.record.action.is_some() {
                lines.extend(self.click_with_timers(group));
            } else {
                lines.extend(group.iter().flat_map(|run| moves(self.registry, self.model, run)));
            }
        }
        lines
    }

    /// The lines of runs that end in an action. A timer among them runs out as the walk begins.
    fn click_with_timers(&self, group: &[&Run]) -> Vec<String> {
        let mut lines = moves(self.registry, self.model, group[group.len() - 1]);
        let timers =
            group.iter().filter(|run| matches!(self.model.offers[run.offer].wanted, Move::Fire(_)));
        for (place, line) in (1..).zip(timers.flat_map(|run| moves(self.registry, self.model, run)))
        {
            lines[place - 1].push_str(" &");
            lines.insert(place, line);
        }
        lines
    }

    fn timers(&self) -> Vec<&str> {
        let offers = self.model.offers.iter();
        offers
            .filter_map(
                |offer| if let Move::Fire(name) = &offer.wanted { Some(&name[..]) } else { None },
            )
            .collect()
    }

    fn replay(&mut self, lines: &[String]) -> Result<(), Problem> {
        let playtest = Playtest::parse("walkthrough.play".as_ref(), &lines.join("\n"))
            .map_err(|mut problems| problems.remove(0))?;
        self.harness.forgets_past = true;
        let outcome = self.harness.run(&playtest);
        self.harness.forgets_past = false;
        outcome
    }

    /// Timers run as they do for a player, so one may run out before the line that waits for it.
    /// One that calls off a walk has its line given again, as a player would click again.
    pub fn walkthrough(&mut self, way: &[RunId]) -> Result<String, String> {
        let (ending, mut failure) = (
            self.model.runs[way[way.len() - 1]].ending().map_or("none", String::as_str),
            String::new(),
        );
        for is_exact in [false, true] {
            let mut lines = self.lines(way, is_exact);
            lines.push(format!("expect ending {}", word(ending)));
            let (mut repeats, mut mended_to) = (0, 0);
            loop {
                let Err(problem) = self.replay(&lines) else {
                    return Ok(format!("# Written by `footlight solve`.\n{}\n", lines.join("\n")));
                };
                let index = problem.line.map(|line| line as usize - 1);
                failure = format!(
                    "at `{}`, {}",
                    index.map_or("the start", |index| &lines[index]),
                    problem.message
                );
                let interrupted = self
                    .harness
                    .interrupted
                    .iter()
                    .map(|&line| line as usize)
                    .find(|&line| line > mended_to);
                if let Some(line) = interrupted.filter(|_| repeats < MOST_REPEATS) {
                    lines.insert(line, lines[line - 1].clone());
                    (repeats, mended_to) = (repeats + 1, line);
                } else if let Some(index) = index.filter(|&index| lines[index].starts_with("fire "))
                {
                    lines.remove(index);
                    mended_to = mended_to.min(index);
                } else {
                    break;
                }
            }
        }
        match self.timers().join("`, `") {
            timers if timers.is_empty() => Err(failure),
            timers => Err(format!("{failure}; a timer may run out on the way: `{timers}`")),
        }
    }

    /// Timers run out only where it says so.
    pub fn leading_to(&self, way: &[RunId], problem: &Problem) -> String {
        let mut lines = self.lines(way, true);
        let after_opening =
            lines.iter().take_while(|line| line.starts_with("opening-roll")).count();
        lines.splice(
            after_opening..after_opening,
            (!self.timers().is_empty()).then(|| "timers off".to_owned()),
        );
        format!(
            "# Written by `footlight solve`. {}\n{}\n",
            problem.to_string().replace('\n', "\n# "),
            lines.join("\n")
        )
    }
}
