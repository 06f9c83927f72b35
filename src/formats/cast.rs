//! `cast.toml`.

use super::gltf_file;
use crate::content::composed;
use crate::content::problem::Problem;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::document::Reader;
use super::field::Field;
use super::look::CarriedLightTable;
use super::model;
use super::table::{Color, FilePath, Key, Name, Named, table};
use crate::content::Role;
use crate::content::asset::Asset;
use crate::content::image::ImageFile;
use crate::content::model::{Model, ModelSummary};

/// The aliases that the engine plays by itself. Left out, each takes the clip of that name in any
/// case.
const ENGINE_CLIPS: [&str; 4] = ["idle", "walk", "run", "talk"];

table!(RoleTable {
    /// As players see it. By default it is made from the key.
    name: String,
    /// A glTF, OBJ or OGRE file. With none, the actor is a voice with no body.
    model: FilePath,
    /// Multiplies the model's size.
    scale: f32 [1e-4, 1e4],
    /// Metres a second. By default 1.3.
    speed: f32 [0.01, 100],
    /// Metres a second. By default twice the speed.
    run_speed: f32 [0.01, 100],
    /// Metres that the actor keeps from walls. By default 0.25.
    radius: f32 [0, 10],
    /// Aliases for the model's clips. The engine plays idle, walk, run and talk by itself.
    clips: Named<Name<'a>>,
    /// Nodes of the model that are not drawn.
    hide: Vec<Name<'a>>,
    /// The colour of the actor's lines.
    color: Color,
    /// How the id of a cutscene's line names the actor.
    code: String,
    /// Shown beside lines in the portrait style.
    portrait: ImageFile,
    /// The joint that turns to look, or "" for none.
    head: String,
    /// The joint that opens to speak, or "" for none.
    jaw: String,
    /// Degrees that the jaw opens by. By default 18.
    jaw_angle: f32 [-90, 90],
    /// The morph target that opens the mouth, if it has none of the usual names.
    mouth: String,
    /// A light that goes wherever the model does, as a lantern's.
    light: CarriedLightTable<'a>,
});

type KnownModel = (Arc<Asset<Model>>, Arc<ModelSummary>);
/// A file, the morph target named as the mouth, and then what its own shade depends on: the nodes
/// that are hidden, and the name of its idle clip.
type ModelKey = (String, Option<String>, Vec<String>, String);
type Models = BTreeMap<ModelKey, Option<KnownModel>>;

pub fn read(reader: &Reader) -> Option<BTreeMap<String, Role>> {
    let document = reader.parse(&["cast.toml"])?;
    let (mut cast, mut models, mut codes) = (BTreeMap::new(), Models::new(), BTreeMap::new());
    for field in Field::root(reader, &document).entries() {
        let role = read_role(field, &mut models);
        if let Some(other) = role.code.clone().and_then(|code| codes.insert(code, field.key)) {
            field.fail_key(format!("`{other}` has this actor's code too; give each their own"));
        }
        cast.insert(field.key.to_owned(), role);
    }
    Some(cast)
}

fn read_role(field: Field, models: &mut Models) -> Role {
    let table = RoleTable::of(field);
    let speed = table.speed.unwrap_or(1.3);
    let mut role = Role {
        name: table.name.shown_name(field, "actor", field.key),
        model: None,
        summary: Arc::default(),
        is_unreadable: false,
        scale: table.scale.unwrap_or(1.0),
        speed,
        run_speed: table.run_speed.unwrap_or(speed * 2.0),
        radius: table.radius.unwrap_or(0.25),
        clips: BTreeMap::new(),
        shown: Arc::default(),
        bounds: Default::default(),
        color: table.color.map_or([255; 3], Color::rgb),
        code: table.code.as_deref().map(composed),
        portrait: table.portrait.clone(),
        head: None,
        jaw: None,
        jaw_angle: table.jaw_angle.unwrap_or(18.0).to_radians(),
        light: table.light.as_ref().and_then(CarriedLightTable::light),
    };
    if table.model.is_given() {
        role.is_unreadable = add_model(field, &table, &mut role, models).is_none();
    } else if let Some(stray) = table.clips.entries().iter().chain(table.hide.items()).next() {
        stray.field.fail::<()>("this needs a model; add `model = \"FILE.glb\"`");
    }
    role
}

fn open_model(reader: &Reader, (path, mouth, hidden, idle): &ModelKey) -> Option<KnownModel> {
    let name = format!("model with the mouth {mouth:?}");
    let known = reader.derive(path, &name, &(), |read| {
        Ok(model::read(read, path, mouth.as_deref())?.summary())
    })?;
    for extension in &known.value.ignored {
        reader.warn(Problem::in_file(path, gltf_file::ignoring(extension)));
    }
    let (path, mouth, summary) = (path.clone(), mouth.clone(), Arc::new(known.value));
    let (expected, shown) = (summary.clone(), shown_parts(&summary, hidden));
    let idle = summary.clips.iter().position(|clip| clip.name.eq_ignore_ascii_case(idle));
    let asset = Asset::new(known.files, move |read| {
        let mut model = model::read(read, &path, mouth.as_deref())?;
        // A role names its clips and joints by their numbers.
        if model.summary() != *expected {
            return Err("this model has changed since the game began; start it again".into());
        }
        model.shade_itself(idle, &shown);
        Ok(model)
    });
    Some((asset, summary))
}

fn shown_parts(summary: &ModelSummary, hidden: &[String]) -> Arc<[bool]> {
    let is_shown = |&node: &usize| {
        let mut line = std::iter::successors(Some(node), |&node| summary.nodes[node].1);
        !line.any(|node| hidden.contains(&summary.nodes[node].0))
    };
    summary.parts.iter().map(is_shown).collect()
}

fn add_model(field: Field, table: &RoleTable, role: &mut Role, models: &mut Models) -> Option<()> {
    let (reader, path) = (field.reader, table.model.path()?);
    let hidden: Vec<_> = table.hide.items().iter().map(|name| composed(&name.value)).collect();
    let idle = table.clips.entries().iter().find(|alias| alias.field.key == "idle");
    let idle = composed(idle.map_or("idle", |alias| &alias.value));
    let known =
        models.entry((path.clone(), table.mouth.as_deref().map(composed), hidden.clone(), idle));
    let (asset, summary) = known.or_insert_with_key(|key| open_model(reader, key)).clone()?;

    let clips = || summary.clips.iter().map(|clip| &clip.name);
    for alias in ENGINE_CLIPS {
        let clip = clips().position(|name| name.eq_ignore_ascii_case(alias));
        role.clips.extend(clip.map(|clip| (alias.to_owned(), clip)));
    }
    for alias in table.clips.entries() {
        let clip = alias
            .field
            .name_in("clip", clips())
            .and_then(|wanted| clips().position(|name| *name == wanted));
        role.clips.extend(clip.map(|clip| (alias.field.key.to_owned(), clip)));
    }

    let nodes = || summary.nodes.iter().map(|(name, _)| name);
    for name in table.hide.items() {
        name.field.name_in("node in the model called", nodes());
    }
    role.shown = shown_parts(&summary, &hidden);

    // A rig may put a prefix such as `mixamorig:` or `DEF-` before a joint's name.
    let joint = |key: &Key<String>, usual: &str| match key.as_deref() {
        Some("") => None,
        Some(_) => key
            .name_in("joint", nodes())
            .and_then(|wanted| nodes().position(|name| *name == wanted)),
        None => nodes().position(|name| {
            name.rsplit([':', '-']).next().is_some_and(|name| name.eq_ignore_ascii_case(usual))
        }),
    };
    role.head = joint(&table.head, "head");
    role.jaw = joint(&table.jaw, "jaw").filter(|_| table.jaw.is_given() || !summary.has_mouth);

    let (idle, shown) = (role.clips.get("idle").copied(), &*role.shown);
    let bounds =
        reader.derive(&path, &format!("bounds of {}", field.key), &(idle, shown), |read| {
            Ok(model::read(read, &path, None)?.bounds(idle, shown))
        })?;
    role.bounds = bounds.value.map(|corner| corner * role.scale);
    (role.model, role.summary) = (Some(asset), summary);
    Some(())
}
