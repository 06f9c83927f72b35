//! F12: the authors' inspector, drawn with egui over the game's own window.

mod page;
mod painting;
mod story;
mod timeline;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use winit::event::WindowEvent;
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::Window;

use crate::backend::render::Gpu;
use crate::backend::render::inspector::InspectorPass;
use crate::runtime::Runtime;
use crate::tools::live::LiveReload;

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
#[derive(Default)]
struct Tabs {
    open: InspectorTab,
    console: story::Console,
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
        Self {
            live,
            painter: None,
            is_open: false,
            drawn_at: Instant::now(),
            tabs: Tabs::default(),
            output: None,
        }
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
        response.consumed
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

    /// Lays it out, and carries out what the author does in it.
    pub fn run(&mut self, window: &Window, runtime: &mut Runtime) {
        let Some((state, _)) = self.painter.as_mut().filter(|_| self.is_open) else { return };
        let (input, tabs, live) = (state.take_egui_input(window), &mut self.tabs, &mut self.live);
        let mut output = state.egui_ctx().run_pass(input, |context| {
            let frame = egui::Window::new("Inspector")
                .default_pos([12.0, 12.0])
                .default_width(440.0)
                .open(&mut self.is_open);
            frame.show(context, |ui| tabs.show(ui, live, runtime));
        });
        state.handle_platform_output(window, std::mem::take(&mut output.platform_output));
        self.drawn_at = Instant::now();
        match &mut self.output {
            Some(undrawn) => undrawn.append(output),
            empty => *empty = Some(output),
        }
    }

    /// Its textures were on a device that is gone.
    pub fn forget_device(&mut self) {
        (self.painter, self.output) = (None, None);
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
    fn show(&mut self, ui: &mut egui::Ui, live: &mut LiveReload, runtime: &mut Runtime) {
        ui.horizontal(|ui| {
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
        });
        ui.separator();
        let outcome = match self.open {
            InspectorTab::Story => story::show(ui, &mut runtime.game),
            InspectorTab::Console => return self.console.show(ui, &mut runtime.game),
            InspectorTab::Cutscene => timeline::show(ui, &mut self.drag, live, runtime),
            InspectorTab::Notebook => page::show(ui, &mut self.drag, live, runtime),
            InspectorTab::Painting => painting::show(ui, &mut self.drag, &live.folder, runtime),
            InspectorTab::Frames => return frames(ui, &self.frames),
        };
        outcome.unwrap_or_else(|cause| runtime.game.ui.notify(cause));
    }
}

/// A list to pick from. Gives the name on the frame that it is picked.
fn pick<'a>(
    ui: &mut egui::Ui,
    label: &str,
    current: Option<&String>,
    names: impl Iterator<Item = &'a String>,
) -> Option<String> {
    let list = egui::ComboBox::from_label(label).selected_text(current.map_or("", String::as_str));
    let rows = |ui: &mut egui::Ui| {
        names
            .filter(|name| ui.selectable_label(Some(*name) == current, *name).clicked())
            .last()
            .cloned()
    };
    list.show_ui(ui, rows).inner.flatten()
}

/// Follows a drag of something. Gives how far it has come while it lasts, and whether it has just
/// ended.
fn dragged(response: &egui::Response, drag: &mut egui::Vec2) -> (egui::Vec2, bool) {
    if let Some((from, to)) = response
        .ctx
        .input(|input| input.pointer.press_origin())
        .zip(response.interact_pointer_pos())
    {
        *drag = to - from;
    }
    (
        if response.dragged() || response.drag_stopped() { *drag } else { egui::Vec2::ZERO },
        response.drag_stopped(),
    )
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
