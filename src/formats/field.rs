//! One value of a TOML document, with its place and the ways to read it.

use crate::content::color::parse_color;
use crate::content::composed;
use std::ops::RangeInclusive;

use glam::{Vec2, Vec3};
use serde_json::Value as Json;

use super::document::{Reader, TomlNode, TomlValue};
use super::picture;
use super::source_text::SourceText;
use crate::content::image::ImageFile;
use crate::content::problem::{Problem, unknown};

/// A value and the key that it stands under. Each getter reports a wrong value and then gives none.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub reader: &'a Reader,
    pub key: &'a str,
    pub(super) node: &'a TomlNode,
}

impl<'a> Field<'a> {
    /// A whole document.
    pub fn root(reader: &'a Reader, node: &'a TomlNode) -> Self {
        Self { reader, key: "", node }
    }

    pub fn line(&self) -> u32 {
        self.node.line
    }

    /// Its file and line.
    pub fn place(&self) -> String {
        format!("{}:{}", self.file(), self.node.line)
    }

    pub fn file(&self) -> &'a str {
        &self.node.file.path
    }

    pub fn fail<T>(&self, message: impl Into<String>) -> Option<T> {
        self.reader.report(self.problem(message));
        None
    }

    pub fn problem(&self, message: impl Into<String>) -> Problem {
        self.node.file.problem(&self.node.span, message)
    }

    /// Reports a fault in the key, and not in its value.
    pub fn fail_key(&self, message: impl Into<String>) {
        self.reader.report(self.node.file.problem(&self.node.key_span, message));
    }

    pub fn advise(&self, message: impl Into<String>) {
        self.reader.advise(self.problem(message));
    }

    fn expected<T>(&self, what: &str) -> Option<T> {
        self.fail(format!("`{}` must be {what}", self.key))
    }

    /// Notes a text for translators, as written here.
    pub fn note(&self, phrase: SourceText) {
        self.reader.note(SourceText {
            file: self.file().to_owned(),
            line: self.node.line,
            ..phrase
        });
    }

    /// Text that players read.
    pub fn phrase(&self, context: Option<&str>, note: &str) -> Option<String> {
        let text = self.text()?;
        self.note(SourceText {
            context: context.map(str::to_owned),
            text: text.clone(),
            notes: vec![note.to_owned()],
            ..SourceText::default()
        });
        Some(text)
    }

    fn plain(&self) -> &'a Json {
        if let TomlValue::Plain(value) = &self.node.value { value } else { &Json::Null }
    }

    pub fn is_table(&self) -> bool {
        matches!(self.node.value, TomlValue::Table(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.node.value, TomlValue::List(_))
    }

    pub fn text(&self) -> Option<String> {
        self.plain().as_str().map(str::to_owned).or_else(|| self.expected("text in quotes"))
    }

    pub fn flag(&self) -> Option<bool> {
        self.plain().as_bool().or_else(|| self.expected("true or false"))
    }

    pub fn number(&self, range: RangeInclusive<f32>) -> Option<f32> {
        let number = self
            .plain()
            .as_f64()
            .map(|number| number as f32)
            .filter(|number| range.contains(number));
        number.or_else(|| {
            self.expected(&format!("a number from {} to {}", range.start(), range.end()))
        })
    }

    pub fn integer(&self, range: RangeInclusive<i64>) -> Option<i64> {
        let whole = self
            .plain()
            .as_f64()
            .filter(|number| number.fract() == 0.0)
            .map(|number| number as i64);
        whole
            .filter(|whole| range.contains(whole))
            .or_else(|| self.expected(&format!("a whole number, {} or more", range.start())))
    }

    pub fn pair(&self, range: RangeInclusive<f32>) -> Option<Vec2> {
        match &self.node.value {
            TomlValue::List(list) if list.len() == 2 => {
                let number =
                    |index: usize| Field { node: &list[index], ..*self }.number(range.clone());
                Some(Vec2::new(number(0)?, number(1)?))
            }
            _ => self.expected("two numbers in brackets, such as [640, 360]"),
        }
    }

    pub fn triple(&self, range: RangeInclusive<f32>) -> Option<Vec3> {
        match &self.node.value {
            TomlValue::List(list) if list.len() == 3 => {
                let number =
                    |index: usize| Field { node: &list[index], ..*self }.number(range.clone());
                Some(Vec3::new(number(0)?, number(1)?, number(2)?))
            }
            _ => self.expected("three numbers in brackets, such as [2, 0, -1.5]"),
        }
    }

    /// As 0xRRGGBB.
    pub fn color(&self) -> Option<u32> {
        parse_color(&self.json())
            .or_else(|| self.expected("a colour such as \"#ff8800\", \"#f80\" or [255, 136, 0]"))
    }

    /// Text that must be one of the `known` names of some `kind` of thing.
    pub fn name_in(
        &self,
        kind: &str,
        known: impl IntoIterator<Item = impl AsRef<str>> + Clone,
    ) -> Option<String> {
        let name = composed(&self.text()?);
        if known.clone().into_iter().any(|other| other.as_ref() == name) {
            Some(name)
        } else {
            self.fail(unknown(kind, &name, known))
        }
    }

    /// A name that `check` accepts.
    pub fn checked_name(&self, check: impl FnOnce(&str) -> Result<(), String>) -> Option<String> {
        self.checked(|name| check(&composed(name))).as_deref().map(composed)
    }

    /// Text that `check` accepts.
    pub fn checked(&self, check: impl FnOnce(&str) -> Result<(), String>) -> Option<String> {
        let text = self.text()?;
        check(&text).map_or_else(|message| self.fail(message), |()| Some(text))
    }

    /// A file that exists, named relative to this one; the result is relative to the game folder.
    pub fn path(&self) -> Option<String> {
        let folder = self.file().rsplit_once('/').map_or("", |(folder, _)| folder);
        self.reader.find(folder, &self.text()?).map_or_else(|message| self.fail(message), Some)
    }

    pub fn image(&self) -> Option<ImageFile> {
        let path = self.path()?;
        let size = if self.reader.checks_pictures {
            self.reader
                .derive(&path, "decoded size", &(), |read| Ok(picture::decode(&read(&path)?)?.size))
        } else {
            self.reader.derive(&path, "size", &(), |read| picture::measure(&read(&path)?))
        };
        Some(ImageFile { size: size?.value, path: path.into() })
    }

    pub fn list(&self) -> Vec<Field<'a>> {
        match &self.node.value {
            TomlValue::List(list) => list.iter().map(|node| Field { node, ..*self }).collect(),
            _ => self.expected("a list in brackets").unwrap_or_default(),
        }
    }

    /// A table whose keys are the author's own names.
    pub fn entries(&self) -> Vec<Field<'a>> {
        match &self.node.value {
            TomlValue::Table(entries) => {
                entries.iter().map(|(key, node)| Field { key, node, ..*self }).collect()
            }
            _ => self.expected("a table, such as { key = value }").unwrap_or_default(),
        }
    }

    /// One entry of a table, with no look at the others.
    pub fn entry(&self, key: &str) -> Option<Field<'a>> {
        self.entries().into_iter().find(|entry| entry.key == key)
    }

    pub fn json(&self) -> Json {
        match &self.node.value {
            TomlValue::Plain(value) => value.clone(),
            TomlValue::List(_) => self.list().iter().map(Field::json).collect(),
            TomlValue::Table(_) => Json::Object(
                self.entries().iter().map(|entry| (entry.key.to_owned(), entry.json())).collect(),
            ),
        }
    }

    /// Unlike the value's own text, this has each table's keys in the order written.
    pub fn json_text(&self) -> String {
        match &self.node.value {
            TomlValue::Plain(value) => value.to_string(),
            TomlValue::List(_) => {
                format!(
                    "[{}]",
                    self.list().iter().map(Field::json_text).collect::<Vec<_>>().join(",")
                )
            }
            TomlValue::Table(_) => {
                let entry =
                    |entry: &Field| format!("{}:{}", Json::from(entry.key), entry.json_text());
                format!("{{{}}}", self.entries().iter().map(entry).collect::<Vec<_>>().join(","))
            }
        }
    }
}
