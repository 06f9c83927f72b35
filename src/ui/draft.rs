//! A line that is being typed.

use crate::story::typing::LONGEST_TYPED;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Draft {
    pub before: String,
    /// What follows the caret.
    pub after: String,
}

impl Draft {
    pub fn text(&self) -> String {
        self.before.clone() + &self.after
    }

    /// A pasted line break becomes a space.
    pub fn insert(&mut self, text: &str) {
        let room = LONGEST_TYPED.saturating_sub(self.text().chars().count());
        let letters = text.trim_matches(['\r', '\n']).chars().filter(|letter| *letter != '\r');
        self.before.extend(
            letters.map(|letter| if letter.is_control() { ' ' } else { letter }).take(room),
        );
    }

    /// False for a key that does not edit.
    pub fn edit(&mut self, key: &str) -> bool {
        let take_next = |after: &mut String| (!after.is_empty()).then(|| after.remove(0));
        match key {
            "Backspace" => _ = self.before.pop(),
            "Delete" => _ = take_next(&mut self.after),
            "Left" => self.after.insert_str(0, &String::from_iter(self.before.pop())),
            "Right" => self.before.extend(take_next(&mut self.after)),
            "Home" => *self = Self { before: String::new(), after: self.text() },
            "End" => *self = Self { before: self.text(), after: String::new() },
            "Space" => self.insert(" "),
            letter if letter.len() == 1 => self.insert(&letter.to_lowercase()),
            _ => return false,
        }
        true
    }
}
