//! Calls on scenes, their props and shots, and chapters. A scene that is none is the current one.

use super::arguments::{Name, SceneName, Seconds};
use super::table::{ANYONE, CallTable, WRITERS};
use crate::story::context::{CallContext, Effect};
use crate::story::step::Step;
use crate::story::transition::Transition;

type SceneAndProp = (Option<SceneName>, Name);

/// The scene that is meant, once it is known to have the prop.
fn scene_with(
    context: &CallContext,
    scene: Option<SceneName>,
    prop: &str,
) -> Result<String, String> {
    let scene = scene.map_or_else(|| context.story.scene().to_owned(), |scene| scene.0);
    context.project.content.scene(&scene)?.prop(prop)?;
    Ok(scene)
}

pub fn declare(calls: &mut CallTable) {
    calls.add("scene", ANYONE, |context, ()| Ok(context.story.scene().to_owned()));
    calls.add("shot", ANYONE, |context, ()| Ok(context.story.shot().to_owned()));
    calls.add("chapter", ANYONE, |context, ()| Ok(context.story.chapter().map(str::to_owned)));
    calls.add("cut_to", WRITERS, |context, Name(shot)| {
        context.story.cut_to(&context.project.content, &shot)
    });
    calls.add("leave_closeup", WRITERS, |context, ()| Ok(context.story.leave_closeup()));

    calls.add("is_shown", ANYONE, |context, (scene, Name(prop)): SceneAndProp| {
        let scene = scene_with(context, scene, &prop)?;
        Ok(context.story.is_shown(&context.project.content, &scene, &prop))
    });
    calls.add("prop_state", ANYONE, |context, (scene, Name(prop)): SceneAndProp| {
        let scene = scene_with(context, scene, &prop)?;
        Ok(context.story.prop_state(&context.project.content, &scene, &prop).cloned())
    });
    calls.add("set_hidden", WRITERS, |context, (scene, Name(prop), is_hidden)| {
        let scene = scene_with(context, scene, &prop)?;
        let moved = context.story.set_hidden(&context.project.content, &scene, &prop, is_hidden)?;
        context.exchange.effects.extend(moved.into_iter().map(Effect::Placed));
        Ok(())
    });
    calls.add("set_state", WRITERS, |context, (scene, Name(prop), Name(state))| {
        let scene = scene_with(context, scene, &prop)?;
        let riders = context.story.set_state(&context.project.content, &scene, &prop, state)?;
        context.exchange.effects.extend(riders.into_iter().map(Effect::Placed));
        Ok(())
    });
    calls.add_step("play_prop", WRITERS, |context, (scene, Name(prop)): SceneAndProp| {
        Ok(Step::Prop { scene: scene_with(context, scene, &prop)?, prop })
    });

    // Each of these three gives a transition, which `advance` then takes a phase at a time.
    calls.add(
        "go",
        WRITERS,
        |context, (Name(scene), mark, fade): (_, Option<Name>, Option<Seconds>)| {
            let mark = mark.map(|mark| mark.0);
            context.project.content.check_entry(&scene, mark.as_deref())?;
            Ok(Transition::to_scene(scene, mark, fade.map(Seconds::ticks)))
        },
    );
    calls.add("begin_chapter", WRITERS, |context, Name(name)| {
        Ok(Transition::to_chapter(context.project.content.chapter(&name)?))
    });
    calls.add("open_game", WRITERS, |context, ()| {
        Ok(Transition::opening(context.story.chapter(), context.story.scene()))
    });
    calls.add("advance", WRITERS, |context, mut transition: Transition| {
        Ok((transition.advance(context)?, transition))
    });
}
