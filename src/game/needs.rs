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
    let Scene { solids, look, .. } = &*content.scenes[scene];
    let mut needs: Needs = vec![solids.clone()];
    needs.extend(look.film.clone().map(|film| film as _));
    needs.extend(look.bake.clone().map(|bake| bake as _));
    for actor in content.cast.keys().filter(|actor| story.scene_of(actor) == Some(scene)) {
        for name in story.loads_of(actor).values().chain([actor]) {
            if let Some(model) = content.cast.get(name).and_then(|role| role.model.clone()) {
                needs.push(model);
            }
        }
    }
    needs
}

fn map_of(shot: &Shot) -> Option<Arc<dyn Loadable>> {
    Some(shot.hotspot_map.clone()?)
}
