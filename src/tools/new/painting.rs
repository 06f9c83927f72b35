//! The files of a scene that is made from a painting.

use std::collections::BTreeMap;
use std::path::Path;

use glam::{UVec2, Vec2};

use crate::content::image::Image;
use crate::formats::picture;
use crate::platform::files;

const SCENE: &str = include_str!("../../../starter/painted_scene.toml");
const SCRIPT: &str = include_str!("../../../starter/painted_script.py");

/// By their names in the scene's folder. `screen` is the game's size.
pub fn files(painting: &Path, screen: UVec2) -> Result<BTreeMap<String, Vec<u8>>, String> {
    let bytes = files::bytes(painting)?;
    let size = picture::decode(&bytes)?.size;
    let kind = image::guess_format(&bytes).map_err(|error| error.to_string())?.extensions_str()[0];
    let name = format!("painting.{kind}");

    let plate = size.as_vec2() * (screen.as_vec2() / size.as_vec2()).max_element();
    let mut scene = SCENE.replace("PICTURE", &name);
    for (word, pixels) in [
        ("HORIZON", 0.4 * plate.y),
        ("FOOT", 0.85 * plate.y),
        ("HEIGHT", 0.38 * plate.y),
        ("MIDDLE", 0.5 * plate.x),
    ] {
        scene = scene.replace(word, &pixels.round().to_string());
    }
    let mask = |is_white: fn(Vec2) -> bool| {
        let level = |at: UVec2| if is_white(at.as_vec2() / size.as_vec2()) { 255 } else { 0 };
        picture::encode(
            &Image::from_fn(size, |at| [level(at), level(at), level(at), 255]),
            image::ImageFormat::Png,
        )
    };
    let floor = mask(|at| at.y > 0.68 && (at.x - 0.5).abs() < 0.6 * at.y - 0.05)?;
    let own = [
        ("scene.toml", scene.into_bytes()),
        ("script.py", SCRIPT.into()),
        ("floor.png", floor),
        ("hotspots.png", mask(|_| false)?),
        (&name, bytes),
    ];
    Ok(own.into_iter().map(|(file, bytes)| (file.to_owned(), bytes)).collect())
}
