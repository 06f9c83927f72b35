//! Which options the open dialog menu offers.

use super::Story;
use super::host::Scripts;
use super::registry::MenuOption;
use super::step::Choice;
use super::trace::Fact;
use crate::content::problem::Problem;

/// The options of the innermost open menu that has any, each with its key. Empty menus are closed.
/// An option whose condition raises is left out and reported.
pub fn open_menu(
    scripts: &mut Scripts,
    story: &mut Story,
    problems: &mut Vec<Problem>,
) -> Vec<(String, Choice)> {
    let (project, known) = (scripts.project.clone(), problems.len());
    close_empty_menus(scripts, story, problems);
    let options =
        story.menus.last().and_then(|menu| project.registry.menus.get(menu)).into_iter().flatten();
    let choice = |option: &MenuOption| {
        (
            option.key.clone(),
            Choice { id: option.id.clone(), text: option.text.clone(), line: option.line.clone() },
        )
    };
    let offered =
        options.filter(|option| is_offered(scripts, story, option, problems)).map(choice).collect();
    let found = problems.split_off(known);
    problems.extend(crate::content::problem::in_order(found));
    offered
}

pub fn close_empty_menus(scripts: &mut Scripts, story: &mut Story, problems: &mut Vec<Problem>) {
    while story
        .menus
        .last()
        .cloned()
        .is_some_and(|menu| !has_options(scripts, story, &menu, problems))
    {
        story.menus.pop();
    }
}

fn has_options(
    scripts: &mut Scripts,
    story: &mut Story,
    menu: &str,
    problems: &mut Vec<Problem>,
) -> bool {
    let project = scripts.project.clone();
    let options = || project.registry.menus.get(menu).into_iter().flatten();
    // One that is always there settles it with no look at the story.
    options().any(|option| {
        !option.once && option.when.is_none() && !project.registry.menus.contains_key(&option.key)
    }) || options().any(|option| is_offered(scripts, story, option, problems))
}

pub fn is_offered(
    scripts: &mut Scripts,
    story: &mut Story,
    option: &MenuOption,
    problems: &mut Vec<Problem>,
) -> bool {
    if option.once {
        if let Some(trace) = &mut scripts.trace {
            trace.read(Fact::Chosen(option.key.clone()));
        }
    }
    let is_spent = option.once && story.chosen.contains(&option.key);
    !is_spent
        && scripts
            .holds(option.when, story)
            .map_err(|problem| problems.push(problem))
            .unwrap_or(false)
        && (!scripts.project.registry.menus.contains_key(&option.key)
            || has_options(scripts, story, &option.key, problems))
}
