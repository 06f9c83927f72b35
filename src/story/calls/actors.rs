//! Calls on actors and their items.

use super::arguments::{ActorName, ItemName, Name, SceneName};
use super::table::{ALL_BUT_VIEWS, ANYONE, CallTable, WRITERS};
use crate::content::problem::unknown;
use crate::story::context::{CallContext, Effect};

pub fn declare(calls: &mut CallTable) {
    calls.add("has_item", ANYONE, |context, (actor, item): (ActorName, ItemName)| {
        Ok(context.story.has_item(&actor.0, &item.0))
    });
    calls.add("items", ANYONE, |context, ActorName(actor)| {
        let items = context.story.items(&context.project.content, &actor);
        Ok(items.into_iter().cloned().collect::<Vec<_>>())
    });
    // Unlike `items`, this does not depend on their order.
    calls.add("count_items", ANYONE, |context, ActorName(actor)| {
        Ok(context.story.count_items(&context.project.content, &actor))
    });
    calls.add("give_item", WRITERS, |context, (actor, item): (ActorName, ItemName)| {
        context.story.give_item(&actor.0, &item.0);
        Ok(())
    });
    calls.add("take_item", WRITERS, |context, (actor, item): (ActorName, ItemName)| {
        context.story.take_item(&actor.0, &item.0);
        Ok(())
    });

    calls.add("player", ANYONE, |context, ()| Ok(context.story.player().to_owned()));
    calls.add("switch", WRITERS, switch);
    calls.add("scene_of", ANYONE, |context, ActorName(actor)| {
        Ok(context.story.scene_of(&actor).map(str::to_owned))
    });
    calls.add("can_reach", ALL_BUT_VIEWS, |context, (actor, Name(to)): (ActorName, _)| {
        let (content, story) = (&context.project.content, &context.story);
        let place = story.place_named(content, &actor.0, &to)?;
        Ok(story.destination(content, &actor.0, &place).is_some())
    });
    calls.add("place", WRITERS, place);
    calls.add("remove", WRITERS, |context, ActorName(actor)| {
        if actor == context.story.player() {
            return Err("the player cannot be removed; switch to another actor first".into());
        }
        context.story.remove_actor(&actor);
        Ok(())
    });
    calls.add("follow", WRITERS, |context, (actor, leader): (ActorName, Option<ActorName>)| {
        let leader = leader.map(|leader| leader.0);
        if leader.as_ref() == Some(&actor.0) {
            return Err(format!("`{}` cannot follow themselves", actor.0));
        }
        context.story.set_leader(&actor.0, leader);
        Ok(())
    });
    calls.add("carry", WRITERS, carry);
    calls.add("costume", ANYONE, |context, ActorName(actor)| {
        Ok(context.story.costume_of(&actor).map(str::to_owned))
    });
    calls.add("wear", WRITERS, |context, (ActorName(actor), costume): (_, Option<Name>)| {
        let costume = costume
            .map(|Name(name)| context.project.content.cast[&actor].costume(&name).map(|_| name));
        context.story.set_costume(&actor, costume.transpose()?);
        Ok(())
    });
    calls.add("express", WRITERS, |context, (ActorName(actor), expression): (_, Option<Name>)| {
        let expression = expression.map(|Name(name)| {
            context.project.content.cast[&actor].check_expression(&name).map(|()| name)
        });
        context.story.set_expression(&actor, expression.transpose()?);
        Ok(())
    });
    calls.add("pose", WRITERS, |context, (actor, clip): (ActorName, Option<Name>)| {
        let clip = clip.map(|clip| clip.0);
        if let Some(clip) = &clip {
            context.project.content.cast[&actor.0].clip(clip)?;
        }
        context.story.set_pose(&actor.0, clip);
        Ok(())
    });
}

fn switch(context: &mut CallContext, ActorName(actor): ActorName) -> Result<(), String> {
    let (content, story) = (&context.project.content, &mut context.story);
    let scene = story.scene_of(&actor).filter(|scene| content.scenes.contains_key(*scene));
    let Some(scene) = scene.map(str::to_owned) else {
        return Err(format!("`{actor}` is in no scene; place them before switching"));
    };
    // Where a routine has taken them is no part of the story, and a player's place is.
    let has_routine =
        context.project.registry.routines.iter().any(|routine| routine.actor == actor);
    if has_routine && actor != story.player() {
        context.exchange.effects.push(Effect::Placed(actor.clone()));
    }

    // From now on a save keeps their place, wherever an update would have them start.
    let (spot, mark) = (story.spot_of(&actor), story.mark_of(&actor).map(str::to_owned));
    story.put_actor(&actor, Some(&scene), spot, mark);
    story.set_player(&actor);
    if scene == story.scene() {
        story.take_zone_shot(content);
    } else {
        story.show_scene(content, &scene);
    }
    Ok(())
}

fn place(
    context: &mut CallContext,
    (ActorName(actor), scene, mark): (ActorName, Option<SceneName>, Option<Name>),
) -> Result<(), String> {
    let mark = mark.map(|mark| mark.0);
    let (content, story) = (&context.project.content, &mut context.story);
    let scene = scene.map_or_else(|| story.scene().to_owned(), |scene| scene.0);
    content.check_entry(&scene, mark.as_deref())?;
    let is_player = actor == story.player();
    if is_player && scene != story.scene() {
        return Err("the player cannot be placed in another scene; use `await game.go(...)`".into());
    }
    story.place(content, &actor, &scene, mark.as_deref());
    if is_player {
        story.take_zone_shot(content);
    }
    context.exchange.effects.push(Effect::Placed(actor));
    Ok(())
}

fn carry(
    context: &mut CallContext,
    (ActorName(actor), Name(joint), load): (ActorName, Name, Option<ActorName>),
) -> Result<(), String> {
    let nodes = &context.project.content.cast[&actor].summary.nodes;
    let joints: Vec<_> = nodes.iter().map(|(name, _)| name).collect();
    if !joints.contains(&&joint) {
        return Err(unknown("joint", &joint, joints));
    }
    context.story.set_load(&actor, joint, load.map(|load| load.0));
    Ok(())
}
