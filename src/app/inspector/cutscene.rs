//! The editor of cutscenes: the picture, the tracks below it, and the fields of what is selected.

use std::ops::Range;

use egui::{Color32, Key, Modifiers, Panel, Sense, StrokeKind};
use glam::Vec2;
use serde_json::{Value as Json, json};

use super::cutscene_forms::Stock;
use super::drag::{dragged, from_egui, to_egui};
use super::form::{FORM_WIDTH, Form, SELECTED, Session, is_pressed, pick};
use super::tracks::{Gesture, Selection, Tracks, name_of};
use crate::content::cutscene::Cutscene;
use crate::content::{TICK, ticks};
use crate::formats::sound::SOUND_KINDS;
use crate::geometry::rect::Rect;
use crate::tools::editing::cutscene::{self as edits, Block, TRACKS, seconds};
use crate::tools::live::Preview;
use crate::tools::source::{self, address};

/// Seconds that a new block takes, where no line's end decides it.
const USUAL_LENGTH: f32 = 2.0;
/// In points. A smaller rectangle is a slip of the hand.
const SMALLEST_FRAME: f32 = 12.0;

#[derive(Default)]
pub struct CutsceneEditor {
    selection: Selection,
    new_name: String,
    /// The tracks are two to this power times as wide as their panel.
    zoom: f32,
}

/// The cutscene that is open, for one pass.
struct Open<'a> {
    id: &'a str,
    file: &'a str,
    document: Json,
    cutscene: &'a Cutscene,
    blocks: Vec<Block>,
    stock: Stock<'a>,
    /// In seconds.
    playhead: f32,
}

impl Open<'_> {
    fn seek(&self, time: f32, session: &mut Session) {
        let preview = Some(Preview::Cutscene(self.id.to_owned(), Some(ticks(time))));
        if session.live.preview != preview {
            session.show(preview);
        }
    }

    fn line_at_playhead(&self) -> Option<usize> {
        self.cutscene.lines.iter().position(|line| ticks(self.playhead) < line.span.end)
    }

    /// From the playhead, to the end of the line there.
    fn new_span(&self, track: &str) -> Range<f32> {
        let start = self.playhead.max(self.cutscene.lead as f32 * TICK);
        let end = self.line_at_playhead().map(|line| seconds(&self.cutscene.lines[line].span).end);
        start..if track == "sounds" { start } else { end.unwrap_or(start + USUAL_LENGTH) }
    }
}

impl CutsceneEditor {
    pub fn show(&mut self, ui: &mut egui::Ui, session: &mut Session) {
        let project = session.runtime.game.project().clone();
        let (content, story) = (
            &project.content,
            session.runtime.game.cutscene().and_then(|playing| playing.private_stage.as_ref()),
        );
        let story = story.map_or(session.runtime.game.story(), |(story, _)| story).clone();
        let (id, held) = match &session.live.preview {
            Some(Preview::Cutscene(id, held)) => (id.clone(), *held),
            _ => (String::new(), Some(0)),
        };
        let open = content.locale.cutscenes.get(&id).zip(content.cutscene_file(&id)).map(
            |(cutscene, file)| {
                let document = source::read(&session.history.path_of(file)).unwrap_or_default();
                let tick = held
                    .or(session.runtime.game.cutscene().map(|playing| playing.tick))
                    .unwrap_or(0);
                let stock = Stock {
                    content,
                    cutscene,
                    story: &story,
                    sounds: session.files_from(file, &SOUND_KINDS),
                };
                let blocks = edits::blocks(&document, cutscene);
                Open {
                    id: &id,
                    file,
                    blocks,
                    document,
                    cutscene,
                    stock,
                    playhead: tick as f32 * TICK,
                }
            },
        );
        // Until the game has taken up a change to the lines, the file and the game disagree on them.
        let is_settled = open.as_ref().is_some_and(|open| {
            open.document.is_object()
                && open.document["lines"].as_array().map_or(0, Vec::len)
                    == open.cutscene.lines.len()
        });

        Panel::bottom("tracks").resizable(true).default_size(268.0).min_size(120.0).show(
            ui,
            |ui| {
                ui.add_space(6.0);
                ui.horizontal(|ui| self.toolbar(ui, open.as_ref(), held.is_some(), session));
                egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| match &open {
                    Some(open) => {
                        _ = ui.add_enabled_ui(is_settled, |ui| self.tracks(ui, open, session))
                    }
                    None => _ = ui.weak("Pick a cutscene, or make a new one."),
                });
            },
        );
        Panel::right("fields").exact_size(FORM_WIDTH + 40.0).resizable(false).show(ui, |ui| {
            if let Some(open) = open.as_ref().filter(|_| is_settled) {
                egui::ScrollArea::vertical()
                    .auto_shrink(false)
                    .show(ui, |ui| self.fields(ui, open, session));
            }
        });
        if let Some(open) = open.as_ref().filter(|_| is_settled) {
            self.framing(ui, open, session);
            self.clipboard(ui, open, session);
        }
    }

    fn toolbar(
        &mut self,
        ui: &mut egui::Ui,
        open: Option<&Open>,
        is_held: bool,
        session: &mut Session,
    ) {
        let project = session.runtime.game.project().clone();
        let (content, current) = (&project.content, open.map(|open| open.id.to_owned()));
        let taken = Vec::from_iter(content.locale.cutscenes.keys());
        if let Some(id) = pick(ui, "Cutscene", current.as_ref(), taken.iter().copied()) {
            self.selection = Selection::Cutscene;
            let lead = content.locale.cutscenes[&id].lead;
            session.show(Some(Preview::Cutscene(id, Some(lead))));
        }
        if let Some(id) = session.offer_new(ui, &mut self.new_name, "cutscenes", "SCENE", &taken)
            && session.edit(&format!("cutscenes/{id}.toml"), edits::create).is_some()
        {
            let lead = content.locale.cutscene_kinds.get("quest").map_or(0, |kind| 2 * kind.fade);
            (self.selection, session.live.preview) =
                (Selection::Cutscene, Some(Preview::Cutscene(id, Some(lead))));
        }
        let Some(open) = open else { return };

        ui.separator();
        let button = egui::Button::new(if is_held { "Play" } else { "Pause" })
            .min_size(egui::vec2(52.0, 0.0));
        if ui.add(button).on_hover_text("Space").clicked()
            || is_pressed(ui, Modifiers::NONE, Key::Space)
        {
            if is_held {
                let from = Some(ticks(open.playhead)).filter(|tick| tick + 1 < open.cutscene.ticks);
                session.live.preview = Some(Preview::Cutscene(open.id.to_owned(), None));
                session.failure =
                    session.runtime.game.workshop().scrub(open.id, from.unwrap_or(0), false).err();
            } else {
                open.seek(open.playhead, session);
            }
        }
        ui.monospace(format!("{:6.2} s", open.playhead));
        ui.separator();
        if let Some(language) =
            pick(ui, "Language", content.locale.reading.text.as_ref(), content.languages.iter())
        {
            let options = &mut session.runtime.game.ui.options;
            (options.text_language, options.voice_language) = (Some(language), None);
            session.runtime.apply_options();
            session.show(session.live.preview.clone());
        }
        ui.separator();
        ui.add(egui::Slider::new(&mut self.zoom, 0.0..=5.0).show_value(false).text("Zoom"));
        ui.separator();
        if ui.button("Close").clicked() {
            session.show(None);
        }
    }

    fn tracks(&mut self, ui: &mut egui::Ui, open: &Open, session: &mut Session) {
        let (content, cutscene, blocks) = (open.stock.content, open.cutscene, &open.blocks);
        let tracks = Tracks {
            content,
            cutscene,
            blocks,
            selection: self.selection,
            playhead: open.playhead,
            zoom: self.zoom.exp2(),
        };
        for gesture in tracks.show(ui, session.drag) {
            match gesture {
                Gesture::Seek(time) => open.seek(time, session),
                Gesture::Select(selection) => {
                    self.selection = selection;
                    if let Selection::Line(index) = selection {
                        open.seek(seconds(&cutscene.lines[index].span).start, session);
                    }
                }
                Gesture::Place(id, span) => {
                    let placed =
                        session.edit(open.file, |file| edits::place(file, cutscene, id, &span));
                    self.selection = Selection::Block(placed.unwrap_or(id));
                }
                Gesture::AddBlock(track) => match open.stock.new_block(track) {
                    Ok(keys) => self.add(open, track, &keys, open.new_span(track), session),
                    Err(cause) => session.failure = Some(cause.to_owned()),
                },
                Gesture::AddLine => self.add_line(open, session),
            }
        }
    }

    fn add(
        &mut self,
        open: &Open,
        track: &'static str,
        keys: &Json,
        span: Range<f32>,
        session: &mut Session,
    ) {
        if let Some(id) =
            session.edit(open.file, |file| edits::add(file, open.cutscene, track, keys, &span))
        {
            self.selection = Selection::Block(id);
        }
    }

    /// It answers the line at the playhead, if there is anyone to.
    fn add_line(&mut self, open: &Open, session: &mut Session) {
        let (speakers, lines) = (open.stock.speakers(), &open.cutscene.lines);
        let index = open.line_at_playhead().map_or(lines.len(), |line| line + 1);
        let other = speakers
            .iter()
            .find(|actor| lines[..index].last().is_none_or(|line| line.actor != **actor));
        let Some(code) = other
            .or(speakers.first())
            .and_then(|actor| open.stock.content.cast[*actor].code.as_ref())
        else {
            return session.failure = Some(
                "nobody has a `code` in cast.toml, which a line's id needs; give its speaker one"
                    .into(),
            );
        };
        let locale = &open.stock.content.locale;
        let spent = locale.voices.keys().chain(locale.translations.entries.keys());
        if session
            .edit(open.file, |file| {
                edits::add_line(file, open.cutscene, (open.id, code), index, spent)
            })
            .is_some()
        {
            let start = lines[..index].last().map_or(open.cutscene.lead, |line| line.span.end);
            (self.selection, session.live.preview) =
                (Selection::Line(index), Some(Preview::Cutscene(open.id.to_owned(), Some(start))));
        }
    }

    fn selected<'a>(&self, open: &'a Open) -> Option<&'a Block> {
        open.blocks.iter().find(|block| self.selection == Selection::Block(block.id))
    }

    fn fields(&mut self, ui: &mut egui::Ui, open: &Open, session: &mut Session) {
        ui.add_space(6.0);
        let deletes = |ui: &mut egui::Ui| {
            ui.button("Delete").on_hover_text("Del").clicked()
                || is_pressed(ui, Modifiers::NONE, Key::Delete)
        };
        if let Some(block) = self.selected(open) {
            let (copies, is_deleted) = ui
                .horizontal(|ui| (ui.button("Copy").on_hover_text("Ctrl+D").clicked(), deletes(ui)))
                .inner;
            ui.add(
                egui::Label::new(egui::RichText::new(name_of(block, open.stock.content)).strong())
                    .truncate(),
            );
            let changes = Form::show(ui, "block", &block.keys, |form| {
                open.stock.block_form(form, block.id.track, &block.keys)
            });
            session.set(open.file, &block.id.address(), &changes);
            ui.weak(format!(
                "From {:.2} s to {:.2} s. It snaps to the ends of lines, unless Alt is held.",
                block.span.start, block.span.end
            ));
            if block.id.track == "camera" {
                ui.weak("Drag a rectangle on the picture to frame it.");
            }
            if copies || is_pressed(ui, Modifiers::COMMAND, Key::D) {
                let length = block.span.end - block.span.start;
                self.add(
                    open,
                    block.id.track,
                    &block.keys,
                    block.span.end..block.span.end + length,
                    session,
                );
            } else if is_deleted {
                session.edit(open.file, |file| edits::remove(file, open.cutscene, block.id));
                self.selection = Selection::Cutscene;
            }
        } else if let Selection::Line(index) = self.selection
            && let Some(line) = open.cutscene.lines.get(index)
        {
            let (is_deleted, keys, mut speaker) =
                (deletes(ui), &open.document["lines"][index], None);
            ui.strong(&line.id);
            let changes = Form::show(ui, "line", keys, |form| {
                speaker = form.pick("Speaker", &line.actor, open.stock.speakers());
                open.stock.line_form(form, keys);
            });
            session.set(open.file, &address!["lines", index], &changes);
            if let Some(speaker) = speaker {
                let codes = [&line.actor, &speaker].map(|actor| {
                    open.stock.content.cast[actor].code.as_deref().unwrap_or_default()
                });
                session.edit(open.file, |file| {
                    edits::set_speaker(file, open.cutscene, open.id, index, codes)
                });
            } else if is_deleted {
                session.edit(open.file, |file| edits::remove_line(file, open.cutscene, index));
                self.selection = Selection::Cutscene;
            }
        } else {
            ui.strong(open.file);
            let changes = Form::show(ui, "cutscene", &open.document, |form| {
                open.stock.cutscene_form(form, &open.document)
            });
            session.set(open.file, &[], &changes);
            ui.weak("Press + beside a track to add to it. Drag a rectangle on the picture to move the camera there.");
        }
    }

    /// A rectangle that is dragged on the picture frames the selected camera block, or else a new one.
    fn framing(&mut self, ui: &mut egui::Ui, open: &Open, session: &mut Session) {
        let (room, screen) = (ui.available_rect_before_wrap(), open.stock.content.size.as_vec2());
        let (picture, shown) = (from_egui(room).letterbox(screen), session.runtime.game.shown());
        let (scroll, plate) = (shown.framing.scroll, Rect::sized(shown.shot.camera.plate));
        let scale = picture.size().x / screen.x * shown.framing.zoom;
        let outline = |view: Rect, color| {
            let place = to_egui(view.moved(-scroll).scaled(Vec2::splat(scale)).moved(picture.min));
            ui.painter_at(room).rect_stroke(place, 0.0, (2.0, color), StrokeKind::Inside);
        };
        let block = self.selected(open).filter(|block| block.id.track == "camera");
        if let Some(keys) = block.map(|block| &block.keys)
            && let Some((center, zoom)) =
                source::as_pair(&keys["center"]).zip(source::as_number(&keys["zoom"]))
        {
            outline(Rect::centered(center, screen / zoom).kept_in(plate), SELECTED);
        }

        let response = ui
            .interact(room, ui.scope_id().with("picture"), Sense::drag())
            .on_hover_cursor(egui::CursorIcon::Crosshair);
        let (way, has_ended) = dragged(&response, session.drag);
        let Some(end) = response.interact_pointer_pos().filter(|_| way.length() > SMALLEST_FRAME)
        else {
            return;
        };
        let (way, end) = (
            Vec2::new(way.x, way.y) / scale,
            scroll + (Vec2::new(end.x, end.y) - picture.min) / scale,
        );
        let zoom = ((screen / way.abs()).min_element().clamp(1.0, 8.0) * 100.0).round() / 100.0;
        let view = Rect::centered(end - way / 2.0, screen / zoom).kept_in(plate);
        outline(view, Color32::WHITE);
        if has_ended {
            let changes =
                [("center", source::pair(view.center().round())), ("zoom", source::number(zoom))];
            match block {
                Some(block) => session.set(open.file, &block.id.address(), &changes),
                None => self.add(
                    open,
                    "camera",
                    &Json::from_iter(changes),
                    open.new_span("camera"),
                    session,
                ),
            }
        }
    }

    /// A block is copied as text, so it can be pasted into another cutscene.
    fn clipboard(&mut self, ui: &egui::Ui, open: &Open, session: &mut Session) {
        if ui.ctx().egui_wants_keyboard_input() {
            return;
        }
        for event in ui.input(|input| input.events.clone()) {
            match (event, self.selected(open)) {
                (egui::Event::Copy, Some(Block { id, keys, span })) => {
                    ui.ctx().copy_text(json!({ "track": id.track, "keys": keys, "seconds": span.end - span.start }).to_string());
                }
                (egui::Event::Paste(text), _) => {
                    let copied: Json = serde_json::from_str(&text).unwrap_or_default();
                    let track = TRACKS
                        .into_iter()
                        .find(|track| copied["track"] == *track && copied["keys"].is_object());
                    if let Some((track, length)) = track.zip(source::as_number(&copied["seconds"]))
                    {
                        let start = open.new_span(track).start;
                        self.add(open, track, &copied["keys"], start..start + length, session);
                    }
                }
                _ => {}
            }
        }
    }
}
