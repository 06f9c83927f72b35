//! Turns a game's bytes into checked content, reporting every problem in one run. It opens no file:
//! the bytes come from a `GameFiles`, and the large files are known through the `Index`.

mod achievements;
mod bake;
mod bare_mesh;
pub mod boundary;
pub mod captions;
mod cast;
pub mod catalogue;
mod character;
mod clips;
mod color_profile;
mod cutscene;
mod depth;
mod document;
mod field;
mod fonts;
mod game;
mod gltf_file;
pub mod hotspots;
pub mod index;
mod layer;
mod look;
mod materials;
pub mod mesh;
pub mod model;
mod morphs;
pub mod nomenclature;
mod notebook;
pub mod obj;
pub mod ogre;
mod painted_light;
mod painting;
mod particles;
pub mod picture;
pub mod po;
mod prop_model;
mod props;
mod rhubarb;
mod scene;
mod scene_sound;
#[cfg(feature = "tools")]
pub mod schemas;
mod set;
mod shot;
pub mod sound;
pub mod source;
pub mod source_text;
mod styles;
mod table;
mod theme;
mod timeline;
mod voice;

use std::sync::Arc;

pub use self::document::Findings;
use self::document::Reader;
#[cfg(feature = "tools")]
pub use self::gltf_file::{ignoring as ignoring_extension, unpacked as unpacked_gltf};
use self::index::Index;
use self::source::GameFiles;
use crate::content::Content;
use crate::content::language::LanguageSettings;
use crate::content::problem::Problem;

#[derive(Clone, Default)]
pub struct LoadOptions {
    pub reading: LanguageSettings,
    /// Makes sure that every picture can be decoded, so that a broken one is found before it is
    /// needed.
    pub checks_pictures: bool,
}

pub fn game(files: &Arc<dyn GameFiles>, options: &LoadOptions) -> Result<Content, Vec<Problem>> {
    let (content, findings) = survey(files, options);
    sound_content(content, findings)
}

/// Gives as much of the content as could be read, whatever is wrong with it.
pub fn survey(files: &Arc<dyn GameFiles>, options: &LoadOptions) -> (Option<Content>, Findings) {
    // Asked first, since the folder may be a whole disk.
    if files.read("game.toml").is_err_and(|cause| cause == source::MISSING) {
        let message = "this is no game: it has no game.toml; name a game's folder";
        let problems = Problem::in_file(files.folder().display(), message).into();
        return (None, Findings { problems, ..Findings::default() });
    }
    let reader = Reader::new(&Arc::new(Index::open(files)), files.list(), options.checks_pictures);
    let content = game::read(&reader, options.reading.text.as_ref());
    let content = content.map(|content| add_locale(&reader, content, &options.reading));
    reader.index.keep();
    (content, reader.finish())
}

fn sound_content(
    content: Option<Content>,
    Findings { problems, warnings, .. }: Findings,
) -> Result<Content, Vec<Problem>> {
    content
        .filter(|_| problems.is_empty())
        .map(|content| Content { warnings, ..content })
        .ok_or(problems)
}

/// The same game in other languages, or at another pace.
pub fn in_language(
    files: &Arc<dyn GameFiles>,
    content: &Content,
    reading: &LanguageSettings,
) -> Result<Content, Vec<Problem>> {
    let (content, findings) = survey_language(files, content, reading);
    sound_content(Some(content), findings)
}

pub fn survey_language(
    files: &Arc<dyn GameFiles>,
    content: &Content,
    reading: &LanguageSettings,
) -> (Content, Findings) {
    let reader = Reader::new(&Arc::new(Index::open(files)), content.files.clone(), false);
    let content = add_locale(&reader, content.clone(), reading);
    reader.index.keep();
    (content, reader.finish())
}

/// The index that a packed game carries. It serves each of the game's languages.
#[cfg(feature = "tools")]
pub fn packed_index(files: &Arc<dyn GameFiles>) -> Vec<u8> {
    let index = Arc::new(Index::open(files));
    let reader = Reader::new(&index, files.list(), false);
    if let Some(content) = game::read(&reader, None) {
        add_locale(&reader, content.clone(), &LanguageSettings::default());
        for language in content.voice_languages() {
            voice::read(&reader, language);
        }
    }
    index.packed()
}

/// What a new scene must keep to: the size of the game's picture, and its nomenclature.
#[cfg(feature = "tools")]
pub fn scene_rules(
    files: &Arc<dyn GameFiles>,
) -> Result<(glam::UVec2, nomenclature::FileNaming), Vec<Problem>> {
    let reader = Reader::new(&Arc::new(Index::open(files)), Default::default(), false);
    let document = reader.parse(&["game.toml"]);
    let rules = document.map(|document| {
        game::scene_rules(&game::GameTable::of(field::Field::root(&reader, &document)))
    });
    let problems = reader.finish().problems;
    rules.filter(|_| problems.is_empty()).ok_or(problems)
}

/// The buffers and pictures that a model or set keeps in other files.
#[cfg(feature = "tools")]
pub fn gltf_references(files: &Arc<dyn GameFiles>, file: &str) -> Vec<String> {
    let read = |path: &str| files.read(path);
    gltf_file::GltfFile::open(&read, file).map(|file| file.references).unwrap_or_default()
}

/// Reads a glTF file from memory, as a model and as a set.
#[cfg(any(all(test, feature = "tools"), feature = "fuzz"))]
pub fn read_gltf_bytes(bytes: &[u8]) {
    let read = |path: &str| {
        if path == "a.gltf" { Ok(bytes.to_vec()) } else { Err(source::MISSING.to_owned()) }
    };
    if let Ok(file) = gltf_file::GltfFile::open(&read, "a.gltf") {
        set::of_file(&file).ok();
        if let Ok(mut model) = model::of_file(&file, None) {
            model.bounds((!model.clips.is_empty()).then_some(0), &[true; 64]);
            model.shade_itself(None, &vec![true; model.parts.len()]);
            model.simplify();
        }
    }
}

/// Fills in all that depends on the language. Each part may use those before it.
fn add_locale(reader: &Reader, mut content: Content, reading: &LanguageSettings) -> Content {
    let text = reading.text.as_ref().unwrap_or(&content.languages[0]).clone();
    let voiced = content.voice_languages();
    let voice = reading.voice.iter().chain([&text]).find(|code| voiced.contains(&code.as_str()));
    let voice = voice.unwrap_or(&content.languages[0]).clone();

    let locale = &mut content.locale;
    locale.voices = voice::read(reader, &voice);
    locale.translations = Arc::new(catalogue::read(reader, &text));
    locale.voice_rule = match &voice {
        voice if *voice == content.languages[0] => Default::default(),
        voice if *voice == text => locale.translations.rule.clone(),
        voice => catalogue::read(reader, voice).rule,
    };
    locale.captions = captions::read(reader, &locale.translations);
    locale.coverage = fonts::cover(reader, &content.theme.fonts, &text, &content.languages);
    locale.reading = LanguageSettings { text: Some(text), voice: Some(voice), pace: reading.pace };
    let notebook = Arc::new(notebook::read(reader, &content));
    content.locale.cutscene_kinds = cutscene::read_kinds(reader);
    content.locale.cutscenes = cutscene::read_all(reader, &content, &notebook);
    content.locale.notebook = Some(notebook);
    content
}
