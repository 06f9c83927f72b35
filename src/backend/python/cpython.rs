//! Runs a game's scripts in an embedded CPython.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

use pyo3::prelude::*;

use super::channel::{self, Channel};
use super::interpreter;
use crate::content::Content;
use crate::content::problem::Problem;
use crate::formats::index::Index;
use crate::formats::source::GameFiles;
use crate::story::context::CallContext;
use crate::story::host::{HostCommand, Reply, ScriptHost};
use crate::story::registry::Registry;

#[pyclass(frozen)]
struct Serve(Channel);

#[pymethods]
impl Serve {
    fn __call__(&self, request: &str) -> String {
        self.0.serve(request)
    }
}

/// Keeps compiled scripts in the game's index. It is the `Cache` of `_loader.py`.
#[pyclass(frozen)]
struct ScriptCache(Index);

#[pymethods]
impl ScriptCache {
    fn read_cache(&self, name: &str, source: &[u8]) -> Option<Vec<u8>> {
        Some(self.0.recall(name, &source)?.value)
    }

    fn write_cache(&self, name: &str, source: &[u8], made: &[u8]) {
        self.0.remember(name, &source, BTreeMap::new(), &made);
    }
}

/// Calls a function of one of the package's modules that the authors' tools use, such as
/// `_survey.py`.
pub fn call(module: &str, function: &str, argument: &str) -> Result<String, String> {
    interpreter::start()?;
    let call = |py: Python<'_>| {
        interpreter::import(py, module, None)?.call_method1(function, (argument,))?.extract()
    };
    Python::attach(call).map_err(|error: PyErr| error.to_string())
}

pub struct PythonHost {
    driver: Py<PyModule>,
    channel: Channel,
}

/// Adds a game's folder to those that have been loaded, and gives them all. `check --against` loads
/// two games, which have modules of the same names.
fn note_root(root: &str) -> Vec<String> {
    static ROOTS: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let mut roots = ROOTS.lock().unwrap_or_else(PoisonError::into_inner);
    roots.insert(root.to_owned());
    roots.iter().cloned().collect()
}

impl PythonHost {
    /// Runs the game's scripts. If they fail, or `accepts` refuses what they declare, an earlier
    /// version of them is left as it was.
    pub fn load(
        files: &Arc<dyn GameFiles>,
        content: &Content,
        accepts: impl FnOnce(&Registry) -> bool,
    ) -> Result<(Self, Registry), Vec<Problem>> {
        interpreter::start().map_err(Problem::new)?;
        let root = dunce::canonicalize(files.folder()).unwrap_or_else(|_| files.folder());
        let root = root.to_string_lossy();
        let roots = note_root(&root);
        let order = channel::load_order(content, &root, &roots);

        let failed =
            |error: PyErr| Problem::new(format!("Python could not load the scripts: {error}"));
        Python::attach(|py| {
            let load = || {
                let cache = Bound::new(py, ScriptCache(Index::open(files))).map_err(failed)?;
                let driver =
                    interpreter::import(py, "_driver", Some(cache.as_any())).map_err(failed)?;
                let channel = Channel::default();
                let answer = driver.call_method1("load", (Serve(channel.clone()), &order, &cache));
                cache.get().0.keep();
                let answer = answer.and_then(|answer| answer.extract::<String>());
                let registry = channel::declarations(answer.map_err(|error| error.to_string()))?;
                Ok((Self { driver: driver.unbind(), channel }, registry))
            };
            let keeps = |outcome: &Result<(Self, Registry), Vec<Problem>>| {
                outcome.as_ref().is_ok_and(|(_, registry)| accepts(registry))
            };
            interpreter::with_fresh_modules(py, &roots, load, keeps).map_err(failed)?
        })
    }
}

impl ScriptHost for PythonHost {
    fn run(&mut self, command: &HostCommand, context: CallContext) -> (Reply, CallContext) {
        self.channel.run(command, context, |command| {
            let run =
                |py: Python<'_>| self.driver.bind(py).call_method1("run", (command,))?.extract();
            Python::attach(run).map_err(|error: PyErr| error.to_string())
        })
    }
}
