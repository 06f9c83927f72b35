//! The folder that `footlight pack` writes, and how the executable in it keeps to what lies beside
//! it.

use std::path::{Path, PathBuf};

pub const GAME: &str = "game_data";
const PLUGINS: &str = "lib/gstreamer";
const PYTHON: &str = "lib/python";
/// Names every file that was packed. It also tells the executable that it is a game, and not the
/// engine.
pub const MANIFEST: &str = "lib/packed-by-footlight.txt";

/// The folder beside the running executable, or in a macOS bundle that of its resources, if
/// `holds` says that it is the one.
fn own_folder(holds: impl Fn(&Path) -> bool) -> Option<PathBuf> {
    let program = dunce::canonicalize(std::env::current_exe().ok()?).ok()?;
    let beside = program.parent()?;
    let resources = cfg!(target_os = "macos").then(|| beside.with_file_name("Resources"));
    [beside.to_owned()].into_iter().chain(resources).find(|folder| holds(folder))
}

/// The folder of the running executable, if that is a packed game.
pub fn folder() -> Option<PathBuf> {
    own_folder(|folder| folder.join(MANIFEST).is_file())
}

/// Where the executable has come with its own Python and GStreamer, as a game's and an authors'
/// archive's do, has those used alone, whatever the user has installed or set.
///
/// # Safety
/// It changes the environment, so no other thread may be running.
pub unsafe fn keep_to_own_libraries() {
    let has_libraries =
        |folder: &Path| folder.join(PYTHON).is_dir() && folder.join(PLUGINS).is_dir();
    let Some(folder) = own_folder(has_libraries) else { return };
    crate::backend::python::use_library(folder.join(PYTHON));
    let names = std::env::vars_os().map(|(name, _)| name);
    let is_gstreamers = |name: &str| name.starts_with("GST_") && !name.starts_with("GST_DEBUG");
    let inherited: Vec<_> = names.filter(|name| is_gstreamers(&name.to_string_lossy())).collect();
    // SAFETY: the caller's promise.
    unsafe {
        for name in inherited.iter() {
            std::env::remove_var(name);
        }
        std::env::set_var("GST_PLUGIN_SYSTEM_PATH", folder.join(PLUGINS));
        std::env::set_var("GST_REGISTRY_FORK", "no");
        // A dozen plug-ins need no cache, and the system's must not be written over. Nothing can
        // lie under a file.
        std::env::set_var("GST_REGISTRY", folder.join(PYTHON).join("LICENSE.txt").join("none"));
    }
}
