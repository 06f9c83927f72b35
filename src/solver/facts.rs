//! Numbers every fact and each of its values, and goes between those numbers and a real story.

use std::collections::BTreeMap;

use super::cells::{CellId, Cells};
use crate::content::Value;
use crate::content::set::Spot;
use crate::story::trace::Fact;
use crate::story::{Project, PropChange, Story};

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
    pub cell: CellId,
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
        id
    }

    /// Past the last number all values are the same one, which the callers' limits never let them reach.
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

    /// The same, if that value has a number already.
    pub fn known_sum(&self, fact: FactId, val: ValueId, by: i64) -> Option<ValueId> {
        self.vals
            .get(&(fact, FactValue::Plain(Value::Int(self.number(fact, val)?.checked_add(by)?))))
            .copied()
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

    /// The starting story, changed to have these values. At any place but the outset, nothing is queued in it.
    pub fn story(&mut self, project: &Project, values: &BTreeMap<FactId, ValueId>) -> Story {
        let mut story = self.base.clone();
        if values.get(&PLACE) == Some(&OUTSET) {
            return story;
        }
        // Where anyone stands depends on who the player is, so these are set whether or not they are given.
        let mut held: BTreeMap<Fact, FactValue> = values
            .iter()
            .map(|(&fact, &val)| {
                (self.list[fact].clone(), self.values[fact][usize::from(val)].clone())
            })
            .collect();
        let actors = project
            .content
            .cast
            .keys()
            .filter(|name| story.actors[*name].follows.is_some() || **name == story.player);
        for fact in actors.cloned().map(Fact::Whereabouts).chain([Fact::Place]) {
            held.entry(fact)
                .or_insert_with_key(|fact| read(project, &self.base, fact, &mut self.cells));
        }
        if let Some(FactValue::Place(place)) =
            held.get_mut(&Fact::Place).filter(|_| !values.contains_key(&PLACE))
        {
            place.menus.clear();
        }
        story.queue.clear();
        for fact in [Fact::Player, Fact::Place]
            .iter()
            .chain(held.keys().filter(|fact| **fact > Fact::Player))
        {
            for held in held.get(fact).into_iter() {
                write(project, &mut story, fact, held, &self.cells);
            }
        }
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
            Fact::Timer(name) => format!("the timer `{name}`"),
            Fact::Has(_, item) => format!("the item `{item}`"),
            Fact::Order(actor) => format!("the order of the items of `{actor}`"),
            Fact::Hidden(scene, prop) | Fact::State(scene, prop) => {
                format!("the prop `{scene}.{prop}`")
            }
        }
    }
}

fn read(project: &Project, story: &Story, fact: &Fact, cells: &mut Cells) -> FactValue {
    let (content, flag) = (&project.content, |flag| FactValue::Plain(Value::Bool(flag)));
    let text = |text: Option<&String>| {
        text.map_or(FactValue::Nothing, |text| FactValue::Plain(Value::Text(text.clone())))
    };
    let mut cell_of = |name: &String| {
        let (actor, role) = (story.actors.get(name)?, content.cast.get(name)?);
        Some(cells.locate(
            project,
            actor.scene.as_ref().filter(|scene| content.scenes.contains_key(*scene))?,
            role.radius,
            actor.spot.position,
        ))
    };
    match fact {
        Fact::Place => cell_of(&story.player).map_or(FactValue::Nothing, |cell| {
            FactValue::Place(PlayerPlace {
                scene: story.scene.clone(),
                shot: story.shot.clone(),
                shot_behind: story.shot_behind.clone(),
                menus: story.menus.clone(),
                cell,
            })
        }),
        Fact::Player => text(Some(&story.player)),
        Fact::Party => FactValue::Names(
            story
                .actors
                .iter()
                .filter_map(|(name, actor)| Some([name.clone(), actor.follows.clone()?]))
                .flatten()
                .collect(),
        ),
        Fact::Chapter => text(story.chapter.as_ref()),
        Fact::Whereabouts(name) if *name == story.player => FactValue::Nothing,
        Fact::Whereabouts(name) => {
            let (actor, player) = (&story.actors[name], &story.actors[&story.player]);
            let is_beside = actor.follows.as_ref() == Some(&story.player)
                && (&actor.scene, actor.spot.position) == (&player.scene, player.spot.position);
            if is_beside {
                FactValue::Beside
            } else {
                cell_of(name)
                    .map_or(FactValue::Nothing, |cell| FactValue::Stand(cell, actor.mark.clone()))
            }
        }
        Fact::Variable(name) => {
            story.variables.get(name).cloned().map_or(FactValue::Nothing, FactValue::Plain)
        }
        Fact::Seen(key) => flag(story.seen.contains(key)),
        Fact::Chosen(option) => flag(story.chosen.contains(option)),
        Fact::Timer(name) => flag(story.timers.contains_key(name)),
        Fact::Has(actor, item) => {
            flag(story.actors.get(actor).is_some_and(|actor| actor.inventory.contains(item)))
        }
        Fact::Order(actor) => FactValue::Names(
            story.actors.get(actor).map(|actor| actor.inventory.clone()).unwrap_or_default(),
        ),
        Fact::Hidden(scene, prop) => flag(!story.is_shown(content, scene, prop)),
        Fact::State(scene, prop) => text(story.prop_state(content, scene, prop)),
    }
}

fn write(project: &Project, story: &mut Story, fact: &Fact, held: &FactValue, cells: &Cells) {
    let is_true = *held == FactValue::Plain(Value::Bool(true));
    let text =
        if let FactValue::Plain(Value::Text(text)) = held { Some(text.clone()) } else { None };
    let toggle = |set: &mut std::collections::BTreeSet<String>, key: &String| {
        if is_true { set.insert(key.clone()) } else { set.remove(key) }
    };
    let stand = |story: &mut Story, name: &str, cell: CellId, mark: &Option<String>| {
        let (cell, actor) = (&cells.list[cell], story.actor_mut(name));
        let marked = mark
            .as_ref()
            .and_then(|mark| project.content.scenes[&cell.scene].set.marks.get(mark))
            .copied();
        (actor.scene, actor.mark, actor.spot) = (
            Some(cell.scene.clone()),
            mark.clone(),
            marked.unwrap_or(Spot { position: cell.point, heading: 0.0 }),
        );
    };
    match (fact, held) {
        (Fact::Place, FactValue::Place(place)) => {
            (story.scene, story.shot, story.shot_behind, story.menus) = (
                place.scene.clone(),
                place.shot.clone(),
                place.shot_behind.clone(),
                place.menus.clone(),
            );
            stand(story, &story.player.clone(), place.cell, &None);
        }
        (Fact::Player, _) => story.player = text.unwrap_or_default(),
        (Fact::Party, FactValue::Names(pairs)) => {
            for (name, actor) in story.actors.iter_mut() {
                actor.follows =
                    pairs.chunks(2).find(|pair| pair[0] == *name).map(|pair| pair[1].clone())
            }
        }
        (Fact::Chapter, _) => story.chapter = text,
        (Fact::Whereabouts(name), _) if *name == story.player => {}
        (Fact::Whereabouts(name), FactValue::Stand(cell, mark)) => stand(story, name, *cell, mark),
        (Fact::Whereabouts(name), _) => {
            let (scene, spot) = (
                Some(story.scene.clone()).filter(|_| *held == FactValue::Beside),
                story.actors[&story.player].spot,
            );
            let actor = story.actor_mut(name);
            (actor.scene, actor.spot, actor.mark) = (scene, spot, None);
        }
        (Fact::Variable(name), FactValue::Plain(value)) => {
            drop(story.variables.insert(name.clone(), value.clone()))
        }
        (Fact::Seen(key), _) => _ = toggle(&mut story.seen, key),
        (Fact::Chosen(option), _) => drop(toggle(&mut story.chosen, option)),
        (Fact::Timer(name), _) => {
            _ = if is_true {
                story.timers.insert(name.clone(), 1)
            } else {
                story.timers.remove(name)
            }
        }
        (Fact::Has(actor, item), _) => {
            let inventory = &mut story.actor_mut(actor).inventory;
            inventory.retain(|other| other != item);
            if is_true {
                inventory.push(item.clone());
            }
        }
        (Fact::Order(actor), FactValue::Names(items)) => {
            story.actor_mut(actor).inventory = items.clone()
        }
        // A name that is not there has already been a script's error.
        (Fact::Hidden(scene, prop), _) => drop(story.change_prop(
            &project.content,
            scene,
            prop,
            PropChange { hidden: Some(is_true), state: None },
        )),
        (Fact::State(scene, prop), _) => drop(story.change_prop(
            &project.content,
            scene,
            prop,
            PropChange { hidden: None, state: text },
        )),
        _ => {}
    }
}
