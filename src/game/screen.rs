//! What the interface is told about the game.

use super::director::Director;
use super::handlers::HandlerRunner;
use super::picking::target_near;
use super::picture::Shown;
use super::world::World;
use crate::content::Content;
use crate::content::cutscene::SpeechStyle;
use crate::content::theme::Cursor;
use crate::stage::CARD_TICKS;
use crate::story::{Target, Verb};
use crate::ui::{Subtitle, TargetMarker, Ui, UiData};

/// Ticks that a chapter's title takes to fade in, and out.
const CARD_FADE_TICKS: f32 = 30.0;
/// The lines that the log goes back.
const LOG_LENGTH: usize = 300;

/// `content` is the world's own, borrowed apart so that the result does not hold the game.
/// `film_seconds` is how far the film has played.
pub fn describe<'a>(
    content: &'a Content,
    director: &Director,
    handlers: &HandlerRunner,
    ui: &Ui,
    film_seconds: f64,
) -> UiData<'a> {
    let World { story, stage, transcript, .. } = &director.world;
    let shown = Shown::new(director, ui);
    let mut data = UiData {
        content,
        inventory: Vec::new(),
        menu: handlers
            .menu(director)
            .iter()
            .map(|choice| choice.shown(content, story.player()))
            .collect(),
        subtitles: subtitles(content, director, &shown, film_seconds),
        hover: None,
        spots: Vec::new(),
        card: stage.card.as_ref().map(|(title, left)| {
            let strength = (*left).min(CARD_TICKS - left) as f32 / CARD_FADE_TICKS;
            (content.locale.translations.name(title).to_owned(), strength.min(1.0))
        }),
        log: Vec::new(),
        is_busy: handlers.is_running() || director.holds_player(),
        is_film: stage.film.is_some(),
        is_closeup: story.shot_behind().is_some(),
        is_over: handlers.is_game_over(director),
    };
    for item in story.items(content, story.player()) {
        data.inventory.extend(content.items.get_key_value(item));
    }

    if ui.is_paused() {
        let latest = &transcript.log[transcript.log.len().saturating_sub(LOG_LENGTH)..];
        data.log = latest.iter().map(|said| (said.actor.clone(), said.text.clone())).collect();
    } else if handlers.accepts_actions(director) {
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

fn cursor_for(World { project, story, .. }: &World, target: &Target) -> Cursor {
    match story.click_action(project, target.clone(), None).verb {
        Verb::Use if story.is_exit(project, target) => Cursor::Exit,
        Verb::Look => Cursor::Look,
        Verb::Use => Cursor::Use,
        Verb::Talk => Cursor::Talk,
    }
}

/// From left to right.
fn markers<'a>(content: &'a Content, world: &World, shown: &Shown) -> Vec<TargetMarker<'a>> {
    let (story, mut markers) = (&world.story, Vec::new());
    for target in story.targets(&world.project) {
        let at = match &target {
            Target::Hotspot(name) => {
                Some(shown.framing.point(story.current_shot(content).hotspot_pixels[name]))
            }
            Target::Actor(name) => shown.on_actor(name, 0.5),
            Target::Item(_) => None,
        };
        if let Some((at, name)) = at.zip(target.shown(content, story.scene())) {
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
    for line in director.cutscenes.speech(&director.world) {
        subtitles.push(Subtitle {
            text: line.text.clone(),
            speaker: Some(&content.cast[&line.actor]),
            style: line.style,
            head: if film.is_some() { None } else { shown.on_actor(&line.actor, 1.0) },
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
