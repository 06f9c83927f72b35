//! Stands in for the decoder in a browser: no video ever opens.

use std::path::Path;

use crate::frame::{Track, VideoPlanes};

pub enum Video {}

impl Video {
    pub fn open(_: &Path, _: bool, _: bool) -> Result<(Self, Option<Track>), String> {
        Err("films do not play in a browser".into())
    }

    pub fn advance(&mut self, _: f64) -> Result<bool, String> {
        match *self {}
    }

    pub fn seconds(&self) -> f64 {
        match *self {}
    }

    pub fn is_over(&self) -> bool {
        match *self {}
    }

    pub fn with_planes<T>(&self, _: impl FnOnce(&VideoPlanes) -> T) -> Result<T, String> {
        match *self {}
    }
}
