//! Films as encoders, phones and `cat` really make them.

use std::path::Path;
use std::process::Command;

use image::RgbImage;

use crate::kit::{Fixture, ffmpeg, footlight, inspect, mean_difference, run};
use crate::sound::{Tape, looking};

const VP9: &str = "-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -b:v 4M";

fn first_frame(film: &Path) -> RgbImage {
    let picture = film.with_extension("png");
    run(footlight(["inspect", "video", "--frame", "0", "--out"]).arg(&picture).arg(film)).passes();
    image::open(picture).unwrap().into_rgb8()
}

/// Without sound, then with it at another size, then without again.
fn write_chained(film: &Path) {
    let mut joined = Vec::new();
    for link in [
        "-f lavfi -i color=red:s=160x90:r=10:d=1",
        "-f lavfi -i color=lime:s=96x96:r=25:d=2 -f lavfi -i sine=400:d=2:r=22050",
        "-f lavfi -i color=blue:s=320x180:r=10:d=1",
    ] {
        ffmpeg(&format!("{link} -c:v libtheora -g 1"), film);
        joined.extend(std::fs::read(film).unwrap());
    }
    std::fs::write(film, joined).unwrap();
}

/// Its left is red and its right blue, until it is turned.
fn write_turned(film: &Path, degrees: u32) {
    let plain = film.with_extension("plain.mp4");
    let halves =
        "color=red:s=96x64:d=1,drawbox=x=48:w=48:c=blue:t=fill,drawbox=w=16:h=16:c=white:t=fill";
    ffmpeg(&format!("-f lavfi -i {halves} {VP9}"), &plain);
    let mut turn = Command::new("ffmpeg");
    turn.args(["-y", "-display_rotation", &degrees.to_string(), "-i"]).arg(&plain);
    // ffmpeg has had that option since version 6.
    if run(turn.args(["-c", "copy"]).arg(film)).status != Some(0) {
        let mut turn = Command::new("ffmpeg");
        turn.args(["-y", "-i"]).arg(&plain).args(["-c", "copy", "-metadata:s:v"]);
        run(turn.arg(format!("rotate={degrees}")).arg(film)).passes();
    }
    std::fs::remove_file(plain).unwrap();
}

#[test]
fn films_of_every_shape_play_to_their_end() {
    let game =
        Fixture::scripted("@on.look('gate')\nasync def look():\n    await game.video('a.ogv')");
    let film = game.game().join("a.ogv");
    let encode = |filter: &str| {
        ffmpeg(
            &format!(
                "-f lavfi -i testsrc=s=128x96:r=10:d=2 -vf {filter} -c:v libtheora -q:v 8 -g 4 -page_duration 100000"
            ),
            &film,
        );
        std::fs::read(&film).unwrap()
    };
    let (whole, other) = (encode("format=yuv420p"), encode("scale=64:48,format=yuv420p"));
    let films = [
        (encode("format=yuv422p"), 128, 20..=20),
        (encode("scale=101:75,format=yuv444p"), 101, 20..=20),
        (encode("setsar=2,format=yuv420p"), 128, 20..=20),
        ([&whole[..], &other].concat(), 128, 40..=40),
        (whole[..whole.len() * 2 / 3].to_vec(), 128, 5..=17),
    ];
    for (bytes, width, frames) in films {
        game.write("a.ogv", bytes)
            .play("look gate &; wait 0.3 &; screenshot a.png; settle")
            .passes();
        let found = inspect("video", &film);
        assert!(
            found["width"] == width && frames.contains(&found["frames"].as_u64().unwrap()),
            "{found}, not {frames:?}"
        );
        assert!(game.picture("a.png").pixels().any(|pixel| pixel[0] > 200 && pixel[1] < 60));
    }
}

#[test]
fn colours_are_right_in_any_matrix_and_range_tagged_or_not() {
    let folder = tempfile::tempdir().unwrap();
    let (full, bt709) =
        ("out_range=pc -color_range pc", "out_color_matrix=bt709 -colorspace bt709");
    for (scale, codec, name) in [
        ("out_range=tv", "-c:v libtheora -q:v 10", "a.ogv"),
        ("out_range=tv", "-c:v libvpx -b:v 4M", "a.webm"),
        ("out_range=tv", VP9, "a.webm"),
        (full, VP9, "a.webm"),
        (full, VP9, "a.mp4"),
        (full, "-c:v libvpx -b:v 4M", "a.webm"),
        (full, "-c:v mjpeg -q:v 1", "a.avi"),
        (bt709, VP9, "a.webm"),
        (bt709, "-c:v libvpx -b:v 4M", "a.webm"),
        ("out_color_matrix=bt2020 -colorspace bt2020nc -pix_fmt yuv420p10le", VP9, "a.webm"),
        ("out_color_matrix=bt709:out_range=pc -colorspace bt709 -color_range pc", VP9, "a.mp4"),
    ] {
        // GStreamer guesses by the size.
        for size in ["160x90", "1280x720"] {
            let film = folder.path().join(name);
            let source = format!("-f lavfi -i color=0xdc5014:s={size}:r=5:d=0.2,format=rgb24");
            ffmpeg(&format!("{source} -pix_fmt yuv420p -vf scale={scale} {codec}"), &film);
            let found = first_frame(&film)[(40, 40)].0;
            let is_right = found.iter().zip([0xdc, 0x50, 0x14]).all(|(a, b)| a.abs_diff(b) <= 4);
            assert!(is_right, "{scale} {codec} {name} {size}: {found:?}");
        }
    }
}

#[test]
fn a_film_is_turned_as_its_tag_says() {
    let folder = tempfile::tempdir().unwrap();
    let (film, wanted) = (folder.path().join("a.mp4"), folder.path().join("wanted.png"));
    for degrees in [90, 180, 270] {
        write_turned(&film, degrees);
        run(Command::new("ffmpeg")
            .args(["-y", "-i"])
            .arg(&film)
            .args(["-frames:v", "1"])
            .arg(&wanted))
        .passes();
        let wanted = image::open(&wanted).unwrap().into_rgb8();
        assert_eq!(wanted.width(), if degrees == 180 { 96 } else { 64 });
        assert!(mean_difference(&first_frame(&film), &wanted) < 4.0, "{degrees}");
    }
}

#[test]
fn a_chained_film_plays_each_link_with_its_own_size_and_sound() {
    let game = looking("await game.video('a.ogv'); await game.wait(1)");
    write_chained(&game.game().join("a.ogv"));
    let looks =
        "wait 0.8 &; screenshot 0.png; wait 1.5 &; screenshot 1.png; wait 1.5 &; screenshot 2.png";
    let tape = Tape::of(&game, &format!("look gate &; {looks}; settle"));
    for (link, seconds, level) in [(0, 0.8, 0.0), (1, 1.5, 1.0), (1, 3.1, 1.0), (2, 3.8, 0.0)] {
        tape.has(400.0, seconds, level);
        let picture = game.picture(&format!("{link}.png"));
        assert!(picture[(320, 180)][link] > 230, "{link}");
        assert_eq!(picture[(20, 180)].0, if link == 1 { [0; 3] } else { picture[(320, 180)].0 });
    }
    assert!((tape.0.len() as f32 / 48_000.0 - 5.35).abs() < 0.2);
}

#[test]
fn a_film_goes_on_in_time_after_its_sound_has_ended() {
    for (name, codec) in [("a.webm", "libvpx"), ("a.ogv", "libtheora")] {
        let game = looking(&format!("await game.video('{name}')"));
        let sources = "-f lavfi -i testsrc=s=160x90:d=8 -f lavfi -i sine=400:d=1";
        ffmpeg(&format!("{sources} -c:v {codec}"), &game.game().join(name));
        let seconds = Tape::of(&game, "look gate").0.len() as f32 / 48_000.0;
        assert!((seconds - 8.35).abs() < 0.2, "{name}: {seconds}");
    }
}

#[test]
fn sound_that_has_no_decoder_is_an_error() {
    let game = looking("await game.video('a.mkv')");
    let sources = "-f lavfi -i testsrc=s=160x90:d=0.5 -f lavfi -i sine=d=0.5";
    ffmpeg(&format!("{sources} {VP9} -pix_fmt yuv420p -c:a ac3"), &game.game().join("a.mkv"));
    let without_ac3 = |mut command: Command| {
        run(command.env("GST_PLUGIN_FEATURE_RANK", "a52dec:0,avdec_ac3:0,avdec_ac3_fixed:0"))
    };
    let mut check = footlight(["check"]);
    check.arg(game.game());
    let said = without_ac3(check);
    assert_eq!(said.status, Some(1));
    assert!((said.stdout + &said.stderr).contains("a.mkv: this video's sound is AC3"));
    let mut play = game.command("look gate");
    play.arg("--audio").arg(game.out("a.wav"));
    without_ac3(play).fails(&["a.mkv", "AC3"]);
}
