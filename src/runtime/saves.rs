//! Saving to slots and loading from them, with the time and the thumbnail that the core cannot know.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;

use super::Runtime;
use crate::backend::load::picture;
use crate::save::Save;
use crate::ui::Slot;

const THUMBNAIL_WIDTH: u32 = 320;
/// A save is not trusted, and a few bytes of picture can claim a gigabyte of pixels.
const LARGEST_THUMBNAIL: u32 = 4 * THUMBNAIL_WIDTH;

impl Runtime {
    /// The error is worded for the player.
    pub fn save(&mut self, slot: &str) -> Result<(), String> {
        let words = self.game.book.content.translations.clone();
        let saved_at = Some(format!("{:.0}", jiff::Timestamp::now()));
        let save = Save { saved_at, thumbnail: self.thumbnail(), ..self.game.save() };
        self.store.write(slot, &save).map_err(|cause| {
            words.menu_with("The game was not saved: {cause}. Any earlier save is still there.", &[("cause", &cause)])
        })
    }

    /// None where nothing is being drawn. A save is worth having without one.
    fn thumbnail(&mut self) -> Option<String> {
        self.renderer.as_ref()?;
        self.draw_frame(self.game.scene_frame()).ok()?;
        let image = self.renderer.as_ref()?.thumbnail(THUMBNAIL_WIDTH).ok()?;
        Some(BASE64.encode(picture::encode(&image, image::ImageFormat::Jpeg).ok()?))
    }

    pub fn load(&mut self, slot: &str) -> Result<(), String> {
        let words = self.game.book.content.translations.clone();
        let outcome = self.store.read(slot).and_then(|save| self.restore(&save));
        outcome.map_err(|cause| {
            words.menu_with("The save `{slot}` was not loaded: {cause}.", &[("slot", slot), ("cause", &cause)])
        })
    }

    pub fn restore(&mut self, save: &Save) -> Result<(), String> {
        self.reload(save).map(|()| self.game.ui.reset())
    }

    /// Restores a save, and leaves the interface as it is.
    pub fn reload(&mut self, save: &Save) -> Result<(), String> {
        self.game.load(save)?;
        // A film that had just ended must not end the one that the load may have started.
        self.videos.forget_film();
        if let Some(recorder) = &mut self.recorder {
            recorder.restore(save);
        }
        Ok(())
    }

    pub(super) fn list_slots(&self) -> Vec<Slot> {
        let describe = |name: String| {
            let content = &self.game.book.content;
            let is_ours = |save: &Save| save.game == content.id && save.version <= content.version;
            let Some(save) = self.store.read(&name).ok().filter(is_ours) else {
                return Slot { name, time: None, place: String::new(), thumbnail: None };
            };
            let time = save.saved_at.and_then(|time| time.parse::<jiff::Timestamp>().ok());
            let bytes = save.thumbnail.and_then(|text| BASE64.decode(text).ok());
            let is_small = |bytes: &Vec<u8>| {
                picture::measure(std::io::Cursor::new(bytes)).is_ok_and(|size| size.max_element() <= LARGEST_THUMBNAIL)
            };
            Slot {
                name,
                time: Some(
                    time.map(|time| time.to_zoned(jiff::tz::TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string())
                        .unwrap_or_default(),
                ),
                place: (save.story.chapter.and_then(|chapter| content.chapter(&chapter).ok()?.title.clone()))
                    .or_else(|| Some(content.scenes.get(&save.story.scene)?.name.clone()))
                    .unwrap_or_default(),
                thumbnail: bytes.filter(is_small).and_then(|bytes| picture::decode(&bytes).ok()).map(Arc::new),
            }
        };
        self.store.slots().into_iter().map(describe).collect()
    }
}
