//! Keeps the mix playing on the system's default device, whichever that is by now.
//!
//! The mixer outlives any device. While there is none, each tick takes its own share of the mix, so
//! that sounds go on in time and a new device comes in at the right moment.

use std::any::Any;
use std::num::NonZero;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use rodio::Source;
use rodio::cpal::traits::{DeviceTrait, HostTrait};
use rodio::cpal::{self, ErrorKind};
use rodio::mixer::{Mixer, MixerSource};

use super::{CHANNELS, RATE, SAMPLES_PER_TICK, resample};
use crate::content::TICKS_PER_SECOND;
use crate::formats::sound::Block;
use crate::frame::Track;

/// Between two looks at which device is the default.
const TICKS_BETWEEN_LOOKS: u32 = 2 * TICKS_PER_SECOND;
/// Samples that a device takes for each time that it locks the mix.
const CHUNK: usize = 256;

/// The mix, for whichever device plays it.
#[derive(Clone)]
struct Feed(Arc<Mutex<MixerSource>>);

impl Feed {
    fn take_samples(&self, count: usize) -> Vec<f32> {
        let mut mix = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        (0..count).map(|_| mix.next().unwrap_or(0.0)).collect()
    }

    /// rodio would resample it crudely, and give a device with one channel only the left.
    fn for_device(self, channels: NonZero<u16>, rate: NonZero<u32>) -> DeviceFeed {
        let blocks = std::iter::repeat_with(move || Block {
            rate: RATE.get(),
            frames: self.take_samples(CHUNK).as_chunks().0.to_vec(),
        });
        let spread = move |[left, right]: [f32; 2]| {
            let front = if channels.get() == 1 { [left.midpoint(right); 2] } else { [left, right] };
            front.into_iter().chain(std::iter::repeat(0.0)).take(channels.get().into())
        };
        let samples = Box::new(resample::to_rate(blocks, rate.get()).flat_map(spread));
        DeviceFeed { samples, channels, rate }
    }
}

/// The mix in a device's own channels and rate.
struct DeviceFeed {
    samples: Track,
    channels: NonZero<u16>,
    rate: NonZero<u32>,
}

impl Iterator for DeviceFeed {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        self.samples.next()
    }
}

impl Source for DeviceFeed {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> NonZero<u16> {
        self.channels
    }

    fn sample_rate(&self) -> NonZero<u32> {
        self.rate
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}

/// The system's devices, or in a test some that can be unplugged.
trait Devices {
    fn default_name(&self) -> Option<String>;

    /// The default device plays for as long as the result is kept. `is_broken` is set if it fails.
    fn play(&self, feed: Feed, is_broken: Arc<AtomicBool>) -> Result<Box<dyn Any>, String>;
}

struct SystemDevices;

impl Devices for SystemDevices {
    fn default_name(&self) -> Option<String> {
        Some(cpal::default_host().default_output_device()?.id().ok()?.to_string())
    }

    fn play(&self, feed: Feed, is_broken: Arc<AtomicBool>) -> Result<Box<dyn Any>, String> {
        // Without a card ALSA prints a screenful, and one line from the caller says it better.
        #[cfg(target_os = "linux")]
        let _complaints = alsa::Output::local_error_handler();
        let on_error = move |error: cpal::Error| {
            let plays_on = matches!(
                error.kind(),
                ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied
            );
            if !plays_on && !is_broken.swap(true, Relaxed) {
                tracing::info!("the sound device has failed: {error}");
            }
        };
        let open = |device: cpal::Device| {
            rodio::DeviceSinkBuilder::from_device(device)?
                .with_error_callback(on_error.clone())
                .open_sink_or_fallback()
        };
        let host = cpal::default_host();
        let usual =
            host.default_output_device().ok_or(rodio::DeviceSinkError::NoDevice).and_then(open);
        let other = |error| {
            let is_real = |device: &cpal::Device| {
                device
                    .description()
                    .is_ok_and(|about| about.driver().is_some_and(|driver| driver != "null"))
            };
            host.output_devices()
                .into_iter()
                .flatten()
                .filter(is_real)
                .find_map(|device| open(device).ok())
                .ok_or(error)
        };
        let mut sink = usual.or_else(other).map_err(|error| error.to_string())?;
        sink.log_on_drop(false);
        sink.mixer()
            .add(feed.for_device(sink.config().channel_count(), sink.config().sample_rate()));
        Ok(Box::new(sink))
    }
}

struct Connection {
    _stream: Box<dyn Any>,
    /// Of the device that was the default when it was made.
    name: Option<String>,
    is_broken: Arc<AtomicBool>,
}

pub struct Speakers {
    pub mixer: Mixer,
    feed: Feed,
    devices: Box<dyn Devices>,
    connection: Option<Connection>,
    /// Until the next look at the default device. None while no device is wanted.
    ticks_left: Option<u32>,
}

impl Speakers {
    pub fn new() -> Self {
        let (mixer, mix) = rodio::mixer::mixer(CHANNELS, RATE);
        let feed = Feed(Arc::new(Mutex::new(mix)));
        Self { mixer, feed, devices: Box::new(SystemDevices), connection: None, ticks_left: None }
    }

    /// If this fails, it is tried again from time to time.
    pub fn connect(&mut self) -> Result<(), String> {
        (self.connection, self.ticks_left) = (None, Some(TICKS_BETWEEN_LOOKS));
        let (name, is_broken) = (self.devices.default_name(), Arc::<AtomicBool>::default());
        let _stream = self.devices.play(self.feed.clone(), is_broken.clone())?;
        self.connection = Some(Connection { _stream, name, is_broken });
        Ok(())
    }

    #[cfg(web)]
    pub fn disconnect(&mut self) {
        (self.connection, self.ticks_left) = (None, None);
    }

    pub fn is_connected(&self) -> bool {
        self.connection.is_some()
    }

    pub fn tick(&mut self) {
        if self.connection.take_if(|connection| connection.is_broken.load(Relaxed)).is_some() {
            // The system may need a moment to choose another.
            self.ticks_left = Some(TICKS_PER_SECOND / 4);
        }
        if self.ticks_left == Some(0) {
            self.ticks_left = Some(TICKS_BETWEEN_LOOKS);
            if self
                .connection
                .as_ref()
                .is_none_or(|connection| connection.name != self.devices.default_name())
            {
                self.connect().ok();
            }
        }
        self.ticks_left = self.ticks_left.map(|ticks| ticks - 1);
        if self.connection.is_none() {
            self.feed.take_samples(SAMPLES_PER_TICK);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::rc::Rc;

    use super::*;

    /// The default device, and each that has been opened.
    #[derive(Default)]
    struct Sockets {
        default: Option<&'static str>,
        opened: Vec<(&'static str, Feed, Arc<AtomicBool>)>,
    }

    impl Devices for Rc<RefCell<Sockets>> {
        fn default_name(&self) -> Option<String> {
            self.borrow().default.map(str::to_owned)
        }

        fn play(&self, feed: Feed, is_broken: Arc<AtomicBool>) -> Result<Box<dyn Any>, String> {
            let name = self.borrow().default.ok_or("nothing is plugged in")?;
            self.borrow_mut().opened.push((name, feed, is_broken));
            Ok(Box::new(()))
        }
    }

    #[test]
    fn a_device_of_any_shape_hears_both_sides() {
        let frame_of = |channels: u16, rate: u32| {
            let speakers = Speakers::new();
            speakers.mixer.add(rodio::buffer::SamplesBuffer::new(
                CHANNELS,
                RATE,
                [0.2, 0.6].repeat(4800),
            ));
            let shape = (NonZero::new(channels).unwrap(), NonZero::new(rate).unwrap());
            let samples: Vec<_> = speakers.feed.for_device(shape.0, shape.1).take(99_000).collect();
            let frames = samples.chunks(channels.into());
            assert!(
                frames.filter(|frame| frame[0] > 0.1).count().abs_diff(rate as usize / 10) <= 2
            );
            let middle = &samples[500 * usize::from(channels)..][..channels.into()];
            middle.iter().map(|sample| (sample * 100.0).round() as i32).collect::<Vec<_>>()
        };
        assert_eq!(frame_of(1, 16_000), [40]);
        assert_eq!(frame_of(2, 44_100), [20, 60]);
        assert_eq!(frame_of(6, 96_000), [20, 60, 0, 0, 0, 0]);
    }

    #[test]
    fn the_mix_follows_the_default_device() {
        let sockets = Rc::new(RefCell::new(Sockets::default()));
        let mut speakers = Speakers { devices: Box::new(sockets.clone()), ..Speakers::new() };
        // Each sample is the number of its tick.
        let samples: Vec<_> =
            (0..600 * SAMPLES_PER_TICK).map(|index| (index / SAMPLES_PER_TICK) as f32).collect();
        speakers.mixer.add(rodio::buffer::SamplesBuffer::new(CHANNELS, RATE, samples));
        assert!(speakers.connect().is_err());
        let mut plug = |default, ticks| {
            sockets.borrow_mut().default = default;
            (0..ticks).for_each(|_| speakers.tick());
            let mut sockets = sockets.borrow_mut();
            let count = sockets.opened.len();
            sockets.opened.last_mut().map(|(name, feed, _)| (count, *name, feed.take_samples(2)[0]))
        };

        assert_eq!(plug(None, 100), None);
        assert_eq!(plug(Some("headphones"), 300), Some((1, "headphones", 120.0)));
        sockets.borrow().opened[0].2.store(true, Relaxed);
        assert_eq!(plug(Some("speakers"), 20), Some((2, "speakers", 135.0)));
        assert_eq!(plug(Some("television"), 120), Some((3, "television", 135.0)));
    }
}
