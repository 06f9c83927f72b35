//! Catalogues in every form that gettext accepts.

use std::process::Command;

use crate::kit::{Fixture, footlight, run, said};
use crate::sound::looking;

fn header(charset: &str) -> Vec<u8> {
    format!("msgid \"\"\nmsgstr \"Content-Type: text/plain; charset={charset}\\n\"\n\n").into()
}

fn line_in_french(game: &Fixture) -> String {
    said(&game.state_after("option text_language fr; look gate"))[0].to_owned()
}

#[test]
fn whatever_msgfmt_accepts_is_read_and_kept() {
    let cases: [(&str, &[u8], &str); 12] = [
        ("UTF-8", br#"msgid "Hi." msgstr "\303\251t\xc3\xa9\41""#, "été!"),
        ("UTF-8", b"msgid \"H\" \"i.\"\nmsgstr \"a\" \"b\" # note", "ab"),
        ("UTF-8", b"msgid\n\"Hi.\"\n\nmsgstr\n\t\"a\"\n\n\"b\"", "ab"),
        ("UTF-8", b"msgid \"Hi.\"\nmsgstr \"a\\\nb\"", "ab"),
        ("UTF-8", b"domain \"game\"\nmsgid\"Hi.\"\r\nmsgstr\"a\"\r\n", "a"),
        (
            "UTF-8",
            b"#~ msgid \"x\"\n#~ msgstr\n#~ \"y\"\n#| msgid \"z\"\nmsgid \"Hi.\"\nmsgstr \"a\"",
            "a",
        ),
        ("UTF-8", b"msgid \"Hi.\"\nmsgid_plural \"His.\"\nmsgstr [ 0 ] \"a\"\nmsgstr[1]\"b\"", "a"),
        ("CHARSET", b"msgid \"Hi.\"\nmsgstr \"a\"", "a"),
        ("ISO-8859-15", b"msgid \"Hi.\"\nmsgstr \"\xe9t\\351 \xa4\"", "été €"),
        ("KOI8-R", b"msgid \"Hi.\"\nmsgstr \"\xc4\xc1\"", "да"),
        ("CP1251", b"msgid \"Hi.\"\nmsgstr \"\xe4\xe0\"", "да"),
        // The second byte of this letter is a backslash.
        ("SHIFT_JIS", b"msgid \"Hi.\"\nmsgstr \"\x95\x5c\"", "表"),
    ];
    let game = looking("await player.say('Hi.')");
    let is_accepted = || {
        let file = game.game().join("locale/fr.po");
        run(Command::new("msgfmt").args(["-o", "/dev/null"]).arg(file)).passes();
    };
    for (charset, entries, wanted) in cases {
        game.write("locale/fr.po", [&header(charset), entries, b"\n"].concat());
        is_accepted();
        assert_eq!(line_in_french(&game), wanted);
        run(footlight(["locale"]).arg(game.game()).arg("fr")).passes();
        is_accepted();
        assert!(game.read("locale/fr.po").contains("charset=UTF-8"));
        assert!(game.read("locale/fr.po").contains(&format!("\"{wanted}\"")), "{wanted}");
    }
}

#[test]
fn a_new_catalogue_gets_its_languages_plural_rule() {
    let game = Fixture::scripted("");
    for (code, rule) in
        [("sl", "nplurals=4"), ("lt", "nplurals=3"), ("pt_PT", "n != 1"), ("pt_BR", "n > 1")]
    {
        run(footlight(["locale"]).arg(game.game()).arg(code)).passes();
        assert!(game.read(&format!("locale/{code}.po")).contains(rule), "{code}");
    }
}
