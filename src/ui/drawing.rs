//! Puts the panes, the names and the cursor together as sprites.

use glam::Vec2;

use super::arranging::Arrangement;
use super::data::{PaneKind, UiData};
use super::looks::{PanePainter, PaneState};
use super::widget::{Part, Widget};
use super::{Ui, hud, speech};
use crate::content::theme::Cursor;
use crate::content::widget::ControlRole;
use crate::frame::Sprite;

#[derive(Default)]
pub struct Drawn {
    /// Those that lie on the background, behind the actors.
    pub in_scene: Vec<Sprite>,
    pub over: Vec<Sprite>,
}

impl Ui {
    /// What has the pointer, or else the focus. It takes its look for that, and makes its sound.
    pub(super) fn lit<'a>(&mut self, all: &'a Arrangement, data: &UiData) -> Option<&'a Widget> {
        let lit = match self.pointer.filter(|_| self.is_pointing) {
            Some(at) => self.under(all, at),
            None => self.focus_state(data).focused(&all.stops()),
        };
        let answers = lit.filter(|widget| !matches!(widget.part, Part::Solid));
        if self.motion.light(answers.map(|widget| &widget.key))
            && let Some(Part::Control(node)) = lit.map(|widget| &widget.part)
        {
            self.sounds.extend(node.style.hover_sound.clone());
        }
        lit
    }

    pub fn draw(&mut self, data: &UiData) -> Drawn {
        let all = self.arrange(data);
        let lit = self.lit(&all, data);
        self.motion.follow_panes(all.panes.iter().map(|pane| &pane.pane.key));
        let is_free = !self.is_modal(data) && !data.is_busy;
        let shows_markers =
            self.is_on && is_free && (self.debug_layers.labels || self.debug_layers.hotspots);

        let (mut drawn, mut taken) = (Drawn::default(), all.taken.clone());
        if let Some((title, strength)) =
            data.card.as_ref().filter(|_| self.is_on && !self.is_paused() && !data.is_over)
        {
            drawn.over.extend(hud::card(title, *strength, &mut self.painter));
        }
        if shows_markers {
            drawn.over.extend(hud::markers(&data.spots, &mut taken, &mut self.painter));
        }
        self.draw_panes(&all, data, &mut drawn);

        let held = self.held(data).filter(|_| is_free);
        self.system_cursor = None;
        if let Some((at, cursor, name)) = self.aim(lit, data) {
            // While every hotspot is named, a second label would only cover the first.
            let name = name.filter(|_| {
                !shows_markers || held.is_some() || lit.is_some_and(|lit| lit.item().is_some())
            });
            drawn.over.extend(hud::beside_cursor(at, name, held, &mut taken, &mut self.painter));
            let (colors, cursor) = (self.painter.colors, held.map_or(cursor, |_| Cursor::Walk));
            let color = if name.is_some() { colors.accent } else { colors.text };
            if self.mouse == Some(at) {
                self.system_cursor = Some(self.painter.cursor(cursor, Vec2::ZERO, color));
            } else {
                drawn.over.push(self.painter.cursor(cursor, at, color));
            }
        }
        self.painter.end_frame();
        self.pages.end_frame();
        drawn
    }

    fn draw_panes(&mut self, all: &Arrangement, data: &UiData, drawn: &mut Drawn) {
        let field = self.field(all, data);
        let held = self
            .grip
            .zip(self.pointer)
            .and_then(|(from, to)| Some((self.under_grip(all, from)?, from, to)));
        let mut angles = self.angles.clone();
        let mut carried = self.input_state.carried.as_ref().and_then(|key| all.widget(key));
        match held {
            Some((widget, from, to)) if matches!(widget.part, Part::Model) => {
                *angles.entry(widget.key.clone()).or_default() += self.turn(to - from);
            }
            Some((widget, ..)) if matches!(widget.role(), Some(ControlRole::Draggable(_))) => {
                carried = carried.or(Some(widget))
            }
            _ => {}
        }
        let state = PaneState {
            content: data.content,
            slots: &self.slots,
            motion: &self.motion,
            drafts: &self.input_state.drafts,
            typing: field.map(|field| (&field.key[..], &self.composing[..])),
            angles,
            gripped: held
                .filter(|(widget, ..)| widget.control().is_some())
                .map(|(widget, _, to)| (&widget.key[..], widget.value_at(to))),
            carried: carried.map(|widget| &widget.key[..]),
        };

        let mut in_hand = Vec::new();
        for (number, arranged) in all.panes.iter().enumerate() {
            let boxes = PanePainter { arranged, state: &state, painter: &mut self.painter }.draw();
            if let Some((widget, (_, first))) = carried
                .and_then(|widget| Some((widget, widget.home.filter(|home| home.0 == number)?)))
                && let Some(at) = self.pointer.filter(|_| self.is_pointing)
            {
                let count = arranged.layout.boxes[first].node.walk().count();
                let way = (at - widget.whole.center()).round();
                let moved = |sprite: &Sprite| {
                    Sprite { tint: sprite.tint.with_w(sprite.tint.w.max(0.9)), ..sprite.clone() }
                        .moved(way)
                };
                in_hand.extend(boxes[first + 1..first + count].iter().flatten().map(moved));
            }
            let sprites = boxes.into_iter().flatten();
            match arranged.pane.kind {
                PaneKind::Scene(_, framing) => {
                    drawn.in_scene.extend(sprites.map(|sprite| sprite.framed(framing)))
                }
                PaneKind::Speech(index) => {
                    if let Some(color) =
                        arranged.pane.tree.style.background.map(|paint| self.painter.color(paint))
                    {
                        drawn.over.extend(speech::tail(
                            &data.subtitles[index],
                            arranged.whole(0),
                            color,
                            &mut self.painter,
                        ));
                    }
                    drawn.over.extend(sprites);
                }
                _ => drawn.over.extend(sprites),
            }
        }
        drawn.over.extend(in_hand);
    }

    /// Where the cursor goes, its shape, and the name beside it.
    fn aim<'a>(
        &self,
        lit: Option<&'a Widget>,
        data: &UiData<'a>,
    ) -> Option<(Vec2, Cursor, Option<&'a str>)> {
        let (pointer, is_modal) = (self.pointer.filter(|_| self.is_pointing), self.is_modal(data));
        let is_free = !is_modal && !data.is_busy;
        match (lit, pointer) {
            _ if !self.is_paused() && (!self.is_on || self.is_resting(data)) => None,
            (Some(lit), _) if lit.item().is_some() => {
                Some((pointer.unwrap_or(lit.place.center()), Cursor::Walk, lit.name.as_deref()))
            }
            (Some(Widget { part: Part::Target(target), .. }), _) => {
                let spot = data.spots.iter().find(|spot| spot.target == *target)?;
                let within = self.painter.screen.grown(-60.0 * self.painter.unit);
                Some((spot.at.clamp(within.min, within.max), spot.cursor, Some(spot.name)))
            }
            (None, Some(at)) if is_free => Some((
                at,
                data.hover.map_or(Cursor::Walk, |(_, cursor)| cursor),
                data.hover.map(|(name, _)| name),
            )),
            (_, at) => Some((
                at?,
                if lit.is_some() || is_modal { Cursor::Walk } else { Cursor::Wait },
                None,
            )),
        }
    }
}
