//! Self-voicing: decides what to read aloud. Each thing is read once, as it appears or takes the
//! focus.

use super::menus::MenuPage;
use super::widget::{Press, under};
use super::{Ui, UiData, hud};

impl Ui {
    /// What is new on screen since this was last asked.
    pub fn narrate(&mut self, screen: &UiData) -> Option<String> {
        let now = self.readable(screen);
        let new: Vec<_> = now
            .iter()
            .filter(|text| !self.narrated.contains(text))
            .map(|(_, text)| text.as_str())
            .collect();
        let news = (!new.is_empty()).then(|| new.join("\n"));
        self.narrated = now;
        news
    }

    /// Each text comes with a number that tells it from an equal one before it.
    fn readable(&mut self, screen: &UiData) -> Vec<(u64, String)> {
        let (widgets, words) = (self.widgets(screen), self.painter.words.clone());
        let mut texts = Vec::from_iter(self.notice.as_ref().map(|(message, _)| message.clone()));
        let mut lines = Vec::new();
        match self.stack.last() {
            Some((page, _)) => {
                texts.push(
                    page.heading()
                        .map_or(words.name(&screen.content.title), |heading| words.menu(heading))
                        .to_owned(),
                );
                texts.extend(
                    self.hint
                        .iter()
                        .flatten()
                        .take(if let MenuPage::Hint(asked) = page { *asked } else { 0 })
                        .cloned(),
                );
            }
            None => {
                if screen.is_over {
                    texts.push(words.menu("The End").to_owned());
                }
                texts.extend(screen.card.as_ref().map(|(title, _)| title.clone()));
                for line in screen.subtitles.iter().filter(|line| !line.is_voiced) {
                    let speaker = line.speaker.map(|role| format!("{}: ", words.name(&role.name)));
                    lines.push((line.serial, speaker.unwrap_or_default() + &line.text));
                }
            }
        }
        let pointed = self
            .pointer
            .filter(|_| self.is_pointing)
            .map(|at| under(&widgets, at, self.painter.finger));
        // A mouse that lies over an empty part of a menu does not silence its focus.
        let widget = pointed
            .filter(|widget| {
                widget.is_some_and(|widget| widget.name.is_some()) || self.stack.is_empty()
            })
            .unwrap_or_else(|| self.view(screen).focused(&widgets));
        let is_free = !self.is_modal(screen) && !screen.is_busy;
        let hovered = screen
            .hover
            .filter(|_| is_free && widget.is_none() && pointed.is_some())
            .map(|(name, _)| name);
        let is_thing = hovered.is_some()
            || widget.is_some_and(|widget| {
                matches!(widget.press, Some(Press::Item(_) | Press::Target(_)))
            });
        let name = widget.and_then(|widget| widget.name.as_deref()).or(hovered);
        texts.extend(name.map(|name| {
            hud::sentence(name, self.held(screen).filter(|_| is_thing), &self.painter)
        }));
        lines.into_iter().chain(texts.into_iter().map(|text| (0, text))).collect()
    }
}
