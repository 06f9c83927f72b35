//! The one way in which files are written. Each function says what becomes of a file that is
//! already there, and whatever happens meanwhile, a file is wholly the old one or wholly the new.
//!
//! | Function | A file that is there |
//! | --- | --- |
//! | [`create`] | Stops the write |
//! | [`edit`] | Is replaced if it is still as the caller read it |
//! | [`generate`] | Is replaced, after a copy is kept unless it is the engine's own untouched output |
//! | [`replace`] | Is replaced. The caller has made sure that nothing is lost |

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use tempfile::NamedTempFile;

use super::terminal;
use crate::content::problem::Problem;

/// Lists the fingerprint and name of all that [`generate`] has written in its folder. Lines are
/// only ever added, so two commands can share it and version control can merge it.
const LEDGER: &str = ".footlight-written";
const DRAFT_PREFIX: &str = ".footlight-";
const DRAFT_SUFFIX: &str = ".writing";
/// A draft of this age was left by a process that was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(600);

/// Tells whether a file has changed. It guards against accidents, and not against forgery.
pub fn fingerprint(bytes: &[u8]) -> String {
    format!("{:032x}", xxhash_rust::xxh3::xxh3_128(bytes))
}

pub fn unwritable(path: &Path, error: io::Error) -> Problem {
    Problem::in_file(path.display(), format!("this cannot be written: {error}"))
}

pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Writing through a link leaves the link as it is.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let draft = draft(&path, bytes)?;
    if let Ok(old) = fs::metadata(&path) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.persist(&path)?;
    // This only makes the rename outlast a power cut, and not every system can do it.
    File::open(folder_of(&path)).and_then(|folder| folder.sync_all()).ok();
    Ok(())
}

pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    draft(path, bytes)?.persist_noclobber(path)?;
    Ok(())
}

/// `before` is what the caller read, and has made `after` from.
#[cfg(feature = "tools")]
pub fn edit(path: &Path, before: &[u8], after: &[u8]) -> io::Result<()> {
    if fs::read(path)? != before {
        return Err(io::Error::other("it changed while it was being worked on; try again"));
    }
    if before == after { Ok(()) } else { replace(path, after) }
}

/// Removes a file that holds what the caller expects, and its folder if that is then empty.
#[cfg(feature = "tools")]
pub fn remove(path: &Path, before: &[u8]) -> io::Result<()> {
    edit(path, before, before)?;
    fs::remove_file(path)?;
    fs::remove_dir(folder_of(path)).ok();
    Ok(())
}

/// It never takes the place of another file.
#[cfg(feature = "tools")]
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    if to.exists() { Err(ErrorKind::AlreadyExists.into()) } else { fs::rename(from, to) }
}

/// Writes what a command can make again at any time, such as a screenshot.
pub fn generate(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if is_device(path) {
        return fs::write(path, bytes);
    }
    match fs::read(path) {
        Ok(old) if old.is_empty() || old == bytes || is_generated(path, &old) => {}
        Ok(_) => {
            let copy = keep_copy(path)?;
            terminal::note(format_args!(
                "{} was not as Footlight wrote it, so it is kept as {}",
                path.display(),
                copy.display()
            ));
        }
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        Err(error) => return Err(error),
    }
    replace(path, bytes)?;
    if !is_generated(path, bytes) {
        // Without its line in the ledger, the file costs only a needless copy the next time.
        let ledger = File::options().create(true).append(true).open(folder_of(path).join(LEDGER));
        let line = ledger_line(path, bytes) + "\n";
        ledger.and_then(|mut ledger| ledger.write_all(line.as_bytes())).ok();
    }
    Ok(())
}

/// Removes a file that [`generate`] wrote under this very name, unless it has been changed since.
#[cfg(feature = "tools")]
pub fn remove_generated(path: &Path) -> io::Result<()> {
    if is_generated(path, &fs::read(path)?) { fs::remove_file(path) } else { Ok(()) }
}

/// Refuses an output's name that is taken by a file of another kind, as when `--audio` is followed
/// by a playtest because its own name was forgotten.
pub fn check_kind(path: &Path, extension: &str) -> Result<(), Problem> {
    let is_of_kind = path.extension().is_some_and(|given| given.eq_ignore_ascii_case(extension));
    if is_of_kind
        || !path.is_file()
        || fs::read(path).is_ok_and(|old| old.is_empty() || is_generated(path, &old))
    {
        return Ok(());
    }
    let message = format!(
        "this file is there already, and is no .{extension} file; give the output another name"
    );
    Err(Problem::in_file(path.display(), message))
}

/// Opens a file that is written bit by bit, and that starts with `heading`. An earlier one cannot
/// be made again, so a copy of it is kept. Any other file stops the write.
pub fn stream(path: &Path, heading: &str) -> io::Result<File> {
    if path.is_file() {
        let old = fs::read(path)?;
        if old.starts_with(heading.as_bytes()) {
            let copy = keep_copy(path)?;
            terminal::note(format_args!(
                "the earlier {} is kept as {}",
                path.display(),
                copy.display()
            ));
        } else if !old.is_empty() {
            return Err(io::Error::other(
                "another file of this name is there already; give a new name",
            ));
        }
    }
    File::create(path)
}

/// Copies `a.txt` to `a.kept-1.txt`, or the next number that is free.
fn keep_copy(path: &Path) -> io::Result<PathBuf> {
    let extension = path.extension().map(|kind| format!(".{}", kind.display())).unwrap_or_default();
    keep_copy_as(path, |number| format!("kept-{number}{extension}"))
}

pub fn write_png(image: &crate::content::image::Image, path: &Path) -> Result<(), String> {
    let bytes = crate::formats::picture::encode(image, image::ImageFormat::Png)?;
    generate(path, &bytes).map_err(|error| unwritable(path, error).to_string())
}

/// Empties a cache of the files that have not been written for some time.
pub fn remove_older_beside(file: &Path, age: Duration) {
    for entry in fs::read_dir(folder_of(file)).into_iter().flatten().flatten() {
        let written = entry.metadata().and_then(|about| about.modified());
        if written.is_ok_and(|time| time.elapsed().is_ok_and(|elapsed| elapsed > age)) {
            fs::remove_file(entry.path()).ok();
        }
    }
}

/// Copies a file to the first name that is free, unless one of the earlier names holds the same
/// already. `extension` takes the place of the file's own.
pub fn keep_copy_as(path: &Path, extension: impl Fn(u32) -> String) -> io::Result<PathBuf> {
    let bytes = fs::read(path)?;
    let mut number = 1;
    loop {
        let copy = path.with_extension(extension(number));
        if fs::read(&copy).is_ok_and(|kept| kept == bytes) {
            return Ok(copy);
        }
        if copy.symlink_metadata().is_err() {
            match create(&copy, &bytes) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => continue,
                outcome => return outcome.map(|()| copy),
            }
        }
        number += 1;
    }
}

/// Such as `/dev/null` or a pipe, which holds nothing to lose and cannot be renamed over.
fn is_device(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|about| !about.is_file() && !about.is_dir())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

fn ledger_line(path: &Path, bytes: &[u8]) -> String {
    format!("{} {:?}", fingerprint(bytes), path.file_name().unwrap_or_default())
}

fn is_generated(path: &Path, bytes: &[u8]) -> bool {
    let ledger = fs::read_to_string(folder_of(path).join(LEDGER)).unwrap_or_default();
    let wanted = ledger_line(path, bytes);
    ledger.lines().any(|line| line == wanted)
}

/// Writes the bytes beside `path`, under a name that no other process has.
fn draft(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = folder_of(path);
    fs::create_dir_all(folder)?;
    remove_abandoned_drafts(folder);
    // `make_in` gives the file the usual permissions, where `tempfile_in` would make it private.
    let mut builder = tempfile::Builder::new();
    let mut draft = builder
        .prefix(DRAFT_PREFIX)
        .suffix(DRAFT_SUFFIX)
        .make_in(folder, |name| File::create_new(name))?;
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

/// Each folder is looked through once in a run.
fn remove_abandoned_drafts(folder: &Path) {
    static TIDIED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if !TIDIED.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.to_owned()) {
        return;
    }
    let is_draft = |name: &OsStr| {
        name.to_str()
            .is_some_and(|name| name.starts_with(DRAFT_PREFIX) && name.ends_with(DRAFT_SUFFIX))
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if !is_draft(&entry.file_name()) {
            continue;
        }
        let age = entry
            .metadata()
            .and_then(|about| about.modified())
            .ok()
            .and_then(|time| time.elapsed().ok());
        if age.is_some_and(|age| age > ABANDONED_AFTER) {
            fs::remove_file(entry.path()).ok();
        }
    }
}

#[cfg(all(test, feature = "tools"))]
mod tests {
    use super::*;

    fn contents(folder: &Path) -> Vec<String> {
        let mut files = Vec::new();
        for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            if entry.file_name() != LEDGER {
                files.push(format!(
                    "{}={}",
                    entry.file_name().display(),
                    fs::read_to_string(entry.path()).unwrap()
                ));
            }
        }
        files.sort();
        files
    }

    #[test]
    fn generating_replaces_its_own_output_and_keeps_all_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.txt");
        fs::write(&path, "mine").unwrap();
        generate(&path, b"one").unwrap();
        generate(&path, b"two").unwrap();
        fs::write(&path, "two, edited").unwrap();
        generate(&path, b"three").unwrap();
        assert_eq!(
            contents(folder.path()),
            ["a.kept-1.txt=mine", "a.kept-2.txt=two, edited", "a.txt=three"]
        );
    }

    #[test]
    fn output_that_was_renamed_or_edited_is_not_removed() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        for name in ["a", "b", "c"] {
            generate(&path(name), b"made").unwrap();
        }
        fs::write(path("b"), "edited").unwrap();
        fs::rename(path("c"), path("d")).unwrap();
        for name in ["a", "b", "d"] {
            remove_generated(&path(name)).unwrap();
        }
        assert_eq!(contents(folder.path()), ["b=edited", "d=made"]);
    }

    #[test]
    fn creating_and_editing_stop_at_what_they_do_not_expect() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        create(&path, b"one").unwrap();
        assert!(create(&path, b"two").is_err());
        assert!(edit(&path, b"stale", b"two").is_err());
        assert_eq!(contents(folder.path()), ["a=one"]);
        edit(&path, b"one", b"two").unwrap();
        assert_eq!(contents(folder.path()), ["a=two"]);
    }

    #[test]
    fn only_old_drafts_are_tidied_away() {
        let folder = tempfile::tempdir().unwrap();
        for (name, age) in
            [(".footlight-old.writing", 601), (".footlight-new.writing", 5), ("old.writing", 601)]
        {
            let time = std::time::SystemTime::now() - Duration::from_secs(age);
            File::create(folder.path().join(name)).unwrap().set_modified(time).unwrap();
        }
        replace(&folder.path().join("a"), b"").unwrap();
        assert_eq!(contents(folder.path()), [".footlight-new.writing=", "a=", "old.writing="]);
    }
}
