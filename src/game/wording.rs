//! Words a move as the line of a playtest that makes it.

use super::{Gait, Game, PlayerMove};
use crate::story::lines::{self, word};

impl Game {
    /// The move must be one that could be made now.
    pub fn line_for(&self, player_move: &PlayerMove) -> String {
        let paced =
            |line: String, gait| if gait == Gait::Run { format!("run {line}") } else { line };
        match player_move {
            PlayerMove::Act(action, gait) => {
                let is_ambiguous =
                    self.target_named(action.target.name()).as_ref() != Ok(&action.target);
                paced(lines::action(&self.project().registry, action, is_ambiguous), *gait)
            }
            PlayerMove::Walk(point, height, gait) => {
                let height = height.map_or(String::new(), |height| format!(" {height}"));
                paced(format!("walk {}{height} {}", point.x, point.y), *gait)
            }
            PlayerMove::Step(way) => format!("step {} {}", way.x, way.y),
            &PlayerMove::Choose(index) => {
                let id = &self.menu()[index].id;
                let is_first =
                    self.menu().iter().position(|choice| choice.id == *id) == Some(index);
                format!("choose {}", if is_first { word(id) } else { (index + 1).to_string() })
            }
            PlayerMove::Press { screen, id, entry } => {
                lines::press(&self.project().registry, screen, id, entry)
            }
            PlayerMove::Type(text) => lines::typing(text),
            PlayerMove::SkipLine => "skip-line".into(),
            PlayerMove::SkipAll => "skip".into(),
            PlayerMove::Back => "back".into(),
            PlayerMove::Rewind => "rewind".into(),
            PlayerMove::EndFilm => "end-film".into(),
        }
    }
}
