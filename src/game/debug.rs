//! The views for authors: F1 for the walk boundary and paths, F2 for the hotspots.

use std::sync::Arc;

use glam::{DVec2, Vec2, Vec4};

use crate::content::Content;
use crate::content::image::Image;
use crate::frame::{Picture, Shared, Sprite};
use crate::geometry::Footing;
use crate::geometry::rect::Rect;
use crate::stage::Stage;
use crate::story::Story;

/// The picture of the hotspots for F2, and the scene, shot and colours that it was made for.
#[derive(Default)]
pub struct HotspotOverlayCache(Option<(HotspotOverlayKey, Arc<Image>)>);
type HotspotOverlayKey = (String, String, Vec<u32>);

const PLANE: Vec4 = Vec4::new(0.0, 1.0, 1.0, 1.0);
const DIRECTION: Vec4 = Vec4::new(1.0, 1.0, 0.0, 1.0);
const RADIUS: Vec4 = Vec4::new(0.1, 0.45, 1.0, 0.75);
const EDGE_POINT: Vec4 = Vec4::new(1.0, 0.0, 1.0, 1.0);
const ZONE: Vec4 = Vec4::new(1.0, 0.55, 0.0, 1.0);
const LINK: Vec4 = Vec4::ONE;
const RAW_PATH: Vec4 = Vec4::new(1.0, 0.0, 0.0, 1.0);
const SMOOTH_PATH: Vec4 = Vec4::new(0.0, 1.0, 0.0, 1.0);

pub fn boundary(content: &Content, story: &Story, stage: &Stage) -> Vec<Sprite> {
    let shot = story.current_shot(content);
    let Some(area) =
        stage.bodies.get(story.player()).map(|body| &body.area).filter(|_| !shot.is_closeup)
    else {
        return Vec::new();
    };
    let pen = (content.size.y as f32 / 540.0).max(1.0);
    let screen = |point: DVec2, height: f32| {
        Some(
            shot.camera.project(glam::Vec3::new(point.x as f32, height, point.y as f32))?
                - stage.scroll.round(),
        )
    };
    let on_floor = |point: Footing| screen(point.at, area.settle(point).y);
    let line = |from: Option<Vec2>, to: Option<Vec2>, width: f32, color| {
        Some(Sprite::line(from?, to?, width * pen, color))
    };
    let dot = |at: Option<Vec2>, color| {
        Some(Sprite::fill(Rect::centered(at?, Vec2::splat(4.0 * pen)), color))
    };

    let mut sprites = Vec::new();
    for plane in &area.boundary.planes {
        let [first, last] = plane.heights;
        let (center, level) = (plane.center(), first.midpoint(last));
        let on_circle = |step: u8| {
            screen(
                center
                    + DVec2::from_angle(f64::from(step) * std::f64::consts::TAU / 40.0)
                        * plane.radius(),
                level,
            )
        };
        sprites.extend(
            (0..40).filter_map(|step| line(on_circle(step), on_circle(step + 1), 0.6, RADIUS)),
        );
        sprites.extend(line(screen(plane.ends[0], first), screen(plane.ends[1], last), 1.5, PLANE));
        sprites.extend(line(
            screen(center, level),
            screen(center + plane.direction() * 0.3, level),
            1.0,
            DIRECTION,
        ));
        sprites.extend(dot(screen(center, level), DIRECTION));
    }
    let zones = story
        .current_scene(content)
        .set
        .zones
        .iter()
        .filter(|zone| story.is_shown(content, story.scene(), &zone.prop));
    for zone in zones.map(|zone| &zone.shape) {
        let level = zone.triangles.iter().flatten().map(|corner| corner.y).fold(f32::MAX, f32::min);
        let corner = |at: DVec2| on_floor(Footing { at, level });
        sprites.extend(zone.rim.iter().filter_map(|&[a, b]| line(corner(a), corner(b), 1.0, ZONE)));
    }
    let place = |point: glam::Vec3| on_floor(Footing::of(point));
    sprites.extend(area.edge_points().into_iter().filter_map(|it| dot(place(it), EDGE_POINT)));
    let links = area.passages.iter().map(|link| link.ends.map(place));
    sprites.extend(links.filter_map(|[from, to]| line(from, to, 2.0, LINK)));
    for walk in stage.bodies.values().filter_map(|body| body.walk.as_ref()) {
        let path = walk.route.path.footings().collect();
        for (points, width, color) in
            [(&walk.route.corners, 1.0, RAW_PATH), (&path, 1.5, SMOOTH_PATH)]
        {
            sprites.extend(
                points
                    .windows(2)
                    .filter_map(|pair| line(on_floor(pair[0]), on_floor(pair[1]), width, color)),
            );
        }
    }
    sprites
}

/// Each leaf of the quad-tree that belongs to a shown hotspot, in its colour and with its edges
/// marked.
pub fn hotspots(
    content: &Content,
    story: &Story,
    overlay_cache: &mut HotspotOverlayCache,
    scroll: Vec2,
) -> Option<Sprite> {
    let shot = story.current_shot(content);
    let map = shot.hotspot_map.as_ref()?.get()?;
    let shown = story
        .current_scene(content)
        .hotspots
        .iter()
        .filter(|(name, _)| story.is_shown(content, story.scene(), name));
    let key = (
        story.scene().to_owned(),
        story.shot().to_owned(),
        shown.map(|(_, hotspot)| hotspot.color).collect::<Vec<_>>(),
    );
    if overlay_cache.0.as_ref().is_none_or(|(made_for, _)| *made_for != key) {
        let mut pixels = vec![[0; 4]; map.size.element_product() as usize];
        map.for_each_leaf(|corner, size, color| {
            let [_, red, green, blue] = color.to_be_bytes();
            for (x, y) in (0..size.y)
                .filter(|_| key.2.contains(&color))
                .flat_map(|y| (0..size.x).map(move |x| (x, y)))
            {
                pixels[((corner.y + y) * map.size.x + corner.x + x) as usize] =
                    [red, green, blue, if x == 0 || y == 0 { 200 } else { 110 }];
            }
        });
        overlay_cache.0 =
            Some((key, Arc::new(Image { size: map.size, rgba: pixels.into_flattened() })));
    }
    Some(Sprite::new(
        Picture::Made(Shared(overlay_cache.0.as_ref()?.1.clone())),
        Rect::at(-scroll, shot.camera.plate),
    ))
}
