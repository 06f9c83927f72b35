//! The calls that take time on the stage.

use std::collections::BTreeMap;

use super::arguments::{ActorName, FilePath, ItemName, Name, Seconds};
use super::table::{CallTable, PERFORMERS, WRITERS};
use crate::content::language::{Wording, check_length};
use crate::content::voice::{line_id, take_id};
use crate::content::{Value, composed};
use crate::story::context::{CallContext, Caller, Effect};
use crate::story::step::{Choice, Step, check_cutscene};
use crate::story::trace::TraceEntry;

pub fn declare(calls: &mut CallTable) {
    calls.add_step("say", PERFORMERS, say);
    calls.add_step("walk", PERFORMERS, |context, (actor, Name(to), run): (ActorName, _, bool)| {
        Step::walk(&context.project.content, &context.story, actor.0, &to, run)
    });
    calls.add_step("face", PERFORMERS, |context, (actor, Name(to)): (ActorName, _)| {
        Step::face(&context.project.content, &context.story, actor.0, &to)
    });
    calls.add_step(
        "play",
        PERFORMERS,
        |context, (ActorName(actor), Name(clip), until): (_, _, Option<Name>)| {
            let role = &context.project.content.cast[&actor];
            let clip = role.clip(&clip)?;
            Ok(Step::Play {
                clip,
                until: until.map(|Name(event)| role.event(clip, &event)).transpose()?,
                actor,
            })
        },
    );
    calls.add_step("walk_to_seat", WRITERS, |context, (ActorName(actor), Name(mark))| {
        let (content, story) = (&context.project.content, &context.story);
        let to = story.place_before_seat(content, &actor, story.mark_near(content, &actor, &mark)?);
        Ok(Step::Walk { actor, to, run: false })
    });
    calls.add_step("sit", WRITERS, |_, (ActorName(actor), seat): (_, Option<Name>)| {
        Ok(Step::Sit { actor, seat: seat.map(|Name(mark)| mark) })
    });
    calls.add_step("walk_to_reach", PERFORMERS, |context, (ActorName(actor), Name(mark))| {
        let (content, story) = (&context.project.content, &context.story);
        let to = story.place_to_reach(content, &actor, story.mark_near(content, &actor, &mark)?);
        Ok(Step::Walk { actor, to, run: false })
    });
    calls.add_step("reach", PERFORMERS, |context, (ActorName(actor), Name(mark))| {
        Ok(Step::Reach {
            point: context.story.mark_near(&context.project.content, &actor, &mark)?.position,
            actor,
        })
    });
    calls.add_step("walk_to_give", WRITERS, |context, (ActorName(actor), ActorName(other))| {
        let (content, story) = (&context.project.content, &context.story);
        story.place_named(content, &actor, &other)?;
        Ok(Step::Walk { to: story.place_to_give(content, &actor, &other), actor, run: false })
    });
    calls.add_step(
        "give",
        WRITERS,
        |context, (ActorName(actor), ItemName(item), ActorName(to))| {
            if !context.story.has_item(&actor, &item) {
                return Err(format!("`{actor}` does not have `{item}`, so cannot give it"));
            }
            Ok(Step::Give { actor, item, to })
        },
    );
    calls.add_step(
        "glide",
        WRITERS,
        |context,
         (ActorName(actor), marks, length, clip): (_, Vec<String>, Seconds, Option<Name>)| {
            let (content, clip) = (&context.project.content, clip.map(|Name(clip)| clip));
            clip.as_ref().map(|clip| content.cast[&actor].clip(clip)).transpose()?;
            let spot =
                |mark: String| Ok((mark.clone(), context.story.mark_near(content, &actor, &mark)?));
            let mut marks = marks
                .iter()
                .map(|mark| composed(mark))
                .map(spot)
                .collect::<Result<Vec<_>, String>>()?;
            let to = marks.pop().ok_or("a glide needs at least one mark")?;
            let by = marks.iter().map(|(_, spot)| spot.position).collect();
            Ok(Step::Glide { actor, by, to, ticks: length.ticks(), clip })
        },
    );
    calls.add_step("wait", PERFORMERS, |_, length: Seconds| {
        Ok(Step::Wait { ticks: length.ticks() })
    });
    calls.add_step("video", WRITERS, |_, FilePath(path)| Ok(Step::Video { path }));
    calls.add_step("fade", WRITERS, |_, (dark, length): (bool, Seconds)| {
        Ok(Step::Fade { dark, ticks: length.ticks() })
    });

    calls.add_step("cutscene", WRITERS, |context, Name(id)| {
        check_cutscene(&context.project.content, &context.story, &id)?;
        Ok(Step::Cutscene { id })
    });
    calls.add("start_cutscene", PERFORMERS, |context, Name(id)| {
        check_cutscene(&context.project.content, &context.story, &id)?;
        context.exchange.effects.push(Effect::Cutscene(id));
        Ok(())
    });

    // `moment` tells the solver where in its run the script is.
    calls.add_step(
        "choose",
        &[Caller::Handler],
        |context, (options, moment): (Vec<Choice>, String)| {
            if options.is_empty() {
                return Err("there is nothing to choose from; give at least one option".into());
            }
            context.story.note_pick(moment, TraceEntry::Choice(options.len()));
            Ok(Step::Choose { options })
        },
    );
    calls.add("answer", &[Caller::Handler], |context, ()| Ok(context.exchange.answer));
}

/// The speaker, the text, its id, its plural, and the values of its placeholders.
type SayArguments =
    (Option<ActorName>, String, Option<String>, Option<String>, BTreeMap<String, Value>);

fn say(
    context: &CallContext,
    (actor, text, id, plural, values): SayArguments,
) -> Result<Step, String> {
    let (actor, locale) = (actor.map(|actor| actor.0), &context.project.content.locale);
    let (actor, wording) = (actor.unwrap_or_default(), Wording { text, plural, values });
    let line = id.clone().unwrap_or_else(|| line_id(&actor, &wording.text));
    let voice_id = take_id(&line, wording.form(&locale.voice_rule));
    let text = wording.shown(&line, &locale.translations);
    check_length(&text)?;
    Ok(Step::Say { text, actor, id, wording, voice_id })
}
