//! Keeps the decoders in step with the game: one for the film, and one for each looping layer on screen.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Pace;
use crate::backend::audio::Audio;
use crate::backend::render::Renderer;
use crate::backend::video::Video;
use crate::content::TICKS_PER_SECOND;
use crate::content::problem::Problem;
use crate::frame::{Frame, Picture};

pub struct Videos {
    folder: PathBuf,
    pace: Pace,
    /// With the number of its showing.
    film: Option<(u64, Reel)>,
    /// With the tick that each has been played up to.
    loops: BTreeMap<String, (Reel, u64)>,
}

struct Reel {
    path: String,
    /// None once it has failed.
    video: Option<Video>,
    /// It has a frame that the renderer has not seen.
    is_new: bool,
}

impl Reel {
    /// Does something with the video. On an error the video is given up, so it is reported once.
    fn attempt(&mut self, problems: &mut Vec<Problem>, act: impl FnOnce(&mut Video) -> Result<bool, String>) {
        match self.video.as_mut().map(act) {
            Some(Ok(is_new)) => self.is_new |= is_new,
            Some(Err(cause)) => {
                problems.push(Problem::in_file(&self.path, cause));
                self.video = None;
            }
            None => {}
        }
    }

    fn show(&mut self, picture: &Picture, renderer: &mut Renderer, problems: &mut Vec<Problem>) {
        if std::mem::take(&mut self.is_new) {
            self.attempt(problems, |video| {
                video
                    .with_planes(|planes| {
                        renderer.gpu.check_size(planes.planes[0].size).map(|()| renderer.show_video(picture, planes))
                    })?
                    .map(|()| false)
            });
        }
    }
}

fn seconds(ticks: u64) -> f64 {
    ticks as f64 / f64::from(TICKS_PER_SECOND)
}

impl Videos {
    pub fn new(folder: &Path, pace: Pace) -> Self {
        Self { folder: folder.to_owned(), pace, film: None, loops: BTreeMap::new() }
    }

    fn open(&self, path: &str, audio: Option<&mut Audio>, problems: &mut Vec<Problem>) -> Reel {
        let opened = Video::open(
            &self.folder.join(path),
            audio.as_ref().is_some_and(|audio| audio.is_heard()),
            self.pace == Pace::Exact,
        );
        let (video, track) = opened.map_err(|cause| problems.push(Problem::in_file(path, cause))).ok().unzip();
        if let Some((audio, track)) = audio.zip(track.flatten()) {
            audio.play_track(track);
        }
        Reel { path: path.to_owned(), video, is_new: true }
    }

    /// A film that would not play counts as over, so the story goes on without it.
    pub fn is_film_over(&self) -> bool {
        self.film.as_ref().is_some_and(|(_, reel)| reel.video.as_ref().is_none_or(Video::is_over))
    }

    pub fn film_seconds(&self) -> f64 {
        self.film.as_ref().and_then(|(_, reel)| reel.video.as_ref()).map_or(0.0, Video::seconds)
    }

    pub fn forget_all(&mut self) {
        self.film = None;
        self.loops.clear();
    }

    pub fn forget_film(&mut self) {
        self.film = None;
    }

    /// Starts, stops or plays one tick of the film that the stage wants.
    pub fn follow_film(&mut self, wanted: Option<&(u64, String)>, is_playing: bool, audio: &mut Audio) -> Vec<Problem> {
        let mut problems = Vec::new();
        self.film.take_if(|(showing, _)| wanted.is_none_or(|(wanted, _)| wanted != showing));
        match (&mut self.film, wanted) {
            (Some(_), _) if !is_playing => {}
            (Some((_, reel)), _) => reel.attempt(&mut problems, |video| video.advance(seconds(1))),
            (None, Some((showing, path))) => self.film = Some((*showing, self.open(path, Some(audio), &mut problems))),
            (None, None) => {}
        }
        problems
    }

    /// Gives the renderer the present picture of each video in a frame. Loops run on the stage's clock.
    pub fn show(&mut self, frame: &Frame, clock: u64, renderer: &mut Renderer) -> Vec<Problem> {
        let mut problems = Vec::new();
        if let Some((_, reel)) = &mut self.film {
            reel.show(&Picture::Film, renderer, &mut problems);
        }
        let mut before = std::mem::take(&mut self.loops);
        for picture in frame.underlays.iter().chain(&frame.overlays).map(|sprite| &sprite.picture) {
            let Picture::Loop(path) = picture else { continue };
            let known = before.remove(path).or_else(|| self.loops.remove(path));
            let (mut reel, played_to) = known.unwrap_or_else(|| (self.open(path, None, &mut problems), clock));
            reel.attempt(&mut problems, |video| video.advance(seconds(clock.saturating_sub(played_to))));
            if reel.video.as_ref().is_some_and(Video::is_over) {
                reel = self.open(path, None, &mut problems);
            }
            reel.show(picture, renderer, &mut problems);
            self.loops.insert(path.clone(), (reel, clock));
        }
        before.into_keys().for_each(|path| renderer.drop_video(&Picture::Loop(path)));
        problems
    }
}
