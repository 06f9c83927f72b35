//! `cast.toml`.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::character::Recipe;
use super::document::Reader;
use super::field::Field;
use super::gltf_file;
use super::look::CarriedLightTable;
use super::table::{At, Color, FilePath, Key, Name, Named, table};
use crate::content::asset::Asset;
use crate::content::image::ImageFile;
use crate::content::model::{Model, ModelSummary};
use crate::content::problem::Problem;
use crate::content::{Role, composed};

/// Metres a second, where no clip says.
const USUAL_SPEED: f32 = 1.3;
/// By quarter turns.
const FACINGS: [&str; 4] = ["+z", "+x", "-z", "-x"];

table!(RoleTable {
    /// As players see it. By default it is made from the key.
    name: String,
    /// A glTF, OBJ or OGRE file. With none, the actor is a voice with no body.
    model: FilePath,
    /// Files whose clips join the model's.
    animations: Vec<FilePath>,
    /// For a joint of those files or a usual name such as `hips`, the model's joint, or "" for none.
    joints: Named<Name<'a>>,
    /// "+z", "-z", "+x" or "-x". By default its joints tell, and else it is "+z".
    facing: String,
    /// Multiplies the model's size.
    scale: f32 [1e-4, 1e4],
    /// Metres a second. By default that of the clip `walk`, and else 1.3.
    speed: f32 [0.01, 100],
    /// Metres a second. By default that of the clip `run`, and else twice the speed.
    run_speed: f32 [0.01, 100],
    /// Metres that the actor keeps from walls. By default 0.25.
    radius: f32 [0, 10],
    /// Aliases for the model's clips. The engine plays idle, walk, run, talk and seated by itself.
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
    /// With false it casts no shadow on the set, as a ghost or a flame does not.
    shadows: bool,
    /// With false the pointer passes through it, to whatever is behind.
    clickable: bool,
    /// For each clip, the seconds into it at which each of its events comes: one, or a list.
    events: Named<At<'a, Named<Field<'a>>>>,
    /// For each expression, the weight of each morph target that it moves.
    expressions: Named<At<'a, Named<Field<'a>>>>,
    /// The clothes that `wear` can put on.
    costumes: Named<At<'a, CostumeTable<'a>>>,
});

table!(CostumeTable {
    /// Another model, which takes the actor's clips.
    model: FilePath,
    /// Multiplies that model's size. By default it is the actor's.
    scale: f32 [1e-4, 1e4],
    /// The nodes that are not drawn, in place of the actor's own list.
    hide: Vec<Name<'a>>,
    /// In place of the actor's own.
    portrait: ImageFile,
});

type KnownModel = (Arc<Asset<Model>>, Arc<ModelSummary>);
/// By their recipes and the nodes that they hide, on which a model's own shade depends.
type Models = BTreeMap<(Recipe, Vec<String>), Option<KnownModel>>;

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

/// A model that is no character, as an item's or a prop's.
pub fn figure(reader: &Reader, model: String, scale: f32) -> Option<Role> {
    let mut role = Role { scale, ..Role::default() };
    add_model(
        reader,
        &Recipe { model, facing: Some(0), ..Recipe::default() },
        &[],
        &mut role,
        &mut Models::new(),
    )?;
    Some(role)
}

fn read_role(field: Field, models: &mut Models) -> Role {
    let table = RoleTable::of(field);
    let mut role = Role {
        name: table.name.shown_name(field, "actor", field.key),
        scale: table.scale.unwrap_or(1.0),
        radius: table.radius.unwrap_or(0.25),
        color: table.color.map_or([255; 3], Color::rgb),
        code: table.code.as_deref().map(composed),
        portrait: table.portrait.clone(),
        jaw_angle: table.jaw_angle.unwrap_or(18.0).to_radians(),
        light: table.light.as_ref().and_then(CarriedLightTable::light),
        is_shadowless: *table.shadows == Some(false),
        is_unclickable: *table.clickable == Some(false),
        ..Role::default()
    };
    let recipe = table.model.path().map(|model| recipe_of(&table, model));
    if table.model.is_given() {
        let made = recipe.as_ref().and_then(|recipe| {
            add_model(field.reader, recipe, table.hide.items(), &mut role, models)
        });
        role.is_unreadable = made.is_none();
    } else if let Some(stray) =
        ["animations", "clips", "hide", "costumes"].iter().find_map(|key| field.entry(key))
    {
        stray.fail::<()>("this needs a model; add `model = \"FILE.glb\"`");
    }
    let measured = |alias| Some(role.stride(*role.clips.get(alias)?)?.speed * role.scale);
    let speed = table.speed.or(measured("walk")).unwrap_or(USUAL_SPEED);
    let running = measured("run").filter(|running| *running > speed);
    (role.speed, role.run_speed) = (speed, table.run_speed.or(running).unwrap_or(speed * 2.0));
    let Some(recipe) = recipe.filter(|_| !role.is_unreadable) else { return role };

    for alias in table
        .clips
        .entries()
        .iter()
        .filter(|alias| role.summary.find_clip(&composed(&alias.value)).is_none())
    {
        alias.field.name_in("clip", role.summary.clips.iter().map(|clip| &clip.name));
    }
    find_face(&table, &mut role);
    read_events(&table, &mut role);
    read_expressions(&table, &mut role);
    let bare = role.clone();
    for At { field: own, value: costume } in table.costumes.entries() {
        let portrait = costume.portrait.clone().or(bare.portrait.clone());
        let mut worn =
            Role { scale: costume.scale.unwrap_or(bare.scale), portrait, ..bare.clone() };
        let recipe = Recipe { costume: costume.model.path(), ..recipe.clone() };
        if add_model(field.reader, &recipe, costume.hide.items(), &mut worn, models).is_some() {
            find_face(&table, &mut worn);
            role.costumes.insert(own.key.to_owned(), worn);
        }
    }
    role
}

fn recipe_of(table: &RoleTable, model: String) -> Recipe {
    let names = |named: &[Name]| {
        named.iter().map(|name| (name.field.key.to_owned(), composed(&name.value))).collect()
    };
    let facing = table.facing.name_in("way to face called", FACINGS);
    Recipe {
        model,
        costume: None,
        animations: table.animations.items().iter().map(|file| file.0.clone()).collect(),
        joints: names(table.joints.entries()),
        facing: (0..)
            .zip(FACINGS)
            .find(|(_, name)| Some(*name) == facing.as_deref())
            .map(|(quarters, _)| quarters),
        mouth: table.mouth.as_deref().map(composed),
        aliases: names(table.clips.entries()),
    }
}

fn open_model(reader: &Reader, (recipe, hidden): &(Recipe, Vec<String>)) -> Option<KnownModel> {
    let path = recipe.costume.as_ref().unwrap_or(&recipe.model);
    let known =
        reader.derive(path, &format!("{recipe:?}"), &(), |read| Ok(recipe.make(read)?.1))?;
    for extension in &known.value.ignored {
        reader.warn(Problem::in_file(path, gltf_file::ignoring(extension)));
    }
    let (recipe, summary) = (recipe.clone(), Arc::new(known.value));
    let (expected, shown) = (summary.clone(), shown_parts(&summary, hidden));
    let asset = Asset::new(known.files, move |read| {
        let (mut model, summary) = recipe.make(read)?;
        // A role names its clips and joints by their numbers.
        if (&summary.nodes, &summary.parts, summary.clips.len())
            != (&expected.nodes, &expected.parts, expected.clips.len())
        {
            return Err("this model has changed since the game began; start it again".into());
        }
        model.shade_itself(recipe.clips(&summary).get("idle").copied(), &shown);
        model.simplify();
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

fn add_model(
    reader: &Reader,
    recipe: &Recipe,
    hide: &[Name],
    role: &mut Role,
    models: &mut Models,
) -> Option<()> {
    let hidden: Vec<_> = hide.iter().map(|name| composed(&name.value)).collect();
    let known = models.entry((recipe.clone(), hidden.clone()));
    let (asset, summary) = known.or_insert_with_key(|key| open_model(reader, key)).clone()?;
    for name in hide {
        name.field.name_in("node in the model called", summary.nodes.iter().map(|(name, _)| name));
    }
    let (clips, shown) = (recipe.clips(&summary), shown_parts(&summary, &hidden));
    let bounds = reader.derive(
        &recipe.model,
        &format!("bounds of {recipe:?} less {hidden:?}"),
        &(),
        |read| Ok(recipe.make(read)?.0.bounds(clips.get("idle").copied(), &shown)),
    )?;
    role.bounds = bounds.value.map(|corner| corner * role.scale);
    (role.model, role.summary, role.clips, role.shown) = (Some(asset), summary, clips, shown);
    Some(())
}

fn find_face(table: &RoleTable, role: &mut Role) {
    let nodes = || role.summary.nodes.iter().map(|(name, _)| name);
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
    let jaw = joint(&table.jaw, "jaw").filter(|_| table.jaw.is_given() || !role.summary.has_mouth);
    (role.head, role.jaw) = (joint(&table.head, "head"), jaw);
}

fn read_events(table: &RoleTable, role: &mut Role) {
    for At { field, value: events } in table.events.entries() {
        let Ok(clip) = role.clip(field.key).map_err(|cause| field.fail_key(cause)) else {
            continue;
        };
        let seconds = role.clip_seconds(clip);
        for event in &events.0 {
            let times = if event.is_list() { event.list() } else { vec![*event] };
            let times = times.iter().filter_map(|time| time.number(0.0..=seconds));
            role.events.entry(clip).or_default().insert(event.key.to_owned(), times.collect());
        }
    }
}

fn read_expressions(table: &RoleTable, role: &mut Role) {
    for At { field, value: weights } in table.expressions.entries() {
        let targets = &role.summary.targets;
        let weight = |target: &Field| {
            if !targets.iter().any(|name| name == target.key) {
                target.fail_key(crate::content::problem::unknown(
                    "morph target",
                    target.key,
                    targets,
                ));
            }
            Some((target.key.to_owned(), target.number(-2.0..=2.0)?))
        };
        let weights = weights.0.iter().filter_map(weight).collect();
        role.expressions.insert(field.key.to_owned(), weights);
    }
}
