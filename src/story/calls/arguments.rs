//! The types of a call's arguments. Each checks its value, so a call's body starts with good ones.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use crate::content::{Content, Value, composed, ticks};
use crate::story::expression::Expression;
use crate::story::step::Choice;
use crate::story::transition::Transition;

pub trait Argument: Sized {
    fn parse(value: Json, content: &Content) -> Result<Self, String>;
}

fn plain<T: DeserializeOwned>(value: Json) -> Result<T, String> {
    serde_json::from_value(value)
        .map_err(|error| format!("an argument is of the wrong type ({error})"))
}

macro_rules! plain_arguments {
    ($($kind:ty),*) => {$(
        impl Argument for $kind {
            fn parse(value: Json, _: &Content) -> Result<Self, String> {
                plain(value)
            }
        }
    )*};
}

plain_arguments!(bool, i64, String, Value, Vec<String>, Vec<Choice>, BTreeMap<String, Value>, Transition);
plain_arguments!(Expression, BTreeMap<String, i64>);

impl<T: Argument> Argument for Option<T> {
    fn parse(value: Json, content: &Content) -> Result<Self, String> {
        if value.is_null() { Ok(None) } else { T::parse(value, content).map(Some) }
    }
}

/// The name of something in the content, which the call looks up itself.
pub struct Name(pub String);

impl Argument for Name {
    fn parse(value: Json, _: &Content) -> Result<Self, String> {
        Ok(Self(composed(&plain::<String>(value)?)))
    }
}

/// Declares an argument that names something, and the method of `Content` that looks it up.
macro_rules! name_argument {
    ($kind:ident, $find:ident) => {
        pub struct $kind(pub String);

        impl Argument for $kind {
            fn parse(value: Json, content: &Content) -> Result<Self, String> {
                let name = composed(&plain::<String>(value)?);
                content.$find(&name)?;
                Ok(Self(name))
            }
        }
    };
}

name_argument!(ActorName, role);
name_argument!(ItemName, item);
name_argument!(SceneName, scene);

/// A file of the game, by its proper name.
pub struct FilePath(pub String);

impl Argument for FilePath {
    fn parse(value: Json, content: &Content) -> Result<Self, String> {
        content.file(&plain::<String>(value)?).map(Self)
    }
}

#[derive(Clone, Copy)]
pub struct Seconds(pub f32);

impl Seconds {
    pub fn ticks(self) -> u32 {
        ticks(self.0)
    }
}

impl Argument for Seconds {
    fn parse(value: Json, _: &Content) -> Result<Self, String> {
        let seconds: f32 = plain(value)?;
        if !(0.0..=1e6).contains(&seconds) {
            return Err(format!("{seconds} is no length of time; give 0 or more seconds"));
        }
        Ok(Self(seconds))
    }
}

pub struct Loudness(pub f32);

impl Argument for Loudness {
    fn parse(value: Json, _: &Content) -> Result<Self, String> {
        let volume: f32 = plain(value)?;
        if !(0.0..=1.0).contains(&volume) {
            return Err(format!("{volume} is no volume; give a number from 0 to 1"));
        }
        Ok(Self(volume))
    }
}

/// All the arguments of a call: none, one, or a tuple of several.
pub trait Arguments: Sized {
    const COUNT: usize;

    /// There are `COUNT` values.
    fn parse(values: Vec<Json>, content: &Content) -> Result<Self, String>;
}

impl Arguments for () {
    const COUNT: usize = 0;

    fn parse(_: Vec<Json>, _: &Content) -> Result<Self, String> {
        Ok(())
    }
}

impl<A: Argument> Arguments for A {
    const COUNT: usize = 1;

    fn parse(mut values: Vec<Json>, content: &Content) -> Result<Self, String> {
        A::parse(values.pop().unwrap_or_default(), content)
    }
}

macro_rules! tuple_arguments {
    ($count:literal: $($kind:ident),*) => {
        impl<$($kind: Argument),*> Arguments for ($($kind,)*) {
            const COUNT: usize = $count;

            fn parse(values: Vec<Json>, content: &Content) -> Result<Self, String> {
                let mut values = values.into_iter();
                Ok(($($kind::parse(values.next().unwrap_or_default(), content)?,)*))
            }
        }
    };
}

tuple_arguments!(2: A, B);
tuple_arguments!(3: A, B, C);
tuple_arguments!(4: A, B, C, D);
tuple_arguments!(5: A, B, C, D, E);
