//! Loads the assets that a game needs, those that it may soon need in jobs, and lets go of the
//! rest.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::content::asset::Loadable;
use crate::content::problem::Problem;
use crate::game::needs::Needs;
use crate::platform::Platform;
use crate::platform::jobs::{Job, Urgency};

/// By weight. A scene has a few, each of its actors one, and a full-HD shot's depth two or eight.
const MOST_HELD: usize = 96;

#[derive(Default)]
pub struct Assets {
    /// The one that was wanted longest ago comes first.
    held: VecDeque<Arc<dyn Loadable>>,
    /// Those that may be needed soon, the likeliest first, and the job that is at one of them.
    expected: VecDeque<Arc<dyn Loadable>>,
    job: Option<Job<()>>,
    /// The files that have failed, so that each is reported once.
    failed: Vec<String>,
    pub problems: Vec<Problem>,
}

/// Whether all of some files are at hand. Every one that is not is sent for.
pub fn fetch_all<S: AsRef<str>>(platform: &Platform, files: impl IntoIterator<Item = S>) -> bool {
    files.into_iter().filter(|file| !platform.files.fetch(file.as_ref())).count() == 0
}

fn is_among(asset: &Arc<dyn Loadable>, others: &Needs) -> bool {
    others.iter().any(|other| Arc::ptr_eq(other, asset))
}

impl Assets {
    /// Loads them now. False if the bytes of some are late.
    pub fn require(&mut self, platform: &Platform, needs: Needs) -> bool {
        if !fetch_all(platform, needs.iter().flat_map(|asset| asset.files())) {
            return false;
        }
        // One scene may need more than are usually held.
        let weight = |asset: &Arc<dyn Loadable>| asset.weight();
        let room = MOST_HELD + needs.iter().map(weight).sum::<usize>();
        // Most ticks need just what the last one did.
        let latest = self.held.iter().skip(self.held.len().saturating_sub(needs.len()));
        let is_as_before =
            latest.zip(&needs).filter(|(a, b)| Arc::ptr_eq(a, b)).count() == needs.len();
        while !is_as_before
            && self.held.iter().map(weight).sum::<usize>() > room
            && let Some(oldest) = self.held.pop_front()
        {
            oldest.release();
        }
        for asset in needs {
            if let Err(cause) = asset.load(&|path| platform.files.read(path))
                && let Some(file) = asset.files().first()
                && !self.failed.contains(file)
            {
                self.failed.push(file.clone());
                self.problems.push(Problem::in_file(file, cause));
            }
            if !is_as_before {
                self.hold(asset);
            }
        }
        true
    }

    /// Says what may be needed soon, the likeliest first. A heavy asset that is not is let go.
    pub fn expect(&mut self, needs: Needs, in_use: &Needs) {
        let (mut total, mut fitting) = (0, Needs::new());
        for asset in needs {
            if !is_among(&asset, &fitting) && total + asset.weight() <= MOST_HELD * 3 / 4 {
                total += asset.weight();
                fitting.push(asset);
            }
        }
        self.held.retain(|asset| {
            let is_kept =
                asset.weight() == 1 || is_among(asset, &fitting) || is_among(asset, in_use);
            if !is_kept {
                asset.release();
            }
            is_kept
        });
        self.expected = fitting.into();
    }

    /// Whether the heavy ones among some needs are loaded. If not, a job is next at one of them.
    pub fn has_heavy(&mut self, platform: &Platform, needs: &Needs) -> bool {
        let Some(lacking) = needs.iter().find(|it| it.weight() > 1 && !it.is_tried()) else {
            return true;
        };
        self.expected.retain(|other| !Arc::ptr_eq(other, lacking));
        self.expected.push_front(lacking.clone());
        self.load_ahead(platform);
        false
    }

    /// Starts on the next that is expected, if it can.
    pub fn load_ahead(&mut self, platform: &Platform) {
        if self.job.as_ref().is_none_or(Job::is_done)
            && let Some(asset) =
                self.expected.pop_front_if(|asset| fetch_all(platform, asset.files()))
        {
            self.hold(asset.clone());
            let files = platform.files.clone();
            // A failure is reported only if the asset comes to be needed.
            let load = move || drop(asset.load(&|path| files.read(path)));
            self.job = Some(Job::start(&*platform.jobs, Urgency::Now, load));
        }
    }

    fn hold(&mut self, asset: Arc<dyn Loadable>) {
        self.held.retain(|other| !Arc::ptr_eq(other, &asset));
        self.held.push_back(asset);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::asset::Asset;
    use crate::platform::jobs::JobQueue;

    fn platform(jobs: &Arc<JobQueue>) -> Platform {
        let nowhere = std::path::Path::new("");
        Platform { jobs: jobs.clone(), ..Platform::desktop(nowhere, nowhere) }
    }

    fn weighing<const N: usize>(weights: [usize; N]) -> [Arc<dyn Loadable>; N] {
        weights.map(|weight| Asset::weighing(weight, Vec::new(), |_| Ok(())) as _)
    }

    #[test]
    fn a_heavy_asset_is_waited_for_and_comes_before_what_was_only_expected() {
        let (jobs, mut assets) = (Arc::default(), Assets::default());
        let (platform, [light, heavy, later]) = (platform(&jobs), weighing([1, 4, 4]));
        assets.expect(vec![later.clone(), heavy.clone()], &Needs::new());
        let needs = vec![light.clone(), heavy.clone()];
        assert!(!assets.has_heavy(&platform, &needs) && !heavy.is_tried());
        assert!(jobs.run_one());
        assert!(assets.has_heavy(&platform, &needs));
        assert!(!light.is_tried() && !later.is_tried());
    }

    #[test]
    fn a_heavy_asset_is_let_go_once_it_is_neither_used_nor_expected() {
        let (mut assets, all) = (Assets::default(), weighing([1, 4, 4, 4]));
        assert!(assets.require(&platform(&Arc::default()), all.to_vec()));
        assets.expect(vec![all[1].clone()], &vec![all[2].clone()]);
        assert_eq!(all.map(|asset| asset.is_tried()), [true, true, true, false]);
    }
}
