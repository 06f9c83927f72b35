//! All that has time or floats in it: where actors really are, their poses, speech, fades and
//! films. It shows the story and never changes it, so it can be thrown away and built again at any
//! moment.

mod animator;
pub mod body;
pub mod cutscene;
pub mod effects;
pub mod face;
mod feet;
mod flight;
mod performance;
mod posture;
mod props;
pub mod speech;
mod walking;

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, Vec3};

use self::body::{Body, Direction};
use self::effects::ScreenEffects;
use self::flight::Flight;
use self::posture::{REACHING, Reach};
use self::props::PropClocks;
use self::speech::SpokenLine;
use crate::content::{Content, TICK};
use crate::story::Story;
use crate::story::Target;
use crate::story::places::Place;
use crate::story::step::Step;

const FADE_IN_TICKS: u32 = 18;
pub const CARD_TICKS: u32 = 180;
/// The share of the way to its goal that a scrolling shot moves in a tick.
const SCROLL_EASE: f32 = 0.06;

#[derive(Clone, Default)]
pub struct Stage {
    scene: String,
    shot: String,
    pub bodies: BTreeMap<String, Body>,
    pub props: PropClocks,
    /// The props that a step waits for, with the ticks that each takes.
    awaited: BTreeMap<String, u32>,
    /// The names of the places that a sound has come from.
    pub sound_places: BTreeSet<String>,
    pub lines: Vec<SpokenLine>,
    /// How each actor should act on the next tick.
    pub directions: BTreeMap<String, Direction>,
    /// From 0, clear, to 1, black.
    pub darkness: f32,
    /// Added to the darkness each tick.
    fade_rate: f32,
    pub effects: ScreenEffects,
    /// A chapter's title, and the ticks that it has left.
    pub card: Option<(String, u32)>,
    /// The film that is playing, with a number that tells it from an earlier showing.
    pub film: Option<(u64, String)>,
    /// The plate pixel at the top left of the screen.
    pub scroll: Vec2,
    /// Ticks since the stage was first set.
    pub clock: u64,
    /// The camera cuts where it would glide.
    pub has_reduced_motion: bool,
    serials: u64,
}

/// Steps that run side by side, and for how many ticks they have.
#[derive(Default)]
pub struct RunningSteps {
    pub steps: Vec<Step>,
    pub elapsed: u32,
}

impl Stage {
    /// Puts everyone where the story has them, and ends all that was playing.
    pub fn reset(&mut self, content: &Content, story: &Story) {
        *self = Self { clock: self.clock, serials: self.serials, ..Self::default() };
        self.follow(content, story);
    }

    /// Catches up with whatever a script has changed.
    pub fn follow(&mut self, content: &Content, story: &Story) {
        self.effects.follow(story.tint());
        if self.scene != story.scene() {
            self.scene = story.scene().to_owned();
            self.clear_bodies();
            self.sound_places.clear();
        }
        self.props.follow(content, story);
        self.bodies.retain(|name, _| story.is_here(content, name));
        for name in content.cast.keys().filter(|name| story.is_here(content, name)) {
            let Some(area) = story.walkable(content, name) else { continue };
            if self.bodies.contains_key(name) {
                self.change_area(content, story, name, area);
                self.bodies
                    .entry(name.clone())
                    .and_modify(|body| body.follow_seat(content, story, name));
            } else {
                self.bodies.insert(name.clone(), Body::entering(content, story, name, area));
            }
        }
        self.carry(content, story);
        if self.shot != story.shot() {
            self.shot = story.shot().to_owned();
            self.scroll = self.scroll_goal(content, story);
        }
    }

    fn carry(&mut self, content: &Content, story: &Story) {
        for body in self.bodies.values_mut() {
            let carriage = self.props.carriage(story.current_scene(content), body.spot.position);
            body.carried = carriage.unwrap_or_default();
        }
    }

    /// The next `follow` puts everyone and everything back where the story has them.
    pub fn clear_bodies(&mut self) {
        self.props = PropClocks::default();
        self.bodies.clear();
        self.shot.clear();
    }

    /// Takes an actor off, for the next `follow` to put where the story has them.
    pub fn lift(&mut self, actor: &str) {
        self.bodies.remove(actor);
        self.shot.clear();
    }

    /// What would put the player in the middle of the screen.
    fn wanted_scroll(&self, content: &Content, story: &Story) -> Vec2 {
        let camera = &story.current_shot(content).camera;
        let middle = self
            .bodies
            .get(story.player())
            .and_then(|body| camera.project(body.shown_at() + glam::Vec3::Y));
        let free = camera.plate.cmpgt(content.size.as_vec2());
        Vec2::select(
            free,
            middle.unwrap_or(camera.plate / 2.0) - content.size.as_vec2() / 2.0,
            Vec2::ZERO,
        )
    }

    fn scroll_goal(&self, content: &Content, story: &Story) -> Vec2 {
        self.wanted_scroll(content, story)
            .min(story.current_shot(content).camera.plate - content.size.as_vec2())
            .max(Vec2::ZERO)
    }

    pub fn new_serial(&mut self) -> u64 {
        self.serials += 1;
        self.serials
    }

    pub fn fade_in(&mut self) {
        self.fade_rate = -1.0 / FADE_IN_TICKS as f32;
    }

    pub fn tick(&mut self, content: &Content, story: &Story) {
        self.clock += 1;
        self.effects.tick();
        self.props.tick();
        self.lines.retain_mut(|line| {
            line.elapsed += 1;
            line.elapsed < line.ticks
        });
        match self.card.take() {
            Some((title, left)) => self.card = (left > 1).then(|| (title, left - 1)),
            None => self.darkness = (self.darkness + self.fade_rate).clamp(0.0, 1.0),
        }
        self.steer(content, story);
        for (name, body) in &mut self.bodies {
            body.follow_seat(content, story, name);
            body.face.express(story.expression_of(name));
            body.tick(
                story.role(content, name),
                story.pose_of(name),
                self.directions.get(name).unwrap_or(&Direction::default()),
                &story.current_scene(content).set.links,
            );
        }
        self.carry(content, story);
        let goal = self.scroll_goal(content, story);
        self.scroll = match self.has_reduced_motion {
            true if self.wanted_scroll(content, story).distance(self.scroll)
                < 0.35 * content.size.min_element() as f32 =>
            {
                self.scroll
            }
            false if self.scroll.distance(goal) >= 0.5 => self.scroll.lerp(goal, SCROLL_EASE),
            _ => goal,
        };
    }

    pub fn begin(&mut self, content: &Content, story: &Story, step: &Step) {
        let serial = self.new_serial();
        match step {
            Step::Say { actor, text, voice_id, .. } => {
                self.lines.retain(|line| line.actor != *actor);
                self.lines.push(SpokenLine::new(content, actor, text, voice_id, serial));
            }
            Step::Walk { actor, to: Some(to), run } => {
                // A routine may have taken them down a link that leads only one way.
                if !self.walk(content, story, actor, to.clone(), *run) {
                    self.bodies
                        .entry(actor.clone())
                        .and_modify(|it| it.spot.position = to.position);
                }
            }
            Step::Face { actor, place } => self.face(content, story, actor, place),
            Step::Play { actor, clip, .. } => {
                if let Some(body) = self.bodies.get_mut(actor) {
                    body.performance.play(story.role(content, actor), *clip);
                }
            }
            Step::Reach { actor, point } => {
                self.reach(content, story, actor, Reach { point: *point, seconds: 0.0, item: None })
            }
            Step::Give { actor, item, to } => self.hand_over(content, story, [actor, to], item),
            Step::Glide { actor, by, to, ticks, clip } => {
                if let Some(body) = self.bodies.get_mut(actor) {
                    let knots = [&[body.shown_at()], &by[..], &[to.1.position]].concat();
                    body.flight = Some(Flight::along(&knots, *ticks as f32 * TICK, clip.clone()));
                    (body.walk, body.seat) = (None, None);
                    (body.spot.position, body.turn) = (to.1.position, Some(to.1.heading));
                }
            }
            Step::Prop { scene, prop } if *scene == self.scene => {
                if content.scenes[scene].props[prop].model.is_none() {
                    self.props.restart(prop);
                }
                self.awaited.insert(prop.clone(), self.props.length(&content.scenes[scene], prop));
            }
            Step::Video { path } => self.film = Some((serial, path.clone())),
            Step::Fade { dark, ticks } => {
                self.fade_rate = if *dark { 1.0 } else { -1.0 } / (*ticks).max(1) as f32
            }
            Step::Card { title } => self.card = Some((title.clone(), CARD_TICKS)),
            Step::Walk { to: None, .. }
            | Step::Sit { .. }
            | Step::Prop { .. }
            | Step::Wait { .. }
            | Step::Ask { .. }
            | Step::Choose { .. }
            | Step::Cutscene { .. } => {}
        }
    }

    /// A model with no arm that can be bent plays its clip `reach`, if it has one.
    fn reach(&mut self, content: &Content, story: &Story, actor: &str, reach: Reach) {
        let (Some(body), role) = (self.bodies.get_mut(actor), story.role(content, actor)) else {
            return;
        };
        body.reach = Some(reach);
        if let Some(clip) = role.clip("reach").ok().filter(|_| role.summary.rig.arms == [None; 2]) {
            body.performance.play(role, clip);
        }
    }

    /// The two turn to each other, and their hands meet halfway.
    fn hand_over(&mut self, content: &Content, story: &Story, pair: [&String; 2], item: &str) {
        let hand = |name: &String| {
            let role = story.role(content, name);
            let rig = &role.summary.rig;
            let chest = rig.neck.map(|neck| (neck - 0.55 * rig.arm_length) * role.scale);
            Some(
                self.bodies.get(name)?.base(role)
                    + Vec3::Y * chest.unwrap_or(0.6 * role.bounds[1].y),
            )
        };
        let (Some(from), Some(to)) = (hand(pair[0]), hand(pair[1])) else { return };
        let change = REACHING.midpoint(Reach::LETTING_GO);
        for (actor, other, span) in
            [(pair[0], pair[1], 0.0..change), (pair[1], pair[0], change..f32::MAX)]
        {
            self.face(content, story, actor, &Place::Target(Target::Actor(other.clone())));
            self.reach(
                content,
                story,
                actor,
                Reach {
                    point: from.midpoint(to),
                    seconds: 0.0,
                    item: Some((item.to_owned(), span)),
                },
            );
        }
    }

    /// Turns an actor towards a place, or towards where another actor really is.
    pub fn face(&mut self, content: &Content, story: &Story, actor: &str, place: &Place) {
        let point = match place {
            Place::Target(Target::Actor(other)) => {
                self.bodies.get(other).map(|body| body.spot.position)
            }
            _ => story.position_of(content, actor, place),
        };
        if let Some((body, point)) = self.bodies.get_mut(actor).zip(point) {
            body.turn = Some(body.spot.heading_to(point));
        }
    }

    /// Choices and cutscenes are not the stage's to end, and count as done.
    pub fn is_done(&self, running_steps: &RunningSteps) -> bool {
        running_steps.steps.iter().all(|step| match step {
            Step::Say { actor, .. } => !self.lines.iter().any(|line| line.actor == *actor),
            Step::Prop { scene, prop } => {
                let ticks = self.props.ticks(prop).filter(|_| *scene == self.scene);
                ticks.zip(self.awaited.get(prop)).is_none_or(|(gone, length)| gone >= *length)
            }
            Step::Walk { actor, .. }
            | Step::Face { actor, .. }
            | Step::Sit { actor, .. }
            | Step::Glide { actor, .. } => self.bodies.get(actor).is_none_or(Body::is_still),
            Step::Play { actor, until, .. } => {
                let gesture = self.bodies.get(actor).and_then(Body::gesture);
                gesture.is_none_or(|gesture| until.is_some_and(|until| gesture.seconds >= until))
            }
            Step::Reach { actor, .. } | Step::Give { actor, .. } => {
                let reach = self.bodies.get(actor).and_then(|body| body.reach.as_ref());
                reach.is_none_or(|reach| reach.item.is_none() && reach.seconds >= REACHING)
            }
            Step::Wait { ticks } => running_steps.elapsed >= *ticks,
            Step::Video { .. } => self.film.is_none(),
            Step::Fade { dark, ticks } => {
                self.darkness == f32::from(*dark) || running_steps.elapsed > *ticks
            }
            Step::Card { .. } => self.card.is_none(),
            Step::Choose { .. } | Step::Ask { .. } | Step::Cutscene { .. } => true,
        })
    }

    /// Brings a step that has begun to its end at once.
    pub fn finish(&mut self, step: &Step) {
        match step {
            Step::Say { actor, .. } => self.lines.retain(|line| line.actor != *actor),
            Step::Walk { actor, .. }
            | Step::Face { actor, .. }
            | Step::Play { actor, .. }
            | Step::Sit { actor, .. }
            | Step::Glide { actor, .. }
            | Step::Reach { actor, .. } => self.bodies.get_mut(actor).map_or((), Body::arrive),
            Step::Give { actor, to, .. } => {
                for name in [actor, to] {
                    self.bodies.get_mut(name).map_or((), Body::arrive)
                }
            }
            Step::Prop { scene, prop } if *scene == self.scene => {
                self.props.finish(prop);
                self.bodies.values_mut().for_each(|body| body.carried = glam::Mat4::IDENTITY);
            }
            Step::Video { .. } => self.film = None,
            Step::Fade { dark, .. } => self.darkness = f32::from(*dark),
            Step::Card { .. } => self.card = None,
            Step::Prop { .. }
            | Step::Wait { .. }
            | Step::Choose { .. }
            | Step::Ask { .. }
            | Step::Cutscene { .. } => {}
        }
    }

    /// Stops an actor where they are, in mid-word if need be.
    pub fn halt(&mut self, actor: &str) {
        self.lines.retain(|line| line.actor != actor);
        if let Some(body) = self.bodies.get_mut(actor) {
            (body.walk, body.turn, body.performance.gesture, body.reach) = (None, None, None, None);
        }
    }
}
