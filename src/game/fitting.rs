//! For `check`: lays out one text as play would, and says whether it had to shrink.

use glam::Vec2;

use super::Game;
use crate::content::Role;
use crate::content::cutscene::SpeechStyle;
use crate::frame::Framing;
use crate::geometry::rect::Rect;
use crate::story::registry::Placement;
use crate::ui::{Pane, PaneKind, Squeezed, Subtitle, UiData};

impl Game {
    /// Whether all fits that the engine's view called `name` makes of some data.
    fn fits(&mut self, name: &str, data: &UiData) -> bool {
        let mut requests = self.ui.wanted_views(data);
        requests.retain(|request| request.name == name);
        requests.into_iter().all(|request| {
            let tree = self.views.of_engine(&mut self.director.world, &request);
            let pane = tree.map(|tree| Pane { key: request.key, kind: request.kind, tree });
            pane.is_none_or(|pane| self.ui.squeezed(&pane).texts.is_empty())
        })
    }

    /// Over its speaker's head, where it has the least room.
    pub fn line_fits(&mut self, text: &str, speaker: Option<&Role>, style: SpeechStyle) -> bool {
        let project = self.project().clone();
        let (text, head) = (text.to_owned(), speaker.map(|_| project.content.size.as_vec2() / 2.0));
        let subtitles = vec![Subtitle { text, speaker, style, head, is_voiced: false, serial: 0 }];
        self.fits("subtitles", &UiData { subtitles, ..self.describe(&project.content) })
    }

    pub fn option_fits(&mut self, text: &str) -> bool {
        let (project, menu) = (self.project().clone(), vec![(text.to_owned(), false)]);
        self.fits("dialog", &UiData { menu, ..self.describe(&project.content) })
    }

    /// The texts of one of the game's own screens that have had to shrink.
    pub fn squeezed_on_screen(&mut self, id: &str) -> Squeezed {
        let kind = match self.project().registry.screens[id].placement {
            Placement::Modal => PaneKind::Screen,
            Placement::Hud => PaneKind::Hud,
            Placement::Scene { at: [_, _, width, height], .. } => {
                let framing = Framing { scroll: Vec2::ZERO, zoom: 1.0 };
                PaneKind::Scene(Rect::sized(Vec2::new(width, height)), framing)
            }
        };
        let tree = self.views.of_screen(&mut self.director.world, id);
        tree.map(|tree| self.ui.squeezed(&Pane { key: id.to_owned(), kind, tree }))
            .unwrap_or_default()
    }
}
