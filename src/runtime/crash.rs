//! When the engine crashes, leaves a log and a playtest that leads to the crash, beside the saves.
//!
//! A fault in a C library arrives as a signal, perhaps in the middle of `malloc`. So all that needs
//! memory is made ready beforehand, and `leave` neither allocates nor waits for a lock.

use std::backtrace::Backtrace;
use std::fmt::Arguments;
use std::fs::{File, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::recorder::InputLog;
use crate::content::Content;

struct CrashReport {
    log: PathBuf,
    playtest: PathBuf,
    heading: String,
    notice: String,
    input_log: InputLog,
}

static REPORT: OnceLock<CrashReport> = OnceLock::new();

/// From now on, a panic on any thread or a fatal signal leaves a report.
pub fn watch(content: &Content, saves: &Path, input_log: InputLog) {
    let (started, folder) = (jiff::Zoned::now(), saves.parent().unwrap_or(saves));
    // If it cannot be made, the first save will say so.
    std::fs::create_dir_all(folder).ok();
    let [log, playtest] = ["log", "play"]
        .map(|kind| folder.join(format!("crash-{}.{kind}", started.strftime("%Y-%m-%d-%H%M%S"))));
    let heading = format!(
        "{} ({}, version {})\n{} on {} {}\nStarted {}\n",
        content.title,
        content.id,
        content.version,
        crate::BUILD,
        std::env::consts::OS,
        std::env::consts::ARCH,
        started.strftime("%Y-%m-%d %H:%M:%S %:z"),
    );
    let notice = format!(
        "error: the game cannot go on; these two files can show its author why:\n  {}\n  {}\n",
        log.display(),
        playtest.display()
    );
    if REPORT.set(CrashReport { log, playtest, heading, notice, input_log }).is_err() {
        return;
    }
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        usual(panic);
        let thread = std::thread::current();
        let backtrace = Backtrace::force_capture();
        leave(format_args!(
            "The thread `{}` {panic}\n\n{backtrace}",
            thread.name().unwrap_or("without a name")
        ));
    }));
    #[cfg(unix)]
    signals::watch();
    #[cfg(windows)]
    exceptions::watch();
}

/// Writes the report. The log keeps any earlier causes, since one crash often brings on another.
pub fn leave(cause: Arguments) {
    let Some(report) = REPORT.get() else { return };
    let write = || {
        let mut log = OpenOptions::new().create(true).append(true).open(&report.log)?;
        writeln!(log, "{}\n{cause}\n", report.heading)?;
        writeln!(log, "Just before:")?;
        crate::platform::log::write_recent(&mut log)?;
        report.input_log.write_to(&mut File::create(&report.playtest)?)?;
        std::io::stderr().write_all(report.notice.as_bytes())
    };
    // There is nobody left to tell of a failure.
    write().ok();
}

#[cfg(unix)]
mod signals {
    use libc::c_int;

    const FATAL: [(c_int, &str); 5] = [
        (libc::SIGSEGV, "SIGSEGV, a bad address or a full stack"),
        (libc::SIGBUS, "SIGBUS, a bad address"),
        (libc::SIGILL, "SIGILL, an unknown instruction"),
        (libc::SIGFPE, "SIGFPE, a fault in arithmetic"),
        (libc::SIGABRT, "SIGABRT, an abort"),
    ];

    pub fn watch() {
        // SAFETY: zeros are a valid `sigaction`, and the handler has the signature that these flags
        // call for.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = on_signal as extern "C" fn(c_int) as usize;
            action.sa_flags = libc::SA_ONSTACK | libc::SA_RESETHAND;
            for (signal, _) in FATAL {
                libc::sigaction(signal, &action, std::ptr::null_mut());
            }
        }
    }

    extern "C" fn on_signal(signal: c_int) {
        let name =
            FATAL.iter().find(|(number, _)| *number == signal).map_or("a signal", |(_, name)| name);
        super::leave(format_args!("The process was ended by {name}."));
        // SAFETY: `raise` may be called in a handler. The default action is back, so this ends the
        // process.
        unsafe { libc::raise(signal) };
    }
}

#[cfg(windows)]
mod exceptions {
    use windows_sys::Win32::System::Diagnostics::Debug::{
        EXCEPTION_CONTINUE_SEARCH, EXCEPTION_POINTERS, SetUnhandledExceptionFilter,
    };

    pub fn watch() {
        // SAFETY: the filter has the signature that Windows calls for.
        unsafe { SetUnhandledExceptionFilter(Some(on_exception)) };
    }

    unsafe extern "system" fn on_exception(exception: *const EXCEPTION_POINTERS) -> i32 {
        // SAFETY: Windows gives a filter a valid record.
        let code = unsafe { (*(*exception).ExceptionRecord).ExceptionCode };
        super::leave(format_args!("The process was ended by the exception {code:#010x}."));
        EXCEPTION_CONTINUE_SEARCH
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;
    use crate::formats;
    use crate::runtime::Recorder;

    /// The hook is the whole process's, so the test runs itself again to have one of its own.
    #[test]
    fn a_panic_leaves_its_place_and_the_input_that_caused_it() {
        if let Some(folder) = std::env::var_os("CRASH_TEST_FOLDER") {
            let game = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/games/lever");
            let mut recorder = Recorder::create(None).unwrap();
            let content =
                formats::game(&crate::platform::files::folder(&game), &Default::default()).unwrap();
            crate::platform::log::start();
            watch(&content, &Path::new(&folder).join("lever/saves"), recorder.input_log());
            for line in [None, Some("look lever"), None, None] {
                recorder.begin_line(line.map(String::from));
                recorder.end_tick(false);
            }
            recorder.begin_line(Some("use lever".into()));
            tracing::info!("pulling hard");
            panic!("the lever came off");
        }
        let folder = tempfile::tempdir().unwrap();
        let mut again = Command::new(std::env::current_exe().unwrap());
        again
            .args(["--nocapture", "a_panic_leaves_its_place"])
            .env("CRASH_TEST_FOLDER", folder.path());
        let said = String::from_utf8(again.output().unwrap().stderr).unwrap();
        let left = |kind: &str| {
            let file = said.lines().map(str::trim).find(|line| line.ends_with(kind)).expect(&said);
            assert_eq!(Path::new(file).parent().unwrap(), folder.path().join("lever"));
            std::fs::read_to_string(file).unwrap()
        };
        let log = left(".log");
        for piece in [
            "version 1",
            "crash.rs:",
            "the lever came off",
            "pulling hard",
            "tests::a_panic_leaves_its_place",
        ] {
            assert!(log.contains(piece), "no `{piece}` in: {log}");
        }
        assert_eq!(
            left(".play"),
            "recording &\nticks 1 &\nlook lever &\nticks 2 &\nuse lever &\nscreenshot crash.png\n"
        );
    }
}
