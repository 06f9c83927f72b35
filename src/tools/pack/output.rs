//! The folder and the archive in `--out`. They appear whole or not at all, and replace nothing but
//! an earlier pack.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::archive;
use super::draft::{Draft, list, unwritable};
use super::layout::Layout;
use super::scratch::{self, Scratch};
use crate::content::problem::Problem;
use crate::platform::output::fingerprint;

/// A path, and how many bytes are there.
pub type Written = (PathBuf, u64);

pub struct PackOutput {
    pub layout: Layout,
    folder: PathBuf,
    archive: PathBuf,
    /// Beside the two, so that they can be moved into place.
    pub draft: Draft,
}

impl PackOutput {
    pub fn begin(out: &Path, layout: Layout, game: &Path) -> Result<Self, Problem> {
        if resolved(out).starts_with(resolved(game)) {
            return Err(Problem::in_file(
                out.display(),
                "this is inside the game's folder; give an `--out` outside it",
            ));
        }
        let scratch = Scratch::new(out).map_err(|error| unwritable(out, error))?;
        let output = Self {
            folder: out.join(&layout.folder),
            archive: out.join(&layout.archive),
            layout,
            draft: Draft { scratch },
        };
        if resolved(game).starts_with(resolved(&output.folder)) {
            let message =
                "the packed game would go here, where the game itself is; give another `--out`";
            return Err(Problem::in_file(output.folder.display(), message));
        }
        output.check_places().map(|()| output)
    }

    fn check_places(&self) -> Result<(), Problem> {
        let foreign = |path: &Path| {
            let message = "this was not written by `footlight pack`, and would be lost; move it, or give another `--out`";
            Err(Problem::in_file(path.display(), message))
        };
        if let Ok(about) = self.folder.symlink_metadata() {
            let Some(there) = list(&self.folder).ok().filter(|_| about.is_dir()) else {
                return foreign(&self.folder);
            };
            let manifest = std::fs::read_to_string(self.folder.join(self.layout.manifest()))
                .unwrap_or_default();
            let packed: BTreeMap<_, _> = manifest.lines().map(manifest_entry).collect();
            for file in &there {
                let Some(&packed_as) = packed.get(file.as_str()) else {
                    return foreign(&self.folder.join(file));
                };
                if self.is_changed(file, packed_as) {
                    let message = "this has been changed since it was packed, and the change would be lost; \
                                   make it in the game's own folder, then delete this file";
                    return Err(Problem::in_file(self.folder.join(file).display(), message));
                }
            }
        }
        let is_free = self.archive.symlink_metadata().is_err()
            || archive::is_ours(&self.archive).unwrap_or(false);
        if is_free { Ok(()) } else { foreign(&self.archive) }
    }

    /// A file that is listed with no fingerprint is as it was packed unless it is newer than the
    /// manifest.
    fn is_changed(&self, file: &str, packed_as: Option<&str>) -> bool {
        let modified =
            |file: &str| self.folder.join(file).metadata().and_then(|about| about.modified()).ok();
        match packed_as {
            Some(packed_as) => std::fs::read(self.folder.join(file))
                .ok()
                .is_none_or(|bytes| fingerprint(&bytes) != packed_as),
            None => modified(file) > modified(&self.layout.manifest()),
        }
    }

    /// Writes the manifest, which makes the draft a packed game.
    pub fn list_files(&self) -> Result<(), Problem> {
        let (manifest, draft) = (self.layout.manifest(), self.draft.folder());
        let mut text = format!("{manifest}\n");
        for file in list(&draft).map_err(|error| unwritable(&self.folder, error))? {
            let bytes = std::fs::read(draft.join(&file))
                .map_err(|error| unwritable(&self.folder, error))?;
            text += &format!("{file}\t{}\n", fingerprint(&bytes));
        }
        self.draft.write(&manifest, text.as_bytes())
    }

    /// Gives the folder and the archive.
    pub fn finish(self) -> Result<(Written, Written), Problem> {
        let archive = self.draft.scratch.path(scratch::ARCHIVE);
        let sizes = self.write_archive(&archive);
        self.draft.check_interruption()?;
        let sizes = sizes.map_err(|error| unwritable(&self.archive, error))?;
        self.check_places()?;
        let set_aside = if self.folder.exists() {
            std::fs::rename(&self.folder, self.draft.scratch.path(scratch::EARLIER))
        } else {
            Ok(())
        };
        set_aside
            .and_then(|()| std::fs::rename(self.draft.folder(), &self.folder))
            .map_err(|error| unwritable(&self.folder, error))?;
        std::fs::rename(archive, &self.archive)
            .map_err(|error| unwritable(&self.archive, error))?;
        Ok(((self.folder, sizes.0), (self.archive, sizes.1)))
    }

    /// Gives the bytes that went in, and the bytes that came out.
    fn write_archive(&self, path: &Path) -> std::io::Result<(u64, u64)> {
        archive::write(&self.draft, &self.layout, path)?;
        let mut size = 0;
        for file in list(&self.draft.folder())? {
            size += self.draft.folder().join(file).metadata()?.len();
        }
        Ok((size, path.metadata()?.len()))
    }
}

/// A file, and its fingerprint if the line has one.
fn manifest_entry(line: &str) -> (&str, Option<&str>) {
    line.rsplit_once('\t').map_or((line, None), |(file, fingerprint)| (file, Some(fingerprint)))
}

/// A whole path with its links followed, as far as it exists.
fn resolved(path: &Path) -> PathBuf {
    let follow = |so_far: PathBuf, part| match part {
        std::path::Component::ParentDir => so_far.parent().unwrap_or(&so_far).to_owned(),
        _ => dunce::canonicalize(so_far.join(part)).unwrap_or_else(|_| so_far.join(part)),
    };
    std::path::absolute(path).unwrap_or_default().components().fold(PathBuf::new(), follow)
}
