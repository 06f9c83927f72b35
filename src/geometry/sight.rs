//! Finds the edge points that can be seen from a place, in time that grows with the view and not
//! with the area.
//!
//! The ground is cut into triangles, with every plane as a side. A wedge of view spreads from
//! triangle to triangle through the other sides, the portals, and each narrows it. A portal stops
//! short of its corners by the body's radius, so a view ends at a gap that is too narrow. It still
//! takes in some points that a corner off to one side keeps the body from: what is seen may be in
//! reach, and what is not seen never is.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use glam::DVec2;
use spade::handles::DirectedEdgeHandle;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::boundary::Plane;
use super::grid::Grid;

const CLOSED: u32 = u32::MAX;
/// Metres by which a point may miss a wedge or a triangle, through rounding.
const ROUNDING: f64 = 1e-9;

/// The directions `axis + slope * axis.perp()`, for slopes from the first to the second.
#[derive(Clone, Copy)]
pub struct Cone {
    pub axis: DVec2,
    pub slopes: [f64; 2],
}

impl Cone {
    /// At no even angle, so that few points lie where two of these meet and are seen twice.
    pub const ALL_ROUND: [Self; 3] = [
        Self::third(0.28, 0.96),
        Self::third(-0.971_384, -0.237_513),
        Self::third(0.691_384, -0.722_487),
    ];

    const fn third(x: f64, y: f64) -> Self {
        Self { axis: DVec2::new(x, y), slopes: [-1.7321, 1.7321] }
    }

    pub fn holds(&self, line: DVec2) -> bool {
        let DVec2 { x, y } = self.measure(line);
        (y >= self.slopes[0] * x - ROUNDING) & (y <= self.slopes[1] * x + ROUNDING)
    }

    /// A direction as how far it goes along the axis, and how far across.
    fn measure(&self, line: DVec2) -> DVec2 {
        DVec2::new(self.axis.dot(line), self.axis.perp_dot(line))
    }
}

/// One side of one triangle. Triangle `n` has the portals `3 * n` to `3 * n + 2`.
#[derive(Debug)]
struct Portal {
    /// Right and left, looking out.
    ends: [DVec2; 2],
    /// The same side as the next triangle's.
    twin: u32,
}

/// A place to look from.
#[derive(Clone, Copy, Debug)]
pub struct Eye {
    position: DVec2,
    triangle: u32,
}

#[derive(Debug)]
pub struct Visibility {
    triangles: Vec<[DVec2; 3]>,
    grid: Grid,
    portals: Vec<Portal>,
    /// One for each edge point.
    pub eyes: Vec<Eye>,
    /// The edge points, triangle by triangle, and where each triangle's begin.
    residents: Vec<(DVec2, usize)>,
    starts: Vec<usize>,
}

impl Visibility {
    pub fn new(planes: &[Plane], radius: f64, points: &[DVec2]) -> Self {
        let (triangles, portals) = triangulate(planes, radius);
        let grid = Grid::new(&triangles);
        let mut sight = Self {
            triangles,
            grid,
            portals,
            eyes: Vec::new(),
            residents: Vec::new(),
            starts: Vec::new(),
        };
        sight.eyes = points.iter().map(|&point| sight.eye(point)).collect();
        let mut order: Vec<_> = (0..points.len()).collect();
        order.sort_by_key(|&index| sight.eyes[index].triangle);
        let start = |triangle| {
            order.partition_point(|&index| (sight.eyes[index].triangle as usize) < triangle)
        };
        sight.starts = (0..=sight.triangles.len()).map(start).collect();
        sight.residents = order.into_iter().map(|index| (points[index], index)).collect();
        sight
    }

    /// An eye that is outside the planes sees nothing.
    pub fn eye(&self, position: DVec2) -> Eye {
        let depth = |triangle: usize| {
            let [a, b, c] = self.triangles[triangle].map(|corner| corner - position);
            a.perp_dot(b).min(b.perp_dot(c)).min(c.perp_dot(a))
        };
        // Two triangles work out their shared side alike but for its sign, so no point falls
        // between them.
        let triangle = self.grid.near([position], 0.0).find(|&triangle| depth(triangle) >= 0.0);
        Eye { position, triangle: triangle.map_or(CLOSED, |triangle| triangle as u32) }
    }

    /// Calls `visit` with each edge point in view and the line to it, roughly the nearest first.
    /// Each triangle and point looked at costs one of `allowance`. It breaks off if that runs out
    /// or `visit` says so.
    pub fn look(
        &self,
        eye: Eye,
        cones: &[Cone],
        allowance: &mut usize,
        mut visit: impl FnMut(usize, DVec2) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if eye.triangle == CLOSED {
            return ControlFlow::Continue(());
        }
        // Each wedge with its triangle, and the side that it came in by: 3 for none.
        let mut wedges = VecDeque::with_capacity(16);
        wedges.extend(cones.iter().map(|&cone| (cone, eye.triangle as usize, 3)));
        while let Some((cone, triangle, entry)) = wedges.pop_front() {
            let residents = &self.residents[self.starts[triangle]..self.starts[triangle + 1]];
            let Some(left) = allowance.checked_sub(1 + residents.len()) else {
                return ControlFlow::Break(());
            };
            *allowance = left;
            for &(position, index) in residents {
                if cone.holds(position - eye.position) {
                    visit(index, position - eye.position)?;
                }
            }
            for (side, portal) in self.portals[3 * triangle..][..3].iter().enumerate() {
                if side != entry && portal.twin != CLOSED {
                    let [right, left] = portal.ends.map(|end| cone.measure(end - eye.position));
                    if let Some(slopes) =
                        left_of(right, cone.slopes).and_then(|slopes| left_of(-left, slopes))
                    {
                        wedges.push_back((
                            Cone { slopes, ..cone },
                            portal.twin as usize / 3,
                            portal.twin as usize % 3,
                        ));
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// The same, at any cost and to the end.
    pub fn look_at_all(&self, eye: Eye, cones: &[Cone], mut visit: impl FnMut(usize, DVec2)) {
        _ = self.look(eye, cones, &mut { usize::MAX }, |index, line| {
            visit(index, line);
            ControlFlow::Continue(())
        });
    }
}

/// Those of some slopes whose directions lie to the left of a line through the eye.
fn left_of(line: DVec2, [low, high]: [f64; 2]) -> Option<[f64; 2]> {
    match (line.x * low >= line.y, line.x * high >= line.y) {
        (true, true) => Some([low, high]),
        (true, false) => Some([low, line.y / line.x]),
        (false, true) => Some([line.y / line.x, high]),
        (false, false) => None,
    }
}

/// Anticlockwise triangles, and their portals.
fn triangulate(planes: &[Plane], radius: f64) -> (Vec<[DVec2; 3]>, Vec<Portal>) {
    // A long wall that faces many corners would make a fan of slivers, and every view would cross
    // them all.
    let longest =
        2.0 * planes.iter().map(|plane| 2.0 * plane.radius()).sum::<f64>() / planes.len() as f64;
    let (mut corners, mut sides) = (Vec::new(), Vec::new());
    for plane in planes {
        // The two faces of a thin wall must be cut at the same points.
        let [a, b] = if plane.corners[0] < plane.corners[1] {
            plane.ends
        } else {
            [plane.ends[1], plane.ends[0]]
        };
        let pieces = (a.distance(b) / longest).ceil() as usize;
        sides.extend((corners.len()..corners.len() + pieces).map(|corner| [corner, corner + 1]));
        let cuts = (0..pieces).map(|piece| a.lerp(b, piece as f64 / pieces as f64)).chain([b]);
        corners.extend(cuts.map(|cut| spade::mitigate_underflow(Point2::new(cut.x, cut.y))));
    }
    // Welding can leave two planes crossed by a hair. One is then left out, and only lets more be
    // seen.
    let mesh = ConstrainedDelaunayTriangulation::<_>::try_bulk_load_cdt(corners, sides, |_| ())
        .unwrap_or_default();

    let place = |point: Point2<f64>| DVec2::new(point.x, point.y);
    let mut numbers = vec![CLOSED; mesh.num_directed_edges()];
    let sides: Vec<_> = mesh.inner_faces().flat_map(|face| face.adjacent_edges()).collect();
    for (number, side) in (0..).zip(&sides) {
        numbers[side.index()] = number;
    }
    let portal = |side: &DirectedEdgeHandle<_, _, _, _>| {
        let [right, left] = side.positions().map(place);
        // A little less than the clearance that `Walkable::is_free` asks for.
        let inset = radius * (1.0 - 2e-4) / right.distance(left);
        let twin = if side.is_constraint_edge() || inset > 0.5 {
            CLOSED
        } else {
            numbers[side.rev().index()]
        };
        Portal { ends: [right.lerp(left, inset), left.lerp(right, inset)], twin }
    };
    let triangles = mesh.inner_faces().map(|face| face.positions().map(place)).collect();
    (triangles, sides.iter().map(portal).collect())
}
