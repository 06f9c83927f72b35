//! The ways of playing a game with no window that only authors have.

pub mod monkey;
pub mod player;
pub mod redraws;
pub mod thorough;
