//! What a variable is declared to hold.

use serde::Deserialize;

use crate::content::Value;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ValueKind {
    Bool,
    Int,
    Str,
    /// One of Yarn's numbers that may have a fraction, as text.
    Decimal,
    /// A member of a tuple or a set that does not say what it holds.
    Any,
    /// With the names of its members.
    Enum(Vec<String>),
    /// Of a fixed length.
    Tuple(Vec<ValueKind>),
    Sequence(Box<ValueKind>),
    Set(Box<ValueKind>),
}

impl ValueKind {
    /// The value as such a variable holds it, with each set in order. None if it cannot.
    pub fn admit(&self, value: &Value) -> Option<Value> {
        let members = match (self, value) {
            (Self::Bool, Value::Bool(_))
            | (Self::Int, Value::Int(_))
            | (Self::Str, Value::Text(_))
            | (Self::Any, _) => return Some(value.clone()),
            (Self::Decimal, Value::Int(number)) => return Some(Value::Text(number.to_string())),
            (Self::Decimal, Value::Text(text)) => {
                return text.parse().is_ok_and(f64::is_finite).then(|| value.clone());
            }
            (Self::Enum(names), Value::Text(name)) => {
                return names.contains(name).then(|| value.clone());
            }
            (Self::Tuple(kinds), Value::List(members)) if kinds.len() == members.len() => {
                kinds.iter().zip(members).map(|(kind, member)| kind.admit(member)).collect()
            }
            (Self::Sequence(kind) | Self::Set(kind), Value::List(members)) => {
                members.iter().map(|member| kind.admit(member)).collect()
            }
            _ => None,
        };
        let mut members: Vec<_> = members?;
        if matches!(self, Self::Set(_)) {
            members.sort();
            members.dedup();
        }
        Some(Value::List(members))
    }

    /// As Python calls it.
    pub fn name(&self) -> String {
        match self {
            Self::Bool => "bool".into(),
            Self::Int => "int".into(),
            Self::Str => "str".into(),
            Self::Decimal => "float".into(),
            Self::Any => "object".into(),
            Self::Enum(names) => format!("an enum of {}", names.join(", ")),
            Self::Tuple(kinds) => {
                format!("tuple[{}]", Vec::from_iter(kinds.iter().map(Self::name)).join(", "))
            }
            Self::Sequence(kind) => format!("tuple[{}, ...]", kind.name()),
            Self::Set(kind) => format!("frozenset[{}]", kind.name()),
        }
    }
}
