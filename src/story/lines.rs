//! Words what the player does as the lines of a playtest.

use serde_json::json;

use super::event::{Action, Target, Verb};
use super::registry::Registry;
use super::screens::Entry;

/// In quotes, if it needs them.
pub fn word(text: &str) -> String {
    let is_plain = !text.is_empty()
        && text.chars().all(|letter| letter.is_alphanumeric() || "_-.:,".contains(letter));
    if is_plain { text.to_owned() } else { json!(text).to_string() }
}

/// `is_ambiguous` says that a target of another kind may have the same name.
pub fn action(
    registry: &Registry,
    Action { verb, target, item }: &Action,
    is_ambiguous: bool,
) -> String {
    let kind = match target {
        Target::Item(_) if is_ambiguous => "item:",
        Target::Actor(_) if is_ambiguous => "actor:",
        _ => "",
    };
    let (name, id) = (word(&format!("{kind}{}", target.name())), word(registry.verb_id(*verb)));
    match (verb, item) {
        (Verb::Own(_), _) => format!("do {id} {name}"),
        (_, Some(item)) => format!("{id} {name} with {}", word(item)),
        (_, None) => format!("{id} {name}"),
    }
}

/// A modal screen is alone in taking input. A control of any other is named with its screen.
pub fn press(registry: &Registry, screen: &str, id: &str, entry: &Entry) -> String {
    let is_modal = registry.screens[screen].placement == super::registry::Placement::Modal;
    let name = |id: &str| word(&if is_modal { id.to_owned() } else { format!("{screen}.{id}") });
    match entry {
        Entry::Nothing => format!("press {}", name(id)),
        Entry::Number(number) => format!("press {} {number}", name(id)),
        Entry::Text(text) => format!("{} in {}", typing(text), name(id)),
        Entry::Carried(source, _) => format!("drag {} {}", name(source), name(id)),
    }
}

pub fn typing(text: &str) -> String {
    format!("type {}", json!(text))
}
