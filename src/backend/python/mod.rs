//! Runs a game's scripts, in an embedded CPython or in a browser's Pyodide. Commands and calls
//! cross as JSON, so each has little to do, and the `footlight` package in `scripts/` holds the
//! interface.

mod channel;
#[cfg(not(web))]
mod cpython;
#[cfg(not(web))]
mod interpreter;
#[cfg(web)]
mod pyodide;

#[cfg(not(web))]
pub use self::cpython::{PythonHost, call};
#[cfg(not(web))]
pub use self::interpreter::use_library;
#[cfg(web)]
pub use self::pyodide::{PythonHost, call};
