//! Subtitles for films, from SRT and WebVTT. The two differ so little that one reader does for
//! both, and it goes on past a bad cue, which the crates for them do not.

use std::collections::BTreeMap;

use super::document::Reader;
use crate::content::language::{Caption, Translations};
use crate::content::problem::Problem;

/// The path of a file of subtitles, less its extension.
pub fn stem(file: &str) -> Option<&str> {
    file.rsplit_once('.')
        .filter(|(_, kind)| ["srt", "vtt"].contains(&kind.to_lowercase().as_str()))
        .map(|(stem, _)| stem)
}

/// By the film's path less its extension. `door.fr.srt` is used as it is; `door.srt` goes through
/// the catalogue.
pub fn read(reader: &Reader, translations: &Translations) -> BTreeMap<String, Vec<Caption>> {
    let (mut films, suffix) = (BTreeMap::new(), format!(".{}", translations.language));
    for (file, stem) in reader.files.iter().filter_map(|file| Some((file, stem(file)?))) {
        let text = reader.text(file).map_err(|cause| reader.warn(Problem::in_file(file, cause)));
        let mut captions = parse(&text.unwrap_or_default(), |line, message| {
            reader.warn(Problem::at(file, line, message))
        });
        if let Some(film) = stem.strip_suffix(&suffix) {
            films.insert(film.to_owned(), captions);
        } else {
            for caption in captions.iter_mut() {
                caption.text = translations.of(None, &caption.text);
            }
            films.entry(stem.to_owned()).or_insert(captions);
        }
    }
    films
}

pub fn parse(text: &str, mut warn: impl FnMut(u32, &str)) -> Vec<Caption> {
    let lines: Vec<_> = (1..).zip(text.lines().map(str::trim)).collect();
    let mut captions = Vec::new();
    for block in lines.split(|(_, line)| line.is_empty()).filter(|block| !block.is_empty()) {
        let timings: Vec<_> =
            (0..block.len()).filter(|&index| block[index].1.contains("-->")).collect();
        if timings.is_empty()
            && !["WEBVTT", "NOTE", "STYLE", "REGION"]
                .iter()
                .any(|word| block[0].1.starts_with(word))
        {
            warn(
                block[0].0,
                "this text has no times, so it is not shown; put `00:00:01,000 --> 00:00:03,000` above it",
            );
        }
        for (place, &first) in timings.iter().enumerate() {
            // Where the blank line between two cues is missing, the second one's number is no part
            // of the first.
            let is_number = |index: usize| index > first && block[index].1.parse::<u32>().is_ok();
            let end = timings
                .get(place + 1)
                .map_or(block.len(), |&next| next - usize::from(is_number(next - 1)));
            let (line, timing) = block[first];
            let times = timing.split_once("-->").and_then(|(from, to)| {
                Some(seconds(from)?..seconds(to.split_whitespace().next()?)?)
            });
            let text = block[first + 1..end]
                .iter()
                .map(|(_, row)| plain(row))
                .collect::<Vec<_>>()
                .join("\n");
            match times.filter(|span| span.start <= span.end) {
                Some(span) => {
                    captions.extend((!text.is_empty()).then_some(Caption { span, text, line }))
                }
                None => warn(
                    line,
                    "these times cannot be read, so the text is not shown; write `00:00:01,000 --> 00:00:03,000`",
                ),
            }
        }
    }
    captions
}

fn seconds(time: &str) -> Option<f64> {
    let parts: Vec<f64> = time
        .trim()
        .replace(',', ".")
        .split(':')
        .map(|part| part.parse().ok())
        .collect::<Option<_>>()?;
    let is_time =
        (2..=3).contains(&parts.len()) && parts.iter().all(|part| (0.0..1e6).contains(part));
    is_time.then(|| parts.iter().fold(0.0, |sum, part| sum * 60.0 + part))
}

/// Without the two formats' own tags. Anything else between angle brackets is text.
fn plain(row: &str) -> String {
    let is_tag = |inside: &str| {
        let name = inside
            .trim_start_matches('/')
            .split([' ', '.'])
            .next()
            .unwrap_or_default()
            .to_lowercase();
        ["b", "c", "font", "i", "lang", "rt", "ruby", "u", "v"].contains(&name.as_str())
            || seconds(inside).is_some()
    };
    let row = row
        .strip_prefix("{\\an")
        .and_then(|rest| rest.split_once('}'))
        .map_or(row, |(_, rest)| rest);
    let mut pieces = row.split('<');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('>').filter(|(inside, _)| is_tag(inside)) {
            Some((_, rest)) => text += rest,
            None => text.extend(["<", piece]),
        }
    }
    let entities = [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&nbsp;", "\u{a0}"),
        ("&lrm;", "\u{200e}"),
        ("&rlm;", "\u{200f}"),
        ("&amp;", "&"),
    ];
    entities.iter().fold(text, |text, (entity, letter)| text.replace(entity, letter))
}

#[test]
fn both_formats_give_their_text_and_times() {
    let srt = "1\n00:00:01,500 --> 00:01:02,000\n<i>Two</i>\nrows <3\n2\n01:00:00,000 --> 01:00:01,000\n{\\an8}<x>\n\n3\nsoon --> later\nLost";
    let vtt = "WEBVTT\n\nNOTE no\n\nname\n00:01.500 --> 01:02.000 line:0\n<v Ann>Two</v>\nrows &lt;3\n\n01:00:00.000 --> 01:00:01.000\n<x>";
    let mut warned = Vec::new();
    for text in [srt, vtt] {
        let captions: Vec<_> = parse(text, |line, _| warned.push(line))
            .into_iter()
            .map(|caption| (caption.span, caption.text))
            .collect();
        assert_eq!(captions, [(1.5..62.0, "Two\nrows <3".into()), (3600.0..3601.0, "<x>".into())]);
    }
    assert_eq!(warned, [10]);
}
