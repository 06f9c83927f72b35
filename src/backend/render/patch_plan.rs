//! Which actors share a patch.
//!
//! Anti-aliasing a whole screen for the few thousand pixels of an actor is what a software
//! rasteriser cannot afford. So actors who overlap on screen share a patch just large enough for
//! them. One who is out of focus has a patch of their own, and so has each image in a mirror.

use glam::{Mat4, Vec2};

use super::areas::{clusters, screen_bounds};
use super::backdrop::Backdrop;
use super::figure::Figure;
use super::sprites::Softening;
use crate::frame::{Framing, Glow, Quality};
use crate::geometry::rect::Rect;

/// Pixels. A blur of a smaller radius is not worth a pass.
const LEAST_BLUR: f32 = 0.75;
/// A renderer's pixel filter is wider than a pixel, by about a blur of this radius. It is
/// matched on plates of up to so many rows; on finer ones it is hard to see.
const PIXEL_FILTER: f32 = 0.4;
const FILTERED_ROWS: [f32; 3] = [0.0, 720.0, 720.0];

/// How the plate lies on the canvas.
#[derive(Clone, Copy)]
pub struct CanvasGrid {
    pub framing: Framing,
    pub screen: Vec2,
    /// The canvas's pixels to each of the screen's.
    pub scale: Vec2,
}

/// What goes into a patch.
#[derive(Clone)]
pub struct PatchPlan {
    /// The farthest first.
    pub members: Vec<Member>,
    /// The part of the plate that they cover.
    pub area: Rect,
    /// Metres from the camera.
    pub depth: f32,
    /// The number of the mirror that they are seen in, and its `reflection`.
    pub mirror: Option<(usize, Mat4)>,
    pub softening: Option<Softening>,
}

/// A figure in a patch.
#[derive(Clone)]
pub struct Member {
    /// Among the figures of the frame that it was planned for.
    pub number: usize,
    pub area: Rect,
    /// Its serial and the carried lights that reach it. With the same, it looks the same.
    pub look: (u64, Vec<Glow>),
}

/// In the order in which they are laid on the picture.
pub fn plan(
    backdrop: &Backdrop,
    figures: &[Figure],
    glows: &[Glow],
    grid: CanvasGrid,
) -> Vec<PatchPlan> {
    let (view, camera) = (&backdrop.view, &backdrop.view.camera);
    let seen = Rect::at(grid.framing.scroll, grid.screen / grid.framing.zoom).grown(2.0);
    let depth = |member: usize| camera.depth_of(figures[member].posed.center);
    let blur_at = |depth: f32| {
        let focus = view.look.focus.filter(|_| view.quality > Quality::Low);
        focus.map_or(0.0, |focus| focus.blur_at(depth).min(0.1) * camera.plate.y / 2.0)
    };

    let placed = |number: usize, area| {
        let figure = &figures[number];
        Member { number, area, look: (figure.serial, figure.near(glows).copied().collect()) }
    };

    let (mut plans, mut sharp) = (Vec::new(), Vec::new());
    for (member, figure) in figures.iter().enumerate() {
        let blur = Some(blur_at(depth(member))).filter(|blur| *blur >= LEAST_BLUR);
        let blurred = |blur| screen_bounds(camera, figure.posed.points(), 1.0 + blur);
        let area = blur.map_or(figure.area, blurred);
        match (area.and_then(|area| area.intersection(seen)), blur) {
            (None, _) => {}
            (Some(area), None) => sharp.push(placed(member, area)),
            (Some(area), Some(blur)) => {
                let softening = Some(Softening { blur, opacity: 1.0, mask: None });
                plans.push(PatchPlan {
                    members: vec![placed(member, area)],
                    area,
                    depth: depth(member),
                    mirror: None,
                    softening,
                });
            }
        }
    }
    let is_filtered = view.look.bake.is_some()
        && grid.scale == Vec2::ONE
        && camera.plate.y <= view.quality.pick(FILTERED_ROWS);
    for (area, indices) in clusters(&sharp.iter().map(|member| member.area).collect::<Vec<_>>()) {
        let mut members: Vec<_> = indices.into_iter().map(|index| sharp[index].clone()).collect();
        members.sort_by(|a, b| depth(b.number).total_cmp(&depth(a.number)));
        plans.push(PatchPlan {
            depth: depth(members[0].number),
            members,
            area,
            mirror: None,
            softening: is_filtered.then_some(Softening {
                blur: PIXEL_FILTER,
                opacity: 1.0,
                mask: None,
            }),
        });
    }

    for (number, mirror) in backdrop.mirrors.iter().enumerate() {
        let reflection = mirror.reflection();
        for (member, Figure { posed, .. }) in figures.iter().enumerate() {
            let (image, height) = (
                reflection.transform_point3(posed.center),
                mirror.plane.dot(posed.center.extend(1.0)),
            );
            let depth = camera.depth_of(image);
            let blur = blur_at(depth)
                + mirror.look.roughness.powi(2) * height / camera.pixel_size(depth).abs().max(1e-6);
            let blur = blur.min(camera.plate.y / 20.0);
            let area = screen_bounds(
                camera,
                posed.points().map(|point| reflection.transform_point3(point)),
                1.0 + blur,
            );
            if let Some(area) = area
                .and_then(|area| area.intersection(mirror.area)?.intersection(seen))
                .filter(|_| height > 0.0)
            {
                let softening = Some(Softening {
                    blur,
                    opacity: mirror.opacity(image, camera.eye()),
                    mask: None,
                });
                plans.push(PatchPlan {
                    members: vec![placed(member, area)],
                    area,
                    depth,
                    mirror: Some((number, reflection)),
                    softening,
                });
            }
        }
    }
    plans.sort_by(|a, b| {
        b.mirror.is_some().cmp(&a.mirror.is_some()).then(b.depth.total_cmp(&a.depth))
    });
    plans
}
