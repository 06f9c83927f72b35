//! The coarser forms that a mesh part has. `detail.rs` makes them.

use glam::Mat4;

use crate::geometry::silhouette::Caster;

/// Forms from the finest to the coarsest, each with how far it strays in the mesh's own units.
#[derive(Debug, Default)]
pub struct Forms<T>(pub Vec<(f32, T)>);

impl<T> Forms<T> {
    /// The coarsest that strays no further.
    pub fn within(&self, tolerance: f32) -> Option<&T> {
        self.0.iter().rfind(|(error, _)| *error <= tolerance).map(|(_, form)| form)
    }
}

#[derive(Debug, Default)]
pub struct Detail {
    pub surfaces: Forms<Vec<u32>>,
    /// Each as a part's `welded` and `caster`.
    pub outlines: Forms<(Vec<u32>, Caster)>,
    /// Those that pull on the part.
    pub bindings: Vec<u32>,
}

impl Detail {
    /// The most that a pose enlarges the part.
    pub fn scale(&self, palette: &[Mat4]) -> f32 {
        let axes = self.bindings.iter().flat_map(|&binding| {
            let matrix = &palette[binding as usize];
            [matrix.x_axis, matrix.y_axis, matrix.z_axis]
        });
        axes.map(|axis| axis.length_squared()).fold(0.0, f32::max).sqrt()
    }
}
