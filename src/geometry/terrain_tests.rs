//! Routes through seeded random buildings, against a search of a fine lattice that knows only tiles.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::sync::Arc;

use glam::{DVec2, IVec2, Vec3};

use super::boundary::Boundary;
use super::floor::Floor;
use super::stack::Stack;
use super::terrain::{Passage, Terrain};
use super::{Triangle, ground};

const SIDE: i32 = 7;
const STOREY: f32 = 2.5;
/// Lattice points along a tile's side.
const FINE: i32 = 5;
const WAYS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

struct Dice(u64);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % count
    }
}

/// A square metre, level or sloping.
#[derive(Clone, Copy)]
struct Tile {
    at: IVec2,
    middle: f32,
    slope: DVec2,
}

impl Tile {
    fn point(&self, at: DVec2) -> Vec3 {
        let height = self.middle + self.slope.dot(at - self.at.as_dvec2() - 0.5) as f32;
        Vec3::new(at.x as f32, height, at.y as f32)
    }

    fn triangles(&self) -> [Triangle; 2] {
        let [a, b, c, d] = [[0, 0], [1, 0], [1, 1], [0, 1]]
            .map(|by| self.point((self.at + IVec2::from(by)).as_dvec2()));
        [[a, b, c], [a, c, d]]
    }
}

struct Building(Vec<Tile>);
/// A tile, and a point of the whole lattice.
type Node = (usize, [i32; 2]);

impl Building {
    /// Three storeys with holes in them, and ramps two tiles long between them.
    fn new(dice: &mut Dice) -> Self {
        let (mut tiles, mut taken) = (Vec::new(), Vec::new());
        for _ in 0..7 {
            let (storey, way) = (dice.below(2), WAYS[dice.below(4)]);
            let first = IVec2::new(1 + dice.below(5) as i32, 1 + dice.below(5) as i32);
            let needed = [0, 1].map(|up| [first, first + way].map(|at| (storey + up, at))).concat();
            if !needed.iter().any(|place| taken.contains(place)) {
                taken.extend(needed);
                for (at, share) in [(first, 0.25), (first + way, 0.75)] {
                    let slope = way.as_dvec2() * f64::from(STOREY / 2.0);
                    tiles.push(Tile { at, middle: (storey as f32 + share) * STOREY, slope });
                }
            }
        }
        for (storey, index) in
            (0..3).flat_map(|storey| (0..SIDE * SIDE).map(move |it| (storey, it)))
        {
            let at = IVec2::new(index % SIDE, index / SIDE);
            if !taken.contains(&(storey, at)) && dice.below(10) < 8 {
                tiles.push(Tile { at, middle: storey as f32 * STOREY, slope: DVec2::ZERO });
            }
        }
        Self(tiles)
    }

    /// The tile that shares a whole side with another.
    fn beside(&self, tile: usize, way: IVec2) -> Option<usize> {
        let own = self.0[tile];
        let ends = [1.0, -1.0].map(|end| {
            own.at.as_dvec2() + 0.5 + (way.as_dvec2() + way.perp().as_dvec2() * end) / 2.0
        });
        self.0.iter().position(|other| {
            other.at == own.at + way
                && ends.iter().all(|&end| other.point(end).distance(own.point(end)) < 0.01)
        })
    }

    fn step(&self, (tile, point): Node, way: IVec2) -> Option<Node> {
        let to = IVec2::from(point) + way;
        let stays = to.div_euclid(IVec2::splat(FINE)) == self.0[tile].at;
        Some((if stays { tile } else { self.beside(tile, way)? }, to.to_array()))
    }

    fn place(&self, (tile, point): Node) -> Vec3 {
        self.0[tile].point((IVec2::from(point).as_dvec2() + 0.5) / f64::from(FINE))
    }

    fn any_node(&self, dice: &mut Dice) -> Node {
        let (tile, inside) =
            (dice.below(self.0.len()), [0; 2].map(|_| dice.below(FINE as usize) as i32));
        (tile, (self.0[tile].at * FINE + IVec2::from(inside)).to_array())
    }

    /// Metres, seen from above, to each node that can be reached.
    fn distances(&self, start: Node, ladder: [Node; 2]) -> BTreeMap<Node, f64> {
        let (mut found, mut queue) = (BTreeMap::new(), BinaryHeap::from([Reverse((0, start))]));
        while let Some(Reverse((bits, node))) = queue.pop() {
            if found.contains_key(&node) {
                continue;
            }
            found.insert(node, f64::from_bits(bits));
            let mut offer =
                |next: Node, gap: f64| queue.push(Reverse(((found[&node] + gap).to_bits(), next)));
            for way in WAYS {
                let Some(next) = self.step(node, way) else { continue };
                offer(next, 1.0 / f64::from(FINE));
                let other = self.step(node, way.perp()).and_then(|it| self.step(it, way));
                if let Some(corner) = self.step(next, way.perp()).filter(|it| Some(*it) == other) {
                    offer(corner, std::f64::consts::SQRT_2 / f64::from(FINE));
                }
            }
            if node == ladder[0] {
                offer(ladder[1], self.place(node).distance(self.place(ladder[1])).into());
            }
        }
        found
    }
}

fn terrain(triangles: &[Triangle], radius: f64, passages: &[Passage]) -> Terrain {
    let floors = vec![Arc::new(Floor::new(triangles, &[]).unwrap())];
    let stack = Arc::new(Stack::surveyed(floors.clone(), Some(1.9)));
    Terrain::new(Boundary::new(floors, Vec::new(), stack), radius, passages)
}

#[test]
fn routes_through_random_buildings_agree_with_a_lattice() {
    let (mut joined, mut apart, mut climbed) = (0, 0, 0);
    for seed in 0..40 {
        let mut dice = Dice(seed);
        let building = Building::new(&mut dice);
        let ladder = [0; 2].map(|_| building.any_node(&mut dice));
        let passage = Passage { number: 0, ends: ladder.map(|end| building.place(end)) };
        let triangles: Vec<_> = building.0.iter().flat_map(Tile::triangles).collect();
        let terrain = terrain(&triangles, 0.06, &[passage]);
        let start = building.any_node(&mut dice);
        let distances = building.distances(start, ladder);

        for _ in 0..12 {
            let goal = building.any_node(&mut dice);
            let [from, to] = [start, goal].map(|end| building.place(end));
            let route = terrain.route(from, to, &[]);
            assert_eq!(
                route.is_some(),
                distances.contains_key(&goal),
                "seed {seed}: {from} to {to}"
            );
            assert_eq!(route.is_some(), terrain.connects(from, to));
            let Some((corners, path)) = route else {
                apart += 1;
                continue;
            };
            // The path keeps to the tiles, and leaves them only by the ladder.
            let (mut tile, mut jumps) = (start.0, path.jumps.iter().peekable());
            for distance in
                (0..).map(|step| f64::from(step) * 0.01).take_while(|it| *it < path.length() + 0.01)
            {
                let point = terrain.along(&path, distance);
                tile = jumps.next_if(|jump| jump.0 <= distance).map_or(tile, |_| ladder[1].0);
                let way = ground(point).floor().as_ivec2() - building.0[tile].at;
                for way in
                    [way.with_y(0), way.with_x(0)].into_iter().filter(|way| *way != IVec2::ZERO)
                {
                    tile = building
                        .beside(tile, way)
                        .unwrap_or_else(|| panic!("seed {seed}: off at {point}"));
                }
                assert!(
                    building.0[tile].point(ground(point)).distance(point) < 0.01,
                    "seed {seed}: {point}"
                );
            }
            assert_eq!(tile, goal.0);

            let flat: f64 = corners.windows(2).map(|leg| leg[0].at.distance(leg[1].at)).sum();
            let [foot, top] = passage.ends;
            let rise = f64::from(foot.distance(top)) - ground(foot - top).length();
            let (length, known) = (flat + rise * path.jumps.len() as f64, distances[&goal]);
            assert!(
                length <= known + 1e-3 && length > 0.8 * known - 0.2,
                "seed {seed}: {length} for {known}"
            );
            joined += 1;
            climbed += usize::from((from.y - to.y).abs() > 2.0);
        }
    }
    println!("{joined} routes, {climbed} of them between storeys; {apart} pairs with none");
    assert!(joined > 200 && apart > 30 && climbed > 100);
}

#[test]
fn a_spiral_stair_is_climbed_round_and_round() {
    let at = |step: u8, radius: f64, rise: u8| {
        let point = DVec2::from_angle(f64::from(step) * std::f64::consts::TAU / 14.0) * radius;
        Vec3::new(point.x as f32, 0.18 * f32::from(rise), point.y as f32)
    };
    let tread = |n: u8| {
        let [a, b, c, d] = [at(n, 0.2, n), at(n, 1.3, n), at(n + 1, 1.3, n), at(n + 1, 0.2, n)];
        [[a, b, c], [a, c, d]]
    };
    let terrain = terrain(&(0..40).flat_map(tread).collect::<Vec<_>>(), 0.25, &[]);
    let (_, path) = terrain.route(at(2, 0.8, 2), at(30, 0.8, 30), &[]).unwrap();
    let heights: Vec<_> =
        (0..=400).map(|it| terrain.along(&path, path.length() * f64::from(it) / 400.0).y).collect();
    assert!(
        heights.windows(2).all(|pair| (-0.01..0.19).contains(&(pair[1] - pair[0]))),
        "{heights:?}"
    );
    assert!(
        heights[400] - heights[0] > 4.8 && (5.5..7.5).contains(&path.length()),
        "{}",
        path.length()
    );
}
