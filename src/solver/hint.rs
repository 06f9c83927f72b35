//! Words the next step of a way to the end as a nudge in three steps: where, what, and how.

use super::facts::PLACE;
use super::model::{Branch, MoveModel, Run, RunId, Write};
use super::play::Move;
use crate::content::Content;
use crate::story::step::Choice;
use crate::story::{Project, Story, Target, Verb};

fn name_of<'a>(content: &'a Content, scene: &str, target: &'a Target) -> &'a str {
    target.shown(content, scene).unwrap_or_else(|| content.locale.translations.name(target.name()))
}

/// What to do, in the player's language.
pub fn instruction(project: &Project, model: &MoveModel, run: &Run, player: &str) -> String {
    let (content, words) = (&project.content, &project.content.locale.translations);
    let option = |choice: Choice| {
        words.menu_with("Choose: {option}", &[("option", &choice.shown(content, player))])
    };
    let first = match (
        &model.offers[run.offer].wanted,
        run.record.action.as_ref().or(run.record.pending.as_ref()),
    ) {
        (_, Some(action)) => {
            let target = name_of(content, &run.record.scene, &action.target);
            match (action.verb, action.item.clone().map(Target::Item)) {
                (_, Some(item)) => words.menu_with(
                    "Use {item} on {target}",
                    &[("item", name_of(content, &run.record.scene, &item)), ("target", target)],
                ),
                (Verb::Use, _) => words.menu_with("Use {item}", &[("item", target)]),
                (Verb::Look, _) => words.menu_with("Look at {target}", &[("target", target)]),
                (Verb::Talk, _) => words.menu_with("Talk to {target}", &[("target", target)]),
            }
        }
        (Move::Choose(key), _) => project
            .registry
            .option(key)
            .map(|found| {
                option(Choice {
                    id: String::new(),
                    text: found.text.clone(),
                    line: found.line.clone(),
                })
            })
            .unwrap_or_default(),
        (Move::Fire(_), _) => words.menu("Wait a while.").to_owned(),
        (Move::Open, _) => String::new(),
        (Move::LeaveCloseup, _) => words.menu("Back").to_owned(),
        _ => words.menu("Walk around.").to_owned(),
    };
    [first]
        .into_iter()
        .chain(run.record.choices.iter().cloned().map(option))
        .filter(|line| !line.is_empty())
        .collect::<Vec<_>>()
        .join("\n")
}

/// The places in a way of the runs that later ones depend on, other than for getting about, and
/// last its end. Each comes with the earlier ones that it depends on.
pub fn milestones(
    model: &MoveModel,
    way: &[RunId],
    matters: &dyn Fn(usize) -> bool,
) -> Vec<(usize, Vec<usize>)> {
    let (mut writers, mut needs, mut on_the_way) =
        (std::collections::BTreeMap::<usize, Vec<usize>>::new(), Vec::new(), Vec::new());
    // What it took to get into each scene the first time.
    let mut access = std::collections::BTreeMap::<_, Vec<usize>>::new();
    for (index, run) in way.iter().map(|&run| &model.runs[run]).enumerate() {
        let reads = run.branches.iter().filter_map(|turn| {
            if let Branch::Read(fact, _) = turn { writers.get(fact) } else { None }
        });
        on_the_way.extend(
            reads
                .flatten()
                .chain(access.get(&scene_before(model, &way[..index])).into_iter().flatten()),
        );
        let writes: Vec<_> =
            run.writes.iter().filter(|(fact, _)| *fact != PLACE && matters(*fact)).collect();
        let is_milestone = !writes.is_empty() || index + 1 == way.len();
        access
            .entry(scene_before(model, &way[..=index]))
            .or_insert_with(|| if is_milestone { vec![index] } else { on_the_way.clone() });
        if !is_milestone {
            continue;
        }
        needs.push((index, std::mem::take(&mut on_the_way)));
        for (fact, write) in writes {
            let earlier = writers.entry(*fact).or_default();
            earlier.retain(|_| matches!(write, Write::Add(_)));
            earlier.push(index);
        }
    }
    needs
}

/// Where a way has taken the player. A move that can be made anywhere need not have been learnt
/// there.
pub fn scene_before<'a>(model: &'a MoveModel, way: &[RunId]) -> Option<&'a String> {
    let (_, Write::Set(place)) = way
        .iter()
        .rev()
        .find_map(|&run| model.runs[run].writes.iter().find(|(fact, _)| *fact == PLACE))?
    else {
        return None;
    };
    Some(&model.facts.place(*place)?.scene)
}

pub fn steps(
    project: &Project,
    model: &MoveModel,
    story: &Story,
    way: &[RunId],
    matters: &dyn Fn(usize) -> bool,
) -> Vec<String> {
    let (content, words) = (&project.content, &project.content.locale.translations);
    let is_asked = |index: &usize| {
        model.offers[model.runs[way[*index]].offer].wanted != Move::Open
            || !model.runs[way[*index]].record.choices.is_empty()
    };
    let Some(index) =
        milestones(model, way, matters).into_iter().map(|(index, _)| index).find(is_asked)
    else {
        return vec![words.menu("Wait a while.").to_owned()];
    };
    let run = &model.runs[way[index]];
    if !run.hint.is_empty() {
        return run.hint.iter().map(|step| words.of(None, step)).collect();
    }
    let scene = scene_before(model, &way[..index]).unwrap_or(&story.state().scene);
    let place = if *scene == story.state().scene {
        words.menu("There is more to do here.").to_owned()
    } else {
        words.menu_with("Go to: {place}", &[("place", words.name(&content.scenes[scene].name))])
    };
    // For a dialog's option, what to look at is whoever opened the dialog.
    let is_option = matches!(model.offers[run.offer].wanted, Move::Choose(_));
    let about = way[..=index]
        .iter()
        .rev()
        .take(if is_option { index + 1 } else { 1 })
        .find_map(|&run| model.runs[run].record.action.as_ref());
    let target = about.map(|action| {
        words.menu_with(
            "Take a closer look at: {target}",
            &[("target", name_of(content, scene, &action.target))],
        )
    });
    [place]
        .into_iter()
        .chain(target)
        .chain([instruction(project, model, run, &story.state().player)])
        .collect()
}
