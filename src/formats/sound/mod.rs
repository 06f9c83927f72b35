//! Sound files, decoded a little at a time into stereo at their own rate. What an encoder has added
//! before and after the sound is left out, so that a loop has no seam.

mod layout;
mod mp4;
mod opus;
mod refused;
mod stream;
mod surround_vorbis;

use std::sync::Arc;

pub use self::refused::OTHER_SOUND_KINDS;
use self::stream::{Padding, Stream};

/// How the names of the files that can be played end. Of a line's recordings, the first counts.
pub const SOUND_KINDS: [&str; 11] =
    ["wav", "ogg", "mp3", "flac", "oga", "opus", "m4a", "aac", "aiff", "aif", "aifc"];
/// Frames. No encoder adds more than this at either end.
const MOST_PADDING: usize = 4096;
/// Beside the loudest sample near it, one that is this quiet counts as an encoder's padding.
const QUIET: f32 = 0.05;

/// A sample of the left channel, and one of the right.
pub type StereoFrame = [f32; 2];

/// Some frames that follow one another.
#[derive(Default)]
pub struct Block {
    /// Frames a second. Files that have been joined may change it.
    pub rate: u32,
    pub frames: Vec<StereoFrame>,
}

pub struct SoundFile {
    /// None once it has been read to its end.
    stream: Option<Stream>,
    padding: Padding,
    /// The latest frames, which may yet turn out to be the last.
    held: Block,
    /// The first block of a stretch at another rate.
    upcoming: Option<Block>,
    has_begun: bool,
}

impl SoundFile {
    pub fn open(bytes: Arc<[u8]>) -> Result<Self, String> {
        let mut file = Self::open_as_loop(bytes)?;
        if file.padding == Padding::Unknown {
            file.padding = Padding::Known { start: 0, end: 0 };
        }
        Ok(file)
    }

    /// Where a file does not say how long its padding is, the silence at its ends is taken for it.
    pub fn open_as_loop(bytes: Arc<[u8]>) -> Result<Self, String> {
        let open = || {
            let mut stream = Stream::open(bytes)?;
            let held = stream.next_block()?.unwrap_or_default();
            let padding = stream.padding;
            Ok(Self { stream: Some(stream), padding, held, upcoming: None, has_begun: false })
        };
        open().map_err(|cause: String| {
            format!(
                "this sound cannot be read ({cause}); export it again as Ogg Vorbis, Opus, WAV, FLAC or MP3"
            )
        })
    }

    /// Stops early at the end of the file, or where its rate changes.
    fn hold(&mut self, count: usize) {
        while self.held.frames.len() < count && self.upcoming.is_none() {
            // A file that is cut short or damaged plays as far as it can.
            match self.stream.as_mut().and_then(|stream| stream.next_block().ok()?) {
                Some(block) if block.rate == self.held.rate => {
                    self.held.frames.extend(block.frames)
                }
                Some(block) => self.upcoming = Some(block),
                None => return self.stream = None,
            }
        }
    }

    fn trim_start(&mut self) {
        let known =
            if let Padding::Known { start, .. } = self.padding { Some(start) } else { None };
        self.hold(known.unwrap_or(0) + 2 * MOST_PADDING);
        let count = known.unwrap_or_else(|| quiet_run(self.held.frames.iter()));
        self.held.frames.drain(..count.min(self.held.frames.len()));
    }

    fn trim_end(&mut self) {
        let count = match self.padding {
            Padding::Known { end, .. } => end,
            Padding::Unknown => quiet_run(self.held.frames.iter().rev()),
        };
        self.held.frames.truncate(self.held.frames.len().saturating_sub(count));
    }
}

/// A run that is too long to be padding is a silence that the sound is meant to have.
fn quiet_run<'a>(frames: impl Iterator<Item = &'a StereoFrame> + Clone) -> usize {
    let levels = frames.map(|[left, right]| left.abs().max(right.abs()));
    let loudest = levels.clone().take(2 * MOST_PADDING).fold(0.0, f32::max);
    levels.take(MOST_PADDING).position(|level| level > loudest * QUIET).unwrap_or(0)
}

impl Iterator for SoundFile {
    type Item = Block;

    /// No block is empty.
    fn next(&mut self) -> Option<Block> {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.trim_start();
        }
        let kept = 2 * MOST_PADDING;
        self.hold(kept + 1);
        let block = if let Some(upcoming) = self.upcoming.take() {
            std::mem::replace(&mut self.held, upcoming)
        } else if self.stream.is_some() {
            let ready = self.held.frames.len() - kept;
            Block { rate: self.held.rate, frames: self.held.frames.drain(..ready).collect() }
        } else {
            self.trim_end();
            return Some(std::mem::take(&mut self.held)).filter(|block| !block.frames.is_empty());
        };
        if block.frames.is_empty() { self.next() } else { Some(block) }
    }
}
