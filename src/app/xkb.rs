//! Looks for the library that winit reads an X keyboard with, since winit panics without it.

pub fn check() -> Result<(), String> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let uses_x = is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") && !is_set("WAYLAND_SOCKET");
    // SAFETY: the name ends in a null, and winit is about to load the same library.
    let loads =
        |name: &std::ffi::CStr| !unsafe { libc::dlopen(name.as_ptr(), libc::RTLD_LAZY) }.is_null();
    if !uses_x || loads(c"libxkbcommon-x11.so.0") || loads(c"libxkbcommon-x11.so") {
        return Ok(());
    }
    Err("no window could be opened without libxkbcommon-x11; install it (on Debian, libxkbcommon-x11-0)".into())
}
