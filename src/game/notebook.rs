//! The notebook of the cutscene that is playing, as leaves to draw.

use glam::Vec2;

use crate::frame::{Leaf, PageView, tint_of};
use crate::geometry::book::{self, leaves};
use crate::stage::cutscene::Playing;
use crate::ui::Ui;

/// The leaves, and how dark the scene is behind them.
pub fn view(playing: &Playing, ui: &mut Ui, screen: Vec2) -> Option<(Vec<Leaf>, f32)> {
    let (book, mut leafing) = (playing.script.book.as_ref()?, playing.leafing()?);
    if ui.options.reduced_motion {
        (leafing.open, leafing.turn) = (1.0, 1.0);
    }
    // Turning back is turning on, run backwards.
    let (earlier, later, turn) = match leafing.turn {
        turn if turn == 1.0 || leafing.from == leafing.to => (leafing.to, leafing.to, None),
        turn if leafing.from < leafing.to => (leafing.from, leafing.to, Some(turn)),
        turn => (leafing.to, leafing.from, Some(1.0 - turn)),
    };
    let mut board = |page| {
        Some(PageView {
            art: ui.page_art(page),
            paper: tint_of(book.cover_color),
            revealed: [1.0; 4],
        })
    };
    let (outside, inside) = (board(&book.cover), board(&book.blank));
    let mut page = |number: usize| {
        let revealed = std::array::from_fn(|layer| playing.revealed(number, layer));
        Some(PageView {
            art: ui.page_art(book.pages.get(number).unwrap_or(&book.blank)),
            paper: tint_of(book.paper_color),
            revealed,
        })
    };
    let leaf = |(leaf, corners)| {
        let sides = match leaf {
            book::Leaf::RightBoard => [inside.clone(), None],
            book::Leaf::LeftBoard => [outside.clone(), inside.clone()],
            book::Leaf::RightPage => [page(2 * later + 1), None],
            book::Leaf::LeftPage => [None, page(2 * earlier)],
            book::Leaf::Turning => [page(2 * earlier + 1), page(2 * later)],
        };
        Leaf { corners, sides }
    };
    Some((
        leaves(leafing.open, turn, screen).into_iter().map(leaf).collect(),
        (leafing.open * 3.0).min(1.0) * 0.9,
    ))
}
