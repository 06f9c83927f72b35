//! Files on a disk, and a game that is a folder of them.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use walkdir::{DirEntry, WalkDir};
use xxhash_rust::xxh3::xxh3_64;

use super::{jobs, output};
use crate::formats::index::{PACKED_INDEX, PACKED_STAMP};
use crate::formats::source::{
    GameFiles, MAX_BYTES, MAX_TEXT_BYTES, MISSING, decode_text, limit_of,
};

/// A file that is this fresh could change again within the same tick of its disk's clock.
const SETTLING: Duration = Duration::from_secs(2);
/// An index that has not been written for this long is removed.
const INDEX_LIFE: Duration = Duration::from_secs(90 * 24 * 3600);
const MAX_DEPTH: usize = 16;

/// What is in a game's folder, by path within it.
#[derive(Default)]
pub struct Listing {
    pub files: BTreeSet<String>,
    /// What is never part of a game, and is not looked into. A folder ends in `/`.
    pub ignored: Vec<String>,
}

/// Hidden names, Python's caches and its virtual environments.
fn is_ignored(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_environment = || entry.file_type().is_dir() && entry.path().join("pyvenv.cfg").is_file();
    name.starts_with('.') || name == "__pycache__" || is_environment()
}

/// Links are followed. One that is broken or leads in a circle is passed over, as is a folder that
/// cannot be read, so a file in it is reported as missing where the game names it.
pub fn walk(root: &Path) -> Listing {
    let mut listing = Listing::default();
    let mut entries =
        WalkDir::new(root).follow_links(true).min_depth(1).max_depth(MAX_DEPTH + 1).into_iter();
    while let Some(entry) = entries.next() {
        let Ok(entry) = entry else { continue };
        let path = entry.path().strip_prefix(root).unwrap_or(entry.path());
        let name = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        match (is_ignored(&entry), entry.file_type().is_dir()) {
            (true, true) => {
                entries.skip_current_dir();
                listing.ignored.push(name + "/");
            }
            (true, false) => listing.ignored.push(name),
            (false, true) => {}
            (false, false) => _ = listing.files.insert(name),
        }
    }
    listing
}

/// The path of every file that may be part of a game.
pub fn list(root: &Path) -> BTreeSet<String> {
    walk(root).files
}

pub fn bytes(path: &Path) -> Result<Vec<u8>, String> {
    read(path, MAX_BYTES)
}

/// UTF-8, with or without a byte order mark, and with any line ends.
pub fn text(path: &Path) -> Result<String, String> {
    decode_text(read(path, MAX_TEXT_BYTES)?)
}

fn explain(error: std::io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => MISSING.to_owned(),
        _ => format!("this file cannot be read: {error}"),
    }
}

fn check_size(path: &Path, limit: u64) -> Result<(), String> {
    let size = std::fs::metadata(path).map_err(explain)?.len();
    if size > limit {
        Err(format!(
            "this file is {} MB, and the limit is {} MB; split it",
            size.div_ceil(1 << 20),
            limit >> 20
        ))
    } else {
        Ok(())
    }
}

fn read(path: &Path, limit: u64) -> Result<Vec<u8>, String> {
    check_size(path, limit)?;
    std::fs::read(path).map_err(explain)
}

/// Reads a model or a mesh that belongs to no game, so that what it refers to may be anywhere.
#[cfg(feature = "tools")]
pub fn read_lone<T>(
    file: &Path,
    load: impl FnOnce(&crate::content::asset::ReadFile, &str) -> Result<T, String>,
) -> Result<T, String> {
    let whole = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    let root = whole.ancestors().last().unwrap_or(&whole);
    let path = whole
        .strip_prefix(root)
        .unwrap_or(&whole)
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/");
    load(&|path| read(&root.join(path), limit_of(path)), &path)
}

struct GameFolder {
    root: PathBuf,
    /// The file that its index is kept in, outside the game.
    cache: Option<PathBuf>,
}

/// A game whose index is kept in the user's cache.
pub fn folder(root: &Path) -> Arc<dyn GameFiles> {
    let whole = root.canonicalize().unwrap_or_else(|_| root.to_owned());
    let name = format!("{:016x}", xxh3_64(whole.as_os_str().as_encoded_bytes()));
    let home = directories::BaseDirs::new();
    let cache = home.map(|home| home.cache_dir().join("footlight/indexes").join(name));
    Arc::new(GameFolder { root: root.to_owned(), cache })
}

/// A game that is read whole, whatever is known of it.
#[cfg(feature = "tools")]
pub fn folder_afresh(root: &Path) -> Arc<dyn GameFiles> {
    Arc::new(GameFolder { root: root.to_owned(), cache: None })
}

impl GameFiles for GameFolder {
    fn folder(&self) -> PathBuf {
        self.root.clone()
    }

    fn list(&self) -> BTreeSet<String> {
        list(&self.root)
    }

    fn fetch(&self, _: &str) -> bool {
        true
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        read(&self.root.join(path), limit_of(path))
    }

    fn stamp(&self, path: &str) -> Option<u64> {
        let about = std::fs::metadata(self.root.join(path)).ok()?;
        let written = about.modified().ok()?.duration_since(SystemTime::UNIX_EPOCH).ok()?;
        // A copy or an unpacking may keep a file's time of writing, but not these.
        #[cfg(unix)]
        let (node, changed) = {
            use std::os::unix::fs::MetadataExt;
            (about.ino(), Duration::new(about.ctime().try_into().ok()?, about.ctime_nsec() as u32))
        };
        #[cfg(not(unix))]
        let (node, changed) = (0, written);

        if (SystemTime::UNIX_EPOCH + changed).elapsed().ok()? < SETTLING {
            return None;
        }
        let numbers = [about.len(), node, written.as_nanos() as u64, changed.as_nanos() as u64];
        Some(xxh3_64(bytemuck::bytes_of(&numbers)).max(PACKED_STAMP + 1))
    }

    fn indexes(&self) -> Box<dyn Iterator<Item = Vec<u8>> + '_> {
        let files =
            self.cache.iter().flat_map(|cache| [cache.clone(), self.root.join(PACKED_INDEX)]);
        Box::new(files.filter_map(|file| bytes(&file).ok()))
    }

    fn keep_index(&self, index: &[u8]) {
        let Some(cache) = &self.cache else { return };
        if !cache.exists() {
            output::remove_older_beside(cache, INDEX_LIFE);
        }
        if let Err(error) = output::replace(cache, index) {
            tracing::info!("the index was not kept: {error}");
        }
    }

    fn for_each(&self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        jobs::map(&Vec::from_iter(0..count), |&number| work(number));
    }

    fn system_fonts(&self) -> fontdb::Database {
        let mut fonts = fontdb::Database::new();
        fonts.load_system_fonts();
        fonts
    }
}
