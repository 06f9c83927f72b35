//! Walking by stick or keys, and the footsteps of everyone who walks.

use glam::{DVec2, Vec2, Vec3};

use super::Game;
use super::player::PlayerWalk;
use crate::frame::Sound;
use crate::geometry::ground;
use crate::geometry::route::length;
use crate::story::places::Destination;

/// Metres ahead that a steered player makes for, and that a tap of a key takes them.
const PACE: f64 = 0.7;
/// Ticks between two looks at the way ahead.
const PERIOD: u64 = 6;
/// The tilts of the stick from which the player walks, and runs.
const WALKS: f32 = 0.25;
const RUNS: f32 = 0.95;
/// Radians. While the stick turns less than this, a cut to another camera does not turn the player round.
const STEADY: f32 = 0.5;

/// A walk that follows the stick.
pub struct Steering {
    /// The tilt that it began with, and which way on the ground was then up the screen.
    tilt: Vec2,
    ahead: DVec2,
    ticks: u64,
}

impl Game {
    fn screen_ahead(&self) -> DVec2 {
        let camera = &self.story.current_shot(&self.project.content).camera;
        // For a camera that looks straight down, the top of the picture is the only ahead that there is.
        let upwards = camera.ray(camera.plate * Vec2::new(0.5, 0.0)).at(10.0)
            - camera.ray(camera.plate / 2.0).at(10.0);
        ground(if camera.forward().dot(Vec3::Y).abs() > 0.99 { upwards } else { camera.forward() })
            .normalize_or(DVec2::NEG_Y)
    }

    pub(super) fn step(&mut self, tilt: Vec2) {
        self.walk_towards(tilt, self.screen_ahead(), false);
    }

    /// Sets off for a point a pace away, sliding along a wall that is in the way.
    fn walk_towards(&mut self, tilt: Vec2, ahead: DVec2, is_run: bool) {
        let is_closeup = self.story.current_shot(&self.project.content).is_closeup;
        let Some(body) = self.stage.bodies.get(&self.story.player).filter(|_| !is_closeup) else {
            return;
        };
        let (area, way) = (
            &body.area,
            (ahead.perp() * f64::from(tilt.x) + ahead * f64::from(tilt.y)).normalize_or_zero(),
        );
        let Some(start) = area.nearest(ground(body.spot.position)) else { return };
        let is_near = |goal: &DVec2| {
            area.route(start, *goal, &[]).is_some_and(|route| length(&route) < 1.6 * PACE)
        };
        let goal = [1.0, 0.5, 0.25]
            .into_iter()
            .filter_map(|share| area.nearest(start + way * PACE * share))
            .find(is_near);
        if let Some(goal) = goal.filter(|goal| (*goal - start).dot(way) > 0.03) {
            let to = Destination {
                position: area.boundary.lift(goal),
                heading: None,
                mark: None,
                beside: None,
            };
            self.start_walk(PlayerWalk { to, is_run, then: None });
        }
    }

    pub(super) fn steer_player(&mut self) {
        let tilt = self.ui.steering();
        if tilt.length() < WALKS || !self.accepts_actions() {
            // A walk to something that has been picked since is not the stick's to stop.
            if tilt.length() < WALKS
                && self.steering.take().is_some()
                && self.player_walk.as_ref().is_some_and(|walk| walk.then.is_none())
            {
                self.hold_player(&self.story.player.clone());
            }
            return;
        }
        let kept =
            self.steering.take().filter(|steering| steering.tilt.angle_to(tilt).abs() < STEADY);
        let steering = kept.unwrap_or(Steering { tilt, ahead: self.screen_ahead(), ticks: 0 });
        if steering.ticks.is_multiple_of(PERIOD)
            && (steering.ticks == 0
                || self.player_walk.as_ref().is_none_or(|walk| walk.then.is_none()))
        {
            self.walk_towards(tilt, steering.ahead, tilt.length() > RUNS);
        }
        self.steering = Some(Steering { ticks: steering.ticks + 1, ..steering });
    }

    /// One for each foot that has landed on this tick.
    pub(super) fn footsteps(&self) -> Vec<Sound> {
        let files = &self.story.current_scene(&self.project.content).footsteps;
        let landed = self
            .stage_on_screen()
            .bodies
            .values()
            .filter_map(|body| body.footfall)
            .filter(|_| !files.is_empty());
        landed
            .map(|count| Sound { path: files[count % files.len()].clone(), volume: 1.0 })
            .collect()
    }
}
