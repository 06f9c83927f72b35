//! Runs a game's scripts in Pyodide, which the page has started and given the scripts' files.

use serde_json::json;
use wasm_bindgen::prelude::*;

use super::channel::{self, Channel};
use crate::content::Content;
use crate::content::problem::Problem;
use crate::story::context::CallContext;
use crate::story::host::{HostCommand, Reply, ScriptHost};
use crate::story::registry::Registry;

type Serve = Closure<dyn Fn(String) -> String>;

#[wasm_bindgen]
extern "C" {
    pub type Pyodide;
    #[wasm_bindgen(method, catch, js_name = runPython)]
    fn run_python(this: &Pyodide, code: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn pyimport(this: &Pyodide, module: &str) -> Result<Driver, JsValue>;

    /// `_driver.py`.
    type Driver;
    #[wasm_bindgen(method, catch)]
    fn load(this: &Driver, serve: &Serve, order: &str) -> Result<String, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn run(this: &Driver, command: &str) -> Result<String, JsValue>;
}

pub struct PyodideHost {
    driver: Driver,
    channel: Channel,
    /// Python may call it for as long as this is kept.
    _serve: Serve,
}

fn describe(error: JsValue) -> String {
    format!("{error:?}")
}

impl PyodideHost {
    /// `root` is the game's folder in Pyodide's own file system.
    pub fn load(
        pyodide: &Pyodide,
        root: &str,
        content: &Content,
    ) -> Result<(Self, Registry), Vec<Problem>> {
        // A JSON object of texts is also a Python literal.
        let boot =
            format!("sources, cache = {}, None\n{}", json!(channel::package()), channel::IMPORTER);
        let driver = pyodide.run_python(&boot).and_then(|_| pyodide.pyimport("footlight._driver"));
        let driver = driver.map_err(|error| {
            Problem::new(format!("Python could not start: {}", describe(error)))
        })?;

        let channel = Channel::default();
        let answering = channel.clone();
        let serve = Serve::new(move |request: String| answering.serve(&request));
        let answer = driver.load(&serve, &channel::load_order(content, root, &[]));
        let registry = channel::declarations(answer.map_err(describe))?;
        Ok((Self { driver, channel, _serve: serve }, registry))
    }
}

impl ScriptHost for PyodideHost {
    fn run(&mut self, command: &HostCommand, context: CallContext) -> (Reply, CallContext) {
        self.channel.run(command, context, |command| self.driver.run(&command).map_err(describe))
    }
}
