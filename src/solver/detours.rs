//! Finds the way that a player would take, click by click, to get somewhere without setting off a
//! zone on the way.

use glam::{DVec2, Vec3};

use crate::content::set::Piece;
use crate::geometry::floor::Floor;
use crate::story::navigation::{FOOTHOLD, Navigation};

/// Where one click's walk first stops: just past the first edge of a zone, or else at its goal.
pub fn first_stop(navigation: &Navigation, start: Vec3, goal: Vec3) -> Option<Vec3> {
    if navigation.zones.is_empty() {
        return navigation.area.connects(start, goal).then_some(goal);
    }
    let route = navigation.route(start, goal, &[])?;
    Some(route.legs.get(1).map_or(goal, |leg| navigation.area.along(&route.path, leg.foothold())))
}

/// Points on both sides of some zones' edges and past their corners, so that each way round is
/// found.
pub fn beside_edges(zones: &[&Piece<Floor>]) -> Vec<DVec2> {
    let mut points = Vec::new();
    for rim in zones.iter().map(|zone| &zone.shape.rim) {
        for &[from, to] in rim.iter().step_by(rim.len() / 32 + 1) {
            let along = (to - from).normalize_or_zero() * 2.0 * FOOTHOLD;
            for point in [from - along, from.midpoint(to), to + along] {
                points.extend([point + along.perp(), point - along.perp()]);
            }
        }
    }
    points
}

/// The points to go by, so as to cross no edge but the one into the goal's zones. There are none if
/// the straight way does that, or if no way does. Each other crossing is a move to a cell of its
/// own.
pub fn find(navigation: &Navigation, start: Vec3, goal: Vec3) -> Vec<Vec3> {
    let (here, there) = (navigation.zones_at(start), navigation.zones_at(goal));
    let arrives = |from| {
        let stop = first_stop(navigation, from, goal);
        stop.map(|stop| stop == goal || (here != there && navigation.zones_at(stop) == there))
    };
    if arrives(start) != Some(false) {
        return Vec::new();
    }

    let points = beside_edges(&navigation.zones)
        .into_iter()
        .flat_map(|point| navigation.area.places_near(point));
    let mut unreached: Vec<_> =
        points.filter(|&point| navigation.zones_at(point) == here).collect();
    let (mut ways, mut next) = (vec![vec![start]], 0);
    while let Some(way) = ways.get(next).cloned() {
        let from = way[way.len() - 1];
        if next > 0 && arrives(from) == Some(true) {
            return way[1..].to_vec();
        }
        for point in unreached
            .extract_if(.., |&mut point| first_stop(navigation, from, point) == Some(point))
        {
            ways.push([&way[..], &[point]].concat());
        }
        next += 1;
    }
    Vec::new()
}
