//! The `Plural-Forms` that a language's catalogue should have, from the rules of the Unicode CLDR.
//!
//! CLDR tells the form of any number, and gettext wants arithmetic. So the forms of the first few
//! hundred numbers are written out as exceptions: to the pattern of the last two digits, then to
//! that of the last digit, then to the commonest form. The few rules that are about thousands or
//! millions are thus left out, as they are by gettext.

use icu_locale::LanguageIdentifier;
use icu_plurals::{PluralCategory, PluralRules};

use super::language_tag;

pub const TWO_FORMS: &str = "nplurals=2; plural=(n != 1);";

/// The forms are in CLDR's order: zero, one, two, few, many and other.
pub fn of(code: &str) -> String {
    // With a script that is not its usual one, a language would inherit nothing.
    let language = LanguageIdentifier { script: None, ..language_tag::parse(code) };
    let rules = PluralRules::try_new_cardinal((&language).into()).ok();
    // A language that CLDR lacks would get the rule of one with no plural.
    let Some(rules) = rules.filter(|_| language_tag::in_full(code).script.is_some()) else {
        return TWO_FORMS.to_owned();
    };
    let categories: Vec<_> = (0..200_u32).map(|count| rules.category_for(count)).collect();
    let mut used = categories.clone();
    used.sort();
    used.dedup();
    let form_of = |category| used.partition_point(|other| other < category);
    let forms: Vec<_> = categories.iter().map(form_of).collect();

    match used.len() {
        1 => "nplurals=1; plural=0;".to_owned(),
        _ if (0..200).all(|count| forms[count] == usize::from(count != 1)) => TWO_FORMS.to_owned(),
        _ if (0..200).all(|count| forms[count] == usize::from(count > 1)) => {
            "nplurals=2; plural=(n > 1);".to_owned()
        }
        count => format!("nplurals={count}; plural=({});", arithmetic(&forms)),
    }
}

/// CLDR's name for the form that a number takes, as a count or as a place in a series.
pub fn category(code: &str, number: u64, is_ordinal: bool) -> &'static str {
    let language = (&LanguageIdentifier { script: None, ..language_tag::parse(code) }).into();
    let rules = match is_ordinal {
        true => PluralRules::try_new_ordinal(language),
        false => PluralRules::try_new_cardinal(language),
    };
    match rules.map_or(PluralCategory::Other, |rules| rules.category_for(number)) {
        PluralCategory::Zero => "zero",
        PluralCategory::One => "one",
        PluralCategory::Two => "two",
        PluralCategory::Few => "few",
        PluralCategory::Many => "many",
        PluralCategory::Other => "other",
    }
}

/// `forms` has that of each number below 200.
fn arithmetic(forms: &[usize]) -> String {
    let (small, by_two_digits) = forms.split_at(100);
    let by_digit: Vec<_> =
        (0..10).map(|digit| commonest(by_two_digits.iter().skip(digit).step_by(10))).collect();
    let usual = commonest(by_digit.iter());
    let mut text = exceptions("n", small, by_two_digits);
    text += &exceptions("n%100", by_two_digits, &by_digit);
    text += &exceptions("n%10", &by_digit, &[usual]);
    format!("{text}{usual}")
}

fn commonest<'a>(forms: impl Iterator<Item = &'a usize> + Clone) -> usize {
    let count = |form: &&usize| forms.clone().filter(|other| other == form).count();
    forms.clone().max_by_key(count).copied().unwrap_or(0)
}

/// A test and its form for each run of values of `term` that the repeating `pattern` gets wrong.
fn exceptions(term: &str, forms: &[usize], pattern: &[usize]) -> String {
    let (mut text, mut start) = (String::new(), 0);
    for run in forms.chunk_by(|a, b| a == b) {
        let values = start..start + run.len();
        start = values.end;
        let mut wrong = values.filter(|value| pattern[value % pattern.len()] != run[0]);
        match (wrong.next(), wrong.next_back()) {
            (Some(low), Some(high)) => text += &format!("{term}>={low} && {term}<={high}"),
            (Some(value), None) => text += &format!("{term}=={value}"),
            (None, _) => continue,
        }
        text += &format!(" ? {} : ", run[0]);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::plural::PluralRule;

    #[test]
    fn rules_give_the_forms_of_their_languages() {
        let forms = |code| {
            let rule = PluralRule::parse(&of(code)).unwrap();
            [0, 1, 2, 5, 11, 21, 22, 100, 103].map(|count| rule.form(count))
        };
        assert_eq!(forms("ar"), [0, 1, 2, 3, 4, 4, 4, 5, 3]);
        assert_eq!(forms("ru"), [2, 0, 1, 2, 2, 0, 1, 2, 1]);
        assert_eq!(forms("sr@latin"), forms("ru"));
        assert_eq!(forms("pl"), [2, 0, 1, 2, 2, 2, 1, 2, 1]);
        assert_eq!(forms("sl"), [3, 0, 1, 3, 3, 3, 3, 3, 2]);
        assert_eq!(forms("pt_BR"), [0, 0, 1, 1, 1, 1, 1, 1, 1]);
        assert_eq!(forms("zh_TW"), [0; 9]);
        assert_eq!(["pt_PT", "en", "tlh"].map(of), [TWO_FORMS; 3]);
    }

    #[test]
    fn the_arithmetic_of_every_two_letter_language_agrees_with_cldr() {
        let letters = || 'a'..='z';
        for code in letters().flat_map(|a| letters().map(move |b| format!("{a}{b}"))) {
            let rule = PluralRule::parse(&of(&code)).expect(&code);
            let rules =
                PluralRules::try_new_cardinal((&language_tag::parse(&code)).into()).unwrap();
            let mut pairs: Vec<_> =
                (0..1000_u64).map(|count| (rules.category_for(count), rule.form(count))).collect();
            pairs.sort();
            pairs.dedup();
            let is_right = pairs.iter().enumerate().all(|(place, (_, form))| place == *form);
            assert!(is_right || language_tag::in_full(&code).script.is_none(), "{code}: {pairs:?}");
        }
    }
}
