//! A made-up language, longer and accented. Whatever stays plain in it cannot be translated.

use crate::content::language::placeholders;
use crate::formats::po::PoEntry;
use crate::formats::source_text::SourceText;

/// All are in Latin-1 or Latin Extended-A, which most fonts have.
const PLAIN: &str = "aceinouyszgrtdlACEINOUYSZGRTDL";
const ACCENTED: &str = "áçéíñöüýšžĝŕţďĺÁÇÉÍÑÖÜÝŠŽĜŔŢĎĹ";
/// Translations from English run about this much longer, and short texts more.
const GROWTH: f32 = 0.35;

/// The brackets show where a text has been cut, or put together from two.
pub fn of(text: &str) -> String {
    let (names, mut made, mut rest) = (placeholders(text), String::from("["), text);
    let mut owed = 2.0;
    while let Some(letter) = rest.chars().next() {
        let name = rest.strip_prefix('{').and_then(|inner| inner.split_once('}'));
        if let Some((name, after)) = name.filter(|(name, _)| names.contains(name)) {
            made.extend(["{", name, "}"]);
            rest = after;
            continue;
        }
        let accented = PLAIN.find(letter).and_then(|index| ACCENTED.chars().nth(index));
        made.push(accented.unwrap_or(letter));
        owed += GROWTH;
        // Doubled vowels leave it readable.
        if owed >= 1.0 && "aeiou".contains(letter) {
            made.extend(accented);
            owed -= 1.0;
        }
        rest = &rest[letter.len_utf8()..];
    }
    made + &" ~".repeat((owed / 2.0) as usize) + "]"
}

pub fn entries(texts: &[SourceText]) -> Vec<PoEntry> {
    let entry = |text: &SourceText| PoEntry {
        context: text.context.clone(),
        source: text.text.clone(),
        plural: text.plural.clone(),
        texts: [&text.text].into_iter().chain(&text.plural).map(|form| of(form)).collect(),
        ..PoEntry::default()
    };
    texts.iter().map(entry).collect()
}

#[test]
fn it_is_a_third_longer_and_keeps_its_placeholders() {
    for text in ["Give {who} the {count} keys.", "Rhythm myths", "鍵を開ける"] {
        let made = of(text);
        assert_eq!(placeholders(&made), placeholders(text));
        assert!(
            3 * made.chars().count()
                >= 4 * text.replace("{who}", "").replace("{count}", "").chars().count()
        );
    }
    assert_eq!(of("Open"), "[Öpééñ ~]");
}
