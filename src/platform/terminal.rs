//! All that is printed passes through here. A message may quote a save, a playtest or a catalogue
//! that a stranger sent, and a terminal would obey the control characters in it.

use std::fmt::Display;
#[cfg(not(web))]
use std::io::Write;

/// Prints a result on standard output. A reader that has gone away, as `head` does, is no error.
#[cfg(not(web))]
pub fn say(result: impl Display) {
    writeln!(std::io::stdout(), "{}", printable(&result.to_string())).ok();
}

/// Prints a line on standard error.
pub fn log(message: impl Display) {
    let line = printable(&message.to_string());
    tracing::info!("{line}");
    #[cfg(web)]
    web_sys::console::log_1(&line.into());
    #[cfg(not(web))]
    writeln!(std::io::stderr(), "{line}").ok();
}

/// Prints what a script has written, which need not be whole lines.
#[cfg(not(web))]
pub fn pass_on(text: &str) {
    write!(std::io::stderr(), "{}", printable(text)).ok();
}

pub fn error(message: impl Display) {
    log(format_args!("error: {message}"));
}

pub fn warning(message: impl Display) {
    log(format_args!("warning: {message}"));
}

pub fn note(message: impl Display) {
    log(format_args!("note: {message}"));
}

/// Spells out each control character as JSON does, so that a result which is JSON still means the
/// same.
fn printable(text: &str) -> String {
    let mut printable = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_control() && letter != '\n' && letter != '\t' {
            printable += &format!("\\u{:04x}", u32::from(letter));
        } else {
            printable.push(letter);
        }
    }
    printable
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_control_characters_are_spelt_out() {
        assert_eq!(
            printable("é\n\t\u{1b}[2J\r\u{7f}\u{9b}"),
            "é\n\t\\u001b[2J\\u000d\\u007f\\u009b"
        );
    }
}
