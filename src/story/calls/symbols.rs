//! Calls that scripts make only where the solver runs them, by way of `_symbols.py` and
//! `_symbol_helpers.py`.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::arguments::ActorName;
use super::table::{ANYONE, CallTable, WRITERS};
use crate::content::Value;
use crate::story::context::CallContext;
use crate::story::expression::Expression;
use crate::story::trace::{Trace, TraceEntry};
use crate::story::{Fact, Story};

/// A sum of flags that spans more than this is taken flag by flag.
const WIDEST_TALLY: i64 = 4096;

pub fn declare(calls: &mut CallTable) {
    calls.add("observe", ANYONE, |context, expression: Expression| {
        with_value(&context.story, |trace| trace.observe(expression))
    });
    calls.add("peek", ANYONE, |context, expression: Expression| {
        with_value(&context.story, |trace| trace.evaluate(&expression))
    });
    calls.add("symbol_of", ANYONE, |context, name: String| Ok(context.story.expression(&name)));
    calls.add("assign", WRITERS, assign);
    calls.add("tally", ANYONE, tally);
    calls.add("note_exception", ANYONE, |context, is_refusal: bool| {
        context.story.note(TraceEntry::Exception);
        if is_refusal {
            context.story.note(TraceEntry::Refusal);
        }
        Ok(())
    });

    calls.add("count_effects", ANYONE, |context, ()| {
        let is_effect = |entry: &&TraceEntry| {
            matches!(entry, TraceEntry::Assign(..) | TraceEntry::Roll(_) | TraceEntry::Choice(_))
        };
        let traced =
            context.story.with_trace(|trace| trace.entries.iter().filter(is_effect).count());
        Ok(context.story.revision() + traced.unwrap_or(0) as u64)
    });
    calls.add("items_by_name", ANYONE, |context, ActorName(actor)| Ok(items(context, &actor)));
    calls.add("items_to_speak_of", ANYONE, |context, ActorName(actor)| {
        if context.story.with_trace(|trace| trace.abstraction.speaks_of_all_items) != Some(true) {
            return Ok(items(context, &actor));
        }
        context.story.note(TraceEntry::AllItems);
        Ok(context.project.content.items.keys().cloned().collect())
    });
}

/// An actor's items, for a script to which their order is all the same.
fn items(context: &CallContext, actor: &str) -> Vec<String> {
    let (content, story) = (&context.project.content, &context.story);
    if story.with_trace(|trace| trace.abstraction.keeps_order) != Some(false) {
        return story.items(content, actor).into_iter().cloned().collect();
    }
    content.items.keys().filter(|item| story.has_item(actor, item)).cloned().collect()
}

/// What a script is given for a symbolic variable: an expression, or a value that it has set.
pub fn symbol(story: &Story, name: &str) -> Option<Json> {
    story.with_trace(|trace| {
        trace.abstraction.values.get(name)?;
        let expression = trace.expression(name).or_else(|| {
            let is_untouched = trace.is_untouched(&Fact::Variable(name.to_owned()));
            is_untouched.then(|| Expression::Variable(name.to_owned()))
        })?;
        trace.entries.push(TraceEntry::Symbol(name.to_owned()));
        Some(if let Expression::Constant(value) = expression {
            json!(value)
        } else {
            json!(expression)
        })
    })?
}

fn with_value(
    story: &Story,
    work: impl FnOnce(&mut Trace) -> Option<Value>,
) -> Result<Value, String> {
    story.with_trace(work).flatten().ok_or_else(|| {
        story.note(TraceEntry::Refusal);
        "the solver cannot work this value out".to_owned()
    })
}

fn assign(context: &mut CallContext, (name, value): (String, Expression)) -> Result<(), String> {
    if context.story.expression(&name).is_some() {
        context.story.note(TraceEntry::Assign(name, value));
        return Ok(());
    }
    if value.outcomes().is_none() {
        context.story.note(TraceEntry::Unbounded(name.clone()));
    }
    let value = with_value(&context.story, |trace| trace.observe(value))?;
    let value = context.project.registry.admit(&name, &value)?;
    context.story.set_variable(&name, value);
    Ok(())
}

fn tally(context: &mut CallContext, weights: BTreeMap<String, i64>) -> Result<Value, String> {
    with_value(&context.story, |trace| {
        let span = weights.values().fold(0_i64, |sum, weight| sum.saturating_add(weight.abs()));
        let is_whole = weights.len() > 1 && span <= WIDEST_TALLY;
        let mut sum = 0_i64;
        for (name, weight) in &weights {
            let flag = Expression::Variable(name.clone());
            let value = if is_whole { trace.evaluate(&flag) } else { trace.observe(flag) }?;
            sum = sum.checked_add(if value == Value::Bool(true) { *weight } else { 0 })?;
        }
        if is_whole {
            let members = weights.into_iter().map(|(name, weight)| (Fact::Variable(name), weight));
            sum = trace.tally(members.collect(), sum);
        }
        Some(Value::Int(sum))
    })
}
