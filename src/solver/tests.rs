//! Verdicts on games of a few handlers, with and without the reductions.

use serde_json::json;

use super::finder::StoryFinder;
use super::{Solver, Verdict, caveats};
use crate::story::begin;
use crate::story::registry::Trigger;
use crate::story::scripted::ScriptedHost;

/// The gate wins once `a` is set, unless `b` is. The mat cuts to a shot with no hotspots.
fn gate() -> ScriptedHost {
    ScriptedHost::default().flag("a").flag("b").on(Trigger::Use, "gate", async |script| {
        if script.is_set("a")? && !script.is_set("b")? {
            script.call("end", json!(["out", false]))?;
        }
        Ok(())
    })
}

fn with_lever() -> ScriptedHost {
    gate().on(Trigger::Use, "lever", async |script| script.set("a"))
}

fn winnable() -> ScriptedHost {
    with_lever().on(Trigger::StepOff, "mat", async |script| {
        script.call("cut_to", json!(["main"])).map(drop)
    })
}

/// Gives the verdict, and the line of each thing that it leaves out.
fn solve(host: ScriptedHost) -> (Verdict, Vec<u32>) {
    let mut scripts = host.start_tour();
    let story = begin(&scripts.project, None, None).unwrap();
    let [mut reduced, mut plain] = [(); 2].map(|()| Solver::new(&scripts.project, &story));
    plain.go_plain(&scripts.project, String::new());
    while reduced.step(&mut scripts) | plain.step(&mut scripts) {}
    assert_eq!(reduced.verdict(), plain.verdict());
    (reduced.verdict(), caveats::find(&reduced).iter().flat_map(|caveat| caveat.line).collect())
}

#[test]
fn each_verdict_is_given() {
    assert_eq!(solve(gate()), (Verdict::Unwinnable, vec![]));
    assert_eq!(solve(with_lever()), (Verdict::DeadEnds, vec![]));
    assert_eq!(solve(winnable()), (Verdict::Proven, vec![]));
    assert_eq!(
        solve(winnable().on(Trigger::Step, "mat", async |script| script.set("b"))),
        (Verdict::DeadEnds, vec![])
    );
}

#[test]
fn a_timed_death_is_named_and_a_timed_remark_is_not() {
    let timed = || {
        winnable().on(Trigger::Use, "crate", async |script| {
            script.call("start_timer", json!(["bell", 9])).map(drop)
        })
    };
    let death = timed().on(Trigger::Timer, "bell", async |script| {
        script.call("end", json!(["late", true])).map(drop)
    });
    let remark = timed()
        .on(Trigger::Timer, "bell", async |script| script.step("wait", json!([1])).await.map(drop));
    assert_eq!(solve(death), (Verdict::Proven, vec![5]));
    assert_eq!(solve(remark), (Verdict::Proven, vec![]));
}

#[test]
fn the_finder_finds_only_stories_that_moves_lead_to() {
    let mut scripts = winnable().start_tour();
    let start = begin(&scripts.project, None, None).unwrap();
    let mut finder = StoryFinder::new(&scripts.project, &start, false);
    for (flag, is_reachable) in [("a", true), ("b", false)] {
        let mut story = start.clone();
        story.set_variable(flag, crate::content::Value::Bool(true));
        assert_eq!(finder.find(&mut scripts, &story).is_ok(), is_reachable, "{flag}");
    }

    // With the player on the mat, the shot cannot be the first.
    let mut story = start.clone();
    story.place(&scripts.project.content, "ann", "yard", Some("mat"));
    assert!(finder.find(&mut scripts, &story).is_err());
    story.take_zone_shot(&scripts.project.content);
    assert_eq!(finder.find(&mut scripts, &story), Ok(()));
}
