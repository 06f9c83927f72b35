//! Whether the player can get to each mark that something is used from.

use super::CheckReport;
use crate::content::Content;
use crate::content::problem::Problem;
use crate::content::scene::Scene;
use crate::content::set::Piece;
use crate::geometry::floor::Floor;
use crate::geometry::ground;
use crate::geometry::terrain::{ARMS_LENGTH, Terrain};
use crate::tools::survey::{Survey, Use};

/// Metres by which a mark may miss the floor, for rounding and a mark snapped to its edge.
const ON_EDGE: f64 = 0.05;
const PLAYER: &[String] = &[String::new()];

pub fn check(content: &Content, survey: &Survey, report: &mut CheckReport) {
    for (name, scene) in content.scenes.iter().filter(|(_, scene)| !scene.set.floors.is_empty()) {
        let uses: Vec<_> = survey
            .uses
            .iter()
            .filter(|used| used.scenes.as_ref().is_none_or(|scenes| scenes.contains(name)))
            .collect();
        // The most that is ever open: every floor, less only the blocks that nothing takes away.
        let may_go = |prop: &str| {
            scene.props.get(prop).is_some_and(|prop| prop.starts_hidden)
                || uses.iter().any(|used| {
                    used.kind == "any_hidden" || (used.kind == "hidden" && used.name == prop)
                })
        };
        let radius = content.cast.get(&content.player).map_or(0.25, |role| role.radius);
        let is_fixed = |block: &Piece<Floor>| !may_go(&block.prop) && block.state.is_none();
        let area = scene.set.terrain(|_| true, is_fixed, |_| true, radius);
        check_links(scene, &area, report);
        // Where a floor moves, only the solver can tell what it joins.
        let has_lift = scene.set.floors.iter().any(|floor| floor.state.is_some());
        check_walks(name, scene, &uses, report);
        let entries = entries(content, survey, name, scene, &uses);
        for (thing, mark, source) in &scene.stands {
            let position = scene.set.marks[mark].position;
            let point = ground(position);
            let is_on_floor =
                [[0.0, 0.0], [1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]].iter().any(|way| {
                    scene
                        .set
                        .floors
                        .iter()
                        .any(|floor| floor.shape.covers(point + glam::DVec2::from(*way) * ON_EDGE))
                });
            let is_under_block = scene.set.blocks.iter().any(|block| {
                is_fixed(block)
                    && ![thing, mark].contains(&&block.prop)
                    && scene.set.covers(block, position)
            });
            let is_joined = |entry: &&String| {
                scene
                    .set
                    .marks
                    .get(*entry)
                    .is_some_and(|entry| area.connects(entry.position, position))
            };
            let fault = if !is_on_floor || is_under_block {
                "lies outside the walk area; move it onto the floor"
            } else if !has_lift && !entries.iter().any(is_joined) {
                "is cut off from everywhere that the player comes in; join its floor to the rest, or widen the way"
            } else {
                continue;
            };
            report.errors.push(Problem {
                message: format!("the mark `{mark}`, from which `{thing}` is used, {fault}"),
                ..source.clone()
            });
        }
    }
}

fn check_links(scene: &Scene, area: &Terrain, report: &mut CheckReport) {
    for link in &scene.set.links {
        if link.ends.iter().any(|end| {
            area.within_reach(end.position)
                .is_none_or(|place| f64::from(place.y - end.position.y).abs() > ARMS_LENGTH)
        }) {
            let message = format!(
                "an end of the link `{}` is over half a metre from any floor, so nobody can take it; move its mark onto the floor",
                link.prop
            );
            report.errors.push(Problem { message, ..link.source.clone() });
        }
    }
}

/// A scripted walk to a mark far from any floor never arrives. One may still be stood on.
fn check_walks(name: &str, scene: &Scene, uses: &[&Use], report: &mut CheckReport) {
    let everywhere = scene.set.terrain(|_| true, |_| false, |_| false, 0.0);
    for used in
        uses.iter().filter(|used| used.kind == "place" && !["face", "sound"].contains(&&*used.call))
    {
        let Some(mark) = scene.set.marks.get(&used.name) else { continue };
        let point = ground(mark.position);
        let gap = everywhere
            .nearest(mark.position)
            .map_or(0.0, |nearest| ground(nearest).distance(point));
        if gap > ARMS_LENGTH && !scene.hotspots.contains_key(&used.name) {
            let message = format!(
                "the mark `{}` in the scene `{name}` is {gap:.1} m from any floor, so no walk arrives there; move it onto the floor",
                used.name
            );
            // Where the scene is not known, the script may mean another's mark of that name.
            let is_sure = used.scenes.as_ref().is_some_and(|scenes| scenes.len() == 1);
            let list = if is_sure { &mut report.errors } else { &mut report.warnings };
            list.push(Problem::at(&used.file, used.line, message));
        }
    }
}

/// The marks at which a player may be put.
fn entries<'a>(
    content: &'a Content,
    survey: &Survey,
    name: &str,
    scene: &'a Scene,
    uses: &[&'a Use],
) -> Vec<&'a String> {
    let marks = &scene.set.marks;
    if uses.iter().any(|used| used.kind == "any_entry") {
        return marks.keys().collect();
    }
    let usual = [content.player.as_str(), "start"]
        .into_iter()
        .find_map(|mark| marks.get_key_value(mark))
        .or(marks.first_key_value())
        .map(|(mark, _)| mark);
    let starts = [&content.start]
        .into_iter()
        .chain(content.chapters.iter().flat_map(|chapter| &chapter.start))
        .filter(|start| start.scene == name);
    let mut entries: Vec<_> = starts.filter_map(|start| start.mark.as_ref().or(usual)).collect();
    entries.extend(uses.iter().filter_map(|used| match used.kind.as_str() {
        "entry" if marks.contains_key(&used.name) => Some(&used.name),
        "usual_entry" => usual,
        _ => None,
    }));
    // Another actor who becomes the player starts from where they stand.
    let players = survey.actors(Some(PLAYER), content);
    entries.extend(
        scene
            .actors
            .iter()
            .filter(|(actor, _)| **actor != content.player && players.contains(actor))
            .map(|(_, mark)| mark),
    );
    entries.extend(usual.filter(|_| entries.is_empty()));
    entries
}
