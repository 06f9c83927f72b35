//! Pictures as cameras, paint programs and the Blender add-on really save them.

use image::codecs::{jpeg::JpegEncoder, png::PngEncoder, webp::WebPEncoder};
use image::{DynamicImage, ImageEncoder, Rgb, RgbImage};
use moxcms::ColorProfile;

use crate::kit::{Fixture, said};

/// The picture as PNG, JPEG and WebP, with a colour profile or EXIF data.
fn files(picture: &DynamicImage, profile: Option<&ColorProfile>, orientation: u8) -> Vec<Vec<u8>> {
    fn save(mut encoder: impl ImageEncoder, picture: &DynamicImage, icc: &[u8], exif: &[u8]) {
        if !icc.is_empty() {
            encoder.set_icc_profile(icc.to_vec()).unwrap();
        }
        encoder.set_exif_metadata(exif.to_vec()).unwrap();
        picture.write_with_encoder(encoder).unwrap();
    }
    let icc = profile.map(|profile| profile.encode().unwrap()).unwrap_or_default();
    let exif =
        [&b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0"[..], &[orientation], &[0; 7]].concat();
    let [mut png, mut jpeg, mut webp]: [Vec<u8>; 3] = Default::default();
    save(PngEncoder::new(&mut png), picture, &icc, &exif);
    save(JpegEncoder::new_with_quality(&mut jpeg, 100), picture, &icc, &exif);
    save(WebPEncoder::new_lossless(&mut webp), picture, &icc, &exif);
    vec![png, jpeg, webp]
}

/// A game whose first shot has some more keys.
fn showing(shot: &str) -> Fixture {
    let game =
        Fixture::scripted("@on.look()\nasync def look():\n    await player.say(game.target)");
    game.edit("scenes/yard/scene.toml", "[shots.main]", &format!("[shots.main]\n{shot}"));
    game
}

fn corners(game: &Fixture) -> [[u8; 3]; 2] {
    game.play("ui off; screenshot a.png").passes();
    [(20, 20), (620, 20)].map(|place| game.picture("a.png")[place].0)
}

#[track_caller]
fn assert_near(found: [[u8; 3]; 2], wanted: [[u8; 3]; 2]) {
    let mut pairs = found.as_flattened().iter().zip(wanted.as_flattened());
    assert!(pairs.all(|(a, b)| a.abs_diff(*b) <= 6), "{found:?}, not {wanted:?}");
}

/// The top left and the top right quarters have these colours.
fn quarters([left, right]: [[u8; 3]; 2]) -> DynamicImage {
    let color = |x, y| {
        Rgb(if y >= 90 {
            [0; 3]
        } else if x < 160 {
            left
        } else {
            right
        })
    };
    RgbImage::from_fn(320, 180, color).into()
}

#[test]
fn a_picture_is_turned_as_its_tag_says() {
    let colors = [[200, 30, 30], [30, 30, 200]];
    let (game, upright) = (showing("background = 'b'"), quarters(colors));
    for (orientation, stored) in [
        (2, upright.fliph()),
        (3, upright.rotate180()),
        (6, upright.rotate270()),
        (7, upright.rotate90().flipv()),
    ] {
        for file in files(&stored, None, orientation) {
            assert_near(corners(game.write("scenes/yard/b", file)), colors);
        }
    }
}

#[test]
fn a_colour_profile_is_honoured_in_all_but_hotspots() {
    let game = showing("background = 'b'");
    // Each pair is sRGB's orange and its grey, as the profile's own numbers.
    for (profile, stored) in [
        (ColorProfile::new_display_p3(), [[239, 135, 51], [128; 3]]),
        (ColorProfile::new_pro_photo_rgb(), [[195, 130, 45], [109; 3]]),
    ] {
        let mut deep = Vec::new();
        let mut encoder = PngEncoder::new(&mut deep);
        encoder.set_icc_profile(profile.encode().unwrap()).unwrap();
        quarters(stored).to_rgb16().write_with_encoder(encoder).unwrap();
        for file in files(&quarters(stored), Some(&profile), 1).into_iter().chain([deep]) {
            let [orange, grey] = corners(game.write("scenes/yard/b", file));
            // Near the edge of sRGB, a step in the file is many in the darkest channel.
            assert_near([[orange[0], orange[1], orange[2] / 4], grey], [[255, 128, 0], [128; 3]]);
        }
    }
    let linear = ColorProfile::new_gray_with_gamma(1.0);
    let grey = files(&quarters([[55; 3], [255; 3]]).to_luma8().into(), Some(&linear), 1).remove(0);
    assert_near(corners(game.write("scenes/yard/b", grey)), [[128; 3], [255; 3]]);

    game.edit("scenes/yard/scene.toml", "#ff0000", "#c86432");
    let painted = quarters([[200, 100, 50], [0, 255, 0]]).rotate180();
    let painted = files(&painted, Some(&ColorProfile::new_pro_photo_rgb()), 3).remove(0);
    let state = game.write("scenes/yard/hotspots.png", painted).state_after("right-click 20 20");
    assert_eq!(said(&state), ["gate"]);
}

#[test]
fn exported_layers_follow_their_background_to_any_size_of_game() {
    let game = showing("");
    let png = |picture: DynamicImage| files(&picture, None, 1).remove(0);
    game.write("scenes/yard/b.png", png(quarters([[90; 3]; 2])));
    game.write("scenes/yard/l.png", png(RgbImage::from_pixel(20, 20, Rgb([0, 200, 0])).into()));
    let shot =
        "[shots.main]\nbackground = 'b.png'\noverlays.post = { image = 'l.png', at = [295, 0] }";
    assert_near(corners(game.write("scenes/yard/export.toml", shot)), [[90; 3], [0, 200, 0]]);
    let is_green = |place| game.picture("a.png")[place].0 == [0, 200, 0];
    assert_eq!([(588, 5), (593, 5), (627, 37), (632, 5)].map(is_green), [false, true, true, false]);

    // An author's own are measured on the background as it is shown.
    std::fs::remove_file(game.game().join("scenes/yard/export.toml")).unwrap();
    assert_near(corners(game.write("scenes/yard/own.toml", shot)), [[90; 3]; 2]);
    assert!(is_green((300, 5)));
}
