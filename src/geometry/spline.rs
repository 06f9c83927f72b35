//! Smooths a route with a Catmull-Rom spline that stays in the walk area, and measures along it.

use glam::DVec2;

use super::route::Obstacle;
use super::walkable::Walkable;
use super::{Footing, crossing};

/// Metres between the points at which a path is tried.
const SAMPLING: f64 = 0.02;

/// Metres between the points that stand for a curve.
const SPACING: f64 = 0.08;
/// Metres. A longer tangent would swing a long straight stretch wide of its line.
const LONGEST_TANGENT: f64 = 1.5;
/// Metres that a path marks time for on each side of a passage, so that each end is a stretch of it.
const THRESHOLD: f64 = 0.02;

/// A line of short, straight pieces that can be walked at even speed.
#[derive(Clone, Debug)]
pub struct Path {
    pub points: Vec<DVec2>,
    /// About how high each point is.
    levels: Vec<f32>,
    /// How far along the path each point lies.
    distances: Vec<f64>,
    /// The distances at which it jumps through a passage, each with that passage's number.
    pub jumps: Vec<(f64, usize)>,
}

impl Path {
    /// Where a span of the spline would come too near the boundary, the tangents at its ends are
    /// shortened until it does not. At worst the span is the route's own straight line, which is
    /// free. `go` gives the height at which a short step ends, if it is clear.
    fn smooth(route: &[Footing], go: impl Fn(Footing, DVec2) -> Option<f32>) -> Self {
        let mut corners = route.to_vec();
        corners.dedup_by(|a, b| a.at.distance(b.at) < 1e-9);
        let knots: Vec<_> = corners.iter().map(|corner| corner.at).collect();
        let spans = knots.len().saturating_sub(1);
        let mut slack = vec![1.0; knots.len()];
        let mut index = 0;
        while index < spans {
            let is_straight = slack[index] == 0.0 && slack[index + 1] == 0.0;
            let step = |from: Footing, &at: &DVec2| Some(Footing { at, level: go(from, at)? });
            if is_straight
                || span(&knots, &slack, index)[1..].iter().try_fold(corners[index], step).is_some()
            {
                index += 1;
                continue;
            }
            for knot in &mut slack[index..=index + 1] {
                *knot = if *knot < 0.1 { 0.0 } else { *knot / 2.0 };
            }
            index = index.saturating_sub(1);
        }
        let (points, levels) = (vec![knots[0]], vec![corners[0].level]);
        let mut path = Self { points, levels, distances: vec![0.0], jumps: Vec::new() };
        for at in (0..spans).flat_map(|index| span(&knots, &slack, index).into_iter().skip(1)) {
            path.push(
                Footing { at, ..corners[0] },
                path.points[path.points.len() - 1].distance(at),
            );
        }
        path
    }

    /// Where floors cross, each point needs its height.
    pub fn on_storeys(route: &[Footing], go: impl Fn(Footing, DVec2) -> Option<f32>) -> Self {
        let mut path = Self::smooth(route, &go);
        for index in 1..path.points.len() {
            let from = Footing { at: path.points[index - 1], level: path.levels[index - 1] };
            path.levels[index] = go(from, path.points[index]).unwrap_or(from.level);
        }
        path
    }

    pub fn on_flat(route: &[Footing], area: &Walkable) -> Self {
        Self::smooth(route, |from, to| {
            area.boundary.keeps_clear([from.at, to], area.radius * 0.99).then_some(0.0)
        })
    }

    fn push(&mut self, point: Footing, further: f64) {
        self.distances.push(self.length() + further);
        self.points.push(point.at);
        self.levels.push(point.level);
    }

    /// Jumps through a passage to the start of another path, and follows that.
    pub fn go_on(&mut self, passage: usize, next: Self) {
        self.push(self.footing(self.length()), THRESHOLD);
        self.jumps.push((self.length(), passage));
        self.push(next.footing(0.0), 0.0);
        let gaps = [THRESHOLD].into_iter().chain(next.distances.windows(2).map(|it| it[1] - it[0]));
        for ((&at, &level), gap) in next.points.iter().zip(&next.levels).zip(gaps) {
            self.push(Footing { at, level }, gap);
        }
    }

    /// Each of its points, with its height.
    pub fn footings(&self) -> impl Iterator<Item = Footing> {
        self.points.iter().zip(&self.levels).map(|(&at, &level)| Footing { at, level })
    }

    pub fn length(&self) -> f64 {
        self.distances[self.distances.len() - 1]
    }

    /// Distances along the path, close together, from one end to the other.
    fn samples(&self) -> impl Iterator<Item = f64> {
        let length = self.length();
        (0..=(length / SAMPLING).ceil() as usize)
            .map(move |step| (step as f64 * SAMPLING).min(length))
    }

    /// The distances along the path at which it crosses any of some edges, or jumps, in order.
    pub fn crossings<'a>(&self, edges: impl IntoIterator<Item = &'a [DVec2; 2]>) -> Vec<f64> {
        let low = self.points.iter().copied().fold(DVec2::MAX, DVec2::min);
        let high = self.points.iter().copied().fold(DVec2::MIN, DVec2::max);
        let mut distances: Vec<_> = self.jumps.iter().map(|&(distance, _)| distance).collect();
        for &[from, to] in edges {
            if from.max(to).cmplt(low).any() || from.min(to).cmpgt(high).any() {
                continue;
            }
            for (piece, span) in self.points.windows(2).zip(self.distances.windows(2)) {
                if span[0] < span[1]
                    && let Some(point) = crossing([piece[0], piece[1]], [from, to])
                {
                    distances.push(span[0] + piece[0].distance(point));
                }
            }
        }
        distances.sort_by(f64::total_cmp);
        distances
    }

    /// How far to go to stop at the edge of something that the path ends in.
    pub fn length_short_of(&self, other: Obstacle) -> f64 {
        let is_there = |&distance: &f64| {
            self.length() - distance < 2.0 * other.radius
                && self.jumps.last().is_none_or(|&(jump, _)| distance > jump + THRESHOLD / 2.0)
                && other.blocks(self.at(distance), self.at(distance))
        };
        self.samples().find(is_there).unwrap_or(self.length())
    }

    /// The point `distance` metres along.
    pub fn at(&self, distance: f64) -> DVec2 {
        self.footing(distance).at
    }

    pub fn footing(&self, distance: f64) -> Footing {
        let next = self.distances.partition_point(|&d| d <= distance).max(1);
        let (from, level) = (self.points[next - 1], self.levels[next - 1]);
        let Some(&to) = self.points.get(next) else { return Footing { at: from, level } };
        let share = (distance - self.distances[next - 1])
            / (self.distances[next] - self.distances[next - 1]);
        Footing {
            at: from.lerp(to, share),
            level: level + (self.levels[next] - level) * share as f32,
        }
    }
}

/// The points of the curve from knot `index` to the next, both included.
fn span(knots: &[DVec2], slack: &[f64], index: usize) -> Vec<DVec2> {
    let (from, to) = (knots[index], knots[index + 1]);
    let length = from.distance(to);
    let tangent = |knot: usize| {
        let before = knots[knot] - knots[knot.saturating_sub(1)];
        let after = knots[(knot + 1).min(knots.len() - 1)] - knots[knot];
        // The centripetal form weighs each side by the other's length, which cannot make a loop.
        let weighed = before.normalize_or_zero() * after.length()
            + after.normalize_or_zero() * before.length();
        weighed.normalize_or((to - from) / length) * length.min(LONGEST_TANGENT) * slack[knot]
    };
    let controls = [from + tangent(index) / 3.0, to - tangent(index + 1) / 3.0];
    let count = (length / SPACING).ceil().clamp(2.0, 256.0);
    let point = |step: u32| {
        let t = f64::from(step) / count;
        let u = 1.0 - t;
        from * (u * u * u)
            + controls[0] * 3.0 * u * u * t
            + controls[1] * 3.0 * u * t * t
            + to * (t * t * t)
    };
    (0..=count as u32).map(point).collect()
}
