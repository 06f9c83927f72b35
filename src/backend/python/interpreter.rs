//! Starts CPython, and gives it the `footlight` package from inside the binary.

use std::ffi::CStr;
use std::mem::MaybeUninit;

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyDict;

macro_rules! package {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../scripts/footlight/", $name, ".py")))),*] };
}

pub const PACKAGE: [(&str, &str); 12] = package![
    "__init__",
    "_actors",
    "_bridge",
    "_declarations",
    "_dialogs",
    "_driver",
    "_game",
    "_phrases",
    "_scenes",
    "_survey",
    "_steps",
    "_variables"
];

/// Standard output is for the engine's results, so a script's `print` goes to standard error.
const IMPORTER: &CStr = cr#"
import importlib.machinery, sys

class Importer:
    def find_spec(self, name, path=None, target=None):
        package, _, module = name.partition(".")
        if package == "footlight" and (module or "__init__") in sources:
            return importlib.machinery.ModuleSpec(name, self, is_package=not module)

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        name = module.__name__.partition(".")[2] or "__init__"
        exec(compile(sources[name], f"<footlight/{name}.py>", "exec"), module.__dict__)

sys.meta_path[:] = [Importer(), *(other for other in sys.meta_path if type(other).__name__ != "Importer")]
sys.stdout = sys.stderr
"#;

/// The interpreter ignores the environment, writes no bytecode into the game folder, leaves Ctrl+C to the
/// engine, and hashes alike in every run: a handler that loops over a set must replay in the same order.
pub fn start() -> Result<(), String> {
    let program = std::env::current_exe().unwrap_or_default();
    let program = std::ffi::CString::new(program.to_string_lossy().as_bytes()).unwrap_or_default();
    // SAFETY: each structure is filled by CPython's own initialiser before it is read, and the calls are
    // in the order that the "Python Initialization Configuration" chapter of its manual gives.
    unsafe {
        if ffi::Py_IsInitialized() != 0 {
            return Ok(());
        }
        let check = |status: ffi::PyStatus| {
            if ffi::PyStatus_Exception(status) == 0 {
                return Ok(());
            }
            let cause = if status.err_msg.is_null() { c"no cause given" } else { CStr::from_ptr(status.err_msg) };
            Err(format!("Python could not start ({}); reinstall it and build Footlight again", cause.to_string_lossy()))
        };
        let mut early = MaybeUninit::<ffi::PyPreConfig>::zeroed();
        ffi::PyPreConfig_InitIsolatedConfig(early.as_mut_ptr());
        (*early.as_mut_ptr()).utf8_mode = 1;
        check(ffi::Py_PreInitialize(early.as_ptr()))?;

        let mut storage = MaybeUninit::<ffi::PyConfig>::zeroed();
        let config = storage.as_mut_ptr();
        ffi::PyConfig_InitIsolatedConfig(config);
        ((*config).use_hash_seed, (*config).hash_seed, (*config).write_bytecode) = (1, 0, 0);
        // Left to search the PATH for `python3`, it could take the standard library of another Python.
        check(ffi::PyConfig_SetBytesString(config, &raw mut (*config).program_name, program.as_ptr()))?;
        let status = ffi::Py_InitializeFromConfig(config);
        ffi::PyConfig_Clear(config);
        check(status)?;
        ffi::PyEval_SaveThread();
    }
    Ok(())
}

pub fn import<'py>(py: Python<'py>, module: &str) -> PyResult<Bound<'py, PyModule>> {
    let globals = PyDict::new(py);
    globals.set_item("sources", std::collections::BTreeMap::from(PACKAGE))?;
    py.run(IMPORTER, Some(&globals), None)?;
    py.import(format!("footlight.{module}"))
}
