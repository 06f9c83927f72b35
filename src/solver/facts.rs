//! Numbers every fact and each of its values, and goes between those numbers and a real story.

use std::collections::{BTreeMap, BTreeSet};

use super::cells::{CellId, Cells};
use crate::content::Value;
use crate::content::set::Spot;
use crate::story::conversation::Conversation;
use crate::story::{Action, Fact, Project, PropChange, Story, StoryState};

pub type FactId = usize;
/// A place among one fact's values.
pub type ValueId = u16;
pub const PLACE: FactId = 0;
/// The place before the opening handlers have run. No story is ever put back there.
pub const OUTSET: ValueId = 0;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PlayerPlace {
    pub scene: String,
    pub shot: String,
    pub shot_behind: Option<String>,
    pub menus: Vec<String>,
    pub conversation: Option<Box<Conversation>>,
    /// The modal ones, and whether they lie over the menus.
    pub screens: Vec<String>,
    pub is_screen_over_dialog: bool,
    pub cell: CellId,
    /// The action that the player is on the way to, if they could not click on its target now.
    pub pending: Option<Action>,
}

impl PlayerPlace {
    /// The modal screen that has the player's input, if one has.
    pub fn top_screen(&self) -> Option<&String> {
        let is_on_top = self.menus.is_empty() || self.is_screen_over_dialog;
        self.screens.last().filter(|_| is_on_top && self.conversation.is_none())
    }

    /// The key of the conversation's menu, else of the dialog's innermost.
    pub fn menu_key(&self) -> Option<&String> {
        self.conversation.as_ref().map(|held| &held.menu).or(self.menus.last())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FactValue {
    Nothing,
    Plain(Value),
    Names(Vec<String>),
    Place(PlayerPlace),
    /// An actor who follows the player and is in their cell, wherever that is.
    Beside,
    Stand(CellId, Option<String>),
}

#[derive(Default)]
pub struct Facts {
    pub list: Vec<Fact>,
    pub values: Vec<Vec<FactValue>>,
    /// In the story that the search starts from.
    pub initial: Vec<ValueId>,
    pub cells: Cells,
    ids: BTreeMap<Fact, FactId>,
    vals: BTreeMap<(FactId, FactValue), ValueId>,
    base: Story,
}

impl Facts {
    /// Starts from another story. All that has been numbered keeps its number.
    pub fn start_from(&mut self, project: &Project, story: &Story) {
        self.base = story.clone();
        if self.list.is_empty() {
            self.id(project, &Fact::Place);
        }
        self.initial = (0..self.list.len()).map(|fact| self.first_value(project, fact)).collect();
    }

    pub fn base(&self) -> &Story {
        &self.base
    }

    fn first_value(&mut self, project: &Project, fact: FactId) -> ValueId {
        let held = if fact == PLACE {
            FactValue::Nothing
        } else {
            read(project, &self.base, &self.list[fact], &mut self.cells)
        };
        self.val(fact, held)
    }

    pub fn id(&mut self, project: &Project, fact: &Fact) -> FactId {
        if let Some(&id) = self.ids.get(fact) {
            return id;
        }
        let id = self.list.len();
        self.ids.insert(fact.clone(), id);
        self.list.push(fact.clone());
        self.values.push(Vec::new());
        let first = self.first_value(project, id);
        self.initial.push(first);
        if let Fact::Tally(members) = fact {
            let mut sums = BTreeSet::from([0]);
            for (member, weight) in members {
                self.id(project, member);
                sums.extend(Vec::from_iter(sums.iter().map(|sum| sum + weight)));
            }
            for sum in sums {
                self.val(id, FactValue::Plain(Value::Int(sum)));
            }
        }
        id
    }

    pub fn variable(&self, name: &str) -> Option<FactId> {
        self.ids.get(&Fact::Variable(name.to_owned())).copied()
    }

    /// The flags of a tally, with their weights.
    pub fn members(&self, fact: FactId) -> Option<impl Iterator<Item = (FactId, i64)>> {
        let Fact::Tally(members) = &self.list[fact] else { return None };
        Some(members.iter().map(|(member, weight)| (self.ids[member], *weight)))
    }

    pub fn is_true(&self, fact: FactId, val: ValueId) -> bool {
        self.values[fact][usize::from(val)] == FactValue::Plain(Value::Bool(true))
    }

    /// The place of a number among a fact's values, if it has one.
    pub fn find_number(&self, fact: FactId, number: i64) -> Option<ValueId> {
        self.vals.get(&(fact, FactValue::Plain(Value::Int(number)))).copied()
    }

    /// Past the last number all values are the same one, which the callers' limits never let them
    /// reach.
    pub fn val(&mut self, fact: FactId, held: FactValue) -> ValueId {
        *self.vals.entry((fact, held)).or_insert_with_key(|(_, held)| {
            self.values[fact].push(held.clone());
            (self.values[fact].len() - 1).min(usize::from(ValueId::MAX - 1)) as ValueId
        })
    }

    pub fn number(&self, fact: FactId, val: ValueId) -> Option<i64> {
        if let Some(FactValue::Plain(Value::Int(number))) = self.values[fact].get(usize::from(val))
        {
            Some(*number)
        } else {
            None
        }
    }

    pub fn sum(&mut self, fact: FactId, val: ValueId, by: i64) -> ValueId {
        self.number(fact, val).map_or(val, |number| {
            self.val(fact, FactValue::Plain(Value::Int(number.saturating_add(by))))
        })
    }

    pub fn place(&self, val: ValueId) -> Option<&PlayerPlace> {
        if let FactValue::Place(place) = &self.values[PLACE][usize::from(val)] {
            Some(place)
        } else {
            None
        }
    }

    pub fn value_in(&mut self, project: &Project, story: &Story, fact: FactId) -> ValueId {
        let held = read(project, story, &self.list[fact], &mut self.cells);
        self.val(fact, held)
    }

    /// The same, for a player who may be on the way to an action.
    pub fn value_after(
        &mut self,
        project: &Project,
        story: &Story,
        pending: Option<&Action>,
        fact: FactId,
    ) -> ValueId {
        let mut value = read(project, story, &self.list[fact], &mut self.cells);
        if let FactValue::Place(place) = &mut value {
            place.pending = pending.cloned();
        }
        self.val(fact, value)
    }

    /// The starting story, changed to have these values. At any place but the outset, nothing is
    /// queued in it.
    pub fn story(&mut self, project: &Project, values: &BTreeMap<FactId, ValueId>) -> Story {
        let mut story = self.base.clone();
        if values.get(&PLACE) == Some(&OUTSET) {
            return story;
        }
        // Where anyone stands depends on who the player is, so these are set whether or not they
        // are given.
        let mut held: BTreeMap<Fact, FactValue> = values
            .iter()
            .map(|(&fact, &val)| {
                (self.list[fact].clone(), self.values[fact][usize::from(val)].clone())
            })
            .collect();
        let base = self.base.state();
        let actors = project
            .content
            .cast
            .keys()
            .filter(|name| base.actors[*name].follows.is_some() || **name == base.player);
        for fact in actors.cloned().map(Fact::Whereabouts).chain([Fact::Place]) {
            held.entry(fact)
                .or_insert_with_key(|fact| read(project, &self.base, fact, &mut self.cells));
        }
        if let Some(FactValue::Place(place)) =
            held.get_mut(&Fact::Place).filter(|_| !values.contains_key(&PLACE))
        {
            (place.menus, place.screens, place.is_screen_over_dialog) = Default::default();
            place.conversation = None;
        }
        story.queue_mut().clear();
        let others = held.keys().filter(|fact| **fact > Fact::Player);
        for fact in [Fact::Player, Fact::Place].iter().chain(others) {
            if let Some(value) = held.get(fact) {
                write(project, &mut story, fact, value, &self.cells);
            }
        }
        // Every move ends with the followers gathered.
        story.take_stale_followers();
        story
    }

    /// As an author would call it.
    pub fn name(&self, fact: FactId) -> String {
        match &self.list[fact] {
            Fact::Place => "the player's place".into(),
            Fact::Player => "who the player is".into(),
            Fact::Party => "who follows whom".into(),
            Fact::Chapter => "the chapter".into(),
            Fact::Variable(name) => name.clone(),
            Fact::Whereabouts(actor) => format!("the place of `{actor}`"),
            Fact::Seen(key) => format!("first_time `{key}`"),
            Fact::Chosen(option) => format!("the option `{option}`"),
            Fact::Screen(id) => format!("the screen `{id}`"),
            Fact::Costume(actor) => format!("the costume of `{actor}`"),
            Fact::Timer(name) => format!("the timer `{name}`"),
            Fact::Has(_, item) => format!("the item `{item}`"),
            Fact::Order(actor) => format!("the order of the items of `{actor}`"),
            Fact::Hidden(scene, prop) | Fact::State(scene, prop) => {
                format!("the prop `{scene}.{prop}`")
            }
            Fact::Tally(members) => {
                format!("the sum of {} and others", self.name(self.ids[&members[0].0]))
            }
        }
    }
}

fn read(project: &Project, story: &Story, fact: &Fact, cells: &mut Cells) -> FactValue {
    let (content, state) = (&project.content, story.state());
    let flag = |flag| FactValue::Plain(Value::Bool(flag));
    let text = |text: Option<&String>| {
        text.map_or(FactValue::Nothing, |text| FactValue::Plain(Value::Text(text.clone())))
    };
    let mut cell_of = |name: &String| {
        let (actor, role) = (state.actors.get(name)?, content.cast.get(name)?);
        let scene = actor.scene.as_ref().filter(|scene| content.scenes.contains_key(*scene))?;
        Some(cells.locate(project, scene, role.radius, actor.spot.position))
    };
    match fact {
        Fact::Place => cell_of(&state.player).map_or(FactValue::Nothing, |cell| {
            FactValue::Place(PlayerPlace {
                scene: state.scene.clone(),
                shot: state.shot.clone(),
                shot_behind: state.shot_behind.clone(),
                menus: state.menus.clone(),
                conversation: state.conversation.clone().map(Box::new),
                screens: state.screens.clone(),
                is_screen_over_dialog: state.is_screen_over_dialog,
                cell,
                pending: None,
            })
        }),
        Fact::Player => text(Some(&state.player)),
        Fact::Party => {
            let pairs = state
                .actors
                .iter()
                .filter_map(|(name, actor)| Some([name.clone(), actor.follows.clone()?]));
            FactValue::Names(pairs.flatten().collect())
        }
        Fact::Chapter => text(state.chapter.as_ref()),
        Fact::Whereabouts(name) if *name == state.player => FactValue::Nothing,
        Fact::Whereabouts(name) => {
            let (actor, player) = (&state.actors[name], &state.actors[&state.player]);
            let is_beside = actor.follows.as_ref() == Some(&state.player)
                && (&actor.scene, actor.spot.position) == (&player.scene, player.spot.position);
            if is_beside {
                return FactValue::Beside;
            }
            cell_of(name)
                .map_or(FactValue::Nothing, |cell| FactValue::Stand(cell, actor.mark.clone()))
        }
        Fact::Variable(name) => {
            story.variable(name).cloned().map_or(FactValue::Nothing, FactValue::Plain)
        }
        Fact::Seen(key) => flag(state.seen.contains(key)),
        Fact::Chosen(option) => flag(story.was_chosen(option)),
        Fact::Screen(id) => flag(story.is_screen_switched(id)),
        Fact::Costume(actor) => text(state.actors[actor].costume.as_ref()),
        Fact::Timer(name) => flag(story.is_timer_running(name)),
        Fact::Has(actor, item) => flag(story.has_item(actor, item)),
        Fact::Order(actor) => FactValue::Names(state.actors[actor].inventory.clone()),
        Fact::Hidden(scene, prop) => flag(!story.is_shown(content, scene, prop)),
        Fact::State(scene, prop) => text(story.prop_state(content, scene, prop)),
        Fact::Tally(members) => {
            let set = members
                .iter()
                .filter(|(member, _)| read(project, story, member, cells) == flag(true));
            FactValue::Plain(Value::Int(set.map(|(_, weight)| weight).sum()))
        }
    }
}

fn write(project: &Project, story: &mut Story, fact: &Fact, value: &FactValue, cells: &Cells) {
    let is_true = *value == FactValue::Plain(Value::Bool(true));
    let text =
        if let FactValue::Plain(Value::Text(text)) = value { Some(text.clone()) } else { None };
    let toggle = |set: &mut BTreeSet<String>, key: &String| {
        if is_true {
            set.insert(key.clone());
        } else {
            set.remove(key);
        }
    };
    let stand = |state: &mut StoryState, name: &str, cell: CellId, mark: Option<&String>| {
        let (cell, actor) = (&cells.list[cell], state.actor_mut(name));
        let marked = mark.and_then(|mark| project.content.scenes[&cell.scene].set.marks.get(mark));
        actor.spot = marked.copied().unwrap_or(Spot { position: cell.point, heading: 0.0 });
        (actor.scene, actor.mark) = (Some(cell.scene.clone()), mark.cloned());
    };

    let state = story.state_mut();
    match (fact, value) {
        (Fact::Place, FactValue::Place(place)) => {
            let PlayerPlace {
                scene,
                shot,
                shot_behind,
                menus,
                conversation,
                screens,
                is_screen_over_dialog,
                cell,
                ..
            } = place.clone();
            (state.screens, state.is_screen_over_dialog) = (screens, is_screen_over_dialog);
            (state.scene, state.shot, state.shot_behind, state.menus) =
                (scene, shot, shot_behind, menus);
            state.conversation = conversation.map(|held| *held);
            stand(state, &state.player.clone(), cell, None);
        }
        (Fact::Player, _) => state.player = text.unwrap_or_default(),
        (Fact::Party, FactValue::Names(pairs)) => {
            for (name, actor) in &mut state.actors {
                actor.follows =
                    pairs.chunks(2).find(|pair| pair[0] == *name).map(|pair| pair[1].clone());
            }
        }
        (Fact::Chapter, _) => state.chapter = text,
        (Fact::Whereabouts(name), _) if *name == state.player => {}
        (Fact::Whereabouts(name), FactValue::Stand(cell, mark)) => {
            stand(state, name, *cell, mark.as_ref())
        }
        (Fact::Whereabouts(name), _) => {
            let scene = (*value == FactValue::Beside).then(|| state.scene.clone());
            let spot = state.actors[&state.player].spot;
            let actor = state.actor_mut(name);
            (actor.scene, actor.spot, actor.mark) = (scene, spot, None);
        }
        (Fact::Variable(name), FactValue::Plain(value)) => state.set_variable(name, value.clone()),
        (Fact::Seen(key), _) => toggle(&mut state.seen, key),
        (Fact::Chosen(option), _) => toggle(&mut state.chosen, option),
        (Fact::Screen(id), _) => toggle(&mut state.switched_screens, id),
        (Fact::Costume(actor), _) => state.actor_mut(actor).costume = text,
        (Fact::Timer(name), _) => story.set_timer(name, is_true.then_some(1)),
        (Fact::Has(actor, item), _) => {
            let inventory = &mut state.actor_mut(actor).inventory;
            inventory.retain(|other| other != item);
            if is_true {
                inventory.push(item.clone());
            }
        }
        (Fact::Order(actor), FactValue::Names(items)) => {
            state.actor_mut(actor).inventory = items.clone()
        }
        (Fact::Hidden(scene, prop) | Fact::State(scene, prop), _) => {
            let hidden = matches!(fact, Fact::Hidden(..)).then_some(is_true);
            // A name that is not there has already been a script's error.
            story
                .change_prop(&project.content, scene, prop, PropChange { hidden, state: text })
                .ok();
        }
        // The script is told the sum, and its flags stay as they are.
        (Fact::Tally(_), _) => {}
        // These have a value of another kind only if they are not there at all.
        (Fact::Place | Fact::Party | Fact::Variable(_) | Fact::Order(_), _) => {}
    }
}
