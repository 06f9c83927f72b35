//! Brings sound to another rate, through a windowed sinc filter so that no false tones are added.

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{
    Async, FixedAsync, Resampler, SincInterpolationParameters, SincInterpolationType,
    WindowFunction,
};

use crate::formats::sound::{Block, StereoFrame};

/// Frames that the filter takes at a time.
const CHUNK: usize = 128;
/// Frames of the lower rate that the filter spans. At 44.1 kHz it passes all below about 19 kHz.
const FILTER_LENGTH: usize = 96;

/// For a stretch of sound that keeps to one rate.
struct Converter {
    filter: Async<f32>,
    from: u32,
    ratio: f64,
    waiting: Vec<StereoFrame>,
    /// The filter's delay, which is still to be left out.
    to_skip: usize,
    /// How many frames are yet to come out, for those that have gone in.
    owed: f64,
}

impl Converter {
    fn new(from: u32, to: u32) -> Self {
        let ratio = f64::from(to) / f64::from(from);
        let length = (FILTER_LENGTH as f64 / ratio.min(1.0)) as usize;
        let parameters = SincInterpolationParameters::new(length, WindowFunction::Blackman2)
            .interpolation(SincInterpolationType::Linear);
        let filter = Async::new_sinc(ratio, 1.0, &parameters, CHUNK, 2, FixedAsync::Input);
        let filter = filter.expect("both rates are above zero");
        Self { to_skip: filter.output_delay(), filter, from, ratio, waiting: Vec::new(), owed: 0.0 }
    }

    fn run(&mut self) -> Vec<StereoFrame> {
        let mut converted = Vec::new();
        let ready = self.waiting.len() / CHUNK * CHUNK;
        for chunk in self.waiting[..ready].chunks(CHUNK) {
            let input = InterleavedSlice::new(chunk.as_flattened(), 2, CHUNK);
            let output = self.filter.process(&input.expect("a chunk is whole"), None);
            converted.extend(output.expect("a chunk is whole").take_data().as_chunks().0);
        }
        self.waiting.drain(..ready);
        self.to_skip -= converted.drain(..self.to_skip.min(converted.len())).count();
        converted
    }

    fn convert(&mut self, frames: Vec<StereoFrame>) -> Vec<StereoFrame> {
        self.owed += frames.len() as f64 * self.ratio;
        self.waiting.extend(frames);
        let converted = self.run();
        self.owed -= converted.len() as f64;
        converted
    }

    /// What the filter still holds.
    fn finish(mut self) -> Vec<StereoFrame> {
        let (count, mut rest) = (self.owed.round() as usize, Vec::new());
        while rest.len() < count {
            self.waiting.resize(CHUNK, [0.0; 2]);
            rest.extend(self.run());
        }
        rest.truncate(count);
        rest
    }
}

/// Blocks of one rate are one sound, so a loop's seam is filtered like any other place.
pub fn to_rate(
    blocks: impl Iterator<Item = Block>,
    rate: u32,
) -> impl Iterator<Item = StereoFrame> {
    let mut converter: Option<Converter> = None;
    blocks.map(Some).chain([None]).flat_map(move |block| {
        let has_ended = |converter: &mut Converter| {
            block.as_ref().is_none_or(|next| next.rate != converter.from)
        };
        let mut frames = converter.take_if(has_ended).map(Converter::finish).unwrap_or_default();
        match block {
            Some(block) if block.rate == rate => frames.extend(block.frames),
            Some(block) => {
                let converter = converter.get_or_insert_with(|| Converter::new(block.rate, rate));
                frames.extend(converter.convert(block.frames));
            }
            None => {}
        }
        frames
    })
}
