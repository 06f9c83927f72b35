//! Calls on screens, typing, achievements and rewinding.

use super::arguments::Name;
use super::table::{ANYONE, CallTable, WRITERS};
use crate::story::context::{Caller, Effect};
use crate::story::step::{Choice, Step};
use crate::story::trace::{Remark, TraceEntry};

pub fn declare(calls: &mut CallTable) {
    calls.add("is_screen_open", ANYONE, |context, id: String| {
        Ok(context.story.is_screen_open(&context.project, &id))
    });
    calls.add("set_screen", WRITERS, |context, (id, is_open): (String, bool)| {
        context.story.set_screen(&context.project, &id, is_open)
    });

    // `moment` tells the solver where in its run the script is.
    calls.add_step(
        "ask",
        &[Caller::Handler],
        |context, (prompt, answers, moment): (String, Option<Vec<String>>, String)| {
            let typed = |text: String| Choice {
                id: text.clone(),
                text,
                is_typed: true,
                ..Choice::default()
            };
            let options: Option<Vec<_>> = answers
                .map(|answers| answers.into_iter().chain([String::new()]).map(typed).collect());
            context
                .story
                .note_pick(moment, TraceEntry::Choice(options.as_ref().map_or(1, Vec::len)));
            Ok(Step::Ask {
                prompt: context.project.content.locale.translations.of(None, &prompt),
                options,
            })
        },
    );
    calls.add("typed", &[Caller::Handler], |context, ()| Ok(context.exchange.typed.clone()));
    calls.add("note_typed_text", ANYONE, |context, (file, line): (String, i64)| {
        context.story.note(TraceEntry::Remark(Remark::TypedText, file, line as u32));
        Ok(())
    });
    calls.add("note_profile_read", ANYONE, |context, (name, file, line): (String, String, i64)| {
        context.story.note(TraceEntry::Remark(Remark::ProfileRead(name), file, line as u32));
        Ok(())
    });

    calls.add("achieve", &[Caller::Handler], |context, Name(id)| {
        context.project.content.achievement(&id)?;
        context.exchange.effects.push(Effect::Achieved(id));
        Ok(())
    });
    calls.add("point_of_no_return", WRITERS, |context, ()| {
        context.exchange.effects.push(Effect::NoReturn);
        Ok(())
    });
}
