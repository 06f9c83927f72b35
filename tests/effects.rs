//! Weather and life: particles, ways of blending, mirrors, and what a script does to the picture.

use glam::Vec3;
use image::RgbImage;
use serde_json::json;

use crate::kit::{ffmpeg, mean_difference};
use crate::studio::*;

/// With nobody in it.
fn empty() -> Studio {
    let studio = Studio::new();
    studio.write("cast.toml", "[ball]");
    studio
}

fn touched(picture: &RgbImage, columns: std::ops::Range<u32>) -> usize {
    changed(picture)
        .enumerate_pixels()
        .filter(|(x, _, pixel)| columns.contains(x) && pixel[0] > 0)
        .count()
}

#[test]
fn each_kind_of_particle_moves_and_goes_with_its_prop() {
    let studio = empty();
    for kind in ["rain", "snow", "smoke", "sparks", "dust"] {
        studio
            .scene(&format!("particles.some = {{ kind = '{kind}', at = 'middle' }}"))
            .on_enter("pass");
        let [first, again, later] =
            ["wait 1", "wait 1", "wait 1.5"].map(|lines| studio.after(lines));
        assert!(touched(&first, 0..320) > 40 && first == again && first != later, "{kind}");
        assert_eq!(touched(&studio.on_enter("scene.hide('some')").shot(), 0..320), 0, "{kind}");
    }
}

#[test]
fn particles_are_hidden_by_the_set_by_a_depth_image_and_by_actors() {
    let snow = "particles.snow = { kind = 'snow', at = [0, 0, -1.5], size = [8, 3, 1], count = 4000, color = '#00ff00' }";
    let mut studio = Studio::new();
    studio.set.sun("sun", Vec3::NEG_Y, Vec3::X);
    let bare = studio.shot();
    let snowy = studio.scene(snow).shot();
    let (x, y) = pixel_of(BALL);
    let part = |picture: &RgbImage, x: u32| {
        image::imageops::crop_imm(picture, x, y - 20, 30, 20).to_image()
    };
    assert!(part(&bare, x - 15) == part(&snowy, x - 15) && part(&bare, 20) != part(&snowy, 20));

    studio.depth("depth.png", SIZE, |x, _| if x < 100 { 5.0 } else { 50.0 });
    let pictured = studio
        .scene(&format!("{snow}\nshots.main.depth = {{ image = 'depth.png', near = 0, far = 50 }}"))
        .shot();
    studio.set.quad("wall", [Vec3::new(-9.0, 0.0, 0.0), Vec3::X * 8.0, Vec3::Y * 9.0], json!({}));
    for picture in [pictured, studio.scene(snow).shot()] {
        assert!(touched(&picture, 0..95) == 0 && touched(&picture, 220..320) > 500);
    }
}

#[test]
fn reduced_motion_thins_the_rain_and_stops_a_shake() {
    let studio = empty();
    studio.scene("particles.rain.kind = 'rain'");
    let [usual, calm] = ["ticks 9", "option reduced_motion true; ticks 9"]
        .map(|lines| touched(&studio.after(lines), 0..320));
    assert!(calm > 0 && calm < usual / 2, "{calm} of {usual}");

    studio.paint("grey.png", SIZE, |x, y| {
        [(x / 8 % 2 * 200) as u8, (y / 8 % 2 * 200) as u8, 99, 255]
    });
    let still = studio.scene("").shot();
    studio.on_enter("await game.wait(1); game.shake(0.5, strength=3)");
    let shaken = studio.after("ticks 5");
    assert!(mean_difference(&still, &shaken) > 10.0 && shaken.pixels().all(|pixel| pixel[2] == 99));
    assert!(
        studio.after("wait 0.6") == still
            && studio.after("option reduced_motion true; ticks 5") == still
    );
}

#[test]
fn a_layer_may_add_or_multiply() {
    let studio = empty();
    studio.paint("glow.png", (10, 10), |x, _| [100, 0, 200, if x < 5 { 255 } else { 128 }]);
    let layer = |blend, y| {
        format!(
            "shots.main.overlays.{blend} = {{ image = 'glow.png', blend = '{blend}', at = [0, {y}] }}\n"
        )
    };
    let picture = studio.scene(&(layer("add", 0) + &layer("multiply", 10))).shot();
    for (x, y, wanted) in [
        (2, 2, [228.0, 128.0, 255.0]),
        (7, 2, [178.0, 128.0, 228.0]),
        (2, 12, [50.0, 0.0, 100.0]),
        (7, 12, [89.0, 64.0, 114.0]),
    ] {
        assert_near(picture.get_pixel(x, y).0, wanted, 1.0);
    }
}

#[test]
fn a_video_takes_its_alpha_from_its_lower_half() {
    let studio = empty();
    studio.paint("frame.png", (96, 64), |x, y| {
        if y < 32 {
            [255, 0, 0, 255]
        } else {
            [[0, 0, 0, 255], [128, 128, 128, 255], [255; 4]][x as usize / 32]
        }
    });
    let (frame, film) = (studio.out("frame.png"), studio.file("fire.ogv"));
    std::fs::create_dir_all(studio.out("")).unwrap();
    std::fs::rename(studio.file("frame.png"), &frame).unwrap();
    ffmpeg(&format!("-loop 1 -i {} -t 1 -pix_fmt yuv420p -q:v 9", frame.display()), &film);
    let picture =
        studio.scene("shots.main.underlays.fire = { video = 'fire.ogv', matte = true }").shot();
    for (x, y, wanted) in [
        (16, 16, [128.0; 3]),
        (48, 16, [191.0, 64.0, 64.0]),
        (80, 16, [255.0, 0.0, 0.0]),
        (80, 48, [128.0; 3]),
    ] {
        assert_near(picture.get_pixel(x, y).0, wanted, 4.0);
    }
}

#[test]
fn an_actor_shows_in_a_mirror_and_a_wet_floor_and_only_there() {
    let mut studio = Studio::new();
    let unlit = json!({ "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 0, 1] }, "extensions": { "KHR_materials_unlit": {} } });
    studio.model(&Gltf::ball(unlit));
    studio.set.sun("sun", Vec3::Y, Vec3::ONE);
    studio.set.quad(
        "puddle",
        [Vec3::new(0.0, 0.01, 3.0), Vec3::X * 2.0, Vec3::NEG_Z * 4.0],
        json!({}),
    );
    studio.set.quad(
        "glass",
        [Vec3::new(-1.0, 0.0, 4.0), Vec3::NEG_Z * 7.0, Vec3::Y * 3.0],
        json!({}),
    );
    studio.scene("mirrors.puddle.reflectance = 0.04\nmirrors.glass.reflectance = 1");
    let (picture, below) = (studio.shot(), BALL * Vec3::new(1.0, -1.0, 1.0));
    assert_near(color_at(&picture, BALL - Vec3::X * 2.0), [255.0, 0.0, 0.0], 1.0);
    let [red, green, _] = color_at(&picture, below + Vec3::X * 0.2);
    assert!(red > 140 && (90..120).contains(&green), "{red}, {green}");
    assert_eq!(color_at(&picture, below - Vec3::X * 0.2), [GREY; 3]);
    assert_eq!(color_at(&studio.after("option quality low"), BALL - Vec3::X * 2.0), [GREY; 3]);
}

#[test]
fn a_tint_fades_in_and_is_saved() {
    let studio = empty();
    studio.on_enter("await game.wait(1); game.tint('#ff8000', fade=1)");
    assert_near(studio.after("ticks 30").get_pixel(5, 5).0, [128.0, 96.0, 64.0], 3.0);
    for lines in ["wait 1.1", "ticks 2; save a; load a"] {
        assert_near(studio.after(lines).get_pixel(5, 5).0, [128.0, 64.0, 0.0], 1.0);
    }
    studio.on_enter("game.tint('orange')").play("ticks 1").fails(&["is no colour"]);
}

#[test]
fn a_cross_fade_goes_from_one_picture_to_the_next_without_black() {
    let studio = empty();
    studio.save_set().paint("blue.png", SIZE, |_, _| [0, 0, 255, 255]);
    studio.write(
        "scenes/sea/scene.toml",
        "set = '../room/set.gltf'\nshots.main.background = '../room/blue.png'",
    );
    studio.scene("shots.main.underlays.sea.image = 'blue.png'\nprops.sea.hidden = true");
    for change in
        ["game.cross_fade(1); scene.show('sea')", "await game.go('sea', 'middle', cross_fade=1)"]
    {
        let change = change.replace("; ", "\n    ");
        let script = format!(
            "from footlight import *\n@on.enter()\nasync def enter():\n    await game.wait(1)\n    {change}"
        );
        studio.write("scenes/room/script.py", script);
        assert_near(studio.after("ticks 30").get_pixel(5, 5).0, [64.0, 64.0, 191.0], 5.0);
        assert_eq!(studio.after("wait 1.1").get_pixel(5, 5).0, [0, 0, 255]);
        studio.play_thoroughly("wait 0.5").passes();
    }
}
