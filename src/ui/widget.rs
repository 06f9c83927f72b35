//! The parts of the panes that answer the player, each at its place on the screen. One arrangement
//! serves drawing, clicking, focus and speech.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;

use super::command::Command;
use super::data::{Pane, PaneKind};
use super::layout::{Layout, Placed};
use super::painter::plain_text;
use crate::content::widget::{Control, ControlCommand, ControlRole, Node, NodeKind};
use crate::geometry::rect::Rect;
use crate::story::Target;

/// In the layout's pixels: the strip beside or on a scroll that a mouse scrolls it with.
const SCROLL_STRIP: f32 = 34.0;

/// A pane that has been laid out, moved to its place, and scrolled.
pub struct Arranged {
    pub pane: Pane,
    pub layout: Arc<Layout>,
    /// For each box, how far it is from where the layout has it, and all that can be seen of it.
    pub shifts: Vec<(Vec2, Rect)>,
    /// For each box that is a scroll, its key, and how far it is scrolled.
    pub scrolls: BTreeMap<usize, (String, f32)>,
    /// For each box that can take the focus or the pointer, what tells it from all others.
    pub keys: BTreeMap<usize, String>,
}

impl Arranged {
    /// `corner` is where the layout's goes, and `scrolled` has the scrolls that have been moved.
    pub fn new(
        pane: Pane,
        layout: Arc<Layout>,
        corner: Vec2,
        scrolled: &BTreeMap<String, f32>,
    ) -> Self {
        let everywhere = Rect { min: Vec2::MIN / 4.0, max: Vec2::MAX / 4.0 };
        let (mut shifts, mut scrolls, mut keys) =
            (Vec::<(Vec2, Rect)>::new(), BTreeMap::new(), BTreeMap::new());
        let mut counts = BTreeMap::<&str, usize>::new();
        for (index, placed) in layout.boxes.iter().enumerate() {
            shifts.push(placed.scroll.map_or((corner, everywhere), |scroll| {
                let ((mut shift, seen), outer) = (shifts[scroll], &layout.boxes[scroll]);
                let seen = outer
                    .rect
                    .moved(shift)
                    .grown(0.0)
                    .intersection(seen)
                    .filter(|_| outer.rect.size().min_element() > 0.0);
                let (_, by): &(String, f32) = &scrolls[&scroll];
                shift[outer.axis()] -= by;
                (shift, seen.unwrap_or_default())
            }));
            let id = match (&placed.node.control, &placed.node.kind) {
                (Some(control), _) => &control.id[..],
                (_, NodeKind::Model(actor)) => actor,
                (_, NodeKind::Scroll { .. }) => "",
                _ => continue,
            };
            let count = counts.entry(id).or_default();
            let key = format!("{}/{id}/{count}", pane.key);
            *count += 1;
            if let NodeKind::Scroll { from_end, .. } = placed.node.kind {
                // Something else in it, such as another page, starts from the top again.
                let ([least, most], key) = (placed.travel, format!("{key}/{:?}", placed.travel));
                let by = scrolled.get(&key).copied().unwrap_or(if from_end {
                    most + least
                } else {
                    0.0
                });
                scrolls.insert(index, (key, by.clamp(least, most).round()));
            }
            keys.insert(index, key);
        }
        Self { pane, layout, shifts, scrolls, keys }
    }

    /// A place in a box's part of the layout, on the screen or for a pane in the scene on the plate.
    pub fn moved(&self, index: usize, rect: Rect) -> Rect {
        rect.moved(self.shifts[index].0)
    }

    /// The whole of a box, on the screen.
    pub fn whole(&self, index: usize) -> Rect {
        self.framed(self.moved(index, self.layout.boxes[index].rect))
    }

    fn framed(&self, rect: Rect) -> Rect {
        if let PaneKind::Scene(_, framing) = self.pane.kind { framing.rect(rect) } else { rect }
    }

    fn seen(&self, index: usize, rect: Rect) -> Rect {
        self.moved(index, rect)
            .intersection(self.shifts[index].1)
            .map_or(Rect::default(), |rect| self.framed(rect))
    }

    /// The two ends of a scroll that a mouse can press, with the way that each goes. An end that has
    /// been reached is left out.
    pub fn scroll_ends(&self, index: usize) -> Vec<(Rect, f32)> {
        let (placed, strip) = (&self.layout.boxes[index], SCROLL_STRIP * self.layout.unit);
        let (Rect { min, max }, (_, by)) = (placed.rect, &self.scrolls[&index]);
        let ends = if placed.axis() == 0 {
            [
                Rect { min, max: max.with_x(min.x + strip) },
                Rect { min: min.with_x(max.x - strip), max },
            ]
        } else {
            let left = if placed.is_mirrored { min.x - strip } else { max.x };
            let middle = self.thumb(index).center().y;
            [(min.y, middle), (middle, max.y)].map(|(top, bottom)| Rect {
                min: Vec2::new(left, top),
                max: Vec2::new(left + strip, bottom),
            })
        };
        let may_go = [*by > placed.travel[0], *by < placed.travel[1]];
        let has_room = placed.rect.size().min_element() > 0.0;
        (0..2)
            .filter(|&end| may_go[end] && has_room)
            .map(|end| (ends[end], [-1.0, 1.0][end]))
            .collect()
    }

    /// The bar that shows how far an upright scroll has gone.
    pub fn thumb(&self, index: usize) -> Rect {
        let (placed, unit) = (&self.layout.boxes[index], self.layout.unit);
        let (height, [least, most]) = (placed.rect.size().y, placed.travel);
        let share = height / (height + most - least);
        let x = if placed.is_mirrored {
            placed.rect.min.x - 9.0 * unit
        } else {
            placed.rect.max.x + 3.0 * unit
        };
        let top = placed.rect.min.y + (self.scrolls[&index].1 - least) * share;
        Rect::at(Vec2::new(x, top), Vec2::new((6.0 * unit).max(2.0), height * share))
    }

    /// Those that a click stops at. With `is_live`, those that answer it too. `pane` is this one's
    /// place among all.
    pub fn widgets(&self, pane: usize, is_live: bool) -> Vec<Widget> {
        let (mut widgets, mut ends) = (Vec::new(), Vec::new());
        for (index, placed) in self.layout.boxes.iter().enumerate() {
            let (node, key) = (&placed.node, self.keys.get(&index).cloned().unwrap_or_default());
            let widget = |part, name| Widget {
                key: key.clone(),
                part,
                name,
                place: self.seen(index, placed.rect),
                whole: self.whole(index),
                home: Some((pane, index)),
                scroll: placed.scroll,
                is_mirrored: placed.is_mirrored,
            };
            match (&node.control, &node.kind) {
                (Some(control), _) if is_live && control.is_enabled => {
                    let is_stop = control.is_focusable && self.pane.kind != PaneKind::Buttons;
                    widgets
                        .push(widget(Part::Control(node.clone()), is_stop.then(|| name_of(node))));
                }
                (None, NodeKind::Model(_)) if is_live => {
                    widgets.push(widget(Part::Model, Some(name_of(node))))
                }
                (None, NodeKind::Scroll { .. }) if is_live && placed.travel != [0.0; 2] => {
                    let is_stop = node.controls().next().is_none();
                    widgets.push(widget(Part::Scroll, is_stop.then(String::new)));
                    for (end, way) in self.scroll_ends(index) {
                        ends.push(Widget {
                            place: self.seen(index, end),
                            key: format!("{key}/{way}"),
                            ..widget(Part::ScrollEnd(way), None)
                        });
                    }
                }
                _ if is_solid(placed) && !matches!(self.pane.kind, PaneKind::Scene(..)) => {
                    widgets.push(widget(Part::Solid, None))
                }
                _ => {}
            }
        }
        widgets.extend(ends);
        widgets
    }

    /// What it says outside its controls, to be read aloud.
    pub fn texts(&self) -> Vec<String> {
        fn gather(node: &Node, texts: &mut Vec<String>) {
            match own_text(node) {
                _ if node.control.is_some() || matches!(node.kind, NodeKind::Model(_)) => {}
                Some(text) => texts.push(text),
                None => node.children.iter().for_each(|child| gather(child, texts)),
            }
        }
        let mut texts = Vec::new();
        gather(&self.pane.tree, &mut texts);
        texts
    }
}

fn is_solid(placed: &Placed) -> bool {
    let style = &placed.node.style;
    placed.node.control.is_some()
        || style.picture.is_some()
        || style.background.is_some_and(|paint| paint.opacity != Some(0.0))
}

fn own_text(node: &Node) -> Option<String> {
    match &node.kind {
        _ if node.label.is_some() => node.label.clone(),
        NodeKind::Text { text, is_rich } => Some(plain_text(text, *is_rich)),
        NodeKind::Field(prompt) => Some(prompt.clone()),
        _ => None,
    }
}

fn name_of(node: &Node) -> String {
    own_text(node).unwrap_or_else(|| {
        let names = node.children.iter().map(|child| name_of(child));
        Vec::from_iter(names.filter(|name| !name.is_empty())).join(", ")
    })
}

#[derive(Clone)]
pub struct Widget {
    pub key: String,
    pub part: Part,
    /// What it is called aloud. With this, it can take the focus.
    pub name: Option<String>,
    /// Where it can be clicked. Empty for one that is scrolled out of view.
    pub place: Rect,
    pub whole: Rect,
    /// Its pane's place among all, and its own among that pane's boxes.
    pub home: Option<(usize, usize)>,
    /// The box of the scroll that it is in.
    pub scroll: Option<usize>,
    pub is_mirrored: bool,
}

#[derive(Clone)]
pub enum Part {
    /// A node that has one.
    Control(Arc<Node>),
    /// Something in the scene, which only keys and gamepads reach this way.
    Target(Target),
    Model,
    Scroll,
    /// With the way that it scrolls.
    ScrollEnd(f32),
    /// Keeps a click from reaching the scene.
    Solid,
}

impl Widget {
    pub fn of_target(target: &Target, name: &str) -> Self {
        let (place, whole) = Default::default();
        let (key, part, name) =
            (format!("{target:?}"), Part::Target(target.clone()), Some(name.to_owned()));
        Self { key, part, name, place, whole, home: None, scroll: None, is_mirrored: false }
    }

    pub fn control(&self) -> Option<&Control> {
        if let Part::Control(node) = &self.part { node.control.as_ref() } else { None }
    }

    pub fn role(&self) -> Option<&ControlRole> {
        Some(&self.control()?.role)
    }

    pub fn is_field(&self) -> bool {
        matches!(self.role(), Some(ControlRole::Field { .. }))
    }

    pub fn command(&self) -> Option<Command> {
        let Some(ControlCommand::Engine(written)) = &self.control()?.command else { return None };
        Command::from_view(written)
    }

    /// The item of the inventory that it stands for.
    pub fn item(&self) -> Option<String> {
        if let Some(Command::Item(item)) = self.command() { Some(item) } else { None }
    }

    pub fn pane(&self) -> Option<usize> {
        Some(self.home?.0)
    }

    /// Of a slider, the value that lies under a point.
    pub fn value_at(&self, at: Vec2) -> Option<i64> {
        let Some(&ControlRole::Slider(range)) = self.role() else { return None };
        let track = slider_track(self.whole);
        let share = (at.x - track.min.x) / track.size().x.max(1.0);
        let share = if self.is_mirrored { 1.0 - share } else { share };
        Some(range.value_at((share * (range.positions() - 1) as f32).round() as i64))
    }
}

/// The line along which the middle of a slider's knob goes.
pub fn slider_track(whole: Rect) -> Rect {
    Rect::centered(whole.center(), Vec2::X * whole.size().x * 0.88)
}

/// A `finger` of some width also presses the nearest control that it overlaps.
pub fn under<'a>(
    widgets: impl DoubleEndedIterator<Item = &'a Widget> + Clone,
    at: Vec2,
    finger: f32,
) -> Option<&'a Widget> {
    let answers = |widget: &&Widget| {
        !matches!(widget.part, Part::Solid | Part::Scroll)
            && widget.place.size().min_element() > 0.0
    };
    let hit = widgets.clone().rfind(|widget| widget.place.contains(at));
    // What is drawn on a control is a part of it.
    let in_pane = |widget: &&Widget| hit.is_none_or(|hit| widget.pane() >= hit.pane());
    let live = widgets.filter(answers).filter(in_pane);
    let gap = |widget: &Widget| at.distance(at.clamp(widget.place.min, widget.place.max));
    let near = live.clone().filter(|widget| gap(widget) < finger / 2.0);
    live.clone()
        .rfind(|widget| widget.place.contains(at))
        .or(near.min_by(|a, b| gap(a).total_cmp(&gap(b))))
        .or(hit)
}
