//! Floors that cross, links, props that move, sounds from places, and a scene from a painting.

use std::path::Path;

use glam::Vec3;

use crate::kit::{Fixture, footlight, mean_difference, read_json, run, vector};
use crate::sound::Tape;

const YARD: &str = "scenes/yard/scene.toml";
const GARDEN: &str = "scenes/garden/scene.toml";

/// The game `works`, in which a look at the gate runs some lines of Python.
fn works(body: &str) -> Fixture {
    let game = Fixture::of("works");
    game.script(&format!(
        "@on.look('gate')\nasync def look():\n    {}",
        body.replace("; ", "\n    ")
    ));
    game
}

fn place(game: &Fixture, lines: &str) -> Vec3 {
    vector(&game.state_after(lines)["actors"]["ann"]["position"])
}

/// Where the hips are shown on every tenth tick after the lines.
fn hips(game: &Fixture, lines: &str, count: usize) -> Vec<Vec3> {
    let looks: Vec<_> = (0..count).map(|n| format!("joints ann {n}.json; ticks 10 &")).collect();
    game.play(&format!("{lines}; {}", looks.join("; "))).passes();
    (0..count).map(|n| vector(&read_json(&game.out(&format!("{n}.json")))["hips"])).collect()
}

fn solve(game: &Fixture) -> crate::kit::Outcome {
    run(footlight([Path::new("solve"), &game.game()]).arg("--out").arg(game.out("solved")))
}

#[test]
fn a_walk_under_a_bridge_stays_under_it_and_sets_off_only_its_own_zone() {
    let game = Fixture::of("works");
    let state = game.state_after("walk under; save a; walk start; load a");
    assert_eq!(vector(&state["actors"]["ann"]["position"]), Vec3::new(1.0, 0.0, -0.7));
    assert_eq!([&state["variables"]["Seen.road"], &state["variables"]["Seen.span"]], [true, false]);
    game.play("walk over").fails(&["cannot be reached"]);
    game.play("walk under; expect at ann over").fails(&["2.40 m"]);

    let state = game.state_after("use gate; walk over; save a; walk start; load a");
    assert!(vector(&state["actors"]["ann"]["position"]).distance(Vec3::new(1.0, 2.4, -0.7)) < 1e-3);
    assert_eq!([&state["variables"]["Seen.road"], &state["variables"]["Seen.span"]], [false, true]);
    // A click means the floor that shows, and a point with no height the highest.
    for (line, height) in
        [("click 340 145", 2.4), ("click 340 246", 0.0), ("walk 1 -1", 2.4), ("walk 1 0 -1", 0.0)]
    {
        let at = place(&game, &format!("use gate; {line}; wait 20"));
        assert!((at.y - height).abs() < 1e-3 && at.z < 0.0, "{line}: {at}");
    }
}

#[test]
fn floors_that_lack_the_headroom_do_not_cross() {
    let game = Fixture::of("works");
    game.write(YARD, format!("headroom = 2.5\n{}", game.read(YARD)));
    game.play("use gate; walk under").fails(&["cannot be reached"]);
    // With none that cross, a mark's height says nothing.
    game.edit(YARD, "headroom = 2.5", "headroom = 1000");
    assert!((place(&game, "use gate; walk under").y - 2.4).abs() < 1e-3);
}

#[test]
fn a_ladder_is_climbed_while_it_is_shown_and_a_slide_leads_one_way() {
    let game = works("scene.show('ladder')");
    let way = hips(&game, "look gate; walk foot; walk top &", 24);
    assert!(way[23].y - way[0].y > 2.3, "{way:?}");
    assert!(way.windows(2).all(|pair| pair[0].distance(pair[1]) < 0.35), "{way:?}");
    // Neither a save nor a change of mind leaves anyone in the air.
    assert!(
        (place(&game, "look gate; walk foot; walk top &; ticks 60 &; save a; load a; wait 5").y
            - 2.4)
            .abs()
            < 1e-3
    );
    game.play_thoroughly(
        "look gate; walk foot; walk top &; ticks 60 &; walk start; expect at ann start",
    )
    .passes();

    game.play("look gate; walk bell").fails(&["cannot be reached"]);
    works("player.place('bell')").play("look gate; walk start; expect at ann start").passes();
}

#[test]
fn keys_and_timelines_take_a_ladder_too() {
    for (mark, key, height) in [("foot", "Up", 2.4), ("top", "Down", 0.0), ("foot", "Down", 0.0)] {
        let game = works(&format!("scene.show('ladder'); player.place('{mark}')"));
        let at = place(&game, &format!("look gate; hold {key} &; wait 4 &; release all"));
        assert!((at.y - height).abs() < 1e-3, "{key} from {mark}: {at}");
    }
    let game = works("scene.show('ladder'); player.place('foot'); await game.cutscene('climb')");
    game.write(
        "cutscenes/climb.toml",
        "kind = 'quest'\n[[timelines]]\nactors = [{ length = 3, actor = 'ann', walk = 'over' }]",
    );
    let way = hips(&game, "look gate &", 23);
    assert!(
        way.windows(2).all(|pair| pair[0].distance(pair[1]) < 0.35) && way[22].x < 1.1,
        "{way:?}"
    );
}

#[test]
fn a_lift_never_jumps() {
    for lines in [
        "await scene.play('lift', 'up'); await scene.play('lift', 'up')",
        "scene.set('lift', 'up'); await game.wait(1); await scene.play('lift', 'down')",
        "scene.set('lift', 'up'); await player.walk('bell')",
        "await game.go('yard', 'cage'); scene.set('lift', 'up')",
    ] {
        let way = hips(&works(lines), "walk cage; look gate &", 24);
        assert!(way.windows(2).all(|pair| pair[0].distance(pair[1]) < 0.35), "{lines}: {way:?}");
    }
}

#[test]
fn the_solver_knows_the_storeys_and_finds_the_dead_end_down_a_slide() {
    let game = Fixture::of("works");
    solve(&game).passes();
    game.edit("scenes/yard/script.py", "    await scene.play(\"lift\", \"down\")\n", "");
    let report = solve(&game).stdout;
    assert!(report.contains("dead end"), "{report}");
}

#[test]
fn a_lift_carries_whoever_stands_on_it_and_stays_where_it_is_left() {
    let game = works("await scene.play('lift', 'up' if scene.state('lift') == 'down' else 'down')");
    for (lines, rise) in
        [("walk cage; look gate &", 3.55), ("walk cage; look gate; look gate &", -3.55)]
    {
        let way = hips(&game, lines, 16);
        assert!((way[15].y - way[0].y - rise).abs() < 0.05, "{way:?}");
        assert!(way.windows(2).all(|pair| pair[0].distance(pair[1]) < 0.35), "{way:?}");
    }
    assert_eq!(place(&game, "walk lift; look gate").y, 0.0);
    game.play_thoroughly("walk cage; look gate; walk bell; expect at ann bell").passes();
    game.play("ui off; screenshot down.png; look gate; screenshot up.png; save a; load a; screenshot loaded.png").passes();
    let [down, up, loaded] = ["down.png", "up.png", "loaded.png"]
        .map(|file| image::imageops::crop_imm(&game.picture(file), 320, 0, 320, 360).to_image());
    assert!(mean_difference(&down, &up) > 2.0 && up == loaded);
}

#[test]
fn a_prop_goes_on_moving_through_a_cutscene() {
    let game = works("scene.set('lift', 'up'); await game.cutscene('A')");
    let line = "[[lines]]\nid = 'A_ANN_L1'\ntext = 'Up it goes, and it takes its time about it.'";
    game.edit("cast.toml", "[ann]\n", "[ann]\ncode = 'ANN'\n");
    game.write("cutscenes/A.toml", format!("kind = 'quest'\n{line}"));
    game.play("ui off; look gate &; wait 0.8 &; screenshot a.png; wait 0.8 &; screenshot b.png")
        .passes();
    let [early, late] = ["a.png", "b.png"]
        .map(|file| image::imageops::crop_imm(&game.picture(file), 320, 0, 320, 360).to_image());
    assert!(mean_difference(&early, &late) > 1.0);
}

#[test]
fn a_glide_passes_its_marks_and_ends_on_the_last() {
    let game = works("await player.glide('cloud', 'nest', seconds=3)");
    let way = hips(&game, "look gate &", 24);
    let from =
        |point: Vec3| way.iter().map(|at| at.distance(point + Vec3::Y)).fold(f32::MAX, f32::min);
    assert!(
        from(Vec3::new(1.0, 4.5, 1.0)) < 0.7 && from(Vec3::new(-4.0, 4.0, -1.0)) < 0.1,
        "{way:?}"
    );
    assert_eq!(place(&game, "look gate &; ticks 5 &; skip"), Vec3::new(-4.0, 4.0, -1.0));
}

#[test]
fn frames_play_once_from_the_first_and_are_awaited() {
    let game = works("await scene.play('wheel', 'turned'); await player.say('Done.')");
    let quarters = |lines: &str| {
        game.play(&format!("ui off; {lines}; screenshot a.png")).passes();
        let picture = game.picture("a.png");
        [(375, 119), (361, 119), (361, 105), (375, 105)]
            .iter()
            .filter(|at| picture[**at][0] > 200)
            .count()
    };
    for (wait, ticks, lit) in [(0.3, 5, 1), (0.55, 5, 1), (0.3, 35, 3), (0.3, 125, 4)] {
        assert_eq!(quarters(&format!("wait {wait}; look gate &; ticks {ticks} &")), lit);
    }
    assert_eq!(quarters("look gate; save a; load a"), 4);
    game.play("look gate &; ticks 55 &; expect said Done.").fails(&["Done."]);
    game.play("look gate &; ticks 65 &; expect said Done.").passes();
}

#[test]
fn wrong_links_props_and_sounds_are_named_at_their_lines() {
    for (old, new, pieces) in [
        ("to = \"top\"", "to = \"tpo\"", ["scene.toml:14", "`top`"]),
        ("to = \"top\"", "to = \"cloud\"", ["scene.toml:14", "half a metre"]),
        ("[\"down\", \"up\"]", "[\"down\", \"upp\"]", ["scene.toml:19", "`up`"]),
        ("at = \"wheel\"", "at = \"whel\"", ["scene.toml:2", "`wheel`"]),
        ("{ gravel =", "{ gravle =", ["scene.toml:1", "`gravel`"]),
    ] {
        let game = Fixture::of("works");
        game.edit(YARD, old, new);
        let report = run(&mut footlight([Path::new("check"), &game.game()])).stdout;
        assert!(pieces.iter().all(|piece| report.contains(piece)), "{report}");
    }
}

#[test]
fn a_sound_pans_with_its_place_and_fades_with_distance() {
    let heard = |game: &Fixture, lines: &str| {
        run(game.command(lines).arg("--audio").arg(game.out("a.wav"))).passes();
        let samples: Vec<i16> =
            hound::WavReader::open(game.out("a.wav")).unwrap().into_samples().flatten().collect();
        let last = &samples[samples.len() - 9600..];
        [0, 1].map(|side| f32::from(*last.iter().skip(side).step_by(2).max().unwrap()))
    };
    let game = works("scene.set('wheel', 'turned')");
    game.edit(YARD, "at = \"wheel\"", "at = \"heap\"");
    assert_eq!(heard(&game, "wait 1"), [0.0; 2]);
    let [far, near] =
        ["look gate; wait 1", "look gate; walk heap; wait 1"].map(|lines| heard(&game, lines));
    assert!(far[1] > 1.8 * far[0] && near[1] > 3.0 * far[1] && far[0] > 100.0, "{far:?} {near:?}");

    let [left, right] =
        heard(&works("game.sound('hum.wav', at='start')"), "look gate &; ticks 5 &");
    assert!(left > 1.8 * right && right > 100.0, "{left} {right}");
}

#[test]
fn footsteps_are_those_of_the_floors_material_and_echo_in_a_scene_with_reverb() {
    let loudest = |tape: &Tape, pitch: f32| {
        (20..150).map(|n| tape.level(pitch, n as f32 / 100.0)).fold(0.0, f32::max)
    };
    for (from, to, own, other) in
        [("under", "start", 1000.0, 500.0), ("top", "over", 500.0, 1000.0)]
    {
        let tape = Tape::of(
            &works(&format!("player.place('{from}')")),
            &format!("look gate; walk {to}; wait 2"),
        );
        assert!(loudest(&tape, own) > 0.5 && loudest(&tape, other) < 0.1, "from {from}");
    }
    let game = works("game.sound('planks.wav')");
    let tail = || Tape::of(&game, "look gate; wait 1").level(500.0, 0.7);
    assert_eq!(tail(), 0.0);
    game.write(YARD, format!("reverb = {{ seconds = 2 }}\n{}", game.read(YARD)));
    assert!(tail() > 0.01);
}

#[test]
fn music_repeats_between_its_points() {
    let game = works("game.music('tune.wav', fade=0)");
    let tune = "-f lavfi -i aevalsrc=0.125*sin(2*PI*t*(400+400*gte(t\\,1)+400*gte(t\\,2))):d=3";
    crate::kit::ffmpeg(tune, &game.game().join("tune.wav"));
    game.write(
        "game.toml",
        game.read("game.toml") + "loops = [{ file = 'tune.wav', from = 1.1, to = 1.9 }]",
    );
    let tape = Tape::of(&game, "look gate; wait 5");
    tape.has(400.0, 0.8, 1.0);
    (30..95).for_each(|twentieth| tape.has(800.0, twentieth as f32 / 20.0, 1.0));
}

#[test]
fn a_painting_gives_perspective_and_a_baseline_hides_only_those_above_it() {
    let game = works("await game.go('garden')");
    let is_red = |pixel: &image::Rgb<u8>| pixel[0] > 60 && pixel[0] / 2 > pixel[1];
    let shown = |mark: &str| {
        game.play(&format!("ui off; look gate; walk {mark}; wait 1; screenshot a.png")).passes();
        let picture = game.picture("a.png");
        let red = picture.enumerate_pixels().filter(|(x, _, pixel)| *x < 480 && is_red(pixel));
        red.map(|(x, y, _)| (x, y)).collect::<Vec<_>>()
    };
    let on_pillar =
        |pixels: &[(u32, u32)]| pixels.iter().filter(|(x, _)| (300..340).contains(x)).count();
    let (behind, before) = (shown("behind"), shown("before"));
    assert!(on_pillar(&behind) == 0 && behind.len() > 50 && on_pillar(&before) > 500);

    // With one actor on each side of it.
    game.write("cast.toml", "[ann]\nmodel = 'ann.gltf'\n[bob]\nmodel = 'ann.gltf'");
    game.write(GARDEN, game.read(GARDEN) + "[actors]\nbob = 'behind'");
    let both = shown("start");
    assert!(on_pillar(&both) == 0 && both.iter().any(|(x, _)| (280..298).contains(x)));

    let marks =
        run(footlight(["inspect", "scene"]).arg(game.game()).arg("garden")).passes().json_lines();
    let start = &marks[0]["shots"]["main"]["marks"]["start"];
    assert!((start[0].as_f64().unwrap() - 100.0).hypot(start[1].as_f64().unwrap() - 300.0) < 0.01);
    // The door is painted above the floor, and is used from the floor below it.
    let at = place(&game, "look gate; click 525 150; wait 15");
    assert!((at.x / -at.z - 205.0 / 468.0).abs() < 0.02 && at.z < -14.0, "{at}");
}

#[test]
fn a_dark_painting_dims_the_actor() {
    let game = works("await game.go('garden')");
    let red = || {
        game.play("ui off; look gate; wait 1; screenshot a.png").passes();
        game.picture("a.png")[(100, 195)][0]
    };
    let (day, file) = (red(), game.game().join("scenes/garden/painting.png"));
    let mut painting = image::open(&file).unwrap().into_rgb8();
    painting.iter_mut().for_each(|level| *level /= 4);
    painting.save(&file).unwrap();
    assert!(day > 130 && (20..day / 3 * 2).contains(&red()), "{day} {}", red());
}

#[test]
fn new_scene_takes_a_picture_of_any_shape_and_it_plays() {
    let game = Fixture::starter();
    for (name, width, height) in [("wide", 900, 300), ("tall", 300, 400)] {
        let file = game.out(&format!("{name}.jpeg"));
        std::fs::create_dir_all(game.out("")).unwrap();
        image::RgbImage::from_pixel(width, height, [120, 130, 90].into()).save(&file).unwrap();
        let new = || {
            run(footlight(["new", "scene"]).arg(game.game()).args([name, "--picture"]).arg(&file))
        };
        new().passes();
        new().fails(&["already"]);
    }
    run(footlight(["check", "--strict"]).arg(game.game())).passes();
    game.edit("game.toml", "\"room\"", "\"wide\"");
    game.play("expect scene wide; expect at hero start").passes();

    for (old, new, remedy) in [
        ("foot = 918", "foot = 100", "below the horizon"),
        ("floor.png", "hotspots.png", "paint white"),
    ] {
        game.edit("scenes/wide/scene.toml", old, new)
            .play("wait 1")
            .fails(&["scene.toml:", remedy]);
        game.edit("scenes/wide/scene.toml", new, old);
    }
}
