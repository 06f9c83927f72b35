//! The folder and the archive in `--out`. They appear whole or not at all, and replace nothing but an earlier pack.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use flate2::{Compression, GzBuilder};
use tempfile::TempDir;

use super::{unwritable, write};
use crate::content::problem::Problem;
use crate::runtime::packed::MANIFEST;

/// The comment in the archive's header, by which it is known again.
const SIGNATURE: &str = "Packed by Footlight";

/// A path, and how many bytes are there.
type Written = (PathBuf, u64);

pub struct Output {
    name: String,
    folder: PathBuf,
    archive: PathBuf,
    /// Beside the two, so that they can be moved into place.
    scratch: TempDir,
}

impl Output {
    pub fn begin(out: &Path, name: &str, game: &Path) -> Result<Self, Problem> {
        if resolved(out).starts_with(resolved(game)) {
            return Err(Problem::in_file(
                out.display(),
                "this is inside the game's folder; give an `--out` outside it",
            ));
        }
        let archive = out.join(format!("{name}-{}-{}.tar.gz", std::env::consts::OS, std::env::consts::ARCH));
        let scratch = std::fs::create_dir_all(out)
            .and_then(|()| tempfile::Builder::new().prefix(".packing-").tempdir_in(out))
            .map_err(|error| unwritable(out, error))?;
        let output = Self { name: name.to_owned(), folder: out.join(name), archive, scratch };
        if resolved(game).starts_with(resolved(&output.folder)) {
            let message = "the packed game would go here, where the game itself is; give another `--out`";
            return Err(Problem::in_file(output.folder.display(), message));
        }
        output.check_places().map(|()| output)
    }

    /// Where the folder is put together.
    pub fn draft(&self) -> PathBuf {
        self.scratch.path().join("new")
    }

    fn check_places(&self) -> Result<(), Problem> {
        let foreign = |path: &Path| {
            let message =
                "this was not written by `footlight pack`, and would be lost; move it, or give another `--out`";
            Err(Problem::in_file(path.display(), message))
        };
        if let Ok(about) = self.folder.symlink_metadata() {
            let Some(there) = list(&self.folder).ok().filter(|_| about.is_dir()) else { return foreign(&self.folder) };
            let manifest = std::fs::read_to_string(self.folder.join(MANIFEST)).unwrap_or_default();
            let packed: BTreeSet<_> = manifest.lines().map(Path::new).collect();
            if let Some(stray) = there.iter().find(|file| !packed.contains(file.as_path())) {
                return foreign(&self.folder.join(stray));
            }
        }
        let is_signed =
            |file| GzDecoder::new(file).header().and_then(|header| header.comment()) == Some(SIGNATURE.as_bytes());
        let is_free = self.archive.symlink_metadata().is_err() || File::open(&self.archive).is_ok_and(is_signed);
        if is_free { Ok(()) } else { foreign(&self.archive) }
    }

    /// Writes the manifest, which makes the draft a packed game.
    pub fn list_files(&self) -> Result<(), Problem> {
        let mut files = list(&self.draft()).map_err(|error| unwritable(&self.folder, error))?;
        files.insert(MANIFEST.into());
        let text: String = files.iter().map(|file| format!("{}\n", file.display())).collect();
        write(&self.draft().join(MANIFEST), text.as_bytes())
    }

    /// Gives the folder and the archive.
    pub fn finish(self) -> Result<(Written, Written), Problem> {
        let archive = self.scratch.path().join("archive");
        let sizes = self.write_archive(&archive).map_err(|error| unwritable(&self.archive, error))?;
        self.check_places()?;
        let set_aside =
            if self.folder.exists() { std::fs::rename(&self.folder, self.scratch.path().join("old")) } else { Ok(()) };
        set_aside
            .and_then(|()| std::fs::rename(self.draft(), &self.folder))
            .map_err(|error| unwritable(&self.folder, error))?;
        std::fs::rename(archive, &self.archive).map_err(|error| unwritable(&self.archive, error))?;
        Ok(((self.folder, sizes.0), (self.archive, sizes.1)))
    }

    /// Gives the bytes that went in, and the bytes that came out.
    fn write_archive(&self, path: &Path) -> io::Result<(u64, u64)> {
        let file = BufWriter::new(File::create(path)?);
        let mut archive = tar::Builder::new(GzBuilder::new().comment(SIGNATURE).write(file, Compression::default()));
        // No owner or time goes in, so the same game gives the same archive.
        archive.mode(tar::HeaderMode::Deterministic);
        let mut size = 0;
        for file in list(&self.draft())? {
            size += self.draft().join(&file).metadata()?.len();
            archive.append_path_with_name(self.draft().join(&file), Path::new(&self.name).join(file))?;
        }
        archive.into_inner()?.finish()?.flush()?;
        Ok((size, path.metadata()?.len()))
    }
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
    let (mut files, mut folders) = (BTreeSet::new(), vec![PathBuf::new()]);
    while let Some(folder) = folders.pop() {
        for entry in std::fs::read_dir(root.join(&folder))? {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                folders.push(folder.join(entry.file_name()));
            } else {
                files.insert(folder.join(entry.file_name()));
            }
        }
    }
    Ok(files)
}
