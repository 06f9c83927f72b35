//! Seeded properties of the geometry, each checked against something slow and plain.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DVec2, Quat, UVec2, Vec3};

use super::boundary::Boundary;
use super::edge_point::round_corner;
use super::floor::Floor;
use super::floor_error::FloorError;
use super::quadtree::QuadTree;
use super::route::{Obstacle, length};
use super::spline::Path;
use super::stack::Stack;
use super::walkable::Walkable;
use super::{Triangle, ground, nearest_on_segment};

pub(super) struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, limit: f32) -> f32 {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 40) as f32 / (1 << 24) as f32 * limit
    }

    pub fn point(&mut self, limit: f32) -> Vec3 {
        Vec3::new(self.below(limit), self.below(limit), self.below(limit))
    }
}

fn corners(x: [f32; 2], z: [f32; 2], height: f32) -> [Vec3; 4] {
    [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(i, j)| Vec3::new(x[i], height, z[j]))
}

pub(super) fn slab(x: [f32; 2], z: [f32; 2], height: f32) -> Vec<Triangle> {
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
    Walkable::new(
        Arc::new(Boundary::new(floors, blocks, Arc::new(Stack::new(Vec::new(), None)))),
        radius,
    )
}

fn distance(area: &Walkable, from: [f64; 2], to: [f64; 2]) -> Option<f64> {
    area.route(area.nearest(from.into())?, area.nearest(to.into())?, &[]).as_deref().map(length)
}

/// Dijkstra's search, by every free leg between edge points and the ways round obstacles.
fn plain_distance(
    area: &Walkable,
    start: DVec2,
    goal: DVec2,
    obstacles: &[Obstacle],
) -> Option<f64> {
    let detours = obstacles.iter().flat_map(|o| round_corner(o.center, DVec2::X, TAU, o.radius));
    let points = area.edge_points.iter().copied().chain(detours).map(|point| point.position);
    let nodes: Vec<DVec2> =
        [start, goal].into_iter().chain(points.filter(|&point| area.holds(point))).collect();
    let (mut best, mut open): (_, Vec<_>) =
        (vec![f64::INFINITY; nodes.len()], (0..nodes.len()).collect());
    best[0] = 0.0;
    while let Some(from) = (0..open.len())
        .min_by(|&a, &b| best[open[a]].total_cmp(&best[open[b]]))
        .map(|index| open.swap_remove(index))
    {
        for &to in &open {
            let (a, b) = (nodes[from], nodes[to]);
            if best[from] + a.distance(b) < best[to]
                && !obstacles.iter().any(|o| o.blocks(a, b))
                && area.is_free(a, b)
            {
                best[to] = best[from] + a.distance(b);
            }
        }
    }
    best[1].is_finite().then_some(best[1])
}

/// Tries routes between places near the walls, with the links listed ahead and then with none.
fn assert_routes_are_shortest(mut area: Walkable, obstacles: &[Obstacle], dice: &mut Dice) {
    let mut place = || {
        let plane = area.boundary.planes[dice.below(area.boundary.planes.len() as f32) as usize];
        area.nearest(plane.center() + plane.direction() * f64::from(dice.below(0.6))).unwrap()
    };
    let is_apart = |end: &DVec2| obstacles.iter().all(|o| o.center.distance(*end) > 1.1 * o.radius);
    let ends = (0..12).map(|_| [place(), place()]).filter(|ends| ends.iter().all(is_apart));
    let trials: Vec<_> = ends
        .map(|[start, goal]| (start, goal, plain_distance(&area, start, goal, obstacles)))
        .collect();
    for _ in 0..2 {
        for &(start, goal, best) in &trials {
            let found = area.route(start, goal, obstacles).as_deref().map(length);
            let agrees =
                found.zip(best).map_or(found == best, |(found, best)| (found - best).abs() < 0.002);
            assert!(agrees, "{found:?} against {best:?} from {start} to {goal} at {}", area.radius);
        }
        area.links.fill(None);
    }
}

#[test]
fn a_quad_tree_agrees_with_its_image_at_every_pixel() {
    let mut dice = Dice(1);
    for _ in 0..60 {
        let (size, center) = (
            UVec2::new(1 + dice.below(90.0) as u32, 1 + dice.below(90.0) as u32),
            dice.point(60.0),
        );
        let color =
            |at: UVec2| (at.as_vec2().distance(center.truncate()) / (1.0 + center.z)) as u32 % 3;
        let tree = QuadTree::new(size, color);
        assert!((0..size.y).all(|y| {
            (0..size.x).all(|x| tree.get(UVec2::new(x, y)) == Some(color(UVec2::new(x, y))))
        }));
        assert_eq!(tree.get(UVec2::new(size.x, 0)), None);
    }
}

#[test]
fn an_outline_a_ribbon_and_a_filled_floor_are_the_same_area() {
    let lines =
        [ring(corners([0.0, 10.0], [0.0, 10.0], 1.0)), ring(corners([4.0, 6.0], [2.0, 8.0], 1.0))]
            .concat();
    let ribbon: Vec<_> = lines
        .iter()
        .flat_map(|&[a, b]| [[a, b, b + Vec3::Y], [a, b + Vec3::Y, a + Vec3::Y]])
        .collect();
    // These meet at T-junctions, and one is a third of a millimetre out.
    let filled = [
        ([0.0, 4.0], [0.0, 10.0]),
        ([6.0, 10.0], [0.0, 10.0]),
        ([4.0003, 6.0], [0.0, 2.0]),
        ([4.0, 6.0], [8.0, 10.0]),
    ];
    let filled: Vec<_> = filled.into_iter().flat_map(|(x, z)| slab(x, z, 1.0)).collect();
    for floor in [Arc::new(Floor::new(&[], &lines).unwrap()), floor(&ribbon), floor(&filled)] {
        let area = area(vec![floor], vec![], 0.0);
        assert!(
            (distance(&area, [0.0, 4.0], [10.0, 4.0]).unwrap() - (2.0 * 20f64.sqrt() + 2.0)).abs()
                < 0.001
        );
        assert_eq!(
            (
                area.boundary.levels([1.0, 1.5].into()).pop(),
                area.boundary.levels([5.0, 5.0].into()).pop()
            ),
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
                vec![floor(
                    &[slab([0.0, 2.0], [0.0, 2.0], 0.0), slab([2.0, 4.0], [0.0, 2.0], height)]
                        .concat(),
                )],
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
    let blocks = || {
        vec![floor(&slab([4.0, 5.0], [-1.0, 2.0], 0.0)), floor(&slab([4.0, 5.0], [2.6, 6.0], 0.0))]
    };
    let [slim, stout] = [0.29, 0.31]
        .map(|radius| area(vec![floor(&slab([0.0, 9.0], [0.0, 5.0], 0.0))], blocks(), radius));
    assert!(
        distance(&slim, [1.0, 1.0], [8.0, 4.0]).is_some()
            && distance(&stout, [1.0, 1.0], [8.0, 4.0]).is_none()
    );
    assert!(
        (3.6..4.0)
            .contains(&stout.nearest_reachable([1.0, 1.0].into(), [8.0, 4.0].into()).unwrap().x)
    );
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
        let area = area(
            vec![floor(&slab([0.0, 10.0], [0.0, 10.0], 0.0))],
            (0..12).map(block).collect(),
            0.25,
        );
        for _ in 0..8 {
            // Kept as 32-bit numbers, as an actor who has stopped against a wall is.
            let start = area
                .nearest(ground(
                    area.boundary
                        .lift(area.nearest(ground(dice.point(12.0) - 1.0)).unwrap())
                        .position(),
                ))
                .unwrap();
            let goal = area.nearest_reachable(start, ground(dice.point(12.0) - 1.0)).unwrap();
            let route = area.route(start, goal, &[]).expect("what is reachable has a route");
            detours += usize::from(route.len() > 2);

            let best = plain_distance(&area, start, goal, &[]).unwrap();
            assert!((length(&route) - best).abs() < 0.002, "{} against {best}", length(&route));

            let path = Path::on_flat(
                &Vec::from_iter(route.iter().map(|&at| area.boundary.lift(at))),
                &area,
            );
            for point in (0..=200).map(|step| path.at(path.length() * f64::from(step) / 200.0)) {
                let clearance = area
                    .boundary
                    .planes
                    .iter()
                    .map(|plane| nearest_on_segment(point, plane.ends).distance(point))
                    .fold(9.0, f64::min);
                assert!(clearance > 0.247 && !area.boundary.levels(point).is_empty());
            }
        }
    }
    assert!(detours > 50);
}

#[test]
fn routes_past_corners_in_line_and_round_obstacles_are_shortest() {
    let mut dice = Dice(4);
    for (turn, radius) in [(0.0, 0.0), (0.0, 0.25), (0.3, 0.0), (0.3, 0.25)] {
        let askew = |point: Vec3| Quat::from_rotation_y(turn) * point;
        let piece = |x: [f32; 2], z: [f32; 2]| {
            floor(&slab(x, z, 0.0).iter().map(|t| t.map(askew)).collect::<Vec<_>>())
        };
        let teeth = (0..40).map(|n| piece([n as f32 + 0.8, n as f32 + 1.0], [-1.0, 4.0])).collect();
        let pillars = (0..36)
            .map(|n| [n % 6, n / 6].map(|step| [1.0, 2.5].map(|side| 3.0 * step as f32 + side)));
        let pillars = pillars.map(|[x, z]| piece(x, z)).collect();
        for (hall, blocks) in
            [(piece([0.0, 41.0], [0.0, 7.0]), teeth), (piece([0.0, 19.0], [0.0, 19.0]), pillars)]
        {
            let boundary =
                Arc::new(Boundary::new(vec![hall], blocks, Arc::new(Stack::new(Vec::new(), None))));
            // Neither just touches a wall: the way round an obstacle needs a gap of 2% of its
            // radius.
            let obstacles = [(9.1, 4.3), (15.4, 6.1)].map(|(x, z)| Obstacle {
                center: ground(askew(Vec3::new(x, 0.0, z))),
                radius: 0.55,
            });
            for obstacles in [&[][..], &obstacles] {
                assert_routes_are_shortest(
                    Walkable::new(boundary.clone(), radius),
                    obstacles,
                    &mut dice,
                );
            }
        }
    }
}

#[test]
fn among_crowded_blocks_there_is_a_route_just_where_a_plain_search_finds_one() {
    let mut dice = Dice(5);
    for radius in [0.0, 0.1, 0.25].repeat(3) {
        let block = |_| {
            let corner = dice.point(18.0);
            floor(&[[(); 3].map(|()| (corner + dice.point(5.0) - 1.0).with_y(0.0))])
        };
        let area = area(
            vec![floor(&slab([0.0, 20.0], [0.0, 20.0], 0.0))],
            (0..90).map(block).collect(),
            radius,
        );
        assert_routes_are_shortest(area, &[], &mut dice);
    }
}

#[test]
fn a_route_along_a_row_of_corners_names_only_those_that_it_turns_at() {
    let teeth = (0..40)
        .map(|n| floor(&slab([n as f32 + 0.75, n as f32 + 1.0], [-1.0, 4.0], 0.0)))
        .collect();
    let area = area(vec![floor(&slab([0.0, 41.0], [0.0, 7.0], 0.0))], teeth, 0.0);
    assert_eq!(area.route([0.4, 1.0].into(), [40.5, 1.0].into(), &[]).unwrap().len(), 4);
}

#[test]
fn a_start_against_both_a_wall_and_an_obstacle_goes_straight_round() {
    let area = area(vec![floor(&slab([0.0, 9.0], [0.0, 5.0], 0.0))], vec![], 0.25);
    let (start, center) = (DVec2::new(4.0, 0.25), DVec2::new(4.5, 0.28));
    let route = area.route(
        start,
        [6.0, 0.25].into(),
        &[Obstacle { center, radius: center.distance(start) }],
    );
    assert!(length(&route.unwrap()) < 2.8);
}
