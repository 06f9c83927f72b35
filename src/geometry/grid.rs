//! A uniform grid on the ground plane that finds the segments or triangles near a shape.

use glam::DVec2;

#[derive(Debug)]
pub struct Grid {
    origin: DVec2,
    cell_size: f64,
    columns: usize,
    rows: usize,
    cells: Vec<Vec<u32>>,
}

impl Grid {
    pub fn new<const N: usize>(shapes: &[[DVec2; N]]) -> Self {
        let points = || shapes.iter().flatten().copied();
        let origin = points().reduce(DVec2::min).unwrap_or_default();
        let extent = points().reduce(DVec2::max).unwrap_or_default() - origin;
        let cell_size = (extent.max_element() / (shapes.len() as f64).sqrt().clamp(1.0, 256.0)).max(1e-3);
        let (columns, rows) = ((extent.x / cell_size) as usize + 1, (extent.y / cell_size) as usize + 1);
        let mut grid = Self { origin, cell_size, columns, rows, cells: Vec::new() };
        let mut cells = vec![Vec::new(); columns * rows];
        for (index, shape) in shapes.iter().enumerate() {
            grid.cells_under(shape, 0.0).for_each(|cell| cells[cell].push(index as u32));
        }
        grid.cells = cells;
        grid
    }

    /// The index of every shape within `margin` of a convex one, among others and with repeats.
    pub fn near<'a>(&'a self, shape: &'a [DVec2], margin: f64) -> impl Iterator<Item = usize> + 'a {
        self.cells_under(shape, margin).flat_map(|cell| &self.cells[cell]).map(|&index| index as usize)
    }

    fn cells_under<'a>(&'a self, shape: &'a [DVec2], margin: f64) -> impl Iterator<Item = usize> + 'a {
        let margin = margin + 1e-7;
        let step = move |offset: f64, count: usize| ((offset / self.cell_size) as usize).min(count - 1);
        let (top, bottom) = shape.iter().fold((f64::MAX, f64::MIN), |(low, high), p| (low.min(p.y), high.max(p.y)));
        let rows = step(top - margin - self.origin.y, self.rows)..=step(bottom + margin - self.origin.y, self.rows);
        rows.flat_map(move |row| {
            let start = self.origin.y + row as f64 * self.cell_size;
            let band = (start - margin, start + self.cell_size + margin);
            let (mut left, mut right) = (f64::MAX, f64::MIN);
            for (&a, &b) in shape.iter().zip(shape.iter().cycle().skip(1)) {
                if a.y.max(b.y) < band.0 || a.y.min(b.y) > band.1 {
                    continue;
                }
                for end in [a, b] {
                    let y = end.y.clamp(band.0, band.1);
                    let x = if y == end.y { end.x } else { a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y) };
                    (left, right) = (left.min(x), right.max(x));
                }
            }
            let first = step(left - margin - self.origin.x, self.columns);
            let last = step(right + margin - self.origin.x, self.columns);
            (first..=last).map(move |column| row * self.columns + column)
        })
    }
}
