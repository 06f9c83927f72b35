//! Finds the most effort that a machine can keep up, for a player who leaves Quality automatic.
//!
//! A close-up can cost four times what a wide shot does, so each shot has a rung of its own. Once
//! those are found the picture changes only at a cut, where it cannot be seen to.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::frame::{Effort, Quality};

const MEDIUM: Effort = Effort { most_rows: 0.0, ..Effort::of(Quality::Medium) };
const LOW: Effort = Effort::of(Quality::Low);
/// Each gives up the least visible thing that is left. With it are the milliseconds that a usual
/// frame may take. The last step is so plain to see that a slower picture is better.
const LADDER: [(Effort, f32); 8] = [
    (Effort::of(Quality::High), 17.5),
    (Effort::of(Quality::Medium), 17.5),
    (MEDIUM, 17.5),
    (Effort { resolution: 0.75, ..MEDIUM }, 17.5),
    (LOW, 17.5),
    (Effort { resolution: 0.75, ..LOW }, 17.5),
    (Effort { is_rough: true, resolution: 0.8, ..LOW }, 30.0),
    (Effort { is_rough: true, resolution: 0.5, ..LOW }, f32::MAX),
];
/// So many frames are judged together, unless they take this many milliseconds. That outlasts a fade.
const SPAN: (usize, f32) = (90, 1500.0);
/// Milliseconds: two of a 60 Hz screen's. A frame that takes longer is seen to stutter.
const LATE: f32 = 33.4;
/// At low quality, so many late frames among the last of twice as many are not waited out. A step
/// from a higher one has the whole shot made again, which is a stutter itself.
const MOST_LATE: usize = 4;
/// A frame that compiles a shader counts for no more than this.
const LONGEST_FRAME: f32 = 150.0;
/// The share of the time allowed above that nine in ten frames must keep within, for a step up.
const EASY: f32 = 0.55;
const EASY_SPANS: u32 = 3;

#[derive(Clone, Default)]
struct Shot {
    rung: usize,
    easy_spans: u32,
    /// Whether it takes a step up when it next shows.
    is_due_up: bool,
    /// For each rung, how often it has been too slow. Each time makes a return four times as late.
    failures: [u32; LADDER.len()],
}

pub struct Governor {
    /// Those that have been judged, and the one that shows.
    shots: BTreeMap<String, Shot>,
    name: String,
    shot: Shot,
    frames: Vec<f32>,
    /// The best rung that has been drawn. A better one has shaders to compile, which would be seen
    /// as a stall anywhere but at a cut.
    best: usize,
}

impl Governor {
    pub fn new(device: wgpu::DeviceType) -> Self {
        let rung = match device {
            wgpu::DeviceType::DiscreteGpu => 0,
            wgpu::DeviceType::Cpu => 6,
            _ => 1,
        };
        let (shots, name, frames) = Default::default();
        Self { shots, name, shot: Shot { rung, ..Shot::default() }, frames, best: rung }
    }

    /// A new shot starts on the rung that the others have in the middle, but never on the last.
    pub fn effort_in(&mut self, name: &str) -> Effort {
        if self.name != name {
            let mut rungs = Vec::from_iter(self.shots.values().map(|shot| shot.rung));
            rungs.sort();
            let rung =
                rungs.get(rungs.len() / 2).copied().unwrap_or(self.shot.rung).min(LADDER.len() - 2);
            self.shot = self.shots.get(name).cloned().unwrap_or(Shot { rung, ..Shot::default() });
            self.shot.rung -= usize::from(std::mem::take(&mut self.shot.is_due_up));
            self.best = self.best.min(self.shot.rung);
            (self.name, self.frames) = (name.to_owned(), Vec::new());
        }
        LADDER[self.shot.rung].0
    }

    /// Takes in how long a frame with actors in it took.
    pub fn note(&mut self, time: Duration) {
        self.frames.push((1e3 * time.as_secs_f32()).min(LONGEST_FRAME));
        let latest = self.frames.iter().skip(1).rev().take(2 * MOST_LATE);
        let stutters = LADDER[self.shot.rung].0.quality == Quality::Low
            && latest.filter(|time| **time > LATE).count() >= MOST_LATE;
        if !stutters && self.frames.len() < SPAN.0 && self.frames.iter().sum::<f32>() < SPAN.1 {
            return;
        }
        let (mut frames, shot) = (std::mem::take(&mut self.frames), &mut self.shot);
        frames.sort_by(f32::total_cmp);
        let [usual, slow] = [5, 9].map(|tenths| frames[frames.len() * tenths / 10]);
        let (above, allowed) = (shot.rung.saturating_sub(1), LADDER[shot.rung].1);
        shot.easy_spans =
            if !stutters && slow < EASY * LADDER[above].1 { shot.easy_spans + 1 } else { 0 };
        if usual > allowed || stutters {
            let steps = if usual > 2.0 * allowed { 2 } else { 1 };
            let end = (shot.rung + steps).min(LADDER.len() - 1);
            shot.failures[shot.rung..end].iter_mut().for_each(|count| *count += 1);
            (shot.rung, shot.is_due_up) = (end, false);
        } else if shot.easy_spans
            >= EASY_SPANS.saturating_mul(4u32.saturating_pow(shot.failures[above]))
        {
            (shot.is_due_up, shot.easy_spans) = (above < self.best, 0);
            shot.rung = above.max(self.best);
        }
        self.shots.insert(self.name.clone(), shot.clone());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The rungs that some minutes of frames go through, given each frame's milliseconds. There is a
    /// cut away and back every ten seconds.
    fn rungs(minutes: usize, cost: impl Fn(usize, usize) -> u64) -> Vec<usize> {
        let mut governor = Governor::new(wgpu::DeviceType::IntegratedGpu);
        let mut rungs = vec![governor.shot.rung];
        for frame in 0..minutes * 3600 {
            if frame % 600 == 0 {
                ["away", "here"].into_iter().for_each(|shot| _ = governor.effort_in(shot));
            }
            governor.note(Duration::from_millis(cost(frame, governor.shot.rung)));
            rungs.push(governor.shot.rung);
        }
        rungs.dedup();
        rungs
    }

    #[test]
    fn it_settles_on_the_best_rung_that_keeps_up() {
        assert_eq!(rungs(5, |_, _| 2), [1, 0]);
        assert_eq!(rungs(5, |_, rung| [90, 60, 45, 30, 22, 14, 11, 8][rung]), [1, 3, 4, 5]);
        assert_eq!(rungs(5, |_, _| 400).last(), Some(&7));
    }

    #[test]
    fn a_fade_or_a_stall_costs_nothing_and_a_busy_minute_is_forgiven() {
        let stalls = |frame, _| match frame % 600 {
            0 => 2000,
            1..20 => 35,
            _ => 12,
        };
        assert_eq!(rungs(5, stalls), [1]);
        assert_eq!(rungs(10, |frame, _| if frame < 3600 { 25 } else { 3 }).last(), Some(&0));
    }

    #[test]
    fn a_stutter_is_answered_at_once_even_where_most_frames_are_quick() {
        for period in [1, 2] {
            let mut governor = Governor::new(wgpu::DeviceType::Cpu);
            governor.effort_in("close");
            for frame in 0..12 {
                governor.note(Duration::from_millis(if frame % period == 0 { 40 } else { 10 }));
            }
            assert_eq!(governor.effort_in("close").resolution, 0.5);
            assert_eq!(governor.effort_in("wide").resolution, 0.8);
        }
    }

    #[test]
    fn a_new_rung_waits_for_a_cut_and_a_known_one_does_not() {
        let mut governor = Governor::new(wgpu::DeviceType::Cpu);
        let mut play = |shot, frames, milliseconds| {
            governor.effort_in(shot);
            (0..frames).for_each(|_| governor.note(Duration::from_millis(milliseconds)));
            governor.effort_in(shot)
        };
        assert!(play("wide", 3600, 2).is_rough);
        assert!(play("close", 0, 2).is_rough);
        assert!(!play("wide", 0, 2).is_rough);
        assert!(!play("close", 3600, 2).is_rough);
    }

    #[test]
    fn a_dear_shot_costs_no_other_its_quality() {
        let mut governor = Governor::new(wgpu::DeviceType::IntegratedGpu);
        for (shot, milliseconds) in [("wide", 12), ("hall", 12), ("close", 60)] {
            governor.effort_in(shot);
            (0..200).for_each(|_| governor.note(Duration::from_millis(milliseconds)));
        }
        let qualities = ["wide", "close", "new"].map(|shot| governor.effort_in(shot).quality);
        assert_eq!(qualities, [Quality::Medium, Quality::Low, Quality::Medium]);
    }

    #[test]
    fn it_does_not_see_saw_between_an_easy_rung_and_a_hard_one() {
        let changes = rungs(60, |_, rung| if rung == 0 { 20 } else { 8 }).len() - 1;
        assert!((2..=10).contains(&changes), "{changes} changes in an hour");
    }
}
