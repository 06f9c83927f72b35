//! What the player types. It is only ever text: it is compared and shown, and never read as
//! anything else.

use unicode_normalization::UnicodeNormalization;

use crate::content::language::Translations;

/// In characters.
pub const LONGEST_TYPED: usize = 200;
/// What the solver types where any text will do.
pub const SAMPLE: &str = "Robin";

/// The same, with the mark by which `_typed.py` follows it through the search.
pub fn marked_sample() -> String {
    format!("{SAMPLE}\u{2060}")
}

/// One line, with no spaces round it.
pub fn tidied(typed: &str) -> String {
    let line = typed.chars().map(|letter| if letter.is_control() { ' ' } else { letter });
    line.take(LONGEST_TYPED).collect::<String>().trim().to_owned()
}

/// Without case, or the marks that a writer of Latin, Greek, Cyrillic, Hebrew or Arabic may leave
/// out. In other scripts a mark makes another word.
fn folded(text: &str) -> String {
    let is_accent = |letter: &char| matches!(letter, '\u{300}'..='\u{36f}' | '\u{591}'..='\u{5c7}' | '\u{64b}'..='\u{65f}');
    let plain: String = text.trim().nfkd().filter(|letter| !is_accent(letter)).collect();
    plain.to_uppercase().to_lowercase().replace('’', "'")
}

/// The place of the answer that was typed, as it is written or as it is translated.
pub fn find_answer<'a>(
    typed: &str,
    answers: impl Iterator<Item = &'a String> + Clone,
    words: &Translations,
) -> Option<usize> {
    let wanted = folded(typed);
    let is_alike = |answer: &String| {
        [answer, &words.of(None, answer)].iter().any(|text| folded(text) == wanted)
    };
    answers
        .clone()
        .position(|answer| answer.trim() == typed)
        .or_else(|| answers.clone().position(is_alike))
}

#[test]
fn case_accents_and_outer_spaces_do_not_count() {
    let answers = ["Épée", "Straße", "かき", "epee"].map(String::from);
    let find = |typed| find_answer(&tidied(typed), answers.iter(), &Translations::default());
    let typed = ["  e\u{301}PE\u{301}E\n", "STRASSE", "epee", "かぎ", "ｅｐｅｅ", ""];
    assert_eq!(typed.map(find), [Some(0), Some(1), Some(3), None, Some(0), None]);
}
