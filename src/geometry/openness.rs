//! How much of its surroundings each point of a shape can see past the shape itself.
//!
//! Rays from every point would take seconds. Instead the shape is drawn from some directions into
//! small maps of its nearest and farthest depth, and each map answers for all points and two
//! opposite directions.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Triangle, bounds};

const SIDE: usize = 160;
/// Texels by which a point is lifted off its surface, so that it does not hide itself.
const LIFT: f32 = 1.5;

/// Spread evenly over one half of a sphere.
fn directions(count: usize) -> impl Iterator<Item = Vec3> {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    (0..count).map(move |index| {
        let height = (index as f32 + 0.5) / count as f32;
        let (sine, cosine) = libm::sincosf(index as f32 * GOLDEN_ANGLE);
        (Vec2::new(sine, cosine) * (1.0 - height * height).sqrt()).extend(height).xzy()
    })
}

/// `corners` are in texels. Each texel keeps the least and the greatest depth.
fn draw(map: &mut [[f32; 2]], [a, b, c]: Triangle) {
    let area = (b - a).xy().perp_dot((c - a).xy());
    let (low, high) =
        (a.min(b).min(c).xy().ceil().as_usizevec2(), a.max(b).max(c).xy().as_usizevec2());
    for y in low.y..=high.y.min(SIDE - 1) {
        for x in low.x..=high.x.min(SIDE - 1) {
            let from_a = Vec2::new(x as f32, y as f32) - a.xy();
            let [to_b, to_c] =
                [from_a.perp_dot((c - a).xy()), (b - a).xy().perp_dot(from_a)].map(|it| it / area);
            if to_b >= 0.0 && to_c >= 0.0 && to_b + to_c <= 1.0 {
                let depth = a.z + (b.z - a.z) * to_b + (c.z - a.z) * to_c;
                let [least, most] = &mut map[y * SIDE + x];
                (*least, *most) = (least.min(depth), most.max(depth));
            }
        }
    }
}

/// For each point and its unit normal, the share of the light from all round that reaches its front
/// and its back. It takes time in proportion to `map_count`.
pub fn openness(triangles: &[Triangle], points: &[[Vec3; 2]], map_count: usize) -> Vec<Vec2> {
    let all = triangles.iter().flatten().copied().chain(points.iter().map(|[point, _]| *point));
    let [low, high] = bounds(all).unwrap_or_default();
    let scale = (SIDE as f32 - 4.0 * LIFT) / low.distance(high).max(1e-9);
    // The open shares of the front and the back, and the weight of all directions.
    let mut sums = vec![Vec3::ZERO; points.len()];
    for way in directions(map_count) {
        let (across, up) = way.any_orthonormal_pair();
        let turn = |line: Vec3| Vec3::new(line.dot(across), line.dot(up), line.dot(way));
        let place = |point: Vec3| turn(point - low.midpoint(high)) * scale + SIDE as f32 / 2.0;
        let mut map = vec![[f32::INFINITY, f32::NEG_INFINITY]; SIDE * SIDE];
        for triangle in triangles {
            draw(&mut map, triangle.map(place));
        }

        for (sum, &[point, normal]) in sums.iter_mut().zip(points) {
            let (point, normal) = (place(point), turn(normal));
            let is_open = |normal: Vec3| {
                let lifted = point + normal * LIFT;
                let [x, y] = [lifted.x, lifted.y].map(|it| ((it + 0.5) as usize).min(SIDE - 1));
                let [least, most] = map[y * SIDE + x];
                f32::from(if normal.z > 0.0 { lifted.z >= most } else { lifted.z <= least })
            };
            *sum += Vec3::new(is_open(normal), is_open(-normal), 1.0) * normal.z.abs();
        }
    }
    sums.into_iter().map(|sum| if sum.z > 0.0 { sum.xy() / sum.z } else { Vec2::ONE }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_roof_hides_its_form_factor_from_the_point_under_it() {
        let [a, b, c, d] =
            [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)].map(|(x, z)| Vec3::new(x, 1.0, z));
        let points = [[Vec3::ZERO, Vec3::Y], [Vec3::Y, Vec3::Y]];
        let found = openness(&[[a, b, c], [a, c, d]], &points, 200);
        // A square at half its side away fills 0.554 of a surface's view.
        assert!(found[0].abs_diff_eq(Vec2::new(1.0 - 0.554, 1.0), 0.03), "{found:?}");
        assert_eq!(found[1], Vec2::ONE);
    }
}
