//! The index: all that the rules need to know of the large files, such as a set's marks and a
//! voice's length, so that a game opens without reading them.
//!
//! Each entry is the result of some work, with the hash of every file that the work read. It serves
//! for as long as those hashes hold. A file is hashed again only when its stamp has changed.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::source::GameFiles;
use crate::content::asset::ReadFile;

/// Where a packed game has its index, among its files.
pub const PACKED_INDEX: &str = ".footlight-index";
/// The stamp of every file in that index. A platform whose files never change gives it too.
pub const PACKED_STAMP: u64 = 0;

pub struct Index {
    pub files: Arc<dyn GameFiles>,
    tables: Mutex<IndexTables>,
}

#[derive(Default, Serialize, Deserialize)]
struct IndexTables {
    /// By file, its stamp and its hash.
    hashes: BTreeMap<String, (Option<u64>, u64)>,
    entries: BTreeMap<String, IndexEntry>,
    #[serde(skip)]
    has_changed: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct IndexEntry {
    /// The hash of all else that the result depends on.
    inputs: u64,
    files: BTreeMap<String, u64>,
    value: Vec<u8>,
}

/// A result, and the files that it was made from.
pub struct Derived<T> {
    pub value: T,
    pub files: Vec<String>,
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data always has an encoding")
}

/// It covers the edition, so another engine's index counts as damaged.
fn checksum(body: &[u8]) -> [u8; 8] {
    (xxh3_64(body) ^ xxh3_64(env!("INDEX_EDITION").as_bytes())).to_le_bytes()
}

impl IndexTables {
    fn parse(bytes: &[u8]) -> Option<Self> {
        let (sum, body) = bytes.split_first_chunk()?;
        if *sum == checksum(body) { postcard::from_bytes(body).ok() } else { None }
    }

    fn to_bytes(&self) -> Vec<u8> {
        let body = encode(self);
        [&checksum(&body)[..], &body].concat()
    }
}

impl Index {
    pub fn open(files: &Arc<dyn GameFiles>) -> Self {
        let tables = files.indexes().find_map(|bytes| IndexTables::parse(&bytes));
        Self { files: files.clone(), tables: Mutex::new(tables.unwrap_or_default()) }
    }

    fn tables(&self) -> MutexGuard<'_, IndexTables> {
        self.tables.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gives what `work` would. `name` says which result it is, and `inputs` is all that it depends
    /// on beside the files that it reads. A failure is not remembered.
    pub fn derive<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        inputs: &impl Serialize,
        work: impl FnOnce(&ReadFile) -> Result<T, String>,
    ) -> Result<Derived<T>, String> {
        if let Some(known) = self.recall(name, inputs) {
            return Ok(known);
        }

        let files = RefCell::new(BTreeMap::new());
        let value = work(&|path| {
            let (bytes, hash) = self.read(path)?;
            files.borrow_mut().insert(path.to_owned(), hash);
            Ok(bytes)
        })?;
        let files = files.into_inner();
        let paths = files.keys().cloned().collect();
        self.remember(name, inputs, files, &value);
        Ok(Derived { value, files: paths })
    }

    pub fn recall<T: DeserializeOwned>(
        &self,
        name: &str,
        inputs: &impl Serialize,
    ) -> Option<Derived<T>> {
        let entry = self.tables().entries.get(name)?.clone();
        let holds = entry.inputs == xxh3_64(&encode(inputs))
            && entry.files.iter().all(|(path, &hash)| self.hash(path) == Some(hash));
        if !holds {
            return None;
        }
        let value = postcard::from_bytes(&entry.value).ok()?;
        Some(Derived { value, files: entry.files.into_keys().collect() })
    }

    /// `files` has the hash of each file that the value was made from.
    pub fn remember(
        &self,
        name: &str,
        inputs: &impl Serialize,
        files: BTreeMap<String, u64>,
        value: &impl Serialize,
    ) {
        let entry = IndexEntry { inputs: xxh3_64(&encode(inputs)), files, value: encode(value) };
        let mut tables = self.tables();
        tables.entries.insert(name.to_owned(), entry);
        tables.has_changed = true;
    }

    fn hash(&self, path: &str) -> Option<u64> {
        let known = self.tables().hashes.get(path).copied();
        match known {
            Some((Some(stamp), hash)) if self.files.stamp(path) == Some(stamp) => Some(hash),
            _ => self.read(path).ok().map(|(_, hash)| hash),
        }
    }

    fn read(&self, path: &str) -> Result<(Vec<u8>, u64), String> {
        // Taken first, the stamp can only be older than the bytes.
        let stamp = self.files.stamp(path);
        let bytes = self.files.read(path)?;
        let hash = xxh3_64(&bytes);
        let mut tables = self.tables();
        tables.has_changed |=
            tables.hashes.insert(path.to_owned(), (stamp, hash)) != Some((stamp, hash));
        Ok((bytes, hash))
    }

    /// Has it kept for the next opening, less whatever concerns files that are gone.
    pub fn keep(&self) {
        let mut tables = self.tables();
        if std::mem::take(&mut tables.has_changed) {
            let files = self.files.list();
            tables.hashes.retain(|path, _| files.contains(path));
            tables.entries.retain(|_, entry| entry.files.keys().all(|path| files.contains(path)));
            self.files.keep_index(&tables.to_bytes());
        }
    }

    /// The same for any copy of the same files.
    #[cfg(feature = "tools")]
    pub fn packed(&self) -> Vec<u8> {
        let mut tables = self.tables();
        for (stamp, _) in tables.hashes.values_mut() {
            *stamp = Some(PACKED_STAMP);
        }
        tables.to_bytes()
    }
}
