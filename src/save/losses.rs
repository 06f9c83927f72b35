//! What an update has taken from a save, and what its author can do about it.

use std::fmt;

use super::renames::Renamer;
use super::{Save, mentions};
use crate::story::registry::NameKind;

#[derive(Clone, Debug, PartialEq)]
pub enum Loss {
    /// The game has nothing of this name. `successor` is the new name that is most like it.
    Gone { kind: NameKind, name: String, successor: Option<String> },
    /// The variable is now of another type.
    Retyped { name: String, was: &'static str, is: String },
}

impl Loss {
    /// The variable, if it is one that a migration could read.
    pub fn variable(&self) -> Option<&String> {
        match self {
            Self::Gone { kind: NameKind::Variable, name, .. } | Self::Retyped { name, .. } => {
                Some(name)
            }
            Self::Gone { .. } => None,
        }
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let migrate = |name| format!("raise `version` and read `old[{name:?}]` in a `@migration`");
        match self {
            Self::Retyped { name, was, is } => {
                write!(
                    f,
                    "the variable `{name}` was {was} and is now {is}, so it has its default; {}",
                    migrate(name)
                )
            }
            Self::Gone { kind, name, successor } => {
                let new = successor.as_deref().unwrap_or("NEW_NAME");
                write!(
                    f,
                    "the game no longer has the {} `{name}`; write `renamed({name:?}, {new:?})`, ",
                    kind.word()
                )?;
                if *kind == NameKind::Variable {
                    write!(f, "or {}, ", migrate(name))?;
                }
                write!(f, "or `removed({name:?})` if it is meant to go")
            }
        }
    }
}

/// The names in a save that lead to nothing in the game. `save` is as it was written.
pub fn gone(renamer: &Renamer, save: &Save) -> Vec<Loss> {
    let mut losses = Vec::new();
    for mention in mentions::of(&save.story) {
        let (kind, trail) = (mention.kind, renamer.follow(mention.kind, &mention.parts));
        // A name that was gone when the save was written has been reported then. A timer needs no
        // handler, so only an edition can tell that it had one.
        let was_there = renamer.earlier.contains(kind, &trail.saved)
            && (kind != NameKind::Timer || save.edition.is_some());
        let is_scope_gone = match kind {
            NameKind::Prop => !renamer.exists(NameKind::Scene, trail.scope()),
            NameKind::State => !renamer.exists(NameKind::Prop, trail.scope()),
            _ => false,
        };
        if !was_there
            || is_scope_gone
            || renamer.exists(kind, &trail.now)
            || renamer.is_removed(&trail.now)
        {
            continue;
        }
        let is_candidate = |(other, name): &&(NameKind, String)| {
            let is_near = kind == NameKind::Variable || name.starts_with(trail.scope());
            *other == kind && is_near && !renamer.earlier.contains(kind, name)
        };
        let candidates = renamer.names.iter().filter(is_candidate).map(|(_, name)| name);
        let successor =
            candidates.min_by_key(|name| strsim::damerau_levenshtein(name, &trail.now)).cloned();
        // Having chosen an option that is no longer offered in any form is no progress.
        if kind == NameKind::Option && successor.is_none() {
            continue;
        }
        let loss = Loss::Gone { kind, name: trail.now, successor };
        if !losses.contains(&loss) {
            losses.push(loss);
        }
    }
    losses
}
