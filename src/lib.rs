//! Footlight, an engine for 2.5D point-and-click adventures.
//!
//! Games are made of files and Python, so the Rust interface is one function: [`run`], which is the
//! `footlight` command. `docs/architecture.md` describes the modules behind it.

// Each optional feature is the only user of some of the core.
#![cfg_attr(not(all(feature = "python", feature = "video", feature = "tools")), allow(dead_code))]

mod app;
mod backend;
#[cfg(feature = "bench")]
mod bench;
mod cli;
mod content;
mod frame;
mod game;
mod geometry;
mod platform;
mod runtime;
mod save;
mod solver;
mod stage;
mod story;
#[cfg(feature = "tools")]
mod tools;
mod ui;

pub use cli::run;
#[cfg(feature = "fuzz")]
#[doc(hidden)]
pub use tools::fuzz::{FuzzTarget, TARGETS as FUZZ_TARGETS};
