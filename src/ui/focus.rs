//! Moves the focus among widgets: in their order, or by where they are.

use glam::Vec2;

use super::widget::Widget;

/// The player's place on one screen.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FocusState {
    /// A widget's key.
    pub focus: Option<String>,
    /// Whether a list scrolls to the focus, as it does after a key but not after the wheel.
    pub follows_focus: bool,
}

impl FocusState {
    pub fn set(&mut self, widget: Option<&Widget>) {
        if let Some(widget) = widget {
            (self.focus, self.follows_focus) = (Some(widget.key.clone()), true);
        }
    }

    pub fn focused<'a>(&self, stops: &[&'a Widget]) -> Option<&'a Widget> {
        stops.iter().find(|widget| Some(&widget.key) == self.focus.as_ref()).copied()
    }

    /// Moves to the next widget or the one before, and round.
    pub fn step(&mut self, stops: &[&Widget], by: isize) {
        let at = stops.iter().position(|widget| Some(&widget.key) == self.focus.as_ref());
        let next = match at {
            None if by > 0 => 0,
            None => stops.len().saturating_sub(1),
            Some(at) => (at as isize + by).rem_euclid(stops.len() as isize) as usize,
        };
        self.set(stops.get(next).copied());
    }

    /// Moves to the nearest widget that lies some way on the screen. With none there, it steps `by`
    /// in their order, or at the top or the bottom goes round.
    pub fn go(&mut self, stops: &[&Widget], way: Vec2, by: isize) {
        let Some(from) = self.focused(stops) else { return self.step(stops, by) };
        let (along, across) = if way.x == 0.0 { (1, 0) } else { (0, 1) };
        // What is scrolled out of view lies over other things, so a list is left only at its end.
        let cost = |to: &Widget| {
            let (near, far) = if to.scroll == from.scroll {
                (from.whole, to.whole)
            } else {
                (from.place, to.place)
            };
            let ahead = (far.center() - near.center()).dot(way);
            let aside = (far.min - near.max).max(near.min - far.max)[across];
            let is_ahead = ahead > near.size()[along].min(far.size()[along]) / 2.0
                && far.size().min_element() > 0.0;
            let drift = (far.center() - near.center())[across].abs();
            (is_ahead && (along == 1 || aside < 0.0))
                .then(|| ahead + 3.0 * aside.max(0.0) + 0.01 * drift)
        };
        let nearest = |in_list: bool| {
            let others = stops.iter().filter(|to| !in_list || to.scroll == from.scroll);
            let costs = others.filter_map(|to| Some((cost(to)?, *to)));
            costs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, to)| to)
        };
        match nearest(from.scroll.is_some()).or_else(|| nearest(false)) {
            // A list is come into at its end.
            Some(to) if to.scroll.is_some() && to.scroll != from.scroll && by < 0 => {
                self.step(stops, by)
            }
            Some(to) => self.set(Some(to)),
            None if along == 0 => self.step(stops, by),
            None => self.set(if by > 0 { stops.first() } else { stops.last() }.copied()),
        }
    }
}
