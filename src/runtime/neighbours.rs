//! Guesses which scenes will be needed soon, so that they are read before the player gets
//! there.

use std::sync::{Arc, Weak};

use crate::content::Content;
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
    /// The scene itself, then the likeliest next. None while the last answer holds.
    pub fn guess(&mut self, project: &Arc<Project>, scene: &str) -> Option<Vec<String>> {
        if self.scene == scene && self.project.as_ptr() == Arc::as_ptr(project) {
            return None;
        }
        let before = std::mem::replace(
            self,
            Self { project: Arc::downgrade(project), scene: scene.to_owned() },
        )
        .scene;
        let own = named_in(project, &project.content.script_of(scene));
        let near = [&self.scene]
            .into_iter()
            .chain(own)
            .chain([&before])
            .chain(named_in(project, "story.py"));
        Some(near.filter(|name| project.content.scenes.contains_key(*name)).cloned().collect())
    }
}

/// Those of the scenes that have been guessed, and of the interface, the likeliest first.
pub fn pictures(content: &Content, scenes: &[String]) -> Vec<ImageFile> {
    let (own, near) = scenes.split_at(scenes.len().min(1));
    let shots = |name: &String| &content.scenes[name].shots;
    let first = own.iter().flat_map(shots).chain(near.iter().map(|name| &shots(name)[0]));
    let icons = content.items.values().filter_map(|item| item.icon.as_ref());
    let portraits = content.cast.values().filter_map(|role| role.portrait.as_ref());
    let others = near.iter().flat_map(|name| &shots(name)[1..]).flat_map(pictures_of);
    first.flat_map(pictures_of).chain(icons).chain(portraits).chain(others).cloned().collect()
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
    let frames = shot.layers().flat_map(|layer| match &layer.art {
        Art::Frames { frames, .. } => &frames[..],
        Art::Video(_) => &[],
    });
    let relit = shot.layers().flat_map(|layer| &layer.lamps).map(|(_, image)| image);
    shot.background.iter().chain(frames).chain(relit)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats;

    #[test]
    fn the_scenes_that_a_script_names_come_after_its_own() {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("game_data");
        let content = formats::game(
            &crate::platform::files::folder(&folder),
            &formats::LoadOptions::default(),
        )
        .unwrap();
        let mut project = Project::new(content, Default::default());
        let named = vec!["garden".to_owned(), "lantern".to_owned()];
        project.registry.manifest.places.insert("scenes/kitchen/script.py".to_owned(), named);
        let (project, mut neighbours) = (Arc::new(project), Neighbours::default());
        let pictures = pictures(&project.content, &neighbours.guess(&project, "kitchen").unwrap());
        let backgrounds = pictures.iter().filter_map(|file| file.path.strip_suffix("/main.jpg"));
        assert_eq!(
            Vec::from_iter(backgrounds.take(3)),
            ["scenes/kitchen", "scenes/garden", "scenes/lantern"]
        );
        assert!(neighbours.guess(&project, "kitchen").is_none());
    }
}
