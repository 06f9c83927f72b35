//! Names the handlers, options, items and endings that no search has come to.

use std::collections::BTreeSet;

use crate::content::problem::{Problem, in_order};
use crate::solver::model::Observation;
use crate::story::Project;
use crate::story::conversation::{LOST_MENU, is_yarns};
use crate::tools::survey::Use;

pub fn find(
    uses: Vec<Use>,
    Project { content, registry, .. }: &Project,
    observations: &BTreeSet<Observation>,
) -> Vec<Problem> {
    // A fallback is there for whatever may come, so one that nothing needs is no fault.
    let own = registry.bindings.iter();
    let own = own.filter(|binding| binding.target.is_some() || !binding.trigger.is_verb());
    let handlers =
        own.filter(|binding| !observations.contains(&Observation::Handler(binding.function)));
    let mut problems: Vec<_> = handlers
        .map(|binding| {
            binding.source.problem(format!(
                "nobody can reach this handler{}",
                binding
                    .target
                    .as_ref()
                    .map(|target| format!(" for `{target}`"))
                    .unwrap_or_default()
            ))
        })
        .collect();
    let options = registry
        .menus
        .iter()
        .filter(|(menu, _)| *menu != LOST_MENU)
        .flat_map(|(_, options)| options)
        .filter(|option| !observations.contains(&Observation::Option(option.key.clone())));
    problems.extend(options.map(|option| {
        let name = if is_yarns(&option.key) { &option.text } else { &option.key };
        option.source.problem(format!("nobody can choose the option `{name}`"))
    }));
    let given = |item: &&String| {
        observations.contains(&Observation::Item((*item).clone()))
            || content
                .chapters
                .first()
                .and_then(|first| first.inventory.as_ref())
                .is_some_and(|items| items.contains(item))
    };
    problems.extend(
        content.items.keys().filter(|item| !given(item)).map(|item| {
            Problem::in_file("items.toml", format!("nobody can get the item `{item}`"))
        }),
    );
    let endings = uses.into_iter().filter(|used| used.kind == "ending");
    problems.extend(
        endings
            .filter(|used| {
                ![Observation::Ending, Observation::Loss]
                    .iter()
                    .any(|kind| observations.contains(&kind(used.name.clone())))
            })
            .map(|used| {
                Problem::at(
                    used.file,
                    used.line,
                    format!("nobody can reach the ending `{}`", used.name),
                )
            }),
    );
    in_order(problems)
}
