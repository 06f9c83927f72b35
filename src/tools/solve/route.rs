//! Writes the solver's ways as playtests, and replays them.

use serde_json::json;

use crate::content::problem::Problem;
use crate::save::Save;
use crate::solver::model::{Branch, MoveModel, Run, RunId};
use crate::solver::play::Move;
use crate::story::{Target, Verb};
use crate::tools::playtest::{Harness, Playtest};

/// How often a walkthrough may go again where a timer has called off a walk.
const MOST_REPEATS: usize = 100;

pub struct Routes<'a> {
    pub harness: Harness,
    pub model: &'a MoveModel,
    /// Where they start, if not in a new game.
    pub save: Option<Save>,
}

fn word(text: &str) -> String {
    let is_plain = !text.is_empty()
        && text.chars().all(|letter| letter.is_alphanumeric() || "_-.".contains(letter));
    if is_plain { text.to_owned() } else { json!(text).to_string() }
}

/// What the player does, as a playtest's lines.
pub fn moves(model: &MoveModel, run: &Run) -> Vec<String> {
    let first = match (&model.offers[run.offer].wanted, &run.record.action, run.record.walk_to) {
        (_, Some(action), _) => {
            let verb = [(Verb::Look, "look"), (Verb::Use, "use"), (Verb::Talk, "talk")]
                .into_iter()
                .find(|(verb, _)| *verb == action.verb)
                .map_or("", |(_, word)| word);
            let kind = match &action.target {
                Target::Item(_) if run.record.is_ambiguous => "item:",
                Target::Actor(_) if run.record.is_ambiguous => "actor:",
                _ => "",
            };
            let item = action
                .item
                .as_ref()
                .map(|item| format!(" with {}", word(item)))
                .unwrap_or_default();
            Some(format!("{verb} {}{item}", word(&format!("{kind}{}", action.target.name()))))
        }
        (_, _, Some(point)) => Some(format!("walk {:.3} {:.3}", point.x, point.y)),
        (Move::Choose(key), ..) => {
            Some(format!("choose {}", word(key.rsplit('.').next().unwrap_or_default())))
        }
        (Move::Fire(timer), ..) => Some(format!("fire {}", word(timer))),
        (Move::LeaveCloseup, ..) => Some("key Esc".into()),
        _ => None,
    };
    first
        .into_iter()
        .chain(run.record.choices.iter().map(|choice| format!("choose {}", word(&choice.id))))
        .collect()
}

impl Routes<'_> {
    /// With `is_exact`, the player goes to the very points that the solver had them at.
    fn lines(&self, way: &[RunId], is_exact: bool) -> Vec<String> {
        let mut lines = Vec::new();
        for (index, run) in way.iter().map(|&run| &self.model.runs[run]).enumerate() {
            // The next action walks there by itself.
            let next = way.get(index + 1).map(|&run| &self.model.runs[run].record);
            if run.record.walk_to.is_some()
                && run.record.from.is_none()
                && next.is_some_and(|next| next.is_walked_to)
            {
                continue;
            }
            let is_opening = self.model.offers[run.offer].wanted == Move::Open;
            let roll = if is_opening && self.save.is_none() { "opening-roll" } else { "roll" };
            let points = run.record.from.iter().filter(|_| is_exact).chain(&run.record.by_way_of);
            lines.extend(points.map(|point| format!("walk {:.3} {:.3}", point.x, point.y)));
            lines.extend(run.branches.iter().filter_map(|turn| {
                if let Branch::Roll(outcome) = turn {
                    Some(format!("{roll} {outcome}"))
                } else {
                    None
                }
            }));
            lines.extend(
                self.save
                    .iter()
                    .filter(|_| is_opening)
                    .map(|save| format!("restore {}", json!(save))),
            );
            lines.extend(moves(self.model, run));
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
        self.harness.run(&playtest)
    }

    /// Timers run as they do for a player, so one may run out before the line that waits for it. One that calls
    /// off a walk has its line given again, as a player would click again.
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
