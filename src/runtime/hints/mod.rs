//! Asks for a hint when the player does. The search plays handlers that the player has not reached,
//! so it runs in another process, where they can neither touch the live game nor hold up its menu.

pub mod host;

use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use self::host::{Answer, NO_HINT, Question, Setup};
use super::{Pace, Runtime};
use crate::save::Save;
use crate::story::Project;

/// The host gives up well before this, unless a script is stuck in one long call.
const PATIENCE: Duration = Duration::from_secs(60);

/// A running host. It keeps what it has learnt from one hint to the next.
pub struct HintSearch {
    /// What it has learnt holds for this project alone.
    project: Arc<Project>,
    process: Child,
    answers: Receiver<Answer>,
    questions_asked: u64,
    /// When the question that is waiting for its answer was asked.
    asked_at: Option<Instant>,
}

impl Runtime {
    /// Called on each tick.
    pub(super) fn follow_hints(&mut self) {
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
            None => self
                .hints
                .insert(HintSearch::start(&self.platform.files.folder(), project.clone())?),
        };
        let asked_at = match search.asked_at {
            Some(time) => time,
            None => search.ask(Save::of(project, self.game.checkpoint()))?,
        };
        // A playtest waits, so that it never depends on the host's speed.
        let wait = if self.pace == Pace::Exact { PATIENCE } else { Duration::ZERO };
        loop {
            match search.answers.recv_timeout(wait) {
                Ok(answer) if answer.number == search.questions_asked => {
                    search.asked_at = None;
                    return Ok(Some(answer.steps));
                }
                Ok(_) => {}
                Err(RecvTimeoutError::Timeout) if asked_at.elapsed() < PATIENCE => return Ok(None),
                Err(error) => return Err(io::Error::other(error)),
            }
        }
    }
}

impl HintSearch {
    fn start(folder: &Path, project: Arc<Project>) -> io::Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        // What the handlers print would give the story away.
        command
            .arg(host::COMMAND)
            .arg("--")
            .arg(folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut process = command.spawn()?;
        let (output, (sender, answers)) = (process.stdout.take(), channel());
        let setup = Setup {
            language: project.content.locale.reading.text.clone(),
            is_blockout: project.content.is_blockout,
        };
        let mut search = Self { project, process, answers, questions_asked: 0, asked_at: None };
        let listen = move || {
            for line in output
                .into_iter()
                .flat_map(|output| BufReader::new(output).lines())
                .map_while(Result::ok)
            {
                if let Ok(answer) = serde_json::from_str(&line) {
                    sender.send(answer).ok();
                }
            }
        };
        std::thread::Builder::new().name("hints".into()).spawn(listen)?;
        search.send(&setup)?;
        Ok(search)
    }

    fn send(&mut self, message: &impl serde::Serialize) -> io::Result<()> {
        let input = self.process.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        input.write_all((serde_json::to_string(message)? + "\n").as_bytes())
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

impl Drop for HintSearch {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}
