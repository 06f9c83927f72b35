//! Shows what the engine makes of one file, using the same code as the game.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use glam::{DVec2, Mat4, UVec2, Vec3};
use serde_json::{Value as Json, json};

use crate::backend::render::{Gpu, PictureSource, Renderer};
use crate::backend::video::Video;
use crate::content::asset::Loadable;
use crate::content::light::Light;
use crate::content::model::Model;
use crate::content::problem::{Problem, unknown};
use crate::content::scene::{Shot, TRANSPARENT};
use crate::formats::{self, boundary, hotspots, model, po};
use crate::frame::{ActorsView, Frame, Picture, PosedModel, ShotView, SolidView, Sprite};
use crate::geometry::Footing;
use crate::geometry::camera::{Camera, Lens, looking_at};
use crate::geometry::rect::Rect;
use crate::geometry::route::length;
use crate::geometry::spline::Path as Smoothed;
use crate::geometry::walkable::Walkable;
use crate::platform::files;
use crate::platform::{output, terminal};

const PORTRAIT: UVec2 = UVec2::splat(800);
/// Metres by which a route's end may miss the walk area and still count as on its edge.
const ON_EDGE: f64 = 0.01;

fn about(file: &Path) -> impl Fn(String) -> Problem {
    move |message| Problem::in_file(file.display(), message)
}

fn draw(
    size: UVec2,
    out: &Path,
    compose: impl FnOnce(&mut Renderer) -> Result<Frame, String>,
) -> Result<(), Problem> {
    let run = || {
        let mut renderer = Renderer::new(Gpu::headless()?, size, PictureSource::none())?;
        let frame = compose(&mut renderer)?;
        renderer.draw(frame)?;
        output::check_kind(out, "png").map_err(|problem| problem.message)?;
        output::write_png(&renderer.screenshot()?, out)
    };
    run().map_err(Problem::new)
}

pub fn hotspots(file: &Path) -> Result<Json, Problem> {
    let map = files::bytes(file).and_then(|bytes| hotspots::exact(&bytes)).map_err(about(file))?;
    let mut counts: BTreeMap<u32, u64> = BTreeMap::new();
    map.for_each_leaf(|_, size, color| {
        *counts.entry(color).or_default() += u64::from(size.element_product())
    });
    let transparent = counts.remove(&TRANSPARENT).unwrap_or(0);
    let colors: BTreeMap<_, _> =
        counts.into_iter().map(|(color, count)| (format!("#{color:06x}"), count)).collect();
    Ok(
        json!({ "width": map.size.x, "height": map.size.y, "colors": colors, "transparent": transparent, "bytes": map.heap_bytes() }),
    )
}

pub fn catalogue(file: &Path) -> Result<Json, Problem> {
    let [translated, fuzzy, untranslated] =
        po::counts(&super::locale::read(file, &file.display().to_string())?.entries);
    Ok(json!({ "translated": translated, "fuzzy": fuzzy, "untranslated": untranslated }))
}

pub fn scene(folder: &Path, name: &str) -> Result<Json, Vec<Problem>> {
    let content = formats::game(&files::folder(folder), &formats::LoadOptions::default())?;
    let scene = content.scene(name).map_err(Problem::new)?;
    let shot = |shot: &Shot| {
        let marks: BTreeMap<_, _> = scene
            .set
            .marks
            .iter()
            .map(|(name, mark)| (name, shot.camera.project(mark.position).map(<[f32; 2]>::from)))
            .collect();
        (shot.name.clone(), json!({ "size": shot.camera.plate.to_array(), "marks": marks }))
    };
    let solids =
        scene.solids.decode(&|path| files::bytes(&folder.join(path))).map_err(Problem::new)?;
    let triangles: usize = solids.0.iter().map(|solid| solid.shape.len()).sum();
    Ok(
        json!({ "triangles": triangles, "shots": scene.shots.iter().map(shot).collect::<BTreeMap<_, _>>() }),
    )
}

fn lifted(area: &Walkable, point: DVec2) -> [f64; 3] {
    [point.x, area.boundary.lift(point).level.into(), point.y]
}

/// One value for the boundary or, given routes, one for each of them.
pub fn boundary(file: &Path, routes: Option<&Path>, radius: f32) -> Result<Vec<Json>, Problem> {
    let area = files::read_lone(file, boundary::read).map_err(about(file))?.flat_area(radius);
    let Some(routes) = routes else {
        let plane = |plane: &crate::geometry::boundary::Plane| {
            let (center, direction) = (plane.center(), plane.direction());
            let height = lifted(&area, center + direction * 0.004)[1];
            json!({ "center": [center.x, height, center.y], "direction": [direction.x, 0.0, direction.y], "radius": plane.radius() })
        };
        let planes: Vec<_> = area.boundary.planes.iter().map(plane).collect();
        let edge_points: Vec<_> =
            area.edge_points.iter().map(|point| lifted(&area, point.position)).collect();
        return Ok(vec![json!({ "planes": planes, "edge_points": edge_points })]);
    };
    let route = |ends: [DVec2; 2]| {
        // An end too near a wall for the radius is moved in. One that is off the floor has no
        // route.
        let [start, goal] = ends.map(|end| {
            area.nearest(end).filter(|&near| {
                area.boundary.height_near(Footing { at: end, level: 0.0 }).is_some()
                    || near.distance(end) <= area.radius + ON_EDGE
            })
        });
        let points = start.zip(goal).and_then(|(start, goal)| area.route(start, goal, &[]));
        let smooth = points.as_ref().map(|points| {
            let corners: Vec<_> = points.iter().map(|&at| Footing { at, level: 0.0 }).collect();
            Smoothed::on_flat(&corners, &area).points
        });
        let lift = |points: Option<Vec<DVec2>>| {
            points.into_iter().flatten().map(|point| lifted(&area, point)).collect::<Vec<_>>()
        };
        json!({ "length": points.as_deref().map(length), "points": lift(points), "smooth": lift(smooth) })
    };
    Ok(read_routes(routes)?.into_iter().map(route).collect())
}

/// Rows of start x, start z, goal x and goal z. A heading that names those columns may order them
/// otherwise.
fn read_routes(file: &Path) -> Result<Vec<[DVec2; 2]>, Problem> {
    let text = files::text(file).map_err(about(file))?;
    let rows =
        (1..).zip(text.lines()).filter(|(_, row)| !row.trim().is_empty() && !row.starts_with("# "));
    let (mut routes, mut columns) = (Vec::new(), [0, 1, 2, 3]);
    for (position, (line, row)) in rows.enumerate() {
        let cells: Vec<_> = if row.contains('\t') {
            row.split('\t').collect()
        } else {
            row.split_whitespace().collect()
        };
        let cells: Vec<_> = cells.into_iter().map(|cell| cell.trim().trim_matches('"')).collect();
        let number = |column: usize| {
            cells.get(column)?.parse().ok().filter(|number: &f64| number.abs() < 1e9)
        };
        match columns.map(number) {
            [Some(start_x), Some(start_z), Some(goal_x), Some(goal_z)] => {
                routes.push([DVec2::new(start_x, start_z), DVec2::new(goal_x, goal_z)])
            }
            [None, None, None, None] if position == 0 && cells.len() >= 4 => {
                let named = ["start_x", "start_z", "goal_x", "goal_z"]
                    .map(|name| cells.iter().position(|cell| cell.eq_ignore_ascii_case(name)));
                columns = if let [Some(a), Some(b), Some(c), Some(d)] = named {
                    [a, b, c, d]
                } else {
                    columns
                };
            }
            _ => {
                return Err(Problem::at(
                    file.display(),
                    line,
                    "a row needs four numbers with tabs between: start x, start z, goal x, goal z",
                ));
            }
        }
    }
    Ok(routes)
}

/// The model of a member of a game's cast, as the game puts them together.
pub fn actor(
    folder: &Path,
    name: &str,
    out: Option<&Path>,
    moment: Option<(&str, f32)>,
) -> Result<Json, Vec<Problem>> {
    let files = files::folder(folder);
    let content = formats::game(&files, &formats::LoadOptions::default())?;
    let role = content.role(name).map_err(Problem::new)?;
    let asset =
        role.model.as_ref().ok_or_else(|| Problem::new(format!("`{name}` has no model")))?;
    asset.load(&|path| files.read(path)).map_err(Problem::new)?;
    let model = role.loaded_model().ok_or_else(|| Problem::new("the model could not be read"))?;
    let moment = moment
        .map(|(clip, at)| Ok((&*role.summary.clips[role.clip(clip)?].name, at)))
        .transpose()
        .map_err(|cause: String| Problem::new(cause))?;
    let mut facts = preview(folder, model, role.shown.clone(), out, moment)?;
    (facts["speed"], facts["run_speed"]) = (role.speed.into(), role.run_speed.into());
    facts["unmatched"] = json!(BTreeMap::from_iter(role.summary.unmatched.clone()));
    Ok(facts)
}

/// `moment` is a clip and the seconds into it at which to draw the model.
pub fn model(
    file: &Path,
    out: Option<&Path>,
    moment: Option<(&str, f32)>,
) -> Result<Json, Problem> {
    let mut model =
        files::read_lone(file, |read, path| model::read(read, path, None)).map_err(about(file))?;
    let shown: Arc<[bool]> = vec![true; model.parts.len()].into();
    if out.is_some() {
        model.shade_itself(None, &shown);
    }
    preview(file, Arc::new(model), shown, out, moment)
}

fn preview(
    file: &Path,
    model: Arc<Model>,
    shown: Arc<[bool]>,
    out: Option<&Path>,
    moment: Option<(&str, f32)>,
) -> Result<Json, Problem> {
    for extension in &model.ignored {
        terminal::warning(about(file)(crate::formats::ignoring_extension(extension)));
    }
    if let Some(out) = out {
        let [low, high] = model.bounds(None, &shown);
        // Whatever its size, it is stood on the floor and made two metres from corner to corner.
        let scale = 2.0 / low.distance(high).max(1e-6);
        let root = Mat4::from_scale(Vec3::splat(scale))
            * Mat4::from_translation(-low.midpoint(high).with_y(low.y));
        let find = |name| {
            model.clips.iter().find(|clip| clip.name == name).ok_or_else(|| {
                about(file)(unknown("clip", name, model.clips.iter().map(|clip| &clip.name)))
            })
        };
        let (clip, seconds, mut weights) = (
            moment.map(|(name, _)| find(name)).transpose()?,
            moment.map_or(0.0, |(_, at)| at),
            model.weights.clone(),
        );
        clip.inspect(|clip| clip.morph(&mut weights, seconds));
        let palette =
            model.palette(&model.skeleton.matrices(&model.skeleton.pose(clip, seconds), root));
        let middle = Vec3::Y * (high.y - low.y) * scale / 2.0;
        let [a, b, c, d] = [(-40.0, -40.0), (-40.0, 40.0), (40.0, 40.0), (40.0, -40.0)]
            .map(|(x, z)| Vec3::new(x, -0.002, z));
        let direction = Vec3::new(0.45, -0.75, -0.5).normalize();
        let camera = Camera::new(
            looking_at(middle + Vec3::new(1.6, 1.2, 3.2), middle),
            Lens::Perspective { vertical_fov: 0.55, near: 0.1 },
            PORTRAIT.as_vec2(),
        );
        let view = ShotView {
            solids: vec![SolidView::plain(vec![[a, b, c], [a, c, d]])],
            lights: vec![Light::sun(direction, Vec3::splat(0.75))],
            stations: vec![middle],
            ..ShotView::plain(camera, None)
        };
        let figures = vec![PosedModel::new(model.clone(), shown, palette, weights)];
        draw(PORTRAIT, out, |_| {
            Ok(Frame::of_actors(PORTRAIT, view, ActorsView { figures, ..ActorsView::default() }))
        })?;
    }
    let clips: Vec<_> = model.clips.iter().map(|clip| &clip.name).collect();
    let nodes: Vec<_> = model
        .skeleton
        .nodes
        .iter()
        .map(|node| &node.name)
        .filter(|name| !name.is_empty())
        .collect();
    Ok(
        json!({ "clips": clips, "joints": model.joint_count, "triangles": model.triangle_count(), "vertices": model.parts.iter().map(|part| part.vertices.len()).sum::<usize>(), "morph_targets": model.weights.len(), "nodes": nodes }),
    )
}

/// `frame` is found by time, as a player would see it at the rate that the file states.
pub fn video(file: &Path, frame: u64, out: Option<&Path>) -> Result<Json, Problem> {
    let (mut video, _) = Video::open(file, false, true).map_err(about(file))?;
    let (size, rate) = (
        video.with_planes(|planes| planes.upright_size()).map_err(about(file))?,
        video.frame_rate(),
    );
    video.advance((frame as f64 + 0.5) / rate).map_err(about(file))?;
    let is_past_end = frame > 0 && video.is_over();
    if let Some(out) = out.filter(|_| !is_past_end) {
        draw(size, out, |renderer| {
            video.with_planes(|planes| {
                renderer.show_video(
                    &Picture::Film,
                    &crate::frame::VideoPlanes { pixel_aspect: 1.0, ..*planes },
                )
            })?;
            Ok(Frame::of_sprite(size, Sprite::new(Picture::Film, Rect::sized(size.as_vec2()))))
        })?;
    }
    video.advance(f64::MAX).map_err(about(file))?;
    let frames = video.frames_decoded();
    if is_past_end {
        return Err(about(file)(format!(
            "there is no frame {frame}; the last is {}",
            frames.saturating_sub(1)
        )));
    }
    Ok(json!({ "width": size.x, "height": size.y, "frames": frames, "rate": rate }))
}
