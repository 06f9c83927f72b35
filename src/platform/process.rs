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

    // wgpu takes a driver with compute shaders to read bindings from a shader's source, which has
    // none before GLSL 4.2, so every texture would be the first. Mesa offers compute shaders on
    // such drivers, and nothing here needs them.
    if cfg!(target_os = "linux") && std::env::var_os("MESA_EXTENSION_OVERRIDE").is_none() {
        // SAFETY: the caller's promise.
        unsafe { std::env::set_var("MESA_EXTENSION_OVERRIDE", "-GL_ARB_compute_shader") };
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
    windows::prepare_streams();
}

/// Gives the system back the memory that has been freed. glibc does so only at the end of a heap.
pub fn release_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes the allocator's own locks, and moves nothing.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Shows a message in a box, on a system where a game that is started by a click has nowhere to
/// print it.
pub fn alert(_title: &str, _message: &str) {
    #[cfg(windows)]
    windows::alert(_title, _message);
}

#[cfg(windows)]
mod windows {
    use std::ffi::{c_char, c_int};
    use std::os::windows::io::{AsHandle, AsRawHandle, IntoRawHandle};

    use windows_sys::Win32::System::Console::{
        ATTACH_PARENT_PROCESS, AttachConsole, STD_ERROR_HANDLE, STD_INPUT_HANDLE,
        STD_OUTPUT_HANDLE, SetStdHandle,
    };
    use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MessageBoxW};

    // Python's C runtime, which is not the one that MinGW links.
    #[link(name = "api-ms-win-crt-stdio-l1-1-0", kind = "raw-dylib")]
    unsafe extern "C" {
        fn _open(path: *const c_char, flags: c_int, ...) -> c_int;
        fn _dup2(from: c_int, to: c_int) -> c_int;
    }
    const READ_AND_WRITE: c_int = 2;

    /// Joins the console that started the process. A stream that has been redirected stays so.
    ///
    /// The C runtime took its streams before there was a console, and Python will not start on one
    /// that it cannot examine. So the runtime's lead nowhere, and scripts print through the engine.
    pub fn prepare_streams() {
        let redirected = [
            (STD_INPUT_HANDLE, std::io::stdin().as_handle().try_clone_to_owned()),
            (STD_OUTPUT_HANDLE, std::io::stdout().as_handle().try_clone_to_owned()),
            (STD_ERROR_HANDLE, std::io::stderr().as_handle().try_clone_to_owned()),
        ];
        // SAFETY: the path ends in a null. `_dup2` closes the first handles, which nothing has used
        // yet, and each is replaced by its copy or by the console's.
        unsafe {
            let nowhere = _open(c"NUL".as_ptr(), READ_AND_WRITE);
            for (descriptor, (stream, _)) in (0..).zip(&redirected) {
                _dup2(nowhere, descriptor);
                SetStdHandle(*stream, std::ptr::null_mut());
            }
            AttachConsole(ATTACH_PARENT_PROCESS);
            for (stream, copy) in redirected {
                if let Ok(copy) = copy
                    && !copy.as_raw_handle().is_null()
                {
                    SetStdHandle(stream, copy.into_raw_handle());
                }
            }
        }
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
