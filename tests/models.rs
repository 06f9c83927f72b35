//! glTF files as other programs really write them.

use std::path::Path;

use base64::Engine;
use image::RgbImage;
use serde_json::{Value as Json, json};

use crate::kit::{Fixture, footlight, inspect, mean_difference, project, read_json, run};

const COMPRESSED: [&str; 6] = ["quantized", "meshopt", "meshopt-khr", "draco", "etc1s", "uastc"];

/// The picture, and what was said as it was drawn.
fn draw(model: &Path, moment: &[&str]) -> (RgbImage, String) {
    let folder = tempfile::tempdir().unwrap();
    let picture = folder.path().join("a.png");
    let said = run(footlight(["inspect", "model", "--out"]).arg(&picture).arg(model).args(moment));
    (image::open(picture).expect(&said.stderr).into_rgb8(), said.passes().stderr)
}

fn differing_pixels(first: &RgbImage, second: &RgbImage) -> usize {
    let differs =
        |(a, b): &(&image::Rgb<u8>, &image::Rgb<u8>)| (0..3).any(|n| a[n].abs_diff(b[n]) > 40);
    first.pixels().zip(second.pixels()).filter(differs).count()
}

fn data_uri(bytes: &[u8]) -> String {
    format!(
        "data:application/octet-stream;base64,{}",
        base64::prelude::BASE64_STANDARD.encode(bytes)
    )
}

/// A glTF file that a test changes.
struct Gltf(Json);

impl Gltf {
    /// It has a body and a head, with 36 and 66 vertices, and the clips Idle, Walk and Crane.
    fn figure() -> Self {
        Self(read_json(&project("tests/games/tour/figure.gltf")))
    }

    fn push(&mut self, list: &str, item: Json) -> usize {
        let mut items = self.0[list].as_array().cloned().unwrap_or_default();
        items.push(item);
        let number = items.len() - 1;
        self.0[list] = items.into();
        number
    }

    fn accessor<const N: usize>(&mut self, rows: &[[f32; N]]) -> usize {
        let bytes: &[u8] = bytemuck::cast_slice(rows.as_flattened());
        let buffer =
            self.push("buffers", json!({ "uri": data_uri(bytes), "byteLength": bytes.len() }));
        let view = self.push("bufferViews", json!({ "buffer": buffer, "byteLength": bytes.len() }));
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1];
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": 5126, "count": rows.len(), "type": kind }),
        )
    }

    fn require(&mut self, extension: &str) {
        self.push("extensionsUsed", extension.into());
        self.push("extensionsRequired", extension.into());
    }

    fn draw(&self, moment: &[&str]) -> (RgbImage, String) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.gltf"), self.0.to_string()).unwrap();
        draw(&folder.path().join("a.gltf"), moment)
    }

    #[track_caller]
    fn looks_like(&self, other: &Self, moment: &[&str]) {
        let (picture, said) = self.draw(moment);
        assert!(mean_difference(&picture, &other.draw(moment).0) < 0.02);
        assert_eq!(said, "");
    }
}

#[test]
fn a_compressed_model_looks_like_its_plain_self() {
    let bent = |name: &str| {
        draw(&project(&format!("tests/models/{name}.glb")), &["--clip", "bend", "--at", "0.9"])
    };
    let (plain, _) = bent("plain");
    assert!(differing_pixels(&plain, &draw(&project("tests/models/plain.glb"), &[]).0) > 20_000);
    for name in COMPRESSED {
        let (picture, said) = bent(name);
        assert!(differing_pixels(&picture, &plain) < 600 && said.is_empty(), "{name}: {said}");
    }
}

#[test]
fn a_damaged_compressed_model_is_refused_or_read_without_a_panic() {
    let folder = tempfile::tempdir().unwrap();
    for name in COMPRESSED {
        let whole = std::fs::read(project(&format!("tests/models/{name}.glb"))).unwrap();
        let data = 28 + u32::from_le_bytes(whole[12..16].try_into().unwrap()) as usize;
        for place in (data..whole.len()).step_by(199) {
            let mut damaged = whole.clone();
            damaged[place] ^= 0xa5;
            std::fs::write(folder.path().join("a.glb"), damaged).unwrap();
            let said = run(footlight(["inspect", "model", "a.glb"]).current_dir(&folder));
            assert!(matches!(said.status, Some(0 | 1)), "{name} at {place}: {}", said.stderr);
            assert!(!said.stderr.contains("panicked"), "{name} at {place}: {}", said.stderr);
        }
    }
}

#[test]
fn what_the_specification_lets_a_file_leave_out_changes_nothing() {
    let changes: [fn(&mut Gltf); 5] = [
        |file| file.0["scene"] = file.push("scenes", json!({ "name": "Scene.001" })).into(),
        |file| _ = file.0.as_object_mut().unwrap().remove("scenes"),
        |file| {
            let zeros = file
                .push("accessors", json!({ "componentType": 5126, "type": "VEC3", "count": 36 }));
            file.0["meshes"][0]["primitives"][0]["targets"] = json!([{ "POSITION": zeros }]);
            file.0["meshes"][0]["weights"] = json!([1]);
        },
        |file| {
            file.0["meshes"][0]["primitives"]
                .as_array_mut()
                .unwrap()
                .push(json!({ "attributes": {} }));
            let texture = file.push("textures", json!({}));
            file.0["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] =
                json!({ "index": texture });
        },
        |file| {
            let channel = json!({ "sampler": 0, "target": { "path": "scale" } });
            file.0["animations"][0]["channels"].as_array_mut().unwrap().push(channel);
        },
    ];
    for change in changes {
        let mut file = Gltf::figure();
        change(&mut file);
        file.looks_like(&Gltf::figure(), &[]);
    }
}

#[test]
fn an_extension_gives_what_plain_gltf_would() {
    let (mut glossy, red) = (Gltf::figure(), json!([0.8, 0.05, 0.05, 1]));
    glossy.require("KHR_materials_pbrSpecularGlossiness");
    let material = json!({ "KHR_materials_pbrSpecularGlossiness": { "diffuseFactor": red, "specularFactor": [0.04, 0.04, 0.04], "glossinessFactor": 0.25 } });
    glossy.0["materials"][0] = json!({ "doubleSided": true, "extensions": material });
    let mut plain = Gltf::figure();
    plain.0["materials"][0]["pbrMetallicRoughness"] =
        json!({ "baseColorFactor": red, "metallicFactor": 0, "roughnessFactor": 0.75 });
    glossy.looks_like(&plain, &[]);

    let (mut hidden, mut headless) = (Gltf::figure(), Gltf::figure());
    hidden.require("KHR_node_visibility");
    hidden.0["nodes"][2] =
        json!({ "children": [1], "extensions": { "KHR_node_visibility": { "visible": false } } });
    hidden.0["scenes"][0]["nodes"] = json!([0, 2]);
    headless.0["scenes"][0]["nodes"] = json!([0]);
    hidden.looks_like(&headless, &[]);

    let mut pointed = Gltf::figure();
    pointed.require("KHR_animation_pointer");
    let pointer = json!({ "KHR_animation_pointer": { "pointer": "/nodes/1/translation" } });
    pointed.0["animations"][2]["channels"][0]["target"] =
        json!({ "path": "pointer", "extensions": pointer });
    pointed.looks_like(&Gltf::figure(), &["--clip", "Crane", "--at", "0"]);

    let (mut instanced, mut copied) = (Gltf::figure(), Gltf::figure());
    instanced.require("EXT_mesh_gpu_instancing");
    let places = json!({ "attributes": { "TRANSLATION": instanced.accessor(&[[0.0; 3], [1.0, 0.0, 0.0]]) } });
    instanced.0["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": places });
    copied.0["nodes"][2] = json!({ "mesh": 0, "translation": [1, 0, 0] });
    instanced.looks_like(&copied, &[]);

    let [png, mut webp] = [image::ImageFormat::Png, image::ImageFormat::WebP].map(|format| {
        let (mut file, mut bytes) = (Gltf::figure(), std::io::Cursor::new(Vec::new()));
        RgbImage::from_pixel(2, 2, [0, 200, 90].into()).write_to(&mut bytes, format).unwrap();
        file.push("images", json!({ "uri": data_uri(bytes.get_ref()) }));
        file.push("textures", json!({ "source": 0 }));
        file.0["materials"][0]["pbrMetallicRoughness"] =
            json!({ "baseColorTexture": { "index": 0 } });
        file
    });
    webp.require("EXT_texture_webp");
    webp.0["textures"][0] = json!({ "extensions": { "EXT_texture_webp": { "source": 0 } } });
    webp.looks_like(&png, &[]);
}

#[test]
fn every_weight_of_a_vertex_counts() {
    let skinned = |sets: &[([f32; 4], [f32; 4])]| {
        let mut file = Gltf::figure();
        // Joint 1 is a metre to the side of the others.
        let joints =
            [0, 1, 0, 0, 0].map(|x| file.push("nodes", json!({ "translation": [x, 0, 0] })));
        file.0["scenes"][0]["nodes"].as_array_mut().unwrap().extend(joints.map(Json::from));
        file.0["nodes"][0]["skin"] = file.push("skins", json!({ "joints": joints })).into();
        for (set, (joints, weights)) in sets.iter().enumerate() {
            for (name, row) in [("JOINTS", joints), ("WEIGHTS", weights)] {
                let accessor = file.accessor(&[*row; 36]);
                file.0["meshes"][0]["primitives"][0]["attributes"][format!("{name}_{set}")] =
                    accessor.into();
            }
        }
        file
    };
    let five = skinned(&[([0.0, 2.0, 3.0, 4.0], [0.15; 4]), ([1.0; 4], [0.4, 0.0, 0.0, 0.0])]);
    five.looks_like(&skinned(&[([0.0, 1.0, 0.0, 0.0], [0.6, 0.4, 0.0, 0.0])]), &[]);
    assert!(differing_pixels(&five.draw(&[]).0, &Gltf::figure().draw(&[]).0) > 5000);
}

#[test]
fn a_clip_begins_at_its_first_key() {
    let mut late = Gltf::figure();
    late.0["animations"][1]["samplers"][0]["input"] = late.accessor(&[[2.0], [2.25], [2.5]]).into();
    late.looks_like(&Gltf::figure(), &["--clip", "Walk", "--at", "0.25"]);

    let game = crate::sound::looking("await player.play('Walk')");
    let ticks = |game: &Fixture| crate::sound::Tape::of(game, "look gate").0.len();
    assert_eq!(ticks(&game), ticks(game.write("figure.gltf", late.0.to_string())));
}

#[test]
fn an_extension_that_is_ignored_is_named() {
    let (game, mut file) = (Fixture::scripted(""), Gltf::figure());
    file.require("KHR_materials_iridescence");
    file.push("extensionsUsed", "KHR_materials_specular".into());
    let said = run(footlight(["check"]).arg(game.write("figure.gltf", file.0.to_string()).game()))
        .passes();
    let said = said.stdout + &said.stderr;
    assert!(
        said.contains("figure.gltf: this file uses the glTF extension KHR_materials_iridescence")
    );
    assert!(!said.contains("specular"));
    assert!(file.draw(&[]).1.contains("KHR_materials_iridescence"));

    file.require("ACME_mesh_squeezing");
    game.write("figure.gltf", file.0.to_string()).play("wait 0").fails(&["ACME_mesh_squeezing"]);
}

#[test]
fn a_hidden_wall_is_gone_and_a_hidden_walk_area_stays() {
    let game = Fixture::scripted("");
    let mut set = Gltf(read_json(&game.game().join("scenes/yard/set.gltf")));
    let lines = "walk west; screenshot a.png";
    let before = game.state_after(lines)["actors"].clone();
    let seen = game.picture("a.png");
    for node in set.0["nodes"].as_array_mut().unwrap() {
        if ["walk", "wall", "west", "main"].contains(&node["name"].as_str().unwrap()) {
            node["extensions"] = json!({ "KHR_node_visibility": { "visible": false } });
        }
    }
    game.write("scenes/yard/set.gltf", set.0.to_string());
    assert_eq!(game.state_after(lines)["actors"], before);
    assert!(mean_difference(&game.picture("a.png"), &seen) > 0.5);
    assert_eq!(
        inspect("boundary", &game.game().join("scenes/yard/set.gltf")),
        inspect("boundary", &project("tests/games/tour/scenes/yard/set.gltf"))
    );
}
