//! Files as people really save them, the public test files, and the limits.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value as Json, json};

use crate::kit::{Fixture, ffmpeg, footlight, inspect, run, said, shared};

fn files(folder: &Path, kinds: &[&str]) -> Vec<PathBuf> {
    let found = run(Command::new("find").arg(folder)).passes().stdout;
    found
        .lines()
        .filter(|file| kinds.iter().any(|kind| file.ends_with(kind)))
        .map(PathBuf::from)
        .collect()
}

#[test]
fn every_public_model_and_mesh_loads_with_its_known_answers() {
    let data = shared!("data");
    let all = files(&data, &[".glb", ".gltf", ".mesh", ".mesh.xml"]);
    assert!(all.len() >= 28);
    for file in all {
        let (model, name) = (inspect("model", &file), file.file_name().unwrap().to_str().unwrap());
        let known = match name.split(['.', '-']).next().unwrap() {
            "CesiumMan" => json!({ "joints": 19, "clips": ["0"] }),
            "Fox" => json!({ "joints": 24, "clips": ["Survey", "Walk", "Run"] }),
            "Rogue" => json!({ "joints": 41 }),
            "fish" => json!({ "vertices": 531, "triangles": 815 }),
            "cube" => json!({ "triangles": 12 }),
            "column" => json!({ "triangles": 48 }),
            "AnimatedMorphCube" => json!({ "morph_targets": 2 }),
            _ => json!({}),
        };
        assert!(
            model["triangles"] != 0
                && known.as_object().unwrap().iter().all(|(key, value)| model[key] == *value),
            "{name}: {model}"
        );
    }
    for pair in
        [["cube-v1.41.mesh", "cube-v1.100.mesh"], ["column-v1.8.mesh", "column-v1.100.mesh"]]
    {
        let [old, new] = pair.map(|file| inspect("boundary", &data.join("ogre").join(file)));
        assert!(old == new && old["planes"].as_array().unwrap().len() >= 4);
    }
}

#[test]
fn a_clip_moves_morph_targets() {
    let (model, folder) = (
        shared!("data/gltf/AnimatedMorphCube/AnimatedMorphCube.gltf"),
        tempfile::tempdir().unwrap(),
    );
    let draw = |at: &str| {
        run(footlight(["inspect", "model", "--clip", "Square", "--at", at, "--out"])
            .arg(folder.path().join("a.png"))
            .arg(&model))
        .passes();
        image::open(folder.path().join("a.png")).unwrap().into_rgb8()
    };
    assert!(draw("0").pixels().zip(draw("1.2").pixels()).filter(|(a, b)| a != b).count() > 20_000);
}

#[test]
fn every_public_picture_and_sound_loads() {
    let pictures = files(&shared!("data/pngsuite"), &[".png"]);
    assert!(pictures.len() > 150);
    for file in pictures {
        let colors = inspect("hotspots", &file)["colors"].clone();
        if let Some(rest) = file.file_name().unwrap().to_str().unwrap().strip_prefix("basi") {
            assert_eq!(
                colors,
                inspect("hotspots", &file.with_file_name(format!("basn{rest}")))["colors"],
                "{rest}"
            );
        }
    }
    let game = Fixture::scripted("");
    for (index, kind) in [
        "-ar 8000 -ac 1 a.wav",
        "-ar 96000 -c:a pcm_s24le b.wav",
        "-ar 22050 c.flac",
        "-ar 44100 d.mp3",
        "-ar 11025 -ac 2 e.ogg",
    ]
    .iter()
    .enumerate()
    {
        let (options, name) = kind.rsplit_once(' ').unwrap();
        ffmpeg(&format!("-f lavfi -i sine=440:d=1 {options}"), &game.game().join(name));
        run(game
            .script(&format!("@on.look('gate')\nasync def look():\n    game.sound('{name}')"))
            .command("look gate &; wait 2")
            .arg("--audio")
            .arg(game.out("a.wav")))
        .passes();
        let left: Vec<i16> = hound::WavReader::open(game.out("a.wav"))
            .unwrap()
            .into_samples()
            .step_by(2)
            .map(Result::unwrap)
            .collect();
        let waves = left.windows(2).filter(|pair| pair[0] < 1000 && pair[1] >= 1000).count();
        assert!((436..=444).contains(&waves), "{index}: {waves}");
    }
    for file in files(&shared!("data/audio"), &[".ogg", ".wav"]) {
        game.write("sound", std::fs::read(file).unwrap())
            .script("@on.look('gate')\nasync def look():\n    game.sound('sound')")
            .play("look gate")
            .passes();
    }
}

#[test]
fn soft_edges_go_to_a_real_neighbour_and_never_to_a_third_hotspot() {
    let game =
        Fixture::scripted("@on.look()\nasync def look():\n    await player.say(game.target)");
    let scene = "[shots.main]\nhotspots = 'h.png'\n[hotspots]\nred.color = '#F00'\nblue.color = '0000FF'\nboth.color = [128, 0, 128]\nrope.color = '#800000'";
    game.write("scenes/yard/scene.toml", scene);
    // Red fades into blue, and blue into black. Below are a patch and a line of the colours that
    // those fades pass.
    let paint = |x: u32, y: u32| {
        let fade = |from: u32, to: u32| (x.clamp(from, to) - from) as f32 / (to - from) as f32;
        match (x, y) {
            (100..110, 40..50) => [128, 0, 128],
            (130, 40..60) => [128, 0, 0],
            (_, 30..) | (..50, _) => [0; 3],
            _ => [1.0 - fade(96, 104), 0.0, fade(96, 104) - fade(150, 154)]
                .map(|level| (level * 255.0).round() as u8),
        }
    };
    let painted =
        image::DynamicImage::from(image::RgbImage::from_fn(640, 360, |x, y| paint(x, y).into()));
    let clicks = (94..107)
        .chain(150..156)
        .map(|x| (x, 10))
        .chain([(104, 44), (130, 50)])
        .map(|(x, y)| format!("right-click {x}.5 {y}.5"));
    let clicks = clicks.collect::<Vec<_>>().join("; ");
    for picture in [
        painted.clone(),
        painted.to_rgba16().into(),
        painted.resize(1280, 720, image::imageops::Nearest),
    ] {
        picture.save(game.game().join("scenes/yard/h.png")).unwrap();
        let state = game.state_after(&clicks);
        let runs: Vec<_> =
            said(&state).chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).collect();
        assert!(
            matches!(runs[..], [("red", 6..=7), ("blue", 8..=10), ("both", 1), ("rope", 1)]),
            "{runs:?}"
        );
        assert!(!run(footlight(["check"]).arg(game.game())).stdout.contains("colour"));
    }
}

#[test]
fn a_boundary_is_the_same_in_every_format_and_form() {
    let folder = tempfile::tempdir().unwrap();
    let corners = [[0, 0], [4, 0], [4, 2], [2, 2], [2, 4], [0, 4]];
    let vertices = |y: i32| corners.map(|[x, z]| format!("v {x} {y} {z}\n")).concat();
    let ribbon: String = (0..6)
        .map(|i| format!("f {} {} {} {}\n", i + 1, (i + 1) % 6 + 1, (i + 1) % 6 + 7, i + 7))
        .collect();
    let xml = |operation: &str, faces: String| {
        let positions = corners
            .map(|[x, z]| format!("<vertex><position x='{x}' y='0' z='{z}'/></vertex>"))
            .concat();
        format!(
            "\u{feff}<mesh><submeshes><submesh operationtype='{operation}'><faces>{faces}</faces><geometry>{positions}</geometry></submesh></submeshes></mesh>"
        )
    };
    let forms = [
        ("a.obj", vertices(0) + "f 1 2 3 4 5 6"),
        ("b.obj", vertices(0) + "f 6/1 5/1 4/1 \\\r\n 3/1 2/1 1/1"),
        ("c.OBJ", vertices(0) + "l 1 2 3 4 5 6 1"),
        ("d.obj", vertices(0) + &vertices(2) + &ribbon),
        // A T-junction, a duplicate vertex and a sliver.
        ("e.obj", vertices(0) + "v 0 0 2\nv 2.0002 0 2\nf 1 2 3 7\nf 7 8 5 6\nf 4 8 5"),
        (
            "f.mesh.xml",
            xml(
                "line_list",
                (0..6).map(|i| format!("<face v1='{i}' v2='{}'/>", (i + 1) % 6)).collect(),
            ),
        ),
        (
            "g.mesh.xml",
            xml(
                "triangle_fan",
                "<face v1='0' v2='1' v3='2'/><face v1='3'/><face v1='4'/><face v1='5'/>".into(),
            ),
        ),
    ];
    std::fs::write(folder.path().join("routes.tsv"), "4\t1\t1\t4\n").unwrap();
    for (name, text) in forms {
        std::fs::write(folder.path().join(name), text).unwrap();
        let route =
            run(footlight(["inspect", "boundary", name, "--routes", "routes.tsv"])
                .current_dir(&folder))
            .json_lines();
        assert!(
            (route[0]["length"].as_f64().unwrap() - 2.0 * 5f64.sqrt()).abs() < 2e-3,
            "{name}: {route:?}"
        );
    }
}

#[test]
fn paths_may_have_backslashes_spaces_and_either_spelling_of_an_accent() {
    let game = Fixture::scripted("");
    game.write(
        "scenes/yard/mes images/cafe\u{301}.png",
        std::fs::read(game.game().join("scenes/yard/hotspots.png")).unwrap(),
    );
    game.edit("scenes/yard/scene.toml", "\"hotspots.png\"", "\t'mes images\\café.png'")
        .play("look gate")
        .passes();
    game.edit("scenes/yard/scene.toml", "'mes images\\café.png'", "\"art\\back.png\"")
        .play("wait 0")
        .fails(&["write `/` between folders"]);
}

#[test]
fn a_word_processors_spaces_and_quotes_are_named() {
    let game = Fixture::scripted("");
    game.write("items.toml", "[oil]\nname\u{a0}= 'Oil'")
        .play("wait 0")
        .fails(&["items.toml:2", "no-break"]);
    game.write("items.toml", "[oil]\nname = “Oil”")
        .play("wait 0")
        .fails(&["items.toml:2", "curly quotes"]);
}

#[test]
fn each_key_of_a_layer_is_offered_once() {
    let game = Fixture::of("tour");
    game.edit("scenes/street/scene.toml", "parallax = 0.5", "parallax = 0.5, zzzzzz = 1");
    game.play("wait 0").fails(&[
        "choose from `prop`, `state`, `image`, `frames`, `fps`, `once`, `video`, `matte`, `at`, `parallax`, `baseline`, \
         `blend`, `depth`, `lamps`\n",
    ]);
}

#[test]
fn each_limit_is_named_with_no_more_than_a_gigabyte_of_memory() {
    let refuses = |file: &str, bytes: Vec<u8>, lines: &str, words: &str| {
        let game = Fixture::scripted("");
        game.write(
            "scenes/yard/more.toml",
            if file.contains("walk") {
                format!("boundary = '{}'", &file[12..])
            } else {
                String::new()
            },
        );
        let command = game.command(lines);
        std::fs::create_dir_all(game.out("saves")).unwrap();
        game.write(file, bytes);
        let mut capped = Command::new("sh");
        run(capped
            .args(["-c", "ulimit -v 1048576; exec \"$@\"", "sh"])
            .arg(command.get_program())
            .args(command.get_args()))
        .fails(&[words]);
    };
    let mut png = Vec::new();
    image::GrayImage::new(16_385, 1)
        .write_to(&mut std::io::Cursor::new(&mut png), image::ImageFormat::Png)
        .unwrap();
    refuses("scenes/yard/hotspots.png", png, "wait 0", "16384 px");

    let figure: Json = serde_json::from_str(&Fixture::of("tour").read("figure.gltf")).unwrap();
    let (mut huge, mut jointed) = (figure.clone(), figure);
    huge["accessors"][0]["count"] = 4_000_000_000u64.into();
    refuses("figure.gltf", huge.to_string().into(), "wait 0", "the limit is 2000000");
    jointed["nodes"].as_array_mut().unwrap().extend(vec![json!({}); 1025]);
    jointed["skins"] = json!([{ "joints": (0..1025).collect::<Vec<_>>() }]);
    refuses("figure.gltf", jointed.to_string().into(), "wait 0", "the limit is 1024");

    let ring = (0..20_001)
        .map(|i| {
            format!(
                "v {} 0 {}\n",
                900.0 * (i as f32 / 3183.3).cos(),
                900.0 * (i as f32 / 3183.3).sin()
            )
        })
        .collect::<String>();
    let corners = (1..=20_001).map(|i| format!(" {i}")).collect::<String>();
    for shape in [format!("l{corners} 1"), format!("f{corners}")] {
        refuses(
            "scenes/yard/walk.obj",
            (ring.clone() + &shape).into(),
            "wait 0",
            "the limit is 20000",
        );
    }
    refuses(
        "scenes/yard/walk.mesh",
        b"\0\x10[MeshSerializer_v1.8]\n\0\x40\0\0\0\0m\n\0\xff\xff\xff\xff\x01".to_vec(),
        "wait 0",
        "the limit is 2000000",
    );

    let (long, deep) = (vec![b' '; (32 << 20) + 1], "[".repeat(100_000) + &"]".repeat(100_000));
    for (file, lines) in
        [("items.toml", "wait 0"), ("story.py", "wait 0"), ("../out/saves/a.json", "load a")]
    {
        refuses(file, long.clone(), lines, "the limit is 32 MB");
    }
    for (file, text, lines) in [
        ("data/a.toml", format!("a = {deep}"), "wait 0"),
        ("data/a.toml", format!("a = {}", &deep[99_930..100_070]), "wait 0"),
        ("figure.gltf", deep.clone(), "wait 0"),
        ("../out/saves/a.json", deep.clone(), "load a"),
        ("scenes/yard/walk.mesh.xml", "<a b='/>'>".repeat(100_000), "wait 0"),
    ] {
        refuses(file, text.into(), lines, "the limit is 64");
    }
}
