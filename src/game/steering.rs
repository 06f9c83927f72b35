//! Walking by stick or keys.

use glam::{DVec2, Vec2, Vec3};

use super::player::{Gait, PlayerControl};
use super::world::World;
use crate::geometry::terrain::Passage;
use crate::geometry::{Footing, ground};
use crate::story::places::Destination;
use crate::story::plan::WalkPlan;

/// Metres ahead that a steered player makes for, and that a tap of a key takes them.
const PACE: f64 = 0.7;
/// Metres from its mark within which a link can be taken.
const LINK_REACH: f32 = 0.45;
/// Ticks between two looks at the way ahead.
const PERIOD: u64 = 6;
/// The tilts of the stick from which the player walks, and runs.
const WALKS: f32 = 0.25;
const RUNS: f32 = 0.95;
/// Radians. While the stick turns less than this, a cut to another camera does not turn the player
/// round.
const STEADY: f32 = 0.5;

#[derive(Default)]
pub struct Steering(Option<SteeredWalk>);

struct SteeredWalk {
    /// The tilt that it began with, and which way on the ground was then up the screen.
    tilt: Vec2,
    ahead: DVec2,
    ticks: u64,
}

impl Steering {
    /// Whether a tilt would start a walk.
    pub fn would_start(&self, tilt: Vec2) -> bool {
        self.0.is_none() && tilt.length() >= WALKS
    }

    /// `is_free` says whether the player may act.
    pub fn tick(
        &mut self,
        world: &mut World,
        player: &mut PlayerControl,
        tilt: Vec2,
        is_free: bool,
    ) {
        if tilt.length() < WALKS {
            // A walk to something that has been picked since is not the stick's to stop.
            if self.0.take().is_some() && player.pending_action().is_none() {
                let walker = world.story.player().to_owned();
                player.stop(world, &walker);
            }
            return;
        }
        if !is_free {
            return;
        }
        self.0.take_if(|walk| walk.tilt.angle_to(tilt).abs() >= STEADY);
        let walk = self.0.get_or_insert_with(|| SteeredWalk {
            tilt,
            ahead: screen_ahead(world),
            ticks: 0,
        });
        if walk.ticks.is_multiple_of(PERIOD)
            && (walk.ticks == 0 || player.pending_action().is_none())
        {
            let gait = if tilt.length() > RUNS { Gait::Run } else { Gait::Walk };
            walk_towards(world, player, tilt, walk.ahead, gait);
        }
        walk.ticks += 1;
    }
}

/// Takes one pace across the screen.
pub fn step(world: &mut World, player: &mut PlayerControl, tilt: Vec2) {
    walk_towards(world, player, tilt, screen_ahead(world), Gait::Walk);
}

fn screen_ahead(world: &World) -> DVec2 {
    let camera = &world.story.current_shot(&world.project.content).camera;
    let mut ahead = camera.forward();
    if ahead.dot(Vec3::Y).abs() > 0.99 {
        // The camera looks straight down, so the top of the picture is the only ahead there is.
        let top = camera.ray(camera.plate * Vec2::new(0.5, 0.0)).at(10.0);
        ahead = top - camera.ray(camera.plate / 2.0).at(10.0);
    }
    ground(ahead).normalize_or(DVec2::NEG_Y)
}

/// Sets off for a point a pace away, sliding along a wall that is in the way.
fn walk_towards(
    world: &mut World,
    player: &mut PlayerControl,
    tilt: Vec2,
    ahead: DVec2,
    gait: Gait,
) {
    if world.story.current_shot(&world.project.content).is_closeup {
        return;
    }
    let Some(body) = world.stage.bodies.get(world.story.player()) else { return };
    if body.flight.is_some() {
        return;
    }
    let area = &body.area;
    let Some(start) = area.nearest(body.spot.position) else { return };

    let way = (ahead.perp() * f64::from(tilt.x) + ahead * f64::from(tilt.y)).normalize_or_zero();
    let is_near = |goal: &Vec3| {
        area.route(start, *goal, &[]).is_some_and(|(_, path)| path.length() < 1.6 * PACE)
    };
    let pace =
        |share: f64| Footing { at: ground(start) + way * PACE * share, level: start.y }.position();
    let mut goals = [1.0, 0.5, 0.25].into_iter().filter_map(|share| area.nearest(pace(share)));
    let goal = goals.find(is_near).filter(|goal| ground(*goal - start).dot(way) > 0.03);
    // A link that begins here is taken by pushing its way or, if it is upright, against an edge.
    let is_meant = |link: &&Passage| {
        let lead = ground(link.ends[1] - link.ends[0]);
        let is_ahead = if lead.length() < 0.1 {
            goal.is_none_or(|it| it.distance(start) < LINK_REACH)
        } else {
            lead.normalize().dot(way) > 0.6
        };
        is_ahead && link.ends[0].distance(start) < LINK_REACH
    };
    let link = area.passages.iter().find(is_meant).map(|link| link.ends[1]);
    if let Some(goal) = link.or(goal) {
        let walk = WalkPlan { to: Destination::point(goal), action: None };
        // A stick that leads nowhere needs no message.
        player.start(world, walk, gait).ok();
    }
}
