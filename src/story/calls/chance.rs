//! Calls on chance, and those that only tell the solver something.

use super::table::{ANYONE, CallTable, PERFORMERS};
use crate::story::context::{CallContext, Caller};
use crate::story::trace::TraceEntry;

/// A roll with more outcomes than this is too much for the solver to try them all.
const MOST_OUTCOMES: u64 = 10_000;

pub fn declare(calls: &mut CallTable) {
    calls.add("roll", PERFORMERS, roll);
    calls.add("is_traced", ANYONE, |context, ()| Ok(context.story.is_traced()));
    calls.add("note_subject", ANYONE, |context, ()| {
        context.story.note(TraceEntry::Subject);
        Ok(())
    });
    calls.add("requires", ANYONE, |context, is_met: bool| {
        if !is_met {
            context.story.note(TraceEntry::Guess);
        }
        Ok(())
    });
    calls.add("hint", ANYONE, |context, steps: Vec<String>| {
        context.story.note(TraceEntry::Hint(steps));
        Ok(())
    });
}

/// A number from `low` to `high`. With a `split`, the script only asks whether it is below that.
/// `moment` tells the solver where in its run the script is.
fn roll(
    context: &mut CallContext,
    (low, high, split, moment): (i64, i64, Option<i64>, String),
) -> Result<i64, String> {
    let span = high.checked_sub(low).and_then(|span| u64::try_from(span).ok());
    let count = span.ok_or("there is nothing to pick from")? + 1;
    if context.caller == Caller::Routine {
        return Ok(low + context.exchange.idle_random.below(count) as i64);
    }

    let mut rolled = low + context.story.random_mut().below(count) as i64;
    if context.story.is_traced() {
        let outcomes = match split {
            Some(split) if low < split && split <= high => vec![low, split],
            Some(_) => vec![low],
            None if count <= MOST_OUTCOMES => (low..=high).collect(),
            None => Vec::new(),
        };
        context.story.note_pick(moment, TraceEntry::Roll(outcomes));
        rolled = low;
    }
    let fixed = context.exchange.fixed_rolls.pop_front();
    let outcome = fixed.filter(|fixed| (low..=high).contains(fixed)).unwrap_or(rolled);
    context.exchange.rolls.push(outcome);
    Ok(outcome)
}
