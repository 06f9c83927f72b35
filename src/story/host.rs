//! The door to the scripting language.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::context::{CallContext, Caller, Exchange};
use super::event::Event;
use super::project::Project;
use super::registry::FunctionId;
use super::step::Choice;
use super::tracked::Story;
use super::view::WrittenNode;
use crate::content::problem::Problem;
use crate::content::widget::Control;

/// Runs a game's scripts. It keeps their suspended coroutines, and nothing else that changes.
pub trait ScriptHost {
    /// The scripts can reach the story only during this call, through `context`, which is handed
    /// back.
    fn run(&mut self, command: &HostCommand, context: CallContext) -> (Reply, CallContext);
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct TaskId(u64);

#[derive(Debug, Serialize)]
#[serde(tag = "command", rename_all = "snake_case")]
pub enum HostCommand<'a> {
    /// Starts the answer to an event, and runs it to its first step. `scene` is what `scene` means
    /// in it.
    Answer {
        task: TaskId,
        event: &'a Event,
        function: Option<FunctionId>,
        scene: Option<&'a str>,
    },
    /// Starts one round of a routine.
    Loop {
        task: TaskId,
        function: FunctionId,
    },
    Resume {
        task: TaskId,
    },
    /// Starts a line typed by an author.
    #[cfg(feature = "tools")]
    Console {
        task: TaskId,
        source: &'a str,
    },
    /// Drops a suspended task.
    Close {
        task: TaskId,
    },
    /// Calls a `when=` condition.
    Test {
        function: FunctionId,
    },
    /// Asks for the words of an option that has values in it.
    Word {
        function: FunctionId,
    },
    /// Calls a screen's view.
    View {
        function: FunctionId,
    },
    /// Calls the view of one of the engine's screens: with `is_own` the engine's, and else the
    /// game's if it has one.
    EngineView {
        name: &'a str,
        data: &'a serde_json::Value,
        is_own: bool,
    },
    /// For the solver, counts the controls that a view could have, or gives the one with a number.
    Controls {
        function: FunctionId,
        pick: Option<usize>,
    },
    /// Calls a hook for achievements.
    Tell {
        function: FunctionId,
        achievement: &'a str,
    },
    /// Starts a migration. `saved` holds the variables of the save.
    Migrate {
        task: TaskId,
        function: FunctionId,
        saved: &'a std::collections::BTreeMap<String, crate::content::Value>,
    },
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    /// It awaits the steps that it has begun.
    Waiting,
    Done,
    Truth(bool),
    Choice(Box<Choice>),
    /// What a line in the console gave.
    Printed(String),
    /// A migration is done, and has looked up these variables of the save.
    Migrated(Vec<String>),
    View(Option<Box<WrittenNode>>),
    Controls(usize),
    /// None if the view does not have it in this story.
    Control(Option<Box<Control>>),
    Failed(Problem),
}

/// A host together with the game that it runs.
pub struct Scripts {
    pub project: Arc<Project>,
    host: Box<dyn ScriptHost>,
    tasks_made: u64,
    /// Outcomes that a playtest has fixed for the next rolls.
    pub fixed_rolls: VecDeque<i64>,
}

impl Scripts {
    pub fn new(project: Arc<Project>, host: Box<dyn ScriptHost>) -> Self {
        Self { project, host, tasks_made: 0, fixed_rolls: VecDeque::new() }
    }

    pub fn new_task(&mut self) -> TaskId {
        self.tasks_made += 1;
        TaskId(self.tasks_made)
    }

    pub fn run(
        &mut self,
        command: &HostCommand,
        story: &mut Story,
        caller: Caller,
        exchange: &mut Exchange,
    ) -> Reply {
        let context = CallContext {
            project: self.project.clone(),
            story: std::mem::take(story),
            caller,
            exchange: std::mem::take(exchange),
        };
        let (reply, context) = self.host.run(command, context);
        (*story, *exchange) = (context.story, context.exchange);
        reply
    }

    /// Closing runs a coroutine's `finally` blocks, which therefore get no story to touch.
    pub fn close(&mut self, task: TaskId) {
        self.run(
            &HostCommand::Close { task },
            &mut Story::default(),
            Caller::Stopped,
            &mut Exchange::default(),
        );
    }

    /// An option as it reads in this story.
    pub fn choice(&mut self, function: FunctionId, story: &mut Story) -> Result<Choice, Problem> {
        let command = HostCommand::Word { function };
        match self.run(&command, story, Caller::Condition, &mut Exchange::default()) {
            Reply::Choice(choice) => Ok(*choice),
            Reply::Failed(problem) => Err(problem),
            _ => Err(Problem::new("an option has given no words")),
        }
    }

    /// Whether a `when=` condition holds; no condition always does.
    pub fn holds(
        &mut self,
        condition: Option<FunctionId>,
        story: &mut Story,
    ) -> Result<bool, Problem> {
        let Some(function) = condition else { return Ok(true) };
        match self.run(
            &HostCommand::Test { function },
            story,
            Caller::Condition,
            &mut Exchange::default(),
        ) {
            Reply::Failed(problem) => Err(problem),
            reply => Ok(reply == Reply::Truth(true)),
        }
    }
}
