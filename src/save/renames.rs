//! Follows a game's `renamed(...)` declarations from a name in a save to the name that the game has now.

use crate::story::Book;
use crate::story::registry::Trigger;

pub struct Names<'a>(pub &'a Book);

impl Names<'_> {
    /// A name that still exists is never renamed, so an old name can be used again for something new.
    /// One that leads nowhere is kept as it is. With a `scope`, a rename may be written `scope.name`.
    fn follow(&self, kind: &str, scope: Option<&str>, name: &str, exists: &dyn Fn(&str) -> bool) -> String {
        let renames = &self.0.registry.renames;
        // The scope may have been renamed too, and be written under any of its names.
        let is_scope = |written: &str| {
            scope.is_some_and(|scope| {
                written == scope
                    || scope
                        == if kind == "option" {
                            self.follow(kind, None, written, &|key| key == scope)
                        } else {
                            self.scene(written)
                        }
            })
        };
        let bare = |written: &str| {
            written.rsplit_once('.').filter(|(head, _)| is_scope(head)).map_or(written, |(_, name)| name).to_owned()
        };
        let mut reached = vec![name.to_owned()];
        for index in 0..=renames.len() {
            let Some(current) = reached.get(index).cloned() else { break };
            if exists(&current) {
                return current;
            }
            let applying = renames.iter().filter(|rename| {
                rename.kind.as_deref().is_none_or(|only| only == kind) && bare(&rename.old) == current
            });
            for new in applying.map(|rename| bare(&rename.new)) {
                if !reached.contains(&new) {
                    reached.push(new);
                }
            }
        }
        name.to_owned()
    }

    pub fn variable(&self, name: &str) -> String {
        let exists = |name: &str| self.0.registry.variables.contains_key(name);
        let whole = self.follow("variable", None, name, &exists);
        match name.split_once('.') {
            Some((class, key)) if !exists(&whole) => format!(
                "{class}.{}",
                self.follow("variable", Some(class), key, &|key| exists(&format!("{class}.{key}")))
            ),
            _ => whole,
        }
    }

    pub fn scene(&self, name: &str) -> String {
        self.follow("scene", None, name, &|name| self.0.content.scenes.contains_key(name))
    }

    pub fn actor(&self, name: &str) -> String {
        self.follow("actor", None, name, &|name| self.0.content.cast.contains_key(name))
    }

    pub fn item(&self, name: &str) -> String {
        self.follow("item", None, name, &|name| self.0.content.items.contains_key(name))
    }

    pub fn chapter(&self, name: &str) -> String {
        self.follow("chapter", None, name, &|name| self.0.content.chapter(name).is_ok())
    }

    pub fn timer(&self, name: &str) -> String {
        let is_answered = |name: &str| {
            self.0.registry.bindings.iter().any(|b| b.trigger == Trigger::Timer && b.target.as_deref() == Some(name))
        };
        self.follow("timer", None, name, &is_answered)
    }

    /// Nothing declares these keys, so a key counts as gone once a rename of this kind starts from it.
    pub fn first_time(&self, key: &str) -> String {
        let renames = || self.0.registry.renames.iter().filter(|rename| rename.kind.as_deref() == Some("first_time"));
        let key = self.follow("first_time", None, key, &|key| !renames().any(|rename| rename.old == key));
        // The default key starts with the script's module, and so with its scene.
        let in_scene = key.strip_prefix("scenes.").and_then(|rest| rest.split_once('.'));
        in_scene.map_or(key.clone(), |(scene, rest)| format!("scenes.{}.{rest}", self.scene(scene)))
    }

    /// `scene` is the scene's present name, here and below.
    pub fn prop(&self, scene: &str, name: &str) -> String {
        self.follow("prop", Some(scene), name, &|name| {
            self.0.content.scenes.get(scene).is_some_and(|scene| scene.props.contains_key(name))
        })
    }

    pub fn mark(&self, scene: &str, name: &str) -> String {
        self.follow("mark", Some(scene), name, &|name| {
            self.0.content.scenes.get(scene).is_some_and(|scene| scene.set.marks.contains_key(name))
        })
    }

    pub fn shot(&self, scene: &str, name: &str) -> String {
        self.follow("shot", Some(scene), name, &|name| {
            self.0.content.scenes.get(scene).is_some_and(|scene| scene.shot(name).is_ok())
        })
    }

    /// The key of a dialog, a topic or an option. Renaming a dialog or topic renames all that is in it.
    pub fn option(&self, key: &str) -> String {
        let registry = &self.0.registry;
        let exists = |key: &str| registry.menus.contains_key(key) || registry.option(key).is_some();
        let whole = self.follow("option", None, key, &exists);
        match key.rsplit_once('.') {
            Some((menu, id)) if !exists(&whole) && key.len() < 1000 => {
                let menu = self.option(menu);
                format!("{menu}.{}", self.follow("option", Some(&menu), id, &|id| exists(&format!("{menu}.{id}"))))
            }
            _ => whole,
        }
    }
}
