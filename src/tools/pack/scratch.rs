//! The folder in `--out` in which a game is put together. Nothing of it stays, however `pack` ends.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::TERM_SIGNALS;
use tempfile::TempDir;

const PREFIX: &str = ".packing-";
/// All that is ever put at its top.
pub const DRAFT: &str = "new";
pub const EARLIER: &str = "old";
pub const ARCHIVE: &str = "archive";
const LOCK: &str = "lock";

pub struct Scratch {
    /// Held for as long as this process lives, which tells another `pack` that the folder is in
    /// use.
    _lock: File,
    folder: TempDir,
    is_interrupted: Arc<AtomicBool>,
}

impl Scratch {
    /// From now on, Ctrl+C only makes `check` fail, so that the folder is removed on the way out.
    pub fn new(out: &Path) -> io::Result<Self> {
        let is_interrupted = Arc::new(AtomicBool::new(false));
        for &signal in TERM_SIGNALS {
            // A second signal ends the process at once.
            signal_hook::flag::register_conditional_shutdown(signal, 1, is_interrupted.clone())?;
            signal_hook::flag::register(signal, is_interrupted.clone())?;
        }
        std::fs::create_dir_all(out)?;
        for entry in std::fs::read_dir(out)?.flatten() {
            if is_abandoned(&entry.path()) {
                std::fs::remove_dir_all(entry.path())?;
            }
        }
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir_in(out)?;
        let lock = File::create(folder.path().join(LOCK))?;
        // Not every file system has locks.
        lock.lock().ok();
        Ok(Self { _lock: lock, folder, is_interrupted })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn check(&self) -> io::Result<()> {
        if self.is_interrupted.load(Ordering::Relaxed) {
            Err(io::ErrorKind::Interrupted.into())
        } else {
            Ok(())
        }
    }
}

/// Whether a `pack` that was killed has left this behind.
fn is_abandoned(path: &Path) -> bool {
    let is_named_so =
        path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(PREFIX));
    let Some(entries) = std::fs::read_dir(path).ok().filter(|_| is_named_so && !path.is_symlink())
    else {
        return false;
    };
    let names: Vec<_> = entries.flatten().map(|entry| entry.file_name()).collect();
    names.iter().any(|name| name == DRAFT || name == EARLIER)
        && names.iter().all(|name| [DRAFT, EARLIER, ARCHIVE, LOCK].iter().any(|own| name == own))
        && File::open(path.join(LOCK)).ok().is_none_or(|lock| lock.try_lock().is_ok())
}
