//! Keeps the decoders in step with the game: one for the film, and one for each looping layer on
//! screen.

use std::collections::BTreeMap;

use super::Pace;
use crate::backend::audio::Audio;
use crate::backend::render::Renderer;
use crate::backend::video::Video;
use crate::content::TICKS_PER_SECOND;
use crate::content::problem::Problem;
use crate::content::scene::LoopingVideo;
use crate::frame::{Frame, Picture, Track};
use crate::platform::Platform;
use crate::platform::jobs::{Job, Urgency};

/// A loop has two decoders, and no sound that a frame could fall behind.
const LOOP_FRAMES_AHEAD: u32 = 2;

#[derive(Clone, Copy)]
enum Kind {
    Film { is_heard: bool },
    Loop,
}

pub struct Videos {
    platform: Platform,
    pace: Pace,
    /// With the number of its showing.
    film: Option<(u64, VideoPlayback)>,
    loops: BTreeMap<LoopingVideo, Loop>,
}

struct Loop {
    playback: VideoPlayback,
    /// The same file, opened ahead so that there is no pause at the seam.
    next: Option<VideoPlayback>,
    /// The tick that it has been played up to.
    clock: u64,
}

type OpenedVideo = Result<(Video, Option<Track>), String>;

struct VideoPlayback {
    path: String,
    /// Starting GStreamer and decoding a first frame take several ticks.
    opening: Option<Job<OpenedVideo>>,
    /// None until then, and once it has failed.
    video: Option<Video>,
    /// It has a frame that the renderer has not seen.
    is_new: bool,
}

/// A thread that is still in GStreamer when the process ends could crash it, so each is waited for
/// at the last.
impl Drop for Videos {
    fn drop(&mut self) {
        self.forget_all();
        self.platform.jobs.wait_for_all();
    }
}

impl VideoPlayback {
    /// Takes up the video if it has opened, and gives its sound.
    fn receive(&mut self, pace: Pace, problems: &mut Vec<Problem>) -> Option<Track> {
        let opening = self.opening.take_if(|job| pace == Pace::Exact || job.is_done())?;
        let opened = opening
            .wait()
            .unwrap_or_else(|| Err("this video broke the decoder; encode it again".into()));
        let (video, track) =
            opened.map_err(|cause| problems.push(Problem::in_file(&self.path, cause))).ok()?;
        problems.extend(video.lost_sound().map(|cause| Problem::in_file(&self.path, cause)));
        (self.video, self.is_new) = (Some(video), true);
        track
    }

    /// Does something with the video. On an error the video is given up, so it is reported once.
    fn attempt(
        &mut self,
        problems: &mut Vec<Problem>,
        act: impl FnOnce(&mut Video) -> Result<bool, String>,
    ) {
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
                video.with_planes(|planes| renderer.show_video(picture, planes)).map(|()| false)
            });
        }
    }
}

fn seconds(ticks: u64) -> f64 {
    ticks as f64 / f64::from(TICKS_PER_SECOND)
}

impl Videos {
    pub fn new(platform: &Platform, pace: Pace) -> Self {
        Self { platform: platform.clone(), pace, film: None, loops: BTreeMap::new() }
    }

    fn open(&self, path: &str, kind: Kind) -> VideoPlayback {
        let (file, is_patient) =
            (self.platform.files.folder().join(path), self.pace == Pace::Exact);
        let opening = Job::start(&*self.platform.jobs, Urgency::Now, move || match kind {
            Kind::Film { is_heard } => Video::open(&file, is_heard, is_patient),
            Kind::Loop => Video::open(&file, false, is_patient)
                .inspect(|(video, _)| video.keep_ahead(LOOP_FRAMES_AHEAD)),
        });
        VideoPlayback { path: path.to_owned(), opening: Some(opening), video: None, is_new: false }
    }

    /// A film that would not play counts as over, so the story goes on without it.
    pub fn is_film_over(&self) -> bool {
        let is_over = |playback: &VideoPlayback| {
            playback.opening.is_none() && playback.video.as_ref().is_none_or(Video::is_over)
        };
        self.film.as_ref().is_some_and(|(_, playback)| is_over(playback))
    }

    pub fn film_seconds(&self) -> f64 {
        self.film
            .as_ref()
            .and_then(|(_, playback)| playback.video.as_ref())
            .map_or(0.0, Video::seconds)
    }

    pub fn forget_all(&mut self) {
        self.film = None;
        self.loops.clear();
    }

    pub fn forget_film(&mut self) {
        self.film = None;
    }

    /// Starts, stops or plays one tick of the film that the stage wants.
    pub fn follow_film(
        &mut self,
        wanted: Option<&(u64, String)>,
        is_playing: bool,
        audio: &mut Audio,
    ) -> Vec<Problem> {
        let mut problems = Vec::new();
        self.film.take_if(|(showing, _)| wanted.is_none_or(|(wanted, _)| wanted != showing));
        match (&mut self.film, wanted) {
            // A browser plays on by itself until it sees that no time passes.
            (Some((_, playback)), _) if !is_playing && cfg!(web) => {
                playback.attempt(&mut problems, |video| video.advance(0.0))
            }
            (Some(_), _) if !is_playing => {}
            (Some((_, playback)), _) => {
                playback.attempt(&mut problems, |video| video.advance(seconds(1)))
            }
            (None, Some((showing, path))) => {
                self.film =
                    Some((*showing, self.open(path, Kind::Film { is_heard: audio.is_heard() })))
            }
            (None, None) => {}
        }
        if let Some(track) =
            self.film.as_mut().and_then(|(_, playback)| playback.receive(self.pace, &mut problems))
        {
            audio.play_track(track);
        }
        problems
    }

    /// Gives the renderer the present picture of each video in a frame. Loops run on the stage's
    /// clock.
    pub fn show(&mut self, frame: &Frame, clock: u64, renderer: &mut Renderer) -> Vec<Problem> {
        let mut problems = Vec::new();
        if let Some((_, playback)) = &mut self.film {
            if playback.opening.is_some() {
                // It would otherwise open on the end of the film before.
                renderer.drop_video(&Picture::Film);
            }
            if cfg!(web) {
                playback.attempt(&mut problems, |video| video.advance(0.0));
            }
            playback.show(&Picture::Film, renderer, &mut problems);
        } else {
            renderer.drop_video(&Picture::Film);
        }
        let mut before = std::mem::take(&mut self.loops);
        let outgoing = frame.outgoing().into_iter().flat_map(|frame| frame.sprites(..));
        for picture in frame.sprites(..).chain(outgoing).map(|sprite| &sprite.picture) {
            let Picture::Loop(key @ LoopingVideo { path, .. }) = picture else { continue };
            let known = before.remove(key).or_else(|| self.loops.remove(key));
            let mut playing = known.unwrap_or_else(|| Loop {
                playback: self.open(path, Kind::Loop),
                next: None,
                clock,
            });
            let ticks = clock.saturating_sub(std::mem::replace(&mut playing.clock, clock));
            playing.playback.attempt(&mut problems, |video| video.advance(seconds(ticks)));
            if let Some(video) = &playing.playback.video {
                let next = playing.next.get_or_insert_with(|| self.open(path, Kind::Loop));
                if video.is_over() {
                    playing.playback = std::mem::replace(next, self.open(path, Kind::Loop));
                }
            }
            playing.playback.receive(self.pace, &mut problems);
            playing.playback.show(picture, renderer, &mut problems);
            self.loops.insert(key.clone(), playing);
        }
        for key in before.into_keys() {
            renderer.drop_video(&Picture::Loop(key));
        }
        problems
    }
}
