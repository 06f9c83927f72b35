//! `footlight check`.

use std::path::PathBuf;

use serde_json::json;

use super::say;
use crate::content::problem::Problem;
use crate::tools::check;

#[derive(clap::Args)]
pub struct CheckArgs {
    /// The game's folder [default: game_data, here or beside the executable]
    game: Option<PathBuf>,
    /// Also play saves from along this earlier version's playtests, and name each that would suffer
    #[arg(long, value_name = "OLD_GAME")]
    against: Option<PathBuf>,
    /// Also solve the game, and name each step of the walkthrough that has no hint of yours
    #[arg(long)]
    hints: bool,
    /// Print the problems as JSON
    #[arg(long)]
    json: bool,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
}

pub fn run(arguments: CheckArgs) -> Result<(), Vec<Problem>> {
    let folder = super::game_folder(arguments.game);
    let mut report = match &arguments.against {
        Some(old) => check::run_against(&folder, old),
        None => check::run(&folder),
    };
    if arguments.hints {
        check::add_missing_hints(&folder, &mut report);
    }
    let check::CheckReport { errors, warnings, old_saves } = report;
    let all = || {
        errors
            .iter()
            .map(|problem| ("error", problem))
            .chain(warnings.iter().map(|problem| ("warning", problem)))
    };
    if arguments.json {
        let describe = |(severity, Problem { file, line, message, .. }): (_, &Problem)| json!({ "severity": severity, "file": file, "line": line, "message": message, "remedy": message.rsplit_once("; ").map(|(_, remedy)| remedy) });
        say(
            json!({ "errors": errors.len(), "warnings": warnings.len(), "old_saves": old_saves, "problems": all().map(describe).collect::<Vec<_>>() }),
        );
    } else {
        for (severity, problem) in all() {
            say(format!("{severity}: {problem:#}"));
        }
        let count = |count: usize, what: &str| {
            format!("{count} {what}{}", if count == 1 { "" } else { "s" })
        };
        if let Some(saves) = old_saves {
            say(format!("played {} of the old version", count(saves, "save")));
        }
        say(if all().count() == 0 {
            "no problems".into()
        } else {
            format!("{}, {}", count(errors.len(), "error"), count(warnings.len(), "warning"))
        });
    }
    if errors.is_empty() && (warnings.is_empty() || !arguments.strict) {
        Ok(())
    } else {
        Err(Vec::new())
    }
}
