//! A walkthrough as its designer would list it: the steps that the ending needs, and which needs
//! which.

use std::collections::{BTreeMap, BTreeSet};

use crate::content::problem::{Problem, in_order};
use crate::solver::Solver;
use crate::solver::hint::Wording;
use crate::solver::milestones::{self, Milestone};
use crate::solver::model::RunId;
use crate::story::Project;
use crate::story::registry::Source;

pub struct Step {
    pub scene: String,
    pub text: String,
    pub source: Option<Source>,
    /// Earlier steps, less those that it needs only by way of another.
    pub needs: BTreeSet<usize>,
    /// Whether the author has written its hint.
    pub has_hint: bool,
}

/// The turns of a dial or the keys of a code are one step.
pub fn list(project: &Project, solver: &Solver, way: &[RunId]) -> Vec<Step> {
    let (wording, milestones) =
        (Wording::new(project, &solver.model), milestones::find(solver, way));
    let (mut steps, mut step_of) = (Vec::new(), BTreeMap::new());
    for numbers in milestones::tasks(solver, &milestones) {
        let task: Vec<&Milestone> = numbers.iter().map(|&number| &milestones[number]).collect();
        let needs = task
            .iter()
            .flat_map(|part| &part.needs)
            .filter_map(|need| step_of.get(need).copied())
            .collect();
        step_of.extend(numbers.into_iter().map(|number| (number, steps.len())));

        let (last, clicks) = (task[task.len() - 1], wording.clicks(&task).replace('\n', " · "));
        steps.push(Step {
            scene: wording.scene(last.scene).to_owned(),
            text: last
                .run
                .ending()
                .map_or(clicks.clone(), |ending| format!("{clicks} (ending: {ending})")),
            source: last.run.record.source.clone(),
            needs,
            has_hint: task.iter().any(|part| !part.run.hint.is_empty()),
        });
    }
    keep_needed(steps)
}

/// Leaves out each arrow that two others already make, and each step that the ending does not need,
/// such as a door that was only gone through.
fn keep_needed(mut steps: Vec<Step>) -> Vec<Step> {
    let mut above: Vec<BTreeSet<usize>> = Vec::new();
    for step in &mut steps {
        let further: BTreeSet<_> =
            step.needs.iter().flat_map(|&need| &above[need]).copied().collect();
        above.push(&further | &step.needs);
        step.needs.retain(|need| !further.contains(need));
    }
    let needed = above.pop().into_iter().flatten().chain(steps.len().checked_sub(1));
    let numbers: BTreeMap<_, _> = needed.zip(0..).collect();
    let renumber =
        |step: Step| Step { needs: step.needs.iter().map(|need| numbers[need]).collect(), ..step };
    (0..)
        .zip(steps)
        .filter(|(index, _)| numbers.contains_key(index))
        .map(|(_, step)| renumber(step))
        .collect()
}

/// For each step, how many are open as the player comes to it, itself among them.
pub fn openness(steps: &[Step]) -> Vec<usize> {
    let open = |done: usize| {
        steps[done..]
            .iter()
            .filter(|step| step.needs.last().is_none_or(|&need| need < done))
            .count()
    };
    (0..steps.len()).map(open).collect()
}

/// Each step that has no hint of the author's, at its handler.
pub fn without_hints(steps: &[Step]) -> Vec<Problem> {
    let problem = |step: &Step| {
        let message = format!(
            "“{}” in {} has no hint of yours; call `game.hint` in its handler",
            step.text, step.scene
        );
        step.source.as_ref().map(|source| source.problem(message))
    };
    in_order(steps.iter().filter(|step| !step.has_hint).filter_map(problem).collect())
}
