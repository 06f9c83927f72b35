//! The download for a browser: a page, the engine, and the game's files in bundles.
//!
//! Every name but the page's holds a hash of its contents, so a cache can never mix two versions.
//! `web/files.js` reads the catalogue that is written here.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use glam::UVec2;
use serde::Serialize;
use serde_json::json;

use super::bundles;
use super::draft::{Draft, escape_markup, list};
use super::films::{self, Films};
use super::shipped::ShippedGame;
use super::template::Template;
use crate::backend::video::facts;
use crate::content::problem::{Problem, in_order};
use crate::content::{Content, menus};
use crate::formats::index::PACKED_INDEX;
use crate::formats::source::GameFiles;
use crate::platform::output::fingerprint;

const PAGE: &str = "index.html";
const ENGINE: &str = "engine/";
/// itch.io's limits: the count of files, the bytes of one, and of all.
const MOST_FILES: usize = 1000;
const LARGEST_FILE: u64 = 200_000_000;
const LARGEST_SITE: u64 = 500_000_000;
const MOST_BYTES_BEFORE_TITLE: u64 = 12_000_000;
/// The side of a texture that WebGL2 always allows.
const LARGEST_FILM: f32 = 2048.0;

#[derive(Default, Serialize)]
struct Catalogue {
    /// Each one's address and size.
    bundles: Vec<(String, u64)>,
    /// By path: its bundle, its offset and length there, and its own size. One that is shorter in
    /// its bundle is a zlib stream.
    files: BTreeMap<String, [usize; 4]>,
    films: BTreeMap<String, serde_json::Value>,
    /// The rest name bundles: those that the title needs, and those that each language adds.
    start: BTreeSet<usize>,
    languages: BTreeMap<String, BTreeSet<usize>>,
    /// What may be heard in each scene, by the language of its voices. The empty name is the whole
    /// game, and the empty language is all other sound.
    heard: BTreeMap<String, BTreeMap<String, Vec<usize>>>,
}

fn deflate(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("memory can always be written")
}

/// Gives its address and size.
fn write_data(draft: &Draft, bytes: &[u8], kind: &str) -> Result<(String, u64), Problem> {
    let address = format!("data/{}.{kind}", &fingerprint(bytes)[..16]);
    draft.write(&address, bytes).map(|()| (address, bytes.len() as u64))
}

impl Catalogue {
    fn add_bundle<'a>(
        &mut self,
        game: &ShippedGame,
        files: impl IntoIterator<Item = &'a String>,
        draft: &Draft,
    ) -> Result<usize, Problem> {
        let (number, mut bundle) = (self.bundles.len(), Vec::new());
        for file in files {
            let bytes =
                if file == PACKED_INDEX { game.files.index.clone() } else { game.read(file)? };
            let packed = deflate(&bytes);
            let stored = if packed.len() < bytes.len() / 20 * 19 { &packed } else { &bytes };
            self.files.insert(file.clone(), [number, bundle.len(), stored.len(), bytes.len()]);
            bundle.extend(stored);
        }
        self.bundles.push(write_data(draft, &bundle, "bin")?);
        Ok(number)
    }

    fn add_film(
        &mut self,
        game: &ShippedGame,
        file: &str,
        facts: &facts::VideoFacts,
        draft: &Draft,
    ) -> Result<(), Problem> {
        let shrink = (LARGEST_FILM / facts.shown_size.max_element()).min(1.0);
        let size = (facts.shown_size * shrink).round().as_uvec2().max(UVec2::ONE);
        let is_webm = facts.plugins.contains("vpx")
            && facts
                .plugins
                .iter()
                .all(|plugin| ["matroska", "vpx", "vorbis", "opus"].contains(&plugin.as_str()));
        let bytes = if is_webm && facts.is_plain && shrink == 1.0 {
            game.read(file)?
        } else {
            films::as_webm(game, file, facts, size, draft)?
        };
        let seconds = facts::length(&game.files.folder().join(file))
            .map_err(|cause| Problem::in_file(file, cause))?;
        self.files.insert(file.to_owned(), [self.bundles.len(), 0, bytes.len(), bytes.len()]);
        self.bundles.push(write_data(draft, &bytes, "webm")?);
        self.films.insert(file.to_owned(), json!({ "seconds": seconds, "width": facts.shown_size.x, "height": facts.shown_size.y }));
        Ok(())
    }

    fn size_of(&self, bundles: &BTreeSet<usize>) -> u64 {
        bundles.iter().map(|&bundle| self.bundles[bundle].1).sum()
    }
}

/// The files that have to come before the title, beside those that opening the game reads.
fn for_the_title(game: &ShippedGame) -> BTreeSet<String> {
    let theme = &game.content.theme;
    let pictures =
        theme.title_background.iter().chain(&theme.title_logo).map(|file| file.path.to_string());
    let scripts = game.files.paths.iter().filter(|file| file.ends_with(".py")).cloned();
    pictures.chain(scripts).chain([PACKED_INDEX.to_owned()]).collect()
}

/// Gives the bytes that are fetched before the title, and what a host or a player would object to.
pub fn write(
    game: &ShippedGame,
    films: &Films,
    template: &Template,
    draft: &Draft,
) -> Result<(u64, Vec<Problem>), Vec<Problem>> {
    let (mut engine, mut page) = (BTreeMap::new(), String::new());
    for file in &template.about.files {
        let bytes = template.read(file)?;
        match file.strip_prefix(ENGINE) {
            Some(name) => _ = engine.insert(name, bytes),
            None if file == PAGE => page = String::from_utf8_lossy(&bytes).into_owned(),
            None => draft.write(file, &bytes)?,
        }
    }
    let engine_folder = format!(
        "engine-{}",
        &fingerprint(&engine.values().flatten().copied().collect::<Vec<_>>())[..8]
    );
    for (name, bytes) in &engine {
        draft.write(&format!("{engine_folder}/{name}"), bytes)?;
    }
    let code = engine
        .iter()
        .filter(|(name, _)| name.ends_with(".js"))
        .fold(page.clone(), |code, (_, bytes)| code + &String::from_utf8_lossy(bytes));
    let page_texts: Vec<_> =
        menus::sources().filter(|text| code.contains(&format!("\"{text}\""))).collect();

    let (mut catalogue, mut words, mut warnings) =
        (Catalogue::default(), BTreeMap::new(), Vec::new());
    for (file, facts) in films {
        catalogue.add_film(game, file, facts, draft)?;
    }
    for (number, language) in game.content.languages.iter().enumerate() {
        let (content, mut needed) = game.in_language(language)?;
        warnings.extend(letters_without_a_font(&content));
        let translate =
            |&text: &&'static str| (text, content.locale.translations.menu(text).to_owned());
        words.insert(language, page_texts.iter().map(translate).collect::<BTreeMap<_, _>>());
        if number == 0 {
            needed.extend(for_the_title(game));
        }
        let fresh: Vec<_> =
            needed.iter().filter(|file| !catalogue.files.contains_key(*file)).collect();
        if !fresh.is_empty() {
            catalogue.add_bundle(game, fresh, draft)?;
        }
        let bundles: BTreeSet<_> = needed.iter().map(|file| catalogue.files[file][0]).collect();
        if number == 0 {
            catalogue.start = bundles;
        } else {
            catalogue.languages.insert(language.clone(), &bundles - &catalogue.start);
        }
    }
    // The page, its icon, the catalogue and the list of what was packed.
    let room = MOST_FILES.saturating_sub(template.about.files.len() + catalogue.bundles.len() + 4);
    add_the_rest(game, &mut catalogue, room, draft)?;

    let (address, size) =
        write_data(draft, &deflate(json!(catalogue).to_string().as_bytes()), "bin")?;
    let engine_sizes: BTreeMap<_, _> =
        engine.iter().map(|(name, bytes)| (name, bytes.len())).collect();
    let settings = json!({
        "id": game.content.id,
        "languages": game.content.languages,
        "words": words,
        "catalogue": [address, size],
        "engine": engine_sizes,
        "startBytes": catalogue.size_of(&catalogue.start),
    });
    let page = fill_in(&page, |name| match name {
        "engine" => engine_folder.clone(),
        "title" => escape_markup(&game.content.title),
        _ => settings.to_string().replace('<', "\\u003c"),
    });
    let icon = game.icon_file(64)?;
    draft.write(PAGE, page.as_bytes())?;
    draft.write("icon.png", &icon)?;

    let in_language =
        catalogue.languages.values().map(|bundles| catalogue.size_of(bundles)).max().unwrap_or(0);
    let own = (engine_sizes.values().sum::<usize>() + page.len() + icon.len()) as u64;
    let before_title = own + size + catalogue.size_of(&catalogue.start) + in_language;
    warnings.extend(objections(before_title, draft));
    Ok((before_title, in_order(warnings)))
}

/// A shipped game is opened without the system's fonts, as it is in a page.
fn letters_without_a_font(content: &Content) -> impl Iterator<Item = Problem> {
    let missing = &content.locale.coverage.missing;
    let names_one = |warning: &&Problem| {
        missing.iter().any(|letter| warning.message.contains(&format!("`{letter}`")))
    };
    let reword = |warning: &Problem| Problem {
        message: format!("a browser lends a game no fonts, so there {}", warning.message),
        ..warning.clone()
    };
    content.warnings.iter().filter(names_one).map(reword)
}

fn add_the_rest(
    game: &ShippedGame,
    catalogue: &mut Catalogue,
    room: usize,
    draft: &Draft,
) -> Result<(), Problem> {
    let size_of = |file: &String| {
        (file.clone(), game.files.folder().join(file).metadata().map_or(0, |about| about.len()))
    };
    let rest = game
        .files
        .paths
        .iter()
        .filter(|file| !catalogue.files.contains_key(*file))
        .map(size_of)
        .collect();
    let heard = bundles::heard_in_scenes(game);
    for bundle in bundles::plan(&rest, &heard, room)? {
        catalogue.add_bundle(game, &bundle, draft)?;
    }
    for (scene, sounds) in heard {
        let by_language = catalogue.heard.entry(scene.unwrap_or_default()).or_default();
        for (file, &[bundle, ..]) in
            sounds.iter().filter_map(|file| catalogue.files.get_key_value(file))
        {
            let bundles = by_language
                .entry(bundles::voice_language(file).unwrap_or_default().to_owned())
                .or_default();
            if !bundles.contains(&bundle) {
                bundles.push(bundle);
            }
        }
    }
    Ok(())
}

/// Replaces each `{{name}}`. What is put in is not looked at again.
fn fill_in(page: &str, value: impl Fn(&str) -> String) -> String {
    let (mut filled, mut rest) = (String::new(), page);
    while let Some((before, after)) = rest.split_once("{{")
        && let Some((name, after)) = after.split_once("}}")
    {
        filled += before;
        filled += &value(name);
        rest = after;
    }
    filled + rest
}

fn objections(before_title: u64, draft: &Draft) -> Vec<Problem> {
    let files = list(&draft.folder()).unwrap_or_default();
    let sizes: Vec<_> = files
        .iter()
        .filter_map(|file| Some(draft.folder().join(file).metadata().ok()?.len()))
        .collect();
    let limits = [
        (
            before_title,
            MOST_BYTES_BEFORE_TITLE,
            "what comes before the title",
            "players may not wait; use smaller fonts or a smaller title picture",
        ),
        (
            sizes.iter().copied().max().unwrap_or(0),
            LARGEST_FILE,
            "its largest file",
            "itch.io will refuse it; split the longest film",
        ),
        (
            sizes.iter().sum(),
            LARGEST_SITE,
            "the whole",
            "itch.io will refuse it; pack a shorter edition for the web",
        ),
    ];
    let objection = |(size, limit, what, outcome): (u64, u64, &str, &str)| {
        let message = format!(
            "on the web, {what} is {:.1} MB, and past {} MB {outcome}",
            size as f64 / 1e6,
            limit / 1_000_000
        );
        (size > limit).then(|| Problem::new(message))
    };
    limits.into_iter().filter_map(objection).collect()
}
