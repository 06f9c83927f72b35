//! Turns the painted part of a picture into triangles.

use std::collections::BTreeMap;

use glam::{IVec2, UVec2, Vec2, Vec3};

use super::floor::Floor;
use super::floor_error::FloorError;

/// Pixels by which an outline may stray. The next is tried if it then crosses itself.
const TOLERANCES: [f32; 3] = [1.2, 0.6, 0.2];
/// The share of the picture that a speck or a pinhole covers, at the most.
const SPECK: f32 = 2e-5;
/// The side of the square in which outlines are filled.
const SIDE: f32 = 1000.0;

/// Their corners are in widths and heights of the picture.
pub fn triangles(
    size: UVec2,
    is_painted: impl Fn(UVec2) -> bool,
) -> Result<Vec<[Vec2; 3]>, FloorError> {
    let mut outlines = outlines(size, is_painted);
    outlines.retain(|outline| area(outline) > SPECK * size.as_vec2().element_product());
    let scale = SIDE / size.as_vec2();
    let fill = |tolerance: f32| {
        let mut lines = Vec::new();
        for outline in outlines.iter().map(|outline| simplified(outline, tolerance)) {
            let flat = |point: Vec2| Vec3::new(point.x * scale.x, 0.0, point.y * scale.y);
            let sides = outline.windows(2).filter(|_| outline.len() > 3);
            lines.extend(sides.map(|side| [flat(side[0]), flat(side[1])]));
        }
        Floor::new(&[], &lines)
    };
    let floor =
        fill(TOLERANCES[0]).or_else(|_| fill(TOLERANCES[1])).or_else(|_| fill(TOLERANCES[2]))?;
    Ok(floor.triangles.iter().map(|it| it.map(|at| Vec2::new(at.x, at.z) / SIDE)).collect())
}

/// Each ends where it began. They pass through the middles of pixels' sides, so no two touch.
fn outlines(size: UVec2, is_painted: impl Fn(UVec2) -> bool) -> Vec<Vec<Vec2>> {
    let is_in = |at: IVec2| at.as_uvec2().cmplt(size).all() && is_painted(at.as_uvec2());
    // A side is a painted pixel and the way to a bare one.
    let mut sides = BTreeMap::new();
    for at in (0..size.y as i32).flat_map(|y| (0..size.x as i32).map(move |x| IVec2::new(x, y))) {
        for out in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
            if is_in(at) && !is_in(at + out) {
                let ahead = at + out.perp();
                let next = match (is_in(ahead), is_in(ahead + out)) {
                    (false, _) => (at, out.perp()),
                    (true, false) => (ahead, out),
                    (true, true) => (ahead + out, -out.perp()),
                };
                let middle = |(at, out): (IVec2, IVec2)| (2 * at + 1 + out).to_array();
                sides.insert(middle((at, out)), middle(next));
            }
        }
    }
    let mut outlines = Vec::new();
    while let Some((&first, _)) = sides.first_key_value() {
        let points = std::iter::successors(Some(first), |point| sides.remove(point));
        outlines.push(points.map(|point| IVec2::from(point).as_vec2() / 2.0).collect());
    }
    outlines
}

fn area(outline: &[Vec2]) -> f32 {
    let fan = outline.windows(2).map(|side| (side[0] - outline[0]).perp_dot(side[1] - outline[0]));
    fan.sum::<f32>().abs() / 2.0
}

/// By the method of Ramer, Douglas and Peucker.
fn simplified(outline: &[Vec2], tolerance: f32) -> Vec<Vec2> {
    let (mut kept, mut waiting) = (vec![0], vec![outline.len() - 1]);
    while let (Some(&from), Some(&to)) = (kept.last(), waiting.last()) {
        let chord = [from, to].map(|end| outline[end].as_dvec2());
        let gap = |index: usize| {
            let point = outline[index].as_dvec2();
            super::nearest_on_segment(point, chord).distance(point)
        };
        match (from + 1..to).max_by_key(|&index| gap(index).to_bits()) {
            Some(furthest) if gap(furthest) > tolerance.into() => waiting.push(furthest),
            _ => kept.extend(waiting.pop()),
        }
    }
    kept.into_iter().map(|index| outline[index]).collect()
}

#[test]
fn a_ring_keeps_its_hole_and_loses_its_specks() {
    let from_middle = |at: UVec2| (at.as_vec2() + 0.5).distance(Vec2::new(300.0, 250.0));
    let is_painted =
        |at: UVec2| (100.0..200.0).contains(&from_middle(at)) != (at.x % 50 + at.y % 50 == 0);
    let found = triangles(UVec2::new(600, 500), is_painted).unwrap();
    let covered: f32 = found.iter().map(|&[a, b, c]| area(&[a, b, c, a]) * 600.0 * 500.0).sum();
    assert!((covered / (std::f32::consts::PI * 30_000.0) - 1.0).abs() < 0.01, "{covered}");
    assert!(found.len() < 150, "{}", found.len());
}
