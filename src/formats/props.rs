//! A scene's props and their states.

use std::collections::BTreeSet;

use super::document::Reader;
use super::layer::StateTable;
use super::table::{At, Either, FilePath, Key, Named, table};
use super::{look, prop_model};
use crate::content::composed;
use crate::content::problem::{Problem, unknown};
use crate::content::scene::{Prop, Scene, Shot};
use crate::content::switch::Switch;

table!(PropTable {
    /// Whether it starts hidden.
    hidden: bool,
    /// A list of names, or a table that gives each its picture.
    states: Either<Vec<String>, Named<At<'a, StateTable<'a>>>>,
    /// The state that it starts in. By default the first.
    state: String,
    /// The shot that its pictures are in. By default the one that its hotspot is painted in.
    shot: String,
    /// A glTF file that has it where it stands in the scene. Each of its clips leads to the state of that name.
    model: FilePath,
    /// With false its model casts no shadow on the set, which spares a slow machine.
    shadows: bool,
    /// The share of their light that its lights may lose as they flicker.
    flicker: f32 [0, 1],
    /// Changes a second. By default 8.
    flicker_rate: f32 [0.01, 60],
});

pub fn read(reader: &Reader, file: &str, tables: &[At<PropTable>], scene: &mut Scene) {
    let set = &scene.set;
    let ground = set.floors.iter().chain(&set.blocks).chain(&set.zones).map(|piece| &piece.prop);
    let names = switches(scene)
        .map(|switch| &switch.prop)
        .chain(ground)
        .chain(set.links.iter().map(|link| &link.prop))
        .chain(scene.hotspots.keys());
    scene.props = names.map(|name| (name.clone(), Prop::default())).collect();
    for prop in tables {
        read_prop(prop, scene);
    }

    let mut faults = BTreeSet::new();
    for Switch { prop, state } in switches(scene) {
        let states = &scene.props[prop].states;
        if let Some(state) = state.as_ref().filter(|state| !states.contains(state)) {
            faults.insert(format!("[props.{prop}]: {}", unknown("state", state, states)));
        }
    }
    for fault in faults {
        reader.report(Problem::in_file(file, fault));
    }
}

/// Of all in a scene that is drawn or heard.
fn switches(scene: &Scene) -> impl Iterator<Item = &Switch> {
    let layers = scene.shots.iter().flat_map(Shot::layers).map(|layer| &layer.switch);
    let lights = scene.set.lights.iter().flat_map(|light| &light.switch);
    let emitters = scene.emitters.iter().map(|emitter| &emitter.switch);
    let sounds = scene.sound.sources.values().map(|source| &source.switch);
    layers.chain(&scene.set.solid_switches).chain(lights).chain(emitters).chain(sounds)
}

fn read_prop(At { field, value: table }: &At<PropTable>, scene: &mut Scene) {
    let mut prop = Prop {
        starts_hidden: table.hidden.unwrap_or(false),
        states: Vec::new(),
        flicker: look::flicker(&table.flicker, &table.flicker_rate),
        model: None,
    };
    let shot_named = |key: &Key<String>, shots: &[Shot]| {
        let name = key.name_in("shot", shots.iter().map(|shot| &shot.name))?;
        shots.iter().position(|shot| shot.name == name)
    };
    // Its pictures go in the shot that it names, else the one that its hotspot is painted in, else
    // the first.
    let painted_in =
        scene.shots.iter().position(|shot| shot.hotspot_pixels.contains_key(field.key));
    let home = shot_named(&table.shot, &scene.shots).or(painted_in).unwrap_or(0);
    match &*table.states {
        Some(Either::First(names)) => {
            prop.states = names.iter().map(|name| composed(name)).collect()
        }
        Some(Either::Second(Named(states))) => {
            for At { field: state, value: table } in states {
                let shot = shot_named(&table.shot, &scene.shots).unwrap_or(home);
                let shot = &mut scene.shots[shot];
                let switch =
                    Switch { prop: field.key.to_owned(), state: Some(state.key.to_owned()) };
                let layer = table.layer(*state, switch, shot, 1.0);
                let layers = if table.overlay.unwrap_or(table.baseline.is_given()) {
                    &mut shot.overlays
                } else {
                    &mut shot.underlays
                };
                layers.extend(layer);
                prop.states.push(state.key.to_owned());
            }
        }
        None => {}
    }

    if let Some((model, file)) = table.model.field.zip(table.model.path()) {
        prop_model::read(model, file, field.key, &mut prop, &mut scene.set);
    }
    if let Some(model) = &mut prop.model {
        model.figure.is_shadowless = *table.shadows == Some(false);
    } else if let Some(key) = table.shadows.field.filter(|_| !table.model.is_given()) {
        key.fail::<()>(
            "this is for a prop that has a `model`; a picture has its shadow painted in",
        );
    }
    if let Some(first) = table.state.name_in("state", &prop.states) {
        prop.states.sort_by_key(|state| *state != first);
    }
    if prop.states.is_empty() && !table.model.is_given() && !scene.props.contains_key(field.key) {
        field.fail_key(unknown("hotspot, layer or mesh called", field.key, scene.props.keys()));
    }
    scene.props.insert(field.key.to_owned(), prop);
}
