//! Yarn Spinner's own test cases, each played in the engine against its plan.

use std::path::Path;

use serde_json::{Value as Json, json};

use crate::kit::{Fixture, read_json, shared};

/// What a plan expects, with the script and the playtest that carry it out.
#[derive(Default)]
struct Plan {
    /// The body of each run, in Python.
    runs: Vec<String>,
    commands: Vec<String>,
    playtest: Vec<String>,
    /// Each line and command, and each menu as a list.
    events: Vec<Json>,
}

fn read_plan(text: &str) -> Plan {
    let mut plan = Plan::default();
    for run in text.split("\n---") {
        let (mut python, mut node, mut offered, mut count) =
            (String::new(), "Start", Vec::new(), 0);
        let mut numbers = Vec::new();
        plan.playtest.push("look gate".into());
        for (step, rest) in run.lines().filter_map(|line| line.trim().split_once(": ")) {
            let quoted =
                rest.strip_prefix('`').and_then(|rest| rest.rsplit_once('`')).unwrap_or_default();
            match step {
                "line" => plan.events.push(json!(quoted.0)),
                "command" => {
                    plan.commands.push(quoted.0.split(' ').next().unwrap().to_owned());
                    plan.events.push(json!(format!("<<{}>>", quoted.0)));
                }
                "option" => {
                    count += 1;
                    if !quoted.1.contains("[disabled]") {
                        offered.push(quoted.0);
                        numbers.push(count.to_string());
                    }
                }
                "select" => {
                    if let Some(place) = numbers.iter().position(|number| number == rest) {
                        plan.playtest.push(format!(
                            "state menu{}.json; choose {}",
                            plan.events.len(),
                            place + 1
                        ));
                        plan.events.push(json!(offered));
                    }
                    (offered, numbers, count) = Default::default();
                }
                "set" => {
                    python += &format!(
                        "yarn.{}; ",
                        rest[1..].replace("true", "True").replace("false", "False")
                    )
                }
                "node" => node = rest,
                _ => {}
            }
        }
        plan.runs.push(format!("{python}await game.yarn('{node}')"));
    }
    plan
}

fn play(case: &Path) -> (Vec<Json>, Vec<Json>) {
    let mut plan = read_plan(&std::fs::read_to_string(case.with_extension("testplan")).unwrap());
    plan.commands.sort();
    plan.commands.dedup();
    let runs = plan
        .runs
        .iter()
        .enumerate()
        .map(|(number, run)| format!("    if Story.runs == {}: {run}\n", number + 1));
    let script = format!(
        "
for name in {:?}:
    command(name)(lambda *words, name=name: game.narrate('<<' + ' '.join([name, *words]) + '>>'))
class Story(Variables):
    runs: int = 0
@on.look('gate')
async def look():
    Story.runs += 1
{}",
        plan.commands,
        String::from_iter(runs)
    );
    let game = Fixture::plain(&script);
    game.write("cast.toml", game.read("cast.toml") + "[Mae]\n[Sally]\n[Bea]\n");
    game.write("dialogs/case.yarn", std::fs::read(case).unwrap());
    let end = game.state_after(&plan.playtest.join("; "));

    let mut events = Vec::from_iter(end["said"].as_array().unwrap().iter().map(|line| {
        let [actor, text] = ["actor", "text"].map(|key| line[key].as_str().unwrap());
        json!(if actor.is_empty() {
            text.to_owned()
        } else {
            format!("{}: {text}", actor.replace("ann", "Player"))
        })
    }));
    let places = plan.events.iter().enumerate().filter(|(_, event)| event.is_array());
    for (menus, (place, _)) in places.enumerate() {
        let state = read_json(&game.out(&format!("menu{place}.json")));
        events.insert(state["said"].as_array().unwrap().len() + menus, state["menu"].clone());
    }
    assert_eq!(end["menu"], json!([]), "{}", case.display());
    (events, plan.events)
}

#[test]
fn each_case_gives_the_lines_and_options_of_its_plan() {
    let files = std::fs::read_dir(shared!("data/yarn")).unwrap().map(|entry| entry.unwrap().path());
    let cases =
        Vec::from_iter(files.filter(|file| file.extension().is_some_and(|kind| kind == "yarn")));
    assert!(cases.len() >= 10);
    for case in cases {
        let (played, planned) = play(&case);
        assert_eq!(played, planned, "{}", case.display());
    }
}
