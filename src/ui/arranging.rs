//! Lays out all the panes that are up, and finds which of them has the player's input.

use std::sync::Arc;

use glam::Vec2;

use super::Ui;
use super::data::{Pane, PaneKind, UiData};
use super::focus::FocusState;
use super::layout::{self, Layout, Room, RootPlace};
use super::speech;
use super::widget::{Arranged, Part, Widget, under};
use crate::content::style::Length;
use crate::content::widget::{ControlRole, Node, NodeKind, merged};
use crate::geometry::rect::Rect;

/// All that is on screen.
#[derive(Default)]
pub struct Arrangement {
    /// From back to front, as are the widgets.
    pub panes: Vec<Arranged>,
    pub widgets: Vec<Widget>,
    /// The pane that keeps the input from all behind it, if one does.
    pub modal: Option<usize>,
    /// The one that the focus is confined to.
    pub focused_pane: Option<usize>,
    /// What names and speech must not cover.
    pub taken: Vec<Rect>,
}

impl Arrangement {
    /// All that can take the focus, in order.
    pub fn stops(&self) -> Vec<&Widget> {
        let is_stop = |widget: &&Widget| {
            widget.name.is_some()
                && self.focused_pane.is_none_or(|pane| widget.pane() == Some(pane))
        };
        self.widgets.iter().filter(is_stop).collect()
    }

    pub fn widget(&self, key: &str) -> Option<&Widget> {
        self.widgets.iter().find(|widget| widget.key == key && !matches!(widget.part, Part::Solid))
    }
}

/// The texts of a pane that are drawn smaller than their style has them.
#[cfg(feature = "tools")]
#[derive(Default)]
pub struct Squeezed {
    pub texts: Vec<String>,
    /// Whether all of the pane has had to shrink. Only its longest text is then given.
    pub is_whole: bool,
}

impl Ui {
    pub(super) fn focus_state(&mut self, data: &UiData) -> &mut FocusState {
        let is_modal = data.is_modal() || self.input_state.verbs.is_some();
        match (self.stack.last_mut(), &mut self.input_state.keyboard) {
            (Some((_, state)), _) => state,
            (_, Some(keyboard)) => &mut keyboard.focus,
            _ if is_modal => &mut self.input_state.menu,
            _ => &mut self.input_state.scene,
        }
    }

    /// While something is carried, a place to put it comes before all that lies on that.
    pub(super) fn under<'a>(&self, all: &'a Arrangement, at: Vec2) -> Option<&'a Widget> {
        let drops = all.widgets.iter().filter(|widget| widget.role() == Some(&ControlRole::Drop));
        let drop =
            self.input_state.carried.as_ref().and_then(|_| under(drops, at, self.painter.finger));
        drop.or_else(|| under(all.widgets.iter(), at, self.painter.finger))
    }

    /// The field that typed text goes to.
    pub(super) fn field<'a>(&mut self, all: &'a Arrangement, data: &UiData) -> Option<&'a Widget> {
        if let Some(keyboard) = self.input_state.keyboard.as_ref().filter(|_| !self.is_paused()) {
            return all
                .widgets
                .iter()
                .rfind(|widget| widget.is_field() && widget.key.starts_with(&keyboard.field));
        }
        let stops = all.stops();
        let first = stops.iter().copied().find(|widget| widget.is_field() && all.modal.is_some());
        self.focus_state(data).focused(&stops).or(first).filter(|widget| widget.is_field())
    }

    pub(super) fn arrange(&mut self, data: &UiData) -> Arrangement {
        let mut all = self.place_panes(data);
        let (stops, is_paused) = (all.stops(), self.is_paused());
        let needs_focus = is_paused
            || self.input_state.keyboard.is_some()
            || (self.input_state.uses_keys && all.modal.is_some());
        let state = self.focus_state(data);
        if needs_focus && state.focused(&stops).is_none() {
            let is_at_end = |widget: &Widget| {
                let scroll = widget
                    .home
                    .zip(widget.scroll)
                    .map(|((pane, _), scroll)| &all.panes[pane].layout.boxes[scroll]);
                scroll.is_some_and(|scroll| {
                    matches!(scroll.node.kind, NodeKind::Scroll { from_end: true, .. })
                })
            };
            state.set(stops.iter().rfind(|widget| is_at_end(widget)).or(stops.first()).copied());
        }

        let followed = state.focused(&stops).filter(|_| state.follows_focus);
        if let Some(widget) = followed
            && let Some(((pane, _), scroll)) = widget.home.zip(widget.scroll)
        {
            let pane = &all.panes[pane];
            let (axis, view) = (pane.layout.boxes[scroll].axis(), pane.whole(scroll));
            // As little as brings it into view or, if it is the larger, has it fill the view.
            let ends =
                [widget.whole.min - view.min, widget.whole.max - view.max].map(|end| end[axis]);
            let by = 0f32.clamp(ends[0].min(ends[1]), ends[0].max(ends[1]));
            let (key, scrolled) = &pane.scrolls[&scroll];
            if by.abs() >= 1.0 && view.size()[axis] > 0.0 {
                self.scrolled.insert(key.clone(), scrolled + by);
                all = self.place_panes(data);
            }
        }
        self.typing_place = self.field(&all, data).map(|field| field.whole);
        all
    }

    fn place_panes(&mut self, data: &UiData) -> Arrangement {
        let is_front = |pane: &Pane| {
            matches!(
                pane.kind,
                PaneKind::Screen | PaneKind::Menu | PaneKind::Popup(_) | PaneKind::Page
            )
        };
        let modal = data.panes.iter().rposition(is_front);
        let keyboard = data.panes.iter().position(|pane| pane.kind == PaneKind::Keyboard);
        let is_free = modal.is_none() && !data.is_busy && !data.is_modal() && !self.is_paused();
        let mut all =
            Arrangement { modal, focused_pane: keyboard.or(modal), ..Arrangement::default() };
        if is_free && self.is_on {
            all.widgets
                .extend(data.spots.iter().map(|spot| Widget::of_target(&spot.target, spot.name)));
        }

        let mut faces = data.faces.clone();
        let notice = self.notice_pane().filter(|_| self.is_on);
        let mut panes: Vec<_> = data.panes.iter().chain(&notice).map(|pane| (pane, None)).collect();
        for (index, (pane, arranged)) in panes.iter_mut().enumerate() {
            let is_live = match pane.kind {
                PaneKind::Speech(_) => continue,
                PaneKind::Buttons | PaneKind::Keyboard => true,
                PaneKind::Scene(..) | PaneKind::Hud => is_free && self.is_on,
                PaneKind::Screen => {
                    modal == Some(index) && data.modal_screen.is_some() && !data.is_busy
                }
                _ => modal == Some(index),
            };
            let made = self.place_pane(pane);
            let widgets = made.widgets(index, is_live);
            if matches!(pane.kind, PaneKind::Scene(..)) {
                faces.push(made.whole(0));
            } else {
                // A veil is no obstacle.
                let places = widgets
                    .iter()
                    .map(|widget| widget.place)
                    .filter(|place| place.size().element_product() > 0.0);
                for place in places
                    .filter(|place| place.size().cmplt(self.painter.screen.size() - 1.0).any())
                {
                    if !all.taken.iter().any(|taken| taken.union(place) == *taken) {
                        all.taken.push(place);
                    }
                }
            }
            all.widgets.extend(widgets.into_iter().filter(|_| is_live));
            *arranged = Some(made);
        }
        for (pane, arranged) in panes {
            all.panes.push(
                arranged.unwrap_or_else(|| self.place_line(pane, data, &mut all.taken, &faces)),
            );
        }

        let is_up = |key: &String| all.panes.iter().any(|pane| key.starts_with(&pane.pane.key));
        self.scrolled.retain(|key, _| is_up(key));
        self.layouts.retain(|(key, ..)| is_up(key));
        all
    }

    fn room(&self, root: RootPlace) -> Room {
        let painter = &self.painter;
        Room {
            size: painter.screen.size(),
            unit: painter.unit,
            text_scale: painter.text_scale,
            finger: painter.finger,
            root,
        }
    }

    fn layout(&mut self, pane: &Pane, room: Room) -> Arc<Layout> {
        self.layouts.retain(|(key, _, made)| {
            *key != pane.key || Arc::ptr_eq(&made.boxes[0].node, &pane.tree)
        });
        if let Some((.., made)) =
            self.layouts.iter().find(|(key, own, _)| (key, *own) == (&pane.key, room))
        {
            return made.clone();
        }
        let made = Arc::new(layout::lay_out(&pane.tree, room, &mut self.painter));
        self.layouts.push((pane.key.clone(), room, made.clone()));
        made
    }

    fn room_for(&self, pane: &Pane) -> Room {
        match pane.kind {
            PaneKind::Scene(place, _) => Room {
                size: place.size(),
                unit: 1.0,
                text_scale: 1.0,
                finger: 0.0,
                root: RootPlace::Filling,
            },
            PaneKind::Hud | PaneKind::Buttons | PaneKind::Notice => self.room(RootPlace::Corner),
            _ => self.room(RootPlace::Middle),
        }
    }

    #[cfg(feature = "tools")]
    pub fn squeezed(&mut self, pane: &Pane) -> Squeezed {
        let room = self.room_for(pane);
        let layout = layout::lay_out(&pane.tree, room, &mut self.painter);
        let texts = layout.boxes.iter().filter_map(|placed| match &placed.node.kind {
            NodeKind::Text { text, .. } => Some((text, placed)),
            _ => None,
        });
        if layout.unit < room.unit {
            let longest = texts.map(|(text, _)| text.clone()).max_by_key(String::len);
            return Squeezed { texts: Vec::from_iter(longest), is_whole: true };
        }
        let is_squeezed = |(text, placed): &(&String, &layout::Placed)| {
            let room = placed.inner.size();
            self.painter.measure(text, placed.text.style(room.x)).y > room.y + 1.0
        };
        let texts = texts.filter(is_squeezed).map(|(text, _)| text.clone()).collect();
        Squeezed { texts, is_whole: false }
    }

    fn place_pane(&mut self, pane: &Pane) -> Arranged {
        let layout = self.layout(pane, self.room_for(pane));
        let root = layout.boxes[0].rect;
        let corner = match pane.kind {
            PaneKind::Scene(place, _) => place.min,
            PaneKind::Popup(at) => {
                (Rect::centered(at, root.size()).kept_in(self.painter.screen).min - root.min)
                    .round()
            }
            _ => Vec2::ZERO,
        };
        Arranged::new(pane.clone(), layout, corner, &self.scrolled)
    }

    /// A line shrinks where others have left it too little room. It covers a modal screen instead.
    fn place_line(
        &mut self,
        pane: &Pane,
        data: &UiData,
        taken: &mut Vec<Rect>,
        faces: &[Rect],
    ) -> Arranged {
        let mut room = self.room(RootPlace::Middle);
        let mut layout = self.layout(pane, room);
        let mut corner = Vec2::ZERO;
        let is_over_screen = data.panes.iter().any(|pane| pane.kind == PaneKind::Screen);
        if let PaneKind::Speech(index) = pane.kind
            && !matches!(pane.tree.kind, NodeKind::At { .. })
        {
            let place = loop {
                let wanted = speech::wanted_place(
                    &data.subtitles[index],
                    layout.boxes[0].rect.size(),
                    &self.painter,
                );
                match speech::place(wanted, taken, faces, &self.painter) {
                    Some(place) => break place,
                    None if is_over_screen || room.unit < 0.7 * self.painter.unit => {
                        break wanted.kept_in(self.painter.screen);
                    }
                    None => room.unit *= 0.75,
                }
                layout = self.layout(pane, room);
            };
            corner = (place.min - layout.boxes[0].rect.min).round();
            taken.push(place);
        }
        Arranged::new(pane.clone(), layout, corner, &self.scrolled)
    }

    /// The engine builds this one itself, since it has to tell of scripts that do not run.
    fn notice_pane(&mut self) -> Option<Pane> {
        let (message, styles) = (&self.notice.as_ref()?.0, &self.painter.theme.styles);
        let kind = NodeKind::Text { text: message.clone(), is_rich: false };
        let known = self
            .layouts
            .iter()
            .find(|(key, ..)| key == ".notice")
            .map(|(.., made)| made.boxes[0].node.clone());
        let tree = known.filter(|tree| tree.children[0].kind == kind).unwrap_or_else(|| {
            let text = Node {
                is_panel: true,
                ..Node::new(kind, merged(styles, &["panel", "notice"]), Vec::new())
            };
            let place = [Length::Share(0.5), Length::Pixels(28.0)];
            Arc::new(Node::new(
                NodeKind::At { place, anchor: [0.5, 0.0] },
                Default::default(),
                vec![Arc::new(text)],
            ))
        });
        Some(Pane { key: ".notice".into(), kind: PaneKind::Notice, tree })
    }
}
