//! Every parser that is written here, behind one door, for property tests and for `make fuzz`. Each
//! takes any bytes and must not panic.

use crate::content::plural::PluralRule;
use crate::formats::{self, boundary, captions, obj, ogre, po};
use crate::save::Save;
use crate::ui::options::Options;

/// A name, a valid input to start from, and the parser.
pub type FuzzTarget = (&'static str, fn() -> Vec<u8>, fn(&[u8]));

pub const TARGETS: [FuzzTarget; 7] = [
    ("catalogue", || CATALOGUE.into(), catalogue),
    (
        "captions",
        || "WEBVTT\n\n1\n00:01.5 --> 00:00:02,000 line:0\n{\\an8}<i>A</i> &amp; b\n".into(),
        |bytes| drop(captions::parse(&text(bytes), |_, _| {})),
    ),
    (
        "obj",
        || "v 0 0 0\nv 4 0 0\nv 4 0 4\nv 2 0 1\nv 0 1 4\nf 1/1 2 3 \\\n4 -1\nl 1 2 3 1\n".into(),
        |bytes| walk_on(obj::parse(&text(bytes))),
    ),
    ("ogre", ogre_square, |bytes| {
        walk_on(if bytes.starts_with(b"<") {
            ogre::parse_xml(&text(bytes))
        } else {
            ogre::parse_binary(bytes)
        })
    }),
    (
        "gltf",
        || include_bytes!("../../tests/games/tour/figure.gltf").to_vec(),
        formats::read_gltf_bytes,
    ),
    (
        "playtest",
        || {
            "use \"a b\" with c & # d\nclick 1 2\nwait 0.5\noption keys \"{}\"\nexpect at a b\nstick 1 0".into()
        },
        |bytes| drop(crate::playtest::script::parse("", &text(bytes))),
    ),
    ("stored", || include_bytes!("../../tests/saves/format-1.json").to_vec(), stored),
];

const CATALOGUE: &str = "msgid \"\"\nmsgstr \"Plural-Forms: nplurals=3; plural=n%10==1 && !(n>4) ? 0 : n/2;\\n\"\n\n#, fuzzy\n#| msgid \"b\"\n\
    msgctxt \"c\"\nmsgid \"{a}\\u00e9\"\nmsgid_plural \"d\"\nmsgstr[0] \"e\"\n\"f\"\n\n#~ msgid \"g\"\n#~ msgstr \"h\"\n";

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// What is read is also written back whole.
fn catalogue(bytes: &[u8]) {
    let Ok(catalogue) = po::parse(bytes) else { return };
    for rule in
        catalogue.entries.iter().filter_map(|entry| PluralRule::parse(entry.field("Plural-Forms")?))
    {
        // No arithmetic in a rule may overflow or divide by zero, whatever the count.
        for count in [0, 1, 21, u64::MAX] {
            rule.form(count);
        }
    }
    // `write` gives UTF-8, and leaves it to its caller to have the header say so.
    if po::charset_label(bytes).is_some_and(|label| label != "UTF-8") {
        return;
    }
    let texts = |catalogue: po::Catalogue| {
        let entries = catalogue.entries.into_iter();
        let texts: Vec<_> =
            entries.map(|entry| (entry.context, entry.source, entry.plural, entry.texts)).collect();
        (texts, catalogue.closing_comments)
    };
    assert_eq!(po::parse(po::write(&catalogue).as_bytes()).map(texts), Ok(texts(catalogue)));
}

fn walk_on(shape: Result<formats::mesh::IndexedMesh, String>) {
    if let Ok(set) = shape.and_then(|shape| boundary::of_shape(&shape)) {
        set.terrain(|_| true, |_| true, |_| true, 0.25)
            .connects(glam::Vec3::ZERO, glam::Vec3::splat(3.0));
    }
}

fn stored(bytes: &[u8]) {
    Options::from_text(&text(bytes));
    if let Ok(save) = Save::from_text(&text(bytes)) {
        save.to_text();
    }
}

fn ogre_square() -> Vec<u8> {
    let words =
        |words: &[u16]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let corners = [0.0f32, 0.0, 0.0, 4.0, 0.0, 0.0, 0.0, 0.0, 4.0, 4.0, 0.0, 4.0]
        .map(f32::to_le_bytes)
        .concat();
    let geometry = words(&[
        0x5000, 0, 0, 4, 0, 0x5100, 0, 0, 0x5110, 16, 0, 0, 2, 1, 0, 0, 0x5200, 0, 0, 0, 12,
        0x5210, 54, 0,
    ]);
    let head: [&[u8]; 2] =
        [b"\0\x10[MeshSerializer_v1.8]\n\0\x30\0\0\0\0\0", b"\0\x40\0\0\0\0m\n\x01\x04\0\0\0\0"];
    [head[0], &geometry, &corners, head[1], &words(&[0, 1, 2, 3, 0x4010, 8, 0, 5])].concat()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::Index;
    use proptest::test_runner::{Config, RngSeed, TestRunner};

    use super::*;

    #[test]
    fn the_seeds_are_valid() {
        assert_eq!(po::parse(CATALOGUE.as_bytes()).map(|catalogue| catalogue.entries.len()), Ok(3));
        assert_eq!(
            ogre::parse_binary(&ogre_square()).map(|shape| shape.triangles),
            Ok(vec![[0, 1, 2], [2, 1, 3]])
        );
    }

    #[test]
    fn no_parser_panics_on_a_damaged_file() {
        let pieces = prop_oneof![
            prop::collection::vec(any::<u8>(), 0..3),
            "[-0-9e.\"\\\\\n<>{}é ]{0,4}".prop_map(String::into_bytes)
        ];
        for (name, seed, parse) in TARGETS {
            let config = Config {
                cases: 400,
                rng_seed: RngSeed::Fixed(1),
                failure_persistence: None,
                ..Config::default()
            };
            let outcome = TestRunner::new(config).run(
                &prop::collection::vec((any::<Index>(), 0..4usize, &pieces), 0..4),
                |edits| {
                    let mut bytes = seed();
                    for (at, length, piece) in edits {
                        let at = at.index(bytes.len());
                        bytes.splice(at..bytes.len().min(at + length), piece);
                    }
                    parse(&bytes);
                    Ok(())
                },
            );
            assert!(outcome.is_ok(), "{name}: {outcome:?}");
        }
    }
}
