//! Plays what a `Soundscape` asks for, through rodio: to a sound device, onto a tape, or nowhere.

mod looping;
mod panning;
mod radio;
mod resample;
mod reverb;
mod speakers;

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use rodio::Source;
#[cfg(not(web))]
use rodio::mixer::{Mixer, MixerSource};

use self::panning::Panner;
use self::speakers::Speakers;
use crate::content::TICKS_PER_SECOND;
use crate::content::problem::Problem;
use crate::content::scene_sound::Reverb;
use crate::formats::sound::{SoundFile, StereoFrame};
use crate::formats::source::GameFiles;
use crate::frame::Loop;
use crate::frame::{SAMPLE_RATE, Sound, Soundscape, Speech, Track};

const CHANNELS: NonZero<u16> = NonZero::new(2).unwrap();
const RATE: NonZero<u32> = NonZero::new(SAMPLE_RATE).unwrap();
const SAMPLES_PER_TICK: usize = (2 * SAMPLE_RATE / TICKS_PER_SECOND) as usize;
/// The share of its volume that music keeps under speech.
const DUCKED: f32 = 0.4;
const DUCKING_SECONDS: f32 = 0.4;
/// Short enough to seem instant, long enough not to click.
const CUT_SECONDS: f32 = 0.02;

#[derive(Clone, Copy, PartialEq)]
enum Playback {
    Once,
    /// Once, and through a pause.
    Click,
    /// Perhaps between two points, in seconds.
    Looped(Option<[f32; 2]>),
    Radio,
}

type Frames = Box<dyn Iterator<Item = StereoFrame> + Send>;

/// Where a sound is, and the room that it is in.
#[derive(Default)]
struct Setting {
    panner: Option<Panner>,
    reverb: Option<Reverb>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum LoopSlot {
    Music,
    Ambience,
    Source(String),
}

enum AudioOutput {
    Speakers(Speakers),
    #[cfg(not(web))]
    Tape(Mixer, MixerSource, Vec<f32>),
    Nowhere,
}

struct PlayingLoop {
    path: String,
    fader: Arc<Fader>,
    panner: Option<Panner>,
    /// Seconds that its fade in takes, and the ticks of that which are left.
    fade: f32,
    fading: u32,
}

pub struct Audio {
    files: Arc<dyn GameFiles>,
    output: AudioOutput,
    loops: BTreeMap<LoopSlot, PlayingLoop>,
    /// For each place that an effect has come from.
    places: BTreeMap<String, Panner>,
    voices: BTreeMap<u64, Arc<Fader>>,
    /// The latest film's track, and the volume for films.
    film: (Arc<Fader>, f32),
    is_paused: Arc<AtomicBool>,
    /// Whether each file tried so far could be read, so that a broken one is reported once.
    tried: BTreeMap<String, bool>,
}

/// Set by the game and followed by the mixing thread. The numbers are the bits of an `f32`.
#[derive(Default)]
struct Fader {
    goal: AtomicU32,
    step: AtomicU32,
    ends_at_silence: AtomicBool,
}

impl Fader {
    /// `seconds` is how long a change across the whole range takes.
    fn fade_to(&self, volume: f32, seconds: f32) {
        self.step.store(
            (1.0 / (seconds.max(CUT_SECONDS) * 2.0 * SAMPLE_RATE as f32)).to_bits(),
            Relaxed,
        );
        self.goal.store(volume.to_bits(), Relaxed);
    }

    fn stop(&self, seconds: f32) {
        self.fade_to(0.0, seconds);
        self.ends_at_silence.store(true, Relaxed);
    }
}

struct PlayingSound {
    samples: Track,
    fader: Arc<Fader>,
    volume: f32,
    is_paused: Arc<AtomicBool>,
    /// Pausing is decided on each left sample, so that the channels never swap.
    is_right: bool,
    is_holding: bool,
}

impl Iterator for PlayingSound {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if !self.is_right {
            self.is_holding = self.is_paused.load(Relaxed);
            if self.volume == 0.0 && self.fader.ends_at_silence.load(Relaxed) {
                return None;
            }
        }
        self.is_right ^= true;
        let [goal, step] =
            [&self.fader.goal, &self.fader.step].map(|bits| f32::from_bits(bits.load(Relaxed)));
        self.volume = goal.clamp(self.volume - step, self.volume + step);
        if self.is_holding { Some(0.0) } else { Some(self.samples.next()? * self.volume) }
    }
}

impl Source for PlayingSound {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> NonZero<u16> {
        CHANNELS
    }

    fn sample_rate(&self) -> NonZero<u32> {
        RATE
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}

fn decode(files: &dyn GameFiles, path: &str, playback: Playback) -> Result<Frames, String> {
    let bytes: Arc<[u8]> = files.read(path)?.into();
    let once = |bytes| SoundFile::open(bytes).map(|file| resample::to_rate(file, SAMPLE_RATE));
    match playback {
        Playback::Looped(None) => {}
        Playback::Looped(Some(points)) => {
            let first = once(bytes.clone())?;
            return Ok(Box::new(looping::between(first, move || once(bytes.clone()).ok(), points)));
        }
        _ => return Ok(Box::new(once(bytes)?)),
    }
    let mut file = SoundFile::open_as_loop(bytes.clone())?;
    // A file with no samples ends, since even its first block is none.
    let blocks = std::iter::from_fn(move || {
        file.next().or_else(|| {
            file = SoundFile::open_as_loop(bytes.clone()).ok()?;
            file.next()
        })
    });
    Ok(Box::new(resample::to_rate(blocks, SAMPLE_RATE)))
}

fn in_setting(
    mut frames: Frames,
    playback: Playback,
    Setting { panner, reverb }: Setting,
) -> Track {
    if playback == Playback::Radio {
        return radio::transmit(Box::new(frames.flatten()));
    }
    if let Some(panner) = panner {
        frames = Box::new(panner.place(frames));
    }
    if let Some(room) = reverb {
        frames = Box::new(reverb::add(frames, room));
    }
    Box::new(frames.flatten())
}

#[cfg(feature = "tools")]
pub fn check(files: &dyn GameFiles, path: &str) -> Result<(), String> {
    decode(files, path, Playback::Once).map(drop)
}

impl Audio {
    /// Checks the files, and plays nothing.
    pub fn silent(files: &Arc<dyn GameFiles>) -> Self {
        Self {
            files: files.clone(),
            output: AudioOutput::Nowhere,
            loops: BTreeMap::new(),
            places: BTreeMap::new(),
            voices: BTreeMap::new(),
            film: (Arc::default(), 1.0),
            is_paused: Arc::default(),
            tried: BTreeMap::new(),
        }
    }

    /// Nothing is heard until `connect`.
    pub fn on_speakers(files: &Arc<dyn GameFiles>) -> Self {
        Self { output: AudioOutput::Speakers(Speakers::new()), ..Self::silent(files) }
    }

    /// From now on it plays on the default device, as soon as there is one.
    pub fn connect(&mut self) -> Result<(), String> {
        if let AudioOutput::Speakers(speakers) = &mut self.output {
            speakers.connect()
        } else {
            Ok(())
        }
    }

    /// Every sound stands still until the next tick.
    #[cfg(web)]
    pub fn disconnect(&mut self) {
        if let AudioOutput::Speakers(speakers) = &mut self.output {
            speakers.disconnect();
        }
    }

    /// Mixes exactly one tick of sound for each `tick`.
    #[cfg(not(web))]
    pub fn on_tape(files: &Arc<dyn GameFiles>) -> Self {
        let (mixer, source) = rodio::mixer::mixer(CHANNELS, RATE);
        Self { output: AudioOutput::Tape(mixer, source, Vec::new()), ..Self::silent(files) }
    }

    #[cfg(not(web))]
    pub fn take_tape(&mut self) -> Vec<f32> {
        if let AudioOutput::Tape(.., tape) = &mut self.output {
            std::mem::take(tape)
        } else {
            Vec::new()
        }
    }

    /// Has files that have changed be read again.
    #[cfg(feature = "tools")]
    pub fn forget(&mut self, changed: &std::collections::BTreeSet<String>) {
        self.tried.clear();
        for (_, playing) in self.loops.extract_if(.., |_, playing| changed.contains(&playing.path))
        {
            playing.fader.stop(0.0);
        }
    }

    pub fn is_heard(&self) -> bool {
        match &self.output {
            AudioOutput::Speakers(speakers) => speakers.is_connected(),
            output => !matches!(output, AudioOutput::Nowhere),
        }
    }

    pub fn play_track(&mut self, track: Track) {
        self.film.0 = self.mix(track, self.film.1, self.film.1, true);
    }

    fn mix(&self, samples: Track, from: f32, to: f32, can_pause: bool) -> Arc<Fader> {
        let fader = Arc::new(Fader::default());
        fader.fade_to(to, f32::MAX);
        let is_paused = if can_pause { self.is_paused.clone() } else { Arc::default() };
        let playing = PlayingSound {
            samples,
            fader: fader.clone(),
            volume: from,
            is_paused,
            is_right: false,
            is_holding: false,
        };
        match &self.output {
            AudioOutput::Speakers(speakers) => speakers.mixer.add(playing),
            #[cfg(not(web))]
            AudioOutput::Tape(mixer, ..) => mixer.add(playing),
            AudioOutput::Nowhere => {}
        }
        fader
    }

    fn start(
        &mut self,
        sound: &Sound,
        playback: Playback,
        setting: Setting,
        problems: &mut Vec<Problem>,
    ) -> Arc<Fader> {
        let is_mixed = !matches!(self.output, AudioOutput::Nowhere);
        if self.tried.get(&sound.path).is_some_and(|is_readable| !is_readable || !is_mixed) {
            return Arc::default();
        }
        let loops = matches!(playback, Playback::Looped(_));
        let track = decode(&*self.files, &sound.path, playback);
        self.tried.insert(sound.path.clone(), track.is_ok());
        let track = track.map_err(|cause| problems.push(Problem::in_file(&sound.path, cause)));
        let pauses = !loops && playback != Playback::Click;
        track
            .map(|track| {
                let track = in_setting(track, playback, setting);
                self.mix(track, if loops { 0.0 } else { sound.volume }, sound.volume, pauses)
            })
            .unwrap_or_default()
    }

    /// `share` is how much of its volume the loop has while speech ducks it. One that comes from a
    /// place has `gains`.
    fn follow_loop(
        &mut self,
        slot: LoopSlot,
        wanted: &Loop,
        (share, gains): (f32, Option<[f32; 2]>),
        problems: &mut Vec<Problem>,
    ) {
        let mut old = self.loops.remove(&slot);
        let is_stale =
            |old: &mut PlayingLoop| wanted.sound.as_ref().is_none_or(|new| new.path != old.path);
        if let Some(old) = old.take_if(is_stale) {
            old.fader.stop(wanted.fade / f32::from_bits(old.fader.goal.load(Relaxed)).max(0.01));
        }
        let Some(sound) = &wanted.sound else { return };
        let mut playing = old.unwrap_or_else(|| {
            let panner = gains.map(|_| Panner::default());
            let setting = Setting { panner: panner.clone(), reverb: None };
            PlayingLoop {
                path: sound.path.clone(),
                fader: self.start(sound, Playback::Looped(wanted.points), setting, problems),
                panner,
                fade: wanted.fade,
                fading: crate::content::ticks(wanted.fade),
            }
        });
        if let Some((panner, gains)) = playing.panner.as_ref().zip(gains) {
            panner.set(gains);
        }

        let volume = sound.volume * share;
        if playing.fading > 0 && volume > 0.0 {
            playing.fader.fade_to(volume, playing.fade / volume);
        } else {
            playing.fader.fade_to(volume, if wanted.fade == 0.0 { 0.0 } else { DUCKING_SECONDS });
        }
        playing.fading = playing.fading.saturating_sub(1);
        self.loops.insert(slot, playing);
    }

    /// Returns the files that could not be read.
    pub fn tick(&mut self, scape: &Soundscape) -> Vec<Problem> {
        let mut problems = Vec::new();
        self.is_paused.store(scape.is_paused, Relaxed);
        self.film.1 = scape.film_volume;
        self.film.0.fade_to(scape.film_volume, 0.0);
        let ducking = if scape.is_ducked { DUCKED } else { 1.0 };
        self.follow_loop(LoopSlot::Music, &scape.music, (ducking, None), &mut problems);
        self.follow_loop(LoopSlot::Ambience, &scape.ambience, (1.0, None), &mut problems);
        let has_gone = |slot: &LoopSlot| matches!(slot, LoopSlot::Source(name) if !scape.sources.contains_key(name));
        for (_, playing) in self.loops.extract_if(.., |slot, _| has_gone(slot)) {
            playing.fader.stop(playing.fade);
        }
        for (name, (wanted, gains)) in &scape.sources {
            self.follow_loop(
                LoopSlot::Source(name.clone()),
                wanted,
                (1.0, Some(*gains)),
                &mut problems,
            );
        }
        for (_, fader) in self
            .voices
            .extract_if(.., |serial, _| !scape.voices.iter().any(|speech| speech.serial == *serial))
        {
            fader.stop(0.0);
        }
        for Speech { serial, sound, is_radio } in &scape.voices {
            if !self.voices.contains_key(serial) {
                let fader = self.start(
                    sound,
                    if *is_radio { Playback::Radio } else { Playback::Once },
                    Setting { panner: None, reverb: scape.reverb },
                    &mut problems,
                );
                self.voices.insert(*serial, fader);
            }
            self.voices[serial].fade_to(sound.volume, 0.0);
        }
        // What came from a place that has gone plays on from where that was.
        self.places.retain(|name, panner| {
            scape.places.get(name).map(|gains| panner.set(*gains)).is_some()
        });
        for (effect, place) in &scape.effects {
            let panner = place.as_ref().map(|name| {
                let panner = self.places.entry(name.clone()).or_default();
                panner.set(scape.places.get(name).copied().unwrap_or_default());
                panner.clone()
            });
            self.start(
                effect,
                Playback::Once,
                Setting { panner, reverb: scape.reverb },
                &mut problems,
            );
        }
        for click in &scape.clicks {
            self.start(click, Playback::Click, Setting::default(), &mut problems);
        }
        if let AudioOutput::Speakers(speakers) = &mut self.output {
            speakers.tick();
        }
        #[cfg(not(web))]
        if let AudioOutput::Tape(_, source, tape) = &mut self.output {
            tape.extend((0..SAMPLES_PER_TICK).map(|_| source.next().unwrap_or(0.0)));
        }
        problems
    }
}

/// A WAV file of 16-bit PCM.
#[cfg(not(web))]
pub fn encode_wav(samples: &[f32]) -> Result<Vec<u8>, hound::Error> {
    let format = hound::WavSpec {
        channels: CHANNELS.get(),
        sample_rate: SAMPLE_RATE,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut file = std::io::Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut file, format)?;
    samples.iter().try_for_each(|sample| writer.write_sample((sample * 32767.0).round() as i16))?;
    writer.finalize()?;
    Ok(file.into_inner())
}
