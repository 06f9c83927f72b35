//! TOML with its line numbers kept, read key by key. A bad value is reported and reading goes on,
//! so an author sees every mistake at once.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value as Json;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub use super::field::{Field, Table};
use super::files;
use super::nomenclature::blockout_of;

use crate::content::nesting::MAX_NESTING;
use crate::content::{find_file, join_path};

use crate::content::problem::{Problem, in_order};

pub struct TomlNode {
    pub(super) file: Arc<str>,
    pub(super) line: u32,
    pub(super) value: TomlValue,
}

pub(super) enum TomlValue {
    Plain(Json),
    List(Vec<TomlNode>),
    /// In the order written.
    Table(Vec<(String, TomlNode)>),
}

/// A game folder being read, and the problems found so far.
pub struct Reader {
    pub folder: PathBuf,
    pub files: BTreeSet<String>,
    pub checks_pictures: bool,
    /// A blockout is being read: its files are preferred, and nothing wrong with it keeps the art
    /// from playing.
    pub is_blockout: Cell<bool>,
    findings: RefCell<Findings>,
}

/// A text that players read, and where it is written.
#[derive(Clone, Debug, Default)]
pub struct SourceText {
    pub context: Option<String>,
    pub text: String,
    pub plural: Option<String>,
    /// For the translator.
    pub notes: Vec<String>,
    pub file: String,
    pub line: u32,
    /// Of a line that is spoken. Its id is the context.
    pub speaker: Option<String>,
}

/// All that reading found, beside the content.
#[derive(Default)]
pub struct Findings {
    pub problems: Vec<Problem>,
    pub warnings: Vec<Problem>,
    /// What is wrong and yet may be meant, so that only `check` speaks of it.
    pub advice: Vec<Problem>,
    pub phrases: Vec<SourceText>,
    /// Every file that was read or named, other than for a blockout.
    pub named: BTreeSet<String>,
}

impl Reader {
    pub fn new(folder: &Path, files: BTreeSet<String>, checks_pictures: bool) -> Self {
        Self {
            folder: folder.to_owned(),
            files,
            checks_pictures,
            is_blockout: Cell::new(false),
            findings: RefCell::default(),
        }
    }

    pub fn report(&self, problem: Problem) {
        let mut findings = self.findings.borrow_mut();
        if !self.is_blockout.get() {
            findings.problems.push(problem);
        } else if !findings.problems.contains(&problem) {
            findings.warnings.push(Problem {
                message: format!("in the blockout, {}", problem.message),
                ..problem
            });
        }
    }

    pub fn warn(&self, problem: Problem) {
        self.findings.borrow_mut().warnings.push(problem);
    }

    pub fn advise(&self, problem: Problem) {
        if !self.is_blockout.get() {
            self.findings.borrow_mut().advice.push(problem);
        }
    }

    pub fn note(&self, phrase: SourceText) {
        if !self.is_blockout.get() {
            self.findings.borrow_mut().phrases.push(phrase);
        }
    }

    pub fn finish(self) -> Findings {
        let Findings { problems, warnings, advice, phrases, named } = self.findings.into_inner();
        Findings {
            problems: in_order(problems),
            warnings: in_order(warnings),
            advice,
            phrases,
            named,
        }
    }

    /// The file that a path written in `folder` stands for. Art that is not there yet gives way to
    /// its blockout.
    pub fn find(&self, folder: &str, written: &str) -> Result<String, String> {
        let art = find_file(&self.files, folder, written);
        let blockout =
            blockout_of(&join_path(folder, written)?).filter(|file| self.files.contains(file));
        let file = blockout.filter(|_| self.is_blockout.get() || art.is_err()).map_or(art, Ok)?;
        self.note_named(&file);
        Ok(file)
    }

    fn note_named(&self, file: &str) {
        if !self.is_blockout.get() {
            self.findings.borrow_mut().named.insert(file.to_owned());
        }
    }

    pub fn parse_if_there(&self, file: &str) -> Option<TomlNode> {
        self.files.contains(file).then(|| self.parse_file(file))?
    }

    /// Opens a file with one of the other loaders, and reports its failure against that file.
    pub fn open<T>(&self, file: &str, load: impl FnOnce(&Path) -> Result<T, String>) -> Option<T> {
        self.note_named(file);
        load(&self.folder.join(file))
            .map_err(|message| self.report(Problem::in_file(file, message)))
            .ok()
    }

    /// Several files merged into one table. A value given twice names both places.
    pub fn parse(&self, files: &[&str]) -> Option<TomlNode> {
        let nodes: Vec<_> = files.iter().map(|file| self.parse_file(file)).collect();
        nodes.into_iter().collect::<Option<Vec<_>>>()?.into_iter().reduce(|mut merged, node| {
            self.merge("", &mut merged, node);
            merged
        })
    }

    fn parse_file(&self, file: &str) -> Option<TomlNode> {
        self.parse_text(file, &self.open(file, files::text)?)
    }

    pub fn parse_text(&self, file: &str, text: &str) -> Option<TomlNode> {
        let breaks: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let line_of = |offset: usize| breaks.partition_point(|&at| at < offset) as u32 + 1;
        let parsed = DeTable::parse(text).map_err(|error| {
            let hint = match error.message() {
                message if message.contains("escape") || message.contains("unicode") => {
                    "; in a path, write `/` between folders".to_owned()
                }
                message if message.contains("recurs") => {
                    format!("; values nest too deeply, and the limit is {MAX_NESTING}")
                }
                _ => "; mend this line".to_owned(),
            };
            (
                error.span().map_or(1, |span| line_of(span.start)),
                format!("this is not valid TOML: {}{hint}", error.message()),
            )
        });
        let node = parsed.and_then(|table| {
            convert(
                &Spanned::new(0..0, DeValue::Table(table.into_inner())),
                &file.into(),
                &line_of,
                0,
            )
        });
        node.map_err(|(line, message)| self.report(Problem::at(file, line, message))).ok()
    }

    fn merge(&self, key: &str, into: &mut TomlNode, from: TomlNode) {
        let (TomlValue::Table(known), TomlValue::Table(added)) = (&mut into.value, from.value)
        else {
            let message =
                format!("`{key}` is also set at {}:{}; keep one of the two", into.file, into.line);
            return self.report(Problem::at(from.file, from.line, message));
        };
        for (key, node) in added {
            match known.iter_mut().find(|(name, _)| *name == key) {
                Some((_, existing)) => self.merge(&key, existing, node),
                None => known.push((key, node)),
            }
        }
    }

    pub fn root<'a>(&'a self, node: &'a TomlNode) -> Field<'a> {
        Field { reader: self, key: "", node }
    }
}

fn convert(
    value: &Spanned<DeValue>,
    file: &Arc<str>,
    line_of: &dyn Fn(usize) -> u32,
    depth: usize,
) -> Result<TomlNode, (u32, String)> {
    let line = line_of(value.span().start);
    if depth > MAX_NESTING {
        return Err((line, format!("values nest too deeply here; the limit is {MAX_NESTING}")));
    }
    let number = |number: Option<Json>| {
        number
            .map(TomlValue::Plain)
            .ok_or((line, "this number is too large, or is not a number".to_owned()))
    };
    let value = match value.get_ref() {
        DeValue::String(text) => TomlValue::Plain(text.as_ref().into()),
        DeValue::Boolean(flag) => TomlValue::Plain((*flag).into()),
        DeValue::Datetime(time) => TomlValue::Plain(time.to_string().into()),
        DeValue::Integer(whole) => {
            number(i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(Json::from))?
        }
        DeValue::Float(float) => number(
            float.as_str().parse().ok().and_then(serde_json::Number::from_f64).map(Json::Number),
        )?,
        DeValue::Array(list) => TomlValue::List(
            list.iter()
                .map(|item| convert(item, file, line_of, depth + 1))
                .collect::<Result<_, _>>()?,
        ),
        DeValue::Table(table) => {
            let mut entries: Vec<_> = table.iter().collect();
            entries.sort_by_key(|(key, _)| key.span().start);
            let entry = |(key, value): (&Spanned<toml::de::DeString>, _)| {
                let node = TomlNode {
                    line: line_of(key.span().start),
                    ..convert(value, file, line_of, depth + 1)?
                };
                Ok((key.get_ref().to_string(), node))
            };
            TomlValue::Table(entries.into_iter().map(entry).collect::<Result<_, _>>()?)
        }
    };
    Ok(TomlNode { file: file.clone(), line, value })
}
