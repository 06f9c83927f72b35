//! Puts lines in the order of play, as far as reading the scripts can tell it: scene by scene from
//! the start, and each cutscene and conversation where a script first starts it.

use std::collections::{BTreeMap, VecDeque};

use crate::content::Content;
use crate::formats::source_text::{Origin, ScriptPlace, SourceText};
use crate::tools::survey::Survey;

fn scene_of_file(file: &str) -> Option<&str> {
    Some(file.strip_prefix("scenes/")?.split_once('/')?.0)
}

/// The nearer to the start or to a chapter's start, the sooner.
fn scenes<'a>(content: &'a Content, survey: &'a Survey) -> Vec<&'a str> {
    let named = || survey.uses.iter().filter(|used| used.kind == "scene");
    let chapters = content.chapters.iter().filter_map(|chapter| chapter.start.as_ref());
    let starts = chapters.map(|start| &start.scene);
    let (mut order, first) = (Vec::new(), first_scene(content));
    for start in [first]
        .into_iter()
        .chain(starts)
        .chain(named().map(|used| &used.name))
        .chain(content.scenes.keys())
    {
        let mut waiting = VecDeque::from([start.as_str()]);
        while let Some(scene) = waiting.pop_front() {
            if !order.contains(&scene) {
                order.push(scene);
                let exits = named().filter(|used| scene_of_file(&used.file) == Some(scene));
                waiting.extend(exits.map(|used| used.name.as_str()));
            }
        }
    }
    order
}

fn first_scene(content: &Content) -> &String {
    let of_chapter = content.chapters.first().and_then(|chapter| chapter.start.as_ref());
    &of_chapter.unwrap_or(&content.start).scene
}

/// That of its script, else the only one that has what its handler answers for.
fn scene_of<'a>(place: &'a ScriptPlace, content: &'a Content) -> Option<&'a str> {
    if let Some(scene) = scene_of_file(&place.file) {
        return Some(scene);
    }
    let (trigger, name) = place.subject.as_ref()?;
    match trigger.as_str() {
        "enter" | "leave" => content.scenes.contains_key(name).then_some(name),
        "chapter" => {
            let start = content.chapter(name).ok()?.start.as_ref();
            let is_first = content.chapters[0].name == *name;
            start
                .map(|start| &start.scene)
                .or(is_first.then(|| first_scene(content)))
                .map(String::as_str)
        }
        _ => {
            let mut homes = content.scenes.iter().filter(|(_, scene)| {
                scene.hotspots.contains_key(name) || scene.actors.contains_key(name)
            });
            homes.next().filter(|_| homes.next().is_none()).map(|(scene, _)| scene.as_str())
        }
    }
}

/// Each spoken line, with its scene if it has only one.
pub fn of_play<'a>(
    texts: &'a [SourceText],
    content: &'a Content,
    survey: &'a Survey,
) -> Vec<(&'a SourceText, Option<&'a str>)> {
    let scenes = scenes(content, survey);
    let rank = |place: &'a ScriptPlace| {
        let scene =
            scene_of(place, content).and_then(|own| scenes.iter().position(|scene| *scene == own));
        let stage = match place.subject.as_ref().map(|(trigger, _)| trigger.as_str()) {
            Some("chapter") => 0,
            Some("enter") => 1,
            Some("leave") => 3,
            _ => 2,
        };
        (scene.unwrap_or(scenes.len()), stage, &place.file, place.line)
    };

    // By whether it is a node and its name: where it is started, and the way there from that cue.
    // Each step of a way is a line, so a detour's lines sort among its caller's.
    let mut reached = BTreeMap::new();
    let mut cues = Vec::from_iter(&survey.cues);
    cues.sort_by_key(|cue| rank(&cue.place));
    for (number, cue) in (0..).zip(cues) {
        let mut waiting = vec![(&cue.name, vec![number])];
        while let Some((name, way)) = waiting.pop() {
            if reached.contains_key(&(cue.is_node, name)) {
                continue;
            }
            let links = survey.nodes.get(name).filter(|_| cue.is_node).into_iter().flatten();
            let onward = (0..).zip(links).map(|(order, (target, line))| {
                (target, [&way[..], &[line.unwrap_or(u32::MAX), order]].concat())
            });
            waiting.extend(Vec::from_iter(onward).into_iter().rev());
            reached.insert((cue.is_node, name), (&cue.place, way));
        }
    }

    let mut lines = Vec::new();
    for (text, spoken) in texts.iter().filter_map(|text| Some((text, text.spoken.as_ref()?))) {
        let start = match &spoken.origin {
            Origin::Cutscene(id) => reached.get(&(false, id)).cloned(),
            Origin::Node(title) => reached
                .get(&(true, title))
                .map(|(place, way)| (*place, [&way[..], &[text.line]].concat())),
            Origin::Script(place) => Some((place, Vec::new())),
            Origin::Unknown => None,
        };
        let scene = start.as_ref().and_then(|(place, _)| scene_of(place, content));
        lines.push(((start.is_none(), start.map(|(place, way)| (rank(place), way))), text, scene));
    }
    lines.sort_by(|a, b| a.0.cmp(&b.0));
    lines.into_iter().map(|(_, text, scene)| (text, scene)).collect()
}
