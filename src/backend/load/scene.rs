//! A scene folder: its TOML files, merged, and the set that they refer to.

use std::collections::{BTreeMap, BTreeSet};

use glam::{UVec2, Vec3};

use super::document::{Field, Reader, Table};
use super::field::color_of;
use super::nomenclature::{FileNaming, art_of, is_set};
use super::{boundary, set, shot};
use crate::content::Role;
use crate::content::problem::{Problem, unknown};
use crate::content::scene::{Hotspot, Prop, Scene, Shot};
use crate::content::set::{Light, LightKind, Set};

/// What all scenes are read against.
pub struct SceneContext<'a> {
    pub size: UVec2,
    pub cast: &'a BTreeMap<String, Role>,
    pub nomenclature: &'a FileNaming,
    pub scenes: &'a [&'a str],
}

/// `placed` holds the scene of each actor that an earlier scene has placed.
pub fn read(
    reader: &Reader,
    name: &str,
    rules: &SceneContext,
    placed: &mut BTreeMap<String, String>,
) -> Option<Scene> {
    let (folder, cast, size) = (format!("scenes/{name}/"), rules.cast, rules.size);
    let is_part = |file: &&String| {
        file.strip_prefix(&folder)
            .is_some_and(|rest| rest.ends_with(".toml") && !rest.contains('/'))
    };
    let parts: BTreeSet<_> = reader.files.iter().filter(is_part).map(|file| art_of(file)).collect();
    let mut files: Vec<_> =
        parts.iter().map(|file| reader.find("", file).unwrap_or(file.clone())).collect();
    files.sort_by_key(|file| !art_of(file).ends_with("/scene.toml"));
    let main = files.first().cloned().unwrap_or(format!("{folder}scene.toml"));
    let document = reader.parse(&if files.is_empty() {
        vec![main.as_str()]
    } else {
        files.iter().map(String::as_str).collect()
    })?;
    let table = reader.root(&document).table();
    let mut set = read_set(reader, name, &table, rules);
    let shot_fields = table.entries("shots");
    let colors: Vec<_> = table
        .entries("hotspots")
        .iter()
        .filter_map(|hotspot| color_of(&hotspot.json()["color"]))
        .collect();
    let shots: Vec<_> =
        shot_fields.iter().map(|field| shot::read(field, set.as_ref(), size, &colors)).collect();
    let [music, ambience] = ["music", "ambience"].map(|key| {
        let field = table.get(key)?;
        if field.json() == "" { Some(String::new()) } else { field.path() }
    });
    let [hotspot_fields, prop_fields, zone_fields, actor_fields] =
        ["hotspots", "props", "zones", "actors"].map(|key| table.entries(key));
    let (shadow_light, opens_on) = (table.get("shadow_light"), table.get("opens_on"));

    let (title, footsteps) = (
        table.name("scene", name),
        table.list("footsteps").iter().filter_map(Field::path).collect(),
    );
    let set = set.take()?;
    let mut shots: Vec<Shot> = shots.into_iter().collect::<Option<_>>()?;
    if shot_fields.is_empty() {
        shots.extend(
            set.cameras.iter().map(|(name, &view)| shot::blockout(name, view, size.as_vec2())),
        );
    }
    if shots.is_empty() {
        reader.report(Problem::in_file(
            main,
            "this scene has no shot; export a camera with its set.glb",
        ));
        return None;
    }
    if let Some(first) =
        opens_on.and_then(|name| name.name_in("shot", shots.iter().map(|shot| &shot.name)))
    {
        shots.sort_by_key(|shot| shot.name != first);
    }
    let mut scene = Scene {
        name: title,
        footsteps,
        set,
        shots,
        hotspots: BTreeMap::new(),
        props: BTreeMap::new(),
        zone_shots: BTreeMap::new(),
        actors: BTreeMap::new(),
        actor_stands: BTreeMap::new(),
        stands: Vec::new(),
        music,
        ambience,
    };
    order_lights(&mut scene, shadow_light);
    hotspot_fields.iter().for_each(|field| _ = read_hotspot(field, &mut scene));
    locate_hotspots(&mut scene);
    for field in hotspot_fields
        .iter()
        .filter(|field| !scene.shots.iter().any(|shot| shot.hotspot_pixels.contains_key(field.key)))
    {
        if let Some(hotspot) = scene.hotspots.get(field.key) {
            field.advise(format!(
                "the hotspot `{}` is painted in no shot; paint it in #{:06x}, or correct its colour",
                field.key, hotspot.color
            ));
        }
    }
    list_props(&mut scene);
    for field in prop_fields.iter() {
        read_prop(field, &mut scene);
    }
    for layer in scene.shots.iter().flat_map(|shot| shot.underlays.iter().chain(&shot.overlays)) {
        let states = &scene.props[&layer.prop].states;
        if let Some(state) = layer.state.as_ref().filter(|state| !states.contains(state)) {
            reader.report(Problem::in_file(
                &main,
                format!("[props.{}]: {}", layer.prop, unknown("state", state, states)),
            ));
        }
    }
    for field in zone_fields {
        let zones = || scene.set.zones.iter().map(|zone| &zone.prop);
        if !zones().any(|zone| zone == field.key) {
            field.fail::<()>(format!(
                "{}, as a mesh called `NAME.zone` in the set",
                unknown("zone", field.key, zones())
            ));
        }
        let shot = field.table().get("shot").and_then(|shot| {
            shot.name_in(
                "shot",
                scene.shots.iter().filter(|shot| !shot.is_closeup).map(|shot| &shot.name),
            )
        });
        scene.zone_shots.extend(shot.map(|shot| (field.key.to_owned(), shot)));
    }
    for field in actor_fields {
        if !cast.contains_key(field.key) {
            field.fail::<()>(unknown("actor", field.key, cast.keys()));
        } else if let Some(other) = placed.insert(field.key.to_owned(), name.to_owned()) {
            field.fail::<()>(format!(
                "`{}` already starts in the scene `{other}`; move them by script instead",
                field.key
            ));
        }
        let table = field.is_table().then(|| field.table());
        let (mark, stand) = table
            .as_ref()
            .map_or((Some(field), None), |table| (table.need("mark"), table.get("stand")));
        let entry = |mark: Option<Field>| {
            Some((field.key.to_owned(), mark?.name_in("mark", scene.set.marks.keys())?))
        };
        scene.actors.extend(entry(mark));
        scene.stands.extend(entry(stand).map(|(actor, mark)| (actor, mark, field.problem(""))));
        scene.actor_stands.extend(entry(stand));
    }
    Some(scene)
}

fn read_set(reader: &Reader, name: &str, table: &Table, rules: &SceneContext) -> Option<Set> {
    let boundary_file = table.get("boundary").map(|file| file.path());
    let boundary = boundary_file
        .as_ref()
        .map(|file| reader.open(file.as_ref()?, |path| boundary::read(path, &reader.folder)));
    let named =
        table.get("set").map(|set| if set.json().is_array() { set.list() } else { vec![set] });
    let named: Option<Vec<_>> = named.map(|fields| fields.iter().map(Field::path).collect());
    let mentioned: Vec<_> =
        named.iter().flatten().chain(&boundary_file).flatten().cloned().collect();
    rules.nomenclature.check(reader, name, rules.scenes, &mentioned);

    let usual = ["set.glb", "set.gltf"].map(|file| format!("scenes/{name}/{file}"));
    let declared =
        rules.nomenclature.files(name).map(|(file, _)| art_of(&file)).filter(|file| is_set(file));
    let found = |file: &String| reader.find("", file).ok().filter(|file| !mentioned.contains(file));
    let mut files: BTreeSet<_> = declared.filter_map(|file| found(&file)).collect();
    files.extend(usual.iter().find_map(|file| reader.find("", file).ok()));
    let shots = table.entries("shots");
    // A scene of close-ups alone has nothing for a set to hold.
    let is_flat = !shots.is_empty() && shots.iter().all(|shot| shot.json()["closeup"] == true);
    let files: Vec<_> = match named {
        Some(named) => named.into_iter().collect::<Option<_>>()?,
        None if files.is_empty() && !is_flat => vec![usual[0].clone()],
        None => files.into_iter().collect(),
    };
    let parts: Vec<_> = files
        .iter()
        .map(|file| reader.open(file, |path| set::read(path, &reader.folder)))
        .collect();
    let parts: Vec<_> = parts.into_iter().collect::<Option<_>>()?;
    for (first, second) in
        (0..parts.len()).flat_map(|second| (0..second).map(move |first| (first, second)))
    {
        for (kind, name) in set::clashes(&parts[first], &parts[second]) {
            reader.report(Problem::in_file(
                &files[second],
                format!("the {kind} `{name}` is also in {}; keep one of the two", files[first]),
            ));
        }
    }
    let mut set = parts.into_iter().fold(Set::default(), set::join);
    if let Some(boundary) = boundary {
        // It takes the place of the plain `walk` mesh; the floors and blocks of props stay.
        let boundary = boundary?;
        set.floors.retain(|floor| floor.prop != "walk");
        set.floors.extend(boundary.floors);
        set.blocks.extend(boundary.blocks);
    }
    Some(set)
}

/// Puts the light that casts the shadows first, then the rest by their strength where actors go.
fn order_lights(scene: &mut Scene, chosen: Option<Field>) {
    let set = &mut scene.set;
    if set.lights.is_empty() {
        let ahead = scene.shots[0].camera.forward().with_y(0.0).normalize_or(Vec3::NEG_Z);
        let direction = (ahead * 0.5 + ahead.cross(Vec3::Y) * 0.5 - Vec3::Y).normalize();
        set.lights.push(Light {
            name: "daylight".into(),
            kind: LightKind::Sun,
            position: Vec3::ZERO,
            direction,
            color: Vec3::splat(0.6),
        });
    }
    let chosen =
        chosen.and_then(|field| field.name_in("light", set.lights.iter().map(|light| &light.name)));
    let probes = set.probes();
    let strength = |light: &Light| match chosen.as_ref() {
        Some(name) if *name == light.name => f32::INFINITY,
        _ => probes.iter().map(|&point| light.strength_at(point)).sum(),
    };
    set.lights.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
}

fn read_hotspot(field: &Field, scene: &mut Scene) -> Option<()> {
    let table = field.table();
    let name = table.name("hotspot", field.key);
    let own_mark = scene.set.marks.contains_key(field.key).then(|| field.key.to_owned());
    let stand = table
        .get("stand")
        .and_then(|stand| stand.name_in("mark", scene.set.marks.keys()))
        .or(own_mark);
    let (needs_walk, is_exit) = (table.flag("walk").unwrap_or(true), table.flag("exit"));
    let color = table.need("color")?.color()?;
    if let Some((other, _)) = scene.hotspots.iter().find(|(_, other)| other.color == color) {
        return field.fail(format!(
            "`{other}` has this colour too; paint each hotspot of a scene in its own"
        ));
    }
    let source = table.get("stand").unwrap_or(*field).problem("");
    scene.stands.extend(
        stand.clone().filter(|_| needs_walk).map(|mark| (field.key.to_owned(), mark, source)),
    );
    scene.hotspots.insert(
        field.key.to_owned(),
        Hotspot { name, color, stand, needs_walk, is_exit, position: None },
    );
    Some(())
}

fn locate_hotspots(scene: &mut Scene) {
    let Scene { set, shots, hotspots, .. } = scene;
    for shot in shots {
        shot::locate_hotspots(shot, hotspots);
        for (name, hotspot) in hotspots
            .iter_mut()
            .filter(|(_, hotspot)| !shot.is_closeup && hotspot.position.is_none())
        {
            let level = set.probes()[0].y - 1.0;
            hotspot.position = shot
                .hotspot_pixels
                .get(name)
                .map(|&pixel| set.point_under(shot.camera.ray(pixel), |_| true, level, false));
        }
    }
}

fn list_props(scene: &mut Scene) {
    let set = &scene.set;
    let meshes = set
        .solids
        .iter()
        .map(|solid| &solid.prop)
        .chain(set.floors.iter().chain(&set.blocks).chain(&set.zones).map(|piece| &piece.prop));
    let layers = scene
        .shots
        .iter()
        .flat_map(|shot| shot.underlays.iter().chain(&shot.overlays))
        .map(|layer| &layer.prop);
    scene.props = meshes
        .chain(layers)
        .chain(scene.hotspots.keys())
        .map(|name| (name.clone(), Prop::default()))
        .collect();
}

fn read_prop(field: &Field, scene: &mut Scene) {
    let table = field.table();
    let mut prop =
        Prop { starts_hidden: table.flag("hidden").unwrap_or(false), states: Vec::new() };
    let shot_named = |table: &Table, shots: &[Shot]| {
        let name = table.get("shot")?.name_in("shot", shots.iter().map(|shot| &shot.name))?;
        shots.iter().position(|shot| shot.name == name)
    };
    // Its pictures go in the shot that it names, else the one that its hotspot is painted in, else
    // the first.
    let painted_in =
        scene.shots.iter().position(|shot| shot.hotspot_pixels.contains_key(field.key));
    let home = shot_named(&table, &scene.shots).or(painted_in).unwrap_or(0);
    match table.get("states") {
        Some(states) if states.is_table() => {
            for state in states.entries() {
                let table = state.table();
                let shot = shot_named(&table, &scene.shots).unwrap_or(home);
                let shot = &mut scene.shots[shot];
                let layers = if table.flag("overlay") == Some(true) {
                    &mut shot.overlays
                } else {
                    &mut shot.underlays
                };
                layers.extend(shot::read_art(
                    &state,
                    &table,
                    field.key.to_owned(),
                    Some(state.key.to_owned()),
                ));
                prop.states.push(state.key.to_owned());
            }
        }
        Some(states) => prop.states.extend(states.list().iter().filter_map(Field::text)),
        None => {}
    }
    if let Some(first) = table.get("state").and_then(|state| state.name_in("state", &prop.states)) {
        prop.states.sort_by_key(|state| *state != first);
    }
    if prop.states.is_empty() && !scene.props.contains_key(field.key) {
        field.fail::<()>(unknown("hotspot, layer or mesh called", field.key, scene.props.keys()));
    }
    scene.props.insert(field.key.to_owned(), prop);
}
