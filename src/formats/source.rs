//! Where a game's bytes come from, and the limits on them. Each platform supplies the one trait.

use std::collections::BTreeSet;
use std::path::PathBuf;

pub const MAX_TEXT_BYTES: u64 = 32 << 20;
#[cfg(not(web))]
pub const MAX_BYTES: u64 = 1 << 30;
pub const MISSING: &str = "this file is missing; check its name and folder";
#[cfg(not(web))]
const TEXT_KINDS: [&str; 7] = ["toml", "py", "po", "srt", "vtt", "obj", "xml"];

/// A game's files, by their paths within it.
pub trait GameFiles: Send + Sync {
    /// What messages call the game, and where a program that opens files itself finds them.
    fn folder(&self) -> PathBuf;

    fn list(&self) -> BTreeSet<String>;

    /// Whether a file's bytes are at hand, or known to be missing. If not, they are sent for.
    fn fetch(&self, path: &str) -> bool;

    /// It fails for a file that is larger than `limit_of` allows, or is not yet at hand.
    fn read(&self, path: &str) -> Result<Vec<u8>, String>;

    /// A number that changes whenever a file does, found without reading it. None if there is none.
    fn stamp(&self, path: &str) -> Option<u64>;

    /// The indexes that have been kept for this game, the best first.
    fn indexes(&self) -> Box<dyn Iterator<Item = Vec<u8>> + '_>;

    /// Keeps an index for the next opening, if it can.
    fn keep_index(&self, index: &[u8]);

    /// Does some work for each number below `count`, side by side where the platform can.
    fn for_each(&self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        (0..count).for_each(work);
    }

    /// The fonts that may stand in for letters which the game's own lack.
    fn system_fonts(&self) -> fontdb::Database {
        fontdb::Database::new()
    }
}

/// What follows the last dot of a path, in lower case.
pub fn kind_of(path: &str) -> String {
    path.rsplit_once('.').map(|(_, kind)| kind.to_lowercase()).unwrap_or_default()
}

/// The most bytes that a game's file may have.
#[cfg(not(web))]
pub fn limit_of(path: &str) -> u64 {
    if TEXT_KINDS.contains(&kind_of(path).as_str()) { MAX_TEXT_BYTES } else { MAX_BYTES }
}

/// UTF-8, with or without a byte order mark, and with any line ends.
pub fn decode_text(bytes: Vec<u8>) -> Result<String, String> {
    let text = String::from_utf8(bytes).map_err(|error| {
        let line = error.as_bytes()[..error.utf8_error().valid_up_to()]
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count()
            + 1;
        format!("line {line} is not UTF-8 text; save the file as UTF-8")
    })?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}
