//! Runs a game's scripts in an embedded CPython. Commands and requests cross as JSON, so this side
//! has three calls and the `footlight` package in `scripts/` holds the whole interface.

mod interpreter;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use serde_json::{Value as Json, json};

#[cfg(packs)]
pub use self::interpreter::use_library;
use crate::content::Content;
use crate::content::problem::Problem;
use crate::story::calls;
use crate::story::context::CallContext;
use crate::story::host::{HostCommand, Reply, ScriptHost};
use crate::story::registry::Registry;

/// Holds the story while a script runs, and nothing at any other time.
#[derive(Clone, Default)]
#[pyclass(frozen)]
struct ContextSlot(Arc<Mutex<Option<CallContext>>>);

impl ContextSlot {
    fn lock(&self) -> MutexGuard<'_, Option<CallContext>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl ContextSlot {
    fn __call__(&self, request: &str) -> String {
        let parsed = serde_json::from_str::<(String, Vec<Json>)>(request)
            .map_err(|error| format!("the engine cannot take this argument ({error})"));
        let answer = match self.lock().as_mut() {
            Some(context) => parsed.and_then(|(name, values)| calls::serve(context, &name, values)),
            None => {
                Err("no game is running yet; do this inside a handler, or in `when=lambda: ...`"
                    .to_owned())
            }
        };
        json!(answer).to_string()
    }
}

/// Calls a function of one of the package's modules that the authors' tools use, such as
/// `_survey.py`.
pub fn call(module: &str, function: &str, argument: &str) -> Result<String, String> {
    interpreter::start()?;
    Python::attach(|py| {
        interpreter::import(py, module)?.call_method1(function, (argument,))?.extract()
    })
    .map_err(|error: PyErr| error.to_string())
}

pub struct PythonHost {
    driver: Py<PyModule>,
    slot: ContextSlot,
}

impl PythonHost {
    /// Runs `story.py` and each scene's `script.py`. If they fail, or `accepts` refuses what they
    /// declare, an earlier version of them is left as it was.
    pub fn load(
        root: &Path,
        content: &Content,
        accepts: impl FnOnce(&Registry) -> bool,
    ) -> Result<(Self, Registry), Vec<Problem>> {
        interpreter::start().map_err(Problem::new)?;
        let scripts = ["story.py".to_owned()]
            .into_iter()
            .chain(content.scenes.keys().map(|scene| format!("scenes/{scene}/script.py")));
        let scripts: Vec<_> = scripts.filter(|file| content.files.contains(file)).collect();
        let root = std::fs::canonicalize(root).unwrap_or_else(|_| root.to_owned());
        let root = root.to_string_lossy().into_owned();
        let roots = {
            // `check --against` loads two games, which have modules of the same names.
            static ROOTS: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
            let mut roots = ROOTS.lock().unwrap_or_else(PoisonError::into_inner);
            roots.insert(root.clone());
            Vec::from_iter(roots.iter().cloned())
        };
        let chapters = content.chapters.iter().map(|chapter| &chapter.name);
        let places: Vec<_> = content.scenes.keys().chain(chapters).collect();
        let order =
            json!({ "root": root, "roots": roots, "scripts": scripts, "tables": content.data, "places": places })
                .to_string();
        let failed = |error: PyErr| {
            Vec::from(Problem::new(format!("Python could not load the scripts: {error}")))
        };
        Python::attach(|py| {
            let load = || {
                let (host, declared) = Self::start(py, &order).map_err(failed)?;
                let declared: Result<Registry, Vec<Problem>> = serde_json::from_str(&declared)
                    .map_err(|error| {
                        Problem::new(format!(
                            "the scripts declare something of the wrong type: {error}"
                        ))
                    })?;
                Ok((host, declared?))
            };
            let keeps = |outcome: &Result<(Self, Registry), _>| {
                outcome.as_ref().is_ok_and(|(_, registry)| accepts(registry))
            };
            interpreter::with_fresh_modules(py, &roots, load, keeps).map_err(failed)?
        })
    }

    fn start(py: Python<'_>, order: &str) -> PyResult<(Self, String)> {
        let driver = interpreter::import(py, "_driver")?;
        let slot = ContextSlot::default();
        let declared = driver.call_method1("load", (slot.clone(), order))?.extract()?;
        Ok((Self { driver: driver.unbind(), slot }, declared))
    }
}

impl ScriptHost for PythonHost {
    fn run(&mut self, command: &HostCommand, context: CallContext) -> (Reply, CallContext) {
        *self.slot.lock() = Some(context);
        let reply = Python::attach(|py| {
            let reply = self.driver.bind(py).call_method1("run", (json!(command).to_string(),));
            reply.and_then(|reply| reply.extract::<String>()).map_err(|error| error.to_string())
        });
        let reply =
            reply.and_then(|reply| serde_json::from_str(&reply).map_err(|error| error.to_string()));
        let context =
            self.slot.lock().take().expect("only this function takes the story out of the slot");
        (
            reply.unwrap_or_else(|cause| {
                Reply::Failed(Problem::new(format!("a script failed: {cause}")))
            }),
            context,
        )
    }
}
