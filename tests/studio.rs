//! A tiny game for picture tests: a grey background over a floor, and a ball on a mark.

use std::f32::consts::{PI, TAU};
use std::ops::Deref;

use base64::Engine;
use glam::{Mat4, Quat, Vec2, Vec3};
use image::{GrayImage, ImageBuffer, Luma, Rgb, RgbImage, Rgba, RgbaImage};
use serde_json::{Value as Json, json};

use crate::kit::Fixture;

pub const SIZE: (u32, u32) = (320, 180);
pub const GREY: u8 = 128;
pub const EYE: Vec3 = Vec3::new(0.0, 3.0, 6.0);
/// The ball's middle, when it is on the mark `middle`, and its radius.
pub const BALL: Vec3 = Vec3::new(0.0, 0.62, 0.0);
pub const RADIUS: f32 = 0.6;
const HALF_FOV: f32 = 0.25;
/// The lux under which a white surface is as bright as a picture can be.
pub const WHITE: f32 = 683.0 * PI;

pub fn to_srgb(light: f32) -> f32 {
    let light = light.clamp(0.0, 1.0);
    255.0 * if light < 0.003_130_8 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

pub fn from_srgb(level: u8) -> f32 {
    let value = f32::from(level) / 255.0;
    if value < 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

/// Turns -Z to a direction.
fn aimed(way: Vec3) -> Quat {
    let way = way.normalize();
    Quat::from_rotation_y(f32::atan2(-way.x, -way.z)) * Quat::from_rotation_x(way.y.asin())
}

fn camera() -> Mat4 {
    Mat4::from_rotation_translation(aimed(Vec3::Y * 0.5 - EYE), EYE)
}

pub fn pixel_of(point: Vec3) -> (u32, u32) {
    let seen = camera().inverse().transform_point3(point);
    let across = seen.truncate() / -seen.z / HALF_FOV.tan() * 90.0;
    ((160.0 + across.x) as u32, (90.0 - across.y) as u32)
}

/// Through a pixel's middle, and one metre along the camera's axis.
pub fn ray(x: u32, y: u32) -> Vec3 {
    let across = Vec2::new(x as f32 - 159.5, 89.5 - y as f32) / 90.0 * HALF_FOV.tan();
    camera().transform_vector3(across.extend(-1.0))
}

pub fn color_at(picture: &RgbImage, point: Vec3) -> [u8; 3] {
    let (x, y) = pixel_of(point);
    picture.get_pixel(x, y).0
}

/// The point of a ball on some mark that faces the camera.
pub fn front(x: f32) -> Vec3 {
    let middle = BALL + Vec3::X * x;
    middle + (EYE - middle).normalize() * RADIUS
}

#[track_caller]
pub fn assert_near(found: [u8; 3], wanted: [f32; 3], levels: f32) {
    let is_near = found
        .iter()
        .zip(wanted)
        .all(|(&found, wanted)| (f32::from(found) - wanted).abs() <= levels);
    assert!(is_near, "{found:?} is not within {levels} of {wanted:?}");
}

fn data_uri(bytes: &[u8]) -> String {
    format!(
        "data:application/octet-stream;base64,{}",
        base64::engine::general_purpose::STANDARD.encode(bytes)
    )
}

/// A glTF file in the making.
pub struct Gltf(pub Json);

impl Gltf {
    fn new() -> Self {
        Self(json!({ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [] }] }))
    }

    fn push(&mut self, list: &str, item: Json) -> usize {
        let mut items = self.0[list].as_array().cloned().unwrap_or_default();
        items.push(item);
        let last = items.len() - 1;
        self.0[list] = items.into();
        last
    }

    fn node(&mut self, node: Json) {
        let index = self.push("nodes", node);
        self.0["scenes"][0]["nodes"].as_array_mut().unwrap().push(index.into());
    }

    fn accessor<const N: usize>(&mut self, rows: &[[f32; N]]) -> usize {
        let bytes: &[u8] = bytemuck::cast_slice(rows.as_flattened());
        let buffer =
            self.push("buffers", json!({ "byteLength": bytes.len(), "uri": data_uri(bytes) }));
        let view = self.push("bufferViews", json!({ "buffer": buffer, "byteLength": bytes.len() }));
        let (kind, low, high) = (format!("VEC{N}"), vec![-99; N], vec![99; N]);
        self.push("accessors", json!({ "bufferView": view, "componentType": 5126, "count": rows.len(), "type": kind, "min": low, "max": high }))
    }

    /// A parallelogram, from a corner and two sides.
    pub fn quad(&mut self, name: &str, [corner, along, across]: [Vec3; 3], extras: Json) {
        let uvs = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 1.0], [1.0, 0.0], [0.0, 0.0]];
        let points = uvs.map(|[u, v]| (corner + along * u + across * (1.0 - v)).to_array());
        let attributes =
            json!({ "POSITION": self.accessor(&points), "TEXCOORD_0": self.accessor(&uvs) });
        self.mesh(name, attributes, extras);
    }

    fn mesh(&mut self, name: &str, attributes: Json, extras: Json) {
        let material = self.0["materials"].is_array().then_some(0);
        let mesh = self.push(
            "meshes",
            json!({ "primitives": [{ "attributes": attributes, "material": material }] }),
        );
        self.node(json!({ "name": name, "mesh": mesh, "extras": { "footlight": extras } }));
    }

    fn model(material: Json) -> Self {
        let mut model = Self::new();
        model.push("materials", material);
        model
    }

    pub fn ball(material: Json) -> Self {
        const RINGS: u32 = 28;
        let mut normals = Vec::new();
        for quad in 0..RINGS * RINGS {
            for (down, round) in [(0, 0), (1, 0), (0, 1), (0, 1), (1, 0), (1, 1)] {
                let [down, round] =
                    [quad / RINGS + down, quad % RINGS + round].map(|it| it as f32 / RINGS as f32);
                normals.push(
                    Quat::from_rotation_y(round * TAU) * Quat::from_rotation_x(down * PI) * Vec3::Y,
                );
            }
        }
        let mut model = Self::model(material);
        let points: Vec<_> =
            normals.iter().map(|normal| (BALL + normal * RADIUS).to_array()).collect();
        let normals: Vec<_> = normals.iter().map(Vec3::to_array).collect();
        let attributes =
            json!({ "POSITION": model.accessor(&points), "NORMAL": model.accessor(&normals) });
        model.mesh("ball", attributes, json!({}));
        model
    }

    /// Upright, 1.6 m a side, and facing the camera.
    pub fn card(material: Json) -> Self {
        let mut model = Self::model(material);
        model.quad("card", [Vec3::new(-0.8, 0.0, 0.0), Vec3::X * 1.6, Vec3::Y * 1.6], json!({}));
        model
    }

    /// Adds a texture of 16 texels a side.
    pub fn texture(mut self, texel: impl Fn(u32, u32) -> [u8; 4]) -> Self {
        let mut file = std::io::Cursor::new(Vec::new());
        RgbaImage::from_fn(16, 16, |x, y| Rgba(texel(x, y)))
            .write_to(&mut file, image::ImageFormat::Png)
            .unwrap();
        let image = self.push("images", json!({ "uri": data_uri(file.get_ref()) }));
        self.push("textures", json!({ "source": image }));
        self
    }

    fn light(&mut self, name: &str, light: Json, place: Vec3, way: Vec3) {
        let all = &mut self.0["extensions"]["KHR_lights_punctual"]["lights"];
        let mut lights = all.as_array().cloned().unwrap_or_default();
        let extensions = json!({ "KHR_lights_punctual": { "light": lights.len() } });
        lights.push(light);
        *all = lights.into();
        self.node(json!({ "name": name, "translation": place, "rotation": aimed(way), "extensions": extensions }));
    }

    /// `color` is that of a white surface that faces it.
    pub fn sun(&mut self, name: &str, way: Vec3, color: Vec3) {
        let most = color.max_element();
        self.light(
            name,
            json!({ "type": "directional", "color": color / most, "intensity": most * WHITE }),
            Vec3::ZERO,
            way,
        );
    }

    pub fn lamp(&mut self, name: &str, place: Vec3, color: Vec3) {
        let most = color.max_element();
        self.light(
            name,
            json!({ "type": "point", "color": color / most, "intensity": most * WHITE }),
            place,
            Vec3::NEG_Z,
        );
    }
}

/// A material that scatters a share of each colour, and mirrors next to nothing.
pub fn matte(color: [f32; 3]) -> Json {
    json!({
        "pbrMetallicRoughness": { "baseColorFactor": [color[0], color[1], color[2], 1], "metallicFactor": 0 },
        "extensions": { "KHR_materials_specular": { "specularFactor": 0 } },
    })
}

pub struct Studio {
    game: Fixture,
    pub set: Gltf,
}

impl Deref for Studio {
    type Target = Fixture;

    fn deref(&self) -> &Fixture {
        &self.game
    }
}

impl Studio {
    /// It has no light yet. The marks `left`, `middle` and `right` are 2 m apart.
    pub fn new() -> Self {
        let (game, mut set) = (Fixture::empty(), Gltf::new());
        set.push("cameras", json!({ "type": "perspective", "perspective": { "yfov": 2.0 * HALF_FOV, "znear": 0.1 } }));
        set.node(json!({ "name": "main", "camera": 0, "matrix": camera().to_cols_array() }));
        for (name, half) in [("walk", 3.0), ("floor", 20.0)] {
            set.quad(
                name,
                [Vec3::new(-half, 0.0, half), Vec3::X * 2.0 * half, Vec3::NEG_Z * 2.0 * half],
                json!({}),
            );
        }
        for (name, x) in [("left", -2), ("middle", 0), ("right", 2)] {
            set.node(json!({ "name": name, "translation": [x, 0, 0] }));
        }
        game.write("game.toml", "id = 'studio'\nsize = [320, 180]\nplayer = 'ball'\nstart = { scene = 'room', mark = 'middle' }");
        game.write("cast.toml", "[ball]\nmodel = 'ball.gltf'\n");
        let studio = Self { game, set };
        studio
            .model(&Gltf::ball(matte([0.5; 3])))
            .scene("")
            .paint("grey.png", SIZE, |_, _| [GREY, GREY, GREY, 255]);
        studio
    }

    pub fn model(&self, model: &Gltf) -> &Self {
        self.write("ball.gltf", model.0.to_string());
        self
    }

    /// Its keys, beside the shot's background.
    pub fn scene(&self, keys: &str) -> &Self {
        self.write("scenes/room/scene.toml", format!("shots.main.background = 'grey.png'\n{keys}"));
        self
    }

    /// Has some lines of Python run as the game begins.
    pub fn on_enter(&self, lines: &str) -> &Self {
        self.script(&format!(
            "@on.enter()\nasync def enter():\n    {}",
            lines.replace("; ", "\n    ")
        ));
        self
    }

    pub fn file(&self, name: &str) -> std::path::PathBuf {
        self.game().join("scenes/room").join(name)
    }

    pub fn paint(
        &self,
        name: &str,
        (width, height): (u32, u32),
        pixel: impl Fn(u32, u32) -> [u8; 4],
    ) -> &Self {
        RgbaImage::from_fn(width, height, |x, y| Rgba(pixel(x, y))).save(self.file(name)).unwrap();
        self
    }

    /// Writes metres from 0 to 50.
    pub fn depth(
        &self,
        name: &str,
        (width, height): (u32, u32),
        metres: impl Fn(u32, u32) -> f32,
    ) -> &Self {
        let level = |x, y| Luma([(metres(x, y) / 50.0 * 65535.0) as u16]);
        ImageBuffer::from_fn(width, height, level).save(self.file(name)).unwrap();
        self
    }

    /// Writes `light.bake`, with light that is even from all round at `left` and at `right`. Its
    /// reflection is green above, and dark elsewhere. Each lamp adds its own light everywhere.
    pub fn bake(&self, [left, right]: [Vec3; 2], lamps: &[(&str, Vec3)]) -> &Self {
        let names: Vec<_> =
            lamps.iter().map(|(prop, _)| json!({ "prop": prop, "state": null })).collect();
        let reflection =
            json!({ "side": 16, "at": [0, 1, 0], "box": [[-99, -99, -99], [99, 99, 99]] });
        let header = json!({ "format": 1, "origin": [-2, 0, 0], "step": [4, 1, 1], "counts": [2, 1, 1], "lamps": names, "reflection": reflection });
        let probes =
            [left, right].into_iter().chain(lamps.iter().flat_map(|&(_, color)| [color; 2]));
        let mut colors: Vec<_> =
            probes.flat_map(|color| [color].into_iter().chain([Vec3::ZERO; 8])).collect();
        colors.extend(
            (0..6 * 256).map(|texel| if texel / 256 == 2 { Vec3::Y * left.y } else { Vec3::ZERO }),
        );
        let header = header.to_string();
        let parts = [
            &b"FOOTBAKE"[..],
            &(header.len() as u32).to_le_bytes(),
            header.as_bytes(),
            bytemuck::cast_slice(&colors),
        ];
        self.write("scenes/room/light.bake", parts.concat());
        self
    }

    pub fn save_set(&self) -> &Self {
        self.write("scenes/room/set.gltf", self.set.0.to_string());
        self
    }

    /// The picture after some lines of a playtest.
    #[track_caller]
    pub fn after(&self, lines: &str) -> RgbImage {
        self.save_set().play(&format!("ui off; {lines}; screenshot a.png")).passes();
        self.picture("a.png")
    }

    #[track_caller]
    pub fn shot(&self) -> RgbImage {
        self.after("ticks 1")
    }
}

/// Where a picture is not the background.
pub fn changed(picture: &RgbImage) -> GrayImage {
    GrayImage::from_fn(SIZE.0, SIZE.1, |x, y| {
        Luma([u8::from(*picture.get_pixel(x, y) != Rgb([GREY; 3]))])
    })
}
