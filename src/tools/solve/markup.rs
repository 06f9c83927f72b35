//! Puts a game's own texts into SVG and HTML.

/// For the inside of an element, where it stays text whatever it has in it.
pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(char::is_control, " ")
}
