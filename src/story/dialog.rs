//! Which options the open dialog menu offers.

use super::Story;
use super::host::Scripts;
use super::step::Choice;
use crate::content::problem::Problem;

/// The options of the innermost open menu that has any, each with its key. Empty menus are closed.
/// An option whose condition raises is left out and reported.
pub fn open_menu(scripts: &mut Scripts, story: &mut Story, problems: &mut Vec<Problem>) -> Vec<(String, Choice)> {
    while let Some(menu) = story.menus.last().cloned() {
        let options = offered(scripts, story, &menu, problems);
        if !options.is_empty() {
            return options;
        }
        story.menus.pop();
    }
    Vec::new()
}

fn offered(scripts: &mut Scripts, story: &mut Story, menu: &str, problems: &mut Vec<Problem>) -> Vec<(String, Choice)> {
    let book = scripts.book.clone();
    let mut options = Vec::new();
    for option in book.registry.menus.get(menu).into_iter().flatten() {
        let is_spent = option.once && story.chosen.contains(&option.key);
        if is_spent || !scripts.holds(option.when, story).map_err(|problem| problems.push(problem)).unwrap_or(false) {
            continue;
        }
        let is_empty_topic =
            book.registry.menus.contains_key(&option.key) && offered(scripts, story, &option.key, problems).is_empty();
        if !is_empty_topic {
            options.push((
                option.key.clone(),
                Choice { id: option.id.clone(), text: option.text.clone(), line: option.line.clone() },
            ));
        }
    }
    options
}
