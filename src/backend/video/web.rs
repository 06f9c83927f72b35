//! Has the browser play a video, sound and all. `web/films.js` does the work.

use std::path::Path;

use glam::Vec2;
use wasm_bindgen::prelude::*;
use web_sys::HtmlVideoElement;

use crate::frame::Track;

#[wasm_bindgen(raw_module = "./films.js")]
extern "C" {
    #[wasm_bindgen(js_name = setVolume)]
    pub fn set_film_volume(volume: f32);

    type Film;

    #[wasm_bindgen(constructor, catch)]
    fn new(path: &str, wants_sound: bool, is_patient: bool) -> Result<Film, js_sys::Error>;

    #[wasm_bindgen(method, catch)]
    fn advance(this: &Film, seconds: f64) -> Result<bool, js_sys::Error>;

    #[wasm_bindgen(method, getter)]
    fn seconds(this: &Film) -> f64;

    #[wasm_bindgen(method, getter, js_name = isOver)]
    fn is_over(this: &Film) -> bool;

    /// None while it has no frame.
    #[wasm_bindgen(method, getter)]
    fn picture(this: &Film) -> Option<HtmlVideoElement>;

    #[wasm_bindgen(method, getter)]
    fn width(this: &Film) -> f32;

    #[wasm_bindgen(method, getter)]
    fn height(this: &Film) -> f32;

    #[wasm_bindgen(method)]
    fn close(this: &Film);
}

pub struct Video(Film);

impl Video {
    /// Returns at once, and the first frame comes later.
    pub fn open(
        path: &Path,
        wants_sound: bool,
        is_patient: bool,
    ) -> Result<(Self, Option<Track>), String> {
        let film = Film::new(&path.to_string_lossy(), wants_sound, is_patient);
        Ok((Self(film.map_err(|error| error.message())?), None))
    }

    /// It plays for as long as time is said to pass. Returns whether another frame is now shown.
    pub fn advance(&mut self, seconds: f64) -> Result<bool, String> {
        self.0.advance(seconds).map_err(|error| error.message().into())
    }

    /// The browser decides.
    pub fn keep_ahead(&self, _frames: u32) {}

    /// `pack` has seen to it that there is none.
    pub fn lost_sound(&self) -> Option<String> {
        None
    }

    pub fn seconds(&self) -> f64 {
        self.0.seconds()
    }

    pub fn is_over(&self) -> bool {
        self.0.is_over()
    }

    pub fn with_planes(&self, take: impl FnOnce(&(HtmlVideoElement, Vec2))) -> Result<(), String> {
        if let Some(element) = self.0.picture() {
            take(&(element, Vec2::new(self.0.width(), self.0.height())));
        }
        Ok(())
    }
}

impl Drop for Video {
    fn drop(&mut self) {
        self.0.close();
    }
}
