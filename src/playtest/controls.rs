//! Finds the control that a playtest names, and the move that using it is.

use crate::content::problem::unknown;
use crate::content::widget::{Control, ControlRole};
use crate::game::{Game, PlayerMove};
use crate::story::screens::Entry;

/// By its id, perhaps after its screen's and a dot. Gives it with that screen's id.
fn find(game: &mut Game, name: &str) -> Result<(String, Control), String> {
    let controls = game.controls();
    let with_screen =
        controls.iter().find(|(screen, control)| format!("{screen}.{}", control.id) == name);
    let mut found = controls.iter().filter(|(_, control)| control.id == name);
    match found.next().or(with_screen) {
        Some((screen, _)) if found.any(|(other, _)| other != screen) => {
            Err(format!("several screens have a control `{name}`; write it as `{screen}.{name}`"))
        }
        Some(found) => Ok(found.clone()),
        None => {
            let ids = on_screen(game)
                .into_iter()
                .chain(controls.into_iter().map(|(_, control)| control.id));
            Err(unknown("enabled control", name, std::collections::BTreeSet::from_iter(ids)))
        }
    }
}

fn entering(
    game: &mut Game,
    (screen, Control { id, .. }): (String, Control),
    entry: Entry,
) -> Result<PlayerMove, String> {
    game.event_for_press(&screen, &id, &entry)?;
    Ok(PlayerMove::Press { screen, id, entry })
}

/// The ids of all that the player could use, on the engine's screens too.
fn on_screen(game: &mut Game) -> Vec<String> {
    let project = game.project().clone();
    let screen = game.screen(&project.content);
    game.ui.controls(&screen).into_iter().map(|(id, _)| id).collect()
}

/// None if it is on one of the engine's screens.
pub fn press(
    game: &mut Game,
    name: &str,
    number: Option<i64>,
) -> Result<Option<PlayerMove>, String> {
    let is_paused = game.ui.is_paused();
    match find(game, name) {
        Ok(control) if !is_paused => {
            entering(game, control, number.map_or(Entry::Nothing, Entry::Number)).map(Some)
        }
        _ if number.is_none() && on_screen(game).iter().any(|id| id == name) => Ok(None),
        Ok(_) => Err("the pause menu is open; close it with `key Esc`".into()),
        Err(cause) => Err(cause),
    }
}

pub fn drag(game: &mut Game, from: &str, to: &str) -> Result<PlayerMove, String> {
    let ((screen, source), drop) = (find(game, from)?, find(game, to)?);
    match source.role {
        ControlRole::Draggable(value) if screen == drop.0 => {
            entering(game, drop, Entry::Carried(source.id, value))
        }
        _ => Err(format!("`{from}` is no `draggable` of the screen `{}`", drop.0)),
    }
}

/// With no field named, it answers the question, or else types in the first field.
pub fn typing(game: &mut Game, text: &str, field: Option<&str>) -> Result<PlayerMove, String> {
    let field = match field {
        Some(name) => find(game, name)?,
        None if game.question().is_some() => {
            let answer =
                Some(PlayerMove::Type(text.to_owned())).filter(|answer| game.allows(answer));
            return answer.ok_or("this question takes a text that is not blank".into());
        }
        None => {
            let first = game
                .controls()
                .into_iter()
                .find(|(_, control)| matches!(control.role, ControlRole::Field { .. }));
            first.ok_or("there is no question or field to type in")?
        }
    };
    entering(game, field, Entry::Text(text.to_owned()))
}
