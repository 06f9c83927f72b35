//! A game as its downloads will have it: only the files that ship, and their index.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use glam::UVec2;

use crate::content::Content;
use crate::content::image::Image;
use crate::content::problem::{Problem, as_lines};
use crate::formats::index::PACKED_STAMP;
use crate::formats::source::{GameFiles, MISSING, kind_of};
use crate::formats::{self, LoadOptions};
use crate::platform::files;
use crate::runtime::{self, icon};
use crate::tools::survey::Survey;

pub struct ShippedGame {
    pub files: Arc<ShippedFiles>,
    pub content: Content,
    pub survey: Survey,
    pub icon: Image,
}

pub struct ShippedFiles {
    folder: Arc<dyn GameFiles>,
    pub paths: BTreeSet<String>,
    /// The models and sets that do not ship as they are, since a template could not read them.
    unpacked: Arc<BTreeMap<String, Vec<u8>>>,
    pub index: Vec<u8>,
    reads: Mutex<BTreeSet<String>>,
}

impl ShippedGame {
    /// Opens it as a player will, which shows whether anything that it needs is left out.
    pub fn open(
        game: &Path,
        paths: BTreeSet<String>,
        survey: Survey,
    ) -> Result<Self, Vec<Problem>> {
        let folder = files::folder_afresh(game);
        let mut unpacked = BTreeMap::new();
        for file in paths.iter().filter(|file| ["glb", "gltf"].contains(&kind_of(file).as_str())) {
            // One that cannot be read is reported as the game opens, if the game needs it.
            if let Ok(Some(bytes)) = formats::unpacked_gltf(&|path| folder.read(path), file) {
                unpacked.insert(file.clone(), bytes);
            }
        }
        let unpacked = Arc::new(unpacked);
        let with_index = |index| {
            Arc::new(ShippedFiles {
                folder: folder.clone(),
                unpacked: unpacked.clone(),
                paths: paths.clone(),
                index,
                reads: Mutex::default(),
            })
        };
        let files = with_index(formats::packed_index(&(with_index(Vec::new()) as _)));
        let icon = icon::of_game(&*files).map_err(|cause| Problem::in_file(icon::FILE, cause))?;
        let opened = runtime::open(&(files.clone() as _), &LoadOptions::default());
        let scripts = opened.map_err(|problems| does_not_start(&as_lines(&problems)))?;
        Ok(Self { files, content: scripts.project.content.clone(), survey, icon })
    }

    pub fn read(&self, file: &str) -> Result<Vec<u8>, Problem> {
        self.files.read(file).map_err(|cause| Problem::in_file(file, cause))
    }

    /// Its content in a language, and the files that are read to open it so.
    pub fn in_language(&self, language: &str) -> Result<(Content, BTreeSet<String>), Vec<Problem>> {
        let take_reads = || {
            std::mem::take(&mut *self.files.reads.lock().unwrap_or_else(PoisonError::into_inner))
        };
        let mut options = LoadOptions::default();
        options.reading.text = Some(language.to_owned());
        take_reads();
        let content = formats::game(&(self.files.clone() as _), &options)?;
        Ok((content, take_reads()))
    }

    /// The icon as a square PNG file.
    pub fn icon_file(&self, side: u32) -> Result<Vec<u8>, Problem> {
        let (size, longest) = (self.icon.size, self.icon.size.max_element());
        let corner = (UVec2::splat(longest) - size) / 2;
        let is_inside = |at: UVec2| at.cmpge(corner).all() && at.cmplt(corner + size).all();
        let square = Image::from_fn(UVec2::splat(longest), |at| {
            if is_inside(at) { self.icon.pixel(at - corner) } else { [0; 4] }
        });
        let picture = formats::picture::resized(&square, UVec2::splat(side));
        formats::picture::encode_png(&picture).map_err(|cause| Problem::in_file(icon::FILE, cause))
    }
}

pub fn does_not_start(cause: &str) -> Problem {
    Problem::new(format!(
        "the packed game does not start; see that it needs no blockout, and add any other file that it needs to `include` in game.toml: {cause}"
    ))
}

impl GameFiles for ShippedFiles {
    fn folder(&self) -> PathBuf {
        self.folder.folder()
    }

    fn list(&self) -> BTreeSet<String> {
        self.paths.clone()
    }

    fn fetch(&self, _: &str) -> bool {
        true
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        let path = self.paths.get(path).ok_or(MISSING)?;
        self.reads.lock().unwrap_or_else(PoisonError::into_inner).insert(path.clone());
        self.unpacked.get(path).cloned().map_or_else(|| self.folder.read(path), Ok)
    }

    fn stamp(&self, path: &str) -> Option<u64> {
        self.paths.contains(path).then_some(PACKED_STAMP)
    }

    fn indexes(&self) -> Box<dyn Iterator<Item = Vec<u8>> + '_> {
        Box::new([self.index.clone()].into_iter())
    }

    fn keep_index(&self, _: &[u8]) {}

    fn for_each(&self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        self.folder.for_each(count, work);
    }
}
