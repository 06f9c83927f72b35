//! Tries the controls of a screen. Each is a choice, and so is whatever it is given.

use crate::content::problem::Problem;
use crate::content::widget::{Control, ControlRole};
use crate::story::context::{Caller, Exchange};
use crate::story::host::{HostCommand, Reply, Scripts};
use crate::story::registry::FunctionId;
use crate::story::screens::{self, Entry};
use crate::story::trace::TraceEntry;
use crate::story::{Event, Story, typing};

/// What the player did with a control.
#[derive(Clone, Debug)]
pub struct Press {
    #[cfg_attr(not(feature = "tools"), expect(dead_code, reason = "only the tools read it"))]
    pub screen: String,
    pub id: String,
    /// Its text, where that is plain.
    pub label: Option<String>,
    pub entry: Entry,
}

pub struct Presser<'a, 'b> {
    pub scripts: &'a mut Scripts,
    pub story: &'a mut Story,
    pub choices: &'a mut std::slice::Iter<'b, usize>,
}

impl Presser<'_, '_> {
    /// None if the choices lead to nothing that can be pressed. An error is the view's.
    pub fn press(&mut self, screen: &str) -> Result<Option<(Press, Event)>, Problem> {
        let project = self.scripts.project.clone();
        let view = project.registry.screens.get(screen).and_then(|screen| screen.view);
        let Some(view) = view.filter(|_| self.story.offers_screen(&project, screen)) else {
            return Ok(None);
        };
        let Some(control) = self.pick_control(view)? else { return Ok(None) };
        let entry = match &control.role {
            ControlRole::Button | ControlRole::Toggle(_) => Entry::Nothing,
            ControlRole::Slider(range) => {
                Entry::Number(range.value_at(self.pick(range.positions() as usize) as i64))
            }
            ControlRole::Field { answers: None } => Entry::Text(typing::marked_sample()),
            ControlRole::Field { answers: Some(answers) } => {
                let wrong = || {
                    "?".repeat(
                        1 + answers
                            .iter()
                            .filter(|answer| answer.starts_with('?'))
                            .map(String::len)
                            .max()
                            .unwrap_or(0),
                    )
                };
                Entry::Text(
                    answers.get(self.pick(answers.len() + 1)).cloned().unwrap_or_else(wrong),
                )
            }
            ControlRole::Draggable(_) => return Ok(None),
            ControlRole::Drop => match self.pick_control(view)? {
                Some(Control { id, role: ControlRole::Draggable(value), .. }) => {
                    Entry::Carried(id, value)
                }
                _ => return Ok(None),
            },
        };
        let event = screens::press(&project, &control, &entry).ok();
        Ok(event.map(|event| {
            (Press { screen: screen.to_owned(), id: control.id, label: control.hint, entry }, event)
        }))
    }

    fn pick(&mut self, count: usize) -> usize {
        self.story.note(TraceEntry::Choice(count));
        self.choices.next().map_or(0, |&index| index.min(count - 1))
    }

    fn pick_control(&mut self, function: FunctionId) -> Result<Option<Control>, Problem> {
        let Reply::Controls(count @ 1..) = self.ask(function, None)? else { return Ok(None) };
        let pick = self.pick(count);
        let Reply::Control(Some(control)) = self.ask(function, Some(pick))? else {
            return Ok(None);
        };
        Ok(Some(*control).filter(|control| control.is_enabled))
    }

    fn ask(&mut self, function: FunctionId, pick: Option<usize>) -> Result<Reply, Problem> {
        match self.scripts.run(
            &HostCommand::Controls { function, pick },
            self.story,
            Caller::View,
            &mut Exchange::default(),
        ) {
            Reply::Failed(problem) => Err(problem),
            reply => Ok(reply),
        }
    }
}
