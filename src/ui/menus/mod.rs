//! The screens that stop play: the title, the pause menu and all that they lead to, and the ending.

mod reading;
pub mod settings;
pub mod slots;

use std::ops::Range;

use glam::Vec2;

use self::settings::SettingsTab;
use super::art::Icon;
use super::input::KeyBinding;
use super::options::Options;
use super::painter::{Painter, TextSpec};
use super::widget::{FocusState, Press, Widget};
use super::{Intent, SaveSlot, ShellRequest, UiData, hud};
use crate::frame::{Picture, Sprite};
use crate::geometry::rect::Rect;

#[derive(Clone, Debug, PartialEq)]
pub enum MenuPage {
    Title,
    Pause,
    /// With the slot that one more press will overwrite.
    Save(Option<String>),
    Load,
    /// With the command that waits for its new key.
    Options(SettingsTab, Option<&'static KeyBinding>),
    Log,
    Credits,
    /// With how many of its steps have been asked for.
    Hint(usize),
}

impl MenuPage {
    pub const NAMES: [(&str, Self); 11] = [
        ("title", Self::Title),
        ("pause", Self::Pause),
        ("save", Self::Save(None)),
        ("load", Self::Load),
        ("sound", Self::Options(SettingsTab::Sound, None)),
        ("text", Self::Options(SettingsTab::Text, None)),
        ("display", Self::Options(SettingsTab::Display, None)),
        ("keys", Self::Options(SettingsTab::Keys, None)),
        ("log", Self::Log),
        ("credits", Self::Credits),
        ("hint", Self::Hint(1)),
    ];

    /// None where the game's own title stands.
    pub fn heading(&self) -> Option<&'static str> {
        Some(match self {
            Self::Title => return None,
            Self::Pause => "Paused",
            Self::Save(_) => "Save",
            Self::Load => "Load",
            Self::Options(..) => "Options",
            Self::Log => "Log",
            Self::Credits => "Credits",
            Self::Hint(_) => "Hint",
        })
    }
}

/// All that the pages show.
pub struct MenuData<'a> {
    pub screen: &'a UiData<'a>,
    pub options: &'a Options,
    pub slots: &'a [SaveSlot],
    pub hint: Option<&'a [String]>,
    pub can_quit: bool,
}

fn ask(request: ShellRequest) -> Press {
    Press::Intent(Intent::Ask(request))
}

pub fn layout(
    page: &MenuPage,
    menu_data: &MenuData,
    view: &mut FocusState,
    painter: &mut Painter,
) -> Vec<Widget> {
    let content = menu_data.screen.content;
    // An author's picture has its calm side where it is, whatever the language.
    let is_mirrored = painter.is_right_to_left
        && (*page != MenuPage::Title || content.theme.title_background.is_none());
    let options = ("Options", Press::Open(MenuPage::Options(SettingsTab::Sound, None)));
    let load = ("Load", Press::Open(MenuPage::Load));
    let quit = menu_data.can_quit.then(|| ("Quit", ask(ShellRequest::Quit)));
    let mut widgets = match page {
        MenuPage::Title => {
            let resume = menu_data
                .slots
                .iter()
                .find(|slot| slot.time.is_some())
                .map(|newest| ("Continue", ask(ShellRequest::Load(newest.name.clone()))));
            let others = [
                ("New game", ask(ShellRequest::NewGame)),
                load,
                options,
                ("Credits", Press::Open(MenuPage::Credits)),
            ];
            column(
                menu_data.screen,
                true,
                resume.into_iter().chain(others).chain(quit).collect(),
                is_mirrored,
                painter,
            )
        }
        MenuPage::Pause => {
            let hint = (content.has_hints && !menu_data.screen.is_over)
                .then_some(("Hint", Press::Open(MenuPage::Hint(1))));
            let mut buttons = vec![
                ("Resume", Press::Back),
                ("Save", Press::Open(MenuPage::Save(None))),
                load,
                ("Log", Press::Open(MenuPage::Log)),
            ];
            buttons.extend(
                hint.into_iter()
                    .chain([options, ("Title screen", ask(ShellRequest::Title))])
                    .chain(quit),
            );
            column(menu_data.screen, false, buttons, is_mirrored, painter)
        }
        _ => {
            let (mut widgets, body, back) = sheet(page, painter);
            widgets.extend(match page {
                MenuPage::Save(doomed) => {
                    slots::for_saving(menu_data.slots, doomed.as_ref(), body, view, painter)
                }
                MenuPage::Load => slots::for_loading(menu_data.slots, body, view, painter),
                MenuPage::Options(tab, waiting) => {
                    settings::layout(*tab, *waiting, menu_data, body, view, painter)
                }
                MenuPage::Log => reading::log(menu_data.screen, body, view, painter),
                MenuPage::Hint(steps) => reading::hint(menu_data.hint, *steps, body, painter),
                _ => reading::credits(content, body, view, painter),
            });
            widgets.push(back);
            widgets
        }
    };
    if is_mirrored {
        for widget in widgets.iter_mut() {
            widget.mirror(painter.screen.size().x);
        }
    }
    widgets
}

/// The game's title and a list of buttons, down one side of the picture.
fn column(
    screen: &UiData,
    is_title: bool,
    buttons: Vec<(&str, Press)>,
    is_mirrored: bool,
    painter: &mut Painter,
) -> Vec<Widget> {
    let (whole, unit, colors, words) =
        (painter.screen, painter.unit, painter.colors, painter.words.clone());
    let (left, width) = (120.0 * unit, 620.0 * unit);
    let mut sprites =
        Vec::from_iter((!is_title).then(|| Sprite::fill(whole, colors.panel.with_w(0.45))));
    sprites.push(painter.scrim(Rect::sized(whole.size().with_x(1250.0 * unit)), is_mirrored));

    let room = Vec2::new(width, if is_title { 330.0 } else { 190.0 } * unit);
    let heading = match screen.content.theme.title_logo.as_ref().filter(|_| is_title) {
        Some(logo) => Sprite::new(
            Picture::File(logo.path.clone()),
            Rect::sized(Rect::sized(room).letterbox(logo.size.as_vec2()).size()),
        ),
        None => painter
            .fit(
                words.name(&screen.content.title),
                TextSpec::title(if is_title { 92.0 } else { 56.0 }),
                room,
            )
            .at(Vec2::ZERO, colors.text),
    };
    let (above, count) = (heading.bounds().size().y + 64.0 * unit, buttons.len() as f32);
    let pitch = (72.0 * painter.text_unit)
        .max(painter.finger)
        .min((whole.size().y - above - 80.0 * unit) / count);
    let top = ((whole.size().y - above - pitch * count) / 2.0).round();
    sprites.push(Sprite {
        corners: heading.bounds().moved(Vec2::new(left, top).round()).corners(),
        ..heading
    });
    sprites.extend(hud::rule(
        Vec2::new(left + 155.0 * unit, top + above - 38.0 * unit),
        colors.accent,
        painter,
    ));

    let mut widgets = vec![Widget::plain(sprites)];
    for (index, (text, press)) in buttons.into_iter().enumerate() {
        let corner = Vec2::new(left - 24.0 * unit, top + above + pitch * index as f32);
        let place = Rect::at(
            corner,
            Vec2::new((470.0 * painter.text_unit).min(width + 48.0 * unit), pitch - 6.0 * unit),
        );
        let inner = Rect::centered(place.center(), place.size() - Vec2::X * 48.0 * unit);
        let label = painter.leading(words.menu(text), TextSpec::text(38.0), inner, colors.text);
        widgets.push(painter.pressable(place, vec![label], press).named(words.menu(text)));
    }
    widgets
}

/// A panel with a heading. Gives its widgets, the room for a body, and the way back.
fn sheet(page: &MenuPage, painter: &mut Painter) -> (Vec<Widget>, Rect, Widget) {
    let (whole, unit, colors) = (painter.screen, painter.unit, painter.colors);
    let size = match page {
        MenuPage::Save(_) | MenuPage::Load => Vec2::new(1680.0, 940.0),
        MenuPage::Hint(_) => Vec2::new(1200.0, 720.0),
        _ => Vec2::new(1360.0, 940.0),
    };
    let place = Rect::centered(whole.center(), size * unit);
    let band = |top: f32, height: f32, width: f32| {
        Rect::at(
            Vec2::new(place.center().x - width * unit / 2.0, top),
            Vec2::new(width, height) * unit,
        )
    };
    let heading = painter.centered(
        &painter.word(page.heading().unwrap_or("Menu")),
        TextSpec::title(56.0),
        band(place.min.y + 22.0 * unit, 88.0, 1000.0),
        colors.text,
    );
    let mut panel = painter.panel(place);
    panel.sprites.push(heading);
    panel.sprites.extend(hud::rule(
        Vec2::new(place.center().x, place.min.y + 122.0 * unit),
        colors.accent,
        painter,
    ));
    let back = painter.button(
        band(place.max.y - 92.0 * unit, 68.0, 340.0),
        &painter.word("Back"),
        Press::Back,
    );
    let body = band(place.min.y + 150.0 * unit, size.y - 256.0, size.x - 160.0);
    (vec![Widget::plain(vec![Sprite::fill(whole, colors.panel.with_w(0.6))]), panel], body, back)
}

/// Beside a list that does not fit. Pressing an arrow scrolls by what is in view.
fn scroll_bar(
    body: Rect,
    shown: &Range<usize>,
    count: usize,
    painter: &mut Painter,
) -> Vec<Widget> {
    if shown.len() >= count {
        return Vec::new();
    }
    let (unit, side) = (painter.unit, 52.0 * painter.unit);
    let button = |y: f32| Rect::at(Vec2::new(body.max.x + 12.0 * unit, y), Vec2::splat(side));
    let track = Rect::centered(
        Vec2::new(button(0.0).center().x, body.center().y),
        Vec2::new(6.0 * unit, body.size().y - 2.0 * side),
    );
    let along = |entry: usize| track.min.y + track.size().y * entry as f32 / count as f32;
    let thumb =
        Rect { min: track.min.with_y(along(shown.start)), max: track.max.with_y(along(shown.end)) };
    let colors = painter.colors;
    vec![
        Widget::plain(vec![
            Sprite::fill(track.grown(0.0), colors.text.with_w(0.15)),
            Sprite::fill(thumb.grown(0.0), colors.accent),
        ]),
        painter.icon_button(
            button(body.min.y),
            Icon::Up,
            Press::ScrollTo(shown.start.saturating_sub(shown.len())),
        ),
        painter.icon_button(button(body.max.y - side), Icon::Down, Press::ScrollTo(shown.end)),
    ]
}

pub fn ending(screen: &UiData, can_quit: bool, painter: &mut Painter) -> Vec<Widget> {
    let (whole, unit, colors, words) =
        (painter.screen, painter.unit, painter.colors, painter.words.clone());
    let band =
        |drop: f32, size: Vec2| Rect::centered(whole.center() + Vec2::Y * drop * unit, size * unit);
    let mut sprites = vec![
        Sprite::fill(whole, colors.panel.with_w(colors.panel.w.max(0.8) * 0.92)),
        painter.centered(
            words.name(&screen.content.title),
            TextSpec::text(34.0),
            band(-330.0, Vec2::new(1600.0, 90.0)),
            colors.faint,
        ),
        painter.centered(
            words.menu("The End"),
            TextSpec::title(120.0),
            band(-190.0, Vec2::new(1600.0, 190.0)),
            colors.text,
        ),
    ];
    sprites.extend(hud::rule(whole.center() - Vec2::Y * 75.0 * unit, colors.accent, painter));
    let buttons = [
        ("Credits", Press::Open(MenuPage::Credits)),
        ("Load", Press::Open(MenuPage::Load)),
        ("Title screen", ask(ShellRequest::Title)),
        ("Quit", ask(ShellRequest::Quit)),
    ];
    let buttons =
        buttons.into_iter().filter(|(_, press)| can_quit || *press != ask(ShellRequest::Quit));
    let pitch = (painter.finger / unit).max(84.0);
    let button = |(index, (text, press)): (usize, _)| {
        painter.button(
            band(20.0 + pitch * index as f32, Vec2::new(520.0, pitch - 8.0)),
            words.menu(text),
            press,
        )
    };
    [Widget::plain(sprites)].into_iter().chain(buttons.enumerate().map(button)).collect()
}
