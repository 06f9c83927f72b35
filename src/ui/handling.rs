//! Turns input into intents. Mouse, keys and gamepad all end in the same presses.

use glam::Vec2;

use super::arranging::Arrangement;
use super::command::{Command, MenuPage};
use super::data::{Intent, QUICK_SLOT, ShellRequest, UiData};
use super::input::{BINDINGS, Button, Input, Key, KeyCommand};
use super::options::Setting;
use super::widget::{Part, Widget};
use super::{Device, Ui};
use crate::content::widget::ControlRole;
use crate::story::screens::Entry;
use crate::story::{Target, Verb};

/// A key held for longer than this shows the hotspots until it is let go. A tap leaves them shown.
const HOLD_TICKS: u64 = 20;
/// The tilts at which the stick counts as a press in a menu, and as let go again.
const FLICK: [f32; 2] = [0.6, 0.35];
/// In the layout's pixels: how far a notch of the wheel or a key scrolls, and a key turns a model.
const NOTCH: f32 = 110.0;
const NUDGE: f32 = 30.0;

impl Ui {
    pub fn handle(&mut self, input: Input, data: &UiData) -> Option<Intent> {
        match input {
            Input::Click(..) | Input::Drag(..) => self.device = Device::Pointer,
            Input::Key(_) | Input::Hold(_) | Input::Text(_) if self.typing_place.is_some() => {
                self.device = Device::Keys
            }
            Input::Pad(_) => self.device = Device::Pad,
            _ => {}
        }
        if matches!(input, Input::Click(..) | Input::Key(_) | Input::Hold(_) | Input::Pad(_))
            && !data.is_busy
        {
            self.examined = None;
        }
        let all = &self.arrange(data);
        match input {
            Input::Point(pointer) => {
                self.point_at(pointer);
                self.lit(all, data);
            }
            Input::Grip(at) => {
                let is_movable = |widget: &Widget| {
                    matches!(widget.part, Part::Model)
                        || matches!(
                            widget.role(),
                            Some(ControlRole::Slider(_) | ControlRole::Draggable(_))
                        )
                };
                (self.grip, self.is_grip_on_movable) =
                    (at, at.and_then(|at| self.under_grip(all, at)).is_some_and(is_movable));
            }
            Input::Press(id) => {
                let widget = all
                    .widgets
                    .iter()
                    .rfind(|widget| widget.control().is_some_and(|control| control.id == id))?;
                return self.press(widget, None, all, data);
            }
            Input::Click(at, button) => return self.click(at, button, all, data),
            Input::Drag(from, to) => return self.drag(from, to, all, data),
            Input::Finger(width) => {
                self.finger = width;
                self.restyle(data.content);
            }
            Input::Text(text) => {
                let field = self.field(all, data)?;
                self.input_state.drafts.entry(field.key.clone()).or_default().insert(&text);
                self.composing.clear();
            }
            Input::Composing(text) => self.composing = text,
            Input::Key(key) => return self.key(key, false, all, data),
            Input::Hold(key) => return self.key(key, true, all, data),
            Input::Release(key) if !self.is_paused() => {
                self.input_state.keys_down.retain(|(down, _)| *down != key);
                let is_long = |since| self.input_state.clock > since + HOLD_TICKS;
                self.debug_layers.labels &= self.options.command_of(key)
                    != Some(KeyCommand::Reveal)
                    || !self.input_state.revealed_at.is_some_and(is_long);
            }
            Input::Pad(button) => return self.command(button.command()?, true, all, data),
            Input::Stick(tilt) => return self.tilt(tilt, all, data),
            Input::Rest => {
                (self.input_state.keys_down, self.input_state.stick, self.needs_release_event) =
                    Default::default();
                self.grip = None;
            }
            Input::Scroll(notches) => {
                let scrolls =
                    || all.widgets.iter().filter(|widget| matches!(widget.part, Part::Scroll));
                let pointed = scrolls()
                    .rfind(|widget| self.pointer.is_some_and(|at| widget.place.contains(at)));
                let by = notches as f32 * (NOTCH * self.painter.unit).max(self.painter.finger);
                self.scroll(pointed.or(scrolls().next_back())?.home?, all, data, |_| by);
            }
            Input::Release(_) | Input::FilmEnded => {}
        }
        None
    }

    fn click(
        &mut self,
        at: Vec2,
        button: Button,
        all: &Arrangement,
        data: &UiData,
    ) -> Option<Intent> {
        self.point_at(Some(at));
        if let Some((MenuPage::Options(_, waiting @ Some(_)), _)) = self.stack.last_mut() {
            *waiting = None;
            return None;
        }
        let widget = self.under(all, at);
        let command = widget.and_then(Widget::command);
        let (is_on_keyboard, is_right) =
            (self.input_state.keyboard.is_some(), button == Button::Right);
        if !self.is_paused() && !is_on_keyboard && !matches!(command, Some(Command::Open(_))) {
            let state = &mut self.input_state;
            (state.uses_keys, state.scene.focus, state.menu.focus) = (false, None, None);
        }
        let answers =
            widget.is_some_and(|widget| !matches!(widget.part, Part::Solid | Part::Scroll));
        if (is_right || !answers)
            && (self.input_state.verbs.take().is_some()
                || self.input_state.carried.take().is_some())
        {
            return None;
        }
        match (widget, command) {
            _ if is_right && self.is_paused() => self.obey(Command::Back, all, data),
            _ if is_right && data.modal_screen.is_some() && !data.is_busy => Some(Intent::Back),
            (_, Some(Command::Item(item))) if is_right => self
                .input_state
                .held
                .take()
                .is_none()
                .then_some(Intent::Act(Verb::Look, Target::Item(item))),
            (Some(_), _) if is_right => None,
            // The second half of a double click must not confirm what the first half asked about.
            (_, Some(Command::Save(_))) if button == Button::Double => None,
            (Some(widget), _) => self.press(widget, Some(at), all, data),
            _ if self.is_paused() || data.is_asking() => None,
            // The second half of the double click that started a handler must not skip its first
            // line.
            _ if data.is_busy => (button != Button::Double).then_some(Intent::SkipLine),
            _ if data.is_modal() || (is_right && self.input_state.held.take().is_some()) => None,
            _ => Some(Intent::Click { at, button, item: self.input_state.held.take() }),
        }
    }

    fn drag(&mut self, from: Vec2, to: Vec2, all: &Arrangement, data: &UiData) -> Option<Intent> {
        self.grip = None;
        let widget = self.under_grip(all, from)?;
        match (&widget.part, widget.role()) {
            (Part::Model, _) => {
                let turn = self.turn(to - from);
                *self.angles.entry(widget.key.clone()).or_default() += turn;
                None
            }
            (_, Some(ControlRole::Slider(_))) => self.press(widget, Some(to), all, data),
            _ if widget.whole.contains(to) => None,
            (_, Some(ControlRole::Draggable(_))) => {
                self.input_state.carried = Some(widget.key.clone());
                let drop =
                    self.under(all, to).filter(|other| other.role() == Some(&ControlRole::Drop));
                let intent = drop.and_then(|drop| self.press(drop, Some(to), all, data));
                self.input_state.carried = None;
                intent
            }
            _ => {
                self.input_state.held = Some(widget.item()?);
                self.click(to, Button::Left, all, data)
            }
        }
    }

    fn key(&mut self, key: Key, is_held: bool, all: &Arrangement, data: &UiData) -> Option<Intent> {
        if let Some((MenuPage::Options(_, waiting), _)) = self.stack.last_mut()
            && let Some(binding) = waiting.take()
        {
            let is_refused = key.fixed_command().is_some()
                || (key.0 == "Esc" && binding.command != KeyCommand::Back);
            return (!is_refused)
                .then(|| self.options.bind(binding, key))
                .map(|()| Intent::Ask(ShellRequest::Options));
        }
        if let Some(field) = self.field(all, data) {
            if key.0 == "Enter" {
                return self.submit(field, all, data);
            } else if self.input_state.drafts.entry(field.key.clone()).or_default().edit(key.0) {
                return None;
            }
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
        // With the focus on the inventory or on a screen, the arrows move it. Otherwise they walk.
        let is_in_pane = self
            .focus_state(data)
            .focused(&all.stops())
            .is_some_and(|widget| widget.home.is_some());
        if let Some(direction) = command.direction().filter(|_| !self.is_modal(data) && !is_in_pane)
        {
            let is_down = self.input_state.keys_down.iter().any(|(down, _)| *down == key);
            if is_held && !is_down {
                self.input_state.keys_down.push((key, direction));
            }
            return (!is_held && !is_down).then_some(Intent::Step(direction));
        }
        self.command(command, false, all, data)
    }

    fn tilt(&mut self, tilt: Vec2, all: &Arrangement, data: &UiData) -> Option<Intent> {
        if !self.is_paused() {
            self.input_state.stick = tilt;
        }
        let was_flicked = self.is_flicked;
        self.is_flicked = tilt.length() > FLICK[usize::from(was_flicked)];
        let command = match tilt.x.abs() > tilt.y.abs() {
            _ if was_flicked || !self.is_flicked || !self.is_modal(data) => return None,
            true => [KeyCommand::Left, KeyCommand::Right][usize::from(tilt.x > 0.0)],
            false => [KeyCommand::Down, KeyCommand::Up][usize::from(tilt.y > 0.0)],
        };
        self.command(command, true, all, data)
    }

    fn command(
        &mut self,
        command: KeyCommand,
        is_pad: bool,
        all: &Arrangement,
        data: &UiData,
    ) -> Option<Intent> {
        use KeyCommand::*;
        // Those that a player with a mouse would press leave the pointer as it is.
        self.is_pointing &=
            matches!(command, Debug(_) | Choose(_) | Reveal | QuickSave | QuickLoad | Rewind)
                || (command == Back && (data.is_busy || data.modal_screen.is_some()));
        self.untaught.retain(|untaught| *untaught != command);
        let own = match command {
            Debug(number) => {
                let layers = &mut self.debug_layers;
                *[
                    &mut layers.boundary,
                    &mut layers.hotspots,
                    &mut layers.geometry,
                    &mut layers.blockout,
                ][usize::from(number) - 1] ^= self.has_debug_keys;
                return None;
            }
            QuickSave => {
                return (!self.is_on_title())
                    .then(|| Intent::Ask(ShellRequest::Save(QUICK_SLOT.into())));
            }
            QuickLoad => Command::Load(QUICK_SLOT.into()),
            ReadAloud => Command::Adjust(Setting::SelfVoicing, 1),
            Menu if self.is_paused() => {
                self.stack.truncate(usize::from(self.is_on_title()));
                return None;
            }
            Back if self.is_paused() => Command::Back,
            Log if matches!(self.stack.last(), Some((MenuPage::Log, _))) => Command::Back,
            Choose(_) | Reveal | Log | Inventory | Look | Rewind if self.is_paused() => {
                return None;
            }
            Choose(index) if self.input_state.verbs.is_some() => Command::Verb(index),
            Choose(index) => Command::Choose(index),
            Reveal => {
                self.input_state.revealed_at = Some(self.input_state.clock);
                Command::Reveal
            }
            Log => Command::Open("log".into()),
            Menu => Command::Open("pause".into()),
            Rewind => Command::Rewind,
            Back => self.go_back(is_pad, all, data)?,
            _ if data.is_busy && !data.is_asking() && !self.is_paused() => {
                self.input_state.uses_keys = true;
                return (command == Confirm).then_some(Intent::SkipLine);
            }
            _ => {
                self.device = if is_pad { Device::Pad } else { Device::Keys };
                return self.navigate(command, all, data);
            }
        };
        self.obey(own, all, data)
    }

    /// Puts down whatever is in hand, and only then leaves anything.
    fn go_back(&mut self, is_pad: bool, all: &Arrangement, data: &UiData) -> Option<Command> {
        let is_in_hud = all.modal.is_none() && self.field(all, data).is_some();
        let state = &mut self.input_state;
        if data.is_busy && !data.is_asking() {
            return Some(Command::Skip);
        } else if state.keyboard.take().is_some()
            || state.verbs.take().is_some()
            || state.carried.take().is_some()
            || state.held.take().is_some()
        {
            return None;
        } else if !is_in_hud && !data.is_asking() && data.modal_screen.unwrap_or(data.is_closeup) {
            return Some(Command::Back);
        } else if is_pad || is_in_hud {
            state.scene.focus = None;
            return None;
        }
        Some(Command::Open("pause".into()))
    }

    /// Moves the focus, or acts on what has it.
    fn navigate(
        &mut self,
        command: KeyCommand,
        all: &Arrangement,
        data: &UiData,
    ) -> Option<Intent> {
        let (stops, is_modal) = (all.stops(), self.is_modal(data));
        self.input_state.uses_keys |= !self.is_paused();
        let focus = self.focus_state(data).focused(&stops);
        let is_mirrored =
            focus.map_or(is_modal && self.painter.is_right_to_left, |widget| widget.is_mirrored);
        let forwards = if is_mirrored { -1 } else { 1 };
        match (command, focus) {
            // The first key only shows where the focus is.
            (_, None) if is_modal => self.focus_state(data).set(stops.first().copied()),
            (KeyCommand::Confirm, Some(widget)) => return self.press(widget, None, all, data),
            (KeyCommand::Look, Some(Widget { part: Part::Target(target), .. })) => {
                return Some(Intent::Act(Verb::Look, target.clone()));
            }
            (KeyCommand::Look, Some(widget)) => {
                return Some(Intent::Act(Verb::Look, Target::Item(widget.item()?)));
            }
            (KeyCommand::Left | KeyCommand::Right, Some(widget)) if is_adjustable(widget) => {
                return self.adjust(
                    widget,
                    if command == KeyCommand::Right { forwards } else { -forwards },
                    all,
                    data,
                );
            }
            (KeyCommand::Inventory | KeyCommand::Up | KeyCommand::Down, focus) if !is_modal => {
                let is_on_item = focus.is_some_and(|widget| widget.item().is_some());
                let to_items = if command == KeyCommand::Inventory {
                    !is_on_item
                } else {
                    command == KeyCommand::Down
                };
                let first = stops.iter().find(|widget| {
                    if to_items { widget.item().is_some() } else { widget.home.is_none() }
                });
                let state = self.focus_state(data);
                state.focus.take_if(|_| !to_items);
                state.set(first.copied());
            }
            (KeyCommand::Next, _) | (KeyCommand::Confirm | KeyCommand::Look, None) => {
                self.focus_state(data).step(&stops, 1)
            }
            (KeyCommand::Previous, _) => self.focus_state(data).step(&stops, -1),
            (_, focus) => {
                let way = command.direction()? * Vec2::new(1.0, -1.0);
                let by =
                    if way.x == 0.0 { way.y as isize } else { way.x as isize * forwards as isize };
                let notch = way.y * NOTCH * self.painter.unit;
                match focus {
                    Some(Widget { part: Part::Scroll, home: Some(home), .. })
                        if self.scroll(*home, all, data, |_| notch) => {}
                    _ if is_modal => self.focus_state(data).go(&stops, way, by),
                    _ => self.focus_state(data).step(&stops, by),
                }
            }
        }
        if self.lit(all, data).is_some_and(|widget| widget.item().is_some()) {
            self.is_inventory_open = Some(true);
        }
        None
    }

    fn adjust(
        &mut self,
        widget: &Widget,
        by: i64,
        all: &Arrangement,
        data: &UiData,
    ) -> Option<Intent> {
        let Some(control) = widget.control() else {
            let turn = self.turn(Vec2::X * by as f32 * NUDGE * self.painter.unit);
            *self.angles.entry(widget.key.clone()).or_default() += turn;
            return None;
        };
        if let ControlRole::Slider(range) = control.role {
            return self.enter(
                widget,
                Entry::Number(range.value_at(range.position() + by)),
                all,
                data,
            );
        }
        let command =
            Command::from_view(if by > 0 { &control.more } else { &control.less }.as_ref()?)?;
        self.obey(command, all, data)
    }
}

/// Whether left and right change it, and do not leave it.
fn is_adjustable(widget: &Widget) -> bool {
    matches!(widget.part, Part::Model)
        || widget.control().is_some_and(|control| {
            control.less.is_some()
                || control.more.is_some()
                || matches!(control.role, ControlRole::Slider(_))
        })
}
