//! Gives each widget of a tree its place, by way of taffy.
//!
//! A tree that would not fit its room, as with long translations at a large size of text, is laid
//! out again at a smaller scale. So nothing is ever off the screen.

use std::sync::Arc;

use glam::Vec2;
use taffy::prelude::{auto, flex, length, line, percent};
use taffy::{AlignContent, AlignItems, AvailableSpace, NodeId, Size, TaffyTree};

use super::painter::{Painter, TextSpec};
use crate::content::style::{Align, FontRole, Justify, Length, Sides, TextAlign};
use crate::content::widget::{Node, NodeKind};
use crate::geometry::rect::Rect;

/// In the layout's pixels.
const USUAL_TEXT_SIZE: f32 = 34.0;
const SHRINKINGS: usize = 10;

/// What a tree is laid out in.
#[derive(Clone, Copy, PartialEq)]
pub struct Room {
    pub size: Vec2,
    /// Screen pixels to one of the layout's.
    pub unit: f32,
    pub text_scale: f32,
    /// The least size of a control, in screen pixels.
    pub finger: f32,
    pub root: RootPlace,
}

#[derive(Clone, Copy, PartialEq)]
pub enum RootPlace {
    Middle,
    Corner,
    Filling,
}

pub struct Layout {
    /// Each comes before its children, which is the order to draw them in.
    pub boxes: Vec<Placed>,
    /// The room's, or less if the tree did not fit.
    pub unit: f32,
}

pub struct Placed {
    pub node: Arc<Node>,
    pub parent: Option<usize>,
    /// The nearest scroll round it.
    pub scroll: Option<usize>,
    /// From the corner of the room, with nothing scrolled.
    pub rect: Rect,
    /// The same, less its padding.
    pub inner: Rect,
    pub text: TextSpec,
    pub is_mirrored: bool,
    /// Of a scroll, the least and the most that it can be scrolled by.
    pub travel: [f32; 2],
}

impl Placed {
    /// 0 for a scroll that goes across, and 1 for one that goes down.
    pub fn axis(&self) -> usize {
        usize::from(!matches!(self.node.kind, NodeKind::Scroll { is_across: true, .. }))
    }
}

pub fn lay_out(tree: &Arc<Node>, mut room: Room, painter: &mut Painter) -> Layout {
    let within = Rect::sized(room.size).grown(1.0);
    let fits = |placed: &Placed| placed.scroll.is_some() || placed.rect.union(within) == within;
    let mut boxes = Builder::new(room, painter).run(tree);
    for _ in 0..SHRINKINGS {
        if boxes.iter().all(fits) {
            break;
        }
        (room.unit, room.finger) = (room.unit * 0.9, room.finger * 0.9);
        boxes = Builder::new(room, painter).run(tree);
    }
    Layout { boxes, unit: room.unit }
}

struct Builder<'a> {
    room: Room,
    painter: &'a mut Painter,
    /// A leaf's context is its place in `boxes`.
    taffy: TaffyTree<usize>,
    boxes: Vec<Placed>,
    ids: Vec<NodeId>,
}

/// Taffy fails only for a node that is not in its tree.
const OWN_NODES: &str = "every node is of this tree";

impl<'a> Builder<'a> {
    fn new(room: Room, painter: &'a mut Painter) -> Self {
        let mut taffy = TaffyTree::new();
        taffy.disable_rounding();
        Self { room, painter, taffy, boxes: Vec::new(), ids: Vec::new() }
    }

    fn run(mut self, tree: &Arc<Node>) -> Vec<Placed> {
        let (root, Room { size, unit, .. }) = (self.add(tree, None), self.room);
        let (align_items, justify_content, margin) = match self.room.root {
            RootPlace::Middle => (AlignItems::CENTER, AlignContent::CENTER, 0.0),
            RootPlace::Corner if tree.style.width == Some(Length::Share(1.0)) => {
                (AlignItems::START, AlignContent::START, 0.0)
            }
            RootPlace::Corner => (AlignItems::START, AlignContent::START, 20.0 * unit),
            RootPlace::Filling => (AlignItems::STRETCH, AlignContent::START, 0.0),
        };
        let style = taffy::Style {
            flex_direction: taffy::FlexDirection::Column,
            size: Size { width: length(size.x), height: length(size.y) },
            padding: length(margin),
            align_items,
            justify_content,
            ..Default::default()
        };
        let top = self.taffy.new_with_children(style, &[root]).expect(OWN_NODES);
        let (boxes, painter) = (&self.boxes, &mut *self.painter);
        let room = Size {
            width: AvailableSpace::Definite(size.x),
            height: AvailableSpace::Definite(size.y),
        };
        let outcome =
            self.taffy.compute_layout_with_measure(top, room, |input, _, index, style| {
                taffy::compute_leaf_layout(
                    input,
                    style,
                    |_, _| 0.0,
                    |known, available| {
                        let size = index.map_or(Vec2::ZERO, |index| {
                            measure(&boxes[*index], unit, known, available, painter)
                        });
                        Size { width: size.x, height: size.y }
                    },
                )
            });
        outcome.expect(OWN_NODES);
        for index in 0..self.boxes.len() {
            self.place(index);
        }
        self.boxes
    }

    fn add(&mut self, node: &Arc<Node>, parent: Option<usize>) -> NodeId {
        let (style, scale) = (&node.style, self.room.unit * self.room.text_scale);
        let outer = parent.map(|parent| &self.boxes[parent]);
        let mut text = outer
            .map_or(TextSpec::new(FontRole::Text, USUAL_TEXT_SIZE * scale), |outer| outer.text);
        text.face = style.font.unwrap_or(text.face);
        text.size = style.size.map_or(text.size, |size| size.0 * scale);
        text.is_centered =
            style.text_align.map_or(text.is_centered, |align| align == TextAlign::Center);
        text.is_balanced = style.balance.unwrap_or(text.is_balanced);
        text.is_rich = matches!(node.kind, NodeKind::Text { is_rich: true, .. });
        let is_mirrored = self.painter.is_right_to_left
            && style.mirror.unwrap_or(outer.is_none_or(|outer| outer.is_mirrored));
        let scroll = outer.and_then(|outer| {
            if matches!(outer.node.kind, NodeKind::Scroll { .. }) { parent } else { outer.scroll }
        });

        let (index, style) =
            (self.boxes.len(), self.style_of(node, outer.map(|outer| &outer.node.kind)));
        let (rect, inner, travel) = Default::default();
        self.boxes.push(Placed {
            node: node.clone(),
            parent,
            scroll,
            rect,
            inner,
            text,
            is_mirrored,
            travel,
        });
        let id = self.taffy.new_leaf_with_context(style, index).expect(OWN_NODES);
        self.ids.push(id);
        for child in &node.children {
            let child = self.add(child, Some(index));
            self.taffy.add_child(id, child).expect(OWN_NODES);
        }
        id
    }

    fn style_of(&self, node: &Node, parent: Option<&NodeKind>) -> taffy::Style {
        let (own, unit) = (&node.style, self.room.unit);
        let finger = if node.controls().next().is_some() { self.room.finger } else { 0.0 };
        let extent = |given: Option<Length>| match given {
            Some(Length::Pixels(pixels)) => length((pixels * unit).max(finger)),
            Some(Length::Share(share)) => percent(share),
            None => auto(),
        };
        let limit = |given: Length| match given {
            Length::Pixels(pixels) => length(pixels.max(0.0) * unit),
            Length::Share(share) => percent(share),
        };
        let [padding, margin] = [own.padding, own.margin]
            .map(|sides| sides.unwrap_or_default().0.map(|side| side * unit));
        // A scroll gives way, and so must all that holds one.
        let gives_way = node.walk().any(|inner| matches!(inner.kind, NodeKind::Scroll { .. }));
        let least = match &node.control {
            _ if gives_way => length(0.0),
            Some(_) if finger > 0.0 => length(finger),
            _ => auto(),
        };
        let along = if matches!(parent, Some(NodeKind::Row)) { own.width } else { own.height };
        let is_rigid = matches!(along, Some(Length::Pixels(_)))
            || matches!(parent, Some(NodeKind::Scroll { .. }))
            || (node.control.is_some() && !matches!(parent, Some(NodeKind::Row)));
        let fills = parent.is_none() && self.room.root == RootPlace::Filling;

        let mut style = taffy::Style {
            size: Size { width: extent(own.width), height: extent(own.height) },
            min_size: Size { width: own.min_width.map_or(least, limit), height: least },
            max_size: Size {
                width: own.max_width.map_or(auto(), limit),
                height: own.max_height.map_or(auto(), limit),
            },
            padding: taffy::Rect {
                top: length(padding[0]),
                right: length(padding[1]),
                bottom: length(padding[2]),
                left: length(padding[3]),
            },
            margin: taffy::Rect {
                top: length(margin[0]),
                right: length(margin[1]),
                bottom: length(margin[2]),
                left: length(margin[3]),
            },
            gap: length(own.gap.map_or(0.0, |gap| gap.0 * unit)),
            flex_grow: own.grow.map_or(f32::from(fills), |grow| grow.0),
            flex_shrink: f32::from(!is_rigid),
            flex_wrap: if own.wrap == Some(true) {
                taffy::FlexWrap::Wrap
            } else {
                taffy::FlexWrap::NoWrap
            },
            align_items: match own.align {
                Some(Align::Start) => AlignItems::START,
                Some(Align::End) => AlignItems::END,
                Some(Align::Stretch) => AlignItems::STRETCH,
                None if matches!(node.kind, NodeKind::Grid(_)) => AlignItems::STRETCH,
                None | Some(Align::Center) => AlignItems::CENTER,
            },
            justify_content: match own.justify {
                None | Some(Justify::Start) => AlignContent::NORMAL,
                Some(Justify::Center) => AlignContent::CENTER,
                Some(Justify::End) => AlignContent::END,
                Some(Justify::Between) => AlignContent::SPACE_BETWEEN,
            },
            ..Default::default()
        };
        if matches!(parent, Some(NodeKind::Stack)) && !matches!(node.kind, NodeKind::At { .. }) {
            (style.grid_row, style.grid_column) = (line(1), line(1));
        }
        shape_for(&node.kind, &mut style);
        style
    }

    /// Its parent has been placed already.
    fn place(&mut self, index: usize) {
        let found = self.taffy.layout(self.ids[index]).expect(OWN_NODES);
        let (mut corner, size) = (
            Vec2::new(found.location.x, found.location.y),
            Vec2::new(found.size.width, found.size.height),
        );
        let (own, unit, whole) = (&self.boxes[index], self.room.unit, Rect::sized(self.room.size));
        let outer = own.parent.map(|parent| &self.boxes[parent]);
        let (around, is_mirrored) =
            outer.map_or((whole, own.is_mirrored), |outer| (outer.rect, outer.is_mirrored));
        if let NodeKind::At { place, anchor } = own.node.kind {
            let offset = |axis: usize| match place[axis] {
                Length::Pixels(pixels) => pixels * unit,
                Length::Share(share) => share * around.size()[axis],
            };
            corner = Vec2::new(offset(0), offset(1)) - size * Vec2::from(anchor);
        }
        if is_mirrored {
            corner.x = around.size().x - corner.x - size.x;
        }
        let mut rect = Rect::at(around.min + corner, size);
        if matches!(own.node.kind, NodeKind::At { .. }) && own.scroll.is_none() {
            rect = rect.kept_in(whole);
        }
        // Text shrinks to a box whose height is fixed.
        let is_fixed = |outer: &&Placed| {
            matches!(outer.node.style.height, Some(Length::Pixels(_)))
                || matches!(outer.node.kind, NodeKind::Scroll { .. })
        };
        let fixed =
            std::iter::successors(outer, |outer| Some(&self.boxes[outer.parent?])).find(is_fixed);
        if let (NodeKind::Text { .. }, Some(fixed)) = (&own.node.kind, fixed)
            && !matches!(fixed.node.kind, NodeKind::Scroll { .. })
        {
            rect = rect.intersection(fixed.rect).unwrap_or(rect);
        }

        let Sides([top, right, bottom, left]) = own.node.style.padding.unwrap_or_default();
        let (left, right) = if own.is_mirrored { (right, left) } else { (left, right) };
        let inner = Rect {
            min: rect.min + Vec2::new(left, top) * unit,
            max: rect.max - Vec2::new(right, bottom) * unit,
        };
        if let Some(scroll) = own.scroll.filter(|&scroll| own.parent == Some(scroll)) {
            let scroll = &mut self.boxes[scroll];
            let (axis, [least, most]) = (scroll.axis(), scroll.travel);
            let [before, after] = [rect.min - scroll.inner.min, rect.max - scroll.inner.max]
                .map(|way| way[axis].trunc());
            scroll.travel = [least.min(before), most.max(after)];
        }
        (self.boxes[index].rect, self.boxes[index].inner) = (rect, inner);
    }
}

fn shape_for(kind: &NodeKind, style: &mut taffy::Style) {
    match *kind {
        NodeKind::Column => style.flex_direction = taffy::FlexDirection::Column,
        NodeKind::Grid(columns) => {
            (style.display, style.justify_items) = (taffy::Display::Grid, style.align_items);
            style.grid_template_columns = vec![flex(1.0); columns.into()];
        }
        NodeKind::Stack => {
            (style.display, style.justify_items) = (taffy::Display::Grid, style.align_items);
            (style.grid_template_columns, style.grid_template_rows) =
                (vec![flex(1.0)], vec![flex(1.0)]);
        }
        NodeKind::Scroll { is_across, .. } => {
            style.overflow =
                taffy::Point { x: taffy::Overflow::Hidden, y: taffy::Overflow::Hidden };
            if !is_across {
                style.flex_direction = taffy::FlexDirection::Column;
            }
        }
        // `place` moves it once its size is known.
        NodeKind::At { .. } => style.position = taffy::Position::Absolute,
        _ => {}
    }
}

/// The size of what a leaf holds.
fn measure(
    placed: &Placed,
    unit: f32,
    known: Size<Option<f32>>,
    available: Size<AvailableSpace>,
    painter: &mut Painter,
) -> Vec2 {
    let (spec, style) = (placed.text, &placed.node.style);
    let picture = |size: Vec2| {
        let most = [style.max_width, style.max_height].map(|most| match most {
            Some(Length::Pixels(pixels)) => pixels * unit,
            _ => f32::MAX,
        });
        match (known.width, known.height) {
            (Some(width), _) => size * width / size.x,
            (_, Some(height)) => size * height / size.y,
            _ => size * (Vec2::from(most) / size).min_element().min(unit),
        }
    };
    match &placed.node.kind {
        NodeKind::Text { text, .. } => {
            let width = match available.width {
                AvailableSpace::Definite(width) => width,
                AvailableSpace::MaxContent => 1e5,
                AvailableSpace::MinContent => 4.0 * spec.size.max(9.0),
            };
            let width = match style.max_width {
                Some(Length::Pixels(pixels)) => width.min(pixels * unit),
                _ => width,
            };
            // The two pixels more keep it from wrapping otherwise when it is given just this room.
            let size = painter.measure(text, spec.style(width)) + Vec2::X * 2.0;
            size.with_x(size.x.min(width))
        }
        NodeKind::Field(_) => painter.measure("", spec.style(1e5)),
        NodeKind::Image { file, part } => {
            picture(file.size.as_vec2() * Vec2::new(part[2], part[3]))
        }
        NodeKind::Thumbnail(_) => picture(Vec2::new(320.0, 180.0)),
        NodeKind::Icon(_) => Vec2::splat(style.size.map_or(56.0, |size| size.0) * unit),
        _ => Vec2::ZERO,
    }
}
