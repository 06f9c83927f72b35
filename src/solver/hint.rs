//! Words the next task of a way to the end as a nudge in three steps: what it is for, where to
//! look, and what to do.

use super::Solver;
use super::facts::{FactId, PLACE};
use super::milestones::{self, Milestone};
use super::model::{MoveModel, Observation, RunId};
use super::play::Move;
use super::presses::Press;
use crate::content::language::Translations;
use crate::story::dialog::choice_of;
use crate::story::host::Scripts;
use crate::story::screens::Entry;
use crate::story::step::Choice;
use crate::story::trace::{Abstraction, TraceEntry};
use crate::story::{Action, Fact, Project, Target, Verb};

/// Of one task, the clicks that a hint spells out.
const MOST_CLICKS: usize = 9;

pub struct Wording<'a> {
    project: &'a Project,
    model: &'a MoveModel,
    words: &'a Translations,
}

impl<'a> Wording<'a> {
    pub fn new(project: &'a Project, model: &'a MoveModel) -> Self {
        Self { project, model, words: &project.content.locale.translations }
    }

    fn name<'b>(&'b self, scene: &str, target: &'b Target) -> &'b str {
        target.shown(&self.project.content, scene).unwrap_or_else(|| self.words.name(target.name()))
    }

    pub fn scene(&self, scene: &str) -> &'a str {
        self.words.name(&self.project.content.scenes[scene].name)
    }

    fn about(&self, sentence: &str, scene: &str, target: &Target) -> String {
        self.words.menu_with(sentence, &[("target", self.name(scene, target))])
    }

    fn item(&self, item: &str) -> String {
        self.name("", &Target::Item(item.to_owned())).to_owned()
    }

    /// Whether it is a click on an exit, whatever else that sets off.
    fn is_going(&self, step: &Milestone) -> bool {
        let Some(Action { target: Target::Hotspot(name), item: None, .. }) =
            &step.run.record.action
        else {
            return false;
        };
        let hotspot = self.project.content.scenes[step.scene].hotspots.get(name);
        step.scene != step.next_scene
            && hotspot.is_some_and(|hotspot| hotspot.is_exit != Some(false))
    }

    /// Whether it puts what is clicked on into the player's hands.
    fn is_taking(&self, step: &Milestone, target: &Target) -> bool {
        let is_hidden = |fact| matches!(&self.model.facts.list[fact], Fact::Hidden(_, prop) if prop == target.name());
        step.run.observations.iter().any(|seen| matches!(seen, Observation::Item(_)))
            && self.model.facts_written(step.run).any(is_hidden)
    }

    /// What to do, in the player's language, with a sentence for each answer that it takes.
    pub fn instruction(&self, step: &Milestone<'a>) -> Vec<String> {
        let (content, words, scene) = (&self.project.content, self.words, step.scene);
        let player = &self.model.facts.base().state().player;
        let choose = |choice: &Choice| match choice.is_typed {
            true => self.typing(&choice.text),
            false => {
                words.menu_with("Choose: {option}", &[("option", &choice.shown(content, player))])
            }
        };
        let first = match (&self.model.offers[step.run.offer].wanted, step.action) {
            (Move::Open, _) => None,
            (Move::Choose(key), _) => {
                self.project.registry.option(key).map(|option| choose(&choice_of(option)))
            }
            (Move::Press(_), _) => step.run.record.press.as_ref().map(|press| self.pressing(press)),
            (Move::Fire(_), _) => Some(words.menu("Wait a while.").to_owned()),
            (Move::LeaveCloseup | Move::Close, _) => Some(words.menu("Back").to_owned()),
            (_, None) => Some(words.menu("Walk around.").to_owned()),
            _ if self.is_going(step) => {
                Some(words.menu_with("Go to: {place}", &[("place", self.scene(step.next_scene))]))
            }
            (_, Some(Action { target, item: Some(item), .. })) => Some(words.menu_with(
                "Use {item} on {target}",
                &[("item", &self.item(item)), ("target", self.name(scene, target))],
            )),
            (_, Some(Action { verb, target, .. })) => Some(match verb {
                Verb::Use if self.is_taking(step, target) => {
                    self.about("Pick up {target}", scene, target)
                }
                Verb::Use => words.menu_with("Use {item}", &[("item", self.name(scene, target))]),
                Verb::Look => self.about("Look at {target}", scene, target),
                Verb::Talk => self.about("Talk to {target}", scene, target),
                Verb::Own(_) => format!(
                    "{}: {}",
                    self.project.registry.verb_text(content, *verb),
                    self.name(scene, target)
                ),
            }),
        };
        first.into_iter().chain(step.run.record.choices.iter().map(choose)).collect()
    }

    /// A blank text stands for any wrong answer.
    fn typing(&self, text: &str) -> String {
        let text = if text.is_empty() { "?".into() } else { self.words.of(None, text) };
        self.words.menu_with("Type: {text}", &[("text", &text)])
    }

    fn pressing(&self, Press { id, label, entry, .. }: &Press) -> String {
        let spoken = |id: &str| id.replace(['_', ':'], " ");
        let name = label.as_ref().map_or_else(|| spoken(id), |label| self.words.of(None, label));
        match entry {
            Entry::Nothing => self.words.menu_with("Press: {control}", &[("control", &name)]),
            Entry::Number(number) => format!("{name}: {number}"),
            Entry::Text(text) => self.typing(text),
            Entry::Carried(source, _) => self.words.menu_with(
                "Drag {item} to {target}",
                &[("item", &spoken(source)), ("target", &name)],
            ),
        }
    }

    fn way_to(&self, scene: &str) -> String {
        self.words
            .menu_with("You have yet to find a way to {place}.", &[("place", self.scene(scene))])
    }

    /// What a task is for. `later` has the milestones that build on it, in order.
    fn goal(&self, step: &Milestone<'a>, later: &[&Milestone<'a>]) -> Option<String> {
        let own = step.action.map(|action| &action.target);
        if let Some(Action { target, item: Some(_), .. }) = step.action {
            return Some(self.about(
                "“{target}” needs something that you are carrying.",
                step.scene,
                target,
            ));
        }

        if step.next_scene != step.scene && step.run.record.action.is_some() {
            return Some(self.way_to(step.next_scene));
        }
        let next = later
            .iter()
            .find(|next| next.action.is_some_and(|action| Some(&action.target) != own))?;
        let Action { verb, target, item } = next.action?;
        let read = self.model.facts_read(next.run);
        Some(if let Some(own_words) = next.run.hint.first() {
            self.words.of(None, own_words)
        } else if self.is_going(next)
            || (next.scene != step.scene && !step.changes.iter().any(|fact| read.contains(fact)))
        {
            self.way_to(if self.is_going(next) { next.next_scene } else { next.scene })
        } else if item
            .as_ref()
            .is_some_and(|item| step.run.observations.contains(&Observation::Item(item.clone())))
        {
            self.about("“{target}” needs something that you do not have yet.", next.scene, target)
        } else if *verb == Verb::Talk {
            self.about("{target} can help, once you have found out more.", next.scene, target)
        } else {
            self.about("“{target}” must wait until something else is done.", next.scene, target)
        })
    }

    /// What to turn to. It names the item where the goal has named the target.
    fn pointer(&self, step: &Milestone<'a>) -> Option<String> {
        let Action { verb, target, item } = step.action?;
        Some(match (verb, item) {
            (_, Some(item)) => self
                .words
                .menu_with("Take a closer look at: {target}", &[("target", &self.item(item))]),
            (Verb::Talk, _) => self.about("{target} has more to tell you.", step.scene, target),
            _ => self.about("Take a closer look at: {target}", step.scene, target),
        })
    }

    /// The three steps for a task that is to go somewhere.
    fn going(&self, step: &Milestone<'a>) -> Option<Vec<String>> {
        let exit = self.name(step.scene, &step.action.filter(|_| self.is_going(step))?.target);
        Some(vec![
            self.words.menu("The story goes on somewhere else.").to_owned(),
            self.clicks(&[step]),
            self.words.menu_with(
                "The way there is “{target}”, in {place}.",
                &[("target", exit), ("place", self.scene(step.scene))],
            ),
        ])
    }

    /// The clicks of a task, with those that repeat counted.
    pub fn clicks(&self, task: &[&Milestone<'a>]) -> String {
        let all: Vec<_> = task.iter().flat_map(|step| self.instruction(step)).collect();
        let counted = |same: &[String]| {
            if same.len() > 1 { format!("{} ×{}", same[0], same.len()) } else { same[0].clone() }
        };
        let mut clicks: Vec<_> = all.chunk_by(|a, b| a == b).map(counted).collect();
        if clicks.len() > MOST_CLICKS {
            clicks.splice(MOST_CLICKS.., ["…".to_owned()]);
        }
        clicks.join(if clicks.len() > 2 { " · " } else { "\n" })
    }
}

/// Of the journal's open goals, the one that a way first works towards.
pub fn journal_goal(scripts: &mut Scripts, solver: &Solver, way: &[RunId]) -> Option<String> {
    let (project, model, mut open) = (scripts.project.clone(), &solver.model, Vec::new());
    for goal in &project.registry.goals {
        let mut story = model.facts.base().clone();
        if scripts.holds(goal.when, &mut story) != Ok(true) {
            continue;
        }
        story.start_trace(Abstraction::default());
        let is_open = scripts.holds(Some(goal.done), &mut story) == Ok(false);
        let trace = story.end_trace();
        let is_asked = |fact: FactId| {
            fact != PLACE && trace.contains(&TraceEntry::Read(model.facts.list[fact].clone()))
        };
        let first = way.iter().position(|&run| model.facts_written(&model.runs[run]).any(is_asked));
        open.extend(first.filter(|_| is_open).map(|first| (first, &goal.text)));
    }
    let words = &project.content.locale.translations;
    Some(words.menu_with("Your goal: {goal}", &[("goal", &words.of(None, open.iter().min()?.1))]))
}

pub fn steps(project: &Project, solver: &Solver, way: &[RunId]) -> Vec<String> {
    let (wording, milestones) =
        (Wording::new(project, &solver.model), milestones::find(solver, way));
    let words = wording.words;
    let Some(numbers) = milestones::tasks(solver, &milestones).into_iter().next() else {
        return vec![words.menu("Wait a while.").to_owned()];
    };
    let task: Vec<_> = numbers.iter().map(|&number| &milestones[number]).collect();
    if let Some(step) = task.iter().find(|step| !step.run.hint.is_empty()) {
        return step.run.hint.iter().map(|line| words.of(None, line)).collect();
    } else if let [only] = task[..]
        && let Some(steps) = wording.going(only)
    {
        return steps;
    }

    let (mut built_on, mut later) = (numbers.clone(), Vec::new());
    for (number, milestone) in milestones.iter().enumerate().skip(numbers[numbers.len() - 1] + 1) {
        if built_on.iter().any(|earlier| milestone.needs.contains(earlier)) {
            built_on.push(number);
            later.push(milestone);
        }
    }
    let is_here = task[0].scene == solver.model.facts.base().state().scene;
    let place = if is_here {
        words.menu("There is more to do here.").to_owned()
    } else {
        words.menu_with("Go to: {place}", &[("place", wording.scene(task[0].scene))])
    };
    let (first, second) = match (
        wording.goal(task[task.len() - 1], &later),
        task.iter().find_map(|step| wording.pointer(step)),
    ) {
        (Some(goal), Some(pointer)) if !is_here => (goal, Some(format!("{place}\n{pointer}"))),
        (Some(goal), pointer) => (goal, pointer.or(Some(place))),
        (None, pointer) => (place, pointer),
    };
    [first].into_iter().chain(second).chain([wording.clicks(&task)]).collect()
}
