//! The folder that `footlight pack` writes, and how the executable in it keeps to what lies beside
//! it.

use std::path::{Path, PathBuf};

pub const GAME: &str = "game_data";
pub const LIBRARIES: &str = "lib";
/// Libraries that are loaded only on a system that has no copy of its own.
pub const SPARES: &str = "lib/spare";
pub const PLUGINS: &str = "lib/gstreamer";
pub const PYTHON: &str = "lib/python";
/// Names every file that was packed. It also tells the executable that it is a game, and not the
/// engine.
pub const MANIFEST: &str = "lib/packed-by-footlight.txt";

/// The folder of the running executable, if that is a packed game.
pub fn folder() -> Option<PathBuf> {
    let program = std::env::current_exe().ok()?;
    program.parent().filter(|folder| folder.join(MANIFEST).is_file()).map(Path::to_owned)
}

/// Has Python and GStreamer use the folder's files alone, whatever the player has installed or set.
///
/// # Safety
/// It changes the environment, so no other thread may be running.
pub unsafe fn keep_to(folder: &Path) {
    crate::backend::python::use_library(folder.join(PYTHON));
    let names = std::env::vars_os().map(|(name, _)| name);
    let is_gstreamers = |name: &str| name.starts_with("GST_") && !name.starts_with("GST_DEBUG");
    let inherited: Vec<_> = names.filter(|name| is_gstreamers(&name.to_string_lossy())).collect();
    // SAFETY: the caller's promise.
    unsafe {
        for name in inherited.iter() {
            std::env::remove_var(name);
        }
        std::env::set_var("GST_PLUGIN_SYSTEM_PATH", "");
        std::env::set_var("GST_REGISTRY_FORK", "no");
        // A dozen plug-ins need no cache, and the system's must not be written over. Nothing can
        // lie under a file.
        std::env::set_var("GST_REGISTRY", folder.join(MANIFEST).join("none"));
        std::env::set_var("GST_PLUGIN_PATH", folder.join(PLUGINS));
    }
}
