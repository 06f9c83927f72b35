//! Self-voicing: decides what to read aloud. Each thing is read once, as it appears or takes the
//! focus.

use super::data::{PaneKind, UiData};
use super::widget::{Part, Widget};
use super::{Ui, hud};
use crate::content::widget::ControlRole;

impl Ui {
    /// What is new on screen since this was last asked.
    pub fn narrate(&mut self, data: &UiData) -> Option<String> {
        let now = self.readable(data);
        let new: Vec<_> = now
            .iter()
            .filter(|text| !self.narrated.contains(text) && !text.1.is_empty())
            .map(|(_, text)| text.as_str())
            .collect();
        let news = (!new.is_empty()).then(|| new.join("\n"));
        self.narrated = now;
        news
    }

    /// A control's name, with its value.
    pub(super) fn spoken_name(&self, widget: &Widget) -> Option<String> {
        let (name, words) = (widget.name.clone()?, &self.painter.words);
        let value = match widget.role() {
            Some(ControlRole::Toggle(is_on)) => {
                words.menu(if *is_on { "On" } else { "Off" }).to_owned()
            }
            Some(ControlRole::Slider(range)) => range.value.to_string(),
            _ => self
                .input_state
                .drafts
                .get(&widget.key)
                .map(|draft| draft.text())
                .unwrap_or_default(),
        };
        Some(Vec::from_iter([name, value].into_iter().filter(|part| !part.is_empty())).join(": "))
    }

    /// Each text comes with a number that tells it from an equal one before it.
    fn readable(&mut self, data: &UiData) -> Vec<(u64, String)> {
        let (all, words, mut lines) = (self.arrange(data), self.painter.words.clone(), Vec::new());
        let (notices, others): (Vec<_>, Vec<_>) =
            all.panes.iter().partition(|pane| pane.pane.kind == PaneKind::Notice);
        let is_read = |kind| {
            !matches!(kind, PaneKind::Speech(_)) && (kind == PaneKind::Page || !self.is_paused())
        };
        let panes =
            notices.into_iter().chain(others.into_iter().filter(|pane| is_read(pane.pane.kind)));
        let mut texts: Vec<_> = panes.flat_map(|pane| pane.texts()).collect();
        if !self.is_paused() {
            texts.extend(data.card.as_ref().map(|(title, _)| title.clone()));
            for line in data.subtitles.iter().filter(|line| !line.is_voiced) {
                let speaker = line.speaker.map(|role| format!("{}: ", words.name(&role.name)));
                lines.push((line.serial, speaker.unwrap_or_default() + &line.text));
            }
        }

        let pointed = self.pointer.filter(|_| self.is_pointing).map(|at| self.under(&all, at));
        // A mouse that lies over an empty part of a menu does not silence its focus.
        let widget = pointed
            .filter(|widget| {
                widget.is_some_and(|widget| widget.name.is_some()) || !self.is_paused()
            })
            .unwrap_or_else(|| self.focus_state(data).focused(&all.stops()));
        let is_free = !self.is_modal(data) && !data.is_busy;
        let hovered = data.hover.filter(|_| is_free && widget.is_none() && pointed.is_some());
        let is_thing = hovered.is_some()
            || widget.is_some_and(|widget| {
                widget.item().is_some() || matches!(widget.part, Part::Target(_))
            });
        let name = widget
            .and_then(|widget| self.spoken_name(widget))
            .or(hovered.map(|(name, _)| name.to_owned()));
        texts.extend(
            name.map(|name| {
                hud::sentence(&name, self.held(data).filter(|_| is_thing), &self.painter)
            }),
        );
        lines.into_iter().chain(texts.into_iter().map(|text| (0, text))).collect()
    }
}
