//! Which frames of an M4A file are the sound. Symphonia reads neither of the two ways to say so.

use std::ops::Range;

/// Frames. An edit that starts later than this is no encoder's delay.
const LONGEST_DELAY: u64 = 1 << 16;

/// The contents of each box of a kind that lies directly in some bytes.
fn boxes<'a>(mut bytes: &'a [u8], kind: &str) -> impl Iterator<Item = &'a [u8]> {
    let all = std::iter::from_fn(move || {
        let (start, size) = match number(bytes, 0, 4)? {
            0 => (8, bytes.len() as u64),
            1 => (16, number(bytes, 8, 8)?),
            size => (8, size),
        };
        let (whole, rest) = bytes.split_at_checked(size.try_into().ok()?)?;
        bytes = rest;
        Some((whole.get(4..8)?, whole.get(start..)?))
    });
    all.filter(move |(name, _)| *name == kind.as_bytes()).map(|(_, contents)| contents)
}

fn find<'a>(bytes: &'a [u8], path: &str) -> Option<&'a [u8]> {
    path.split('/').try_fold(bytes, |bytes, kind| boxes(bytes, kind).next())
}

fn number(bytes: &[u8], at: usize, width: usize) -> Option<u64> {
    Some(bytes.get(at..at + width)?.iter().fold(0, |high, &byte| high << 8 | u64::from(byte)))
}

/// How many bytes a time has, by a box's version.
fn time_width(contents: &[u8]) -> usize {
    if contents.first() == Some(&1) { 8 } else { 4 }
}

/// Of a movie or its media: the ticks in a second, and in the whole.
fn clock(header: &[u8]) -> Option<(f64, f64)> {
    let width = time_width(header);
    let [scale, length] =
        [(4, 4), (8, width)].map(|(at, size)| number(header, at + 2 * width, size));
    Some((scale? as f64, length? as f64))
}

/// Apple's encoders write the delay, the padding and the length in a tag.
fn from_tag(movie: &[u8]) -> Option<Range<u64>> {
    let tags = find(find(movie, "udta/meta")?.get(4..)?, "ilst")?;
    let is_wanted = |tag: &&[u8]| find(tag, "name").is_some_and(|name| name.ends_with(b"iTunSMPB"));
    let text = find(boxes(tags, "----").find(is_wanted)?, "data")?.get(8..)?;
    let fields: Vec<_> = str::from_utf8(text).ok()?.split_whitespace().collect();
    let [delay, length] = [1, 3].map(|field| u64::from_str_radix(fields.get(field)?, 16).ok());
    Some(delay?..delay?.checked_add(length?)?)
}

fn from_edit_list(movie: &[u8], rate: f64) -> Option<Range<u64>> {
    let is_sound = |track: &&[u8]| {
        find(track, "mdia/hdlr").is_some_and(|handler| handler.get(8..12) == Some(b"soun"))
    };
    let track = boxes(movie, "trak").find(is_sound)?;
    let edits = find(track, "edts/elst").filter(|edits| number(edits, 4, 4) == Some(1))?;
    let width = time_width(edits);
    let (length, start) =
        (number(edits, 8, width)? as f64, number(edits, 8 + width, width)? as f64);
    let (movie_scale, _) = clock(find(movie, "mvhd")?)?;
    let (media_scale, media_length) = clock(find(track, "mdia/mdhd")?)?;

    // The edit's length may be rounded to a millisecond. The media's is exact, but may have the
    // padding in it.
    let (start, media_end) = (start / media_scale, media_length / media_scale);
    let edit_end = start + length / movie_scale;
    let end = if edit_end + 1.0 / movie_scale < media_end { edit_end } else { media_end };
    Some((start * rate).round() as u64..(end * rate).round() as u64)
}

/// None if the file does not say.
pub fn played_frames(file: &[u8], rate: u32) -> Option<Range<usize>> {
    let movie = find(file, "moov")?;
    let frames = from_tag(movie).or_else(|| from_edit_list(movie, rate.into()))?;
    let is_sound = frames.start <= LONGEST_DELAY && !frames.is_empty();
    is_sound.then(|| frames.start as usize..frames.end.try_into().unwrap_or(usize::MAX))
}
