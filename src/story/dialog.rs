//! Which options the open dialog menu offers.

use super::conversation::{Conversation, LOST_MENU};
use super::host::Scripts;
use super::registry::MenuOption;
use super::step::Choice;
use super::tracked::Story;
use crate::content::problem::{Problem, in_order};

/// The options of the innermost open menu that has any, each with its key. Empty menus are closed.
/// An option whose condition raises is left out and reported.
pub fn open_menu(
    scripts: &mut Scripts,
    story: &mut Story,
    problems: &mut Vec<Problem>,
) -> Vec<(String, Choice)> {
    let (project, mut found) = (scripts.project.clone(), Vec::new());
    close_empty_menus(scripts, story, &mut found);
    let menu = story.menu_key().filter(|_| story.top_screen().is_none());
    let options = menu.and_then(|menu| project.registry.menus.get(menu));
    let mut offered = Vec::new();
    for option in options.into_iter().flatten() {
        if is_offered(scripts, story, option, &mut found) {
            let worded = option.choice.map(|function| scripts.choice(function, story));
            let worded =
                worded.and_then(|worded| worded.map_err(|problem| found.push(problem)).ok());
            offered.push((option.key.clone(), worded.unwrap_or_else(|| choice_of(option))));
        }
    }
    problems.extend(in_order(found));
    offered
}

pub fn choice_of(option: &MenuOption) -> Choice {
    Choice {
        id: option.id.clone(),
        text: option.text.clone(),
        line: option.line.clone(),
        ..Choice::default()
    }
}

pub fn close_empty_menus(scripts: &mut Scripts, story: &mut Story, problems: &mut Vec<Problem>) {
    if let Some(held) = story.conversation().cloned() {
        if !has_options(scripts, story, &held.menu, problems) {
            story.set_conversation(Some(Conversation { menu: LOST_MENU.to_owned(), ..held }));
        }
        return;
    }
    let mut menus = story.menus().to_vec();
    while let Some(innermost) = menus.pop() {
        if has_options(scripts, story, &innermost, problems) {
            break;
        }
        story.set_menus(menus.clone());
    }
}

fn has_options(
    scripts: &mut Scripts,
    story: &mut Story,
    menu: &str,
    problems: &mut Vec<Problem>,
) -> bool {
    let project = scripts.project.clone();
    let Some(options) = project.registry.menus.get(menu) else { return false };
    // One that is always there settles it with no look at the story.
    let is_always_there = |option: &MenuOption| {
        !option.once && option.when.is_none() && !project.registry.menus.contains_key(&option.key)
    };
    options.iter().any(is_always_there)
        || options.iter().any(|option| is_offered(scripts, story, option, problems))
}

pub fn is_offered(
    scripts: &mut Scripts,
    story: &mut Story,
    option: &MenuOption,
    problems: &mut Vec<Problem>,
) -> bool {
    if option.once && story.was_chosen(&option.key) {
        return false;
    }
    let holds = scripts.holds(option.when, story).unwrap_or_else(|problem| {
        problems.push(problem);
        false
    });
    let is_topic = scripts.project.registry.menus.contains_key(&option.key);
    holds && (!is_topic || has_options(scripts, story, &option.key, problems))
}
