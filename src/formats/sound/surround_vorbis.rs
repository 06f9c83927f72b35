//! Vorbis with more than two channels. Symphonia undoes its steps of coupling in the wrong order,
//! which mixes up the channels of a 5.1 file, so these files go through lewton.

use lewton::audio::{PreviousWindowRight, read_audio_packet_generic};
use lewton::header::{IdentHeader, SetupHeader, read_header_ident, read_header_setup};
use lewton::samples::InterleavedSamples;
use symphonia::core::packet::Packet;

use super::{Block, layout};

const IDENTIFICATION_BYTES: usize = 30;

pub struct SurroundVorbisDecoder {
    identification: IdentHeader,
    setup: SetupHeader,
    overlap: PreviousWindowRight,
}

impl SurroundVorbisDecoder {
    /// `headers` are that of identification and then that of setup. None if they are not sound.
    pub fn new(headers: &[u8]) -> Option<Self> {
        let (first, second) = headers.split_at_checked(IDENTIFICATION_BYTES)?;
        let identification = read_header_ident(first).ok()?;
        let sizes = (identification.blocksize_0, identification.blocksize_1);
        let setup = read_header_setup(second, identification.audio_channels, sizes).ok()?;
        Some(Self { identification, setup, overlap: PreviousWindowRight::new() })
    }

    pub fn decode(&mut self, packet: &Packet) -> Result<Block, String> {
        let decoded: InterleavedSamples<f32> = read_audio_packet_generic(
            &self.identification,
            &self.setup,
            &packet.data,
            &mut self.overlap,
        )
        .map_err(|error| error.to_string())?;
        let speakers = layout::in_vorbis_order(decoded.channel_count);
        let mut frames = layout::to_stereo(&decoded.samples, &speakers);
        frames.truncate(frames.len().saturating_sub(packet.trim_end.get() as usize));
        Ok(Block { rate: self.identification.audio_sample_rate, frames })
    }
}
