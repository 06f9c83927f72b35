//! OGRE's meshes: the binary `.mesh` of versions 1.30 to 1.100, and `.mesh.xml`. Only their shape
//! is read.

use glam::Vec3;

use super::mesh::{IndexedMesh, Topology, too_many_triangles};
use crate::content::model::MAX_TRIANGLES;
use crate::content::nesting::MAX_NESTING;

/// In the order of their numbers in a binary file, from 1.
const OPERATIONS: [(&str, Topology); 6] = [
    ("point_list", Topology::Points),
    ("line_list", Topology::Lines),
    ("line_strip", Topology::LineStrip),
    ("triangle_list", Topology::Triangles),
    ("triangle_strip", Topology::TriangleStrip),
    ("triangle_fan", Topology::TriangleFan),
];

struct Submesh {
    /// None uses the mesh's shared ones.
    positions: Option<Vec<Vec3>>,
    indices: Vec<u32>,
    topology: Topology,
}

fn broken(cause: impl std::fmt::Display) -> String {
    format!("this is not a valid OGRE mesh ({cause}); export it again")
}

fn assemble(shared: Vec<Vec3>, submeshes: Vec<Submesh>) -> Result<IndexedMesh, String> {
    let (shared_count, mut whole) =
        (shared.len(), IndexedMesh { positions: shared, ..IndexedMesh::default() });
    for Submesh { positions, indices, topology } in submeshes {
        let (first, count) = positions
            .as_ref()
            .map_or((0, shared_count), |own| (whole.positions.len() as u32, own.len()));
        if indices.iter().any(|&index| index as usize >= count) {
            return Err(broken("a face names a vertex that is not there"));
        }
        let indices = if indices.is_empty() && positions.is_some() {
            (0..count as u32).collect()
        } else {
            indices
        };
        whole.positions.extend(positions.into_iter().flatten());
        whole.add(&indices.iter().map(|index| index + first).collect::<Vec<_>>(), topology);
        if whole.triangles.len() > MAX_TRIANGLES {
            return Err(too_many_triangles(whole.triangles.len()));
        }
    }
    if whole.positions.iter().all(|position| position.is_finite()) {
        Ok(whole)
    } else {
        Err(broken("a vertex is not a number"))
    }
}

struct Bytes<'a> {
    rest: &'a [u8],
    is_big_endian: bool,
}

impl<'a> Bytes<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], String> {
        self.rest.split_off(..count).ok_or_else(|| broken("it is cut short"))
    }

    fn number(&mut self, width: usize) -> Result<usize, String> {
        let (bytes, add) =
            (self.take(width)?.iter(), |sum: usize, byte: &u8| sum << 8 | usize::from(*byte));
        Ok(if self.is_big_endian { bytes.fold(0, add) } else { bytes.rev().fold(0, add) })
    }

    fn line(&mut self) -> Result<&'a [u8], String> {
        self.take(
            self.rest.iter().position(|&byte| byte == b'\n').map_or(usize::MAX, |end| end + 1),
        )
    }
}

/// Chunks are read in sequence by their ids, since old files give wrong lengths for those that hold
/// others.
pub fn parse_binary(bytes: &[u8]) -> Result<IndexedMesh, String> {
    let mut file = Bytes { rest: bytes, is_big_endian: bytes.starts_with(&[0x10, 0]) };
    let version = if file.number(2)? == 0x1000 {
        file.line()?.strip_prefix(b"[MeshSerializer_v1.")
    } else {
        None
    };
    let version = String::from_utf8_lossy(version.ok_or_else(|| broken("it has no header"))?);
    let version = version.trim_end_matches([']', '\n']);
    if !["30", "40", "41", "8", "100"].contains(&version) {
        return Err(format!(
            "this is an OGRE mesh of version 1.{version:.8}, and 1.30 to 1.100 are read; upgrade it with OgreMeshUpgrader"
        ));
    }
    let (mut shared, mut submeshes) = (Vec::new(), Vec::<Submesh>::new());
    // Of the geometry being read: its vertices, where its positions are, and the source and stride
    // of its buffer.
    let (mut count, mut place, mut buffer) = (0, None, (0, 0));
    while !file.rest.is_empty() {
        let (id, length) = (file.number(2)?, file.number(4)?);
        match id {
            0x3000 => drop(file.take(1)?),
            0x4000 => {
                let (_material, is_shared, count) =
                    (file.line()?, file.number(1)? != 0, file.number(4)?);
                if count > 3 * MAX_TRIANGLES {
                    return Err(too_many_triangles(count / 3));
                }
                let width = if file.number(1)? != 0 { 4 } else { 2 };
                let indices = (0..count)
                    .map(|_| file.number(width).map(|index| index as u32))
                    .collect::<Result<_, _>>()?;
                submeshes.push(Submesh {
                    positions: (!is_shared).then(Vec::new),
                    indices,
                    topology: Topology::Triangles,
                });
            }
            0x4010 => {
                let operation =
                    OPERATIONS.get(file.number(2)?.wrapping_sub(1)).zip(submeshes.last_mut());
                let ((_, topology), submesh) =
                    operation.ok_or_else(|| broken("a submesh is of an unknown kind"))?;
                submesh.topology = *topology;
            }
            0x5000 => (count, place) = (file.number(4)?, None),
            0x5100 => {}
            0x5110 => {
                let (source, kind, meaning, offset, _) = (
                    file.number(2)?,
                    file.number(2)?,
                    file.number(2)?,
                    file.number(2)?,
                    file.number(2)?,
                );
                if meaning == 1 {
                    place = Some(
                        [2, 3]
                            .contains(&kind)
                            .then_some((source, offset))
                            .ok_or_else(|| broken("its positions are packed"))?,
                    );
                }
            }
            0x5200 => buffer = (file.number(2)?, file.number(2)?),
            0x5210 => {
                let data = file.take(count.saturating_mul(buffer.1))?;
                let Some((_, offset)) =
                    place.filter(|(source, _)| *source == buffer.0 && buffer.1 > 0)
                else {
                    continue;
                };
                let position = |vertex: &[u8]| {
                    let mut vertex =
                        Bytes { rest: vertex.get(offset..).unwrap_or_default(), ..file };
                    let mut next = || vertex.number(4).map(|bits| f32::from_bits(bits as u32));
                    Ok::<_, String>(Vec3::new(next()?, next()?, next()?))
                };
                *submeshes
                    .last_mut()
                    .and_then(|submesh| submesh.positions.as_mut())
                    .unwrap_or(&mut shared) =
                    data.chunks(buffer.1).map(position).collect::<Result<_, _>>()?;
            }
            // Skeletons, levels of detail, bounds and all else come after the shape.
            0x6000.. => break,
            _ => drop(file.take(length.wrapping_sub(6))?),
        }
    }
    assemble(shared, submeshes)
}

/// The parser goes one call deeper for each level, so depth is measured first.
fn is_too_deep(mut rest: &str) -> bool {
    let mut depth = 0usize;
    while let Some((_, tag)) = rest.split_once('<').filter(|_| depth <= MAX_NESTING) {
        let mut quote = None;
        let is_end = |letter: char| {
            quote = if "\"'".contains(letter) && quote.is_none_or(|open| open == letter) {
                quote.xor(Some(letter))
            } else {
                quote
            };
            letter == '>' && quote.is_none()
        };
        let unread = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")]
            .into_iter()
            .find(|(start, _)| tag.starts_with(start));
        let Some(end) = unread.map_or_else(|| tag.find(is_end), |(_, end)| tag.find(end)) else {
            break;
        };
        depth = if tag.starts_with('/') {
            depth.saturating_sub(1)
        } else {
            depth + usize::from(unread.is_none() && !tag[..end].ends_with('/'))
        };
        rest = &tag[end..];
    }
    depth > MAX_NESTING
}

pub fn parse_xml(text: &str) -> Result<IndexedMesh, String> {
    use roxmltree::Node;
    if is_too_deep(text) {
        return Err(format!("elements nest too deeply in this file; the limit is {MAX_NESTING}"));
    }
    let document = roxmltree::Document::parse(text).map_err(broken)?;
    fn named<'a, 'i>(node: Node<'a, 'i>, name: &'static str) -> impl Iterator<Item = Node<'a, 'i>> {
        node.descendants().filter(move |inner| inner.has_tag_name(name))
    }
    fn number<T: std::str::FromStr>(node: Node, key: &str) -> Result<T, String> {
        let line = || node.document().text_pos_at(node.range().start).row;
        node.attribute(key)
            .and_then(|text| text.trim().parse().ok())
            .ok_or_else(|| format!("line {}: `{key}` must be a number", line()))
    }
    let positions = |geometry: Node| {
        named(geometry, "position")
            .map(|at| Ok(Vec3::new(number(at, "x")?, number(at, "y")?, number(at, "z")?)))
            .collect::<Result<Vec<_>, String>>()
    };
    let submesh = |node: Node| {
        let operation = node.attribute("operationtype").unwrap_or("triangle_list");
        let (_, topology) = OPERATIONS
            .iter()
            .find(|(name, _)| *name == operation)
            .ok_or_else(|| broken("a submesh is of an unknown kind"))?;
        let corners = named(node, "face").flat_map(|face| {
            ["v1", "v2", "v3"]
                .into_iter()
                .filter(move |key| face.has_attribute(*key))
                .map(move |key| number(face, key))
        });
        let own = named(node, "geometry")
            .next()
            .filter(|_| node.attribute("usesharedvertices") != Some("true"));
        Ok(Submesh {
            positions: own.map(positions).transpose()?,
            indices: corners.collect::<Result<_, _>>()?,
            topology: *topology,
        })
    };
    let shared = named(document.root(), "sharedgeometry").next().map(positions).transpose()?;
    let submeshes = named(document.root(), "submeshes")
        .take(1)
        .flat_map(|list| list.children())
        .filter(|node| node.has_tag_name("submesh"));
    assemble(shared.unwrap_or_default(), submeshes.map(submesh).collect::<Result<_, String>>()?)
}
