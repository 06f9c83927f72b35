//! What an author can do to a running game from outside its story: edit it, jump in it, and preview parts of it.

use std::sync::Arc;

use super::Game;
use crate::content::cutscene::{
    Cutscene, CutsceneKind, Ease, SpeechStyle, TimelineAction, TimelineBlock,
};
use crate::content::problem::unknown;
use crate::stage::cutscene::PlayingCutscene;
use crate::story::Story;
use crate::story::access::{Exchange, Rights};
use crate::story::host::{HostCommand, Reply};
use crate::story::step::check_cutscene;

impl Game {
    /// The change is also made to a running handler's checkpoint, so that a reload keeps it.
    pub fn edit_story(&mut self, edit: impl Fn(&mut Story)) {
        edit(&mut self.story);
        if let Some(running) = &mut self.running {
            edit(&mut running.transaction.checkpoint);
        }
        self.is_stale = true;
    }

    /// Runs a line of Python as a handler whose steps take no time, and gives what it prints. A running
    /// handler is dropped where it is. A choice is answered with its first option.
    pub fn console(&mut self, source: &str) -> Result<String, String> {
        let (task, mut story) = (self.scripts.new_task(), self.story.clone());
        let mut command = HostCommand::Console { task, source };
        let printed = loop {
            match self.scripts.run(
                &command,
                &mut story,
                Rights::Handler,
                &mut Exchange { answer: Some(0), ..Exchange::default() },
            ) {
                Reply::Waiting => command = HostCommand::Resume { task },
                Reply::Printed(text) => break text,
                Reply::Failed(problem) => {
                    self.scripts.close(task);
                    return Err(problem.to_string());
                }
                _ => break String::new(),
            }
        };
        if story != self.story {
            self.start_over(story);
        }
        Ok(printed)
    }

    /// Holds the notebook open at a page.
    pub fn show_page(&mut self, name: &str) -> Result<(), String> {
        let notebook = self.project.content.notebook.clone().ok_or("this game has no notebook")?;
        let page =
            notebook.pages.iter().position(|page| page.name == name).ok_or_else(|| {
                unknown("page", name, notebook.pages.iter().map(|page| &page.name))
            })?;
        let script = Cutscene {
            kind: CutsceneKind {
                priority: i64::MAX,
                stops_play: true,
                style: SpeechStyle::Notebook,
                ..CutsceneKind::default()
            },
            blocks: vec![TimelineBlock {
                span: 0..0,
                until: u32::MAX,
                ease: Ease::Linear,
                action: TimelineAction::OpenBook(true),
            }],
            ticks: u32::MAX,
            notebook: Some(notebook),
            first_spread: page / 2,
            ..Cutscene::default()
        };
        self.start_over(Story { queue: Default::default(), ..self.story.clone() });
        self.cutscene = Some(PlayingCutscene::of(
            &self.project.content,
            "",
            Arc::new(script),
            &self.story,
            &self.stage,
            false,
        ));
        Ok(())
    }

    /// Takes a cutscene to a tick, in a scene that it fits, and holds it there or lets it play on.
    pub fn scrub(&mut self, id: &str, tick: u32, is_held: bool) -> Result<(), String> {
        let (project, mut story) =
            (self.project.clone(), Story { queue: Default::default(), ..self.story.clone() });
        if let Err(misfit) = check_cutscene(&project.content, &story, id) {
            let fits = |scene| {
                project.content.cutscenes.get(id).is_some_and(|script| {
                    script.fits(scene, |name| project.content.cast.contains_key(name)).is_ok()
                })
            };
            let (name, _) =
                project.content.scenes.iter().find(|(_, scene)| fits(scene)).ok_or(misfit)?;
            story.enter(&project.content, name, None);
        }
        let lines = (self.said.len(), self.log.len());
        self.start_over(story);
        self.start_cutscene(id, false, super::handlers::Showing::Watched);
        // Walks and poses are not functions of the tick, so the way there is played, unseen.
        while self
            .cutscene
            .as_ref()
            .is_some_and(|playing| playing.tick < tick.min(playing.script.ticks - 1))
        {
            self.direct_actors();
            self.run_cutscene();
        }
        if let Some(playing) = &mut self.cutscene {
            playing.is_held = is_held;
        }
        self.effects.clear();
        self.said.truncate(lines.0);
        self.log.truncate(lines.1);
        Ok(())
    }
}
