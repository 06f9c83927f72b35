//! Lists the moves to try at each place.
//!
//! Most pairs of an item and a target have no handler of their own, and go to a fallback that only
//! makes a remark. So a fallback is probed once at each place, and its pairs are listed only if it
//! ever does more.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::facts::{FactValue, PLACE, PlayerPlace, ValueId};
use super::model::{MoveModel, Observation, OfferId};
use super::play::Move;
use crate::content::Value;
use crate::story::Fact;
use crate::story::registry::{ANY_ITEM, Binding, Placement, Registry};
use crate::story::{Action, Project, Target, Verb};

#[derive(Default)]
pub struct OfferLister {
    /// The offers at each place, and with none those that go anywhere.
    pub offers: BTreeMap<Option<ValueId>, BTreeSet<OfferId>>,
    /// Whether every pair is listed.
    pub is_thorough: bool,
    surveyed: BTreeSet<(String, u32)>,
    listed: BTreeMap<Option<ValueId>, Listing>,
    runs_seen: usize,
}

/// What there was when a place was last listed.
struct Listing {
    cells: usize,
    is_thorough: bool,
    items: Arc<BTreeSet<String>>,
}

/// The names of the facts of some kind that are true in some story.
fn ever_true(model: &MoveModel, name: impl Fn(&Fact) -> Option<&String>) -> BTreeSet<String> {
    let facts = model.facts.list.iter().zip(&model.facts.values);
    facts
        .filter(|(_, values)| values.contains(&FactValue::Plain(Value::Bool(true))))
        .filter_map(|(fact, _)| name(fact))
        .cloned()
        .collect()
}

impl OfferLister {
    /// Adds the offers for every place, item, timer and cell that has turned up.
    pub fn extend(&mut self, project: &Project, model: &mut MoveModel) {
        let is_busy = |run: &super::model::Run| {
            run.reads_subject
                || !run.writes.is_empty()
                || !run.assigns.is_empty()
                || run
                    .observations
                    .iter()
                    .any(|observation| !matches!(observation, Observation::Handler(_)))
        };
        self.is_thorough |= model.runs[self.runs_seen..]
            .iter()
            .any(|run| matches!(model.offers[run.offer].wanted, Move::Probe(_)) && is_busy(run));
        self.runs_seen = model.runs.len();

        let base = model.facts.base().state();
        let mut items =
            ever_true(model, |fact| if let Fact::Has(_, item) = fact { Some(item) } else { None });
        items.extend(base.actors.values().flat_map(|actor| &actor.inventory).cloned());
        items.retain(|item| project.content.items.contains_key(item));
        let items = Arc::new(items);
        let mut timers =
            ever_true(model, |fact| if let Fact::Timer(name) = fact { Some(name) } else { None });
        timers.extend(base.timers.keys().cloned());
        let player = model.facts.id(project, &Fact::Player);
        let radius = |held: &FactValue| {
            if let FactValue::Plain(Value::Text(name)) = held {
                Some(project.content.cast.get(name)?.radius)
            } else {
                None
            }
        };
        let radii: Vec<_> = model.facts.values[player].iter().filter_map(radius).collect();

        let mut moves: Vec<(Option<ValueId>, Move)> =
            timers.into_iter().map(|name| (None, Move::Fire(name))).collect();
        for val in [None]
            .into_iter()
            .chain((1..model.facts.values[PLACE].len()).map(|val| Some(val as ValueId)))
        {
            let place = val.and_then(|val| model.facts.place(val)).cloned();
            for (scene, radius) in
                place.iter().flat_map(|place| radii.iter().map(|radius| (&place.scene, *radius)))
            {
                if self.surveyed.insert((scene.clone(), radius.to_bits())) {
                    model.facts.cells.survey(project, scene, radius);
                }
            }
            let others = |place: &PlayerPlace| {
                let all = model.facts.cells.of_scene(&place.scene).iter().copied();
                Vec::from_iter(all.filter(|&cell| cell != place.cell))
            };
            let cells = place.as_ref().map(others).unwrap_or_default();
            // Items turn up far more often than cells, and only add the moves that use them.
            let now =
                Listing { cells: cells.len(), is_thorough: self.is_thorough, items: items.clone() };
            let before = self.listed.insert(val, now);
            let before = before
                .filter(|old| (old.cells, old.is_thorough) == (cells.len(), self.is_thorough));
            let known = before.map(|old| old.items);
            if known.as_ref().is_some_and(|known| known.len() == items.len()) {
                continue;
            }
            let mut add = |wanted: Move| {
                let is_new = match (&known, &wanted) {
                    (Some(known), Move::Click(_, Some(item))) if val.is_some() => {
                        !known.contains(item)
                    }
                    _ => known.is_none() || val.is_none(),
                };
                if is_new {
                    moves.push((val, wanted));
                }
            };
            let targets: Vec<_> = match &place {
                None => {
                    let screens = project.registry.screens.iter();
                    for (id, _) in screens.filter(|(_, screen)| screen.placement == Placement::Hud)
                    {
                        add(Move::Press(id.clone()));
                    }
                    items.iter().cloned().map(Target::Item).collect()
                }
                Some(place) if place.pending.is_some() => {
                    add(Move::WalkOn);
                    add(Move::Stop);
                    continue;
                }
                Some(place) if place.top_screen().is_some() => {
                    place
                        .top_screen()
                        .cloned()
                        .map(Move::Press)
                        .into_iter()
                        .chain([Move::Close])
                        .for_each(add);
                    continue;
                }
                Some(place) if place.menu_key().is_some() => {
                    for option in place
                        .menu_key()
                        .and_then(|menu| project.registry.menus.get(menu))
                        .into_iter()
                        .flatten()
                    {
                        add(Move::Choose(option.key.clone()));
                    }
                    continue;
                }
                Some(place) => {
                    let Ok(shot) = project.content.scenes[&place.scene].shot(&place.shot) else {
                        continue;
                    };
                    if place.shot_behind.is_some() {
                        add(Move::LeaveCloseup);
                    }
                    for (id, screen) in &project.registry.screens {
                        if screen.placement.is_in(&project.content, &place.scene, &place.shot) {
                            add(Move::Press(id.clone()));
                        }
                    }
                    if !shot.is_closeup {
                        for cell in cells {
                            add(Move::Walk(cell));
                        }
                    }
                    // No handler has these names, so only a fallback answers.
                    let nameless = |verb, item| {
                        Move::Probe(Action { verb, target: Target::Item(String::new()), item })
                    };
                    for verb in project.registry.all_verbs() {
                        add(nameless(verb, None));
                    }
                    add(nameless(Verb::Use, Some(String::new())));
                    let actors = project
                        .content
                        .cast
                        .iter()
                        .filter(|(_, role)| role.model.is_some() && !shot.is_closeup)
                        .map(|(name, _)| Target::Actor(name.clone()));
                    shot.hotspot_pixels.keys().cloned().map(Target::Hotspot).chain(actors).collect()
                }
            };
            self.on_targets(
                &project.registry,
                place.as_ref().map(|place| &place.scene),
                &targets,
                &items,
                &mut add,
            );
        }
        for (place, wanted) in moves {
            self.offers.entry(place).or_default().insert(model.offer(place, wanted));
        }
    }

    fn on_targets(
        &self,
        registry: &Registry,
        scene: Option<&String>,
        targets: &[Target],
        items: &BTreeSet<String>,
        add: &mut impl FnMut(Move),
    ) {
        let is_here = |binding: &&Binding| {
            binding.scene.is_none() || scene.is_none() || binding.scene.as_ref() == scene
        };
        let items_for = |target: Option<&str>| {
            let verbs = registry.bindings_on(target).filter(|binding| binding.trigger.is_verb());
            let bindings = verbs.filter(is_here);
            Vec::from_iter(bindings.map(|binding| binding.item.as_deref()))
        };
        // For each item, the items that it is the target of.
        let mut swapped = BTreeMap::<_, Vec<_>>::new();
        for item in items.iter().filter(|_| scene.is_none()) {
            for used in items_for(Some(item)).into_iter().flatten() {
                swapped.entry(used).or_default().push(item.as_str());
            }
        }

        let fallbacks = items_for(None);
        for target in targets {
            let own = items_for(Some(target.name()));
            if self.is_thorough || own.contains(&None) {
                add(Move::Look(target.clone()));
                add(Move::Click(target.clone(), None));
                for verb in registry
                    .all_verbs()
                    .filter(|&verb| verb != Verb::Look && registry.has_verb_menu())
                {
                    add(Move::Verb(verb, target.clone()));
                }
            }
            let used: BTreeSet<&str> = if self.is_thorough || own.contains(&Some(ANY_ITEM)) {
                items.iter().map(String::as_str).collect()
            } else {
                let others = swapped.get(target.name()).into_iter().flatten();
                own.iter()
                    .chain(&fallbacks)
                    .flatten()
                    .chain(others)
                    .copied()
                    .filter(|item| items.contains(*item))
                    .collect()
            };
            for item in used
                .into_iter()
                .filter(|item| !matches!(target, Target::Item(name) if name == item))
            {
                add(Move::Click(target.clone(), Some(item.to_owned())));
            }
        }
    }
}
