//! Checks the widgets that a view has given against the game, and puts them in the player's
//! language.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value as Json;

use crate::content::image::ImageFile;
use crate::content::language::check_length;
use crate::content::problem::{Problem, unknown};
use crate::content::style::{Length, Style};
use crate::content::widget::{Control, ControlCommand, Icon, Node, NodeKind};
use crate::content::{Content, Value, composed};

/// With a slot's name after it, this is the path of that save's thumbnail.
pub const THUMBNAIL: &str = "save:";

/// A widget as `_widget.py` writes it.
#[derive(Debug, PartialEq, Deserialize)]
pub struct WrittenNode {
    /// Read later, so that a mistake in it has a line.
    kind: Json,
    styles: Vec<String>,
    options: BTreeMap<String, Json>,
    label: Option<Phrase>,
    is_selected: bool,
    control: Option<Control>,
    children: Vec<WrittenNode>,
    source: (String, u32),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum WrittenKind {
    Row,
    Column,
    Grid(u16),
    Stack,
    Scroll { is_across: bool, from_end: bool },
    At { place: [Length; 2], anchor: [f32; 2] },
    Text(Phrase),
    RichText(Phrase),
    Image { path: String, part: [f32; 4] },
    Item { name: String, is_large: bool },
    Icon(Icon),
    Model(String),
    Slider,
    Field(Phrase),
}

#[derive(Debug, PartialEq, Deserialize)]
struct Phrase {
    text: String,
    plural: Option<String>,
    values: BTreeMap<String, Value>,
    /// It is translated already.
    is_final: bool,
}

impl Phrase {
    fn shown(&self, content: &Content) -> Result<String, String> {
        if self.is_final && self.values.is_empty() {
            return Ok(self.text.clone());
        }
        let text =
            content.locale.translations.phrase(&self.text, self.plural.as_deref(), &self.values);
        check_length(&text)?;
        Ok(text)
    }

    fn with_plain_values(mut self) -> Self {
        for value in self.values.values_mut() {
            if let Value::Text(text) = value {
                *text = text.replace('\\', "\\\\").replace('*', "\\*");
            }
        }
        self
    }
}

/// Whose view it is.
#[derive(Clone, Copy, PartialEq)]
pub enum ViewOwner {
    /// One of the game's screens, whose actions the solver tries.
    Screen,
    Engine,
}

pub fn check(content: &Content, root: WrittenNode, owner: ViewOwner) -> Result<Arc<Node>, Problem> {
    Checker { content, owner, controls: BTreeMap::new() }.node(root)
}

struct Checker<'a> {
    content: &'a Content,
    owner: ViewOwner,
    /// What the control with each id does.
    controls: BTreeMap<String, Option<ControlCommand>>,
}

impl Checker<'_> {
    fn node(&mut self, mut written: WrittenNode) -> Result<Arc<Node>, Problem> {
        let (children, (file, line)) =
            (std::mem::take(&mut written.children), written.source.clone());
        let mut node =
            self.childless(written).map_err(|message| Problem::at(file, line, message))?;
        for child in children {
            node.children.push(self.node(child)?);
        }
        Ok(Arc::new(node))
    }

    fn childless(&mut self, written: WrittenNode) -> Result<Node, String> {
        if let Some(control) = &written.control {
            self.check_control(control)?;
        }
        let mut style = self.style(&written.styles, written.options)?;
        let kind = serde_json::from_value(written.kind)
            .map_err(|error| format!("this widget is given a wrong value ({error})"))?;
        let mut label = written.label.map(|label| label.shown(self.content)).transpose()?;
        Ok(Node {
            kind: self.kind(kind, &mut style, &mut label)?,
            style,
            is_panel: written.styles.iter().any(|name| name == "panel"),
            is_selected: written.is_selected,
            label,
            control: written.control,
            children: Vec::new(),
        })
    }

    fn check_control(&mut self, Control { id, command, .. }: &Control) -> Result<(), String> {
        let is_action = matches!(command, Some(ControlCommand::Action { .. }));
        if self.owner == ViewOwner::Engine && is_action {
            return Err("the solver would not know of an action on one of the engine's screens; put it on a `Screen` with `hud=True`".into());
        }
        let earlier = self.controls.insert(id.clone(), command.clone());
        if self.owner == ViewOwner::Screen
            && earlier.is_some_and(|earlier| earlier != *command || !is_action && command.is_none())
        {
            return Err(format!("another control has the id `{id}`; give this one its own `id=`"));
        }
        Ok(())
    }

    fn style(&self, names: &[String], options: BTreeMap<String, Json>) -> Result<Style, String> {
        let (mut style, mut own, known) =
            (Style::default(), Style::default(), &self.content.theme.styles);
        for name in names {
            let named = known.get(&composed(name));
            style.add(
                named.ok_or_else(|| unknown("style in theme.toml called", name, known.keys()))?,
            );
        }
        for (key, value) in options {
            own.set(&key, value)?;
        }
        for picture in own.pictures() {
            self.content.picture(picture)?;
        }
        for sound in own.sounds() {
            self.content.file(sound)?;
        }
        style.add(&own);
        Ok(style)
    }

    fn kind(
        &self,
        kind: WrittenKind,
        style: &mut Style,
        label: &mut Option<String>,
    ) -> Result<NodeKind, String> {
        let content = self.content;
        let whole =
            |file: &ImageFile| NodeKind::Image { file: file.clone(), part: [0.0, 0.0, 1.0, 1.0] };
        Ok(match kind {
            WrittenKind::Row => NodeKind::Row,
            WrittenKind::Column => NodeKind::Column,
            WrittenKind::Grid(columns) => NodeKind::Grid(columns),
            WrittenKind::Stack => NodeKind::Stack,
            WrittenKind::Scroll { is_across, from_end } => NodeKind::Scroll { is_across, from_end },
            WrittenKind::At { place, anchor } => {
                NodeKind::At { place, anchor: anchor.map(|share| share.clamp(-5.0, 5.0)) }
            }
            WrittenKind::Text(phrase) => {
                NodeKind::Text { text: phrase.shown(content)?, is_rich: false }
            }
            WrittenKind::RichText(phrase) => {
                NodeKind::Text { text: phrase.with_plain_values().shown(content)?, is_rich: true }
            }
            WrittenKind::Image { path, .. } if path.starts_with(THUMBNAIL) => {
                NodeKind::Thumbnail(path[THUMBNAIL.len()..].to_owned())
            }
            WrittenKind::Image { path, part: part @ [left, top, width, height] } => {
                if left.min(top) < 0.0
                    || width.min(height) < 0.001
                    || (left + width).max(top + height) > 1.001
                {
                    return Err(
                        "`part=` must lie within the picture, which runs from 0 to 1".into()
                    );
                }
                NodeKind::Image { file: content.picture(&path)?.clone(), part }
            }
            WrittenKind::Item { name, is_large } => {
                let item = content.item(&composed(&name))?;
                let name = content.locale.translations.name(&item.name).to_owned();
                match item.picture.as_ref().filter(|_| is_large).or(item.icon.as_ref()) {
                    Some(file) => {
                        label.get_or_insert(name);
                        whole(file)
                    }
                    None => {
                        style.set("size", if is_large { 40 } else { 18 }.into())?;
                        style.set("text_align", "center".into())?;
                        NodeKind::Text { text: name, is_rich: false }
                    }
                }
            }
            WrittenKind::Icon(icon) => NodeKind::Icon(icon),
            WrittenKind::Model(actor) => {
                let actor = composed(&actor);
                let role = content.role(&actor)?;
                if role.model.is_none() {
                    return Err(format!("`{actor}` has no model; give it one in cast.toml"));
                }
                label.get_or_insert(content.locale.translations.name(&role.name).to_owned());
                NodeKind::Model(actor)
            }
            WrittenKind::Slider => NodeKind::Slider,
            WrittenKind::Field(prompt) => NodeKind::Field(prompt.shown(content)?),
        })
    }
}
