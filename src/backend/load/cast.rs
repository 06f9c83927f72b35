//! `cast.toml`.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::document::{Field, Reader};
use super::model;
use crate::content::Role;
use crate::content::model::Model;

/// The aliases that the engine plays by itself. Left out, each takes the clip of that name in any
/// case.
const ENGINE_CLIPS: [&str; 4] = ["idle", "walk", "run", "talk"];

/// By file, and by the morph target named as the mouth.
type Models = BTreeMap<(String, Option<String>), Option<Arc<Model>>>;

pub fn read(reader: &Reader) -> Option<BTreeMap<String, Role>> {
    let document = reader.parse(&["cast.toml"])?;
    let (mut models, mut codes) = (BTreeMap::new(), BTreeMap::new());
    for field in reader.root(&document).entries() {
        if let Some(other) =
            field.json()["code"].as_str().and_then(|code| codes.insert(code.to_owned(), field.key))
        {
            field.fail::<()>(format!("`{other}` has this actor's code too; give each their own"));
        }
    }
    Some(
        reader
            .root(&document)
            .entries()
            .iter()
            .map(|field| (field.key.to_owned(), read_role(field, &mut models)))
            .collect(),
    )
}

fn read_role(field: &Field, models: &mut Models) -> Role {
    let table = field.table();
    let name = table.name("actor", field.key);
    let code = table.text("code");
    let portrait = table.get("portrait").and_then(|portrait| portrait.image());
    let jaw_angle = table.number("jaw_angle", -90.0..=90.0).unwrap_or(18.0).to_radians();
    let [head, jaw, mouth] = ["head", "jaw", "mouth"].map(|key| table.get(key));
    let scale = table.number("scale", 1e-4..=1e4).unwrap_or(1.0);
    let speed = table.number("speed", 0.01..=100.0).unwrap_or(1.3);
    let run_speed = table.number("run_speed", 0.01..=100.0).unwrap_or(speed * 2.0);
    let radius = table.number("radius", 0.0..=10.0).unwrap_or(0.25);
    let color = table.get("color").and_then(|color| color.rgb()).unwrap_or([255; 3]);
    let (aliases, hidden) = (table.entries("clips"), table.list("hide"));

    let mut role = Role {
        name,
        model: None,
        is_unreadable: false,
        scale,
        speed,
        run_speed,
        radius,
        clips: BTreeMap::new(),
        shown: Arc::default(),
        bounds: Default::default(),
        color,
        code,
        portrait,
        head: None,
        jaw: None,
        jaw_angle,
    };
    let Some(file) = table.get("model") else {
        for stray in aliases.iter().chain(&hidden).take(1) {
            _ = stray.fail::<()>("this needs a model; add `model = \"FILE.glb\"`")
        }
        return role;
    };
    let load = |(path, mouth): &(String, Option<String>)| {
        field
            .reader
            .open(path, |file| model::read(file, &field.reader.folder, mouth.as_deref()))
            .map(Arc::new)
    };
    let model = file.path().and_then(|path| {
        models.entry((path, mouth.and_then(|mouth| mouth.text()))).or_insert_with_key(load).clone()
    });
    let Some(model) = model else { return Role { is_unreadable: true, ..role } };

    let find = |is_wanted: &dyn Fn(&str) -> bool| {
        model.clips.iter().position(|clip| is_wanted(&clip.name))
    };
    role.clips.extend(ENGINE_CLIPS.iter().filter_map(|&alias| {
        Some((alias.to_owned(), find(&|name| name.eq_ignore_ascii_case(alias))?))
    }));
    for alias in aliases {
        let clip = alias
            .name_in("clip", model.clips.iter().map(|clip| &clip.name))
            .and_then(|wanted| find(&|name| name == wanted));
        role.clips.extend(clip.map(|clip| (alias.key.to_owned(), clip)));
    }
    let nodes = &model.skeleton.nodes;
    let hidden: Vec<_> = hidden
        .iter()
        .filter_map(|name| {
            name.name_in("node in the model called", nodes.iter().map(|node| &node.name))
        })
        .collect();
    let is_shown = |node: usize| {
        !std::iter::successors(Some(node), |&node| nodes[node].parent)
            .any(|node| hidden.contains(&nodes[node].name))
    };
    role.shown = model.parts.iter().map(|part| is_shown(part.node)).collect();
    // A rig may put a prefix such as `mixamorig:` or `DEF-` before a joint's name.
    let joint = |field: Option<Field>, usual: &str| match field {
        Some(field) if field.json() == "" => None,
        Some(field) => field
            .name_in("joint", nodes.iter().map(|node| &node.name))
            .and_then(|name| nodes.iter().position(|node| node.name == name)),
        None => nodes.iter().position(|node| {
            node.name.rsplit([':', '-']).next().is_some_and(|name| name.eq_ignore_ascii_case(usual))
        }),
    };
    (role.head, role.jaw) = (
        joint(head, "head"),
        joint(jaw, "jaw").filter(|_| jaw.is_some() || model.mouth.is_empty()),
    );
    role.bounds =
        model.bounds(role.clips.get("idle").copied(), &role.shown).map(|corner| corner * scale);
    Role { model: Some(model), ..role }
}
