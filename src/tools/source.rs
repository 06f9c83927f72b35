//! Reads and changes values in an author's TOML file, and leaves its comments and layout as they
//! are. An address is the keys and the places in lists that lead to something.

use std::path::Path;

use serde_json::Value as Json;
use toml_edit::{Array, Decor, DocumentMut, InlineTable, Item, RawString, Table, Value};

use crate::formats::source::decode_text;
use crate::platform::files;

const BYTE_ORDER_MARK: &str = "\u{feff}";
const NEW_ROW: &str = "\n    ";
/// These come first in a new table, in this order.
const FIRST_KEYS: [&str; 7] = ["id", "text", "image", "lines", "at", "length", "actor"];
const HAS_CHANGED: &str = "it has changed since it was read";

macro_rules! address {
    ($($step:expr),*) => { Vec::from([$($step.to_string()),*]) };
}
pub(crate) use address;

/// The file as plain values.
pub fn read(file: &Path) -> Option<Json> {
    serde_json::to_value(files::text(file).ok()?.parse::<toml::Table>().ok()?).ok()
}

pub fn line_of(file: &Path, address: &[String]) -> Option<u32> {
    let text = files::text(file).ok()?;
    let document = toml_edit::Document::parse(&text).ok()?;
    let found = address.iter().try_fold(document.as_item(), |item, step| match is_list(item) {
        true => item.get(step.parse::<usize>().ok()?),
        false => item.get(step),
    })?;
    Some(text[..found.span()?.start].matches('\n').count() as u32 + 1)
}

/// To the nearest thousandth, and whole if it has no fraction.
pub fn number(value: f32) -> Json {
    let rounded = (f64::from(value) * 1e3).round() / 1e3;
    if rounded.fract() == 0.0 { (rounded as i64).into() } else { rounded.into() }
}

pub fn pair(value: glam::Vec2) -> Json {
    value.to_array().map(number).into()
}

pub fn as_number(value: &Json) -> Option<f32> {
    value.as_f64().map(|number| number as f32)
}

pub fn as_pair(value: &Json) -> Option<glam::Vec2> {
    Some(glam::Vec2::new(as_number(&value[0])?, as_number(&value[1])?))
}

fn is_list(item: &Item) -> bool {
    item.is_array() || item.is_array_of_tables()
}

fn value_of(json: &Json) -> Value {
    match json {
        Json::Null => "".into(),
        Json::Bool(flag) => (*flag).into(),
        Json::Number(number) => {
            number.as_i64().map_or(number.as_f64().unwrap_or(0.0).into(), Value::from)
        }
        Json::String(text) => text.into(),
        Json::Array(list) => list.iter().map(value_of).collect(),
        Json::Object(_) => table_of(json).into(),
    }
}

fn table_of(json: &Json) -> InlineTable {
    let mut entries = Vec::from_iter(
        json.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()),
    );
    entries.sort_by_key(|(key, _)| {
        FIRST_KEYS.iter().position(|first| first == key).unwrap_or(FIRST_KEYS.len())
    });
    entries.into_iter().map(|(key, value)| (key, value_of(value))).collect()
}

fn text_of(raw: Option<&RawString>) -> &str {
    raw.and_then(RawString::as_str).unwrap_or_default()
}

fn comments_in(table: &Table) -> Vec<String> {
    let mut decors: Vec<&Decor> = vec![table.decor()];
    for (key, item) in table {
        decors.extend(table.key(key).map(toml_edit::Key::leaf_decor));
        decors.extend(item.as_value().map(Value::decor));
    }
    let spaces = decors.into_iter().flat_map(|decor| [decor.prefix(), decor.suffix()]);
    let rows = spaces.flat_map(|space| text_of(space).lines()).map(str::trim);
    rows.filter(|row| row.starts_with('#')).map(str::to_owned).collect()
}

/// Has all that follows the last member stand in the list's trailing space.
fn gather_tail(list: &mut Array) {
    let Some(last) = list.iter_mut().last() else { return };
    let tail = text_of(last.decor().suffix()).to_owned();
    last.decor_mut().set_suffix("");
    list.set_trailing(tail + text_of(Some(list.trailing())));
}

/// It leaves each member on a row of its own.
fn push(list: &mut Array, mut member: Value, comments: &[String]) {
    gather_tail(list);
    let mut new_row = NEW_ROW.to_owned();
    for other in list.iter_mut() {
        match text_of(other.decor().prefix()).rsplit_once('\n') {
            Some((_, indent)) => new_row = format!("\n{indent}"),
            None => other.decor_mut().set_prefix(&new_row),
        }
    }
    let tail = text_of(Some(list.trailing())).trim_end().to_owned();
    let comments = comments.iter().flat_map(|comment| [comment.as_str(), &new_row]);
    member
        .decor_mut()
        .set_prefix(String::from_iter([tail.as_str(), &new_row].into_iter().chain(comments)));
    list.push_formatted(member);
    list.set_trailing_comma(true);
    list.set_trailing("\n");
}

/// The comments round it stay where they are.
fn take(list: &mut Array, index: usize) {
    gather_tail(list);
    let before = text_of(list.remove(index).decor().prefix()).to_owned();
    let joined = |after: &str| match (before.contains('#'), after.contains('#')) {
        (true, true) => format!("{before}{}", after.trim_start()),
        (true, false) => {
            format!("{}{}", before.trim_end(), if after.contains('\n') { after } else { "\n" })
        }
        (false, true) => after.to_owned(),
        (false, false) if index == 0 && !after.contains('\n') => before.clone(),
        (false, false) => after.to_owned(),
    };
    match list.get_mut(index) {
        Some(next) => {
            let prefix = joined(text_of(next.decor().prefix()));
            next.decor_mut().set_prefix(prefix);
        }
        None => list.set_trailing(joined(text_of(Some(list.trailing())))),
    }
}

pub struct SourceFile {
    document: DocumentMut,
    has_mark: bool,
    has_carriage_returns: bool,
}

impl SourceFile {
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let text = decode_text(bytes.to_vec())?;
        Ok(Self {
            document: text
                .replace("\r\n", "\n")
                .parse()
                .map_err(|_| "it is not valid TOML; mend it first")?,
            has_mark: bytes.starts_with(BYTE_ORDER_MARK.as_bytes()),
            has_carriage_returns: bytes.windows(2).any(|pair| pair == b"\r\n"),
        })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let text = self.document.to_string();
        let text = if self.has_carriage_returns { text.replace('\n', "\r\n") } else { text };
        format!("{}{text}", if self.has_mark { BYTE_ORDER_MARK } else { "" }).into_bytes()
    }

    pub fn json(&self) -> Json {
        let table = self.document.to_string().parse::<toml::Table>();
        table.ok().and_then(|table| serde_json::to_value(table).ok()).unwrap_or_default()
    }

    fn item(&mut self, address: &[String]) -> Result<&mut Item, String> {
        let found =
            address.iter().try_fold(self.document.as_item_mut(), |item, step| {
                match is_list(item) {
                    true => item.get_mut(step.parse::<usize>().ok()?),
                    false => item.as_table_like_mut()?.get_mut(step),
                }
            });
        found.ok_or_else(|| HAS_CHANGED.to_owned())
    }

    /// Sets a key of a table, or with null takes it away.
    pub fn set(&mut self, table: &[String], key: &str, value: &Json) -> Result<(), String> {
        let item = self.item(table)?;
        let table = item.as_table_like_mut().ok_or(HAS_CHANGED)?;
        match table.get_mut(key).and_then(Item::as_value_mut) {
            Some(old) if !value.is_null() => {
                let decor = old.decor().clone();
                *old = value_of(value);
                *old.decor_mut() = decor;
                return Ok(());
            }
            _ if value.is_null() => drop(table.remove(key)),
            _ => drop(table.insert(key, value_of(value).into())),
        }
        if let Some(inline) = item.as_inline_table_mut()
            && !inline.clone().to_string().trim().contains('\n')
        {
            inline.fmt();
        }
        Ok(())
    }

    /// The same, but a table only changes the keys that it has, and one that is left empty goes.
    pub fn merge(&mut self, table: &[String], key: &str, value: &Json) -> Result<(), String> {
        let inner = [table, &address![key]].concat();
        let Some(keys) = value.as_object().filter(|_| self.item(&inner).is_ok()) else {
            return self.set(table, key, value);
        };
        keys.iter().try_for_each(|(key, value)| self.set(&inner, key, value))?;
        let is_empty = self.item(&inner)?.as_table_like().is_some_and(|table| table.is_empty());
        if is_empty && !self.has_comments(&inner) {
            self.set(table, key, &Json::Null)
        } else {
            Ok(())
        }
    }

    /// Makes each table on the way to an address that is not there.
    pub fn add_tables(&mut self, address: &[String]) -> Result<(), String> {
        for (depth, key) in address.iter().enumerate() {
            let mut made = Table::new();
            made.set_implicit(depth + 1 < address.len());
            let outer = self.item(&address[..depth])?.as_table_like_mut().ok_or(HAS_CHANGED)?;
            if !outer.contains_key(key) {
                outer.insert(key, made.into());
            }
        }
        Ok(())
    }

    /// Adds a member at the end of a table's list, under some comments, and gives its place. A new
    /// list at the top of the file is written as `[[key]]`.
    pub fn push(
        &mut self,
        table: &[String],
        key: &str,
        member: &Json,
        comments: &[String],
    ) -> Result<usize, String> {
        let outer = self.item(table)?.as_table_like_mut().ok_or(HAS_CHANGED)?;
        if !outer.contains_key(key) {
            outer.insert(
                key,
                if table.is_empty() { toml_edit::array() } else { Array::new().into() },
            );
        }
        match outer.get_mut(key) {
            Some(Item::ArrayOfTables(tables)) => {
                let mut made = table_of(member).into_table();
                let rows = comments.iter().map(|comment| format!("{comment}\n"));
                made.decor_mut().set_prefix(format!("\n{}", String::from_iter(rows)));
                tables.push(made);
                Ok(tables.len() - 1)
            }
            Some(Item::Value(Value::Array(list))) => {
                push(list, value_of(member), comments);
                Ok(list.len() - 1)
            }
            _ => Err(HAS_CHANGED.to_owned()),
        }
    }

    /// Moves the last member of a list to another place in it.
    pub fn move_last(&mut self, list: &[String], to: usize) -> Result<(), String> {
        match self.item(list)? {
            Item::ArrayOfTables(tables) if to < tables.len() => {
                let mut all = Vec::from_iter(std::mem::take(tables));
                all[to..].rotate_right(1);
                tables.extend(all);
            }
            Item::Value(Value::Array(list)) if to < list.len() => {
                let last = list.remove(list.len() - 1);
                list.insert_formatted(to, last);
            }
            _ => return Err(HAS_CHANGED.to_owned()),
        }
        Ok(())
    }

    /// Takes a member out of a list, and gives the comments that went with it.
    pub fn remove(&mut self, list: &[String], index: usize) -> Result<Vec<String>, String> {
        match self.item(list)? {
            Item::ArrayOfTables(tables) if index < tables.len() => {
                let comments = tables.get(index).map(comments_in).unwrap_or_default();
                tables.remove(index);
                Ok(comments)
            }
            Item::Value(Value::Array(list)) if index < list.len() => {
                take(list, index);
                Ok(Vec::new())
            }
            _ => Err(HAS_CHANGED.to_owned()),
        }
    }

    /// For what holds no text, and so has no `#` but a comment's.
    pub fn has_comments(&mut self, address: &[String]) -> bool {
        self.item(address).is_ok_and(|item| {
            item.to_string().contains('#')
                || item.as_table().is_some_and(|table| !comments_in(table).is_empty())
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn edited(text: &str, edit: impl FnOnce(&mut SourceFile) -> Result<(), String>) -> String {
        let mut file = SourceFile::parse(text.as_bytes()).unwrap();
        edit(&mut file).unwrap();
        String::from_utf8(file.to_bytes()).unwrap()
    }

    #[test]
    fn an_edit_changes_only_its_own_value() {
        let text = |[a, b, c]: [&str; 3]| {
            format!(
                "\u{feff}# Top\r\n[[timelines]]\r\ncamera = [{{ shot = 'é'{a} }}, {{ at = {b} }}] # two\r\n[[timelines.fades]] # one\r\nto = 1\r\n{c}"
            )
        };
        let after = edited(&text(["", "1", ""]), |file| {
            assert!(file.set(&address!["timelines", 1], "at", &number(1.0)).is_err());
            file.set(&address!["timelines", 0, "camera", 0], "at", &number(0.5))?;
            file.set(&address!["timelines", 0, "camera", 1], "at", &number(2.0004))?;
            file.set(&address!["timelines", 0, "fades", 0], "at", &number(3.25))
        });
        assert_eq!(after, text([", at = 0.5", "2", "at = 3.25\r\n"]));
    }

    #[test]
    fn comments_in_a_list_outlive_its_members() {
        let text = "[t]\nlist = [\n  # First\n  { at = 1 }, # one\n  { at = 2 } # two\n]\n";
        let after = edited(text, |file| {
            file.push(&address!["t"], "list", &json!({ "to": 1, "at": 3 }), &[])?;
            file.remove(&address!["t", "list"], 0).map(drop)
        });
        assert_eq!(
            after,
            "[t]\nlist = [\n  # First\n  # one\n  { at = 2 }, # two\n  { at = 3, to = 1 },\n]\n"
        );
    }
}
