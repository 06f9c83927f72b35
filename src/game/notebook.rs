//! The notebook of the cutscene that is playing, as leaves to draw.

use glam::{Vec2, Vec4Swizzles};

use crate::frame::{Leaf, PageView, tint_of};
use crate::geometry::book::{self, leaves};
use crate::geometry::rect::Rect;
use crate::stage::cutscene::PlayingCutscene;
use crate::ui::Ui;

/// The leaves, and how dark the scene is behind them. The camera shows `seen` of the screen.
pub fn view(
    playing: &PlayingCutscene,
    ui: &mut Ui,
    screen: Vec2,
    seen: Rect,
) -> Option<(Vec<Leaf>, f32)> {
    let (book, mut page_turn) = (playing.script.notebook.as_ref()?, playing.page_turn()?);
    if ui.options.reduced_motion {
        (page_turn.open, page_turn.turn) = (1.0, 1.0);
    }
    // Turning back is turning on, run backwards.
    let (earlier, later, turn) = match page_turn.turn {
        turn if turn == 1.0 || page_turn.from == page_turn.to => (page_turn.to, page_turn.to, None),
        turn if page_turn.from < page_turn.to => (page_turn.from, page_turn.to, Some(turn)),
        turn => (page_turn.to, page_turn.from, Some(1.0 - turn)),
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
    // In clip space, whose Y is up.
    let middle = (seen.center() / screen * 2.0 - 1.0) * Vec2::new(1.0, -1.0);
    let leaf = |(leaf, mut corners): (_, Vec<book::LeafVertex>)| {
        for [place, _] in &mut corners {
            *place = place.with_xy((place.xy() - middle * place.w) * screen / seen.size());
        }
        let sides = match leaf {
            book::LeafKind::RightBoard => [inside.clone(), None],
            book::LeafKind::LeftBoard => [outside.clone(), inside.clone()],
            book::LeafKind::RightPage => [page(2 * later + 1), None],
            book::LeafKind::LeftPage => [None, page(2 * earlier)],
            book::LeafKind::Turning => [page(2 * earlier + 1), page(2 * later)],
        };
        Leaf { corners, sides }
    };
    Some((
        leaves(page_turn.open, turn, screen).into_iter().map(leaf).collect(),
        (page_turn.open * 3.0).min(1.0) * 0.9,
    ))
}
