//! The player's screens and options, and play without a mouse.

use std::path::Path;

use serde_json::{Value as Json, json};

use crate::kit::{Fixture, footlight, read_json, run, said, shared, vector};

pub fn texts(state: &Json) -> Vec<&str> {
    state["interface"]["texts"]
        .as_array()
        .unwrap()
        .iter()
        .map(|text| text["text"].as_str().unwrap())
        .collect()
}

/// A click in the middle of a text that is on screen.
#[track_caller]
fn click_on(state: &Json, wanted: &str) -> String {
    let found =
        state["interface"]["texts"].as_array().unwrap().iter().find(|text| text["text"] == wanted);
    let text = found.unwrap_or_else(|| panic!("no `{wanted}` in {:?}", texts(state)));
    let middle = |axis: usize| {
        text["at"][axis].as_f64().unwrap() + text["size"][axis].as_f64().unwrap() / 2.0
    };
    format!("click {} {}", middle(0), middle(1))
}

/// Plays the courtyard by pressing `next` until each thing has the focus, as a player would.
fn finish_courtyard(game: &Path, [next, confirm, look, inventory]: [&str; 4]) {
    let (folder, mut lines) =
        (tempfile::tempdir().unwrap(), vec!["open title".to_owned(), confirm.to_owned()]);
    let play = |lines: &[String]| {
        std::fs::write(folder.path().join("a.play"), lines.join("\n") + "\nstate end.json")
            .unwrap();
        run(footlight([Path::new("test"), game, &folder.path().join("a.play")])
            .arg("--out")
            .arg(folder.path()))
        .passes();
        read_json(&folder.path().join("end.json"))
    };
    for (name, press) in [
        ("Well", look),
        ("Door", confirm),
        ("Brass key", confirm),
        ("", confirm),
        ("Door", confirm),
        ("Door", confirm),
    ] {
        if name.is_empty() {
            lines.push(inventory.into());
        } else {
            play(
                &[
                    lines.clone(),
                    (0..5).flat_map(|count| [format!("state {count}.json"), next.into()]).collect(),
                ]
                .concat(),
            );
            let has_focus = |count: &usize| {
                read_json(&folder.path().join(format!("{count}.json")))["interface"]["focus"]
                    == name
            };
            lines.extend(vec![next.to_owned(); (0..5).find(has_focus).expect(name)]);
        }
        lines.push(press.into());
    }
    let state = play(&lines);
    assert_eq!(state["ending"], "out");
    assert_eq!(said(&state)[..2], ["A wishing well, with a lid on it.", "Locked."]);
    lines.extend([next, confirm].map(str::to_owned));
    assert!(texts(&play(&lines)).contains(&"Nothing is saved yet."));
}

#[test]
fn the_courtyard_is_finished_with_keys_only() {
    finish_courtyard(&shared!("games/courtyard"), ["key Tab", "key Enter", "key L", "key I"]);
}

#[test]
fn the_courtyard_is_finished_with_a_gamepad_only() {
    finish_courtyard(
        &shared!("games/courtyard"),
        ["pad right-shoulder", "pad south", "pad west", "pad north"],
    );
}

#[test]
fn stick_and_keys_walk_across_the_screen_and_stop_when_let_go() {
    let game = Fixture::scripted("");
    let place = |lines: &str| {
        vector(&game.state_after(&format!("place ann west; {lines}"))["actors"]["ann"]["position"])
    };
    let start = place("wait 0");
    for (lines, way) in [
        ("stick 0.6 0 &; wait 1 &; stick 0 0; wait 2", glam::Vec3::X),
        ("hold Right &; wait 1 &; release Right; wait 2", glam::Vec3::X),
        ("hold Up &; wait 1 &; key Esc; release Up; key Esc &; wait 2", glam::Vec3::NEG_Z),
    ] {
        let moved = place(lines) - start;
        assert!(
            moved.normalize().dot(way) > 0.95 && (0.6..1.6).contains(&moved.length()),
            "{lines}: {moved}"
        );
    }
    assert!((place("key Right") - start).abs_diff_eq(glam::Vec3::X * 0.7, 0.02));
}

#[test]
fn the_mouse_alone_reaches_the_menus_and_asks_before_replacing_a_save() {
    let (game, mut lines) = (Fixture::scripted(""), "save 2; click 625 15".to_owned());
    for text in ["Options", "Display", "High contrast", "Back", "Save", "Slot 2"] {
        lines = format!("{lines}; {}", click_on(&game.state_after(&lines), text));
    }
    let state = game.state_after(&lines);
    assert_eq!(state["interface"]["options"]["high_contrast"], true);
    let again = click_on(&state, "Choose again to replace it");
    assert_eq!(texts(&game.state_after(&format!("{lines}; {again}")))[0], "Saved.");
}

#[test]
fn long_lists_scroll_to_the_focus_and_items_combine_by_key() {
    let game = Fixture::scripted(
        "
@on.enter('yard')
async def fill():
    for n in range(30):
        game.inventory.add(f'i{n}')
@on.use('i29', item='i0')
async def combine():
    await player.say(await game.choose([f'Option {n}' for n in range(20)]))",
    );
    game.write("items.toml", (0..30).map(|number| format!("[i{number}]\n")).collect::<String>());
    let lines = format!("key I; key Enter; {}", "key Tab; ".repeat(29));
    let state = game.state_after(&format!("{lines}wait 0"));
    assert!(
        texts(&state).contains(&"I29")
            && texts(&state).contains(&"Use I0 on I29")
            && !texts(&state).contains(&"I1")
    );
    let state = game.state_after(&format!("{lines}key Enter; key Up; key Up"));
    assert!(
        texts(&state).contains(&"Option 18") && !texts(&state).contains(&"Option 0"),
        "{:?}",
        texts(&state)
    );
    assert_eq!(
        said(&game.state_after(&format!("{lines}key Enter; key Up; key Up; key Enter"))),
        ["Option 18"]
    );
}

#[test]
fn a_key_is_bound_in_the_menu_and_swaps_with_the_one_that_had_it() {
    let game = Fixture::scripted("@on.look()\nasync def look():\n    await player.say('Seen.')");
    let state = game
        .state_after("open keys; key Down; key Down; key Enter; key Tab; key Esc; key L; key Tab");
    assert_eq!(state["interface"]["options"]["keys"], json!({ "look": "Tab", "next": "L" }));
    assert_eq!(said(&state), ["Seen."]);
}

#[test]
fn text_speed_and_subtitles_change_how_lines_are_shown() {
    let game = Fixture::scripted(
        "@on.look('gate')\nasync def a():\n    await player.say('Hi.')\n@on.look('lever')\nasync def b():\n    await player.say('Hello.', id='HELLO')",
    );
    let shown = |lines: &str| texts(&game.state_after(lines)).len();
    assert_eq!(
        [shown("look gate &; wait 2 &"), shown("option text_speed 50; look gate &; wait 2 &")],
        [0, 1]
    );
    assert_eq!(
        ["lever", "gate"]
            .map(|target| shown(&format!("option subtitles false; look {target} &; wait 0.5 &"))),
        [0, 1]
    );
    game.play("option text_size 9000").fails(&["`text_size` cannot be 9000"]);
}

#[test]
fn a_double_click_on_an_exit_leaves_at_once() {
    let game = Fixture::scripted("@on.use('gate')\nasync def out():\n    await game.go('street')");
    game.edit("scenes/yard/scene.toml", "shot = \"high\"", "shot = \"main\"");
    let scene = |click: &str| {
        game.state_after(&format!("place ann mat; {click} 150 100 &; wait 1 &"))["scene"].clone()
    };
    assert_eq!([scene("click"), scene("double-click")], ["yard", "street"]);
    game.script(
        "@on.use('gate')\nasync def out():\n    await game.go('street')\n@on.step_off()\nasync def trap():\n    pass",
    );
    assert_eq!(scene("double-click"), "yard");
}

#[test]
fn lines_names_and_menus_are_read_aloud_once() {
    let game = Fixture::scripted(
        "@on.look()\nasync def a():\n    await player.say('Hi.')\n    await player.say('Hi.')\n    await player.say('Hello.', id='HELLO')",
    );
    let state =
        game.state_after("key V; hover 150 100; wait 1; hover 5 300; look gate; key Esc; key Down");
    assert_eq!(
        state["read_aloud"],
        json!(["Gate", "Ann: Hi.", "Ann: Hi.", "Paused\nResume", "Save"])
    );
}

#[test]
fn films_have_subtitles_in_the_language() {
    let game =
        Fixture::scripted("@on.look('gate')\nasync def a():\n    await game.video('film.ogv')");
    game.write("film.srt", "\u{feff}1\r\n00:00:00,200 --> 00:00:00,500\r\n<i>Boo.</i>\r\n");
    game.write("film.de.vtt", "WEBVTT\n\n00:00.200 --> 00:00.500\nBuh.\n")
        .write("locale/de.po", "");
    game.write("locale/fr.po", "msgid \"Boo.\"\nmsgstr \"Bouh.\"");
    for (language, seconds, wanted) in [
        ("en", 0.1, ""),
        ("en", 0.35, "Boo."),
        ("fr", 0.35, "Bouh."),
        ("de", 0.35, "Buh."),
        ("de", 0.6, ""),
    ] {
        assert_eq!(
            texts(&game.state_after(&format!(
                "option text_language {language}; look gate &; wait {seconds} &"
            )))
            .concat(),
            wanted
        );
    }
}

#[test]
fn a_theme_changes_colours_panels_and_cursors() {
    let game = Fixture::scripted("");
    for (file, color) in
        [("panel.png", [0, 90, 0]), ("cursor.png", [255, 0, 255]), ("title.png", [0, 0, 200])]
    {
        image::RgbImage::from_pixel(12, 12, color.into()).save(game.game().join(file)).unwrap();
    }
    let theme = "colors.accent = '#ff0000'\npanels.image = 'panel.png'\ncursors.walk = { image = 'cursor.png', point = [0, 0] }\ntitle.background = 'title.png'";
    game.write("theme.toml", theme)
        .play("open title; screenshot title.png; open sound; hover 5 5; screenshot a.png")
        .passes();
    let picture = game.picture("a.png");
    assert_eq!(
        [picture.get_pixel(320, 290).0, picture.get_pixel(15, 15).0],
        [[0, 90, 0], [255, 0, 255]]
    );
    assert!(picture.pixels().filter(|pixel| pixel.0 == [255, 0, 0]).count() > 500);
    assert_eq!(game.picture("title.png").get_pixel(600, 180).0, [0, 0, 200]);
    game.write("theme.toml", "[fonts]\ntext = 'panel.png'")
        .play("wait 0")
        .fails(&["panel.png: this is no font"]);
}

/// Every screen, with every text of the game several times its usual length. `KEEP_PICTURES` keeps
/// screenshots.
fn no_text_is_clipped_or_overlaps(language: &str, words: &str) {
    let game = Fixture::of("cuts");
    let (name, line) = (words.chars().take(26).collect::<String>(), words.repeat(2));
    let script = "
@on.use('gate')
async def ask():
    await game.choose([LINE, NAME, LINE + '!', NAME + '!', LINE + '?', NAME + '?', LINE + '.'])
@on.look('gate')
async def speak():
    await game.together(player.say(LINE), actor('bob').say(LINE * 3))
@on.look('bob')
async def call():
    game.inventory.add('thing')
    game.start_cutscene('CALL')
@on.use('bob')
async def chat():
    await game.cutscene('CHAT')
@on.look('lever')
async def end():
    await game.begin_chapter('two')
    game.end('out')";
    game.script(&format!("NAME, LINE = {name:?}, {line:?}{script}")).write("items.toml", "[thing]");
    game.write(
        "credits.toml",
        format!("[[sections]]\nheading = {name:?}\nlines = [{line:?}, {name:?}]"),
    );
    let chapters = format!("\n[chapters.one]\n[chapters.two]\ntitle = {words:?}\n");
    let settings = game
        .read("game.toml")
        .lines()
        .filter(|row| !row.starts_with("size") && !row.starts_with("languages"))
        .collect::<Vec<_>>()
        .join("\n");
    game.write("game.toml", format!("size = [640, 360]\n{settings}{chapters}"));
    run(footlight(["locale"]).arg(game.game()).arg(language)).passes();
    let file = format!("locale/{language}.po");
    let translate = |entry: &str| match entry {
        _ if entry.contains("msgctxt \"menu\"")
            || entry.starts_with("msgid \"\"")
            || entry.contains("story.py") =>
        {
            entry.to_owned()
        }
        _ => entry.replace(
            "msgstr \"\"",
            &format!("msgstr {:?}", if entry.contains("msgctxt \"name\"") { &name } else { &line }),
        ),
    };
    game.write(
        &file,
        game.read(&file).split("\n\n").map(translate).collect::<Vec<_>>().join("\n\n"),
    );

    let screens = [
        ("speech", "look gate &; wait 0.5 &"),
        ("dialog", "settle; use gate"),
        ("labels", "choose 1; look bob; key Space; key I"),
        ("pause", "key Space; settle; save 1; save quick; key Esc"),
        ("save", "open save; key Enter"),
        ("load", "open load"),
        ("sound", "open sound"),
        ("text", "open text"),
        ("display", "open display"),
        ("keys", "open keys; key Down; key Enter"),
        ("log", "open log"),
        ("credits", "open credits"),
        ("hint", "open hint; key Enter; key Enter"),
        ("bubble", "load 1; use bob &; wait 5 &"),
        ("card", "load 1; look lever &; wait 1.5 &"),
        ("ending", "settle"),
        ("title", "open title"),
    ];
    let keeps = std::env::var_os("KEEP_PICTURES").map(std::path::PathBuf::from);
    for (size, options) in [
        ([1280, 720], "text_size 100"),
        ([1280, 720], "text_size 150; option high_contrast true"),
        ([3840, 2160], "text_size 100"),
    ] {
        game.write("game.toml", format!("size = {size:?}\n{settings}{chapters}"));
        let look = |(name, lines): &(&str, &str)| {
            format!(
                "{lines}; state {name}.json{}",
                if keeps.is_some() { format!("; screenshot {name}.png") } else { String::new() }
            )
        };
        let lines = screens.iter().map(look).collect::<Vec<_>>().join("; ");
        let outcome =
            run(game.command(&format!("option {options}; {lines}")).args(["--lang", language]))
                .passes();
        assert!(!outcome.stderr.contains("glyph"), "{}", outcome.stderr);
        for (name, _) in screens {
            let state = read_json(&game.out(&format!("{name}.json")));
            let corner = |text: &Json, far: f64| {
                [0, 1].map(|axis| {
                    text["at"][axis].as_f64().unwrap() + far * text["size"][axis].as_f64().unwrap()
                })
            };
            let all = state["interface"]["texts"].as_array().unwrap();
            assert!(!all.is_empty(), "{name} shows nothing");
            for (index, text) in all.iter().enumerate() {
                let (near, far) = (corner(text, 0.0), corner(text, 1.0));
                assert!(
                    (0..2).all(|axis| near[axis] >= 0.0 && far[axis] <= size[axis].into()),
                    "{name} at {size:?}, {options}: {text} is clipped"
                );
                // A picture of text has two blank pixels all round.
                let overlaps = |other: &&Json| {
                    (0..2).all(|axis| {
                        corner(other, 0.0)[axis] + 2.0 < far[axis]
                            && near[axis] + 2.0 < corner(other, 1.0)[axis]
                    })
                };
                assert_eq!(
                    all[..index].iter().find(overlaps),
                    None,
                    "{name} at {size:?}, {options}: {text} overlaps"
                );
            }
            if let Some(folder) = &keeps {
                std::fs::copy(
                    game.out(&format!("{name}.png")),
                    folder.join(format!("{language}-{}-{}-{name}.png", size[1], &options[10..13])),
                )
                .unwrap();
            }
        }
    }
}

#[test]
fn every_screen_holds_arabic() {
    no_text_is_clipped_or_overlaps(
        "ar",
        "أشعل حارس المنارة المصباح رقم 12 في ميناء Dover قبل أن يحل الظلام. ",
    );
}

#[test]
fn every_screen_holds_japanese() {
    no_text_is_clipped_or_overlaps(
        "ja",
        "灯台守は、日が暮れる前に「十二番目」のランプに火をともしました。",
    );
}

#[test]
fn every_screen_holds_german() {
    no_text_is_clipped_or_overlaps(
        "de",
        "Leuchtturmwärterausbildungsverordnung: Zünde die größte Lampe früh an. ",
    );
}
