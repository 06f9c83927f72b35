//! The mouth shapes that Rhubarb Lip Sync writes for a recording, as TSV, JSON or XML.

use crate::content::lips::LipShape;
use crate::content::ticks;

pub const KINDS: [&str; 4] = ["tsv", "txt", "json", "xml"];
const LONGEST: f32 = 3600.0;

/// The tick on which each shape begins, in order.
pub fn parse(kind: &str, text: &str) -> Result<Vec<(u32, Option<LipShape>)>, String> {
    let cues: Vec<(String, String)> = match kind {
        "json" => {
            let file: serde_json::Value =
                serde_json::from_str(text).map_err(|error| error.to_string())?;
            let cues = file["mouthCues"].as_array().ok_or("it has no `mouthCues`")?;
            cues.iter()
                .map(|cue| {
                    (cue["start"].to_string(), cue["value"].as_str().unwrap_or_default().into())
                })
                .collect()
        }
        "xml" => {
            let file = roxmltree::Document::parse(text).map_err(|error| error.to_string())?;
            let cues = file.descendants().filter(|node| node.has_tag_name("mouthCue"));
            cues.map(|cue| {
                (
                    cue.attribute("start").unwrap_or_default().into(),
                    cue.text().unwrap_or_default().into(),
                )
            })
            .collect()
        }
        _ => {
            let rows = text.lines().map(str::trim).filter(|row| !row.is_empty());
            let halves = rows.map(|row| row.split_once(char::is_whitespace).unwrap_or((row, "")));
            halves.map(|(start, shape)| (start.into(), shape.into())).collect()
        }
    };
    let cue = |(start, shape): &(String, String)| {
        let seconds = start.parse().ok().filter(|seconds| (0.0..=LONGEST).contains(seconds));
        let shape = ["A", "B", "C", "D", "E", "F", "G", "H", "X"]
            .iter()
            .position(|letter| *letter == shape.trim());
        let wrong =
            || format!("`{start}` should be seconds, followed by a shape from A to H, or X");
        seconds
            .zip(shape)
            .map(|(seconds, shape)| (ticks(seconds), LipShape::ALL.get(shape).copied()))
            .ok_or_else(wrong)
    };
    let mut cues = cues.iter().map(cue).collect::<Result<Vec<_>, _>>()?;
    cues.sort_by_key(|(tick, _)| *tick);
    if cues.is_empty() { Err("it has no mouth shapes".into()) } else { Ok(cues) }
}

#[test]
fn each_of_the_three_forms_gives_the_same_shapes() {
    let forms = [
        ("tsv", "0.00\tX\r\n0.05\tD\r\n\r\n0.5\tF\r\n"),
        (
            "json",
            r#"{"mouthCues": [{"start": 0.00, "end": 0.05, "value": "X"}, {"start": 0.05, "value": "D"}, {"start": 0.5, "value": "F"}]}"#,
        ),
        (
            "xml",
            r#"<rhubarbResult><mouthCues><mouthCue start="0.00">X</mouthCue><mouthCue start="0.05">D</mouthCue><mouthCue start="0.5">F</mouthCue></mouthCues></rhubarbResult>"#,
        ),
    ];
    for (kind, text) in forms {
        assert_eq!(
            parse(kind, text),
            Ok(vec![(0, None), (3, Some(LipShape::Wide)), (30, Some(LipShape::Puckered))])
        );
    }
    assert!(parse("tsv", "Hello there.").is_err());
}
