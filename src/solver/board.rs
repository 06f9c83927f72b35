//! Solves a board of lamps, such as lights-out, without listing its settings.
//!
//! Each of the board's own moves turns over a fixed set of lamps. So the settings that lead to one
//! another are a coset of the span of those sets, and as a graph it has a hypercube in it. All that
//! the story does differently, it does at a few special settings: all dark, and one press before.
//! A hypercube of dimension d stays in one piece when up to 2d - 3 corners are taken out, unless
//! one corner is cut off alone. So all the other settings of a coset are one state.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use super::bits::{BitMove, Bits, Cube};
use super::device::{StateId, Table};
use super::quotient::Transitions;

const MOST_SPECIAL: usize = 256;
const MOST_STATES: usize = 4096;
/// Settings that are looked at for a way across the board.
const MOST_TRIES: usize = 200_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum State {
    Special(Bits),
    /// All the other settings of a coset, which goes by its least.
    Others(Bits),
}

/// What a move does to nearly every setting.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Effect {
    Flip(Bits),
    Reset(Bits),
}

pub struct Board {
    /// Each has a highest bit that no later one has, and comes with the flips that it is a sum of.
    basis: Vec<(Bits, Bits)>,
    special: BTreeSet<Bits>,
    states: Table<State>,
}

impl Board {
    /// None if the moves are not those of such a board.
    pub fn new(
        width: u32,
        first: Bits,
        own: &[BitMove],
        others: &[Vec<BitMove>],
    ) -> Option<(Self, Transitions)> {
        let all = Bits::MAX >> (Bits::BITS - width.max(1));
        let mut board =
            Self { basis: Vec::new(), special: BTreeSet::new(), states: Table::default() };
        let flips = board.usual_effects(own, all)?;
        for flip in Vec::from_iter(board.neighbours(0, &flips)) {
            let (rest, sum) = board.reduce(flip);
            if rest != 0 {
                board.basis.push((rest, sum ^ 1 << board.basis.len()));
            }
        }
        let effects = others
            .iter()
            .map(|moves| board.usual_effects(moves, all))
            .collect::<Option<Vec<_>>>()?;

        // No other move may take a usual setting to a special one.
        for effect in effects.iter().flatten() {
            if let Effect::Flip(flip) = effect {
                board.special.extend(Vec::from_iter(board.special.iter().map(|row| row ^ flip)));
                (board.special.len() <= MOST_SPECIAL).then_some(())?;
            }
        }
        board.holds_together(&flips).then_some(())?;
        let transitions = board.explore(first, (own, &flips), others.iter().zip(&effects))?;
        Some((board, transitions))
    }

    /// The effects that some moves have on all but a few settings. Those become special, and so do
    /// the few on which they have any other.
    fn usual_effects(&mut self, moves: &[BitMove], all: Bits) -> Option<Vec<Effect>> {
        let (mut by_effect, mut usual) = (BTreeMap::<_, Vec<Cube>>::new(), Vec::new());
        for &BitMove { from, kept, flipped } in moves {
            let open = all & !from.mask;
            let result = (from.bits & kept) ^ flipped;
            if kept & open == open {
                by_effect.entry(Effect::Flip((result ^ from.bits) & all)).or_default().push(from);
            }
            if kept & open == 0 {
                by_effect.entry(Effect::Reset(result & all)).or_default().push(from);
            } else if kept & open != open {
                return None;
            }
        }
        for (effect, cubes) in &by_effect {
            let mut left_out = Vec::new();
            if list_outside(cubes, Cube::default(), all, &mut left_out) {
                self.special.extend(left_out);
                usual.push(*effect);
            }
        }
        for (effect, cubes) in by_effect.iter().filter(|(effect, _)| !usual.contains(effect)) {
            for &cube in cubes {
                // One setting has both kinds of effect, and either may be the usual one.
                let is_usual = |other: &Effect| {
                    cube.mask & all == all
                        && other.apply(cube.bits) == effect.apply(cube.bits)
                        && by_effect[other].contains(&cube)
                };
                let mut rows = Vec::new();
                (usual.iter().any(is_usual) || list_outside(&[], cube, all, &mut rows))
                    .then_some(())?;
                self.special.extend(rows.into_iter().flat_map(|row| [row, effect.apply(row)]));
            }
        }
        (self.special.len() <= MOST_SPECIAL).then_some(usual)
    }

    /// The least setting of a coset, and which flips of the basis lead there.
    fn reduce(&self, mut row: Bits) -> (Bits, Bits) {
        let mut sum = 0;
        for &(vector, parts) in &self.basis {
            if row ^ vector < row {
                (row, sum) = (row ^ vector, sum ^ parts);
            }
        }
        (row, sum)
    }

    /// Whether the usual settings of each coset all lead to one another.
    fn holds_together(&self, own: &[Effect]) -> bool {
        let mut counts = BTreeMap::<_, usize>::new();
        for &row in &self.special {
            *counts.entry(self.reduce(row).0).or_default() += 1;
        }
        let is_cut_off = |row: Bits| {
            self.neighbours(row, own).all(|next| next == row || self.special.contains(&next))
        };
        let mut border = self.special.iter().flat_map(|&row| self.neighbours(row, own));
        self.basis.len() > 3
            && counts.values().all(|&count| count + 3 <= 2 * self.basis.len())
            && !border.any(|row| !self.special.contains(&row) && is_cut_off(row))
    }

    fn neighbours<'a>(
        &self,
        row: Bits,
        effects: &'a [Effect],
    ) -> impl Iterator<Item = Bits> + use<'a> {
        effects
            .iter()
            .filter(|effect| matches!(effect, Effect::Flip(_)))
            .map(move |flip| flip.apply(row))
    }

    fn state_of(&self, row: Bits) -> State {
        if self.special.contains(&row) {
            State::Special(row)
        } else {
            State::Others(self.reduce(row).0)
        }
    }

    pub fn state(&self, row: Bits) -> Option<StateId> {
        self.states.get_index_of(&self.state_of(row)).map(|state| state as StateId)
    }

    fn explore<'a>(
        &mut self,
        first: Bits,
        own: (&'a [BitMove], &'a [Effect]),
        others: impl Iterator<Item = (&'a Vec<BitMove>, &'a Vec<Effect>)>,
    ) -> Option<Transitions> {
        let groups: Vec<_> = [own]
            .into_iter()
            .chain(others.map(|(moves, effects)| (&moves[..], &effects[..])))
            .collect();
        let (mut edges, mut from) = (vec![Vec::new(); groups.len()], 0);
        self.states.insert(self.state_of(first));
        while let Some(&state) = self.states.get_index(from) {
            for (number, (moves, effects)) in groups.iter().enumerate() {
                let mut targets: Vec<_> = match state {
                    State::Special(row) => moves
                        .iter()
                        .filter_map(|each| each.apply(row))
                        .map(|next| self.state_of(next))
                        .collect(),
                    State::Others(least) => {
                        let after = |effect: &Effect| match *effect {
                            Effect::Flip(flip) => State::Others(self.reduce(least ^ flip).0),
                            Effect::Reset(row) => self.state_of(row),
                        };
                        effects.iter().map(after).collect()
                    }
                };
                if let (0, State::Others(least)) = (number, state) {
                    let is_next_door = |&&row: &&Bits| {
                        self.reduce(row).0 == least
                            && self
                                .neighbours(row, effects)
                                .any(|next| !self.special.contains(&next))
                    };
                    targets.extend(
                        self.special.iter().filter(is_next_door).map(|&row| State::Special(row)),
                    );
                }
                let targets =
                    targets.into_iter().map(|target| self.states.insert_full(target).0 as StateId);
                edges[number].extend(
                    BTreeSet::from_iter(targets).into_iter().map(|to| (from as StateId, to)),
                );
            }
            from += 1;
            (from <= MOST_STATES).then_some(())?;
        }
        Some(Transitions { count: from, own: edges.remove(0), others: edges })
    }

    /// The places among `own` of moves that lead from a setting to a state that `is_goal` accepts.
    pub fn way(
        &self,
        own: &[BitMove],
        start: Bits,
        is_goal: impl Fn(StateId) -> bool,
    ) -> Option<Vec<usize>> {
        let is_met = |row: Bits| self.state(row).is_some_and(&is_goal);
        let goals: Vec<_> = self.special.iter().copied().filter(|&row| is_met(row)).collect();
        let distance = |row: Bits| {
            let sums =
                goals.iter().map(|goal| self.reduce(row ^ goal)).filter(|(rest, _)| *rest == 0);
            sums.map(|(_, sum)| sum.count_ones()).min().unwrap_or(Bits::BITS)
        };

        let (mut came_by, mut waiting) =
            (BTreeMap::from([(start, None)]), BinaryHeap::from([Reverse((0, 0, start))]));
        let mut row = loop {
            let Reverse((_, steps, row)) = waiting.pop().filter(|_| came_by.len() < MOST_TRIES)?;
            if is_met(row) {
                break row;
            }
            for (number, next) in
                own.iter().enumerate().filter_map(|(number, each)| Some((number, each.apply(row)?)))
            {
                came_by.entry(next).or_insert_with(|| {
                    waiting.push(Reverse((distance(next), steps + 1, next)));
                    Some((row, number))
                });
            }
        };
        let mut way = Vec::new();
        while let Some((before, number)) = came_by[&row] {
            way.push(number);
            row = before;
        }
        way.reverse();
        Some(way)
    }
}

impl Effect {
    fn apply(self, row: Bits) -> Bits {
        match self {
            Self::Flip(flip) => row ^ flip,
            Self::Reset(row) => row,
        }
    }
}

/// Lists the rows of `space` that are in none of some cubes. False if there are more than a few.
fn list_outside(cubes: &[Cube], space: Cube, all: Bits, rows: &mut Vec<Bits>) -> bool {
    let cubes: Vec<_> = cubes.iter().filter_map(|cube| cube.within(space)).collect();
    if cubes.contains(&space) {
        return true;
    }
    let open = cubes.first().map_or(all, |cube| cube.mask) & !space.mask;
    if open == 0 {
        rows.push(space.bits);
        return rows.len() <= 4;
    }
    [false, true]
        .into_iter()
        .all(|is_set| list_outside(&cubes, space.with(open.trailing_zeros(), is_set), all, rows))
}
