//! Makes the game's frames into those that a live screen shows.

use crate::frame::{Frame, Quality};

/// Frames that are more ticks apart than this are not blended.
const WIDEST_GAP: u64 = 4;
/// For each quality, the pixels that an actor may move before they are drawn again.
const STILL: [f32; 3] = [0.6, 0.25, 0.1];

#[derive(Default)]
pub struct Motion {
    /// How many ticks have been run.
    pub ticks: u64,
    /// The game's last frame, and its last of an earlier tick, each with its tick.
    latest: Option<(u64, Frame)>,
    earlier: Option<(u64, Frame)>,
}

impl Motion {
    /// Gives the picture of a moment that is `lag` ticks, from 0 to 1, before `frame`'s.
    pub fn between(&mut self, mut frame: Frame, lag: f32) -> Frame {
        let before = self.latest.replace((self.ticks, frame.clone()));
        self.earlier = before.filter(|(tick, _)| *tick != self.ticks).or(self.earlier.take());
        self.earlier.take_if(|(tick, _)| self.ticks - *tick > WIDEST_GAP);
        if let Some((tick, earlier)) = self.earlier.as_ref().filter(|_| self.is_moving()) {
            frame.move_back(earlier, lag / (self.ticks - tick) as f32);
        }
        frame
    }

    /// Whether the picture may change before the next tick.
    pub fn is_moving(&self) -> bool {
        self.latest.as_ref().zip(self.earlier.as_ref()).is_some_and(|(now, then)| now.1 != then.1)
    }
}

/// Spares drawing again those who have hardly moved and, at low quality, a scene that can hardly be
/// seen. Says whether the whole scene is kept.
pub fn settle(frame: &mut Frame, drawn: &Frame) -> bool {
    let Some(quality) = frame.shot().map(|(view, _)| view.quality) else { return false };
    let resolution = frame.actors().map_or(1.0, |actors| actors.resolution);
    frame.keep_poses(drawn, quality.pick(STILL) / (frame.density * resolution));
    quality == Quality::Low && frame.keep_scene_behind_notebook(drawn)
}
