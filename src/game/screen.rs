//! What the interface is told about the game.

use super::Game;
use super::director::Director;
use super::picking::target_near;
use super::picture::Shown;
use super::world::World;
use crate::content::Content;
use crate::content::cutscene::SpeechStyle;
use crate::content::theme::Cursor;
use crate::geometry::rect::Rect;
use crate::stage::CARD_TICKS;
use crate::story::{Target, Verb};
use crate::ui::{Subtitle, TargetMarker, UiData};

/// Ticks that a chapter's title takes to fade in, and out.
const CARD_FADE_TICKS: f32 = 30.0;

impl Game {
    /// `content` is the game's own, borrowed apart so that the result does not hold the game.
    pub fn screen<'a>(&mut self, content: &'a Content) -> UiData<'a> {
        let mut data = self.describe(content);
        data.panes = self.panes(&data);
        data.modal_screen = self.top_screen().map(|id| self.is_closable(id));
        data
    }

    pub(super) fn describe<'a>(&self, content: &'a Content) -> UiData<'a> {
        let (director, ui, shown) = (&self.director, &self.ui, self.shown());
        let World { story, stage, transcript, profile, past, .. } = &director.world;
        let menu = self.menu().iter().enumerate().map(|(index, choice)| {
            (choice.shown(content, story.player()), self.handlers.was_chosen(story, index))
        });
        let mut data = UiData {
            content,
            inventory: Vec::new(),
            menu: menu.collect(),
            question: self.question().cloned(),
            modal_screen: self.top_screen().map(|id| self.is_closable(id)),
            subtitles: subtitles(content, director, &shown, self.film_seconds),
            hover: None,
            spots: Vec::new(),
            faces: shown.faces(),
            card: stage.card.as_ref().map(|(title, left)| {
                let strength = (*left).min(CARD_TICKS - left) as f32 / CARD_FADE_TICKS;
                (content.locale.translations.name(title).to_owned(), strength.min(1.0))
            }),
            log: Vec::new(),
            achievements: Default::default(),
            panes: Vec::new(),
            is_busy: self.handlers.is_running() || director.holds_player(),
            is_cinematic: self.is_cinematic(),
            is_opening: self.handlers.is_opening(),
            is_closeup: story.shot_behind().is_some(),
            is_over: self.is_over(),
            can_rewind: !past.is_empty(),
        };
        for item in story.items(content, story.player()) {
            data.inventory.extend(content.items.get_key_value(item));
        }

        if ui.is_paused() {
            let latest = transcript.latest(transcript.log.len());
            data.log = latest.iter().map(|said| (said.actor.clone(), said.text.clone())).collect();
            data.achievements = profile.achievements.clone();
        } else if self.accepts_actions() {
            data.spots = markers(content, &director.world, &shown);
            if let Some(target) =
                ui.pointer().and_then(|at| target_near(&director.world, at, ui.finger()))
            {
                let cursor = cursor_for(&director.world, &target);
                data.hover = target.shown(content, story.scene()).map(|name| (name, cursor));
            }
        }
        data
    }
}

fn cursor_for(World { project, story, .. }: &World, target: &Target) -> Cursor {
    match story.click_action(project, target.clone(), None).verb {
        Verb::Use if story.is_exit(project, target) => Cursor::Exit,
        Verb::Look => Cursor::Look,
        Verb::Use | Verb::Own(_) => Cursor::Use,
        Verb::Talk => Cursor::Talk,
    }
}

/// From left to right.
fn markers<'a>(content: &'a Content, world: &World, shown: &Shown) -> Vec<TargetMarker<'a>> {
    let (story, mut markers) = (&world.story, Vec::new());
    for target in story.targets(&world.project) {
        if let Some((at, name)) = shown.marker(&target).zip(target.shown(content, story.scene())) {
            markers.push(TargetMarker { name, at, cursor: cursor_for(world, &target), target });
        }
    }
    markers.sort_by(|a, b| a.at.x.total_cmp(&b.at.x));
    markers
}

fn subtitles<'a>(
    content: &'a Content,
    director: &Director,
    shown: &Shown,
    film_seconds: f64,
) -> Vec<Subtitle<'a>> {
    let (film, mut subtitles) = (&director.world.stage.film, Vec::new());
    let screen = Rect::sized(content.size.as_vec2());
    for line in director.cutscenes.speech(&director.world) {
        let actor = Some(&line.actor).filter(|actor| !actor.is_empty());
        let on_actor = |height| shown.on_actor(actor?, height);
        let is_seen = |height| on_actor(height).is_some_and(|at| screen.contains(at));
        subtitles.push(Subtitle {
            text: line.text.clone(),
            speaker: actor.map(|actor| director.world.story.role(content, actor)),
            style: line.style,
            head: on_actor(1.0).filter(|_| film.is_none() && (is_seen(0.9) || is_seen(0.5))),
            is_voiced: line.voice.is_some(),
            serial: line.serial,
        });
    }
    let captions =
        film.as_ref().and_then(|(_, path)| content.locale.captions.get(path.rsplit_once('.')?.0));
    for caption in
        captions.into_iter().flatten().filter(|caption| caption.span.contains(&film_seconds))
    {
        subtitles.push(Subtitle {
            text: caption.text.clone(),
            speaker: None,
            style: SpeechStyle::Subtitle,
            head: None,
            // A film is not dubbed, so in another language its subtitles are all that there is.
            is_voiced: content.locale.translations.language == content.languages[0],
            serial: caption.line.into(),
        });
    }
    subtitles
}
