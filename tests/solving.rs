//! `footlight solve`.

use std::path::Path;
use std::process::Command;

use serde_json::Value as Json;

use crate::kit::{Fixture, footlight, project, run, shared};

fn solve(game: &Path, flags: &[&str]) -> Json {
    let outcome = run(footlight(["solve", "--json"]).arg(game).args(flags));
    let report: Json = serde_json::from_str(&outcome.stdout).expect(&outcome.stderr);
    assert_eq!(outcome.status, Some(i32::from(report["verdict"] != "proven")));
    report
}

/// Without the cut to a shot that has no hotspots, which is a dead end of its own.
pub fn yard(script: &str) -> Fixture {
    let game = Fixture::scripted(script);
    game.edit("scenes/yard/scene.toml", "shot = \"high\"", "shot = \"main\"");
    game
}

pub const LEVER_AND_GATE: &str = "
class S(Variables):
    is_open: bool = False
    is_jammed: bool = False
@on.use('lever')
async def pull():
    S.is_open = not S.is_jammed
@on.use('gate')
async def leave():
    if S.is_open:
        game.end('out')
";

/// Runs one of the scripts in `tests/solver` on the engine.
fn hold_to(script: &str, arguments: &[&str]) {
    let script = project("tests/solver").join(script);
    run(Command::new("python3")
        .arg("-B")
        .arg(script)
        .arg(env!("CARGO_BIN_EXE_footlight"))
        .args(arguments))
    .passes();
}

#[test]
fn random_games_get_the_verdict_of_a_plain_search() {
    hold_to("random_games.py", &["100"]);
}

#[test]
fn random_games_with_every_feature_agree_with_a_plain_search_and_with_real_play() {
    hold_to("random_worlds.py", &["100"]);
}

#[test]
fn random_puzzles_get_the_verdict_of_their_scripts_run_as_plain_python() {
    hold_to("random_puzzles.py", &["20"]);
}

#[test]
fn random_conversations_get_the_verdict_of_a_search_of_their_own() {
    hold_to("random_talks.py", &["30"]);
}

#[test]
fn the_puzzles_of_real_games_get_their_verdicts() {
    hold_to("puzzles.py", &["--quick"]);
}

#[test]
fn a_loop_with_no_way_out_is_named_beside_the_verdict() {
    let script = |test: &str| {
        format!(
            "
class Story(Variables):
    is_told: bool = False
@on.use('gate')
async def leave():
    game.end('out')
@on.use('crate')
async def tell():
    Story.is_told = True
@on.use('lever')
async def riddle():
    while True:
        answer = await game.choose(a='A', b='B')
        if {test}:
            break"
        )
    };
    let trap = yard(&script("answer == 'a' and Story.is_told"));

    assert_eq!(solve(&trap.game(), &[])["leaves_out"][0]["line"], 13);
    let said = run(footlight(["solve"]).arg(trap.game())).passes().stdout;
    assert!(said.contains("left out: story.py:13") && said.contains("proven, but for"), "{said}");
    let fair = Fixture::scripted(&script("(answer == 'a') == Story.is_told"));
    assert_eq!(solve(&fair.game(), &[])["leaves_out"], serde_json::json!([]));
}

#[test]
fn the_cross_check_catches_a_story_that_only_real_play_comes_to() {
    // No game could tell the solver from real play, so this one asks the engine.
    let game = Fixture::scripted(
        "
from footlight._bridge import call
class Story(Variables):
    is_late: bool = False
@on.use('lever')
async def pull():
    if not call('is_traced'):
        Story.is_late = True",
    );
    let report =
        solve(&game.game(), &["--cross-check", "3000", "--out", game.out("").to_str().unwrap()]);
    assert_eq!(report["verdict"], "inconclusive");
    assert_eq!(report["cross_check"]["agrees"], false);
    assert!(game.out("mismatch.play").is_file());
}

#[test]
fn a_game_of_commercial_size_takes_few_states() {
    let (game, script) = (
        tempfile::tempdir().unwrap(),
        "import sys, pathlib, solver
solver.generate(pathlib.Path(sys.argv[1]), 1, True, ['props', 'levers', 'timers', 'zones'], 1)",
    );
    run(Command::new("python3")
        .args(["-B", "-c", script])
        .arg(game.path())
        .current_dir(project("benches")))
    .passes();
    let report = solve(game.path(), &["--max-states", "2000", "--max-seconds", "3000"]);
    assert_eq!(report["verdict"], "dead_ends");
    assert_eq!(report["dead_ends"][0]["action"], "use well with i50");
}

#[test]
fn the_sample_is_proven_and_raises_nothing() {
    let report = solve(&project("game_data"), &[]);
    assert_eq!(report["verdict"], "proven");
    assert_eq!(report["exceptions"], serde_json::json!([]));
}

#[test]
fn the_courtyard_is_proven() {
    assert_eq!(solve(&shared!("games/courtyard"), &[])["verdict"], "proven");
}

#[test]
fn a_dead_end_is_named_and_a_save_in_it_cannot_be_finished() {
    let game =
        yard(&format!("{LEVER_AND_GATE}@on.step('mat')\nasync def jam():\n    S.is_jammed = True"));
    let report = solve(&game.game(), &["--out", game.out("").to_str().unwrap()]);
    assert_eq!(report["verdict"], "dead_ends");
    assert_eq!(
        (&report["dead_ends"][0]["file"], &report["dead_ends"][0]["line"]),
        (&"story.py".into(), &12.into())
    );
    let losing = std::fs::read_to_string(game.out("dead_end_1.play")).unwrap();
    for (lines, verdict) in [(losing.as_str(), "unwinnable"), ("use lever", "dead_ends")] {
        game.play(&format!("{lines}\nsave 1")).passes();
        assert_eq!(
            solve(&game.game(), &["--from", game.out("saves/1.json").to_str().unwrap()])["verdict"],
            verdict
        );
    }
}

#[test]
fn taking_the_bridge_away_strands_the_player() {
    let burn = "@on.use('chest')\nasync def burn():\n    scene.hide('bridge')";
    let report = solve(&yard(&format!("{LEVER_AND_GATE}{burn}")).game(), &[]);
    assert_eq!(report["dead_ends"][0]["action"], "use chest");
}

#[test]
fn exceptions_and_what_nobody_can_reach_are_reported() {
    let more = "
@on.look('crate')
async def look():
    if S.is_open:
        1 / 0
    if S.is_jammed:
        game.end('stuck')";
    let report = solve(&yard(&format!("{LEVER_AND_GATE}{more}")).game(), &[]);
    assert_eq!(
        (&report["exceptions"][0]["action"], &report["exceptions"][0]["line"]),
        (&"look crate".into(), &16.into())
    );
    for wanted in ["the ending `stuck`", "the item `oil`"] {
        assert!(report["unreachable"].to_string().contains(wanted), "{report}");
    }
}

#[test]
fn a_limit_is_never_a_proof() {
    let report = solve(&Fixture::of("lock").game(), &["--max-states", "50"]);
    assert_eq!(report["verdict"], "inconclusive");
    assert!(report["multipliers"][0]["name"].as_str().unwrap().contains("dial"), "{report}");
}

#[test]
fn a_timer_that_beats_the_walk_is_inconclusive() {
    let race = "    game.start_timer('shut', SECONDS)\n@on.timer('shut')\nasync def shut():\n    S.is_open = False\n@on.use('gate')";
    for (seconds, verdict) in [("60", "proven"), ("0.2", "inconclusive")] {
        let game =
            yard(&LEVER_AND_GATE.replace("@on.use('gate')", &race.replace("SECONDS", seconds)));
        assert_eq!(solve(&game.game(), &[])["verdict"], verdict);
    }
}

#[test]
fn a_walk_that_a_timer_calls_off_is_made_again() {
    let drip = "
@on.enter()
async def start():
    game.start_timer('drip', 1)
@on.timer('drip')
async def drip():
    await player.say('Drip.')
    game.start_timer('drip', 1)";
    let game = yard(&format!("{LEVER_AND_GATE}{drip}"));
    assert_eq!(
        solve(&game.game(), &["--out", game.out("").to_str().unwrap()])["verdict"],
        "proven"
    );
    let walkthrough = std::fs::read_to_string(game.out("walkthrough.play")).unwrap();
    assert!(walkthrough.matches("use ").count() > 2, "{walkthrough}");
    game.play(&walkthrough).passes();
}

/// Each body jams the lever only by getting through all of a loop, which looks the same on two of
/// its turns.
#[test]
fn a_loop_is_a_circle_only_when_nothing_has_moved_on() {
    let helpers = "
CODE = 'ab'
async def ask():
    return await game.choose('a', 'b')
def roll(_):
    return game.random(2)
def counter():
    count = 0
    def more():
        nonlocal count
        count += 1
        return count < 4
    return more
";
    for body in [
        "for right in ['a', 'a', 'b']:|    if await ask() != right: return",
        "for right in 'aaab':|    if await game.choose('a', 'b') != right: return",
        "for odds in [0.5] * 3:|    if game.random.chance(odds): return",
        "for _ in range(2):|    for _ in range(2):|        if await ask() == 'a': return",
        "for turn in range(4):|    turn = 0|    if await ask() == 'a': return",
        "if any(map(roll, [0, 0, 0])): return",
        "if any(map(game.random, [2, 2, 2])): return",
        "if any([roll(0) for _ in 'xxx']): return",
        "more = counter()|while more():|    if await ask() == 'a': return",
        // These can go round for ever, and are still searched to the end.
        "ann, seen = actor('ann'), {'a': 1}|while await ask() in seen: await ann.say('No.')",
        "while True:|    topic = await game.choose(*'abcdefghijkl')|    if topic == 'l': break",
        "while True:|    mine = roll(0)|    yours = game.random(20)|    if mine < yours: break",
        "while roll(0) + game.random(2) < 2: pass",
        "for right in CODE:|    while await ask() != right: pass",
        "while True:|    code = ''|    for _ in range(len(CODE)): code += await ask()|    if code == CODE: break",
    ] {
        let body = body.replace('|', "\n    ");
        let jam = format!("@on.use('chest')\nasync def jam():\n    {body}\n    S.is_jammed = True");
        let game = yard(&format!("{LEVER_AND_GATE}{helpers}{jam}"));
        for flags in [&[][..], &["--exhaustive"]] {
            assert_eq!(solve(&game.game(), flags)["verdict"], "dead_ends", "{body}");
        }
    }
}

#[test]
fn a_write_counts_just_if_it_happens_though_nothing_reads_it_first() {
    let once = LEVER_AND_GATE
        .replace("    S.is_open = not S.is_jammed", "    if first_time(): S.is_open = True")
        .replace("is_jammed: bool = False", "score: int = 0")
        .replace("if S.is_open:", "if S.is_open and scene.state('dial') == '1':");
    for (body, verdict) in [
        // As the game begins this changes nothing. Later it shuts the gate for good.
        (
            "scene.set('dial', '1')|while await game.choose('a', 'b') == 'a': S.is_open = False",
            "dead_ends",
        ),
        (
            "S.score = min(S.score + 1, 2)|try: scene.set('dial', str(S.score))|except GameError: pass",
            "proven",
        ),
        ("scene.set('dial', '1')|points = 5|S.score += points", "proven"),
    ] {
        let game = yard(&format!(
            "{once}@on.use('chest')\nasync def chest():\n    {}",
            body.replace('|', "\n    ")
        ));
        game.edit(
            "scenes/yard/scene.toml",
            "[actors]",
            "[props.dial]\nstates.0 = {}\nstates.1 = {}\n[actors]",
        );
        assert_eq!(solve(&game.game(), &[])["verdict"], verdict, "{body}");
    }
}

#[test]
fn a_zone_on_the_way_can_be_walked_round() {
    let pit = "@on.step('mat')\nasync def fall():\n    game.end('fell', lost=True)
@on.use('gate')\nasync def leave():\n    game.end('out')";
    let trigger = LEVER_AND_GATE.replace("@on.use('lever')", "@on.step('mat')")
        + "    else:\n        S.is_jammed = True";
    for (script, verdict, route) in
        [(pit, "proven", "walkthrough.play"), (&trigger, "dead_ends", "dead_end_1.play")]
    {
        let game = yard(script);
        // Between the start and the gate.
        game.edit("scenes/yard/set.gltf", "\"mat.zone\"", "\"mat.zone\",\"translation\":[-4,0,-3]");
        assert_eq!(
            solve(&game.game(), &["--out", game.out("").to_str().unwrap()])["verdict"],
            verdict
        );
        let lines = std::fs::read_to_string(game.out(route)).unwrap();
        let outcome = if verdict == "proven" { "ending out" } else { "S.is_jammed true" };
        game.play(&format!("{lines}expect {outcome}")).passes();
    }
}

#[test]
fn a_lost_ending_finishes_nothing_and_is_never_hinted_at() {
    let die = "@on.look('crate')\nasync def die():\n    game.end('squashed', lost=True)\n";
    let game = yard(&format!("{LEVER_AND_GATE}{die}"));
    game.play("look crate\nexpect ending squashed").passes();
    let report = solve(&game.game(), &["--out", game.out("").to_str().unwrap()]);
    assert!(
        report["verdict"] == "proven" && !report["unreachable"].to_string().contains("story.py"),
        "{report}"
    );
    assert!(
        std::fs::read_to_string(game.out("walkthrough.play"))
            .unwrap()
            .ends_with("expect ending out\n")
    );

    let jam = "@on.use('chest')\nasync def jam():\n    S.is_jammed = True";
    for (die, verdict) in [(die, "dead_ends"), (&die.replace("True", "False"), "proven")] {
        let game = yard(&format!("{LEVER_AND_GATE}{die}{jam}"));
        for flags in [&[][..], &["--exhaustive"]] {
            assert_eq!(solve(&game.game(), flags)["verdict"], verdict);
        }
    }
}

#[test]
fn a_condition_that_raises_and_state_kept_in_python_are_reported() {
    let more = "
chat = Dialog('chat')
asked = []
@on.look('crate')
async def talk():
    asked.append(1)
    chat.open()
@chat.option('Why?', when=lambda: S.is_open and 1 / 0)
async def why(): ...
@chat.option('Bye.', ends=True)
async def bye(): ...";
    let report = solve(&yard(&format!("{LEVER_AND_GATE}{more}")).game(), &[]);
    assert_eq!(report["exceptions"][0]["line"], 19, "{report}");
    assert!(report["unreachable"].to_string().contains("chat.why"), "{report}");
    assert_eq!(
        (&report["verdict"], &report["leaves_out"][0]["line"]),
        (&"inconclusive".into(), &17.into())
    );
}

#[test]
fn giving_up_names_the_handler_and_a_remedy_that_fits() {
    let variables = LEVER_AND_GATE
        .replace("(Variables):", "(Variables):\n    word: str = ''\n    count: int = 0");
    for (body, remedy) in [
        ("S.word = 'a' + S.word\n    S.is_jammed = S.word == 'b'", "keep only its end"),
        (
            "S.count += 1\n    S.is_jammed = str(S.count) == 'x'",
            "only compare it or take its remainder",
        ),
    ] {
        let game = yard(&format!("{variables}@on.look('crate')\nasync def look():\n    {body}"));
        let limit = solve(&game.game(), &["--max-states", "500"])["limit"].to_string();
        assert!(limit.contains("the handler at story.py:14") && limit.contains(remedy), "{limit}");
    }
}

#[test]
fn the_report_shows_a_dead_ends_lines_and_keeps_the_games_texts_as_text() {
    let jam = "@on.use('chest')\nasync def jam():\n    S.is_jammed = True  # </pre><script>alert(1)</script>\n";
    let never = "@on.timer('never')\nasync def never(): ...";
    let game = yard(&format!("{LEVER_AND_GATE}{jam}{never}"));
    let report = solve(&game.game(), &["--out", game.out("").to_str().unwrap()]);
    assert_eq!(report["verdict"], "dead_ends");

    let page = std::fs::read_to_string(game.out("report.html")).unwrap();
    let (dead_end, rest) = page.split_once("<section id=\"chart\">").unwrap();
    assert!(dead_end.contains("S.is_jammed = True  # &lt;/pre&gt;&lt;script&gt;"), "{dead_end}");
    assert!(dead_end.contains("S.is_open = not S.is_jammed") && !dead_end.contains("def never"));
    for part in ["id=\"card-2\"", "Use Lever: 1 open", "nobody can reach this handler for `never`"]
    {
        assert!(rest.contains(part), "{part}");
    }
    assert_eq!(page.matches("<script").count(), 1);
    assert!(!page.contains("src=") && !page.contains("href=\"http"));
}
