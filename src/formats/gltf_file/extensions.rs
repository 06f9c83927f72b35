//! Rewrites what the `gltf` crate refuses or overlooks into plain glTF that means the same, and
//! says which extensions are left.

use serde_json::{Value as Json, json};

use super::raw::{RawFile, items, objects_mut, take_extension};
use crate::content::composed;

const POINTER: &str = "KHR_animation_pointer";
const GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";
const WEBP: &str = "EXT_texture_webp";
/// Extensions that are read, or that change nothing in the look.
const KNOWN: [&str; 17] = [
    "EXT_mesh_gpu_instancing",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_texture_transform",
    "KHR_xmp",
    "KHR_xmp_json_ld",
    "MSFT_lod",
    GLOSSINESS,
    POINTER,
    WEBP,
];
/// What any surface that is no metal reflects.
const LEAST_SPECULAR: f64 = 0.04;

/// Gives the extensions that are ignored. It fails for one without which the shapes are not known.
pub fn simplify(file: &mut RawFile) -> Result<Vec<String>, String> {
    let unknown = |list: &str| -> Vec<String> {
        let names = items(&file.json[list]).iter().filter_map(Json::as_str);
        names.filter(|name| !KNOWN.contains(name)).map(str::to_owned).collect()
    };
    let (required, mut ignored) = (unknown("extensionsRequired"), unknown("extensionsUsed"));
    let is_a_look =
        |name: &&String| ["_material", "_texture", "_light"].iter().any(|word| name.contains(word));
    if let Some(name) = required.iter().find(|name| !is_a_look(name)) {
        return Err(format!(
            "this file requires the glTF extension {name}, which Footlight does not read; export it without"
        ));
    }
    file.json["extensionsRequired"] = json!([]);
    ignored.extend(required);

    for texture in objects_mut(&mut file.json, "textures") {
        if let Some(webp) = take_extension(texture, WEBP) {
            texture["source"] = webp["source"].clone();
        }
    }
    objects_mut(&mut file.json, "materials").for_each(convert_glossiness);
    for animation in objects_mut(&mut file.json, "animations") {
        ignored.extend(convert_pointers(animation).map(|what| format!("{POINTER} (for {what})")));
    }
    fill_gaps(file);
    for list in ["nodes", "meshes", "cameras", "animations"] {
        for name in objects_mut(&mut file.json, list).filter_map(|item| item.get_mut("name")) {
            *name = name.as_str().map(composed).into();
        }
    }
    ignored.sort();
    ignored.dedup();
    Ok(ignored)
}

/// A metal has its colour in what it reflects, and none of its own.
fn convert_glossiness(material: &mut Json) {
    let Some(old) = take_extension(material, GLOSSINESS) else { return };
    let is_plain = old["specularGlossinessTexture"].is_null() && old["diffuseTexture"].is_null();
    let brightest =
        |key: &str| items(&old[key]).iter().take(3).filter_map(Json::as_f64).reduce(f64::max);
    let is_metal = is_plain
        && brightest("diffuseFactor").is_some_and(|level| level <= LEAST_SPECULAR)
        && brightest("specularFactor").is_none_or(|level| level > LEAST_SPECULAR);
    let color = [0, 1, 2, 3].map(|channel| {
        let key = if is_metal && channel < 3 { "specularFactor" } else { "diffuseFactor" };
        old[key][channel].as_f64().unwrap_or(1.0)
    });
    // A map of glossiness is not read, and its factor alone would make a mirror of everything.
    let share = if old["specularGlossinessTexture"].is_null() { 1.0 } else { 0.4 };
    material["pbrMetallicRoughness"] = json!({
        "baseColorFactor": color,
        "baseColorTexture": old["diffuseTexture"],
        "metallicFactor": u8::from(is_metal),
        "roughnessFactor": 1.0 - share * old["glossinessFactor"].as_f64().unwrap_or(1.0),
    });
}

/// Keeps the channels that move a node, by either way of naming it. Gives what another is for.
fn convert_pointers(animation: &mut Json) -> Option<String> {
    let mut lost = None;
    animation.get_mut("channels")?.as_array_mut()?.retain_mut(|channel| {
        let pointer =
            channel["target"]["extensions"][POINTER]["pointer"].as_str().map(str::to_owned);
        let Some(pointer) = pointer else { return !channel["target"]["node"].is_null() };
        match pointer.split('/').collect::<Vec<_>>()[..] {
            ["", "nodes", node, path @ ("translation" | "rotation" | "scale" | "weights")] => {
                channel["target"] = json!({ "node": node.parse::<u32>().ok(), "path": path });
                true
            }
            _ => {
                lost.get_or_insert(pointer);
                false
            }
        }
    });
    lost
}

/// Supplies what the specification lets a file leave out, and the crate does not.
fn fill_gaps(file: &mut RawFile) {
    for scene in objects_mut(&mut file.json, "scenes").filter(|scene| scene["nodes"].is_null()) {
        scene["nodes"] = json!([]);
    }
    for mesh in objects_mut(&mut file.json, "meshes") {
        if let Some(primitives) = mesh["primitives"].as_array_mut() {
            primitives.retain(|primitive| !primitive["attributes"]["POSITION"].is_null());
        }
    }
    // The bounds are never used, and some exporters forget them.
    for accessor in objects_mut(&mut file.json, "accessors") {
        (accessor["min"], accessor["max"]) = (json!([0, 0, 0]), json!([0, 0, 0]));
    }

    // An accessor with no data is all zeros: here, one element that is changed to zero.
    let is_empty =
        |accessor: &Json| accessor["bufferView"].is_null() && accessor["sparse"].is_null();
    if items(&file.json["accessors"]).iter().any(is_empty) {
        let zeros = file.add_view(vec![0; 64]);
        for accessor in objects_mut(&mut file.json, "accessors").filter(|found| is_empty(found)) {
            accessor["sparse"] = json!({
                "count": 1,
                "indices": { "bufferView": zeros, "componentType": 5121 },
                "values": { "bufferView": zeros },
            });
        }
    }
}
