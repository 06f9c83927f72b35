//! Bare shapes, whatever file they come from.

use glam::Vec3;

use crate::content::model::MAX_TRIANGLES;

/// Triangles and lines, as indices into the positions.
#[derive(Default)]
pub struct IndexedMesh {
    pub positions: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    pub lines: Vec<[u32; 2]>,
}

#[derive(Clone, Copy)]
pub enum Topology {
    Points,
    Lines,
    LineStrip,
    LineLoop,
    Triangles,
    TriangleStrip,
    TriangleFan,
}

impl IndexedMesh {
    pub fn add(&mut self, indices: &[u32], topology: Topology) {
        let strip = indices.windows(2).map(|pair| [pair[0], pair[1]]);
        match topology {
            Topology::Triangles => self.triangles.extend(indices.as_chunks().0),
            Topology::TriangleStrip => self.triangles.extend(
                indices.windows(3).enumerate().map(|(i, w)| [w[i % 2], w[1 - i % 2], w[2]]),
            ),
            Topology::TriangleFan => {
                self.triangles.extend(strip.skip(1).map(|[b, c]| [indices[0], b, c]))
            }
            Topology::Lines => self.lines.extend(indices.as_chunks().0),
            Topology::LineStrip => self.lines.extend(strip),
            Topology::LineLoop => {
                self.lines.extend(strip.chain(indices.last().map(|&last| [last, indices[0]])))
            }
            Topology::Points => {}
        }
    }
}

pub fn too_many_triangles(count: usize) -> String {
    format!("this file has {count} triangles, and the limit is {MAX_TRIANGLES}; simplify it")
}
