//! What the interface is told about the game.

use super::Game;
use crate::content::Content;
use crate::content::cutscene::SpeechStyle;
use crate::content::theme::Cursor;
use crate::stage::CARD_TICKS;
use crate::stage::speech::SpokenLine;
use crate::story::{Target, Verb};
use crate::ui::{MenuPage, Subtitle, TargetMarker, UiData};

/// Ticks that a chapter's title takes to fade in, and out.
const CARD_FADE_TICKS: f32 = 30.0;
/// The lines that the log goes back.
const LOG_LENGTH: usize = 300;

impl Game {
    fn cursor_for(&self, target: &Target) -> Cursor {
        match self.story.verb_for(&self.project, target) {
            Verb::Use if self.is_exit(target) => Cursor::Exit,
            Verb::Look => Cursor::Look,
            Verb::Use => Cursor::Use,
            Verb::Talk => Cursor::Talk,
        }
    }

    pub fn open_page(&mut self, page: MenuPage) {
        self.requests.extend(self.ui.open(page));
    }

    pub fn screen<'a>(&self, content: &'a Content) -> UiData<'a> {
        let (shown, words) = (self.shown(), &content.translations);
        let subtitle = |line: &SpokenLine| Subtitle {
            text: line.text.clone(),
            speaker: Some(&content.cast[&line.actor]),
            style: line.style,
            head: shown.on_actor(&line.actor, 1.0).filter(|_| self.stage.film.is_none()),
            is_voiced: line.voice.is_some(),
            serial: line.serial,
        };
        let film = self
            .stage
            .film
            .as_ref()
            .and_then(|(_, path)| content.captions.get(path.rsplit_once('.')?.0));
        let captions = film
            .into_iter()
            .flatten()
            .filter(|caption| caption.span.contains(&self.film_seconds))
            .map(|caption| {
                Subtitle {
                    text: caption.text.clone(),
                    speaker: None,
                    style: SpeechStyle::Subtitle,
                    head: None,
                    // A film is not dubbed, so in another language its subtitles are all that there is.
                    is_voiced: words.language == content.languages[0],
                    serial: caption.line.into(),
                }
            });
        let spot = |target: Target| {
            let at = match &target {
                Target::Hotspot(name) => {
                    shown.framing.point(self.story.current_shot(content).hotspot_pixels[name])
                }
                Target::Actor(name) => shown.on_actor(name, 0.5)?,
                Target::Item(_) => return None,
            };
            Some(TargetMarker {
                name: target.shown(content, &self.story.scene)?,
                at,
                cursor: self.cursor_for(&target),
                target,
            })
        };
        let is_free = self.accepts_actions() && !self.ui.is_paused();
        let mut spots: Vec<_> =
            is_free.then(|| self.targets()).into_iter().flatten().filter_map(spot).collect();
        spots.sort_by(|a, b| a.at.x.total_cmp(&b.at.x));
        let hovered = self.ui.pointer().filter(|_| is_free).and_then(|at| self.target_at(at));
        let strength = |left: u32| (left.min(CARD_TICKS - left) as f32 / CARD_FADE_TICKS).min(1.0);
        let log = self.log[self.log.len().saturating_sub(LOG_LENGTH)..]
            .iter()
            .filter(|_| self.ui.is_paused());
        UiData {
            content,
            inventory: self
                .story
                .inventory(content)
                .filter_map(|name| content.items.get_key_value(name))
                .collect(),
            menu: self
                .menu()
                .iter()
                .map(|choice| choice.shown(content, &self.story.player))
                .collect(),
            subtitles: self.speech().map(subtitle).chain(captions).collect(),
            hover: hovered.and_then(|target| {
                Some((target.shown(content, &self.story.scene)?, self.cursor_for(&target)))
            }),
            spots,
            card: self
                .stage
                .card
                .as_ref()
                .map(|(title, left)| (words.name(title).to_owned(), strength(*left))),
            log: log.map(|said| (said.actor.clone(), said.text.clone())).collect(),
            is_busy: self.running.is_some() || self.is_player_held(),
            is_film: self.stage.film.is_some(),
            is_closeup: self.story.shot_behind.is_some(),
            is_over: self.is_over(),
        }
    }
}
