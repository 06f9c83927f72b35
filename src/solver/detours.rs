//! Finds the way that a player would take, click by click, to get somewhere without setting off a zone on the way.

use std::collections::BTreeMap;

use glam::DVec2;

use super::cells::{beside_edges, covering, first_crossing};
use crate::content::set::Piece;
use crate::geometry::floor::Floor;
use crate::geometry::spline::Path;
use crate::geometry::walkable::Walkable;

/// A scene, a body's radius, and which of the scene's floors, blocks and zones are there.
pub type GroundKey = (String, u32, Vec<bool>);

#[derive(Default)]
pub struct Detours(BTreeMap<(GroundKey, [[u64; 2]; 2]), Vec<DVec2>>);

/// Where one click's walk ends: just past the first edge of a zone, or else at its goal.
pub fn leg(area: &Walkable, zones: &[&Piece<Floor>], start: DVec2, goal: DVec2) -> Option<DVec2> {
    let route = area.route(start, area.nearest(goal)?, &[])?;
    Some(
        (!zones.is_empty())
            .then(|| first_crossing(&Path::smooth(&route, area), zones))
            .flatten()
            .unwrap_or(goal),
    )
}

impl Detours {
    /// The points to go by, so as to cross no edge but the one into the goal's zones. There are none if the
    /// straight way does that, or if no way does. Each other crossing is a move to a cell of its own.
    pub fn find(
        &mut self,
        ground: GroundKey,
        area: &Walkable,
        zones: &[&Piece<Floor>],
        ends: [DVec2; 2],
    ) -> Vec<DVec2> {
        let key = (ground, ends.map(|end| end.to_array().map(f64::to_bits)));
        self.0.entry(key).or_insert_with(|| search(area, zones, ends).unwrap_or_default()).clone()
    }
}

fn search(
    area: &Walkable,
    zones: &[&Piece<Floor>],
    [start, goal]: [DVec2; 2],
) -> Option<Vec<DVec2>> {
    let cover = |point| covering(zones.iter().copied(), point);
    let (here, there) = (cover(start), cover(goal));
    let arrives = |from| {
        leg(area, zones, from, goal)
            .map(|end| end == goal || (here != there && cover(end) == there))
    };
    if arrives(start)? {
        return None;
    }
    let points = beside_edges(zones).into_iter().filter_map(|point| area.nearest(point));
    let mut unreached: Vec<_> = points.filter(|&point| cover(point) == here).collect();
    let (mut ways, mut next) = (vec![vec![start]], 0);
    while let Some(way) = ways.get(next).cloned() {
        let from = way[way.len() - 1];
        if next > 0 && arrives(from)? {
            return Some(way[1..].to_vec());
        }
        let reached =
            unreached.extract_if(.., |&mut point| leg(area, zones, from, point) == Some(point));
        ways.extend(reached.map(|point| [&way[..], &[point]].concat()));
        next += 1;
    }
    None
}
