//! Declares a TOML table once, as a type. The declaration gives its reader and its JSON Schema.
//!
//! A wrong value is reported and reading goes on, which serde's derive cannot do.

use std::ops::Deref;

use glam::{Vec2, Vec3};
#[cfg(feature = "tools")]
use serde_json::{Value as Json, json};

use super::field::Field;
use super::source_text::SourceText;
use crate::content::image::ImageFile;
use crate::content::language::NAME;
use crate::content::problem::unknown;

/// The least and the most that a number may be.
pub type Bounds = [f64; 2];
pub const UNBOUNDED: Bounds = [-1e18, 1e18];

/// A type that a key's value may have. A list or a table hands its bounds on to what it holds.
pub trait Kind<'a>: Sized {
    /// Reports a wrong value, and then gives none.
    fn read(field: Field<'a>, bounds: Bounds) -> Option<Self>;

    #[cfg(feature = "tools")]
    fn schema(bounds: Bounds) -> Json;

    /// Whether a value is of its shape, for the second type of an `Either`.
    fn fits(field: Field) -> bool {
        field.is_table()
    }
}

/// Declares a table. Each key has its documentation, `!` if it is required, its type, and for
/// numbers its bounds. The struct has a `Key` for each.
macro_rules! table {
    ($(#[$about:meta])* $name:ident {
        $($(#[doc = $doc:literal])+ $key:ident $(!$($required:lifetime)?)? : $kind:ty
            $([$low:expr, $high:expr])?,)*
    }) => {
        $(#[$about])*
        pub struct $name<'a> {
            $($(#[doc = $doc])+ pub $key: $crate::formats::table::Key<'a, $kind>,)*
        }

        impl<'a> $name<'a> {
            pub const KEYS: &'static [&'static str] = &[$(stringify!($key)),*];

            pub fn of(field: $crate::formats::field::Field<'a>) -> Self {
                use $crate::formats::table::{Key, UNBOUNDED, known_entries};
                let entries = known_entries(field, Self::KEYS);
                Self {
                    $($key: {
                        let bounds = [$([$low as f64, $high as f64],)? UNBOUNDED][0];
                        Key::read(&entries, stringify!($key), bounds)
                            $($($required)? .required(field, stringify!($key)))?
                    },)*
                }
            }
        }

        impl<'a> $crate::formats::table::Kind<'a> for $name<'a> {
            fn read(
                field: $crate::formats::field::Field<'a>,
                _: $crate::formats::table::Bounds,
            ) -> Option<Self> {
                Some(Self::of(field))
            }

            #[cfg(feature = "tools")]
            fn schema(_: $crate::formats::table::Bounds) -> serde_json::Value {
                use $crate::formats::table::{Kind, UNBOUNDED, table_schema};
                table_schema([$((
                    stringify!($key),
                    concat!($($doc),+),
                    <$kind as Kind>::schema([$([$low as f64, $high as f64],)? UNBOUNDED][0]),
                )),*])
            }
        }
    };
}
pub(super) use table;

/// Declares a type that is written as one of some words.
macro_rules! words {
    ($kind:ty, $what:literal, { $($word:literal => $value:expr,)* }) => {
        impl $crate::formats::table::Kind<'_> for $kind {
            fn read(
                field: $crate::formats::field::Field,
                _: $crate::formats::table::Bounds,
            ) -> Option<Self> {
                match field.name_in($what, [$($word),*])?.as_str() {
                    $($word => Some($value),)*
                    _ => None,
                }
            }

            #[cfg(feature = "tools")]
            fn schema(_: $crate::formats::table::Bounds) -> serde_json::Value {
                serde_json::json!({ "enum": [$($word),*] })
            }
        }
    };
}
pub(super) use words;

/// A key as it is written. In Rust, `use` has to be `r#use`, and one that is only checked starts
/// with `_`.
fn written(key: &str) -> &str {
    key.trim_start_matches("r#").trim_start_matches('_')
}

/// Reports each key that a table does not have, with the nearest that it does.
pub fn known_entries<'a>(table: Field<'a>, keys: &[&str]) -> Vec<Field<'a>> {
    let (entries, keys) = (table.entries(), keys.iter().map(|key| written(key)));
    for entry in entries.iter().filter(|entry| !keys.clone().any(|key| key == entry.key)) {
        entry.fail_key(unknown("key", entry.key, keys.clone()));
    }
    entries
}

/// It requires no key, since a scene's tables may be spread over several files.
#[cfg(feature = "tools")]
pub fn table_schema<const N: usize>(keys: [(&str, &str, Json); N]) -> Json {
    let mut properties = serde_json::Map::new();
    for (key, about, mut schema) in keys {
        schema["description"] = about.trim().into();
        properties.insert(written(key).to_owned(), schema);
    }
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

/// One key of a table. It stands for its value, which is none if it is absent or wrong.
pub struct Key<'a, T> {
    pub field: Option<Field<'a>>,
    value: Option<T>,
}

impl<T> Deref for Key<'_, T> {
    type Target = Option<T>;

    fn deref(&self) -> &Option<T> {
        &self.value
    }
}

impl<'a, T: Kind<'a>> Key<'a, T> {
    pub fn read(entries: &[Field<'a>], key: &str, bounds: Bounds) -> Self {
        let field = entries.iter().find(|entry| entry.key == written(key)).copied();
        Self { field, value: field.and_then(|field| T::read(field, bounds)) }
    }

    pub fn required(self, table: Field, key: &str) -> Self {
        if !self.is_given() && table.is_table() {
            let owner = if table.key.is_empty() {
                "this file".to_owned()
            } else {
                format!("`{}`", table.key)
            };
            table.fail_key(format!("{owner} lacks `{key}`; add it"));
        }
        self
    }

    /// Whether it is written, rightly or not.
    pub fn is_given(&self) -> bool {
        self.field.is_some()
    }
}

impl Key<'_, String> {
    /// Text that must be one of the `known` names of some `kind` of thing.
    pub fn name_in(
        &self,
        kind: &str,
        known: impl IntoIterator<Item = impl AsRef<str>> + Clone,
    ) -> Option<String> {
        self.field?.name_in(kind, known)
    }

    /// A name that `check` accepts.
    pub fn checked_name(&self, check: impl FnOnce(&str) -> Result<(), String>) -> Option<String> {
        self.field?.checked_name(check)
    }

    /// Text that players read.
    pub fn phrase(&self, context: Option<&str>, note: &str) -> Option<String> {
        self.field?.phrase(context, note)
    }

    /// The name that players see of some `kind` of thing. By default it is made from its `id`, so
    /// that `brass_key` becomes "Brass key".
    pub fn shown_name(&self, table: Field, kind: &str, id: &str) -> String {
        let mut letters = id.chars().map(|letter| if letter == '_' { ' ' } else { letter });
        let first = letters.next().into_iter().flat_map(char::to_uppercase);
        let text = self.value.clone().unwrap_or_else(|| first.chain(letters).collect());
        let notes = vec![format!("The name of the {kind} `{id}`")];
        let phrase = SourceText {
            context: Some(NAME.into()),
            text: text.clone(),
            notes,
            ..SourceText::default()
        };
        self.field.unwrap_or(table).note(phrase);
        text
    }
}

impl Key<'_, FilePath> {
    pub fn path(&self) -> Option<String> {
        Some(self.value.as_ref()?.0.clone())
    }
}

impl<T> Key<'_, Vec<T>> {
    pub fn items(&self) -> &[T] {
        self.value.as_deref().unwrap_or_default()
    }
}

impl<T> Key<'_, Named<T>> {
    pub fn entries(&self) -> &[T] {
        self.value.as_ref().map_or(&[], |named| &named.0)
    }
}

/// A table whose keys are the author's own names. Each entry's `field` has its key.
pub struct Named<T>(pub Vec<T>);

/// A value with its place.
pub struct At<'a, T> {
    pub field: Field<'a>,
    pub value: T,
}

/// Text that is checked later, against names that other files give.
pub type Name<'a> = At<'a, String>;

/// The second if the value is of its shape, and otherwise the first.
pub enum Either<A, B> {
    First(A),
    Second(B),
}

/// A file that exists, by its path in the game. It is written relative to the file that names it.
pub struct FilePath(pub String);

/// As 0xRRGGBB.
#[derive(Clone, Copy)]
pub struct Color(pub u32);

impl Color {
    pub fn rgb(self) -> [u8; 3] {
        [16, 8, 0].map(|shift| (self.0 >> shift) as u8)
    }
}

macro_rules! kind {
    (<$($inner:ident),*> $kind:ty, |$field:ident, $bounds:pat_param| $read:expr,
        |$limits:pat_param| $schema:expr $(, $fits:item)?) => {
        impl<'a, $($inner: Kind<'a>),*> Kind<'a> for $kind {
            fn read($field: Field<'a>, $bounds: Bounds) -> Option<Self> {
                $read
            }

            #[cfg(feature = "tools")]
            fn schema($limits: Bounds) -> Json {
                $schema
            }

            $($fits)?
        }
    };
}

kind!(<> Field<'a>, |field, _| Some(field), |_| json!({}));
kind!(<> String, |field, _| field.text(), |_| json!({ "type": "string" }));
kind!(<> bool, |field, _| field.flag(), |_| json!({ "type": "boolean" }));
kind!(<> FilePath, |field, _| field.path().map(Self), |bounds| String::schema(bounds));
kind!(<> ImageFile, |field, _| field.image(), |bounds| String::schema(bounds));
kind!(<> Color, |field, _| field.color().map(Self), |_| json!({ "type": ["string", "array"] }));
kind!(<> f32,
    |field, [low, high]| field.number(low as f32..=high as f32),
    |[low, high]| json!({ "type": "number", "minimum": low, "maximum": high }));
kind!(<> i64,
    |field, [low, high]| field.integer(low as i64..=high as i64),
    |[low, high]| json!({ "type": "integer", "minimum": low as i64, "maximum": high as i64 }));
kind!(<> Vec2,
    |field, [low, high]| field.pair(low as f32..=high as f32),
    |bounds| json!({ "type": "array", "items": f32::schema(bounds), "minItems": 2, "maxItems": 2 }));
kind!(<> Vec3,
    |field, [low, high]| field.triple(low as f32..=high as f32),
    |bounds| json!({ "type": "array", "items": f32::schema(bounds), "minItems": 3, "maxItems": 3 }),
    fn fits(field: Field) -> bool { field.is_list() });
kind!(<T> At<'a, T>,
    |field, bounds| Some(Self { field, value: T::read(field, bounds)? }),
    |bounds| T::schema(bounds));
// In a list, it keeps the place of a wrong value.
kind!(<T> Option<T>, |field, bounds| Some(T::read(field, bounds)), |bounds| T::schema(bounds));
kind!(<T> Vec<T>,
    |field, bounds| Some(read_each(field.list(), bounds)),
    |bounds| json!({ "type": "array", "items": T::schema(bounds) }),
    fn fits(field: Field) -> bool { field.is_list() });
kind!(<T> Named<T>,
    |field, bounds| Some(Self(read_each(field.entries(), bounds))),
    |bounds| json!({ "type": "object", "additionalProperties": T::schema(bounds) }));
kind!(<A, B> Either<A, B>,
    |field, bounds| if B::fits(field) {
        B::read(field, bounds).map(Self::Second)
    } else {
        A::read(field, bounds).map(Self::First)
    },
    |bounds| json!({ "anyOf": [A::schema(bounds), B::schema(bounds)] }));

fn read_each<'a, T: Kind<'a>>(fields: Vec<Field<'a>>, bounds: Bounds) -> Vec<T> {
    fields.into_iter().filter_map(|field| T::read(field, bounds)).collect()
}
