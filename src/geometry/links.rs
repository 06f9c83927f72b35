//! The straight legs between edge points that a shortest route can be made of, worked out ahead.
//!
//! Two points are linked if the line between them grazes both and is free. Among walls a point has
//! a few links. Round a wide floor every corner sees every other, and listing them all would take
//! the square of their number. So the work is rationed, and a point that overruns its share is left
//! for each search to look from.

use std::ops::ControlFlow;

use glam::DVec2;

use super::edge_point::EdgePoint;
use super::sight::Visibility;

/// Steps of `Visibility::look` for each plane. A small area needs far fewer.
const RATION: usize = 8_000;
/// How many even shares of what is left one point may take.
const SHARES: usize = 4;
/// About what trying a leg against the planes costs, in the same steps.
const TRIAL: usize = 60;
const MOST_LINKS: usize = 256;
/// After this many points running have overrun, only one in as many is tried, until one does not.
const PATIENCE: usize = 16;
/// How many of the points last seen are asked whether they stand in front of the next.
const SCREENS: usize = 4;
/// The share of the radius within which a point counts as lying on a leg.
pub const IN_LINE: f64 = 1e-3;

#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub to: usize,
    pub length: f64,
}

/// The edge points of a walk area, and what is needed to find the legs between them.
pub struct Corners<'a> {
    pub edge_points: &'a [EdgePoint],
    pub sight: &'a Visibility,
    pub radius: f64,
    pub plane_count: usize,
    /// Whether the body can go straight from one point to another.
    pub is_free: &'a dyn Fn(DVec2, DVec2) -> bool,
}

/// For each edge point its links, unless they are too much work.
pub fn find(area: &Corners) -> Vec<Option<Box<[Link]>>> {
    let (count, mut ration) = (area.edge_points.len(), RATION * area.plane_count);
    let mut overruns = 0;
    let rationed = |index: usize| {
        if overruns >= PATIENCE && !index.is_multiple_of(PATIENCE) {
            return None;
        }
        let share = (SHARES * ration / (count - index)).min(ration);
        let mut allowance = share;
        let links = links_of(area, index, &mut allowance);
        ration -= share - allowance;
        overruns = if links.is_some() { 0 } else { overruns + 1 };
        links
    };
    (0..count).map(rationed).collect()
}

fn links_of(area: &Corners, index: usize, allowance: &mut usize) -> Option<Box<[Link]>> {
    let (points, from) = (&area.edge_points, &area.edge_points[index]);
    let mut seen: Vec<(usize, DVec2)> = Vec::new();
    let looked = area.sight.look(area.sight.eyes[index], &from.cones(), allowance, |to, line| {
        // Of a row of corners only the nearest is linked, or each would be linked to all the rest.
        let is_screen = |&(screen, nearer): &(usize, DVec2)| {
            let onward = line - nearer;
            super::squared(line.perp_dot(nearer))
                <= super::squared(IN_LINE * area.radius) * line.length_squared()
                && points[screen].cone_after(nearer).is_some_and(|cone| cone.holds(onward))
                && points[to].is_grazed_by(onward)
        };
        if to != index
            && points[to].is_grazed_by(line)
            && !seen.iter().rev().take(SCREENS).any(is_screen)
        {
            seen.push((to, line));
        }
        if seen.len() > MOST_LINKS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    looked.continue_value()?;
    *allowance = allowance.checked_sub(TRIAL * seen.len())?;
    seen.retain(|&(to, _)| (area.is_free)(from.position, points[to].position));
    Some(seen.into_iter().map(|(to, line)| Link { to, length: line.length() }).collect())
}
