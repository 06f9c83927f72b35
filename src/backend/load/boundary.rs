//! A walk area from a file of its own: glTF or OBJ.

use std::path::Path;
use std::sync::Arc;

use glam::Vec3;

use super::files;
use super::gltf_file::GltfFile;
use super::set::{self, Mesh};
use crate::content::set::{Piece, Set};
use crate::geometry::floor::Floor;

/// A set that holds the floors and blocks alone. In a glTF file with no mesh called `walk`, every mesh is floor.
pub fn read(path: &Path, root: &Path) -> Result<Set, String> {
    let mut mesh = Mesh::default();
    match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
        Some("obj") => mesh = parse_obj(&files::text(path)?)?,
        Some("glb" | "gltf") => {
            let set = set::read(path, root)?;
            if !set.floors.is_empty() {
                return Ok(set);
            }
            let file = GltfFile::open(path, root)?;
            file.nodes()?.iter().try_for_each(|placed| mesh.add_node(&file, placed))?;
        }
        _ => return Err("a boundary must be a .glb, .gltf or .obj file; export it as one".into()),
    }
    let floor = Floor::new(&mesh.triangles, &mesh.lines)
        .map_err(|cause| format!("this is no walk area: {cause}; mend it and export again"))?;
    let mut set = Set::default();
    set.floors.push(Piece { prop: "walk".into(), shape: Arc::new(floor) });
    Ok(set)
}

/// Reads vertices, faces and lines; the rest of the format says nothing about shape.
fn parse_obj(text: &str) -> Result<Mesh, String> {
    let (mut vertices, mut mesh) = (Vec::<Vec3>::new(), Mesh::default());
    for (index, line) in text.lines().enumerate() {
        let bad = |what: &str| format!("line {}: {what}", index + 1);
        let mut words = line.split('#').next().unwrap_or_default().split_whitespace();
        match words.next() {
            Some("v") => {
                let numbers: Vec<f32> = words.take(3).map_while(|word| word.parse().ok()).collect();
                vertices.push(
                    <[f32; 3]>::try_from(numbers)
                        .map_err(|_| bad("a vertex needs three numbers, such as `v 1.5 0 -2`"))?
                        .into(),
                );
            }
            Some(kind @ ("f" | "l")) => {
                let corner = |word: &str| {
                    let number: isize = word.split('/').next()?.parse().ok()?;
                    let from = if number < 0 { vertices.len() } else { usize::MAX };
                    vertices.get(from.wrapping_add_signed(number)).copied()
                };
                let corners: Vec<Vec3> = words
                    .map(corner)
                    .collect::<Option<_>>()
                    .ok_or_else(|| bad("this names a vertex that no earlier line gives"))?;
                if kind == "l" {
                    mesh.lines.extend(corners.windows(2).map(|pair| [pair[0], pair[1]]));
                } else {
                    mesh.triangles.extend(triangulate(&corners));
                }
            }
            _ => {}
        }
    }
    Ok(mesh)
}

/// A face may be concave, so it is filled as an outline. One that covers no ground is a wall, and a fan will do.
fn triangulate(corners: &[Vec3]) -> Vec<[Vec3; 3]> {
    let edges: Vec<_> = (0..corners.len()).map(|i| [corners[i], corners[(i + 1) % corners.len()]]).collect();
    let filled = (corners.len() > 3).then(|| Floor::new(&[], &edges).ok()).flatten();
    filled.map_or_else(
        || corners.windows(2).skip(1).map(|pair| [corners[0], pair[0], pair[1]]).collect(),
        |floor| floor.triangles,
    )
}
