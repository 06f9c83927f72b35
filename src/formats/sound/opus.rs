//! Opus, which Symphonia takes out of its container and does not decode. RFC 7845 has the header.

use ropus::OpusMSDecoder;
use symphonia::core::packet::Packet;

use super::Block;
use super::layout::{self, Speaker};

const RATE: u32 = 48_000;
/// Frames. It is 120 ms.
const LONGEST_PACKET: usize = 5760;

pub struct OpusDecoder {
    decoder: OpusMSDecoder,
    speakers: Vec<Speaker>,
    /// From a decoded sample to one between -1 and 1.
    scale: f32,
    frames_to_skip: usize,
}

impl OpusDecoder {
    /// None if the header is not sound.
    pub fn new(header: &[u8]) -> Option<Self> {
        let (fields, table) = header.strip_prefix(b"OpusHead")?.split_first_chunk::<11>()?;
        let [version, channels, skip @ .., _, _, _, _, gain_0, gain_1, family] = *fields;
        // MP4 has the same fields with their high bytes first, as version 0.
        let number = if version == 0 { u16::from_be_bytes } else { u16::from_le_bytes };
        let (count, gain) = (usize::from(channels), number([gain_0, gain_1]).cast_signed());
        let (streams, coupled, mapping) = match (family, table) {
            (0, _) => (1, channels.checked_sub(1)?, [0, 1].get(..count)?),
            (_, [streams, coupled, mapping @ ..]) => (*streams, *coupled, mapping.get(..count)?),
            _ => return None,
        };
        let decoder = OpusMSDecoder::new(
            RATE as i32,
            channels.into(),
            streams.into(),
            coupled.into(),
            mapping,
        );
        Some(Self {
            decoder: decoder.ok()?,
            speakers: if family == 1 {
                layout::in_vorbis_order(count)
            } else {
                layout::unplaced(count)
            },
            // The gain is in 256ths of a decibel.
            scale: libm::powf(10.0, f32::from(gain) / (20.0 * 256.0)) / 32768.0,
            frames_to_skip: number(skip).into(),
        })
    }

    pub fn decode(&mut self, packet: &Packet) -> Result<Block, String> {
        let (data, channels) = (&packet.data[..], self.speakers.len());
        let mut samples = vec![0; LONGEST_PACKET * channels];
        let count = self
            .decoder
            .decode(Some(data), data.len() as i32, &mut samples, LONGEST_PACKET as i32, false)
            .map_err(|_| "an Opus packet is damaged")? as usize;
        let end = count.saturating_sub(packet.trim_end.get() as usize);
        let start = self.frames_to_skip.min(end);
        self.frames_to_skip -= start;
        let kept = samples[start * channels..end * channels].iter();
        let kept: Vec<_> = kept.map(|&sample| f32::from(sample) * self.scale).collect();
        Ok(Block { rate: RATE, frames: layout::to_stereo(&kept, &self.speakers) })
    }
}
