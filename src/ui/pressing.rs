//! What a press of each widget does, whether it comes from a mouse, a key, a gamepad or a finger.

use glam::Vec2;

use super::arranging::Arrangement;
use super::command::{Command, MenuPage};
use super::data::{Intent, ShellRequest, UiData};
use super::input::BINDINGS;
use super::settings::NOTCHES;
use super::widget::{Part, Widget, under};
use super::{Device, Keyboard, Ui};
use crate::content::widget::{ControlCommand, ControlRole};
use crate::story::Target;
use crate::story::screens::Entry;

/// Radians that a model turns for each of the layout's pixels.
const TURN: f32 = 0.012;
/// So long after a first press, a second skips an opening.
const SKIP_TICKS: u64 = 240;

impl Ui {
    pub(super) fn turn(&self, way: Vec2) -> Vec2 {
        way * TURN / self.painter.unit
    }

    pub(super) fn under_grip<'a>(&self, all: &'a Arrangement, at: Vec2) -> Option<&'a Widget> {
        under(all.widgets.iter(), at, self.painter.finger)
    }

    /// `at` is where the pointer is, if it was the pointer.
    pub(super) fn press(
        &mut self,
        widget: &Widget,
        at: Option<Vec2>,
        all: &Arrangement,
        data: &UiData,
    ) -> Option<Intent> {
        let control = match &widget.part {
            Part::Target(target) => {
                return Some(Intent::Use {
                    target: target.clone(),
                    item: self.input_state.held.take(),
                });
            }
            &Part::ScrollEnd(way) => {
                self.scroll(widget.home?, all, data, |length| 0.8 * way * length);
                return None;
            }
            _ => widget.control()?,
        };
        let carried = self.input_state.carried.take();
        let entry = match &control.role {
            ControlRole::Button | ControlRole::Toggle(_) => Entry::Nothing,
            ControlRole::Slider(range) => Entry::Number(match at {
                Some(at) => widget.value_at(at)?,
                None => range.value_at(range.position()),
            }),
            ControlRole::Field { .. } if at.is_none() && self.device != Device::Pad => {
                return self.submit(widget, all, data);
            }
            ControlRole::Field { .. } => {
                self.input_state.keyboard = None;
                self.focus_state(data).set(Some(widget));
                self.open_keyboard(widget);
                return None;
            }
            ControlRole::Draggable(_) => {
                self.input_state.carried =
                    Some(widget.key.clone()).filter(|key| Some(key) != carried.as_ref());
                let drop =
                    all.stops().into_iter().find(|other| other.role() == Some(&ControlRole::Drop));
                self.focus_state(data).set(drop.filter(|_| at.is_none()));
                return None;
            }
            ControlRole::Drop => {
                let source = all
                    .widget(&carried?)
                    .filter(|source| source.pane() == widget.pane())?
                    .control()?;
                let ControlRole::Draggable(value) = &source.role else { return None };
                Entry::Carried(source.id.clone(), value.clone())
            }
        };
        self.enter(widget, entry, all, data)
    }

    /// Gives a control what the player has entered.
    pub(super) fn enter(
        &mut self,
        widget: &Widget,
        entry: Entry,
        all: &Arrangement,
        data: &UiData,
    ) -> Option<Intent> {
        let Part::Control(node) = &widget.part else { return None };
        self.motion.press(&widget.key);
        self.sounds.extend(node.style.sound.clone());
        let control = node.control.as_ref()?;
        if let Some(ControlCommand::Action { .. }) = control.command {
            return Some(Intent::Press {
                screen: all.panes[widget.pane()?].pane.key.clone(),
                id: control.id.clone(),
                entry,
            });
        }
        match (widget.command()?, entry) {
            (Command::Answer, Entry::Text(text)) => Some(Intent::Type(text)),
            (Command::Volume(setting), Entry::Number(level)) => {
                setting.adjust(-NOTCHES, &mut self.options, data.content);
                self.obey(Command::Adjust(setting, level as i32), all, data)
            }
            (command, _) => self.obey(command, all, data),
        }
    }

    /// A keyboard comes up on screen for those who have no other.
    pub(super) fn open_keyboard(&mut self, field: &Widget) {
        let is_touched =
            self.device == Device::Pointer && self.finger > 0 && !self.has_system_keyboard;
        if self.device == Device::Pad || is_touched {
            self.input_state.keyboard =
                Some(Keyboard { field: field.key.clone(), ..Keyboard::default() });
        }
    }

    pub(super) fn submit(
        &mut self,
        field: &Widget,
        all: &Arrangement,
        data: &UiData,
    ) -> Option<Intent> {
        let text = self.input_state.drafts.remove(&field.key).unwrap_or_default().text();
        self.input_state.keyboard = None;
        self.enter(field, Entry::Text(text), all, data)
    }

    /// `by` is given the length that is in view.
    pub(super) fn scroll(
        &mut self,
        (pane, index): (usize, usize),
        all: &Arrangement,
        data: &UiData,
        by: impl Fn(f32) -> f32,
    ) -> bool {
        let (pane, placed) = (&all.panes[pane], &all.panes[pane].layout.boxes[index]);
        let (key, before) = &pane.scrolls[&index];
        let after = (before + by(placed.rect.size()[placed.axis()]))
            .clamp(placed.travel[0], placed.travel[1]);
        self.scrolled.insert(key.clone(), after);
        self.focus_state(data).follows_focus = false;
        after != *before
    }

    pub(super) fn obey(
        &mut self,
        command: Command,
        all: &Arrangement,
        data: &UiData,
    ) -> Option<Intent> {
        let request = match command {
            Command::Open(name) => self.open(MenuPage::named(&name)?)?,
            Command::NewGame => ShellRequest::NewGame,
            Command::Title => ShellRequest::Title,
            Command::Quit => ShellRequest::Quit,
            Command::Load(slot) => ShellRequest::Load(slot),
            Command::Adjust(setting, by) => {
                setting.adjust(by, &mut self.options, data.content);
                ShellRequest::Options
            }
            Command::ResetKeys => {
                self.options.keys.clear();
                ShellRequest::Options
            }
            Command::Save(_) | Command::Tab(_) | Command::Bind(_) | Command::MoreHint => {
                self.obey_on_page(command)?
            }
            Command::Letter(_) | Command::Shift | Command::Erase | Command::Done => {
                return self.obey_keyboard(command, all, data);
            }
            _ => return self.obey_in_play(command, data),
        };
        Some(Intent::Ask(request))
    }

    fn obey_on_page(&mut self, command: Command) -> Option<ShellRequest> {
        match (&mut self.stack.last_mut()?.0, command) {
            (MenuPage::Options(open, _), Command::Tab(tab)) => *open = tab,
            (MenuPage::Options(_, waiting), Command::Bind(name)) => {
                *waiting = BINDINGS.iter().find(|binding| binding.name == name)
            }
            (MenuPage::Save(doomed), Command::Save(name)) => {
                let is_taken = self.slots.iter().any(|slot| slot.name == name);
                if !is_taken || doomed.replace(name.clone()).as_ref() == Some(&name) {
                    self.stack.clear();
                    return Some(ShellRequest::Save(name));
                }
            }
            (MenuPage::Hint(asked), Command::MoreHint) => *asked += 1,
            _ => {}
        }
        None
    }

    fn obey_keyboard(
        &mut self,
        command: Command,
        all: &Arrangement,
        data: &UiData,
    ) -> Option<Intent> {
        let field = self.field(all, data)?;
        let draft = self.input_state.drafts.entry(field.key.clone()).or_default();
        match command {
            Command::Letter(letter) => draft.insert(&letter.to_string()),
            Command::Erase => _ = draft.edit("Backspace"),
            Command::Shift => self.input_state.keyboard.as_mut()?.has_capitals ^= true,
            _ => return self.submit(field, all, data),
        }
        None
    }

    fn obey_in_play(&mut self, command: Command, data: &UiData) -> Option<Intent> {
        match command {
            Command::Back if self.is_paused() => {
                _ = self.stack.pop_if(|(page, _)| *page != MenuPage::Title)
            }
            Command::Back => return Some(Intent::Back),
            Command::Item(name) => {
                let Some(held) = self.input_state.held.take() else {
                    self.input_state.held = Some(name);
                    return None;
                };
                return Some(Intent::Use {
                    item: (held != name).then_some(held),
                    target: Target::Item(name),
                });
            }
            Command::Inventory => {
                self.is_inventory_open = Some(!self.is_inventory_open.unwrap_or(!data.is_closeup))
            }
            Command::Choose(index) => return Some(Intent::Choose(index)),
            Command::Verb(index) => {
                let menu = self.input_state.verbs.take()?;
                return Some(Intent::Act(menu.verbs.get(index)?.0, menu.target));
            }
            Command::Reveal => self.debug_layers.labels ^= true,
            Command::Rewind => return Some(Intent::Rewind),
            Command::Skip => {
                let clock = self.motion.clock;
                let is_warned =
                    self.skip_warned_at.take().is_some_and(|since| clock < since + SKIP_TICKS);
                if is_warned || !data.is_opening {
                    self.notice.take_if(|_| is_warned);
                    return Some(Intent::SkipAll);
                }
                self.notice = Some((
                    self.painter.words.menu("Press again to skip the opening.").into(),
                    SKIP_TICKS as u32,
                ));
                self.skip_warned_at = Some(clock);
            }
            _ => {}
        }
        None
    }
}
