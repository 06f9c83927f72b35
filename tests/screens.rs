//! A game's own screens: their views, their controls, typing, and their proofs.

use serde_json::{Value as Json, json};

use crate::interface::texts;
use crate::kit::{Fixture, footlight, run, said};

const SAFE: &str = "
class Story(Variables):
    code: tuple[int, ...] = ()
    other: int = 0
safe = Screen('safe')
@safe.action
async def press(digit: int):
    Story.code = (*Story.code, digit)[-4:]
    if Story.code == (1, 9, 0, 7):
        safe.close()
        game.end('open')
@safe.view
def view():
    keys = [ui.button(str(n), press, n, id=f'key{n}') for n in range(10)]
    return ui.column(ui.text('Typed {n}', values={'n': len(Story.code)}), ui.grid(*keys, columns=3))
@on.use('lever')
async def use():
    safe.open()
    await player.say('A safe.')
";

fn solve(game: &Fixture) -> Json {
    let outcome =
        run(footlight(["solve", "--json", "--out"]).arg(game.out("solved")).arg(game.game()));
    serde_json::from_str(&outcome.stdout).expect(&outcome.stderr)
}

/// The middle of a control that is on screen.
#[track_caller]
pub fn middle(state: &Json, id: &str) -> (f64, f64) {
    let controls = state["interface"]["controls"].as_array().unwrap();
    let control = controls
        .iter()
        .find(|control| control["id"] == id)
        .unwrap_or_else(|| panic!("no `{id}` in {controls:?}"));
    let along = |axis: usize| {
        control["at"][axis].as_f64().unwrap() + control["size"][axis].as_f64().unwrap() / 2.0
    };
    (along(0), along(1))
}

#[test]
fn each_game_with_screens_is_proven_and_its_walkthrough_plays() {
    for name in
        ["journal", "keypad", "papers", "phone", "restyled", "tiles", "travel", "verbs", "widgets"]
    {
        let game = Fixture::of(name);
        let report = solve(&game);
        assert_eq!(
            (&report["verdict"], &report["unreachable"]),
            (&json!("proven"), &json!([])),
            "{name}"
        );
        game.play_thoroughly(
            &std::fs::read_to_string(game.out("solved/walkthrough.play")).unwrap(),
        )
        .passes();
    }
}

#[test]
fn a_screen_opens_once_its_handler_ends_and_is_saved() {
    let game = Fixture::plain(SAFE);
    game.play_thoroughly("use lever; press key1; save a; key Esc; expect screen none; load a; expect screen safe; expect Story.code [1]").passes();
    let during = game.state_after("use lever &; arrive &; ticks 5 &");
    assert_eq!((&during["screen"], texts(&during)), (&Json::Null, vec!["A safe."]));
    game.play("use lever; use gate").fails(&["test.play:2", "the screen \"safe\" is open"]);
    game.play("use lever; press kye1").fails(&["`kye1`", "key1"]);
}

#[test]
fn mouse_keys_gamepad_and_finger_each_work_a_screen() {
    let game = Fixture::plain(SAFE);
    let (x, y) = middle(&game.state_after("use lever"), "key4");
    let (wide_x, wide_y) = middle(&game.state_after("finger 50; use lever"), "key4");
    for way in [
        format!("use lever; click {x} {y}"),
        format!("finger 50; use lever; click {wide_x} {wide_y}"),
        "use lever; key Down; key Down; key Right; key Enter".into(),
        "use lever; pad down; pad down; pad right; pad south".into(),
    ] {
        assert_eq!(game.state_after(&way)["variables"]["Story.code"], json!([4]), "{way}");
    }
    game.play(
        "use lever; pad east; expect screen none; use lever; right-click 5 5; expect screen none",
    )
    .passes();
    let aloud =
        game.state_after("option self_voicing true; use lever; key Tab; key Tab")["read_aloud"]
            .to_string();
    assert!(aloud.contains("Typed 0") && aloud.ends_with("\"1\"]"), "{aloud}");
}

#[test]
fn a_view_is_called_again_only_when_what_it_read_has_changed() {
    let game = Fixture::plain(&format!(
        "{}@on.timer('tick')\nasync def tick():\n    Story.other += 1\n@on.enter('yard')\nasync def enter():\n    game.start_timer('tick', 4)",
        SAFE.replace("def view():\n", "def view():\n    print('viewed')\n")
    ));
    let calls = |lines| game.play(lines).passes().stderr.matches("viewed").count();
    assert_eq!(
        calls(
            "use lever; screenshot a.png; hover 320 180; wait 9; key Tab; screenshot b.png; expect Story.other 1"
        ),
        1
    );
    assert_eq!(calls("use lever; press key1; wait 1; press key2; screenshot a.png"), 3);
}

#[test]
fn a_faulty_view_is_reported_at_its_line() {
    for (fault, pieces) in [
        ("1 / 0", ["story.py:14", "ZeroDivisionError"]),
        ("Story.other = 1", ["story.py:14", "view"]),
        ("return ui.text('a', style='fancy')", ["story.py:14", "`fancy`"]),
        ("return ui.text('a', size='big')", ["story.py:14", "size"]),
        ("return ui.text('a', size=float('nan'))", ["story.py:14", "finite"]),
        ("return ui.button('a', use)", ["story.py:14", "no action"]),
        ("return ui.image('scenes/yard/hotspots.png')", ["story.py:14", "interface/"]),
    ] {
        let game =
            Fixture::plain(&SAFE.replace("def view():\n", &format!("def view():\n    {fault}\n")));
        game.play("use lever").fails(&pieces);
    }
}

#[test]
fn check_finds_a_wrong_style_and_a_screen_off_its_background_and_allows_a_local_count() {
    let check = |script: &str| {
        let outcome = run(footlight(["check"]).arg(Fixture::plain(script).game()));
        outcome.stdout + &outcome.stderr
    };
    assert!(
        check(&SAFE.replace("columns=3", "columns=3, style='plain nope'"))
            .contains("called `nope`")
    );
    assert!(
        check(
            &SAFE.replace("Screen('safe')", "Screen('safe', scene='yard', at=(700, 10, 99, 50))")
        )
        .contains("640 by 360")
    );
    let counting = "def view():\n    k = 0\n    def count():\n        nonlocal k\n        k += 1\n    count()\n";
    assert!(check(&SAFE.replace("def view():\n", counting)).contains("no problems"));
}

#[test]
fn a_screen_that_is_too_tall_scrolls_to_the_focus() {
    let game = Fixture::plain(
        &SAFE.replace("ui.grid(*keys, columns=3)", "*[ui.text('Line')] * 40, keys[7]"),
    );
    let (x, y) = middle(&game.state_after("use lever; key Tab"), "key7");
    game.play(&format!("use lever; key Tab; click {x} {y}; expect Story.code [7]")).passes();
}

#[test]
fn a_screen_is_translated_and_mirrored() {
    let game = Fixture::plain(SAFE);
    game.edit("game.toml", "player =", "languages = [\"en\", \"ar\"]\nplayer =");
    run(footlight(["locale"]).arg(game.game()).arg("ar")).passes();
    game.edit(
        "locale/ar.po",
        "msgid \"Typed {n}\"\nmsgstr \"\"",
        "msgid \"Typed {n}\"\nmsgstr \"كُتب {n}\"",
    );
    let (plain, arabic) =
        (game.state_after("use lever"), game.state_after("option text_language ar; use lever"));
    assert!(texts(&arabic).iter().any(|text| text.contains("كُتب")), "{:?}", texts(&arabic));
    assert!(middle(&plain, "key0").0 < middle(&plain, "key2").0);
    assert!(middle(&arabic, "key0").0 > middle(&arabic, "key2").0);
}

#[test]
fn the_solver_finds_a_code_and_a_button_that_spoils_the_game() {
    let game = Fixture::plain(SAFE);
    assert_eq!(solve(&game)["verdict"], "proven");
    game.script(&SAFE.replace("    if Story.code ==", "    if Story.code == (6, 6, 6, 6):\n        Story.other = 1\n    if not Story.other and Story.code =="));
    assert_eq!(solve(&game)["verdict"], "dead_ends");
    game.script(&SAFE.replace("id=f'key{n}'", "id=f'key{n}', enabled=n != 9"));
    assert_eq!(solve(&game)["verdict"], "unwinnable");
}

#[test]
fn a_screen_that_cannot_be_closed_can_be_a_dead_end() {
    let game = Fixture::plain(
        "
trap = Screen('trap', closable=False)
@trap.view
def view():
    return ui.text('Stuck')
@on.use('lever')
async def pull():
    trap.open()
@on.use('gate')
async def leave():
    game.end('out')",
    );
    game.play("use lever; back").fails(&["no screen that the player may close"]);
    assert_eq!(solve(&game)["verdict"], "dead_ends");
    game.edit("story.py", ", closable=False", "");
    assert_eq!(solve(&game)["verdict"], "proven");
}

const NAME: &str = "
class Story(Variables):
    name: str = ''
@on.use('lever')
async def ask():
    Story.name = (await game.ask('Who?')).strip()
    await player.say('Hello, {name}.', name=Story.name)
@on.use('gate')
async def leave():
    game.end('out')
";

#[test]
fn what_is_typed_stays_text_and_is_saved_in_the_middle_of_its_handler() {
    let game = Fixture::plain(NAME);
    let lines = r#"use lever; type " {name} *名* \\ " &; ticks 2 &; save a &; load a"#;
    assert_eq!(said(&game.state_after(lines)).last(), Some(&r"Hello, {name} *名* \."));
    game.play_thoroughly(lines).passes();
    game.play(r#"use lever; type "  ""#).fails(&["not blank"]);
    let by_pad = game.state_after(
        "pad right-shoulder; use lever; pad down; pad south; pad right; pad south; press done",
    );
    assert_eq!(by_pad["variables"]["Story.name"], "qw");
}

#[test]
fn free_text_is_proven_only_while_it_is_never_tested() {
    let game = Fixture::plain(NAME);
    assert_eq!(solve(&game)["verdict"], "proven");
    game.edit("story.py", "    game.end", "    if Story.name != 'Rumpel':\n        game.end");
    let report = solve(&game);
    assert_eq!(report["verdict"], "inconclusive");
    assert!(report.to_string().contains("story.py:10"), "{report}");
    for test in [
        "Story.name.lower() == 'rumpel'",
        "Story.name not in 'no one'",
        "'Rumpel'.startswith(Story.name)",
    ] {
        game.script(&NAME.replace("    game.end", &format!("    if {test}:\n        game.end")));
        let report = solve(&game);
        assert_eq!(
            (&report["verdict"], &report["exceptions"]),
            (&json!("inconclusive"), &json!([])),
            "{test}"
        );
    }
}

#[test]
fn a_hint_names_the_goal_and_the_keys() {
    let hint = |name: &str, lines: &str| {
        let state =
            Fixture::of(name).state_after(&format!("{lines}; open hint; ticks 2; press more_hint"));
        texts(&state).join("|")
    };
    let journal = hint("journal", "use gate");
    assert!(
        journal.contains("Your goal: Oil the gate's hinges.") && journal.contains("“Gate” needs"),
        "{journal}"
    );
    let keypad = hint("keypad", "look crate; use gate");
    assert!(keypad.contains("Press: 1 · Press: 9 · Press: 0 · Press: 7"), "{keypad}");
}

#[test]
fn a_copy_of_each_of_the_engines_screens_looks_the_same_until_it_is_changed() {
    let game = Fixture::starter();
    let look = || texts(&game.state_after("open title")).join("|");
    let before = look();
    let unknown = run(footlight(["new", "screen"]).arg(game.game()).arg("?"));
    unknown.fails(&["`?`"]);
    for entry in std::fs::read_dir(crate::kit::project("scripts/footlight/views")).unwrap() {
        let name = entry.unwrap().path().file_stem().unwrap().to_owned();
        if !name.to_string_lossy().starts_with('_') {
            run(footlight(["new", "screen"]).arg(game.game()).arg(name)).passes();
        }
    }
    assert_eq!(look(), before);
    run(footlight(["check"]).arg(game.game())).passes();
    game.edit("interface/title.py", "ui.button(entry.text,", "ui.button(entry.text.upper(),");
    assert!(look().contains("NEW GAME"));
    run(footlight(["new", "screen"]).arg(game.game()).arg("title"))
        .fails(&["interface/title.py", "already"]);
}

#[test]
fn the_text_size_button_stays_under_the_pointer() {
    let game = Fixture::of("tour");
    let state = game.state_after("open text");
    let controls = state["interface"]["controls"].as_array().unwrap();
    let id = controls
        .iter()
        .filter_map(|control| control["id"].as_str())
        .rfind(|id| id.contains("text_size"))
        .unwrap();
    let (x, y) = middle(&state, id);
    let after =
        game.state_after(&format!("open text; click {x} {y}; click {x} {y}; click {x} {y}"));
    assert_eq!(after["interface"]["options"]["text_size"], 150);
}

#[test]
fn one_esc_does_not_skip_an_opening() {
    let game = Fixture::plain(
        "@on.use('lever')\nasync def night():\n    await game.begin_chapter('night')\n    await player.say('Dark.')",
    );
    game.write(
        "game.toml",
        game.read("game.toml") + "[chapters.day]\n[chapters.night]\ntitle = \"Night\"\n",
    );
    let after = |keys| {
        said(&game.state_after(&format!("use lever &; arrive &; wait 2 &; {keys}")))
            .contains(&"Dark.")
    };
    assert!(after("key Esc"));
    assert!(!after("key Esc &; key Esc"));
}
