//! F12: the authors' inspector, drawn with egui over the game's own window.

mod cutscene;
mod cutscene_forms;
mod drag;
mod form;
mod page;
mod painting;
mod sheet;
mod story;
mod tracks;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use egui::{Key, Modifiers};
use winit::event::WindowEvent;
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::Window;

use crate::backend::render::Gpu;
use crate::backend::render::inspector::InspectorPass;
use crate::geometry::rect::Rect;
use crate::runtime::Runtime;
use crate::tools::editing::history::History;
use crate::tools::live::{LiveReload, Preview};

/// How often it is drawn while nothing is done to it.
const REFRESH: Duration = Duration::from_millis(100);
const FRAMES_SHOWN: usize = 240;

#[derive(Clone, Copy, Default, PartialEq)]
enum InspectorTab {
    #[default]
    Story,
    Console,
    Cutscene,
    Notebook,
    Painting,
    Frames,
}

/// What the tabs keep from frame to frame.
struct Tabs {
    open: InspectorTab,
    console: story::Console,
    cutscene: cutscene::CutsceneEditor,
    page: page::PageEditor,
    history: History,
    /// The way that what is being dragged has come, in points.
    drag: egui::Vec2,
    /// Milliseconds of ticking and of drawing, for each frame that was drawn.
    frames: VecDeque<[f32; 2]>,
}

pub struct Inspector {
    pub live: LiveReload,
    /// Made when first opened.
    painter: Option<(egui_winit::State, Option<InspectorPass>)>,
    is_open: bool,
    drawn_at: Instant,
    tabs: Tabs,
    output: Option<egui::FullOutput>,
}

impl Inspector {
    pub fn new(live: LiveReload) -> Self {
        let open = match live.preview {
            Some(Preview::Cutscene(..)) => InspectorTab::Cutscene,
            Some(Preview::Page(..)) => InspectorTab::Notebook,
            None => InspectorTab::Story,
        };
        let (console, cutscene, page, drag, frames) = Default::default();
        let tabs = Tabs {
            open,
            console,
            cutscene,
            page,
            history: History::new(&live.folder),
            drag,
            frames,
        };
        Self { live, painter: None, is_open: false, drawn_at: Instant::now(), tabs, output: None }
    }

    /// Returns whether the event was the inspector's, and so not the game's.
    pub fn take_event(&mut self, window: &Window, event: &WindowEvent) -> bool {
        if let WindowEvent::KeyboardInput { event, .. } = event
            && event.physical_key == PhysicalKey::Code(KeyCode::F12)
        {
            self.is_open ^= event.state.is_pressed() && !event.repeat;
            self.painter.get_or_insert_with(|| {
                (
                    egui_winit::State::new(
                        egui::Context::default(),
                        egui::ViewportId::ROOT,
                        window,
                        None,
                        None,
                        None,
                    ),
                    None,
                )
            });
            window.request_redraw();
            return true;
        }
        let Some((state, _)) = self
            .painter
            .as_mut()
            .filter(|_| self.is_open && *event != WindowEvent::RedrawRequested)
        else {
            return false;
        };
        let response = state.on_window_event(window, event);
        window.request_redraw();
        let is_input =
            matches!(event, WindowEvent::KeyboardInput { .. } | WindowEvent::MouseInput { .. });
        response.consumed
            || (is_input && self.tabs.is_docked())
            || (matches!(event, WindowEvent::CursorMoved { .. })
                && state.egui_ctx().is_pointer_over_egui())
    }

    pub fn time_frame(&mut self, ticking: Duration, drawing: Duration) {
        self.tabs.frames.push_back([ticking, drawing].map(|time| time.as_secs_f32() * 1e3));
        self.tabs.frames.drain(..self.tabs.frames.len().saturating_sub(FRAMES_SHOWN));
    }

    pub fn is_due(&self) -> bool {
        self.is_open && self.drawn_at.elapsed() > REFRESH
    }

    /// Lays it out, and carries out what the author does in it. Gives the pixels that an editor
    /// leaves for the picture.
    pub fn run(&mut self, window: &Window, runtime: &mut Runtime) -> Option<Rect> {
        let (state, _) = self.painter.as_mut().filter(|_| self.is_open)?;
        let (input, tabs, live) = (state.take_egui_input(window), &mut self.tabs, &mut self.live);
        let mut room = None;
        let mut output = state.egui_ctx().run_ui(input, |ui| {
            let outcome = if tabs.is_docked() {
                let outcome = tabs.show_editor(ui, live, runtime);
                room = Some(ui.available_rect_before_wrap());
                outcome
            } else {
                let frame =
                    egui::Window::new("Inspector").default_pos([12.0, 12.0]).default_width(440.0);
                let shown =
                    frame.open(&mut self.is_open).show(ui.ctx(), |ui| tabs.show(ui, runtime));
                shown.and_then(|shown| shown.inner).unwrap_or(Ok(()))
            };
            outcome.unwrap_or_else(|cause| runtime.game.ui.notify(cause));
        });
        for file in tabs.history.written.drain(..) {
            live.expect(file);
        }
        let room = room.map(|room| drag::from_egui(room * output.pixels_per_point));
        // What has just been done shows on the next pass.
        if output.viewport_output.values().any(|viewport| viewport.repaint_delay.is_zero()) {
            window.request_redraw();
        }
        state.handle_platform_output(window, std::mem::take(&mut output.platform_output));
        self.drawn_at = Instant::now();
        match &mut self.output {
            Some(undrawn) => undrawn.append(output),
            empty => *empty = Some(output),
        }
        room
    }

    /// Its textures were on a device that is gone.
    pub fn forget_device(&mut self) {
        (self.painter, self.output, self.tabs.page) = (None, None, Default::default());
    }

    pub fn paint(&mut self, gpu: &Gpu, target: &wgpu::TextureView, size: glam::UVec2) {
        let Some(((state, renderer), mut output)) = self.painter.as_mut().zip(self.output.take())
        else {
            return;
        };
        let pass = renderer.get_or_insert_with(|| {
            InspectorPass::new(gpu, target.texture().format().remove_srgb_suffix())
        });
        let shapes = state
            .egui_ctx()
            .tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
        pass.draw(gpu, target, size, &shapes, &mut output);
    }
}

impl Drop for Inspector {
    fn drop(&mut self) {
        if let Some(output) = &mut self.output {
            output.textures_delta.clear();
        }
    }
}

impl Tabs {
    /// An editor takes the whole window, with the picture in its middle.
    fn is_docked(&self) -> bool {
        matches!(self.open, InspectorTab::Cutscene | InspectorTab::Notebook)
    }

    fn show_tabs(&mut self, ui: &mut egui::Ui) -> Result<(), String> {
        let [undoes, redoes] = ui
            .horizontal(|ui| {
                for (tab, name) in [
                    (InspectorTab::Story, "Story"),
                    (InspectorTab::Console, "Console"),
                    (InspectorTab::Cutscene, "Cutscene"),
                    (InspectorTab::Notebook, "Notebook"),
                    (InspectorTab::Painting, "Painting"),
                    (InspectorTab::Frames, "Frames"),
                ] {
                    ui.selectable_value(&mut self.open, tab, name);
                }
                ui.separator();
                [("Undo", self.history.can_undo()), ("Redo", self.history.can_redo())].map(
                    |(name, is_enabled)| {
                        ui.add_enabled(is_enabled, egui::Button::new(name)).clicked()
                    },
                )
            })
            .inner;

        // A step is one gesture, or all that is typed into one field.
        if ui.input(|input| input.pointer.any_pressed() || input.key_pressed(Key::Tab))
            || !(ui.ctx().egui_wants_keyboard_input() || ui.input(|input| input.pointer.any_down()))
        {
            self.history.end_step();
        }
        let pressed = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
        if redoes
            || pressed(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z)
            || pressed(Modifiers::COMMAND, Key::Y)
        {
            self.history.redo()
        } else if undoes || pressed(Modifiers::COMMAND, Key::Z) {
            self.history.undo()
        } else {
            Ok(())
        }
    }

    fn show(&mut self, ui: &mut egui::Ui, runtime: &mut Runtime) -> Result<(), String> {
        let outcome = self.show_tabs(ui);
        ui.separator();
        match self.open {
            InspectorTab::Story => story::show(ui, &mut runtime.game)?,
            InspectorTab::Console => self.console.show(ui, &mut runtime.game),
            InspectorTab::Painting => {
                painting::show(ui, &mut self.drag, &mut self.history, runtime)?
            }
            InspectorTab::Frames => frames(ui, &self.frames),
            InspectorTab::Cutscene | InspectorTab::Notebook => {}
        }
        outcome
    }

    fn show_editor(
        &mut self,
        ui: &mut egui::Ui,
        live: &mut LiveReload,
        runtime: &mut Runtime,
    ) -> Result<(), String> {
        let open = self.open;
        let outcome = egui::Panel::top("tabs").show(ui, |ui| self.show_tabs(ui)).inner;
        let mut session = form::Session {
            history: &mut self.history,
            live,
            runtime,
            drag: &mut self.drag,
            failure: None,
        };
        match open {
            InspectorTab::Cutscene => self.cutscene.show(ui, &mut session),
            _ => self.page.show(ui, &mut session),
        }
        session.failure.map_or(outcome, Err)
    }
}

fn frames(ui: &mut egui::Ui, frames: &VecDeque<[f32; 2]>) {
    let mut totals: Vec<f32> = frames.iter().map(|[ticking, drawing]| ticking + drawing).collect();
    totals.sort_by(f32::total_cmp);
    let [median, worst] =
        [totals.get(totals.len() / 2), totals.last()].map(|time| time.copied().unwrap_or(0.0));
    ui.label(format!(
        "The last {} frames drawn: median {median:.1} ms, worst {worst:.1} ms.",
        totals.len()
    ));
    ui.weak("Ticks are orange and drawing is blue. The line is a sixtieth of a second.");
    let (response, painter) =
        ui.allocate_painter(egui::vec2(ui.available_width(), 120.0), egui::Sense::hover());
    let (place, scale) = (response.rect, response.rect.height() / worst.max(33.3));
    for (index, [ticking, drawing]) in frames.iter().enumerate() {
        let x = place.left() + place.width() * index as f32 / FRAMES_SHOWN as f32;
        painter.vline(
            x,
            place.bottom() - (ticking + drawing) * scale..=place.bottom(),
            (1.5, egui::Color32::LIGHT_BLUE),
        );
        painter.vline(
            x,
            place.bottom() - ticking * scale..=place.bottom(),
            (1.5, egui::Color32::ORANGE),
        );
    }
    painter.hline(place.x_range(), place.bottom() - 1e3 / 60.0 * scale, (1.0, egui::Color32::GRAY));
}
