//! What an author can do to a running game from outside its story: edit it, jump in it, and preview
//! parts of it.

use std::sync::Arc;

use super::Game;
use super::cutscenes::HandlerActivity;
use super::director::Director;
use super::handlers::HandlerRunner;
use super::transcript::Showing;
use crate::content::cutscene::{
    Cutscene, CutsceneKind, Ease, MAX_LAYERS, SpeechStyle, TimelineAction, TimelineBlock,
};
use crate::content::problem::unknown;
use crate::stage::cutscene::PlayingCutscene;
use crate::story::Story;
use crate::story::context::{Caller, Exchange};
use crate::story::host::{HostCommand, Reply};
use crate::story::step::check_cutscene;

pub struct Workshop<'a> {
    pub(super) director: &'a mut Director,
    pub(super) handlers: &'a mut HandlerRunner,
}

impl Game {
    pub fn workshop(&mut self) -> Workshop<'_> {
        Workshop { director: &mut self.director, handlers: &mut self.handlers }
    }
}

impl Workshop<'_> {
    pub fn edit_story(&mut self, edit: impl Fn(&mut Story)) {
        self.handlers.edit_story(self.director, edit);
    }

    /// Runs a line of Python as a handler whose steps take no time, and gives what it prints. A
    /// running handler is dropped where it is. A choice is answered with its first option.
    pub fn console(&mut self, source: &str) -> Result<String, String> {
        let world = &mut self.director.world;
        let (task, mut story) = (world.scripts.new_task(), world.story.clone());
        let mut command = HostCommand::Console { task, source };
        let printed = loop {
            let mut exchange = Exchange { answer: Some(0), ..Exchange::default() };
            match world.scripts.run(&command, &mut story, Caller::Handler, &mut exchange) {
                Reply::Waiting => command = HostCommand::Resume { task },
                Reply::Printed(text) => break text,
                Reply::Failed(problem) => {
                    world.scripts.close(task);
                    return Err(problem.to_string());
                }
                _ => break String::new(),
            }
        };
        if story != world.story {
            self.handlers.start_over(self.director, story);
        }
        Ok(printed)
    }

    fn story_without_events(&self) -> Story {
        let mut story = self.director.world.story.clone();
        story.queue_mut().clear();
        story
    }

    /// Holds the notebook open at a page, with so much of each layer revealed.
    pub fn show_page(&mut self, name: &str, revealed: [f32; MAX_LAYERS]) -> Result<(), String> {
        let project = self.director.world.project.clone();
        let notebook =
            project.content.locale.notebook.clone().ok_or("this game has no notebook")?;
        let names = || notebook.pages.iter().map(|page| &page.name);
        let page = names()
            .position(|other| other == name)
            .ok_or_else(|| unknown("page", name, names()))?;
        let reveals = revealed.into_iter().enumerate().map(|(layer, to)| TimelineAction::Reveal {
            page,
            layer,
            to,
        });
        let actions = reveals.chain([TimelineAction::OpenBook(true)]);
        let blocks = actions.map(|action| TimelineBlock {
            span: 0..0,
            until: u32::MAX,
            ease: Ease::Linear,
            action,
        });
        let script = Arc::new(Cutscene {
            kind: CutsceneKind {
                priority: i64::MAX,
                stops_play: true,
                style: SpeechStyle::Notebook,
                ..CutsceneKind::default()
            },
            blocks: blocks.collect(),
            ticks: u32::MAX,
            notebook: Some(notebook),
            first_spread: page / 2,
            ..Cutscene::default()
        });

        self.handlers.start_over(self.director, self.story_without_events());
        let Director { world, cutscenes, .. } = &mut *self.director;
        cutscenes.playing = Some(PlayingCutscene::of(
            &project.content,
            "",
            script,
            &world.story,
            &world.stage,
            false,
        ));
        Ok(())
    }

    /// Takes a cutscene to a tick, in a scene that it fits, and holds it there or lets it play on.
    pub fn scrub(&mut self, id: &str, tick: u32, is_held: bool) -> Result<(), String> {
        let (project, mut story) =
            (self.director.world.project.clone(), self.story_without_events());
        let content = &project.content;
        if let Err(misfit) = check_cutscene(content, &story, id) {
            let Some(script) = content.locale.cutscenes.get(id) else { return Err(misfit) };
            let is_actor = |name: &str| content.cast.contains_key(name);
            let fitting =
                content.scenes.iter().find(|(_, scene)| script.fits(scene, is_actor).is_ok());
            story.enter(content, fitting.ok_or(misfit)?.0, None);
        }

        let transcript = std::mem::take(&mut self.director.world.transcript);
        self.handlers.start_over(self.director, story);
        let Director { world, cutscenes, conversation, .. } = &mut *self.director;
        cutscenes.start(world, id, false, Showing::Watched);
        // Walks and poses are not functions of the tick, so the way there is played, unseen.
        while let Some(playing) = &mut cutscenes.playing {
            if playing.tick >= tick.min(playing.script.ticks - 1) {
                playing.is_held = is_held;
                break;
            }
            conversation.direct(world, cutscenes);
            cutscenes.tick(world, HandlerActivity::Idle);
        }
        world.sounds.effects.clear();
        world.transcript = transcript;
        Ok(())
    }
}
