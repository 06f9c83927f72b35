//! A game that is played in a page.

use std::sync::Arc;
use std::time::Duration;

use glam::{UVec2, Vec2};
use wasm_bindgen::prelude::*;
use web_time::Instant;

use super::display::{Canvas, Display};
use crate::backend::audio::Audio;
use crate::content::TICK;
use crate::content::problem::as_lines;
use crate::formats::LoadOptions;
use crate::game::Game;
use crate::platform::jobs::JobQueue;
use crate::platform::{Platform, terminal};
use crate::runtime::controls::{KeyStroke, Pointer, ScreenPoint, TouchPhase};
use crate::runtime::gamepad::Gamepads;
use crate::runtime::{self, Pace, Runtime};
use crate::save::Save;
use crate::story;
use crate::ui::input::Input;

/// Seconds. After a longer stall the game carries on from where it was, rather than racing.
const LONGEST_CATCH_UP: f32 = 0.5;
/// No further job is begun in a frame once so much time has gone on them.
const TIME_FOR_JOBS: Duration = Duration::from_millis(4);

#[wasm_bindgen]
pub struct WebGame {
    runtime: Runtime,
    jobs: Arc<JobQueue>,
    canvas: Canvas,
    /// Physical pixels to a point.
    density: f32,
    pointer: Pointer,
    gamepads: Gamepads,
    /// Seconds that have passed and not been played.
    owed: f32,
    /// Whether the last frame drew nothing, or drew actors, and the usual time after one that is idle.
    was_idle: bool,
    was_timed: bool,
    idle_seconds: f32,
    /// Whether the last frame was a scene's first, whose time is not played.
    was_entering: bool,
    /// The stage's clock when the page was last left.
    left_at: Option<u64>,
}

#[wasm_bindgen]
impl WebGame {
    #[wasm_bindgen(constructor)]
    pub fn new(display: Display) -> Result<Self, String> {
        let jobs = Arc::new(JobQueue::default());
        let platform = Platform::web(jobs.clone());
        let scripts = runtime::open(&platform.files, &LoadOptions::default())
            .map_err(|problems| as_lines(&problems))?;
        let story = story::begin(&scripts.project, None, None)?;
        let audio = Audio::on_speakers(&platform.files);
        let mut runtime = Runtime::new(platform, Game::new(scripts, story), audio, Pace::Live);
        runtime.read_options(None);
        runtime.read_profile();
        let ui = &mut runtime.game.ui;
        ui.has_system_keyboard = true;
        // A page may go full screen only when the player asks.
        (ui.has_debug_keys, ui.can_quit, ui.options.full_screen) = (false, false, false);
        runtime.begin(None, None)?;
        runtime.open_title();

        let (gpu, canvas) = display.into_parts();
        runtime.use_gpu(gpu)?;
        let (pointer, gamepads) = (Pointer::default(), Gamepads::open());
        let mut game = Self {
            runtime,
            jobs,
            canvas,
            density: 1.0,
            pointer,
            gamepads,
            owed: 0.0,
            was_idle: false,
            was_timed: false,
            idle_seconds: TICK,
            was_entering: false,
            left_at: None,
        };
        game.runtime.draw()?;
        Ok(game)
    }

    /// Takes the place of one whose device was lost.
    pub fn use_display(&mut self, display: Display) -> Result<(), String> {
        let (gpu, canvas) = display.into_parts();
        self.canvas = canvas;
        self.runtime.use_gpu(gpu)
    }

    pub fn has_lost_device(&self) -> bool {
        self.runtime.renderer.as_ref().is_some_and(|renderer| renderer.gpu.is_lost())
    }

    pub fn resize(&mut self, width: u32, height: u32, density: f32) {
        (self.canvas.size, self.density) = (UVec2::new(width, height), density);
    }

    /// Plays some seconds, and draws. False while the game waits for files, in which time it stands
    /// still, so that nothing is played unseen.
    pub fn frame(&mut self, seconds: f32) -> Result<bool, String> {
        let began = Instant::now();
        self.time_last_frame(seconds);
        while self.jobs.run_one() && began.elapsed() < TIME_FOR_JOBS {}

        self.runtime.take_inputs(self.gamepads.inputs());
        self.runtime.take_inputs(self.pointer.hold(self.runtime.is_in_menu(), began));
        let is_running = !self.runtime.is_picture_late() && self.runtime.is_ready();
        let seconds = if self.was_entering { seconds.min(TICK) } else { seconds };
        self.owed = if is_running { (self.owed + seconds).min(LONGEST_CATCH_UP) } else { 0.0 };
        while self.owed >= TICK && !self.runtime.is_entering() {
            self.owed -= TICK;
            for problem in self.runtime.tick(None) {
                terminal::error(problem);
            }
        }
        self.was_entering = self.runtime.is_entering();
        if self.was_entering {
            self.owed = 0.0;
        }

        self.runtime.fit_screen(self.canvas.size);
        let has_changed = self.runtime.draw_behind(Some(1.0 - self.owed / TICK))?;
        self.was_timed = has_changed && self.runtime.wants_frame_time();
        self.was_idle = !has_changed;
        if let Some(renderer) = &mut self.runtime.renderer {
            self.canvas.show(renderer, has_changed);
        }
        Ok(is_running)
    }

    /// A page cannot wait for the GPU, but the browser does before it asks for the next frame. One that
    /// saves power asks less often whatever is drawn, which the frames that draw nothing show.
    fn time_last_frame(&mut self, seconds: f32) {
        if self.was_idle {
            self.idle_seconds += (seconds.min(4.0 * TICK) - self.idle_seconds) / 30.0;
        } else if self.was_timed {
            let seconds = seconds * (TICK / self.idle_seconds).min(1.0);
            self.runtime.note_frame_time(Duration::try_from_secs_f32(seconds).unwrap_or_default());
        }
    }

    /// A browser lets sound begin only in answer to the player.
    pub fn start_sound(&mut self) {
        if let Err(cause) = self.runtime.audio.connect() {
            terminal::note(format_args!("no sound device could be opened ({cause})"));
        }
    }

    /// The page is out of sight, and may be closed with no more warning.
    pub fn leave(&mut self) {
        self.runtime.audio.disconnect();
        let clock = Some(self.runtime.game.stage().clock);
        if std::mem::replace(&mut self.left_at, clock) == clock {
            return;
        }
        if let Err(failure) = self.runtime.save_for_later() {
            self.runtime.game.ui.notify(failure);
        }
    }

    /// Takes in a save, options or a profile from a file. False if it is none of those, or of another game.
    pub fn upload(&mut self, name: &str, text: &str) -> bool {
        let runtime = &mut self.runtime;
        let Ok(save) = Save::from_text(text) else {
            return (name.starts_with("options") && runtime.adopt_options(text))
                || runtime.adopt_profile(text);
        };
        let slot = name.strip_suffix(".json").unwrap_or(name);
        let is_taken = save.game == runtime.game.project().content.id
            && runtime.store.adopt(slot, &save).is_ok();
        runtime.game.ui.show_slots(runtime.list_slots());
        is_taken
    }

    pub fn is_paused(&self) -> bool {
        self.runtime.game.ui.is_paused()
    }

    pub fn language(&self) -> String {
        self.runtime.game.project().content.locale.translations.language.clone()
    }

    #[wasm_bindgen(getter)]
    pub fn full_screen(&self) -> bool {
        self.runtime.game.ui.options.full_screen
    }

    #[wasm_bindgen(setter)]
    pub fn set_full_screen(&mut self, is_on: bool) {
        self.runtime.game.ui.options.full_screen = is_on;
    }

    /// What a playtest's `state` would say of the story and the screen, as JSON.
    pub fn state(&mut self) -> String {
        let mut state = crate::playtest::state::describe(&self.runtime.game);
        state["interface"] = crate::playtest::state::interface(&mut self.runtime.game);
        state.to_string()
    }
}

/// The page's events. Places are in points, from the canvas's corner.
#[wasm_bindgen]
impl WebGame {
    fn place(&self, x: f32, y: f32) -> ScreenPoint {
        let game = self.runtime.game.project().content.size.as_vec2();
        ScreenPoint::new(
            Vec2::new(x, y) * self.density,
            self.canvas.size.as_vec2(),
            self.density,
            game,
        )
    }

    /// Says whether the place is in the picture, where the game draws its own cursor.
    pub fn point(&mut self, x: f32, y: f32) -> bool {
        let at = self.place(x, y).pixel;
        self.runtime.take_inputs([Input::Point(at)]);
        at.is_some()
    }

    pub fn press(&mut self, x: f32, y: f32, is_right: bool) {
        self.runtime.take_inputs(self.pointer.press(self.place(x, y), is_right, Instant::now()));
    }

    pub fn release(&mut self, x: f32, y: f32) {
        self.runtime.take_inputs(self.pointer.release(self.place(x, y)));
    }

    /// Whether a field waits for text, which the page then gives with `type_text`.
    pub fn is_typing(&self) -> bool {
        self.runtime.game.ui.typing_place().is_some()
    }

    /// What `is_composing` is only shown.
    pub fn type_text(&mut self, text: String, is_composing: bool) {
        self.runtime.take_inputs([if is_composing {
            Input::Composing(text)
        } else {
            Input::Text(text)
        }]);
    }

    pub fn scroll(&mut self, notches: f32) {
        self.runtime.take_inputs(self.pointer.scroll(notches));
    }

    /// `kind` is the type of a `PointerEvent`, and `age` the seconds since it happened.
    pub fn touch(&mut self, kind: &str, id: u32, x: f32, y: f32, age: f32) {
        let phase = match kind {
            "pointerdown" => TouchPhase::Began,
            "pointermove" => TouchPhase::Moved,
            "pointerup" => TouchPhase::Ended,
            _ => TouchPhase::Cancelled,
        };
        let (point, is_in_menu, now) =
            (self.place(x, y), self.runtime.is_in_menu(), Instant::now());
        let time = Duration::try_from_secs_f32(age)
            .ok()
            .and_then(|age| now.checked_sub(age))
            .unwrap_or(now);
        self.runtime.take_inputs(self.pointer.hold(is_in_menu, time));
        self.runtime.take_inputs(self.pointer.touch(
            id.into(),
            phase,
            point,
            self.runtime.may_scroll(),
            time,
        ));
    }

    /// Lays the interface out for a finger, before any has touched it.
    pub fn expect_finger(&mut self) {
        self.runtime.take_inputs([self.place(0.0, 0.0).finger()]);
    }

    /// Says whether the key is the game's, and so not the browser's.
    pub fn key(&mut self, event: &web_sys::KeyboardEvent) -> bool {
        let stroke = KeyStroke {
            meaning: &event.key(),
            place: &event.code(),
            is_down: event.type_() == "keydown",
            is_repeat: event.repeat(),
            has_shift: event.shift_key(),
            is_shortcut: event.alt_key() || event.meta_key() || event.ctrl_key(),
        };
        if self.is_typing() {
            let input = stroke
                .input_in_field()
                .filter(|_| !event.is_composing() && stroke.meaning != "Insert");
            self.runtime.take_inputs(input.clone());
            return input.is_some();
        }
        self.runtime.take_inputs(stroke.input());
        KeyStroke { is_repeat: false, ..stroke }.input().is_some()
    }

    pub fn release_keys(&mut self) {
        self.runtime.take_inputs([Input::Rest]);
    }
}
