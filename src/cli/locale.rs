//! `footlight locale`.

use std::path::PathBuf;

use super::{say, warn};
use crate::content::problem::Problem;
use crate::tools::locale;

#[derive(clap::Args)]
pub struct LocaleArgs {
    /// The game's folder
    game: PathBuf,
    /// A language's code, such as fr or pt_BR; `pseudo` makes one up, to test with
    #[arg(value_parser = code)]
    lang: String,
    /// Give an id to each line in the scripts and in Yarn that has none, so that it can be reworded
    #[arg(long)]
    write_ids: bool,
}

fn code(text: &str) -> Result<String, &'static str> {
    let is_code = text.starts_with(|letter: char| letter.is_ascii_alphabetic())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_@".contains(letter));
    is_code.then(|| text.to_owned()).ok_or("give a code such as fr or pt_BR")
}

pub fn run(arguments: LocaleArgs) -> Result<(), Vec<Problem>> {
    let outcome = locale::run(&arguments.game, &arguments.lang, arguments.write_ids)?;
    warn(&outcome.warnings);
    for file in outcome.written.iter() {
        say(format!("wrote {file}"));
    }
    for take in &outcome.renamed {
        say(format!("renamed {take}, to follow its line"));
    }
    if let Some(tally) = &outcome.recordings {
        say(format!(
            "takes: {} recorded, {} missing, {} made for other words, {} of no line; {} lines are not ready",
            tally.recorded, tally.missing, tally.stale, tally.strays, tally.not_ready
        ));
    }
    for (when, [translated, fuzzy, untranslated]) in
        ["before", "now"].into_iter().zip(outcome.counts)
    {
        say(format!("{when}: {translated} translated, {fuzzy} fuzzy, {untranslated} untranslated"));
    }
    Ok(())
}
