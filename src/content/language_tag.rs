//! What a language's code says, by the data of the Unicode CLDR. A code may be written as gettext
//! has it, such as `sr_RS@latin`, or as a browser does, such as `sr-Latn-RS`.

use icu_locale::subtags::script;
use icu_locale::{
    DataLocale, LanguageIdentifier, Locale, LocaleCanonicalizer, LocaleDirectionality,
    LocaleExpander, LocaleFallbacker,
};

/// CLDR has these too, but only among megabytes of other names.
const OWN_NAMES: [(&str, &str); 48] = [
    ("af", "Afrikaans"),
    ("ar", "العربية"),
    ("be", "Беларуская"),
    ("bg", "Български"),
    ("bn", "বাংলা"),
    ("ca", "Català"),
    ("cs", "Čeština"),
    ("cy", "Cymraeg"),
    ("da", "Dansk"),
    ("de", "Deutsch"),
    ("el", "Ελληνικά"),
    ("en", "English"),
    ("eo", "Esperanto"),
    ("es", "Español"),
    ("et", "Eesti"),
    ("eu", "Euskara"),
    ("fa", "فارسی"),
    ("fi", "Suomi"),
    ("fr", "Français"),
    ("ga", "Gaeilge"),
    ("gl", "Galego"),
    ("he", "עברית"),
    ("hi", "हिन्दी"),
    ("hr", "Hrvatski"),
    ("hu", "Magyar"),
    ("id", "Bahasa Indonesia"),
    ("is", "Íslenska"),
    ("it", "Italiano"),
    ("ja", "日本語"),
    ("ko", "한국어"),
    ("lt", "Lietuvių"),
    ("lv", "Latviešu"),
    ("ms", "Bahasa Melayu"),
    ("nb", "Norsk"),
    ("nl", "Nederlands"),
    ("pl", "Polski"),
    ("pt", "Português"),
    ("ro", "Română"),
    ("ru", "Русский"),
    ("sk", "Slovenčina"),
    ("sl", "Slovenščina"),
    ("sr", "Српски"),
    ("sv", "Svenska"),
    ("th", "ไทย"),
    ("tr", "Türkçe"),
    ("uk", "Українська"),
    ("vi", "Tiếng Việt"),
    ("zh", "中文"),
];

/// `pt` of `pt_BR`.
pub fn base_code(code: &str) -> &str {
    code.split(['_', '-', '.', '@']).next().unwrap_or(code)
}

pub fn own_name(code: &str) -> String {
    match OWN_NAMES.iter().find(|(known, _)| *known == base_code(code)) {
        Some(&(known, name)) if known == code => name.to_owned(),
        Some((known, name)) => format!("{name} ({})", &code[known.len() + 1..]),
        None => code.to_owned(),
    }
}

/// A code with a part that is no script or region, such as `en_pirate2`, gives only its language.
pub fn parse(code: &str) -> LanguageIdentifier {
    let tag = code.split(['.', '@']).next().unwrap_or(code).replace('_', "-");
    let parsed = Locale::try_from_str(&tag).or_else(|_| Locale::try_from_str(base_code(code)));
    let mut locale = parsed.unwrap_or(Locale::UNKNOWN);
    match code.rsplit_once('@').map(|(_, modifier)| modifier) {
        Some("latin") => locale.id.script = Some(script!("Latn")),
        Some("cyrillic") => locale.id.script = Some(script!("Cyrl")),
        _ => {}
    }
    LocaleCanonicalizer::new_common().canonicalize(&mut locale);
    locale.id
}

/// With the script and the region that are likeliest, where the code names none.
pub fn in_full(code: &str) -> LanguageIdentifier {
    let mut language = parse(code);
    if !language.language.is_unknown() {
        LocaleExpander::new_common().maximize(&mut language);
    }
    language
}

pub fn is_right_to_left(code: &str) -> bool {
    LocaleDirectionality::new_common().is_right_to_left(&parse(code))
}

/// Whether a text has letters of a script that runs from right to left.
pub fn has_right_to_left(text: &str) -> bool {
    text.contains(|letter| ('\u{590}'..='\u{8ff}').contains(&letter))
}

/// A language and the ever wider ones that it belongs to, such as `es-MX`, `es-419` and `es`.
fn lineage(code: &str) -> Vec<DataLocale> {
    let fallbacker = LocaleFallbacker::new().for_config(Default::default());
    let (mut wider, mut lineage) = (fallbacker.fallback_for(parse(code).into()), Vec::new());
    while !wider.get().is_unknown() {
        lineage.push(*wider.get());
        wider.step();
    }
    lineage
}

/// The offered language that suits a player best. `wanted` has their favourite first. Their own
/// language in another script comes only after all the others that they read.
pub fn best_match<'a>(wanted: &[String], offered: &'a [String]) -> Option<&'a String> {
    let nearest = |wanted: &String| {
        let (full, line) = (in_full(wanted), lineage(wanted));
        let closeness = |code: &&String| {
            let theirs = lineage(code);
            let shared = line.iter().position(|wider| theirs.contains(wider))?;
            Some((in_full(code).region != full.region, shared, theirs.len()))
        };
        let near = offered.iter().filter_map(|code| Some((closeness(&code)?, code)));
        near.min_by_key(|(closeness, _)| *closeness).map(|(_, code)| code)
    };
    let in_any_script = |wanted: &String| {
        let language = Some(parse(wanted).language).filter(|language| !language.is_unknown())?;
        offered.iter().find(|code| parse(code).language == language)
    };
    wanted.iter().find_map(nearest).or_else(|| wanted.iter().find_map(in_any_script))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_player_gets_the_nearest_script_and_region() {
        let list = |codes: &str| codes.split(' ').map(str::to_owned).collect::<Vec<_>>();
        let offered = list("en zh_CN zh_TW pt_PT pt_BR es es_MX sr sr@latin nb he ru");
        for (wanted, best) in [
            ("zh-Hant-HK", "zh_TW"),
            ("zh_HK.UTF-8", "zh_TW"),
            ("zh-SG", "zh_CN"),
            ("zh", "zh_CN"),
            ("pt", "pt_BR"),
            ("pt-AO", "pt_PT"),
            ("es-AR", "es_MX"),
            ("es-ES", "es"),
            ("sr-Latn-RS", "sr@latin"),
            ("sr-ME", "sr@latin"),
            ("sr-RS", "sr"),
            ("no", "nb"),
            ("iw-IL", "he"),
            ("fi-FI ru-RU en-US", "ru"),
        ] {
            assert_eq!(best_match(&list(wanted), &offered).unwrap(), best, "{wanted}");
        }
        assert_eq!(best_match(&list("fi C *"), &offered), None);
        assert_eq!(best_match(&list("zh-TW en-GB"), &list("zh en")).unwrap(), "en");
        assert_eq!(best_match(&list("zh-TW"), &list("en zh")).unwrap(), "zh");
    }

    #[test]
    fn the_script_decides_the_direction() {
        let codes = ["ar_EG", "ckb", "ug", "pa_PK", "az-Arab", "pa", "ku", "en_pirate"];
        assert_eq!(
            codes.map(is_right_to_left),
            [true, true, true, true, true, false, false, false]
        );
    }
}
