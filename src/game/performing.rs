//! Puts a script's steps and effects on the stage, for handlers and routines alike.

use super::cutscenes::CutscenePlayer;
use super::transcript::{Said, Showing};
use super::world::{Dissolve, World};
use crate::stage::RunningSteps;
use crate::stage::effects::Countdown;
use crate::story::context::Effect;
use crate::story::step::Step;

pub fn begin_steps(
    world: &mut World,
    cutscenes: &mut CutscenePlayer,
    steps: Vec<Step>,
    showing: Showing,
) -> RunningSteps {
    for step in &steps {
        world.stage.begin(&world.project.content, &world.story, step);
        match step {
            Step::Say { actor, text, id, wording, .. } => {
                let said = Said {
                    actor: actor.clone(),
                    text: text.clone(),
                    line: id.clone(),
                    wording: wording.clone(),
                };
                world.transcript.add(said, showing);
            }
            Step::Cutscene { id } => cutscenes.start(world, id, true, showing),
            _ => {}
        }
    }
    RunningSteps { steps, elapsed: 0 }
}

pub fn show_effect(
    world: &mut World,
    cutscenes: &mut CutscenePlayer,
    effect: Effect,
    showing: Showing,
) {
    match effect {
        Effect::TintFade(_) if showing != Showing::Watched => world.stage.effects.fade_tint(0),
        Effect::Sound(..) | Effect::Shake(..) | Effect::Dissolve(..)
            if showing != Showing::Watched => {}
        Effect::Sound(sound, place) => {
            world.stage.sound_places.extend(place.clone());
            world.sounds.effects.push((sound, place));
        }
        Effect::TintFade(ticks) => world.stage.effects.fade_tint(ticks),
        Effect::Shake(ticks, strength) => world.stage.effects.start_shake(ticks, strength),
        Effect::Dissolve(story, ticks) => {
            let (project, mut stage) = (world.project.clone(), world.stage.clone());
            stage.follow(&project.content, &story);
            let countdown = Countdown::new(ticks);
            world.dissolve = Some(Dissolve {
                project,
                story: *story,
                stage,
                countdown,
                frame: Default::default(),
            });
        }
        Effect::CrossFade(track, seconds) => world.sounds.set_fade(track, seconds),
        Effect::Before(before) => world.stage.follow(&world.project.content, &before),
        Effect::Cutscene(id) => {
            world.sync_stage();
            cutscenes.start(world, &id, false, showing);
        }
        Effect::NoReturn if showing != Showing::Replayed => world.past = Default::default(),
        // An achievement waits with its handler.
        Effect::NoReturn | Effect::Achieved(_) => {}
        Effect::Placed(actor) => world.stage.lift(&actor),
        Effect::Entered => {
            world.stage.clear_bodies();
            world.stage.fade_in();
        }
    }
}
