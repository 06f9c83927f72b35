//! Cuts walk areas into cells, so that where an actor stands is one of a few values.
//!
//! Two points are in one cell if they lie on the same floors and under the same blocks, and are in
//! one region even with every link and every other floor gone, and every other block and zone there.
//! A cell therefore stays within one region whatever props come and go.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec2, Vec3};

use super::detours;
use crate::content::set::{Piece, Set};
use crate::content::switch::Switch;
use crate::geometry::floor::Floor;
use crate::geometry::{crossing, ground};
use crate::story::navigation::{Navigation, Region};
use crate::story::{Project, Story, plan};

/// Metres from an edge at which the ground on each side of it is tried.
const BESIDE: f64 = 0.002;

pub type CellId = usize;

pub struct Cell {
    pub scene: String,
    /// Stands for all its points.
    pub point: Vec3,
    radius: u32,
    floors: Vec<Switch>,
    blocks: Vec<Switch>,
    pub region: Region,
}

/// A scene, a body's radius, which of the scene's floors, blocks, zones and links are there, and two ends.
type DetourKey = (String, u32, Vec<bool>, [[u32; 3]; 2]);

#[derive(Default)]
pub struct Cells {
    pub list: Vec<Cell>,
    by_scene: BTreeMap<String, Vec<CellId>>,
    known: BTreeMap<(String, [u32; 4]), CellId>,
    detours: BTreeMap<DetourKey, Vec<Vec3>>,
}

fn live_zones<'a>(project: &'a Project, scene: &str) -> Vec<&'a Piece<Floor>> {
    let zones = project.content.scenes[scene].set.zones.iter();
    zones.filter(|zone| project.is_live_zone(scene, &zone.prop)).collect()
}

fn switch_of(piece: &Piece<Floor>) -> Switch {
    Switch { prop: piece.prop.clone(), state: piece.state.clone() }
}

/// What the pieces at a point come and go with, in order and each once.
fn covering(set: &Set, pieces: &[Piece<Floor>], point: Vec3) -> Vec<Switch> {
    let there = pieces.iter().filter(|piece| set.covers(piece, point));
    BTreeSet::from_iter(there.map(switch_of)).into_iter().collect()
}

impl Cells {
    pub fn of_scene(&self, scene: &str) -> &[CellId] {
        self.by_scene.get(scene).map_or(&[], Vec::as_slice)
    }

    pub fn locate(
        &mut self,
        project: &Project,
        scene: &str,
        radius: f32,
        position: Vec3,
    ) -> CellId {
        let key = (scene.to_owned(), position.extend(radius).to_array().map(f32::to_bits));
        if let Some(&cell) = self.known.get(&key) {
            return cell;
        }
        let (set, point) = (&project.content.scenes[scene].set, position);
        let (floors, blocks) =
            (covering(set, &set.floors, point), covering(set, &set.blocks, point));
        let area = set.terrain(
            |floor| floor.prop == "walk" || floors.contains(&switch_of(floor)),
            |block| !blocks.contains(&switch_of(block)),
            |_| false,
            radius,
        );
        // Where a body fits nowhere, there is nothing to tell two points apart.
        let has_room = area.nearest(point).is_some();
        let navigation = Navigation { area, zones: live_zones(project, scene) };
        let region = navigation.region(point);

        let found = self.of_scene(scene).iter().copied().find(|&cell| {
            let cell = &self.list[cell];
            (cell.radius, &cell.floors, &cell.blocks) == (radius.to_bits(), &floors, &blocks)
                && cell.region.zones == region.zones
                && (!has_room || navigation.is_in(&cell.region, point))
        });
        let cell = found.unwrap_or_else(|| {
            let (scene, radius) = (scene.to_owned(), radius.to_bits());
            self.by_scene.entry(scene.clone()).or_default().push(self.list.len());
            self.list.push(Cell { scene, point: position, radius, floors, blocks, region });
            self.list.len() - 1
        });
        self.known.insert(key, cell);
        cell
    }

    /// The cell that the player would be in at a position of their scene.
    pub fn of_player_at(&mut self, project: &Project, story: &Story, position: Vec3) -> CellId {
        self.locate(project, story.scene(), project.content.cast[story.player()].radius, position)
    }

    /// The points that the player goes by to reach a goal and set off no zone on the way.
    pub fn detour(&mut self, project: &Project, story: &Story, goal: Vec3) -> Vec<Vec3> {
        let navigation = plan::navigation(project, story).filter(|found| !found.zones.is_empty());
        let Some(navigation) = navigation else { return Vec::new() };
        let Some(start) = navigation.area.nearest(story.spot_of(story.player()).position) else {
            return Vec::new();
        };
        let (content, scene) = (&project.content, story.scene());
        let set = &content.scenes[scene].set;
        let pieces = set.floors.iter().chain(&set.blocks).chain(live_zones(project, scene));
        let links = set.links.iter().map(|link| story.is_shown(content, scene, &link.prop));
        let key = (
            scene.to_owned(),
            content.cast[story.player()].radius.to_bits(),
            pieces.map(|piece| story.has_piece(content, scene, piece)).chain(links).collect(),
            [start, goal].map(|end| end.to_array().map(f32::to_bits)),
        );
        self.detours.entry(key).or_insert_with(|| detours::find(&navigation, start, goal)).clone()
    }

    /// Finds the cells that a player might walk to of their own accord.
    ///
    /// Every cell but a lone floor's lies against the edge of a prop's floor, a block or a zone.
    /// It has either a stretch of that edge, or a nook where a body is wedged between the edge and
    /// something else. The roomier points come first, since a cell keeps the first as its own.
    pub fn survey(&mut self, project: &Project, scene: &str, radius: f32) {
        let (set, zones) = (&project.content.scenes[scene].set, live_zones(project, scene));
        let pieces: Vec<_> =
            set.floors.iter().chain(&set.blocks).chain(zones.iter().copied()).collect();
        let mut points: Vec<DVec2> = set.marks.values().map(|mark| ground(mark.position)).collect();
        for triangles in pieces.iter().map(|piece| &piece.shape.triangles) {
            let some = triangles.iter().step_by(triangles.len() / 16 + 1);
            points.extend(some.map(|&[a, b, c]| ground((a + b + c) / 3.0)));
        }
        points.extend(detours::beside_edges(&zones));
        points.extend(nooks(set, radius));

        let open = set.terrain(|_| true, |_| false, |_| false, radius);
        // The area in which a body's centre can be has edges of its own, which cut the others too.
        let mut edges: Vec<[DVec2; 2]> =
            pieces.iter().flat_map(|piece| &piece.shape.rim).copied().collect();
        edges.extend(open.rails_and_nooks().0);
        for piece in pieces.iter().filter(|piece| piece.prop != "walk") {
            points.extend(beside_stretches(&piece.shape.rim, &edges));
        }
        for point in points.into_iter().flat_map(|point| open.places_near(point)) {
            self.locate(project, scene, radius, point);
        }
        // A floor that moves may lie too near under itself, in another state, to count in `open`.
        for floor in set.floors.iter().filter(|floor| floor.state.is_some()) {
            let own = set.terrain(
                |other| switch_of(other) == switch_of(floor),
                |_| false,
                |_| false,
                radius,
            );
            let [a, b, c] = floor.shape.triangles[0];
            if let Some(point) = own.nearest((a + b + c) / 3.0) {
                self.locate(project, scene, radius, point);
            }
        }
    }
}

/// The tips of the walk area with every block there, with the props' floors and without.
fn nooks(set: &Set, radius: f32) -> Vec<DVec2> {
    let (_, open) = set.terrain(|_| true, |_| false, |_| false, radius).rails_and_nooks();
    let mut nooks = Vec::new();
    for has_bridges in [false, true] {
        let area =
            set.terrain(|floor| has_bridges || floor.prop == "walk", |_| true, |_| false, radius);
        // One that is there with every way open is no prop's doing.
        nooks.extend(area.rails_and_nooks().1.into_iter().filter(|nook| !open.contains(nook)));
    }
    nooks
}

/// A point on each side of each stretch into which some edges cut a rim. Of the rim's edges that
/// nothing cuts, a few will do.
fn beside_stretches(rim: &[[DVec2; 2]], edges: &[[DVec2; 2]]) -> Vec<DVec2> {
    let mut points = Vec::new();
    for (index, &[from, to]) in rim.iter().enumerate() {
        let others = edges.iter().filter(|edge| !edge.contains(&from) && !edge.contains(&to));
        let mut cuts: Vec<DVec2> = others.filter_map(|&edge| crossing([from, to], edge)).collect();
        if cuts.is_empty() && !index.is_multiple_of(rim.len() / 32 + 1) {
            continue;
        }
        cuts.extend([from, to]);
        cuts.sort_by(|a, b| a.distance(from).total_cmp(&b.distance(from)));
        let side = (to - from).normalize_or_zero().perp() * BESIDE;
        for stretch in cuts.windows(2) {
            let middle = stretch[0].midpoint(stretch[1]);
            points.extend([middle + side, middle - side]);
        }
    }
    points
}
