//! The search over rules. A state is the facts that still matter, with the player anywhere that
//! they can move freely to and back from.

use std::sync::Arc;

use super::ample::Situation;
use super::cores::Cores;
use super::facts::{FactId, PLACE, ValueId};
use super::graph::{END, Edge, Graph};
use super::model::Observation;
use super::outlook::{Landings, RuleId, RuleIndex, SPENT};
use super::rules::Rule;
use super::unsure::{self, Unrolled};

/// States that are looked at side by side. It does not depend on the cores, so no result does.
const BATCH: usize = 32;

/// What a search must not miss.
pub enum Focus {
    /// Endings, dead ends and exceptions.
    Proof,
    /// Nothing. It goes through the game in one order, and notes what it passes.
    Glance,
    /// One observation.
    Sight(Observation),
}

pub struct Reduced {
    pub graph: Graph,
    pub index: Arc<RuleIndex>,
    /// Whether some move has more than one landing.
    pub is_unsure: bool,
    focus: Focus,
    /// For each rule, whether it counts even if it changes nothing.
    watched: Vec<bool>,
}

/// The rules that can be taken in one state.
struct OpenRules {
    from: u32,
    /// The places that the player can move freely to and back from.
    range: Vec<ValueId>,
    /// Those that are watched.
    sights: Vec<Edge>,
    /// Those that do more than move the player within the range, each at each of its places.
    moves: Vec<(RuleId, ValueId)>,
}

impl Reduced {
    pub fn new(index: Arc<RuleIndex>, focus: Focus) -> Self {
        Self::starting_at(&index.first_state(), index, focus)
    }

    pub fn starting_at(state: &[ValueId], index: Arc<RuleIndex>, focus: Focus) -> Self {
        let mut graph = Graph::default();
        graph.state(state);
        let watched = vec![true; index.rules.list.len()];
        let mut search = Self { graph, index, is_unsure: false, focus, watched };
        search.watch();
        search
    }

    fn watch(&mut self) {
        let is_new = |seen: &Observation| !self.graph.observations.contains_key(seen);
        let is_watched = |rule: &Rule| match &self.focus {
            Focus::Proof if rule.ends => true,
            Focus::Proof | Focus::Glance => rule.outcome.observations.iter().any(is_new),
            Focus::Sight(wanted) => rule.outcome.observations.contains(wanted) && is_new(wanted),
        };
        for (watched, rule) in self.watched.iter_mut().zip(&self.index.rules.list) {
            *watched = *watched && is_watched(rule);
        }
    }

    /// Looks at the next waiting states, and gives the effort. An error is a fact that has come to a
    /// value that has not been tried.
    pub fn step(&mut self, cores: Cores) -> Result<usize, FactId> {
        let batch = Vec::from_iter(self.graph.take_waiting(BATCH));
        let open = cores.map(&batch, |&from| self.open_rules(from, &|id| self.watched[id]));
        let (seen, edges) = (self.graph.observations.len(), self.graph.edges.len());
        for edge in open.iter().flat_map(|open| &open.sights) {
            for observation in &self.index.rules.list[edge.step.0 as usize].outcome.observations {
                self.graph.observations.entry(observation.clone()).or_insert(*edge);
            }
        }
        if self.graph.observations.len() > seen {
            self.watch();
        }

        let expansions = cores.map(&open, |open| self.expand(open));
        for (open, expansion) in open.iter().zip(expansions) {
            let state = self.graph.key(open.from).to_vec();
            self.graph.count_values(
                state.into_iter().enumerate().filter(|&(fact, val)| fact != PLACE && val != SPENT),
            );
            let ends = |edge: &&Edge| self.index.rules.list[edge.step.0 as usize].ends;
            self.graph.edges.extend(open.sights.iter().filter(ends));
            for (edge, landings) in expansion? {
                self.is_unsure |= landings.len() > 1;
                for landing in landings {
                    let to = self.graph.state(&landing);
                    self.graph.edges.push(Edge { to, ..edge });
                }
            }
        }
        // A state takes about twenty outlooks and an edge one, and a handler run is worth fifteen small ones.
        let outlooks = 20 * batch.len() + self.graph.edges.len() - edges;
        Ok(outlooks * (1000 + self.index.size()) / 15_000)
    }

    fn edge(&self, from: u32, id: RuleId, place: ValueId) -> Edge {
        let (state, outcome) = (self.graph.key(from), &self.index.rules.list[id].outcome);
        let goes_outwards = outcome.writes.iter().any(|&(fact, write)| {
            let domain = &self.index.rules.domains[fact];
            domain.is_lossy && state[fact] != SPENT && domain.goes_outwards(state[fact], write)
        });
        Edge { from, to: END, step: (id as u32, place), flaws: outcome.flaws, goes_outwards }
    }

    fn open_rules(&self, from: u32, is_watched: &dyn Fn(RuleId) -> bool) -> OpenRules {
        let (index, state) = (&self.index, self.graph.key(from));
        let mut open =
            OpenRules { from, range: index.range(state), sights: Vec::new(), moves: Vec::new() };
        for &place in &open.range {
            for &id in index.at[usize::from(place)].iter().filter(|&&id| index.holds(id, state)) {
                let rule = &index.rules.list[id];
                if is_watched(id) {
                    open.sights.push(self.edge(from, id, place));
                }
                let leaves =
                    rule.outcome.to.is_some_and(|to| open.range.binary_search(&to).is_err());
                if !rule.ends && (leaves || !index.is_free_move(id, state)) {
                    open.moves.push((id, place));
                }
            }
        }
        open.moves.sort_unstable();
        open
    }

    /// The moves that stand for all that are open, each with its landings.
    fn expand(&self, open: &OpenRules) -> Result<Vec<(Edge, Landings)>, FactId> {
        let (index, state) = (&self.index, self.graph.key(open.from));
        let (outlook, is_watched) = (index.outlook(state, &[]), |id: RuleId| self.watched[id]);
        if !matches!(self.focus, Focus::Proof) && !outlook.rules.iter().any(|&id| is_watched(id)) {
            return Ok(Vec::new());
        }
        let mut rules = open.moves.clone();
        rules.dedup_by_key(|(id, _)| *id);
        let is_guarded = |id: RuleId| is_watched(id) && !matches!(self.focus, Focus::Glance);
        let situation =
            Situation { index, state, outlook: &outlook, open: &rules, is_watched: &is_guarded };
        let few = situation.ample();
        let is_alone = few.as_ref().is_some_and(|few| few.len() == 1);
        let (state, moves) =
            match (!is_alone).then(|| situation.key_after_switches(&open.range)).flatten() {
                Some((ready, key)) => (ready, vec![key]),
                None => (state.to_vec(), few.unwrap_or_else(|| open.moves.clone())),
            };

        let (mut found, mut covered) = (Vec::new(), (usize::MAX, Vec::new()));
        for (id, place) in moves {
            // Taken at any place that it leaves within reach of free moves, a rule leads to the
            // same state.
            if covered.0 == id
                && covered.1.contains(&index.rules.list[id].outcome.to.unwrap_or(place))
            {
                continue;
            }
            let mut landings = index.landings(&state, id, place)?;
            let mut common: Option<Vec<ValueId>> = None;
            for next in &mut landings {
                index.forget(next, &is_watched);
                let range = index.range(next);
                next[PLACE] = range[0];
                common.get_or_insert_with(|| range.clone()).retain(|place| range.contains(place));
            }
            covered = (id, common.unwrap_or_default());
            found.push((self.edge(open.from, id, place), landings));
        }
        Ok(found)
    }

    /// The graph with the true numbers, and what can be seen in it.
    pub fn unroll(&self) -> Unrolled {
        let mut real = unsure::unroll(&self.graph, &self.index);
        let mut met = vec![false; self.graph.count()];
        for (from, &origin) in (0..).zip(&real.origins) {
            if std::mem::replace(&mut met[origin as usize], true) {
                continue;
            }
            for edge in self
                .open_rules(origin, &|id| {
                    !self.index.rules.list[id].outcome.observations.is_empty()
                })
                .sights
            {
                for observation in &self.index.rules.list[edge.step.0 as usize].outcome.observations
                {
                    real.graph
                        .observations
                        .entry(observation.clone())
                        .or_insert(Edge { from, ..edge });
                }
            }
        }
        real
    }
}
