//! The folder of saves. A save is either wholly the old one or wholly the new, whatever happens meanwhile.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::files;
use crate::save::Save;

const AUTOSAVES: [&str; 3] = ["auto-1", "auto-2", "auto-3"];

#[derive(Clone)]
pub struct Store {
    pub folder: PathBuf,
}

/// Where a game's saves are kept on this platform.
pub fn usual_folder(game_id: &str) -> Result<PathBuf, String> {
    let base = directories::BaseDirs::new().ok_or("there is no home folder to keep saves in; set HOME")?;
    Ok(base.data_dir().join("footlight").join(game_id).join("saves"))
}

pub fn read_file(path: &Path) -> Result<Save, String> {
    Save::from_text(&files::text(path)?)
}

impl Store {
    fn path(&self, slot: &str) -> Result<PathBuf, String> {
        let is_plain = !slot.is_empty() && slot.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter));
        is_plain
            .then(|| self.folder.join(format!("{slot}.json")))
            .ok_or_else(|| format!("`{slot}` is no name for a slot; use letters, digits, `-` and `_`"))
    }

    pub fn read(&self, slot: &str) -> Result<Save, String> {
        let path = self.path(slot)?;
        if path.exists() { read_file(&path) } else { Err("nothing is saved there".into()) }
    }

    pub fn write(&self, slot: &str, save: &Save) -> Result<(), String> {
        let (path, text) = (self.path(slot)?, save.to_text());
        if text.len() as u64 > files::MAX_TEXT_BYTES {
            return Err(format!("it would pass the limit of {} MB", files::MAX_TEXT_BYTES >> 20));
        }
        // A fixed name, so that what a kill leaves behind is gone with the next save.
        let draft = path.with_extension("writing");
        let write = || {
            std::fs::create_dir_all(&self.folder)?;
            let mut file = File::create(&draft)?;
            file.write_all(text.as_bytes())?;
            file.sync_all()?;
            self.set_aside_refused(&path, save)?;
            std::fs::rename(&draft, &path)
        };
        let outcome = write();
        // Neither is needed for the save to be whole: one tidies up, and one makes the rename outlast a power cut.
        if outcome.is_err() {
            std::fs::remove_file(&draft).ok()
        } else {
            File::open(&self.folder).and_then(|folder| folder.sync_all()).ok()
        };
        outcome.map_err(|error| format!("{error}, in {}", self.folder.display()))
    }

    /// A save that cannot be loaded today may be mended, or read by a later version, so it is never written over.
    fn set_aside_refused(&self, path: &Path, new: &Save) -> std::io::Result<()> {
        if !path.is_file() || read_file(path).is_ok_and(|old| old.game == new.game && old.version <= new.version) {
            return Ok(());
        }
        let free = (1..).map(|number| path.with_extension(format!("refused-{number}"))).find(|kept| !kept.exists());
        free.map_or(Ok(()), |kept| std::fs::copy(path, kept).map(drop))
    }

    /// The names of the slots in use, newest first.
    pub fn slots(&self) -> Vec<String> {
        let slot = |entry: std::fs::DirEntry| {
            let name = entry.file_name().to_str()?.strip_suffix(".json")?.to_owned();
            Some((entry.metadata().and_then(|about| about.modified()).unwrap_or(SystemTime::UNIX_EPOCH), name))
        };
        let mut slots: Vec<_> =
            std::fs::read_dir(&self.folder).into_iter().flatten().flatten().filter_map(slot).collect();
        slots.sort_by(|a, b| b.cmp(a));
        slots.into_iter().map(|(_, name)| name).collect()
    }

    /// Every save that can be read, with its slot.
    pub fn readable(&self) -> Vec<(String, Save)> {
        self.slots().into_iter().filter_map(|slot| Some((slot.clone(), self.read(&slot).ok()?))).collect()
    }

    /// An unused autosave slot, else the oldest.
    pub fn next_autosave(&self) -> &'static str {
        let slots = self.slots();
        let age = |name: &&str| slots.iter().position(|slot| slot == name).unwrap_or(usize::MAX);
        AUTOSAVES.into_iter().rev().max_by_key(age).unwrap_or(AUTOSAVES[0])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn autosaves_go_over_the_oldest() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store { folder: folder.path().to_owned() };
        let save = |second| {
            let slot = store.next_autosave();
            File::create(store.path(slot).unwrap())
                .unwrap()
                .set_modified(SystemTime::UNIX_EPOCH + std::time::Duration::from_secs(second))
                .unwrap();
            slot
        };
        assert_eq!([1, 2, 3, 4, 5].map(save), ["auto-1", "auto-2", "auto-3", "auto-1", "auto-2"]);
    }
}
