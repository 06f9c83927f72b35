//! Cutscenes and the notebook. All timing is worked out as they load, for the voices of the chosen
//! language, so that playing one is only a matter of counting ticks.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use glam::Vec2;

use super::image::ImageFile;
use super::scene::Scene;

/// A notebook page, in its own pixels.
pub const PAGE_SIZE: Vec2 = Vec2::new(768.0, 1024.0);
pub const MAX_LAYERS: usize = 4;

/// A template for cutscenes.
#[derive(Clone, Debug, Default)]
pub struct CutsceneKind {
    pub priority: i64,
    /// It locks input, puts routines and timers to sleep, and plays on a stage of its own.
    pub stops_play: bool,
    /// Ticks of each fade, on the way in and on the way out.
    pub fade: u32,
    pub style: SpeechStyle,
    /// Whether its actors look at each other.
    pub has_looks: bool,
}

/// How a line is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum SpeechStyle {
    #[default]
    Subtitle,
    Bubble,
    Portrait,
    Notebook,
    /// Not at all, since the page itself shows it.
    Written,
}

#[derive(Debug, Default)]
pub struct Cutscene {
    pub kind: CutsceneKind,
    /// The mark of each actor that it places.
    pub place: BTreeMap<String, String>,
    /// The clip that each actor loops throughout.
    pub clips: BTreeMap<String, String>,
    pub lines: Vec<CutsceneLine>,
    /// In the order in which they start.
    pub blocks: Vec<TimelineBlock>,
    /// The tick at which its fades and its book have made way for the first line.
    pub lead: u32,
    pub ticks: u32,
    pub notebook: Option<Arc<Notebook>>,
    /// The spread that the book opens at.
    pub first_spread: usize,
}

#[derive(Debug, Default)]
pub struct CutsceneLine {
    pub id: String,
    pub actor: String,
    /// In the chosen language, and as it is written.
    pub text: String,
    pub source: String,
    pub span: Range<u32>,
    pub addressee: Option<String>,
    pub clips: BTreeMap<String, String>,
    /// What each actor looks at: an actor, a hotspot or a mark.
    pub looks: BTreeMap<String, String>,
    pub holds_player: bool,
}

#[derive(Debug)]
pub struct TimelineBlock {
    pub span: Range<u32>,
    /// When its timeline ends.
    pub until: u32,
    pub ease: Ease,
    pub action: TimelineAction,
}

impl TimelineBlock {
    /// How far along it is, eased, from 0 to 1.
    pub fn progress(&self, tick: u32) -> f32 {
        let t = if tick >= self.span.end {
            1.0
        } else {
            tick.saturating_sub(self.span.start) as f32 / self.span.len().max(1) as f32
        };
        match self.ease {
            Ease::Linear => t,
            Ease::In => t * t,
            Ease::Out => t * (2.0 - t),
            Ease::InOut => t * t * (3.0 - 2.0 * t),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Ease {
    Linear,
    In,
    Out,
    InOut,
}

#[derive(Debug)]
pub enum TimelineAction {
    /// Cuts to the shot, if there is one, then moves to a plate pixel and a magnification.
    Camera {
        shot: Option<String>,
        center: Option<Vec2>,
        zoom: Option<f32>,
    },
    Walk {
        actor: String,
        to: String,
    },
    Face {
        actor: String,
        to: String,
    },
    Clip {
        actor: String,
        clip: String,
    },
    /// To a darkness from 0 to 1.
    Fade(f32),
    Sound {
        path: String,
        volume: f32,
    },
    OpenBook(bool),
    TurnTo {
        spread: usize,
    },
    Reveal {
        page: usize,
        layer: usize,
        to: f32,
    },
}

impl Cutscene {
    /// Checks that a scene has every shot and place that this names.
    pub fn fits(&self, scene: &Scene, is_actor: impl Fn(&str) -> bool) -> Result<(), String> {
        let place = |name: &String| {
            if is_actor(name) || scene.hotspots.contains_key(name) {
                Ok(())
            } else {
                scene.mark(name).map(drop)
            }
        };
        self.place.values().try_for_each(|mark| scene.mark(mark).map(drop))?;
        self.lines.iter().flat_map(|line| line.looks.values()).try_for_each(place)?;
        self.blocks.iter().try_for_each(|block| match &block.action {
            TimelineAction::Camera { shot: Some(shot), .. } => scene.shot(shot).map(drop),
            TimelineAction::Walk { to, .. } | TimelineAction::Face { to, .. } => place(to),
            _ => Ok(()),
        })
    }
}

#[derive(Clone, Debug)]
pub struct Notebook {
    /// Two to a spread, left then right.
    pub pages: Vec<Arc<NotebookPage>>,
    pub cover: Arc<NotebookPage>,
    /// A page with nothing on it.
    pub blank: Arc<NotebookPage>,
    /// sRGB.
    pub cover_color: [u8; 3],
    pub paper_color: [u8; 3],
}

#[derive(Debug, Default)]
pub struct NotebookPage {
    pub name: String,
    pub layers: Vec<PageLayer>,
    /// Its file is wrong, so nothing can be said of its layers.
    pub is_unreadable: bool,
}

#[derive(Debug)]
pub struct PageLayer {
    pub name: String,
    pub picture: Vec<Element>,
    /// Darker parts are revealed first. With none, the picture's elements are revealed in turn.
    pub mask: Vec<Element>,
}

#[derive(Debug)]
pub enum Element {
    Image { file: ImageFile, at: Vec2, size: Vec2 },
    Text { text: String, at: Vec2, size: f32, width: f32, color: [u8; 3], is_centered: bool },
}
