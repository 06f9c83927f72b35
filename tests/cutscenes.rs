//! Cutscenes: priorities, endings, timelines and the radio.

use std::process::Command;

use serde_json::{Value as Json, json};

use crate::kit::{Fixture, read_json, run, said, vector};

fn logged(state: &Json) -> Vec<&str> {
    state["log"].as_array().unwrap().iter().filter_map(|line| line["line"].as_str()).collect()
}

/// Each kind's cutscene, the id of its last line, and its rank.
const KINDS: [(&str, &str, u8); 5] = [
    ("POEM", "POEM_ANN_L2", 4),
    ("QUEST", "QUEST_BOB_L3", 3),
    ("CALL", "CALL_ANN_L2", 2),
    ("THINK", "THINK_ANN_L2", 2),
    ("CHAT", "CHAT_ANN_L2", 1),
];

#[test]
fn all_25_pairs_of_kinds_stop_or_ignore_by_priority() {
    let game = Fixture::of("cuts");
    let untouched = game.state_after("look lever &; skip; skip; look gate &; skip; skip");
    for (first, first_last, first_rank) in KINDS {
        for (second, second_last, second_rank) in KINDS {
            // The second is a copy under another id, so that a kind can meet itself.
            game.write(
                "cutscenes/AGAIN.toml",
                game.read(&format!("cutscenes/{second}.toml")).replace(second, "AGAIN"),
            );
            game.script(&format!("@on.look('gate')\nasync def look():\n    game.start_cutscene('{first}')\n    await game.wait(1)\n    game.start_cutscene('AGAIN')"));
            let end =
                game.state_after("look gate &; wait 1.2 &; state met.json; settle; walk start");
            let (winner, heard) = if second_rank >= first_rank {
                ("AGAIN", second_last.replace(second, "AGAIN"))
            } else {
                (first, first_last.to_owned())
            };
            assert_eq!(
                read_json(&game.out("met.json"))["cutscene"],
                winner,
                "{first}, then {second}"
            );

            let lasts = [first_last.to_owned(), second_last.replace(second, "AGAIN")];
            let was_said = |id: &String| {
                end["said"].as_array().unwrap().iter().any(|line| line["line"] == **id)
            };
            assert!(
                lasts.iter().all(|id| logged(&end).contains(&id.as_str()) && was_said(id) == (*id == heard)),
                "{first}, then {second}"
            );
            assert_eq!(
                (&end["shot"], &end["actors"]["bob"]["position"]),
                (&untouched["shot"], &untouched["actors"]["bob"]["position"])
            );
        }
    }
}

#[test]
fn however_a_quest_ends_nothing_is_left_behind() {
    let game = Fixture::of("cuts");
    game.play("save clean; walk start; screenshot clean.png").passes();
    for (ending, quests) in [
        ("settle", 1),
        ("key Esc", 1),
        ("load clean", 0),
        ("click 5 5 &; click 5 5 &; click 5 5", 1),
    ] {
        let state = game.state_after(&format!("look crate &; wait 1 &; expect at ann gate; {ending}; walk start; wait 1; hover -99 -99; screenshot end.png"));
        assert_eq!(
            (&state["cutscene"], &state["variables"]["Story.quests"]),
            (&json!(null), &json!(quests)),
            "{ending}"
        );
        // A load puts its save's log in place of the first line.
        assert_eq!(
            logged(&state),
            ["QUEST_BOB_L1", "QUEST_ANN_L2", "QUEST_BOB_L3"][1 - quests..],
            "{ending}"
        );
        assert!(game.picture("end.png") == game.picture("clean.png"), "{ending}");
    }
}

#[test]
fn a_quest_puts_timers_and_routines_to_sleep_and_the_players_walk_resumes() {
    let game = Fixture::of("cuts");
    game.script(
        "
@routine('bob')
async def pace():
    await actor('bob').walk('gate')
@on.step('mat')
async def step():
    game.start_timer('bell', 2)
    game.start_cutscene('QUEST')",
    );
    game.play("place bob far; walk mat &; wait 1.6 &; state before.json; wait 5.5 &; expect cutscene QUEST; click 100 300 &; settle; expect at ann mat; state after.json").passes();
    let [before, after] = ["before.json", "after.json"].map(|file| read_json(&game.out(file)));
    assert_eq!(after["timers"], json!(["bell"]));
    assert!(vector(&after["actors"]["bob"]["position"]).x > 0.0 && before["cutscene"] == "QUEST");
}

#[test]
fn a_monologue_lets_the_player_walk_and_outlasts_clicks_a_say_and_a_save() {
    let game = Fixture::of("cuts");
    let state = game.state_after(
        "look gate; click 400 280; expect cutscene THINK; look bob &; wait 1 &; save one &",
    );
    assert!(vector(&state["actors"]["ann"]["position"]).x > 0.0 && said(&state).len() == 2);
    // The first line takes 5.4 s, and starts again after the remark.
    game.play("look gate; wait 4; look bob; wait 5; state a.json; wait 1; expect said \"Today, I think.\"").passes();
    assert_eq!(said(&read_json(&game.out("a.json"))).last(), Some(&"That is Bob."));
    game.play("look gate; wait 5.5; save two").passes();
    assert_eq!(
        said(&game.state_after("load two; expect cutscene THINK; settle")),
        ["Today, I think."]
    );
    game.play("load one; expect cutscene THINK; settle; expect said \"Today, I think.\"").passes();
}

#[test]
fn a_locked_line_and_a_camera_move_hold_the_player() {
    let game = Fixture::of("cuts");
    for (start, seconds) in [("talk bob", 1.9), ("look lever", 2.6)] {
        let path = game.trace(&format!("{start}; walk far &; wait {seconds} &"), "ann", 4, 15);
        assert!(path.iter().all(|at| *at == path[0]) && path[0].x < 3.0, "{start}: {path:?}");
        game.play(&format!("{start}; walk far; expect at ann far")).passes();
    }
}

fn record(game: &Fixture, file: &str, source: &str) {
    game.write(file, "");
    run(Command::new("ffmpeg")
        .args(["-y", "-f", "lavfi", "-i", source])
        .arg(game.game().join(file)))
    .passes();
}

#[test]
fn a_bound_timeline_stretches_with_the_language() {
    let game = Fixture::of("cuts");
    for (language, seconds) in [("en", 1.8), ("de", 5.8)] {
        for id in ["QUEST_BOB_L1", "QUEST_ANN_L2", "QUEST_BOB_L3"] {
            record(&game, &format!("voice/{language}/{id}.wav"), &format!("sine=d={seconds}"));
        }
    }
    let mut lengths = Vec::new();
    for language in ["en", "de"] {
        let looks: Vec<_> = (0..1200).map(|tick| format!("ticks 1 &; state {tick}.json")).collect();
        run(game
            .command(&format!("look crate &; {}", looks.join("; ")))
            .args(["--lang", language]))
        .passes();
        let states: Vec<_> =
            (0..1200).map(|tick| read_json(&game.out(&format!("{tick}.json")))).collect();
        let first = |holds: &dyn Fn(&Json) -> bool| states.iter().position(holds).unwrap() as f32;
        let [second, third] = [2, 3].map(|count| first(&|state| said(state).len() == count));
        let bob = |state: &Json| vector(&state["actors"]["bob"]["position"]).x;
        let (sets_off, arrives) =
            (first(&|state| bob(state) > -1.5) - 1.0, first(&|state| bob(state) == 1.0));
        let length = 2.0 * (third - second);
        assert!(
            (sets_off - second - length * 0.25).abs() <= 1.0
                && (arrives - second - length * 0.75).abs() <= 1.0,
            "{second} {sets_off} {arrives} {length}"
        );
        lengths.push(length);
    }
    assert_eq!(lengths, [240.0, 720.0]);
}

#[test]
fn a_timeline_plays_alone() {
    let game = Fixture::of("cuts");
    let timeline = "kind = 'quest'\n[[timelines]]\ncamera = [{ length = 1, zoom = 2, center = [160, 90] }]\nfades = [{ at = 2, length = 1, to = 1 }]";
    game.write("cutscenes/QUEST.toml", timeline);
    game.play("ui off; screenshot a.png; look crate &; wait 2.2 &; screenshot b.png; wait 1.55 &; screenshot c.png; settle; expect Story.quests 1").passes();
    let [plain, zoomed, dark] = ["a.png", "b.png", "c.png"].map(|name| game.picture(name));
    let is_alike =
        |x: u32, y: u32| zoomed.get_pixel(2 * x, 2 * y)[1].abs_diff(plain.get_pixel(x, y)[1]) < 12;
    assert!(
        (0..320)
            .flat_map(|x| (0..180).map(move |y| (x, y)))
            .filter(|&(x, y)| !is_alike(x, y))
            .count()
            < 1200
            && zoomed != plain
    );
    assert!(dark.pixels().all(|pixel| pixel.0 == [0; 3]));
}

#[test]
fn the_radio_takes_20_db_off_the_lows_and_highs() {
    let game = Fixture::of("cuts");
    record(&game, "voice/en/CALL_BASE_L1.wav", "anoisesrc=d=2:c=pink:a=0.5:seed=1");
    let levels = || {
        run(game.command("look lever; settle").arg("--audio").arg(game.out("a.wav"))).passes();
        ["sinc=lp=150", "sinc=hp=6000", "sinc=hp=800:lp=2000"].map(|band| {
            let filter = format!(
                "{band}:r=48000[band];[0][band]afir=gtype=none,astats=measure_perchannel=none"
            );
            let report = run(Command::new("ffmpeg").arg("-i").arg(game.out("a.wav")).args([
                "-filter_complex",
                &filter,
                "-f",
                "null",
                "-",
            ]))
            .passes()
            .stderr;
            report
                .split("RMS level dB: ")
                .nth(1)
                .unwrap()
                .lines()
                .next()
                .unwrap()
                .parse::<f32>()
                .unwrap()
        })
    };
    let radio = levels();
    game.edit("cutscenes/CALL.toml", "_TW", "");
    let plain = levels();
    println!("radio {radio:?} dB, plain {plain:?} dB");
    assert!(
        plain[0] - radio[0] >= 20.0
            && plain[1] - radio[1] >= 20.0
            && (plain[2] - radio[2]).abs() < 6.0
    );
}

#[test]
fn a_game_can_change_a_kind_and_add_its_own() {
    let game = Fixture::of("cuts");
    game.write("kinds.toml", "secondary.priority = 35\nflashback = { like = 'quest', fade = 0 }")
        .edit("cutscenes/QUEST.toml", "\"quest\"", "\"flashback\"");
    game.play("talk bob; look gate; expect cutscene CHAT; look crate &; expect at ann gate")
        .passes();
}

#[test]
fn mistakes_in_cutscenes_are_found_at_load_with_their_line() {
    for (file, old, new, message) in [
        (
            "cutscenes/CHAT.toml",
            "CHAT_BOB_L1",
            "CHAT_BOB_1",
            "CHAT.toml:4: `CHAT_BOB_1` is no id for a line here",
        ),
        (
            "cutscenes/CHAT.toml",
            "CHAT_BOB_L1",
            "TALK_BOB_L1",
            "CHAT.toml:4: `TALK_BOB_L1` is no id",
        ),
        (
            "cutscenes/CHAT.toml",
            "CHAT_BOB_L1",
            "CHAT_BOP_L1",
            "CHAT.toml:4: there is no actor in cast.toml with the code `BOP`; did you mean `BOB`?",
        ),
        (
            "cutscenes/CHAT.toml",
            "CHAT_ANN_L2",
            "CHAT_BOB_L1",
            "CHAT.toml:8: the line at cutscenes/CHAT.toml:4 has this id too",
        ),
        (
            "cutscenes/CHAT.toml",
            "secondary",
            "secondry",
            "CHAT.toml:1: there is no kind `secondry`",
        ),
        (
            "cutscenes/QUEST.toml",
            "\"quest\"",
            "\"monologue\"",
            "QUEST.toml:2: only a kind that stops play can place actors",
        ),
        ("cutscenes/QUEST.toml", "[2, 3]", "[1, 3]", "lines that follow one another"),
        ("cutscenes/QUEST.toml", "Crane", "Crain", "QUEST.toml:7: there is no clip `Crain`"),
        ("cutscenes/POEM.toml", "\"disc\"", "\"disk\"", "there is no layer `disk`"),
        ("cast.toml", "\"BASE\"", "\"BOB\"", "cast.toml:10: `bob` has this actor's code too"),
    ] {
        Fixture::of("cuts").edit(file, old, new).play("wait 0").fails(&[message]);
    }
    Fixture::of("cuts")
        .edit("story.py", "\"THINK\"", "\"THING\"")
        .play("look gate")
        .fails(&["story.py:10: there is no cutscene `THING`"]);
}

#[test]
fn the_id_finds_the_translation_which_sets_the_length() {
    let game = Fixture::of("cuts");
    let long = "Hé, voilà \\\"une\\\" phrase {0} %s qui est bien plus longue que sa source.";
    let entries = [
        "msgid \"\"\nmsgstr \"Language: fr\\n\"\n".to_owned(),
        format!(
            "#, fuzzy\n#~ msgid \"Gone\"\n#~ msgstr \"Parti\"\n\nmsgctxt \"CHAT_BOB_L1\"\nmsgid \"Older words.\"\nmsgstr \"\"\n\"{long}\""
        ),
        "#, fuzzy\nmsgctxt \"CHAT_ANN_L2\"\nmsgid \"For what?\"\nmsgstr \"Non.\"".to_owned(),
        "msgid \"That is Bob.\"\nmsgstr \"C'est Bob.\"\nmsgid \"Dawn\"\nmsgstr \"Aurore\""
            .to_owned(),
    ];
    game.write("locale/fr.po", entries.join("\n"));
    let play = |language: &str, lines: &str| run(game.command(lines).args(["--lang", language]));
    play(
        "fr",
        "talk bob; wait 4; state a.json; settle; look bob; state b.json; look chest &; wait 2 &; screenshot fr.png",
    )
    .passes();
    assert_eq!(said(&read_json(&game.out("a.json"))).len(), 1, "the source would be over by now");
    assert_eq!(
        said(&read_json(&game.out("b.json"))),
        [&long.replace('\\', ""), "For what?", "C'est Bob."]
    );
    play("en", "talk bob; settle; look bob; look chest &; wait 2 &; screenshot en.png").passes();
    let heading =
        |file| image::imageops::crop_imm(&game.picture(file), 130, 55, 170, 50).to_image();
    assert!(heading("fr.png") != heading("en.png"));
    game.write("locale/fr.po", "msgid \"a\"\nmsgstr \"é");
    play("fr", "wait 0").fails(&["locale/fr.po:2: this needs one text in double quotes"]);
}

#[test]
fn a_poems_camera_closes_in_on_the_book() {
    let game = Fixture::of("cuts");
    game.script("@on.look()\nasync def look():\n    await game.cutscene('P')");
    let paper = [1, 3].map(|zoom| {
        let timeline = format!(
            "[[timelines]]\nlength = 9\ncamera = [{{ center = [420, 180], zoom = {zoom} }}]"
        );
        game.write("cutscenes/P.toml", format!("kind = 'poem'\npage = 'dusk'\n{timeline}"));
        game.play("ui off; look gate &; wait 5 &; screenshot a.png &").passes();
        game.picture("a.png").pixels().filter(|pixel| pixel[1] > 150).count() as f32
            / (640.0 * 360.0)
    });
    assert!((0.3..0.7).contains(&paper[0]) && paper[1] > 0.95, "{paper:?}");
}

#[test]
fn a_speaker_never_turns_their_back_to_their_own_close_up() {
    let game = Fixture::of("cuts");
    game.script("@on.look()\nasync def look():\n    await game.cutscene('P')");
    // The gate is straight behind the start, and the camera looks along -Z.
    let facing = |zoom: u32, look: &str| {
        let line = format!("[[lines]]\nid = 'P_ANN_L1'\ntext = '{}'\n{look}", "Well. ".repeat(20));
        let start = "kind = 'quest'\nplace = { ann = 'start', bob = 'gate' }";
        game.write(
            "cutscenes/P.toml",
            format!("{start}\n{line}\n[[timelines]]\ncamera = [{{ zoom = {zoom} }}]"),
        );
        crate::kit::vector(&game.state_after("look crate &; wait 5 &")["actors"]["ann"]["facing"]).z
    };
    assert!(facing(1, "") < -0.3);
    assert!(facing(6, "") > 0.3);
    assert!(facing(6, "look = { ann = 'bob' }") < -0.3);
}

#[test]
fn a_page_that_cannot_be_read_is_the_only_error() {
    let game = Fixture::of("cuts");
    game.edit("notebook/sun.toml", "\"sun.png\",", "\"sun.png\"");
    let outcome = crate::kit::run(crate::kit::footlight(["check"]).arg(game.game()));
    assert_eq!(outcome.stdout.matches("error: ").count(), 1, "{}", outcome.stdout);
    outcome.finds(&["notebook/sun.toml:2:"]);
}
