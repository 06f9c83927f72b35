//! What a playtest can see of a game: expectations, the `state` file, and the story to compare runs
//! by.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::script::Expectation;
use crate::content::Value;
use crate::content::problem::unknown;
use crate::frame::FrameLayer;
use crate::game::Game;
use crate::geometry::ground;
use crate::geometry::rect::Rect;

/// Metres from a mark within which an actor is at it.
const AT_MARK: f64 = 0.05;

pub fn check(game: &Game, expectation: &Expectation) -> Result<(), String> {
    let (content, story) = (&game.project().content, game.story());
    let (what, wanted) = match expectation {
        Expectation::Equal(what, wanted) => (what.as_str(), wanted),
        Expectation::At { actor, mark } => {
            content.role(actor)?;
            let mark_point = story.current_scene(content).mark(mark)?.position;
            let body = game.shown().stage.bodies.get(actor).ok_or_else(|| {
                format!("expected `{actor}` at `{mark}`, but they are not in this scene")
            })?;
            // A mark may lie nearer to a wall than the actor can stand.
            let gaps = [mark_point].into_iter().chain(body.area.nearest(mark_point)).map(|point| {
                let (here, floors) = (body.spot.position, &body.area.boundary.all_floors);
                let is_level = floors.shares_storey(point, here.y);
                if is_level { ground(point - here).length() } else { point.distance(here).into() }
            });
            let gap = gaps.fold(f64::MAX, f64::min);
            return if gap <= AT_MARK {
                Ok(())
            } else {
                Err(format!("expected `{actor}` at `{mark}`, but they are {gap:.2} m from it"))
            };
        }
    };
    let named = |name: Option<&String>| {
        (
            name.map_or(wanted == "none", |name| name == wanted),
            format!("it is {}", name.map_or("none", String::as_str)),
        )
    };
    let (holds, found) = match what {
        "scene" => named(Some(&story.state().scene)),
        "screen" => named(game.top_screen()),
        "shot" => named(Some(&game.shown().shot.name.clone())),
        "cutscene" => named(game.cutscene().map(|playing| &playing.id)),
        "chapter" => named(story.state().chapter.as_ref()),
        "ending" => named(story.ending().map(|ending| &ending.name)),
        "has" | "lacks" => {
            content.item(wanted)?;
            let held: Vec<_> = story.items(content, story.player());
            (held.contains(&wanted) == (what == "has"), format!("the inventory is {}", json!(held)))
        }
        "said" => {
            let last: Vec<_> =
                game.transcript().said.iter().rev().take(3).rev().map(|said| &said.text).collect();
            (
                game.transcript().said.iter().any(|said| said.text == *wanted),
                format!("the last lines were {}", json!(last)),
            )
        }
        name if game.project().registry.variables.contains_key(name) => {
            match &story.state().variables[name] {
                Value::Text(text) => (text == wanted, format!("it is {}", json!(text))),
                Value::List(_) => {
                    let value = json!(story.state().variables[name]);
                    (
                        serde_json::from_str::<Json>(wanted).is_ok_and(|wanted| wanted == value),
                        format!("it is {value}"),
                    )
                }
                value => (
                    wanted.eq_ignore_ascii_case(&json!(value).to_string()),
                    format!("it is {}", json!(value)),
                ),
            }
        }
        name => {
            let others = [
                "scene", "screen", "shot", "cutscene", "chapter", "ending", "has", "lacks", "said",
            ]
            .map(str::to_owned);
            return Err(unknown(
                "variable",
                name,
                game.project().registry.variables.keys().chain(&others),
            ));
        }
    };
    if holds { Ok(()) } else { Err(format!("expected {what} {}, but {found}", json!(wanted))) }
}

pub fn describe(game: &Game) -> Json {
    let (content, story) = (&game.project().content, game.story());
    let props = || {
        content
            .scenes
            .iter()
            .flat_map(|(scene, about)| about.props.keys().map(move |prop| (scene, prop)))
    };
    let hidden: Vec<_> = props()
        .filter(|(scene, prop)| !story.is_shown(content, scene, prop))
        .map(|(scene, prop)| format!("{scene}.{prop}"))
        .collect();
    let states: BTreeMap<_, _> = props()
        .filter_map(|(scene, prop)| {
            Some((format!("{scene}.{prop}"), story.prop_state(content, scene, prop)?))
        })
        .collect();
    let rounded = |vector: glam::Vec3| {
        vector.to_array().map(|value| (f64::from(value) * 1e4).round() / 1e4 + 0.0)
    };
    let bodies = game.shown().stage.bodies.iter();
    let actors: BTreeMap<_, _> = bodies
        .map(|(name, body)| {
            (name, json!({ "position": rounded(body.spot.position), "facing": rounded(body.spot.facing()),
                "seat": story.seat_of(name), "costume": story.costume_of(name), "expression": story.expression_of(name) }))
        })
        .collect();
    let variables: BTreeMap<_, _> = game
        .project()
        .registry
        .variables
        .keys()
        .map(|name| (name, &story.state().variables[name]))
        .collect();
    json!({
        "scene": story.state().scene,
        "shot": game.shown().shot.name.clone(),
        "chapter": story.state().chapter,
        "player": story.state().player,
        "ending": story.ending().map(|ending| &ending.name),
        "cutscene": game.cutscene().map(|playing| &playing.id),
        "screen": game.top_screen(),
        "achievements": game.profile().achievements,
        "log": game.transcript().log,
        "menu": game.menu().iter().map(|choice| &choice.id).collect::<Vec<_>>(),
        "variables": variables,
        "inventory": story.items(content, story.player()),
        "hidden": hidden,
        "states": states,
        "timers": story.state().timers.keys().collect::<Vec<_>>(),
        "actors": actors,
        "said": game.transcript().said,
    })
}

/// What the player can read on screen, and where.
pub fn interface(game: &mut Game) -> Json {
    let sprites: Vec<_> = game.frame().sprites(FrameLayer::Interface..).cloned().collect();
    let project = game.project().clone();
    let place = |(text, place): (String, Rect)| json!({ "text": text, "at": place.min.to_array(), "size": place.size().to_array() });
    let (texts, screen): (Vec<_>, _) =
        (game.ui.texts(&sprites).into_iter().map(place).collect(), game.screen(&project.content));
    let controls: Vec<_> = game.ui.controls(&screen).into_iter().map(|(id, place)| json!({ "id": id, "at": place.min.to_array(), "size": place.size().to_array() })).collect();
    json!({ "texts": texts, "controls": controls, "focus": game.ui.focus(&screen), "options": game.ui.options })
}

/// The story with its floats and clocks left out: each actor's place becomes the marks that they
/// can reach, and each timer only its name.
#[cfg(feature = "tools")]
pub fn facts(game: &Game) -> Json {
    let (content, story) = (&game.project().content, game.story());
    let mut saved = crate::save::write::write_story(game.project(), story);
    for ticks in saved.timers.values_mut() {
        *ticks = 0;
    }
    for actor in saved.actors.values_mut() {
        actor.place = None;
    }
    saved.actors.retain(|_, actor| *actor != Default::default());
    let region = |name: &'_ String| {
        let scene = story.state().actors[name].scene.as_ref()?;
        let marks = content
            .scenes
            .get(scene)?
            .set
            .marks
            .iter()
            .filter(|(_, mark)| story.can_reach(content, name, mark.position));
        Some((
            name.clone(),
            json!({ "scene": scene, "reaches": marks.map(|(mark, _)| mark).collect::<Vec<_>>() }),
        ))
    };
    let mut facts = json!(saved);
    facts["regions"] = Json::Object(content.cast.keys().filter_map(region).collect());
    facts
}
