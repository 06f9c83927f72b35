//! The `footlight` command.

fn main() -> std::process::ExitCode {
    // Outside a desktop session, Mesa's layer for choosing a GPU prints an error about Wayland that is none.
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread has been started.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    footlight::run()
}
