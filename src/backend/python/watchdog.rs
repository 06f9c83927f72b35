//! Interrupts a script that runs too long without giving control back.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use pyo3::ffi;
use pyo3::prelude::*;

const LIMIT: Duration = Duration::from_secs(5);
const PATROL: Duration = Duration::from_millis(250);

pub struct Watchdog {
    /// When the running call must have ended.
    deadline: Arc<Mutex<Option<Instant>>>,
    thread_id: u64,
}

/// Raises `exception` in a Python thread at its next instruction or, given none, withdraws it.
fn interrupt(_: Python<'_>, thread_id: u64, exception: Option<&Py<PyAny>>) {
    // SAFETY: the token shows that this thread is attached, and the exception is a live class or null.
    unsafe { ffi::PyThreadState_SetAsyncExc(thread_id as _, exception.map_or(std::ptr::null_mut(), Py::as_ptr)) };
}

impl Watchdog {
    /// Watches the calling thread.
    pub fn start(py: Python<'_>, exception: Bound<'_, PyAny>) -> PyResult<Self> {
        let thread_id: u64 = py.import("_thread")?.call_method0("get_ident")?.extract()?;
        let deadline = Arc::new(Mutex::new(None::<Instant>));
        let (watched, exception) = (Arc::downgrade(&deadline), exception.unbind());
        std::thread::Builder::new().name("script watchdog".into()).spawn(move || {
            while let Some(deadline) = watched.upgrade() {
                let is_late =
                    || deadline.lock().unwrap_or_else(PoisonError::into_inner).is_some_and(|end| Instant::now() > end);
                // Asked again once attached, since the call may have ended while this thread waited.
                if is_late() {
                    Python::attach(|py| is_late().then(|| interrupt(py, thread_id, Some(&exception))));
                }
                std::thread::sleep(PATROL);
            }
        })?;
        Ok(Self { deadline, thread_id })
    }

    pub fn watch<T>(&self, py: Python<'_>, call: impl FnOnce() -> T) -> T {
        let set =
            |deadline| std::mem::replace(&mut *self.deadline.lock().unwrap_or_else(PoisonError::into_inner), deadline);
        set(Some(Instant::now() + LIMIT));
        let result = call();
        if set(None).is_some_and(|end| Instant::now() > end) {
            interrupt(py, self.thread_id, None);
        }
        result
    }
}
