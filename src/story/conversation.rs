//! A Yarn conversation that waits at one of its menus.
//!
//! The handler that began it has ended, so that the menu is a checkpoint. To its author, though, it
//! still awaits the conversation: no timer counts and nothing else is answered until that is over.

use std::collections::BTreeSet;

use super::registry::Registry;

/// Starts the key of each of Yarn's menus and options.
const YARN: &str = "yarn:";
/// Stands in for a menu that an update has taken away. Its one option starts the node again.
pub const LOST_MENU: &str = "yarn:lost";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Conversation {
    pub menu: String,
    /// What goes on when the menu's node ends. Only the scripts' host reads it.
    pub rest: String,
}

pub fn is_yarns(key: &str) -> bool {
    key.starts_with(YARN)
}

impl Conversation {
    /// A menu has no name that outlives an edit, so a save knows it by its options.
    pub fn options(&self, registry: &Registry) -> BTreeSet<String> {
        let options = registry.menus.get(&self.menu).into_iter().flatten();
        options.map(|option| option.key.clone()).collect()
    }

    /// At the menu that has most of some options. None if the game has no Yarn any more.
    pub fn at_options(registry: &Registry, options: &BTreeSet<String>, rest: &str) -> Option<Self> {
        let mut best = (0, registry.menus.get_key_value(LOST_MENU)?.0);
        for (menu, own) in registry.menus.iter().filter(|(menu, _)| is_yarns(menu)) {
            let shared = own.iter().filter(|option| options.contains(&option.key)).count();
            if shared > best.0 {
                best = (shared, menu);
            }
        }
        Some(Self { menu: best.1.clone(), rest: rest.to_owned() })
    }
}
