//! Turns input into intents. Mouse, keys and gamepad all end in the same presses.

use glam::Vec2;

use super::input::{BINDINGS, Button, Input, Key, KeyCommand};
use super::menus::{MenuPage, slots};
use super::options::Setting;
use super::widget::{FocusState, Press, Widget, stops, under};
use super::{Intent, QUICK_SLOT, ShellRequest, Ui, UiData};
use crate::story::Target;

/// A key held for longer than this shows the hotspots until it is let go. A tap leaves them shown.
const HOLD_TICKS: u64 = 20;
/// The tilts at which the stick counts as a press in a menu, and as let go again.
const FLICK: [f32; 2] = [0.6, 0.35];

impl Ui {
    pub fn handle(&mut self, input: Input, screen: &UiData) -> Option<Intent> {
        let is_paused = self.is_paused();
        match input {
            Input::Point(pointer) => self.point_at(pointer),
            Input::Click(at, button) => return self.click(at, button, screen),
            Input::Finger(width) => {
                self.finger = width;
                self.restyle(screen.content);
            }
            Input::Key(key) => return self.key(key, false, screen),
            Input::Hold(key) => return self.key(key, true, screen),
            Input::Release(key) if !is_paused => {
                self.input_state.keys_down.retain(|(down, _)| *down != key);
                let is_long = |since| self.input_state.clock > since + HOLD_TICKS;
                self.debug_layers.labels &= self.options.command_of(key)
                    != Some(KeyCommand::Reveal)
                    || !self.input_state.revealed_at.is_some_and(is_long);
            }
            Input::Pad(button) => return self.command(button.command()?, true, screen),
            Input::Stick(tilt) => return self.tilt(tilt, screen),
            Input::Rest => {
                (self.input_state.keys_down, self.input_state.stick, self.needs_release_event) =
                    Default::default()
            }
            Input::Scroll(notches) => {
                self.widgets(screen);
                let view = self.view(screen);
                (view.first, view.follows_focus) =
                    (view.first.saturating_add_signed(notches as isize), false);
                self.widgets(screen);
            }
            Input::Release(_) | Input::FilmEnded => {}
        }
        None
    }

    fn click(&mut self, at: Vec2, button: Button, screen: &UiData) -> Option<Intent> {
        self.point_at(Some(at));
        if let Some((MenuPage::Options(_, waiting @ Some(_)), _)) = self.stack.last_mut() {
            *waiting = None;
            return None;
        }
        let press = under(&self.widgets(screen), at, self.painter.finger)
            .and_then(|widget| widget.press.clone());
        if !self.is_paused() && !matches!(press, Some(Press::Open(_))) {
            (
                self.input_state.uses_keys,
                self.input_state.scene.focus,
                self.input_state.menu.focus,
            ) = (false, None, None);
        }
        match press {
            _ if button == Button::Right && self.is_paused() => self.press(Press::Back, screen),
            Some(Press::Item(item)) if button == Button::Right => {
                self.input_state.held.take().is_none().then_some(Intent::Look(Target::Item(item)))
            }
            Some(_) if button == Button::Right => None,
            // The second half of a double click must not confirm what the first half asked about.
            Some(Press::Slot(_)) if button == Button::Double => None,
            Some(press) => self.press(press, screen),
            None if self.is_modal(screen) => None,
            // The second half of the double click that started a handler must not skip its first
            // line.
            None if screen.is_busy => (button != Button::Double).then_some(Intent::SkipLine),
            None if button == Button::Right && self.input_state.held.take().is_some() => None,
            None => Some(Intent::Click { at, button, item: self.input_state.held.take() }),
        }
    }

    fn press(&mut self, press: Press, screen: &UiData) -> Option<Intent> {
        match press {
            Press::Item(name) => match self.input_state.held.take() {
                None => self.input_state.held = Some(name),
                Some(held) => {
                    return Some(Intent::Use {
                        item: (held != name).then_some(held),
                        target: Target::Item(name),
                    });
                }
            },
            Press::Target(target) => {
                return Some(Intent::Use { target, item: self.input_state.held.take() });
            }
            Press::Intent(intent) => return Some(intent),
            Press::Open(page) => return self.open(page).map(Intent::Ask),
            Press::Turn(page) => {
                *self.stack.last_mut()? = (
                    page,
                    FocusState { focus: Some(Press::Row(Setting::Tabs)), ..FocusState::default() },
                )
            }
            Press::Back => drop(self.stack.pop_if(|(page, _)| *page != MenuPage::Title)),
            Press::ScrollTo(first) => {
                let view = self.view(screen);
                (view.first, view.follows_focus) = (first, false);
            }
            Press::Row(setting) => return self.press(Press::Adjust(setting, 1), screen),
            Press::Adjust(Setting::Tabs, by) => {
                let Some((MenuPage::Options(tab, _), _)) = self.stack.last() else { return None };
                return self.press(Press::Turn(MenuPage::Options(tab.beside(by), None)), screen);
            }
            Press::Adjust(setting, by) => {
                setting.adjust(by, &mut self.options, screen.content);
                return Some(Intent::Ask(ShellRequest::Options));
            }
            Press::ResetKeys => {
                self.options.keys.clear();
                return Some(Intent::Ask(ShellRequest::Options));
            }
            Press::Reveal => self.debug_layers.labels ^= true,
            Press::Bind(_) | Press::Slot(_) | Press::MoreHint => {
                match (&mut self.stack.last_mut()?.0, press) {
                    (MenuPage::Options(_, waiting), Press::Bind(binding)) => {
                        *waiting = Some(binding)
                    }
                    (MenuPage::Save(doomed), Press::Slot(name)) => {
                        let is_taken = self.slots.iter().any(|slot| slot.name == name);
                        if !is_taken || doomed.replace(name.clone()).as_ref() == Some(&name) {
                            self.stack.clear();
                            return Some(Intent::Ask(ShellRequest::Save(name)));
                        }
                    }
                    (MenuPage::Hint(asked), _) => *asked += 1,
                    _ => {}
                }
            }
            Press::Entry(_) | Press::Nothing => {}
        }
        None
    }

    fn key(&mut self, key: Key, is_held: bool, screen: &UiData) -> Option<Intent> {
        if let Some((MenuPage::Options(_, waiting), _)) = self.stack.last_mut()
            && let Some(binding) = waiting.take()
        {
            let is_refused = key.fixed_command().is_some()
                || (key.0 == "Esc" && binding.command != KeyCommand::Back);
            return (!is_refused)
                .then(|| self.options.bind(binding, key))
                .map(|()| Intent::Ask(ShellRequest::Options));
        }
        // In the menus these keep their usual meaning, so no choice of keys can lock a player out
        // of them.
        let is_for_menus = |command: KeyCommand| {
            command.direction().is_some()
                || matches!(command, KeyCommand::Confirm | KeyCommand::Back)
        };
        let usual = BINDINGS.iter().find(|binding| {
            self.is_paused() && binding.usual == key && is_for_menus(binding.command)
        });
        let command = usual.map(|binding| binding.command).or(self.options.command_of(key))?;
        if let Some(direction) = command.direction().filter(|_| !self.is_modal(screen)) {
            let is_down = self.input_state.keys_down.iter().any(|(down, _)| *down == key);
            if is_held && !is_down {
                self.input_state.keys_down.push((key, direction));
            }
            return (!is_held && !is_down).then_some(Intent::Step(direction));
        }
        self.command(command, false, screen)
    }

    fn tilt(&mut self, tilt: Vec2, screen: &UiData) -> Option<Intent> {
        if !self.is_paused() {
            self.input_state.stick = tilt;
        }
        let was_flicked = self.is_flicked;
        self.is_flicked = tilt.length() > FLICK[usize::from(was_flicked)];
        let command = match tilt.x.abs() > tilt.y.abs() {
            _ if was_flicked || !self.is_flicked || !self.is_modal(screen) => return None,
            true => [KeyCommand::Left, KeyCommand::Right][usize::from(tilt.x > 0.0)],
            false => [KeyCommand::Down, KeyCommand::Up][usize::from(tilt.y > 0.0)],
        };
        self.command(command, true, screen)
    }

    fn command(&mut self, command: KeyCommand, is_pad: bool, screen: &UiData) -> Option<Intent> {
        // Those that a player with a mouse would press leave the pointer as it is.
        self.is_pointing &= matches!(
            command,
            KeyCommand::Debug(_)
                | KeyCommand::Choose(_)
                | KeyCommand::Reveal
                | KeyCommand::QuickSave
                | KeyCommand::QuickLoad
        ) || (command == KeyCommand::Back && screen.is_busy);
        let is_playing = screen.menu.is_empty() && !screen.is_over;
        match command {
            KeyCommand::Debug(number) => {
                *[
                    &mut self.debug_layers.boundary,
                    &mut self.debug_layers.hotspots,
                    &mut self.debug_layers.geometry,
                    &mut self.debug_layers.blockout,
                ][usize::from(number) - 1] ^= self.has_debug_keys
            }
            KeyCommand::QuickSave => {
                return (!self.is_on_title())
                    .then(|| Intent::Ask(ShellRequest::Save(QUICK_SLOT.into())));
            }
            KeyCommand::QuickLoad => {
                return Some(Intent::Ask(ShellRequest::Load(QUICK_SLOT.into())));
            }
            KeyCommand::ReadAloud => {
                return self.press(Press::Adjust(Setting::SelfVoicing, 1), screen);
            }
            KeyCommand::Menu if self.is_paused() => {
                self.stack.truncate(usize::from(self.is_on_title()))
            }
            KeyCommand::Back if self.is_paused() => return self.press(Press::Back, screen),
            KeyCommand::Log if matches!(self.stack.last(), Some((MenuPage::Log, _))) => {
                return self.press(Press::Back, screen);
            }
            KeyCommand::Choose(_)
            | KeyCommand::Reveal
            | KeyCommand::Log
            | KeyCommand::Inventory
            | KeyCommand::Look
                if self.is_paused() => {}
            KeyCommand::Choose(index) => return Some(Intent::Choose(index)),
            KeyCommand::Reveal => {
                (self.debug_layers.labels, self.input_state.revealed_at) =
                    (!self.debug_layers.labels, Some(self.input_state.clock))
            }
            KeyCommand::Log => return self.press(Press::Open(MenuPage::Log), screen),
            KeyCommand::Back if screen.is_busy && is_playing => return Some(Intent::SkipAll),
            KeyCommand::Back if self.input_state.held.take().is_some() => {}
            KeyCommand::Back if screen.is_closeup && is_playing => {
                return Some(Intent::LeaveCloseup);
            }
            KeyCommand::Back if is_pad => self.input_state.scene.focus = None,
            KeyCommand::Back | KeyCommand::Menu => {
                return self.press(Press::Open(MenuPage::Pause), screen);
            }
            _ => {
                self.input_state.uses_keys |= !self.is_paused();
                if screen.is_busy && !self.is_modal(screen) {
                    return (command == KeyCommand::Confirm).then_some(Intent::SkipLine);
                }
                return self.navigate(command, screen);
            }
        }
        None
    }

    /// Moves the focus, or acts on what has it.
    fn navigate(&mut self, command: KeyCommand, screen: &UiData) -> Option<Intent> {
        let had_focus = self.is_paused() || self.view(screen).focus.is_some();
        let widgets = self.widgets(screen);
        let is_modal = self.is_modal(screen);
        let forwards = if self.painter.is_right_to_left && is_modal { -1 } else { 1 };
        let columns = if matches!(self.stack.last(), Some((MenuPage::Save(_) | MenuPage::Load, _)))
        {
            slots::COLUMNS as isize
        } else {
            1
        };
        let view = self.view(screen);
        let focus = view.focused(&widgets).and_then(|widget| widget.press.clone());
        match (command, focus) {
            // The first key only shows where the focus is.
            _ if is_modal && !had_focus => {}
            (KeyCommand::Confirm, Some(press)) => return self.press(press, screen),
            (KeyCommand::Look, Some(Press::Item(name))) => {
                return Some(Intent::Look(Target::Item(name)));
            }
            (KeyCommand::Look, Some(Press::Target(target))) => return Some(Intent::Look(target)),
            (KeyCommand::Left, Some(Press::Row(setting))) => {
                return self.press(Press::Adjust(setting, -forwards), screen);
            }
            (KeyCommand::Right, Some(Press::Row(setting))) => {
                return self.press(Press::Adjust(setting, forwards), screen);
            }
            (KeyCommand::Inventory, focus) if !is_modal => {
                jump(view, &widgets, !matches!(focus, Some(Press::Item(_))))
            }
            (KeyCommand::Up | KeyCommand::Down, _) if !is_modal => {
                jump(view, &widgets, command == KeyCommand::Down)
            }
            (KeyCommand::Next, _) | (KeyCommand::Confirm | KeyCommand::Look, None) => {
                view.step(&widgets, 1)
            }
            (KeyCommand::Previous, _) => view.step(&widgets, -1),
            (KeyCommand::Left, _) => view.step(&widgets, -forwards as isize),
            (KeyCommand::Right, _) => view.step(&widgets, forwards as isize),
            (KeyCommand::Up, Some(Press::Back)) => view.step(&widgets, -1),
            (KeyCommand::Up, _) => view.step(&widgets, -columns),
            (KeyCommand::Down, _) => view.step(&widgets, columns),
            _ => {}
        }
        None
    }
}

/// Takes the focus to the first item of the inventory, or to the first target of the scene.
fn jump(view: &mut FocusState, widgets: &[Widget], to_items: bool) {
    let first = stops(widgets).find(|press| matches!(press, Press::Item(_)) == to_items);
    (view.focus, view.follows_focus) = (first.cloned().or(view.focus.take()), true);
}
