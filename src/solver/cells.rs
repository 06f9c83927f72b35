//! Cuts walk areas into cells, so that where an actor stands is one of a few values.
//!
//! Two points are in one cell if they lie on the same floors, under the same blocks and in the same zones, and
//! one can be walked to from the other, crossing no zone's edge, even with every other floor gone and every other
//! block there. A cell therefore stays in one piece whatever props come and go, and lies within one region.

use std::collections::BTreeMap;

use glam::{DVec2, Vec3};

use super::detours::Detours;
use crate::content::scene::Scene;
use crate::content::set::Piece;
use crate::geometry::floor::Floor;
use crate::geometry::ground;
use crate::geometry::spline::Path;
use crate::story::Project;
use crate::story::registry::Trigger;

/// Metres past a zone's edge at which a walk that crosses it is stopped.
const FOOTHOLD: f64 = 0.08;

pub type CellId = usize;

pub struct Cell {
    pub scene: String,
    /// Stands for all its points.
    pub point: Vec3,
    radius: u32,
    cover: [Vec<String>; 3],
}

#[derive(Default)]
pub struct Cells {
    pub list: Vec<Cell>,
    pub detours: Detours,
    known: BTreeMap<(String, [u32; 3]), CellId>,
}

/// The zones that matter: those with a handler or a shot.
pub fn live_zones<'a>(project: &'a Project, name: &str) -> Vec<&'a Piece<Floor>> {
    let (scene, bindings) = (&project.content.scenes[name], &project.registry.bindings);
    let is_answered = |zone: &str| {
        let mut on_zones = bindings
            .iter()
            .filter(|binding| matches!(binding.trigger, Trigger::Step | Trigger::StepOff));
        on_zones.any(|binding| {
            binding.target.as_ref().is_none_or(|target| target == zone)
                && binding.scene.as_ref().is_none_or(|own| own == name)
        })
    };
    scene
        .set
        .zones
        .iter()
        .filter(|zone| scene.zone_shots.contains_key(&zone.prop) || is_answered(&zone.prop))
        .collect()
}

pub fn covering<'a>(
    pieces: impl IntoIterator<Item = &'a Piece<Floor>>,
    point: DVec2,
) -> Vec<String> {
    let mut props: Vec<_> = pieces
        .into_iter()
        .filter(|piece| piece.shape.covers(point))
        .map(|piece| piece.prop.clone())
        .collect();
    props.sort();
    props.dedup();
    props
}

/// A point of a path just past the first edge of a zone that it crosses.
pub fn first_crossing(path: &Path, zones: &[&Piece<Floor>]) -> Option<DVec2> {
    let at = |distance| covering(zones.iter().copied(), path.at(distance));
    let (first, mut distances) =
        (at(0.0), path.samples().chain([path.length()]).filter(|_| !zones.is_empty()));
    let edge = distances.find(|&distance| at(distance) != first)?;
    let further = (edge + FOOTHOLD).min(path.length());
    Some(path.at(if at(further) == at(edge) { further } else { edge }))
}

/// Both sides of every edge of some zones, so that each way in, and each way round, is found.
pub fn beside_edges(zones: &[&Piece<Floor>]) -> Vec<DVec2> {
    let beside = |&[from, to]: &[DVec2; 2]| {
        let along = (to - from).normalize_or_zero() * 2.0 * FOOTHOLD;
        let points = [from - along, from.midpoint(to), to + along];
        points.into_iter().flat_map(move |point| [point + along.perp(), point - along.perp()])
    };
    zones
        .iter()
        .flat_map(|zone| zone.shape.rim.iter().step_by(zone.shape.rim.len() / 32 + 1))
        .flat_map(beside)
        .collect()
}

impl Cells {
    pub fn locate(&mut self, project: &Project, name: &str, radius: f32, position: Vec3) -> CellId {
        let key = (name.to_owned(), [position.x, position.z, radius].map(f32::to_bits));
        if let Some(&cell) = self.known.get(&key) {
            return cell;
        }
        let (set, zones, point) =
            (&project.content.scenes[name].set, live_zones(project, name), ground(position));
        let cover = [
            covering(&set.floors, point),
            covering(&set.blocks, point),
            covering(zones.iter().copied(), point),
        ];
        let is_in = |props: &[String], prop: &str| props.iter().any(|other| other == prop);
        let area = set.walkable_with(
            |floor| floor == "walk" || is_in(&cover[0], floor),
            |block| !is_in(&cover[1], block),
            radius,
        );
        let is_joined =
            |cell: &Cell| match area.nearest(point).zip(area.nearest(ground(cell.point))) {
                Some((from, to)) => area.route(from, to, &[]).is_some_and(|route| {
                    zones.is_empty()
                        || first_crossing(&Path::smooth(&route, &area), &zones).is_none()
                }),
                None => true,
            };
        let found = self.list.iter().position(|cell| {
            cell.scene == name
                && cell.radius == radius.to_bits()
                && cell.cover == cover
                && is_joined(cell)
        });
        let cell = found.unwrap_or_else(|| {
            self.list.push(Cell {
                scene: name.to_owned(),
                point: position,
                radius: radius.to_bits(),
                cover,
            });
            self.list.len() - 1
        });
        self.known.insert(key, cell);
        cell
    }

    /// Finds the cells that a player might walk to of their own accord.
    pub fn survey(&mut self, project: &Project, name: &str, radius: f32) {
        let scene: &Scene = &project.content.scenes[name];
        let (zones, open) =
            (live_zones(project, name), scene.set.walkable_with(|_| true, |_| false, radius));
        let mut points: Vec<DVec2> =
            scene.set.marks.values().map(|mark| ground(mark.position)).collect();
        for piece in scene.set.floors.iter().chain(&scene.set.blocks).chain(zones.iter().copied()) {
            let triangles = &piece.shape.triangles;
            points.extend(
                triangles
                    .iter()
                    .step_by(triangles.len() / 16 + 1)
                    .map(|&[a, b, c]| ground((a + b + c) / 3.0)),
            );
        }
        points.extend(beside_edges(&zones));
        for point in points.into_iter().filter_map(|point| open.nearest(point)) {
            self.locate(project, name, radius, open.boundary.lift(point));
        }
    }
}
