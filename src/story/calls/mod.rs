//! Everything that a script can ask of the engine. Each call is declared once, with its name, who
//! may make it, its typed arguments and what it does.

mod actors;
mod arguments;
mod chance;
mod conversations;
mod picture;
mod scenes;
mod screens;
mod sound;
mod steps;
mod symbols;
mod table;
mod variables;

use std::sync::LazyLock;

use serde_json::Value as Json;

use self::table::CallTable;
use super::context::CallContext;

static CALLS: LazyLock<CallTable> = LazyLock::new(|| {
    let mut calls = CallTable::default();
    actors::declare(&mut calls);
    chance::declare(&mut calls);
    conversations::declare(&mut calls);
    picture::declare(&mut calls);
    scenes::declare(&mut calls);
    screens::declare(&mut calls);
    sound::declare(&mut calls);
    steps::declare(&mut calls);
    symbols::declare(&mut calls);
    variables::declare(&mut calls);
    calls
});

/// Makes a call. An error is raised in the script, at the line that asked, and changes nothing.
pub fn serve(context: &mut CallContext, name: &str, arguments: Vec<Json>) -> Result<Json, String> {
    CALLS.call(context, name, arguments)
}
