//! A glTF file as JSON and buffers, before anything has been checked.

use base64::Engine;
use serde_json::{Value as Json, json};

use super::broken;
use crate::content::asset::ReadFile;
use crate::content::{composed, join_path, nesting};

pub struct RawFile {
    /// An object. Any value in it may be of the wrong type, so nothing is indexed to be changed.
    pub json: Json,
    pub buffers: Vec<Vec<u8>>,
}

/// The files that a glTF file refers to.
pub struct Neighbours<'a> {
    pub read: &'a ReadFile<'a>,
    /// The file's own folder within the game.
    pub folder: String,
}

impl Neighbours<'_> {
    pub fn path_of(&self, uri: &str) -> Result<String, String> {
        join_path(&self.folder, &percent_encoding::percent_decode_str(uri).decode_utf8_lossy())
    }

    /// The bytes behind a `data:` URI or a relative path.
    pub fn fetch(&self, uri: &str) -> Result<Vec<u8>, String> {
        if let Some((_, data)) =
            uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,"))
        {
            return base64::engine::general_purpose::STANDARD.decode(data).map_err(broken);
        }
        let path = self.path_of(uri)?;
        let decomposed =
            || unicode_normalization::UnicodeNormalization::nfd(&*path).collect::<String>();
        (self.read)(&path)
            .or_else(|_| (self.read)(&composed(&path)))
            .or_else(|_| (self.read)(&decomposed()))
            .map_err(|cause| {
                let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
                format!("it needs `{name}`, but {cause}")
            })
    }
}

/// The items of a list, or none if it is no list.
pub fn items(list: &Json) -> &[Json] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The objects in the list that stands under a key.
pub fn objects_mut<'a>(
    parent: &'a mut Json,
    key: &str,
) -> impl Iterator<Item = &'a mut Json> + use<'a> {
    let list = parent.get_mut(key).and_then(Json::as_array_mut);
    list.into_iter().flatten().filter(|item| item.is_object())
}

pub fn index(value: &Json) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}

pub fn take_extension(owner: &mut Json, name: &str) -> Option<Json> {
    owner.get_mut("extensions")?.as_object_mut()?.remove(name)
}

impl RawFile {
    pub fn parse(bytes: &[u8], neighbours: &Neighbours) -> Result<Self, String> {
        let (text, mut blob) = if bytes.starts_with(b"glTF") {
            let stated =
                bytes.get(8..).and_then(|rest| Some(u32::from_le_bytes(*rest.first_chunk()?)));
            if stated.is_none_or(|length| !(20..=bytes.len()).contains(&(length as usize))) {
                return Err(broken("it is cut short"));
            }
            let gltf::Glb { json, bin, .. } = gltf::Glb::from_slice(bytes).map_err(broken)?;
            (json, bin)
        } else {
            (bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).into(), None)
        };
        nesting::check_json(&text)?;
        let json = Json::Object(serde_json::from_slice(&text).map_err(broken)?);

        let mut buffers = Vec::new();
        for buffer in items(&json["buffers"]) {
            let mut extensions = buffer["extensions"].as_object().into_iter().flatten();
            // It only stands for what a compressed view will hold, and need not exist.
            let is_fallback = extensions.any(|(_, about)| about["fallback"] == true);
            buffers.push(match buffer["uri"].as_str() {
                _ if is_fallback => Vec::new(),
                Some(uri) => neighbours.fetch(uri)?,
                None => blob.take().unwrap_or_default().into_owned(),
            });
        }
        Ok(Self { json, buffers })
    }

    /// Gives the number of the new item.
    pub fn push(&mut self, list: &str, item: Json) -> usize {
        match self.json[list].as_array_mut() {
            Some(items) => items.push(item),
            None => self.json[list] = json!([item]),
        }
        items(&self.json[list]).len() - 1
    }

    /// Gives a view of all of them.
    pub fn add_buffer(&mut self, bytes: Vec<u8>) -> Json {
        let buffer = self.push("buffers", json!({ "byteLength": bytes.len() }));
        let view = json!({ "buffer": buffer, "byteLength": bytes.len() });
        self.buffers.push(bytes);
        view
    }

    /// Gives the number of the new view.
    pub fn add_view(&mut self, bytes: Vec<u8>) -> usize {
        let view = self.add_buffer(bytes);
        self.push("bufferViews", view)
    }
}
