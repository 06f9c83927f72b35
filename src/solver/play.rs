//! Plays one move of the player's on a real story, through the real handlers, at once. The rules
//! are those of `story/plan.rs`; this only jumps to the next point at which the game would ask
//! them.

use glam::{DVec2, Vec3};

use super::cells::{CellId, Cells};
use super::detours::first_stop;
use super::presses::{Press, Presser};
use crate::content::problem::Problem;
use crate::geometry::{Footing, ground};
use crate::story::dialog::{close_empty_menus, is_offered};
use crate::story::host::Scripts;
use crate::story::places::{Destination, talking_distance};
use crate::story::plan::{self, Arrival, Plan, WalkPlan};
use crate::story::registry::{Placement, Source};
use crate::story::step::Choice;
use crate::story::trace::{Abstraction, TraceEntry};
use crate::story::transaction::{Answer, Progress, Transaction};
use crate::story::{Action, Event, Fact, Project, Story, Target, Verb, screens, typing};

/// From how many sides a player is tried at walking up to an actor.
const SIDES: u32 = 48;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Move {
    /// Runs what is queued in the starting story.
    Open,
    Look(Target),
    /// A left click, with an item in hand or without.
    Click(Target, Option<String>),
    /// One that is picked from the menu of verbs.
    Verb(Verb, Target),
    /// Any control of a screen.
    Press(String),
    /// Closes the topmost modal screen.
    Close,
    /// Runs the handler of an action that may not be on offer, to learn whether it does anything.
    Probe(Action),
    /// A dialog option, by its key.
    Choose(String),
    Fire(String),
    Walk(CellId),
    /// Goes one leg further towards the pending action.
    WalkOn,
    /// Gives up the pending action, and stays.
    Stop,
    LeaveCloseup,
}

/// What a move came to, as a playtest and a hint need it.
#[derive(Clone, Debug, Default)]
pub struct MoveRecord {
    /// Where the player was taken to stand, in a scene where the way taken matters.
    pub from: Option<Vec3>,
    /// The points that they then go by, to keep out of zones.
    pub by_way_of: Vec<Vec3>,
    /// Whether floors cross there, so that a point needs its height.
    pub has_storeys: bool,
    /// The action that was done.
    pub action: Option<Action>,
    /// Where the player got to, if they did no action there.
    pub walk_to: Option<Vec3>,
    /// Whether the player walks up to the action's target.
    pub is_walked_to: bool,
    /// The action that the player is still on the way to, though its target is off the screen now.
    /// Any other is forgotten at each stop, since the player could as well click again.
    pub pending: Option<Action>,
    /// Where its first handler is.
    pub source: Option<Source>,
    /// Whether something else that could be meant has the name of its target.
    pub is_ambiguous: bool,
    pub press: Option<Press>,
    pub choices: Vec<Choice>,
    pub error: Option<Problem>,
}

impl MoveRecord {
    /// As a message names it.
    pub fn handler(&self) -> String {
        match &self.source {
            Some(Source { file, line }) => format!("the handler at {file}:{line}"),
            None => "a handler".into(),
        }
    }
}

pub struct Played {
    /// None if the move is not on offer.
    pub record: Option<MoveRecord>,
    pub entries: Vec<TraceEntry>,
}

impl Played {
    pub fn handler(&self) -> String {
        self.record.as_ref().map_or_else(|| MoveRecord::default().handler(), MoveRecord::handler)
    }
}

/// The outcomes that a move's rolls and choices have. When these run out, each is its first.
#[derive(Default)]
pub struct Picks {
    pub rolls: Vec<i64>,
    pub choices: Vec<usize>,
}

/// `pending` is the action that the player is on the way to.
pub fn play(
    scripts: &mut Scripts,
    cells: &mut Cells,
    story: &mut Story,
    pending: Option<Action>,
    wanted: &Move,
    picks: &Picks,
    abstraction: Abstraction,
) -> Played {
    let project = scripts.project.clone();
    let kept = std::mem::replace(&mut scripts.fixed_rolls, picks.rolls.iter().copied().collect());
    let record = MoveRecord { pending, ..MoveRecord::default() };
    story.start_trace(abstraction);

    let mut player = MovePlayer {
        project: &project,
        scripts,
        cells,
        story,
        choices: picks.choices.iter(),
        record,
    };
    let record = player.play(wanted).map(|()| player.record);
    scripts.fixed_rolls = kept;
    Played { record, entries: story.end_trace() }
}

struct MovePlayer<'a> {
    project: &'a Project,
    scripts: &'a mut Scripts,
    cells: &'a mut Cells,
    story: &'a mut Story,
    choices: std::slice::Iter<'a, usize>,
    record: MoveRecord,
}

impl MovePlayer<'_> {
    /// None if the move is not on offer.
    fn play(&mut self, wanted: &Move) -> Option<()> {
        let goes_anywhere = match wanted {
            Move::Look(target) | Move::Click(target, _) | Move::Verb(_, target) => {
                matches!(target, Target::Item(_))
            }
            Move::Press(screen) => {
                self.project.registry.screens[screen].placement == Placement::Hud
            }
            _ => false,
        };
        if !goes_anywhere {
            // All other moves depend on where the player is, what menu is open and what is pending.
            self.story.scene();
        }
        self.begin(wanted)?;
        self.run_queue();

        let (project, story) = (self.project, &*self.story);
        self.record.pending.take_if(|action| {
            !plan::is_possible(project, story, action) || story.offers(project, &action.target)
        });
        // A click that came to no more than its walk is the same as a `Walk`.
        let is_mere_walk = self.record.action.is_none() && self.record.pending.is_none();
        if matches!(wanted, Move::Click(..) | Move::Verb(..)) && is_mere_walk {
            return None;
        }

        self.story.gather_followers(&project.content);
        // A move that can be made anywhere, and has not looked at the place, has opened no menu.
        let may_have_menu =
            self.story.with_trace(|trace| trace.has_read(&Fact::Place)) == Some(true);
        if may_have_menu && self.story.ending().is_none() {
            let mut problems = Vec::new();
            close_empty_menus(self.scripts, self.story, &mut problems);
            self.note_error(problems.into_iter().next());
        }
        Some(())
    }

    fn note_error(&mut self, error: Option<Problem>) {
        self.record.error = self.record.error.take().or(error);
    }

    /// Queues the move's events.
    fn begin(&mut self, wanted: &Move) -> Option<()> {
        let project = self.project;
        match wanted {
            Move::Open => {}
            Move::Look(target) => {
                self.story.offers(project, target).then_some(())?;
                self.act(Action { verb: Verb::Look, target: target.clone(), item: None })?;
            }
            Move::Click(target, item) => {
                let mut things = item.iter().cloned().map(Target::Item).chain([target.clone()]);
                things.all(|thing| self.story.offers(project, &thing)).then_some(())?;
                (item.is_some() || self.story.verbs_for(project, target).is_empty())
                    .then_some(())?;
                self.act(self.story.click_action(project, target.clone(), item.clone()))?;
            }
            Move::Verb(verb, target) => {
                (self.story.offers(project, target)
                    && self.story.verbs_for(project, target).contains(verb))
                .then_some(())?;
                self.act(Action { verb: *verb, target: target.clone(), item: None })?;
            }
            Move::Press(screen) => {
                match (Presser {
                    scripts: self.scripts,
                    story: self.story,
                    choices: &mut self.choices,
                })
                .press(screen)
                {
                    Ok(press) => {
                        let (press, event) = press?;
                        self.record.press = Some(press);
                        self.story.push_event(event);
                    }
                    Err(problem) => self.record.error = Some(problem),
                }
            }
            Move::Close => {
                let is_closable = |id: &&String| {
                    project.registry.screens.get(*id).is_none_or(|screen| screen.is_closable)
                };
                self.story
                    .push_event(screens::closing(self.story.top_screen().filter(is_closable)?));
            }
            Move::Probe(action) => self.story.push_event(Event::Act(action.clone())),
            Move::Choose(key) => {
                let (option, mut problems) = (project.registry.option(key)?, Vec::new());
                if is_offered(self.scripts, self.story, option, &mut problems) {
                    self.record.source = Some(option.source.clone());
                    self.story.push_event(Event::Choose { option: key.clone() });
                } else {
                    // A condition that raises hides its option, and the move does nothing but
                    // raise.
                    self.record.error = Some(problems.into_iter().next()?);
                }
            }
            Move::Fire(name) => self.story.fire_timer(name).then_some(())?,
            Move::Walk(cell) => {
                let walk = plan::for_point(project, self.story, self.cells.list[*cell].point)?;
                self.record.by_way_of = self.cells.detour(project, self.story, walk.to.position);
                self.walk(walk)?;
            }
            Move::WalkOn => {
                let action = self.record.pending.take()?;
                let to = plan::destination_for(project, self.story, &action)?;
                self.walk(WalkPlan { to, action: Some(action) })?;
            }
            Move::Stop => {
                self.record.pending.take()?;
                self.record.walk_to = Some(self.story.spot_of(self.story.player()).position);
                self.note_storeys();
            }
            Move::LeaveCloseup => self.story.leave_closeup().then_some(())?,
        }
        Some(())
    }

    fn act(&mut self, action: Action) -> Option<()> {
        let (project, content, name) = (self.project, &self.project.content, action.target.name());
        self.record.is_ambiguous =
            content.scenes.values().any(|scene| scene.hotspots.contains_key(name))
                || (content.cast.contains_key(name) && content.items.contains_key(name));
        let is_hotspot = matches!(action.target, Target::Hotspot(_));
        let walk = match plan::for_action(project, self.story, action.clone())? {
            Plan::Walk(walk) => walk,
            Plan::AtOnce(action) => {
                self.record.action = Some(action.clone());
                self.story.push_event(Event::Act(action));
                return Some(());
            }
        };

        if let Some(spot) = self.spot_within_earshot(&action, &walk) {
            self.record.by_way_of = self.cells.detour(project, self.story, spot);
            self.record.by_way_of.push(spot);
            return self.walk(WalkPlan { to: Destination { position: spot, ..walk.to }, ..walk });
        }

        // The player may go round the zones on the way, or straight through them. The second is
        // only more than walks can do if a cut takes the hotspot off the screen.
        let detour = self.cells.detour(project, self.story, walk.to.position);
        if !detour.is_empty() && is_hotspot && self.story.current_scene(content).shots.len() > 1 {
            self.story.note(TraceEntry::Choice(2));
            if self.choices.next() == Some(&1) {
                return self.walk(walk);
            }
        }
        if self.may_walk_first(&action, walk.to.position) {
            return None;
        }
        self.record.by_way_of = detour;
        self.walk(walk)
    }

    /// A walk up to an actor stops at talking distance, on whichever side it comes from. If from
    /// the cell's own point it ends in another cell, this finds a point of the cell that needs no
    /// walk.
    fn spot_within_earshot(&mut self, action: &Action, walk: &WalkPlan) -> Option<Vec3> {
        let (project, mut story) = (self.project, self.story.clone());
        let (other, player) = (walk.to.beside.as_ref()?, self.story.player());
        let cell = self.cells.of_player_at(project, &story, story.spot_of(player).position);
        if self.cells.of_player_at(project, &story, walk.to.position) == cell {
            return None;
        }

        let area = story.walkable(&project.content, player)?;
        let middle = story.spot_of(other).position;
        let reach = 0.99 * f64::from(talking_distance(&project.content, player, other));
        for side in 0..SIDES {
            let way = DVec2::from_angle(std::f64::consts::TAU * f64::from(side) / f64::from(SIDES));
            let spot = area.nearest(
                Footing { at: ground(middle) + way * reach, level: middle.y }.position(),
            )?;
            if self.cells.of_player_at(project, &story, spot) == cell {
                story.shift_actor(player, spot, None);
                let to = plan::destination_for(project, &story, action);
                if to.is_some_and(|to| to.position.distance(spot) < 1e-3) {
                    return Some(spot);
                }
            }
        }
        None
    }

    /// Whether the player could walk to the target's cell by a move of their own, set nothing off,
    /// and act from there. Then they do, so that the handler is learnt at one place.
    fn may_walk_first(&mut self, action: &Action, goal: Vec3) -> bool {
        let (project, mut story) = (self.project, self.story.clone());
        let cell = self.cells.of_player_at(project, &story, goal);
        if cell == self.cells.of_player_at(project, &story, story.spot_of(story.player()).position)
        {
            return false;
        }
        let Some(halfway) = plan::for_point(project, &story, self.cells.list[cell].point) else {
            return false;
        };
        let halfway = halfway.to.position;
        walks_quietly(project, self.cells, &mut story, halfway)
            && self.cells.of_player_at(project, &story, halfway) == cell
            && plan::destination_for(project, &story, action).is_some_and(|to| to.position == goal)
            && walks_quietly(project, self.cells, &mut story, goal)
    }

    fn note_storeys(&mut self) {
        let set = &self.story.current_scene(&self.project.content).set;
        self.record.has_storeys = set.stack().headroom.is_some();
    }

    /// Takes the player along the first leg of a walk, from the last point of their detour.
    fn walk(&mut self, walk: WalkPlan) -> Option<()> {
        self.note_storeys();
        let (project, story) = (self.project, &mut *self.story);
        let start = story.spot_of(story.player()).position;
        if project.content.scenes[story.scene()]
            .set
            .zones
            .iter()
            .any(|zone| project.is_live_zone(story.scene(), &zone.prop))
        {
            self.record.from = story.walkable(&project.content, story.player())?.nearest(start);
        }
        let stop = take_leg(project, story, &self.record.by_way_of, walk.to.position)?;

        self.record.is_walked_to = walk.action.is_some();
        let has_arrived = stop == walk.to.position && story.queue().is_empty();
        if has_arrived && walk.action.is_some() {
            self.record.action = walk.action.clone();
            return matches!(plan::arrive(project, story, walk), Arrival::Done).then_some(());
        }
        (self.record.walk_to, self.record.pending) = (Some(stop), walk.action);
        Some(())
    }

    fn run_queue(&mut self) {
        let Project { content, registry, .. } = self.project;
        while self.story.ending().is_none()
            && let Some(mut transaction) = Transaction::open(self.scripts, self.story, &[])
        {
            if self.record.source.is_none() {
                let binding = registry.answer(content, self.story, &self.story.queue()[0]);
                self.record.source = binding.map(|binding| binding.source.clone());
            }
            let mut answer = None;
            let error = loop {
                match transaction.advance(self.scripts, self.story, answer.take(), &mut Vec::new())
                {
                    Progress::Waiting => {}
                    Progress::Committed => break None,
                    Progress::RolledBack(problem) => break Some(problem),
                }
                if let Some(options) = transaction.options() {
                    let index =
                        self.choices.next().map_or(0, |&index| index.min(options.len() - 1));
                    self.record.choices.push(options[index].clone());
                    answer = Some(Answer::Picked(index));
                } else if transaction.awaits_answer() {
                    self.choices.next();
                    let text = typing::SAMPLE.to_owned();
                    self.record.choices.push(Choice {
                        id: text.clone(),
                        text,
                        is_typed: true,
                        ..Choice::default()
                    });
                    answer = Some(Answer::Typed(typing::marked_sample()));
                }
            };
            self.note_error(error);
            let (project, story) = (self.project, &*self.story);
            self.record
                .pending
                .take_if(|action| !transaction.lets_player_walk_on(project, story, Some(action)));
        }
    }
}

/// Moves the player to just past the first edge of a zone on the way to a goal, else to the goal.
fn take_leg(project: &Project, story: &mut Story, detour: &[Vec3], goal: Vec3) -> Option<Vec3> {
    let navigation = plan::navigation(project, story)?;
    let start = detour.last().copied().unwrap_or(story.spot_of(story.player()).position);
    let stop = first_stop(&navigation, start, goal)?;
    plan::move_player(project, story, stop);
    Some(stop)
}

/// Whether the player gets to a goal, round the zones if need be, and sets off no event.
fn walks_quietly(project: &Project, cells: &mut Cells, story: &mut Story, goal: Vec3) -> bool {
    let detour = cells.detour(project, story, goal);
    take_leg(project, story, &detour, goal) == Some(goal) && story.queue().is_empty()
}
