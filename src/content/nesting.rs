//! The limit on how deeply the values of any file may nest.

pub const MAX_NESTING: usize = 64;

/// Looks at brackets alone, so that it can go before a parser that has a limit of its own.
pub fn check_json(text: &[u8]) -> Result<(), String> {
    let (mut depth, mut is_quoted, mut bytes) = (0usize, false, text.iter());
    while let Some(byte) = bytes.next() {
        match (byte, is_quoted) {
            (b'"', _) => is_quoted ^= true,
            (b'\\', true) => _ = bytes.next(),
            (b'[' | b'{', false) => depth += 1,
            (b']' | b'}', false) => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_NESTING {
            return Err(format!("its values nest too deeply; the limit is {MAX_NESTING}"));
        }
    }
    Ok(())
}
