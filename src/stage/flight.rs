//! An actor's way off the floor: up a ladder, or through the air.
//!
//! The body is at its end from the first tick, so that nothing else ever meets anyone in mid-air.
//! Only what is shown of it takes the way there.

use glam::Vec3;

use super::animator::ease;
use crate::content::set::{Link, Spot};

/// The points that stand for the curve from one mark to the next.
const PIECES: u16 = 16;

#[derive(Clone)]
pub struct Flight {
    /// Never empty.
    points: Vec<Vec3>,
    seconds: f32,
    length: f32,
    pub clip: Option<String>,
    /// With none, they face the way that they go, and ease in and out.
    heading: Option<f32>,
}

impl Flight {
    /// A steep link is climbed above its lower end, facing as that mark does. Any other is straight.
    /// A timeline may set the `speed` from end to end.
    pub fn through(link: &Link, from: Spot, to: Vec3, speed: Option<f32>) -> Self {
        let (low, high) =
            if from.position.y < to.y { (from.position, to) } else { (to, from.position) };
        let (points, heading) = if high.y - low.y > (high - low).with_y(0.0).length() {
            let [a, b] = link.ends;
            let foot = if a.position.y < b.position.y { a } else { b };
            (vec![from.position, low.with_y(high.y), to], foot.heading)
        } else {
            (vec![from.position, to], from.heading_to(to))
        };
        let length =
            speed.map_or(metres(&points) / link.speed, |speed| from.position.distance(to) / speed);
        Self { points, seconds: 0.0, length, clip: link.clip.clone(), heading: Some(heading) }
    }

    /// Along a Catmull-Rom curve.
    pub fn along(knots: &[Vec3], length: f32, clip: Option<String>) -> Self {
        let knot = |index: usize| knots[index.min(knots.len() - 1)];
        let mut points = vec![knots[0]];
        for index in 1..knots.len() {
            let [a, b, c, d] = [index.saturating_sub(2), index - 1, index, index + 1].map(knot);
            points.extend((1..=PIECES).map(|piece| {
                let t = f32::from(piece) / f32::from(PIECES);
                let bend = 2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a);
                b + 0.5 * t * (c - a + t * bend)
            }));
        }
        Self { points, seconds: 0.0, length, clip, heading: None }
    }

    /// None once it is over.
    pub fn after(self, seconds: f32) -> Option<Self> {
        Some(Self { seconds: self.seconds + seconds, ..self }).filter(|it| it.seconds < it.length)
    }

    /// Where they are shown. With no way to face, they keep `heading`.
    pub fn spot(&self, heading: f32) -> Spot {
        let share = (self.seconds / self.length.max(1e-3)).min(1.0);
        let mut left =
            metres(&self.points) * if self.heading.is_some() { share } else { ease(share) };
        let mut spot = Spot { position: self.points[0], heading };
        for &next in &self.points[1..] {
            let gap = spot.position.distance(next);
            spot.heading = self.heading.unwrap_or(spot.heading_to(next));
            spot.position = spot.position.move_towards(next, left);
            left -= gap;
            if left <= 0.0 {
                break;
            }
        }
        spot
    }
}

fn metres(points: &[Vec3]) -> f32 {
    points.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}
