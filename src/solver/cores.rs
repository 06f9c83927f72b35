//! How the solver has work done side by side, without knowing of threads.

use std::sync::OnceLock;

/// Does some work for each number below a count, in any order, and returns when all is done.
#[derive(Clone, Copy)]
pub struct Cores(pub fn(usize, &(dyn Fn(usize) + Sync)));

impl Default for Cores {
    fn default() -> Self {
        Self(|count, work| (0..count).for_each(work))
    }
}

impl Cores {
    pub fn map<T: Sync, R: Send + Sync>(
        self,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
    ) -> Vec<R> {
        if let [only] = items {
            return vec![work(only)];
        }
        let results: Vec<_> = items.iter().map(|_| OnceLock::new()).collect();
        self.0(items.len(), &|number| _ = results[number].set(work(&items[number])));
        results.into_iter().filter_map(OnceLock::into_inner).collect()
    }
}
