//! Times `polyanya` on an OBJ file of convex polygons, as `footlight bench routes` times Footlight.
//!
//! Usage: polyanya-peer FILE.obj ENDS.json

use std::collections::BTreeMap;
use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use glam::Vec2;
use polyanya::{Mesh, Polygon, Vertex};

const PASSES: usize = 200;
/// In a vertex's list of polygons, stands for a stretch of wall.
const WALL: u32 = u32::MAX;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, obj, ends] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: polyanya-peer FILE.obj ENDS.json".into());
    };
    let mesh = read_mesh(&std::fs::read_to_string(obj)?)?;
    let ends: Vec<[[f32; 2]; 2]> = serde_json::from_str(&std::fs::read_to_string(ends)?)?;
    let route = |&[start, goal]: &[[f32; 2]; 2]| mesh.path(Vec2::from(start), Vec2::from(goal));
    let pass = |_| {
        let began = Instant::now();
        ends.iter().for_each(|ends| _ = black_box(route(black_box(ends))));
        1e6 * began.elapsed().as_secs_f64() / ends.len() as f64
    };
    let mut passes: Vec<f64> = (0..PASSES).map(pass).collect();
    passes.sort_by(f64::total_cmp);
    let lengths: Vec<_> = ends.iter().map(|ends| route(ends).map(|path| path.length)).collect();
    println!("{}", serde_json::json!({ "route_us": passes[PASSES / 2], "lengths": lengths }));
    Ok(())
}

/// Keeps the file's own polygons, which are fewer than triangles and so quicker to search.
fn read_mesh(text: &str) -> Result<Mesh, Box<dyn Error>> {
    let (mut points, mut faces) = (Vec::new(), Vec::<Vec<u32>>::new());
    for line in text.lines() {
        match &line.split_whitespace().collect::<Vec<_>>()[..] {
            ["v", x, _, z] => points.push(Vec2::new(x.parse()?, z.parse()?)),
            ["f", corners @ ..] => {
                faces.push(
                    corners
                        .iter()
                        .map(|word| word.parse().map(|n: u32| n - 1))
                        .collect::<Result<_, _>>()?,
                );
            }
            _ => {}
        }
    }
    let sides = |face: &[u32]| {
        (0..face.len()).map(|n| [face[n], face[(n + 1) % face.len()]]).collect::<Vec<_>>()
    };
    let place = |corner: u32| points[corner as usize];
    for face in &mut faces {
        if sides(face).iter().map(|&[a, b]| place(a).perp_dot(place(b))).sum::<f32>() < 0.0 {
            face.reverse();
        }
    }
    let owners: BTreeMap<[u32; 2], u32> = (0..)
        .zip(&faces)
        .flat_map(|(number, face)| sides(face).into_iter().map(move |side| (side, number)))
        .collect();

    // Anticlockwise round the vertex, with a wall before each polygon that has no neighbour there.
    let vertex = |corner: u32| {
        let mut leaving: Vec<_> = owners.range([corner, 0]..=[corner, u32::MAX]).collect();
        let angle = |[a, b]: [u32; 2]| (place(b) - place(a)).to_angle();
        leaving.sort_by(|a, b| angle(*a.0).total_cmp(&angle(*b.0)));
        let around = |(&[a, b], &face): (&[u32; 2], &u32)| {
            (!owners.contains_key(&[b, a])).then_some(WALL).into_iter().chain([face])
        };
        Vertex::new(place(corner), leaving.into_iter().flat_map(around).collect())
    };
    let polygon = |face: &Vec<u32>| {
        let neighbours = sides(face).iter().filter(|&&[a, b]| owners.contains_key(&[b, a])).count();
        Polygon::new(face.clone(), neighbours <= 1)
    };
    Ok(Mesh::new(
        (0..points.len() as u32).map(vertex).collect(),
        faces.iter().map(polygon).collect(),
    )?)
}
