//! Every lasting fact of a playthrough, and the rules by which the player and the scripts change
//! them. Nothing here knows how long anything takes to show.

mod actions;
mod bearing;
pub mod calls;
pub mod context;
pub mod conversation;
pub mod dialog;
mod dispatch;
mod event;
pub mod expression;
mod fact;
mod history;
pub mod host;
#[cfg(not(web))]
pub mod lines;
pub mod names;
pub mod navigation;
mod new_game;
pub mod package;
pub mod places;
pub mod plan;
mod project;
pub mod random;
pub mod registry;
pub mod registry_check;
mod riding;
pub mod screens;
#[cfg(test)]
pub mod scripted;
mod state;
pub mod step;
#[cfg(test)]
mod tests;
pub mod trace;
mod tracked;
pub mod transaction;
mod transition;
pub mod typing;
pub mod value_kind;
pub mod view;

pub use self::event::{Action, Event, Target, Verb};
pub use self::fact::Fact;
pub use self::new_game::{begin, untouched};
pub use self::project::Project;
pub use self::state::{Ending, PropChange, StoryState, Track};
pub use self::tracked::Story;
