//! Floors that lie above one another: which of them can be stood on, and which a block or a zone is
//! meant for.

use std::sync::Arc;

use glam::{DVec2, Vec3};

use super::floor::Floor;
use super::grid::Grid;
use super::weld::TOLERANCE;
use super::{Triangle, bounds, ground};

/// Metres. Floors that meet with less than this between their heights are a step; with more, a
/// cliff.
pub const HIGHEST_STEP: f32 = 0.35;
/// Metres of headroom that may be lacking, so that floors just that far apart cross despite
/// rounding.
const LEEWAY: f32 = 0.005;
/// Square metres. Triangles that overlap by less only touch.
const LEAST_OVERLAP: f64 = 1e-5;

#[derive(Debug)]
pub struct Stack {
    floors: Vec<Arc<Floor>>,
    grid: Grid,
    /// Floors this far apart cross. With none, the highest always counts.
    pub headroom: Option<f32>,
}

impl Stack {
    pub fn new(floors: Vec<Arc<Floor>>, headroom: Option<f32>) -> Self {
        let grid = Grid::new(&floors.iter().map(|floor| floor.rectangle()).collect::<Vec<_>>());
        Self { floors, grid, headroom }
    }

    /// It keeps its headroom only if two of its floors do cross.
    pub fn surveyed(floors: Vec<Arc<Floor>>, headroom: Option<f32>) -> Self {
        let stack = Self::new(floors, headroom);
        let has_room = |overlap: &Vec<(DVec2, f64)>| overlap.iter().any(|&(_, spare)| spare >= 0.0);
        let is_crossed = stack.overlaps().any(|overlap| has_room(&overlap));
        Self { headroom: headroom.filter(|_| is_crossed), ..stack }
    }

    pub fn floors(&self) -> &[Arc<Floor>] {
        &self.floors
    }

    fn heights(&self, point: DVec2) -> impl Iterator<Item = f32> {
        self.grid.near([point], TOLERANCE).flat_map(move |floor| self.floors[floor].heights(point))
    }

    pub fn highest(&self, point: DVec2) -> Option<f32> {
        self.heights(point).reduce(f32::max)
    }

    /// The heights of the floors that have room above them, from the top down.
    pub fn open_heights(&self, point: DVec2) -> Vec<f32> {
        let (mut heights, mut above) = (Vec::from_iter(self.heights(point)), f32::INFINITY);
        heights.sort_by(|a, b| b.total_cmp(a));
        let needed = self.headroom.map_or(f32::INFINITY, |headroom| headroom - LEEWAY);
        heights.retain(|&height| std::mem::replace(&mut above, height) - height >= needed);
        heights
    }

    /// The one of those that is on the same storey as a level.
    pub fn open_height(&self, point: DVec2, level: f32) -> Option<f32> {
        let (headroom, mut own, mut ceiling) = (self.headroom?, f32::MIN, f32::MAX);
        for height in self.heights(point) {
            if height - level >= headroom / 2.0 {
                ceiling = ceiling.min(height);
            } else {
                own = own.max(height);
            }
        }
        (level - own < headroom / 2.0 && ceiling - own >= headroom - LEEWAY).then_some(own)
    }

    /// The floor that something at a point is on, or would fall to. Under them all, it is the lowest.
    fn under(&self, point: DVec2, height: f32) -> Option<f32> {
        let below = self.heights(point).filter(|floor| *floor <= height + HIGHEST_STEP);
        below.reduce(f32::max).or_else(|| self.heights(point).reduce(f32::min))
    }

    /// Whether two heights are too near for a floor to cross another.
    pub fn are_near(&self, a: f32, b: f32) -> bool {
        self.headroom.is_none_or(|headroom| (a - b).abs() < headroom - 4.0 * LEEWAY)
    }

    /// Whether someone who stands at a level is on the storey that a point belongs to.
    pub fn shares_storey(&self, point: Vec3, level: f32) -> bool {
        self.headroom.is_none()
            || self.under(ground(point), point.y).is_none_or(|floor| self.are_near(floor, level))
    }

    /// Whether a floor, block or zone lies at a point, and on that point's own storey.
    pub fn covers(&self, piece: &Floor, point: DVec2, level: f32) -> bool {
        if self.headroom.is_none() {
            return piece.covers(point);
        }
        // The part of a gate that juts out from its bridge does not bar the road below. One that was
        // drawn far from any floor is still meant for something.
        let is_adrift = || {
            let mut middles = piece.triangles.iter().map(|&[a, b, c]| (a + b + c) / 3.0);
            !middles.any(|at| self.heights(ground(at)).any(|floor| self.are_near(floor, at.y)))
        };
        let level = self.under(point, level).unwrap_or(level);
        piece.heights(point).any(|height| {
            let floor = self.under(point, height).unwrap_or(height);
            self.are_near(floor, level) && (self.are_near(floor, height) || is_adrift())
        })
    }

    /// The lines along which a floor comes down to just the headroom above another.
    pub fn low_ceilings(&self) -> Vec<[DVec2; 2]> {
        let line = |overlap: Vec<(DVec2, f64)>| {
            let sides = overlap.iter().zip(overlap.iter().cycle().skip(1));
            let mut cuts = sides
                .filter(|(from, to)| (from.1 < 0.0) != (to.1 < 0.0))
                .map(|(from, to)| from.0.lerp(to.0, from.1 / (from.1 - to.1)));
            Some([cuts.next()?, cuts.next()?])
        };
        self.overlaps().filter_map(line).collect()
    }

    /// The outline of the ground that two triangles share, wherever one may be high enough above the
    /// other. Each corner has the headroom that is to spare there.
    fn overlaps(&self) -> impl Iterator<Item = Vec<(DVec2, f64)>> {
        let needed = self.headroom.map_or(f32::INFINITY, |headroom| headroom - LEEWAY);
        let all = || self.floors.iter().flat_map(|floor| &floor.triangles);
        let [lowest, _] = bounds(all().flatten().copied()).unwrap_or_default();
        let top = |triangle: &Triangle| triangle.iter().map(|at| at.y).fold(f32::MIN, f32::max);
        all().filter(move |upper| top(upper) - lowest.y >= needed).flat_map(move |upper| {
            let near = self.floors.iter().flat_map(|floor| floor.triangles_near(upper));
            near.filter(move |lower| lower.iter().any(|at| top(upper) - at.y >= needed)).filter_map(
                move |lower| {
                    let spare =
                        |at| height_of(upper, at) - height_of(lower, at) - f64::from(needed);
                    Some(shared(upper, lower)?.into_iter().map(|at| (at, spare(at))).collect())
                },
            )
        })
    }
}

/// Of the plane that a triangle lies in.
fn height_of(triangle: &Triangle, point: DVec2) -> f64 {
    let [a, b, c] = triangle.map(|corner| corner.as_dvec3());
    let normal = (b - a).cross(c - a);
    a.y - (normal.x * (point.x - a.x) + normal.z * (point.y - a.z)) / normal.y
}

/// The outline of the ground that both cover.
fn shared(first: &Triangle, second: &Triangle) -> Option<Vec<DVec2>> {
    let (mut outline, [a, b, c]) = (first.map(ground).to_vec(), second.map(ground));
    let winding = (b - a).perp_dot(c - a).signum();
    for (from, to) in [(a, b), (b, c), (c, a)] {
        let inside = |point: DVec2| winding * (to - from).perp_dot(point - from);
        let mut kept = Vec::new();
        for (&this, &next) in outline.iter().zip(outline.iter().cycle().skip(1)) {
            kept.extend((inside(this) >= 0.0).then_some(this));
            if (inside(this) >= 0.0) != (inside(next) >= 0.0) {
                kept.push(this.lerp(next, inside(this) / (inside(this) - inside(next))));
            }
        }
        outline = kept;
    }
    let area: f64 =
        outline.windows(2).map(|side| (side[0] - outline[0]).perp_dot(side[1] - outline[0])).sum();
    (area.abs() / 2.0 >= LEAST_OVERLAP).then_some(outline)
}
