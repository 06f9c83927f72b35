//! Reads and changes values in an author's TOML file, and leaves its comments and layout as they
//! are.

use std::ops::Range;
use std::path::Path;

use toml::de::{DeTable, DeValue};

use crate::platform::files;
use crate::platform::output;

/// The file as plain values.
pub fn read(file: &Path) -> Option<serde_json::Value> {
    serde_json::to_value(files::text(file).ok()?.parse::<toml::Table>().ok()?).ok()
}

/// To the nearest hundredth, and without a fraction if it has none.
pub fn number(value: f32) -> String {
    ((f64::from(value) * 100.0).round() / 100.0 + 0.0).to_string()
}

/// Sets keys of one table to values written as TOML. `address` is the keys and places in lists that
/// lead to it. The file is read again first, so no other edit is lost.
pub fn set(file: &Path, address: &[String], values: &[(&str, String)]) -> Result<(), String> {
    let before = files::bytes(file)?;
    let mut text = String::from_utf8(before.clone()).map_err(|error| error.to_string())?;
    for (key, value) in values {
        let start = text.len() - text.trim_start_matches('\u{feff}').len();
        let (span, new) = edit(&text[start..], address, key, value)
            .ok_or("it has changed, or is not valid TOML")?;
        text.replace_range(start + span.start..start + span.end, &new);
    }
    output::edit(file, &before, text.as_bytes()).map_err(|error| error.to_string())
}

/// What to replace, and with what.
fn edit(text: &str, address: &[String], key: &str, value: &str) -> Option<(Range<usize>, String)> {
    let root = DeTable::parse(text).ok()?;
    let root = toml::Spanned::new(root.span(), DeValue::Table(root.into_inner()));
    let found = address.iter().try_fold(&root, |node, step| match node.get_ref() {
        DeValue::Array(list) => list.get(step.parse::<usize>().ok()?),
        other => other.get(step.as_str()),
    })?;
    let table = found.get_ref().as_table()?;
    if let Some(old) = table.get(key) {
        return Some((old.span(), value.to_owned()));
    }
    let first = table.keys().map(|key| key.span().start).min()?;
    let indent = &text[text[..first].rfind('\n').map_or(0, |end| end + 1)..first];
    let after = if text[found.span().start..].starts_with('{') {
        ", ".to_owned()
    } else {
        format!("{}{indent}", if text.contains("\r\n") { "\r\n" } else { "\n" })
    };
    Some((first..first, format!("{key} = {value}{after}")))
}

#[test]
fn an_edit_changes_only_its_own_value() {
    let folder = tempfile::tempdir().unwrap();
    let (file, address) = (folder.path().join("a.toml"), |path: &str| {
        path.split('.').map(str::to_owned).collect::<Vec<_>>()
    });
    let text = |[a, b, c]: [&str; 3]| {
        format!(
            "\u{feff}# Top\r\n[[timelines]]\r\ncamera = [{{ {a}shot = 'é' }}, {{ at = {b} }}] # two\r\n[[timelines.fades]] # one\r\n  {c}to = 1\r\n"
        )
    };
    std::fs::write(&file, text(["", "1", ""])).unwrap();
    for (path, value) in [("camera.0", 0.5), ("camera.1", 2.004), ("fades.0", 3.25)] {
        set(&file, &address(&format!("timelines.0.{path}")), &[("at", number(value))]).unwrap();
    }
    assert!(set(&file, &address("timelines.1"), &[("at", number(1.0))]).is_err());
    assert_eq!(
        std::fs::read_to_string(&file).unwrap(),
        text(["at = 0.5, ", "2", "at = 3.25\r\n  "])
    );
}
