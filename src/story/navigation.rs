//! The one type that answers where a point is: its zones and region, and the route to another with
//! the zones along it.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;

use crate::content::set::Piece;
use crate::geometry::floor::Floor;
use crate::geometry::route::Obstacle;
use crate::geometry::spline::Path;
use crate::geometry::stack::Stack;
use crate::geometry::terrain::Terrain;
use crate::geometry::{Footing, ground};

/// Metres. A shorter stretch of a route is rounding, as between two zones that abut.
const SHORTEST_LEG: f64 = 5e-4;
/// Metres past a zone's edge at which a walker counts as well inside.
pub const FOOTHOLD: f64 = 0.08;

/// The ground of one scene as it is now, for a body of one size.
#[derive(Clone)]
pub struct Navigation<'a> {
    pub area: Arc<Terrain>,
    pub zones: Vec<&'a Piece<Floor>>,
}

/// A connected piece of the open walk area, cut at zones.
#[derive(Clone, Debug)]
pub struct Region {
    /// The names of the zones that cover it, in order.
    pub zones: Vec<String>,
    /// Any one of its points.
    pub point: Vec3,
}

#[derive(Clone)]
pub struct Route {
    /// The corners before smoothing.
    pub corners: Vec<Footing>,
    pub path: Path,
    /// Never empty. One leg ends and the next begins wherever the path crosses a zone's edge.
    pub legs: Vec<Leg>,
}

/// A stretch of a route that lies in the same zones.
#[derive(Clone, Debug)]
pub struct Leg {
    /// Metres along the path.
    pub span: Range<f64>,
    pub zones: Vec<String>,
}

impl Leg {
    /// A distance along the path that is surely on this leg, and near its start.
    pub fn foothold(&self) -> f64 {
        (self.span.start + FOOTHOLD).min(self.span.start.midpoint(self.span.end))
    }
}

impl Route {
    /// How far along a walker gets who is at `from` and would reach `to`. They stop on any leg that
    /// they would pass over whole, so that whoever looks once a tick sees every one.
    pub fn limit_stride(&self, from: f64, to: f64) -> f64 {
        // Positions are rounded, so one this near to an edge may count as on either side.
        let margin = 0.4 * SHORTEST_LEG;
        for Leg { span, .. } in &self.legs[1..] {
            if from < span.start + margin && to > span.end - margin {
                return span.start.midpoint(span.end);
            }
        }
        to
    }

    pub fn crosses_the_same_zones_as(&self, other: &Self) -> bool {
        self.legs.iter().map(|leg| &leg.zones).eq(other.legs.iter().map(|leg| &leg.zones))
    }
}

/// The props of the pieces that cover a point, in order and each once.
pub fn covering<'a>(
    floors: &Stack,
    pieces: impl IntoIterator<Item = &'a Piece<Floor>>,
    point: Vec3,
) -> Vec<String> {
    let mut props = Vec::new();
    for piece in pieces {
        if floors.covers(&piece.shape, ground(point), point.y) {
            props.push(piece.prop.clone());
        }
    }
    props.sort();
    props.dedup();
    props
}

impl Navigation<'_> {
    pub fn zones_at(&self, point: Vec3) -> Vec<String> {
        covering(&self.area.boundary.all_floors, self.zones.iter().copied(), point)
    }

    pub fn region(&self, point: Vec3) -> Region {
        Region { zones: self.zones_at(point), point }
    }

    /// Whether a point lies in a region's zones, and the shortest way there leaves none of them.
    pub fn is_in(&self, region: &Region, point: Vec3) -> bool {
        if self.zones_at(point) != region.zones {
            return false;
        }
        // A link may lead only one way.
        if !self.area.passages.is_empty() && !self.area.connects(region.point, point) {
            return false;
        }
        if self.zones.is_empty() {
            return self.area.connects(point, region.point);
        }
        self.route(point, region.point, &[]).is_some_and(|route| route.legs.len() == 1)
    }

    /// The way between the places to stand that are nearest to two points.
    pub fn route(&self, from: Vec3, to: Vec3, others: &[(Obstacle, f32)]) -> Option<Route> {
        let (corners, path) = self.area.route(from, to, others)?;
        Some(Route { legs: self.legs(&path), corners, path })
    }

    /// Cuts a path exactly where it meets the zones' edges, so that no zone is too thin to count.
    pub fn legs(&self, path: &Path) -> Vec<Leg> {
        let mut cuts = path.crossings(self.zones.iter().flat_map(|zone| &zone.shape.rim));
        cuts.push(path.length());

        let zones_at = |distance: f64| self.zones_at(path.footing(distance).position());
        let mut legs = vec![Leg { span: 0.0..0.0, zones: zones_at(0.0) }];
        let mut start = 0.0;
        for end in cuts {
            if end - start < SHORTEST_LEG {
                continue;
            }
            let zones = zones_at(f64::midpoint(start, end));
            match legs.last_mut() {
                Some(last) if last.zones == zones => last.span.end = end,
                _ => legs.push(Leg { span: start..end, zones }),
            }
            start = end;
        }
        legs
    }
}
