//! Decodes picture files on another thread, ahead of the frames that show them.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::lighting::Ambient;
use super::sprites::levels_of;
use crate::content::image::Image;

/// Decodes a picture file of the game.
pub type Decoder = Arc<dyn Fn(&str) -> Result<Image, String> + Send + Sync>;

/// A picture with nothing left to do but upload it.
pub struct Decoded {
    pub levels: Vec<Image>,
    pub ambient: Ambient,
}

pub struct Decoding(Arc<DecodeQueue>);

struct DecodeQueue {
    decode: Decoder,
    orders: Mutex<QueueState>,
    has_finished_one: Condvar,
}

#[derive(Default)]
struct QueueState {
    waiting: VecDeque<Arc<str>>,
    /// What the thread is at. Taking it away has the result thrown out.
    current: Option<Arc<str>>,
    done: BTreeMap<Arc<str>, Result<Decoded, String>>,
    has_thread: bool,
}

impl DecodeQueue {
    fn orders(&self) -> MutexGuard<'_, QueueState> {
        self.orders.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn decoded(&self, path: &str) -> Result<Decoded, String> {
        // The thread that waits for this picture would otherwise wait for ever.
        let attempt =
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| (self.decode)(path)));
        let image = attempt
            .unwrap_or_else(|_| Err("this picture broke the decoder; export it again".into()))?;
        Ok(Decoded { ambient: Ambient::of(&image), levels: levels_of(image) })
    }

    fn work(&self) {
        let mut orders = self.orders();
        while let Some(path) = orders.waiting.pop_front() {
            orders.current = Some(path.clone());
            drop(orders);
            let decoded = self.decoded(&path);
            orders = self.orders();
            if orders.current.take().is_some() {
                orders.done.insert(path, decoded);
            }
            self.has_finished_one.notify_all();
        }
        orders.has_thread = false;
    }
}

impl Decoding {
    pub fn new(decode: Decoder) -> Self {
        Self(Arc::new(DecodeQueue {
            decode,
            orders: Mutex::default(),
            has_finished_one: Condvar::new(),
        }))
    }

    /// Has these decoded in turn, and forgets all others.
    pub fn order(&self, paths: &[Arc<str>]) {
        let orders = &mut *self.0.orders();
        orders.done.retain(|path, _| paths.contains(path));
        orders.current.take_if(|path| !paths.contains(path));
        let is_new = |path: &&Arc<str>| {
            !orders.done.contains_key(*path) && orders.current.as_ref() != Some(path)
        };
        orders.waiting = paths.iter().filter(is_new).cloned().collect();
        if !orders.has_thread && !orders.waiting.is_empty() {
            let queue = self.0.clone();
            orders.has_thread = std::thread::Builder::new()
                .name("pictures".into())
                .spawn(move || queue.work())
                .is_ok();
        }
    }

    /// Whether the thread has yet to finish with a file.
    pub fn is_pending(&self, path: &Arc<str>) -> bool {
        let orders = self.0.orders();
        orders.has_thread
            && (orders.current.as_ref() == Some(path) || orders.waiting.contains(path))
    }

    /// A file that is ready to take. One that failed waits, and is reported only if it is needed.
    pub fn any_decoded(&self) -> Option<Arc<str>> {
        self.0
            .orders()
            .done
            .iter()
            .find(|(_, decoded)| decoded.is_ok())
            .map(|(path, _)| path.clone())
    }

    /// What the thread has not begun is decoded here.
    pub fn take(&self, path: &Arc<str>) -> Result<Decoded, String> {
        let is_current = |orders: &mut QueueState| orders.current.as_ref() == Some(path);
        let waited = self.0.has_finished_one.wait_while(self.0.orders(), is_current);
        let mut orders = waited.unwrap_or_else(PoisonError::into_inner);
        orders.waiting.retain(|other| other != path);
        let done = orders.done.remove(path);
        drop(orders);
        done.unwrap_or_else(|| self.0.decoded(path))
    }
}

impl Drop for Decoding {
    fn drop(&mut self) {
        self.order(&[]);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use glam::UVec2;

    use super::*;

    /// Its pictures are as wide as the number of files that it has begun. It reports each, then
    /// waits to be let on.
    fn gated() -> (Decoding, mpsc::Receiver<String>, mpsc::Sender<()>) {
        let ((report, begun), (gate, passes)) = (mpsc::channel(), mpsc::channel());
        let state = Mutex::new((0, passes));
        let decode = move |path: &str| {
            let (count, passes) = &mut *state.lock().unwrap();
            *count += 1;
            report.send(path.to_owned()).unwrap();
            passes.recv().ok();
            Ok(Image::from_fn(UVec2::new(*count, 1), |_| [255; 4]))
        };
        (Decoding::new(Arc::new(decode)), begun, gate)
    }

    #[test]
    fn an_ordered_picture_is_decoded_once_and_without_being_asked_for() {
        let ((decoding, begun, gate), [a, b]) = (gated(), ["a", "b"].map(Arc::from));
        decoding.order(&[Arc::clone(&a), Arc::clone(&b)]);
        assert_eq!(begun.recv().unwrap(), "a");
        decoding.order(&[a.clone(), b.clone()]);
        assert!(decoding.is_pending(&a) && decoding.is_pending(&b));
        drop(gate);
        assert_eq!(begun.recv().unwrap(), "b");
        assert_eq!([&b, &a].map(|path| decoding.take(path).unwrap().levels[0].size.x), [2, 1]);
        assert!(!decoding.is_pending(&a) && begun.try_recv().is_err());
    }

    #[test]
    fn a_picture_that_is_called_off_midway_is_read_again() {
        let ((decoding, begun, gate), a) = (gated(), [Arc::from("a")]);
        decoding.order(&a);
        begun.recv().unwrap();
        decoding.order(&[]);
        decoding.order(&a);
        drop(gate);
        assert_eq!(decoding.take(&a[0]).unwrap().levels[0].size.x, 2);
    }
}
