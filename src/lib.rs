//! Footlight, an engine for 2.5D point-and-click adventures.
//!
//! Games are made of files and Python, so the Rust interface is one function: [`run`], which is the
//! `footlight` command. `docs/architecture.md` describes the modules behind it.

#[cfg(not(web))]
mod app;
mod backend;
#[cfg(feature = "bench")]
mod bench;
#[cfg(not(web))]
mod cli;
mod content;
mod formats;
mod frame;
mod game;
mod geometry;
mod platform;
mod playtest;
mod runtime;
mod save;
mod solver;
mod stage;
mod story;
#[cfg(feature = "tools")]
mod tools;
mod ui;
#[cfg(web)]
mod web;

#[cfg(not(web))]
pub use cli::run;
#[cfg(feature = "fuzz")]
#[doc(hidden)]
pub use tools::fuzz::{FuzzTarget, TARGETS as FUZZ_TARGETS};

/// Names this engine. A game is packed only with templates of the same build, whose builder finds
/// this text in the executable.
const BUILD: &str = concat!("Footlight ", env!("CARGO_PKG_VERSION"), "+", env!("INDEX_EDITION"));
