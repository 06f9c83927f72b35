//! The interface's own shapes, drawn from distance functions so that they are sharp at any size.

use glam::{UVec2, Vec2};

use crate::content::image::Image;
use crate::content::widget::Icon;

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
    point.distance(
        from + along * ((point - from).dot(along) / along.length_squared()).clamp(0.0, 1.0),
    )
}

fn polygon(point: Vec2, corners: &[[f32; 2]]) -> f32 {
    let edges = || corners.iter().zip(corners.iter().cycle().skip(1));
    let crosses = |(a, b): &(&[f32; 2], &[f32; 2])| {
        (a[1] > point.y) != (b[1] > point.y)
            && point.x < a[0] + (point.y - a[1]) / (b[1] - a[1]) * (b[0] - a[0])
    };
    let distance = edges().map(|(&a, &b)| stroke(point, a, b)).fold(f32::MAX, f32::min);
    if edges().filter(crosses).count() % 2 == 1 { -distance } else { distance }
}

/// A white box with round corners: filled, or only a border of some width. A filled one fades out
/// over `soft` pixels.
pub fn panel(size: UVec2, radius: f32, border: Option<f32>, soft: f32) -> Image {
    let (half, radius) = (size.as_vec2() / 2.0, radius.min(size.min_element() as f32 / 2.0));
    let row = |y: u32| {
        Image::from_fn(size.with_y(1), |at| {
            let distance = rounded_box(at.with_y(y).as_vec2() + 0.5 - half, half, radius);
            let depth = ((0.5 - distance) / (1.0 + soft)).clamp(0.0, 1.0);
            let faded = if soft > 0.0 { depth * depth * (3.0 - 2.0 * depth) } else { depth };
            inked(border.map_or(faded, |width| cover(distance) - cover(distance + width)), 0.0)
        })
    };
    // Between the corners every row is the same.
    let (middle, reach) = (row(size.y / 2), radius.max(border.unwrap_or(soft)) as u32 + 2);
    let rows = (0..size.y)
        .map(|y| if y < reach || y + reach >= size.y { row(y).rgba } else { middle.rgba.clone() });
    Image { size, rgba: rows.collect::<Vec<_>>().concat() }
}

/// One row or column of white that is solid at one end and fades away towards the other.
pub fn scrim(is_upright: bool, is_flipped: bool) -> Image {
    const STEPS: u32 = 256;
    Image::from_fn(if is_upright { UVec2::new(1, STEPS) } else { UVec2::new(STEPS, 1) }, |at| {
        let step = at.max_element();
        let along = if is_flipped { STEPS - 1 - step } else { step } as f32 / (STEPS - 1) as f32;
        let fade = ((along - 0.25) / 0.75).max(0.0);
        inked(1.0 - fade * fade * (3.0 - 2.0 * fade), 0.0)
    })
}

/// The point of a speech bubble, hanging from the top of a square picture.
pub fn tail(side: u32) -> Image {
    let corners = [[0.05, -0.1], [0.95, -0.1], [0.4, 0.9]]
        .map(|corner| corner.map(|share| share * side as f32));
    Image::from_fn(UVec2::splat(side), |at| {
        inked(cover(polygon(at.as_vec2() + 0.5, &corners)), 0.0)
    })
}

/// A square picture whose middle is the point that is clicked. Shapes are drawn from -32 to 32.
pub fn icon(icon: Icon, side: u32, has_edge: bool) -> Image {
    let scale = side as f32 / 64.0;
    Image::from_fn(UVec2::splat(side), |at| {
        let p = (at.as_vec2() + 0.5) / scale - 32.0;
        let dot = |x: f32, y: f32, radius: f32| p.distance(Vec2::new(x, y)) - radius;
        let chevron = |p: Vec2| stroke(p.abs().with_x(p.x), [5.0, 0.0], [-5.0, 11.0]) - 2.2;
        let distance = match icon {
            Icon::Right => chevron(p),
            Icon::Left => chevron(-p),
            Icon::Down => chevron(-p.perp()),
            Icon::Up => chevron(p.perp()),
            Icon::Skip => chevron(p - Vec2::X * 7.0).min(chevron(p + Vec2::X * 7.0)),
            Icon::Menu => [-11.0, 0.0, 11.0]
                .map(|y| stroke(p, [-15.0, y], [15.0, y]) - 2.2)
                .into_iter()
                .fold(f32::MAX, f32::min),
            Icon::Close => stroke(p.abs(), [0.0, 0.0], [11.0, 11.0]) - 2.2,
            Icon::Check => {
                stroke(p, [-13.0, 1.0], [-4.0, 10.0]).min(stroke(p, [-4.0, 10.0], [13.0, -10.0]))
                    - 2.4
            }
            Icon::Rewind => {
                let ring = (dot(2.0, 2.0, 12.0).abs() - 2.2).max(2.0 - p.x);
                let tails = stroke(p, [2.0, -10.0], [-9.0, -10.0]).min(stroke(
                    p,
                    [2.0, 14.0],
                    [-7.0, 14.0],
                )) - 2.2;
                ring.min(tails)
                    .min(polygon(p, &[[-17.0, -10.0], [-7.0, -17.5], [-7.0, -2.5]]) - 0.5)
            }
            Icon::Erase => {
                let key = polygon(
                    p,
                    &[[-19.0, 0.0], [-8.0, -12.0], [18.0, -12.0], [18.0, 12.0], [-8.0, 12.0]],
                );
                (key.abs() - 1.6)
                    .min(stroke((p - Vec2::X * 4.0).abs(), [0.0, 0.0], [4.5, 4.5]) - 1.6)
            }
            Icon::Star => {
                let corners: [[f32; 2]; 10] = std::array::from_fn(|n| {
                    let way = Vec2::from_angle((n as f32 - 2.5) * std::f32::consts::TAU / 10.0);
                    (way * if n % 2 == 0 { 21.0 } else { 9.5 } + Vec2::Y * 2.0).into()
                });
                polygon(p, &corners) - 1.0
            }
            Icon::Bag => {
                let body = rounded_box(p - Vec2::Y * 6.0, Vec2::new(19.0, 13.0), 5.0);
                let handle = (dot(0.0, -8.0, 9.0).abs() - 1.7).max(p.y + 6.0);
                let flap = stroke(p, [-20.0, 3.0], [20.0, 3.0]) - 1.0;
                body.max(-flap).max(-dot(0.0, 3.0, 5.0)).min(dot(0.0, 3.0, 2.8)).min(handle)
            }
            Icon::Diamond => {
                return inked(cover((p.abs().element_sum() - 14.0) * 0.7 * scale), 0.0);
            }
            Icon::Exit => {
                let doorway =
                    rounded_box(p - Vec2::new(7.0, 0.0), Vec2::new(10.0, 16.0), 3.0).abs() - 1.7;
                let arrow = polygon(
                    p,
                    &[
                        [-17.0, -3.0],
                        [-3.0, -3.0],
                        [-3.0, -9.0],
                        [8.0, 0.0],
                        [-3.0, 9.0],
                        [-3.0, 3.0],
                        [-17.0, 3.0],
                    ],
                );
                doorway.max(3.5 - arrow).min(arrow - 0.5)
            }
            Icon::Walk => polygon(p, &[[1.0, 1.0], [20.0, 17.0], [10.0, 18.0], [2.0, 26.0]]) - 1.0,
            Icon::Use => {
                let fingers = [
                    ([0.0, 2.0], [0.0, 17.0]),
                    ([5.5, 11.0], [5.5, 17.0]),
                    ([10.5, 12.0], [10.5, 18.0]),
                    ([-7.0, 15.0], [-1.0, 23.0]),
                ];
                let palm = rounded_box(p - Vec2::new(6.5, 21.0), Vec2::new(9.0, 7.5), 5.0);
                fingers.into_iter().map(|(from, to)| stroke(p, from, to) - 2.7).fold(palm, f32::min)
            }
            Icon::Look => dot(0.0, 14.0, 25.0)
                .max(dot(0.0, -14.0, 25.0))
                .max(-dot(0.0, 0.0, 8.0))
                .min(dot(0.0, 0.0, 3.8)),
            Icon::Talk => {
                let bubble = rounded_box(p + Vec2::Y * 2.0, Vec2::new(18.0, 12.0), 9.0)
                    .min(polygon(p, &[[-9.0, 6.0], [1.0, 6.0], [-11.0, 18.0]]));
                [-8.5, 0.0, 8.5].into_iter().map(|x| -dot(x, -2.0, 2.6)).fold(bubble, f32::max)
            }
            Icon::Wait => {
                [-10.0, 0.0, 10.0].into_iter().map(|x| dot(x, 0.0, 2.8)).fold(f32::MAX, f32::min)
            }
        };
        inked(
            cover(distance * scale),
            if has_edge { cover((distance - 2.4) * scale) * 0.9 } else { 0.0 },
        )
    })
}
