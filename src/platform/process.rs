//! What a process has to see to on each system, before it starts and when nobody can read what it
//! prints.

/// # Safety
/// It changes the environment, so no other thread may be running.
pub unsafe fn prepare() {
    // Outside a desktop session, Mesa's layer for choosing a GPU prints an error about Wayland that
    // is none.
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: the caller's promise.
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

    #[cfg(windows)]
    windows::attach_console();
}

/// Shows a message in a box, on a system where a game that is started by a click has nowhere to
/// print it.
pub fn alert(_title: &str, _message: &str) {
    #[cfg(windows)]
    windows::alert(_title, _message);
}

#[cfg(windows)]
mod windows {
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::System::Console::{ATTACH_PARENT_PROCESS, AttachConsole};
    use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MessageBoxW};

    /// A stream that has been redirected stays as it is.
    pub fn attach_console() {
        // SAFETY: it takes no pointer, and only fails if there is no console or one already.
        unsafe { AttachConsole(ATTACH_PARENT_PROCESS) };
    }

    pub fn alert(title: &str, message: &str) {
        if !std::io::stderr().as_raw_handle().is_null() {
            return;
        }
        let wide = |text: &str| text.encode_utf16().chain([0]).collect::<Vec<_>>();
        let (title, message) = (wide(title), wide(message));
        // SAFETY: both texts end in a null, and outlive the call.
        unsafe {
            MessageBoxW(std::ptr::null_mut(), message.as_ptr(), title.as_ptr(), MB_ICONERROR)
        };
    }
}
