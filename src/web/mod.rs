//! The shell in a browser: what the scripts in `web/` call.

mod display;
mod hints;
mod play;
mod playtests;

use crate::content::language_tag::best_match;
use std::io::Read;

use wasm_bindgen::prelude::*;

use crate::platform::terminal;

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| {
        terminal::error(format_args!("{}: {panic}", crate::BUILD))
    }));
}

/// A browser's own zlib makes its caller wait for a turn, which a script that opens a file cannot.
#[wasm_bindgen]
pub fn inflate(packed: &[u8]) -> Result<Vec<u8>, JsError> {
    let mut bytes = Vec::new();
    flate2::read::ZlibDecoder::new(packed).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The offered language that suits the browser's best.
#[wasm_bindgen(js_name = systemLanguage)]
pub fn system_language(offered: Vec<String>) -> Option<String> {
    best_match(&sys_locale::get_locales().collect::<Vec<_>>(), &offered).cloned()
}
