//! The texts that pass between the engine and `_driver.py`, whichever Python that runs in.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::{Value as Json, json};

use crate::content::problem::Problem;
use crate::content::{Content, INTERFACE_FOLDER};
use crate::story::calls;
use crate::story::context::CallContext;
use crate::story::host::{HostCommand, Reply};
use crate::story::package::{INTERFACE, MACHINERY, VIEWS, view_names};
use crate::story::registry::Registry;

/// Python that makes `import footlight` find the `sources`, compiled by way of a `cache` if there
/// is one. Standard output is for the engine's results, so a script's `print` goes to standard
/// error.
pub const IMPORTER: &str = r#"
import importlib.machinery, marshal, sys

def source_of(name):
    path = name.split(".")[1:]
    return next((key for key in ("/".join(path), "/".join([*path, "__init__"])) if key in sources), None)

class Importer:
    def find_spec(self, name, path=None, target=None):
        if name.partition(".")[0] == "footlight" and (key := source_of(name)):
            return importlib.machinery.ModuleSpec(name, self, is_package=key.endswith("__init__"))

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        name = source_of(module.__name__)
        if name.startswith("kit/"):
            from footlight._loader import run_as_script
            return run_as_script(sources[name], f"<footlight/{name}.py>", module)
        key = f"{sys.version} footlight.{name}"
        if kept := cache and cache.read_cache(key, b""):
            code = marshal.loads(kept)
        else:
            code = compile(sources[name], f"<footlight/{name}.py>", "exec")
            if cache:
                cache.write_cache(key, b"", marshal.dumps(code))
        exec(code, module.__dict__)

sys.meta_path[:] = [Importer(), *(other for other in sys.meta_path if type(other).__name__ != "Importer")]
sys.stdout = sys.stderr
"#;

/// The source of each module of the package.
pub fn package() -> BTreeMap<&'static str, &'static str> {
    INTERFACE.iter().chain(MACHINERY).chain(VIEWS).copied().collect()
}

/// Holds the story while a script runs, and nothing at any other time.
#[derive(Clone, Default)]
pub struct Channel(Arc<Mutex<Option<CallContext>>>);

impl Channel {
    fn context(&self) -> MutexGuard<'_, Option<CallContext>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Answers a script's call.
    pub fn serve(&self, request: &str) -> String {
        let parsed = serde_json::from_str::<(String, Vec<Json>)>(request)
            .map_err(|error| format!("the engine cannot take this argument ({error})"));
        let answer = match self.context().as_mut() {
            Some(context) => parsed.and_then(|(name, values)| calls::serve(context, &name, values)),
            None => {
                Err("no game is running yet; do this inside a handler, or in `when=lambda: ...`"
                    .to_owned())
            }
        };
        json!(answer).to_string()
    }

    /// Lends the story while `driver` carries out a command.
    pub fn run(
        &self,
        command: &HostCommand,
        context: CallContext,
        driver: impl FnOnce(String) -> Result<String, String>,
    ) -> (Reply, CallContext) {
        *self.context() = Some(context);
        let reply = driver(json!(command).to_string());
        let reply =
            reply.and_then(|reply| serde_json::from_str(&reply).map_err(|error| error.to_string()));
        let context = self.context().take().expect("only this function takes the story back");
        let failure = |cause| Reply::Failed(Problem::new(format!("a script failed: {cause}")));
        (reply.unwrap_or_else(failure), context)
    }
}

/// Asks for `story.py`, each scene's `script.py` and the copies of the engine's views to be run. `root` is the game's folder as
/// Python sees it, and `roots` are those of all the games that this Python has loaded.
pub fn load_order(content: &Content, root: &str, roots: &[String]) -> String {
    let mut scripts = vec!["story.py".to_owned()];
    scripts.extend(content.scenes.keys().map(|scene| content.script_of(scene)));
    scripts.extend(view_names().map(|name| format!("{INTERFACE_FOLDER}{name}.py")));
    scripts.retain(|file| content.files.contains(file));
    let chapters = content.chapters.iter().map(|chapter| &chapter.name);
    let places: Vec<_> = content.scenes.keys().chain(chapters).collect();
    let order = json!({
        "root": root,
        "roots": roots,
        "scripts": scripts,
        "tables": content.data,
        "places": places,
        "dialogs": content.dialogs,
        "cast": content.cast_names(),
        "items": Vec::from_iter(content.items.keys()),
    });
    order.to_string()
}

/// Reads the answer to that order.
pub fn declarations(answer: Result<String, String>) -> Result<Registry, Vec<Problem>> {
    let answer = answer
        .map_err(|error| Problem::new(format!("Python could not load the scripts: {error}")))?;
    let wrong =
        |error| Problem::new(format!("the scripts declare something of the wrong type: {error}"));
    serde_json::from_str::<Result<Registry, _>>(&answer).map_err(wrong)?.map(Registry::composed)
}
