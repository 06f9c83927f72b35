//! The size of each hotspot map of a game, and the time that a look-up in it takes.

use std::hint::black_box;
use std::path::Path;

use glam::Vec2;
use serde_json::{Value as Json, json};

use super::{chances, median, timed};
use crate::content::problem::Problem;
use crate::content::scene::Shot;
use crate::formats;
use crate::geometry::quadtree::QuadTree;

/// Too many for a branch predictor to learn.
const LOOK_UPS: usize = 200_000;
const PASSES: usize = 9;

pub fn run(game: &Path) -> Result<Json, Vec<Problem>> {
    let content =
        formats::game(&crate::platform::files::folder(game), &formats::LoadOptions::default())?;
    let mut maps = serde_json::Map::new();
    for (name, scene) in content.scenes.iter() {
        for shot in &scene.shots {
            let Some(map) = &shot.hotspot_map else { continue };
            let map = map
                .decode(&|path| crate::platform::files::bytes(&game.join(path)))
                .map_err(Problem::new)?;
            maps.insert(format!("{name}.{}", shot.name), measure(shot, &map));
        }
    }
    Ok(maps.into())
}

fn measure(shot: &Shot, map: &QuadTree) -> Json {
    let mut chance = chances();
    let anywhere: Vec<_> = (0..LOOK_UPS)
        .map(|_| Vec2::new(chance() as f32, chance() as f32) * shot.camera.plate)
        .collect();
    // The smallest leaves lie along the hotspots' edges, and take the most steps to reach.
    let mut leaves = Vec::new();
    map.for_each_leaf(|corner, size, _| leaves.push((size.max_element(), corner)));
    let smallest = leaves.iter().map(|&(side, _)| side).min();
    leaves.retain(|&(side, _)| Some(side) == smallest);
    let scale = shot.camera.plate / map.size.as_vec2();
    let deepest: Vec<_> = (0..LOOK_UPS)
        .map(|_| (leaves[(chance() * leaves.len() as f64) as usize].1.as_vec2() + 0.5) * scale)
        .collect();

    let nanoseconds = |pixels: &[Vec2]| {
        let pass =
            || pixels.iter().for_each(|&pixel| _ = black_box(shot.color_at(map, black_box(pixel))));
        median((0..PASSES).map(|_| timed(pass).1 * 1e9 / pixels.len() as f64).collect())
    };
    json!({
        "bytes": map.heap_bytes(),
        "rgba_bytes": 4 * u64::from(map.size.element_product()),
        "anywhere_ns": nanoseconds(&anywhere),
        "deepest_ns": nanoseconds(&deepest),
    })
}
