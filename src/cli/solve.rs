//! `footlight solve`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::json;

use super::say;
use crate::content::problem::Problem;
use crate::platform::output;
use crate::solver::Verdict;
use crate::story::registry::Source;
use crate::tools::solve::{self, CrossCheck, Finding, SearchOptions, SolveJob, SolveReport};

#[derive(clap::Args)]
pub struct SolveArgs {
    /// The game's folder [default: game_data, here or beside the executable]
    game: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Write a report, the walkthrough, the chart, and a playtest for each dead end and exception
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Start from this save
    #[arg(long, value_name = "SAVE")]
    from: Option<PathBuf>,
    /// Give up after this many states
    #[arg(long, value_name = "N", default_value_t = solve::MOST_STATES)]
    max_states: usize,
    /// Give up after this long
    #[arg(long, value_name = "SECONDS", default_value_t = solve::MOST_SECONDS)]
    max_seconds: u32,
    /// Give up at about this much memory
    #[arg(long, value_name = "MB", default_value_t = solve::MOST_MEGABYTES)]
    max_memory: usize,
    /// Try every move in every state, with no reduction
    #[arg(long)]
    exhaustive: bool,
    /// Also play this many random steps for real, and require that the solver finds each story
    #[arg(long, value_name = "STEPS", conflicts_with = "from")]
    cross_check: Option<u64>,
    /// The seed of those steps
    #[arg(long, value_name = "S", default_value_t = 1, requires = "cross_check")]
    seed: u64,
}

fn numbered<'a>(
    kind: &'a str,
    findings: &'a [Finding],
) -> impl Iterator<Item = (String, &'a Finding)> {
    (1..).zip(findings).map(move |(number, finding)| (format!("{kind}_{number}.play"), finding))
}

pub fn run(arguments: SolveArgs) -> Result<(), Vec<Problem>> {
    let task = SolveJob {
        folder: super::game_folder(arguments.game),
        from: arguments.from,
        options: SearchOptions {
            most_states: arguments.max_states,
            most_time: Duration::from_secs(arguments.max_seconds.into()),
            most_megabytes: arguments.max_memory,
            is_exhaustive: arguments.exhaustive,
        },
        cross_check: arguments.cross_check.map(|steps| CrossCheck { steps, seed: arguments.seed }),
    };
    let report = task.run()?;
    if let Some(out) = &arguments.out {
        write_files(&report, &solve::page::html(&task.folder, &report), out)?;
    }
    if arguments.json {
        print_json(&report)
    } else {
        print(&report, arguments.out.is_some())
    }
    if report.verdict == Verdict::Proven { Ok(()) } else { Err(Vec::new()) }
}

fn write_files(report: &SolveReport, page: &String, out: &Path) -> Result<(), Problem> {
    let mut files = BTreeMap::from([("report.html".to_owned(), page)]);
    for (file, finding) in
        numbered("dead_end", &report.dead_ends).chain(numbered("exception", &report.exceptions))
    {
        files.insert(file, &finding.playtest);
    }
    files.extend(report.walkthrough.as_ref().map(|text| ("walkthrough.play".to_owned(), text)));
    files.extend(report.chart.as_ref().map(|text| ("puzzles.svg".to_owned(), text)));
    let mismatch = report.cross_check.as_ref().and_then(|checked| checked.mismatch.as_ref());
    files.extend(mismatch.map(|mismatch| ("mismatch.play".to_owned(), &mismatch.playtest)));
    for (file, text) in &files {
        let path = out.join(file);
        output::generate(&path, text.as_bytes())
            .map_err(|error| output::unwritable(&path, error))?;
    }
    // What an earlier run found may have been mended since.
    for entry in std::fs::read_dir(out).into_iter().flatten().flatten() {
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
        let is_playtest = ["dead_end_", "exception_", "walkthrough.", "mismatch."]
            .iter()
            .any(|start| name.starts_with(start))
            && name.ends_with(".play");
        if (is_playtest || name == "puzzles.svg") && !files.contains_key(&name) && path.is_file() {
            output::remove_generated(&path).map_err(|error| output::unwritable(&path, error))?;
        }
    }
    Ok(())
}

fn print(report: &SolveReport, has_files: bool) {
    for (kind, findings) in [("dead_end", &report.dead_ends), ("exception", &report.exceptions)] {
        for (file, Finding { action, problem, playtest, .. }) in numbered(kind, findings) {
            let route = if has_files {
                file
            } else {
                playtest
                    .lines()
                    .filter(|line| !line.starts_with('#') && !line.starts_with("restore"))
                    .collect::<Vec<_>>()
                    .join("; ")
            };
            say(format!("{}: `{action}`: {problem}\n  route: {route}", kind.replace('_', " ")));
        }
    }
    for problem in report.unreachable.iter() {
        say(format!("unreachable: {problem}"));
    }
    for note in report.notes.iter() {
        say(format!("note: {note}"));
    }
    if let Some(checked) = report.cross_check.as_ref().filter(|checked| checked.mismatch.is_none())
    {
        say(format!(
            "cross-check: the solver found each of the {} stories that real play came to",
            checked.stories
        ));
    }
    for problem in &report.leaves_out {
        say(format!("left out: {problem}"));
    }
    if let Some(limit) = &report.limit {
        say(limit);
    }
    for (name, values, source) in &report.multipliers {
        let place = source
            .as_ref()
            .map(|source| format!(" ({}:{})", source.file, source.line))
            .unwrap_or_default();
        say(format!("  {name} multiplies the states, with {values} values{place}"))
    }
    let (verdict, meaning) = report.verdict.words();
    let is_qualified = report.verdict == Verdict::Proven && !report.leaves_out.is_empty();
    let reserve = if is_qualified { ", but for what is left out above" } else { "" };
    say(format!("{verdict}{reserve}: {meaning} ({} states)", report.states));
}

fn print_json(report: &SolveReport) {
    let place = |Problem { file, line, message, .. }: &Problem| json!({ "file": file, "line": line, "message": message });
    let list = |kind, findings| {
        let describe = |(playtest, Finding { action, problem, .. }): (String, &Finding)| json!({ "action": action, "file": problem.file, "line": problem.line, "message": problem.message, "playtest": playtest });
        numbered(kind, findings).map(describe).collect::<Vec<_>>()
    };
    let multiplier = |(name, values, source): &(String, usize, Option<Source>)| {
        let (file, line) = source.as_ref().map(|source| (&source.file, source.line)).unzip();
        json!({ "name": name, "values": values, "file": file, "line": line })
    };
    say(json!({
        "verdict": report.verdict.words().0,
        "states": report.states,
        "dead_ends": list("dead_end", &report.dead_ends),
        "exceptions": list("exception", &report.exceptions),
        "unreachable": report.unreachable.iter().map(place).collect::<Vec<_>>(),
        "leaves_out": report.leaves_out.iter().map(place).collect::<Vec<_>>(),
        "cross_check": report.cross_check.as_ref().map(|checked| {
            json!({ "stories": checked.stories, "agrees": checked.mismatch.is_none() })
        }),
        "limit": report.limit,
        "multipliers": report.multipliers.iter().map(multiplier).collect::<Vec<_>>(),
        "notes": report.notes,
    }));
}
