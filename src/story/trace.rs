//! The story as separate facts, and which of them each request of a script touches. A request may list more
//! facts than it needs, which only costs the solver time, but never fewer.

use std::collections::BTreeSet;

use super::access::{Change, Query, Request};
use super::registry::{FunctionId, Trigger};
use super::step::StepRequest;
use super::{Project, Story};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fact {
    /// The scene, the shot, the open menus, and where the player stands.
    Place,
    Player,
    /// Who follows whom.
    Party,
    Chapter,
    /// Of an actor who is not the player.
    Whereabouts(String),
    Variable(String),
    Seen(String),
    Chosen(String),
    Timer(String),
    /// An actor, and an item.
    Has(String, String),
    /// An actor's items, in the order picked up.
    Order(String),
    /// A scene, and a prop.
    Hidden(String, String),
    State(String, String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum TraceEntry {
    Read(Fact),
    /// Given a value that does not depend on its old one.
    Set(Fact),
    /// Raised or lowered, with no look at its value.
    Add(Fact),
    /// Chance picks one of these, or the player one of so many.
    Roll(Vec<i64>),
    Choice(usize),
    /// A roll or a choice has come round again with nothing changed, so nothing new can come of it.
    Circle,
    /// `game.target` or `game.item` was looked at.
    Subject,
    Handler(FunctionId),
    /// `game.requires` was not met.
    Guess,
    Hint(Vec<String>),
    End {
        is_lost: bool,
    },
}

#[derive(Debug, Default)]
pub struct Trace {
    pub entries: Vec<TraceEntry>,
    /// One for each roll and choice so far.
    moments: Vec<PickState>,
}

/// The script, the story, and the facts written unread, each with whether it was set or only added to.
type PickState = (String, Story, BTreeSet<(Fact, bool)>);

/// A handler that has rolled or asked this many times may go on for ever.
pub const MOST_PICKS: usize = 48;

/// A roll with more outcomes than this is too much to try them all. It is traced with none.
const MOST_OUTCOMES: i64 = 10_000;

impl Trace {
    pub fn read(&mut self, fact: Fact) {
        self.entries.push(TraceEntry::Read(fact));
    }

    /// Every prop that walking in a scene depends on.
    pub fn read_ground(&mut self, project: &Project, scene: &str) {
        let pieces = project.content.scenes.get(scene).into_iter().flat_map(|scene| {
            scene.set.floors.iter().chain(&scene.set.blocks).chain(&scene.set.zones)
        });
        self.entries.extend(
            pieces
                .map(|piece| TraceEntry::Read(Fact::Hidden(scene.to_owned(), piece.prop.clone()))),
        );
    }

    /// Where an actor is, if the name is one's.
    pub fn read_actor(&mut self, project: &Project, story: &Story, name: &str) {
        self.entries.extend([Fact::Place, Fact::Player].map(TraceEntry::Read));
        if name != story.player && project.content.cast.contains_key(name) {
            self.entries.push(TraceEntry::Read(Fact::Whereabouts(name.to_owned())));
        }
    }

    /// All that moving these actors depends on or changes: they, every follower and leader, and their ground.
    pub fn read_moving(&mut self, project: &Project, story: &Story, actors: &[&str]) {
        self.read(Fact::Party);
        let party = story
            .actors
            .iter()
            .filter_map(|(name, actor)| Some([name, actor.follows.as_ref()?]))
            .flatten()
            .map(String::as_str);
        for name in [story.player.as_str()].into_iter().chain(actors.iter().copied()).chain(party) {
            self.read_actor(project, story, name);
            story
                .actors
                .get(name)
                .and_then(|actor| actor.scene.as_ref())
                .inspect(|scene| self.read_ground(project, scene));
        }
    }

    /// Gives the scene that a request means.
    fn scene<'a>(&mut self, story: &'a Story, named: &'a Option<String>) -> &'a str {
        if named.is_none() {
            self.entries.push(TraceEntry::Read(Fact::Place));
        }
        named.as_ref().unwrap_or(&story.scene)
    }

    fn pick(&mut self, story: &Story, moment: &str, pick: TraceEntry) {
        // A write to a fact that was never read may change nothing in this story, and still do in another.
        let (mut read, mut written) = (BTreeSet::new(), BTreeSet::new());
        for touch in &self.entries {
            match touch {
                TraceEntry::Read(fact) => _ = read.insert(fact),
                TraceEntry::Set(fact) | TraceEntry::Add(fact) if !read.contains(fact) => {
                    written.insert((fact.clone(), matches!(touch, TraceEntry::Set(_))));
                }
                _ => {}
            }
        }
        let moment = (
            moment.to_owned(),
            Story { random: Default::default(), history: Default::default(), ..story.clone() },
            written,
        );
        self.entries.push(if self.moments.contains(&moment) { TraceEntry::Circle } else { pick });
        self.moments.push(moment);
    }

    /// Whether there is no point in letting the handler go on.
    pub fn is_spent(&self) -> bool {
        self.moments.len() > MOST_PICKS
            || (self.moments.len() > 1 && self.entries.contains(&TraceEntry::Circle))
    }

    /// Takes back the writes among the touches from `first` on, since they did not happen.
    pub fn unwrite(&mut self, first: usize) {
        self.entries
            .extract_if(first.., |touch| matches!(touch, TraceEntry::Set(_) | TraceEntry::Add(_)))
            .for_each(drop);
    }

    /// Called before the request is served.
    pub fn note(&mut self, project: &Project, story: &Story, request: &Request) {
        match request {
            Request::Query(query) => self.query(project, story, query),
            Request::Change(change) => self.change(project, story, change),
        }
    }

    fn query(&mut self, project: &Project, story: &Story, query: &Query) {
        match query {
            Query::Variable { name } => self.read(Fact::Variable(name.clone())),
            Query::Player => self.read(Fact::Player),
            Query::CurrentChapter => self.read(Fact::Chapter),
            Query::Scene
            | Query::Shot
            | Query::Cutscene { .. }
            | Query::Begin { step: StepRequest::Cutscene { .. } } => self.read(Fact::Place),
            Query::Inventory { actor } => self.read(Fact::Order(actor.clone())),
            Query::Count { actor } => {
                for item in project.content.items.keys() {
                    self.read(Fact::Has(actor.clone(), item.clone()));
                }
            }
            Query::Has { actor, item } => self.read(Fact::Has(actor.clone(), item.clone())),
            Query::SceneOf { actor } => self.read_actor(project, story, actor),
            Query::Begin { step: StepRequest::Face { actor, .. } } => {
                self.read_actor(project, story, actor)
            }
            Query::CanReach { actor, to }
            | Query::Begin { step: StepRequest::Walk { actor, to, .. } } => {
                self.read_moving(project, story, &[actor, to])
            }
            Query::Prop { scene, prop } => {
                let scene = self.scene(story, scene);
                self.entries.extend(
                    [Fact::Hidden, Fact::State]
                        .map(|fact| TraceEntry::Read(fact(scene.to_owned(), prop.clone()))),
                );
            }
            Query::IsRunning { timer } => self.read(Fact::Timer(timer.clone())),
            Query::WasChosen { option } => self.read(Fact::Chosen(option.clone())),
            Query::Handler { trigger, name } => {
                self.read(Fact::Place);
                self.read_chapter(project, *trigger);
                self.entries.extend(
                    project
                        .registry
                        .named(story, *trigger, name)
                        .map(|binding| TraceEntry::Handler(binding.function)),
                );
            }
            Query::Roll { low, high, split, moment } => {
                let outcomes = match split {
                    Some(split) => [*low]
                        .into_iter()
                        .chain((low + 1..=*high).contains(split).then_some(*split))
                        .collect(),
                    None if high.saturating_sub(*low) < MOST_OUTCOMES => (*low..=*high).collect(),
                    None => Vec::new(),
                };
                if low <= high {
                    self.pick(story, moment, TraceEntry::Roll(outcomes));
                }
            }
            Query::Begin { step: StepRequest::Choose { options, moment } }
                if !options.is_empty() =>
            {
                self.pick(story, moment, TraceEntry::Choice(options.len()))
            }
            Query::Subject => self.entries.push(TraceEntry::Subject),
            Query::Requires { is_met } => {
                self.entries.extend((!is_met).then_some(TraceEntry::Guess))
            }
            Query::Hint { steps } => self.entries.push(TraceEntry::Hint(steps.clone())),
            Query::Begin { .. }
            | Query::Chapter { .. }
            | Query::Destination { .. }
            | Query::Answer
            | Query::IsTraced
            | Query::Sound { .. } => {}
        }
    }

    /// The chapter picks a handler only where some handler names one.
    pub fn read_chapter(&mut self, project: &Project, trigger: Trigger) {
        let is_by_chapter = project
            .registry
            .bindings
            .iter()
            .any(|binding| binding.trigger == trigger && binding.chapter.is_some());
        if is_by_chapter {
            self.entries.push(TraceEntry::Read(Fact::Chapter));
        }
    }

    fn change(&mut self, project: &Project, story: &Story, change: &Change) {
        let set = match change {
            Change::Variable { name, .. } => Fact::Variable(name.clone()),
            Change::Add { name, .. } => {
                return self.entries.push(TraceEntry::Add(Fact::Variable(name.clone())));
            }
            Change::FirstTime { key } => return self.read(Fact::Seen(key.clone())),
            Change::AddItem { actor, item } | Change::RemoveItem { actor, item } => {
                Fact::Has(actor.clone(), item.clone())
            }
            Change::Timer { name, .. } => Fact::Timer(name.clone()),
            Change::Prop { scene, prop, hidden, state } => {
                let name = self.scene(story, scene);
                self.entries.extend(
                    state
                        .as_ref()
                        .map(|_| TraceEntry::Set(Fact::State(name.to_owned(), prop.clone()))),
                );
                let mut ground = project
                    .content
                    .scenes
                    .get(name)
                    .into_iter()
                    .flat_map(|scene| scene.set.floors.iter().chain(&scene.set.blocks));
                if hidden.is_none() {
                    return;
                } else if ground.any(|piece| piece.prop == *prop) {
                    // Anyone may be standing on it.
                    self.read_moving(project, story, &[]);
                    for actor in project.content.cast.keys() {
                        self.read_actor(project, story, actor);
                    }
                    self.read_ground(project, name);
                }
                Fact::Hidden(name.to_owned(), prop.clone())
            }
            Change::Shot { .. } | Change::Menu { .. } => return self.read(Fact::Place),
            Change::Enter { scene, .. } => {
                self.read_moving(project, story, &[]);
                return self.read_ground(project, scene);
            }
            Change::Place { actor, scene, .. } => {
                self.read_moving(project, story, &[actor]);
                return self.read_ground(project, scene.as_ref().unwrap_or(&story.scene));
            }
            Change::Remove { actor } | Change::Switch { actor } => {
                self.read_moving(project, story, &[actor]);
                return self.read(Fact::Whereabouts(story.player.clone()));
            }
            Change::Follow { actor, leader } => {
                return self.read_moving(
                    project,
                    story,
                    &[actor, leader.as_ref().unwrap_or(actor)],
                );
            }
            Change::Chapter { name } => {
                let Ok(chapter) = project.content.chapter(name) else { return };
                let player = chapter.player.as_ref().unwrap_or(&story.player);
                self.read_moving(project, story, &[player]);
                self.read(Fact::Whereabouts(story.player.clone()));
                if let Some(start) = &chapter.start {
                    self.read_ground(project, &start.scene);
                }
                let items = project
                    .content
                    .items
                    .keys()
                    .filter(|_| chapter.inventory.is_some())
                    .map(|item| Fact::Has(player.clone(), item.clone()));
                self.entries.extend(
                    chapter
                        .variables
                        .iter()
                        .map(|(name, ..)| Fact::Variable(name.clone()))
                        .chain(items)
                        .map(TraceEntry::Set),
                );
                Fact::Chapter
            }
            &Change::End { is_lost, .. } => return self.entries.push(TraceEntry::End { is_lost }),
            Change::Carry { .. }
            | Change::Pose { .. }
            | Change::Music { .. }
            | Change::Ambience { .. } => return,
        };
        self.entries.push(TraceEntry::Set(set));
    }
}
