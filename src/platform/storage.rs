//! Where saves and options outlast a run: small texts, each under a name.

use std::time::SystemTime;

pub trait Storage: Send + Sync {
    fn names(&self) -> Vec<String>;

    /// None if there is nothing of that name.
    fn read(&self, name: &str) -> Option<Result<String, String>>;

    /// Whatever happens meanwhile, the name holds wholly the old text or wholly the new.
    fn replace(&self, name: &str, text: &str) -> Result<(), String>;

    /// Copies what a name holds to one that is free, and says where that is. `ending` gives the
    /// copy's extension for each number from 1.
    fn keep_copy(&self, name: &str, ending: &dyn Fn(u32) -> String) -> Result<String, String>;

    /// Where a name is, for a message.
    fn describe(&self, name: &str) -> String;

    fn written_at(&self, _name: &str) -> Option<SystemTime> {
        None
    }
}

#[cfg(not(web))]
pub struct StorageFolder(pub std::path::PathBuf);

#[cfg(not(web))]
impl StorageFolder {
    fn explain(&self, error: &std::io::Error) -> String {
        format!("{error}, in {}", self.0.display())
    }
}

#[cfg(not(web))]
impl Storage for StorageFolder {
    fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(&self.0).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }

    fn read(&self, name: &str) -> Option<Result<String, String>> {
        let path = self.0.join(name);
        path.is_file().then(|| super::files::text(&path))
    }

    fn replace(&self, name: &str, text: &str) -> Result<(), String> {
        super::output::replace(&self.0.join(name), text.as_bytes())
            .map_err(|error| self.explain(&error))
    }

    fn keep_copy(&self, name: &str, ending: &dyn Fn(u32) -> String) -> Result<String, String> {
        let copy = super::output::keep_copy_as(&self.0.join(name), ending);
        Ok(copy.map_err(|error| self.explain(&error))?.display().to_string())
    }

    fn describe(&self, name: &str) -> String {
        self.0.join(name).display().to_string()
    }

    fn written_at(&self, name: &str) -> Option<SystemTime> {
        self.0.join(name).metadata().ok()?.modified().ok()
    }
}

/// Where a game's saves are kept on this system.
#[cfg(not(web))]
pub fn usual_saves(game_id: &str) -> Result<std::path::PathBuf, String> {
    let base =
        directories::BaseDirs::new().ok_or("there is no home folder to keep saves in; set HOME")?;
    Ok(base.data_dir().join("footlight").join(game_id).join("saves"))
}
