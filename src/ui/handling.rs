//! Turns input into intents. Mouse, keys and gamepad all end in the same presses.

use glam::Vec2;

use super::input::{BINDINGS, Button, Command, Input, Key};
use super::menus::settings::Setting;
use super::menus::{Page, slots};
use super::widget::{Press, View, Widget, stops, under};
use super::{Errand, Intent, QUICK_SLOT, Screen, Ui};
use crate::story::Target;

/// A key held for longer than this shows the hotspots until it is let go. A tap leaves them shown.
const HOLD_TICKS: u64 = 20;
/// The tilts at which the stick counts as a press in a menu, and as let go again.
const FLICK: [f32; 2] = [0.6, 0.35];

impl Ui {
    pub fn handle(&mut self, input: Input, screen: &Screen) -> Option<Intent> {
        let is_paused = self.is_paused();
        match input {
            Input::Point(pointer) => self.point_at(pointer),
            Input::Click(at, button) => return self.click(at, button, screen),
            Input::Key(key) => return self.key(key, false, screen),
            Input::Hold(key) => return self.key(key, true, screen),
            Input::Release(key) if !is_paused => {
                self.hand.keys_down.retain(|(down, _)| *down != key);
                let is_long = |since| self.hand.clock > since + HOLD_TICKS;
                self.reveals.labels &= self.options.command_of(key) != Some(Command::Reveal)
                    || !self.hand.revealed_at.is_some_and(is_long);
            }
            Input::Pad(button) => return self.command(button.command()?, true, screen),
            Input::Stick(tilt) => return self.tilt(tilt, screen),
            Input::Rest => {
                (self.hand.keys_down, self.hand.stick, self.owes_rest) = Default::default()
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

    fn click(&mut self, at: Vec2, button: Button, screen: &Screen) -> Option<Intent> {
        self.point_at(Some(at));
        if let Some((Page::Options(_, waiting @ Some(_)), _)) = self.stack.last_mut() {
            *waiting = None;
            return None;
        }
        let press = under(&self.widgets(screen), at).and_then(|widget| widget.press.clone());
        if !self.is_paused() && !matches!(press, Some(Press::Open(_))) {
            (self.hand.uses_keys, self.hand.scene.focus, self.hand.menu.focus) =
                (false, None, None);
        }
        match press {
            _ if button == Button::Right && self.is_paused() => self.press(Press::Back, screen),
            Some(Press::Item(item)) if button == Button::Right => {
                self.hand.held.take().is_none().then_some(Intent::Look(Target::Item(item)))
            }
            Some(_) if button == Button::Right => None,
            // The second half of a double click must not confirm what the first half asked about.
            Some(Press::Slot(_)) if button == Button::Double => None,
            Some(press) => self.press(press, screen),
            None if self.is_modal(screen) => None,
            // The second half of the double click that started a handler must not skip its first line.
            None if screen.is_busy => (button != Button::Double).then_some(Intent::SkipLine),
            None if button == Button::Right && self.hand.held.take().is_some() => None,
            None => Some(Intent::Click { at, button, item: self.hand.held.take() }),
        }
    }

    fn press(&mut self, press: Press, screen: &Screen) -> Option<Intent> {
        match press {
            Press::Item(name) => match self.hand.held.take() {
                None => self.hand.held = Some(name),
                Some(held) => {
                    return Some(Intent::Use {
                        item: (held != name).then_some(held),
                        target: Target::Item(name),
                    });
                }
            },
            Press::Target(target) => {
                return Some(Intent::Use { target, item: self.hand.held.take() });
            }
            Press::Intent(intent) => return Some(intent),
            Press::Open(page) => return self.open(page).map(Intent::Ask),
            Press::Turn(page) => {
                *self.stack.last_mut()? =
                    (page, View { focus: Some(Press::Row(Setting::Tabs)), ..View::default() })
            }
            Press::Back => drop(self.stack.pop_if(|(page, _)| *page != Page::Title)),
            Press::ScrollTo(first) => {
                let view = self.view(screen);
                (view.first, view.follows_focus) = (first, false);
            }
            Press::Row(setting) => return self.press(Press::Adjust(setting, 1), screen),
            Press::Adjust(Setting::Tabs, by) => {
                let Some((Page::Options(tab, _), _)) = self.stack.last() else { return None };
                return self.press(Press::Turn(Page::Options(tab.beside(by), None)), screen);
            }
            Press::Adjust(setting, by) => {
                setting.adjust(by, &mut self.options, screen.content);
                return Some(Intent::Ask(Errand::Options));
            }
            Press::ResetKeys => {
                self.options.keys.clear();
                return Some(Intent::Ask(Errand::Options));
            }
            Press::Reveal => self.reveals.labels ^= true,
            Press::Bind(_) | Press::Slot(_) | Press::MoreHint => {
                match (&mut self.stack.last_mut()?.0, press) {
                    (Page::Options(_, waiting), Press::Bind(binding)) => *waiting = Some(binding),
                    (Page::Save(doomed), Press::Slot(name)) => {
                        let is_taken = self.slots.iter().any(|slot| slot.name == name);
                        if !is_taken || doomed.replace(name.clone()).as_ref() == Some(&name) {
                            self.stack.clear();
                            return Some(Intent::Ask(Errand::Save(name)));
                        }
                    }
                    (Page::Hint(asked), _) => *asked += 1,
                    _ => {}
                }
            }
            Press::Entry(_) | Press::Nothing => {}
        }
        None
    }

    fn key(&mut self, key: Key, is_held: bool, screen: &Screen) -> Option<Intent> {
        if let Some((Page::Options(_, waiting), _)) = self.stack.last_mut()
            && let Some(binding) = waiting.take()
        {
            let is_refused = key.fixed_command().is_some()
                || (key.0 == "Esc" && binding.command != Command::Back);
            return (!is_refused)
                .then(|| self.options.bind(binding, key))
                .map(|()| Intent::Ask(Errand::Options));
        }
        // In the menus these keep their usual meaning, so no choice of keys can lock a player out of them.
        let is_for_menus = |command: Command| {
            command.direction().is_some() || matches!(command, Command::Confirm | Command::Back)
        };
        let usual = BINDINGS.iter().find(|binding| {
            self.is_paused() && binding.usual == key && is_for_menus(binding.command)
        });
        let command = usual.map(|binding| binding.command).or(self.options.command_of(key))?;
        if let Some(direction) = command.direction().filter(|_| !self.is_modal(screen)) {
            let is_down = self.hand.keys_down.iter().any(|(down, _)| *down == key);
            self.hand.keys_down.extend((is_held && !is_down).then_some((key, direction)));
            return (!is_held && !is_down).then_some(Intent::Step(direction));
        }
        self.command(command, false, screen)
    }

    fn tilt(&mut self, tilt: Vec2, screen: &Screen) -> Option<Intent> {
        if !self.is_paused() {
            self.hand.stick = tilt;
        }
        let was_flicked = self.is_flicked;
        self.is_flicked = tilt.length() > FLICK[usize::from(was_flicked)];
        let command = match tilt.x.abs() > tilt.y.abs() {
            _ if was_flicked || !self.is_flicked || !self.is_modal(screen) => return None,
            true => [Command::Left, Command::Right][usize::from(tilt.x > 0.0)],
            false => [Command::Down, Command::Up][usize::from(tilt.y > 0.0)],
        };
        self.command(command, true, screen)
    }

    fn command(&mut self, command: Command, is_pad: bool, screen: &Screen) -> Option<Intent> {
        // Those that a player with a mouse would press leave the pointer as it is.
        self.is_pointing &= matches!(
            command,
            Command::Debug(_)
                | Command::Choose(_)
                | Command::Reveal
                | Command::QuickSave
                | Command::QuickLoad
        ) || (command == Command::Back && screen.is_busy);
        let is_playing = screen.menu.is_empty() && !screen.is_over;
        match command {
            Command::Debug(number) => {
                *[
                    &mut self.reveals.boundary,
                    &mut self.reveals.hotspots,
                    &mut self.reveals.geometry,
                    &mut self.reveals.blockout,
                ][usize::from(number) - 1] ^= self.has_debug_keys
            }
            Command::QuickSave => {
                return (!self.is_on_title()).then(|| Intent::Ask(Errand::Save(QUICK_SLOT.into())));
            }
            Command::QuickLoad => return Some(Intent::Ask(Errand::Load(QUICK_SLOT.into()))),
            Command::ReadAloud => {
                return self.press(Press::Adjust(Setting::SelfVoicing, 1), screen);
            }
            Command::Menu if self.is_paused() => {
                self.stack.truncate(usize::from(self.is_on_title()))
            }
            Command::Back if self.is_paused() => return self.press(Press::Back, screen),
            Command::Log if matches!(self.stack.last(), Some((Page::Log, _))) => {
                return self.press(Press::Back, screen);
            }
            Command::Choose(_)
            | Command::Reveal
            | Command::Log
            | Command::Inventory
            | Command::Look
                if self.is_paused() => {}
            Command::Choose(index) => return Some(Intent::Choose(index)),
            Command::Reveal => {
                (self.reveals.labels, self.hand.revealed_at) =
                    (!self.reveals.labels, Some(self.hand.clock))
            }
            Command::Log => return self.press(Press::Open(Page::Log), screen),
            Command::Back if screen.is_busy && is_playing => return Some(Intent::SkipAll),
            Command::Back if self.hand.held.take().is_some() => {}
            Command::Back if screen.is_closeup && is_playing => return Some(Intent::LeaveCloseup),
            Command::Back if is_pad => self.hand.scene.focus = None,
            Command::Back | Command::Menu => return self.press(Press::Open(Page::Pause), screen),
            _ => {
                self.hand.uses_keys |= !self.is_paused();
                if screen.is_busy && !self.is_modal(screen) {
                    return (command == Command::Confirm).then_some(Intent::SkipLine);
                }
                return self.navigate(command, screen);
            }
        }
        None
    }

    /// Moves the focus, or acts on what has it.
    fn navigate(&mut self, command: Command, screen: &Screen) -> Option<Intent> {
        let had_focus = self.is_paused() || self.view(screen).focus.is_some();
        let widgets = self.widgets(screen);
        let is_modal = self.is_modal(screen);
        let forwards = if self.painter.is_right_to_left && is_modal { -1 } else { 1 };
        let columns = if matches!(self.stack.last(), Some((Page::Save(_) | Page::Load, _))) {
            slots::COLUMNS as isize
        } else {
            1
        };
        let view = self.view(screen);
        let focus = view.focused(&widgets).and_then(|widget| widget.press.clone());
        match (command, focus) {
            // The first key only shows where the focus is.
            _ if is_modal && !had_focus => {}
            (Command::Confirm, Some(press)) => return self.press(press, screen),
            (Command::Look, Some(Press::Item(name))) => {
                return Some(Intent::Look(Target::Item(name)));
            }
            (Command::Look, Some(Press::Target(target))) => return Some(Intent::Look(target)),
            (Command::Left, Some(Press::Row(setting))) => {
                return self.press(Press::Adjust(setting, -forwards), screen);
            }
            (Command::Right, Some(Press::Row(setting))) => {
                return self.press(Press::Adjust(setting, forwards), screen);
            }
            (Command::Inventory, focus) if !is_modal => {
                jump(view, &widgets, !matches!(focus, Some(Press::Item(_))))
            }
            (Command::Up | Command::Down, _) if !is_modal => {
                jump(view, &widgets, command == Command::Down)
            }
            (Command::Next, _) | (Command::Confirm | Command::Look, None) => view.step(&widgets, 1),
            (Command::Previous, _) => view.step(&widgets, -1),
            (Command::Left, _) => view.step(&widgets, -forwards as isize),
            (Command::Right, _) => view.step(&widgets, forwards as isize),
            (Command::Up, Some(Press::Back)) => view.step(&widgets, -1),
            (Command::Up, _) => view.step(&widgets, -columns),
            (Command::Down, _) => view.step(&widgets, columns),
            _ => {}
        }
        None
    }
}

/// Takes the focus to the first item of the inventory, or to the first target of the scene.
fn jump(view: &mut View, widgets: &[Widget], to_items: bool) {
    let first = stops(widgets).find(|press| matches!(press, Press::Item(_)) == to_items);
    (view.focus, view.follows_focus) = (first.cloned().or(view.focus.take()), true);
}
