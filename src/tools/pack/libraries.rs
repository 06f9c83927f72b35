//! Copies the executable and the shared libraries that it needs, and has each look for the others
//! beside it.
//!
//! A process holds one library of each name. If the game brought its own zlib or libelf, a newer
//! graphics driver would be handed those and might not load; and its own ALSA would not find the
//! system's sound server. So only Python and GStreamer are always the game's. Every other library
//! is a spare, for a system that lacks it.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::elf::{Changes, Elf};
use super::{unwritable, write};
use crate::content::problem::Problem;
use crate::platform::files;
use crate::runtime::packed::{LIBRARIES, SPARES};

/// The beginnings of names. The first three lists are never packed.
const GLIBC: [&str; 12] = [
    "ld-linux",
    "libc.so",
    "libm.so",
    "libmvec.",
    "libdl.",
    "libpthread.",
    "librt.",
    "libutil.",
    "libresolv.",
    "libanl.",
    "libnss_",
    "libnsl.so.1",
];
const GRAPHICS: [&str; 8] =
    ["libGL", "libEGL", "libOpenGL", "libglapi", "libvulkan", "libgbm", "libdrm", "libwayland"];
const X: [&str; 3] = ["libX", "libxcb", "libxkbcommon"];
const OWN: [&str; 7] =
    ["libpython", "libgst", "liborc-", "libglib-", "libgobject-", "libgio-", "libgmodule-"];

/// The loader spells `$LIB` as its own distribution does.
const SYSTEM_FOLDERS: &str = "/usr/$LIB:/$LIB";

fn is_among(name: &str, beginnings: &[&str]) -> bool {
    beginnings.iter().any(|beginning| name.starts_with(beginning))
}

/// A library that was packed.
pub struct PackedLibrary {
    /// In the packed folder.
    pub file: String,
    pub source: PathBuf,
}

/// `loaded` are the libraries that are opened as the game runs, each with the folder that it goes
/// in.
pub fn copy(
    draft: &Path,
    name: &str,
    loaded: impl Iterator<Item = (PathBuf, &'static str)>,
) -> Result<Vec<PackedLibrary>, Problem> {
    let program = std::env::current_exe()
        .map_err(|error| Problem::new(format!("Footlight cannot find itself: {error}")))?;
    let loaded = loaded.map(|(source, folder)| PackedLibrary {
        file: format!("{folder}/{}", source.file_name().unwrap_or_default().display()),
        source,
    });
    let mut waiting: VecDeque<_> = [PackedLibrary { file: name.to_owned(), source: program }]
        .into_iter()
        .chain(loaded)
        .collect();
    let (mut carried, mut found) = (Vec::<PackedLibrary>::new(), BTreeMap::new());
    while let Some(next) = waiting.pop_front() {
        if carried.iter().all(|other| other.file != next.file) {
            waiting.extend(copy_one(draft, &next, &mut found)?);
            carried.push(next);
        }
    }
    #[cfg(unix)]
    std::fs::set_permissions(draft.join(name), std::os::unix::fs::PermissionsExt::from_mode(0o755))
        .map_err(|error| unwritable(&draft.join(name), error))?;
    Ok(carried.split_off(1))
}

/// Returns the libraries that must be packed with it. `found` holds where each name has led so far.
fn copy_one(
    draft: &Path,
    this: &PackedLibrary,
    found: &mut BTreeMap<String, PathBuf>,
) -> Result<Vec<PackedLibrary>, Problem> {
    let unfit = |cause: &dyn std::fmt::Display| {
        Problem::in_file(this.source.display(), format!("this cannot be packed: {cause}"))
    };
    let target = draft.join(&this.file);
    let bytes = without_debug_information(&this.source, &target)?;
    let elf = Elf::parse(&bytes).map_err(|cause| unfit(&cause))?;
    let needed: Vec<_> = elf.needed().into_iter().filter(|name| !is_among(name, &GLIBC)).collect();
    if needed.iter().any(|name| !found.contains_key(name)) {
        for (name, path) in locate(&this.source)? {
            found.entry(name).or_insert(path);
        }
    }

    let depth = this.file.matches('/').count();
    let top = format!("$ORIGIN/{}", "../".repeat(depth));
    let search_path = format!("{top}{LIBRARIES}:{SYSTEM_FOLDERS}:{top}{SPARES}");
    // The executable's path must not bind, or it would hold for the graphics driver's libraries
    // too.
    let (mut changes, mut more) =
        (Changes { search_path, is_binding: depth > 0, ..Changes::default() }, Vec::new());
    for name in needed {
        let source = found
            .get(&name)
            .ok_or_else(|| unfit(&format!("it needs {name}, which is missing; install it")))?;
        // Debian's Theora decoder needs Cairo to draw on pictures in memory, and Cairo names X
        // libraries that not every desktop has.
        if is_among(&name, &X) && this.file.contains("/libcairo.") {
            let bytes = files::bytes(source).map_err(|cause| unfit(&cause))?;
            let symbols = Elf::parse(&bytes).and_then(|library| library.exports());
            changes.dropped_symbols.extend(symbols.map_err(|cause| unfit(&cause))?);
            changes.dropped.push(name);
        } else if !is_among(&name, &X) && !is_among(&name, &GRAPHICS) {
            let folder = if is_among(&name, &OWN) { LIBRARIES } else { SPARES };
            if folder == LIBRARIES && !changes.is_binding {
                changes.first.push(format!("{top}{folder}/{name}"));
            }
            more.push(PackedLibrary { file: format!("{folder}/{name}"), source: source.clone() });
        }
    }
    write(&target, &elf.with(&changes).map_err(|cause| unfit(&cause))?)?;
    Ok(more)
}

/// It is most of a file's size, and a backtrace names functions without it. With no `strip`, it
/// stays.
fn without_debug_information(source: &Path, scratch: &Path) -> Result<Vec<u8>, Problem> {
    write(scratch, &[])?;
    let strip =
        Command::new("strip").arg("--strip-debug").arg("-o").arg(scratch).arg(source).output();
    let bytes = files::bytes(if strip.is_ok_and(|outcome| outcome.status.success()) {
        scratch
    } else {
        source
    });
    // `strip` may have marked it executable.
    std::fs::remove_file(scratch).ok();
    bytes.map_err(|cause| Problem::in_file(source.display(), cause))
}

/// Where this system's loader finds each library that a file needs.
fn locate(file: &Path) -> Result<Vec<(String, PathBuf)>, Problem> {
    let listing = Command::new("ldd").arg(file).env("LC_ALL", "C").output().map_err(|error| {
        Problem::new(format!(
            "`ldd` could not be run ({error}); install the programs of the C library (libc-bin)"
        ))
    })?;
    let row = |row: &str| {
        let (name, rest) = row.trim().split_once(" => ")?;
        Some((name.to_owned(), rest.rsplit_once(" (")?.0.into()))
    };
    Ok(String::from_utf8_lossy(&listing.stdout).lines().filter_map(row).collect())
}
