//! Which assets a game needs loaded.

use std::sync::Arc;

use super::world::World;
use crate::content::Content;
use crate::content::asset::Loadable;
use crate::content::scene::Shot;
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
    needs.extend(content.scenes[scene].shots.iter().filter_map(map_of));
    needs
}

/// For drawing a scene.
pub fn for_picture(content: &Content, story: &Story, scene: &str) -> Needs {
    let mut needs: Needs = vec![content.scenes[scene].solids.clone()];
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
