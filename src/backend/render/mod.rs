//! Draws frames with wgpu, and as little of each as it can.
//!
//! The picture lives in a canvas of the game's size that is kept between frames. Only the
//! rectangles that a frame's changed items cover are drawn again. Hidden geometry acts through
//! depth alone, in the shadow and actor passes.

mod actors;
mod adapter;
mod areas;
mod book;
mod compose;
mod decoding;
#[cfg(not(web))]
mod drivers;
mod gpu;
#[cfg(feature = "tools")]
pub mod inspector;
mod light_map;
mod lighting;
mod meshes;
mod pipeline;
mod posing;
mod present;
mod readback;
mod set;
mod shadows;
mod sheets;
mod sprites;
#[cfg(test)]
mod tests;
#[cfg_attr(web, path = "web_video.rs")]
mod video;
mod volumes;

#[cfg(feature = "tools")]
use std::collections::BTreeSet;

use glam::UVec2;

use self::actors::ActorPass;
use self::areas::clusters;
use self::book::BookPass;
pub use self::decoding::PictureSource;
#[cfg(not(web))]
pub use self::drivers::instance;
use self::gpu::COLOR;
pub use self::gpu::Gpu;
use self::lighting::Ambient;
use self::posing::{Posed, pose_all};
pub use self::present::PresentPass;
pub use self::readback::Readback;
use self::set::{Backdrop, SetPass};
use self::shadows::{Shadow, ShadowPass};
use self::sheets::TextureCache;
use self::sprites::{SpritePass, SpriteTexture};
use self::video::VideoPass;
use crate::content::image::ImageFile;
use crate::content::problem::Problem;
use crate::frame::{ActorsView, Drawing, Frame, Picture, ShotView, Sprite};
use crate::geometry::rect::Rect;

pub struct Renderer {
    pub gpu: Gpu,
    canvas: SpriteTexture,
    /// What the canvas shows.
    drawn: Option<Frame>,
    /// Where it has changed since it was presented.
    unpresented: Vec<Rect>,
    backdrop: Option<Backdrop>,
    revealed: Option<SpriteTexture>,
    sheets: TextureCache,
    set: SetPass,
    shadows: ShadowPass,
    actors: ActorPass,
    sprites: SpritePass,
    video: VideoPass,
    /// None while the notebook is put away.
    book: Option<BookPass>,
    thumbnails: PresentPass,
}

impl Renderer {
    pub fn new(gpu: Gpu, size: UVec2, pictures: PictureSource) -> Result<Self, String> {
        let renderer = Self {
            canvas: SpriteTexture::new(&gpu, gpu.target("canvas", gpu.fit_evenly(size), COLOR, 1)),
            drawn: None,
            unpresented: Vec::new(),
            backdrop: None,
            revealed: None,
            sheets: TextureCache::new(pictures),
            set: SetPass::new(&gpu),
            shadows: ShadowPass::new(&gpu),
            actors: ActorPass::new(&gpu),
            sprites: SpritePass::new(&gpu),
            video: VideoPass::default(),
            book: None,
            thumbnails: PresentPass::new(&gpu, COLOR),
            gpu,
        };
        renderer.gpu.check().map(|()| renderer)
    }

    /// Gives the next frame of a video that sprites show as `picture`.
    pub fn show_video(&mut self, picture: &Picture, planes: &video::VideoFrame) {
        let videos = &mut self.sheets.videos;
        let before = videos
            .iter()
            .position(|(other, ..)| other == picture)
            .map(|index| videos.swap_remove(index).1);
        let size_before = before.as_ref().map(|before| before.shown_size);
        let video_texture = self.video.convert(&self.gpu, planes, before);
        // A frame of another size leaves some of the last one uncovered.
        if size_before.is_some_and(|size| size != video_texture.shown_size) {
            self.drawn = None;
        }
        videos.push((picture.clone(), video_texture, true));
    }

    /// Has shaders be built for the most lights that any view will have.
    pub fn expect_lights(&mut self, count: usize) {
        self.actors.lights = count;
    }

    /// Has pictures that may be needed soon decoded on another thread. The likeliest come first.
    pub fn expect(&mut self, files: &[ImageFile]) {
        self.sheets.expect(files);
    }

    /// Whether drawing a frame would not have to wait for its shot's pictures. Asking hurries them
    /// on.
    pub fn is_ready_for(&mut self, frame: &Frame) -> bool {
        self.sheets.has_shot(frame)
    }

    /// Whether the canvas shows a frame's shot.
    #[cfg(feature = "bench")]
    pub fn has_drawn(&self, frame: &Frame) -> bool {
        self.drawn.as_ref().is_some_and(|drawn| drawn.shot() == frame.shot())
    }

    /// Has the next frame drawn whole, from the hidden geometry up.
    #[cfg(feature = "tools")]
    pub fn forget_frame(&mut self) {
        (self.drawn, self.backdrop) = (None, None);
    }

    /// Has pictures whose files have changed be read again.
    #[cfg(feature = "tools")]
    pub fn forget(&mut self, changed: &BTreeSet<String>) {
        self.sheets.forget_changed(changed);
        self.forget_frame();
    }

    pub fn drop_video(&mut self, picture: &Picture) {
        if self.sheets.videos.extract_if(.., |(other, ..)| other == picture).count() > 0 {
            self.drawn = None;
        }
    }

    /// The pictures that have failed to open since this was last asked.
    pub fn take_problems(&mut self) -> Vec<Problem> {
        std::mem::take(&mut self.sheets.problems)
    }

    /// Brings the canvas up to date. Returns whether anything had to be drawn.
    pub fn draw(&mut self, frame: Frame) -> Result<bool, String> {
        let has_drawn = self
            .record(frame)?
            .map(|commands| self.gpu.queue.submit([commands.finish()]))
            .is_some();
        self.gpu.check().map(|()| has_drawn)
    }

    /// The commands that bring the canvas up to date, which must be submitted. None if it is.
    pub fn record(&mut self, frame: Frame) -> Result<Option<wgpu::CommandEncoder>, String> {
        let screen = Rect::sized(frame.size.as_vec2());
        let (mut damage, has_world_changed) = match self.drawn.take() {
            Some(before) => self.damage(&before, &frame),
            None => (vec![screen], true),
        };
        let mut commands = None;
        if has_world_changed || !damage.is_empty() {
            let mut encoder = self.gpu.encoder("frame");
            if has_world_changed && let Some((view, framing)) = frame.shot() {
                damage.extend(self.figure_areas().map(|area| framing.rect(area)));
                self.draw_world(&mut encoder, view, &frame)?;
                damage.extend(self.figure_areas().map(|area| framing.rect(area)));
            }
            let texel = screen.size().x / self.canvas.texture.size.x as f32;
            let damage: Vec<_> = damage
                .into_iter()
                .filter_map(|area| area.grown(texel).intersection(screen))
                .collect();
            self.compose(&mut encoder, &frame, &damage);
            self.unpresented.extend(
                damage.iter().map(|area| Rect { min: area.min / texel, max: area.max / texel }),
            );
            self.unpresented =
                clusters(&self.unpresented).into_iter().map(|(area, _)| area).collect();
            commands = Some(encoder);
        }
        self.drawn = Some(frame);
        self.sheets.end_frame(&self.gpu, commands.is_some());
        Ok(commands)
    }

    /// The parts of the screen that differ between two frames, and whether the actors have to be
    /// drawn again. Where those are is known only once they have been.
    fn damage(&self, before: &Frame, after: &Frame) -> (Vec<Rect>, bool) {
        let screen = Rect::sized(after.size.as_vec2());
        let video = |sprite: &Sprite| self.sheets.video(sprite);
        let (mut areas, mut has_world_changed) = (Vec::new(), false);
        for drawing in after.changes_since(before) {
            match drawing {
                Drawing::Sprite(sprite) => {
                    areas.push(video(sprite).map_or(sprite.bounds(), |(_, place, _)| place))
                }
                Drawing::Notebook(_) => areas.push(screen),
                Drawing::Actors(_) if !after.shows_geometry() => has_world_changed = true,
                Drawing::Shot(..) | Drawing::Geometry | Drawing::Actors(_) => {
                    return (vec![screen], true);
                }
            }
        }
        for (_, place, is_new) in after.sprites(..).filter_map(video) {
            if is_new {
                areas.push(place);
            }
        }
        (areas, has_world_changed)
    }

    /// In pixels of the plate.
    fn figure_areas(&self) -> impl Iterator<Item = Rect> {
        self.actors.patches.iter().map(|patch| patch.area).chain(self.shadows.areas.iter().copied())
    }

    fn draw_world(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        view: &ShotView,
        frame: &Frame,
    ) -> Result<(), String> {
        let gpu = &self.gpu;
        if self.backdrop.as_ref().is_none_or(|backdrop| backdrop.view != *view) {
            self.sheets.forget_files();
            let ambient = view
                .background
                .as_ref()
                .map_or(Ambient::PLAIN, |file| self.sheets.file(gpu, &file.path).1);
            (self.backdrop, self.revealed) =
                (Some(Backdrop::new(gpu, encoder, view, ambient, self.backdrop.take())), None);
        }
        if let Some(backdrop) = &mut self.backdrop {
            let nobody = ActorsView::default();
            let actors = frame.actors().unwrap_or(&nobody);
            let figures = pose_all(&actors.figures, |figure| {
                let posed = Posed::new(figure, view.camera.eye());
                let shadow = Shadow::new(gpu, backdrop, &posed);
                (posed, shadow)
            });
            let whole = (view.background.is_none() || frame.shows_geometry())
                .then(|| Rect::sized(view.camera.plate));
            let areas = figures.iter().filter_map(|(_, shadow)| shadow.area);
            self.set.prepare(encoder, backdrop, whole.into_iter().chain(areas));
            self.shadows.cast(encoder, &self.set, backdrop, &figures);
            self.actors.draw(gpu, encoder, backdrop, &figures, actors.is_rough);
            self.shadows.volumes = figures.into_iter().map(|(_, shadow)| shadow.volume).collect();
            if frame.shows_geometry() && self.revealed.is_none() {
                self.revealed =
                    Some(SpriteTexture::new(gpu, self.set.reveal(gpu, encoder, backdrop)));
            }
        }
        Ok(())
    }

    /// Letterboxes the canvas into a window's texture. `pass` must be the same each time.
    pub fn present(&mut self, pass: &mut PresentPass, target: &wgpu::Texture) {
        pass.draw(&self.gpu, &self.canvas, &std::mem::take(&mut self.unpresented), target);
    }

    /// How many pages of the notebook have textures.
    pub fn pages_held(&self) -> usize {
        self.book.as_ref().map_or(0, BookPass::page_count)
    }

    #[cfg(not(web))]
    pub fn screenshot(&self) -> Result<crate::content::image::Image, String> {
        self.begin_screenshot().image(&self.gpu)
    }

    pub fn begin_screenshot(&self) -> Readback {
        Readback::begin(&self.gpu, &self.canvas.texture)
    }

    /// Draws a frame, and shrinks it to a width. It is one submission, since lavapipe makes a
    /// second wait.
    pub fn thumbnail(&mut self, frame: Frame, width: u32) -> Result<Readback, String> {
        let size = UVec2::new(width, (width * frame.size.y / frame.size.x).clamp(2, 2 * width));
        let mut encoder = self.record(frame)?.unwrap_or_else(|| self.gpu.encoder("thumbnail"));
        let target = self.gpu.target("thumbnail", size, COLOR, 1);
        self.thumbnails.scale(&mut encoder, &self.canvas, None, &target.view, size);
        Ok(Readback::after(&self.gpu, encoder, &target))
    }
}
