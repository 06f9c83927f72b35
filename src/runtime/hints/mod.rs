//! Asks for a hint when the player does. The search plays handlers that the player has not reached,
//! so it runs in a host of its own, where they can neither touch the live game nor hold up its menu.

#[cfg(not(web))]
pub mod host;
#[cfg(not(web))]
mod process;
pub mod search;
#[cfg(web)]
mod worker;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

#[cfg(not(web))]
use self::process::HintHost;
use self::search::{Answer, NO_HINT, Question, Setup};
#[cfg(web)]
use self::worker::HintHost;
use super::{Pace, Runtime};
use crate::formats::source::GameFiles;
use crate::save::Save;
use crate::story::Project;

/// The host gives up well before this, unless a script is stuck in one long call.
const PATIENCE: Duration = Duration::from_secs(60);

/// A running host. It keeps what it has learnt from one hint to the next.
pub struct HintSearch {
    /// What it has learnt holds for this project alone.
    project: Arc<Project>,
    host: HintHost,
    questions_asked: u64,
    /// When the question that is waiting for its answer was asked.
    asked_at: Option<Instant>,
}

impl Runtime {
    /// Called on each tick.
    pub fn follow_hints(&mut self) {
        if !self.game.project().content.has_hints || !self.game.ui.awaits_hint() {
            if self.hints.as_mut().is_some_and(|search| search.cancel().is_err()) {
                self.hints = None;
            }
            return;
        }
        self.game.ui.hint = self.poll_hint().unwrap_or_else(|_| {
            self.hints = None;
            Some(vec![self.game.project().content.locale.translations.menu(NO_HINT).to_owned()])
        });
    }

    fn poll_hint(&mut self) -> io::Result<Option<Vec<String>>> {
        let project = self.game.project();
        let search = match self.hints.take().filter(|search| Arc::ptr_eq(&search.project, project))
        {
            Some(search) => self.hints.insert(search),
            None => self.hints.insert(HintSearch::start(&*self.platform.files, project.clone())?),
        };
        let asked_at = match search.asked_at {
            Some(time) => time,
            None => search.ask(Save::of(project, self.game.checkpoint()))?,
        };
        // A playtest waits, so that it never depends on the host's speed.
        let wait = if self.pace == Pace::Exact { PATIENCE } else { Duration::ZERO };
        while let Some(line) = search.host.receive(wait)? {
            if let Ok(Answer { number, steps }) = serde_json::from_str(&line)
                && number == search.questions_asked
            {
                search.asked_at = None;
                return Ok(Some(steps));
            }
        }
        if asked_at.elapsed() < PATIENCE { Ok(None) } else { Err(io::ErrorKind::TimedOut.into()) }
    }
}

impl HintSearch {
    fn start(files: &dyn GameFiles, project: Arc<Project>) -> io::Result<Self> {
        let setup = Setup {
            language: project.content.locale.reading.text.clone(),
            is_blockout: project.content.is_blockout,
        };
        let mut search =
            Self { project, host: HintHost::start(files)?, questions_asked: 0, asked_at: None };
        search.send(&setup)?;
        Ok(search)
    }

    fn send(&mut self, message: &impl serde::Serialize) -> io::Result<()> {
        self.host.send(&serde_json::to_string(message)?)
    }

    fn ask(&mut self, save: Save) -> io::Result<Instant> {
        self.questions_asked += 1;
        self.send(&Question { number: self.questions_asked, save: Some(save) })?;
        Ok(*self.asked_at.insert(Instant::now()))
    }

    fn cancel(&mut self) -> io::Result<()> {
        match self.asked_at.take() {
            Some(_) => self.send(&Question { number: self.questions_asked, save: None }),
            None => Ok(()),
        }
    }
}
