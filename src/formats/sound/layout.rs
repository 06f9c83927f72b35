//! Mixes any layout of channels down to stereo.

use std::f32::consts::FRAC_1_SQRT_2;

use symphonia::core::audio::{ChannelLabel, Channels, Position};

use super::StereoFrame;

/// How much of a channel goes to the left, and to the right.
pub type Speaker = [f32; 2];

const LEFT: Speaker = [1.0, 0.0];
const RIGHT: Speaker = [0.0, 1.0];
const CENTER: Speaker = [FRAC_1_SQRT_2; 2];
const LEFT_SURROUND: Speaker = [FRAC_1_SQRT_2, 0.0];
const RIGHT_SURROUND: Speaker = [0.0, FRAC_1_SQRT_2];
/// Television leaves this channel out. In a game it may be all that a rumble has.
const BASS: Speaker = [0.35; 2];

fn speaker_at(position: Position) -> Speaker {
    let name = position.iter_names().next().map_or("", |(name, _)| name);
    match name {
        "FRONT_LEFT" => LEFT,
        "FRONT_RIGHT" => RIGHT,
        _ if name.contains("LFE") => BASS,
        _ if name.contains("LEFT") => LEFT_SURROUND,
        _ if name.contains("RIGHT") => RIGHT_SURROUND,
        _ => CENTER,
    }
}

pub fn speakers(channels: &Channels) -> Vec<Speaker> {
    let labelled = |label: &ChannelLabel| match label {
        ChannelLabel::Positioned(position) => speaker_at(*position),
        _ => CENTER,
    };
    match channels {
        Channels::Positioned(positions) => positions.iter().map(speaker_at).collect(),
        Channels::Custom(labels) => labels.iter().map(labelled).collect(),
        _ => unplaced(channels.count()),
    }
}

/// Opus has it too.
pub fn in_vorbis_order(count: usize) -> Vec<Speaker> {
    let (front, pair) = (&[LEFT, CENTER, RIGHT][..], &[LEFT_SURROUND, RIGHT_SURROUND][..]);
    match count {
        3 => front.to_vec(),
        4 => [&[LEFT, RIGHT], pair].concat(),
        5 => [front, pair].concat(),
        6 => [front, pair, &[BASS]].concat(),
        7 => [front, pair, &[CENTER, BASS]].concat(),
        8 => [front, pair, pair, &[BASS]].concat(),
        _ => unplaced(count),
    }
}

/// For channels whose places are not known.
pub fn unplaced(count: usize) -> Vec<Speaker> {
    [LEFT, RIGHT].into_iter().chain(std::iter::repeat(CENTER)).take(count).collect()
}

/// One or two channels stay as they are, whatever they are called. More are mixed so that sound
/// which fills them all is as loud as sound which fills two.
pub fn to_stereo(samples: &[f32], speakers: &[Speaker]) -> Vec<StereoFrame> {
    let mut frames: Vec<_> = match speakers.len() {
        0 => Vec::new(),
        1 => samples.iter().map(|&sample| [sample; 2]).collect(),
        2 => samples.as_chunks().0.to_vec(),
        count => {
            let power: f32 = speakers.as_flattened().iter().map(|share| share * share).sum();
            let scale = (2.0 / power).sqrt();
            let mix = |channels: &[f32]| {
                [0, 1].map(|side| {
                    let shares = channels.iter().zip(speakers);
                    shares.map(|(sample, speaker)| sample * speaker[side]).sum::<f32>() * scale
                })
            };
            samples.chunks_exact(count).map(mix).collect()
        }
    };
    // One such sample would silence the whole mix for as long as a filter remembers it.
    for sample in frames.as_flattened_mut().iter_mut().filter(|sample| !sample.is_finite()) {
        *sample = 0.0;
    }
    frames
}
