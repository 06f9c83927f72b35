//! Files that hold one shape and nothing else: OBJ and OGRE.

use super::mesh::IndexedMesh;
use super::source::{decode_text, kind_of};
use super::{obj, ogre};
use crate::content::asset::ReadFile;

/// None for a file of another kind.
pub fn read(read: &ReadFile, path: &str) -> Option<Result<IndexedMesh, String>> {
    let text = || read(path).and_then(decode_text);
    Some(match kind_of(path).as_str() {
        "obj" => text().and_then(|text| obj::parse(&text)),
        "mesh" => read(path).and_then(|bytes| ogre::parse_binary(&bytes)),
        "xml" => text().and_then(|text| ogre::parse_xml(&text)),
        _ => return None,
    })
}
