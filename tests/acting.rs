//! Pictures of mouths, looks and the notebook. With KEEP_PICTURES=DIR they are kept there, to be
//! looked at.

use glam::Vec3Swizzles;
use image::RgbImage;

use crate::kit::{Fixture, read_json, run, shared, vector};

fn pictures<const N: usize>(game: &Fixture, names: [&str; N]) -> [RgbImage; N] {
    names.map(|name| {
        let picture = game.picture(&format!("{name}.png"));
        if let Some(folder) = std::env::var_os("KEEP_PICTURES") {
            picture.save(std::path::Path::new(&folder).join(format!("{name}.png"))).unwrap();
        }
        picture
    })
}

fn differing(a: &RgbImage, b: &RgbImage) -> Vec<(u32, u32)> {
    a.enumerate_pixels()
        .filter(|(x, y, pixel)| (0..3).any(|i| pixel[i].abs_diff(b.get_pixel(*x, *y)[i]) > 24))
        .map(|(x, y, _)| (x, y))
        .collect()
}

/// The sample, with a third actor and with one cutscene that looking at the gull plays.
fn sample_with(cutscene: &str) -> Fixture {
    let game = Fixture::sample();
    let role = |name: &str, code: &str, model: &str| {
        format!("[{name}]\ncode = '{code}'\nmodel = 'characters/{model}.glb'\n")
    };
    game.write(
        "cast.toml",
        [role("wren", "W", "wren"), role("ferryman", "F", "ferryman"), role("twin", "T", "wren")]
            .concat(),
    );
    for entry in ["cutscenes", "dialogs", "interface", "notebook", "locale", "scenes"]
        .iter()
        .flat_map(|name| game.game().join(name).read_dir())
        .flatten()
    {
        let path = entry.unwrap().path();
        if !path.ends_with("quay") {
            std::fs::remove_file(&path).or_else(|_| std::fs::remove_dir_all(&path)).unwrap();
        }
    }
    game.write("theme.toml", "");
    game.write(
        "game.toml",
        "id = 'quay'\nplayer = 'wren'\nstart = { scene = 'quay', mark = 'start' }",
    );
    game.write("scenes/quay/script.py", "")
        .script("@on.look('gull')\nasync def look():\n    await game.cutscene('A')")
        .write("cutscenes/A.toml", cutscene);
    game
}

#[test]
fn the_jaw_follows_the_voice_or_else_the_text() {
    let game = sample_with(
        "kind = 'quest'\nplace.wren = 'start'\n[[lines]]\nid = 'A_W_L1'\ntext = 'TEXT'\n[[timelines]]\ncamera = [{ center = [720, 640], zoom = 4 }]",
    );
    let shoot = |name: &str| {
        game.play(&format!("ui off; look gull &; wait 1.3 &; screenshot {name}.png")).passes()
    };
    game.edit("cutscenes/A.toml", "TEXT", &"a".repeat(20));
    shoot("mouth_open");
    game.edit("cutscenes/A.toml", &"a".repeat(20), &"m".repeat(20));
    shoot("mouth_shut");
    game.write("voice/en/A_W_L1.wav", "");
    run(std::process::Command::new("ffmpeg")
        .args(["-y", "-f", "lavfi", "-i", "sine=d=1.2"])
        .arg(game.game().join("voice/en/A_W_L1.wav")))
    .passes();
    shoot("mouth_voiced");
    let [open, shut, voiced] = pictures(&game, ["mouth_open", "mouth_shut", "mouth_voiced"]);
    let moved = differing(&open, &shut);
    assert!(
        moved.len() > 300
            && moved
                .iter()
                .all(|&(x, y)| x.abs_diff(moved[0].0) < 200 && y.abs_diff(moved[0].1) < 200),
        "only the mouth moves"
    );
    assert!(differing(&open, &voiced).len() < moved.len() / 10);
}

#[test]
fn a_morph_target_can_be_the_mouth() {
    let (cube, game) = (shared!("data/gltf/AnimatedMorphCube"), Fixture::of("cuts"));
    for file in ["AnimatedMorphCube.gltf", "AnimatedMorphCube.bin"] {
        game.write(file, std::fs::read(cube.join(file)).unwrap());
    }
    game.edit(
        "cast.toml",
        "\"ANN\"\nmodel = \"figure.gltf\"",
        "\"ANN\"\nmodel = 'AnimatedMorphCube.gltf'\nmouth = '0'",
    );
    game.script("@on.enter()\nasync def enter():\n    game.start_timer('a', 1)\n@on.timer('a')\nasync def speak():\n    await player.say('a' * 20 + ' ' * 20)");
    game.play("ui off; screenshot a.png; fire a &; wait 0.8 &; screenshot b.png; wait 1.2 &; screenshot c.png")
        .passes();
    let [still, open, shut] = ["a.png", "b.png", "c.png"].map(|name| game.picture(name));
    assert!(differing(&still, &open).len() > 500 && still == shut);
}

#[test]
fn three_actors_look_at_the_speaker_who_looks_at_the_addressee() {
    let line = |id: &str, more: &str| {
        format!("[[lines]]\nid = 'A_{id}'\ntext = '{}'\n{more}\n", "Mmm. ".repeat(8))
    };
    let lines = [
        line("F_L1", "to = 'twin'"),
        line("W_L2", ""),
        line("W_L3", "look = { ferryman = 'lighthouse' }"),
    ]
    .concat();
    let game = sample_with(&format!(
        "kind = 'quest'\nplace = {{ wren = 'start', twin = 'ramp', ferryman = 'ferryman' }}\n{lines}"
    ));
    let moments = ["looks_ferryman_to_twin", "looks_wren_to_ferryman", "looks_overridden"];
    game.play(&format!(
        "look gull &; wait 0.4 &; {}",
        moments
            .map(|name| format!("wait 3.1 &; screenshot {name}.png; state {name}.json"))
            .join("; ")
    ))
    .passes();
    let [_, second, third] = pictures(&game, moments);
    // A head turns up to 1.05 radians, so the body must be within that of the target.
    let off = |moment: usize, who: &str, whom: &str| {
        let actors = &read_json(&game.out(&format!("{}.json", moments[moment])))["actors"];
        vector(&actors[who]["facing"])
            .xz()
            .angle_to((vector(&actors[whom]["position"]) - vector(&actors[who]["position"])).xz())
            .abs()
    };
    for (moment, who, whom) in [
        (0, "wren", "ferryman"),
        (0, "twin", "ferryman"),
        (0, "ferryman", "twin"),
        (1, "twin", "wren"),
        (1, "ferryman", "wren"),
    ] {
        assert!(off(moment, who, whom) <= 1.05, "{who} and {whom} at {moment}");
    }
    assert!(off(2, "ferryman", "wren") > 1.05 && differing(&second, &third).len() > 5000);
}

#[test]
fn a_head_turns_alone_for_plain_lines_and_comes_back() {
    let game = Fixture::of("cuts");
    game.script("@on.enter()\nasync def enter():\n    actor('bob').place('lever')\n    player.place('bank')\n@on.timer('a')\nasync def speak():\n    await player.say('Hello there, Bob.')\n    await actor('bob').say('Hello.')\n@on.look('bob')\nasync def look():\n    game.start_timer('a', 9)");
    game.play("look bob; ui off; screenshot a.png; state a.json; fire a &; wait 2.8 &; screenshot b.png; state b.json; settle; wait 2; screenshot c.png").passes();
    let [before, during, after] = ["a.png", "b.png", "c.png"].map(|name| game.picture(name));
    assert_eq!(
        read_json(&game.out("a.json"))["actors"]["bob"],
        read_json(&game.out("b.json"))["actors"]["bob"],
        "his body stays"
    );
    assert!(differing(&before, &during).len() > 10 && before == after);
}

fn orange(picture: &RgbImage) -> Vec<u32> {
    picture
        .enumerate_pixels()
        .filter(|(.., pixel)| pixel[0] > 180 && pixel[2] < 70)
        .map(|(_, y, _)| y)
        .collect()
}

#[test]
fn a_page_is_revealed_through_its_mask_and_turns() {
    let game = Fixture::of("cuts");
    game.edit("game.toml", "640, 360", "1280, 720");
    // The book opens in 110 ticks, and each line lasts 107.
    game.play("look chest &; ticks 70 &; screenshot book_opening.png; ticks 93 &; screenshot page_half.png; ticks 54 &; screenshot page_whole.png; ticks 50 &; screenshot page_turning.png; ticks 56 &; screenshot page_turned.png").passes();
    let [_, half, whole, turning, turned] =
        pictures(&game, ["book_opening", "page_half", "page_whole", "page_turning", "page_turned"]);
    let (top, all) = (orange(&half), orange(&whole));
    assert!(
        (0.4..0.6).contains(&(top.len() as f32 / all.len() as f32)) && top[0] == all[0],
        "the upper half of the disc"
    );
    let ink = |picture: &RgbImage, rows: std::ops::Range<u32>| {
        picture
            .enumerate_pixels()
            .filter(|(x, y, pixel)| (250..620).contains(x) && rows.contains(y) && pixel[0] < 120)
            .count()
    };
    assert!(
        ink(&half, 240..280) == ink(&whole, 240..280)
            && ink(&half, 345..380) == 0
            && ink(&whole, 345..380) > 200,
        "the first row of four is written, the last not"
    );
    assert!(
        orange(&turned).is_empty()
            && differing(&turning, &whole).len() > 20_000
            && differing(&turning, &turned).len() > 20_000
    );
}

#[test]
fn a_poem_with_no_pages_writes_itself_and_a_long_book_keeps_few_pages_on_the_gpu() {
    let game = Fixture::of("cuts");
    let lines: String = (1..=120)
        .map(|number| {
            format!("[[lines]]\nid = 'POEM_ANN_L{number}'\ntext = 'Line {number} of thirty pages, in a steady hand'\n")
        })
        .collect();
    game.write("cutscenes/POEM.toml", format!("kind = 'poem'\n{lines}")).edit(
        "game.toml",
        "640, 360",
        "1280, 720",
    );
    let spread = |index| {
        format!(
            "{}ticks 60 &; screenshot default_book.png; click 5 5 &; ticks 35 &; screenshot a.png; state {index}.json; ticks 36 &",
            "click 5 5 &; ".repeat(7)
        )
    };
    game.play(&format!(
        "look chest &; ticks 111 &; {}; settle; screenshot a.png; state end.json",
        (0..15).map(spread).collect::<Vec<_>>().join("; ")
    ))
    .passes();
    pictures(&game, ["default_book"]);
    let held = |name: String| {
        read_json(&game.out(&format!("{name}.json")))["pages_held"].as_u64().unwrap()
    };
    // Four pages while one turns, and the two faces of the cover.
    assert!((0..14).all(|index| held(index.to_string()) == 6) && held("end".into()) == 0);
}

#[test]
fn bubbles_and_portraits_are_where_they_belong() {
    let game = sample_with(
        "kind = 'secondary'\n[[lines]]\nid = 'A_F_L1'\ntext = 'Fine evening for it, if it is a ferry that you want.'",
    );
    let shoot = |name: &str| {
        game.play(&format!(
            "look gull &; wait 1 &; ui off &; screenshot bare.png; ui on &; screenshot {name}.png"
        ))
        .passes()
    };
    let middle = |name: &str| {
        shoot(name);
        let [shown] = pictures(&game, [name]);
        let drawn = differing(&shown, &game.picture("bare.png"));
        drawn[drawn.len() / 2]
    };
    assert!(matches!(middle("bubble"), (1000..1600, 250..420)));
    game.edit("cutscenes/A.toml", "secondary", "walkie_talkie");
    assert!(matches!(middle("portrait"), (0..920, 0..240)));
}

#[test]
fn an_overheard_line_does_not_turn_the_player_round() {
    let text = "Mmm. ".repeat(12);
    let game =
        sample_with(&format!("kind = 'secondary'\n[[lines]]\nid = 'A_F_L1'\ntext = '{text}'"));
    game.script(
        "@on.look('gull')\nasync def look():\n    player.place('door')\n    game.start_cutscene('A')",
    );
    game.play("look gull &; wait 3 &; state heard.json").passes();
    let heard = read_json(&game.out("heard.json"));
    // The mark faces the door, and the ferryman is behind her.
    assert_eq!(heard["cutscene"], "A");
    assert!(vector(&heard["actors"]["wren"]["facing"]).z < -0.99, "{heard}");
}

#[test]
fn an_exit_that_has_scrolled_away_is_marked_at_the_edge() {
    let game = Fixture::sample();
    let walkthrough = game.read("playtests/walkthrough.play");
    let (to_landing, _) = walkthrough.split_once("expect scene landing").unwrap();
    game.play(&format!("{to_landing}key Space; ticks 20; state marked.json")).passes();
    let state = read_json(&game.out("marked.json"));
    let texts = state["interface"]["texts"].as_array().unwrap();
    let find = |name: &str| texts.iter().find(|text| text["text"] == name);
    assert!(find("Up to the lighthouse").unwrap()["at"][0].as_f64().unwrap() > 1400.0);
    assert!(find("Sign").is_none() && find("Net hut").is_some());
}
