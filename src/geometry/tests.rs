//! Seeded properties of the geometry, each checked against something slow and plain.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, UVec2, Vec3};

use super::boundary::Boundary;
use super::floor::{Floor, FloorError};
use super::quadtree::QuadTree;
use super::route::length;
use super::silhouette::{Caster, Volume};
use super::spline::Path;
use super::walkable::Walkable;
use super::{Triangle, ground, nearest_on_segment};

struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: f32) -> f32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 40) as f32 / (1 << 24) as f32 * limit
    }

    fn point(&mut self, limit: f32) -> Vec3 {
        Vec3::new(self.below(limit), self.below(limit), self.below(limit))
    }
}

fn corners(x: [f32; 2], z: [f32; 2], height: f32) -> [Vec3; 4] {
    [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(i, j)| Vec3::new(x[i], height, z[j]))
}

fn slab(x: [f32; 2], z: [f32; 2], height: f32) -> Vec<Triangle> {
    let [a, b, c, d] = corners(x, z, height);
    vec![[a, b, c], [a, d, c]]
}

fn ring(points: [Vec3; 4]) -> Vec<[Vec3; 2]> {
    (0..4).map(|i| [points[i], points[(i + 1) % 4]]).collect()
}

fn floor(triangles: &[Triangle]) -> Arc<Floor> {
    Arc::new(Floor::new(triangles, &[]).unwrap())
}

fn area(floors: Vec<Arc<Floor>>, blocks: Vec<Arc<Floor>>, radius: f64) -> Walkable {
    Walkable::new(Arc::new(Boundary::new(floors, blocks)), radius)
}

fn distance(area: &Walkable, from: [f64; 2], to: [f64; 2]) -> Option<f64> {
    area.route(area.nearest(from.into())?, area.nearest(to.into())?, &[]).as_deref().map(length)
}

#[test]
fn a_quad_tree_agrees_with_its_image_at_every_pixel() {
    let mut dice = Dice(1);
    for _ in 0..60 {
        let (size, center) = (UVec2::new(1 + dice.below(90.0) as u32, 1 + dice.below(90.0) as u32), dice.point(60.0));
        let color = |at: UVec2| (at.as_vec2().distance(center.truncate()) / (1.0 + center.z)) as u32 % 3;
        let tree = QuadTree::new(size, color);
        assert!((0..size.y).all(|y| (0..size.x).all(|x| tree.get(UVec2::new(x, y)) == Some(color(UVec2::new(x, y))))));
        assert_eq!(tree.get(UVec2::new(size.x, 0)), None);
    }
}

#[test]
fn an_outline_a_ribbon_and_a_filled_floor_are_the_same_area() {
    let lines = [ring(corners([0.0, 10.0], [0.0, 10.0], 1.0)), ring(corners([4.0, 6.0], [2.0, 8.0], 1.0))].concat();
    let ribbon: Vec<_> =
        lines.iter().flat_map(|&[a, b]| [[a, b, b + Vec3::Y], [a, b + Vec3::Y, a + Vec3::Y]]).collect();
    // These meet at T-junctions, and one is a third of a millimetre out.
    let filled =
        [([0.0, 4.0], [0.0, 10.0]), ([6.0, 10.0], [0.0, 10.0]), ([4.0003, 6.0], [0.0, 2.0]), ([4.0, 6.0], [8.0, 10.0])];
    let filled: Vec<_> = filled.into_iter().flat_map(|(x, z)| slab(x, z, 1.0)).collect();
    for floor in [Arc::new(Floor::new(&[], &lines).unwrap()), floor(&ribbon), floor(&filled)] {
        let area = area(vec![floor], vec![], 0.0);
        assert!((distance(&area, [0.0, 4.0], [10.0, 4.0]).unwrap() - (2.0 * 20f64.sqrt() + 2.0)).abs() < 0.001);
        assert_eq!(
            (area.boundary.height([1.0, 1.5].into()), area.boundary.height([5.0, 5.0].into())),
            (Some(1.0), None)
        );
    }
}

#[test]
fn a_faulty_outline_is_refused() {
    let [a, b, c, d] = corners([0.0, 1.0], [0.0, 1.0], 0.0);
    assert!(matches!(Floor::new(&[], &ring([a, b, c, d])[..3]), Err(FloorError::Open(_))));
    assert!(matches!(Floor::new(&[], &ring([a, c, b, d])), Err(FloorError::Crosses(_))));
    assert_eq!(Floor::new(&[], &[]).unwrap_err(), FloorError::Empty);
    assert_eq!(Floor::new(&[[a, b, Vec3::NAN]], &[]).unwrap_err(), FloorError::OutOfRange);
}

#[test]
fn a_step_is_walked_up_and_a_cliff_is_not() {
    let across = |height| {
        distance(
            &area(
                vec![floor(&[slab([0.0, 2.0], [0.0, 2.0], 0.0), slab([2.0, 4.0], [0.0, 2.0], height)].concat())],
                vec![],
                0.25,
            ),
            [1.0, 1.0],
            [3.0, 1.0],
        )
    };
    assert_eq!((across(0.2), across(1.0)), (Some(2.0), None));
}

#[test]
fn a_gap_lets_through_only_those_who_fit() {
    let blocks = || vec![floor(&slab([4.0, 5.0], [-1.0, 2.0], 0.0)), floor(&slab([4.0, 5.0], [2.6, 6.0], 0.0))];
    let [slim, stout] =
        [0.29, 0.31].map(|radius| area(vec![floor(&slab([0.0, 9.0], [0.0, 5.0], 0.0))], blocks(), radius));
    assert!(distance(&slim, [1.0, 1.0], [8.0, 4.0]).is_some() && distance(&stout, [1.0, 1.0], [8.0, 4.0]).is_none());
    assert!((3.6..4.0).contains(&stout.nearest_reachable([1.0, 1.0].into(), [8.0, 4.0].into()).unwrap().x));
}

#[test]
fn routes_among_random_blocks_are_shortest_and_their_splines_keep_clear() {
    let mut dice = Dice(2);
    let mut detours = 0;
    for _ in 0..25 {
        let block = |_| {
            let corner = dice.point(9.0);
            floor(&[[(); 3].map(|()| (corner + dice.point(3.0)).with_y(0.0))])
        };
        let area = area(vec![floor(&slab([0.0, 10.0], [0.0, 10.0], 0.0))], (0..12).map(block).collect(), 0.25);
        for _ in 0..8 {
            // Kept as 32-bit numbers, as an actor who has stopped against a wall is.
            let start = area
                .nearest(ground(area.boundary.lift(area.nearest(ground(dice.point(12.0) - 1.0)).unwrap())))
                .unwrap();
            let goal = area.nearest_reachable(start, ground(dice.point(12.0) - 1.0)).unwrap();
            let route = area.route(start, goal, &[]).expect("what is reachable has a route");
            detours += usize::from(route.len() > 2);

            let nodes: Vec<DVec2> =
                [start, goal].into_iter().chain(area.edge_points.iter().map(|point| point.position)).collect();
            let (mut best, mut open): (_, Vec<_>) = (vec![f64::INFINITY; nodes.len()], (0..nodes.len()).collect());
            best[0] = 0.0;
            while let Some(from) = (0..open.len())
                .min_by(|&a, &b| best[open[a]].total_cmp(&best[open[b]]))
                .map(|index| open.swap_remove(index))
            {
                for &to in open.iter().filter(|&&to| area.is_free(nodes[from], nodes[to])) {
                    best[to] = best[to].min(best[from] + nodes[from].distance(nodes[to]));
                }
            }
            assert!((length(&route) - best[1]).abs() < 0.002, "{} against {}", length(&route), best[1]);

            let path = Path::smooth(&route, &area);
            for point in (0..=200).map(|step| path.at(path.length() * f64::from(step) / 200.0)) {
                let clearance = area
                    .boundary
                    .planes
                    .iter()
                    .map(|plane| nearest_on_segment(point, plane.ends).distance(point))
                    .fold(9.0, f64::min);
                assert!(clearance > 0.247 && area.boundary.height(point).is_some());
            }
        }
    }
    assert!(detours > 50);
}

#[test]
fn the_volume_of_any_triangles_is_closed() {
    let mut dice = Dice(3);
    for light in [Vec3::new(0.3, 1.0, 0.2).extend(0.0), Vec3::splat(0.5).extend(1.0)] {
        let positions: Vec<_> = (0..12).map(|_| dice.point(1.0)).collect();
        let mut volume = Volume::default();
        Caster::new((0..60).map(|_| dice.point(12.0).as_uvec3().into())).extrude(
            &positions,
            light,
            |_, _| [0.0, 9.0],
            &mut volume,
        );
        let mut uses = BTreeMap::<_, i32>::new();
        for (from, to) in volume.indices.chunks(3).flat_map(|t| [(t[0], t[1]), (t[1], t[2]), (t[2], t[0])]) {
            *uses.entry((from.min(to), from.max(to))).or_default() += if from < to { 1 } else { -1 };
        }
        assert!(uses.len() > 50 && uses.values().all(|&count| count == 0));
    }
}
