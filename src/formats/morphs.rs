//! A glTF mesh's morph targets.

use glam::Vec3;

use super::gltf_file::GltfFile;
use crate::content::composed;
use crate::content::model::Morph;

/// The names that Blender and most other exporters give morph targets; one with none is called by
/// its number.
pub fn names(mesh: &gltf::Mesh) -> Vec<String> {
    let extras: serde_json::Value = mesh
        .extras()
        .as_ref()
        .and_then(|raw| serde_json::from_str(raw.get()).ok())
        .unwrap_or_default();
    let count =
        mesh.primitives().map(|primitive| primitive.morph_targets().len()).max().unwrap_or(0);
    (0..count)
        .map(|index| {
            extras["targetNames"][index].as_str().map_or_else(|| index.to_string(), composed)
        })
        .collect()
}

/// Whether a target opens the mouth: it has the name that the author gave, or with none a usual
/// one.
pub fn is_mouth(target: &str, named: Option<&str>) -> bool {
    let is_usual = || {
        ["mouthopen", "jawopen", "mouth"]
            .contains(&target.to_lowercase().replace(['_', ' ', '.', '-'], "").as_str())
    };
    named.map_or_else(is_usual, |name| name == target)
}

/// `first` is the place of the mesh's first target among the model's weights.
pub fn read(
    file: &GltfFile,
    primitive: &gltf::Primitive,
    first: usize,
    vertices: usize,
) -> Result<Vec<Morph>, String> {
    let mut morphs = Vec::new();
    for (weight, target) in (first..).zip(primitive.morph_targets()) {
        let [positions, normals] = [target.positions(), target.normals()].map(|accessor| {
            let moves = accessor.map(|accessor| file.floats::<3>(&accessor)).transpose()?;
            let moves = moves.into_iter().flatten().map(Vec3::from);
            Ok::<_, String>(moves.chain(std::iter::repeat(Vec3::ZERO)))
        });
        let mut moves = Vec::new();
        for (index, (position, normal)) in (0..vertices as u32).zip(positions?.zip(normals?)) {
            if (position + normal).is_finite() && (position, normal) != (Vec3::ZERO, Vec3::ZERO) {
                moves.push((index, position, normal));
            }
        }
        morphs.push(Morph { weight, moves });
    }
    Ok(morphs)
}
