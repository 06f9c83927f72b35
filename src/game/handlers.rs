//! Runs handlers one at a time, and has the stage show their steps, or jump to the end of them.

use super::acting::Conversation;
use super::cutscenes::HandlerActivity;
use super::director::Director;
use super::transcript::Showing;
use crate::stage::RunningSteps;
use crate::story::context::Effect;
use crate::story::dialog::open_menu;
use crate::story::step::{Choice, Step};
use crate::story::transaction::{Answer, Journal, Progress, Transaction};
use crate::story::{Action, Event, Story, Target};

#[derive(Default)]
pub struct HandlerRunner {
    running: Option<RunningHandler>,
    /// The options on screen, from a dialog or an inline choice.
    menu: Vec<Choice>,
    /// For a dialog, the key of each.
    menu_keys: Vec<String>,
    /// Whether a handler has run since the menu and the routines' conditions were worked out.
    is_stale: bool,
    /// Whether a scene has been entered since the last autosave.
    has_entered: bool,
}

struct RunningHandler {
    transaction: Transaction,
    steps: RunningSteps,
    is_skipping: bool,
    /// To the inline choice or the question being awaited.
    answer: Option<Answer>,
    achieved: Vec<String>,
    /// How long the log was before its steps began.
    logged: usize,
}

/// Whether a click would end a step.
fn is_presentation(step: &Step) -> bool {
    matches!(step, Step::Say { .. } | Step::Video { .. } | Step::Card { .. })
}

impl HandlerRunner {
    /// Drops all that is running, and sets the stage for another story.
    pub fn start_over(&mut self, director: &mut Director, story: Story) {
        if let Some(running) = self.running.take() {
            running.transaction.abandon(&mut director.world.scripts);
        }
        *self = Self { is_stale: true, ..Self::default() };
        director.start_over(story);
    }

    pub fn transaction(&self) -> Option<&Transaction> {
        self.running.as_ref().map(|running| &running.transaction)
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub fn activity(&self) -> HandlerActivity {
        match self.transaction() {
            None => HandlerActivity::Idle,
            Some(running) if running.steps.iter().any(is_presentation) => {
                HandlerActivity::Presenting
            }
            Some(_) => HandlerActivity::Running,
        }
    }

    /// The options that the player must pick from, if any.
    pub fn menu(&self, director: &Director) -> &[Choice] {
        if director.holds_player() { &[] } else { &self.menu }
    }

    /// Whether time passes in the story: the player walks, timers count and events are answered.
    pub fn is_play_on(&self, director: &Director) -> bool {
        !self.is_running()
            && director.world.story.ending().is_none()
            && !director.cutscenes.stops_play()
    }

    pub fn is_game_over(&self, director: &Director) -> bool {
        !self.is_running()
            && director.world.story.ending().is_some()
            && !director.cutscenes.stops_play()
    }

    /// Whether a dialog's option on screen has been picked before.
    pub fn was_chosen(&self, story: &Story, index: usize) -> bool {
        self.menu_keys.get(index).is_some_and(|key| story.state().chosen.contains(key))
    }

    /// The prompt of the question that the player must answer, if any.
    pub fn question(&self, director: &Director) -> Option<&String> {
        let running = self
            .running
            .as_ref()
            .filter(|running| running.answer.is_none() && !director.holds_player())?;
        Some(running.transaction.question()?.0)
    }

    /// Whether the player may use a screen that is offered.
    pub fn accepts_presses(&self, director: &Director) -> bool {
        self.is_play_on(director)
            && director.world.story.queue().is_empty()
            && !director.holds_player()
    }

    /// Whether the player may click on the scene.
    pub fn accepts_actions(&self, director: &Director) -> bool {
        self.accepts_presses(director)
            && !director.world.story.is_held_by_menu()
            && !director.player.is_astray(&director.world)
    }

    /// Whether the running handler opens the game or a chapter.
    pub fn is_opening(&self) -> bool {
        self.transaction().is_some_and(|running| {
            running.checkpoint.queue().front() == Some(&Event::Begin)
                || running.steps.iter().any(|step| matches!(step, Step::Card { .. }))
                || running.journal.entries.iter().any(|entry| entry.steps == "card")
        })
    }

    /// How many lines of the log a load would not say again.
    pub fn lines_behind(&self, director: &Director) -> usize {
        let logged = director.world.transcript.log.len();
        self.running.as_ref().map_or(logged, |running| running.logged.min(logged))
    }

    pub fn note_lines_behind(&mut self, count: usize) {
        if let Some(running) = &mut self.running {
            running.logged = count;
        }
    }

    /// True once after a scene has been entered, as soon as no handler runs.
    pub fn take_autosave(&mut self, director: &Director) -> bool {
        !self.is_running()
            && director.world.story.ending().is_none()
            && std::mem::take(&mut self.has_entered)
    }

    /// Runs handlers until one waits, or no event does.
    pub fn tick(&mut self, director: &mut Director) {
        if let Some(running) = &mut self.running {
            running.steps.elapsed += 1;
        }
        loop {
            let showing = match &self.running {
                Some(running)
                    if running.transaction.awaits_answer() && running.answer.is_none() =>
                {
                    break;
                }
                Some(running) if running.is_skipping => Showing::Skipped,
                Some(_) if director.cutscenes.is_awaited() => break,
                Some(running) if director.world.stage.is_done(&running.steps) => Showing::Watched,
                Some(_) => break,
                None => {
                    // What is at the top of a ladder happens once the player is.
                    let player = director.world.stage.bodies.get(director.world.story.player());
                    let is_climbing = player.is_some_and(|body| body.flight.is_some());
                    if is_climbing || !self.is_play_on(director) || !self.open(director, &[]) {
                        break;
                    }
                    Showing::Watched
                }
            };
            self.advance(director, showing);
            self.show_steps(director, showing);
        }
        self.refresh(director);
    }

    /// Takes a checkpoint for the event at the head of the queue. False if there is none.
    fn open(&mut self, director: &mut Director, old_rolls: &[i64]) -> bool {
        let world = &mut director.world;
        let Some(transaction) = Transaction::open(&mut world.scripts, &world.story, old_rolls)
        else {
            return false;
        };
        if let Some(Event::Act(Action { target: Target::Actor(actor), .. })) =
            world.story.queue().front()
        {
            director.conversation.engage(actor);
        }
        if let Some(Event::Act(action)) = world.story.queue().front() {
            director.conversation.item = action.item.clone();
        }
        if matches!(
            world.story.queue().front(),
            Some(Event::Act(_) | Event::Step { .. } | Event::StepOff { .. })
        ) {
            world.past.arrive();
        }
        let (steps, logged) = (RunningSteps::default(), world.transcript.log.len());
        self.running = Some(RunningHandler {
            transaction,
            steps,
            is_skipping: false,
            answer: None,
            achieved: Vec::new(),
            logged,
        });
        true
    }

    /// Ends the steps on the stage, and runs the handler to its next ones without beginning them.
    fn advance(&mut self, director: &mut Director, showing: Showing) {
        let Some(mut running) = self.running.take() else { return };
        let world = &mut director.world;
        let walker = world.story.player().to_owned();
        if showing != Showing::Watched {
            for step in &running.steps.steps {
                world.stage.finish(step);
            }
            // The turn to look at something is no step, but is over too.
            if let Some(body) =
                world.stage.bodies.get_mut(&walker).filter(|body| body.walk.is_none())
            {
                body.arrive();
            }
        }

        let (transaction, mut effects) = (&mut running.transaction, Vec::new());
        let progress = transaction.advance(
            &mut world.scripts,
            &mut world.story,
            running.answer.take(),
            &mut effects,
        );
        self.is_stale = true;
        self.has_entered |= effects.contains(&Effect::Entered);
        for effect in &effects {
            if let Effect::Achieved(id) = effect {
                running.achieved.push(id.clone());
            }
        }
        self.menu.clear();
        if !transaction.lets_player_walk_on(
            &world.project,
            &world.story,
            director.player.pending_action(),
        ) {
            director.player.stop(world, &walker);
        }
        director.show_effects(effects, showing);

        match progress {
            Progress::Waiting => self.running = Some(running),
            Progress::Committed => {
                director.world.commit_to_profile(&running.transaction.checkpoint, running.achieved);
                director.world.stage.fade_in()
            }
            Progress::RolledBack(problem) => {
                self.start_over(director, director.world.story.clone());
                director.world.problems.push(problem);
            }
        }
    }

    /// Begins on the stage what the handler now awaits.
    pub fn show_steps(&mut self, director: &mut Director, showing: Showing) {
        let Some(running) = &mut self.running else { return };
        // A choice is the player's to make, and what follows it is watched.
        running.is_skipping &= !running.transaction.awaits_answer();
        running.logged = director.world.transcript.log.len();
        running.steps = director.begin_steps(running.transaction.steps.clone(), showing);
    }

    /// Works out the menu and the routines' conditions again, if a handler has run since.
    pub fn refresh(&mut self, director: &mut Director) {
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        let may_open_dialog = self.is_play_on(director) && director.world.story.queue().is_empty();
        let world = &mut director.world;
        (self.menu_keys, self.menu) = if may_open_dialog {
            open_menu(&mut world.scripts, &mut world.story, &mut world.problems).into_iter().unzip()
        } else {
            (
                Vec::new(),
                self.transaction().and_then(Transaction::choices).unwrap_or_default().to_vec(),
            )
        };
        if !self.is_running() && world.story.menu_key().is_none() {
            director.conversation = Conversation::default();
        }
        director.routines.test_conditions(world);
    }

    /// Runs the first event's handler at once, up to the step after a journal's last, which is not
    /// yet shown. False if its steps have changed since the journal was written.
    pub fn replay(&mut self, director: &mut Director, journal: &Journal) -> bool {
        if !self.open(director, &journal.rolls) {
            return false;
        }
        self.advance(director, Showing::Replayed);
        for entry in &journal.entries {
            let Some(running) = &mut self.running else { return false };
            let Some(answer) = running.transaction.matches(entry) else { return false };
            running.answer = answer;
            self.show_steps(director, Showing::Replayed);
            self.advance(director, Showing::Replayed);
        }
        // A load enters nothing that has not been saved.
        self.has_entered = false;
        true
    }

    /// Picks an option of the menu on screen, if it has one with this index.
    pub fn choose(&mut self, director: &mut Director, index: usize) {
        if index >= self.menu(director).len() {
            return;
        }
        match &mut self.running {
            Some(running) => running.answer = Some(Answer::Picked(index)),
            None => director
                .world
                .story
                .push_event(Event::Choose { option: self.menu_keys[index].clone() }),
        }
        self.menu.clear();
    }

    /// What a typed line would be to the question on screen, if there is one and it takes that.
    pub fn answer_for(&self, director: &Director, typed: &str) -> Option<Answer> {
        self.question(director)?;
        self.transaction()?.answer_for(&director.world.project, typed)
    }

    pub fn answer(&mut self, director: &Director, typed: &str) {
        if let Some((answer, running)) = self.answer_for(director, typed).zip(self.running.as_mut())
        {
            running.answer = Some(answer);
        }
    }

    /// Finishes the running handler on the next tick, or takes it as far as its next choice. It
    /// also ends a cutscene, unless that only plays beside the handler.
    pub fn skip(&mut self, director: &mut Director) {
        if !self.is_running() || director.holds_player() || director.cutscenes.is_awaited() {
            director.cutscenes.stop(&mut director.world);
        }
        if let Some(running) = &mut self.running {
            running.is_skipping |= !running.transaction.awaits_answer();
        }
    }

    pub fn skip_line(&mut self, director: &mut Director) {
        director.cutscenes.skip_line(&mut director.world);
        for step in self.running.iter().flat_map(|running| &running.steps.steps) {
            if is_presentation(step) {
                director.world.stage.finish(step);
            }
        }
    }

    /// The change is also made to a running handler's checkpoint, so that a reload keeps it.
    #[cfg(feature = "tools")]
    pub fn edit_story(&mut self, director: &mut Director, edit: impl Fn(&mut Story)) {
        edit(&mut director.world.story);
        if let Some(running) = &mut self.running {
            edit(&mut running.transaction.checkpoint);
        }
        self.is_stale = true;
    }
}
