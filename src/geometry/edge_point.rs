//! The places where a shortest route may turn, and the directions in which it can pass them.

use std::f64::consts::PI;

use glam::DVec2;

use super::sight::Cone;

/// A radius of zero is taken as this. One test of distance then serves every radius, and a route
/// that grazes an edge needs no special case.
pub const SMALLEST_RADIUS: f64 = 2e-5;
/// The most that a route turns at one edge point. The points then lie within 2% of the radius.
const TURN_PER_POINT: f64 = PI / 8.0;
/// The slope by which a leg may miss grazing, as it does along corners that are in line but for
/// rounding.
const LEEWAY: f64 = 1e-4;

/// A corner of the boundary, pushed out by the radius.
#[derive(Clone, Copy, Debug)]
pub struct EdgePoint {
    pub position: DVec2,
    /// Half way between the directions in which the way round arrives and leaves, with the corner
    /// on its left.
    along: DVec2,
    /// The slope of either from `along`.
    spread: f64,
}

impl EdgePoint {
    /// Whether a line through this point, in either direction, stays outside the way round the
    /// corner.
    pub(super) fn is_grazed_by(&self, line: DVec2) -> bool {
        self.along.perp_dot(line).abs() <= self.spread * self.along.dot(line).abs()
    }

    /// All the directions that graze it.
    pub(super) fn cones(&self) -> [Cone; 2] {
        [self.along, -self.along].map(|axis| Cone { axis, slopes: [-self.spread, self.spread] })
    }

    /// Those in which a taut route goes on: they turn towards the corner. None if it did not arrive
    /// grazing.
    pub(super) fn cone_after(&self, arrival: DVec2) -> Option<Cone> {
        let slope = self.along.perp_dot(arrival) / self.along.dot(arrival);
        (slope.abs() <= self.spread).then(|| {
            if self.along.dot(arrival) > 0.0 {
                Cone { axis: self.along, slopes: [slope - LEEWAY, self.spread] }
            } else {
                Cone { axis: -self.along, slopes: [-self.spread, slope + LEEWAY] }
            }
        })
    }
}

/// The corners of a polygon that stands just outside an arc, which starts towards `outward` and
/// sweeps `turn`.
pub fn round_corner(center: DVec2, outward: DVec2, turn: f64, radius: f64) -> Vec<EdgePoint> {
    let is_point = radius <= SMALLEST_RADIUS;
    let count =
        (turn.abs() / if is_point { PI / 2.0 } else { TURN_PER_POINT } - 1e-6).ceil().max(1.0);
    let step = turn / count;
    let point = |index: usize| {
        let towards = DVec2::from_angle(step * (index as f64 + 0.5)).rotate(outward);
        let position = center + towards * radius / libm::cos(step / 2.0);
        EdgePoint { position, along: towards.perp(), spread: libm::tan(step / 2.0).abs() + LEEWAY }
    };
    (0..count as usize).map(point).collect()
}
