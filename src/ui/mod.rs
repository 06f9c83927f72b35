//! The player's interface: turns pointer, keys and gamepad into intents, and lays out and paints
//! what is over the picture. It is told what to show, and knows nothing of how the game came to be
//! so.

mod arranging;
mod art;
mod command;
mod data;
mod draft;
mod drawing;
mod focus;
mod handling;
mod hud;
pub mod input;
mod layout;
mod looks;
mod motion;
mod narrator;
pub mod options;
pub mod pages;
mod painter;
mod pressing;
mod settings;
mod speech;
mod text;
mod turntable;
mod view_data;
mod widget;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::Vec2;
use serde_json::{Value as Json, json};

#[cfg(feature = "tools")]
pub use self::arranging::Squeezed;
pub use self::command::MenuPage;
pub use self::data::{
    Intent, Pane, PaneKind, SaveSlot, ShellRequest, Subtitle, TargetMarker, UiData, ViewRequest,
};
use self::draft::Draft;
use self::focus::FocusState;
use self::input::{Key, KeyCommand};
use self::layout::{Layout, Room};
use self::motion::Motion;
use self::options::Options;
use self::painter::Painter;
use crate::content::{Achievement, Content, Item, ticks};
use crate::frame::{Effort, Quality, Sprite};
use crate::geometry::rect::Rect;
use crate::story::{Target, Verb};

/// In a cutscene, the cursor and the buttons show for so many ticks after the pointer has moved.
const STIRRED_TICKS: u32 = 120;
const TOAST_TICKS: u32 = 170;
const MOST_TOASTS: usize = 4;
/// An item stays large for so many ticks after it has been looked at.
const EXAMINED_TICKS: u32 = 90;
/// The controls are shown for so many ticks of free play, at most.
const TIPS_TICKS: u32 = 2400;

/// The layers that keys turn on and off.
#[derive(Clone, Copy, Default)]
pub struct DebugLayers {
    pub boundary: bool,
    pub hotspots: bool,
    pub geometry: bool,
    pub blockout: bool,
    pub labels: bool,
}

/// What the player used last.
#[derive(Clone, Copy, PartialEq)]
enum Device {
    Pointer,
    Keys,
    Pad,
}

/// The verbs that the player is picking from, each with its id and its text.
#[derive(PartialEq)]
pub struct VerbMenu {
    pub target: Target,
    pub name: String,
    pub verbs: Vec<(Verb, String, String)>,
    pub at: Vec2,
}

/// The keyboard on screen.
#[derive(Default, PartialEq)]
struct Keyboard {
    /// The key of the field that it types in. Empty, it is the question's.
    field: String,
    focus: FocusState,
    has_capitals: bool,
}

/// What the game is doing, as far as the interface has to keep in step with it.
#[derive(Clone, Default, PartialEq)]
pub struct Situation {
    /// Names the menu, question or modal screen that has the input, if one has.
    pub front: Option<String>,
    pub is_question: bool,
    pub is_free: bool,
    pub is_cinematic: bool,
    pub is_closeup: bool,
}

/// All that input has left behind and that later input counts on.
#[derive(Default, PartialEq)]
struct InputState {
    held: Option<String>,
    /// The key of the widget that is being carried to another.
    carried: Option<String>,
    /// By the field's key.
    drafts: BTreeMap<String, Draft>,
    keyboard: Option<Keyboard>,
    verbs: Option<VerbMenu>,
    scene: FocusState,
    /// Of whatever is modal during play.
    menu: FocusState,
    uses_keys: bool,
    /// The keys that are walking the player, each with its direction.
    keys_down: Vec<(Key, Vec2)>,
    stick: Vec2,
    /// Ticks played, and the one on which the key for showing hotspots went down.
    clock: u64,
    revealed_at: Option<u64>,
}

pub struct Ui {
    /// Off, nothing is drawn and every click goes to the scene.
    pub is_on: bool,
    pub debug_layers: DebugLayers,
    /// Whether F1 to F4 do anything. They are for authors.
    pub has_debug_keys: bool,
    /// A page in a browser has nothing to quit to.
    pub can_quit: bool,
    /// Whether a finger on a field brings up the system's own keyboard.
    pub has_system_keyboard: bool,
    /// Whether looks take time to change. A playtest's screenshots show where they would end.
    pub has_transitions: bool,
    pub options: Options,
    /// What the machine has been found to manage.
    pub automatic: Effort,
    /// Where the mouse is, if the system can draw its cursor, and the cursor that it should draw as
    /// the last frame had it, with its point at the origin.
    pub mouse: Option<Vec2>,
    pub system_cursor: Option<Sprite>,
    /// Newest first.
    pub slots: Vec<SaveSlot>,
    /// The steps of the hint that was last asked for, once it has been found.
    pub hint: Option<Vec<String>>,
    /// The open pages, the innermost last. With any, the game is paused.
    stack: Vec<(MenuPage, FocusState)>,
    input_state: InputState,
    situation: Situation,
    device: Device,
    pointer: Option<Vec2>,
    /// Where the pointer went down, while it stays so.
    grip: Option<Vec2>,
    /// Whether that is on something that follows it, as a slider does.
    is_grip_on_movable: bool,
    /// Ticks for which the pointer still counts as having moved.
    stirred: u32,
    /// Whether the pointer has been used since the keys were.
    is_pointing: bool,
    /// The width of a fingertip, or 0 if a mouse was used last.
    finger: u32,
    is_flicked: bool,
    /// A pause began while the player was being steered, and what was let go since has not been
    /// heard of.
    needs_release_event: bool,
    /// A message, and the ticks that it has left.
    notice: Option<(String, u32)>,
    /// What each toast's view is given, and the ticks that it has left.
    toasts: VecDeque<(Json, u32)>,
    /// The item that is seen large, and the same.
    examined: Option<(String, u32)>,
    /// The controls that are still to be taught, and the same.
    untaught: Vec<KeyCommand>,
    tips_left: u32,
    /// None until the player has said.
    is_inventory_open: Option<bool>,
    skip_warned_at: Option<u64>,
    /// Where the field is that typed text goes to.
    typing_place: Option<Rect>,
    composing: String,
    /// How far each scroll has been moved, and each model turned, by their keys.
    scrolled: BTreeMap<String, f32>,
    angles: BTreeMap<String, Vec2>,
    /// Those of the panes that are up, each with its pane's key.
    layouts: Vec<(String, Room, Arc<Layout>)>,
    motion: Motion,
    /// Those that have yet to be played.
    sounds: Vec<String>,
    narrated: Vec<(u64, String)>,
    pages: pages::Pages,
    painter: Painter,
}

impl Ui {
    pub fn new(content: &Content, options: Options) -> Self {
        Self {
            is_on: true,
            automatic: Effort::of(Quality::Medium),
            mouse: None,
            system_cursor: None,
            debug_layers: DebugLayers::default(),
            has_debug_keys: true,
            can_quit: true,
            slots: Vec::new(),
            hint: None,
            stack: Vec::new(),
            input_state: InputState::default(),
            pointer: None,
            is_pointing: false,
            finger: 0,
            is_flicked: false,
            needs_release_event: false,
            notice: None,
            has_system_keyboard: false,
            has_transitions: false,
            situation: Situation::default(),
            device: Device::Pointer,
            grip: None,
            is_grip_on_movable: false,
            stirred: 0,
            toasts: VecDeque::new(),
            examined: None,
            untaught: Vec::new(),
            tips_left: 0,
            is_inventory_open: None,
            skip_warned_at: None,
            typing_place: None,
            composing: String::new(),
            scrolled: BTreeMap::new(),
            angles: BTreeMap::new(),
            layouts: Vec::new(),
            motion: Motion::default(),
            sounds: Vec::new(),
            narrated: Vec::new(),
            pages: pages::Pages::default(),
            painter: Painter::new(content, &options, 0),
            options,
        }
    }

    /// Takes up a change of the options, the language or the theme.
    pub fn restyle(&mut self, content: &Content) {
        (self.painter, self.pages) =
            (Painter::new(content, &self.options, self.finger), pages::Pages::default());
        self.layouts.clear();
        self.narrated.retain(|_| self.options.self_voicing);
    }

    pub fn effort(&self) -> Effort {
        let effort = self.options.quality.fixed().map_or(self.automatic, Effort::of);
        Effort { is_rough: effort.is_rough || !self.options.smooth_edges, ..effort }
    }

    pub fn density(&self) -> f32 {
        self.painter.density
    }

    /// Has its pictures made for a screen of some pixels.
    pub fn fit_screen(&mut self, pixels: glam::UVec2) {
        let (own, most) = (self.painter.screen.size(), self.effort().most_rows);
        let density = (pixels.as_vec2() / own).min_element().min(most / own.min_element());
        self.painter.set_density(density.max(1.0));
    }

    pub fn is_paused(&self) -> bool {
        !self.stack.is_empty()
    }

    pub fn is_on_title(&self) -> bool {
        matches!(self.stack.first(), Some((MenuPage::Title, _)))
    }

    pub fn awaits_hint(&self) -> bool {
        self.hint.is_none() && matches!(self.stack.last(), Some((MenuPage::Hint(_), _)))
    }

    fn is_modal(&self, data: &UiData) -> bool {
        self.is_paused() || data.is_modal() || self.input_state.verbs.is_some()
    }

    /// Whether the cursor and the buttons are out of the way of a cutscene.
    fn is_resting(&self, data: &UiData) -> bool {
        data.is_cinematic && !data.is_asking() && self.stirred == 0
    }

    pub fn typing_place(&self) -> Option<Rect> {
        self.typing_place
    }

    /// Whether it is as a new one would be, as far as input can tell.
    #[cfg(feature = "tools")]
    pub fn is_at_rest(&self) -> bool {
        let is_empty_handed = self.input_state
            == InputState {
                clock: self.input_state.clock,
                revealed_at: self.input_state.revealed_at,
                ..InputState::default()
            };
        self.is_on
            && self.finger == 0
            && is_empty_handed
            && !self.is_paused()
            && self.options == Options::default()
    }

    /// Forgets what belongs to the game being left, as on loading another.
    pub fn reset(&mut self) {
        (self.input_state, self.needs_release_event) = Default::default();
        self.stack.clear();
        (self.toasts, self.examined, self.untaught, self.is_inventory_open) = Default::default();
    }

    /// Shows the controls, until the player has used each.
    pub fn teach(&mut self) {
        self.untaught =
            vec![KeyCommand::Next, KeyCommand::Confirm, KeyCommand::Look, KeyCommand::Reveal];
        self.tips_left = TIPS_TICKS;
    }

    pub fn note_verb(&mut self, verb: Verb) {
        let used = if verb == Verb::Look { KeyCommand::Look } else { KeyCommand::Confirm };
        self.untaught.retain(|command| *command != used);
    }

    pub fn offer_verbs(&mut self, menu: VerbMenu) {
        (self.input_state.verbs, self.input_state.menu) = (Some(menu), FocusState::default());
    }

    /// Shows an item large.
    pub fn examine(&mut self, item: &str) {
        self.examined = Some((item.to_owned(), EXAMINED_TICKS));
    }

    pub fn announce_item(&mut self, id: &str, item: &Item) {
        let words = &self.painter.words;
        self.toast(json!({ "heading": words.menu("New item"), "text": words.name(&item.name), "item": id, "icon": null }));
    }

    pub fn announce_achievement(&mut self, achievement: &Achievement) {
        let (words, icon) = (&self.painter.words, view_data::path_of(achievement.icon.as_ref()));
        let (heading, text) = (words.menu("Achievement earned"), words.name(&achievement.name));
        self.toast(json!({ "heading": heading, "text": text, "item": null, "icon": icon }));
    }

    /// Of many items at once, only the first few are told.
    fn toast(&mut self, news: Json) {
        if self.toasts.len() < MOST_TOASTS || news["item"].is_null() {
            self.toasts.push_back((news, TOAST_TICKS));
        }
    }

    pub fn take_sounds(&mut self) -> Vec<String> {
        std::mem::take(&mut self.sounds)
    }

    /// Gives what the page needs done before it can be shown.
    pub fn open(&mut self, page: MenuPage) -> Option<ShellRequest> {
        let request = matches!(page, MenuPage::Title | MenuPage::Save(_) | MenuPage::Load)
            .then_some(ShellRequest::ListSlots);
        self.stack.truncate(if page == MenuPage::Title { 0 } else { usize::MAX });
        self.stack.push((page, FocusState::default()));
        (self.hint, self.needs_release_event) = (None, self.steering() != Vec2::ZERO);
        request
    }

    /// Whether `Input::Rest` should be the next input.
    pub fn needs_release_event(&self) -> bool {
        self.needs_release_event && !self.is_paused()
    }

    /// The way that stick and keys point: right and up.
    pub fn steering(&self) -> Vec2 {
        self.input_state.keys_down.iter().map(|(_, way)| way).sum::<Vec2>().normalize_or_zero()
            * 0.7
            + self.input_state.stick
    }

    /// Steers as a recording says, whatever is held.
    pub fn steer(&mut self, way: Vec2) {
        (self.input_state.keys_down, self.input_state.stick) = (Vec::new(), way);
    }

    pub fn is_grip_on_movable(&self) -> bool {
        self.is_grip_on_movable
    }

    pub fn pointer(&self) -> Option<Vec2> {
        self.pointer
    }

    pub fn finger(&self) -> u32 {
        self.finger
    }

    /// The title may have been laid out without them, and its focus belongs on "Continue".
    pub fn show_slots(&mut self, slots: Vec<SaveSlot>) {
        self.slots = slots;
        if let Some((MenuPage::Title, view)) = self.stack.last_mut() {
            view.focus = None;
        }
    }

    /// Where the pointer is changes nothing in play.
    pub fn point_at(&mut self, pointer: Option<Vec2>) {
        if pointer.is_some() && pointer != self.pointer {
            self.stirred = STIRRED_TICKS;
        }
        (self.pointer, self.is_pointing) = (pointer, pointer.is_some());
    }

    pub fn notify(&mut self, message: String) {
        let seconds = 1.5 + 0.06 * message.chars().count() as f32;
        self.notice = Some((message, ticks(seconds.min(12.0))));
    }

    pub fn notice(&self) -> Option<&String> {
        self.notice.as_ref().map(|(message, _)| message)
    }

    /// Shows a message until another takes its place, or with none takes it away.
    #[cfg(feature = "tools")]
    pub fn post(&mut self, message: Option<String>) {
        self.notice = message.map(|message| (message, u32::MAX));
    }

    pub fn tick(&mut self, is_played: bool) {
        self.input_state.clock += u64::from(is_played);
        self.motion.clock += 1;
        self.motion.is_on = self.has_transitions && !self.options.reduced_motion;
        self.stirred = self.stirred.saturating_sub(1);
        self.notice = self.notice.take().and_then(count_down);
        if !is_played || self.situation.is_cinematic {
            return;
        }
        self.examined = self.examined.take().and_then(count_down);
        if let Some(toast) = self.toasts.pop_front().and_then(count_down) {
            self.toasts.push_front(toast);
        }
        self.tips_left = self.tips_left.saturating_sub(self.situation.is_free.into());
        self.untaught.retain(|_| self.tips_left > 0);
    }

    /// The letters that have been drawn as boxes since this was last asked. Each is given only
    /// once.
    pub fn take_missing_glyphs(&mut self) -> Vec<char> {
        std::mem::take(&mut self.painter.typesetter.newly_missing)
    }

    #[cfg(feature = "tools")]
    pub fn squeezed_on_page(
        &mut self,
        page: &crate::content::cutscene::NotebookPage,
    ) -> Vec<String> {
        pages::squeezed(page, &mut self.painter.typesetter)
    }

    pub fn page_art(
        &mut self,
        page: &Arc<crate::content::cutscene::NotebookPage>,
    ) -> crate::frame::Shared<crate::frame::PageArt> {
        self.pages.art(page, &mut self.painter.typesetter)
    }

    /// Each text among the sprites of the last `draw`, with its place.
    pub fn texts(&self, sprites: &[Sprite]) -> Vec<(String, Rect)> {
        sprites
            .iter()
            .filter_map(|sprite| Some((self.painter.text_of(sprite)?, sprite.bounds())))
            .collect()
    }

    /// The name of what has the focus.
    pub fn focus(&mut self, data: &UiData) -> Option<String> {
        let all = self.arrange(data);
        let focused = self.focus_state(data).focused(&all.stops())?;
        self.spoken_name(focused)
    }

    /// Each control that the player could use, by its id, with where it can be clicked.
    pub fn controls(&mut self, data: &UiData) -> Vec<(String, Rect)> {
        let widgets = self.arrange(data).widgets;
        widgets
            .iter()
            .filter_map(|widget| Some((widget.control()?.id.clone(), widget.place)))
            .collect()
    }

    fn held<'a>(&self, data: &UiData<'a>) -> Option<&'a Item> {
        let held =
            data.inventory.iter().find(|(name, _)| Some(*name) == self.input_state.held.as_ref());
        held.map(|(_, item)| *item)
    }

    /// Keeps the hand in step with the game. It is called on every tick, so that drawing changes
    /// nothing.
    pub fn follow(&mut self, now: Situation, is_carried: impl Fn(&String) -> bool) {
        let (before, state) =
            (std::mem::replace(&mut self.situation, now.clone()), &mut self.input_state);
        state.held.take_if(|held| !is_carried(held));
        state.verbs.take_if(|_| !now.is_free);
        if now.front != before.front {
            (state.menu, state.carried, state.drafts) = Default::default();
            state.keyboard =
                (now.is_question && self.device == Device::Pad).then(Keyboard::default);
            self.angles.clear();
        }
        if now.is_closeup != before.is_closeup {
            self.is_inventory_open = None;
        }
        if now.is_cinematic && !before.is_cinematic {
            self.stirred = 0;
        }
    }
}

/// None once it has run out.
fn count_down<T>((thing, ticks): (T, u32)) -> Option<(T, u32)> {
    Some((thing, ticks.checked_sub(1)?))
}
