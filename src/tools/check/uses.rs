//! The names that scripts use, held against the game's files.

use super::CheckReport;
use crate::content::Content;
use crate::content::problem::{Problem, unknown};
use crate::content::scene::Scene;
use crate::story::registry::{Registry, Trigger};
use crate::tools::survey::{Survey, Use};

pub fn check(
    content: &Content,
    registry: Option<&Registry>,
    survey: &Survey,
    report: &mut CheckReport,
) {
    for used in &survey.uses {
        report.errors.extend(
            fault(content, registry, survey, used)
                .err()
                .map(|message| Problem::at(&used.file, used.line, message)),
        );
        let mut timers = registry
            .iter()
            .flat_map(|registry| &registry.bindings)
            .filter(|binding| binding.trigger == Trigger::Timer);
        if used.kind == "timer"
            && registry.is_some()
            && !timers.any(|binding| binding.target.as_ref().is_none_or(|name| *name == used.name))
        {
            report.warnings.push(Problem::at(
                &used.file,
                used.line,
                format!(
                    "nothing happens when this timer runs out; add `@on.timer(\"{}\")`",
                    used.name
                ),
            ));
        }
    }
}

fn fault(
    content: &Content,
    registry: Option<&Registry>,
    survey: &Survey,
    used: &Use,
) -> Result<(), String> {
    let name = used.name.as_str();
    let may_be_in =
        |scene: &String| used.scenes.as_ref().is_none_or(|scenes| scenes.contains(scene));
    let scenes: Vec<&Scene> = content
        .scenes
        .iter()
        .filter(|(name, _)| may_be_in(name))
        .map(|(_, scene)| &**scene)
        .collect();
    // Where a scene is unknown or unreadable, that has been said, and nothing can be said of what
    // is in it.
    let is_unsure = scenes.is_empty() || content.unreadable_scenes.iter().any(may_be_in);
    let among =
        |kind: &str, names: &dyn for<'a> Fn(&'a Scene) -> Vec<&'a String>, others: Vec<&String>| {
            let known: std::collections::BTreeSet<_> =
                scenes.iter().flat_map(|scene| names(scene)).chain(others).collect();
            let place = used
                .scenes
                .as_ref()
                .filter(|scenes| scenes.len() == 1)
                .map(|scenes| format!("in the scene `{}` ", scenes[0]))
                .unwrap_or_default();
            if is_unsure || known.iter().any(|other| *other == name) {
                Ok(())
            } else {
                Err(place + &unknown(kind, name, known))
            }
        };
    match used.kind.as_str() {
        "actor" => content.role(name).map(drop),
        "picture" => content.picture(name).map(drop),
        "style" if !content.theme.styles.contains_key(name) => {
            Err(unknown("style in theme.toml called", name, content.theme.styles.keys()))
        }
        "achievement" => content.achievement(name).map(drop),
        "node" if !survey.nodes.contains_key(name) => {
            Err(unknown("node in dialogs/*.yarn called", name, survey.nodes.keys()))
        }
        "item" => content.item(name).map(drop),
        "chapter" => content.chapter(name).map(drop),
        "scene" if !content.unreadable_scenes.contains(name) => content.scene(name).map(drop),
        "video" | "sound" => content.file(name).map(drop),
        "table" if content.file(&format!("data/{name}.toml")).is_err() => {
            Err(unknown("table in the folder `data` called", name, content.data.keys()))
        }
        "variable" => Err(unknown(
            "variable",
            name,
            registry.iter().flat_map(|registry| registry.variables.keys()),
        )),
        "entry" | "mark" => among("mark", &|scene| scene.set.marks.keys().collect(), Vec::new()),
        "place" => among(
            "mark, actor or hotspot",
            &|scene| scene.set.marks.keys().chain(scene.hotspots.keys()).collect(),
            content.cast.keys().collect(),
        ),
        "prop" | "hidden" => among("prop", &|scene| scene.props.keys().collect(), Vec::new()),
        "shot" => {
            among("shot", &|scene| scene.shots.iter().map(|shot| &shot.name).collect(), Vec::new())
        }
        "state" => match used
            .prop
            .as_ref()
            .filter(|prop| scenes.iter().any(|scene| scene.props.contains_key(*prop)))
        {
            Some(prop) => among(
                "state",
                &|scene| scene.props.get(prop).iter().flat_map(|prop| &prop.states).collect(),
                Vec::new(),
            ),
            None => Ok(()),
        },
        "clip" | "costume" | "expression" => {
            let roles = survey
                .actors(used.actors.as_deref(), content)
                .into_iter()
                .filter_map(|actor| content.cast.get(actor));
            any_passes(roles.filter(|role| !role.is_unreadable).map(
                |role| match used.kind.as_str() {
                    "clip" => role.check_clip(name),
                    "costume" => role.costume(name).map(drop),
                    _ => role.check_expression(name),
                },
            ))
        }
        "cutscene" => match content.locale.cutscenes.get(name) {
            None if content.cutscene_file(name).is_some() => Ok(()),
            None => Err(unknown("cutscene", name, content.locale.cutscenes.keys())),
            Some(_) if is_unsure => Ok(()),
            Some(cutscene) => any_passes(
                scenes
                    .iter()
                    .map(|scene| cutscene.fits(scene, |name| content.cast.contains_key(name))),
            )
            .map_err(|cause| format!("`{name}` cannot play here: {cause}")),
        },
        _ => Ok(()),
    }
}

fn any_passes(outcomes: impl Iterator<Item = Result<(), String>>) -> Result<(), String> {
    outcomes.reduce(|a, b| a.or_else(|first| b.map_err(|_| first))).unwrap_or(Ok(()))
}
