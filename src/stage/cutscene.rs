//! A cutscene while it plays. Nearly all that it shows is a function of one number, its tick, and
//! one that stops play acts on copies of the story and the stage. So however it ends, dropping it
//! leaves nothing.

use std::sync::Arc;

use glam::Vec2;

use super::Stage;
use super::speech::SpokenLine;
use crate::content::cutscene::{self, Cutscene, TimelineAction, TimelineBlock};
use crate::content::{Content, TICK};
use crate::frame::Sound;
use crate::story::Story;
use crate::story::step::Step;

pub struct PlayingCutscene {
    pub id: String,
    pub script: Arc<Cutscene>,
    pub tick: u32,
    /// A handler is waiting for it to end.
    pub is_awaited: bool,
    /// An author has stopped it at this tick.
    pub is_held: bool,
    /// How many of its lines have been put in the log.
    pub lines_logged: usize,
    /// The line being spoken, and its index.
    pub line: Option<(usize, SpokenLine)>,
    /// Its own story and stage, if it stops play.
    pub private_stage: Option<(Story, Stage)>,
    /// The scene that its shots are of.
    scene: String,
    blocks_begun: usize,
}

/// Where a cutscene's camera is.
pub struct CameraAim<'a> {
    pub shot: &'a str,
    /// A plate pixel.
    pub center: Vec2,
    pub zoom: f32,
}

/// How far the notebook has opened, and the spreads that a page is turning between.
pub struct PageTurn {
    pub open: f32,
    pub from: usize,
    pub to: usize,
    pub turn: f32,
}

impl PlayingCutscene {
    pub fn new(
        content: &Content,
        id: &str,
        story: &Story,
        stage: &Stage,
        is_awaited: bool,
    ) -> Self {
        Self::of(content, id, content.locale.cutscenes[id].clone(), story, stage, is_awaited)
    }

    pub fn of(
        content: &Content,
        id: &str,
        script: Arc<Cutscene>,
        story: &Story,
        stage: &Stage,
        is_awaited: bool,
    ) -> Self {
        let private_stage = script.kind.stops_play.then(|| {
            let (mut story, mut own) =
                (story.clone(), Stage { clock: stage.clock, ..Stage::default() });
            story.leave_closeup();
            for actor in story.state_mut().actors.values_mut() {
                actor.follows = None;
            }
            for (name, body) in &stage.bodies {
                story.state_mut().actor_mut(name).spot = body.spot;
            }
            for (actor, mark) in &script.place {
                let scene = story.scene().to_owned();
                story.place(content, actor, &scene, Some(mark));
            }
            own.follow(content, &story);
            own.props = stage.props.clone();
            (story, own)
        });
        Self {
            id: id.to_owned(),
            script,
            tick: 0,
            is_awaited,
            is_held: false,
            lines_logged: 0,
            line: None,
            private_stage,
            scene: story.scene().to_owned(),
            blocks_begun: 0,
        }
    }

    /// For carrying on in a scene other than the one that its shots are of.
    pub fn without_camera(self) -> Self {
        Self { scene: String::new(), ..self }
    }

    fn begun(&self) -> impl Iterator<Item = &TimelineBlock> {
        self.script.blocks.iter().take_while(|block| block.span.start <= self.tick)
    }

    pub fn line_index(&self) -> Option<usize> {
        self.script.lines.iter().position(|line| line.span.contains(&self.tick))
    }

    pub fn written_line(&self) -> Option<&cutscene::CutsceneLine> {
        self.line.as_ref().map(|(index, _)| &self.script.lines[*index])
    }

    /// Its own story and stage, once the picture has faded over to them.
    pub fn on_screen(&self) -> Option<&(Story, Stage)> {
        self.private_stage.as_ref().filter(|_| self.tick >= self.script.kind.fade)
    }

    /// In a kind that does not stop play, a camera block lasts until its timeline ends or the scene
    /// is left.
    fn camera_blocks<'a>(&'a self, scene: &'a str) -> impl Iterator<Item = &'a TimelineBlock> {
        let lasts = move |block: &&TimelineBlock| {
            self.private_stage.is_some() || (self.tick < block.until && self.scene == scene)
        };
        self.begun()
            .filter(|block| matches!(block.action, TimelineAction::Camera { .. }))
            .filter(lasts)
    }

    pub fn holds_player(&self, scene: &str) -> bool {
        self.private_stage.is_some()
            || self.written_line().is_some_and(|line| line.holds_player)
            || self.camera_blocks(scene).next().is_some()
    }

    /// With `cuts` the camera jumps to the end of each move. `resting` gives the middle of what a
    /// shot shows when left to itself.
    pub fn aim<'a>(
        &'a self,
        story: &'a Story,
        cuts: bool,
        resting: impl Fn(&str) -> Vec2,
    ) -> Option<CameraAim<'a>> {
        let at_rest = |shot| CameraAim { shot, center: resting(shot), zoom: 1.0 };
        self.camera_blocks(story.scene()).fold(None, |aim, block| {
            let TimelineAction::Camera { shot, center, zoom } = &block.action else { return aim };
            let from =
                shot.as_deref().map(at_rest).or(aim).unwrap_or_else(|| at_rest(story.shot()));
            let progress = if cuts { 1.0 } else { block.progress(self.tick) };
            let zoom = from.zoom * libm::powf(zoom.unwrap_or(from.zoom) / from.zoom, progress);
            Some(CameraAim {
                center: from.center.lerp(center.unwrap_or(from.center), progress),
                zoom,
                ..from
            })
        })
    }

    /// A value that starts at `first`, and that each block for which `goal` gives one moves there.
    fn animated(&self, first: f32, goal: impl Fn(&TimelineAction) -> Option<f32>) -> f32 {
        self.begun().fold(first, |value, block| {
            goal(&block.action)
                .map_or(value, |goal| value + (goal - value) * block.progress(self.tick))
        })
    }

    pub fn darkness(&self) -> f32 {
        self.animated(0.0, |action| {
            if let TimelineAction::Fade(darkness) = action { Some(*darkness) } else { None }
        })
    }

    /// None while the notebook is put away.
    pub fn page_turn(&self) -> Option<PageTurn> {
        let open = self.animated(0.0, |action| {
            if let TimelineAction::OpenBook(open) = action { Some(f32::from(*open)) } else { None }
        });
        let first = PageTurn {
            open,
            from: self.script.first_spread,
            to: self.script.first_spread,
            turn: 1.0,
        };
        let turned = |page_turn: PageTurn, block: &TimelineBlock| match block.action {
            TimelineAction::TurnTo { spread } => {
                PageTurn { open, from: page_turn.to, to: spread, turn: block.progress(self.tick) }
            }
            _ => page_turn,
        };
        (open > 0.0).then(|| self.begun().fold(first, turned))
    }

    /// A layer starts hidden if this cutscene reveals it, and is wholly there otherwise.
    pub fn revealed(&self, page_number: usize, layer_number: usize) -> f32 {
        let goal = |action: &TimelineAction| match *action {
            TimelineAction::Reveal { page, layer, to }
                if (page, layer) == (page_number, layer_number) =>
            {
                Some(to)
            }
            _ => None,
        };
        let first_goal = self.script.blocks.iter().find_map(|block| goal(&block.action));
        self.animated(if first_goal.is_some_and(|goal| goal > 0.0) { 0.0 } else { 1.0 }, goal)
    }

    /// The clip that an actor should loop now: a block's, else the line's, else the cutscene's.
    pub fn clip_of(&self, actor: &str) -> Option<&String> {
        let in_block = self.begun().filter(|block| self.tick < block.span.end).filter_map(
            |block| match &block.action {
                TimelineAction::Clip { actor: other, clip } if other == actor => Some(clip),
                _ => None,
            },
        );
        in_block
            .last()
            .or_else(|| self.written_line()?.clips.get(actor))
            .or(self.script.clips.get(actor))
    }

    /// Goes to a tick, and begins the blocks on the way. Returns the sounds that start on that very
    /// tick.
    pub fn go_to(&mut self, content: &Content, tick: u32) -> Vec<Sound> {
        let (script, before, mut sounds) =
            (self.script.clone(), std::mem::replace(&mut self.tick, tick), Vec::new());
        for (index, block) in
            script.blocks.iter().enumerate().take_while(|(_, block)| block.span.start <= tick)
        {
            let is_new = index >= self.blocks_begun;
            self.blocks_begun = self.blocks_begun.max(index + 1);
            if let TimelineAction::Sound { path, volume } = &block.action
                && is_new
                && block.span.start == tick
            {
                sounds.push(Sound { path: path.clone(), volume: *volume });
            }
            let is_ending = block.span.end <= tick && (is_new || block.span.end > before);
            let Some((story, stage)) = self.private_stage.as_mut().filter(|_| is_new || is_ending)
            else {
                continue;
            };
            // An actor who is not in the scene has nothing to show.
            let step = match &block.action {
                TimelineAction::Walk { actor, to } => {
                    Step::walk(content, story, actor.clone(), to, false)
                }
                TimelineAction::Face { actor, to } => Step::face(content, story, actor.clone(), to),
                _ => continue,
            };
            let Ok(step) = step else { continue };
            if is_new {
                step.apply(content, story);
                stage.begin(content, story, &step);
            }
            if let Step::Walk { actor, .. } = &step {
                let seconds = if is_ending { 0.0 } else { (block.span.end - tick) as f32 * TICK };
                if let Some(body) = stage.bodies.get_mut(actor) {
                    body.arrive_in(&content.cast[actor], seconds);
                }
            }
        }
        sounds
    }
}
