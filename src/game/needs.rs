//! Which assets a game needs loaded.

use std::sync::Arc;

use super::world::World;
use crate::content::Content;
use crate::content::asset::{Asset, Loadable};
use crate::content::depth::DepthMap;
use crate::content::scene::{Scene, Shot};
use crate::frame::Quality;
use crate::story::Story;

pub type Needs = Vec<Arc<dyn Loadable>>;

/// For the next tick: all that says what the pointer is on.
pub fn for_tick(World { project, story, .. }: &World) -> Needs {
    let mut needs: Needs = vec![story.current_scene(&project.content).solids.clone()];
    needs.extend(map_of(story.current_shot(&project.content)));
    needs
}

/// For any shot of the first scene and for coming into the others, with the actors who are there
/// and what they carry. Last come the objects that are in no scene, which a handler may bring out.
pub fn for_scenes(content: &Content, story: &Story, scenes: &[String], quality: Quality) -> Needs {
    let mut needs = Needs::new();
    for (index, scene) in scenes.iter().enumerate() {
        needs.extend(for_picture(content, story, scene));
        for shot in content.scenes[scene].shots.iter().take(if index == 0 { usize::MAX } else { 1 })
        {
            needs.extend(map_of(shot).into_iter().chain(for_shot(shot, quality)));
        }
    }
    let absent = content.cast.keys().filter(|actor| story.scene_of(actor).is_none());
    let objects = absent.map(|actor| story.role(content, actor));
    let objects = objects.filter(|role| role.summary.clips.is_empty());
    needs.extend(objects.filter_map(|role| Some(role.model.clone()? as _)));
    needs
}

/// For drawing a shot, beside what its scene needs.
pub fn for_shot(shot: &Shot, quality: Quality) -> Needs {
    let props = shot.underlays.iter().flat_map(|layer| &layer.depth);
    depth_of(shot, quality).into_iter().chain(props).map(|depth| depth.clone() as _).collect()
}

pub fn depth_of(shot: &Shot, quality: Quality) -> Option<&Arc<Asset<DepthMap>>> {
    shot.depth.as_ref().map(|depth| quality.pick([&depth.coarse, &depth.fine, &depth.fine]))
}

/// For drawing a scene.
pub fn for_picture(content: &Content, story: &Story, scene: &str) -> Needs {
    let Scene { solids, look, props, .. } = &*content.scenes[scene];
    let mut needs: Needs = vec![solids.clone()];
    needs.extend(look.film.clone().map(|film| film as _));
    needs.extend(look.bake.clone().map(|bake| bake as _));
    let models = props.values().filter_map(|prop| prop.model.as_ref()?.figure.model.clone());
    needs.extend(models.map(|model| model as _));
    for actor in content.cast.keys().filter(|actor| story.scene_of(actor) == Some(scene)) {
        let loads = story.loads_of(actor).values().filter_map(|load| content.cast.get(load));
        let items = story.state().actors[actor]
            .inventory
            .iter()
            .filter_map(|item| content.items.get(item)?.figure.as_ref());
        let roles = loads.chain(items).chain([story.role(content, actor)]);
        needs.extend(roles.filter_map(|role| Some(role.model.clone()? as _)));
    }
    needs
}

fn map_of(shot: &Shot) -> Option<Arc<dyn Loadable>> {
    Some(shot.hotspot_map.clone()?)
}
