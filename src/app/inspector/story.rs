//! The inspector's tabs for the story: its variables, inventory and place, and the Python console.

use super::form::pick;
use crate::content::Value;
use crate::game::Game;

pub fn show(ui: &mut egui::Ui, game: &mut Game) -> Result<(), String> {
    let project = game.project().clone();
    let jumps = ui.horizontal(|ui| {
        let scene =
            pick(ui, "Scene", Some(&game.story().state().scene), project.content.scenes.keys())
                .map(|name| ("go", name));
        let chapters = project.content.chapters.iter().map(|chapter| &chapter.name);
        scene.or(pick(ui, "Chapter", game.story().state().chapter.as_ref(), chapters)
            .map(|name| ("begin_chapter", name)))
    });
    if let Some((call, name)) = jumps.inner {
        game.workshop().console(&format!("await game.{call}({})", serde_json::json!(name)))?;
    }
    egui::ScrollArea::vertical().auto_shrink([false, true]).show(ui, |ui| {
        ui.strong("Inventory");
        ui.horizontal_wrapped(|ui| {
            for item in project.content.items.keys() {
                let mut is_held = game.story().has_item(game.story().player(), item);
                if ui.checkbox(&mut is_held, item).changed() {
                    game.workshop().edit_story(|story| {
                        let player = story.player().to_owned();
                        if is_held {
                            story.give_item(&player, item)
                        } else {
                            story.take_item(&player, item)
                        }
                    });
                }
            }
        });
        ui.strong("Variables");
        egui::Grid::new("variables").striped(true).show(ui, |ui| {
            for name in project.registry.variables.keys() {
                let mut value = game.story().state().variables[name].clone();
                ui.label(name);
                let response = match &mut value {
                    Value::Bool(flag) => ui.checkbox(flag, ""),
                    Value::Int(number) => ui.add(egui::DragValue::new(number)),
                    Value::Text(text) => ui.text_edit_singleline(text),
                    Value::List(members) => ui.label(serde_json::json!(members).to_string()),
                };
                if response.changed() && project.registry.admit(name, &value).is_ok() {
                    game.workshop().edit_story(|story| story.set_variable(name, value.clone()));
                }
                ui.end_row();
            }
        });
    });
    Ok(())
}

#[derive(Default)]
pub struct Console {
    line: String,
    /// Each line that was run, with what it gave.
    history: Vec<(String, Result<String, String>)>,
    /// How many lines back the up arrow has gone.
    recalled: usize,
}

impl Console {
    pub fn show(&mut self, ui: &mut egui::Ui, game: &mut Game) {
        let hint = "await game.go(\"yard\")";
        let field = ui.add(
            egui::TextEdit::singleline(&mut self.line)
                .code_editor()
                .hint_text(hint)
                .desired_width(f32::INFINITY),
        );
        let is_pressed = |key| ui.input(|input| input.key_pressed(key));
        if field.lost_focus() && is_pressed(egui::Key::Enter) {
            let line = std::mem::take(&mut self.line);
            self.history.push((line.clone(), game.workshop().console(&line)));
            self.recalled = 0;
        } else if field.has_focus()
            && is_pressed(egui::Key::ArrowUp)
            && self.recalled < self.history.len()
        {
            self.recalled += 1;
            self.line = self.history[self.history.len() - self.recalled].0.clone();
        }
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        egui::ScrollArea::vertical().max_height(320.0).auto_shrink([false, true]).show(ui, |ui| {
            for (line, outcome) in self.history.iter().rev() {
                ui.label(egui::RichText::new(format!(">>> {line}")).monospace().weak());
                match outcome {
                    Ok(text) if text.is_empty() => {}
                    Ok(text) => drop(ui.monospace(text.trim_end())),
                    Err(text) => drop(ui.colored_label(ui.visuals().error_fg_color, text)),
                }
            }
        });
    }
}
