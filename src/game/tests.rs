//! The game, its stage and its saves, tick by tick.

use serde_json::json;

use super::{Gait, Game, PlayerMove, Turn};
use crate::content::Value;
use crate::save::Save;
use crate::story::registry::Trigger;
use crate::story::scripted::ScriptedHost;
use crate::story::{Action, Target, Verb, begin};

fn start(host: ScriptedHost) -> Game {
    let scripts = host.flag("a").flag("b").start_tour();
    let story = begin(&scripts.project, None, None).unwrap();
    let mut game = Game::new(scripts, story);
    settle(&mut game);
    game
}

/// Gives the ticks that it took.
fn settle(game: &mut Game) -> usize {
    let ticks = (1..10_000).find(|_| {
        game.tick(Turn { player_move: None, is_played: true });
        game.is_waiting()
    });
    assert_eq!(game.take_problems(), []);
    ticks.unwrap()
}

fn use_hotspot(game: &mut Game, name: &str) {
    game.attempt(PlayerMove::Act(
        Action { verb: Verb::Use, target: Target::Hotspot(name.into()), item: None },
        Gait::Walk,
    ))
    .unwrap();
}

fn is_set(game: &Game, flag: &str) -> bool {
    game.story().variable(flag) == Some(&Value::Bool(true))
}

fn errand() -> ScriptedHost {
    ScriptedHost::default().on(Trigger::Use, "lever", async |script| {
        script.set("a")?;
        script.step("walk", json!(["dog", "tower", false])).await?;
        script.call("give_item", json!(["ann", "oil"]))?;
        script.step("say", json!(["ann", "Good dog.", null, null, {}])).await?;
        script.set("b")
    })
}

#[test]
fn the_player_walks_at_their_speed_and_acts_on_arrival() {
    let mut game =
        start(ScriptedHost::default().on(Trigger::Use, "gate", async |script| script.set("a")));
    let start = game.stage().bodies["ann"].spot.position;
    use_hotspot(&mut game, "gate");
    game.tick(Turn { player_move: None, is_played: true });
    assert!(!is_set(&game, "a"));

    let seconds = settle(&mut game) as f32 / 60.0;
    let least = game.stage().bodies["ann"].spot.position.distance(start) / 1.3;
    assert!(is_set(&game, "a") && game.story().mark_of("ann") == Some("gate"));
    assert!((least..least + 1.5).contains(&seconds), "{seconds} s for {least} s of walking");
}

#[test]
fn a_skipped_handler_ends_in_the_story_of_a_watched_one() {
    let [mut watched, mut skipped] = [errand(), errand()].map(start);
    for game in [&mut watched, &mut skipped] {
        use_hotspot(game, "lever");
        game.tick(Turn { player_move: None, is_played: true });
    }
    skipped.skip();
    assert!(settle(&mut skipped) < 10 && settle(&mut watched) > 100);
    for game in [watched, skipped] {
        assert!(is_set(&game, "b") && game.story().has_item("ann", "oil"));
        assert_eq!(game.stage().bodies["dog"].spot.position, game.story().spot_of("dog").position);
        assert_eq!(game.story().mark_of("dog"), Some("tower"));
    }
}

#[test]
fn a_save_from_any_tick_of_a_handler_goes_on_to_its_end() {
    let (mut game, mut other) = (start(errand()), start(errand()));
    use_hotspot(&mut game, "lever");
    while !is_set(&game, "b") {
        for _ in 0..20 {
            game.tick(Turn { player_move: None, is_played: true });
        }
        assert!(other.load(&Save::from_text(&game.save().to_text()).unwrap()).unwrap().is_empty());
        assert_eq!(other.steps_done(), game.steps_done());
        settle(&mut other);
        assert!(is_set(&other, "b") && other.story().has_item("ann", "oil"));
    }
}

#[test]
fn a_new_player_who_lags_behind_the_story_walks_into_its_region_first() {
    let host = ScriptedHost::default().on(Trigger::Step, "mat", async |script| {
        script.call("follow", json!(["dog", "ann"]))?;
        script.call("start_timer", json!(["swap", 0])).map(drop)
    });
    let mut game = start(host.on(Trigger::Timer, "swap", async |script| {
        script.call("switch", json!(["dog"])).map(drop)
    }));
    game.walk_to("mat", Gait::Walk).unwrap();
    settle(&mut game);
    let dog = game.stage().bodies["dog"].spot.position;
    assert_eq!((game.story().player(), game.story().shot()), ("dog", "high"));
    assert!(dog.x > 0.29, "the mat starts at 0.3, and the dog is at {dog}");
}
