//! Takes a sound file apart with Symphonia, and decodes it packet by packet.

use std::io::Cursor;
use std::ops::RangeInclusive;
use std::sync::Arc;

use symphonia::core::codecs::audio::well_known::{
    CODEC_ID_AAC, CODEC_ID_MP1, CODEC_ID_MP2, CODEC_ID_MP3, CODEC_ID_OPUS, CODEC_ID_VORBIS,
};
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;

use super::opus::OpusDecoder;
use super::surround_vorbis::SurroundVorbisDecoder;
use super::{Block, layout, mp4, refused};

const RATES: RangeInclusive<u32> = 1000..=768_000;
/// A few damaged packets are passed over, but not this many in a row.
const MOST_FAILURES: usize = 64;

/// The frames at each end that the encoder has added, and that are still in the blocks.
#[derive(Clone, Copy, PartialEq)]
pub enum Padding {
    Known { start: usize, end: usize },
    Unknown,
}

enum Decoder {
    Opus(Box<OpusDecoder>),
    SurroundVorbis(Box<SurroundVorbisDecoder>),
    Other(Box<dyn AudioDecoder>),
}

pub struct Stream {
    reader: Box<dyn FormatReader>,
    track: u32,
    parameters: AudioCodecParameters,
    decoder: Decoder,
    /// How many more frames the container says that there are, if it is to be believed.
    frames_left: usize,
    pub padding: Padding,
}

fn is_mpeg(parameters: &AudioCodecParameters) -> bool {
    [CODEC_ID_MP1, CODEC_ID_MP2, CODEC_ID_MP3].contains(&parameters.codec)
}

fn first_track(reader: &dyn FormatReader) -> Option<(u32, AudioCodecParameters)> {
    let track = reader.default_track(TrackType::Audio)?;
    Some((track.id, track.codec_params.as_ref()?.audio()?.clone()))
}

impl Decoder {
    fn new(parameters: &AudioCodecParameters) -> Result<Self, String> {
        let header = parameters.extra_data.as_deref().unwrap_or_default();
        if parameters.codec == CODEC_ID_OPUS {
            let decoder = OpusDecoder::new(header).ok_or("its Opus header is damaged")?;
            return Ok(Self::Opus(Box::new(decoder)));
        }
        let is_surround = parameters.channels.as_ref().is_none_or(|channels| channels.count() > 2);
        if parameters.codec == CODEC_ID_VORBIS && is_surround {
            let decoder =
                SurroundVorbisDecoder::new(header).ok_or("its Vorbis header is damaged")?;
            return Ok(Self::SurroundVorbis(Box::new(decoder)));
        }
        // Symphonia silences all of an MP3 that comes after the length which it has guessed, or has
        // read in the first of some files that were joined.
        let options = AudioDecoderOptions::default().gapless(!is_mpeg(parameters));
        match symphonia::default::get_codecs().make_audio_decoder(parameters, &options) {
            Ok(decoder) => Ok(Self::Other(decoder)),
            Err(Error::Unsupported(_)) => Err(refused::codec(parameters.codec)),
            Err(error) => Err(error.to_string()),
        }
    }

    fn decode(&mut self, packet: &Packet) -> Result<Block, String> {
        let decoder = match self {
            Self::Opus(decoder) => return decoder.decode(packet),
            Self::SurroundVorbis(decoder) => return decoder.decode(packet),
            Self::Other(decoder) => decoder,
        };
        let decoded = decoder.decode(packet).map_err(|error| error.to_string())?;
        let (rate, mut samples) = (decoded.spec().rate(), Vec::new());
        decoded.copy_to_vec_interleaved(&mut samples);
        let speakers = layout::speakers(decoded.spec().channels());
        Ok(Block { rate, frames: layout::to_stereo(&samples, &speakers) })
    }
}

impl Stream {
    pub fn open(bytes: Arc<[u8]>) -> Result<Self, String> {
        // Asked first, since nearly any file has some bytes that pass for the start of an MP3.
        refused::container(&bytes)?;
        let source =
            MediaSourceStream::new(Box::new(Cursor::new(bytes.clone())), Default::default());
        let reader = symphonia::default::get_probe()
            .probe(&Default::default(), source, Default::default(), Default::default())
            .map_err(|error| match error {
                Error::Unsupported(cause) if cause.starts_with("core") => {
                    "it is in no format of sound".to_owned()
                }
                error => error.to_string(),
            })?;
        let (track, parameters) = first_track(&*reader).ok_or("it has no sound in it")?;
        let decoder = Decoder::new(&parameters)?;

        let (mut padding, mut frames_left) = (Padding::Known { start: 0, end: 0 }, usize::MAX);
        if is_mpeg(&parameters) {
            let stated = reader.default_track(TrackType::Audio).and_then(|track| {
                Some(Padding::Known { start: track.delay? as usize, end: track.padding? as usize })
            });
            padding = stated.unwrap_or(Padding::Unknown);
        } else if parameters.codec == CODEC_ID_AAC {
            padding = Padding::Unknown;
            if let Some(frames) = mp4::played_frames(&bytes, parameters.sample_rate.unwrap_or(0)) {
                (padding, frames_left) =
                    (Padding::Known { start: frames.start, end: 0 }, frames.end);
            }
        }
        Ok(Self { reader, track, parameters, decoder, frames_left, padding })
    }

    /// None at the end.
    pub fn next_block(&mut self) -> Result<Option<Block>, String> {
        let mut failures = Vec::new();
        while self.frames_left > 0 && failures.len() < MOST_FAILURES {
            let packet = match self.reader.next_packet() {
                Ok(Some(packet)) if packet.track_id == self.track => packet,
                Ok(Some(_)) => continue,
                Ok(None) | Err(Error::IoError(_)) => break,
                // The next link of a chained Ogg file.
                Err(Error::ResetRequired) => {
                    let Some(link) = first_track(&*self.reader) else { break };
                    (self.track, self.parameters) = link;
                    self.decoder = Decoder::new(&self.parameters)?;
                    continue;
                }
                Err(error) => return Err(error.to_string()),
            };
            let mut decoded = self.decoder.decode(&packet);
            // A decoder keeps to the rate and channels of the first packet that it sees.
            if decoded.is_err() && is_mpeg(&self.parameters) {
                self.decoder = Decoder::new(&self.parameters)?;
                decoded = self.decoder.decode(&packet);
            }
            match decoded {
                Ok(block) if block.frames.is_empty() => {}
                Ok(Block { rate, .. }) if !RATES.contains(&rate) => {
                    let (least, most) = RATES.into_inner();
                    return Err(format!(
                        "its rate is {rate} Hz, and the limits are {least} and {most}"
                    ));
                }
                Ok(mut block) => {
                    block.frames.truncate(self.frames_left);
                    self.frames_left -= block.frames.len();
                    return Ok(Some(block));
                }
                Err(cause) => failures.push(cause),
            }
        }
        failures.into_iter().next().map_or(Ok(None), Err)
    }
}
