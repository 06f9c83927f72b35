//! What is heard, measured in `--audio` output. The fixture's sounds are pure tones.

use crate::kit::{Fixture, run};

const LOW: f32 = 220.0;
const HIGH: f32 = 880.0;
const FILM: f32 = 1500.0;
const VOICE: f32 = 3000.0;
/// The amplitude of ffmpeg's tones.
const FULL: f32 = 0.125;

/// The left channel.
pub struct Tape(pub Vec<f32>);

impl Tape {
    pub fn of(game: &Fixture, lines: &str) -> Self {
        run(game.command(lines).arg("--audio").arg(game.out("a.wav"))).passes();
        let samples = hound::WavReader::open(game.out("a.wav")).unwrap().into_samples::<i16>();
        Self(samples.step_by(2).map(|sample| f32::from(sample.unwrap()) / 32767.0).collect())
    }

    /// How loud a tone is, as a share of the file's own, over a twentieth of a second.
    pub fn level(&self, pitch: f32, seconds: f32) -> f32 {
        let window = &self.0[(seconds * 48_000.0) as usize..][..2400];
        let turn = |(index, sample): (usize, &f32)| {
            glam::Vec2::from_angle(std::f32::consts::TAU * pitch * index as f32 / 48_000.0)
                * *sample
        };
        window.iter().enumerate().map(turn).sum::<glam::Vec2>().length() / 1200.0 / FULL
    }

    #[track_caller]
    pub fn has(&self, pitch: f32, seconds: f32, level: f32) {
        let found = self.level(pitch, seconds);
        assert!((found - level).abs() < 0.08, "{pitch} Hz at {seconds} s is {found}, not {level}");
    }
}

pub fn looking(body: &str) -> Fixture {
    Fixture::scripted(&format!(
        "@on.look('gate')\nasync def look():\n    {}",
        body.replace("; ", "\n    ")
    ))
}

#[test]
fn music_started_and_stopped_inside_a_skipped_handler_stays_silent() {
    let game = looking(
        "await game.wait(1); game.music('low.ogg', fade=0); game.sound('high.ogg'); await game.wait(2); game.music(None)",
    );
    let watched = Tape::of(&game, "look gate");
    watched.has(LOW, 1.8, 1.0);
    watched.has(HIGH, 1.8, 1.0);
    assert!(Tape::of(&game, "look gate &; skip; wait 3").0.iter().all(|sample| *sample == 0.0));
}

#[test]
fn music_outlasts_a_skip_and_a_load() {
    let game = looking("await game.wait(1); game.music('low.ogg'); await game.wait(9)");
    Tape::of(&game, "look gate &; skip; save one; wait 3").has(LOW, 2.8, 1.0);
    Tape::of(&game, "load one; wait 3").has(LOW, 2.8, 1.0);
}

#[test]
fn music_cross_fades() {
    let tape = Tape::of(
        &looking(
            "game.music('low.ogg', fade=0); await game.wait(1); game.music('high.ogg', fade=1); await game.wait(2)",
        ),
        "look gate",
    );
    for (seconds, low) in [(1.1, 1.0), (1.8, 0.5), (2.7, 0.0)] {
        tape.has(LOW, seconds, low);
        tape.has(HIGH, seconds, 1.0 - low);
    }
}

#[test]
fn music_ducks_under_a_voice_and_each_kind_has_its_volume() {
    let game = looking(
        "game.music('low.ogg', fade=0); game.ambience('high.ogg', fade=0); await game.wait(1); await player.say('Hi.', id='HELLO'); await game.wait(2)",
    );
    game.write("game.toml", game.read("game.toml") + "volumes = { ambience = 0.5, voice = 0.8 }");
    let tape = Tape::of(&game, "look gate");
    // The line is short to read, but lasts as long as its three seconds of voice.
    for (seconds, music, voice) in [(0.8, 1.0, 0.0), (3.9, 0.4, 0.8), (5.8, 1.0, 0.0)] {
        tape.has(LOW, seconds, music);
        tape.has(HIGH, seconds, 0.5);
        tape.has(VOICE, seconds, voice);
    }
    Tape::of(&game, "look gate &; wait 1.5 &; click 5 5").has(VOICE, 2.5, 0.0);
}

#[test]
fn a_film_plays_its_track_until_it_ends_or_is_skipped() {
    let game = looking("await game.video('film.ogv'); await game.wait(1)");
    let tape = Tape::of(&game, "look gate");
    tape.has(FILM, 1.1, 1.0);
    tape.has(FILM, 1.5, 0.0);
    assert!(
        (tape.0.len() as f32 / 48_000.0 - 2.35).abs() < 0.15,
        "the fade in, the film and the wait"
    );
    Tape::of(&game, "look gate &; wait 0.2 &; click 5 5").has(FILM, 0.8, 0.0);
}
