//! A device that is no count, or some flags that make a board, as the rules see it: a few classes
//! of its states, and the moves of its own that lead among them.

use std::collections::BTreeMap;

use super::bits::{BitMove, Bits};
use super::board::Board;
use super::device::{LetterId, StateId};
use super::facts::{FactId, ValueId};
use super::model::{MoveModel, OfferId};
use super::position::Position;
use super::quotient::{self, Quotient, Transitions};
use super::symbols::DeviceId;

/// Those of one move, between classes.
type ClassEdges = Vec<(ValueId, ValueId)>;

pub enum Parts {
    Device(DeviceId),
    /// Facts of two values each, which are the bits of a board, and what each letter does to it.
    Flags(Vec<FactId>, Vec<Vec<BitMove>>),
}

pub struct Machine {
    pub parts: Parts,
    board: Option<Board>,
    pub quotient: Quotient,
    /// Its own moves, each with the offers that make it.
    pub turns: BTreeMap<LetterId, Vec<OfferId>>,
}

impl Parts {
    /// Its width and its bits in a position, if it is a row of bits.
    fn row(&self, model: &MoveModel, position: &Position) -> Option<(u32, Bits)> {
        match self {
            Self::Device(id) => {
                let device = &model.symbols.devices[*id];
                let layout = device.layout.as_ref()?;
                Some((layout.width, layout.bits(&position.symbols[&device.variables[0]])?))
            }
            Self::Flags(facts, _) => {
                let row = facts
                    .iter()
                    .rev()
                    .fold(0, |row, &fact| row << 1 | Bits::from(position.value(model, fact)));
                Some((facts.len() as u32, row))
            }
        }
    }

    fn bit_moves<'a>(&'a self, model: &'a MoveModel, letter: LetterId) -> &'a [BitMove] {
        match self {
            Self::Device(id) => model.symbols.devices[*id].bit_moves(letter),
            Self::Flags(_, letters) => &letters[letter],
        }
    }
}

impl Machine {
    /// Each of `others` is one move, with a letter for each way through it. With the machine come
    /// the edges of each. None if it cannot be made small.
    pub fn new(
        model: &MoveModel,
        parts: Parts,
        turns: BTreeMap<LetterId, Vec<OfferId>>,
        others: &[&[LetterId]],
    ) -> Option<(Self, Vec<ClassEdges>)> {
        let own = Vec::from_iter(turns.keys().copied());
        let (board, transitions) = match (parts.row(model, &Position::first(model)), &parts) {
            (Some((width, first)), _) => {
                let moves = |letters: &[LetterId]| {
                    letters
                        .iter()
                        .flat_map(|&letter| parts.bit_moves(model, letter))
                        .copied()
                        .collect()
                };
                let (own, others): (Vec<_>, Vec<_>) =
                    (moves(&own), others.iter().map(|letters| moves(letters)).collect());
                let (board, transitions) = Board::new(width, first, &own, &others)?;
                (Some(board), transitions)
            }
            (None, Parts::Device(id)) => {
                let device = &model.symbols.devices[*id];
                let edges = |letters: &[LetterId]| {
                    letters.iter().flat_map(|&letter| device.edges(letter)).copied().collect()
                };
                (
                    None,
                    Transitions {
                        count: device.count(),
                        own: edges(&own),
                        others: others.iter().map(|letters| edges(letters)).collect(),
                    },
                )
            }
            (None, Parts::Flags(..)) => return None,
        };

        let quotient = quotient::find(&transitions)?;
        let class = |state: StateId| quotient.class_of[state as usize];
        let between_classes = |edges: Vec<(StateId, StateId)>| {
            let mut edges: Vec<_> =
                edges.into_iter().map(|(from, to)| (class(from), class(to))).collect();
            edges.sort_unstable();
            edges.dedup();
            edges
        };
        let others = transitions.others.into_iter().map(between_classes).collect();
        Some((Self { parts, board, quotient, turns }, others))
    }

    pub fn class(&self, model: &MoveModel, position: &Position) -> Option<ValueId> {
        let state = match (&self.board, &self.parts) {
            (None, Parts::Device(id)) => model.symbols.devices[*id].state(&position.symbols),
            (board, parts) => board.as_ref()?.state(parts.row(model, position)?.1),
        };
        Some(self.quotient.class_of[state? as usize])
    }

    /// Its own moves that lead from a position to a class.
    pub fn way(
        &self,
        model: &MoveModel,
        position: &Position,
        class: ValueId,
    ) -> Option<Vec<LetterId>> {
        let is_goal = |state: StateId| self.quotient.class_of[state as usize] == class;
        let letters = Vec::from_iter(self.turns.keys().copied());
        if let (None, Parts::Device(id)) = (&self.board, &self.parts) {
            let device = &model.symbols.devices[*id];
            return device.way(&letters, device.state(&position.symbols)?, is_goal);
        }
        let with_moves = |&letter: &LetterId| {
            self.parts.bit_moves(model, letter).iter().map(move |each| (letter, *each))
        };
        let (letters, moves): (Vec<_>, Vec<_>) = letters.iter().flat_map(with_moves).unzip();
        let way = self.board.as_ref()?.way(&moves, self.parts.row(model, position)?.1, is_goal)?;
        Some(way.into_iter().map(|number| letters[number]).collect())
    }

    /// Whether one position follows from another by a letter. `run` is the one that was made.
    pub fn has_turned(
        &self,
        model: &MoveModel,
        letter: LetterId,
        run: usize,
        [before, after]: [&Position; 2],
    ) -> bool {
        if let Parts::Device(id) = self.parts {
            return model
                .symbols
                .letters
                .get(&run)
                .is_some_and(|letters| letters.contains(&(id, letter)));
        }
        let rows = self.parts.row(model, before).zip(self.parts.row(model, after));
        rows.is_some_and(|((_, before), (_, after))| {
            self.parts.bit_moves(model, letter).iter().any(|each| each.apply(before) == Some(after))
        })
    }
}
