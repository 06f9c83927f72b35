//! Languages, and the texts of the chosen one. A text is never a format string: only a `{name}`
//! that has been given a value is replaced, once, and all else stays as written.

use std::collections::{BTreeMap, BTreeSet};

use super::language_tag::base_code;
use super::plural::PluralRule;
use super::{Value, composed, menus};

/// The `msgctxt` of the engine's own texts, and of the names of things.
pub const MENU: &str = "menu";
pub const NAME: &str = "name";
/// The value that picks a plural form.
pub const COUNT: &str = "count";

/// In characters. No more than this can be drawn.
pub const LONGEST_TEXT: usize = 20_000;

pub fn check_length(text: &str) -> Result<(), String> {
    if text.chars().count() > LONGEST_TEXT {
        return Err(format!("a text may have {LONGEST_TEXT} characters; split this one"));
    }
    Ok(())
}

/// The language that `footlight locale GAME pseudo` makes up, and that no player is offered.
pub const PSEUDO: &str = "pseudo";

/// A line as its script has it, from which it is worded in any language.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Wording {
    pub text: String,
    pub plural: Option<String>,
    pub values: BTreeMap<String, Value>,
}

/// A count with a fraction comes as text, and is a plural.
fn count_in(values: &BTreeMap<String, Value>) -> u64 {
    match values.get(COUNT) {
        Some(Value::Int(count)) => count.unsigned_abs(),
        Some(_) => 2,
        None => 1,
    }
}

impl Wording {
    pub fn form(&self, rule: &PluralRule) -> usize {
        self.plural.as_ref().map_or(0, |_| rule.form(count_in(&self.values)))
    }

    pub fn shown(&self, id: &str, translations: &Translations) -> String {
        translations.line(id, &self.text, self.plural.as_deref(), &self.values)
    }
}

/// What a player has asked for. Cutscenes are timed as they load, so content is made for one of
/// these.
#[derive(Clone, Debug, PartialEq)]
pub struct LanguageSettings {
    /// None is the language that the game is written in.
    pub text: Option<String>,
    /// None is the text's language if that is voiced, else the one that the game is written in.
    pub voice: Option<String>,
    /// Multiplies the time given to read a line.
    pub pace: f32,
}

impl Default for LanguageSettings {
    fn default() -> Self {
        Self { text: None, voice: None, pace: 1.0 }
    }
}

#[derive(Debug, Default)]
pub struct Translations {
    pub language: String,
    pub rule: PluralRule,
    /// By context, which may be empty, then by source text, both composed: one text for each plural form.
    pub entries: BTreeMap<String, BTreeMap<String, Vec<String>>>,
    /// The text of the game's scripts and cutscenes.
    pub written: String,
}

/// The names between braces.
pub fn placeholders(text: &str) -> BTreeSet<&str> {
    let inside = text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    inside
        .filter(|name| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_'))
        .collect()
}

/// Says what is wrong with the placeholders of a translation. A plural form may spell out its
/// count.
pub fn check_placeholders(sources: &[&str], translation: &str) -> Result<(), String> {
    let (wanted, found) = (
        sources.iter().flat_map(|text| placeholders(text)).collect::<BTreeSet<_>>(),
        placeholders(translation),
    );
    let is_needed = |name: &&&str| {
        (sources.len() == 1 || **name != COUNT)
            && sources.iter().all(|text| placeholders(text).contains(*name))
    };
    match (found.difference(&wanted).next(), wanted.difference(&found).find(is_needed)) {
        _ if wanted.is_empty() => Ok(()),
        (Some(stray), _) => Err(format!("`{{{stray}}}` is no placeholder of the source text")),
        (_, Some(lost)) => Err(format!("the placeholder `{{{lost}}}` is missing")),
        _ => Ok(()),
    }
}

pub fn fill(template: &str, value: impl Fn(&str) -> Option<String>) -> String {
    let mut pieces = template.split('{');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('}').and_then(|(name, rest)| Some((value(name)?, rest))) {
            Some((value, rest)) => text.extend([&value, rest]),
            None => text.extend(["{", piece]),
        }
    }
    text
}

impl Translations {
    /// A translator's program may spell an accent the other way.
    pub fn exact(&self, context: &str, source: &str) -> Option<&Vec<String>> {
        self.entries.get(&composed(context))?.get(&composed(source))
    }

    /// A line keeps the translation of its id even after it has been reworded. If the translated
    /// words are still in the game, though, the id has passed to another line, as it does when
    /// lines are renumbered.
    pub fn forms(&self, id: Option<&str>, source: &str) -> Option<&Vec<String>> {
        let Some(of_id) =
            id.filter(|id| !id.is_empty()).and_then(|id| self.entries.get(&composed(id)))
        else {
            return self.exact("", source);
        };
        let reworded =
            || of_id.iter().find(|(old, _)| !self.is_written(old)).map(|(_, forms)| forms);
        of_id.get(&composed(source)).or_else(reworded).or(self.exact("", source))
    }

    /// In doubt it is, since the source is better shown than another line's translation.
    fn is_written(&self, text: &str) -> bool {
        // A file may spell these as escapes, so only the longest run without them is looked for.
        let plain =
            text.split(['"', '\'', '\\', '\n', '\t']).max_by_key(|run| run.len()).unwrap_or(text);
        if plain != text {
            return self.written.contains(plain);
        }
        let is_quote = |letter: char| "\"'\n".contains(letter);
        self.written.match_indices(text).any(|(at, _)| {
            let (before, after) = (&self.written[..at], &self.written[at + text.len()..]);
            // Yarn has no quotes: a line follows its speaker or its arrow, and tags follow it.
            let (before_gap, after_gap) =
                (before.trim_end_matches([' ', '\t']), after.trim_start_matches(' '));
            before.ends_with(is_quote) && after.starts_with(is_quote)
                || before_gap.ends_with([':', '>', '\n'])
                    && after_gap.starts_with(['#', '<', '/', '\r', '\n'])
        })
    }

    /// With no translation, it is the source.
    pub fn of(&self, id: Option<&str>, source: &str) -> String {
        self.forms(id, source).map_or(source, |forms| &forms[0]).to_owned()
    }

    pub fn name<'a>(&'a self, source: &'a str) -> &'a str {
        self.exact(NAME, source).or(self.exact("", source)).map_or(source, |forms| &forms[0])
    }

    /// A line with its values put in. A value that is text is itself translated, as a name.
    pub fn line(
        &self,
        id: &str,
        source: &str,
        plural: Option<&str>,
        values: &BTreeMap<String, Value>,
    ) -> String {
        let count = count_in(values);
        let sources: Vec<_> = [source].into_iter().chain(plural).collect();
        let translated = self
            .forms(Some(id), source)
            .and_then(|forms| forms.get(plural.map_or(0, |_| self.rule.form(count))));
        let translated = translated.filter(|text| {
            !text.is_empty() && (values.is_empty() || check_placeholders(&sources, text).is_ok())
        });
        let template =
            translated.map_or(plural.filter(|_| count != 1).unwrap_or(source), String::as_str);
        fill(template, |name| {
            values.get(name).map(|value| match value {
                Value::Text(text) => self.name(text).to_owned(),
                Value::Int(number) => number.to_string(),
                Value::Bool(_) | Value::List(_) => serde_json::json!(value).to_string(),
            })
        })
    }

    /// A text on a screen. It may be one of the engine's, as those in a copy of its views are.
    pub fn phrase(
        &self,
        source: &str,
        plural: Option<&str>,
        values: &BTreeMap<String, Value>,
    ) -> String {
        let is_the_games = plural.is_some() || self.exact("", source).is_some();
        if !is_the_games && menus::sources().any(|known| known == source) {
            return self.line("", self.menu(source), None, values);
        }
        self.line("", source, plural, values)
    }

    /// One of the engine's own texts: the catalogue's, else the one that comes with the engine.
    pub fn menu<'a>(&'a self, source: &'a str) -> &'a str {
        debug_assert!(
            menus::sources().any(|known| known == source),
            "`{source}` is not in content/menus.tsv"
        );
        let own =
            self.exact(MENU, source).or(self.exact("", source)).map(|forms| forms[0].as_str());
        own.filter(|text| check_placeholders(&[source], text).is_ok())
            .or(menus::built_in(base_code(&self.language), source))
            .unwrap_or(source)
    }

    pub fn menu_with(&self, source: &str, values: &[(&str, &str)]) -> String {
        fill(self.menu(source), |name| {
            values.iter().find(|(key, _)| *key == name).map(|(_, value)| (*value).to_owned())
        })
    }
}

/// A subtitle of a film, in seconds from its start.
#[derive(Clone, Debug, PartialEq)]
pub struct Caption {
    pub span: std::ops::Range<f64>,
    pub text: String,
    pub line: u32,
}
