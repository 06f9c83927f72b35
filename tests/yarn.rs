//! Conversations in Yarn: the language, and how a conversation is saved, updated and checked.

use serde_json::json;

use crate::kit::{Fixture, footlight, read_json, run, said};

const LOOK: &str = "@on.look('gate')\nasync def look():\n    await game.yarn('Start')\n";

/// The body's first line is line 3.
fn talking(script: &str, body: &str) -> Fixture {
    let game = Fixture::plain(script);
    game.write("dialogs/a.yarn", format!("title: Start\n---\n{}\n===\n", body.trim_matches('\n')));
    game
}

fn check(game: &Fixture) -> crate::kit::Outcome {
    run(footlight(["check"]).arg(game.game()))
}

#[test]
fn the_language_has_numbers_enums_formulas_and_markup() {
    let script = format!(
        "
import enum
class Mood(enum.Enum):
    calm = 1
    cross = 2
class Story(Variables):
    mood: Mood = Mood.calm
@command
def twice(number: int) -> int:
    return 2 * number
@command('set_mood')
def change(mood: Mood, loudly: bool = False):
    Story.mood = mood
{LOOK}"
    );
    let body = r#"
<<enum Tide>>
    <<case Low = "ebb">>
    <<case High = "flood">>
<<endenum>>
<<declare $tide = Tide.Low>>
<<declare $rope = 7>>
<<declare $is_long = $rope > 5>>
{$is_long} {-7 % 3} {0.1 + 0.2} {twice(max(2, 4))} {true or true and false}
<<set $rope /= 2>>
<<set $tide to .High>>
{$rope} {$is_long} {$tide} {$tide == "flood"} {floor($rope)}
<<set_mood cross true>>
<<set_mood {$Story.mood}>>
{1} {true} {false} {0} [plural value=1 one="% [i]coin[/i]" other="% coins" /]
[select value={$Story.mood} calm="Hello." cross="Go away." /] <<if $Story.mood == .cross>>
The [ordinal value={twice(11)} one="%st" two="%nd" other="%th" /] [b]wave[/b] [pause=2 /] broke.
"#;
    let state = talking(&script, body).state_after("look gate");
    assert_eq!(
        said(&state),
        [
            "True -1 0.3 8 False",
            "3.5 False flood True 3",
            "1 True False 0 1 coin",
            "Go away.",
            "The 22nd wave broke."
        ]
    );
    assert_eq!(
        state["variables"],
        json!({ "Story.mood": "cross", "yarn.rope": "3.5", "yarn.tide": "High" })
    );
}

#[test]
fn groups_give_their_most_particular_fresh_member_and_then_start_over() {
    let body = "
=> Plain.
=> Visited. <<if visited(\"Mood\")>>
=> Other.
<<detour Mood>>
===
title: Mood
when: always
---
Usual.
===
title: Mood
when: once
---
First.";
    let state = talking(LOOK, body).state_after("look gate; look gate; look gate; look gate");
    assert_eq!(
        said(&state),
        ["Plain.", "First.", "Visited.", "Usual.", "Other.", "Usual.", "Visited.", "Usual."]
    );
}

#[test]
fn a_mistake_is_an_error_at_its_line() {
    for (body, line, message) in [
        ("Hi.\n<<if true>>\nHo.", 4, "has no end; add `<<endif>>`"),
        ("<<endif>>", 3, "no `<<if>>` is open"),
        ("<<set $a = 1>>\n<<set $a = \"b\">>", 4, "is text, where a number is needed"),
        ("<<if $Story.nope>>\n<<endif>>", 3, "no variable `Story.nope`"),
        ("<<if $a = 1>>\n<<endif>>", 3, "to compare, write `==`"),
        ("<<set $a = “b”>>", 3, "curly quotes"),
        ("{format(\"{0}\", 1)}", 3, "no function `format`"),
        ("<<local $a = 1>>", 3, "no `<<local>>`"),
        ("[sighs] Fine.", 3, "`[sighs]` is never closed"),
        ("A. #line:a\nB. #line:a", 4, "dialogs/a.yarn:3 has this id too"),
        ("A. #line:a #line:b", 3, "two ids"),
        ("<<jump {1}>>", 3, "is a number, where text is needed"),
        ("<<declare $luck = dice(2)>>\n-> Try. <<if $luck == 1>>", 4, "cannot use `dice`"),
        ("A. #line:../a", 3, "an id names a file"),
        ("<<declare $a = $b>>\n<<declare $b = $a>>", 3, "worked out from itself"),
        ("===\ntitle: Start\n---", 4, "has this title too"),
        (&format!("{{{}1}}", "(".repeat(5000)), 3, "split"),
    ] {
        let game = talking(LOOK, body);
        game.play("wait 1").fails(&[&format!("dialogs/a.yarn:{line}:"), message]);
    }
    // As in a script, these are found by `check`, and in play when they are reached.
    for (body, message) in [
        ("<<jump Strat>>", "did you mean `Start`?"),
        ("<<dance>>", "mark a function of that name with `@command`"),
        ("<<if has_item(\"oill\")>>\n<<endif>>", "no item `oill`"),
        ("<<wait soon>>", "`soon` should be a number"),
    ] {
        let game = talking(LOOK, body);
        check(&game).finds(&["dialogs/a.yarn:3:", message]);
        game.play("wait 1").passes();
        game.play("look gate").fails(&["dialogs/a.yarn:3:", message]);
    }
    let nod = format!("@command\ndef nod(who: Actor): pass\n{LOOK}");
    check(&talking(&nod, "<<nod player>>\n<<nod anne>>")).finds(&["a.yarn:4:", "mean `ann`?"]);
    let spaced = Fixture::of("talk");
    spaced.edit("dialogs/toll.yarn", "Old Bob: Three", "Old\u{a0}Bob:\u{a0}Three");
    assert!(said(&spaced.state_after("choose 1; talk bob")).contains(&"Three coins to pass."));
    check(&talking(LOOK, "Anne: Hello.")).finds(&["a.yarn:3:", "did you mean `ann`?"]);
    check(&talking(&LOOK.replace("Start", "Stert"), "Hi.")).finds(&["story.py:4:", "`Stert`"]);
    talking(LOOK, "<<jump Start>>").play("look gate").fails(&["a.yarn:3:", "loop that never ends"]);
    talking(LOOK, "Hi.\n{1 / 0}").play("look gate").fails(&["a.yarn:4:", "divides by zero"]);
}

const HUB: &str = "
-> Again.
    <<set $rounds += 1>>
    <<jump Start>>
-> Enough.";

#[test]
fn whatever_awaits_a_conversation_goes_on_after_it() {
    let script = "
class Story(Variables):
    log: str = ''
async def chat(mark):
    await game.yarn('Start')
    Story.log += mark
    return first_time()
@on.look()
async def look():
    left, who = 2, player
    try:
        while left:
            left -= 1
            if await chat(str(left)):
                await who.say('First.')
    finally:
        Story.log += game.target
@on.use('lever')
async def use():
    for mark in 'ab':
        await chat(mark)";
    let game = talking(script, HUB);
    let twice = "choose Again.; save a; load a; choose Enough.; save b; load b; choose Enough.";
    for (action, log, is_checkpoint) in [("look gate", "10gate", true), ("use lever", "ab", false)]
    {
        let state = game.state_after(&format!("{action}; {twice}"));
        assert_eq!(state["variables"], json!({ "Story.log": log, "yarn.rounds": 1 }));
        assert_eq!(said(&state).len(), usize::from(is_checkpoint));
        let save = read_json(&game.out("saves/a.json"));
        assert_eq!(
            [save["handler"].is_null(), save["story"]["conversation"].is_object()],
            [is_checkpoint; 2]
        );
        game.play_thoroughly(&format!("{action}; choose Again.; choose Enough.; choose Enough."))
            .passes();
    }
}

#[test]
fn timers_wait_for_a_conversation_and_a_dialog_comes_back_after_it() {
    let script = "
chat = Dialog('chat')
@chat.option('Ask.', silent=True)
async def ask():
    game.start_timer('bell', 1)
    await game.yarn('Start')
@on.timer('bell')
async def ring():
    await player.say('Ding.')
@on.look('gate')
async def look():
    chat.open()";
    let game = talking(script, HUB);
    let state =
        game.state_after("look gate; choose ask; wait 3; state a.json; choose Enough.; wait 3");
    assert_eq!(said(&read_json(&game.out("a.json"))).len(), 0);
    assert_eq!((said(&state), &state["menu"]), (vec!["Ding."], &json!(["ask"])));
}

#[test]
fn a_save_at_a_menu_outlives_edits_to_the_yarn_and_to_the_script() {
    let game = Fixture::of("talk");
    game.play("choose 1; talk bob; choose 1; save deep").passes();
    game.edit(
        "dialogs/toll.yarn",
        "Old Bob: Since",
        "-> Oh?\n    Ann: New.\n\nOld Bob: Ever since",
    )
    .edit("dialogs/toll.yarn", "-> Never mind. #silent", "-> Skip it.")
    .edit("story.py", "def chat()", "def talk_to_bob()")
    .edit("story.py", "Mind the step.", "Watch your step.");
    let state =
        game.state_after("load deep; state a.json; choose 1; state b.json; choose Goodbye.");
    assert_eq!(
        read_json(&game.out("a.json"))["menu"],
        json!(["Tell me about the hedge.", "Skip it."])
    );
    assert_eq!(read_json(&game.out("b.json"))["menu"], json!(["Goodbye."]));
    assert_eq!(said(&state)[3..], ["That is a long time.", "Goodbye.", "Watch your step."]);

    // With none of its options left, the node starts again.
    game.edit("dialogs/toll.yarn", "Tell me about the hedge.", "A hedge?");
    assert_eq!(game.state_after("load deep; choose 1")["menu"], json!(["Oh?"]));
}

#[test]
fn numbers_detours_and_spent_blocks_are_not_known_by_their_place() {
    let body = "
<<declare $gold = 40>>
<<set $gold = $gold / 2>>
One.
<<detour Ask>>
Two.
<<once>>
    <<set $gold += 5>>
<<endonce>>
<<detour Ask>>
Three, with {$gold}.
===
title: Ask
---
-> Go on.";
    let game = talking(LOOK, body);
    game.play("look gate; choose 1; save second").passes();
    let start = "<<once>>\n<<set $gold += 100>>\n<<endonce>>\n<<detour Ask>>\nNone.";
    game.edit("dialogs/a.yarn", "<<set $gold = $gold / 2>>", start);
    let state = game.state_after("load second; choose 1; look gate; choose 1; choose 1; choose 1");
    assert_eq!(said(&state), ["Three, with 25.", "None.", "One.", "Two.", "Three, with 125."]);
}

#[test]
fn nothing_that_a_save_says_of_a_conversation_is_run_or_traps_the_player() {
    let game = Fixture::of("talk");
    game.play("choose 1; talk bob; save a").passes();
    let save = read_json(&game.out("saves/a.json"));
    let waiting = |frame| json!({ "node": "Topics", "detours": [], "waiting": { "frames": [frame], "subject": {}, "home": null } });
    for rest in [
        json!(7),
        json!({ "node": [], "detours": [[[]]], "waiting": 1 }),
        waiting(json!({ "file": "../../etc/passwd", "await": ["a", "b", 0], "variables": {} })),
        waiting(
            json!({ "file": "story.py", "await": ["chat", "game.end('x')", 0], "variables": { "a; b": 1 } }),
        ),
    ] {
        let mut damaged = save.clone();
        damaged["story"]["conversation"]["rest"] = json!(rest.to_string());
        game.put_save("b", damaged.to_string());
        game.play("load b; choose Goodbye.; use crate; expect ending none").passes();
    }
}

#[test]
fn the_solver_finds_a_dead_end_in_a_conversation_and_an_option_that_nobody_can_choose() {
    let game = Fixture::of("talk");
    let solve = || run(footlight(["solve", "--cross-check", "600"]).arg(game.game()));
    assert!(solve().passes().stdout.contains("proven"));
    game.edit("dialogs/toll.yarn", "-> Goodbye.", "-> Never! <<if $Story.coins > 9>>\n-> Your hat is silly.\n    <<set $is_cross = true>>\n-> Goodbye.")
        .edit("dialogs/toll.yarn", "and not has_item(\"pass\")", "and not $is_cross");
    let outcome = solve();
    let told = outcome.stdout + &outcome.stderr;
    assert!(
        told.contains("choose \"Your hat is silly.\"") && told.contains("the option `Never!`"),
        "{told}"
    );
}
