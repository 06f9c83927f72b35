//! What is wrong with a game, worded for its author.

use std::fmt;
use std::ops::Range;

use serde::Deserialize;

/// Bytes. A terminal would wrap a longer line, and the carets would point at nothing.
const LONGEST_EXCERPT: usize = 160;

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Problem {
    /// Empty if no one file is at fault.
    pub file: String,
    pub line: Option<u32>,
    /// The cause, then the remedy.
    pub message: String,
    /// The line as it is written, and under it carets at the fault. `{:#}` shows it.
    #[serde(skip)]
    pub excerpt: Option<String>,
}

impl Problem {
    pub fn new(message: impl Into<String>) -> Self {
        Self::in_file("", message)
    }

    pub fn in_file(file: impl fmt::Display, message: impl Into<String>) -> Self {
        Self { file: file.to_string(), line: None, message: message.into(), excerpt: None }
    }

    /// At some bytes of a file's text. If they run over several lines, the first is shown.
    pub fn at_span(
        file: impl fmt::Display,
        text: &str,
        span: Range<usize>,
        message: impl Into<String>,
    ) -> Self {
        let (before, after) = text.split_at(text.floor_char_boundary(span.start));
        let line = before.matches('\n').count() as u32 + 1;
        let (head, tail) =
            (before.rsplit('\n').next().unwrap_or(""), after.lines().next().unwrap_or(""));
        let width = tail[..tail.floor_char_boundary(span.len())].chars().count().max(1);

        let mut excerpt = None;
        if head.len() + tail.len() <= LONGEST_EXCERPT {
            let gap: String =
                head.chars().map(|letter| if letter == '\t' { letter } else { ' ' }).collect();
            excerpt = Some(format!("    {head}{tail}\n    {gap}{}", "^".repeat(width)));
        }
        Self { excerpt, ..Self::at(file, line, message) }
    }

    pub fn at(file: impl fmt::Display, line: u32, message: impl Into<String>) -> Self {
        Self { line: Some(line), ..Self::in_file(file, message) }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.file.as_str(), self.line) {
            ("", _) => write!(f, "{}", self.message),
            (file, None) => write!(f, "{file}: {}", self.message),
            (file, Some(line)) => write!(f, "{file}:{line}: {}", self.message),
        }?;
        match &self.excerpt {
            Some(excerpt) if f.alternate() => write!(f, "\n{excerpt}"),
            _ => Ok(()),
        }
    }
}

impl From<Problem> for Vec<Problem> {
    fn from(problem: Problem) -> Self {
        vec![problem]
    }
}

/// By file and line, and each only once.
pub fn in_order(mut problems: Vec<Problem>) -> Vec<Problem> {
    problems.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    let mut seen = std::collections::BTreeSet::new();
    problems.retain(|problem| seen.insert(problem.to_string()));
    problems
}

/// Says that there is no such thing, and offers the nearest name or a short list.
pub fn unknown(kind: &str, name: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let known: Vec<String> = known.into_iter().map(|name| name.as_ref().to_owned()).collect();
    let distance =
        |other: &&String| strsim::damerau_levenshtein(&name.to_lowercase(), &other.to_lowercase());
    let allowed = (name.chars().count() / 3).clamp(1, 4);
    let advice = match known.iter().filter(|_| name.len() < 200).min_by_key(distance) {
        Some(nearest) if distance(&nearest) <= allowed => format!("did you mean `{nearest}`?"),
        _ if known.is_empty() => "add it first".to_owned(),
        _ if known.len() > 16 => "check the spelling, or add it".to_owned(),
        _ => format!("choose from `{}`", known.join("`, `")),
    };
    format!("there is no {kind} `{name}`; {advice}")
}

/// Fails with the problems, one to a line, if there are any.
pub fn all_clear(problems: &[Problem]) -> Result<(), String> {
    if problems.is_empty() { Ok(()) } else { Err(as_lines(problems)) }
}

pub fn as_lines(problems: &[Problem]) -> String {
    problems.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n")
}
