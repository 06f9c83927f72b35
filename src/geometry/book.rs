//! The shape of a book that opens and turns its pages. It lies in the XY plane with its spine on
//! the Y axis, and a page is 1 wide.

use std::f32::consts::PI;

use glam::{Vec2, Vec3};

use super::camera::{Camera, Lens, looking_at};

const PAGE: Vec2 = Vec2::new(1.0, 4.0 / 3.0);
const BOARD: Vec2 = Vec2::new(1.05, 1.42);
const COLUMNS: usize = 32;
const ROWS: usize = 8;
/// Those of a board that the pages hide when it lies open.
const COVERED_COLUMNS: usize = 27;
/// The share of opening that is spent on coming up into view.
const RISING: f32 = 0.35;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LeafKind {
    RightBoard,
    LeftBoard,
    RightPage,
    LeftPage,
    /// On its way from the right to the left.
    Turning,
}

/// A corner of a triangle: where it is in clip space, then its place on the leaf (from the spine
/// and from the top) and its brightness.
pub type LeafVertex = [glam::Vec4; 2];

fn smooth(t: f32) -> f32 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Each leaf's triangles, back to front. Seen from its right-hand side a leaf is wound
/// anticlockwise.
pub fn leaves(opening: f32, turn: Option<f32>, screen: Vec2) -> Vec<(LeafKind, Vec<LeafVertex>)> {
    let open = smooth((opening - RISING) / (1.0 - RISING));
    let offset = Vec3::new(
        (open - 1.0) * BOARD.x / 2.0,
        0.05 - 2.2 * libm::powf(1.0 - (opening / RISING).min(1.0), 2.0),
        0.0,
    );
    let distance = (4.0 * screen.y / screen.x).max(2.95) / 2.95;
    let camera = Camera::new(
        looking_at(Vec3::new(0.0, -0.8, 3.8) * distance, Vec3::ZERO),
        Lens::Perspective { vertical_fov: 0.42, near: 0.1 },
        screen,
    );
    let order = if open < 0.5 {
        [LeafKind::RightBoard, LeafKind::RightPage, LeafKind::LeftPage, LeafKind::LeftBoard]
    } else {
        [LeafKind::RightBoard, LeafKind::LeftBoard, LeafKind::RightPage, LeafKind::LeftPage]
    };
    let leaves = order.into_iter().chain(turn.map(|_| LeafKind::Turning));
    let turn = turn.unwrap_or(0.0);

    let triangles = |leaf: LeafKind| {
        let is_board = matches!(leaf, LeafKind::LeftBoard | LeafKind::RightBoard);
        let size = if is_board { BOARD } else { PAGE };
        let row = |row: usize| {
            let (v, mut point) = (row as f32 / ROWS as f32, Vec2::ZERO);
            let corner = move |column: usize| {
                let u = column as f32 / COLUMNS as f32;
                // Paper arches up out of the spine. A turning page is led by its lower outer
                // corner.
                let arch = if is_board { 0.0 } else { open * (0.75 * libm::expf(-8.0 * u) - 0.07) };
                let swing = match leaf {
                    LeafKind::RightBoard | LeafKind::RightPage => 0.0,
                    LeafKind::LeftBoard | LeafKind::LeftPage => open,
                    LeafKind::Turning => smooth(turn * 1.55 - 0.43 * (1.0 - u) - 0.12 * (1.0 - v)),
                };
                let angle = arch + (PI - 2.0 * arch) * swing;
                let place = Vec3::new(point.x, (0.5 - v) * size.y, point.y) + offset;
                point += Vec2::from_angle(angle) * size.x / COLUMNS as f32;
                let shadow = if leaf == LeafKind::Turning {
                    0.0
                } else {
                    0.4 * libm::sinf(turn * PI) * libm::expf(-2.5 * u)
                };
                let gutter = if is_board { 0.0 } else { 0.22 * libm::expf(-22.0 * u) };
                [
                    camera.clip_from_world * place.extend(1.0),
                    glam::Vec4::new(
                        u,
                        v,
                        (0.68 + 0.32 * libm::cosf(angle).abs()) * (1.0 - shadow - gutter),
                        0.0,
                    ),
                ]
            };
            (0..=COLUMNS).map(corner).collect::<Vec<_>>()
        };
        let grid: Vec<_> = (0..=ROWS).map(row).collect();
        // From the spine outwards a leaf only rises, so in this order it also covers itself
        // rightly.
        let cells = (0..COLUMNS).flat_map(|column| (0..ROWS).map(move |row| (row, column)));
        let is_under_a_page = |&(row, column): &(usize, usize)| {
            is_board && open == 1.0 && (1..ROWS - 1).contains(&row) && column < COVERED_COLUMNS
        };
        cells
            .filter(|cell| !is_under_a_page(cell))
            .flat_map(|(r, c)| {
                [(r, c), (r + 1, c), (r + 1, c + 1), (r, c), (r + 1, c + 1), (r, c + 1)]
            })
            .map(|(r, c)| grid[r][c])
            .collect()
    };
    leaves.map(|leaf| (leaf, triangles(leaf))).collect()
}
