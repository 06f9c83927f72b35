//! Finds what a proof leaves out of one game: races against a timer, loops with no way out, reads of
//! the profile and tests of typed text.

use std::collections::BTreeMap;

use super::Solver;
use super::facts::{FactId, PLACE, PlayerPlace, ValueId};
use super::model::{Branch, MoveModel, NodeId, NodeKind, Observation, Run, Write};
use super::play::Move;
use crate::content::problem::{Problem, in_order};
use crate::story::Fact;
use crate::story::trace::Remark;

/// Nodes that are looked at for one loop. Past that it is taken to have no way out.
const MOST_VISITS: usize = 100_000;

/// Each is at the line that it concerns. Call it while the solver still holds its proof.
pub fn find(solver: &Solver) -> Vec<Problem> {
    let mut caveats = races(solver);
    for (&start, source) in &solver.model.loops {
        let mut search =
            TrapSearch { model: &solver.model, start, values: BTreeMap::new(), visits: 0 };
        if search.holds(vec![start]) {
            let message = "this loop may have no way out, which the proof does not count as a dead end; give it an answer that always leaves";
            caveats.push(source.problem(message.into()));
        }
    }
    for (remark, file, line) in &solver.model.remarks {
        let message = match remark {
            Remark::TypedText => "this tests a text that the player is free to type, and no search can try them all; give the question `answers=`".to_owned(),
            Remark::ProfileRead(name) => format!("`{name}` is read from the profile here and could change the story; the proof starts from an empty profile"),
        };
        caveats.push(Problem::at(file, *line, message));
    }
    in_order(caveats)
}

/// Why no verdict holds, if a script tests what the player is free to type.
pub fn typed_text(solver: &Solver) -> Option<String> {
    let (_, file, line) =
        solver.model.remarks.iter().find(|(remark, ..)| *remark == Remark::TypedText)?;
    Some(format!("{file}:{line} tests a text that the player is free to type"))
}

/// The search lets a timer run out at any moment or never, so it says nothing of the clock.
fn races(solver: &Solver) -> Vec<Problem> {
    let model = &solver.model;
    let mut races = BTreeMap::new();
    for (_, run) in model.live_runs() {
        let (Move::Fire(timer), Some(source)) =
            (&model.offers[run.offer].wanted, &run.record.source)
        else {
            continue;
        };
        let is_deadly = run.observations.iter().any(|seen| matches!(seen, Observation::Loss(_)));
        let matters = |fact: FactId| match &model.facts.list[fact] {
            Fact::Place => !only_calls_off_a_walk(model, run),
            Fact::Timer(name) if name == timer => false,
            _ => solver.matters(fact),
        };
        if is_deadly || model.facts_written(run).any(matters) {
            *races.entry((timer, &source.file, source.line)).or_default() |= is_deadly;
        }
    }

    let describe = |((timer, file, line), is_deadly): ((&String, &String, u32), bool)| {
        let effect = if is_deadly { "can lose the game" } else { "changes the story" };
        let message = format!(
            "the timer `{timer}` {effect}, and the proof takes it that the player is always in time; only the walkthrough is played against the clock"
        );
        Problem::at(file, line, message)
    };
    races.into_iter().map(describe).collect()
}

/// Whether the player is left where they were, and only has to click again.
fn only_calls_off_a_walk(model: &MoveModel, run: &Run) -> bool {
    let from = run.branches.iter().find_map(|branch| match *branch {
        Branch::Read(PLACE, place) => model.facts.place(place),
        _ => None,
    });
    let to = run.writes.iter().find_map(|write| match *write {
        (PLACE, Write::Set(place)) => model.facts.place(place),
        _ => None,
    });
    from.map(|from| PlayerPlace { pending: None, ..from.clone() }).as_ref() == to
}

/// Looks for values of the facts with which every way from a roll or a choice comes back to it, or
/// to one below it. Whether a player can bring those values about is not asked.
struct TrapSearch<'a> {
    model: &'a MoveModel,
    start: NodeId,
    values: BTreeMap<FactId, ValueId>,
    visits: usize,
}

impl TrapSearch<'_> {
    /// Whether no way leads out from any of the `waiting` nodes.
    fn holds(&mut self, mut waiting: Vec<NodeId>) -> bool {
        while let Some(node) = waiting.pop() {
            self.visits += 1;
            match &self.model.nodes[node].fork {
                _ if self.visits > MOST_VISITS => break,
                // A node's number is higher than its parent's.
                NodeKind::Circle(back) if *back >= self.start => {}
                NodeKind::Pick(children) => waiting.extend(children),
                // Each outcome is taken to be possible, whatever the others were.
                NodeKind::Test(_, children) => {
                    return children
                        .values()
                        .any(|&child| self.holds([&waiting[..], &[child]].concat()));
                }
                NodeKind::Read(fact, children) => match self.values.get(fact) {
                    Some(value) if children.contains_key(value) => waiting.push(children[value]),
                    Some(_) => return false,
                    None => return self.holds_for_some_value(*fact, children, &waiting),
                },
                _ => return false,
            }
        }
        true
    }

    fn holds_for_some_value(
        &mut self,
        fact: FactId,
        children: &BTreeMap<ValueId, NodeId>,
        waiting: &[NodeId],
    ) -> bool {
        for (&value, &child) in children {
            self.values.insert(fact, value);
            if self.holds([waiting, &[child]].concat()) {
                return true;
            }
        }
        self.values.remove(&fact);
        false
    }
}
