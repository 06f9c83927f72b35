//! What the player means by an input, and the doing of it. A recording holds these, and no pixels.

use glam::{DVec2, Vec2};

use super::player::{Gait, Unreachable};
use super::rewind::Moment;
use super::{Game, picking, saving, steering};
use crate::content::widget::{Control, ControlCommand};
use crate::geometry::{Footing, ground};
use crate::story::screens::{self, Entry};
use crate::story::{Action, Event, Target, Verb, plan};
use crate::ui::input::{Button, Input};
use crate::ui::{Intent, VerbMenu};

#[derive(Clone, Debug, PartialEq)]
pub enum PlayerMove {
    Act(Action, Gait),
    /// To a point of the ground, or to the nearest that can be stood on.
    /// Where floors cross, the height says which is meant. With none it is the highest.
    Walk(DVec2, Option<f32>, Gait),
    /// One pace across the screen: right and up.
    Step(Vec2),
    Choose(usize),
    Press {
        screen: String,
        id: String,
        entry: Entry,
    },
    /// The answer to `game.ask`.
    Type(String),
    SkipLine,
    SkipAll,
    /// Closes the modal screen, or else leaves the close-up.
    Back,
    Rewind,
    EndFilm,
}

/// What an input has made of a tick.
pub struct Turn {
    pub player_move: Option<PlayerMove>,
    /// False if the game is paused, or the input was no part of the play.
    pub is_played: bool,
}

impl Game {
    /// Gives an input to the interface. The story is not touched until the turn is played.
    pub fn interpret(&mut self, input: Option<Input>) -> Turn {
        let (mut is_played, project) = (!self.ui.is_paused(), self.project().clone());
        let player_move = match input {
            None => None,
            Some(Input::FilmEnded) => Some(PlayerMove::EndFilm),
            Some(input) => {
                is_played &= !matches!(input, Input::Finger(_));
                // The corner's buttons are there only while the pointer is.
                if let Input::Click(at, _) = input {
                    self.ui.point_at(Some(at));
                }
                let screen = self.screen(&project.content);
                let intent = self.ui.handle(input, &screen);
                is_played &= !matches!(intent, Some(Intent::Ask(_)));
                intent.and_then(|intent| self.move_for(intent))
            }
        };
        Turn { player_move, is_played: is_played && !self.ui.is_paused() }
    }

    fn move_for(&mut self, intent: Intent) -> Option<PlayerMove> {
        let is_possible = |made: &PlayerMove| self.allows(made);
        match intent {
            Intent::Ask(request) => {
                self.requests.push(request);
                None
            }
            Intent::SkipLine => Some(PlayerMove::SkipLine),
            Intent::SkipAll => Some(PlayerMove::SkipAll),
            Intent::Choose(index) => Some(PlayerMove::Choose(index)).filter(is_possible),
            Intent::Type(text) => Some(PlayerMove::Type(text)).filter(is_possible),
            Intent::Back => Some(PlayerMove::Back).filter(is_possible),
            Intent::Rewind => Some(PlayerMove::Rewind).filter(is_possible),
            Intent::Press { screen, id, entry } => self
                .event_for_press(&screen, &id, &entry)
                .ok()
                .map(|_| PlayerMove::Press { screen, id, entry }),
            _ if !self.accepts_actions() => None,
            Intent::Step(way) => Some(PlayerMove::Step(way)),
            Intent::Click { at, button, item } => self.click(at, button, item),
            Intent::Act(verb, target) => {
                self.if_in_reach(Action { verb, target, item: None }, Gait::Walk)
            }
            Intent::Use { target, item } => self.aim_at(target, item, Gait::Walk, None),
        }
    }

    fn click(&mut self, at: Vec2, button: Button, item: Option<String>) -> Option<PlayerMove> {
        let world = &self.director.world;
        let gait = if button == Button::Double { Gait::Run } else { Gait::Walk };
        match picking::target_near(world, at, self.ui.finger()) {
            Some(target) if button == Button::Right => {
                self.if_in_reach(Action { verb: Verb::Look, target, item: None }, gait)
            }
            Some(target) => self.aim_at(target, item, gait, Some(at)),
            None if button == Button::Right
                || world.story.current_shot(&world.project.content).is_closeup =>
            {
                None
            }
            None => {
                let point = picking::ground_at(world, at)?.position;
                let stack = self.story().current_scene(&self.project().content).set.stack();
                Some(PlayerMove::Walk(ground(point), stack.headroom.map(|_| point.y), gait))
            }
        }
    }

    /// Does what a left click on a target does, which may be to offer its verbs.
    fn aim_at(
        &mut self,
        target: Target,
        item: Option<String>,
        gait: Gait,
        at: Option<Vec2>,
    ) -> Option<PlayerMove> {
        let (project, story) = (self.project().clone(), self.story());
        let verbs = if item.is_some() { Vec::new() } else { story.verbs_for(&project, &target) };
        if verbs.is_empty() {
            return self.if_in_reach(story.click_action(&project, target, item), gait);
        }
        let content = &project.content;
        let name = target.shown(content, story.scene()).unwrap_or_default().to_owned();
        let at = at
            .or_else(|| self.shown().marker(&target))
            .or(self.ui.pointer())
            .unwrap_or(content.size.as_vec2() / 2.0);
        let verbs = verbs
            .into_iter()
            .map(|verb| {
                (
                    verb,
                    project.registry.verb_id(verb).to_owned(),
                    project.registry.verb_text(content, verb),
                )
            })
            .collect();
        self.ui.offer_verbs(VerbMenu { target, name, verbs, at });
        None
    }

    fn if_in_reach(&mut self, action: Action, gait: Gait) -> Option<PlayerMove> {
        if plan::for_action(self.project(), self.story(), action.clone()).is_none() {
            self.tell_unreachable();
            return None;
        }
        self.ui.note_verb(action.verb);
        Some(PlayerMove::Act(action, gait))
    }

    pub(super) fn tell_unreachable(&mut self) {
        let words = &self.director.world.project.content.locale.translations;
        self.ui.notify(words.menu("There is no way to get there.").into());
    }

    /// Whether an answer, a way back or a rewind has anything to act on.
    pub fn allows(&self, player_move: &PlayerMove) -> bool {
        match player_move {
            PlayerMove::Choose(index) => *index < self.menu().len(),
            PlayerMove::Type(text) => self.handlers.answer_for(&self.director, text).is_some(),
            PlayerMove::Back => match self.story().top_screen() {
                Some(top) => self.accepts_presses() && self.is_closable(top),
                None => self.accepts_actions() && self.story().shot_behind().is_some(),
            },
            PlayerMove::Rewind => !self.director.world.past.is_empty(),
            _ => true,
        }
    }

    /// One whose view has failed must not trap the player.
    pub(super) fn is_closable(&self, id: &str) -> bool {
        self.views.has_failed(id)
            || self.project().registry.screens.get(id).is_none_or(|screen| screen.is_closable)
    }

    /// The controls of the game's own screens that the player could use now, each with its screen.
    pub fn controls(&mut self) -> Vec<(String, Control)> {
        let (project, mut controls) = (self.project().clone(), Vec::new());
        let story = self.story();
        let is_offered = |id: &&String| {
            story.offers_screen(&project, id)
                && (story.top_screen() == Some(*id) || self.accepts_actions())
        };
        let offered: Vec<_> = project
            .registry
            .screens
            .keys()
            .filter(is_offered)
            .filter(|_| self.accepts_presses())
            .collect();
        for id in offered {
            let tree = self.views.of_screen(&mut self.director.world, id);
            let own = tree.iter().flat_map(|tree| tree.controls());
            let own = own.filter(|control| {
                control.is_enabled && !matches!(control.command, Some(ControlCommand::Engine(_)))
            });
            controls.extend(own.map(|control| (id.clone(), control.clone())));
        }
        controls
    }

    pub fn event_for_press(
        &mut self,
        screen: &str,
        id: &str,
        entry: &Entry,
    ) -> Result<Event, String> {
        let controls = self.controls();
        let control = controls.iter().find(|(own, control)| own == screen && control.id == id);
        screens::press(
            self.project(),
            &control.ok_or(format!("`{id}` cannot be used now"))?.1,
            entry,
        )
    }

    /// It fails, and no handler runs, if a target is out of reach.
    pub fn make(&mut self, player_move: PlayerMove) -> Result<(), Unreachable> {
        match player_move {
            PlayerMove::Act(action, gait) => {
                self.set_off();
                let leaves_at_once = gait == Gait::Run
                    && (action.verb, &action.item) == (Verb::Use, &None)
                    && self.story().is_exit(self.project(), &action.target);
                let director = &mut self.director;
                director.act(action, gait)?;
                if leaves_at_once {
                    director.player.skip(&mut director.world);
                }
            }
            PlayerMove::Walk(at, height, gait) => {
                let area = self.story().walkable(&self.project().content, self.story().player());
                let highest = || area?.boundary.levels(at).first().copied();
                let point =
                    Footing { at, level: height.or_else(highest).unwrap_or(0.0) }.position();
                let walk =
                    plan::for_point(self.project(), self.story(), point).ok_or(Unreachable)?;
                self.set_off();
                self.director.player.start(&mut self.director.world, walk, gait)?;
            }
            PlayerMove::Step(way) => {
                self.set_off();
                steering::step(&mut self.director.world, &mut self.director.player, way)
            }
            PlayerMove::Choose(index) => {
                self.remember();
                self.handlers.choose(&mut self.director, index)
            }
            PlayerMove::Type(text) => {
                self.remember();
                self.handlers.answer(&self.director, &text)
            }
            PlayerMove::Press { screen, id, entry } => {
                let event = self.event_for_press(&screen, &id, &entry).map_err(|_| Unreachable)?;
                self.press(event)
            }
            PlayerMove::Back => match self.story().top_screen() {
                Some(top) => self.press(screens::closing(top)),
                None => {
                    self.director.world.story.leave_closeup();
                    self.director.world.sync_stage();
                }
            },
            PlayerMove::SkipLine => self.handlers.skip_line(&mut self.director),
            PlayerMove::SkipAll => self.handlers.skip(&mut self.director),
            PlayerMove::Rewind => self.rewind(),
            PlayerMove::EndFilm => self.director.world.stage.film = None,
        }
        Ok(())
    }

    /// A press stops the player, so that nothing that they had set off for follows it.
    fn press(&mut self, event: Event) {
        let (player, director) = (self.story().player().to_owned(), &mut self.director);
        director.player.stop(&mut director.world, &player);
        self.remember();
        self.director.world.story.push_event(event);
    }

    fn moment(&self) -> Option<Moment> {
        let save =
            || crate::save::Save { walk: None, ..saving::save(&self.director, &self.handlers) };
        (self.project().content.has_rewind && !self.forgets_past)
            .then(|| Moment { save: save(), logged: self.handlers.lines_behind(&self.director) })
    }

    fn remember(&mut self) {
        if let Some(moment) = self.moment() {
            self.director.world.past.push(moment);
        }
    }

    pub(super) fn set_off(&mut self) {
        if let Some(moment) = self.moment() {
            self.director.world.past.set_off(moment);
        }
    }

    fn rewind(&mut self) {
        let Some(Moment { save, logged }) = self.director.world.past.pop() else { return };
        self.director.world.transcript.log.truncate(logged);
        match self.resume(&save) {
            Ok(_) => {
                self.ui.notify(self.project().content.locale.translations.menu("Rewound.").into())
            }
            Err(cause) => self.ui.notify(cause),
        }
    }
}
