//! Draws frames with wgpu, and as little of each as it can.
//!
//! The picture lives in a canvas that is kept between frames. Only the
//! rectangles that a frame's changed items cover are drawn again. All that lies under the actors
//! is kept too, as the ground, so that what moves above it starts from a copy. Hidden geometry acts through
//! depth alone, in the shadow and actor passes.

mod actors;
mod adapter;
mod ambient;
mod areas;
mod backdrop;
mod bindings;
mod book;
mod bounce;
mod coat;
mod compose;
mod damage;
mod decoding;
#[cfg(not(web))]
mod drivers;
mod figure;
mod gpu;
#[cfg(feature = "tools")]
pub mod inspector;
mod light_map;
mod light_view;
mod lighting;
mod matte;
mod measure;
mod meshes;
mod mirrors;
mod particles;
mod patch_plan;
mod patches;
mod penumbrae;
mod pipeline;
#[cfg(not(web))]
mod pixels;
mod posing;
mod present;
#[cfg(feature = "bench")]
pub mod profile;
mod readback;
mod relight;
mod room;
mod scene;
mod seen;
mod set;
mod shadow_mask;
mod shadows;
mod sheets;
mod sprites;
mod surfaces;
mod surroundings;
#[cfg(test)]
mod tests;
#[cfg_attr(web, path = "web_video.rs")]
mod video;
#[cfg(not(web))]
mod video_pixels;
mod volumes;
mod world;

use std::cell::OnceCell;
#[cfg(feature = "tools")]
use std::collections::BTreeSet;

use glam::{IVec2, UVec2};

use self::areas::clusters;
use self::book::BookPass;
use self::damage::Damage;
pub use self::decoding::PictureSource;
#[cfg(not(web))]
pub use self::drivers::instance;
pub use self::gpu::Gpu;
use self::gpu::{COLOR, copy};
use self::matte::MattePass;
use self::particles::ParticlePass;
use self::patch_plan::CanvasGrid;
#[cfg(not(web))]
pub use self::pixels::WindowPixels;
pub use self::present::PresentPass;
pub use self::readback::Readback;
use self::scene::SceneRenderer;
use self::sheets::{ShownVideo, TextureCache};
use self::sprites::{SpritePass, SpriteTexture};
use self::video::VideoPass;
use crate::content::image::ImageFile;
use crate::content::problem::Problem;
use crate::frame::{Frame, Picture, Shared};
use crate::geometry::rect::Rect;

pub struct Renderer {
    pub gpu: Gpu,
    /// It has a frame's size times its density.
    canvas: SpriteTexture,
    /// The shot with its underlays and shadows, for as long as frames have actors.
    ground: Option<SpriteTexture>,
    /// What the canvas shows.
    drawn: Option<Frame>,
    /// Whether the last frame drew any again.
    has_drawn_actors: bool,
    /// Where it has changed since it was presented, in its own pixels.
    unpresented: Vec<Rect>,
    /// The picture that a cross-fade began with.
    outgoing: Option<(Shared<Frame>, SpriteTexture)>,
    sheets: TextureCache,
    scene: SceneRenderer,
    sprites: SpritePass,
    particles: OnceCell<ParticlePass>,
    video: VideoPass,
    matte: OnceCell<MattePass>,
    /// None while the notebook is put away.
    book: Option<BookPass>,
    thumbnails: PresentPass,
}

fn canvas(gpu: &Gpu, size: UVec2) -> SpriteTexture {
    SpriteTexture::new(gpu, gpu.target("canvas", size, COLOR, 1))
}

impl Renderer {
    pub fn new(gpu: Gpu, size: UVec2, pictures: PictureSource) -> Result<Self, String> {
        let renderer = Self {
            canvas: canvas(&gpu, gpu.fit_evenly(size)),
            ground: None,
            drawn: None,
            has_drawn_actors: false,
            unpresented: Vec::new(),
            outgoing: None,
            sheets: TextureCache::new(pictures),
            scene: SceneRenderer::new(&gpu),
            sprites: SpritePass::new(&gpu),
            particles: OnceCell::new(),
            video: VideoPass::default(),
            matte: OnceCell::new(),
            book: None,
            thumbnails: PresentPass::new(COLOR),
            gpu,
        };
        renderer.gpu.check().map(|()| renderer)
    }

    /// Says whether a frame must give the very same pixels whatever was drawn before it. At first it
    /// must.
    pub fn set_exact(&mut self, is_exact: bool) {
        (self.scene.is_exact, self.sprites.is_exact) = (is_exact, is_exact);
    }

    /// Gives the next frame of a video that sprites show as `picture`.
    pub fn show_video(&mut self, picture: &Picture, planes: &video::VideoFrame) {
        let (gpu, videos) = (&self.gpu, &mut self.sheets.videos);
        let before = videos
            .iter()
            .position(|video| video.picture == *picture)
            .map(|index| videos.swap_remove(index));
        let (before, matted) = before.map(|video| (video.frame, video.matted)).unzip();
        let size_before = before.as_ref().map(|before| before.shown_size);
        let frame = self.video.convert(gpu, planes, before);
        // A frame of another size leaves some of the last one uncovered.
        if size_before.is_some_and(|size| size != frame.shown_size) {
            self.drawn = None;
        }
        let matted = matches!(picture, Picture::Loop(video) if video.has_matte).then(|| {
            self.matte.get_or_init(|| MattePass::new(gpu)).join(gpu, &frame.sheet, matted.flatten())
        });
        videos.push(ShownVideo { picture: picture.clone(), frame, matted, is_new: true });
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

    /// What the canvas shows.
    pub fn drawn(&self) -> Option<&Frame> {
        self.drawn.as_ref()
    }

    pub fn has_drawn_actors(&self) -> bool {
        self.has_drawn_actors
    }

    /// Whether the canvas shows a frame's shot.
    #[cfg(feature = "bench")]
    pub fn has_drawn(&self, frame: &Frame) -> bool {
        self.drawn.as_ref().is_some_and(|drawn| drawn.shot() == frame.shot())
    }

    /// Has the next frame drawn whole, from the hidden geometry up.
    #[cfg(feature = "tools")]
    pub fn forget_frame(&mut self) {
        (self.drawn, self.outgoing, self.scene.shot) = (None, None, None);
    }

    /// Has pictures whose files have changed be read again.
    #[cfg(feature = "tools")]
    pub fn forget(&mut self, changed: &BTreeSet<String>) {
        self.sheets.forget_changed(changed);
        self.forget_frame();
    }

    pub fn drop_video(&mut self, picture: &Picture) {
        if self.sheets.videos.extract_if(.., |video| video.picture == *picture).count() > 0 {
            self.drawn = None;
        }
    }

    /// The pictures that have failed to open since this was last asked.
    pub fn take_problems(&mut self) -> Vec<Problem> {
        std::mem::take(&mut self.sheets.problems)
    }

    /// Brings the canvas up to date. Returns whether anything had to be drawn.
    pub fn draw(&mut self, frame: Frame) -> Result<bool, String> {
        let has_drawn =
            self.record(frame).map(|commands| self.gpu.queue.submit([commands.finish()])).is_some();
        self.gpu.check().map(|()| has_drawn)
    }

    /// The commands that bring the canvas up to date, which must be submitted. None if it is.
    pub fn record(&mut self, frame: Frame) -> Option<wgpu::CommandEncoder> {
        let size = self.gpu.fit_evenly((frame.size.as_vec2() * frame.density).round().as_uvec2());
        if size != self.canvas.texture.size {
            (self.canvas, self.drawn) = (canvas(&self.gpu, size), None);
        }
        let mut commands = None;
        self.outgoing.take_if(|(old, _)| frame.outgoing() != Some(old));
        if let Some(old) = frame.outgoing().filter(|_| self.outgoing.is_none()) {
            self.update(&mut commands, Frame::clone(old));
            let (encoder, kept) = (
                commands.get_or_insert_with(|| self.gpu.encoder("frame")),
                canvas(&self.gpu, size),
            );
            copy(
                encoder,
                &self.canvas.texture,
                IVec2::ZERO,
                &kept.texture,
                Rect::sized(size.as_vec2()),
            );
            self.outgoing = Some((old.clone(), kept));
        }
        self.sheets.leave_scene(&frame);
        self.update(&mut commands, frame);
        #[cfg(feature = "bench")]
        commands.iter_mut().for_each(|encoder| profile::next(encoder, None));
        self.sheets.end_frame(&self.gpu, commands.is_some());
        commands
    }

    /// Draws what has changed, and begins the commands if anything has.
    fn update(&mut self, commands: &mut Option<wgpu::CommandEncoder>, frame: Frame) {
        let screen = Rect::sized(frame.size.as_vec2());
        let before = self.drawn.take();
        let found =
            before.as_ref().and_then(|it| Some((it, Damage::between(it, &frame, &self.sheets)?)));
        let (before, damage) = found.unzip();
        let mut damage = damage.unwrap_or_else(|| Damage::of_ground(screen));
        let have_actors_changed = before.is_none_or(|before| before.actors() != frame.actors());
        self.has_drawn_actors =
            have_actors_changed && frame.actors().is_some_and(|it| !it.figures.is_empty());
        if have_actors_changed || !damage.canvas.is_empty() {
            let (gpu, scale) = (&self.gpu, self.canvas.texture.size.as_vec2() / screen.size());
            let encoder = commands.get_or_insert_with(|| gpu.encoder("frame"));
            if let Some((view, framing)) = frame.shot() {
                let (sheets, levels) = (&mut self.sheets, frame.lamp_levels());
                self.scene.show(gpu, encoder, (sheets, &self.sprites), view, levels);
                if have_actors_changed {
                    let grid = CanvasGrid { framing, screen: screen.size(), scale };
                    let drawn = before.and_then(Frame::actors);
                    let changed = self.scene.draw_actors(gpu, encoder, &frame, drawn, grid);
                    damage.add_under(changed.on_set.into_iter().map(|area| framing.rect(area)));
                    damage.canvas.extend(changed.in_patches.into_iter().map(|it| framing.rect(it)));
                }
                if frame.particles().next().is_some() {
                    self.scene.prepare_particles(gpu, encoder);
                }
            }
            let ground = compose::ground_size(&frame, self.canvas.texture.size);
            let damage = damage.merged([scale.x, ground.x as f32 / screen.size().x], screen);
            self.compose(encoder, &frame, &damage);
            self.unpresented.extend(damage.canvas.iter().map(|area| area.scaled(scale)));
            self.unpresented =
                clusters(&self.unpresented).into_iter().map(|(area, _)| area).collect();
        }
        self.drawn = Some(frame);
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
    pub fn thumbnail(&mut self, frame: Frame, width: u32) -> Readback {
        let size = UVec2::new(width, (width * frame.size.y / frame.size.x).clamp(2, 2 * width));
        let mut encoder = self.record(frame).unwrap_or_else(|| self.gpu.encoder("thumbnail"));
        let target = self.gpu.target("thumbnail", size, COLOR, 1);
        self.thumbnails.scale(&self.gpu, &mut encoder, &self.canvas, None, &target.view, size);
        Readback::after(&self.gpu, encoder, &target)
    }
}
