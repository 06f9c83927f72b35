//! Catalogues: gathering texts, keeping translations, and playing in them.

use std::process::Command;

use serde_json::{Value as Json, json};

use crate::kit::{Fixture, Outcome, footlight, read_json, run, said, shared};

fn locale(game: &Fixture, arguments: &[&str]) -> Outcome {
    run(footlight(["locale"]).arg(game.game()).args(arguments))
}

fn state_in(game: &Fixture, language: &str, lines: &str) -> (Json, String) {
    let outcome =
        run(game.command(&format!("{lines}; state end.json")).args(["--lang", language])).passes();
    (read_json(&game.out("end.json")), outcome.stderr)
}

/// The catalogue's entry for a source text.
#[track_caller]
fn entry(game: &Fixture, source: &str) -> String {
    let text = game.read("locale/fr.po");
    text.split("\n\n")
        .find(|entry| entry.lines().any(|line| line == format!("msgid {source:?}")))
        .expect(source)
        .to_owned()
}

fn translate(game: &Fixture, source: &str, text: &str) {
    game.edit(
        "locale/fr.po",
        &format!("msgid {source:?}\nmsgstr \"\""),
        &format!("msgid {source:?}\nmsgstr {text:?}"),
    );
}

#[test]
fn public_catalogues_have_their_known_counts_however_they_are_saved() {
    let game = Fixture::scripted("");
    for (file, translated, fuzzy) in
        [("ar", 376, 0), ("ru", 376, 0), ("65.0.0-he", 193, 32), ("65.0.0-ja", 301, 5)]
    {
        let text = std::fs::read_to_string(shared!(format!("data/po/allauth-{file}.po"))).unwrap();
        for saved in [format!("\u{feff}{text}"), text.replace('\n', "\r\n"), text] {
            game.write("locale/xx.po", saved);
            let counts =
                &run(footlight(["inspect", "catalogue"]).arg(game.game().join("locale/xx.po")))
                    .json_lines()[0];
            assert_eq!([&counts["translated"], &counts["fuzzy"]], [translated, fuzzy], "{file}");
        }
        assert_eq!(state_in(&game, "xx", "wait 0").1, "");
        assert!(
            locale(&game, &["xx"])
                .passes()
                .stdout
                .contains(&format!("before: {translated} translated, {fuzzy} fuzzy"))
        );
    }
}

#[test]
fn every_kind_of_text_is_gathered_with_notes_and_gettext_accepts_the_file() {
    let game = Fixture::of("cuts");
    game.write("data/shop.toml", "[[wares]]\ntext = 'A fine hat.'\ncode = 'hat'").script(
        "
REMARKS = ['One.', 'Two.']
bob = actor('bob')
chat = Dialog('chat')
async def grumble(words):
    await bob.say(words)
@chat.option('Who \"are\" you?')
async def who():
    await bob.say('First.')
    await player.say('=1+1' if first_time() else game.random.choice(REMARKS))
    await grumble('Bah.')
    await game.choose(yes='Gladly.')
    await player.say('A coin.', plural='{count} coins.', count=2)
    await player.say(f'{game.chapter}!')",
    );
    assert!(
        locale(&game, &["fr"]).passes().stderr.contains("story.py:14: this text is put together")
    );
    for source in
        ["One.", "Two.", "Who \"are\" you?", "Gladly.", "Gate", "Ann", "New game", "A fine hat."]
    {
        entry(&game, source);
    }
    let first = entry(&game, "First.");
    assert!(
        first.contains("Spoken by Bob")
            && first.contains("#: story.py:9")
            && first.contains("Line before: Who")
            && !first.contains("Line after"),
        "{first}"
    );
    assert!(
        entry(&game, "Bah.").contains("Spoken by Bob")
            && entry(&game, "A coin.").contains("msgstr[1]")
    );
    let (catalogue, script) = (game.read("locale/fr.po"), game.read("locale/fr.csv"));
    assert!(
        catalogue.contains("cutscenes/QUEST.toml")
            && catalogue.contains("notebook/dawn.toml")
            && !catalogue.contains("\"hat\"")
    );
    assert!(
        script.contains("\"ann\",\"'=1+1\",\"voice/fr/") && script.contains("\"QUEST_"),
        "{script}"
    );
    run(Command::new("msgfmt")
        .args(["--check", "--output-file", "/dev/null"])
        .arg(game.game().join("locale/fr.po")))
    .passes();
    locale(&game, &["fr"]).passes();
    assert_eq!(game.read("locale/fr.po"), catalogue);
    assert_eq!(locale(&game, &["../x"]).status, Some(2));
}

#[test]
fn translations_outlive_moves_and_rewordings_and_none_is_dropped() {
    let script = |lines: &[&str]| {
        format!(
            "@on.look('gate')\nasync def look():\n{}",
            lines
                .iter()
                .map(|line| format!("    await player.say({line:?})\n"))
                .collect::<String>()
        )
    };
    let game = Fixture::scripted(&script(&["Stays.", "The gate is shut tight.", "Goes."]));
    locale(&game, &["fr"]).passes();
    for (source, text) in
        [("Stays.", "Reste."), ("The gate is shut tight.", "Fermée."), ("Goes.", "Part.")]
    {
        translate(&game, source, text);
    }
    game.script(&script(&["The gate is shut very tight.", "Stays."]));
    locale(&game, &["fr"]).passes();
    let reworded = entry(&game, "The gate is shut very tight.");
    assert!(
        reworded.contains("#, fuzzy")
            && reworded.contains("#| msgid \"The gate is shut tight.\"")
            && reworded.contains("Fermée.")
    );
    assert!(game.read("locale/fr.po").contains("#~ msgstr \"Part.\""));
    assert_eq!(
        said(&state_in(&game, "fr", "look gate").0),
        ["The gate is shut very tight.", "Reste."]
    );
    game.script(&script(&["Goes."]));
    locale(&game, &["fr"]).passes();
    assert_eq!(said(&state_in(&game, "fr", "look gate").0), ["Part."]);

    let before = game.read("locale/fr.po");
    locale(game.script("def ("), &["fr"]).fails(&["story.py:2"]);
    assert_eq!(game.read("locale/fr.po"), before);
}

#[test]
fn written_ids_keep_voices_and_translations_and_change_nothing_else() {
    let game = Fixture::scripted("");
    let script = "\u{feff}from footlight import *\r\n@on.look('gate')\r\nasync def look():\r\n    await player.say('é'); await player.say('Hi.')  # (b)\r\n    await player.say(\r\n        ('Two '\r\n         'rows'),  # (c)\r\n    )\r\n";
    locale(game.write("story.py", script), &["fr"]).passes();
    translate(&game, "Hi.", "Salut.");
    locale(&game, &["fr"]).passes();
    let recordings = game.read("locale/fr.csv");
    locale(&game, &["fr", "--write-ids"]).passes();
    let written = game.read("story.py");
    let pieces: Vec<_> = written
        .split(", id=\"")
        .enumerate()
        .map(|(index, piece)| &piece[if index > 0 { 17 } else { 0 }..])
        .collect();
    assert_eq!(
        (pieces.len(), pieces.concat().as_str(), game.read("locale/fr.csv")),
        (4, script, recordings)
    );
    locale(&game, &["fr", "--write-ids"]).passes();
    assert_eq!(game.read("story.py"), written);
    game.edit("story.py", "Hi.", "Good day to you.");
    assert_eq!(said(&state_in(&game, "fr", "look gate").0), ["é", "Salut.", "Two rows"]);
    locale(&game, &["fr"]).passes();
    assert!(entry(&game, "Good day to you.").contains("fuzzy"));
}

#[test]
fn placeholders_and_plurals_are_filled_and_all_else_stays_text() {
    let game = Fixture::scripted(
        "
@on.look('gate')
async def look():
    for n in (1, 3, 11):
        await player.say('A coin.', plural='{count} coins.', count=n)
    await player.say('{who} has {what}.', who='Ann', what='{who} %s')
    await player.say('Bye {who}.', who='Bob')
    await player.say('<b>{0.__class__}</b> %n {')",
    );
    let entries = [
        "msgid \"A coin.\"\nmsgid_plural \"{count} coins.\"\nmsgstr[0] \"Монета.\"\nmsgstr[1] \"{count} монеты.\"\nmsgstr[2] \"{count} монет.\"",
        "msgid \"{who} has {what}.\"\nmsgstr \"{what} у {who}.\"\n\nmsgctxt \"name\"\nmsgid \"Ann\"\nmsgstr \"Анна\"",
        "msgid \"Bye {who}.\"\nmsgstr \"Пока {кто}.\"",
    ];
    let (state, warnings) =
        state_in(game.write("locale/ru.po", entries.join("\n\n")), "ru", "look gate");
    assert_eq!(
        said(&state),
        [
            "Монета.",
            "3 монеты.",
            "11 монет.",
            "{who} %s у Анна.",
            "Bye Bob.",
            "<b>{0.__class__}</b> %n {"
        ]
    );
    assert!(warnings.contains("warning: locale/ru.po:15: `{кто}` is no placeholder"), "{warnings}");
    assert_eq!(said(&game.state_after("look gate"))[..2], ["A coin.", "3 coins."]);
}

#[test]
fn the_language_changes_in_mid_line_and_the_story_goes_on() {
    let game = Fixture::scripted(
        "class S(Variables):\n    n: int = 0\n@on.look('gate')\nasync def look():\n    S.n += 1\n    await player.say('Hi.')\n    await game.choose('Yes.')",
    );
    game.write(
        "locale/fr.po",
        "msgid \"Hi.\"\nmsgstr \"Salut.\"\n\nmsgid \"Yes.\"\nmsgstr \"Oui.\"",
    );
    let switch = "look gate &; wait 0.5 &; open text; key Down; key Right";
    assert_eq!(game.state_after(switch)["interface"]["focus"], "Langue du texte: Français");
    let state = game.state_after(&format!("{switch}; key Esc"));
    assert_eq!((said(&state), &state["variables"]), (vec!["Hi.", "Salut."], &json!({ "S.n": 1 })));
    assert!(crate::interface::texts(&state).contains(&"Oui."));
}

#[test]
fn a_letter_that_no_font_has_is_reported() {
    let game = Fixture::scripted(
        "@on.look('gate')\nasync def look():\n    await player.say('\u{10fffd}')\n    await player.say('\\U0010fffc\\x1c\\u05d0\\u2029a')",
    );
    let (_, warnings) = state_in(&game, "en", "look gate &; wait 2 &; screenshot a.png");
    assert!(
        warnings.contains("story.py:4: no font has a glyph")
            && warnings.contains("U+10FFFD")
            && warnings.contains("U+10FFFC"),
        "{warnings}"
    );
}

#[test]
fn no_comment_or_plural_form_of_a_translators_is_dropped() {
    let script = |lines: [&str; 3]| {
        format!(
            "@on.look('gate')\nasync def look():\n    await player.say({})",
            lines.join(")\n    await player.say(")
        )
    };
    let game = Fixture::scripted(&script([
        "'Fair.', id='a'",
        "'A coin.', plural='Coins.', count=2",
        "'Goes.'",
    ]));
    locale(&game, &["fr"]).passes();
    game.edit("locale/fr.po", "msgctxt \"a\"", "# Pretty, or just?\nmsgctxt \"a\"");
    game.edit(
        "locale/fr.po",
        "msgstr[0] \"\"\nmsgstr[1] \"\"",
        "msgstr[0] \"Un sou.\"\nmsgstr[1] \"Des sous.\"",
    );
    game.edit("locale/fr.po", "msgid \"Goes.\"", "# Who goes?\nmsgid \"Goes.\"");
    game.write("locale/fr.po", game.read("locale/fr.po") + "# Always tu.\n");
    game.script(&script(["'Very fair.', id='a'", "'A coin.'", "'Something else.'"]));
    locale(&game, &["fr"]).passes();
    let catalogue = game.read("locale/fr.po");
    assert!(
        entry(&game, "Very fair.").contains("# Pretty, or just?")
            && entry(&game, "A coin.").contains("Des sous.")
    );
    assert!(
        catalogue.contains("# Who goes?") && catalogue.ends_with("# Always tu.\n"),
        "{catalogue}"
    );
    run(Command::new("msgfmt")
        .args(["--check", "--output-file", "/dev/null"])
        .arg(game.game().join("locale/fr.po")))
    .passes();
    locale(&game, &["fr"]).passes();
    assert_eq!(game.read("locale/fr.po"), catalogue);
}

#[test]
fn renumbered_lines_keep_their_own_translations_and_notes() {
    let script = |lines: &[&str]| {
        let say = |(number, line)| format!("    await player.say({line:?}, id='L{number}')\n");
        format!(
            "@on.look('gate')\nasync def look():\n{}",
            lines.iter().enumerate().map(say).collect::<String>()
        )
    };
    let game = Fixture::scripted(&script(&["Cut the red.", "Cut the blue.", "Run."]));
    locale(&game, &["fr"]).passes();
    translate(&game, "Cut the red.", "Le rouge.");
    translate(&game, "Cut the blue.", "Le bleu.");
    locale(&game, &["fr"]).passes();
    // The first release had four columns, so a director may have taken the name of a later one.
    game.write(
        "locale/fr.csv",
        "id,speaker,text,file,direction\nL0,ann,Le rouge.,voice/fr/L0.ogg,whisper\nL2,ann,Run.,voice/fr/L2.ogg,shout",
    );

    game.script(&script(&["Cut the green.", "Cut the red.", "Cut the blue.", "Run."][..3]));
    assert_eq!(
        said(&state_in(&game, "fr", "look gate").0),
        ["Cut the green.", "Cut the red.", "Cut the blue."]
    );
    locale(&game, &["fr"]).passes();
    assert_eq!(
        said(&state_in(&game, "fr", "look gate").0),
        ["Cut the green.", "Le rouge.", "Le bleu."]
    );
    let script = game.read("locale/fr.csv");
    assert!(
        script.lines().any(|row| row.contains("L1.ogg") && row.ends_with("\"whisper\""))
            && script.contains("shout"),
        "{script}"
    );

    game.write("locale/de.csv", "English,Deutsch");
    assert!(locale(&game, &["de"]).passes().stderr.contains("de.kept-1.csv"));
    assert_eq!(game.read("locale/de.kept-1.csv"), "English,Deutsch");
}

#[test]
fn ids_are_written_only_into_the_engines_calls_in_the_games_scripts() {
    let script = "import radio
chat = Dialog('chat')
ship = chat.topic('ship', 'The ship?')
@ship.option('Ours.')
async def ours():
    await player.say('Given.', **{'id': 'given'})
    radio.Config().option('cheats')";
    let radio = "class Config:\n    def option(self, name): ...\ndef play(player):\n    player.say('On air.')\n";
    let tool = "from footlight import *\nplayer.say('Never run.')\n";
    let game = Fixture::scripted(script);
    game.write("radio.py", radio)
        .write("tools/a.py", tool)
        .write("venv/pyvenv.cfg", "")
        .write("venv/a.py", tool);
    locale(&game, &["fr", "--write-ids"]).passes();
    assert_eq!(
        [game.read("radio.py"), game.read("tools/a.py"), game.read("venv/a.py")],
        [radio, tool, tool]
    );
    let written = game.read("story.py");
    assert!(written.matches("id=").count() == 1 && written.contains("'Ours.', id="), "{written}");
}
