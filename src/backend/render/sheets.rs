//! The textures behind a frame's pictures, made when first drawn and dropped when no longer needed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{UVec2, Vec2};

use super::ambient::Ambient;
use super::decoding::{Decoded, Decoding, PictureSource};
use super::gpu::Gpu;
use super::sprites::{SpriteTexture, levels_of};
use super::video::VideoTexture;
use crate::content::image::{Image, ImageFile};
use crate::content::problem::Problem;
use crate::frame::{Frame, FrameLayer, Picture, Sprite};
use crate::geometry::rect::Rect;

/// Of pictures that are kept for later, as RGBA.
const MOST_BYTES_AHEAD: u64 = 32 << 20;
const FRAMES_BETWEEN_UPLOADS: u64 = 2;

pub struct ShownVideo {
    pub picture: Picture,
    pub frame: VideoTexture,
    /// The frame's two halves joined, if the lower is a matte.
    pub matted: Option<SpriteTexture>,
    /// Whether it has changed since it was drawn.
    pub is_new: bool,
}

pub struct TextureCache {
    decoding: Decoding,
    /// The files of the shot that is about to show, and those that may be needed later.
    awaited: Vec<Arc<str>>,
    expected: Vec<Arc<str>>,
    /// Whether those have changed since a frame was drawn, as they do with the scene.
    has_moved_on: bool,
    frames_since_upload: u64,
    /// Each with whether it has been drawn since the last `forget_files`.
    files: BTreeMap<Arc<str>, (SpriteTexture, Ambient, bool)>,
    made: BTreeMap<*const Image, (SpriteTexture, Arc<Image>)>,
    pub videos: Vec<ShownVideo>,
    /// Files that would not open. They are drawn as nothing.
    pub problems: Vec<Problem>,
}

impl TextureCache {
    pub fn new(source: PictureSource) -> Self {
        let (awaited, expected, frames_since_upload, files, made, videos, problems) =
            Default::default();
        Self {
            decoding: Decoding::new(source),
            awaited,
            expected,
            has_moved_on: false,
            frames_since_upload,
            files,
            made,
            videos,
            problems,
        }
    }

    /// Has as many of these decoded and kept as there is room for, the first first.
    pub fn expect(&mut self, files: &[ImageFile]) {
        let (mut known, mut bytes) = (BTreeSet::new(), 0);
        let distinct = files.iter().filter(|file| known.insert(&file.path));
        let fitting = distinct.take_while(|file| {
            bytes += 4 * file.size.as_u64vec2().element_product();
            bytes <= MOST_BYTES_AHEAD
        });
        self.expected = fitting.map(|file| file.path.clone()).collect();
        self.has_moved_on = true;
        self.order();
    }

    /// Before the first frame of a scene, it drops the files that only the last scene needed.
    pub fn leave_scene(&mut self, next: &Frame) {
        if std::mem::take(&mut self.has_moved_on) {
            let needed = next.files();
            self.files.retain(|path, _| needed.contains(&path) || self.expected.contains(path));
        }
    }

    fn order(&mut self) {
        let later = self.expected.iter().filter(|path| !self.awaited.contains(path));
        let lacking =
            self.awaited.iter().chain(later).filter(|path| !self.files.contains_key(*path));
        self.decoding.order(&lacking.cloned().collect::<Vec<_>>());
    }

    /// Whether a shot's pictures are decoded. If not, they are next. Only the layers that it first
    /// had are waited for, since an animation could outrun the decoder.
    pub fn has_shot(&mut self, frame: &Frame) -> bool {
        let Some((view, background)) =
            frame.shot().and_then(|(view, _)| Some((view, view.background.as_ref()?)))
        else {
            return true;
        };
        if self.awaited.first() != Some(&background.path) {
            let layers = frame.sprites(..FrameLayer::Interface).filter_map(Sprite::file);
            self.awaited = view.files().chain(layers).cloned().collect();
            self.order();
        }
        !self.awaited.iter().any(|path| self.decoding.is_pending(path))
    }

    pub fn file(&mut self, gpu: &Gpu, path: &Arc<str>) -> (&SpriteTexture, Ambient) {
        let (sheet, ambient, is_used) = self.files.entry(path.clone()).or_insert_with(|| {
            self.frames_since_upload = 0;
            let decoded = self.decoding.take(path).unwrap_or_else(|cause| {
                self.problems.push(Problem::in_file(path, cause));
                Decoded {
                    levels: vec![Image::from_fn(UVec2::ONE, |_| [0; 4])],
                    ambient: Ambient::PLAIN,
                }
            });
            (SpriteTexture::upload(gpu, path, &decoded.levels), decoded.ambient, true)
        });
        *is_used = true;
        (sheet, *ambient)
    }

    /// The texture for a sprite, and where it goes. None for plain white, for what is relit, and
    /// for a video with no frame yet.
    pub fn resolve(&mut self, gpu: &Gpu, sprite: &Sprite) -> Option<(&SpriteTexture, [Vec2; 4])> {
        match &sprite.picture {
            Picture::White | Picture::Relit(..) => None,
            Picture::File(path) => Some((self.file(gpu, path).0, sprite.corners)),
            Picture::Made(image) => {
                let upload = || {
                    (
                        SpriteTexture::upload(gpu, "interface", &levels_of(Image::clone(image))),
                        image.0.clone(),
                    )
                };
                Some((
                    &self.made.entry(Arc::as_ptr(&image.0)).or_insert_with(upload).0,
                    sprite.corners,
                ))
            }
            Picture::Loop(_) | Picture::Film => {
                self.video(sprite).map(|(sheet, place, _)| (sheet, place.corners()))
            }
        }
    }

    /// The frame that a sprite of a video shows, its place, and whether it is new.
    pub fn video(&self, sprite: &Sprite) -> Option<(&SpriteTexture, Rect, bool)> {
        let video = self.videos.iter().find(|video| video.picture == sprite.picture)?;
        let (sheet, size) = match &video.matted {
            Some(sheet) => (sheet, (video.frame.shown_size / Vec2::new(1.0, 2.0)).floor()),
            None => (&video.frame.sheet, video.frame.shown_size),
        };
        let place = if video.picture == Picture::Film {
            sprite.bounds().letterbox(size)
        } else {
            Rect::at(sprite.corners[0], size * sprite.bounds().size())
        };
        Some((sheet, place, video.is_new))
    }

    /// Drops the textures of some sprites' files.
    pub fn forget<'a>(&mut self, sprites: impl Iterator<Item = &'a Sprite>) {
        sprites.filter_map(Sprite::file).for_each(|path| _ = self.files.remove(path));
    }

    /// A folder that has changed stands for all that is in it.
    #[cfg(feature = "tools")]
    pub fn forget_changed(&mut self, changed: &BTreeSet<String>) {
        self.files.retain(|path, _| !changed.iter().any(|other| path.starts_with(other)));
        self.decoding.order(&[]);
        self.order();
    }

    /// Uploads a picture that is expected, now and then, so that a change of shot need not.
    pub fn end_frame(&mut self, gpu: &Gpu, will_submit: bool) {
        self.frames_since_upload += 1;
        if self.frames_since_upload > FRAMES_BETWEEN_UPLOADS
            && let Some(path) = self.decoding.any_decoded()
        {
            self.file(gpu, &path);
            if !will_submit {
                gpu.queue.submit([]);
            }
        }
        self.made.retain(|_, (_, image)| Arc::strong_count(image) > 1);
        for video in &mut self.videos {
            video.is_new = false;
        }
    }

    /// Called on each change of view, it keeps the files of the last view and the next, and those
    /// that are expected.
    pub fn forget_files(&mut self) {
        self.files
            .retain(|path, (.., is_used)| std::mem::take(is_used) || self.expected.contains(path));
    }
}
