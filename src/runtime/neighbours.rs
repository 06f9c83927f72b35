//! Guesses which pictures will be needed soon, so that they are decoded before the player gets
//! there.

use std::sync::{Arc, Weak};

use crate::content::image::ImageFile;
use crate::content::scene::{Art, Shot};
use crate::story::Project;

/// The scene that the last guess was made in.
#[derive(Default)]
pub struct Neighbours {
    project: Weak<Project>,
    scene: String,
}

impl Neighbours {
    /// The likeliest first. None while the last answer holds.
    pub fn pictures(&mut self, project: &Arc<Project>, scene: &str) -> Option<Vec<ImageFile>> {
        if self.scene == scene && self.project.as_ptr() == Arc::as_ptr(project) {
            return None;
        }
        let before = std::mem::replace(
            self,
            Self { project: Arc::downgrade(project), scene: scene.to_owned() },
        )
        .scene;
        let content = &project.content;
        let own = named_in(project, &format!("scenes/{scene}/script.py"));
        let near = own.chain([&before]).chain(named_in(project, "story.py"));
        let near: Vec<_> = near.filter_map(|name| content.scenes.get(name)).collect();
        let openings = near.iter().map(|scene| &scene.shots[0]);
        let shots = content.scenes.get(scene)?.shots.iter().chain(openings);
        let icons = content.items.values().filter_map(|item| item.icon.as_ref());
        let portraits = content.cast.values().filter_map(|role| role.portrait.as_ref());
        let others = near.iter().flat_map(|scene| &scene.shots[1..]).flat_map(pictures_of);
        Some(
            shots
                .flat_map(pictures_of)
                .chain(icons)
                .chain(portraits)
                .chain(others)
                .cloned()
                .collect(),
        )
    }
}

/// The scenes that a script has in quotes, or the chapters of. Only running it would tell where it
/// really leads.
fn named_in<'a>(project: &'a Project, file: &str) -> impl Iterator<Item = &'a String> + use<'a> {
    let names = project.registry.manifest.places.get(file).into_iter().flatten();
    names.map(|name| {
        let start = project.content.chapter(name).ok().and_then(|chapter| chapter.start.as_ref());
        start.map_or(name, |start| &start.scene)
    })
}

fn pictures_of(shot: &Shot) -> impl Iterator<Item = &ImageFile> {
    let frames = shot.underlays.iter().chain(&shot.overlays).flat_map(|layer| match &layer.art {
        Art::Frames { frames, .. } => &frames[..],
        Art::Video(_) => &[],
    });
    shot.background.iter().chain(frames)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::backend::load;

    #[test]
    fn the_scenes_that_a_script_names_come_after_its_own() {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("game_data");
        let content = load::game(&folder, &load::LoadOptions::default()).unwrap();
        let mut project = Project { content, registry: Default::default() };
        let named = vec!["garden".to_owned(), "lantern".to_owned()];
        project.registry.manifest.places.insert("scenes/kitchen/script.py".to_owned(), named);
        let (project, mut neighbours) = (Arc::new(project), Neighbours::default());
        let pictures = neighbours.pictures(&project, "kitchen").unwrap();
        let backgrounds = pictures.iter().filter_map(|file| file.path.strip_suffix("/main.jpg"));
        assert_eq!(
            Vec::from_iter(backgrounds.take(3)),
            ["scenes/kitchen", "scenes/garden", "scenes/lantern"]
        );
        assert!(neighbours.pictures(&project, "kitchen").is_none());
    }
}
