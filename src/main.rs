//! The `footlight` command.

fn main() -> std::process::ExitCode {
    // Outside a desktop session, Mesa's layer for choosing a GPU prints an error about Wayland that
    // is none.
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread has been started.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    // Left to itself, glibc keeps the room of every large picture that has been decoded and
    // dropped.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: these only set two of the allocator's limits.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 4 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 8 << 20);
    }
    footlight::run()
}
