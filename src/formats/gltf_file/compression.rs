//! Unpacks meshopt and Draco meshes and KTX2 textures. Their decoders are large and slow, so only
//! the authors' engine has them, and `pack` ships the unpacked file.

use std::collections::BTreeSet;

use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use glam::UVec2;
use meshoptimizer_rs::{Workspace, codec};
use serde_json::{Value as Json, json};

use super::broken;
use super::raw::{Neighbours, RawFile, index, items, objects_mut, take_extension};
use crate::content::image::Image;
use crate::content::model::MAX_TRIANGLES;
use crate::formats::picture;

const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
const DRACO: &str = "KHR_draco_mesh_compression";
const BASIS: &str = "KHR_texture_basisu";
/// Of all that a file's meshes unpack to.
const MOST_BYTES: usize = 512 << 20;
const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;

/// Gives whether there was anything to unpack.
pub fn unpack(file: &mut RawFile, neighbours: &Neighbours) -> Result<bool, String> {
    let is_compression =
        |name: &Json| MESHOPT.iter().chain(&[DRACO, BASIS]).any(|known| name == known);
    let mut is_compressed = false;
    for list in ["extensionsUsed", "extensionsRequired"] {
        if let Some(names) = file.json.get_mut(list).and_then(Json::as_array_mut) {
            is_compressed |= names.iter().any(is_compression);
            names.retain(|name| !is_compression(name));
        }
    }
    if is_compressed {
        let mut room = MOST_BYTES;
        unpack_views(file, &mut room)?;
        unpack_primitives(file, &mut room)?;
        unpack_textures(file, neighbours)?;
    }
    Ok(is_compressed)
}

fn reserve(room: &mut usize, count: usize, size: usize) -> Result<(), String> {
    let left = count.checked_mul(size).and_then(|bytes| room.checked_sub(bytes));
    *room = left.ok_or_else(|| {
        format!("its meshes are too large once unpacked; the limit is {} MB", MOST_BYTES >> 20)
    })?;
    Ok(())
}

/// `view` has the keys of a buffer view.
fn bytes_of<'a>(file: &'a RawFile, view: &Json) -> Result<&'a [u8], String> {
    let bytes = || {
        let buffer = file.buffers.get(index(&view["buffer"])?)?;
        buffer.get(index(&view["byteOffset"]).unwrap_or(0)..)?.get(..index(&view["byteLength"])?)
    };
    bytes().ok_or_else(|| broken("its data is cut short"))
}

/// The bytes of the view that something names as its `bufferView`.
fn viewed<'a>(file: &'a RawFile, owner: &Json) -> Result<&'a [u8], String> {
    bytes_of(file, &file.json["bufferViews"][index(&owner["bufferView"]).unwrap_or(usize::MAX)])
}

fn unpack_views(file: &mut RawFile, room: &mut usize) -> Result<(), String> {
    for number in 0..items(&file.json["bufferViews"]).len() {
        let view = &mut file.json["bufferViews"][number];
        let Some(packed) = MESHOPT.iter().find_map(|name| take_extension(view, name)) else {
            continue;
        };
        let stride = view.get("byteStride").cloned();
        let [count, size] = ["count", "byteStride"].map(|key| index(&packed[key]).unwrap_or(0));
        reserve(room, count, size)?;
        let bytes = decode_meshopt(&packed, count, size, bytes_of(file, &packed)?)
            .map_err(|error| broken(format!("a meshopt buffer is damaged: {error}")))?;
        let mut view = file.add_buffer(bytes);
        if let Some(stride) = stride {
            view["byteStride"] = stride;
        }
        file.json["bufferViews"][number] = view;
    }
    Ok(())
}

fn decode_meshopt(
    about: &Json,
    count: usize,
    size: usize,
    packed: &[u8],
) -> Result<Vec<u8>, meshoptimizer_rs::Error> {
    let workspace = &mut Workspace::default();
    let mut bytes = match about["mode"].as_str() {
        Some("TRIANGLES") => codec::decode_index_buffer(count, size, packed, workspace),
        Some("INDICES") => codec::decode_index_sequence(count, size, packed, workspace),
        _ => codec::decode_vertex_buffer(count, size, packed, workspace),
    }?;
    match about["filter"].as_str() {
        Some("OCTAHEDRAL") => codec::decode_filter_oct(&mut bytes, count, size, workspace),
        Some("QUATERNION") => codec::decode_filter_quat(&mut bytes, count, size, workspace),
        Some("EXPONENTIAL") => codec::decode_filter_exp(&mut bytes, count, size, workspace),
        Some("COLOR") => codec::decode_filter_color(&mut bytes, count, size, workspace),
        _ => Ok(()),
    }?;
    Ok(bytes)
}

fn unpack_primitives(file: &mut RawFile, room: &mut usize) -> Result<(), String> {
    let mut meshes = json!({ "all": file.json["meshes"].take() });
    for primitive in
        objects_mut(&mut meshes, "all").flat_map(|mesh| objects_mut(mesh, "primitives"))
    {
        if let Some(packed) = take_extension(primitive, DRACO) {
            unpack_primitive(file, primitive, &packed, room)?;
        }
    }
    file.json["meshes"] = items(&meshes["all"]).into();
    Ok(())
}

/// The primitive gets accessors of its own, since it may have shared those that it had.
fn unpack_primitive(
    file: &mut RawFile,
    primitive: &mut Json,
    packed: &Json,
    room: &mut usize,
) -> Result<(), String> {
    let limits = DecodeLimits::default()
        .with_max_faces(MAX_TRIANGLES as u64)
        .with_max_points(3 * MAX_TRIANGLES as u64)
        .with_max_decoded_bytes(*room as u64);
    let mut mesh = Mesh::new();
    MeshDecoder::new()
        .decode(&mut DecoderBuffer::new(viewed(file, packed)?).with_limits(limits), &mut mesh)
        .map_err(|error| broken(format!("a Draco mesh cannot be read: {error}")))?;

    reserve(room, mesh.num_faces(), 12)?;
    let corners: Vec<u32> = mesh.faces().iter().flatten().map(|point| point.0).collect();
    let view = file.add_view(bytemuck::cast_slice(&corners).to_vec());
    let indices = json!({ "bufferView": view, "componentType": UNSIGNED_INT, "count": corners.len(), "type": "SCALAR" });
    (primitive["indices"], primitive["mode"]) = (file.push("accessors", indices).into(), 4.into());

    for (name, id) in packed["attributes"].as_object().into_iter().flatten() {
        let Some(named) = primitive["attributes"].get_mut(name) else { continue };
        let attribute = index(id).and_then(|id| mesh.attribute_by_unique_id(id as u32));
        let attribute =
            attribute.ok_or_else(|| broken(format!("a Draco mesh lacks its {name}")))?;
        let old = &file.json["accessors"][index(named).unwrap_or(usize::MAX)];
        let (kind, count) = (old["type"].clone(), mesh.num_points());
        let most: f32 = match old["componentType"].as_u64().filter(|_| old["normalized"] == true) {
            _ if attribute.data_type() == draco_core::DataType::Float32 => 1.0,
            Some(5120) => i8::MAX.into(),
            Some(5121) => u8::MAX.into(),
            Some(5122) => i16::MAX.into(),
            Some(5123) => u16::MAX.into(),
            _ => 1.0,
        };
        let width = usize::from(attribute.num_components());
        reserve(room, count, 4 * width)?;
        let values = attribute.read_f32s(count, width).into_iter();
        let view = file.add_view(values.flat_map(|value| (value / most).to_le_bytes()).collect());
        let accessor =
            json!({ "bufferView": view, "componentType": FLOAT, "count": count, "type": kind });
        *named = file.push("accessors", accessor).into();
    }
    Ok(())
}

fn unpack_textures(file: &mut RawFile, neighbours: &Neighbours) -> Result<(), String> {
    let mut sources = BTreeSet::new();
    for texture in objects_mut(&mut file.json, "textures") {
        // A PNG or JPEG that is there for older programs has lost less.
        if let Some(basis) = take_extension(texture, BASIS).filter(|_| texture["source"].is_null())
        {
            texture["source"] = basis["source"].clone();
            sources.extend(index(&basis["source"]));
        }
    }
    for source in sources {
        let image = &file.json["images"][source];
        let picture = match image["uri"].as_str() {
            Some(uri) => decode_ktx2(&neighbours.fetch(uri)?),
            None => decode_ktx2(viewed(file, image)?),
        };
        let png = picture.and_then(|picture| picture::encode_png(&picture));
        let view = file.add_view(png.map_err(|cause| format!("texture {source}: {cause}"))?);
        file.json["images"][source] = json!({ "bufferView": view, "mimeType": "image/png" });
    }
    Ok(())
}

fn decode_ktx2(bytes: &[u8]) -> Result<Image, String> {
    let unreadable = |error: basisu::Error| {
        format!("this KTX2 picture cannot be read ({error:?}); encode it again as ETC1S or UASTC")
    };
    let transcoder = basisu::Transcoder::new(bytes).map_err(unreadable)?;
    let size = UVec2::from(transcoder.base_dimensions());
    picture::check_size(size)?;
    let rgba = transcoder.transcode(0, basisu::TargetFormat::Rgba32, basisu::DecodeFlags::NONE);
    let rgba = rgba.map_err(unreadable)?;
    let is_whole = rgba.len() == 4 * size.x as usize * size.y as usize;
    is_whole.then_some(Image { size, rgba }).ok_or_else(|| broken("a KTX2 picture is cut short"))
}

/// One GLB file, with only the data that is still in use.
pub fn to_glb(mut file: RawFile) -> Result<Vec<u8>, String> {
    let mut used = BTreeSet::new();
    for owner in items(&file.json["accessors"]).iter().chain(items(&file.json["images"])) {
        let parts = [owner, &owner["sparse"]["indices"], &owner["sparse"]["values"]];
        used.extend(parts.into_iter().filter_map(|part| index(&part["bufferView"])));
    }
    let (mut data, mut views) = (vec![0; 4], items(&file.json["bufferViews"]).to_vec());
    for (number, view) in views.iter_mut().enumerate() {
        if !used.contains(&number) {
            *view = json!({ "buffer": 0, "byteLength": 4 });
            continue;
        }
        let bytes = bytes_of(&file, view)?;
        (view["buffer"], view["byteOffset"]) = (0.into(), data.len().into());
        data.extend(bytes);
        data.resize(data.len().next_multiple_of(4), 0);
    }
    file.json["bufferViews"] = views.into();
    file.json["buffers"] = json!([{ "byteLength": data.len() }]);
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let json = file.json.to_string().into_bytes().into();
    gltf::Glb { header, json, bin: Some(data.into()) }.to_vec().map_err(broken)
}
