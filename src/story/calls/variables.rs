//! Calls on variables, timers, dialogs and the ending.

use serde_json::json;

use super::arguments::{Name, Seconds};
use super::table::{ANYONE, CallTable, WRITERS};
use crate::content::Value;
use crate::content::problem::unknown;
use crate::story::state::Ending;

pub fn declare(calls: &mut CallTable) {
    calls.add("variable", ANYONE, |context, name: String| {
        if let Some(symbol) = super::symbols::symbol(&context.story, &name) {
            return Ok(symbol);
        }
        let declared = context.project.registry.variables.keys();
        let value = context.story.variable(&name);
        Ok(json!(value.ok_or_else(|| unknown("variable", &name, declared))?))
    });
    calls.add("set_variable", WRITERS, |context, (name, value): (String, Value)| {
        let value = context.project.registry.admit(&name, &value)?;
        context.story.set_variable(&name, value);
        Ok(())
    });
    calls.add("add_to_variable", WRITERS, |context, (name, amount): (String, i64)| {
        context.story.add_to_variable(&name, amount)
    });
    calls.add("first_time", WRITERS, |context, key: String| Ok(context.story.is_first_time(&key)));

    calls.add("timer_running", ANYONE, |context, Name(name)| {
        Ok(context.story.is_timer_running(&name))
    });
    calls.add("start_timer", WRITERS, |context, (Name(name), length): (_, Seconds)| {
        context.story.set_timer(&name, Some(length.ticks()));
        Ok(())
    });
    calls.add("stop_timer", WRITERS, |context, Name(name)| {
        context.story.set_timer(&name, None);
        Ok(())
    });

    calls
        .add("was_chosen", ANYONE, |context, option: String| Ok(context.story.was_chosen(&option)));
    // Opens the last of these menus inside the others. With none, it closes the dialog.
    calls.add("set_menus", WRITERS, |context, menus: Vec<String>| {
        if let Some(key) =
            menus.iter().find(|key| !context.project.registry.menus.contains_key(*key))
        {
            return Err(format!(
                "the dialog `{key}` was made inside a handler; make it at the top of a script"
            ));
        }
        let is_opened = !menus.is_empty();
        context.story.set_menus(menus);
        if is_opened {
            context.story.set_open_screens(context.story.open_screens().to_vec(), false);
        }
        Ok(())
    });

    calls.add("end", WRITERS, |context, (name, is_lost): (String, bool)| {
        context.story.set_ending(Ending { name, is_lost });
        Ok(())
    });
}
