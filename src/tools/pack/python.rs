//! The Python that a packed game carries. `_library.py` chooses it.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::content::problem::Problem;
use crate::tools::survey;

#[derive(Deserialize)]
pub struct Python {
    pub version: String,
    /// The modules that are shared libraries. They have yet to be copied.
    pub natives: Vec<PathBuf>,
    pub licence: PathBuf,
}

/// An import of a module that is neither the game's nor in the packed library.
#[derive(Deserialize)]
pub struct MissingImport {
    pub file: String,
    pub line: u32,
    pub module: String,
    pub is_standard: bool,
}

fn ask<T: DeserializeOwned>(function: &str, argument: &str) -> Result<T, Problem> {
    crate::backend::python::call("_library", function, argument)
        .and_then(|answer| serde_json::from_str(&answer).map_err(|error| error.to_string()))
        .map_err(|cause| Problem::new(format!("Python could not be packed: {cause}")))
}

pub fn missing_imports(game: &Path, scripts: &[String]) -> Result<Vec<MissingImport>, Problem> {
    ask("missing_imports", &serde_json::json!(survey::sources(game, scripts)).to_string())
}

pub fn copy(destination: &Path) -> Result<Python, Problem> {
    ask("copy", &destination.to_string_lossy())
}
