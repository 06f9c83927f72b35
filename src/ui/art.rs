//! The interface's own shapes, drawn from distance functions so that they are sharp at any size.

use glam::{UVec2, Vec2};

use super::Cursor;
use crate::content::image::Image;

/// A pixel of white ink over a dark edge, each covering some share of it.
pub fn inked(ink: f32, edge: f32) -> [u8; 4] {
    let alpha = ink + edge * (1.0 - ink);
    let grey = if alpha > 0.0 { (ink + 0.07 * edge * (1.0 - ink)) / alpha } else { 1.0 };
    [grey, grey, grey, alpha].map(|value| (value * 255.0).round() as u8)
}

/// The share of a pixel that a shape covers, given the distance to its edge: negative inside.
fn cover(distance: f32) -> f32 {
    (0.5 - distance).clamp(0.0, 1.0)
}

fn rounded_box(point: Vec2, half: Vec2, radius: f32) -> f32 {
    let outside = point.abs() - half + radius;
    outside.max(Vec2::ZERO).length() + outside.max_element().min(0.0) - radius
}

fn stroke(point: Vec2, from: [f32; 2], to: [f32; 2]) -> f32 {
    let (from, along) = (Vec2::from(from), Vec2::from(to) - Vec2::from(from));
    point.distance(from + along * ((point - from).dot(along) / along.length_squared()).clamp(0.0, 1.0))
}

fn polygon(point: Vec2, corners: &[[f32; 2]]) -> f32 {
    let edges = || corners.iter().zip(corners.iter().cycle().skip(1));
    let crosses = |(a, b): &(&[f32; 2], &[f32; 2])| {
        (a[1] > point.y) != (b[1] > point.y) && point.x < a[0] + (point.y - a[1]) / (b[1] - a[1]) * (b[0] - a[0])
    };
    let distance = edges().map(|(&a, &b)| stroke(point, a, b)).fold(f32::MAX, f32::min);
    if edges().filter(crosses).count() % 2 == 1 { -distance } else { distance }
}

/// A white box with round corners: filled, or only a border of some width.
pub fn panel(size: UVec2, radius: f32, border: Option<f32>) -> Image {
    let half = size.as_vec2() / 2.0;
    Image::from_fn(size, |at| {
        let distance = rounded_box(at.as_vec2() + 0.5 - half, half, radius.min(half.min_element()));
        inked(cover(distance) - border.map_or(0.0, |width| cover(distance + width)), 0.0)
    })
}

/// The point of a speech bubble, hanging from the top of a square picture.
pub fn tail(side: u32) -> Image {
    let corners = [[0.05, -0.1], [0.95, -0.1], [0.4, 0.9]].map(|corner| corner.map(|share| share * side as f32));
    Image::from_fn(UVec2::splat(side), |at| inked(cover(polygon(at.as_vec2() + 0.5, &corners)), 0.0))
}

/// A square picture whose middle is the point that is clicked. Shapes are drawn from -32 to 32.
pub fn cursor(cursor: Cursor, side: u32) -> Image {
    let scale = side as f32 / 64.0;
    Image::from_fn(UVec2::splat(side), |at| {
        let p = (at.as_vec2() + 0.5) / scale - 32.0;
        let dot = |x: f32, y: f32, radius: f32| p.distance(Vec2::new(x, y)) - radius;
        let distance = match cursor {
            Cursor::Walk => polygon(p, &[[1.0, 1.0], [20.0, 17.0], [10.0, 18.0], [2.0, 26.0]]) - 1.0,
            Cursor::Use => {
                let fingers = [
                    ([0.0, 2.0], [0.0, 17.0]),
                    ([5.5, 11.0], [5.5, 17.0]),
                    ([10.5, 12.0], [10.5, 18.0]),
                    ([-7.0, 15.0], [-1.0, 23.0]),
                ];
                let palm = rounded_box(p - Vec2::new(6.5, 21.0), Vec2::new(9.0, 7.5), 5.0);
                fingers.into_iter().map(|(from, to)| stroke(p, from, to) - 2.7).fold(palm, f32::min)
            }
            Cursor::Look => {
                dot(0.0, 14.0, 25.0).max(dot(0.0, -14.0, 25.0)).max(-dot(0.0, 0.0, 8.0)).min(dot(0.0, 0.0, 3.8))
            }
            Cursor::Talk => {
                let bubble = rounded_box(p + Vec2::Y * 2.0, Vec2::new(18.0, 12.0), 9.0)
                    .min(polygon(p, &[[-9.0, 6.0], [1.0, 6.0], [-11.0, 18.0]]));
                [-8.5, 0.0, 8.5].into_iter().map(|x| -dot(x, -2.0, 2.6)).fold(bubble, f32::max)
            }
            Cursor::Wait => [-10.0, 0.0, 10.0].into_iter().map(|x| dot(x, 0.0, 2.8)).fold(f32::MAX, f32::min),
        };
        inked(cover(distance * scale), cover((distance - 2.4) * scale) * 0.9)
    })
}
