//! A room's echo, as a network of delays that feed one another.

use crate::content::scene_sound::Reverb;
use crate::formats::sound::StereoFrame;
use crate::frame::SAMPLE_RATE;

/// In frames. They are primes, so that no two echoes keep step.
const DELAYS: [usize; 8] = [1031, 1327, 1523, 1801, 2053, 2311, 2633, 2927];
/// The share of each sample that stays for the next. It has high notes die first.
const DAMPING: f32 = 0.25;

pub fn add(
    frames: impl Iterator<Item = StereoFrame>,
    room: Reverb,
) -> impl Iterator<Item = StereoFrame> {
    let length = room.seconds * SAMPLE_RATE as f32;
    let decays = DELAYS.map(|delay| 0.001_f32.powf(delay as f32 / length));
    // Otherwise a longer echo would be louder too.
    let level = room.level * (1.0 - decays[3] * decays[3]).sqrt() / 2.0;
    let (mut lines, mut heard) = (DELAYS.map(|delay| vec![0.0; delay]), [0.0; 8]);
    let tail = std::iter::repeat_n([0.0; 2], length as usize);
    frames.chain(tail).enumerate().map(move |(time, frame)| {
        for (index, line) in lines.iter().enumerate() {
            heard[index] =
                DAMPING * heard[index] + (1.0 - DAMPING) * decays[index] * line[time % line.len()];
        }
        // A Householder reflection mixes them, and neither adds energy nor loses any.
        let shared = heard.iter().sum::<f32>() / 4.0;
        let input = f32::midpoint(frame[0], frame[1]);
        for (index, line) in lines.iter_mut().enumerate() {
            line[time % DELAYS[index]] =
                heard[(index + 3) % 8] - shared + if index % 4 < 2 { input } else { -input };
        }
        [0, 1].map(|side| frame[side] + level * heard.iter().skip(side).step_by(2).sum::<f32>())
    })
}

#[test]
fn a_click_dies_away_in_the_time_that_is_asked() {
    for seconds in [0.6, 3.0] {
        // It has no high notes to speak of.
        let thud = (0..96).map(|time| [(time as f32 / 96.0 * std::f32::consts::PI).sin(); 2]);
        let heard: Vec<_> = add(thud, Reverb { seconds, level: 0.5 }).collect();
        let decibels = |fifth: usize| {
            let part = &heard[heard.len() * fifth / 5..][..heard.len() / 5];
            10.0 * part.iter().map(|[left, _]| left * left).sum::<f32>().log10()
        };
        let fall = (decibels(1) - decibels(3)) * 2.5;
        assert!((fall - 60.0).abs() < 6.0, "{fall} dB in {seconds} s");
    }
}
