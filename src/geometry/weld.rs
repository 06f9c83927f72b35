//! Gives one index to ground points that lie within a millimetre of each other.

use std::collections::BTreeMap;

use glam::DVec2;

/// Metres. Exporters round positions, and artists snap by eye.
pub const TOLERANCE: f64 = 1e-3;

#[derive(Default)]
pub struct Weld {
    pub points: Vec<DVec2>,
    cells: BTreeMap<[i64; 2], Vec<usize>>,
}

impl Weld {
    pub fn index(&mut self, point: DVec2) -> usize {
        let [x, y] = (point / TOLERANCE).floor().to_array().map(|v| v as i64);
        let nearby = (x - 1..=x + 1)
            .flat_map(|x| self.cells.range([x, y - 1]..=[x, y + 1]))
            .flat_map(|(_, cell)| cell);
        if let Some(&known) =
            nearby.into_iter().find(|&&i| self.points[i].distance(point) <= TOLERANCE)
        {
            return known;
        }
        self.cells.entry([x, y]).or_default().push(self.points.len());
        self.points.push(point);
        self.points.len() - 1
    }
}
