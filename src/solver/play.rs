//! Plays one move of the player's on a real story, through the real handlers, at once.

use glam::{DVec2, Vec3};

use super::cells::{CellId, Cells, covering, live_zones};
use super::detours::leg;
use crate::content::problem::Problem;
use crate::geometry::ground;
use crate::story::dialog::{close_empty_menus, is_offered};
use crate::story::host::Scripts;
use crate::story::places::Place;
use crate::story::registry::{Source, Trigger};
use crate::story::step::Choice;
use crate::story::trace::{Fact, Trace, TraceEntry};
use crate::story::transaction::{Progress, Transaction};
use crate::story::{Action, Event, Project, Story, Target, Verb};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Move {
    /// Runs what is queued in the starting story.
    Open,
    Look(Target),
    Click(Target),
    UseOn(Target, String),
    /// Runs the handler of an action that may not be on offer, to learn whether it ever does anything.
    Probe(Action),
    /// A dialog option, by its key.
    Choose(String),
    Fire(String),
    Walk(CellId),
    LeaveCloseup,
}

/// What a move came to, as a playtest and a hint need it.
#[derive(Clone, Debug, Default)]
pub struct MoveRecord {
    pub scene: String,
    /// Where the player was taken to stand, in a scene where the way taken matters.
    pub from: Option<DVec2>,
    /// The points that they then go by, to keep out of zones.
    pub by_way_of: Vec<DVec2>,
    pub action: Option<Action>,
    pub walk_to: Option<DVec2>,
    /// Whether the player walks up to its target.
    pub is_walked_to: bool,
    /// Where its first handler is.
    pub source: Option<Source>,
    /// Whether something else that could be meant has the name of its target.
    pub is_ambiguous: bool,
    pub choices: Vec<Choice>,
    pub error: Option<Problem>,
}

pub struct Played {
    /// None if the move is not on offer.
    pub record: Option<MoveRecord>,
    pub entries: Vec<TraceEntry>,
}

fn trace(scripts: &mut Scripts) -> &mut Trace {
    scripts.trace.get_or_insert_default()
}

/// Rolls come from `rolls` and choices from `choices`; when those run out, each is the first outcome.
pub fn play(
    scripts: &mut Scripts,
    cells: &mut Cells,
    story: &mut Story,
    wanted: &Move,
    rolls: &[i64],
    choices: &[usize],
) -> Played {
    let kept = std::mem::replace(&mut scripts.fixed_rolls, rolls.iter().copied().collect());
    scripts.trace = Some(Trace::default());
    let mut record = begin(scripts, cells, story, wanted);
    if let Some(record) = &mut record {
        finish(scripts, story, record, choices);
    }
    scripts.fixed_rolls = kept;
    Played { record, entries: scripts.trace.take().unwrap_or_default().entries }
}

/// Queues the move's events, if it is on offer.
fn begin(
    scripts: &mut Scripts,
    cells: &mut Cells,
    story: &mut Story,
    wanted: &Move,
) -> Option<MoveRecord> {
    let project = scripts.project.clone();
    let mut record = MoveRecord { scene: story.scene.clone(), ..MoveRecord::default() };
    match wanted {
        Move::Open => trace(scripts).read_moving(&project, story, &[]),
        Move::Look(target) | Move::Click(target) | Move::UseOn(target, _) => {
            let item = if let Move::UseOn(_, item) = wanted { Some(item.clone()) } else { None };
            let things: Vec<_> =
                item.iter().cloned().map(Target::Item).chain([target.clone()]).collect();
            things
                .iter()
                .all(|thing| is_there(&project, trace(scripts), story, thing))
                .then_some(())?;
            read_dispatch(&project, trace(scripts), &things);
            let verb = match wanted {
                Move::Look(_) => Verb::Look,
                Move::Click(_) => story.verb_for(&project, target),
                _ => Verb::Use,
            };
            let action = Action { verb, target: target.clone(), item };
            if story.needs_walk(&project, &action) {
                trace(scripts).read_moving(&project, story, &[target.name()]);
                let to = story.destination(
                    &project.content,
                    &story.player,
                    &Place::Target(target.clone()),
                )?;
                // The player walks to the target's cell first, by moves of their own, so that a handler is learnt
                // at one place. So they do where a zone is in the way.
                let (radius, here) =
                    (project.content.cast[&story.player].radius, story.actors[&story.player].spot);
                let [here, there] = [here.position, to.position]
                    .map(|at| cells.locate(&project, &story.scene, radius, at));
                if here != there
                    && may_walk_first(&project, cells, story.clone(), there, target)
                        == Some(to.position)
                {
                    return None;
                }
                record.is_walked_to = true;
                (walk(&project, cells, story, ground(to.position), &mut record)?
                    == ground(to.position))
                .then_some(())?;
                story.queue.is_empty().then_some(())?;
            }
            story.queue.push_back(Event::Act(action.clone()));
            let is_scenery = project
                .content
                .scenes
                .values()
                .any(|scene| scene.hotspots.contains_key(target.name()));
            record.is_ambiguous = is_scenery
                || (project.content.cast.contains_key(target.name())
                    && project.content.items.contains_key(target.name()));
            record.action = Some(action);
        }
        Move::Probe(action) => {
            for trigger in [Trigger::Look, Trigger::Use, Trigger::Talk].into_iter() {
                trace(scripts).read_chapter(&project, trigger);
            }
            story.queue.push_back(Event::Act(action.clone()));
        }
        Move::Choose(key) => {
            let (option, mut problems) = (project.registry.option(key)?, Vec::new());
            if !is_offered(scripts, story, option, &mut problems) {
                // A condition that raises hides its option, and that move does nothing but raise.
                return Some(MoveRecord { error: Some(problems.into_iter().next()?), ..record });
            }
            record.source = Some(option.source.clone());
            story.queue.push_back(Event::Choose { option: key.clone() });
        }
        Move::Fire(name) => {
            trace(scripts).read(Fact::Timer(name.clone()));
            story.timers.remove(name)?;
            trace(scripts).read(Fact::Place);
            trace(scripts).read_chapter(&project, Trigger::Timer);
            story.queue.push_back(Event::Timer { name: name.clone() });
        }
        Move::Walk(cell) => {
            trace(scripts).read_moving(&project, story, &[]);
            for trigger in [Trigger::Step, Trigger::StepOff].into_iter() {
                trace(scripts).read_chapter(&project, trigger);
            }
            let goal = story
                .walkable(&project.content, &story.player)?
                .nearest(ground(cells.list[*cell].point))?;
            record.walk_to = Some(walk(&project, cells, story, goal, &mut record)?);
        }
        Move::LeaveCloseup => story.leave_closeup().then_some(())?,
    }
    Some(record)
}

/// Where the player comes to by way of a cell's point, if neither of the two walks sets anything off.
fn may_walk_first(
    project: &Project,
    cells: &mut Cells,
    mut story: Story,
    cell: CellId,
    target: &Target,
) -> Option<Vec3> {
    let (content, player) = (&project.content, story.player.clone());
    let go = |cells: &mut Cells, story: &mut Story, goal| {
        (walk(project, cells, story, goal, &mut MoveRecord::default())? == goal
            && story.queue.is_empty())
        .then_some(())
    };
    let halfway = story.walkable(content, &player)?.nearest(ground(cells.list[cell].point))?;
    go(cells, &mut story, halfway)?;
    let reached = cells.locate(
        project,
        &story.scene,
        content.cast[&player].radius,
        story.actors[&player].spot.position,
    );
    let to = story
        .destination(content, &player, &Place::Target(target.clone()))
        .filter(|_| reached == cell)?;
    go(cells, &mut story, ground(to.position)).map(|()| to.position)
}

fn is_there(project: &Project, trace: &mut Trace, story: &Story, target: &Target) -> bool {
    match target {
        Target::Hotspot(name) => trace.read(Fact::Hidden(story.scene.clone(), name.clone())),
        Target::Actor(name) => trace.read_actor(project, story, name),
        Target::Item(name) => trace.entries.extend(
            [Fact::Player, Fact::Has(story.player.clone(), name.clone())].map(TraceEntry::Read),
        ),
    }
    story.offers(project, target)
}

/// What decides which handler answers an action on these things.
fn read_dispatch(project: &Project, trace: &mut Trace, things: &[Target]) {
    let may_answer = |binding: &&crate::story::registry::Binding| {
        matches!(binding.trigger, Trigger::Look | Trigger::Use | Trigger::Talk)
            && binding
                .target
                .as_ref()
                .is_none_or(|name| things.iter().any(|thing| thing.name() == name))
    };
    for binding in project.registry.bindings.iter().filter(may_answer) {
        trace.entries.extend(
            [(Fact::Place, &binding.scene), (Fact::Chapter, &binding.chapter)]
                .into_iter()
                .filter(|(_, name)| name.is_some())
                .map(|(fact, _)| TraceEntry::Read(fact)),
        );
    }
}

/// Walks the player towards a point, round the zones on the way if that can be done, and as far as just past the
/// first edge of one. Gives where that ends.
fn walk(
    project: &Project,
    cells: &mut Cells,
    story: &mut Story,
    goal: DVec2,
    record: &mut MoveRecord,
) -> Option<DVec2> {
    let (content, player) = (&project.content, story.player.clone());
    let area = story.walkable(content, &player)?;
    let start = area.nearest(ground(story.actors[&player].spot.position))?;
    let mut zones = live_zones(project, &story.scene);
    record.from = (!zones.is_empty()).then_some(start);
    zones.retain(|zone| story.is_shown(content, &story.scene, &zone.prop));
    if !zones.is_empty() {
        let set = &story.current_scene(content).set;
        let pieces = set.floors.iter().chain(&set.blocks).chain(&set.zones);
        let shown =
            pieces.map(|piece| story.is_shown(content, &story.scene, &piece.prop)).collect();
        let ground = (story.scene.clone(), content.cast[&player].radius.to_bits(), shown);
        record.by_way_of = cells.detours.find(ground, &area, &zones, [start, goal]);
    }
    let end = leg(&area, &zones, record.by_way_of.last().copied().unwrap_or(start), goal)?;
    let [left, entered] = [start, end].map(|point| covering(zones.iter().copied(), point));
    let actor = story.actor_mut(&player);
    (actor.spot.position, actor.mark) = (area.boundary.lift(end), None);
    story.cross_zones(
        content,
        &left.iter().collect::<Vec<_>>(),
        &entered.iter().collect::<Vec<_>>(),
    );
    Some(end)
}

/// Runs the queue out.
fn finish(scripts: &mut Scripts, story: &mut Story, record: &mut MoveRecord, choices: &[usize]) {
    let (project, mut choices) = (scripts.project.clone(), choices.iter().copied());
    while let Some(mut transaction) =
        Transaction::open(scripts, story, &[]).filter(|_| story.ending.is_none())
    {
        let (mut answer, mut entries) = (None, std::mem::take(&mut trace(scripts).entries));
        if let Some(binding) = story
            .queue
            .front()
            .and_then(|event| project.registry.answer(&project.content, story, event))
        {
            record.source.get_or_insert(binding.source.clone());
            entries.push(TraceEntry::Handler(binding.function));
        } else if let Some(Event::Choose { option }) = story.queue.front() {
            trace(scripts).entries.push(TraceEntry::Set(Fact::Chosen(option.clone())));
        }
        let error = loop {
            match transaction.advance(scripts, story, answer.take(), &mut Vec::new()) {
                Progress::Waiting => {}
                Progress::Committed => break None,
                Progress::RolledBack(problem) => break Some(problem),
            }
            if let Some(options) = transaction.choices() {
                let index = choices.next().unwrap_or(0).min(options.len() - 1);
                record.choices.push(options[index].clone());
                answer = Some(index);
            }
        };
        // An exception puts back all that the handler set.
        if error.is_some() {
            trace(scripts).unwrite(0);
        }
        entries.append(&mut trace(scripts).entries);
        trace(scripts).entries = entries;
        record.error = record.error.take().or(error);
    }
    let mut problems = Vec::new();
    story.gather_followers(&project.content, None);
    if story.ending.is_none() {
        close_empty_menus(scripts, story, &mut problems);
    }
    record.error = record.error.take().or(problems.into_iter().next());
}
