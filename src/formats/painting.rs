//! The set of a scene that is painted: its floor, its marks, and the outlines of what stands in it.

use std::sync::Arc;

use glam::{UVec2, Vec2};

use super::document::Reader;
use super::field::Field;
use super::shot::ShotTable;
use super::table::{At, Either, table, words};
use super::{painted_light, picture};
use crate::content::asset::{Asset, Loadable};
use crate::content::bake::Bake;
use crate::content::perspective::Perspective;
use crate::content::scene::{Art, Layer, Scene, Shot};
use crate::content::set::{Piece, Set, Solid, Solids, Spot};
use crate::content::switch::Switch;
use crate::geometry::floor::Floor;
use crate::geometry::floor_error::FloorError;
use crate::geometry::{Triangle, tracing};

/// Metres behind its baseline at which an overlay's outline stands, so that it cuts into nobody who
/// is just in front.
const SET_BACK: f32 = 0.3;

/// In quarter turns.
#[derive(Clone, Copy)]
pub struct Facing(f32);

words!(Facing, "way to face called", {
    "front" => Facing(0.0),
    "right" => Facing(1.0),
    "back" => Facing(2.0),
    "left" => Facing(-1.0),
});

table!(MarkTable {
    /// The pixel that feet stand on. Required.
    at!: Vec2 [-1e5, 1e5],
    /// By default front, which is towards the viewer.
    facing: Facing,
    /// Metres above the ground at that pixel, for a seat or a handle.
    height: f32 [-100, 100],
});

pub type Mark<'a> = At<'a, Either<Vec2, MarkTable<'a>>>;

/// Adds to a scene's set what its painting gives. Gives the light, if there is a painting.
pub fn furnish(
    (tables, shots): (&[At<ShotTable>], &[Shot]),
    marks: &[Mark],
    set: &mut Set,
    solids: &mut Arc<Asset<Solids>>,
) -> Option<Arc<Asset<Bake>>> {
    let mut painted =
        tables.iter().zip(shots).filter_map(|(table, shot)| Some((table, shot, shot.perspective?)));
    let Some((At { field, value: table }, shot, view)) = painted.next() else {
        return marks
            .first()?
            .field
            .fail("[marks] is for a painting; in a set, a mark is a node with no mesh");
    };
    for (other, ..) in painted {
        other.field.fail_key(format!(
            "`{}` is this scene's painting; make this one a scene of its own, or a close-up",
            shot.name
        ));
    }
    for mark in marks {
        set.marks.extend(read_mark(mark, view).map(|spot| (mark.field.key.to_owned(), spot)));
    }

    let ground = read_floor(
        table.floor.field?,
        &table.floor.as_ref()?.path,
        table.floor.as_ref()?.size,
        view,
    )?;
    let switch = Switch { prop: "walk".into(), state: None };
    add_solids(solids, vec![(switch, ground.triangles.clone())]);
    set.floors.push(Piece::new("walk", ground));
    painted_light::read(field.reader, table, view, set)
}

/// Stands each overlay that has a baseline in the set.
pub fn add_outlines(reader: &Reader, scene: &mut Scene) {
    for (shot, view) in scene.shots.iter().filter_map(|shot| Some((shot, shot.perspective?))) {
        let outlined = |layer: &Layer| Some((layer.switch.clone(), outline(reader, layer, view)?));
        add_solids(&mut scene.solids, shot.overlays.iter().filter_map(outlined).collect());
    }
}

/// Their shadows are in the painting already.
fn add_solids(solids: &mut Arc<Asset<Solids>>, shapes: Vec<(Switch, Vec<Triangle>)>) {
    let solid = |(switch, shape)| Solid {
        switch,
        shape: Arc::new(shape),
        is_seen: true,
        casts_shadows: false,
    };
    let (earlier, added): (_, Vec<_>) = (solids.clone(), shapes.into_iter().map(solid).collect());
    *solids = Asset::new(earlier.files().to_vec(), move |read| {
        let mut solids = earlier.decode(read)?;
        solids.0.extend(added.iter().cloned());
        Ok(solids)
    });
}

fn read_mark(At { field, value }: &Mark, view: Perspective) -> Option<Spot> {
    let (pixel, Facing(turns), height) = match value {
        Either::First(pixel) => (*pixel, Facing(0.0), 0.0),
        Either::Second(it) => {
            ((*it.at)?, it.facing.unwrap_or(Facing(0.0)), it.height.unwrap_or(0.0))
        }
    };
    if pixel.y <= view.horizon {
        field.advise(format!(
            "the mark `{}` is above the horizon, where there is no ground; move it down",
            field.key
        ));
    }
    Some(Spot {
        position: view.ground(pixel).with_y(height),
        heading: turns * std::f32::consts::FRAC_PI_2,
    })
}

/// The triangles of a picture's pixels that `accept` takes, from a share of its height down.
fn traced(
    reader: &Reader,
    file: &str,
    name: &str,
    top: f32,
    accept: fn([u8; 4]) -> bool,
) -> Option<Vec<[Vec2; 3]>> {
    let known = reader.derive(file, name, &top, |read| {
        let image = picture::decode(&read(file)?)?;
        let first = (top * image.size.y as f32).ceil() as u32;
        match tracing::triangles(image.size, |at| at.y >= first && accept(image.pixel(at))) {
            Ok(triangles) => Ok(triangles),
            Err(FloorError::Empty) => Ok(Vec::new()),
            Err(_) => {
                Err("its edges are too ragged to follow; paint it with a hard, solid brush".into())
            }
        }
    });
    Some(known?.value)
}

fn read_floor(field: Field, file: &str, size: UVec2, view: Perspective) -> Option<Floor> {
    let stretch = size.as_vec2() / view.plate;
    if (stretch.x / stretch.y - 1.0).abs() > 0.01 {
        let Vec2 { x, y } = view.plate;
        return field.fail(format!(
            "this image is {}x{}, but the shot is {x}x{y}; paint it over the background",
            size.x, size.y
        ));
    }
    let is_white = |pixel: [u8; 4]| pixel.iter().all(|&level| level >= 128);
    let shares = traced(field.reader, file, "floor", view.top_row() / view.plate.y, is_white)?;
    let triangles: Vec<_> =
        shares.iter().map(|it| it.map(|at| view.ground(at * view.plate))).collect();
    match Floor::new(&triangles, &[]) {
        Ok(floor) => Some(floor),
        Err(FloorError::Empty) => field.fail(format!(
            "{file} has no white below the horizon; paint white where actors may stand, or check the `perspective`"
        )),
        Err(cause) => field
            .fail(format!("this makes no floor, since {cause}; check the shot's `perspective`")),
    }
}

/// An overlay's solid pixels, stood up at its baseline.
fn outline(reader: &Reader, layer: &Layer, view: Perspective) -> Option<Vec<Triangle>> {
    let (Art::Frames { frames, .. }, Some(row)) = (&layer.art, layer.baseline) else { return None };
    let shares = traced(reader, &frames[0].path, "outline", 0.0, |pixel| pixel[3] >= 128)?;
    let (size, depth) = (frames[0].size.as_vec2() * layer.scale, view.depth_at(row) + SET_BACK);
    Some(shares.iter().map(|it| it.map(|at| view.point(layer.at + at * size, depth))).collect())
}
