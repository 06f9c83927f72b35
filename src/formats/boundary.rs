//! A walk area from a file of its own: glTF, OBJ or OGRE.

use glam::Mat4;

use super::gltf_file::GltfFile;
use super::mesh::IndexedMesh;
use super::set::{self, WorldMesh};
use super::source::kind_of;
use crate::content::asset::ReadFile;
use crate::content::set::{Piece, Set};
use crate::geometry::floor::Floor;

/// A set that holds the floors and blocks alone. In a glTF file with no mesh called `walk`, every
/// mesh is floor.
pub fn read(read: &ReadFile, path: &str) -> Result<Set, String> {
    if let Some(shape) = super::bare_mesh::read(read, path) {
        return of_shape(&shape?);
    }
    if !["glb", "gltf"].contains(&kind_of(path).as_str()) {
        return Err(
            "a boundary must be a .glb, .gltf, .obj, .mesh or .mesh.xml file; export it as one"
                .into(),
        );
    }
    let file = GltfFile::open(read, path)?;
    let (set, mut mesh) = (set::of_file(&file)?.0, WorldMesh::default());
    if !set.floors.is_empty() {
        return Ok(set);
    }
    file.nodes()?.iter().try_for_each(|placed| mesh.add_node(&file, placed))?;
    of_mesh(&mesh)
}

pub fn of_shape(shape: &IndexedMesh) -> Result<Set, String> {
    let mut mesh = WorldMesh::default();
    mesh.add(shape, Mat4::IDENTITY);
    of_mesh(&mesh)
}

fn of_mesh(mesh: &WorldMesh) -> Result<Set, String> {
    let floor = Floor::new(&mesh.triangles, &mesh.lines)
        .map_err(|cause| format!("this is no walk area: {cause}; mend it and export again"))?;
    let mut set = Set::default();
    set.floors.push(Piece::new("walk", floor));
    Ok(set)
}
