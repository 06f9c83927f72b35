//! The folder of a download while it is being put together.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::scratch::{self, Scratch};
use crate::content::problem::Problem;

pub struct Draft {
    pub scratch: Scratch,
}

impl Draft {
    pub fn folder(&self) -> PathBuf {
        self.scratch.path(scratch::DRAFT)
    }

    pub fn check_interruption(&self) -> Result<(), Problem> {
        self.scratch.check().map_err(|_| {
            Problem::new("packing was interrupted, and this download has not been changed")
        })
    }

    pub fn write(&self, file: &str, bytes: &[u8]) -> Result<(), Problem> {
        self.check_interruption()?;
        let path = self.folder().join(file);
        let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
        folder.and_then(|()| std::fs::write(&path, bytes)).map_err(|error| unwritable(&path, error))
    }
}

pub fn unwritable(path: &Path, error: io::Error) -> Problem {
    Problem::in_file(
        path.display(),
        format!("this cannot be written ({error}); make room, or give another `--out`"),
    )
}

/// Every file and link under a folder, hidden ones too, with `/` between the parts of a path.
pub fn list(root: &Path) -> io::Result<BTreeSet<String>> {
    let mut files = BTreeSet::new();
    for entry in WalkDir::new(root).min_depth(1) {
        let entry = entry?;
        if !entry.file_type().is_dir()
            && let Ok(path) = entry.path().strip_prefix(root)
        {
            files.insert(path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"));
        }
    }
    Ok(files)
}

/// Makes a text safe in XML or HTML, in an attribute too.
pub fn escape_markup(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
