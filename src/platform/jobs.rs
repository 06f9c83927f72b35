//! Work that goes on beside the game: on other threads, or where there are none, between frames.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rayon::prelude::*;

pub type Work<T = ()> = Box<dyn FnOnce() -> T + Send>;

#[derive(Clone, Copy)]
pub enum Urgency {
    /// The player is waiting for it.
    Now,
    /// It may be wanted later. Such jobs are done one by one, in order.
    Ahead,
}

pub trait Jobs: Send + Sync {
    fn start(&self, urgency: Urgency, work: Work);

    /// Returns once no work is under way. A process must not end in the middle of some.
    fn wait_for_all(&self) {}
}

/// Dropping one that has not begun calls it off.
pub struct Job<T>(Arc<JobState<T>>);

struct JobState<T> {
    work: Mutex<Option<Work<T>>>,
    /// It holds none if the work has panicked.
    result: OnceLock<Mutex<Option<T>>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<T> JobState<T> {
    /// Does the work, or waits for the thread that is doing it.
    fn finish(&self) -> &Mutex<Option<T>> {
        self.result.get_or_init(|| {
            let work = lock(&self.work).take();
            Mutex::new(work.and_then(|work| catch_unwind(AssertUnwindSafe(work)).ok()))
        })
    }
}

impl<T: Send + 'static> Job<T> {
    pub fn start(
        jobs: &dyn Jobs,
        urgency: Urgency,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Self {
        let state =
            Arc::new(JobState { work: Mutex::new(Some(Box::new(work))), result: OnceLock::new() });
        let wanted = Arc::downgrade(&state);
        jobs.start(
            urgency,
            Box::new(move || {
                if let Some(state) = wanted.upgrade() {
                    state.finish();
                }
            }),
        );
        Self(state)
    }

    pub fn has_begun(&self) -> bool {
        lock(&self.0.work).is_none()
    }

    pub fn is_done(&self) -> bool {
        self.0.result.get().is_some()
    }

    /// A look at its result, if it has one yet.
    pub fn peek<R>(&self, look: impl FnOnce(&T) -> R) -> Option<R> {
        lock(self.0.result.get()?).as_ref().map(look)
    }

    /// One that has not begun is done here and now. None if it has panicked.
    pub fn wait(self) -> Option<T> {
        lock(self.0.finish()).take()
    }
}

/// Works on some items side by side, and returns when all are done. With no threads it is a loop.
pub fn map<'a, T: Sync, R: Send>(
    items: &'a [T],
    work: impl Fn(&'a T) -> R + Send + Sync,
) -> Vec<R> {
    items.par_iter().map(work).collect()
}

/// The same for each number below a count.
#[cfg(feature = "tools")]
pub fn for_each(count: usize, work: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().for_each(work);
}

#[cfg(not(web))]
pub struct Threads;

#[cfg(not(web))]
mod threads {
    use std::sync::{LazyLock, RwLock};

    use rayon::{ThreadPool, ThreadPoolBuilder};

    use super::{Jobs, Threads, Urgency, Work};

    /// Urgent jobs mostly wait, for a disk or a decoder, so there are more than a laptop has cores.
    static NOW: LazyLock<Option<ThreadPool>> = LazyLock::new(|| pool("job", 4));
    static AHEAD: LazyLock<Option<ThreadPool>> = LazyLock::new(|| pool("ahead", 1));
    /// Each running job holds a share of it.
    static BUSY: RwLock<()> = RwLock::new(());

    fn pool(name: &'static str, threads: usize) -> Option<ThreadPool> {
        ThreadPoolBuilder::new().num_threads(threads).thread_name(move |_| name.into()).build().ok()
    }

    impl Jobs for Threads {
        fn start(&self, urgency: Urgency, work: Work) {
            let pool = match urgency {
                Urgency::Now => &NOW,
                Urgency::Ahead => &AHEAD,
            };
            let Some(pool) = &**pool else { return work() };
            pool.spawn_fifo(|| {
                let _share = BUSY.read();
                work();
            });
        }

        fn wait_for_all(&self) {
            drop(BUSY.write());
        }
    }
}

/// Jobs for a platform with one thread, whose shell does them between its frames.
#[cfg(any(web, test))]
#[derive(Default)]
pub struct JobQueue(Mutex<std::collections::VecDeque<Work>>);

#[cfg(any(web, test))]
impl JobQueue {
    /// False if there was none.
    pub fn run_one(&self) -> bool {
        let work = lock(&self.0).pop_front();
        work.map(|work| work()).is_some()
    }
}

#[cfg(any(web, test))]
impl Jobs for JobQueue {
    fn start(&self, urgency: Urgency, work: Work) {
        match urgency {
            Urgency::Now => lock(&self.0).push_front(work),
            Urgency::Ahead => lock(&self.0).push_back(work),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_runs_once_whoever_comes_to_it_and_not_at_all_if_dropped() {
        let (queue, log) = (JobQueue::default(), Arc::new(Mutex::new(String::new())));
        let job = |urgency, letter| {
            let log = log.clone();
            Job::start(&queue, urgency, move || lock(&log).push(letter))
        };
        let [later, dropped, taken] = ['l', 'd', 't'].map(|letter| job(Urgency::Ahead, letter));
        let urgent = job(Urgency::Now, 'u');
        drop(dropped);
        assert_eq!(taken.wait(), Some(()));
        assert!(!later.has_begun());
        while queue.run_one() {}
        assert!(later.is_done() && urgent.is_done());
        assert_eq!(*lock(&log), "tul");
    }
}
