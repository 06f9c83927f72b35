//! Starts CPython, and gives it the `footlight` package from inside the binary.

use std::ffi::{CStr, CString};
use std::mem::MaybeUninit;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use super::channel::{IMPORTER, package};
use crate::platform::terminal;

static LIBRARY: OnceLock<PathBuf> = OnceLock::new();

/// Makes a folder the only place where modules are looked for, beside the game's. Call it before
/// `start`.
pub fn use_library(folder: PathBuf) {
    LIBRARY.get_or_init(|| folder);
}

/// The interpreter ignores the environment, writes no bytecode into the game folder, leaves Ctrl+C
/// to the engine, and hashes alike in every run: a handler that loops over a set must replay in the
/// same order.
pub fn start() -> Result<(), String> {
    let text = |path: &Path| CString::new(path.as_os_str().as_encoded_bytes()).unwrap_or_default();
    let program = text(&std::env::current_exe().unwrap_or_default());
    let remedy = if LIBRARY.get().is_some() {
        "unpack the game again"
    } else {
        "reinstall it and build Footlight again"
    };
    // SAFETY: each structure is filled by CPython's own initialiser before it is read, and the
    // calls are in the order that the "Python Initialization Configuration" chapter of its manual
    // gives.
    unsafe {
        if ffi::Py_IsInitialized() != 0 {
            return Ok(());
        }
        let check = |status: ffi::PyStatus| {
            if ffi::PyStatus_Exception(status) == 0 {
                return Ok(());
            }
            let cause = if status.err_msg.is_null() {
                c"no cause given"
            } else {
                CStr::from_ptr(status.err_msg)
            };
            Err(format!("Python could not start ({}); {remedy}", cause.to_string_lossy()))
        };
        let mut early = MaybeUninit::<ffi::PyPreConfig>::zeroed();
        ffi::PyPreConfig_InitIsolatedConfig(early.as_mut_ptr());
        (*early.as_mut_ptr()).utf8_mode = 1;
        check(ffi::Py_PreInitialize(early.as_ptr()))?;

        let mut storage = MaybeUninit::<ffi::PyConfig>::zeroed();
        let config = storage.as_mut_ptr();
        ffi::PyConfig_InitIsolatedConfig(config);
        ((*config).use_hash_seed, (*config).hash_seed, (*config).write_bytecode) = (1, 0, 0);
        // Left to search the PATH for `python3`, it could take the standard library of another
        // Python.
        check(ffi::PyConfig_SetBytesString(
            config,
            &raw mut (*config).program_name,
            program.as_ptr(),
        ))?;
        if let Some(library) = LIBRARY.get() {
            check(ffi::PyConfig_SetBytesString(
                config,
                &raw mut (*config).home,
                text(library).as_ptr(),
            ))?;
            check(ffi::PyWideStringList_Append(
                &raw mut (*config).module_search_paths,
                (*config).home,
            ))?;
            (*config).module_search_paths_set = 1;
        }
        let status = ffi::Py_InitializeFromConfig(config);
        ffi::PyConfig_Clear(config);
        check(status)?;
        ffi::PyEval_SaveThread();
    }
    if cfg!(windows) {
        Python::attach(print_through_engine).map_err(|error| error.to_string())?;
    }
    Ok(())
}

#[pyfunction]
fn write(text: &Bound<'_, PyString>) -> PyResult<usize> {
    terminal::pass_on(&text.to_string_lossy());
    text.len()
}

/// `prepare_streams` in `platform/process.rs` says why Python's own streams lead nowhere on Windows.
fn print_through_engine(py: Python<'_>) -> PyResult<()> {
    let globals = PyDict::new(py);
    globals.set_item("pass_on", wrap_pyfunction!(write, py)?)?;
    let code = cr#"
import io, sys
class Terminal(io.TextIOBase):
    encoding = "utf-8"
    write = staticmethod(pass_on)
sys.stderr = Terminal()
"#;
    py.run(code, Some(&globals), None)
}

/// With a `cache`, the package's modules are compiled only once.
pub fn import<'py>(
    py: Python<'py>,
    module: &str,
    cache: Option<&Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyModule>> {
    let globals = PyDict::new(py);
    globals.set_item("sources", package())?;
    globals.set_item("cache", cache)?;
    py.run(&CString::new(IMPORTER)?, Some(&globals), None)?;
    py.import(format!("footlight.{module}"))
}

/// Takes the package and a game's own modules out of `sys.modules`, so that they are run afresh.
/// Those who hold the old ones can go on using them, which is how the last good version of the
/// scripts plays on.
const SET_ASIDE: &CStr = cr#"{
    name: modules.pop(name)
    for name, module in list(modules.items())
    if name.partition(".")[0] in ("footlight", "scenes") and name != "footlight._guard"
    or str(getattr(module, "__dict__", {}).get("__file__")).startswith(tuple(roots))
}"#;

/// Runs `load` without the modules of any game in `roots`. The earlier ones come back unless
/// `keeps` accepts the result.
pub fn with_fresh_modules<T>(
    py: Python<'_>,
    roots: &[String],
    load: impl FnOnce() -> T,
    keeps: impl FnOnce(&T) -> bool,
) -> PyResult<T> {
    let (globals, modules) = (PyDict::new(py), py.import("sys")?.getattr("modules")?);
    globals.set_item("modules", &modules)?;
    let folders: Vec<_> =
        roots.iter().map(|root| format!("{root}{}", std::path::MAIN_SEPARATOR)).collect();
    globals.set_item("roots", folders)?;
    let earlier = py.eval(SET_ASIDE, Some(&globals), None)?;
    let outcome = load();
    if !keeps(&outcome) {
        py.eval(SET_ASIDE, Some(&globals), None)?;
        modules.call_method1("update", (earlier,))?;
    }
    Ok(outcome)
}
