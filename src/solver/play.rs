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
use crate::story::trace::{Fact, Touch, Trace};
use crate::story::transaction::{Progress, Transaction};
use crate::story::{Action, Book, Event, Story, Target, Verb};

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
pub struct Deed {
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
    pub deed: Option<Deed>,
    pub touches: Vec<Touch>,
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
    let mut deed = begin(scripts, cells, story, wanted);
    deed.iter_mut().for_each(|deed| finish(scripts, story, deed, choices));
    scripts.fixed_rolls = kept;
    Played { deed, touches: scripts.trace.take().unwrap_or_default().touches }
}

/// Queues the move's events, if it is on offer.
fn begin(
    scripts: &mut Scripts,
    cells: &mut Cells,
    story: &mut Story,
    wanted: &Move,
) -> Option<Deed> {
    let book = scripts.book.clone();
    let mut deed = Deed { scene: story.scene.clone(), ..Deed::default() };
    match wanted {
        Move::Open => trace(scripts).read_moving(&book, story, &[]),
        Move::Look(target) | Move::Click(target) | Move::UseOn(target, _) => {
            let item = if let Move::UseOn(_, item) = wanted { Some(item.clone()) } else { None };
            let things: Vec<_> =
                item.iter().cloned().map(Target::Item).chain([target.clone()]).collect();
            things
                .iter()
                .all(|thing| is_there(&book, trace(scripts), story, thing))
                .then_some(())?;
            read_dispatch(&book, trace(scripts), &things);
            let verb = match wanted {
                Move::Look(_) => Verb::Look,
                Move::Click(_) => story.verb_for(&book, target),
                _ => Verb::Use,
            };
            let action = Action { verb, target: target.clone(), item };
            if story.needs_walk(&book, &action) {
                trace(scripts).read_moving(&book, story, &[target.name()]);
                let to = story.destination(
                    &book.content,
                    &story.player,
                    &Place::Target(target.clone()),
                )?;
                // The player walks to the target's cell first, by moves of their own, so that a handler is learnt
                // at one place. So they do where a zone is in the way.
                let (radius, here) =
                    (book.content.cast[&story.player].radius, story.actors[&story.player].spot);
                let [here, there] = [here.position, to.position]
                    .map(|at| cells.locate(&book, &story.scene, radius, at));
                if here != there
                    && may_walk_first(&book, cells, story.clone(), there, target)
                        == Some(to.position)
                {
                    return None;
                }
                deed.is_walked_to = true;
                (walk(&book, cells, story, ground(to.position), &mut deed)? == ground(to.position))
                    .then_some(())?;
                story.queue.is_empty().then_some(())?;
            }
            story.queue.push_back(Event::Act(action.clone()));
            let is_scenery = book
                .content
                .scenes
                .values()
                .any(|scene| scene.hotspots.contains_key(target.name()));
            deed.is_ambiguous = is_scenery
                || (book.content.cast.contains_key(target.name())
                    && book.content.items.contains_key(target.name()));
            deed.action = Some(action);
        }
        Move::Probe(action) => {
            [Trigger::Look, Trigger::Use, Trigger::Talk]
                .into_iter()
                .for_each(|trigger| trace(scripts).read_chapter(&book, trigger));
            story.queue.push_back(Event::Act(action.clone()));
        }
        Move::Choose(key) => {
            let (option, mut problems) = (book.registry.option(key)?, Vec::new());
            if !is_offered(scripts, story, option, &mut problems) {
                // A condition that raises hides its option, and that move does nothing but raise.
                return Some(Deed { error: Some(problems.into_iter().next()?), ..deed });
            }
            deed.source = Some(option.source.clone());
            story.queue.push_back(Event::Choose { option: key.clone() });
        }
        Move::Fire(name) => {
            trace(scripts).read(Fact::Timer(name.clone()));
            story.timers.remove(name)?;
            trace(scripts).read(Fact::Place);
            trace(scripts).read_chapter(&book, Trigger::Timer);
            story.queue.push_back(Event::Timer { name: name.clone() });
        }
        Move::Walk(cell) => {
            trace(scripts).read_moving(&book, story, &[]);
            [Trigger::Step, Trigger::StepOff]
                .into_iter()
                .for_each(|trigger| trace(scripts).read_chapter(&book, trigger));
            let goal = story
                .walkable(&book.content, &story.player)?
                .nearest(ground(cells.list[*cell].point))?;
            deed.walk_to = Some(walk(&book, cells, story, goal, &mut deed)?);
        }
        Move::LeaveCloseup => story.leave_closeup().then_some(())?,
    }
    Some(deed)
}

/// Where the player comes to by way of a cell's point, if neither of the two walks sets anything off.
fn may_walk_first(
    book: &Book,
    cells: &mut Cells,
    mut story: Story,
    cell: CellId,
    target: &Target,
) -> Option<Vec3> {
    let (content, player) = (&book.content, story.player.clone());
    let go = |cells: &mut Cells, story: &mut Story, goal| {
        (walk(book, cells, story, goal, &mut Deed::default())? == goal && story.queue.is_empty())
            .then_some(())
    };
    let halfway = story.walkable(content, &player)?.nearest(ground(cells.list[cell].point))?;
    go(cells, &mut story, halfway)?;
    let reached = cells.locate(
        book,
        &story.scene,
        content.cast[&player].radius,
        story.actors[&player].spot.position,
    );
    let to = story
        .destination(content, &player, &Place::Target(target.clone()))
        .filter(|_| reached == cell)?;
    go(cells, &mut story, ground(to.position)).map(|()| to.position)
}

fn is_there(book: &Book, trace: &mut Trace, story: &Story, target: &Target) -> bool {
    match target {
        Target::Hotspot(name) => trace.read(Fact::Hidden(story.scene.clone(), name.clone())),
        Target::Actor(name) => trace.read_actor(book, story, name),
        Target::Item(name) => trace
            .touches
            .extend([Fact::Player, Fact::Has(story.player.clone(), name.clone())].map(Touch::Read)),
    }
    story.offers(book, target)
}

/// What decides which handler answers an action on these things.
fn read_dispatch(book: &Book, trace: &mut Trace, things: &[Target]) {
    let may_answer = |binding: &&crate::story::registry::Binding| {
        matches!(binding.trigger, Trigger::Look | Trigger::Use | Trigger::Talk)
            && binding
                .target
                .as_ref()
                .is_none_or(|name| things.iter().any(|thing| thing.name() == name))
    };
    for binding in book.registry.bindings.iter().filter(may_answer) {
        trace.touches.extend(
            [(Fact::Place, &binding.scene), (Fact::Chapter, &binding.chapter)]
                .into_iter()
                .filter(|(_, name)| name.is_some())
                .map(|(fact, _)| Touch::Read(fact)),
        );
    }
}

/// Walks the player towards a point, round the zones on the way if that can be done, and as far as just past the
/// first edge of one. Gives where that ends.
fn walk(
    book: &Book,
    cells: &mut Cells,
    story: &mut Story,
    goal: DVec2,
    deed: &mut Deed,
) -> Option<DVec2> {
    let (content, player) = (&book.content, story.player.clone());
    let area = story.walkable(content, &player)?;
    let start = area.nearest(ground(story.actors[&player].spot.position))?;
    let mut zones = live_zones(book, &story.scene);
    deed.from = (!zones.is_empty()).then_some(start);
    zones.retain(|zone| story.is_shown(content, &story.scene, &zone.prop));
    if !zones.is_empty() {
        let set = &story.current_scene(content).set;
        let pieces = set.floors.iter().chain(&set.blocks).chain(&set.zones);
        let shown =
            pieces.map(|piece| story.is_shown(content, &story.scene, &piece.prop)).collect();
        let ground = (story.scene.clone(), content.cast[&player].radius.to_bits(), shown);
        deed.by_way_of = cells.detours.find(ground, &area, &zones, [start, goal]);
    }
    let end = leg(&area, &zones, deed.by_way_of.last().copied().unwrap_or(start), goal)?;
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
fn finish(scripts: &mut Scripts, story: &mut Story, deed: &mut Deed, choices: &[usize]) {
    let (book, mut choices) = (scripts.book.clone(), choices.iter().copied());
    while let Some(mut transaction) =
        Transaction::open(scripts, story, &[]).filter(|_| story.ending.is_none())
    {
        let (mut answer, mut touches) = (None, std::mem::take(&mut trace(scripts).touches));
        if let Some(binding) =
            story.queue.front().and_then(|event| book.registry.answer(&book.content, story, event))
        {
            deed.source.get_or_insert(binding.source.clone());
            touches.push(Touch::Handler(binding.function));
        } else if let Some(Event::Choose { option }) = story.queue.front() {
            trace(scripts).touches.push(Touch::Set(Fact::Chosen(option.clone())));
        }
        let error = loop {
            match transaction.advance(scripts, story, answer.take(), &mut Vec::new()) {
                Progress::Waiting => {}
                Progress::Committed => break None,
                Progress::RolledBack(problem) => break Some(problem),
            }
            if let Some(options) = transaction.choices() {
                let index = choices.next().unwrap_or(0).min(options.len() - 1);
                deed.choices.push(options[index].clone());
                answer = Some(index);
            }
        };
        // An exception puts back all that the handler set.
        if error.is_some() {
            trace(scripts).unwrite(0);
        }
        touches.append(&mut trace(scripts).touches);
        trace(scripts).touches = touches;
        deed.error = deed.error.take().or(error);
    }
    let mut problems = Vec::new();
    story.gather_followers(&book.content, None);
    if story.ending.is_none() {
        close_empty_menus(scripts, story, &mut problems);
    }
    deed.error = deed.error.take().or(problems.into_iter().next());
}
