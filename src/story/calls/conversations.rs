//! The calls that Yarn is played with.

use super::table::{ANYONE, CallTable, WRITERS};
use crate::content::plural_forms;
use crate::story::context::Caller;
use crate::story::conversation::Conversation;

pub fn declare(calls: &mut CallTable) {
    calls.add("is_marked", ANYONE, |context, key: String| Ok(context.story.has_seen(&key)));
    calls.add("set_marked", WRITERS, |context, (key, is_marked): (String, bool)| {
        context.story.set_seen(&key, is_marked);
        Ok(())
    });
    calls.add("mark_chosen", WRITERS, |context, option: String| {
        context.story.mark_chosen(&option);
        Ok(())
    });
    calls.add("skips_talk", ANYONE, |context, ()| {
        Ok(context.story.with_trace(|trace| trace.abstraction.skips_talk) == Some(true))
    });
    calls.add("plural_category", ANYONE, |context, (number, is_ordinal): (i64, bool)| {
        let language = &context.project.content.languages[0];
        Ok(plural_forms::category(language, number.unsigned_abs(), is_ordinal))
    });

    calls.add("has_ended", ANYONE, |context, ()| Ok(context.story.ending().is_some()));
    // Once its handler ended, an ending or an event that waits would come before the menu.
    calls.add("can_hold_conversation", ANYONE, |context, ()| {
        let story = &context.story;
        Ok(context.caller == Caller::Handler
            && story.ending().is_none()
            && story.queue().is_empty())
    });
    calls.add(
        "hold_conversation",
        &[Caller::Handler],
        |context, (menu, rest): (String, String)| {
            context.story.set_conversation(Some(Conversation { menu, rest }));
            Ok(())
        },
    );
    calls.add("take_conversation", &[Caller::Handler], |context, ()| {
        let rest = context.story.conversation().map(|held| held.rest.clone());
        context.story.set_conversation(None);
        Ok(rest)
    });
}
