//! One run of one handler: the checkpoint before it, and the journal of what it has done since.
//!
//! A suspended coroutine cannot be saved, but these two can, and running the handler again from the
//! checkpoint for as many steps as the journal holds leads to the same place.

use std::collections::VecDeque;

use super::context::{Caller, Effect, Exchange};
use super::event::{Action, Event};
use super::host::{HostCommand, Reply, Scripts, TaskId};
use super::plan;
use super::project::Project;
use super::step::{Choice, Step};
use super::trace::TraceEntry;
use super::tracked::Story;
use super::typing;
use crate::content::problem::Problem;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Journal {
    pub entries: Vec<JournalEntry>,
    /// Every outcome of `game.random` so far.
    pub rolls: Vec<i64>,
}

/// A finished step, or several that ran together.
#[derive(Clone, Debug, PartialEq)]
pub struct JournalEntry {
    pub steps: String,
    pub picked: Option<Picked>,
    /// The answer to a question that takes any text.
    pub typed: Option<String>,
}

/// What the player gives a handler that waits for them.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// The place of an option.
    Picked(usize),
    Typed(String),
}

/// The answer to an inline choice.
#[derive(Clone, Debug, PartialEq)]
pub struct Picked {
    pub index: usize,
    /// The id of each option that was offered.
    pub among: Vec<String>,
    /// The id of the last line before it, which gives a "Yes." its meaning. None if that is not
    /// known.
    pub question: Option<String>,
}

impl Picked {
    /// The same answer to the same question, among options that may have been reordered. When in
    /// doubt there is none, and the player is asked again.
    fn find_in(&self, options: &[Choice], question: &str) -> Option<usize> {
        if self.question.as_ref().is_some_and(|asked| asked != question) {
            return None;
        }
        let id = self.among.get(self.index)?;
        options.iter().position(|option| option.id == *id)
    }
}

pub struct Transaction {
    /// The story just before the handler, with its event still at the head of the queue.
    pub checkpoint: Story,
    pub journal: Journal,
    /// What the handler awaits now.
    pub steps: Vec<Step>,
    task: TaskId,
    is_started: bool,
    /// The id of the last line that the handler has said.
    last_line: String,
    /// Rolls still to come from a journal that is being replayed.
    old_rolls: VecDeque<i64>,
    /// How long the story's trace was at the checkpoint.
    traced_before: usize,
    /// Whether it has awaited a step or failed, either of which ends the player's own walk.
    has_held_player: bool,
    /// The actors whom it has put somewhere at once.
    placed: Vec<String>,
}

pub enum Progress {
    Waiting,
    Committed,
    /// The story is back at the checkpoint, less the event.
    RolledBack(Problem),
}

impl Transaction {
    /// Opens on the event at the head of the story's queue, if there is one.
    pub fn open(scripts: &mut Scripts, story: &Story, old_rolls: &[i64]) -> Option<Self> {
        story.queue().front()?;
        let (journal, old_rolls) = (Journal::default(), old_rolls.iter().copied().collect());
        Some(Self {
            checkpoint: story.clone(),
            journal,
            steps: Vec::new(),
            task: scripts.new_task(),
            is_started: false,
            last_line: String::new(),
            traced_before: story.with_trace(|trace| trace.entries.len()).unwrap_or(0),
            has_held_player: false,
            placed: Vec::new(),
            old_rolls,
        })
    }

    pub fn choices(&self) -> Option<&[Choice]> {
        self.steps.iter().find_map(|step| {
            if let Step::Choose { options } = step { Some(&options[..]) } else { None }
        })
    }

    /// The prompt of the question that it awaits, and the answers if it takes only some.
    pub fn question(&self) -> Option<(&String, Option<&[Choice]>)> {
        self.steps.iter().find_map(|step| match step {
            Step::Ask { prompt, options } => Some((prompt, options.as_deref())),
            _ => None,
        })
    }

    /// Those of its choice or of its question.
    pub fn options(&self) -> Option<&[Choice]> {
        self.choices().or_else(|| self.question()?.1)
    }

    pub fn awaits_answer(&self) -> bool {
        self.steps.iter().any(Step::awaits_answer)
    }

    /// What a typed line is to its question. None if it is blank, and any text is wanted.
    pub fn answer_for(&self, project: &Project, typed: &str) -> Option<Answer> {
        let typed = typing::tidied(typed);
        let Some(options) = self.question()?.1 else {
            return (!typed.is_empty()).then_some(Answer::Typed(typed));
        };
        let (answers, words) =
            (options.iter().map(|option| &option.id), &project.content.locale.translations);
        Some(Answer::Picked(
            typing::find_answer(&typed, answers, words).unwrap_or(options.len() - 1),
        ))
    }

    fn summary(&self) -> String {
        self.steps.iter().map(Step::summary).collect::<Vec<_>>().join(" + ")
    }

    /// If the awaited steps are those of a journal entry, the answer to go on with.
    pub fn matches(&self, entry: &JournalEntry) -> Option<Option<Answer>> {
        let answer = match self.options() {
            _ if entry.steps != self.summary() => return None,
            Some(options) => {
                Answer::Picked(entry.picked.as_ref()?.find_in(options, &self.last_line)?)
            }
            None if self.awaits_answer() => Answer::Typed(entry.typed.clone()?),
            None => return Some(None),
        };
        Some(Some(answer))
    }

    /// Journals the awaited steps as finished, and runs the handler to its next.
    pub fn advance(
        &mut self,
        scripts: &mut Scripts,
        story: &mut Story,
        answer: Option<Answer>,
        effects: &mut Vec<Effect>,
    ) -> Progress {
        let project = scripts.project.clone();
        if std::mem::replace(&mut self.is_started, true) {
            self.finish_steps(&project, story, answer.clone());
            let command = HostCommand::Resume { task: self.task };
            return self.run(scripts, story, &command, answer, effects);
        }

        let Some(event) = story.queue_mut().pop_front() else { return Progress::Committed };
        story.gather_followers(&project.content);
        if let Event::Press { action, .. } = &event {
            story.begin_press(&project, action);
        }
        let binding = project.registry.answer(&project.content, story, &event);
        match (&event, binding) {
            (_, Some(binding)) => story.note(TraceEntry::Handler(binding.function)),
            (Event::Choose { option }, _) if project.registry.option(option).is_some() => {
                story.mark_chosen(option)
            }
            (Event::Begin, _) => {}
            _ => return Progress::Committed,
        }
        let home = binding.and_then(|binding| binding.scene.as_deref());
        let command = HostCommand::Answer {
            task: self.task,
            event: &event,
            function: binding.map(|binding| binding.function),
            scene: home.filter(|scene| *scene != story.scene()),
        };
        self.run(scripts, story, &command, answer, effects)
    }

    fn finish_steps(&mut self, project: &Project, story: &mut Story, answer: Option<Answer>) {
        let (index, typed) = parts_of(answer);
        let picked = index.zip(self.options()).map(|(index, options)| Picked {
            index,
            among: options.iter().map(|option| option.id.clone()).collect(),
            question: Some(self.last_line.clone()),
        });
        self.journal.entries.push(JournalEntry { steps: self.summary(), picked, typed });
        let moves_player = |step: &Step| matches!(step, Step::Walk { actor, to: Some(_), .. } if actor == story.player());
        if self.steps.iter().any(moves_player) {
            story.take_zone_shot(&project.content);
        }
    }

    fn run(
        &mut self,
        scripts: &mut Scripts,
        story: &mut Story,
        command: &HostCommand,
        answer: Option<Answer>,
        effects: &mut Vec<Effect>,
    ) -> Progress {
        let is_replaying = !self.old_rolls.is_empty();
        let fixed_rolls = std::mem::take(if is_replaying {
            &mut self.old_rolls
        } else {
            &mut scripts.fixed_rolls
        });
        let (answer, typed) = parts_of(answer);
        let mut exchange = Exchange {
            answer,
            typed: typed.unwrap_or_default(),
            fixed_rolls,
            ..Exchange::default()
        };
        let reply = scripts.run(command, story, Caller::Handler, &mut exchange);
        if is_replaying {
            self.old_rolls = exchange.fixed_rolls;
        } else {
            scripts.fixed_rolls = exchange.fixed_rolls;
        }

        self.journal.rolls.extend(exchange.rolls);
        self.steps = exchange.steps;
        for step in &self.steps {
            if let Step::Say { voice_id, .. } = step {
                self.last_line = voice_id.clone();
            }
        }
        for effect in &exchange.effects {
            if let Effect::Placed(actor) = effect {
                self.placed.push(actor.clone());
            }
        }
        self.has_held_player |= reply != Reply::Done;

        if let Reply::Failed(problem) = reply {
            scripts.close(self.task);
            story.with_trace(|trace| trace.discard_writes(self.traced_before));
            *story = self.checkpoint.clone();
            story.queue_mut().pop_front();
            return Progress::RolledBack(problem);
        }
        effects.extend(exchange.effects);
        if reply == Reply::Waiting {
            return Progress::Waiting;
        }
        story.gather_followers(&scripts.project.content);
        Progress::Committed
    }

    /// Whether a walk of the player's own, with this action at its end, outlasts what the handler
    /// has done so far.
    pub fn lets_player_walk_on(
        &self,
        project: &Project,
        story: &Story,
        action: Option<&Action>,
    ) -> bool {
        !self.has_held_player
            && !self.placed.iter().any(|actor| actor == story.player())
            && plan::walk_goes_on(project, &self.checkpoint, story, action)
    }

    /// Drops the handler where it is, and gives back the story as it was before.
    pub fn abandon(self, scripts: &mut Scripts) -> Story {
        scripts.close(self.task);
        self.checkpoint
    }
}

fn parts_of(answer: Option<Answer>) -> (Option<usize>, Option<String>) {
    match answer {
        Some(Answer::Picked(index)) => (Some(index), None),
        Some(Answer::Typed(text)) => (None, Some(text)),
        None => (None, None),
    }
}
