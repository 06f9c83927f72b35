//! Carries out the changes that a handler asks for.

use serde_json::{Value as Json, json};

use super::access::{Access, Change, Effect, check_destination, sound};
use super::step::duration;
use super::{Event, Project, PropChange, Story};
use crate::content::Value;
use crate::content::problem::unknown;
use crate::geometry::ground;

impl Access {
    pub(super) fn change(
        &mut self,
        Project { content, registry }: &Project,
        change: Change,
    ) -> Result<Json, String> {
        let (story, effects) = (&mut self.story, &mut self.exchange.effects);
        match change {
            Change::Variable { name, value } => {
                registry.check_value(&name, &value)?;
                story.set_variable(&name, value);
            }
            Change::Add { name, by } => {
                let Some(Value::Int(number)) = story.variables.get(&name) else {
                    return Err(format!("`{name}` is no whole number"));
                };
                let sum = number
                    .checked_add(by)
                    .ok_or_else(|| format!("`{name}` holds whole numbers of up to 18 digits"))?;
                story.set_variable(&name, Value::Int(sum));
            }
            Change::FirstTime { key } => return Ok(json!(story.seen.insert(key))),
            Change::AddItem { actor, item } => {
                content.item(&item).and(content.role(&actor))?;
                story.give_item(&actor, &item);
            }
            Change::RemoveItem { actor, item } => {
                content.item(&item).and(content.role(&actor))?;
                story.take_item(&actor, &item);
            }
            Change::Prop { scene, prop, hidden, state } => {
                let scene = scene.unwrap_or_else(|| story.scene.clone());
                let has_floor = |story: &Story, actor: &str| {
                    let point = ground(story.actors[actor].spot.position);
                    story
                        .walkable(content, actor)
                        .is_some_and(|area| area.boundary.height_near(point).is_some())
                };
                let is_there =
                    |actor: &&String| story.actors[*actor].scene.as_ref() == Some(&scene);
                let standing: Vec<_> = content
                    .cast
                    .keys()
                    .filter(is_there)
                    .filter(|actor| has_floor(story, actor))
                    .collect();
                story.change_prop(content, &scene, &prop, PropChange { hidden, state })?;
                for actor in standing {
                    if !has_floor(story, actor) {
                        story.snap(content, actor);
                        effects.push(Effect::Placed(actor.clone()));
                    }
                }
            }
            Change::Shot { name: Some(name) } => story.cut_to(content, &name)?,
            Change::Shot { name: None } => drop(story.leave_closeup()),
            Change::Enter { scene, mark } => {
                check_destination(content, &scene, mark.as_deref())?;
                story.enter(content, &scene, mark.as_deref());
                effects.push(Effect::Entered);
            }
            Change::Place { actor, scene, mark } => {
                let scene = scene.unwrap_or_else(|| story.scene.clone());
                content.role(&actor).and(check_destination(content, &scene, mark.as_deref()))?;
                if actor == story.player && scene != story.scene {
                    return Err(
                        "the player cannot be placed in another scene; use `await game.go(...)`"
                            .into(),
                    );
                }
                story.place(content, &actor, &scene, mark.as_deref());
                if actor == story.player {
                    story.take_zone_shot(content);
                }
                effects.push(Effect::Placed(actor));
            }
            Change::Remove { actor } if actor == story.player => {
                return Err("the player cannot be removed; switch to another actor first".into());
            }
            Change::Remove { actor } => content.role(&actor).map(|_| story.remove_actor(&actor))?,
            Change::Follow { actor, leader } => {
                content
                    .role(&actor)
                    .and(leader.as_ref().map(|leader| content.role(leader)).transpose())?;
                if leader.as_ref() == Some(&actor) {
                    return Err(format!("`{actor}` cannot follow themselves"));
                }
                story.actor_mut(&actor).follows = leader;
            }
            Change::Carry { actor, joint, load } => {
                let joints: Vec<_> = content
                    .role(&actor)?
                    .model
                    .iter()
                    .flat_map(|model| &model.skeleton.nodes)
                    .map(|node| &node.name)
                    .collect();
                if !joints.contains(&&joint) {
                    return Err(unknown("joint", &joint, joints));
                }
                match load {
                    Some(load) => content
                        .role(&load)
                        .map(|_| story.actor_mut(&actor).carries.insert(joint, load))?,
                    None => story.actor_mut(&actor).carries.remove(&joint),
                };
            }
            Change::Pose { actor, clip } => {
                let role = content.role(&actor)?;
                clip.as_ref().map(|clip| role.clip(clip)).transpose()?;
                story.actor_mut(&actor).pose = clip;
            }
            Change::Switch { actor } => {
                content.role(&actor)?;
                let scene = story.actors[&actor]
                    .scene
                    .clone()
                    .filter(|scene| content.scenes.contains_key(scene));
                let scene = scene.ok_or_else(|| {
                    format!("`{actor}` is in no scene; place them before switching")
                })?;
                // Where a routine has taken them is no part of the story, and a player's place is.
                if actor != story.player
                    && registry.routines.iter().any(|routine| routine.actor == actor)
                {
                    effects.push(Effect::Placed(actor.clone()));
                }
                story.move_actor(&actor);
                story.player = actor;
                if scene == story.scene {
                    story.take_zone_shot(content);
                } else {
                    story.show_scene(content, &scene);
                }
            }
            Change::Timer { name, seconds } => {
                let ticks = seconds.map(duration).transpose()?;
                story.queue.retain(
                    |event| !matches!(event, Event::Timer { name: queued } if *queued == name),
                );
                match ticks {
                    Some(ticks) => story.timers.insert(name, ticks.max(1)),
                    None => story.timers.remove(&name),
                };
            }
            Change::Music { path, volume, fade } => {
                duration(fade)?;
                story.music = path.map(|path| sound(content, &path, volume)).transpose()?;
                effects.push(Effect::CrossFade(fade));
            }
            Change::Ambience { path, volume, fade } => {
                duration(fade)?;
                story.ambience = path.map(|path| sound(content, &path, volume)).transpose()?;
                effects.push(Effect::CrossFade(fade));
            }
            Change::Menu { path } => {
                match path.iter().find(|key| !registry.menus.contains_key(*key)) {
                    Some(key) => {
                        return Err(format!(
                            "the dialog `{key}` was made inside a handler; make it at the top of a script"
                        ));
                    }
                    None => story.menus = path,
                }
            }
            Change::Chapter { name } => {
                let chapter = content.chapter(&name)?;
                story.open_chapter(chapter);
                match (
                    &chapter.start,
                    story.actors[&story.player]
                        .scene
                        .clone()
                        .filter(|scene| content.scenes.contains_key(scene)),
                ) {
                    (Some(start), _) => story.enter(content, &start.scene, start.mark.as_deref()),
                    (None, Some(scene)) if scene == story.scene => {}
                    (None, Some(scene)) => story.show_scene(content, &scene),
                    (None, None) => story.enter(content, &story.scene.clone(), None),
                }
                effects.push(Effect::Entered);
            }
            Change::End { name, .. } => story.ending = Some(name),
        }
        Ok(Json::Null)
    }
}
