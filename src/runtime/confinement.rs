//! Keeps scripts from reaching outside the game, in a process that plays stories which nobody has
//! chosen. `_guard.py` does the work.

use serde::Deserialize;

use crate::content::problem::Problem;

/// A line of a script that has tried to reach outside.
#[derive(Deserialize)]
pub struct OutsideAccess {
    pub problem: Problem,
    /// Whether its handler was cut short, so that what follows the line has not been played.
    pub is_fatal: bool,
}

fn call(module: &str, function: &str, argument: &str) -> Result<String, Problem> {
    crate::backend::python::call(module, function, argument).map_err(Problem::new)
}

/// It holds for the rest of the process.
pub fn confine_scripts() -> Result<(), Problem> {
    call("_guard", "install", "").map(drop)
}

/// Gives the scripts that are loaded only this share of their fuel.
pub fn share_fuel(share: f64) -> Result<(), Problem> {
    call("_fuel", "set_share", &share.to_string()).map(drop)
}

pub fn escapes() -> Vec<OutsideAccess> {
    call("_guard", "escapes", "")
        .ok()
        .and_then(|json| serde_json::from_str(&json).ok())
        .unwrap_or_default()
}

/// The first line at which a handler was cut short here, and would not be in play. No verdict holds
/// past it.
pub fn cut_short() -> Option<Problem> {
    escapes().into_iter().find(|escape| escape.is_fatal).map(|escape| escape.problem)
}
