//! The platform in a browser. `web/files.js` fetches the game's files, and `web/storage.js` keeps
//! the saves in IndexedDB.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use wasm_bindgen::prelude::*;

use super::Platform;
use super::jobs::Jobs;
use super::storage::Storage;
use crate::formats::index::{PACKED_INDEX, PACKED_STAMP};
use crate::formats::source::{GameFiles, MISSING};

#[wasm_bindgen(raw_module = "./files.js")]
extern "C" {
    #[wasm_bindgen(js_name = listFiles)]
    fn list_files() -> Vec<String>;

    #[wasm_bindgen(js_name = hasFile)]
    fn has_file(path: &str) -> bool;

    #[wasm_bindgen(js_name = fetchFile)]
    fn fetch_file(path: &str) -> bool;

    #[wasm_bindgen(catch, js_name = readFile)]
    fn read_file(path: &str) -> Result<Vec<u8>, js_sys::Error>;

    /// Has the sounds and voices of some scenes fetched, the likeliest first.
    #[wasm_bindgen(js_name = expectScenes)]
    pub fn expect_scenes(scenes: Vec<String>, voice_language: Option<&str>);
}

#[wasm_bindgen(raw_module = "./storage.js")]
extern "C" {
    #[wasm_bindgen(js_name = storedNames)]
    fn stored_names() -> Vec<String>;

    #[wasm_bindgen(js_name = readStored)]
    fn read_stored(name: &str) -> Option<String>;

    fn store(name: &str, text: &str);
}

impl Platform {
    /// What is stored has the names that it has on a desktop.
    pub fn web(jobs: Arc<dyn Jobs>) -> Self {
        Self {
            files: Arc::new(FetchedFiles),
            jobs,
            saves: Arc::new(BrowserStorage("saves/")),
            settings: Arc::new(BrowserStorage("")),
        }
    }
}

pub struct FetchedFiles;

impl GameFiles for FetchedFiles {
    fn folder(&self) -> PathBuf {
        "/game".into()
    }

    fn list(&self) -> BTreeSet<String> {
        list_files().into_iter().filter(|path| path != PACKED_INDEX).collect()
    }

    fn fetch(&self, path: &str) -> bool {
        !has_file(path) || fetch_file(path)
    }

    /// A file that has not been fetched holds the page up until it has come.
    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        if !has_file(path) {
            return Err(MISSING.into());
        }
        read_file(path)
            .map_err(|error| format!("this file could not be fetched ({})", error.message()))
    }

    fn stamp(&self, path: &str) -> Option<u64> {
        has_file(path).then_some(PACKED_STAMP)
    }

    fn indexes(&self) -> Box<dyn Iterator<Item = Vec<u8>> + '_> {
        Box::new(self.read(PACKED_INDEX).into_iter())
    }

    fn keep_index(&self, _: &[u8]) {}
}

/// The stored texts whose names start with a prefix.
struct BrowserStorage(&'static str);

impl Storage for BrowserStorage {
    fn names(&self) -> Vec<String> {
        stored_names()
            .iter()
            .filter_map(|name| Some(name.strip_prefix(self.0)?.to_owned()))
            .collect()
    }

    fn read(&self, name: &str) -> Option<Result<String, String>> {
        read_stored(&self.describe(name)).map(Ok)
    }

    /// The browser writes it a moment later. If it fails to, the page tells the player.
    fn replace(&self, name: &str, text: &str) -> Result<(), String> {
        store(&self.describe(name), text);
        Ok(())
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
