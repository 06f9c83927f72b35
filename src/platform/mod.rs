//! What the engine asks of the system that it runs on.

pub mod output;
pub mod terminal;
