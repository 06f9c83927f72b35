//! Makes finite a keypad that has no bound on what is typed.
//!
//! Scripts that only add to the end of a text, and compare it with a few words, cannot tell apart
//! two texts that stand alike to those words. Nor can scripts that only make a number larger tell
//! apart two that are past all that they compare it with. One value then stands for all its like.

use super::fold::Fold;
use crate::content::Value;
use crate::story::expression::{Expression, Operator};

#[derive(PartialEq)]
pub enum Likeness {
    Text { words: Vec<String>, longest: usize },
    Number { ceiling: i64 },
}

impl Likeness {
    /// For a device of one variable, with all that is asked of it and assigned to it.
    pub fn of(first: &Value, tests: &[&Expression], assigns: &[&Expression]) -> Option<Self> {
        match first {
            Value::Text(_) => Self::of_text(tests, assigns),
            Value::Int(0..) => Self::of_number(tests, assigns),
            _ => None,
        }
    }

    fn of_text(tests: &[&Expression], assigns: &[&Expression]) -> Option<Self> {
        use Expression::{Apply, Constant};
        assigns
            .iter()
            .all(|value| matches!(value, Constant(_)) || is_appended(value))
            .then_some(())?;
        let (mut words, mut longest) = (Vec::new(), 0);
        for test in tests {
            let Apply(operator @ (Operator::Equal | Operator::Less), operands) = test else {
                return None;
            };
            let ([part, Constant(given)] | [Constant(given), part]) = &operands[..] else {
                return None;
            };
            match (part, given) {
                (_, Value::Text(word)) if is_appended(part) || is_end_of(part, word) => {
                    words.push(word.clone())
                }
                (Apply(Operator::Length, text), Value::Int(length)) if is_appended(&text[0]) => {
                    longest = longest.max(usize::try_from(*length).ok()?);
                }
                // Only whether it is found, and not where.
                (Apply(Operator::Find, search), Value::Int(0))
                    if *operator == Operator::Less && *part == operands[0] =>
                {
                    let [text, Constant(Value::Text(word))] = &search[..] else { return None };
                    words.push(is_appended(text).then(|| word.clone())?);
                }
                _ => return None,
            }
        }
        words.sort();
        words.dedup();
        Some(Self::Text { words, longest })
    }

    fn of_number(tests: &[&Expression], assigns: &[&Expression]) -> Option<Self> {
        let is_set = |value: &Expression| matches!(value, Expression::Constant(Value::Int(0..)));
        assigns.iter().all(|value| is_set(value) || never_falls(value)).then_some(())?;
        let fold =
            tests.iter().try_fold(Fold::NONE, |all, test| Some(all.with(Fold::of(test)?)))?;
        (fold.period == 1).then_some(Self::Number { ceiling: fold.edge })
    }

    /// The same for two values just if they are alike.
    pub fn signature(&self, value: &Value) -> Vec<i64> {
        match (self, value) {
            (Self::Text { words, longest }, Value::Text(text)) => {
                let mut signature = vec![text.chars().count().min(longest + 1) as i64];
                for word in words {
                    let starts = word.char_indices().map(|(at, _)| at).chain([word.len()]);
                    let begun =
                        starts.filter(|&length| text.ends_with(&word[..length])).max().unwrap_or(0);
                    let relations =
                        [word.starts_with(text), text.starts_with(word), text.contains(word)];
                    signature.extend(relations.map(i64::from).into_iter().chain([begun as i64]));
                }
                signature
            }
            (Self::Number { ceiling }, Value::Int(number)) => vec![*number.min(ceiling)],
            _ => Vec::new(),
        }
    }
}

/// Whether it is the variable, with any texts after it.
fn is_appended(value: &Expression) -> bool {
    match value {
        Expression::Apply(Operator::Join, parts) => {
            is_appended(&parts[0])
                && parts[1..].iter().all(|part| matches!(part, Expression::Constant(_)))
        }
        _ => matches!(value, Expression::Variable(_)),
    }
}

/// Whether it is as many letters as a word has, from the start or the end of such a text.
fn is_end_of(value: &Expression, word: &str) -> bool {
    use Expression::{Apply, Constant};
    let Apply(Operator::Slice, operands) = value else { return false };
    let [text, Constant(Value::Int(start)), Constant(Value::Int(stop))] = &operands[..] else {
        return false;
    };
    let length = word.chars().count() as i64;
    is_appended(text)
        && length > 0
        && ((*start, *stop) == (0, length) || (*start == -length && *stop >= 1 << 31))
}

/// Whether it is at least its variable, if that is not negative.
fn never_falls(value: &Expression) -> bool {
    let Expression::Apply(operator, operands) = value else {
        return matches!(value, Expression::Variable(_));
    };
    let ([part, Expression::Constant(Value::Int(number))]
    | [Expression::Constant(Value::Int(number)), part]) = &operands[..]
    else {
        return false;
    };
    matches!((operator, number), (Operator::Add, 0..) | (Operator::Multiply, 1..))
        && never_falls(part)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn texts_that_are_alike_stay_so_and_answer_alike() {
        let words = ["aba", "bb", "abab"].map(String::from).to_vec();
        let likeness = Likeness::Text { words: words.clone(), longest: 2 };
        let signature = |text: &str| likeness.signature(&Value::Text(text.to_owned()));
        let (mut texts, mut futures) = (vec![String::new()], BTreeMap::new());
        for next in 0..3000 {
            let text = texts[next].clone();
            let longer = ["a", "b", "c"].map(|letter| text.clone() + letter);
            let answer = |word: &String| {
                [text == *word, text.starts_with(word), text.ends_with(word), text.contains(word)]
            };
            let future = (
                Vec::from_iter(words.iter().map(answer)),
                text.len().cmp(&2),
                longer.clone().map(|text| signature(&text)),
            );
            assert_eq!(
                *futures.entry(signature(&text)).or_insert(future.clone()),
                future,
                "{text}"
            );
            texts.extend(longer);
        }
        assert!(futures.len() < 200);
    }
}
