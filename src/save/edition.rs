//! What a save remembers of the game that wrote it: which names it had, and which renames it
//! declared. An update is told from that alone, so nothing rests on the author having raised
//! `version`.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::content::voice::line_id;
use crate::story::Project;
use crate::story::names;
use crate::story::registry::{NameKind, Rename};

/// A large game has thousands of names, and all that is asked is whether it had a given one.
const HASH_DIGITS: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Edition {
    /// A short hash of each name with its kind, one after another.
    names: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub renames: Vec<String>,
}

/// The names of an earlier game, which can be asked for but not listed.
pub struct KnownNames(BTreeSet<String>);

fn hash(kind: NameKind, name: &str) -> String {
    let mut hash = line_id(kind.word(), name);
    // The last digits of FNV are those that a name's last letter changes.
    hash.split_off(hash.len() - HASH_DIGITS)
}

/// How a save knows a declaration again.
pub fn rename_key(rename: &Rename) -> String {
    format!("{} > {}", rename.old, rename.new)
}

impl Edition {
    pub fn of(project: &Project) -> Self {
        let hashes = || {
            let names = names::all(&project.content, &project.registry);
            names.iter().map(|(kind, name)| hash(*kind, name)).collect()
        };
        Self {
            names: project.name_hashes.get_or_init(hashes).clone(),
            renames: project.registry.renames.iter().map(rename_key).collect(),
        }
    }

    pub fn known_names(&self) -> KnownNames {
        let hashes = self.names.as_bytes().chunks(HASH_DIGITS);
        KnownNames(hashes.map(|hash| String::from_utf8_lossy(hash).into_owned()).collect())
    }
}

impl KnownNames {
    pub fn among(names: impl IntoIterator<Item = (NameKind, String)>) -> Self {
        Self(names.into_iter().map(|(kind, name)| hash(kind, &name)).collect())
    }

    pub fn contains(&self, kind: NameKind, name: &str) -> bool {
        self.0.contains(&hash(kind, name))
    }
}
