//! Which assets a game needs loaded.

use std::sync::Arc;

use super::world::World;
use crate::content::Content;
use crate::content::asset::Loadable;
use crate::content::scene::{Scene, Shot};
use crate::story::Story;

pub type Needs = Vec<Arc<dyn Loadable>>;

/// For the next tick: all that says what the pointer is on.
pub fn for_tick(World { project, story, .. }: &World) -> Needs {
    let mut needs: Needs = vec![story.current_scene(&project.content).solids.clone()];
    needs.extend(map_of(story.current_shot(&project.content)));
    needs
}

/// For any shot of a scene, with the actors who are in it and what they carry.
pub fn for_scene(content: &Content, story: &Story, scene: &str) -> Needs {
    let mut needs = for_picture(content, story, scene);
    for shot in &content.scenes[scene].shots {
        needs.extend(map_of(shot).into_iter().chain(for_shot(shot)));
    }
    needs
}

/// For drawing a shot, beside what its scene needs.
pub fn for_shot(shot: &Shot) -> Needs {
    let props = shot.underlays.iter().flat_map(|layer| &layer.depth);
    shot.depth.iter().chain(props).map(|depth| depth.clone() as _).collect()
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
