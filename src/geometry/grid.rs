//! A uniform grid on the ground plane that finds the segments or triangles near a shape.

use std::ops::Range;

use glam::DVec2;
use serde::{Deserialize, Serialize};

const MOST_CELLS: f64 = 65_536.0;

#[derive(Debug, Serialize, Deserialize)]
pub struct Grid {
    origin: DVec2,
    cell_size: f64,
    cells_per_metre: f64,
    columns: usize,
    rows: usize,
    /// Every cell's shapes, row by row, so that cells side by side are one slice.
    shapes: Vec<u32>,
    /// Where each cell begins in `shapes`, and where the last ends.
    starts: Vec<usize>,
}

impl Grid {
    /// Has about as many cells as shapes.
    pub fn new<const N: usize>(shapes: &[[DVec2; N]]) -> Self {
        let points = || shapes.iter().flatten().copied();
        let origin = points().reduce(DVec2::min).unwrap_or_default();
        let extent = points().reduce(DVec2::max).unwrap_or_default() - origin;
        let cells = (shapes.len() as f64).clamp(1.0, MOST_CELLS);
        let cell_size =
            (extent.element_product() / cells).sqrt().max(extent.max_element() / cells).max(1e-3);
        let (columns, rows) =
            ((extent.x / cell_size) as usize + 1, (extent.y / cell_size) as usize + 1);
        let cells_per_metre = cell_size.recip();
        let mut grid = Self {
            origin,
            cell_size,
            cells_per_metre,
            columns,
            rows,
            shapes: vec![],
            starts: vec![],
        };

        let mut starts = vec![0; columns * rows + 1];
        for cell in shapes.iter().flat_map(|shape| grid.cells_under(*shape, 0.0)).flatten() {
            starts[cell] += 1;
        }
        for cell in 1..starts.len() {
            starts[cell] += starts[cell - 1];
        }
        // Each cell is filled from its end, which leaves its count at its start.
        let mut listed = vec![0; starts[columns * rows]];
        for (index, shape) in shapes.iter().enumerate().rev() {
            for cell in grid.cells_under(*shape, 0.0).flatten() {
                starts[cell] -= 1;
                listed[starts[cell]] = index as u32;
            }
        }
        (grid.shapes, grid.starts) = (listed, starts);
        grid
    }

    /// The index of every shape within `margin` of a convex one, among others and with repeats.
    pub fn near<const N: usize>(
        &self,
        shape: [DVec2; N],
        margin: f64,
    ) -> impl Iterator<Item = usize> {
        let listed =
            |cells: Range<usize>| &self.shapes[self.starts[cells.start]..self.starts[cells.end]];
        self.cells_under(shape, margin).flat_map(listed).map(|&index| index as usize)
    }

    /// One run of cells for each row.
    fn cells_under<const N: usize>(
        &self,
        shape: [DVec2; N],
        margin: f64,
    ) -> impl Iterator<Item = Range<usize>> {
        let (margin, shape) = (margin + 1e-7, shape.map(|point| point - self.origin));
        let step = |offset: f64, count: usize| {
            ((offset * self.cells_per_metre) as u32 as usize).min(count - 1)
        };
        let (top, bottom) =
            shape.iter().fold((f64::MAX, f64::MIN), |(low, high), p| (low.min(p.y), high.max(p.y)));
        (step(top - margin, self.rows)..step(bottom + margin, self.rows) + 1).map(move |row| {
            let start = row as f64 * self.cell_size;
            let band = (start - margin, start + self.cell_size + margin);
            let (mut left, mut right) = (f64::MAX, f64::MIN);
            // A segment's second side is its first again.
            for side in 0..if N == 2 { 1 } else { N } {
                let (a, b) = (shape[side], shape[(side + 1) % N]);
                if (a.y < band.0 && b.y < band.0) || (a.y > band.1 && b.y > band.1) {
                    continue;
                }
                let slope = (b.x - a.x) / (b.y - a.y);
                for end in [a, b] {
                    let y = end.y.max(band.0).min(band.1);
                    let x = if y == end.y { end.x } else { a.x + slope * (y - a.y) };
                    (left, right) = (left.min(x), right.max(x));
                }
            }
            let first = step(left - margin, self.columns);
            row * self.columns + first
                ..row * self.columns + first.max(step(right + margin, self.columns) + 1)
        })
    }
}
