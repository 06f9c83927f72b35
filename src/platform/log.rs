//! Keeps the latest lines that `tracing` has been given, for a crash report.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

const MOST_LINES: usize = 200;

static LINES: Mutex<VecDeque<Vec<u8>>> = Mutex::new(VecDeque::new());

/// The subscriber hands it each event in one write.
struct RecentLines;

impl Write for RecentLines {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let mut lines = LINES.lock().unwrap_or_else(PoisonError::into_inner);
        if lines.len() == MOST_LINES {
            lines.pop_front();
        }
        lines.push_back(line.to_vec());
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// From now on, the engine's own events are kept, and the warnings of its libraries.
pub fn start() {
    let wanted =
        Targets::new().with_target("footlight", LevelFilter::INFO).with_default(LevelFilter::WARN);
    let lines = tracing_subscriber::fmt::layer()
        .with_timer(tracing_subscriber::fmt::time::uptime())
        .with_writer(|| RecentLines);
    tracing::subscriber::set_global_default(
        tracing_subscriber::registry().with(lines.with_filter(wanted)),
    )
    .ok();
}

/// It neither allocates nor waits, so a signal's handler may call it.
pub fn write_recent(out: &mut impl Write) -> io::Result<()> {
    let Ok(lines) = LINES.try_lock() else { return Ok(()) };
    lines.iter().try_for_each(|line| out.write_all(line))
}
