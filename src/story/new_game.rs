//! The story that a game's files give, and what each chapter sets as it begins.

use super::event::Event;
use super::project::Project;
use super::state::StoryState;
use super::tracked::Story;
use crate::content::{Chapter, Content};

/// What the game's files give once these chapters have begun, before any handler has touched it. A
/// save need not hold any of that. The player has yet to enter a scene.
pub fn untouched(project: &Project, chapters: &[String]) -> Story {
    let content = &project.content;
    let mut story = Story::new(StoryState {
        variables: project.registry.variables.clone().into_iter().collect(),
        actors: content.cast.keys().map(|name| (name.clone(), Default::default())).collect(),
        player: content.player.clone(),
        ..StoryState::default()
    });
    for (name, scene) in &content.scenes {
        for (actor, mark) in &scene.actors {
            story.place(content, actor, name, Some(mark));
        }
    }
    for chapter in chapters.iter().filter_map(|name| content.chapter(name).ok()) {
        story.open_chapter(content, chapter);
    }
    story.history_mut().touched.clear();
    story
}

/// A new game, with its opening queued. `chapter` and `scene` start it elsewhere, for authors.
pub fn begin(
    project: &Project,
    chapter: Option<&str>,
    scene: Option<&str>,
) -> Result<Story, String> {
    let content = &project.content;
    if let Some(name) = chapter {
        content.chapter(name)?;
    }
    let mut story = untouched(project, &[]);

    // A later chapter starts from what the earlier ones declare.
    let last = content.chapters.iter().position(|other| Some(other.name.as_str()) == chapter);
    let mut start = &content.start;
    for (index, chapter) in content.chapters.iter().take(last.unwrap_or(0) + 1).enumerate() {
        story.open_chapter(content, chapter);
        start = chapter.start.as_ref().unwrap_or(start);
        if index == 0 {
            // The first player stands at the game's start, even if a later chapter has another.
            story.enter(content, &content.start.scene, content.start.mark.as_deref());
        }
    }
    story.enter(content, &start.scene, start.mark.as_deref());

    if let Some(scene) = scene
        && scene != story.scene()
    {
        content.scene(scene)?;
        story.enter(content, scene, None);
    }
    story.push_event(Event::Begin);
    Ok(story)
}

impl Story {
    /// Sets what a chapter starts with, short of moving the player.
    pub fn open_chapter(&mut self, content: &Content, chapter: &Chapter) {
        self.set_chapter(&chapter.name);
        if let Some(player) = &chapter.player {
            self.set_player(player);
        }
        for (name, value, _) in &chapter.variables {
            self.set_variable(name, value.clone());
        }
        if let Some(inventory) = &chapter.inventory {
            let player = self.player().to_owned();
            self.take_all_items(content, &player);
            for item in inventory {
                self.give_item(&player, item);
            }
        }
    }
}
