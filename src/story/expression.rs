//! A value as a function of what some variables held when a move began. `_symbols.py` builds these
//! while the solver plays a handler, and each operator does what Python's does.

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::content::Value;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Expression {
    Constant(Value),
    Variable(String),
    Apply(Operator, Vec<Expression>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    /// By a positive number, rounding down.
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftRight,
    Equal,
    Less,
    /// Any number of texts, or of tuples, end to end.
    Join,
    Length,
    /// `text[start:stop]`.
    Slice,
    Find,
    Count,
    Replace,
    /// `text.split(separator)[index]`.
    Piece,
    ToText,
    /// Whether a text is one to 18 of the digits 0 to 9.
    IsNumber,
    ToNumber,
    /// The tuple of its operands.
    Row,
    /// `row[index]`.
    Item,
    Union,
    Difference,
}

/// A value whose text is not copied until it has to be.
enum Operand<'a> {
    Bool(bool),
    Int(i64),
    Text(Cow<'a, str>),
    List(Cow<'a, [Value]>),
}

impl From<Operand<'_>> for Value {
    fn from(operand: Operand) -> Self {
        match operand {
            Operand::Bool(flag) => Self::Bool(flag),
            Operand::Int(number) => Self::Int(number),
            Operand::Text(text) => Self::Text(text.into_owned()),
            Operand::List(members) => Self::List(members.into_owned()),
        }
    }
}

impl From<Value> for Operand<'_> {
    fn from(value: Value) -> Self {
        match value {
            Value::Bool(flag) => Self::Bool(flag),
            Value::Int(number) => Self::Int(number),
            Value::Text(text) => Self::Text(text.into()),
            Value::List(members) => Self::List(members.into()),
        }
    }
}

impl<'a> From<&'a Value> for Operand<'a> {
    fn from(value: &'a Value) -> Self {
        match value {
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Int(number) => Self::Int(*number),
            Value::Text(text) => Self::Text(text.into()),
            Value::List(members) => Self::List(members.into()),
        }
    }
}

impl Expression {
    pub fn number(number: i64) -> Self {
        Self::Constant(Value::Int(number))
    }

    /// None if the sum is too large. A count that is raised again and again stays one addition.
    pub fn plus(self, amount: i64) -> Option<Self> {
        if let Self::Constant(Value::Int(number)) = self {
            return number.checked_add(amount).map(Self::number);
        }
        let (base, sum) = match self.as_addition() {
            Some((name, first)) => (Self::Variable(name.to_owned()), first.checked_add(amount)?),
            None => (self, amount),
        };
        Some(Self::Apply(Operator::Add, vec![base, Self::number(sum)]))
    }

    /// The variable and the amount, if it is a variable plus a number.
    pub fn as_addition(&self) -> Option<(&str, i64)> {
        match self {
            Self::Variable(name) => Some((name, 0)),
            Self::Apply(operator, operands) => match (operator, &operands[..]) {
                (Operator::Add, [inner, Self::Constant(Value::Int(amount))])
                | (Operator::Add, [Self::Constant(Value::Int(amount)), inner]) => {
                    let (name, first) = inner.as_addition()?;
                    Some((name, first.checked_add(*amount)?))
                }
                (Operator::Subtract, [inner, Self::Constant(Value::Int(amount))]) => {
                    let (name, first) = inner.as_addition()?;
                    Some((name, first.checked_sub(*amount)?))
                }
                _ => None,
            },
            Self::Constant(_) => None,
        }
    }

    pub fn variables(&self) -> BTreeSet<&str> {
        match self {
            Self::Constant(_) => BTreeSet::new(),
            Self::Variable(name) => BTreeSet::from([name.as_str()]),
            Self::Apply(_, operands) => operands.iter().flat_map(Self::variables).collect(),
        }
    }

    /// How many values it can have, if that does not depend on the variables' own.
    pub fn outcomes(&self) -> Option<usize> {
        let Self::Apply(operator, operands) = self else { return None };
        match (operator, &operands[..]) {
            (Operator::Equal | Operator::Less | Operator::IsNumber, _) => Some(2),
            (Operator::Remainder, [_, Self::Constant(Value::Int(divisor))]) => {
                usize::try_from(*divisor).ok()
            }
            _ => None,
        }
    }

    /// None if a number outgrows 64 bits, or an operand is not what its operator takes.
    pub fn evaluate<'a>(&'a self, variable: &dyn Fn(&str) -> Option<&'a Value>) -> Option<Value> {
        self.operand(variable).map(Value::from)
    }

    fn operand<'a>(&'a self, variable: &dyn Fn(&str) -> Option<&'a Value>) -> Option<Operand<'a>> {
        let (operator, operands) = match self {
            Self::Constant(value) => return Some(value.into()),
            Self::Variable(name) => return variable(name).map(Operand::from),
            Self::Apply(operator, operands) => (*operator, operands),
        };
        let any = |index: usize| operands.get(index)?.operand(variable);
        // Most operands are plain, and a device asks for millions.
        let int = |index: usize| match operands.get(index)? {
            Self::Constant(Value::Int(number)) => Some(*number),
            _ => {
                if let Operand::Int(number) = any(index)? {
                    Some(number)
                } else {
                    None
                }
            }
        };
        let text = |index: usize| match operands.get(index)? {
            Self::Constant(Value::Text(text)) => Some(Cow::Borrowed(text.as_str())),
            Self::Variable(name) => {
                if let Value::Text(text) = variable(name)? {
                    Some(text.into())
                } else {
                    None
                }
            }
            _ => {
                if let Operand::Text(text) = any(index)? {
                    Some(text)
                } else {
                    None
                }
            }
        };
        let list = |index| if let Operand::List(list) = any(index)? { Some(list) } else { None };
        let length = |text: &str| text.chars().count() as i64;

        Some(match operator {
            Operator::Add => Operand::Int(int(0)?.checked_add(int(1)?)?),
            Operator::Subtract => Operand::Int(int(0)?.checked_sub(int(1)?)?),
            Operator::Multiply => Operand::Int(int(0)?.checked_mul(int(1)?)?),
            Operator::Divide => Operand::Int(int(0)?.checked_div_euclid(int(1)?)?),
            Operator::Remainder => Operand::Int(int(0)?.checked_rem_euclid(int(1)?)?),
            Operator::And => Operand::Int(int(0)? & int(1)?),
            Operator::Or => Operand::Int(int(0)? | int(1)?),
            Operator::Xor => Operand::Int(int(0)? ^ int(1)?),
            Operator::ShiftRight => Operand::Int(int(0)?.checked_shr(int(1)?.try_into().ok()?)?),
            Operator::Less => Operand::Bool(int(0)? < int(1)?),
            Operator::Equal => Operand::Bool(match (any(0)?, any(1)?) {
                (Operand::Int(left), Operand::Int(right)) => left == right,
                (Operand::Text(left), Operand::Text(right)) => left == right,
                (Operand::List(left), Operand::List(right)) => left == right,
                _ => return None,
            }),
            Operator::Join => match any(0)? {
                Operand::Text(mut whole) => {
                    for index in 1..operands.len() {
                        whole.to_mut().push_str(&text(index)?);
                    }
                    Operand::Text(whole)
                }
                Operand::List(mut whole) => {
                    for index in 1..operands.len() {
                        whole.to_mut().extend_from_slice(&list(index)?);
                    }
                    Operand::List(whole)
                }
                _ => return None,
            },
            Operator::Length => Operand::Int(match any(0)? {
                Operand::Text(text) => length(&text),
                Operand::List(members) => members.len() as i64,
                _ => return None,
            }),
            Operator::Slice => match any(0)? {
                Operand::Text(Cow::Borrowed(whole)) => {
                    Operand::Text(slice(whole, int(1)?, int(2)?).into())
                }
                Operand::Text(whole) => {
                    Operand::Text(slice(&whole, int(1)?, int(2)?).to_owned().into())
                }
                Operand::List(members) => {
                    let [start, stop] =
                        [int(1)?, int(2)?].map(|bound| place_of(bound, members.len()));
                    Operand::List(members.get(start..stop).unwrap_or_default().to_vec().into())
                }
                _ => return None,
            },
            Operator::Find => {
                let (whole, part) = (text(0)?, text(1)?);
                let found = match part.as_bytes() {
                    &[letter] => whole.bytes().position(|other| other == letter),
                    _ => whole.find(&*part),
                };
                Operand::Int(found.map_or(-1, |at| length(&whole[..at])))
            }
            Operator::Count => Operand::Int(match any(0)? {
                Operand::Text(whole) => whole.matches(&*text(1)?).count(),
                Operand::List(members) => {
                    let wanted = Value::from(any(1)?);
                    members.iter().filter(|member| **member == wanted).count()
                }
                _ => return None,
            } as i64),
            Operator::Replace => Operand::Text(text(0)?.replace(&*text(1)?, &text(2)?).into()),
            Operator::Piece => {
                let (whole, index) = (text(0)?, int(2)?.try_into().ok()?);
                Operand::Text(whole.split(&*text(1)?).nth(index)?.to_owned().into())
            }
            Operator::ToText => Operand::Text(int(0)?.to_string().into()),
            Operator::IsNumber => {
                let digits = text(0)?;
                let are_digits = digits.bytes().all(|byte| byte.is_ascii_digit());
                Operand::Bool(are_digits && (1..=18).contains(&digits.len()))
            }
            Operator::ToNumber => Operand::Int(text(0)?.parse().ok()?),
            Operator::Row => {
                let members = (0..operands.len()).map(|index| any(index).map(Value::from));
                Operand::List(members.collect::<Option<Vec<_>>>()?.into())
            }
            Operator::Item => list(0)?.get(usize::try_from(int(1)?).ok()?)?.clone().into(),
            Operator::Union => {
                let members = BTreeSet::from_iter(list(0)?.iter().chain(&*list(1)?).cloned());
                Operand::List(members.into_iter().collect())
            }
            Operator::Difference => {
                let others = list(1)?;
                Operand::List(
                    list(0)?.iter().filter(|member| !others.contains(member)).cloned().collect(),
                )
            }
        })
    }
}

/// A bound of a slice counts from the end if it is negative.
fn place_of(bound: i64, length: usize) -> usize {
    if bound < 0 { bound + length as i64 } else { bound }.clamp(0, length as i64) as usize
}

/// The bounds count characters.
fn slice(text: &str, start: i64, stop: i64) -> &str {
    let is_ascii = text.is_ascii();
    let length = if is_ascii { text.len() } else { text.chars().count() };
    let byte = |bound: i64| {
        let index = place_of(bound, length);
        if is_ascii { index } else { text.char_indices().nth(index).map_or(text.len(), |at| at.0) }
    };
    text.get(byte(start)..byte(stop)).unwrap_or_default()
}
