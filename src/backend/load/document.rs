//! TOML with its line numbers kept, read key by key. A bad value is reported and reading goes on, so an
//! author sees every mistake at once; a key that nobody asked for is reported with the nearest that was.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec2;
use serde_json::Value as Json;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{files, picture};
use crate::content::image::ImageFile;
use crate::content::join_path;
use crate::content::language::NAME;
use crate::content::problem::{Problem, in_order, unknown};

const MAX_NESTING: usize = 64;

pub struct Node {
    file: Arc<str>,
    line: u32,
    value: NodeValue,
}

enum NodeValue {
    Plain(Json),
    List(Vec<Node>),
    /// In the order written.
    Table(Vec<(String, Node)>),
}

/// A game folder being read, and the problems found so far.
pub struct Reader {
    pub folder: PathBuf,
    pub files: BTreeSet<String>,
    checks_pictures: bool,
    problems: RefCell<Vec<Problem>>,
    warnings: RefCell<Vec<Problem>>,
    phrases: RefCell<Vec<Phrase>>,
}

/// A text that players read, and where it is written.
#[derive(Clone, Debug, Default)]
pub struct Phrase {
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
    pub phrases: Vec<Phrase>,
}

impl Reader {
    pub fn new(folder: &Path, files: BTreeSet<String>, checks_pictures: bool) -> Self {
        Self {
            folder: folder.to_owned(),
            files,
            checks_pictures,
            problems: RefCell::default(),
            warnings: RefCell::default(),
            phrases: RefCell::default(),
        }
    }

    pub fn report(&self, problem: Problem) {
        self.problems.borrow_mut().push(problem);
    }

    pub fn warn(&self, problem: Problem) {
        self.warnings.borrow_mut().push(problem);
    }

    pub fn finish(self) -> Findings {
        let [problems, warnings] = [self.problems, self.warnings].map(|list| in_order(list.into_inner()));
        Findings { problems, warnings, phrases: self.phrases.into_inner() }
    }

    pub fn parse_if_there(&self, file: &str) -> Option<Node> {
        self.files.contains(file).then(|| self.parse_file(file))?
    }

    /// Opens a file with one of the other loaders, and reports its failure against that file.
    pub fn open<T>(&self, file: &str, load: impl FnOnce(&Path) -> Result<T, String>) -> Option<T> {
        load(&self.folder.join(file)).map_err(|message| self.report(Problem::in_file(file, message))).ok()
    }

    /// Several files merged into one table. A value given twice names both places.
    pub fn parse(&self, files: &[&str]) -> Option<Node> {
        let nodes: Vec<_> = files.iter().map(|file| self.parse_file(file)).collect();
        nodes.into_iter().collect::<Option<Vec<_>>>()?.into_iter().reduce(|mut merged, node| {
            self.merge("", &mut merged, node);
            merged
        })
    }

    fn parse_file(&self, file: &str) -> Option<Node> {
        self.parse_text(file, &self.open(file, files::text)?)
    }

    pub fn parse_text(&self, file: &str, text: &str) -> Option<Node> {
        let breaks: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let line_of = |offset: usize| breaks.partition_point(|&at| at < offset) as u32 + 1;
        let parsed = DeTable::parse(text).map_err(|error| {
            let hint = if error.message().contains("escape") { "; in a path, write `/` between folders" } else { "" };
            (
                error.span().map_or(1, |span| line_of(span.start)),
                format!("this is not valid TOML: {}{hint}", error.message()),
            )
        });
        let node = parsed.and_then(|table| {
            convert(&Spanned::new(0..0, DeValue::Table(table.into_inner())), &file.into(), &line_of, 0)
        });
        node.map_err(|(line, message)| self.report(Problem::at(file, line, message))).ok()
    }

    fn merge(&self, key: &str, into: &mut Node, from: Node) {
        let (NodeValue::Table(known), NodeValue::Table(added)) = (&mut into.value, from.value) else {
            let message = format!("`{key}` is also set at {}:{}; keep one of the two", into.file, into.line);
            return self.report(Problem::at(from.file, from.line, message));
        };
        for (key, node) in added {
            match known.iter_mut().find(|(name, _)| *name == key) {
                Some((_, existing)) => self.merge(&key, existing, node),
                None => known.push((key, node)),
            }
        }
    }

    pub fn root<'a>(&'a self, node: &'a Node) -> Field<'a> {
        Field { reader: self, key: "", node }
    }
}

/// A key as a name to show players: `brass_key` becomes "Brass key".
fn title_of(key: &str) -> String {
    let mut letters = key.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn convert(
    value: &Spanned<DeValue>,
    file: &Arc<str>,
    line_of: &dyn Fn(usize) -> u32,
    depth: usize,
) -> Result<Node, (u32, String)> {
    let line = line_of(value.span().start);
    if depth > MAX_NESTING {
        return Err((line, format!("values nest too deeply here; the limit is {MAX_NESTING}")));
    }
    let number = |number: Option<Json>| {
        number.map(NodeValue::Plain).ok_or((line, "this number is too large, or is not a number".to_owned()))
    };
    let value = match value.get_ref() {
        DeValue::String(text) => NodeValue::Plain(text.as_ref().into()),
        DeValue::Boolean(flag) => NodeValue::Plain((*flag).into()),
        DeValue::Datetime(time) => NodeValue::Plain(time.to_string().into()),
        DeValue::Integer(whole) => number(i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(Json::from))?,
        DeValue::Float(float) => {
            number(float.as_str().parse().ok().and_then(serde_json::Number::from_f64).map(Json::Number))?
        }
        DeValue::Array(list) => {
            NodeValue::List(list.iter().map(|item| convert(item, file, line_of, depth + 1)).collect::<Result<_, _>>()?)
        }
        DeValue::Table(table) => {
            let mut entries: Vec<_> = table.iter().collect();
            entries.sort_by_key(|(key, _)| key.span().start);
            let entry = |(key, value): (&Spanned<toml::de::DeString>, _)| {
                let node = Node { line: line_of(key.span().start), ..convert(value, file, line_of, depth + 1)? };
                Ok((key.get_ref().to_string(), node))
            };
            NodeValue::Table(entries.into_iter().map(entry).collect::<Result<_, _>>()?)
        }
    };
    Ok(Node { file: file.clone(), line, value })
}

/// A value and the key that it stands under. Each getter reports a wrong value and then gives none.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub reader: &'a Reader,
    pub key: &'a str,
    node: &'a Node,
}

impl<'a> Field<'a> {
    pub fn line(&self) -> u32 {
        self.node.line
    }

    /// Its file and line.
    pub fn place(&self) -> String {
        format!("{}:{}", self.node.file, self.node.line)
    }

    pub fn fail<T>(&self, message: impl Into<String>) -> Option<T> {
        self.reader.report(Problem::at(&self.node.file, self.node.line, message));
        None
    }

    fn expected<T>(&self, what: &str) -> Option<T> {
        self.fail(format!("`{}` must be {what}", self.key))
    }

    /// Notes a text for translators, as written here.
    pub fn note(&self, phrase: Phrase) {
        self.reader.phrases.borrow_mut().push(Phrase {
            file: self.node.file.to_string(),
            line: self.node.line,
            ..phrase
        });
    }

    /// Text that players read.
    pub fn phrase(&self, context: Option<&str>, note: &str) -> Option<String> {
        let text = self.text()?;
        self.note(Phrase {
            context: context.map(str::to_owned),
            text: text.clone(),
            notes: vec![note.to_owned()],
            ..Phrase::default()
        });
        Some(text)
    }

    fn plain(&self) -> &'a Json {
        if let NodeValue::Plain(value) = &self.node.value { value } else { &Json::Null }
    }

    pub fn is_table(&self) -> bool {
        matches!(self.node.value, NodeValue::Table(_))
    }

    pub fn text(&self) -> Option<String> {
        self.plain().as_str().map(str::to_owned).or_else(|| self.expected("text in quotes"))
    }

    pub fn flag(&self) -> Option<bool> {
        self.plain().as_bool().or_else(|| self.expected("true or false"))
    }

    pub fn number(&self, range: RangeInclusive<f32>) -> Option<f32> {
        let number = self.plain().as_f64().map(|number| number as f32).filter(|number| range.contains(number));
        number.or_else(|| self.expected(&format!("a number from {} to {}", range.start(), range.end())))
    }

    pub fn integer(&self, range: RangeInclusive<i64>) -> Option<i64> {
        let whole = self.plain().as_f64().filter(|number| number.fract() == 0.0).map(|number| number as i64);
        whole
            .filter(|whole| range.contains(whole))
            .or_else(|| self.expected(&format!("a whole number, {} or more", range.start())))
    }

    pub fn pair(&self, range: RangeInclusive<f32>) -> Option<Vec2> {
        match &self.node.value {
            NodeValue::List(list) if list.len() == 2 => {
                let number = |index: usize| Field { node: &list[index], ..*self }.number(range.clone());
                Some(Vec2::new(number(0)?, number(1)?))
            }
            _ => self.expected("two numbers in brackets, such as [640, 360]"),
        }
    }

    /// As 0xRRGGBB.
    pub fn color(&self) -> Option<u32> {
        let digits = self
            .plain()
            .as_str()
            .and_then(|text| text.strip_prefix('#'))
            .filter(|d| d.len() == 6 && !d.starts_with('+'));
        digits
            .and_then(|digits| u32::from_str_radix(digits, 16).ok())
            .or_else(|| self.expected("a colour such as \"#ff8800\""))
    }

    pub fn rgb(&self) -> Option<[u8; 3]> {
        self.color().map(|color| [16, 8, 0].map(|shift| (color >> shift) as u8))
    }

    /// Text that must be one of the `known` names of some `kind` of thing.
    pub fn name_in(&self, kind: &str, known: impl IntoIterator<Item = impl AsRef<str>> + Clone) -> Option<String> {
        let name = self.text()?;
        if known.clone().into_iter().any(|other| other.as_ref() == name) {
            Some(name)
        } else {
            self.fail(unknown(kind, &name, known))
        }
    }

    /// Text that `check` accepts.
    pub fn checked(&self, check: impl FnOnce(&str) -> Result<(), String>) -> Option<String> {
        let text = self.text()?;
        check(&text).map_or_else(|message| self.fail(message), |()| Some(text))
    }

    /// The value that goes with one of some words.
    pub fn choice<T: Copy>(&self, kind: &str, options: &[(&str, T)]) -> Option<T> {
        let word = self.name_in(kind, options.iter().map(|(word, _)| word))?;
        options.iter().find(|(other, _)| *other == word).map(|(_, value)| *value)
    }

    /// A file that exists, named relative to this one; the result is relative to the game folder.
    pub fn path(&self) -> Option<String> {
        let folder = self.node.file.rsplit_once('/').map_or("", |(folder, _)| folder);
        match join_path(folder, &self.text()?) {
            Ok(path) if self.reader.files.contains(&path) => Some(path),
            Ok(path) => self.fail(unknown(
                "file",
                &path,
                self.reader.files.iter().filter(|file| file.rsplit('.').next() == path.rsplit('.').next()),
            )),
            Err(message) => self.fail(message),
        }
    }

    pub fn image(&self) -> Option<ImageFile> {
        let path = self.path()?;
        let measure = |file: &Path| {
            if self.reader.checks_pictures { picture::read(file).map(|image| image.size) } else { picture::size(file) }
        };
        Some(ImageFile { size: self.reader.open(&path, measure)?, path: path.into() })
    }

    pub fn list(&self) -> Vec<Field<'a>> {
        match &self.node.value {
            NodeValue::List(list) => list.iter().map(|node| Field { node, ..*self }).collect(),
            _ => self.expected("a list in brackets").unwrap_or_default(),
        }
    }

    /// A table whose keys are the author's own names.
    pub fn entries(&self) -> Vec<Field<'a>> {
        match &self.node.value {
            NodeValue::Table(entries) => entries.iter().map(|(key, node)| Field { key, node, ..*self }).collect(),
            _ => self.expected("a table, such as { key = value }").unwrap_or_default(),
        }
    }

    /// A table whose keys are the engine's.
    pub fn table(&self) -> Table<'a> {
        Table { field: *self, entries: self.entries(), asked: RefCell::default(), ignores_rest: Cell::new(false) }
    }

    pub fn json(&self) -> Json {
        match &self.node.value {
            NodeValue::Plain(value) => value.clone(),
            NodeValue::List(_) => self.list().iter().map(Field::json).collect(),
            NodeValue::Table(_) => {
                Json::Object(self.entries().iter().map(|entry| (entry.key.to_owned(), entry.json())).collect())
            }
        }
    }
}

/// When dropped it reports the keys that were never asked for, so ask for them all before giving up.
pub struct Table<'a> {
    field: Field<'a>,
    entries: Vec<Field<'a>>,
    asked: RefCell<Vec<&'static str>>,
    ignores_rest: Cell<bool>,
}

impl<'a> Table<'a> {
    pub fn get(&self, key: &'static str) -> Option<Field<'a>> {
        self.asked.borrow_mut().push(key);
        self.entries.iter().find(|entry| entry.key == key).copied()
    }

    pub fn need(&self, key: &'static str) -> Option<Field<'a>> {
        let owner = if self.field.key.is_empty() { "this file".to_owned() } else { format!("`{}`", self.field.key) };
        self.get(key)
            .or_else(|| self.field.is_table().then(|| self.field.fail(format!("{owner} lacks `{key}`; add it")))?)
    }

    pub fn text(&self, key: &'static str) -> Option<String> {
        self.get(key)?.text()
    }

    pub fn flag(&self, key: &'static str) -> Option<bool> {
        self.get(key)?.flag()
    }

    pub fn number(&self, key: &'static str, range: RangeInclusive<f32>) -> Option<f32> {
        self.get(key)?.number(range)
    }

    pub fn list(&self, key: &'static str) -> Vec<Field<'a>> {
        self.get(key).map(|field| field.list()).unwrap_or_default()
    }

    pub fn entries(&self, key: &'static str) -> Vec<Field<'a>> {
        self.get(key).map(|field| field.entries()).unwrap_or_default()
    }

    /// The `name` that players see of some `kind` of thing. By default it is made from the thing's `key`.
    pub fn name(&self, kind: &str, key: &str) -> String {
        let written = self.get("name");
        let text = written.and_then(|name| name.text()).unwrap_or_else(|| title_of(key));
        let notes = vec![format!("The name of the {kind} `{key}`")];
        written.unwrap_or(self.field).note(Phrase {
            context: Some(NAME.into()),
            text: text.clone(),
            notes,
            ..Phrase::default()
        });
        text
    }

    pub fn ignore_rest(&self) {
        self.ignores_rest.set(true);
    }
}

impl Drop for Table<'_> {
    fn drop(&mut self) {
        let asked = self.asked.borrow();
        for entry in self.entries.iter().filter(|entry| !self.ignores_rest.get() && !asked.contains(&entry.key)) {
            entry.fail::<()>(unknown("key", entry.key, asked.iter()));
        }
    }
}
