//! When to tick and when to draw. Ticks keep their own rate, and frames keep the screen's.

use std::time::{Duration, Instant};

use crate::content::TICKS_PER_SECOND;

pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);
/// After a longer stall the game carries on from where it was, rather than racing to catch up.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(500);

pub struct Pacing {
    next_tick: Instant,
    next_frame: Instant,
    /// The time between the screen's pictures, unless that is a tick.
    period: Option<Duration>,
}

/// What to do now.
#[derive(Debug, PartialEq)]
pub struct Due {
    pub ticks: u32,
    /// As `Runtime::draw_behind` takes it.
    pub lag: Option<f32>,
}

impl Pacing {
    pub fn new(now: Instant) -> Self {
        Self { next_tick: now, next_frame: now, period: None }
    }

    /// A virtual screen may give any rate, or none.
    pub fn follow_screen(&mut self, millihertz: Option<u32>) {
        let is_own = |rate: &u32| {
            (20_000..=500_000).contains(rate) && rate.abs_diff(1000 * TICKS_PER_SECOND) > 500
        };
        self.period = millihertz.filter(is_own).map(|rate| Duration::from_secs(1000) / rate);
        if self.period.is_none() {
            self.next_frame = self.next_tick;
        }
    }

    pub fn due(&mut self, now: Instant) -> Option<Due> {
        let late = now.checked_duration_since(self.next_frame)?;
        if late > LONGEST_CATCH_UP {
            self.resume(now);
        }
        // Waking is never on time, so the frame is of the moment for which it was meant.
        let period = self.period.unwrap_or(TICK);
        let moment =
            self.next_frame + period * (now - self.next_frame).div_duration_f64(period) as u32;
        self.next_frame = moment + period;
        let mut ticks = 0;
        while self.next_tick <= moment {
            (self.next_tick, ticks) = (self.next_tick + TICK, ticks + 1);
        }
        Some(Due {
            ticks,
            lag: self.period.map(|_| (self.next_tick - moment).div_duration_f32(TICK)),
        })
    }

    /// Goes on from a moment, and makes up for no time before it.
    pub fn resume(&mut self, moment: Instant) {
        (self.next_tick, self.next_frame) = (moment, moment);
    }

    /// A still picture needs no frame between ticks, and may let `rest` of those pass.
    pub fn wake(&self, is_moving: bool, rest: u32) -> Instant {
        if is_moving { self.next_frame } else { self.next_frame.max(self.next_tick + TICK * rest) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_frame_is_as_far_on_as_the_last_however_late_the_waking() {
        for hertz in [50, 60, 75, 120, 144] {
            let start = Instant::now();
            let (mut pacing, mut ticks, mut moments) = (Pacing::new(start), 0, Vec::new());
            pacing.follow_screen(Some(1000 * hertz));
            for frame in 0..10 * hertz {
                let late = Duration::from_micros(u64::from(frame * 7919 % 5000));
                let due = pacing.due(pacing.wake(true, 0) + late).unwrap();
                ticks += due.ticks;
                moments.push(ticks as f32 - due.lag.unwrap_or(0.0));
            }
            assert!(ticks.abs_diff(600) <= 1, "{ticks} ticks in ten seconds at {hertz} Hz");
            let is_even = |pair: &[f32]| (pair[1] - pair[0] - 60.0 / hertz as f32).abs() < 0.001;
            assert!(moments.windows(2).all(is_even), "at {hertz} Hz");
        }
    }

    #[test]
    fn a_still_picture_wakes_for_ticks_alone_and_a_stall_is_not_made_up() {
        let start = Instant::now();
        let mut pacing = Pacing::new(start);
        pacing.follow_screen(Some(144_000));
        pacing.due(start);
        assert_eq!(pacing.wake(false, 0), start + TICK);
        assert_eq!(pacing.due(start + TICK / 4), None);
        assert_eq!(pacing.due(start + 600 * TICK).unwrap().ticks, 1);
    }
}
