//! Gets a game's frames to the renderer, with the files that they need.

use std::sync::Arc;
use std::time::Duration;

use super::assets::fetch_all;
use super::governor::Governor;
use super::{Pace, Runtime, motion, neighbours};
use crate::backend::render::{Gpu, PictureSource, Renderer};
use crate::content::image::ImageFile;
use crate::formats::picture;
use crate::game::needs;
use crate::platform::terminal;

/// Scenes, films and the notebook each leave freed memory behind.
#[cfg(not(web))]
const PICTURES_BETWEEN_RELEASES: u64 = 120;

impl Runtime {
    pub fn use_gpu(&mut self, gpu: Gpu) -> Result<(), String> {
        let (files, content) = (self.platform.files.clone(), &self.game.project().content);
        let decode = Arc::new(move |path: &str| picture::decode(&files.read(path)?));
        self.governor = (self.pace == Pace::Live).then(|| Governor::new(gpu.kind));
        let mut renderer = Renderer::new(
            gpu,
            content.size,
            PictureSource { decode, jobs: self.platform.jobs.clone() },
        )?;
        renderer.set_exact(self.pace == Pace::Exact);
        self.renderer = Some(renderer);
        Ok(())
    }

    /// Says how many pixels the picture is shown with, so that it is drawn with as many, and with the
    /// effort that this machine can make.
    pub fn fit_screen(&mut self, pixels: glam::UVec2) {
        if let Some(governor) = &mut self.governor {
            let shown = self.game.shown();
            let effort = governor.effort_in(&format!("{}/{}", shown.scene(), shown.shot.name));
            self.game.ui.automatic = effort;
        }
        let pixels = self.renderer.as_ref().map_or(pixels, |it| it.gpu.fit_evenly(pixels));
        self.game.ui.fit_screen(pixels);
    }

    /// Loads what the next frame needs. False while some of its bytes are late.
    pub fn load_picture(&mut self) -> bool {
        self.assets.require(&self.platform, self.game.needs_for_frame())
    }

    /// Brings the renderer's canvas up to date, and says whether it changed. In live play the last
    /// picture stays until a new shot's files are decoded. An error is the device's.
    pub fn draw(&mut self) -> Result<bool, String> {
        self.draw_behind(None)
    }

    /// The same for a screen that is not in step with the ticks. It shows the moment that is `lag`
    /// ticks, from 0 to 1, before the last.
    pub fn draw_behind(&mut self, lag: Option<f32>) -> Result<bool, String> {
        self.is_picture_late = true;
        let can_wait = self.pace == Pace::Live && self.pictures_drawn > 0;
        if self.renderer.is_none() {
            return Ok(false);
        }
        let needs = self.game.needs_for_frame();
        let count = needs.len();
        if can_wait && !self.assets.has_heavy(&self.platform, &needs)
            || !self.assets.require(&self.platform, needs)
        {
            return Ok(false);
        }
        let mut frame = self.game.frame();
        // A view may just have asked for a model.
        if self.game.needs_for_frame().len() > count {
            return self.draw_behind(lag);
        } else if !fetch_all(&self.platform, frame.files()) {
            return Ok(false);
        }
        // The first picture shares the disk or the network with nothing.
        if can_wait {
            self.read_ahead();
        }
        let Some(renderer) = &mut self.renderer else { return Ok(false) };
        if self.pace == Pace::Live && !renderer.is_ready_for(&frame) {
            return Ok(false);
        }

        self.is_picture_late = false;
        self.game.story().scene().clone_into(&mut self.drawn_scene);
        if let Some(lag) = lag {
            frame = self.motion.between(frame, lag);
        }
        let drawn = renderer.drawn().filter(|_| self.pace == Pace::Live);
        if !drawn.is_some_and(|drawn| motion::settle(&mut frame, drawn)) {
            self.shown_clock = self.game.shown().clock;
        }
        let problems = self.videos.show(&frame, self.shown_clock, renderer);
        let has_changed = renderer.draw(frame)?;
        self.pictures_drawn += u64::from(has_changed);
        #[cfg(not(web))]
        if has_changed && self.pictures_drawn.is_multiple_of(PICTURES_BETWEEN_RELEASES) {
            use crate::platform::{jobs::Urgency, process::release_free_memory};
            self.platform.jobs.start(Urgency::Ahead, Box::new(release_free_memory));
        }
        for letter in self.game.ui.take_missing_glyphs() {
            terminal::warning(format_args!(
                "no font has a glyph for `{letter}` (U+{:04X}); add one that does to `fonts.fallbacks` in theme.toml",
                letter as u32
            ));
        }
        for problem in problems.into_iter().chain(renderer.take_problems()) {
            self.game.report(problem);
        }
        Ok(has_changed)
    }

    /// Whether a scene that is to fade in has yet to be drawn. Its first frame is slow, so the game
    /// stands still for that in the dark, and none of the fade is lost.
    pub fn is_entering(&self) -> bool {
        self.game.stage().darkness > 0.0 && self.game.story().scene() != self.drawn_scene
    }

    /// Whether `draw_behind` would give another picture before the next tick.
    #[cfg(not(web))]
    pub fn is_moving(&self) -> bool {
        self.motion.is_moving()
    }

    /// Whether automatic Quality wants to know how long the last picture took.
    pub fn wants_frame_time(&self) -> bool {
        let has_actors = self.renderer.as_ref().is_some_and(Renderer::has_drawn_actors);
        has_actors && self.game.ui.options.quality.fixed().is_none()
    }

    pub fn note_frame_time(&mut self, time: Duration) {
        self.governor.iter_mut().for_each(|governor| governor.note(time));
    }

    /// One of the game's pictures, for the window's own use.
    #[cfg(not(web))]
    pub fn decode(&self, path: &str) -> Result<crate::content::image::Image, String> {
        picture::decode(&self.platform.files.read(path)?)
    }

    #[cfg(web)]
    pub fn is_picture_late(&self) -> bool {
        self.is_picture_late
    }

    /// Has the assets and pictures of the scenes nearby read before the player gets there.
    fn read_ahead(&mut self) {
        let (project, story) = (self.game.project(), self.game.story());
        if let Some(scenes) = self.neighbours.guess(project, story.scene()) {
            tracing::info!("in the scene `{}`", story.scene());
            let quality = self.game.ui.effort().quality;
            let needs = needs::for_scenes(&project.content, story, &scenes, quality);
            self.assets.expect(needs, &self.game.needs_for_frame());
            self.late_pictures = Some(neighbours::pictures(&project.content, &scenes));
            #[cfg(web)]
            crate::platform::web::expect_scenes(
                scenes,
                project.content.locale.reading.voice.as_deref(),
            );
        }
        self.assets.load_ahead(&self.platform);
        let have_come = |pictures: &mut Vec<ImageFile>| {
            fetch_all(&self.platform, pictures.iter().map(|file| &file.path))
        };
        if let Some((renderer, pictures)) =
            self.renderer.as_mut().zip(self.late_pictures.take_if(have_come))
        {
            renderer.expect(&pictures);
        }
    }

    #[cfg(feature = "bench")]
    pub fn is_loading(&mut self) -> bool {
        self.renderer.as_mut().is_some_and(|renderer| !renderer.has_drawn(&self.game.frame()))
    }
}
