//! The recording script, takes that follow their lines, the pseudo-language, and texts that do not fit.

use std::collections::BTreeMap;
use std::process::Command;

use crate::kit::{Fixture, Outcome, ffmpeg, footlight, run, said};

fn locale(game: &Fixture, arguments: &[&str]) -> Outcome {
    run(footlight(["locale"]).arg(game.game()).args(arguments)).passes()
}

fn warnings(game: &Fixture) -> String {
    let outcome = run(footlight(["check"]).arg(game.game())).passes();
    outcome.stdout + &outcome.stderr
}

/// Some columns of each row, parted by `|`.
fn rows(game: &Fixture, language: &str, columns: &[&str]) -> Vec<String> {
    let text = game.read(&format!("locale/{language}.csv"));
    let records =
        csv::Reader::from_reader(text.as_bytes()).into_deserialize::<BTreeMap<String, String>>();
    records
        .map(Result::unwrap)
        .map(|row| Vec::from_iter(columns.iter().map(|column| &*row[*column])).join("|"))
        .collect()
}

fn record(game: &Fixture, file: &str, seconds: f32) {
    game.write(file, "");
    ffmpeg(&format!("-f lavfi -i sine=d={seconds}"), &game.game().join(file));
}

/// Fills in the first empty translation after a text.
fn translate(game: &Fixture, language: &str, after: &str, text: &str) {
    let file = format!("locale/{language}.po");
    let mut catalogue = game.read(&file);
    let start = catalogue.find(after).unwrap() + after.len();
    catalogue.insert_str(start + catalogue[start..].find(" \"\"\n").unwrap() + 2, text);
    game.write(&file, catalogue);
}

#[test]
fn every_line_has_a_row_in_the_order_of_play() {
    let game = Fixture::of("cuts");
    for name in ["CALL", "CHAT", "POEM", "QUEST"] {
        std::fs::remove_file(game.game().join(format!("cutscenes/{name}.toml"))).unwrap();
    }
    game.write("cutscenes/THINK.toml", "kind = 'monologue'\nlines = [{ id = 'THINK_ANN_L1', text = 'Hm.', direction = 'slowly' }]")
        .write("data/chat.toml", "[[lines]]\nwho = 'bob'\ntext = 'From a table.'\ndirection = 'flatly'")
        .write("dialogs/a.yarn", "title: Later\n---\nBob: Second. #draft\n===\ntitle: First\n---\nFirst. // hushed\n<<jump Later>>\n===")
        .write("scenes/lane/script.py", "from footlight import *\n@on.enter()\nasync def enter():\n    await player.say('A lane.')")
        .script(
            "
@on.leave('yard')
async def leave():
    if first_time():
        await player.say('Either.')
    else:
        await player.say('Or.', direction='cross')
    await player.say('One coin.', plural='{count} coins.', count=2)
    await player.say('Hello, {who}.', who='Bob')
@on.enter('yard')
async def enter():
    await game.yarn('First')
    await game.cutscene('THINK')
    for line in data('chat')['lines']:
        await actor(line['who']).say(line['text'])",
        );
    locale(&game, &["en"]);
    assert_eq!(
        rows(&game, "en", &["scene", "speaker", "text", "line before", "direction", "status"]),
        [
            "yard|(narrator)|First.||hushed|missing",
            "yard|bob|Second.|||not ready: it is a draft",
            "yard|ann|Hm.||slowly|missing",
            "yard|bob|From a table.||flatly|missing",
            "yard|ann|Either.|||missing",
            "yard|ann|Or.||cross|missing",
            "yard|ann|One coin.|||missing",
            "yard|ann|{count} coins.|||missing",
            "yard|ann|Hello, {who}.|One coin.||not ready: `{who}` is filled in during play",
            "lane|ann|A lane.|||missing",
        ]
    );
    assert!(game.read("locale/en.po").contains("#: data/chat.toml:3\nmsgctxt"));
}

#[test]
fn each_plural_form_plays_its_own_take_by_the_rule_of_the_voices_language() {
    let script = "@on.look('gate')\nasync def look():\n    await player.say('A coin.', plural='{count} coins.', count=5, id='coins')";
    let game = Fixture::plain(script);
    locale(&game, &["pl"]);
    assert_eq!(rows(&game, "pl", &["id"]), ["coins", "coins.form2", "coins.form3"]);
    for (file, seconds) in [
        ("en/coins", 9.0),
        ("en/coins.form2", 3.0),
        ("pl/coins.form2", 9.0),
        ("pl/coins.form3", 6.0),
    ] {
        record(&game, &format!("voice/{file}.wav"), seconds);
    }
    for (language, seconds) in [("en", 3), ("pl", 6)] {
        let lines = format!(
            "option voice_language {language}; look gate &; wait {seconds} &; state a.json; wait 1.5 &"
        );
        assert!(!game.state_after(&lines)["interface"]["texts"].to_string().contains("coins"));
        assert!(
            std::fs::read_to_string(game.out("a.json")).unwrap().matches("5 coins.").count() > 2,
            "{language}"
        );
    }
}

#[test]
fn a_take_is_known_to_be_stale_or_stray_and_follows_its_line() {
    let game = Fixture::of("cuts");
    let write = |texts: &[&str]| {
        let lines = texts
            .iter()
            .zip(1..)
            .map(|(text, n)| format!("[[lines]]\nid = 'THINK_ANN_L{n}'\ntext = '{text}'\n"));
        game.write(
            "cutscenes/THINK.toml",
            format!("kind = 'monologue'\n{}", String::from_iter(lines)),
        );
    };
    let statuses = || {
        locale(&game, &["en"]);
        Vec::from_iter(
            rows(&game, "en", &["id", "status"])
                .into_iter()
                .filter_map(|row| Some(row.strip_prefix("THINK_ANN_")?.to_owned())),
        )
    };
    let take = |number: u32| format!("voice/en/THINK_ANN_L{number}.wav");
    write(&["-One.", "Two.", "Three."]);
    assert_eq!(statuses(), ["L1|missing", "L2|missing", "L3|missing"]);
    for number in 1..=3 {
        record(&game, &take(number), number as f32);
    }
    let second = std::fs::read(game.game().join(take(2))).unwrap();

    write(&["Two.", "-One.", "Three?"]);
    assert!(warnings(&game).contains("THINK_ANN_L3.wav was recorded for \"Three.\""));
    for _ in 0..2 {
        assert_eq!(
            statuses(),
            ["L1|recorded", "L2|recorded", "L3|recorded for other words: Three."]
        );
    }
    assert_eq!(std::fs::read(game.game().join(take(1))).unwrap(), second);
    record(&game, &take(3), 0.5);
    assert!(!warnings(&game).contains("was recorded for"));
    assert_eq!(statuses()[2], "L3|recorded");
    write(&["Two.", "-One."]);
    assert_eq!(statuses()[2], "L3|belongs to no line");
}

#[test]
fn no_line_of_yarn_inherits_anothers_take_or_translation() {
    let game =
        Fixture::plain("@on.look('gate')\nasync def look():\n    await game.yarn('Start')\n");
    let write = |body: &str| {
        let aside = "title: Aside\n---\nAnn: Aside. #line:aside\n===\n";
        game.write("dialogs/a.yarn", format!("title: Start\n---\n{body}\n===\n{aside}"));
        locale(&game, &["en"]);
        locale(&game, &["fr"]);
    };
    let last = "Left or right?\nAnn: Right.\n<<detour Aside>>\n";
    write(&format!("Tea?\nAnn: Right.\n{last}Ann: Tired. #line:tired"));
    assert_eq!(rows(&game, "en", &["text"])[3..], ["Right.", "Aside.", "Tired."]);
    let ids = rows(&game, "en", &["id"]);
    for (row, french) in [(1, "Bon."), (3, "A droite."), (5, "Fatiguée.")] {
        record(&game, &format!("voice/en/{}.wav", ids[row]), 0.5);
        translate(&game, "fr", &format!("msgctxt \"{}\"", ids[row]), french);
    }

    write(&format!("{last}Tired. #line:tired"));
    let statuses = rows(&game, "en", &["status"]);
    assert_eq!([&statuses[1], &statuses[3]], ["missing", "recorded for other words: ann: Tired."]);
    assert_eq!(rows(&game, "fr", &["text"])[1], "A droite.");
}

#[test]
fn a_translator_is_shown_what_a_translation_was_made_for() {
    let say = |lines: &str| format!("@on.look('gate')\nasync def look():\n    {lines}");
    let game = Fixture::of("cuts");
    game.script(&say("await player.say('Right.', id='a')"));
    locale(&game, &["fr"]);
    translate(&game, "fr", "msgid \"Right.\"", "À droite.");
    game.edit("locale/fr.po", "msgctxt \"a\"", "# As in a turning.\nmsgctxt \"a\"");
    game.script(&say(
        "await player.say('Right.', id='a')\n    await actor('bob').say('Right.', id='b')",
    ));
    locale(&game, &["fr"]);
    let catalogue = game.read("locale/fr.po");
    assert!(
        catalogue.contains("#, fuzzy\n#| msgctxt \"a\"\n#| msgid \"Right.\"\nmsgctxt \"b\""),
        "{catalogue}"
    );
    assert_eq!(catalogue.matches("As in a turning.").count(), 1);

    for text in ["Go right.", "Turn right."] {
        game.script(&say(&format!("await player.say('{text}', id='a')")));
        locale(&game, &["fr"]);
        assert!(
            game.read("locale/fr.po")
                .contains(&format!("#| msgid \"Right.\"\nmsgctxt \"a\"\nmsgid \"{text}\""))
        );
        run(Command::new("msgfmt")
            .args(["-c", "-o", "/dev/null"])
            .arg(game.game().join("locale/fr.po")))
        .passes();
    }
}

#[test]
fn written_ids_part_lines_with_the_same_words_and_keep_yarns_state() {
    let game = Fixture::of("talk");
    game.edit(
        "story.py",
        "    Story.coins = 3",
        "    await player.say('Oh.')\n    await player.say('Oh.')",
    );
    locale(&game, &["fr"]);
    translate(&game, "fr", "msgid \"Three coins to pass.\"", "Trois pièces.");
    let shared = rows(&game, "fr", &["id", "text"])
        .into_iter()
        .find_map(|row| Some(row.strip_suffix("|Oh.")?.to_owned()))
        .unwrap();
    record(&game, &format!("voice/en/{shared}.wav"), 1.0);
    game.play("choose 1; talk bob; choose 1; choose 1; save a").passes();

    locale(&game, &["fr", "--write-ids"]);
    assert!(game.read("story.py").contains(&format!("id=\"{shared}_2\"")));
    assert!(game.game().join(format!("voice/en/{shared}_2.wav")).exists());
    assert!(
        game.read("dialogs/toll.yarn")
            .lines()
            .any(|line| line.contains("pass. #line:") && line.ends_with(" // bored"))
    );
    game.edit("dialogs/toll.yarn", "How long have you stood here?", "Been here long?");
    let state = game.state_after("load a; option text_language fr");
    assert_eq!(state["menu"], serde_json::json!(["Goodbye."]));
    assert!(state["log"].to_string().contains("Trois pièces."));
}

#[test]
fn the_pseudo_language_leaves_plain_what_cannot_be_translated_and_is_never_offered() {
    let game = Fixture::plain(
        "@on.look('gate')\nasync def look():\n    await player.say('Take {n}.', n=2)\n    await player.say(f'Take {2}.')",
    );
    run(game.command("look gate").args(["--lang", "pseudo"]))
        .fails(&["footlight locale GAME pseudo"]);
    locale(&game, &["pseudo"]);
    run(game.command("look gate; state a.json").args(["--lang", "pseudo"])).passes();
    assert_eq!(said(&crate::kit::read_json(&game.out("a.json"))), ["[Ţáákéé 2. ~]", "Take 2."]);
    assert!(!warnings(&game).contains("pseudo"));
}

#[test]
fn check_names_each_text_that_does_not_fit_in_its_language() {
    let game = Fixture::plain(
        "
sign = Screen('sign')
@sign.view
def view():
    return ui.column(ui.text('Shut'), width=200, height=80)
@on.look('gate')
async def look():
    await player.say('Long.')
    await player.say('Short.')",
    );
    game.write("notebook/one.toml", "[layers.a]\n\npicture = [{ text = 'Verse', at = [80, 900] }]");
    locale(&game, &["de"]);
    for (source, words) in [("Shut", 9), ("Long.", 150), ("Short.", 12), ("Verse", 14)] {
        translate(
            &game,
            "de",
            &format!("msgid \"{source}\""),
            &format!("{source}{}", " und so".repeat(words)),
        );
    }
    let told = warnings(&game);
    let misfits = Vec::from_iter(told.lines().filter(|line| line.contains("does not fit")));
    assert_eq!(misfits.len(), 3, "{told}");
    for (line, start) in misfits.iter().zip([
        "one.toml:3: in `de`, \"Verse",
        "story.py:5: in `de`, \"Shut",
        "story.py:8: in `de`, \"Long.",
    ]) {
        assert!(line.contains(start), "{line}");
    }
}

#[test]
fn check_says_when_it_is_a_whole_screen_that_does_not_fit() {
    let game = Fixture::plain(
        "
tower = Screen('tower', scene='yard', at=(0, 0, 400, 200))
@tower.view
def view():
    return ui.column(ui.text('Top floor'), *[ui.text('Hm') for _ in range(9)])",
    );
    let told = warnings(&game);
    assert!(told.contains("`tower`, which does not fit its room as a whole"), "{told}");
}

#[test]
fn the_end_of_a_long_line_is_shown_and_can_be_read_back() {
    let pictures = ["AAAA", "ZZZZ"].map(|end| {
        let game = Fixture::plain(&format!(
            "@on.look()\nasync def look():\n    await player.say('Some words. ' * 400 + '{end}')"
        ));
        game.play("look gate &; wait 1 &; screenshot a.png &; skip; open log; screenshot b.png")
            .passes();
        [game.picture("a.png"), game.picture("b.png")]
    });
    assert!(pictures[0][0] != pictures[1][0] && pictures[0][1] != pictures[1][1]);
    Fixture::plain("@on.look()\nasync def look():\n    await player.say('a ' * 10_001)")
        .play("look gate")
        .fails(&["story.py:4:", "20000 characters"]);
}

#[test]
fn braces_in_a_text_with_no_values_are_translated_as_any_text_is() {
    let game = Fixture::plain("@on.look()\nasync def look():\n    await player.say('Tea {hot}')");
    locale(&game, &["fr"]);
    translate(&game, "fr", "msgid \"Tea {hot}\"", "Thé {chaud}");
    assert_eq!(said(&game.state_after("option text_language fr; look gate")), ["Thé {chaud}"]);
    assert!(!warnings(&game).contains("placeholder"));
}
