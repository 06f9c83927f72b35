//! The slots of saves. A save is either wholly the old one or wholly the new, whatever happens
//! meanwhile.

use std::sync::Arc;
use std::time::SystemTime;

use crate::formats::source::MAX_TEXT_BYTES;
use crate::platform::storage::Storage;
use crate::save::Save;

const AUTOSAVES: [&str; 3] = ["auto-1", "auto-2", "auto-3"];

#[derive(Clone)]
pub struct Store(pub Arc<dyn Storage>);

/// What becomes of a save from another edition of the game when its slot is saved over.
#[derive(Clone, Copy, PartialEq)]
pub enum EarlierSave {
    /// It loads whole, so the new save takes its place like any other's.
    Replace,
    /// It loads with something missing, which a later update may bring back.
    Keep,
    /// It does not load today, but may be mended, or read by a later version.
    Refused,
}

impl Store {
    #[cfg(feature = "tools")]
    pub fn in_folder(folder: std::path::PathBuf) -> Self {
        Self(Arc::new(crate::platform::storage::StorageFolder(folder)))
    }

    fn name_of(slot: &str) -> Result<String, String> {
        let is_plain = !slot.is_empty()
            && slot.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter));
        is_plain.then(|| format!("{slot}.json")).ok_or_else(|| {
            format!("`{slot}` is no name for a slot; use letters, digits, `-` and `_`")
        })
    }

    pub fn read(&self, slot: &str) -> Result<Save, String> {
        Save::from_text(&self.0.read(&Self::name_of(slot)?).ok_or("nothing is saved there")??)
    }

    /// `earlier` is asked about the slot's save only if that is of another edition than the new
    /// one.
    pub fn write(
        &self,
        slot: &str,
        save: &Save,
        earlier: impl FnOnce(&Save) -> EarlierSave,
    ) -> Result<(), String> {
        let (name, text) = (Self::name_of(slot)?, save.to_text());
        if text.len() as u64 > MAX_TEXT_BYTES {
            return Err(format!("it would pass the limit of {} MB", MAX_TEXT_BYTES >> 20));
        }
        let fate = match self.0.read(&name).map(|text| Save::from_text(&text?)) {
            Some(Ok(old)) if !old.is_of_same_edition(save) => earlier(&old),
            Some(Err(_)) => EarlierSave::Refused,
            Some(Ok(_)) | None => EarlierSave::Replace,
        };
        if fate != EarlierSave::Replace {
            let word = if fate == EarlierSave::Keep { "kept" } else { "refused" };
            self.0.keep_copy(&name, &|number| format!("{word}-{number}"))?;
        }
        self.0.replace(&name, &text)
    }

    /// The names of the slots in use, in the order of the alphabet.
    pub fn slots(&self) -> Vec<String> {
        let slot = |name: String| Some(name.strip_suffix(".json")?.to_owned());
        // Hidden files are not slots. macOS leaves one beside each file that it copies to a foreign
        // disk.
        let mut slots: Vec<_> = self
            .0
            .names()
            .into_iter()
            .filter_map(slot)
            .filter(|name| !name.starts_with('.'))
            .collect();
        slots.sort();
        slots
    }

    /// When a slot was saved, by its own word: copying a folder changes the times of its files.
    /// Those only part two saves of the same moment.
    fn age(
        &self,
        slot: &str,
        save: Option<&Save>,
    ) -> (Option<jiff::Timestamp>, Option<SystemTime>) {
        let saved_at = save.and_then(|save| save.saved_at.as_ref()?.parse().ok());
        (saved_at, Self::name_of(slot).ok().and_then(|name| self.0.written_at(&name)))
    }

    /// Each slot in use, with its save if that can be read.
    pub fn newest_first(&self) -> Vec<(String, Option<Save>)> {
        let mut slots: Vec<_> =
            self.slots().into_iter().map(|slot| (slot.clone(), self.read(&slot).ok())).collect();
        slots.sort_by_cached_key(|(slot, save)| std::cmp::Reverse(self.age(slot, save.as_ref())));
        slots
    }

    /// Every save that can be read, with its slot.
    #[cfg(feature = "tools")]
    pub fn readable(&self) -> Vec<(String, Save)> {
        self.slots()
            .into_iter()
            .filter_map(|slot| Some((slot.clone(), self.read(&slot).ok()?)))
            .collect()
    }

    /// Takes in a save from elsewhere, and gives its slot. It replaces none: if `slot` holds another
    /// save, a number is added to the name.
    #[cfg(web)]
    pub fn adopt(&self, slot: &str, save: &Save) -> Result<String, String> {
        let (stem, taken) =
            (if Self::name_of(slot).is_ok() { slot } else { "uploaded" }, self.slots());
        let (mut slot, mut number) = (stem.to_owned(), 1);
        while taken.contains(&slot) && self.read(&slot).as_ref() != Ok(save) {
            number += 1;
            slot = format!("{stem}-{number}");
        }
        self.write(&slot, save, |_| EarlierSave::Keep).map(|()| slot)
    }

    /// An unused autosave slot, else the oldest.
    pub fn next_autosave(&self) -> &'static str {
        let age = |slot: &&str| self.age(slot, self.read(slot).ok().as_ref());
        AUTOSAVES.into_iter().min_by_key(age).unwrap_or(AUTOSAVES[0])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn autosaves_go_over_the_oldest() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::in_folder(folder.path().to_owned());
        // Each file is older than the one before, and each save newer.
        let save = |second: u64| {
            let slot = store.next_autosave();
            let text = format!(
                r#"{{"format": 1, "game": "a", "version": 1, "saved_at": "2026-01-01T00:00:0{second}Z",
                    "story": {{"player": "a", "scene": "a", "shot": "a"}}}}"#
            );
            std::fs::write(folder.path().join(format!("{slot}.json")), text).unwrap();
            let file = std::fs::File::options()
                .write(true)
                .open(folder.path().join(format!("{slot}.json")))
                .unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + std::time::Duration::from_secs(9 - second))
                .unwrap();
            slot
        };
        assert_eq!([1, 2, 3, 4, 5].map(save), ["auto-1", "auto-2", "auto-3", "auto-1", "auto-2"]);
    }
}
