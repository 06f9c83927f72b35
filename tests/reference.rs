//! The engine against the known answers in `../shared`.

use std::path::Path;
use std::process::Command;

use glam::{Vec2, Vec3Swizzles};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::kit::{footlight, read_json, run, shared, vector};

fn inspect(kind: &str, file: &Path) -> Json {
    run(footlight(["inspect", kind]).arg(file)).json_lines().remove(0)
}

#[test]
fn the_courtyard_plays_and_agrees_with_ray_cast_truth() {
    let (games, out) = (shared!("games"), TempDir::new().unwrap());
    run(footlight(["test", "--thorough", "--out"]).arg(out.path()).arg(games.join("courtyard")))
        .passes();
    let mut compare = Command::new(std::env::var_os("TOOLS_PYTHON").unwrap_or("python3".into()));
    let compared = run(compare
        .arg(games.join("compare_frames.py"))
        .arg(out.path())
        .arg(games.join("courtyard-truth"))
        .arg("--strict"));
    assert!(compared.passes().stdout.contains("8 of 8"));
    run(footlight(["test", "--monkey", "4000"]).arg(games.join("courtyard"))).passes();
}

#[test]
fn arena_routes_are_the_shortest() {
    let paths = shared!("data/paths");
    let routes = run(footlight(["inspect", "boundary"])
        .arg(paths.join("arena.obj"))
        .arg("--routes")
        .arg(paths.join("arena.tsv")))
    .json_lines();
    let table = std::fs::read_to_string(paths.join("arena.tsv")).unwrap();
    let lengths =
        table.lines().skip(1).map(|row| row.rsplit('\t').next().unwrap().parse::<f64>().unwrap());
    let worst = lengths
        .zip(&routes)
        .map(|(known, route)| (route["length"].as_f64().unwrap() - known).abs())
        .fold(0.0, f64::max);
    println!("worst error in a route: {worst}");
    assert!(routes.len() == 160 && worst < 0.001);
}

#[test]
fn smoothed_courtyard_routes_keep_their_distance() {
    let (games, out) = (shared!("games"), TempDir::new().unwrap());
    let marks = read_json(&games.join("courtyard-truth/marks.json"));
    let marks: Vec<_> =
        marks.as_object().unwrap().values().map(|mark| vector(&mark["position"])).collect();
    let pairs: Vec<_> = marks.iter().flat_map(|&a| marks.iter().map(move |&b| (a, b))).collect();
    let table = out.path().join("routes.tsv");
    std::fs::write(
        &table,
        pairs
            .iter()
            .map(|(a, b)| format!("{}\t{}\t{}\t{}\n", a.x, a.z, b.x, b.z))
            .collect::<String>(),
    )
    .unwrap();
    let set = games.join("courtyard/scenes/courtyard/set.glb");
    let planes = inspect("boundary", &set)["planes"].as_array().unwrap().clone();
    let clearance = |point: Vec2| {
        let from = |plane: &Json| {
            let (offset, along) =
                (point - vector(&plane["center"]).xz(), vector(&plane["direction"]).xz().perp());
            let radius = plane["radius"].as_f64().unwrap() as f32;
            offset.distance(along * offset.dot(along).clamp(-radius, radius))
        };
        planes.iter().map(from).fold(f32::MAX, f32::min)
    };
    let routes = run(footlight(["inspect", "boundary", "--radius", "0.25", "--routes"])
        .arg(&table)
        .arg(&set))
    .json_lines();
    let mut least = f32::MAX;
    for (route, (from, to)) in routes.iter().zip(&pairs) {
        let points: Vec<_> = route["smooth"].as_array().unwrap().iter().map(vector).collect();
        assert!(
            points[0].distance(*from) < 0.01 && points[points.len() - 1].distance(*to) < 0.01,
            "ends, with their heights"
        );
        let between = points
            .windows(2)
            .flat_map(|pair| [0.0, 0.25, 0.5, 0.75].map(|share| pair[0].lerp(pair[1], share).xz()));
        least = between.map(clearance).fold(least, f32::min);
    }
    println!("least clearance: {least}");
    assert!(routes.len() == 64 && least >= 0.24);
}

#[test]
fn hotspot_maps_count_every_pixel() {
    let courtyard = shared!("games/courtyard/scenes/courtyard/hotspots.png");
    assert!(inspect("hotspots", &courtyard)["bytes"].as_u64().unwrap() < 64_000);
    let suite =
        std::fs::read_dir(shared!("data/pngsuite")).unwrap().map(|entry| entry.unwrap().path());
    for file in suite.filter(|path| path.extension().unwrap() == "png").chain([courtyard]) {
        let mut counts = std::collections::BTreeMap::<_, u32>::new();
        for pixel in
            image::open(&file).unwrap().into_rgba8().pixels().filter(|pixel| pixel[3] >= 128)
        {
            *counts.entry([pixel[0], pixel[1], pixel[2]]).or_default() += 1;
        }
        let colors: Json = counts
            .into_iter()
            .map(|([r, g, b], count)| (format!("#{r:02x}{g:02x}{b:02x}"), count))
            .collect();
        assert_eq!(inspect("hotspots", &file)["colors"], colors, "{file:?}");
    }
}

#[test]
fn models_have_their_known_joints_and_clips() {
    let models = shared!("data/gltf");
    for (file, joints, clips) in [
        ("CesiumMan/CesiumMan.glb", 19, 1),
        ("Fox/Fox.gltf", 24, 3),
        ("KayKit/Rogue.glb", 41, 76),
        ("Kenney/character.glb", 0, 4),
    ] {
        let model = inspect("model", &models.join(file));
        assert_eq!(
            (&model["joints"], model["clips"].as_array().unwrap().len()),
            (&json!(joints), clips),
            "{file}"
        );
    }
}

fn psnr_against_ffmpeg(video: &Path, rate: u32, frame: u32) -> f64 {
    let folder = TempDir::new().unwrap();
    let [theirs, ours] = ["ffmpeg.png", "footlight.png"].map(|name| folder.path().join(name));
    let filter = format!("fps={rate},select=eq(n\\,{frame})");
    let options = [
        "-vf",
        &filter,
        "-sws_flags",
        "bilinear+accurate_rnd+full_chroma_int",
        "-frames:v",
        "1",
        "-pix_fmt",
        "rgb24",
    ];
    run(Command::new("ffmpeg").arg("-i").arg(video).args(options).arg(&theirs)).passes();
    run(footlight(["inspect", "video", "--frame", &frame.to_string(), "--out"])
        .arg(&ours)
        .arg(video))
    .passes();
    let [theirs, ours] = [theirs, ours].map(|file| image::open(file).unwrap().into_rgb8());
    assert_eq!(theirs.dimensions(), ours.dimensions());
    let squares: f64 =
        theirs.iter().zip(ours.iter()).map(|(&a, &b)| f64::from(a.abs_diff(b)).powi(2)).sum();
    let psnr = 10.0 * (255.0 * 255.0 * ours.len() as f64 / squares).log10();
    println!("PSNR of {:?}, frame {frame}: {psnr:.1}", video.file_name().unwrap());
    psnr
}

#[test]
fn theora_frames_match_ffmpeg() {
    let folder = shared!("data/theora");
    for (name, size, count, rate, frames) in [
        ("GreenTest", [960, 540], 101, 25, [0, 50, 100]),
        ("YUVTest", [960, 540], 201, 25, [0, 100, 200]),
        ("light2", [512, 512], 147, 25, [0, 88, 146]),
        ("parallax", [512, 256], 76, 25, [0, 33, 64]),
        ("love-sample", [496, 502], 4, 30, [0, 1, 3]),
    ] {
        let file = folder.join(format!("{name}.ogv"));
        let about = inspect("video", &file);
        assert_eq!(
            json!([about["width"], about["height"], about["frames"]]),
            json!([size[0], size[1], count]),
            "{name}"
        );
        assert!(
            frames.into_iter().all(|frame| psnr_against_ffmpeg(&file, rate, frame) >= 40.0),
            "{name}"
        );
    }
}

#[test]
fn full_range_bt709_vp9_and_large_theora_match_ffmpeg() {
    let folder = TempDir::new().unwrap();
    let vp9 = "-vf scale=out_color_matrix=bt709:out_range=pc,format=yuv420p -c:v libvpx-vp9 -crf 10 -color_range pc -colorspace bt709 -color_primaries bt709 -color_trc bt709";
    // GStreamer would guess BT.709 for Theora of this size.
    for (name, pattern, options, bound) in
        [("pattern.webm", "testsrc2", vp9, 35.0), ("bars.ogv", "smptebars", "-q:v 8", 40.0)]
    {
        let file = folder.path().join(name);
        run(Command::new("ffmpeg")
            .args(["-f", "lavfi", "-i", &format!("{pattern}=s=1280x720:r=25:d=0.3")])
            .args(options.split(' '))
            .arg(&file))
        .passes();
        assert!(psnr_against_ffmpeg(&file, 25, 0) >= bound, "{name}");
    }
}
