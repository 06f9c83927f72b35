//! What authors run, and what lies behind `play --dev`.

pub mod check;
pub mod editing;
#[cfg(any(test, feature = "fuzz"))]
pub mod fuzz;
mod include;
pub mod inspect;
pub mod live;
pub mod locale;
pub mod new;
pub mod pack;
pub mod playtest;
pub mod solve;
pub mod source;
mod survey;
pub mod target;
