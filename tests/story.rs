//! Handlers, walking, zones, timers and routines.

use glam::Vec3Swizzles;
use serde_json::json;

use crate::kit::{Fixture, footlight, run, said, vector};

const COUNTING: &str = "
class Story(Variables):
    count: int = 0
@on.use()
async def count():
    Story.count += 1
";

fn counting(more: &str) -> Fixture {
    let game = Fixture::scripted(&format!("{COUNTING}{more}"));
    game.write(
        "scenes/yard/script.py",
        "from footlight import on\nimport story\non.use('gate')(story.count)\non.use('chest')(story.count)",
    );
    game
}

#[test]
fn a_cancelled_approach_never_fires_later() {
    let game = counting("");
    game.play("click 150 100; expect Story.count 1; expect at ann gate").passes();
    for cancel in ["click 300 300", "right-click 270 180", "walk west"] {
        game.play_thoroughly(&format!(
            "use gate &; wait 0.5 &; {cancel}; walk gate; wait 5; expect Story.count 0"
        ))
        .passes();
    }
}

#[test]
fn a_raised_bridge_is_never_crossed() {
    let game = counting("@on.look('lever')\nasync def lift():\n    scene.hide('bridge')");
    game.play("use chest; expect at ann far; expect Story.count 1").passes();
    game.play("look lever; use chest").fails(&["`chest` cannot be reached"]);
    game.play("look lever; walk span").fails(&["`span` cannot be reached"]);
    let clicks = (0..60).map(|index| {
        format!(
            "{} {} {} &; ticks 20 &",
            ["click", "double-click"][index % 2],
            480 + index % 7 * 12,
            150 + index % 11 * 9
        )
    });
    let state =
        game.state_after(&format!("look lever; {}; settle", clicks.collect::<Vec<_>>().join("; ")));
    assert!(
        (1.74..=1.7501).contains(&vector(&state["actors"]["ann"]["position"]).x),
        "she stops on the near bank"
    );
    assert_eq!(state["variables"]["Story.count"], 0);
}

#[test]
fn a_bridge_that_rises_during_the_approach_stops_it() {
    let game = counting(
        "@on.enter()\nasync def enter():\n    game.start_timer('up', 1)\n@on.timer('up')\nasync def lift():\n    scene.hide('bridge')",
    );
    let state = game.state_after("use chest; wait 10; expect Story.count 0");
    assert!(vector(&state["actors"]["ann"]["position"]).x < 2.0);
}

#[test]
fn walking_is_even_running_is_faster_and_actors_go_round_each_other() {
    let game = Fixture::scripted("");
    let strides = |lines: &str| {
        game.trace(lines, "ann", 20, 6)
            .windows(2)
            .map(|pair| pair[0].distance(pair[1]))
            .collect::<Vec<_>>()
    };
    assert!(strides("walk lever &; wait 0.5 &").iter().all(|stride| (stride - 0.13).abs() < 0.002));
    assert!(
        strides("place ann west; double-click 520 220 &; wait 0.4 &")
            .iter()
            .all(|stride| (stride - 0.26).abs() < 0.005)
    );

    let path = game.trace("place dog start; place ann west; walk mat &", "ann", 80, 4);
    assert!(
        path.iter().all(|at| at.xz().distance([-1.5, 2.0].into()) > 0.4)
            && path[79].xz() == [1.0, 2.0].into()
    );
}

#[test]
fn a_follower_keeps_up() {
    let state =
        Fixture::of("tour").state_after("use oil with wick; use dog with lamp; walk far; wait 4");
    let gap = vector(&state["actors"]["dog"]["position"])
        .distance(vector(&state["actors"]["ann"]["position"]));
    assert!((0.4..1.7).contains(&gap), "{gap}");
}

#[test]
fn only_a_handler_that_awaits_stops_the_players_walk() {
    let script = |body: &str| {
        format!(
            "@on.step('mat')\nasync def step():\n    {body}\n@on.look('lever')\nasync def look():\n    await player.walk('mat')"
        )
    };
    Fixture::scripted(&script("pass")).play("walk mat; expect at ann mat").passes();
    let game = Fixture::scripted(&script("await player.say('Stop.')"));
    assert!(
        vector(&game.state_after("walk mat; expect said Stop.")["actors"]["ann"]["position"]).x
            < 0.4
    );
    assert_eq!(
        said(&game.state_after("look lever; expect at ann mat; wait 1")),
        [""; 0],
        "a scripted walk fires no zone"
    );
}

#[test]
fn handlers_are_chosen_in_the_documented_order() {
    let says = |decorator: &str, text: &str| {
        format!("@on.{decorator}\nasync def handler():\n    await player.say('{text}')\n")
    };
    let gifts = "@on.enter()\nasync def enter():\n    game.inventory.add('crate')\n    game.inventory.add('oil')\n";
    let game = Fixture::scripted(
        &[
            gifts,
            &says("look()", "fallback"),
            &says("look('gate')", "story gate"),
            &says("look('lever')", "story lever"),
            &says("use()", "no use"),
        ]
        .concat(),
    );
    let scene = [
        "from footlight import *\n",
        &says("look('gate')", "scene gate"),
        &says("look('crate')", "scene crate"),
        &says("use('gate')", "plain use"),
    ];
    game.write("scenes/yard/script.py", scene.concat());
    let (x, y) = crate::screens::middle(&game.state_after("settle"), "item:crate");
    let state = game.state_after(&format!("look gate; look lever; look crate; right-click {x} {y}; use gate with oil; click 270 180; click {x} {y}; click {x} {y}"));
    assert_eq!(
        said(&state),
        ["scene gate", "story lever", "scene crate", "fallback", "no use", "no use", "no use"]
    );
}

#[test]
fn the_pointer_passes_through_an_actor_who_is_not_clickable() {
    let game =
        Fixture::scripted("@on.look('dog')\nasync def look():\n    await player.say('Dog.')");
    let scene = run(footlight(["inspect", "scene"]).arg(game.game()).arg("yard")).json_lines();
    let paws = &scene[0]["shots"]["main"]["marks"]["west"];
    let [x, y] = [0, 1].map(|axis| paws[axis].as_f64().unwrap().round());
    let click = format!("right-click {x} {}", y - 4.0);
    assert_eq!(said(&game.state_after(&click)), ["Dog."]);
    game.edit("cast.toml", "[dog]", "[dog]\nclickable = false");
    assert_eq!(said(&game.state_after(&click)), [""; 0]);
    game.play("look actor:dog").fails(&["dog"]);
}

#[test]
fn an_exception_rolls_back_and_the_game_goes_on() {
    let game = Fixture::scripted(
        "
class Story(Variables):
    count: int = 0
@on.look('gate')
async def look():
    Story.count = 1
    game.inventory.add('oil')
    scene.hide('crate')
    await game.go('street')
    raise ValueError('oops')",
    );
    let state = crate::window::save_after_error(&game, [150, 100]);
    assert_eq!(
        (
            &state["scene"],
            &state["variables"],
            &state["props"],
            &state["actors"]["ann"]["inventory"]
        ),
        (&json!("yard"), &json!(null), &json!(null), &json!(null))
    );
    game.play("look gate").fails(&["story.py:10: ValueError: oops"]);
}

#[test]
fn timers_do_not_count_during_handlers() {
    let game = counting(
        "on.timer('bell')(count)\n@on.look('gate')\nasync def look():\n    game.start_timer('bell', 2)\n    await game.wait(30)",
    );
    game.play_thoroughly(
        "look gate; wait 1.9; expect Story.count 0; wait 0.2; expect Story.count 1",
    )
    .passes();
    game.play("look gate &; skip; wait 1.9; expect Story.count 0; fire bell; expect Story.count 1; wait 5; expect Story.count 1").passes();
}

#[test]
fn skipping_presents_no_more_lines_and_stops_at_a_choice() {
    let game = Fixture::of("topics");
    let state = game.state_after("talk keeper; choose who; choose drink &; key Esc");
    assert_eq!(
        (&state["menu"], said(&state).last()),
        (&json!(["tea", "rum"]), Some(&"May I have a drink?"))
    );
}

#[test]
fn chance_follows_its_seed() {
    let game = Fixture::of("topics");
    let die = |seed: u32| {
        game.state_after(&format!("seed {seed}; talk keeper; choose who; choose drink"))["variables"]["Story.die"]
            .as_i64()
            .unwrap()
    };
    let dice: Vec<_> = (0..6).map(die).collect();
    assert!(
        dice[3] == die(3)
            && dice.iter().all(|die| (1..=6).contains(die))
            && dice.iter().any(|die| *die != dice[0])
    );
}

#[test]
fn a_routine_patrols_and_gives_way() {
    let game = Fixture::of("guard");
    let xs: Vec<_> = game.trace("settle", "guard", 30, 20).iter().map(|at| at.x).collect();
    assert!(xs.iter().skip_while(|&&x| x != -1.5).any(|&x| x == -4.0), "there and back: {xs:?}");
    let held = game.trace("wait 0.7; talk guard &", "guard", 8, 20);
    assert!(held.iter().all(|at| *at == held[0]) && held[0].x > -3.9);
    let after = game.trace("wait 0.7; talk guard", "guard", 2, 40);
    assert_ne!(after[0], after[1]);
}

#[test]
fn a_video_played_from_a_dialog_returns_to_a_working_menu() {
    let game = Fixture::scripted(
        "
chat = Dialog('dog')
@on.talk('dog')
async def talk():
    chat.open()
@chat.option('Show me.')
async def show():
    await game.video('film.ogv')
@chat.option('Bye.', ends=True)
async def bye():
    game.end('left')",
    );
    for ending in ["settle", "key Esc", "click 5 5", "save one &; load one"] {
        let state = game.state_after(&format!(
            "talk dog; choose show &; wait 1.8 &; screenshot film.png; {ending}"
        ));
        assert_eq!(state["menu"], json!(["show", "bye"]));
        assert!(
            game.picture("film.png").pixels().any(|pixel| pixel[2] > 240 && pixel[0] < 20),
            "the film was on screen"
        );
        game.play_thoroughly(&format!(
            "talk dog; choose show &; wait 1.8 &; {}; click 320 340; expect ending left",
            ending.replace("key Esc", "skip")
        ))
        .passes();
    }
}

#[test]
fn a_game_can_start_in_a_later_chapter() {
    let game = Fixture::of("tour");
    run(game
        .command("expect scene street; expect at ann west; expect has lamp; expect Story.hour 22")
        .args(["--chapter", "night"]))
    .passes();
    run(game.command("settle").args(["--chapter", "nigth"])).fails(&["did you mean `night`"]);
}

#[test]
fn together_runs_side_by_side_and_gives_results() {
    let game = Fixture::scripted(
        "
async def fetch():
    await actor('dog').walk('gate')
    await actor('dog').say('Woof.')
    return 'bone'
@on.look('gate')
async def look():
    await player.say(str(await game.together(player.walk('bank'), fetch())))",
    );
    let state = game.state_after("look gate &; wait 1 &");
    assert!(
        vector(&state["actors"]["ann"]["position"]).x > -1.4
            && vector(&state["actors"]["dog"]["position"]).z < 1.9
    );
    game.play_thoroughly("look gate; expect said \"[True, 'bone']\"").passes();
}

#[test]
fn a_walk_starts_from_where_the_actor_was_just_put() {
    for (actor, first) in
        [("dog", "actor('dog').place('gate')"), ("ann", "await game.go('street', mark='gate')")]
    {
        let game = Fixture::scripted(&format!(
            "@on.look('gate')\nasync def look():\n    {first}\n    await actor('{actor}').walk('mat')"
        ));
        let at = game.trace("look gate &", actor, 1, 40)[0];
        assert!(at.xz().distance([-4.0, -2.0].into()) < 1.0, "{actor} is at {at}");
    }
}

#[test]
fn a_mark_under_another_prop_is_out_of_reach_but_not_one_under_its_own() {
    let game = counting("");
    game.edit(
        "scenes/yard/set.gltf",
        "{\"name\":\"span\",\"translation\":[2.5,0,0]",
        "{\"name\":\"span\",\"translation\":[-1.5,0,0]",
    );
    game.edit("scenes/yard/scene.toml", "\"far\"", "\"span\"").edit(
        "scenes/yard/scene.toml",
        "\"#ffff00\"",
        "\"#ffff00\", stand = \"span\"",
    );
    game.play("use chest").fails(&["cannot be reached"]);
    game.play("use crate; expect Story.count 1").passes();
}

#[test]
fn walking_up_to_an_actor_stops_short_in_the_story_too() {
    let body = "actor('dog').place('mat')\n    await player.walk('dog')\n    await game.go('yard', mark='start')\n    await actor('dog').walk(player)";
    let game = Fixture::scripted(&format!("@on.look('gate')\nasync def look():\n    {body}"));
    assert_eq!(
        game.state_after("look gate &; wait 1.5 &")["shot"],
        "main",
        "she is not yet on the mat"
    );
    let state = game.state_after("look gate; save one; load one");
    assert!(
        vector(&state["actors"]["dog"]["position"])
            .distance(vector(&state["actors"]["ann"]["position"]))
            > 0.8
    );
}

#[test]
fn a_follower_can_be_sent_across_and_left_there() {
    let body =
        "actor('dog').follow(player)\n    await actor('dog').walk('far')\n    scene.hide('bridge')";
    Fixture::scripted(&format!("@on.look('gate')\nasync def look():\n    {body}"))
        .play_thoroughly("look gate; wait 5; expect at dog far")
        .passes();
}

#[test]
fn a_patrolling_actor_is_met_where_they_are() {
    let game = Fixture::of("guard");
    game.edit(
        "scenes/yard/scene.toml",
        "guard = \"gate\"",
        "guard = { mark = \"gate\", stand = \"west\" }",
    );
    let state = game.state_after("wait 2; talk guard");
    assert!(
        vector(&state["actors"]["guard"]["position"])
            .distance(vector(&state["actors"]["ann"]["position"]))
            < 1.2
    );
}

#[test]
fn a_timer_runs_in_the_scene_whose_script_answers_it() {
    let game = Fixture::scripted(
        "@on.enter('yard')\nasync def enter():\n    game.start_timer('far_off', 1)",
    );
    let script = "from footlight import *\n@on.timer('far_off')\nasync def ring():\n    scene.hide('crate')\n    actor('dog').place('gate')";
    let state = game.write("scenes/street/script.py", script).state_after("wait 2");
    assert!(state["hidden"] == json!(["street.crate"]) && state["actors"]["dog"].is_null());
}
