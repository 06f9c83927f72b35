//! Gives a Windows executable its game's icon, name and version.

use editpe::constants::{CODE_PAGE_ID_EN_US, LANGUAGE_ID_EN_US};
use editpe::types::{FixedFileInfo, VersionU16, VersionU32};
use editpe::{Image, VersionInfo, VersionStringTable};

use super::shipped::ShippedGame;
use crate::content::problem::Problem;

const ICON_SIDES: [u32; 6] = [256, 64, 48, 32, 24, 16];
/// It asks for no rights, whatever the game is called, and has narrow paths be UTF-8.
const MANIFEST: &str = r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<assembly xmlns="urn:schemas-microsoft-com:asm.v1" manifestVersion="1.0">
  <trustInfo xmlns="urn:schemas-microsoft-com:asm.v3">
    <security><requestedPrivileges><requestedExecutionLevel level="asInvoker"/></requestedPrivileges></security>
  </trustInfo>
  <compatibility xmlns="urn:schemas-microsoft-com:compatibility.v1">
    <application><supportedOS Id="{8e0f7a12-bfb3-4fe8-b9a5-48fd50a15a9a}"/></application>
  </compatibility>
  <application xmlns="urn:schemas-microsoft-com:asm.v3">
    <windowsSettings>
      <activeCodePage xmlns="http://schemas.microsoft.com/SMI/2019/WindowsSettings">UTF-8</activeCodePage>
      <longPathAware xmlns="http://schemas.microsoft.com/SMI/2016/WindowsSettings">true</longPathAware>
    </windowsSettings>
  </application>
</assembly>
"#;

pub fn label(executable: Vec<u8>, game: &ShippedGame) -> Result<Vec<u8>, Problem> {
    let failed = |error: &dyn std::fmt::Debug| {
        Problem::new(format!(
            "the executable for Windows could not be given its icon and version: {error:?}"
        ))
    };
    let mut image = Image::parse(executable).map_err(|error| failed(&error))?;
    let mut resources = image.resource_directory().cloned().unwrap_or_default();
    resources.set_main_icon(icon(game)?).map_err(|error| failed(&error))?;
    resources.set_version_info(&version(game)).map_err(|error| failed(&error))?;
    resources.set_manifest(MANIFEST).map_err(|error| failed(&error))?;
    image.set_resource_directory(resources).map_err(|error| failed(&error))?;
    Ok(image.data().to_vec())
}

/// An ICO file: a count, 16 bytes about each picture, and the pictures as PNG files.
fn icon(game: &ShippedGame) -> Result<Vec<u8>, Problem> {
    let (mut heading, mut pictures) = (vec![0, 0, 1, 0, ICON_SIDES.len() as u8, 0], Vec::new());
    for side in ICON_SIDES {
        let (file, offset) = (game.icon_file(side)?, 6 + 16 * ICON_SIDES.len() + pictures.len());
        // A side of 256 is written as 0. One plane, and 32 bits.
        heading.extend([side as u8, side as u8, 0, 0, 1, 0, 32, 0]);
        heading.extend(
            [file.len(), offset].into_iter().flat_map(|number| (number as u32).to_le_bytes()),
        );
        pictures.extend(file);
    }
    Ok([heading, pictures].concat())
}

fn version(game: &ShippedGame) -> VersionInfo {
    let (content, shown) = (&game.content, game.content.version.to_string());
    // Windows has four numbers of 16 bits, and a game's version is the first.
    let number = VersionU32 {
        major: u32::from(u16::try_from(content.version).unwrap_or(u16::MAX)) << 16,
        minor: 0,
    };
    let texts = [
        ("FileDescription", content.title.clone()),
        ("FileVersion", shown.clone()),
        ("InternalName", content.id.clone()),
        ("OriginalFilename", format!("{}.exe", content.id)),
        ("ProductName", content.title.clone()),
        ("ProductVersion", shown),
    ];
    VersionInfo {
        info: FixedFileInfo {
            file_version: number,
            product_version: number,
            ..FixedFileInfo::default()
        },
        strings: vec![VersionStringTable {
            key: format!("{LANGUAGE_ID_EN_US:04x}{CODE_PAGE_ID_EN_US:04x}"),
            strings: texts.into_iter().map(|(name, text)| (name.to_owned(), text)).collect(),
        }],
        vars: vec![VersionU16 { major: LANGUAGE_ID_EN_US, minor: CODE_PAGE_ID_EN_US }],
    }
}
