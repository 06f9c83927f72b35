//! The search for hints, as `web/hint-worker.js` runs it.

use std::sync::Arc;

use wasm_bindgen::prelude::*;

use crate::content::problem::as_lines;
use crate::platform::web::FetchedFiles;
use crate::runtime::hints::search::{Answer, Question, Searcher};

#[wasm_bindgen]
pub struct HintSearcher(Searcher);

#[wasm_bindgen]
impl HintSearcher {
    #[wasm_bindgen(constructor)]
    pub fn new(setup: &str) -> Result<Self, JsError> {
        let searcher = Searcher::open(&(Arc::new(FetchedFiles) as _), serde_json::from_str(setup)?);
        searcher.map(Self).map_err(|problems| JsError::new(&as_lines(&problems)))
    }

    /// A worker hears nothing while it works, so a search is never called off.
    pub fn answer(&mut self, question: &str) -> Result<Option<String>, JsError> {
        let Question { number, save: Some(save) } = serde_json::from_str(question)? else {
            return Ok(None);
        };
        Ok(Some(serde_json::to_string(&Answer { number, steps: self.0.steps(&save, || false) })?))
    }
}
