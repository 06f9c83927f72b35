//! The time that a walk area takes to get ready, and that routes across it take.

use std::hint::black_box;
use std::path::Path;

use glam::DVec2;
use serde_json::{Value as Json, json};

use super::{chances, median, timed};
use crate::content::problem::Problem;
use crate::formats::boundary;
use crate::geometry::route::{Obstacle, length};
use crate::geometry::walkable::Walkable;
use crate::platform::files;

/// Of a list of routes, all of which are timed at once.
const PASSES: usize = 200;
const RANDOM_ROUTES: usize = 500;
/// Metres between the centres of two actors who touch.
const ACTOR_GAP: f64 = 0.55;

/// `ends` is a JSON file: for each route its start and goal, each as `[x, z]`. Without it they are
/// drawn by chance.
pub fn run(file: &Path, ends: Option<&Path>, radius: f32) -> Result<Json, Problem> {
    let read = || files::read_lone(file, boundary::read).map(|set| set.flat_area(radius));
    let (area, seconds) = timed(read);
    let area = area.map_err(|cause| Problem::in_file(file.display(), cause))?;
    if area.nearest(DVec2::ZERO).is_none() {
        return Err(Problem::in_file(file.display(), "a body of this radius fits nowhere"));
    }
    let read_ends = |ends: &Path| {
        let parsed = files::text(ends)
            .and_then(|text| serde_json::from_str(&text).map_err(|cause| cause.to_string()));
        parsed.map_err(|cause| Problem::in_file(ends.display(), cause))
    };
    let mut report = ends
        .map(read_ends)
        .transpose()?
        .map_or_else(|| by_chance(&area), |ends| listed(&area, ends));
    (report["ready_ms"], report["edges"]) =
        (json!(1e3 * seconds), json!(area.boundary.planes.len()));
    Ok(report)
}

fn stand(area: &Walkable, point: DVec2) -> DVec2 {
    area.nearest(point).unwrap_or(point)
}

/// The peer finds where each end lies as part of a route, so that is timed here too.
fn listed(area: &Walkable, ends: Vec<[[f64; 2]; 2]>) -> Json {
    let route = |&[start, goal]: &[[f64; 2]; 2]| {
        area.route(stand(area, start.into()), stand(area, goal.into()), &[])
    };
    let pass = || ends.iter().for_each(|ends| _ = black_box(route(black_box(ends))));
    let microseconds =
        median((0..PASSES).map(|_| 1e6 * timed(pass).1 / ends.len() as f64).collect());
    let lengths: Vec<_> = ends.iter().map(|ends| route(ends).as_deref().map(length)).collect();
    json!({ "route_us": microseconds, "lengths": lengths })
}

/// The ends lie near the walls, where the deepest bays are and the most corners are in line.
fn by_chance(area: &Walkable) -> Json {
    let (planes, mut chance) = (&area.boundary.planes, chances());
    // A search keeps nothing for the next, so the quicker of two differs only by what else the
    // machine was doing.
    let milliseconds = |work: &dyn Fn()| 1e3 * timed(work).1.min(timed(work).1);
    let (mut plain, mut crowded, mut clicks) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..RANDOM_ROUTES {
        let [from, to] = [(); 2].map(|()| {
            let plane = planes[(chance() * planes.len() as f64) as usize];
            plane.ends[0].lerp(plane.ends[1], chance()) + plane.direction() * chance()
        });
        let (start, goal) = (stand(area, from), stand(area, to));
        plain.push(milliseconds(&|| _ = black_box(area.route(start, goal, &[]))));
        clicks.push(milliseconds(&|| _ = black_box(area.nearest_reachable(start, to))));
        let Some(route) = area.route(start, goal, &[]) else { continue };
        let leg = &route[(chance() * (route.len() - 1) as f64) as usize..];
        let actor = Obstacle { center: leg[0].lerp(leg[1], chance()), radius: ACTOR_GAP };
        if !actor.blocks(start, start) && !actor.blocks(goal, goal) {
            crowded.push(milliseconds(&|| _ = black_box(area.route(start, goal, &[actor]))));
        }
    }
    let worst = |samples: &[f64]| samples.iter().copied().fold(0.0, f64::max);
    json!({
        "worst_ms": worst(&plain),
        "route_ms": median(plain),
        "worst_round_actor_ms": worst(&crowded),
        "worst_click_ms": worst(&clicks),
    })
}
