//! Which of a game's screens are up, and what the player's use of a control means for the story.

use super::event::Event;
use super::project::Project;
use super::registry::Placement;
use super::tracked::Story;
use super::typing;
use crate::content::Value;
use crate::content::problem::unknown;
use crate::content::widget::{Control, ControlCommand, ControlRole};

/// The two actions that every screen has. The engine does them, and then runs any handler.
const OPEN: &str = "(open)";
const CLOSE: &str = "(close)";

/// What the player gives a control.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Nothing,
    Number(i64),
    Text(String),
    /// What has been carried to it: the id of that control, and its value.
    Carried(String, Value),
}

impl Story {
    pub fn is_screen_open(&self, project: &Project, id: &str) -> bool {
        match project.registry.screens.get(id) {
            None => false,
            Some(screen) if screen.placement == Placement::Modal => {
                self.open_screens().iter().any(|open| open == id)
            }
            Some(screen) => self.is_screen_switched(id) != screen.starts_shown,
        }
    }

    pub fn set_screen(&mut self, project: &Project, id: &str, is_open: bool) -> Result<(), String> {
        let screens = &project.registry.screens;
        let screen = screens.get(id).ok_or_else(|| unknown("screen", id, screens.keys()))?;
        if screen.placement != Placement::Modal {
            self.switch_screen(id, is_open != screen.starts_shown);
            return Ok(());
        }
        let mut open = self.open_screens().to_vec();
        open.retain(|other| other != id);
        open.extend(is_open.then(|| id.to_owned()));
        self.set_open_screens(open, is_open || self.is_screen_over_dialog());
        Ok(())
    }

    /// The modal screen that has the player's input, if one has.
    pub fn top_screen(&self) -> Option<&String> {
        self.open_screens()
            .last()
            .filter(|_| self.menus().is_empty() || self.is_screen_over_dialog())
            .filter(|_| self.conversation().is_none())
    }

    /// The key of the conversation's menu, else of the dialog's innermost.
    pub fn menu_key(&self) -> Option<&String> {
        self.conversation().map(|held| &held.menu).or(self.menus().last())
    }

    /// Whether a dialog or a modal screen keeps the player from the scene.
    pub fn is_held_by_menu(&self) -> bool {
        self.menu_key().is_some() || !self.open_screens().is_empty()
    }

    /// Whether the player can use a screen's controls, once no handler runs.
    pub fn offers_screen(&self, project: &Project, id: &str) -> bool {
        match project.registry.screens.get(id).map(|screen| &screen.placement) {
            None => false,
            Some(Placement::Modal) => self.top_screen().is_some_and(|top| top == id),
            Some(Placement::Hud) => self.is_screen_open(project, id),
            Some(place) => {
                place.is_in(&project.content, self.scene(), self.shot())
                    && self.is_screen_open(project, id)
            }
        }
    }

    /// Does what an action means to the engine, before its handler runs.
    pub(super) fn begin_press(&mut self, project: &Project, action: &str) {
        if let Some((screen, own @ (OPEN | CLOSE))) = action.split_once('.') {
            // A save may name a screen that has gone.
            self.set_screen(project, screen, own == OPEN).ok();
        }
    }
}

pub fn closing(screen: &str) -> Event {
    Event::Press { action: format!("{screen}.{CLOSE}"), arguments: Vec::new() }
}

/// The error says what the control takes instead.
pub fn press(project: &Project, control: &Control, entry: &Entry) -> Result<Event, String> {
    let id = &control.id;
    let Some(ControlCommand::Action { name, arguments }) = &control.command else {
        return Err(format!("`{id}` has no action of the game's"));
    };
    let last = match (&control.role, entry) {
        (ControlRole::Button | ControlRole::Toggle(_), Entry::Nothing) => None,
        (&ControlRole::Slider(range), &Entry::Number(number))
            if (0..range.positions()).any(|position| range.value_at(position) == number) =>
        {
            Some(Value::Int(number))
        }
        (ControlRole::Field { answers: None }, Entry::Text(text))
            if !typing::tidied(text).is_empty() =>
        {
            Some(Value::Text(typing::tidied(text)))
        }
        (ControlRole::Field { answers: Some(answers) }, Entry::Text(text)) => {
            let words = &project.content.locale.translations;
            Some(match typing::find_answer(&typing::tidied(text), answers.iter(), words) {
                Some(index) => Value::Text(answers[index].clone()),
                None => Value::List(vec![Value::Text("none".into())]),
            })
        }
        (ControlRole::Drop, Entry::Carried(_, value)) => Some(value.clone()),
        (ControlRole::Slider(range), _) => {
            return Err(format!(
                "`{id}` takes a number from {} to {}, in steps of {}",
                range.low, range.high, range.step
            ));
        }
        (ControlRole::Field { .. }, _) => {
            return Err(format!("`{id}` takes a text that is not blank"));
        }
        (ControlRole::Drop, _) => {
            return Err(format!("`{id}` takes something that is dragged to it"));
        }
        _ => return Err(format!("`{id}` is only pressed")),
    };
    Ok(Event::Press {
        action: name.clone(),
        arguments: arguments.iter().cloned().chain(last).collect(),
    })
}
