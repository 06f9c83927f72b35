//! Handles to what is too large to keep in memory for the whole game: meshes, hotspot maps, depth
//! and baked light.
//!
//! The core only ever looks into a handle. Whoever drives a game asks it which assets it needs, and
//! holds back the tick or the frame until they are loaded, so a late one never changes either.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Gives the bytes of a game's file, by its path within the game.
pub type ReadFile<'a> = dyn Fn(&str) -> Result<Vec<u8>, String> + 'a;

type Decode<T> = Box<dyn Fn(&ReadFile) -> Result<T, String> + Send + Sync>;

pub struct Asset<T> {
    files: Vec<String>,
    weight: usize,
    decode: Decode<T>,
    /// None until it is loaded, and again once it is released.
    slot: Mutex<Option<Result<Arc<T>, String>>>,
}

impl<T> Asset<T> {
    /// `decode` reads just the `files`.
    pub fn new(
        files: Vec<String>,
        decode: impl Fn(&ReadFile) -> Result<T, String> + Send + Sync + 'static,
    ) -> Arc<Self> {
        Self::weighing(1, files, decode)
    }

    /// One that takes the room of several usual ones.
    pub fn weighing(
        weight: usize,
        files: Vec<String>,
        decode: impl Fn(&ReadFile) -> Result<T, String> + Send + Sync + 'static,
    ) -> Arc<Self> {
        Arc::new(Self { files, weight, decode: Box::new(decode), slot: Mutex::new(None) })
    }

    /// None unless it is loaded. If that has failed, the game goes on without it.
    pub fn get(&self) -> Option<Arc<T>> {
        self.slot().clone()?.ok()
    }

    /// A copy of its own for the caller, whether or not it is loaded.
    pub fn decode(&self, read: &ReadFile) -> Result<T, String> {
        (self.decode)(read)
    }

    fn slot(&self) -> MutexGuard<'_, Option<Result<Arc<T>, String>>> {
        self.slot.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> std::fmt::Debug for Asset<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Asset({:?})", self.files)
    }
}

/// An asset of any type, as its loader sees it.
pub trait Loadable: Send + Sync {
    fn files(&self) -> &[String];
    fn weight(&self) -> usize;
    /// Whether `load` has nothing left to do.
    fn is_tried(&self) -> bool;
    /// Does nothing but repeat its outcome if it has been tried since it was last released.
    fn load(&self, read: &ReadFile) -> Result<(), String>;
    fn release(&self);
}

impl<T: Send + Sync> Loadable for Asset<T> {
    fn files(&self) -> &[String] {
        &self.files
    }

    fn weight(&self) -> usize {
        self.weight
    }

    fn is_tried(&self) -> bool {
        self.slot().is_some()
    }

    fn load(&self, read: &ReadFile) -> Result<(), String> {
        // It is decoded outside the lock, so that a look at it never waits.
        let known = self.slot().clone();
        let outcome = known.unwrap_or_else(|| self.decode(read).map(Arc::new));
        self.slot().get_or_insert(outcome).clone().map(drop)
    }

    fn release(&self) {
        *self.slot() = None;
    }
}
