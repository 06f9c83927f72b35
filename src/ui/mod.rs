//! The player's interface: turns pointer, keys and gamepad into intents, and lays out and paints
//! what is over the picture. It is told what to show, and knows nothing of how the game came to be
//! so.

mod art;
mod handling;
mod hud;
pub mod input;
mod menus;
mod narrator;
pub mod options;
pub mod pages;
mod painter;
mod speech;
mod text;
mod widget;

use std::sync::Arc;

use glam::Vec2;

use self::input::{Button, Key};
use self::menus::MenuData;
pub use self::menus::MenuPage;
use self::options::Options;
use self::painter::Painter;
use self::widget::{FocusState, Press, Widget, stops, under};
use crate::content::cutscene::SpeechStyle;
use crate::content::image::Image;
use crate::content::theme::Cursor;
use crate::content::{Content, Item, Role, ticks};
use crate::frame::Sprite;
use crate::geometry::rect::Rect;
use crate::story::Target;

/// What the player means by an input.
#[derive(Clone, Debug, PartialEq)]
pub enum Intent {
    /// A click on the scene, perhaps with an item in hand.
    Click {
        at: Vec2,
        button: Button,
        item: Option<String>,
    },
    Look(Target),
    /// What a left click on the target would do.
    Use {
        target: Target,
        item: Option<String>,
    },
    /// One pace across the screen: right and up.
    Step(Vec2),
    Choose(usize),
    SkipLine,
    SkipAll,
    LeaveCloseup,
    Ask(ShellRequest),
}

/// Something that only the program round the game can do.
#[derive(Clone, Debug, PartialEq)]
pub enum ShellRequest {
    ListSlots,
    Save(String),
    Load(String),
    Autosave,
    NewGame,
    Title,
    /// They have changed, and are to be applied and kept.
    Options,
    Quit,
}

pub const QUICK_SLOT: &str = "quick";

/// A save, as the menu shows it.
#[derive(Clone, Debug)]
pub struct SaveSlot {
    pub name: String,
    /// None if it cannot be loaded.
    pub time: Option<String>,
    /// The name of its chapter or scene.
    pub place: String,
    pub thumbnail: Option<Arc<Image>>,
}

/// What the game has to show, in screen pixels and the player's language.
pub struct UiData<'a> {
    pub content: &'a Content,
    pub inventory: Vec<(&'a String, &'a Item)>,
    pub menu: Vec<String>,
    pub subtitles: Vec<Subtitle<'a>>,
    /// The name of what is under the pointer, and what a left click would do to it.
    pub hover: Option<(&'a str, Cursor)>,
    /// All that can be acted on in the scene, from left to right.
    pub spots: Vec<TargetMarker<'a>>,
    /// A chapter's title, and how far it has faded in.
    pub card: Option<(String, f32)>,
    /// The latest speakers and lines, while the game is paused.
    pub log: Vec<(String, String)>,
    /// A handler is running, or a cutscene holds the player.
    pub is_busy: bool,
    pub is_film: bool,
    pub is_closeup: bool,
    pub is_over: bool,
}

pub struct TargetMarker<'a> {
    pub target: Target,
    pub name: &'a str,
    /// Off the screen, in a scene that scrolls.
    pub at: Vec2,
    pub cursor: Cursor,
}

pub struct Subtitle<'a> {
    pub text: String,
    /// None in a film.
    pub speaker: Option<&'a Role>,
    pub style: SpeechStyle,
    /// The top of the speaker's head, if they are on screen.
    pub head: Option<Vec2>,
    /// Whether it can be heard as well.
    pub is_voiced: bool,
    /// No other line has the same.
    pub serial: u64,
}

/// The layers that keys turn on and off.
#[derive(Clone, Copy, Default)]
pub struct DebugLayers {
    pub boundary: bool,
    pub hotspots: bool,
    pub geometry: bool,
    pub blockout: bool,
    pub labels: bool,
}

/// All that input has left behind and that later input counts on. Nothing done while paused changes
/// it, so a recording can leave the pauses out.
#[derive(Default, PartialEq)]
struct InputState {
    held: Option<String>,
    scene: FocusState,
    /// Of the dialog menu, or the ending.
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
    pub options: Options,
    /// Newest first.
    pub slots: Vec<SaveSlot>,
    /// The steps of the hint that was last asked for, once it has been found.
    pub hint: Option<Vec<String>>,
    /// The open pages, the innermost last. With any, the game is paused.
    stack: Vec<(MenuPage, FocusState)>,
    input_state: InputState,
    pointer: Option<Vec2>,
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
    narrated: Vec<(u64, String)>,
    pages: pages::Pages,
    painter: Painter,
}

impl Ui {
    pub fn new(content: &Content, options: Options) -> Self {
        Self {
            is_on: true,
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
        self.narrated.retain(|_| self.options.self_voicing);
    }

    pub fn density(&self) -> f32 {
        self.painter.density
    }

    /// Has its pictures made for a screen of some pixels. The lowest quality keeps to the game's own.
    pub fn fit_screen(&mut self, pixels: glam::UVec2) {
        let (own, most) =
            (self.painter.screen.size(), self.options.quality.pick([0.0, 2160.0, 4320.0]));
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

    fn is_modal(&self, screen: &UiData) -> bool {
        self.is_paused() || screen.is_over || !screen.menu.is_empty()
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
    }

    /// Gives what the page needs done before it can be shown.
    pub fn open(&mut self, page: MenuPage) -> Option<ShellRequest> {
        let request = matches!(page, MenuPage::Title | MenuPage::Save(_) | MenuPage::Load)
            .then_some(ShellRequest::ListSlots);
        let first = if page == MenuPage::Log { usize::MAX } else { 0 };
        self.stack.truncate(if page == MenuPage::Title { 0 } else { usize::MAX });
        self.stack.push((page, FocusState { focus: None, first, follows_focus: true }));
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
        self.notice =
            self.notice.take().and_then(|(message, left)| Some((message, left.checked_sub(1)?)));
    }

    /// The letters that have been drawn as boxes since this was last asked. Each is given only
    /// once.
    pub fn take_missing_glyphs(&mut self) -> Vec<char> {
        std::mem::take(&mut self.painter.typesetter.newly_missing)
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
            .filter_map(|sprite| Some((self.painter.text_of(sprite)?.to_owned(), sprite.bounds())))
            .collect()
    }

    /// The name of what has the focus.
    pub fn focus(&mut self, screen: &UiData) -> Option<String> {
        let widgets = self.widgets(screen);
        self.view(screen).focused(&widgets)?.name.clone()
    }

    fn view(&mut self, screen: &UiData) -> &mut FocusState {
        match self.stack.last_mut() {
            Some((_, view)) => view,
            None if screen.is_over || !screen.menu.is_empty() => &mut self.input_state.menu,
            None => &mut self.input_state.scene,
        }
    }

    fn held<'a>(&self, screen: &UiData<'a>) -> Option<&'a Item> {
        screen
            .inventory
            .iter()
            .find(|(name, _)| Some(*name) == self.input_state.held.as_ref())
            .map(|(_, item)| *item)
    }

    /// Keeps the hand in step with the game. It is called on every tick, so that drawing changes
    /// nothing.
    pub fn follow(&mut self, has_menu: bool, is_carried: impl Fn(&String) -> bool) {
        self.input_state.held.take_if(|held| !is_carried(held));
        if !has_menu {
            self.input_state.menu = FocusState::default();
        } else if self.input_state.uses_keys && self.input_state.menu.focus.is_none() {
            self.input_state.menu = FocusState {
                focus: Some(Press::Intent(Intent::Choose(0))),
                first: 0,
                follows_focus: true,
            };
        }
    }

    fn widgets(&mut self, screen: &UiData) -> Vec<Widget> {
        let (painter, input_state) = (&mut self.painter, &mut self.input_state);
        let (mut widgets, view) = match self.stack.last_mut() {
            Some((page, view)) => {
                let menu_data = MenuData {
                    screen,
                    options: &self.options,
                    slots: &self.slots,
                    hint: self.hint.as_deref(),
                    can_quit: self.can_quit,
                };
                (menus::layout(page, &menu_data, view, painter), Some(view))
            }
            None if !self.is_on => return Vec::new(),
            None if screen.is_over => (
                menus::ending(screen, self.can_quit, painter),
                Some(&mut input_state.menu).filter(|_| input_state.uses_keys),
            ),
            None if !screen.menu.is_empty() => {
                let mut widgets = hud::menu(&screen.menu, &mut input_state.menu, painter);
                if painter.is_right_to_left {
                    for widget in widgets.iter_mut() {
                        widget.mirror(painter.screen.size().x);
                    }
                }
                (widgets, Some(&mut input_state.menu).filter(|_| input_state.uses_keys))
            }
            None if screen.is_busy => (Vec::new(), None),
            None => {
                (hud::bar(screen, input_state.held.as_ref(), &mut input_state.scene, painter), None)
            }
        };
        if let Some(view) = view.filter(|view| view.focused(&widgets).is_none()) {
            view.focus = stops(&widgets).next().cloned();
        }
        let is_mouse_here =
            self.pointer.is_some_and(|at| self.is_pointing && painter.screen.contains(at));
        if self.stack.is_empty()
            && !screen.is_over
            && !screen.is_film
            && (is_mouse_here || self.finger > 0)
        {
            widgets.extend(hud::corner(screen, painter));
        }
        widgets
    }

    pub fn draw(&mut self, screen: &UiData) -> Vec<Sprite> {
        let widgets = self.widgets(screen);
        let (is_paused, is_free) = (self.is_paused(), !self.is_modal(screen) && !screen.is_busy);
        let (held, pointer) =
            (self.held(screen).filter(|_| is_free), self.pointer.filter(|_| self.is_pointing));
        let lit = match pointer {
            Some(at) => under(&widgets, at, self.painter.finger),
            None => self.view(screen).focused(&widgets),
        };
        let painter = &mut self.painter;
        let notice = self
            .notice
            .as_ref()
            .filter(|_| self.is_on)
            .map(|(message, _)| hud::notice(message, painter));
        let mut taken: Vec<_> = widgets
            .iter()
            .chain(&notice)
            .filter(|widget| widget.press == Some(Press::Nothing))
            .map(|widget| widget.place)
            .collect();
        let mut sprites = Vec::new();
        let shows_labels = is_free && (self.debug_layers.labels || self.debug_layers.hotspots);
        if self.is_on && !is_paused && !screen.is_over {
            sprites.extend(
                screen
                    .card
                    .iter()
                    .flat_map(|(title, strength)| hud::card(title, *strength, painter)),
            );
            sprites.extend(speech::draw(
                screen.subtitles.iter().filter(|line| self.options.subtitles || !line.is_voiced),
                &mut taken,
                painter,
            ));
            sprites.extend(hud::labels(
                if shows_labels { &screen.spots } else { &[] },
                &mut taken,
                painter,
            ));
        }
        for widget in widgets.iter().chain(&notice) {
            let is_lit = lit.is_some_and(|lit| std::ptr::eq(lit, widget));
            sprites.extend(widget.glow.iter().filter(|_| is_lit).chain(&widget.sprites).cloned());
        }

        let rest = if is_free || self.is_modal(screen) { Cursor::Walk } else { Cursor::Wait };
        let aim = match (lit.and_then(|lit| Some((lit, lit.press.as_ref()?))), pointer) {
            _ if !is_paused && (!self.is_on || screen.is_film) => None,
            (Some((lit, Press::Item(_))), _) => {
                Some((pointer.unwrap_or(lit.place.center()), Cursor::Walk, lit.name.as_deref()))
            }
            (Some((_, Press::Target(target))), _) => {
                screen.spots.iter().find(|spot| spot.target == *target).map(|spot| {
                    let within = self.painter.screen.grown(-60.0 * self.painter.unit);
                    (spot.at.clamp(within.min, within.max), spot.cursor, Some(spot.name))
                })
            }
            (None, Some(at)) if is_free => Some((
                at,
                screen.hover.map_or(rest, |(_, cursor)| cursor),
                screen.hover.map(|(name, _)| name),
            )),
            (Some(_), Some(at)) => Some((at, Cursor::Walk, None)),
            (_, at) => at.map(|at| (at, rest, None)),
        };
        if let Some((at, cursor, name)) = aim {
            // While every hotspot is named, a second label would only cover the first.
            let name = name.filter(|_| {
                !shows_labels
                    || held.is_some()
                    || lit.is_some_and(|lit| matches!(lit.press, Some(Press::Item(_))))
            });
            sprites.extend(hud::pointer(at, cursor, name, held, &mut taken, &mut self.painter));
        }
        self.painter.end_frame();
        self.pages.end_frame();
        sprites
    }
}
