//! Turns an arranged pane into sprites.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec4};

use super::data::SaveSlot;
use super::draft::Draft;
use super::layout::Placed;
use super::motion::Motion;
use super::painter::{Painter, Shape, part_of, stretched};
use super::widget::{Arranged, slider_track};
use crate::content::Content;
use crate::content::style::{Paint, PaintBase, Shade, Style};
use crate::content::widget::{ControlRole, Icon, NodeKind, SliderRange};
use crate::frame::{Picture, Shared, Sprite};
use crate::geometry::rect::Rect;

/// All that a pane's looks depend on, beside its widgets. Controls go by their keys.
pub struct PaneState<'a> {
    pub content: &'a Content,
    pub slots: &'a [SaveSlot],
    pub motion: &'a Motion,
    pub drafts: &'a BTreeMap<String, Draft>,
    /// The field that is typed in, and what an input method has so far.
    pub typing: Option<(&'a str, &'a str)>,
    pub angles: BTreeMap<String, Vec2>,
    /// The control that the pointer is held down on, and for a slider the value under the pointer.
    pub gripped: Option<(&'a str, Option<i64>)>,
    pub carried: Option<&'a str>,
}

/// What a box hands on to its children.
#[derive(Clone, Copy)]
struct Inherited {
    color: Vec4,
    opacity: f32,
    /// The colour of the nearest background that hides all behind it.
    ground: Option<Vec4>,
}

fn is_light(color: Vec4) -> bool {
    color.truncate().dot(Vec3::new(0.2126, 0.7152, 0.0722)) > 0.5
}

pub struct PanePainter<'a> {
    pub arranged: &'a Arranged,
    pub state: &'a PaneState<'a>,
    pub painter: &'a mut Painter,
}

impl PanePainter<'_> {
    /// The sprites of each box.
    pub fn draw(&mut self) -> Vec<Vec<Sprite>> {
        let (arranged, mut all, mut inherited) =
            (self.arranged, Vec::new(), Vec::<Inherited>::new());
        let root = &arranged.pane.tree;
        let seconds = root
            .walk()
            .take(2)
            .find_map(|node| node.style.transition)
            .map_or(0.0, |seconds| seconds.0);
        let opacity = self.state.motion.opacity(&arranged.pane.key, seconds);
        let first = Inherited { color: self.painter.colors.text, opacity, ground: None };
        for (index, placed) in arranged.layout.boxes.iter().enumerate() {
            let (mut own, seen) =
                (placed.parent.map_or(first, |parent| inherited[parent]), arranged.shifts[index].1);
            let mut sprites = Vec::new();
            if arranged.moved(index, placed.rect).grown(1.0).intersection(seen).is_some() {
                sprites = self.draw_box(index, placed, &mut own);
                sprites.extend(self.draw_content(index, placed, own));
            }
            let fade = |sprite: Sprite| Sprite {
                tint: sprite.tint * Vec4::ONE.with_w(own.opacity),
                ..sprite
            };
            all.push(
                sprites
                    .into_iter()
                    .filter(|sprite| sprite.tint.w > 0.0)
                    .filter_map(|sprite| fade(sprite).clipped(seen))
                    .collect(),
            );
            inherited.push(own);
        }
        for (&index, _) in arranged
            .scrolls
            .iter()
            .filter(|(index, _)| arranged.layout.boxes[**index].travel != [0.0; 2])
        {
            all.push(self.draw_scroll(index, inherited[index]));
        }
        all
    }

    /// Its style at rest, its style under the pointer, and how far it has gone from one to the other.
    fn styles(&self, index: usize, placed: &Placed) -> (Style, Style, f32) {
        let (node, state) = (&placed.node, self.state);
        let key = self.arranged.keys.get(&index).map_or("", String::as_str);
        let with = |style: &Style, added: &Option<Box<Style>>, holds: bool| {
            let mut style = style.clone();
            added.iter().filter(|_| holds).for_each(|added| style.add(added));
            style
        };
        let own = &node.style;
        let rest = with(own, &own.chosen, node.is_selected || state.carried == Some(key));
        let rest = with(
            &rest,
            &own.disabled,
            node.control.as_ref().is_some_and(|control| !control.is_enabled),
        );
        let is_pressed = state.motion.is_pressed(key)
            || state.gripped.is_some_and(|(gripped, _)| gripped == key);
        let is_typed_in = state.typing.is_some_and(|(field, _)| field == key);
        let heat = if is_pressed || is_typed_in {
            1.0
        } else {
            state.motion.heat(key, own.transition.map_or(0.0, |it| it.0))
        };
        let hot = with(&with(&rest, &own.hover, heat > 0.0), &own.pressed, is_pressed);
        (rest, hot, heat)
    }

    /// With high contrast, what is not one of the two bright colours is solid black.
    fn ground(&self, paint: Paint) -> Vec4 {
        let color = self.painter.color(paint);
        let is_dark = matches!(paint.base, PaintBase::Panel | PaintBase::Own(_));
        if self.painter.has_high_contrast && is_dark && color.w > 0.0 { Vec4::W } else { color }
    }

    fn draw_box(&mut self, index: usize, placed: &Placed, own: &mut Inherited) -> Vec<Sprite> {
        let ((rest, hot, heat), unit) = (self.styles(index, placed), self.arranged.layout.unit);
        let blend = |pick: &dyn Fn(&Style) -> Option<Vec4>| {
            let [from, to] =
                [pick(&rest), pick(&hot)].map(|color| color.filter(|color| color.w > 0.0));
            let either = from.or(to)?.with_w(0.0);
            Some(from.unwrap_or(either).lerp(to.unwrap_or(either), heat))
        };
        let (painter, has_high_contrast) = (&*self.painter, self.painter.has_high_contrast);
        let mut background = blend(&|style| Some(self.ground(style.background?)));
        let mut edge = blend(&|style| Some(painter.color(style.border_color?)));
        let ink = |style: &Style| match style.color {
            Some(Paint { base: PaintBase::Accent, .. }) if has_high_contrast => {
                painter.colors.accent
            }
            Some(paint) if !has_high_contrast => painter.color(paint),
            _ => own.color,
        };
        let [from, to] = [&rest, &hot].map(|style| style.opacity.map_or(1.0, |opacity| opacity.0));
        own.color = ink(&rest).lerp(ink(&hot), heat);
        own.opacity *= (from + (to - from) * heat).max(if has_high_contrast && from > 0.0 {
            0.7
        } else {
            0.0
        });

        let style = if heat >= 0.5 { &hot } else { &rest };
        let named = style.picture.as_ref().and_then(|path| self.state.content.picture(path).ok());
        let named = named.map(|file| (file.clone(), style.inset.map_or(0.0, |inset| inset.0)));
        let mut picture =
            named.or(painter.theme.panel_picture.clone().filter(|_| placed.node.is_panel));
        if has_high_contrast {
            if picture.take().is_some() {
                (background, edge) = (
                    Some(Vec4::W),
                    Some(if heat > 0.0 { painter.colors.accent } else { Vec4::ONE }),
                );
            }
            edge = edge.map(|edge| {
                if is_light(edge) { edge } else { Vec4::ONE }.with_w((edge.w * 2.5).min(1.0))
            });
        }
        own.ground =
            background.filter(|color| color.w > 0.95 && style.shade.is_none()).or(own.ground);
        if placed.node.kind == NodeKind::Stack {
            own.ground = None;
        }

        let place = self.arranged.moved(index, placed.rect);
        if let Some((file, inset)) = picture {
            return stretched(&file, inset, place, unit);
        }
        let is_whole = place.size().cmpge(painter.screen.size() - 1.0).all();
        let corner = style
            .corner
            .map_or(if is_whole { 0.0 } else { painter.theme.corner }, |corner| corner.0)
            * unit;
        let width = style.border.map_or(painter.theme.border, |border| border.0);
        let border = if has_high_contrast { width.max(3.0) } else { width } * unit;
        let soft = style.soft.filter(|_| !has_high_contrast).map_or(0.0, |soft| soft.0 * unit);
        let mut sprites = Vec::from_iter(background.map(|color| match style.shade {
            Some(Shade::Start) => self.painter.scrim(place, false, placed.is_mirrored, color),
            Some(Shade::Bottom) => self.painter.scrim(place, true, true, color),
            None => self.painter.shape(
                place.grown(soft / 2.0),
                Shape { corner: corner + soft / 2.0, border: None, soft },
                color,
            ),
        }));
        if let Some(color) = edge.filter(|_| border > 0.0) {
            sprites.push(self.painter.shape(
                place.grown(0.0),
                Shape { corner, border: Some(border), soft: 0.0 },
                color,
            ));
        }
        sprites
    }

    fn draw_content(&mut self, index: usize, placed: &Placed, own: Inherited) -> Vec<Sprite> {
        let (place, state) = (self.arranged.moved(index, placed.inner), self.state);
        let key = self.arranged.keys.get(&index).map_or("", String::as_str);
        let has_high_contrast = self.painter.has_high_contrast;
        let color =
            if has_high_contrast && own.ground.is_some_and(is_light) { Vec4::W } else { own.color };
        match &placed.node.kind {
            NodeKind::Text { text, .. } if !text.is_empty() => {
                let label = self.painter.fit(text, placed.text, place.size() + 0.01);
                let slack = (place.size() - label.size()) / 2.0;
                let shift =
                    if placed.text.is_centered { 1.0 } else { 2.0 * f32::from(placed.is_mirrored) };
                let sprite = label.at(place.min + slack * Vec2::new(shift, 1.0), color);
                let plate = (has_high_contrast && own.ground.is_none())
                    .then(|| Sprite::fill(sprite.bounds(), Vec4::W));
                plate.into_iter().chain([sprite]).collect()
            }
            &NodeKind::Image { ref file, part: [left, top, width, height] } => {
                let part = Rect::at(Vec2::new(left, top), Vec2::new(width, height));
                Vec::from_iter(part_of(
                    file,
                    part,
                    place.letterbox(file.size.as_vec2() * part.size()),
                ))
            }
            NodeKind::Thumbnail(name) => {
                let image = state
                    .slots
                    .iter()
                    .find(|slot| slot.name == *name)
                    .and_then(|slot| slot.thumbnail.clone());
                Vec::from_iter(image.map(|image| {
                    Sprite::new(
                        Picture::Made(Shared(image.clone())),
                        place.letterbox(image.size.as_vec2()),
                    )
                }))
            }
            &NodeKind::Icon(icon) => {
                let icon = match icon {
                    Icon::Left if placed.is_mirrored => Icon::Right,
                    Icon::Right if placed.is_mirrored => Icon::Left,
                    icon => icon,
                };
                let has_edge = own.ground.is_none() && is_light(color);
                vec![
                    self.painter
                        .icon(icon, place.size().min_element(), has_edge)
                        .centered(place.center(), color),
                ]
            }
            NodeKind::Model(actor) => {
                let angles = state.angles.get(key).copied().unwrap_or_default();
                Vec::from_iter(self.painter.model(
                    (actor, &state.content.cast[actor]),
                    place,
                    angles + Vec2::new(0.5, 0.25),
                ))
            }
            NodeKind::Slider => match placed.node.control.as_ref().map(|control| &control.role) {
                Some(&ControlRole::Slider(range)) => {
                    let value = state
                        .gripped
                        .filter(|(gripped, _)| *gripped == key)
                        .and_then(|(_, value)| value);
                    let range = SliderRange { value: value.unwrap_or(range.value), ..range };
                    self.draw_slider(
                        self.arranged.moved(index, placed.rect),
                        range,
                        placed.is_mirrored,
                        color,
                    )
                }
                _ => Vec::new(),
            },
            NodeKind::Field(prompt) => self.draw_field(key, prompt, placed, place, color),
            _ => Vec::new(),
        }
    }

    fn draw_slider(
        &mut self,
        place: Rect,
        range: SliderRange,
        is_mirrored: bool,
        color: Vec4,
    ) -> Vec<Sprite> {
        let (track, unit) = (slider_track(place), self.arranged.layout.unit);
        let (start, end) =
            if is_mirrored { (track.max, track.min) } else { (track.min, track.max) };
        let knob = start.lerp(end, range.position() as f32 / (range.positions() - 1) as f32);
        let shape = Shape { corner: 5.0 * unit, ..Shape::default() };
        let bar =
            |to: Vec2| Rect { min: start.min(to) - 5.0 * unit, max: start.max(to) + 5.0 * unit };
        vec![
            self.painter.shape(bar(end), shape, color.with_w(0.25)),
            self.painter.shape(bar(knob), shape, color),
            self.painter.disc(knob, 30.0 * unit, color),
        ]
    }

    fn draw_field(
        &mut self,
        key: &str,
        prompt: &str,
        placed: &Placed,
        place: Rect,
        color: Vec4,
    ) -> Vec<Sprite> {
        let draft = self.state.drafts.get(key).cloned().unwrap_or_default();
        let composing = self.state.typing.filter(|(field, _)| *field == key).map(|(_, text)| text);
        let (text, style) = (
            format!("{}{}{}", draft.before, composing.unwrap_or_default(), draft.after),
            placed.text.style(1e5),
        );
        let [start, caret] = [0, composing.map_or(0, str::len)]
            .map(|more| self.painter.typesetter.caret(&text, style, draft.before.len() + more));
        let label = self.painter.text(if text.is_empty() { prompt } else { &text }, style);
        // A long line moves, so that the caret stays in view.
        let aligned = if placed.is_mirrored { place.size().x - label.size().x } else { 0.0 };
        let left = place.min.x
            + if text.is_empty() {
                aligned
            } else {
                aligned.min(place.size().x - caret - 3.0).max(-caret)
            };
        let corner = Vec2::new(left, place.center().y - label.size().y / 2.0);

        let mut sprites = Vec::new();
        if !text.is_empty() || !prompt.is_empty() {
            sprites
                .push(label.at(corner, if text.is_empty() { color.with_w(0.45) } else { color }));
        }
        if composing.is_some() {
            let (size, accent) = (style.size as f32, self.painter.colors.accent);
            let x = if text.is_empty() && placed.is_mirrored {
                place.max.x - 3.0
            } else {
                left + caret
            };
            let line = Vec2::new(x, place.center().y);
            sprites.push(Sprite::fill(
                Rect::centered(line.round(), Vec2::new(2.0, 1.1 * size)).grown(0.0),
                accent,
            ));
            let under = Rect::at(
                Vec2::new(left + start.min(caret), line.y + 0.55 * size),
                Vec2::new((caret - start).abs(), 1.0),
            );
            sprites.extend((caret != start).then(|| Sprite::fill(under.grown(0.0), accent)));
        }
        sprites.into_iter().filter_map(|sprite| sprite.clipped(place.grown(2.0))).collect()
    }

    fn draw_scroll(&mut self, index: usize, own: Inherited) -> Vec<Sprite> {
        let (arranged, unit) = (self.arranged, self.arranged.layout.unit);
        let (placed, mut sprites) = (&arranged.layout.boxes[index], Vec::new());
        if placed.axis() == 1 {
            let (thumb, shape) =
                (arranged.thumb(index), Shape { corner: 3.0 * unit, ..Shape::default() });
            let track = Rect {
                min: thumb.min.with_y(placed.rect.min.y),
                max: thumb.max.with_y(placed.rect.max.y),
            };
            for (place, opacity) in [(track, 0.14), (thumb, 0.7)] {
                sprites.push(self.painter.shape(
                    arranged.moved(index, place),
                    shape,
                    own.color.with_w(opacity * own.opacity),
                ));
            }
            return sprites;
        }
        for (end, way) in arranged.scroll_ends(index) {
            let (place, icon) =
                (arranged.moved(index, end), if way < 0.0 { Icon::Left } else { Icon::Right });
            sprites.push(self.painter.fill(place, self.painter.colors.panel));
            sprites.push(
                self.painter
                    .icon(icon, 52.0 * unit, false)
                    .centered(place.center(), self.painter.colors.text),
            );
        }
        sprites
    }
}
