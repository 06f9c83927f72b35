//! What the editors share: the way to their files, and fields for the keys of a table.

use std::ops::RangeInclusive;

use serde_json::{Value as Json, json};

use crate::runtime::Runtime;
use crate::tools::editing::history::History;
use crate::tools::live::{LiveReload, Preview};
use crate::tools::source::{self, SourceFile};

/// In points.
pub const FORM_WIDTH: f32 = 270.0;
const FIELD_WIDTH: f32 = 170.0;
pub const SELECTED: egui::Color32 = egui::Color32::from_rgb(255, 200, 70);

/// All that an editor works on, for one pass.
pub struct Session<'a> {
    pub history: &'a mut History,
    pub live: &'a mut LiveReload,
    pub runtime: &'a mut Runtime,
    /// The way that what is being dragged has come, in points.
    pub drag: &'a mut egui::Vec2,
    /// What the author is to be told.
    pub failure: Option<String>,
}

impl Session<'_> {
    pub fn edit<T>(
        &mut self,
        file: &str,
        edit: impl FnOnce(&mut SourceFile) -> Result<T, String>,
    ) -> Option<T> {
        self.history.edit(file, edit).map_err(|cause| self.failure = Some(cause)).ok()
    }

    pub fn set(&mut self, file: &str, table: &[String], changes: &[(&str, Json)]) {
        if !changes.is_empty() {
            self.edit(file, |file| {
                changes.iter().try_for_each(|(key, value)| file.merge(table, key, value))
            });
        }
    }

    pub fn show(&mut self, preview: Option<Preview>) {
        if let Err(cause) = self.live.show(preview, self.runtime) {
            self.failure = Some(cause);
        }
    }

    /// The game's files of some kinds, as a file in the folder of `from` names them.
    pub fn files_from(&self, from: &str, kinds: &[&str]) -> Vec<String> {
        let folder = &from[..from.rfind('/').map_or(0, |slash| slash + 1)];
        let files = self.runtime.game.project().content.files.iter();
        let files =
            files.filter(|file| kinds.contains(&crate::formats::source::kind_of(file).as_str()));
        let mut names =
            Vec::from_iter(files.filter(|file| !file.starts_with("voice/")).map(|file| {
                file.strip_prefix(folder)
                    .map_or_else(|| "../".repeat(folder.matches('/').count()) + file, str::to_owned)
            }));
        names.sort_by_key(|name| name.starts_with("../"));
        names
    }

    /// A field for a name and a button, for a new file in `folder`. Gives the name once it is made.
    pub fn offer_new(
        &mut self,
        ui: &mut egui::Ui,
        typed: &mut String,
        folder: &str,
        stem: &str,
        taken: &[&String],
    ) -> Option<String> {
        let is_free = |name: &String| {
            taken.iter().all(|other| other.to_lowercase() != name.to_lowercase())
                && !self.history.path_of(&format!("{folder}/{name}.toml")).exists()
        };
        let usual = (1..).map(|number| format!("{stem}{number}")).find(is_free).unwrap_or_default();
        ui.add(egui::TextEdit::singleline(typed).hint_text(&usual).desired_width(100.0));
        let name = if typed.is_empty() { usual } else { typed.clone() };
        let is_good = is_free(&name)
            && name != "book"
            && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        let button = ui.add_enabled(is_good, egui::Button::new("New"));
        let is_wanted = button
            .on_disabled_hover_text("Give a name that is not taken, of letters, digits and _.")
            .clicked();
        is_wanted.then(|| {
            typed.clear();
            name
        })
    }
}

/// A list to pick from. Gives the name on the frame that it is picked.
pub fn pick<'a>(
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

/// Whether a key was pressed that no field has taken.
pub fn is_pressed(ui: &egui::Ui, modifiers: egui::Modifiers, key: egui::Key) -> bool {
    !ui.ctx().egui_wants_keyboard_input() && ui.input_mut(|input| input.consume_key(modifiers, key))
}

/// A row for each key of one table.
pub struct Form<'a> {
    ui: &'a mut egui::Ui,
    keys: &'a Json,
    /// Null takes a key away.
    pub changes: Vec<(&'static str, Json)>,
}

impl Form<'_> {
    pub fn show(
        ui: &mut egui::Ui,
        name: &str,
        keys: &Json,
        rows: impl FnOnce(&mut Form),
    ) -> Vec<(&'static str, Json)> {
        let grid = egui::Grid::new(name).num_columns(2).min_col_width(64.0);
        let changes = grid.show(ui, |ui| {
            let mut form = Form { ui, keys, changes: Vec::new() };
            rows(&mut form);
            form.changes
        });
        changes.inner
    }

    /// A row that stands for no one key. An empty name is shown as none.
    pub fn pick(
        &mut self,
        label: &str,
        current: &str,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Option<String> {
        let shown =
            |name: &str| if name.is_empty() { "(none)".to_owned() } else { name.to_owned() };
        self.ui.label(label);
        let list = egui::ComboBox::from_id_salt(label)
            .width(FIELD_WIDTH)
            .truncate()
            .selected_text(shown(current));
        let picked = list.show_ui(self.ui, |ui| {
            let mut picked = None;
            for name in names {
                if ui.selectable_label(name.as_ref() == current, shown(name.as_ref())).clicked() {
                    picked = Some(name.as_ref().to_owned());
                }
            }
            picked
        });
        self.ui.end_row();
        picked.inner.flatten().filter(|name| name != current)
    }

    pub fn choice(
        &mut self,
        label: &str,
        key: &'static str,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) {
        let picked = self.pick(label, self.keys[key].as_str().unwrap_or_default(), names);
        self.changes
            .extend(picked.map(|name| (key, json!(Some(name).filter(|name| !name.is_empty())))));
    }

    pub fn optional_choice<'b>(
        &mut self,
        label: &str,
        key: &'static str,
        names: impl IntoIterator<Item = &'b str>,
    ) {
        self.choice(label, key, [""].into_iter().chain(names));
    }

    pub fn slider(
        &mut self,
        label: &str,
        mut value: f32,
        range: RangeInclusive<f32>,
    ) -> Option<f32> {
        self.ui.label(label);
        self.ui.spacing_mut().slider_width = FIELD_WIDTH - 54.0;
        let decimals = if *range.end() > 100.0 { 0 } else { 2 };
        let slider = egui::Slider::new(&mut value, range)
            .max_decimals(decimals)
            .clamping(egui::SliderClamping::Edits);
        let has_changed = self.ui.add(slider).changed();
        self.ui.end_row();
        has_changed.then_some(value)
    }

    pub fn number(
        &mut self,
        label: &str,
        key: &'static str,
        usual: f32,
        range: RangeInclusive<f32>,
    ) {
        let moved = self.slider(label, source::as_number(&self.keys[key]).unwrap_or(usual), range);
        self.changes.extend(moved.map(|value| (key, source::number(value))));
    }

    pub fn flag(&mut self, label: &str, key: &'static str) {
        let mut is_set = self.keys[key] == true;
        self.ui.label(label);
        if self.ui.checkbox(&mut is_set, "").changed() {
            self.changes.push((key, is_set.into()));
        }
        self.ui.end_row();
    }

    pub fn text(&mut self, label: &str, key: &'static str, rows: usize) {
        let mut text = self.keys[key].as_str().unwrap_or_default().to_owned();
        self.ui.label(label);
        let field =
            egui::TextEdit::multiline(&mut text).desired_rows(rows).desired_width(FIELD_WIDTH);
        if self.ui.add(field).changed() {
            self.changes.push((key, text.into()));
        }
        self.ui.end_row();
    }

    pub fn color(&mut self, label: &str, key: &'static str, mut color: [u8; 3]) {
        self.ui.label(label);
        if self.ui.color_edit_button_srgb(&mut color).changed() {
            let [red, green, blue] = color;
            self.changes.push((key, format!("#{red:02x}{green:02x}{blue:02x}").into()));
        }
        self.ui.end_row();
    }
}
