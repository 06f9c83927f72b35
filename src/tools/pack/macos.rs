//! The files that make a folder an application on macOS.

use super::draft::{Draft, escape_markup};
use super::shipped::ShippedGame;
use crate::content::problem::Problem;

/// The kinds of picture in an ICNS file that are PNG files, and their sides.
const ICONS: [(&[u8; 4], u32); 3] = [(b"ic07", 128), (b"ic08", 256), (b"ic09", 512)];

pub fn describe_bundle(game: &ShippedGame, draft: &Draft) -> Result<(), Problem> {
    let (content, version) = (&game.content, game.content.version.to_string());
    let contents = format!("{}.app/Contents", content.id);
    let mut pictures = Vec::new();
    for (kind, side) in ICONS {
        pictures.extend(chunk(kind, &game.icon_file(side)?));
    }
    draft.write(&format!("{contents}/Resources/icon.icns"), &chunk(b"icns", &pictures))?;

    let identifier = format!("footlight.{}", content.id.replace('_', "-"));
    let texts: [(&str, &str); 10] = [
        ("CFBundleDisplayName", &content.title),
        ("CFBundleExecutable", &content.id),
        ("CFBundleIconFile", "icon"),
        ("CFBundleIdentifier", &identifier),
        ("CFBundleName", &content.title),
        ("CFBundlePackageType", "APPL"),
        ("CFBundleShortVersionString", &version),
        ("CFBundleVersion", &version),
        ("LSApplicationCategoryType", "public.app-category.adventure-games"),
        ("LSMinimumSystemVersion", "11.0"),
    ];
    let mut list = String::from(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<plist version=\"1.0\">\n<dict>\n",
    );
    for (key, text) in texts {
        list += &format!("  <key>{key}</key><string>{}</string>\n", escape_markup(text));
    }
    list += "  <key>NSHighResolutionCapable</key><true/>\n</dict>\n</plist>\n";
    draft.write(&format!("{contents}/Info.plist"), list.as_bytes())
}

/// Its length counts its own heading.
fn chunk(kind: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [kind, &(body.len() as u32 + 8).to_be_bytes(), body].concat()
}
