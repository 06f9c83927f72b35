//! Smooths a route with a Catmull-Rom spline that stays in the walk area, and measures along it.

use glam::DVec2;

use super::crossing;
use super::route::Obstacle;
use super::walkable::Walkable;

/// Metres between the points at which a path is tried.
const SAMPLING: f64 = 0.02;

/// Metres between the points that stand for a curve.
const SPACING: f64 = 0.08;
/// Metres. A longer tangent would swing a long straight stretch wide of its line.
const LONGEST_TANGENT: f64 = 1.5;

/// A line of short, straight pieces that can be walked at even speed.
#[derive(Clone, Debug)]
pub struct Path {
    pub points: Vec<DVec2>,
    /// How far along the path each point lies.
    distances: Vec<f64>,
}

impl Path {
    /// Where a span of the spline would come too near the boundary, the tangents at its ends are
    /// shortened until it does not. At worst the span is the route's own straight line, which is
    /// free.
    pub fn smooth(route: &[DVec2], area: &Walkable) -> Self {
        let mut knots = route.to_vec();
        knots.dedup_by(|a, b| a.distance(*b) < 1e-9);
        let spans = knots.len().saturating_sub(1);
        let mut slack = vec![1.0; knots.len()];
        let mut index = 0;
        while index < spans {
            let is_straight = slack[index] == 0.0 && slack[index + 1] == 0.0;
            let clears =
                |pair: &[DVec2]| area.boundary.keeps_clear([pair[0], pair[1]], area.radius * 0.99);
            if is_straight || span(&knots, &slack, index).windows(2).all(clears) {
                index += 1;
                continue;
            }
            for knot in &mut slack[index..=index + 1] {
                *knot = if *knot < 0.1 { 0.0 } else { *knot / 2.0 };
            }
            index = index.saturating_sub(1);
        }
        let mut points = knots[..1].to_vec();
        points.extend((0..spans).flat_map(|index| span(&knots, &slack, index).into_iter().skip(1)));
        Self::through(points)
    }

    fn through(points: Vec<DVec2>) -> Self {
        let mut distances = vec![0.0];
        for pair in points.windows(2) {
            distances.push(distances[distances.len() - 1] + pair[0].distance(pair[1]));
        }
        Self { points, distances }
    }

    pub fn length(&self) -> f64 {
        self.distances[self.distances.len() - 1]
    }

    pub fn end(&self) -> DVec2 {
        self.points[self.points.len() - 1]
    }

    /// Distances along the path, close together, from one end to the other.
    fn samples(&self) -> impl Iterator<Item = f64> {
        let length = self.length();
        (0..=(length / SAMPLING).ceil() as usize)
            .map(move |step| (step as f64 * SAMPLING).min(length))
    }

    /// The distances along the path at which it crosses any of some edges, in order.
    pub fn crossings<'a>(&self, edges: impl IntoIterator<Item = &'a [DVec2; 2]>) -> Vec<f64> {
        let low = self.points.iter().copied().fold(DVec2::MAX, DVec2::min);
        let high = self.points.iter().copied().fold(DVec2::MIN, DVec2::max);
        let mut distances = Vec::new();
        for &[from, to] in edges {
            if from.max(to).cmplt(low).any() || from.min(to).cmpgt(high).any() {
                continue;
            }
            for (piece, start) in self.points.windows(2).zip(&self.distances) {
                if let Some(point) = crossing([piece[0], piece[1]], [from, to]) {
                    distances.push(start + piece[0].distance(point));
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
                && other.blocks(self.at(distance), self.at(distance))
        };
        self.samples().find(is_there).unwrap_or(self.length())
    }

    /// The point `distance` metres along.
    pub fn at(&self, distance: f64) -> DVec2 {
        let next = self.distances.partition_point(|&d| d <= distance).max(1);
        let Some(&end) = self.points.get(next) else { return self.end() };
        let share = (distance - self.distances[next - 1])
            / (self.distances[next] - self.distances[next - 1]);
        self.points[next - 1].lerp(end, share)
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
