//! The engine's own texts, with translations into a few languages so that no author has to make
//! them.

/// A heading of language codes, then a row for each text.
const TABLE: &str = include_str!("menus.tsv");

pub fn sources() -> impl Iterator<Item = &'static str> {
    TABLE.lines().skip(1).filter_map(|row| row.split('\t').next())
}

/// All the texts in a language, if the engine has it. Its code names no country.
pub fn column(language: &str) -> impl Iterator<Item = &'static str> {
    let index = TABLE
        .lines()
        .next()
        .and_then(|heading| heading.split('\t').position(|code| code == language));
    TABLE.lines().skip(1).filter_map(move |row| row.split('\t').nth(index?))
}

pub fn built_in(language: &str, source: &str) -> Option<&'static str> {
    column(language).nth(sources().position(|known| known == source)?)
}

#[test]
fn every_text_is_in_every_language_with_its_placeholders() {
    for row in TABLE.lines().skip(1) {
        let texts: Vec<_> = row.split('\t').collect();
        assert_eq!(texts.len(), 5, "{row}");
        assert!(
            texts.iter().all(|text| super::language::check_placeholders(&texts[..1], text).is_ok()),
            "{row}"
        );
    }
}
