//! Clips from other rigs, feet on the ground, seats, hands, costumes and faces.

use std::path::Path;

use glam::Vec3;
use serde_json::{Value as Json, json};

use crate::kit::{Fixture, footlight, read_json, run, shared, vector};

/// CesiumMan's joints have no names, so they go by their numbers.
const CESIUM_JOINTS: &str = r#"hips = "2", spine = "11", chest = "12", head = "20",
    "thigh.l" = "7", "shin.l" = "8", "foot.l" = "9", "toes.l" = "10", "thigh.r" = "3", "shin.r" = "4", "foot.r" = "5", "toes.r" = "6",
    "arm.l" = "16", "forearm.l" = "17", "hand.l" = "18", "arm.r" = "13", "forearm.r" = "14", "hand.r" = "15""#;

/// An actor's joints on each of some ticks that follow the lines.
fn joints(game: &Fixture, lines: &str, actor: &str, ticks: usize) -> Vec<Json> {
    let looks: Vec<_> =
        (0..ticks).map(|tick| format!("joints {actor} {tick}.json; ticks 1 &")).collect();
    game.play(&format!("{lines}; {}", looks.join("; "))).passes();
    (0..ticks).map(|tick| read_json(&game.out(&format!("{tick}.json")))).collect()
}

fn path_of(poses: &[Json], joint: &str) -> Vec<Vec3> {
    poses.iter().map(|pose| vector(&pose[joint])).collect()
}

/// The furthest that an ankle moves over the ground in any spell within 5 mm of its lowest, and how
/// many such spells there are.
fn drift(ankle: &[Vec3]) -> (f32, usize) {
    let low = ankle.iter().map(|point| point.y).fold(f32::MAX, f32::min);
    let spells: Vec<_> =
        ankle.split(|point| point.y > low + 0.005).filter(|spell| spell.len() > 2).collect();
    let moves = spells
        .iter()
        .flat_map(|spell| spell.iter().map(|point| (*point - spell[0]).with_y(0.0).length()));
    (moves.fold(0.0, f32::max), spells.len())
}

/// The troupe's stage, with two public characters who take their clips from a third.
fn public_cast(data: &Path) -> Fixture {
    let game = Fixture::of("troupe");
    for (name, file) in [
        ("rogue", "data/gltf/KayKit/Rogue.glb"),
        ("man", "data/gltf/CesiumMan/CesiumMan.glb"),
        ("mage", "games/courtyard/characters/Mage.glb"),
    ] {
        game.write(&format!("{name}.glb"), std::fs::read(data.join(file)).unwrap());
    }
    let cast = format!(
        "[tall]\nmodel = 'man.glb'\nanimations = ['rogue.glb']\njoints = {{ {} }}\n\
         [short]\nmodel = 'mage.glb'\nscale = 0.7\nanimations = ['rogue.glb']\nclips.walk = 'Walking_B'",
        CESIUM_JOINTS.replace('\n', "")
    );
    game.write("cast.toml", cast).script("");
    game
}

#[test]
fn one_library_walks_two_public_characters_and_no_planted_foot_drifts() {
    let game = public_cast(&shared!(""));
    for (actor, ankles) in [("tall", ["9", "5"]), ("short", ["foot.l", "foot.r"])] {
        game.write(
            "game.toml",
            game.read("game.toml").replace("\"tall\"", &format!("\"{actor}\"")),
        );
        let poses = joints(&game, "walk middle &; ticks 40 &", actor, 150);
        for ankle in ankles {
            let (drift, spells) = drift(&path_of(&poses, ankle));
            println!("{actor} {ankle}: {drift:.4} m in {spells} spells");
            assert!(drift < 0.02 && spells >= 2, "{actor} {ankle}: {drift} m in {spells} spells");
        }
    }
}

#[test]
fn a_walk_takes_its_speed_from_its_clip_and_a_given_speed_slides_no_foot() {
    let game = Fixture::of("troupe");
    let speed = |actor| {
        let facts =
            run(footlight(["inspect", "model", "--actor", actor]).arg(game.game())).json_lines();
        facts[0]["speed"].as_f64().unwrap()
    };
    // The clip goes 1.15 m in a second, on legs of 0.86 m.
    for (actor, leg) in [("tall", 0.92), ("short", 0.56)] {
        assert!(
            (speed(actor) / (1.15 * leg / 0.86) - 1.0).abs() < 0.07,
            "{actor}: {}",
            speed(actor)
        );
    }
    for (setting, wanted) in [("", speed("tall") as f32), ("speed = 1.7\n", 1.7)] {
        game.edit("cast.toml", "[tall]\n", &format!("[tall]\n{setting}"));
        let poses = joints(&game, "walk middle &", "tall", 150);
        let hips = path_of(&poses, "hips");
        assert!((hips[120].x - hips[60].x - wanted).abs() < 0.02, "{setting}");
        assert!(hips.is_sorted_by(|a, b| a.x <= b.x + 1e-3));
        for ankle in ["foot.L", "foot.R"] {
            assert!(drift(&path_of(&poses[20..], ankle)).0 < 0.02, "{setting}{ankle}");
        }
    }
}

#[test]
fn a_model_that_faces_backwards_is_turned_round() {
    let pose = &joints(&Fixture::of("troupe"), "settle", "short", 1)[0];
    assert!(vector(&pose["ball_l"]).x > vector(&pose["foot_l"]).x + 0.1, "{pose}");
    assert!(vector(&pose["hand_l"]).y < vector(&pose["upperarm_l"]).y - 0.4, "{pose}");
}

#[test]
fn one_foot_stays_down_while_an_actor_stops_and_turns() {
    let game = Fixture::of("troupe");
    game.script("@on.look('post')\nasync def turn():\n    await player.walk('middle')\n    await player.face('start')");
    let poses = joints(&game, "look post &; wait 3.5 &", "tall", 170);
    let [left, right] = ["foot.L", "foot.R"].map(|ankle| path_of(&poses, ankle));
    for tick in 1..poses.len() {
        let moves = [&left, &right].map(|path| (path[tick] - path[tick - 1]).with_y(0.0).length());
        assert!(
            moves[0].min(moves[1]) < 0.004 && moves[0].max(moves[1]) < 0.09,
            "on tick {tick}: {moves:?}"
        );
    }
    assert!(vector(&poses[169]["toe.L"]).x < left[169].x - 0.1);
}

#[test]
fn feet_stand_on_the_stairs_and_not_on_the_ramp_over_them() {
    let poses = joints(&Fixture::of("troupe"), "walk middle; walk top &; ticks 30 &", "tall", 130);
    let mut stairs = std::collections::BTreeSet::new();
    for ankle in ["foot.L", "foot.R"] {
        for pair in
            path_of(&poses, ankle).windows(2).filter(|pair| pair[0].distance(pair[1]) < 1e-3)
        {
            let stair = (pair[0].y - 0.08) / 0.15;
            assert!((stair - stair.round()).abs() * 0.15 < 0.02, "{}", pair[0]);
            assert!(
                (stair.round() - (pair[0].x - 1.85) / 0.3).abs() < 1.0
                    || !(2.0..3.3).contains(&pair[0].x),
                "{}",
                pair[0]
            );
            stairs.insert(stair.round() as i32);
        }
    }
    assert!(stairs.len() >= 3, "{stairs:?}");
}

#[test]
fn a_hand_ends_on_its_mark_however_high_or_low() {
    let script = "@on.look('post')\nasync def reach():\n    await actor('WHO').reach('MARK')\n    await game.wait(9)";
    for game in [Fixture::of("troupe"), public_cast(&shared!(""))] {
        for (actor, mark, point) in [
            ("tall", "handle", [0.44, 1.15, -1.0]),
            ("tall", "coin", [-1.5, 0.15, -1.0]),
            ("short", "coin", [-1.5, 0.15, -1.0]),
        ] {
            game.script(&script.replace("WHO", actor).replace("MARK", mark));
            let palm =
                path_of(&joints(&game, "place tall corner; look post &", actor, 330), "palm");
            let touching = palm.iter().filter(|at| at.distance(point.into()) < 0.02).count();
            assert!(
                touching > 20,
                "{actor} {mark}: {}",
                palm.iter().map(|at| at.distance(point.into())).fold(9.0, f32::min)
            );
        }
    }
}

#[test]
fn two_hands_meet_to_pass_an_item_and_neither_back_bends_for_it() {
    let game = Fixture::of("troupe");
    game.script(
        "@on.look('post')\nasync def give():\n    actor('short').inventory.add('key')\n    \
         await actor('short').give('key', player)",
    );
    let [tall, short] =
        ["tall", "short"].map(|actor| joints(&game, "place tall corner; look post &", actor, 600));
    let palms = path_of(&tall, "palm").into_iter().zip(path_of(&short, "palm"));
    assert!(palms.filter(|(a, b)| a.distance(*b) < 0.03).count() > 20);
    for (poses, hips) in [(tall, "hips"), (short, "pelvis")] {
        for pose in poses {
            let back = vector(&pose["head"]) - vector(&pose[hips]);
            assert!(back.angle_between(Vec3::Y) < 0.3, "{back}");
        }
    }
}

#[test]
fn a_sitter_stays_seated_through_a_save_talks_with_the_hands_and_gets_up_before_walking() {
    let game = Fixture::of("troupe");
    let seat = Vec3::new(-3.42, 0.5, -1.0);
    game.play("use bench; save a").passes();
    let poses = joints(&game, "load a; walk middle &", "tall", 80);
    let hips = path_of(&poses, "pelvis");
    assert!(hips[0].distance(seat) < 0.03, "{}", hips[0]);
    let risen = hips.iter().position(|at| at.y > 0.88).unwrap();
    assert!(hips[..risen].iter().all(|at| at.x < -2.85) && hips[79].x > -2.8, "{hips:?}");
    assert_eq!(game.state_after("load a; walk middle")["actors"]["tall"]["seat"], Json::Null);

    let talking = joints(&game, "use bench &; wait 3.9 &", "tall", 30);
    let (hips, hand) = (path_of(&talking, "hips"), path_of(&talking, "hand.L"));
    assert!(
        hips[29].distance(seat) < 0.03 && hand[0].distance(hand[29]) > 0.05,
        "{hips:?} {hand:?}"
    );
}

#[test]
fn a_script_goes_on_at_a_clips_event_and_a_costume_is_part_of_the_proof() {
    let game = Fixture::of("troupe");
    let report = |game: &Fixture| run(footlight(["solve"]).arg(game.game())).stdout;
    assert!(report(&game).contains("proven"));
    game.edit("story.py", "    player.wear(\"uniform\")\n", "");
    assert!(report(&game).contains("unwinnable"));

    game.script("@on.look('post')\nasync def salute():\n    await player.play('Salute', until='highest')\n    player.express('glad')");
    let face = |seconds: f32| {
        game.state_after(&format!("look post &; wait {seconds} &"))["actors"]["tall"]["expression"]
            .clone()
    };
    assert_eq!([face(0.9), face(1.1)], [Json::Null, json!("glad")]);
    game.edit("story.py", "highest", "higest");
    game.play("look post").fails(&["story.py:4", "did you mean `highest`"]);
}

#[test]
fn someone_steps_aside_from_where_another_is_going() {
    let actors = &Fixture::of("troupe").state_after("walk corner; wait 2")["actors"];
    let [tall, short] = ["tall", "short"].map(|name| vector(&actors[name]["position"]));
    assert!(tall.distance(Vec3::NEG_X) < 0.01 && tall.distance(short) > 0.8, "{tall} {short}");
}

#[test]
fn check_names_stray_joints_a_missing_walk_and_a_wrong_costume() {
    let game = Fixture::of("troupe");
    game.edit("gestures.gltf", "mixamorig:LeftForeArm", "Elbow").edit(
        "story.py",
        "wear(\"uniform\")",
        "wear(\"unifrom\")",
    );
    game.edit(
        "cast.toml",
        "\"short.gltf\"\nanimations = [\"Walking.gltf\", ",
        "\"short.gltf\"\nanimations = [",
    );
    let check = || {
        let outcome = run(footlight(["check"]).arg(game.game()));
        outcome.stdout + &outcome.stderr
    };
    let told = check();
    for piece in ["match none of `tall`: `Elbow`", "`short` has no walk", "did you mean `uniform`"]
    {
        assert!(told.contains(piece), "no `{piece}` in {told}");
    }
    game.edit("cast.toml", "[tall]\n", "[tall]\njoints.Elbow = \"forearm.L\"\n");
    assert!(!check().contains("none of `tall`"));
}

#[test]
fn lips_take_shapes_from_the_text_or_from_rhubarb_and_eyes_blink() {
    let game = Fixture::of("troupe");
    let mut set = read_json(&game.game().join("scenes/stage/set.gltf"));
    let camera = set["nodes"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .find(|node| node["name"] == "main")
        .unwrap();
    (camera["translation"], camera["rotation"]) =
        (json!([-3.1, 1.76, 1.0]), json!([0.0, 0.70710677, 0.0, 0.70710677]));
    game.write("scenes/stage/set.gltf", set.to_string());
    // The width and height of what is dark in the lower half of the face.
    let face = |lines: &str| {
        game.play(&format!("ui off; {lines}; screenshot a.png")).passes();
        let picture = game.picture("a.png");
        let dark = picture.enumerate_pixels().filter(|(x, y, pixel)| {
            (220..420).contains(x) && (180..300).contains(y) && pixel[0] < 70
        });
        let mouth: Vec<_> = dark.map(|(x, y, _)| [x, y]).collect();
        let span = |axis: usize| {
            mouth.iter().map(|at| at[axis]).max().unwrap()
                - mouth.iter().map(|at| at[axis]).min().unwrap()
        };
        (span(0), span(1))
    };
    let saying = |text: &str| {
        game.script(&format!("@on.timer('t')\nasync def speak():\n    await player.say('{text}', id='L')\n@on.enter('stage')\nasync def begin():\n    game.start_timer('t', 99)"));
        face("fire t &; ticks 20 &")
    };
    let (rest, wide, round) = (face("settle"), saying("aaaaaaaaaaaa"), saying("uuuuuuuuuuuu"));
    assert!(wide.1 > 3 * rest.1 && 2 * round.0 < rest.0, "{rest:?} {wide:?} {round:?}");

    game.write(
        "voice/en/L.ogg",
        std::fs::read(crate::kit::project("tests/games/tour/voice/en/HELLO.ogg")).unwrap(),
    );
    assert!(saying("aaaaaaaaaaaa").1 > 3 * rest.1);
    game.write("voice/en/L.tsv", "0.00\tF\n2.0\tX\n");
    assert_eq!(saying("aaaaaaaaaaaa").0, round.0);

    let shots: Vec<_> = (0..60).map(|n| format!("ticks 4 &; screenshot {n}.png")).collect();
    game.play(&format!("ui off; {}", shots.join("; "))).passes();
    let eyes = |n| {
        let picture = game.picture(&format!("{n}.png"));
        (60..180).filter(|&y| picture.get_pixel(320, y)[0] < 70).count()
    };
    let blinks = (0..60).filter(|&n| 2 * eyes(n) < eyes(0)).count();
    assert!((1..8).contains(&blinks), "{blinks}");
}
