//! All the ground of a scene for a body of one size: its floors, whether or not they cross, and the
//! passages between them. A point's height says which floor is meant.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use glam::{DVec2, Vec3};

use super::boundary::Boundary;
use super::route::Obstacle;
use super::spline::Path;
use super::storeys::{Storeys, remoteness};
use super::walkable::Walkable;
use super::{Footing, ground};

/// Metres from a body's side within which a point is as good as reached.
pub const ARMS_LENGTH: f64 = 0.5;
/// How many routes are remembered before they are all forgotten.
const KEPT_ROUTES: usize = 256;

/// The corners of a route, and the path that is walked.
type Way = (Vec<Footing>, Path);

/// A way from one point to another that is not along the floor, such as a ladder.
#[derive(Clone, Copy, Debug)]
pub struct Passage {
    /// What a path calls it.
    pub number: usize,
    pub ends: [Vec3; 2],
}

#[derive(Debug)]
enum Floors {
    /// Its searches are far quicker.
    Flat(Box<Walkable>),
    Crossing(Storeys),
}

#[derive(Debug)]
pub struct Terrain {
    pub boundary: Arc<Boundary>,
    pub radius: f64,
    floors: Floors,
    /// Each leads one way, between places to stand.
    pub passages: Vec<Passage>,
    /// Those with nobody in the way, by the bits of their ends. The solver asks for few, often.
    routes: Mutex<BTreeMap<[[u32; 3]; 2], Option<Way>>>,
}

/// The corners of each stretch along the floor, with the passage that leads to it.
type Stretches = Vec<(Option<usize>, Vec<Footing>)>;
/// The length of a way, its stretches so far, and the point that it has come to.
type Outpost = (f64, Stretches, Footing);

impl Terrain {
    /// A passage with no floor at one of its ends is left out.
    pub fn new(boundary: Boundary, radius: f64, passages: &[Passage]) -> Self {
        let boundary = Arc::new(boundary);
        let floors = if boundary.has_storeys() {
            Floors::Crossing(Storeys::new(boundary.clone(), radius))
        } else {
            Floors::Flat(Box::new(Walkable::new(boundary.clone(), radius)))
        };
        let terrain =
            Self { boundary, radius, floors, passages: Vec::new(), routes: Mutex::default() };
        let placed = |passage: &Passage| {
            let [from, to] = passage.ends.map(|end| terrain.within_reach(end));
            Some(Passage { ends: [from?, to?], ..*passage })
        };
        Self { passages: passages.iter().filter_map(placed).collect(), ..terrain }
    }

    /// A point put on its floor, if it has one.
    pub fn settle(&self, point: Footing) -> Vec3 {
        self.boundary.settle(point).position()
    }

    /// The height of the floor that a point is on.
    pub fn height(&self, point: Vec3) -> Option<f32> {
        self.boundary.height_near(Footing::of(point))
    }

    /// The place `distance` metres along a path.
    pub fn along(&self, path: &Path, distance: f64) -> Vec3 {
        self.settle(path.footing(distance))
    }

    fn stand(&self, point: Vec3) -> Option<Footing> {
        match &self.floors {
            Floors::Flat(area) => Some(Footing { at: area.nearest(ground(point))?, level: 0.0 }),
            Floors::Crossing(area) => area.nearest(Footing::of(point), |_| true),
        }
    }

    /// The nearest place at which the body fits. None only if it fits nowhere.
    pub fn nearest(&self, point: Vec3) -> Option<Vec3> {
        Some(self.settle(self.stand(point)?))
    }

    /// The same, if it is on the point's own storey and within an arm's length.
    pub fn within_reach(&self, point: Vec3) -> Option<Vec3> {
        self.nearest(point).filter(|&place| {
            ground(place).distance(ground(point)) <= self.radius + ARMS_LENGTH
                && self.boundary.all_floors.shares_storey(point, place.y)
        })
    }

    /// Where the body gets to by going straight from the place nearest to a point, if it can.
    pub fn straight_to(&self, from: Vec3, at: DVec2) -> Option<Vec3> {
        let from = self.stand(from)?;
        let level = match &self.floors {
            Floors::Flat(area) => (area.holds(at) && area.is_free(from.at, at)).then_some(0.0),
            Floors::Crossing(area) => area.go(from, at, 0.999),
        };
        Some(self.settle(Footing { at, level: level? }))
    }

    fn corners(&self, ends: [Footing; 2], others: &[(Obstacle, f32)]) -> Option<Vec<Footing>> {
        match &self.floors {
            Floors::Flat(area) => {
                let obstacles: Vec<_> = others.iter().map(|(obstacle, _)| *obstacle).collect();
                let corners = area.route(ends[0].at, ends[1].at, &obstacles)?;
                Some(corners.into_iter().map(|at| Footing { at, level: 0.0 }).collect())
            }
            Floors::Crossing(area) => area.route(ends[0], ends[1], others),
        }
    }

    /// The shortest way to the end of each passage that can be reached, and first to the start
    /// itself.
    fn outposts(&self, start: Footing, others: &[(Obstacle, f32)]) -> Vec<Outpost> {
        let mut found = vec![(0.0, Stretches::new(), start)];
        let mut waiting: Vec<(&Passage, Option<Outpost>)> =
            self.passages.iter().map(|passage| (passage, None)).collect();
        let mut came_by = None;
        loop {
            let (far, way, here) = &found[found.len() - 1];
            for (passage, best) in &mut waiting {
                let [Some(entry), Some(exit)] = passage.ends.map(|end| self.stand(end)) else {
                    continue;
                };
                let Some(corners) = self.corners([*here, entry], others) else { continue };
                let far =
                    far + length(&corners) + f64::from(passage.ends[0].distance(passage.ends[1]));
                if best.as_ref().is_none_or(|(known, ..)| far < *known) {
                    let mut way = way.clone();
                    way.pop();
                    way.extend([(came_by, corners), (Some(passage.number), Vec::new())]);
                    *best = Some((far, way, exit));
                }
            }
            let lengths = waiting.iter().enumerate();
            let lengths = lengths.filter_map(|(index, (_, best))| Some((best.as_ref()?.0, index)));
            let Some((_, next)) = lengths.min_by(|a, b| a.0.total_cmp(&b.0)) else { return found };
            let (passage, best) = waiting.remove(next);
            came_by = Some(passage.number);
            found.extend(best);
        }
    }

    /// The shortest way between the places nearest to two points. Each of `others` is kept out of, and
    /// has the height of its floor.
    pub fn route(&self, from: Vec3, to: Vec3, others: &[(Obstacle, f32)]) -> Option<Way> {
        if !others.is_empty() {
            return self.find_route(from, to, others);
        }
        let mut routes = self.routes.lock().unwrap_or_else(PoisonError::into_inner);
        if routes.len() > KEPT_ROUTES {
            routes.clear();
        }
        let key = [from, to].map(|end| end.to_array().map(f32::to_bits));
        routes.entry(key).or_insert_with(|| self.find_route(from, to, &[])).clone()
    }

    fn find_route(&self, from: Vec3, to: Vec3, others: &[(Obstacle, f32)]) -> Option<Way> {
        let (start, goal) = (self.stand(from)?, self.stand(to)?);
        let finish = |(far, mut way, here): Outpost| {
            let (corners, came_by) = (self.corners([here, goal], others)?, way.pop());
            let far = far + length(&corners);
            way.push((came_by.and_then(|(passage, _)| passage), corners));
            Some((far, way))
        };
        // Most walks are shorter than any way by a passage could be.
        let gap = |end: usize, point: Footing| {
            let gaps = self.passages.iter().map(|it| ground(it.ends[end]).distance(point.at));
            gaps.fold(f64::INFINITY, f64::min)
        };
        let direct = finish((0.0, Stretches::new(), start));
        let may_gain = direct.as_ref().is_none_or(|(far, _)| *far > gap(0, start) + gap(1, goal));
        let outposts = if may_gain { self.outposts(start, others) } else { Vec::new() };
        let ways = direct.into_iter().chain(outposts.into_iter().skip(1).filter_map(finish));
        let (_, way) = ways.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let mut path = self.smooth(&way[0].1);
        for (passage, corners) in &way[1..] {
            path.go_on((*passage)?, self.smooth(corners));
        }
        Some((way.into_iter().flat_map(|(_, corners)| corners).collect(), path))
    }

    fn smooth(&self, corners: &[Footing]) -> Path {
        match &self.floors {
            Floors::Flat(area) => Path::on_flat(corners, area),
            Floors::Crossing(area) => Path::on_storeys(corners, |from, to| area.go(from, to, 0.99)),
        }
    }

    /// Whether a way leads from the place nearest to one point to the place nearest to another.
    pub fn connects(&self, from: Vec3, to: Vec3) -> bool {
        let (Some(start), Some(goal)) = (self.stand(from), self.stand(to)) else { return false };
        let arrives = |here: Footing| self.corners([here, goal], &[]).is_some();
        arrives(start) || self.outposts(start, &[])[1..].iter().any(|(.., here)| arrives(*here))
    }

    /// The place nearest to `target` that the body can get to from `start`.
    pub fn nearest_reachable(&self, start: Vec3, target: Vec3) -> Option<Vec3> {
        let target = Footing::of(target);
        let best = |(.., here): Outpost| match &self.floors {
            Floors::Flat(area) => {
                Some(self.boundary.lift(area.nearest_reachable(here.at, target.at)?))
            }
            Floors::Crossing(area) => area.nearest_reachable(here, target),
        };
        let places = self.outposts(self.stand(start)?, &[]).into_iter().filter_map(best);
        places.min_by_key(|&place| remoteness(target, place).to_bits()).map(Footing::position)
    }

    /// Where a shortest route may turn.
    pub fn edge_points(&self) -> Vec<Vec3> {
        let place = |at, level| self.settle(Footing { at, level });
        match &self.floors {
            Floors::Flat(area) => {
                area.edge_points.iter().map(|it| place(it.position, 0.0)).collect()
            }
            Floors::Crossing(area) => {
                area.edge_points.iter().map(|(it, level)| place(it.position, *level)).collect()
            }
        }
    }

    /// The edges of the area that the body's centre can be in, and the tips at which they cross.
    pub fn rails_and_nooks(&self) -> (Vec<[DVec2; 2]>, Vec<DVec2>) {
        match &self.floors {
            Floors::Flat(area) => (area.rails.clone(), area.nooks.clone()),
            Floors::Crossing(area) => (
                area.rails.iter().map(|rail| rail.map(|end| end.at)).collect(),
                area.nooks.iter().map(|nook| nook.at).collect(),
            ),
        }
    }

    /// The nearest place to a ground point on each of its floors, from the top down.
    pub fn places_near(&self, at: DVec2) -> Vec<Vec3> {
        let mut levels = self.boundary.levels(at);
        levels.resize(levels.len().max(1), 0.0);
        levels
            .into_iter()
            .filter_map(|level| self.nearest(Footing { at, level }.position()))
            .collect()
    }
}

fn length(corners: &[Footing]) -> f64 {
    corners.windows(2).map(|pair| pair[0].at.distance(pair[1].at)).sum()
}
