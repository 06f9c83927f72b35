//! Why a mesh is no floor.

use std::fmt;

use glam::DVec2;

pub const MAX_EDGES: usize = 20_000;
/// Metres from the origin. Further out, a 32-bit position is coarser than the welding tolerance.
pub const MAX_DISTANCE: f32 = 10_000.0;

#[derive(Debug, PartialEq)]
pub enum FloorError {
    Empty,
    OutOfRange,
    TooManyEdges(usize),
    Open(DVec2),
    Crosses(DVec2),
}

impl fmt::Display for FloorError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Empty => write!(f, "it covers no ground"),
            Self::OutOfRange => {
                write!(f, "a vertex is not a number, or lies over {MAX_DISTANCE} m from the origin")
            }
            Self::TooManyEdges(count) => {
                write!(f, "it has {count} edges, and the limit is {MAX_EDGES}")
            }
            Self::Open(at) => {
                write!(f, "its outline is not closed at x = {:.3}, z = {:.3}", at.x, at.y)
            }
            Self::Crosses(at) => {
                write!(
                    f,
                    "its outline crosses itself on the edge from x = {:.3}, z = {:.3}",
                    at.x, at.y
                )
            }
        }
    }
}
