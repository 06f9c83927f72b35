//! Stands in for the decoder where the engine is built without GStreamer: no video ever opens.

use std::path::Path;

use crate::frame::{Track, VideoPlanes};

pub enum Video {}

impl Video {
    pub fn open(_: &Path, _: bool, _: bool) -> Result<(Self, Option<Track>), String> {
        Err("this Footlight was built without video; build it with the `video` feature".into())
    }

    pub fn advance(&mut self, _: f64) -> Result<bool, String> {
        match *self {}
    }

    pub fn seconds(&self) -> f64 {
        match *self {}
    }

    pub fn frames_decoded(&self) -> u64 {
        match *self {}
    }

    pub fn frame_rate(&self) -> f64 {
        match *self {}
    }

    pub fn is_over(&self) -> bool {
        match *self {}
    }

    pub fn with_planes<T>(&self, _: impl FnOnce(&VideoPlanes) -> T) -> Result<T, String> {
        match *self {}
    }
}
