//! Repeats the part of a sound that lies between two points.

use std::collections::VecDeque;

use crate::formats::sound::StereoFrame;
use crate::frame::SAMPLE_RATE;

/// Frames, before the end, over which it fades into what comes before the start. Points that do not
/// quite match then make no click.
const SEAM: usize = 480;
/// Frames that the next round is wound on by, for each that is played.
const WINDING: usize = 8;

/// `open` gives the sound from its beginning. The next round is wound on while this one plays, so the
/// mixer never waits for it.
pub fn between<T: Iterator<Item = StereoFrame>>(
    mut playing: T,
    open: impl Fn() -> Option<T>,
    seconds: [f32; 2],
) -> impl Iterator<Item = StereoFrame> {
    let [from, to] =
        seconds.map(|time| (f64::from(time) * f64::from(SAMPLE_RATE)).round() as usize);
    let seam = SEAM.min(from);
    let (mut next, mut wound, mut read) = (open(), 0, 0);
    // It reads ahead, to learn of the file's end in time to fade.
    let mut ahead = VecDeque::new();
    std::iter::from_fn(move || {
        while ahead.len() <= seam {
            let winding = WINDING.min(from - seam - wound);
            wound += next.as_mut()?.take(winding).count();
            if let Some(frame) = playing.next().filter(|_| read < to) {
                ahead.push_back(frame);
                read += 1;
                continue;
            }
            // A file that ends before the first point is played whole.
            let (mut round, is_short) = (std::mem::replace(&mut next, open())?, read <= from);
            if read == 0 {
                return None;
            } else if is_short {
                (round, read) = (open()?, 0);
            } else {
                round.by_ref().take(from - seam - wound).for_each(drop);
                for ((old, new), step) in ahead.iter_mut().zip(round.by_ref().take(seam)).zip(1..) {
                    let share = step as f32 / (seam + 1) as f32;
                    *old = [0, 1].map(|side| old[side] + (new[side] - old[side]) * share);
                }
                read = from;
            }
            (playing, wound) = (round, 0);
        }
        ahead.pop_front()
    })
}

#[test]
fn the_part_between_the_points_repeats_and_has_no_click() {
    let ramp = || (0..48_000).map(|time| [time as f32 / 48_000.0; 2]);
    for (points, period) in
        [([0.25, 0.75], 24_000), ([0.5, f32::INFINITY], 24_000), ([2.0, 3.0], 48_000)]
    {
        let heard: Vec<_> =
            between(ramp(), || Some(ramp()), points).take(200_000).map(|it| it[0]).collect();
        assert_eq!((heard.len(), heard[6000]), (200_000, 0.125));
        assert_eq!(heard[50_000..100_000], heard[50_000 + period..100_000 + period]);
        let steepest = heard.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max);
        assert!(points[0] > 1.0 || steepest < 0.002, "{steepest}");
    }
}
