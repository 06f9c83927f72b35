//! The words, quoted texts and comments of a PO file, in the character set that its header names.

use encoding_rs::{Encoding, UTF_8};

use crate::formats::source::decode_text;

pub const BAD_QUOTES: &str =
    "this needs one text in double quotes, with `\\` before any quote or backslash inside";
const ESCAPES: [(char, char); 9] = [
    ('n', '\n'),
    ('t', '\t'),
    ('r', '\r'),
    ('"', '"'),
    ('\\', '\\'),
    ('a', '\x07'),
    ('b', '\x08'),
    ('f', '\x0c'),
    ('v', '\x0b'),
];

pub enum Token {
    /// With the number of a plural form, as in `msgstr[1]`, and whether its line is obsolete.
    Keyword(String, bool),
    Text(String),
    /// From its `#` on.
    Comment(String),
}

/// As the header has it.
pub fn charset_label(file: &[u8]) -> Option<String> {
    let is_comment = |line: &&[u8]| line.trim_ascii_start().starts_with(b"#");
    let mut lines = file.split(|&byte| byte == b'\n').filter(|line| !is_comment(line));
    let line = lines.find_map(|line| {
        Some(String::from_utf8_lossy(line)).filter(|line| line.contains("charset="))
    })?;
    let label = line.split_once("charset=")?.1;
    Some(label.chars().take_while(|&c| c.is_ascii_alphanumeric() || "-_".contains(c)).collect())
}

/// The text, and the encoding that its escaped bytes are in.
fn decode(file: &[u8]) -> Result<(String, &'static Encoding), (u32, String)> {
    let label = charset_label(file).unwrap_or_default().to_uppercase();
    // These are gettext's names for what the web calls otherwise.
    let label = match label.as_str() {
        "CP932" => "Shift_JIS",
        "CP949" => "EUC-KR",
        "CP950" => "Big5",
        "CP874" => "windows-874",
        "ASCII" | "US-ASCII" => "UTF-8",
        label => label,
    };
    let encoding = Encoding::for_label(label.as_bytes()).map_or(UTF_8, Encoding::output_encoding);
    // An editor that saves a file as UTF-8 leaves its header as it was, and text in an older
    // encoding is hardly ever valid UTF-8 by chance.
    let is_utf8 = encoding == UTF_8 || str::from_utf8(file).is_ok();
    let bytes = match encoding.decode_without_bom_handling_and_without_replacement(file) {
        _ if is_utf8 => file.to_vec(),
        Some(text) => text.into_owned().into_bytes(),
        None => return Err((1, format!("this is not {label} text; save the file as UTF-8"))),
    };
    Ok((decode_text(bytes).map_err(|cause| (1, cause))?, encoding))
}

/// Each token has its line.
pub fn read(file: &[u8]) -> Result<Vec<(u32, Token)>, (u32, String)> {
    let (text, encoding) = decode(file)?;
    let (mut tokens, mut lines) = (Vec::new(), (1..).zip(text.lines()));
    while let Some((number, first)) = lines.next() {
        // A backslash at the end of a line joins the next to it.
        let mut whole = first.to_owned();
        while (whole.len() - whole.trim_end_matches('\\').len()) % 2 == 1
            && !first.starts_with('#')
            && let Some((_, next)) = lines.next()
        {
            whole.pop();
            whole += next;
        }
        let is_entry = |line: &&str| {
            line.starts_with('"')
                || line.starts_with("msg") && (line.contains('"') || !line.contains(' '))
        };
        let obsolete = whole.trim().strip_prefix("#~").map(str::trim_start).filter(is_entry);
        let mut rest = obsolete.unwrap_or(whole.trim());
        while !rest.is_empty() {
            let token = if rest.starts_with('#') {
                Token::Comment(std::mem::take(&mut rest).to_owned())
            } else if let Some(quoted) = rest.strip_prefix('"') {
                rest = quoted;
                // More words on the line are the sign of a quote that lacks its backslash.
                let may_follow = |rest: &str| {
                    rest.is_empty() || ["\"", "#", "msg"].iter().any(|next| rest.starts_with(next))
                };
                let text = unquote(&mut rest, encoding).filter(|_| may_follow(rest.trim_start()));
                Token::Text(text.ok_or((number, BAD_QUOTES.to_owned()))?)
            } else {
                let word;
                (word, rest) = rest.split_at(rest.find(['"', '#']).unwrap_or(rest.len()));
                Token::Keyword(word.split_whitespace().collect(), obsolete.is_some())
            };
            tokens.push((number, token));
            rest = rest.trim_start();
        }
    }
    Ok(tokens)
}

/// Takes an octal or hexadecimal escape from the start of `rest`.
fn take_byte(rest: &mut &str) -> Option<u8> {
    let escape = rest.strip_prefix('\\')?;
    let (digits, radix, most) = match escape.strip_prefix('x') {
        Some(digits) => (digits, 16, usize::MAX),
        None => (escape, 8, 3),
    };
    let values: Vec<_> =
        digits.chars().take(most).map_while(|digit| digit.to_digit(radix)).collect();
    let byte = values.iter().copied().reduce(|high, digit| (high * radix + digit) & 0xff)?;
    *rest = &digits[values.len()..];
    Some(byte as u8)
}

/// Takes a text and its closing quote from the start of `rest`.
fn unquote(rest: &mut &str, encoding: &'static Encoding) -> Option<String> {
    let mut text = String::new();
    loop {
        let bytes: Vec<_> = std::iter::from_fn(|| take_byte(rest)).collect();
        text += &encoding.decode_without_bom_handling_and_without_replacement(&bytes)?;
        let mut letters = rest.chars();
        match letters.next()? {
            '"' => {
                *rest = letters.as_str();
                return Some(text);
            }
            '\\' => match letters.next()? {
                plain @ ('\'' | '?' | '/') => text.push(plain),
                // No part of gettext's own, but what a catalogue made by way of JSON has.
                'u' => {
                    let decode = |length: usize| {
                        let json = format!("\"{}\"", rest.get(..length)?);
                        Some((serde_json::from_str::<String>(&json).ok()?, length))
                    };
                    let (decoded, length) = decode(6).or_else(|| decode(12))?;
                    text += &decoded;
                    letters = rest[length..].chars();
                }
                name => text.push(ESCAPES.iter().find(|escape| escape.0 == name)?.1),
            },
            letter => text.push(letter),
        }
        *rest = letters.as_str();
    }
}

#[cfg(feature = "tools")]
pub fn quote(text: &str) -> String {
    let escape = |letter| {
        ESCAPES
            .iter()
            .find(|escape| escape.1 == letter)
            .map_or([None, Some(letter)], |escape| [Some('\\'), Some(escape.0)])
    };
    format!("\"{}\"", text.chars().flat_map(escape).flatten().collect::<String>())
}
