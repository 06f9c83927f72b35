//! Follows a game's `renamed(...)` declarations from a name in a save to the name that the game has
//! now.
//!
//! Only the renames that the save's own game lacked are applied, so an old name can be used again.
//! They are applied in the order declared, as if each name were a queue: a rename takes the thing
//! at the head of the old name's queue, and puts it at the end of the new name's. That keeps two
//! things apart when their names are swapped, or when one takes the name that the other gives up,
//! whichever is declared first.

use crate::content::composed;
use std::collections::BTreeMap;

use super::edition::{KnownNames, rename_key};
use super::{Save, mentions};
use crate::story::Project;
use crate::story::names::{self, Names, can_mean};
use crate::story::registry::{NameKind, Rename};

/// No dialog is nested this deep, and a save is not trusted.
const MOST_PARTS: usize = 32;

pub struct Renamer<'a> {
    pub project: &'a Project,
    pub names: Names,
    /// Those of the save's game. Of format 1, only the names in the save itself are known.
    pub earlier: KnownNames,
    /// The renames that have been declared since the save was written.
    pending: Vec<&'a Rename>,
    /// Those that may lead on from a name which the game does not have.
    fallbacks: Vec<&'a Rename>,
}

/// A name on its way from a save to the game.
#[derive(Clone)]
pub struct RenameChain {
    /// Whole, as the save has it and as the game has it.
    pub saved: String,
    pub now: String,
    /// The last part of `now`.
    pub own: String,
    /// Every way in which a rename may spell it, as the scope of something inside it.
    spellings: Vec<String>,
}

impl RenameChain {
    fn fixed(name: &str) -> Self {
        Self {
            saved: name.into(),
            now: name.into(),
            own: name.into(),
            spellings: vec![name.into()],
        }
    }

    /// What `now` is inside of.
    pub fn scope(&self) -> &str {
        self.now
            .strip_suffix(&self.own)
            .and_then(|scope| scope.strip_suffix('.'))
            .unwrap_or_default()
    }
}

fn join(scope: Option<&str>, own: &str) -> String {
    scope.map_or(own.to_owned(), |scope| format!("{scope}.{own}"))
}

fn within<'a>(scope: &str, name: &'a str) -> Option<&'a str> {
    name.strip_prefix(scope)?.strip_prefix('.')
}

impl<'a> Renamer<'a> {
    pub fn new(project: &'a Project, save: &Save) -> Self {
        let names = names::all(&project.content, &project.registry);
        let all: Vec<_> = project.registry.renames.iter().collect();
        let Some(edition) = &save.edition else {
            // Format 1 does not say which renames it has had. A name that is still in use is taken
            // to be renamed only in a save from an earlier version, and only if the rename can mean
            // nothing else.
            let is_pending = |rename: &&Rename| {
                let meanings = names.iter().filter(|(_, name)| can_mean(&rename.new, name)).count();
                save.version < project.content.version && (rename.kind.is_some() || meanings <= 1)
            };
            let pending = all.iter().copied().filter(is_pending).collect();
            let mentioned =
                mentions::of(&save.story).into_iter().map(|name| (name.kind, name.parts.join(".")));
            return Self {
                project,
                earlier: KnownNames::among(mentioned),
                names,
                pending,
                fallbacks: all,
            };
        };
        let mut pending = all;
        for applied in &edition.renames {
            if let Some(index) = pending.iter().position(|rename| rename_key(rename) == *applied) {
                pending.remove(index);
            }
        }
        Self { project, names, earlier: edition.known_names(), fallbacks: pending.clone(), pending }
    }

    pub fn exists(&self, kind: NameKind, name: &str) -> bool {
        self.names.contains(&(kind, name.to_owned()))
    }

    /// Whether the game declares that a name is gone for good.
    pub fn is_removed(&self, name: &str) -> bool {
        self.project
            .registry
            .removals
            .iter()
            .any(|removed| can_mean(removed, name) || within(removed, name).is_some())
    }

    /// `parts` are the name's scopes and then the name itself, such as a scene, a prop and a state.
    pub fn follow(&self, kind: NameKind, parts: &[&str]) -> RenameChain {
        let Some((own, scopes)) = parts.split_last().filter(|_| parts.len() <= MOST_PARTS) else {
            return RenameChain::fixed(&parts.join("."));
        };
        let scope = match kind {
            _ if scopes.is_empty() => None,
            NameKind::Variable => Some(RenameChain::fixed(&scopes.join("."))),
            NameKind::State => Some(self.follow(NameKind::Prop, scopes)),
            NameKind::Option => Some(self.follow(NameKind::Option, scopes)),
            _ => Some(self.follow(NameKind::Scene, scopes)),
        };
        let search = ScopedRenames { renamer: self, kind, scope: scope.as_ref() };
        let is_the_scripts = matches!(kind, NameKind::Variable | NameKind::Option);
        let start = search.whole(&if is_the_scripts { (*own).to_owned() } else { composed(own) });
        let path = search.path_from(start.clone());
        let mut spellings = Vec::new();
        for name in &path {
            let own = search.own(name);
            spellings.extend([name.clone(), own.to_owned()]);
            spellings.extend(
                scope
                    .iter()
                    .flat_map(|scope| &scope.spellings)
                    .map(|scope| format!("{scope}.{own}")),
            );
        }
        spellings.sort();
        spellings.dedup();
        let now = path.last().cloned().unwrap_or(start);
        RenameChain { saved: parts.join("."), own: search.own(&now).to_owned(), now, spellings }
    }

    /// For a name that has no scope, or that is written with dots as variables and options are.
    pub fn whole(&self, kind: NameKind, name: &str) -> String {
        match kind {
            NameKind::Variable | NameKind::Option => {
                self.follow(kind, &name.split('.').collect::<Vec<_>>()).now
            }
            _ => self.follow(kind, &[name]).now,
        }
    }

    /// For a prop, mark or shot. `scene` is as the save has it.
    pub fn in_scene(&self, kind: NameKind, scene: &str, name: &str) -> String {
        self.follow(kind, &[scene, name]).own
    }

    /// A key of `first_time`. Nothing declares those, so every rename of that kind is followed.
    pub fn first_time(&self, key: &str) -> String {
        let mut key = key;
        let mut unused: Vec<_> = self
            .fallbacks
            .iter()
            .filter(|rename| rename.kind == Some(NameKind::FirstTime))
            .collect();
        while let Some(index) = unused.iter().position(|rename| rename.old == key) {
            key = &unused.remove(index).new;
        }
        // The default key starts with the script's module, and so with its scene.
        match key.strip_prefix("scenes.").and_then(|rest| rest.split_once('.')) {
            Some((scene, rest)) => format!("scenes.{}.{rest}", self.whole(NameKind::Scene, scene)),
            None => key.to_owned(),
        }
    }
}

/// The renames as they bear on one kind of name in one scope. Every name here is whole, under the
/// scope's present name.
struct ScopedRenames<'a> {
    renamer: &'a Renamer<'a>,
    kind: NameKind,
    scope: Option<&'a RenameChain>,
}

impl ScopedRenames<'_> {
    fn whole(&self, own: &str) -> String {
        join(self.scope.map(|scope| &*scope.now), own)
    }

    fn own<'n>(&self, name: &'n str) -> &'n str {
        let Some(scope) = self.scope else { return name };
        within(&scope.now, name).or(name.rsplit('.').next()).unwrap_or(name)
    }

    fn exists(&self, name: &str) -> bool {
        self.renamer.exists(self.kind, name)
    }

    fn existed(&self, name: &str) -> bool {
        let as_saved =
            self.scope.and_then(|scope| Some(join(Some(&scope.saved), within(&scope.now, name)?)));
        self.renamer.earlier.contains(self.kind, as_saved.as_deref().unwrap_or(name))
    }

    /// What one side of a rename means here. It may name another scope, as when a variable changes
    /// class.
    fn meaning(&self, written: &str) -> String {
        let spellings = self.scope.iter().flat_map(|scope| &scope.spellings);
        match spellings.filter_map(|scope| within(scope, written)).min_by_key(|own| own.len()) {
            Some(own) => self.whole(own),
            None if written.contains('.') && !self.exists(&self.whole(written)) => {
                written.to_owned()
            }
            None => self.whole(written),
        }
    }

    fn applying<'r>(&self, renames: &[&'r Rename]) -> Vec<(String, String, &'r Rename)> {
        let of_kind =
            renames.iter().filter(|rename| rename.kind.is_none_or(|kind| kind == self.kind));
        of_kind
            .map(|rename| (self.meaning(&rename.old), self.meaning(&rename.new), *rename))
            .collect()
    }

    /// Each name that the thing has had. A name that leads nowhere is kept as it is.
    fn path_from(&self, start: String) -> Vec<String> {
        let mut path = vec![start.clone()];
        let mut current = start.clone();
        let mut queue_lengths = BTreeMap::from([(start.clone(), 1)]);
        let mut ahead_in_queue = 0;
        let mut is_kind_given = false;
        for (old, new, rename) in self.applying(&self.renamer.pending) {
            let length = |name: &String| {
                queue_lengths.get(name).copied().unwrap_or(usize::from(self.existed(name)))
            };
            let (in_old, in_new) = (length(&old), length(&new));
            if old == new {
                continue;
            }
            queue_lengths
                .extend([(old.clone(), in_old.saturating_sub(1)), (new.clone(), in_new + 1)]);
            if old == current && ahead_in_queue > 0 {
                ahead_in_queue -= 1;
            } else if old == current {
                (current, ahead_in_queue, is_kind_given) = (new, in_new, rename.kind.is_some());
                path.push(current.clone());
            }
        }
        // Both names were there before and both still are, so the rename is about something of
        // another kind.
        if ahead_in_queue > 0 && !is_kind_given && self.exists(&start) {
            return vec![start];
        }
        if let Some(rest) = self.way_to_a_name(current) {
            path.extend(rest);
            return path;
        }
        while path.len() > 1 && path.last().is_some_and(|name| !self.exists(name)) {
            path.pop();
        }
        path
    }

    /// The names after `from`, along renames in any order, up to one that the game has or declares
    /// removed.
    fn way_to_a_name(&self, from: String) -> Option<Vec<String>> {
        let renames = self.applying(&self.renamer.fallbacks);
        let mut reached = vec![from];
        let mut index = 0;
        while let Some(name) = reached.get(index).cloned() {
            if self.exists(&name) || self.renamer.is_removed(&name) {
                return Some(reached[1..=index].to_vec());
            }
            for (old, new, _) in &renames {
                if *old == name && !reached.contains(new) {
                    reached.push(new.clone());
                }
            }
            index += 1;
        }
        None
    }
}
