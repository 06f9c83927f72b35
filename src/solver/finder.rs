//! Looks for a story from real play among those that the solver's moves lead to.
//!
//! Few games can be searched whole with no reduction. But each story of a playthrough is a move or
//! two from the one before, so the search spreads from the last one that it found.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::Vec3;

use super::detours;
use super::model::{LearnError, MoveModel, Observation};
use super::offers::OfferLister;
use super::plain::{Values, successors};
use crate::story::host::Scripts;
use crate::story::{Project, Story, StoryState, plan};

/// States that are looked at for one story.
const MOST_STATES: usize = 50_000;

pub struct StoryFinder {
    model: MoveModel,
    lister: OfferLister,
    /// Every state that has been reached from the start, the start first.
    states: Vec<Values>,
    numbers: BTreeMap<Values, usize>,
    /// The states that have each outline, each with where its actors stand.
    by_outline: BTreeMap<String, Vec<(usize, Vec<Vec3>)>>,
    endings: BTreeSet<String>,
    /// The state of the story that was last found.
    last: usize,
}

/// All of a story that the solver keeps, as text, less where in their scenes the actors stand.
pub fn outline(story: &Story) -> String {
    let StoryState {
        variables,
        chapter,
        player,
        actors,
        scene,
        shot,
        shot_behind,
        props,
        timers,
        menus,
        conversation,
        screens,
        is_screen_over_dialog,
        switched_screens,
        chosen,
        seen,
        ending,
        queue: _,
        music: _,
        ambience: _,
        tint: _,
        random: _,
    } = story.state();
    let mut cast = BTreeMap::new();
    for (name, actor) in actors {
        cast.insert(
            name,
            (&actor.scene, &actor.follows, &actor.costume, BTreeSet::from_iter(&actor.inventory)),
        );
    }
    let place = (
        chapter,
        player,
        scene,
        shot,
        shot_behind,
        menus,
        conversation,
        screens,
        is_screen_over_dialog,
        switched_screens,
    );
    format!("{:?}", (place, variables, cast, props, timers.keys(), chosen, seen, ending))
}

/// Where each actor stands, in the order of their names.
pub fn positions(story: &Story) -> Vec<Vec3> {
    story.state().actors.values().map(|actor| actor.spot.position).collect()
}

/// Whether each actor of a story is in the same region as they would be at another position.
fn stands_alike(project: &Project, story: &Story, others: &[Vec3]) -> bool {
    story.state().actors.iter().zip(others).all(|((name, actor), &other)| {
        let (here, there) = (actor.spot.position, other);
        let Some(area) = story.walkable(&project.content, name) else { return true };
        if here == there || area.nearest(here).is_none() {
            return true;
        }
        match plan::navigation(project, story).filter(|_| name == story.player()) {
            Some(navigation) => {
                let has_way_round = || {
                    navigation.zones_at(here) == navigation.zones_at(there)
                        && !detours::find(&navigation, here, there).is_empty()
                };
                navigation.is_in(&navigation.region(there), here) || has_way_round()
            }
            None => area.connects(here, there) && area.connects(there, here),
        }
    })
}

impl StoryFinder {
    /// `tracks_order` says whether a script looks at the order of an inventory.
    pub fn new(project: &Project, start: &Story, tracks_order: bool) -> Self {
        let (mut model, mut lister) = (MoveModel::default(), OfferLister::default());
        (model.tracks_order, lister.is_thorough) = (tracks_order, true);
        model.start_from(project, start);
        Self {
            model,
            lister,
            states: vec![Values::new()],
            numbers: BTreeMap::from([(Values::new(), 0)]),
            by_outline: BTreeMap::new(),
            endings: BTreeSet::new(),
            last: 0,
        }
    }

    /// Call it when play begins again from the start.
    pub fn restart(&mut self) {
        self.last = 0;
    }

    /// The error says why the story has not been found. No handler may be running in it.
    pub fn find(&mut self, scripts: &mut Scripts, story: &Story) -> Result<(), String> {
        let (project, wanted) = (scripts.project.clone(), outline(story));
        let (mut waiting, mut met) = (VecDeque::from([self.last]), BTreeSet::from([self.last]));
        let mut compared = 0;
        for _ in 0..MOST_STATES {
            if story.ending().is_some_and(|ending| self.endings.contains(&ending.name)) {
                return Ok(());
            }
            let alike = self.by_outline.get(&wanted).map_or(&[][..], Vec::as_slice);
            if let Some((state, _)) =
                alike[compared..].iter().find(|(_, others)| stands_alike(&project, story, others))
            {
                self.last = *state;
                return Ok(());
            }
            compared = alike.len();

            // If nothing that follows the last story will do, something else that follows the start
            // may.
            let Some(state) = waiting.pop_front().or_else(|| met.insert(0).then_some(0)) else {
                return Err("no moves of the solver's lead there".into());
            };
            waiting
                .extend(self.expand(scripts, state)?.into_iter().filter(|&next| met.insert(next)));
        }
        Err(format!("it is not among the {MOST_STATES} nearest states"))
    }

    /// The states that are one move from another.
    fn expand(&mut self, scripts: &mut Scripts, state: usize) -> Result<Vec<usize>, String> {
        let moves = successors(&mut self.model, &mut self.lister, scripts, &self.states[state]);
        let moves = moves.map_err(LearnError::reason)?;

        let mut states = Vec::new();
        for (run, values) in moves {
            let run = &self.model.runs[run];
            for observation in &run.observations {
                if let Observation::Ending(name) | Observation::Loss(name) = observation {
                    self.endings.insert(name.clone());
                }
            }
            if run.ending().is_none() {
                states.push(self.number(&scripts.project, values));
            }
        }
        Ok(states)
    }

    fn number(&mut self, project: &Project, values: Values) -> usize {
        if let Some(&known) = self.numbers.get(&values) {
            return known;
        }
        let (number, story) = (self.states.len(), self.model.facts.story(project, &values));
        self.by_outline.entry(outline(&story)).or_default().push((number, positions(&story)));
        self.numbers.insert(values.clone(), number);
        self.states.push(values);
        number
    }
}
