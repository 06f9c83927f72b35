//! What the engine asks of the system that it runs on. The clock and the system's languages come
//! from crates that know each system already.

#[cfg(not(web))]
pub mod desktop_entry;
#[cfg(not(web))]
pub mod files;
pub mod jobs;
#[cfg(not(web))]
pub mod log;
#[cfg(not(web))]
pub mod output;
#[cfg(not(web))]
pub mod process;
pub mod storage;
pub mod terminal;
#[cfg(web)]
pub mod web;

use std::sync::Arc;

use self::jobs::Jobs;
use self::storage::Storage;
use crate::formats::source::GameFiles;

/// All that a running game has of its system, beside the backends.
#[derive(Clone)]
pub struct Platform {
    pub files: Arc<dyn GameFiles>,
    pub jobs: Arc<dyn Jobs>,
    pub saves: Arc<dyn Storage>,
    pub settings: Arc<dyn Storage>,
}

#[cfg(not(web))]
impl Platform {
    /// The settings are kept beside the folder of saves.
    pub fn desktop(game: &std::path::Path, saves: &std::path::Path) -> Self {
        Self {
            files: files::folder(game),
            jobs: Arc::new(jobs::Threads),
            saves: Arc::new(storage::StorageFolder(saves.to_owned())),
            settings: Arc::new(storage::StorageFolder(saves.parent().unwrap_or(saves).to_owned())),
        }
    }
}
