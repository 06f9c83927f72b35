//! Runs a game's scripts in Pyodide. `web/python.js` has started it, and given it the game's files.

use std::sync::{Arc, OnceLock};

use serde_json::json;
use wasm_bindgen::prelude::*;

use super::channel::{self, Channel};
use crate::content::Content;
use crate::content::problem::Problem;
use crate::formats::source::GameFiles;
use crate::story::context::CallContext;
use crate::story::host::{HostCommand, Reply, ScriptHost};
use crate::story::registry::Registry;

type Serve = Closure<dyn Fn(String) -> String>;

#[wasm_bindgen(raw_module = "./python.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = runPython)]
    fn run_python(code: &str) -> Result<(), js_sys::Error>;

    #[wasm_bindgen(catch, js_name = callPython)]
    fn call_python(module: &str, function: &str, argument: &str) -> Result<String, js_sys::Error>;

    #[wasm_bindgen(catch, js_name = callPython)]
    fn call_with(
        module: &str,
        function: &str,
        serve: &Serve,
        order: &str,
    ) -> Result<String, js_sys::Error>;
}

fn describe(error: js_sys::Error) -> String {
    error.message().into()
}

/// Makes `import footlight` work.
fn start() -> Result<(), String> {
    static STARTED: OnceLock<Result<(), String>> = OnceLock::new();
    // A JSON object of texts is also a Python literal.
    let code =
        || format!("sources, cache = {}, None\n{}", json!(channel::package()), channel::IMPORTER);
    STARTED
        .get_or_init(|| {
            run_python(&code())
                .map_err(|error| format!("Python could not start: {}", describe(error)))
        })
        .clone()
}

/// Calls a function of one of the package's modules.
pub fn call(module: &str, function: &str, argument: &str) -> Result<String, String> {
    start()?;
    call_python(module, function, argument).map_err(describe)
}

pub struct PythonHost {
    channel: Channel,
    /// Python may call it for as long as this is kept.
    _serve: Serve,
}

impl PythonHost {
    /// A page loads its scripts once, so there is never an earlier version to go back to.
    pub fn load(
        files: &Arc<dyn GameFiles>,
        content: &Content,
        _accepts: impl FnOnce(&Registry) -> bool,
    ) -> Result<(Self, Registry), Vec<Problem>> {
        start().map_err(Problem::new)?;
        let channel = Channel::default();
        let answering = channel.clone();
        let serve = Serve::new(move |request: String| answering.serve(&request));
        let order = channel::load_order(content, &files.folder().to_string_lossy(), &[]);
        let registry =
            channel::declarations(call_with("_driver", "load", &serve, &order).map_err(describe))?;
        Ok((Self { channel, _serve: serve }, registry))
    }
}

impl ScriptHost for PythonHost {
    fn run(&mut self, command: &HostCommand, context: CallContext) -> (Reply, CallContext) {
        self.channel.run(command, context, |command| call("_driver", "run", &command))
    }
}
