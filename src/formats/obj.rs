//! Wavefront OBJ: its vertices, faces and lines. The rest of the format says nothing about shape.

use glam::Vec3;

use super::mesh::{IndexedMesh, Topology, too_many_triangles};
use crate::content::model::MAX_TRIANGLES;
use crate::geometry::floor::Floor;
use crate::geometry::floor_error::{FloorError, MAX_EDGES};

pub fn parse(text: &str) -> Result<IndexedMesh, String> {
    let (mut shape, mut vertices, mut continued) =
        (IndexedMesh::default(), Vec::<u32>::new(), String::new());
    for (number, row) in (1..).zip(text.lines()) {
        continued += row.split('#').next().unwrap_or_default().trim_end();
        if continued.ends_with('\\') {
            continued.replace_range(continued.len() - 1.., " ");
            continue;
        }
        let (line, bad) =
            (std::mem::take(&mut continued), |what: &str| format!("line {number}: {what}"));
        let mut words = line.split_whitespace();
        match words.next() {
            Some("v") => {
                let numbers: Vec<f32> = words
                    .take(3)
                    .map_while(|word| word.parse().ok().filter(|number: &f32| number.is_finite()))
                    .collect();
                vertices.push(shape.positions.len() as u32);
                shape.positions.push(
                    <[f32; 3]>::try_from(numbers)
                        .map_err(|_| bad("a vertex needs three numbers, such as `v 1.5 0 -2`"))?
                        .into(),
                );
            }
            Some(kind @ ("f" | "l")) => {
                let corner = |word: &str| {
                    let number: isize = word.split('/').next()?.parse().ok()?;
                    vertices
                        .get(
                            if number < 0 { vertices.len() } else { usize::MAX }
                                .wrapping_add_signed(number),
                        )
                        .copied()
                };
                let corners: Vec<u32> = words
                    .map(corner)
                    .collect::<Option<_>>()
                    .ok_or_else(|| bad("this names a vertex that no earlier line gives"))?;
                match kind {
                    "l" => shape.add(&corners, Topology::LineStrip),
                    _ if corners.len() > MAX_EDGES => {
                        return Err(bad(&FloorError::TooManyEdges(corners.len()).to_string()));
                    }
                    _ => add_face(&mut shape, &corners).map_err(|cause| {
                        bad(&format!("this face is of no use: {cause}; mend it and export again"))
                    })?,
                }
                if shape.triangles.len() > MAX_TRIANGLES {
                    return Err(too_many_triangles(shape.triangles.len()));
                }
            }
            _ => {}
        }
    }
    Ok(shape)
}

/// A fan will do for a convex face or a wall. Any other is filled as an outline.
fn add_face(shape: &mut IndexedMesh, corners: &[u32]) -> Result<(), FloorError> {
    let point = |index: usize| shape.positions[corners[index % corners.len()] as usize];
    let sweeps = || {
        (1..corners.len().max(1) - 1)
            .map(|index| (point(index) - point(0)).cross(point(index + 1) - point(0)))
    };
    let is_upright = sweeps().all(|sweep| sweep.y.abs() <= 1e-3 * sweep.length());
    let turn = |index: usize| {
        (point(index + 1) - point(index)).cross(point(index + 2) - point(index + 1)).y
    };
    let turns_one_way = |sign: f32| {
        sweeps().all(|sweep| sweep.y * sign >= 0.0)
            && (0..corners.len()).all(|index| turn(index) * sign >= 0.0)
    };
    if is_upright || turns_one_way(1.0) || turns_one_way(-1.0) {
        shape.add(corners, Topology::TriangleFan);
        return Ok(());
    }
    let edges: Vec<[Vec3; 2]> =
        (0..corners.len()).map(|index| [point(index), point(index + 1)]).collect();
    match Floor::new(&[], &edges) {
        Ok(floor) => {
            let first = shape.positions.len() as u32;
            shape.positions.extend(floor.triangles.as_flattened());
            shape.add(
                &(first..shape.positions.len() as u32).collect::<Vec<_>>(),
                Topology::Triangles,
            );
        }
        // Only a flat face can be said to cross itself: a warped one may just look so from above.
        Err(cause @ FloorError::Crosses(_))
            if sweeps().all(|sweep| sweep.y.abs() >= 0.9 * sweep.length()) =>
        {
            return Err(cause);
        }
        Err(_) => shape.add(corners, Topology::TriangleFan),
    }
    Ok(())
}
