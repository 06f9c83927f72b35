//! What outlasts a playthrough. Like a save, its file is untrusted, and keeps whatever the game no
//! longer knows.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::content::Value;
use crate::story::registry::Registry;
use crate::story::value_kind::ValueKind;
use crate::story::{Project, Story};

const FORMAT: u64 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    profile_format: u64,
    /// Those that have been given a value.
    #[serde(default)]
    pub variables: BTreeMap<String, Value>,
    #[serde(default)]
    pub achievements: BTreeSet<String>,
}

impl Default for Profile {
    fn default() -> Self {
        Self { profile_format: FORMAT, variables: BTreeMap::new(), achievements: BTreeSet::new() }
    }
}

impl Profile {
    /// The error says why it is refused.
    pub fn from_text(text: &str) -> Result<Self, String> {
        crate::content::nesting::check_json(text.as_bytes())?;
        let profile: Self =
            serde_json::from_str(text).map_err(|error| format!("it is damaged ({error})"))?;
        if profile.profile_format != FORMAT {
            return Err("it is of a newer format than this version reads; update the game".into());
        }
        Ok(profile)
    }

    pub fn to_text(&self) -> String {
        format!("{:#}\n", serde_json::json!(self))
    }

    /// What it has under a variable's name, or else under a name that was renamed to that.
    fn stored(&self, registry: &Registry, name: &str) -> Option<&Value> {
        let earlier = |name: &&str| {
            registry
                .renames
                .iter()
                .rfind(|rename| rename.new == **name)
                .map(|rename| &rename.old[..])
        };
        let mut names = std::iter::successors(Some(name), earlier).take(registry.renames.len() + 1);
        names.find_map(|name| self.variables.get(name))
    }

    /// A variable's value. A set leaves out the members that it can no longer hold, and anything
    /// else of another type gives way to the default.
    fn value(&self, registry: &Registry, name: &str) -> Value {
        let admitted = match (self.stored(registry, name), &registry.kinds[name]) {
            (Some(Value::List(members)), kind @ ValueKind::Set(member)) => kind.admit(
                &Value::List(members.iter().filter_map(|value| member.admit(value)).collect()),
            ),
            (stored, kind) => stored.and_then(|value| kind.admit(value)),
        };
        admitted.unwrap_or_else(|| registry.variables[name].clone())
    }

    /// Whether the game can take each value that it has a variable for.
    pub fn fits(&self, registry: &Registry) -> bool {
        let fits = |name: &String| {
            self.stored(registry, name).is_none_or(|value| registry.admit(name, value).is_ok())
        };
        registry.profile.iter().all(fits)
    }

    pub fn write_into(&self, project: &Project, story: &mut Story) {
        for name in &project.registry.profile {
            story.state_mut().set_variable(name, self.value(&project.registry, name));
        }
    }

    /// Takes up a change of one variable, from `before` to `after`. The profile may have moved on
    /// from `before`: an old save was loaded, or another game is running. Then a set takes only the
    /// members that came and went, and a number that rose does not fall.
    fn change(&mut self, registry: &Registry, name: &str, before: &Value, after: &Value) {
        let value = match (self.value(registry, name), before, after) {
            (_, before, after) if before == after => return,
            (Value::List(now), Value::List(before), Value::List(after))
                if matches!(registry.kinds[name], ValueKind::Set(_)) =>
            {
                let kept = now
                    .into_iter()
                    .filter(|member| after.contains(member) || !before.contains(member));
                let added = after.iter().filter(|member| !before.contains(member)).cloned();
                Value::List(BTreeSet::from_iter(kept.chain(added)).into_iter().collect())
            }
            (Value::Int(now), Value::Int(before), Value::Int(after)) if after > before => {
                Value::Int(now.max(*after))
            }
            _ => after.clone(),
        };
        self.variables.insert(name.to_owned(), value);
    }

    /// Takes up what a handler has changed between two stories.
    pub fn follow(&mut self, registry: &Registry, before: &Story, after: &Story) {
        for name in &registry.profile {
            self.change(
                registry,
                name,
                &before.state().variables[name],
                &after.state().variables[name],
            );
        }
    }

    /// Takes up what has changed between two other profiles.
    pub fn merge(&mut self, registry: &Registry, before: &Self, after: &Self) {
        for name in &registry.profile {
            self.change(
                registry,
                name,
                &before.value(registry, name),
                &after.value(registry, name),
            );
        }
        self.achievements.extend(after.achievements.iter().cloned());
    }
}
