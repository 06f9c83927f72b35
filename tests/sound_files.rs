//! Sound files as encoders really write them.

use crate::kit::{Fixture, ffmpeg, footlight, run};
use crate::sound::{Tape, looking};

const PITCH: f32 = 400.0;
const TONE: &str = "-f lavfi -i sine=400:d=1:r=48000";

/// A game whose gate does something with a file. The last of ffmpeg's arguments is its name.
fn with_file(statement: &str, arguments: &str) -> Fixture {
    let (options, name) = arguments.rsplit_once(' ').unwrap();
    let game = looking(&statement.replace("FILE", name));
    ffmpeg(options, &game.game().join(name));
    game
}

fn once(game: &Fixture, seconds: u32) -> Tape {
    Tape::of(game, &format!("look gate; wait {seconds}"))
}

fn seconds_heard(tape: &Tape) -> f32 {
    let is_loud = |sample: &f32| sample.abs() > 0.02;
    let (first, last) = (tape.0.iter().position(is_loud), tape.0.iter().rposition(is_loud));
    (last.unwrap() - first.unwrap()) as f32 / 48_000.0
}

#[test]
fn every_format_loops_at_its_own_pitch_without_a_seam() {
    for kind in [
        "-ar 8000 a.wav",
        "-ar 96000 -c:a pcm_f32le a.wav",
        "-ar 22050 a.flac",
        "-ar 44100 a.aiff",
        "-ar 44100 a.ogg",
        "-page_duration 200000 a.ogg",
        "-c:a flac a.oga",
        "a.opus",
        "-page_duration 200000 -b:a 16k -c:a libopus a.ogg",
        "-ar 44100 a.mp3",
        "-ar 44100 -b:a 192k a.m4a",
        "-c:a alac a.m4a",
    ] {
        let game = with_file("game.music('FILE', fade=0)", &format!("{TONE} {kind}"));
        let tape = once(&game, 3);
        // Over a seam, a gap or a slip of a quarter of a wave would lower the level.
        for step in 0..70 {
            let level = tape.level(PITCH, 0.5 + step as f32 * 0.025);
            assert!((level - 1.0).abs() < 0.1, "{kind}: {level} at step {step}");
        }
    }
}

#[test]
fn a_loop_that_does_not_state_its_padding_has_no_gap() {
    for kind in ["-write_xing 0 a.mp3", "a.aac"] {
        let tape = once(&with_file("game.music('FILE', fade=0)", &format!("{TONE} {kind}")), 3);
        let quiet = tape.0[24_000..].chunk_by(|a, b| a.abs().max(b.abs()) < 0.015);
        let longest = quiet.map(<[f32]>::len).max().unwrap();
        assert!(longest < 96, "{kind}: {longest} samples");
    }
}

#[test]
fn resampling_adds_no_tones() {
    let sound = |arguments| once(&with_file("game.sound('FILE')", arguments), 1);
    let raised = sound("-f lavfi -i sine=8000:d=2:r=22050 a.wav");
    raised.has(8000.0, 0.8, 1.0);
    assert!(raised.level(14_050.0, 0.8) < 0.002);
    assert!(sound("-f lavfi -i sine=30000:d=2:r=96000 a.wav").level(18_000.0, 0.8) < 0.002);
}

#[test]
fn every_channel_of_a_surround_file_is_heard_on_its_own_side() {
    let tones = [400, 600, 800, 100, 1200, 1400].map(|pitch| format!("0.125*sin(2*PI*{pitch}*t)"));
    for name in ["a.wav", "a.flac", "a.ogg", "a.opus", "-c:a alac a.m4a"] {
        let source = format!("-f lavfi -i aevalsrc={}:c=5.1:d=2:s=48000 {name}", tones.join("|"));
        let tape = once(&with_file("game.sound('FILE')", &source), 1);
        let levels =
            [400.0, 600.0, 800.0, 100.0, 1200.0, 1400.0].map(|pitch| tape.level(pitch, 0.8));
        let wanted = [0.69, 0.0, 0.49, 0.24, 0.49, 0.0];
        assert!(levels.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 0.08), "{name}: {levels:?}");
    }
}

#[test]
fn a_file_plays_to_its_end_whatever_it_says_of_its_length() {
    // Its loud start makes a guess from the first packets far too short.
    let uneven = r"-f lavfi -i aevalsrc=if(lt(t\,0.5)\,random(0)-0.5\,0.2*sin(2500*t)):d=4";
    let game = with_file("game.sound('FILE')", &format!("{uneven} -q:a 2 -write_xing 0 a.mp3"));
    assert!((seconds_heard(&once(&game, 5)) - 4.0).abs() < 0.06);

    for name in ["a.mp3", "a.ogg", "a.opus"] {
        let game = with_file("game.sound('FILE')", &format!("{TONE} {name}"));
        let (file, mut joined) = (game.game().join(name), Vec::new());
        for shape in ["-ar 48000", "-ar 24000 -ac 2", "-ar 48000"] {
            ffmpeg(&format!("{TONE} {shape}"), &file);
            joined.extend(std::fs::read(&file).unwrap());
        }
        let tape = once(game.write(name, joined), 4);
        assert!((seconds_heard(&tape) - 3.0).abs() < 0.15, "{name}: {}", seconds_heard(&tape));
        assert!(tape.level(PITCH, 1.8) > 0.6, "{name}");
    }
}

#[test]
fn another_format_is_refused_by_its_name() {
    for (kind, name) in [
        ("-f asf a.wma", "WMA"),
        ("-f ac3 a.ogg", "AC-3"),
        ("-c:a ac3 -f mp4 a.m4a", "AC-3"),
        ("-ac 6 a.m4a", "AAC with more than two channels"),
        ("-c:a libspeex a.ogg", "Speex"),
        ("a.webm", "WebM"),
        ("a.wv", "WavPack"),
    ] {
        let game = with_file("game.sound('FILE')", &format!("{TONE} {kind}"));
        let said = run(footlight(["check"]).arg(game.game()));
        assert!(said.status == Some(1) && (said.stdout + &said.stderr).contains(name), "{kind}");
    }
}

#[test]
fn a_voice_in_any_format_gives_its_line_its_length() {
    for name in ["LONG.opus", "LONG.m4a", "LONG.aiff"] {
        let tone = "-f lavfi -i sine=400:d=4";
        let game =
            with_file("await player.say('Hi.', id='LONG')", &format!("{tone} voice/en/{name}"));
        assert!((seconds_heard(&Tape::of(&game, "look gate")) - 4.0).abs() < 0.03, "{name}");
    }
}
