//! Colours, as authors write them in files and in scripts.

use serde_json::Value as Json;

/// As 0xRRGGBB, from three or six hex digits with or without `#`, or from three numbers up to 255.
pub fn parse_color(value: &Json) -> Option<u32> {
    if let Some(channels) = value.as_array().filter(|channels| channels.len() == 3) {
        // As decimals, [1.0, 0.0, 0.0] could as well be full red.
        let is_whole = channels.iter().all(Json::is_u64)
            || channels.iter().any(|channel| channel.as_f64() > Some(1.0));
        let byte = |channel: &Json| {
            channel
                .as_f64()
                .filter(|level| is_whole && level.fract() == 0.0 && (0.0..=255.0).contains(level))
        };
        return channels
            .iter()
            .try_fold(0, |color, channel| Some(color << 8 | byte(channel)? as u32));
    }
    let text = value.as_str()?.trim();
    let digits: Vec<u32> = text
        .strip_prefix('#')
        .unwrap_or(text)
        .chars()
        .map(|digit| digit.to_digit(16))
        .collect::<Option<_>>()?;
    match digits.len() {
        3 => Some(digits.iter().fold(0, |color, digit| color << 8 | (digit * 0x11))),
        6 => Some(digits.iter().fold(0, |color, digit| color << 4 | digit)),
        _ => None,
    }
}
