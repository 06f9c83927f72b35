//! Which of the engine's own screens are up, and what each one's view is given. The classes in
//! `interface.py` say the same to an author.

use serde_json::{Value as Json, json};

use super::command::{Command, MenuPage};
use super::data::{PaneKind, QUICK_SLOT, SaveSlot, UiData, ViewRequest};
use super::input::{BINDINGS, KeyCommand};
use super::{Device, Ui, settings, speech};
use crate::content::Content;
use crate::content::cutscene::SpeechStyle;
use crate::content::image::ImageFile;
use crate::content::language::Translations;
use crate::story::Verb;
use crate::story::view::THUMBNAIL;

const NUMBERED_SLOTS: usize = 24;
/// The licences of the fonts inside the engine ask to be named.
const FONTS: [&str; 2] =
    ["Noto Sans (SIL Open Font License 1.1)", "DejaVu (Bitstream Vera licence)"];
/// The rows of the keyboard on screen. A translator gives those of their language.
const KEYBOARD: &str = "1234567890 qwertyuiop asdfghjkl' zxcvbnm,.-";

fn entry(id: &str, text: &str, command: Command) -> Json {
    json!({ "id": id, "text": text, "command": command.for_view() })
}

fn with(mut entry: Json, key: &str, value: impl Into<Json>) -> Json {
    entry[key] = value.into();
    entry
}

pub fn path_of(file: Option<&ImageFile>) -> Json {
    file.map(|file| &*file.path).into()
}

impl Ui {
    pub fn wanted_views(&self, data: &UiData) -> Vec<ViewRequest> {
        let (mut views, words) = (Vec::new(), &*data.content.locale.translations);
        let mut add = |name: &'static str, kind, data| {
            views.push(ViewRequest { name, key: format!(".{name}"), kind, data })
        };
        if let Some((page, _)) = self.stack.last() {
            let (name, data) = self.page(page, data);
            add(name, PaneKind::Page, data);
            return views;
        } else if !self.is_on {
            return views;
        }

        if data.is_over {
            add("ending", PaneKind::Menu, self.menu(None, data));
        } else if let Some(prompt) = &data.question {
            add(
                "question",
                PaneKind::Menu,
                json!({ "prompt": prompt, "answer": Command::Answer.for_view() }),
            );
        } else if !data.menu.is_empty() {
            let option = |(index, (text, is_asked)): (usize, &(String, bool))| {
                with(
                    entry(&(index + 1).to_string(), text, Command::Choose(index)),
                    "is_asked",
                    *is_asked,
                )
            };
            add(
                "dialog",
                PaneKind::Menu,
                json!({ "options": Json::from_iter(data.menu.iter().enumerate().map(option)) }),
            );
        } else if let Some(menu) = &self.input_state.verbs {
            let verb = |(index, (verb, id, text)): (usize, &(Verb, String, String))| {
                let icon = match verb {
                    Verb::Look => "look",
                    Verb::Use => "use",
                    Verb::Talk => "talk",
                    Verb::Own(_) => "diamond",
                };
                with(entry(id, text, Command::Verb(index)), "icon", icon)
            };
            let verbs = Json::from_iter(menu.verbs.iter().enumerate().map(verb));
            add("verbs", PaneKind::Popup(menu.at), json!({ "target": menu.name, "verbs": verbs }));
        } else if !data.is_busy && !data.is_modal() {
            add("inventory", PaneKind::Hud, self.inventory(data));
            if let Some(tips) = self.tips(words) {
                add("tips", PaneKind::Notice, tips);
            }
        }
        if let Some(keyboard) = &self.input_state.keyboard {
            add("keyboard", PaneKind::Keyboard, keys(words, keyboard.has_capitals));
        }

        let examined =
            self.examined.as_ref().and_then(|(id, _)| data.content.items.get_key_value(id));
        if let Some((id, item)) = examined.filter(|_| !data.is_cinematic && !data.is_modal()) {
            add(
                "item",
                PaneKind::Notice,
                with(entry(id, words.name(&item.name), Command::Read), "is_held", false),
            );
        } else if let Some((toast, _)) = self.toasts.front().filter(|_| !data.is_cinematic) {
            add("toast", PaneKind::Notice, toast.clone());
        }
        if let Some(buttons) = self.buttons(data) {
            add("buttons", PaneKind::Buttons, buttons);
        }
        views.extend(self.subtitles(data));
        views
    }

    fn page(&self, page: &MenuPage, data: &UiData) -> (&'static str, Json) {
        let (content, words) = (data.content, &*data.content.locale.translations);
        let read = Command::Read.for_view();
        match page {
            MenuPage::Title => ("title", self.menu(Some(page), data)),
            MenuPage::Pause => ("pause", self.menu(Some(page), data)),
            MenuPage::Save(doomed) => {
                let card = |name: String| {
                    let saved = self.slots.iter().find(|slot| slot.name == name);
                    slot(
                        &name,
                        saved,
                        doomed.as_ref() == Some(&name),
                        Command::Save(name.clone()),
                        words,
                    )
                };
                (
                    "save",
                    json!({ "slots": Json::from_iter((1..=NUMBERED_SLOTS).map(|number| card(number.to_string()))) }),
                )
            }
            MenuPage::Load => {
                let card = |saved: &SaveSlot| {
                    slot(&saved.name, Some(saved), false, Command::Load(saved.name.clone()), words)
                };
                ("load", json!({ "slots": Json::from_iter(self.slots.iter().map(card)) }))
            }
            MenuPage::Options(tab, waiting) => {
                ("options", settings::view_data(*tab, *waiting, &self.options, content))
            }
            MenuPage::Log => {
                let line = |(actor, text): &(String, String)| {
                    let role = content.cast.get(actor);
                    json!({ "text": text, "speaker": role.map(|role| words.name(&role.name)), "color": speech::color_of(role) })
                };
                (
                    "log",
                    json!({ "lines": Json::from_iter(data.log.iter().map(line)), "read": read }),
                )
            }
            MenuPage::Credits => ("credits", json!({ "sections": credits(content), "read": read })),
            MenuPage::Achievements => {
                ("achievements", json!({ "achievements": achievements(data), "read": read }))
            }
            &MenuPage::Hint(asked) => {
                let thinking = [words.menu("Thinking…").to_owned()];
                let steps = self.hint.as_deref().unwrap_or(&thinking);
                // It is there while the hint is looked for too, so that it has the focus when that comes.
                let more = (self.hint.is_none() || asked < steps.len())
                    .then(|| Command::MoreHint.for_view());
                ("hint", json!({ "steps": steps[..asked.min(steps.len())], "more": more }))
            }
        }
    }

    /// With no page, it is the ending's.
    fn menu(&self, page: Option<&MenuPage>, data: &UiData) -> Json {
        let (content, words) = (data.content, &*data.content.locale.translations);
        let open = |name: &'static str, text| Some((name, text, Command::Open(name.into())));
        let (load, credits) = (open("load", "Load"), open("credits", "Credits"));
        let options = Some(("options", "Options", Command::Open("sound".into())));
        let achievements =
            open("achievements", "Achievements").filter(|_| !content.achievements.is_empty());
        let title = Some(("title", "Title screen", Command::Title));
        let mut entries = match page {
            Some(MenuPage::Title) => {
                let newest = self.slots.iter().find(|slot| slot.time.is_some());
                let resume =
                    newest.map(|slot| ("continue", "Continue", Command::Load(slot.name.clone())));
                vec![
                    resume,
                    Some(("new_game", "New game", Command::NewGame)),
                    load,
                    options,
                    achievements,
                    credits,
                ]
            }
            Some(_) => {
                let hint = open("hint", "Hint").filter(|_| content.has_hints && !data.is_over);
                let resume = Some(("resume", "Resume", Command::Back));
                vec![
                    resume,
                    open("save", "Save"),
                    load,
                    open("log", "Log"),
                    hint,
                    options,
                    achievements,
                    title,
                ]
            }
            None => vec![credits, load, achievements, title],
        };
        entries.push(self.can_quit.then_some(("quit", "Quit", Command::Quit)));
        let entries = entries
            .into_iter()
            .flatten()
            .map(|(id, text, command)| entry(id, words.menu(text), command));
        json!({
            "title": words.name(&content.title),
            "logo": path_of(content.theme.title_logo.as_ref()),
            "has_background": content.theme.title_background.is_some(),
            "entries": Json::from_iter(entries),
        })
    }

    fn inventory(&self, data: &UiData) -> Json {
        let items = data.inventory.iter().map(|&(id, item)| {
            let shown = entry(
                id,
                data.content.locale.translations.name(&item.name),
                Command::Item(id.clone()),
            );
            with(shown, "is_held", self.input_state.held.as_ref() == Some(id))
        });
        let is_open = self.is_inventory_open.unwrap_or(!data.is_closeup);
        json!({ "items": Json::from_iter(items), "is_open": is_open, "toggle": Command::Inventory.for_view() })
    }

    fn buttons(&self, data: &UiData) -> Option<Json> {
        let (words, is_free) =
            (&data.content.locale.translations, !data.is_busy && !data.is_modal());
        let is_mouse_here =
            self.pointer.is_some_and(|at| self.is_pointing && self.painter.screen.contains(at));
        let second = match data.modal_screen {
            _ if data.is_asking() => None,
            _ if data.is_busy => Some(("skip", "Skip", Command::Skip)),
            Some(is_closable) => is_closable.then_some(("close", "Close", Command::Back)),
            None => Some(("look", "Show hotspots", Command::Reveal)),
        };
        let menu = (!data.is_over).then(|| ("menu", "Menu", Command::Open("pause".into())));
        let rewind = (data.can_rewind && !data.is_cinematic).then_some((
            "rewind",
            "Rewind",
            Command::Rewind,
        ));
        let mut buttons = Vec::new();
        if (is_mouse_here || self.finger > 0) && !self.is_resting(data) {
            let button =
                |(icon, text, command)| with(entry(icon, words.menu(text), command), "icon", icon);
            buttons.extend([menu, second, rewind].into_iter().flatten().map(button));
        }
        let back = (data.is_closeup && is_free).then(|| Command::Back.for_view());
        (back.is_some() || !buttons.is_empty()).then(|| json!({ "buttons": buttons, "back": back }))
    }

    fn tips(&self, words: &Translations) -> Option<Json> {
        let key = |command| {
            let binding = BINDINGS.iter().find(|binding| binding.command == command);
            binding.map_or("", |binding| self.options.key_of(binding).0)
        };
        let tip = |&command: &KeyCommand| {
            let (text, [mouse, finger, pad]) = match command {
                KeyCommand::Confirm => {
                    ("Walk, use or talk", [words.menu("Click"), words.menu("Tap"), "A"])
                }
                KeyCommand::Look => ("Look", [words.menu("Right click"), words.menu("Hold"), "X"]),
                KeyCommand::Next => ("Next", ["", "", "RB"]),
                _ => ("Show hotspots", [key(command), "", "Select"]),
            };
            let control = match self.device {
                Device::Pointer if self.finger > 0 => finger,
                Device::Pointer => mouse,
                Device::Keys => key(command),
                Device::Pad => pad,
            };
            (!control.is_empty()).then(|| json!({ "control": control, "text": words.menu(text) }))
        };
        let tips: Vec<_> = self.untaught.iter().filter_map(tip).collect();
        (!tips.is_empty()).then(|| json!({ "tips": tips }))
    }

    fn subtitles(&self, data: &UiData) -> Vec<ViewRequest> {
        let mut views = Vec::new();
        for (index, line) in data.subtitles.iter().enumerate() {
            let style = match line.style {
                _ if data.is_over || (line.is_voiced && !self.options.subtitles) => continue,
                SpeechStyle::Written => continue,
                SpeechStyle::Portrait if line.speaker.is_some() => "portrait",
                SpeechStyle::Bubble => "bubble",
                _ => "subtitle",
            };
            let shown = json!({
                "text": line.text,
                "speaker": line.speaker.map(|role| data.content.locale.translations.name(&role.name)),
                "color": speech::color_of(line.speaker),
                "portrait": path_of(line.speaker.and_then(|role| role.portrait.as_ref())),
                "style": style,
                "is_over_speaker": speech::head_of(line).is_some(),
            });
            let key = format!(".line {} {}", line.serial, line.speaker.is_some());
            views.push(ViewRequest {
                name: "subtitles",
                key,
                kind: PaneKind::Speech(index),
                data: shown,
            });
        }
        views
    }
}

fn slot(
    id: &str,
    saved: Option<&SaveSlot>,
    is_armed: bool,
    command: Command,
    words: &Translations,
) -> Json {
    let name = match id {
        QUICK_SLOT => words.menu("Quick save").to_owned(),
        id if id.starts_with("auto") => words.menu("Autosave").to_owned(),
        id => words.menu_with("Slot {number}", &[("number", id)]),
    };
    let status = match saved {
        _ if is_armed => words.menu("Choose again to replace it"),
        Some(slot) => slot.time.as_deref().unwrap_or(words.menu("Cannot be read")),
        None => words.menu("Empty"),
    };
    let place = saved.map_or("", |slot| words.name(&slot.place));
    let thumbnail =
        saved.and_then(|slot| slot.thumbnail.as_ref()).map(|_| format!("{THUMBNAIL}{id}"));
    json!({ "id": id, "name": name, "place": place, "status": status, "is_armed": is_armed,
            "thumbnail": thumbnail, "command": command.for_view() })
}

fn credits(content: &Content) -> Vec<Json> {
    let (words, mut sections) = (&content.locale.translations, Vec::new());
    for credit in &content.credits {
        let lines = Json::from_iter(credit.lines.iter().map(|line| words.of(None, line)));
        sections.push(json!({ "heading": words.of(None, &credit.heading), "lines": lines }));
    }
    sections.push(json!({ "heading": "", "lines": [words.menu("Made with Footlight")] }));
    sections.push(json!({ "heading": words.menu("Fonts"), "lines": FONTS }));
    sections
}

fn achievements(data: &UiData) -> Vec<Json> {
    let (words, mut all) = (&data.content.locale.translations, Vec::new());
    for achievement in &data.content.achievements {
        let is_earned = data.achievements.contains(&achievement.id);
        let (name, description, icon) = match achievement.is_secret && !is_earned {
            true => (words.menu("Secret"), String::new(), None),
            false => (
                words.name(&achievement.name),
                words.of(None, &achievement.description),
                achievement.icon.as_ref(),
            ),
        };
        all.push(json!({ "id": achievement.id, "name": name, "description": description, "icon": path_of(icon), "is_earned": is_earned }));
    }
    all
}

fn keys(words: &Translations, has_capitals: bool) -> Json {
    let key = |letter: char| {
        let capital =
            Some(letter.to_uppercase()).filter(|capital| has_capitals && capital.len() == 1);
        let shown = capital.and_then(|mut capital| capital.next()).unwrap_or(letter);
        entry(&letter.to_string(), &shown.to_string(), Command::Letter(shown))
    };
    let rows = words.menu(KEYBOARD).split(' ').map(|row| Json::from_iter(row.chars().map(key)));
    let [space, shift, erase, done] =
        [Command::Letter(' '), Command::Shift, Command::Erase, Command::Done]
            .map(|command| command.for_view());
    json!({ "rows": Json::from_iter(rows), "space": space, "shift": shift, "erase": erase, "done": done })
}
