//! A `ScriptHost` whose handlers are written in Rust, for quick tests of the core.

use std::cell::RefCell;
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use serde_json::{Value as Json, json};

use super::context::CallContext;
use super::host::{HostCommand, Reply, ScriptHost, Scripts, TaskId};
use super::registry::{Binding, Registry, Source, Trigger};
use super::value_kind::ValueKind;
use super::{Project, calls};
use crate::content::problem::Problem;
use crate::content::{Content, Value};

type Outcome = Result<(), String>;
type Task = Pin<Box<dyn Future<Output = Outcome>>>;

/// What a handler has of the engine.
#[derive(Clone, Default)]
pub struct Script(Rc<RefCell<Option<CallContext>>>);

impl Script {
    /// `arguments` is a list.
    pub fn call(&self, name: &str, arguments: Json) -> Result<Json, String> {
        let arguments = arguments.as_array().cloned().unwrap_or_default();
        calls::serve(self.0.borrow_mut().as_mut().unwrap(), name, arguments)
    }

    pub async fn step(&self, name: &str, arguments: Json) -> Result<Json, String> {
        let result = self.call(name, arguments)?;
        suspend().await;
        Ok(result)
    }

    pub fn is_set(&self, flag: &str) -> Result<bool, String> {
        Ok(self.call("variable", json!([flag]))? == true)
    }

    pub fn set(&self, flag: &str) -> Outcome {
        self.call("set_variable", json!([flag, true])).map(drop)
    }

    pub async fn go(&self, scene: &str) -> Outcome {
        let mut transition = self.call("go", json!([scene, null, null]))?;
        loop {
            let answer = self.call("advance", json!([transition]))?;
            transition = answer[1].clone();
            match answer[0]["order"].as_str() {
                Some("done") => return Ok(()),
                Some("wait") => suspend().await,
                _ => {}
            }
        }
    }
}

async fn suspend() {
    let mut has_waited = false;
    std::future::poll_fn(|_| {
        if std::mem::replace(&mut has_waited, true) { Poll::Ready(()) } else { Poll::Pending }
    })
    .await;
}

#[derive(Default)]
pub struct ScriptedHost {
    registry: Registry,
    handlers: Vec<Box<dyn Fn(Script) -> Task>>,
    tasks: Vec<(TaskId, Task)>,
    script: Script,
}

impl ScriptedHost {
    /// Declares a variable that starts as false.
    pub fn flag(mut self, name: &str) -> Self {
        self.registry.variables.insert(name.to_owned(), Value::Bool(false));
        self.registry.kinds.insert(name.to_owned(), ValueKind::Bool);
        self
    }

    /// A handler's line is its number, from 1.
    pub fn on<F: Future<Output = Outcome> + 'static>(
        mut self,
        trigger: Trigger,
        target: &str,
        handler: impl Fn(Script) -> F + 'static,
    ) -> Self {
        let function = self.handlers.len();
        let source = Source { file: "story.py".into(), line: function as u32 + 1 };
        let target = Some(target.to_owned());
        self.registry.bindings.push(Binding {
            function,
            trigger,
            target,
            item: None,
            scene: None,
            chapter: None,
            goes: false,
            source,
        });
        self.handlers.push(Box::new(move |script| Box::pin(handler(script))));
        self
    }

    pub fn start(self, content: Content) -> Scripts {
        Scripts::new(Arc::new(Project::new(content, self.registry.clone())), Box::new(self))
    }

    /// With the files of `tests/games/tour`, less its chapters.
    pub fn start_tour(self) -> Scripts {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/games/tour");
        let files = crate::platform::files::folder_afresh(&folder);
        let content = crate::formats::game(&files, &Default::default()).unwrap();
        self.start(Content { chapters: Vec::new(), ..content })
    }

    fn resume(&mut self, id: TaskId) -> Reply {
        let Some((_, task)) = self.tasks.iter_mut().find(|(other, _)| *other == id) else {
            return Reply::Done;
        };
        match task.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Pending => Reply::Waiting,
            Poll::Ready(Ok(())) => Reply::Done,
            Poll::Ready(Err(message)) => Reply::Failed(Problem::new(message)),
        }
    }
}

impl ScriptHost for ScriptedHost {
    fn run(&mut self, command: &HostCommand, context: CallContext) -> (Reply, CallContext) {
        self.script.0.replace(Some(context));
        let reply = match *command {
            HostCommand::Answer { task, function: Some(function), .. } => {
                self.tasks.push((task, self.handlers[function](self.script.clone())));
                self.resume(task)
            }
            HostCommand::Resume { task } => self.resume(task),
            _ => Reply::Done,
        };
        (reply, self.script.0.take().unwrap())
    }
}
