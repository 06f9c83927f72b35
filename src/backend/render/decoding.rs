//! Decodes picture files in jobs, ahead of the frames that show them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::ambient::Ambient;
use super::sprites::levels_of;
use crate::content::image::Image;
use crate::platform::jobs::{Job, Jobs, Urgency};

type DecodePicture = dyn Fn(&str) -> Result<Image, String> + Send + Sync;

/// Where the pictures of a game's files come from.
pub struct PictureSource {
    pub decode: Arc<DecodePicture>,
    pub jobs: Arc<dyn Jobs>,
}

#[cfg(feature = "tools")]
impl PictureSource {
    /// For frames that name no file.
    pub fn none() -> Self {
        Self {
            decode: Arc::new(|_| Err("there is no game".into())),
            jobs: Arc::new(crate::platform::jobs::Threads),
        }
    }
}

/// A picture with nothing left to do but upload it.
pub struct Decoded {
    pub levels: Vec<Image>,
    pub ambient: Ambient,
}

pub struct Decoding {
    source: PictureSource,
    jobs: BTreeMap<Arc<str>, Job<Result<Decoded, String>>>,
}

impl Decoding {
    pub fn new(source: PictureSource) -> Self {
        Self { source, jobs: BTreeMap::new() }
    }

    fn start(&self, path: &Arc<str>) -> Job<Result<Decoded, String>> {
        let (decode, path) = (self.source.decode.clone(), path.clone());
        Job::start(&*self.source.jobs, Urgency::Ahead, move || {
            let image = decode(&path)?;
            Ok(Decoded { ambient: Ambient::of(&image), levels: levels_of(image) })
        })
    }

    /// Has these decoded in turn, and forgets all others.
    pub fn order(&mut self, paths: &[Arc<str>]) {
        self.jobs.retain(|path, job| job.has_begun() && paths.contains(path));
        for path in paths {
            if !self.jobs.contains_key(path) {
                self.jobs.insert(path.clone(), self.start(path));
            }
        }
    }

    /// Whether a job has yet to finish with a file.
    pub fn is_pending(&self, path: &Arc<str>) -> bool {
        self.jobs.get(path).is_some_and(|job| !job.is_done())
    }

    /// A file that is ready to take. One that has failed is dropped, and reported only if it is
    /// needed.
    pub fn any_decoded(&mut self) -> Option<Arc<str>> {
        self.jobs.retain(|_, job| job.peek(Result::is_err) != Some(true));
        self.jobs.iter().find(|(_, job)| job.is_done()).map(|(path, _)| path.clone())
    }

    /// What no job has begun is decoded here.
    pub fn take(&mut self, path: &Arc<str>) -> Result<Decoded, String> {
        let job = self.jobs.remove(path).unwrap_or_else(|| self.start(path));
        job.wait().unwrap_or_else(|| Err("this picture broke the decoder; export it again".into()))
    }
}
