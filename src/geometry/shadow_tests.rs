//! Seeded properties of shadow volumes and beams, each checked against rays.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3, Vec4};

use super::beam::Beam;
use super::bounds;
use super::camera::{Camera, Lens, looking_at};
use super::ray::Ray;
use super::rect::Rect;
use super::relief::Relief;
use super::silhouette::{Caster, Extrusion, Volume};
use super::tests::{Dice, slab};

fn volume_of(
    caster: &Caster,
    positions: &[Vec3],
    light: Vec4,
    ends_flat: bool,
    tolerance: f32,
) -> Vec<[Vec3; 3]> {
    let mut volume = Volume::default();
    let span = |point: Vec3, travel: Vec3| [0.0, (-3.0 - point.y) / travel.y];
    caster.extrude(positions, &Extrusion { light, span, ends_flat, tolerance }, &mut volume);
    let (triangles, mut uses) = (volume.triangles(), BTreeMap::<_, i32>::new());
    for (from, to) in triangles.iter().flat_map(|t| [(t[0], t[1]), (t[1], t[2]), (t[2], t[0])]) {
        *uses.entry((from.min(to), from.max(to))).or_default() += from.cmp(&to) as i32;
    }
    assert!(uses.values().all(|&count| count == 0), "the volume is open");
    triangles.iter().map(|corners| corners.map(|index| volume.vertices[index as usize])).collect()
}

/// A lumpy ring of 24 by 12 quads, less its first `holes` triangles.
fn lumpy_ring(dice: &mut Dice, holes: usize) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let place = |index: u32| {
        let tube = Quat::from_rotation_x((index % 12) as f32 * TAU / 12.0)
            * Vec3::Y
            * (0.2 + dice.below(0.03));
        Quat::from_rotation_z(0.9)
            * Quat::from_rotation_y((index / 12) as f32 * TAU / 24.0)
            * (tube + 0.7 * Vec3::Z)
    };
    let at = |i: u32, j: u32| i % 24 * 12 + j % 12;
    let quad = |(i, j)| {
        [[at(i, j), at(i, j + 1), at(i + 1, j + 1)], [at(i, j), at(i + 1, j + 1), at(i + 1, j)]]
    };
    (
        (0..288).map(place).collect(),
        (0..288).map(|n| (n / 12, n % 12)).flat_map(quad).skip(holes).collect(),
    )
}

#[test]
fn a_volume_is_closed_and_holds_just_the_points_that_its_caster_shades() {
    let mut dice = Dice(3);
    let soup = (
        (0..12).map(|_| dice.point(1.0)).collect(),
        (0..60).map(|_| dice.point(12.0).as_uvec3().into()).collect(),
    );
    for (positions, triangles) in [soup, lumpy_ring(&mut dice, 0), lumpy_ring(&mut dice, 70)] {
        let caster = Caster::new(triangles.iter().copied());
        let mesh: Vec<_> = triangles
            .iter()
            .map(|corners| corners.map(|index| positions[index as usize]))
            .collect();
        for light in
            [Vec3::new(0.3, 1.0, 0.2).normalize().extend(0.0), Vec4::new(0.5, 3.0, 0.5, 1.0)]
        {
            let is_shaded = |origin: Vec3| {
                Ray { origin, direction: light.truncate() - origin * light.w }
                    .first_hit(&mesh)
                    .is_some()
            };
            for (ends_flat, tolerance) in [(false, 0.0), (true, 0.0), (false, 0.01), (true, 0.01)] {
                let (volume, mut shaded) =
                    (volume_of(&caster, &positions, light, ends_flat, tolerance), 0);
                for origin in (0..400).map(|_| dice.point(2.0) - Vec3::new(1.0, 1.3, 1.0)) {
                    let ray = Ray { origin, direction: Vec3::new(0.6, -0.3, 0.7) };
                    let crossed =
                        volume.iter().filter(|triangle| ray.first_hit([*triangle]).is_some());
                    let count: f32 = crossed
                        .map(|&[a, b, c]| (b - a).cross(c - a).dot(ray.direction).signum())
                        .sum();
                    let mut near = (0..8)
                        .map(|n| origin + Quat::from_rotation_y(0.8 * n as f32) * Vec3::X * 0.06);
                    let is_on_edge =
                        tolerance > 0.0 && near.any(|point| is_shaded(point) != is_shaded(origin));
                    assert!(
                        (count != 0.0) == is_shaded(origin) || is_on_edge,
                        "{origin} in {light} at {tolerance}"
                    );
                    shaded += usize::from(count != 0.0);
                }
                assert!(shaded > 5);
            }
        }
    }
}

#[test]
fn a_trimmed_volume_counts_the_same_behind_a_set_and_is_far_smaller() {
    let (mut dice, plate) = (Dice(7), Vec2::new(1203.0, 901.0));
    let lenses = [
        Lens::Perspective { vertical_fov: 0.9, near: 0.1 },
        Lens::Orthographic { half_height: 4.0, near: 0.1 },
    ];
    let (mut shaded, mut sizes) = (0, [0.0; 2]);
    for round in 0..24 {
        let (positions, triangles) = lumpy_ring(&mut dice, round % 3 * 70);
        let light = [Vec4::new(0.8, 1.0, 0.2, 0.0), Vec4::new(-1.5, 3.0, 0.5, 1.0)][round / 2 % 2];
        // The first few stand inside the volume, or beside it.
        let eye = if round < 4 {
            Vec3::new(0.0, -1.0, 0.7)
        } else {
            Vec3::new(dice.below(4.0), dice.below(4.0), 7.0)
        };
        let camera = Camera::new(looking_at(eye, Vec3::NEG_Y * 2.0), lenses[round % 2], plate);
        let mut set = slab([-9.0, 9.0], [-9.0, 9.0], -2.9);
        let is_in_the_open = (4..10).contains(&round);
        for _ in 0..if is_in_the_open { 0 } else { round / 2 } {
            let (corner, along) =
                (dice.point(5.0) - Vec3::new(2.5, 2.9, 2.0), dice.point(3.0) - 1.5);
            set.push(
                [corner, corner + along, corner + dice.point(1.0).powf(3.0)]
                    .map(|at| at.max(Vec3::splat(-2.9))),
            );
        }
        let (mut volume, span) =
            (Volume::default(), |point: Vec3, travel: Vec3| [0.0, (-3.0 - point.y) / travel.y]);
        let how = Extrusion { light, span, ends_flat: round % 4 < 3, tolerance: 0.01 };
        Caster::new(triangles).extrude(&positions, &how, &mut volume);
        let area = Rect::at(Vec2::new(200.0, 150.0), plate - Vec2::new(200.0, 150.0));
        let relief = Relief::new(&camera, &set);
        let ways =
            [volume.triangles(), relief.trim(&mut volume, area), relief.counting(&volume, area)];
        let ways = ways.map(|all| {
            all.iter().map(|t| t.map(|at| volume.vertices[at as usize])).collect::<Vec<_>>()
        });
        for (size, triangles) in sizes.iter_mut().zip(&ways).filter(|_| is_in_the_open) {
            *size += triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a).length()).sum::<f32>();
        }
        // Half the rays are aimed at the set's thin pieces, which a coarse grid could miss.
        for number in 0..600 {
            let [a, b, c] = set[number % set.len()];
            let aimed = camera
                .project(a.lerp(b, dice.below(1.0)).lerp(c, dice.below(1.0)))
                .filter(|_| number < 300);
            let pixel = aimed.filter(|&at| area.contains(at));
            let ray = camera
                .ray(pixel.unwrap_or_else(|| area.min + dice.point(1.0).truncate() * area.size()));
            let Some(origin) = ray.first_hit(&set).map(|distance| ray.at(distance)) else {
                continue;
            };
            let [whole, trimmed, counting] = ways.each_ref().map(|triangles| {
                let crossed =
                    triangles.iter().filter(|&t| Ray { origin, ..ray }.first_hit([t]).is_some());
                crossed
                    .map(|&[a, b, c]| (b - a).cross(c - a).dot(ray.direction).signum() as i32)
                    .sum::<i32>()
            });
            assert!(
                [trimmed, counting] == [whole; 2] || camera.project(origin).is_none(),
                "at {origin} in round {round}"
            );
            shaded += usize::from(whole != 0);
        }
    }
    assert!(shaded > 300 && sizes[1] < 0.5 * sizes[0], "{shaded} and {sizes:?}");
}

#[test]
fn a_beam_keeps_every_part_of_a_set_that_shades_a_figure_or_is_shaded_by_it() {
    let mut dice = Dice(6);
    let lens = Lens::Perspective { vertical_fov: 2.0, near: 0.1 };
    let camera =
        Camera::new(looking_at(Vec3::new(0.0, 6.0, 5.0), Vec3::ZERO), lens, Vec2::splat(500.0));
    let set = [slab([-9.0, 9.0], [-9.0, 9.0], -1.0), slab([-9.0, 0.4], [-9.0, 9.0], 2.0)].concat();
    for light in [Vec4::new(0.3, 1.0, 0.2, 0.0), Vec4::new(0.5, 4.0, -1.0, 1.0)] {
        let points: Vec<_> = (0..200).map(|_| dice.point(1.0) - 0.5).collect();
        let beam = Beam::new(light, Vec3::ZERO, points.iter().copied());
        let (blockers, [low, high]) =
            (beam.blockers(&set, 1e-3), bounds(beam.receivers(&set, &camera)).unwrap());
        for origin in points {
            let up = Ray { origin, direction: light.truncate() - origin * light.w };
            assert_eq!(up.first_hit(&blockers).is_some(), up.first_hit(&set).is_some());
            let down = Ray { direction: -up.direction, ..up };
            let landing = down.at(down.first_hit(&set).unwrap());
            assert!(landing.clamp(low, high).distance(landing) < 1e-3);
        }
        assert!(
            (high - low).max_element() < 3.0
                && blockers.iter().flatten().all(|corner| corner.y > 1.9)
        );
    }
}
