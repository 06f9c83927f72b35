//! What the inspector's editors do to an author's files, apart from how they look.

pub mod cutscene;
pub mod history;
pub mod page;
