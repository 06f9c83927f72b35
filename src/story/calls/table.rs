//! The table of calls, and the checks that every call goes through.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::arguments::Arguments;
use crate::story::context::{CallContext, Caller};
use crate::story::step::Step;

/// For a call that only reads the story.
pub const ANYONE: &[Caller] =
    &[Caller::Handler, Caller::Routine, Caller::Condition, Caller::View, Caller::Migration];
/// For one that reads where actors stand, which changes too often for a view to follow.
pub const ALL_BUT_VIEWS: &[Caller] =
    &[Caller::Handler, Caller::Routine, Caller::Condition, Caller::Migration];
/// For one that acts on the stage.
pub const PERFORMERS: &[Caller] = &[Caller::Handler, Caller::Routine, Caller::Migration];
/// For one that changes the story, or takes the whole screen.
pub const WRITERS: &[Caller] = &[Caller::Handler, Caller::Migration];

type Body = Box<dyn Fn(&mut CallContext, Vec<Json>) -> Result<Json, String> + Send + Sync>;

struct Declaration {
    callers: &'static [Caller],
    argument_count: usize,
    is_step: bool,
    body: Body,
}

#[derive(Default)]
pub struct CallTable(BTreeMap<&'static str, Declaration>);

impl CallTable {
    /// Declares a call that takes no time. Its body must fail, if at all, before it writes.
    pub fn add<A: Arguments + 'static, R: Serialize + 'static>(
        &mut self,
        name: &'static str,
        callers: &'static [Caller],
        body: fn(&mut CallContext, A) -> Result<R, String>,
    ) {
        let body: Body = Box::new(move |context, values| {
            let arguments = A::parse(values, &context.project.content)?;
            Ok(json!(body(context, arguments)?))
        });
        self.insert(name, Declaration { callers, argument_count: A::COUNT, is_step: false, body });
    }

    /// Declares a call that a script awaits. Its result is false for a walk that cannot arrive.
    pub fn add_step<A: Arguments + 'static>(
        &mut self,
        name: &'static str,
        callers: &'static [Caller],
        step: fn(&CallContext, A) -> Result<Step, String>,
    ) {
        let body: Body = Box::new(move |context, values| {
            let step = step(context, A::parse(values, &context.project.content)?)?;
            let arrives = !matches!(step, Step::Walk { to: None, .. });
            context.begin_step(step)?;
            Ok(json!(arrives))
        });
        self.insert(name, Declaration { callers, argument_count: A::COUNT, is_step: true, body });
    }

    fn insert(&mut self, name: &'static str, declaration: Declaration) {
        assert!(self.0.insert(name, declaration).is_none(), "`{name}` is declared twice");
    }

    pub fn call(
        &self,
        context: &mut CallContext,
        name: &str,
        values: Vec<Json>,
    ) -> Result<Json, String> {
        let call = self.0.get(name).ok_or_else(|| format!("the engine has no call `{name}`"))?;
        if values.len() != call.argument_count {
            return Err(format!("`{name}` takes {} arguments", call.argument_count));
        }
        if !call.callers.contains(&context.caller) {
            return Err(refusal(context.caller, name, call));
        }

        let is_spent = |context: &CallContext| {
            context.story.with_trace(|trace| trace.is_spent()) == Some(true)
        };
        let revision = context.story.revision();
        let result = if is_spent(context) { Ok(Json::Null) } else { (call.body)(context, values) };
        debug_assert!(
            result.is_ok() || context.story.revision() == revision,
            "`{name}` wrote, then failed"
        );
        if is_spent(context) {
            return Err("the solver has seen enough of this handler".into());
        }
        result
    }
}

fn refusal(caller: Caller, name: &str, call: &Declaration) -> String {
    match caller {
        Caller::Stopped => "this handler has been stopped, so it cannot reach the game".into(),
        Caller::Condition => "a `when=` condition may only read the story; do this in a handler".into(),
        Caller::View if call.callers.contains(&Caller::Condition) => {
            format!("a view cannot ask `{name}`; keep the answer in a variable")
        }
        Caller::View => "a view may only read the story; do this in an action".into(),
        Caller::Routine if call.is_step => {
            format!("a routine cannot `{name}`; it may walk, face, play, say and wait")
        }
        Caller::Routine => {
            "a routine may read the story but not change it; do this in a handler, such as a timer's".into()
        }
        Caller::Migration => format!("a migration cannot `{name}`; do this in a handler"),
        Caller::Handler => format!("a handler cannot `{name}`"),
    }
}
