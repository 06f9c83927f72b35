//! The room that a new scene starts as: a set of boxes, and the hotspot image that its camera sees.

use base64::Engine;
use glam::{Mat4, Quat, UVec2, Vec3};
use serde_json::{Value as Json, json};

use crate::content::image::Image;
use crate::geometry::camera::{Camera, Lens, looking_at};

/// A name, two corners, and the colour of its hotspot.
type Furniture = (&'static str, [[f32; 3]; 2], [u8; 3]);

const BOXES: [Furniture; 9] = [
    ("floor", [[-12.0, -0.2, -3.0], [12.0, 0.0, 8.0]], [0; 3]),
    ("wall", [[-12.0, 0.0, -3.2], [12.0, 6.0, -3.0]], [0; 3]),
    ("frame", [[-2.7, 0.0, -3.0], [-2.5, 2.4, -2.7]], [0; 3]),
    ("frame", [[-1.5, 0.0, -3.0], [-1.3, 2.4, -2.7]], [0; 3]),
    ("frame", [[-2.8, 2.2, -3.0], [-1.2, 2.5, -2.6]], [0; 3]),
    ("door", [[-2.5, 0.0, -3.0], [-1.5, 2.2, -2.9]], [255, 0, 0]),
    ("chest", [[1.6, 0.0, -1.4], [2.8, 0.55, -0.7]], [0, 0, 255]),
    ("chest", [[1.55, 0.55, -1.45], [2.85, 0.72, -0.65]], [0, 0, 255]),
    ("pillar", [[-0.2, 0.0, -0.9], [0.3, 6.0, -0.4]], [0; 3]),
];
/// A name, and two corners on the ground.
const AREAS: [(&str, [[f32; 2]; 2]); 3] = [
    ("walk", [[-3.6, -2.6], [3.6, 1.8]]),
    ("chest.block", [[1.55, -1.45], [2.85, -0.65]]),
    ("pillar.block", [[-0.2, -0.9], [0.3, -0.4]]),
];
/// A name, a place on the ground, and degrees turned from facing the camera.
const MARKS: [(&str, [f32; 2], f32); 3] =
    [("start", [-0.9, 0.6], 0.0), ("door", [-2.0, -2.2], 180.0), ("chest", [1.1, -1.05], 90.0)];

/// The field of view is set by the width, so that the room fits a picture of any shape.
fn view(size: UVec2) -> (Mat4, f32) {
    (
        looking_at(Vec3::new(0.6, 3.6, 9.0), Vec3::new(0.0, 1.0, -0.6)),
        2.0 * (0.46 * size.y as f32 / size.x as f32).atan(),
    )
}

pub fn hotspots(size: UVec2) -> Image {
    let (pose, vertical_fov) = view(size);
    let camera = Camera::new(pose, Lens::Perspective { vertical_fov, near: 0.1 }, size.as_vec2());
    Image::from_fn(size, |at| {
        let ray = camera.ray(at.as_vec2() + 0.5);
        let hits = BOXES.iter().filter_map(|(_, corners, color)| {
            Some((ray.hit_box(corners.map(Vec3::from))?, *color))
        });
        let [red, green, blue] = hits.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1;
        [red, green, blue, 255]
    })
}

/// A `.glb` or `.gltf` file, as its name says. With no size of picture it is empty.
pub fn gltf(file: &str, size: Option<UVec2>) -> Vec<u8> {
    let mut document = json!({ "asset": { "version": "2.0", "generator": "footlight new" }, "scenes": [{ "nodes": [] }] });
    if let Some(size) = size {
        add_furniture(&mut document, size);
    }
    let mut text = document.to_string().into_bytes();
    if file.ends_with(".gltf") {
        return text;
    }
    text.resize(text.len().next_multiple_of(4), b' ');
    let length = text.len() as u32;
    [*b"glTF", 2u32.to_le_bytes(), (length + 20).to_le_bytes(), length.to_le_bytes(), *b"JSON"]
        .into_iter()
        .flatten()
        .chain(text)
        .collect()
}

/// Every mesh is a cube or a square of side 1, placed and scaled by its node.
fn add_furniture(document: &mut Json, size: UVec2) {
    let corners: Vec<[f32; 3]> = (0..8)
        .map(|corner| [corner & 1, corner >> 1 & 1, corner >> 2].map(|bit| bit as f32))
        .collect();
    let faces: [[u32; 4]; 6] =
        [[0, 4, 5, 1], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6], [0, 4, 6, 2], [1, 3, 7, 5]];
    let triangles = |[a, b, c, d]: [u32; 4]| [a, b, c, a, c, d];
    // The square is the cube's bottom, facing up.
    let indices: Vec<u32> =
        [faces[0], [0, 1, 5, 4]].iter().chain(&faces[1..]).copied().flat_map(triangles).collect();
    let data: Vec<u8> = corners
        .as_flattened()
        .iter()
        .map(|value| value.to_le_bytes())
        .chain(indices.iter().map(|index| index.to_le_bytes()))
        .flatten()
        .collect();

    let (pose, vertical_fov) = view(size);
    let mut nodes = vec![
        json!({ "name": "main", "camera": 0, "matrix": pose.to_cols_array() }),
        json!({ "name": "sun", "matrix": looking_at(Vec3::new(-4.0, 7.0, 6.0), Vec3::ZERO).to_cols_array(), "extensions": { "KHR_lights_punctual": { "light": 0 } } }),
    ];
    nodes.extend(BOXES.map(|(name, [low, high], _)| json!({ "name": name, "mesh": 0, "translation": low, "scale": (Vec3::from(high) - Vec3::from(low)).to_array() })));
    nodes.extend(AREAS.map(|(name, [low, high])| json!({ "name": name, "mesh": 1, "translation": [low[0], 0.0, low[1]], "scale": [high[0] - low[0], 1.0, high[1] - low[1]] })));
    nodes.extend(MARKS.map(|(name, [x, z], turn)| json!({ "name": name, "translation": [x, 0.0, z], "rotation": Quat::from_rotation_y(turn.to_radians()).to_array() })));
    let mesh = |indices: u32| json!({ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": indices }] });
    let parts = json!({
        "scenes": [{ "nodes": (0..nodes.len()).collect::<Vec<_>>() }],
        "nodes": nodes,
        "cameras": [{ "type": "perspective", "perspective": { "yfov": vertical_fov, "znear": 0.1 } }],
        "extensionsUsed": ["KHR_lights_punctual"],
        "extensions": { "KHR_lights_punctual": { "lights": [{ "type": "directional", "intensity": 2200, "color": [1.0, 0.95, 0.85] }] } },
        "meshes": [mesh(1), mesh(2)],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 8, "min": [0, 0, 0], "max": [1, 1, 1] },
            { "bufferView": 1, "componentType": 5125, "type": "SCALAR", "count": 36, "byteOffset": 24 },
            { "bufferView": 1, "componentType": 5125, "type": "SCALAR", "count": 6 },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 96 }, { "buffer": 0, "byteOffset": 96, "byteLength": data.len() - 96 }],
        "buffers": [{ "byteLength": data.len(), "uri": format!("data:application/octet-stream;base64,{}", base64::engine::general_purpose::STANDARD.encode(&data)) }],
    });
    for (key, value) in parts.as_object().into_iter().flatten() {
        document[key] = value.clone();
    }
}
