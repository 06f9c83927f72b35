//! The textures behind a frame's pictures, made when first drawn and dropped when no longer needed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{UVec2, Vec2};

use super::gpu::Gpu;
use super::lighting::Ambient;
use super::sprites::Sheet;
use super::video::Screening;
use crate::content::image::Image;
use crate::content::problem::Problem;
use crate::frame::{Picture, Sprite};
use crate::geometry::rect::Rect;

/// Decodes a picture file of the game.
pub type Decoder = Box<dyn Fn(&str) -> Result<Image, String>>;

pub struct Sheets {
    decode: Decoder,
    /// Each with whether it has been drawn since the last `forget_files`.
    files: BTreeMap<Arc<str>, (Sheet, Ambient, bool)>,
    made: BTreeMap<*const Image, (Sheet, Arc<Image>)>,
    /// Each with whether it has changed since it was drawn.
    pub videos: Vec<(Picture, Screening, bool)>,
    /// Files that would not open. They are drawn as nothing.
    pub problems: Vec<Problem>,
}

impl Sheets {
    pub fn new(decode: Decoder) -> Self {
        Self { decode, files: BTreeMap::new(), made: BTreeMap::new(), videos: Vec::new(), problems: Vec::new() }
    }

    pub fn file(&mut self, gpu: &Gpu, path: &Arc<str>) -> (&Sheet, Ambient) {
        let (sheet, ambient, is_used) = self.files.entry(path.clone()).or_insert_with(|| {
            let image = (self.decode)(path).and_then(|image| gpu.check_size(image.size).map(|()| image));
            let ambient = image.as_ref().map_or(Ambient::PLAIN, Ambient::of);
            let image = image.map_err(|cause| self.problems.push(Problem::in_file(path, cause)));
            (Sheet::upload(gpu, path, image.unwrap_or_else(|()| Image::from_fn(UVec2::ONE, |_| [0; 4]))), ambient, true)
        });
        *is_used = true;
        (sheet, *ambient)
    }

    /// The texture for a sprite, and where it goes. None for plain white, and for a video with no frame yet.
    pub fn resolve(&mut self, gpu: &Gpu, sprite: &Sprite) -> Option<(&Sheet, [Vec2; 4])> {
        match &sprite.picture {
            Picture::White => None,
            Picture::File(path) => Some((self.file(gpu, path).0, sprite.corners)),
            Picture::Made(image) => {
                let upload = || (Sheet::upload(gpu, "interface", Image::clone(image)), image.0.clone());
                Some((&self.made.entry(Arc::as_ptr(&image.0)).or_insert_with(upload).0, sprite.corners))
            }
            Picture::Loop(_) | Picture::Film => {
                self.video(sprite).map(|(screening, place, _)| (&screening.sheet, place.corners()))
            }
        }
    }

    /// The frame that a sprite of a video shows, its place, and whether it is new.
    pub fn video(&self, sprite: &Sprite) -> Option<(&Screening, Rect, bool)> {
        let (picture, screening, is_new) = self.videos.iter().find(|(picture, ..)| *picture == sprite.picture)?;
        let size = (screening.sheet.texture.size.as_vec2() * Vec2::new(screening.pixel_aspect, 1.0)).round();
        Some((
            screening,
            if *picture == Picture::Film {
                sprite.bounds().letterbox(size)
            } else {
                Rect::at(sprite.corners[0], size * sprite.bounds().size())
            },
            *is_new,
        ))
    }

    /// Drops the textures of some sprites' files.
    pub fn forget<'a>(&mut self, sprites: impl Iterator<Item = &'a Sprite>) {
        for sprite in sprites {
            if let Picture::File(path) = &sprite.picture {
                self.files.remove(path);
            }
        }
    }

    /// A folder that has changed stands for all that is in it.
    pub fn forget_changed(&mut self, changed: &BTreeSet<String>) {
        self.files.retain(|path, _| !changed.iter().any(|other| path.starts_with(other)));
    }

    pub fn end_frame(&mut self) {
        self.made.retain(|_, (_, image)| Arc::strong_count(image) > 1);
        self.videos.iter_mut().for_each(|(.., is_new)| *is_new = false);
    }

    /// Called on each change of view, it keeps the files of the last view and the next, and no others.
    pub fn forget_files(&mut self) {
        self.files.retain(|_, (.., is_used)| std::mem::take(is_used));
    }
}
