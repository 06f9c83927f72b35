//! Saving to slots and loading from them, with the time and the thumbnail that the core cannot
//! know.

use std::ops::ControlFlow;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;

use super::assets::fetch_all;
use super::store::EarlierSave;
use super::{Pace, Runtime};
use crate::backend::render::{Readback, Renderer};
use crate::formats::picture;
use crate::platform::jobs::{Job, Urgency};
use crate::platform::terminal;
use crate::save::{self, Loss, Save};
use crate::ui::SaveSlot;

const THUMBNAIL_WIDTH: u32 = 320;
/// An autosave's thumbnail waits this long for a scene to fade in, whose first frames have enough
/// to do.
const FADE_TICKS: u32 = 60;
/// A save is not trusted, and a few bytes of picture can claim a gigabyte of pixels.
const LARGEST_THUMBNAIL: u32 = 4 * THUMBNAIL_WIDTH;

/// A save on its way to the disk. The game goes on meanwhile.
pub struct PendingSave {
    stage: SavePhase,
    /// The player asked for it, and is told when it is done.
    is_announced: bool,
}

enum SavePhase {
    /// With its slot, and the ticks for which its thumbnail may still be put off.
    Waiting(String, Box<Save>, u32),
    /// Where nothing is being drawn it has no thumbnail to wait for.
    Drawing(String, Box<Save>, Option<Readback>),
    Writing(Job<Result<(), String>>),
}

impl Runtime {
    /// Returns once it is written. The error is worded for the player.
    pub fn save(&mut self, slot: &str) -> Result<(), String> {
        self.advance_save(true);
        let mut stage = self.snapshot(slot, 0);
        loop {
            match self.advance(stage, true) {
                ControlFlow::Continue(next) => stage = next,
                ControlFlow::Break(outcome) => return outcome,
            }
        }
    }

    /// Autosaves as the player leaves, so that "Continue" goes on from here.
    pub fn save_for_later(&mut self) -> Result<(), String> {
        self.advance_save(true);
        if !self.autosaves || self.game.ui.is_on_title() || self.game.is_over() {
            return Ok(());
        }
        self.save(self.store.next_autosave())
    }

    /// Saves for later, and says whether the player may leave. If it fails they are told, and may
    /// leave all the same by asking again while the message is shown.
    pub fn prepare_to_quit(&mut self) -> bool {
        let Err(failure) = self.save_for_later() else { return true };
        let words = &self.game.project().content.locale.translations;
        let warning = format!("{failure} {}", words.menu("Choose again to leave without saving."));
        let has_been_warned = self.game.ui.notice() == Some(&warning);
        self.tell_failure(if has_been_warned { failure } else { warning });
        has_been_warned
    }

    pub(super) fn begin_saving(&mut self, slot: &str, is_announced: bool) {
        self.saving = Some(PendingSave {
            stage: self.snapshot(slot, if is_announced { 0 } else { FADE_TICKS }),
            is_announced,
        });
        self.advance_save(self.pace == Pace::Exact);
    }

    /// Takes a save as far as it can go without waiting, or else to its end.
    pub(super) fn advance_save(&mut self, waits: bool) {
        let is_fading = self.game.stage().darkness > 0.0;
        let is_ready =
            |saving: &mut PendingSave, renderer: Option<&Renderer>| match &mut saving.stage {
                SavePhase::Waiting(.., ticks) => {
                    std::mem::replace(ticks, ticks.saturating_sub(1)) == 0 || !is_fading
                }
                SavePhase::Drawing(.., shot) => {
                    shot.as_ref().zip(renderer).is_none_or(|(shot, by)| shot.is_ready(&by.gpu))
                }
                SavePhase::Writing(job) => job.is_done(),
            };
        while let Some(saving) =
            self.saving.take_if(|saving| waits || is_ready(saving, self.renderer.as_ref()))
        {
            match self.advance(saving.stage, waits) {
                ControlFlow::Continue(stage) => self.saving = Some(PendingSave { stage, ..saving }),
                ControlFlow::Break(Err(failure)) => self.tell_failure(failure),
                ControlFlow::Break(Ok(())) if saving.is_announced => self.tell("Saved.", &[]),
                ControlFlow::Break(Ok(())) => {}
            }
        }
    }

    fn snapshot(&self, slot: &str, patience: u32) -> SavePhase {
        let save =
            Save { saved_at: Some(format!("{:.6}", jiff::Timestamp::now())), ..self.game.save() };
        SavePhase::Waiting(slot.to_owned(), Box::new(save), patience)
    }

    /// Waits for a stage to end, and gives the next. `is_hurried` says that that will be waited for too.
    fn advance(
        &mut self,
        stage: SavePhase,
        is_hurried: bool,
    ) -> ControlFlow<Result<(), String>, SavePhase> {
        let outcome = match stage {
            SavePhase::Waiting(slot, save, _) => {
                tracing::info!("saving to `{slot}`");
                // A browser gives no picture back until the page has had its turn, and a closing page
                // has no time to draw one.
                let shot = if is_hurried && cfg!(web) { None } else { self.begin_thumbnail() };
                return ControlFlow::Continue(SavePhase::Drawing(slot, save, shot));
            }
            SavePhase::Drawing(slot, save, shot) => {
                // A save is worth having without its thumbnail.
                let image = shot
                    .zip(self.renderer.as_ref())
                    .and_then(|(shot, by)| shot.image(&by.gpu).ok());
                let (store, judged) = (self.store.clone(), self.judge_earlier_save(&slot, &save));
                // Another running game may have saved there since.
                let earlier = move |found: &Save| match judged {
                    Some((save, fate)) if save == *found => fate,
                    _ => EarlierSave::Keep,
                };
                let write = move || {
                    let jpeg = image.and_then(|image| {
                        picture::encode(&image.halved(), image::ImageFormat::Jpeg).ok()
                    });
                    store.write(
                        &slot,
                        &Save { thumbnail: jpeg.map(|bytes| BASE64.encode(bytes)), ..*save },
                        earlier,
                    )
                };
                let job = Job::start(&*self.platform.jobs, Urgency::Now, write);
                return ControlFlow::Continue(SavePhase::Writing(job));
            }
            SavePhase::Writing(job) => {
                job.wait().unwrap_or_else(|| Err("the engine failed".into()))
            }
        };
        let words = &self.game.project().content.locale.translations;
        ControlFlow::Break(outcome.map_err(|cause| {
            words.menu_with(
                "The game was not saved: {cause}. Any earlier save is still there.",
                &[("cause", &cause)],
            )
        }))
    }

    /// None where nothing is being drawn, or the scene's bytes are late.
    fn begin_thumbnail(&mut self) -> Option<Readback> {
        let renderer = self.renderer.as_mut()?;
        let frame = self
            .assets
            .require(&self.platform, self.game.needs_for_frame())
            .then(|| self.game.scene_frame())?;
        if !fetch_all(&self.platform, frame.files()) {
            return None;
        }
        Some(renderer.thumbnail(frame, 2 * THUMBNAIL_WIDTH))
    }

    /// Tries the save that is about to be replaced, if it is from another edition of the game.
    fn judge_earlier_save(&mut self, slot: &str, new: &Save) -> Option<(Save, EarlierSave)> {
        let old = self.store.read(slot).ok().filter(|old| !old.is_of_same_edition(new))?;
        let fate = match save::open(self.game.scripts_mut(), &old) {
            Ok(opened) if opened.losses.is_empty() => EarlierSave::Replace,
            Ok(_) => EarlierSave::Keep,
            Err(_) => EarlierSave::Refused,
        };
        Some((old, fate))
    }

    /// Gives what an update has taken from the save. The error is worded for the player.
    pub fn load(&mut self, slot: &str) -> Result<Vec<Loss>, String> {
        tracing::info!("loading `{slot}`");
        let words = self.game.project().content.locale.translations.clone();
        let losses =
            self.store.read(slot).and_then(|save| self.restore(&save)).map_err(|cause| {
                words.menu_with(
                    "The save `{slot}` was not loaded: {cause}.",
                    &[("slot", slot), ("cause", &cause)],
                )
            })?;
        for loss in &losses {
            terminal::warning(format_args!("in the save `{slot}`, {loss}"));
        }
        Ok(losses)
    }

    pub fn restore(&mut self, save: &Save) -> Result<Vec<Loss>, String> {
        let losses = self.game.load(save)?;
        self.game.ui.reset();
        // A film that had just ended must not end the one that the load may have started.
        self.videos.forget_film();
        #[cfg(not(web))]
        if let Some(recorder) = &mut self.recorder {
            recorder.restore(save);
        }
        Ok(losses)
    }

    /// Goes on from a save that has just been made, and leaves all that no save holds as it is.
    #[cfg(feature = "tools")]
    pub fn reload(&mut self, save: &Save) -> Result<(), String> {
        self.game.resume(save)?;
        self.videos.forget_film();
        Ok(())
    }

    pub fn list_slots(&self) -> Vec<SaveSlot> {
        let describe = |(name, save): (String, Option<Save>)| {
            let content = &self.game.project().content;
            let is_ours = |save: &Save| save.game == content.id && save.version <= content.version;
            let Some(save) = save.filter(is_ours) else {
                return SaveSlot { name, time: None, place: String::new(), thumbnail: None };
            };
            let (chapter, scene) = save.whereabouts(self.game.project());
            let time = save.saved_at.and_then(|time| time.parse::<jiff::Timestamp>().ok());
            let bytes = save.thumbnail.and_then(|text| BASE64.decode(text).ok());
            let is_small = |bytes: &Vec<u8>| {
                picture::measure(bytes).is_ok_and(|size| size.max_element() <= LARGEST_THUMBNAIL)
            };
            SaveSlot {
                name,
                time: Some(
                    time.map(|time| {
                        time.to_zoned(jiff::tz::TimeZone::system())
                            .strftime("%Y-%m-%d %H:%M")
                            .to_string()
                    })
                    .unwrap_or_default(),
                ),
                place: (chapter.and_then(|chapter| content.chapter(&chapter).ok()?.title.clone()))
                    .or_else(|| Some(content.scenes.get(&scene)?.name.clone()))
                    .unwrap_or_default(),
                thumbnail: bytes
                    .filter(is_small)
                    .and_then(|bytes| picture::decode_with(&bytes, picture::Tags::None).ok())
                    .map(Arc::new),
            }
        };
        self.store.newest_first().into_iter().map(describe).collect()
    }
}
