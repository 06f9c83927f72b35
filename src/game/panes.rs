//! Which screens are up, the game's own and the engine's, and the widgets of each.

use glam::Vec2;

use super::Game;
use crate::geometry::rect::Rect;
use crate::story::registry::Placement;
use crate::ui::{Pane, PaneKind, UiData};

impl Game {
    /// The game's own, from back to front. One that a handler opens waits until that has ended.
    pub(super) fn screens_up(&self) -> Vec<(String, PaneKind)> {
        let (project, story, shown) = (self.project(), self.story(), self.shown());
        let is_open = |id: &str| {
            story.is_screen_open(project, id) && self.checkpoint().is_screen_open(project, id)
        };
        let is_in_play =
            self.ui.is_on && !self.ui.is_paused() && !self.is_cinematic() && !self.is_over();
        let mut up = Vec::new();
        for (id, screen) in &project.registry.screens {
            match &screen.placement {
                Placement::Hud if is_in_play && !story.is_held_by_menu() && is_open(id) => {
                    up.push((id.clone(), PaneKind::Hud))
                }
                place @ &Placement::Scene { at: [left, top, width, height], .. }
                    if place.is_in(&project.content, shown.scene(), &shown.shot.name)
                        && story.is_screen_open(project, id)
                        && self.stage().film.is_none()
                        && !self.is_behind_title() =>
                {
                    let place = Rect::at(Vec2::new(left, top), Vec2::new(width, height));
                    up.push((id.clone(), PaneKind::Scene(place, shown.framing)));
                }
                _ => {}
            }
        }
        let modal = story.open_screens().iter().filter(|id| is_in_play && is_open(id));
        up.extend(modal.map(|id| (id.clone(), PaneKind::Screen)));
        up
    }

    /// The modal screen that has the player's input, or would if no handler were running.
    pub fn top_screen(&self) -> Option<&String> {
        self.story()
            .top_screen()
            .filter(|id| self.checkpoint().open_screens().contains(id) && !self.is_over())
    }

    /// From back to front.
    pub(super) fn panes(&mut self, data: &UiData) -> Vec<Pane> {
        let (screens, wanted) = (self.screens_up(), self.ui.wanted_views(data));
        let (views, world, mut panes) = (&mut self.views, &mut self.director.world, Vec::new());
        views.keep_only(&wanted);
        for (key, kind) in screens {
            panes.extend(views.of_screen(world, &key).map(|tree| Pane { key, kind, tree }));
        }
        for request in wanted {
            panes.extend(views.of_engine(world, &request).map(|tree| Pane {
                key: request.key,
                kind: request.kind,
                tree,
            }));
        }
        panes.sort_by_key(|pane| pane.kind.depth());
        panes
    }
}
