//! Holds the solver to the real game: plays at random, with real clicks, walks and clocks, and
//! looks for each story that comes to rest among the solver's.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use glam::Vec3;

use crate::content::problem::Problem;
use crate::game::Game;
use crate::playtest::Harness;
use crate::solver::finder::{StoryFinder, outline, positions};
use crate::story::plan;
use crate::story::random::Random;
use crate::tools::playtest::player;

/// After this many steps a new game starts, which keeps the playtest of a mismatch short.
const STEPS_PER_GAME: u64 = 400;
/// Metres. Whoever moves less in a tick is walking, and so stays on the same piece of floor.
const STRIDE: f32 = 0.1;

#[derive(Clone, Copy)]
pub struct CrossCheck {
    pub steps: u64,
    pub seed: u64,
}

pub struct CrossCheckReport {
    /// How many different stories play has come to.
    pub stories: usize,
    pub mismatch: Option<Mismatch>,
}

pub struct Mismatch {
    pub reason: String,
    /// It ends in the story that the solver lacks.
    pub playtest: String,
}

/// Looks at the game after each tick.
struct Follower {
    finder: StoryFinder,
    /// The last story at rest: its outline, the player's zones, and where each actor stood.
    last: (String, Vec<String>, Vec<Vec3>),
    outlines: BTreeSet<String>,
    failure: Option<String>,
}

impl Follower {
    fn look(&mut self, game: &mut Game) -> Result<(), String> {
        let story = game.story();
        let is_at_rest = game.steps_done().is_none()
            && story.queue().is_empty()
            && game.cutscene().is_none_or(|playing| !playing.script.kind.stops_play);
        if !is_at_rest {
            return Ok(());
        }

        let here = story.spot_of(story.player()).position;
        let zones =
            plan::navigation(game.project(), story).map(|navigation| navigation.zones_at(here));
        let now = (outline(story), zones.unwrap_or_default(), positions(story));
        let (before, now) = (std::mem::replace(&mut self.last, now), &self.last);
        let has_jumped = before.2.iter().zip(&now.2).any(|(from, to)| from.distance(*to) > STRIDE);
        if before.0 == now.0 && before.1 == now.1 && !has_jumped {
            return Ok(());
        }

        self.outlines.insert(now.0.clone());
        let story = story.clone();
        self.finder
            .find(game.scripts_mut(), &story)
            .inspect_err(|reason| self.failure = Some(reason.clone()))
    }
}

impl CrossCheck {
    pub fn run(
        self,
        harness: &mut Harness,
        finder: StoryFinder,
    ) -> Result<CrossCheckReport, Problem> {
        let follower =
            Follower { finder, last: Default::default(), outlines: BTreeSet::new(), failure: None };
        let follower = Rc::new(RefCell::new(follower));
        let watching = follower.clone();
        harness.watcher =
            Some(Box::new(move |runtime| watching.borrow_mut().look(&mut runtime.game)));

        let (mut random, mut left, mut mismatch) = (Random(self.seed), self.steps, None);
        while left > 0 && mismatch.is_none() {
            follower.borrow_mut().finder.restart();
            let lines = player::play(harness, &mut random, left.min(STEPS_PER_GAME))?;
            left = left.saturating_sub(lines.len() as u64);
            if let Some(reason) = follower.borrow_mut().failure.take() {
                let playtest = format!(
                    "# Written by `footlight solve --cross-check`.\n{}\n",
                    lines.join("\n")
                );
                mismatch = Some(Mismatch { reason, playtest });
            }
        }
        harness.watcher = None;
        Ok(CrossCheckReport { stories: follower.borrow().outlines.len(), mismatch })
    }
}
