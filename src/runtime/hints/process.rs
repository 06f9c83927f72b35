//! The game's end of a host that is another process.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use super::host::COMMAND;
use crate::formats::source::GameFiles;

pub struct HintHost {
    process: Child,
    lines: Receiver<String>,
}

impl HintHost {
    pub fn start(files: &dyn GameFiles) -> io::Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(COMMAND).arg("--").arg(files.folder());
        // What the handlers print would give the story away.
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.spawn()?;
        let (output, (sender, lines)) = (process.stdout.take(), channel());
        let host = Self { process, lines };
        let listen = move || {
            let lines = output.into_iter().flat_map(|output| BufReader::new(output).lines());
            for line in lines.map_while(Result::ok) {
                sender.send(line).ok();
            }
        };
        std::thread::Builder::new().name("hints".into()).spawn(listen)?;
        Ok(host)
    }

    pub fn send(&mut self, line: &str) -> io::Result<()> {
        let input = self.process.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        input.write_all(format!("{line}\n").as_bytes())
    }

    /// None if it says nothing for so long.
    pub fn receive(&mut self, wait: Duration) -> io::Result<Option<String>> {
        match self.lines.recv_timeout(wait) {
            Err(RecvTimeoutError::Timeout) => Ok(None),
            outcome => outcome.map(Some).map_err(io::Error::other),
        }
    }
}

impl Drop for HintHost {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}
