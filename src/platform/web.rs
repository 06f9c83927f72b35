//! The platform in a browser: files that the page fetches, and saves in `localStorage`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::storage::Storage;
use crate::formats::index::PACKED_STAMP;
use crate::formats::source::{GameFiles, MISSING};

pub struct FetchedFiles {
    list: BTreeSet<String>,
    state: Mutex<FetchState>,
}

#[derive(Default)]
struct FetchState {
    /// A file that has been asked for holds none until it comes.
    files: BTreeMap<String, Option<Result<Vec<u8>, String>>>,
    /// Those that the page has yet to be told to fetch.
    requests: Vec<String>,
    index: Option<Vec<u8>>,
}

impl FetchedFiles {
    pub fn new(list: BTreeSet<String>, index: Option<Vec<u8>>) -> Self {
        Self { list, state: Mutex::new(FetchState { index, ..FetchState::default() }) }
    }

    fn state(&self) -> MutexGuard<'_, FetchState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn take_requests(&self) -> Vec<String> {
        std::mem::take(&mut self.state().requests)
    }

    pub fn deliver(&self, path: String, bytes: Result<Vec<u8>, String>) {
        self.state().files.insert(path, Some(bytes));
    }

    /// Whether any file is on its way.
    pub fn is_waiting(&self) -> bool {
        self.state().files.values().any(Option::is_none)
    }
}

impl GameFiles for FetchedFiles {
    fn folder(&self) -> PathBuf {
        "/game".into()
    }

    fn list(&self) -> BTreeSet<String> {
        self.list.clone()
    }

    fn fetch(&self, path: &str) -> bool {
        let mut state = self.state();
        if let Some(file) = state.files.get(path) {
            return file.is_some();
        }
        if !self.list.contains(path) {
            return true;
        }
        state.files.insert(path.to_owned(), None);
        state.requests.push(path.to_owned());
        false
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        if !self.fetch(path) {
            return Err("this file has not come yet".into());
        }
        self.state().files.get(path).cloned().flatten().unwrap_or_else(|| Err(MISSING.into()))
    }

    fn stamp(&self, path: &str) -> Option<u64> {
        self.list.contains(path).then_some(PACKED_STAMP)
    }

    fn indexes(&self) -> Box<dyn Iterator<Item = Vec<u8>> + '_> {
        Box::new(self.state().index.clone().into_iter())
    }

    fn keep_index(&self, index: &[u8]) {
        self.state().index = Some(index.to_vec());
    }
}

/// The keys of `localStorage` that start with a prefix.
pub struct LocalStorage(pub String);

fn local_storage() -> Result<web_sys::Storage, String> {
    let storage = web_sys::window().and_then(|window| window.local_storage().ok().flatten());
    storage.ok_or_else(|| "this browser lets the page store nothing".into())
}

impl Storage for LocalStorage {
    fn names(&self) -> Vec<String> {
        let Ok(storage) = local_storage() else { return Vec::new() };
        let keys =
            (0..storage.length().unwrap_or(0)).filter_map(|number| storage.key(number).ok()?);
        keys.filter_map(|key| Some(key.strip_prefix(&self.0)?.to_owned())).collect()
    }

    fn read(&self, name: &str) -> Option<Result<String, String>> {
        local_storage().ok()?.get_item(&self.describe(name)).ok()?.map(Ok)
    }

    fn replace(&self, name: &str, text: &str) -> Result<(), String> {
        local_storage()?
            .set_item(&self.describe(name), text)
            .map_err(|_| "the browser's storage is full".into())
    }

    fn keep_copy(&self, name: &str, ending: &dyn Fn(u32) -> String) -> Result<String, String> {
        let text = self.read(name).ok_or("there is nothing to keep")??;
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let mut copies = (1..).map(|number| format!("{stem}.{}", ending(number)));
        let copy = copies
            .find(|copy| self.read(copy).is_none_or(|kept| kept.as_ref() == Ok(&text)))
            .unwrap_or_default();
        self.replace(&copy, &text).map(|()| self.describe(&copy))
    }

    fn describe(&self, name: &str) -> String {
        format!("{}{name}", self.0)
    }
}
