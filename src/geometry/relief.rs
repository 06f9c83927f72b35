//! How near a set comes to a camera, in coarse cells of its plate, and what that spares a shadow
//! volume.
//!
//! A volume counts only where it lies behind the set. Most of it hangs in the air between the actor
//! and the ground, where a rasteriser would try every pixel of every wall and count none.

use glam::{DVec3, UVec2, Vec2, Vec3, Vec3A, Vec3Swizzles};

use super::Triangle;
use super::beam::clip;
use super::camera::Camera;
use super::rect::Rect;
use super::silhouette::{Volume, wall_triangles};

/// Pixels.
const CELL: f32 = 8.0;
/// In pixels and in depth, more than a rasteriser's rounding.
const SLACK: Vec2 = Vec2::new(1.0, 1e-6);
/// How many stretches of one wall are tried.
const MOST_STEPS: usize = 16;

pub struct Relief {
    camera: Camera,
    /// For each cell, row by row, a depth that nothing in it is nearer than. Each level halves the
    /// one before.
    levels: Vec<(UVec2, Vec<f32>)>,
}

/// A point's plate pixel, and its depth, which is greater when nearer. Both vary evenly along a
/// line on the plate.
type PlatePoint = Vec3A;

impl Relief {
    pub fn new(camera: &Camera, triangles: &[Triangle]) -> Self {
        let size = (camera.plate / CELL).as_uvec2() + 1;
        let mut relief = Self {
            camera: *camera,
            levels: vec![(size, vec![0.0; size.element_product() as usize])],
        };
        let (mut planes, mut spots) = (camera.planes(), Vec::new());
        // What stands between the near plane and the first of these is drawn too.
        planes[0].w += 2e-3;
        clip(triangles, &planes, |_, corners| {
            spots.clear();
            spots.extend(corners.iter().map(|&corner| relief.spot(corner).0));
            relief.raise(&spots);
        });
        while let Some((size, cells)) =
            relief.levels.last().filter(|(size, _)| size.max_element() > 1)
        {
            let half = (size + 1) / 2;
            let mut halved = vec![0f32; half.element_product() as usize];
            for (y, row) in cells.chunks(size.x as usize).enumerate() {
                let above = halved[y / 2 * half.x as usize..].iter_mut();
                for (cell, pair) in above.zip(row.chunks(2)) {
                    *cell = cell.max(pair[0]).max(pair[pair.len() - 1]);
                }
            }
            relief.levels.push((half, halved));
        }
        relief
    }

    /// With the point's w in clip space.
    fn spot(&self, point: Vec3) -> (PlatePoint, f32) {
        let clip = self.camera.clip_from_world * point.extend(1.0);
        let scale = (self.camera.plate / 2.0).extend(1.0).to_vec3a();
        (
            (Vec3A::from_vec4(clip) / clip.w * Vec3A::new(1.0, -1.0, 1.0)
                + Vec3A::new(1.0, 1.0, 0.0))
                * scale,
            clip.w,
        )
    }

    /// Takes in a flat convex polygon.
    fn raise(&mut self, spots: &[PlatePoint]) {
        let (size, cells) = &mut self.levels[0];
        let sides = || spots.iter().zip(spots.iter().cycle().skip(1));
        let (low, high) =
            spots.iter().fold((PlatePoint::MAX, PlatePoint::MIN), |(low, high), &at| {
                (low.min(at), high.max(at))
            });
        let normal: DVec3 =
            sides().map(|(a, b)| (a - spots[0]).as_dvec3().cross((b - spots[0]).as_dvec3())).sum();
        // One that is seen edge on has no slope to trust, and is taken to be all as near as its
        // nearest corner.
        let (origin, slope) = if normal.z.abs() < 1.0 {
            (high, Vec2::ZERO)
        } else {
            (spots[0], (-normal.xy() / normal.z).as_vec2())
        };
        let rise = slope.abs().element_sum() * (CELL / 2.0 + SLACK.x);
        let span = |low: f32, high: f32, count: u32| {
            ((low - SLACK.x) / CELL) as usize
                ..(((high + SLACK.x) / CELL + 1.0) as usize).min(count as usize)
        };
        for row in span(low.y, high.y, size.y) {
            let band = [row as f32 * CELL - SLACK.x, (row + 1) as f32 * CELL + SLACK.x];
            let (mut left, mut right) = (f32::MAX, f32::MIN);
            for (a, b) in
                sides().filter(|(a, b)| a.y.max(b.y) >= band[0] && a.y.min(b.y) <= band[1])
            {
                for end in [a, b] {
                    let y = end.y.max(band[0]).min(band[1]);
                    let x = if y == end.y {
                        end.x
                    } else {
                        a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y)
                    };
                    (left, right) = (left.min(x), right.max(x));
                }
            }
            for column in span(left, right, size.x) {
                let middle = (Vec2::new(column as f32, row as f32) + 0.5) * CELL;
                let cell = &mut cells[row * size.x as usize + column];
                *cell = cell.max((origin.z + slope.dot(middle - origin.xy()) + rise).min(high.z));
            }
        }
    }

    /// Whether all that lies between some spots is sure to be before the set, or outside an area.
    fn is_clear<const N: usize>(&self, spots: [PlatePoint; N], area: Rect) -> bool {
        let (low, high) =
            spots.iter().fold((PlatePoint::MAX, PlatePoint::MIN), |(low, high), &at| {
                (low.min(at), high.max(at))
            });
        let Some(part) =
            (Rect { min: low.xy() - SLACK.x, max: high.xy() + SLACK.x }).intersection(area)
        else {
            return true;
        };
        let [first, last] =
            [part.min, part.max].map(|corner| (corner / CELL).as_uvec2().min(self.levels[0].0 - 1));
        // The finest level at which it takes no more than two cells each way.
        let level = (last - first).max_element().next_power_of_two().ilog2();
        let ((size, cells), first, last) =
            (&self.levels[level as usize], first >> level, last >> level);
        let corners = [first, last, first.with_x(last.x), last.with_x(first.x)];
        corners.iter().all(|cell| cells[(cell.y * size.x + cell.x) as usize] + SLACK.y < low.z)
    }

    /// The share of a wall's length on the plate, from its near end, that is clear.
    fn clear_share(&self, [a, b, far_b, far_a]: [PlatePoint; 4], area: Rect) -> f32 {
        let across = |share: f32| [a.lerp(far_a, share), b.lerp(far_b, share)];
        let least = CELL / (far_a - a).abs().max((far_b - b).abs()).xy().max_element();
        let (mut done, mut step) = (0.0, 0.5);
        for _ in 0..MOST_STEPS {
            let next = f32::min(done + step, 1.0);
            let ([a, b], [c, d]) = (across(done), across(next));
            if self.is_clear([a, b, c, d], area) {
                done = next;
            } else {
                step /= 2.0;
            }
            if done == 1.0 || step < least {
                break;
            }
        }
        done
    }

    /// Where each of a volume's vertices is, if it is between the camera's planes.
    fn spots(&self, volume: &Volume) -> Vec<Option<(PlatePoint, f32)>> {
        let seen =
            |&point: &Vec3| Some(self.spot(point)).filter(|(spot, w)| *w > 0.0 && spot.z <= 1.0);
        volume.vertices.iter().map(seen).collect()
    }

    fn may_count(&self, corners: [Option<PlatePoint>; 3], area: Rect) -> bool {
        !matches!(corners, [Some(a), Some(b), Some(c)] if self.is_clear([a, b, c], area))
    }

    /// The triangles of a volume that may count within an area of the plate.
    pub fn counting(&self, volume: &Volume, area: Rect) -> Vec<[u32; 3]> {
        let (seen, mut triangles) = (self.spots(volume), volume.triangles());
        let spot = |index: u32| seen[index as usize].map(|(spot, _)| spot);
        triangles.retain(|corners| self.may_count(corners.map(spot), area));
        triangles
    }

    /// The same with its walls shortened, whose new vertices are added to it.
    pub fn trim(&self, volume: &mut Volume, area: Rect) -> Vec<[u32; 3]> {
        let seen = self.spots(volume);
        let spot = |index: u32| seen[index as usize].map(|(spot, _)| spot);
        let may_count = |corners: &[u32; 3]| self.may_count(corners.map(spot), area);
        let mut triangles: Vec<_> =
            volume.near_cap.iter().chain(&volume.rest).copied().filter(may_count).collect();

        // Two walls start at the same point of the edge that they share, or there would be cracks
        // between them.
        let (mut shares, mut walls) = (vec![1f32; seen.len()], Vec::new());
        for &wall @ [a, b, c, d] in &volume.walls {
            let share = || Some(self.clear_share([spot(a)?, spot(b)?, spot(c)?, spot(d)?], area));
            let share = share().unwrap_or(0.0);
            for near in [a, b].into_iter() {
                shares[near as usize] = shares[near as usize].min(share);
            }
            if share < 1.0 {
                walls.push(wall);
            }
        }
        let mut starts = vec![None; seen.len()];
        for [a, b, far_b, far_a] in walls {
            let [a, b] = [(a, far_a), (b, far_b)].map(|(near, far)| {
                let (share, ends) =
                    (shares[near as usize], seen[near as usize].zip(seen[far as usize]));
                let Some(((_, near_w), (_, far_w))) = ends.filter(|_| share > 0.0) else {
                    return near;
                };
                *starts[near as usize].get_or_insert_with(|| {
                    let in_space = share * near_w / (share * near_w + (1.0 - share) * far_w);
                    let start = volume.vertices[near as usize]
                        .lerp(volume.vertices[far as usize], in_space);
                    volume.vertices.push(start);
                    volume.vertices.len() as u32 - 1
                })
            });
            triangles.extend(wall_triangles([a, b, far_b, far_a]));
        }
        triangles
    }
}
