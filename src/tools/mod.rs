//! What authors run: playtests, and looks inside single files.

pub mod inspect;
pub mod locale;
pub mod playtest;
mod survey;
