//! A scene folder: its TOML files, merged, and the set that they refer to.

use crate::content::composed;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{UVec2, Vec3};

use super::document::Reader;
use super::field::Field;
use super::look::{self, FilmKeys, LightTable, MirrorTable};
use super::nomenclature::{FileNaming, art_of, is_set};
use super::painting::{self, Mark};
use super::particles::{self, ParticleTable};
use super::props::{self, PropTable};
use super::scene_sound::{self, Footsteps, ReverbTable, SoundTable};
use super::shot::{self, ShotTable};
use super::table::{At, Color, Either, FilePath, Key, Named, table};
use super::{boundary, gltf_file, set};
use crate::content::Role;
use crate::content::asset::{Asset, Loadable};
use crate::content::bake::Bake;
use crate::content::light::Light;
use crate::content::look::Look;
use crate::content::problem::{Problem, unknown};
use crate::content::scene::{Hotspot, Scene, Shot};
use crate::content::scene_sound::SceneSound;
use crate::content::set::{Link, Set, Solids};

/// Metres.
const USUAL_HEADROOM: f32 = 1.9;

table!(SceneTable {
    /// As hints and saves call it. By default it is made from the folder's name.
    name: String,
    /// Its glTF file, or a list of them. By default set.glb.
    set: Either<FilePath, Vec<Option<FilePath>>>,
    /// A glTF, OBJ or OGRE file that takes the place of the set's walk mesh.
    boundary: FilePath,
    /// The key light, whose shadows are the sharpest. By default the strongest.
    shadow_light: String,
    /// The room's light, as the Blender add-on bakes it.
    lighting: FilePath,
    /// The view transform and exposure that the backgrounds have.
    film: FilmKeys<'a>,
    /// Whether actors cast shadows from every light, and contact shadows. By default, if it has lighting.
    soft_shadows: bool,
    /// The sizes of the set's lights, by their names.
    lights: Named<At<'a, LightTable<'a>>>,
    /// The meshes of the set that reflect actors.
    mirrors: Named<At<'a, MirrorTable<'a>>>,
    /// Rain, snow, smoke, sparks and dust.
    particles: Named<At<'a, ParticleTable<'a>>>,
    /// The shot that it opens on. By default the first.
    opens_on: String,
    /// With none, each camera of the set is a shot.
    shots: Named<At<'a, ShotTable<'a>>>,
    /// What can be clicked on.
    hotspots: Named<At<'a, HotspotTable<'a>>>,
    /// Those that start hidden or have states.
    props: Named<At<'a, PropTable<'a>>>,
    /// Each is a mesh called NAME.zone in the set.
    zones: Named<At<'a, ZoneTable<'a>>>,
    /// The mark of each actor who starts here.
    actors: Named<At<'a, Either<String, PostTable<'a>>>>,
    /// Starts to play on entering. "" is silence, and with none whatever plays goes on.
    music: String,
    /// A loop of background sound, chosen as the music is.
    ambience: String,
    /// Sounds that are played in turn as feet land: one list, or one for each zone, material or floor.
    footsteps: Footsteps<'a>,
    /// Loops that come from a place.
    sounds: Named<At<'a, SoundTable<'a>>>,
    /// The echo that effects, footsteps and voices have here.
    reverb: ReverbTable<'a>,
    /// Metres. Floors this far apart cross; of two that are closer, the higher counts. By default 1.9.
    headroom: f32 [1, 1e5],
    /// Ladders, and other ways between two marks that are not along the floor.
    links: Named<At<'a, LinkTable<'a>>>,
    /// For a painting, the pixel of each mark.
    marks: Named<Mark<'a>>,
});

table!(HotspotTable {
    /// The colour that it is painted in. Required.
    color!: Color,
    /// As players see it. By default it is made from the key.
    name: String,
    /// The mark to use it from. By default the one of its own name.
    stand: String,
    /// Whether the player walks up to it first.
    walk: bool,
    /// Whether it is an exit. By default it is if its use handler calls game.go.
    exit: bool,
});

table!(LinkTable {
    /// The mark at one end. Required.
    from!: String,
    /// The mark at the other. Required.
    to!: String,
    /// The clip that loops on the way, for an actor who has it.
    clip: String,
    /// Whether it leads only from `from`.
    one_way: bool,
    /// Metres a second. By default 0.8.
    speed: f32 [0.01, 100],
});

table!(ZoneTable {
    /// The shot that walking into it cuts to.
    shot: String,
});

table!(PostTable {
    /// Where the actor stands. Required.
    mark!: String,
    /// The mark from which to talk to them.
    stand: String,
});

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
    let files = toml_files(reader, name);
    let document = reader.parse(&files.iter().map(String::as_str).collect::<Vec<_>>())?;
    let root = Field::root(reader, &document);
    let table = SceneTable::of(root);

    let set = read_set(reader, name, &table, rules);
    let hotspots = table.hotspots.entries();
    let colors: Vec<_> = hotspots
        .iter()
        .filter_map(|hotspot| Some((hotspot.field.key, hotspot.value.color.as_ref()?.0)))
        .collect();
    let read_shot = |shot| shot::read(shot, set.as_ref().map(|(set, _)| set), rules.size, &colors);
    let shots: Vec<_> = table.shots.entries().iter().map(read_shot).collect();
    let [music, ambience] = [&table.music, &table.ambience].map(|key| match key.as_deref()? {
        "" => Some(String::new()),
        _ => key.field?.path(),
    });
    let title = table.name.shown_name(root, "scene", &composed(name));

    let (mut set, mut solids) = set?;
    let mut shots: Vec<Shot> = shots.into_iter().collect::<Option<_>>()?;
    let painted_light = painting::furnish(
        (table.shots.entries(), &shots),
        table.marks.entries(),
        &mut set,
        &mut solids,
    );
    set.headroom = Some(table.headroom.unwrap_or(USUAL_HEADROOM));
    set.links =
        table.links.entries().iter().filter_map(|link| read_link(link, &set, rules)).collect();
    for light in table.lights.entries() {
        look::read_light(light, &mut set);
    }
    if shots.is_empty() {
        shots.extend(
            set.cameras
                .iter()
                .map(|(name, &view)| shot::blockout(name, view, rules.size.as_vec2())),
        );
    }
    if shots.is_empty() {
        reader.report(Problem::in_file(
            &files[0],
            "this scene has no shot; export a camera with its set.glb",
        ));
        return None;
    }
    if let Some(first) = table.opens_on.name_in("shot", shots.iter().map(|shot| &shot.name)) {
        shots.sort_by_key(|shot| shot.name != first);
    }

    let mut scene = Scene {
        name: title,
        sound: SceneSound::default(),
        look: read_look(&table, &set, painted_light),
        emitters: table
            .particles
            .entries()
            .iter()
            .filter_map(|it| particles::read(it, &set))
            .collect(),
        set,
        solids,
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
    order_lights(&mut scene, &table.shadow_light);
    for hotspot in hotspots {
        read_hotspot(hotspot, &mut scene);
    }
    locate_hotspots(reader, &files[0], &mut scene);
    let sound_keys = (table.sounds.entries(), &table.footsteps, &table.reverb);
    scene.sound = scene_sound::read(sound_keys, &scene, rules.cast);
    props::read(reader, &files[0], table.props.entries(), &mut scene);
    painting::add_outlines(reader, &mut scene);
    for zone in table.zones.entries() {
        read_zone(zone, &mut scene);
    }
    for actor in table.actors.entries() {
        let key = actor.field.key;
        if !rules.cast.contains_key(key) {
            actor.field.fail_key(unknown("actor", key, rules.cast.keys()));
        } else if let Some(other) = placed.insert(key.to_owned(), name.to_owned()) {
            actor.field.fail_key(format!(
                "`{key}` already starts in the scene `{other}`; move them by script instead"
            ));
        }
        read_post(actor, &mut scene);
    }
    Some(scene)
}

/// Never empty, and `scene.toml` comes first.
fn toml_files(reader: &Reader, scene: &str) -> Vec<String> {
    let folder = format!("scenes/{scene}/");
    let is_part = |file: &&String| file.ends_with(".toml") && !file[folder.len()..].contains('/');
    let parts: BTreeSet<_> =
        reader.files_in(&folder).filter(is_part).map(|file| art_of(file)).collect();
    let mut files: Vec<_> =
        parts.into_iter().map(|file| reader.find("", &file).unwrap_or(file)).collect();
    files.sort_by_key(|file| !art_of(file).ends_with("/scene.toml"));
    if files.is_empty() {
        files.push(format!("{folder}scene.toml"));
    }
    files
}

/// The files of a scene's set. None if one that is named is not there.
fn set_files(
    reader: &Reader,
    name: &str,
    table: &SceneTable,
    rules: &SceneContext,
) -> Option<Vec<String>> {
    let named: Vec<_> = match &*table.set {
        Some(Either::First(file)) => vec![Some(file.0.clone())],
        Some(Either::Second(files)) => {
            files.iter().map(|file| Some(file.as_ref()?.0.clone())).collect()
        }
        None => vec![None],
    };
    let mentioned: Vec<_> = named.iter().flatten().cloned().chain(table.boundary.path()).collect();
    rules.nomenclature.check(reader, name, rules.scenes, &mentioned);
    if table.set.is_given() {
        return named.into_iter().collect();
    }

    let usual = ["set.glb", "set.gltf"].map(|file| format!("scenes/{name}/{file}"));
    let declared =
        rules.nomenclature.files(name).map(|(file, _)| art_of(&file)).filter(|file| is_set(file));
    let mut files: BTreeSet<_> = declared.filter_map(|file| reader.find("", &file).ok()).collect();
    files.retain(|file| !mentioned.contains(file));
    files.extend(usual.iter().find_map(|file| reader.find("", file).ok()));

    // A painting, or a scene of close-ups alone, has nothing for a set to hold.
    let shots = table.shots.entries();
    let is_flat = !shots.is_empty() && shots.iter().all(|shot| *shot.value.closeup == Some(true));
    let is_painted =
        shots.iter().any(|shot| shot.value.perspective.is_given() || shot.value.floor.is_given());
    if files.is_empty() && !is_flat && !is_painted {
        files.insert(usual[0].clone());
    }
    Some(files.into_iter().collect())
}

fn read_set(
    reader: &Reader,
    name: &str,
    table: &SceneTable,
    rules: &SceneContext,
) -> Option<(Set, Arc<Asset<Solids>>)> {
    let boundary = table
        .boundary
        .path()
        .and_then(|file| reader.derive(&file, "boundary", &(), |read| boundary::read(read, &file)));
    let files = set_files(reader, name, table, rules)?;
    let read_part =
        |file: &String| reader.derive(file, "set", &(), |read| Ok(set::read(read, file)?.0));
    let parts: Vec<_> = files.iter().map(read_part).collect();
    let parts: Vec<_> = parts.into_iter().collect::<Option<_>>()?;
    for second in 0..parts.len() {
        for extension in &parts[second].value.ignored {
            reader.warn(Problem::in_file(&files[second], gltf_file::ignoring(extension)));
        }
        for first in 0..second {
            for (kind, name) in set::clashes(&parts[first].value, &parts[second].value) {
                reader.report(Problem::in_file(
                    &files[second],
                    format!("the {kind} `{name}` is also in {}; keep one of the two", files[first]),
                ));
            }
        }
    }

    let solids =
        Asset::new(parts.iter().flat_map(|part| part.files.clone()).collect(), move |read| {
            let mut solids = Solids::default();
            for file in &files {
                solids.0.extend(set::read(read, file)?.1.0);
            }
            Ok(solids)
        });
    let mut set = parts.into_iter().map(|part| part.value).fold(Set::default(), set::join);
    if table.boundary.is_given() {
        // It takes the place of the plain `walk` mesh; the floors and blocks of props stay.
        let boundary = boundary?.value;
        set.floors.retain(|floor| floor.prop != "walk");
        set.surfaces.extend(boundary.surfaces);
        set.floors.extend(boundary.floors);
        set.blocks.extend(boundary.blocks);
    }
    Some((set, solids))
}

fn read_look(table: &SceneTable, set: &Set, painted_light: Option<Arc<Asset<Bake>>>) -> Look {
    let film = table.film.as_ref();
    Look {
        film: film.and_then(|film| look::read_film(&film.table)),
        gain: libm::exp2f(film.and_then(|film| *film.exposure).unwrap_or(0.0)),
        has_soft_shadows: table
            .soft_shadows
            .unwrap_or(table.lighting.is_given() || painted_light.is_some()),
        bake: look::read_bake(&table.lighting).or(painted_light),
        has_chosen_key: table.shadow_light.is_given(),
        mirrors: table
            .mirrors
            .entries()
            .iter()
            .filter_map(|it| look::read_mirror(it, set))
            .collect(),
    }
}

/// Puts the key light first, then the rest by their strength where actors go.
fn order_lights(scene: &mut Scene, chosen: &Key<String>) {
    let set = &mut scene.set;
    if set.lights.is_empty() && scene.look.bake.is_none() {
        let ahead = scene.shots[0].camera.forward().with_y(0.0).normalize_or(Vec3::NEG_Z);
        let direction = (ahead * 0.5 + ahead.cross(Vec3::Y) * 0.5 - Vec3::Y).normalize();
        let color = Vec3::splat(0.6 / scene.look.gain);
        set.lights.push(Light { name: "daylight".into(), ..Light::sun(direction, color) });
    }
    let chosen = chosen.name_in("light", set.lights.iter().map(|light| &light.name));
    let stations = set.stations();
    let strength = |light: &Light| match chosen.as_ref() {
        Some(name) if *name == light.name => f32::INFINITY,
        _ => stations.iter().map(|&point| light.strength_at(point)).sum(),
    };
    set.lights.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
}

fn read_hotspot(At { field, value: table }: &At<HotspotTable>, scene: &mut Scene) {
    let (key, marks) = (field.key, &scene.set.marks);
    let name = table.name.shown_name(*field, "hotspot", key);
    let own_mark = marks.contains_key(key).then(|| key.to_owned());
    let stand = table.stand.name_in("mark", marks.keys()).or(own_mark);
    let Some(Color(color)) = *table.color else { return };
    if let Some((other, _)) = scene.hotspots.iter().find(|(_, other)| other.color == color) {
        field.fail_key(format!(
            "`{other}` has this colour too; paint each hotspot of a scene in its own"
        ));
        for shot in &mut scene.shots {
            shot.hotspot_pixels.remove(key);
        }
        return;
    }
    if !scene.shots.iter().any(|shot| shot.hotspot_pixels.contains_key(key)) {
        field.advise(format!("the hotspot `{key}` is painted in no shot; paint it in #{color:06x}, or correct its colour"));
    }

    let needs_walk = table.walk.unwrap_or(true);
    if needs_walk && let Some(mark) = &stand {
        scene.stands.push((
            key.to_owned(),
            mark.clone(),
            table.stand.field.unwrap_or(*field).problem(""),
        ));
    }
    let hotspot = Hotspot { name, color, stand, needs_walk, is_exit: *table.exit, position: None };
    scene.hotspots.insert(key.to_owned(), hotspot);
}

/// Finds what each hotspot is painted on, in the first shot that has it.
fn locate_hotspots(reader: &Reader, file: &str, scene: &mut Scene) {
    let Scene { set, solids, shots, hotspots, .. } = scene;
    let mut rays = BTreeMap::new();
    for shot in shots.iter().filter(|shot| !shot.is_closeup) {
        for (name, &pixel) in &shot.hotspot_pixels {
            match shot.perspective.zip(hotspots.get_mut(name)) {
                Some((view, it)) => {
                    it.position = Some(view.point(pixel, -view.floor_under(pixel, set).z))
                }
                None => _ = rays.entry(name).or_insert(shot.camera.ray(pixel)),
            }
        }
    }

    let ends: Vec<_> = rays.values().map(|ray| [ray.origin, ray.direction]).collect();
    let name = if reader.is_blockout.get() { "blockout's depths" } else { "depths" };
    let depths = reader.derive(file, name, &(ends, solids.files()), |read| {
        let solids = solids.decode(read)?;
        Ok(rays.values().map(|&ray| solids.first_hit(ray, |_| true)).collect::<Vec<_>>())
    });
    let level = set.stations()[0].y - 1.0;
    for ((name, ray), depth) in
        rays.into_iter().zip(depths.into_iter().flat_map(|depths| depths.value))
    {
        if let Some(hotspot) = hotspots.get_mut(name) {
            hotspot.position = Some(set.point_under(ray, depth, |_| true, level));
        }
    }
}

fn read_link(
    At { field, value: table }: &At<LinkTable>,
    set: &Set,
    rules: &SceneContext,
) -> Option<Link> {
    let [from, to] = [&table.from, &table.to].map(|end| end.name_in("mark", set.marks.keys()));
    if from.is_some() && from == to {
        return field.fail("`from` and `to` are the same mark; name the two ends of this link");
    }
    let clip = table.clip.as_deref().map(composed);
    if let Some((clip, field)) = clip.as_ref().zip(table.clip.field)
        && rules.cast.values().all(|role| role.check_clip(clip).is_err())
    {
        field.advise(format!(
            "no actor has the clip `{clip}`, so they take this link standing; add it to one"
        ));
    }
    Some(Link {
        prop: field.key.to_owned(),
        ends: [set.marks[&from?], set.marks[&to?]],
        is_one_way: table.one_way.unwrap_or(false),
        clip,
        speed: table.speed.unwrap_or(0.8),
        source: field.problem(""),
    })
}

fn read_zone(At { field, value: table }: &At<ZoneTable>, scene: &mut Scene) {
    let zones = scene.set.zones.iter().map(|zone| &zone.prop);
    if !zones.clone().any(|zone| zone == field.key) {
        field.fail_key(format!(
            "{}, as a mesh called `NAME.zone` in the set",
            unknown("zone", field.key, zones)
        ));
    }
    let shots = scene.shots.iter().filter(|shot| !shot.is_closeup).map(|shot| &shot.name);
    if let Some(shot) = table.shot.name_in("shot", shots) {
        scene.zone_shots.insert(field.key.to_owned(), shot);
    }
}

fn read_post(At { field, value }: &At<Either<String, PostTable>>, scene: &mut Scene) {
    let (mark, stand) = match value {
        Either::First(_) => (Some(*field), None),
        Either::Second(table) => (table.mark.field, table.stand.field),
    };
    let named = |mark: Option<Field>| mark?.name_in("mark", scene.set.marks.keys());
    let (actor, mark, stand) = (field.key.to_owned(), named(mark), named(stand));
    scene.actors.extend(mark.map(|mark| (actor.clone(), mark)));
    if let Some(stand) = stand {
        scene.stands.push((actor.clone(), stand.clone(), field.problem("")));
        scene.actor_stands.insert(actor, stand);
    }
}
