//! TOML with its places kept, and the reader that gathers all that is wrong with a game, so that an
//! author sees every mistake at once.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::ops::Range;

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::index::{Derived, Index};
use super::source::decode_text;
use super::source_text::SourceText;
use crate::content::asset::ReadFile;
use crate::content::scene::BLOCKOUT;

use crate::content::nesting::MAX_NESTING;
use crate::content::{composed, find_file, join_path};

use crate::content::problem::{Problem, in_order};

pub(super) struct TomlFile {
    pub path: String,
    pub text: String,
    /// The byte at which each line but the last ends.
    breaks: Vec<usize>,
}

impl TomlFile {
    pub fn problem(&self, span: &Range<usize>, message: impl Into<String>) -> Problem {
        Problem::at_span(&self.path, &self.text, span.clone(), message)
    }

    fn line_at(&self, byte: usize) -> u32 {
        self.breaks.partition_point(|&at| at < byte) as u32 + 1
    }
}

pub struct TomlNode {
    pub(super) file: Arc<TomlFile>,
    pub(super) line: u32,
    /// The bytes of its key, or with none its own; and those of a plain value, or else the same.
    pub(super) key_span: Range<usize>,
    pub(super) span: Range<usize>,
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
    pub index: Arc<Index>,
    pub files: BTreeSet<String>,
    pub checks_pictures: bool,
    /// A blockout is being read: its files are preferred, and nothing wrong with it keeps the art
    /// from playing.
    pub is_blockout: Cell<bool>,
    findings: RefCell<Findings>,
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
    pub fn new(index: &Arc<Index>, files: BTreeSet<String>, checks_pictures: bool) -> Self {
        Self {
            index: index.clone(),
            files,
            checks_pictures,
            is_blockout: Cell::new(false),
            findings: RefCell::default(),
        }
    }

    /// Every file under a folder, whose name ends in `/`.
    pub fn files_in(&self, folder: &str) -> impl Iterator<Item = &String> {
        self.files.range(folder.to_owned()..).take_while(move |file| file.starts_with(folder))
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

    /// Reads a small file with one of the other loaders, and reports its failure against that file.
    pub fn open<T>(
        &self,
        file: &str,
        load: impl FnOnce(Vec<u8>) -> Result<T, String>,
    ) -> Option<T> {
        self.accept(file, self.index.files.read(file).and_then(load))
    }

    /// The same for a large file, which is read only if the index lacks the result called `name`.
    pub fn derive<T: Serialize + DeserializeOwned>(
        &self,
        file: &str,
        name: &str,
        inputs: &impl Serialize,
        work: impl FnOnce(&ReadFile) -> Result<T, String>,
    ) -> Option<Derived<T>> {
        self.accept(file, self.index.derive(&format!("{file}: {name}"), inputs, work))
    }

    /// Notes that a file has been read, and reports how that failed if it has.
    pub fn accept<T>(&self, file: &str, outcome: Result<T, String>) -> Option<T> {
        self.note_named(file);
        outcome.map_err(|message| self.report(Problem::in_file(file, message))).ok()
    }

    /// A file's text, with nothing noted or reported.
    pub fn text(&self, file: &str) -> Result<String, String> {
        decode_text(self.index.files.read(file)?)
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
        self.parse_text(file, &self.open(file, decode_text)?)
    }

    pub fn parse_text(&self, file: &str, text: &str) -> Option<TomlNode> {
        let breaks = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let file = Arc::new(TomlFile { path: file.to_owned(), text: text.to_owned(), breaks });
        let parsed = DeTable::parse(text).map_err(|error| {
            let line = text
                .lines()
                .nth(file.line_at(error.span().map_or(0, |span| span.start)) as usize - 1);
            let is_typeset =
                |sign: &char| !sign.is_ascii() && (sign.is_whitespace() || "“”‘’".contains(*sign));
            let outside_quotes =
                line.unwrap_or_default().split('"').step_by(2).flat_map(str::chars);
            let typeset = outside_quotes.take_while(|sign| *sign != '#').find(is_typeset);
            let hint = match error.message() {
                _ if typeset.is_some_and(char::is_whitespace) => {
                    "; this line has a no-break or wide space, so type a plain one".to_owned()
                }
                _ if typeset.is_some() => {
                    "; this line has curly quotes, so type straight ones".to_owned()
                }
                message if message.contains("escape") || message.contains("unicode") => {
                    "; in a path, write `/` between folders".to_owned()
                }
                message if message.contains("recurs") => {
                    format!("; values nest too deeply, and the limit is {MAX_NESTING}")
                }
                _ => "; mend this line".to_owned(),
            };
            file.problem(
                &error.span().unwrap_or(0..0),
                format!("this is not valid TOML: {}{hint}", error.message()),
            )
        });
        let node = parsed.and_then(|table| {
            convert(&Spanned::new(0..0, DeValue::Table(table.into_inner())), &file, 0)
        });
        node.map_err(|problem| self.report(problem)).ok()
    }

    fn merge(&self, key: &str, into: &mut TomlNode, from: TomlNode) {
        let (TomlValue::Table(known), TomlValue::Table(added)) = (&mut into.value, from.value)
        else {
            let message = format!(
                "`{key}` is also set at {}:{}; keep one of the two",
                into.file.path, into.line
            );
            return self.report(from.file.problem(&from.key_span, message));
        };
        for (key, node) in added {
            match known.iter_mut().find(|(name, _)| *name == key) {
                Some((_, existing)) => self.merge(&key, existing, node),
                None => known.push((key, node)),
            }
        }
    }
}

fn convert(
    value: &Spanned<DeValue>,
    file: &Arc<TomlFile>,
    depth: usize,
) -> Result<TomlNode, Problem> {
    let span = value.span();
    if depth > MAX_NESTING {
        return Err(
            file.problem(&span, format!("values nest too deeply here; the limit is {MAX_NESTING}"))
        );
    }
    let number = |number: Option<Json>| {
        number
            .map(TomlValue::Plain)
            .ok_or_else(|| file.problem(&span, "this number is too large, or is not a number"))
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
            list.iter().map(|item| convert(item, file, depth + 1)).collect::<Result<_, _>>()?,
        ),
        DeValue::Table(table) => {
            let mut entries: Vec<_> = table.iter().collect();
            entries.sort_by_key(|(key, _)| key.span().start);
            let entry = |(key, value): (&Spanned<toml::de::DeString>, _)| {
                let mut node = convert(value, file, depth + 1)?;
                (node.line, node.key_span) = (file.line_at(key.span().start), key.span());
                if !matches!(node.value, TomlValue::Plain(_)) {
                    node.span = key.span();
                }
                // Every key is a name, but for those of an author's own tables.
                let (key, is_data) = (key.get_ref(), file.path.starts_with("data/"));
                Ok((if is_data { key.to_string() } else { composed(key) }, node))
            };
            TomlValue::Table(entries.into_iter().map(entry).collect::<Result<_, _>>()?)
        }
    };
    Ok(TomlNode {
        file: file.clone(),
        line: file.line_at(span.start),
        key_span: span.clone(),
        span,
        value,
    })
}

fn blockout_of(file: &str) -> Option<String> {
    let name = file.rfind('/').map_or(0, |slash| slash + 1);
    file[name..]
        .rsplit_once('.')
        .filter(|_| !file.contains(BLOCKOUT))
        .map(|(stem, kind)| format!("{}{stem}{BLOCKOUT}{kind}", &file[..name]))
}
