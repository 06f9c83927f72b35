//! Carries what `first_time()` has answered over to the handlers that the game has now.
//!
//! A handler's own key is `MODULE.FUNCTION@TRIGGER/TARGET/ITEM/CHAPTER`, which keeps two handlers
//! of one name apart. It is the same handler after an update if two of the three stay: its module,
//! its name, and what it answers.

use std::collections::BTreeSet;

use super::renames::Renamer;
use crate::story::registry::NameKind;

/// The module, the function's name, and what it answers.
fn parts(key: &str) -> Option<[&str; 3]> {
    let (function, answers) = key.split_once('@')?;
    let (module, name) = function.rsplit_once('.')?;
    Some([module, name, answers])
}

fn function_of(key: &str) -> &str {
    key.split_once('@').map_or(key, |(function, _)| function)
}

pub fn carry_over(renamer: &Renamer, saved: &BTreeSet<String>) -> BTreeSet<String> {
    let handlers = &renamer.project.registry.first_times;
    let mut keys = BTreeSet::new();
    for key in saved {
        let was_a_handlers = renamer.earlier.contains(NameKind::FirstTime, key);
        match key.split_once('@') {
            Some((function, answers)) if was_a_handlers => {
                keys.insert(successor(renamer, &renamer.first_time(function), answers));
            }
            _ => {
                // Format 1 has a handler's key by its function alone, and a helper may have become
                // a handler.
                let key = renamer.first_time(key);
                if !was_a_handlers {
                    keys.extend(
                        handlers.iter().filter(|handler| function_of(handler) == key).cloned(),
                    );
                }
                keys.insert(key);
            }
        }
    }
    keys
}

/// The key of the handler that this one has become. With none, it may have become a helper.
fn successor(renamer: &Renamer, function: &str, answers: &str) -> String {
    let handlers = &renamer.project.registry.first_times;
    let wanted: Vec<_> = renamed_answers(renamer, answers)
        .into_iter()
        .map(|answers| format!("{function}@{answers}"))
        .collect();
    if let Some(key) = wanted.iter().find(|key| handlers.contains(key)) {
        return key.clone();
    }
    let namesakes = handlers.iter().filter(|key| function_of(key) == function).count();
    let is_alike = |new: &str, old: &str| match (parts(new), parts(old)) {
        (Some(new), Some(old)) if new[2] == old[2] => new[0] == old[0] || new[1] == old[1],
        _ => function_of(new) == function && namesakes == 1,
    };
    let mut newcomers =
        handlers.iter().filter(|key| !renamer.earlier.contains(NameKind::FirstTime, key));
    match newcomers.find(|new| wanted.iter().any(|old| is_alike(new, old))) {
        Some(key) => key.clone(),
        None if namesakes == 0 => function.to_owned(),
        None => format!("{function}@{answers}"),
    }
}

/// What a handler may answer now, with the target's old name last. A key does not say what kind of
/// thing that is.
fn renamed_answers(renamer: &Renamer, answers: &str) -> Vec<String> {
    let [trigger, target, item, chapter] = answers.split('/').collect::<Vec<_>>()[..] else {
        return vec![answers.to_owned()];
    };
    let (item, chapter) =
        (renamer.whole(NameKind::Item, item), renamer.whole(NameKind::Chapter, chapter));
    let kinds = [
        NameKind::Actor,
        NameKind::Item,
        NameKind::Scene,
        NameKind::Timer,
        NameKind::Chapter,
        NameKind::Option,
    ];
    let mut targets: Vec<_> = kinds.into_iter().map(|kind| renamer.whole(kind, target)).collect();
    if !renamer.project.registry.renames.is_empty() {
        let old_names = renamer.project.registry.renames.iter().map(|rename| &rename.old);
        for scene in renamer.project.content.scenes.keys().chain(old_names) {
            if renamer.earlier.contains(NameKind::Prop, &format!("{scene}.{target}")) {
                targets.push(renamer.in_scene(NameKind::Prop, scene, target));
            }
        }
    }
    targets.retain(|renamed| renamed != target);
    targets.push(target.to_owned());
    targets.iter().map(|target| format!("{trigger}/{target}/{item}/{chapter}")).collect()
}
