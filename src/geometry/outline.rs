//! Fills closed outlines with triangles, so that an outline and a filled floor are one thing
//! afterwards.

use std::collections::BTreeSet;

use glam::{DVec2, Vec3};
use spade::{ConstrainedDelaunayTriangulation, HasPosition, Point2, Triangulation};

use super::floor_error::FloorError;
use super::weld::Weld;
use super::{Triangle, ground};

struct OutlineVertex(DVec2, f32);

impl HasPosition for OutlineVertex {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        spade::mitigate_underflow(Point2::new(self.0.x, self.0.y))
    }
}

/// A loop inside another is a hole. Edges above one another count once, at the lowest height, which
/// makes a ribbon of upright walls an outline too.
pub fn fill(lines: &[[Vec3; 2]]) -> Result<Vec<Triangle>, FloorError> {
    let mut weld = Weld::default();
    let mut heights: Vec<f32> = Vec::new();
    let mut edges = BTreeSet::new();
    for line in lines {
        let [a, b] = line.map(|end| {
            let index = weld.index(ground(end));
            heights.resize(weld.points.len(), f32::MAX);
            heights[index] = heights[index].min(end.y);
            index
        });
        if a != b {
            edges.insert([a.min(b), a.max(b)]);
        }
    }

    let mut mesh = ConstrainedDelaunayTriangulation::<OutlineVertex>::new();
    let handles = (weld.points.iter().zip(&heights))
        .map(|(&point, &height)| {
            mesh.insert(OutlineVertex(point, height)).map_err(|_| FloorError::OutOfRange)
        })
        .collect::<Result<Vec<_>, _>>()?;
    for [a, b] in edges {
        if mesh.try_add_constraint(handles[a], handles[b]).is_empty() {
            return Err(FloorError::Crosses(weld.points[a]));
        }
    }
    let loose =
        mesh.vertices().find(|v| v.out_edges().filter(|e| e.is_constraint_edge()).count() % 2 == 1);
    if let Some(corner) = loose {
        return Err(FloorError::Open(corner.data().0));
    }

    // Spread inwards from the hull; each edge of the outline that is crossed swaps outside and
    // inside.
    let mut inside = vec![None; mesh.num_all_faces()];
    let mut waiting: Vec<_> = mesh.convex_hull().map(|edge| (edge.rev(), false)).collect();
    let mut triangles = Vec::new();
    while let Some((edge, was_inside)) = waiting.pop() {
        let Some(face) = edge.face().as_inner().filter(|face| inside[face.index()].is_none())
        else {
            continue;
        };
        let is_inside = was_inside != edge.is_constraint_edge();
        inside[face.index()] = Some(is_inside);
        waiting.extend(face.adjacent_edges().map(|edge| (edge.rev(), is_inside)));
        if is_inside {
            triangles.push(
                face.vertices()
                    .map(|v| Vec3::new(v.data().0.x as f32, v.data().1, v.data().0.y as f32)),
            );
        }
    }
    Ok(triangles)
}
