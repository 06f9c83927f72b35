//! The folder and the archive in `--out`. They appear whole or not at all, and replace nothing but
//! an earlier pack.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use flate2::{Compression, GzBuilder};
use walkdir::WalkDir;

use super::scratch::{self, Scratch};
use super::{unwritable, write};
use crate::content::problem::Problem;
use crate::platform::output::fingerprint;
use crate::runtime::packed::MANIFEST;

/// The comment in the archive's header, by which it is known again.
const SIGNATURE: &str = "Packed by Footlight";

/// A path, and how many bytes are there.
type Written = (PathBuf, u64);

pub struct PackOutput {
    name: String,
    folder: PathBuf,
    archive: PathBuf,
    /// Beside the two, so that they can be moved into place.
    scratch: Scratch,
}

impl PackOutput {
    pub fn begin(out: &Path, name: &str, game: &Path) -> Result<Self, Problem> {
        if resolved(out).starts_with(resolved(game)) {
            return Err(Problem::in_file(
                out.display(),
                "this is inside the game's folder; give an `--out` outside it",
            ));
        }
        let archive =
            out.join(format!("{name}-{}-{}.tar.gz", std::env::consts::OS, std::env::consts::ARCH));
        let scratch = Scratch::new(out).map_err(|error| unwritable(out, error))?;
        let output = Self { name: name.to_owned(), folder: out.join(name), archive, scratch };
        if resolved(game).starts_with(resolved(&output.folder)) {
            let message =
                "the packed game would go here, where the game itself is; give another `--out`";
            return Err(Problem::in_file(output.folder.display(), message));
        }
        output.check_places().map(|()| output)
    }

    /// Where the folder is put together.
    pub fn draft(&self) -> PathBuf {
        self.scratch.path(scratch::DRAFT)
    }

    pub fn check_interruption(&self) -> Result<(), Problem> {
        self.scratch
            .check()
            .map_err(|_| Problem::new("packing was interrupted, and nothing has been changed"))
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
            let manifest = std::fs::read_to_string(self.folder.join(MANIFEST)).unwrap_or_default();
            let packed: BTreeMap<_, _> = manifest.lines().map(manifest_entry).collect();
            for file in &there {
                let Some(&packed_as) = packed.get(file.as_path()) else {
                    return foreign(&self.folder.join(file));
                };
                if self.is_changed(file, packed_as) {
                    let message = "this has been changed since it was packed, and the change would be lost; \
                                   make it in the game's own folder, then delete this file";
                    return Err(Problem::in_file(self.folder.join(file).display(), message));
                }
            }
        }
        let is_signed = |file| {
            GzDecoder::new(file).header().and_then(|header| header.comment())
                == Some(SIGNATURE.as_bytes())
        };
        let is_free = self.archive.symlink_metadata().is_err()
            || File::open(&self.archive).is_ok_and(is_signed);
        if is_free { Ok(()) } else { foreign(&self.archive) }
    }

    /// A file that is listed with no fingerprint is as it was packed unless it is newer than the
    /// manifest.
    fn is_changed(&self, file: &Path, packed_as: Option<&str>) -> bool {
        let modified =
            |file: &Path| self.folder.join(file).metadata().and_then(|about| about.modified()).ok();
        match packed_as {
            Some(packed_as) => std::fs::read(self.folder.join(file))
                .ok()
                .is_none_or(|bytes| fingerprint(&bytes) != packed_as),
            None => modified(file) > modified(Path::new(MANIFEST)),
        }
    }

    /// Writes the manifest, which makes the draft a packed game.
    pub fn list_files(&self) -> Result<(), Problem> {
        let mut text = format!("{MANIFEST}\n");
        for file in list(&self.draft()).map_err(|error| unwritable(&self.folder, error))? {
            let bytes = std::fs::read(self.draft().join(&file))
                .map_err(|error| unwritable(&self.folder, error))?;
            text += &format!("{}\t{}\n", file.display(), fingerprint(&bytes));
        }
        write(&self.draft().join(MANIFEST), text.as_bytes())
    }

    /// Gives the folder and the archive.
    pub fn finish(self) -> Result<(Written, Written), Problem> {
        let archive = self.scratch.path(scratch::ARCHIVE);
        let sizes = self.write_archive(&archive);
        self.check_interruption()?;
        let sizes = sizes.map_err(|error| unwritable(&self.archive, error))?;
        self.check_places()?;
        let set_aside = if self.folder.exists() {
            std::fs::rename(&self.folder, self.scratch.path(scratch::EARLIER))
        } else {
            Ok(())
        };
        set_aside
            .and_then(|()| std::fs::rename(self.draft(), &self.folder))
            .map_err(|error| unwritable(&self.folder, error))?;
        std::fs::rename(archive, &self.archive)
            .map_err(|error| unwritable(&self.archive, error))?;
        Ok(((self.folder, sizes.0), (self.archive, sizes.1)))
    }

    /// Gives the bytes that went in, and the bytes that came out.
    fn write_archive(&self, path: &Path) -> io::Result<(u64, u64)> {
        let file = BufWriter::new(File::create(path)?);
        let mut archive = tar::Builder::new(
            GzBuilder::new().comment(SIGNATURE).write(file, Compression::default()),
        );
        // No owner or time goes in, so the same game gives the same archive.
        archive.mode(tar::HeaderMode::Deterministic);
        let mut size = 0;
        for file in list(&self.draft())? {
            self.scratch.check()?;
            size += self.draft().join(&file).metadata()?.len();
            archive.append_path_with_name(
                self.draft().join(&file),
                Path::new(&self.name).join(file),
            )?;
        }
        archive.into_inner()?.finish()?.flush()?;
        Ok((size, path.metadata()?.len()))
    }
}

/// A file, and its fingerprint if the line has one.
fn manifest_entry(line: &str) -> (&Path, Option<&str>) {
    line.rsplit_once('\t')
        .map_or((Path::new(line), None), |(file, fingerprint)| (Path::new(file), Some(fingerprint)))
}

/// A whole path with its links followed, as far as it exists.
fn resolved(path: &Path) -> PathBuf {
    let follow = |so_far: PathBuf, part| match part {
        std::path::Component::ParentDir => so_far.parent().unwrap_or(&so_far).to_owned(),
        _ => so_far.join(part).canonicalize().unwrap_or_else(|_| so_far.join(part)),
    };
    std::path::absolute(path).unwrap_or_default().components().fold(PathBuf::new(), follow)
}

/// Every file and link under a folder, hidden ones too.
fn list(root: &Path) -> io::Result<BTreeSet<PathBuf>> {
    let mut files = BTreeSet::new();
    for entry in WalkDir::new(root).min_depth(1) {
        let entry = entry?;
        if !entry.file_type().is_dir() {
            files.extend(entry.path().strip_prefix(root).map(Path::to_owned));
        }
    }
    Ok(files)
}
