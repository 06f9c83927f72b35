//! Rectangles in pixels, measured from the top left.

use glam::Vec2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    pub fn at(min: Vec2, size: Vec2) -> Self {
        Self { min, max: min + size }
    }

    pub fn sized(size: Vec2) -> Self {
        Self::at(Vec2::ZERO, size)
    }

    pub fn centered(center: Vec2, size: Vec2) -> Self {
        Self::at(center - size / 2.0, size)
    }

    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Option<Self> {
        points.into_iter().map(|p| Self { min: p, max: p }).reduce(Self::union)
    }

    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    pub fn center(self) -> Vec2 {
        (self.min + self.max) / 2.0
    }

    /// Clockwise from the top left.
    pub fn corners(self) -> [Vec2; 4] {
        [self.min, Vec2::new(self.max.x, self.min.y), self.max, Vec2::new(self.min.x, self.max.y)]
    }

    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let shared = Self { min: self.min.max(other.min), max: self.max.min(other.max) };
        shared.min.cmplt(shared.max).all().then_some(shared)
    }

    pub fn scaled(self, by: Vec2) -> Self {
        Self { min: self.min * by, max: self.max * by }
    }

    /// Its place in another, where that runs from 0 to 1.
    pub fn within(self, outer: Self) -> Self {
        Self {
            min: (self.min - outer.min) / outer.size(),
            max: (self.max - outer.min) / outer.size(),
        }
    }

    pub fn moved(self, by: Vec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// Grown by `margin` on every side, then out to whole pixels.
    pub fn grown(self, margin: f32) -> Self {
        Self { min: (self.min - margin).floor(), max: (self.max + margin).ceil() }
    }

    /// Moved as little as it takes to lie in `outer`.
    pub fn kept_in(self, outer: Self) -> Self {
        Self::at(self.min.min(outer.max - self.size()).max(outer.min), self.size())
    }

    /// The largest rectangle of the shape of `size` in the middle of this one, on whole pixels.
    pub fn letterbox(self, size: Vec2) -> Self {
        let fitted = (size * (self.size() / size).min_element()).round().max(Vec2::ONE);
        Self::at((self.center() - fitted / 2.0).floor(), fitted)
    }
}
