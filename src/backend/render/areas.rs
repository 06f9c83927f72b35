//! The rectangles of a picture that need drawing.

use glam::Vec3;

use crate::geometry::camera::Camera;
use crate::geometry::rect::Rect;

/// The whole pixels of the plate that a shape with these corners can touch.
pub fn screen_bounds(
    camera: &Camera,
    points: impl Iterator<Item = Vec3>,
    margin: f32,
) -> Option<Rect> {
    let (plate, mut reaches_behind) = (Rect::sized(camera.plate), false);
    let pixels = points
        .map(|point| camera.project(point))
        .inspect(|pixel| reaches_behind |= pixel.is_none());
    let around = Rect::around(pixels.flatten())?;
    if reaches_behind { Some(plate) } else { around.grown(margin).intersection(plate) }
}

/// Merges rectangles until none overlap. Each result has the indices of those that it holds.
pub fn clusters(places: &[Rect]) -> Vec<(Rect, Vec<usize>)> {
    let mut clusters: Vec<(Rect, Vec<usize>)> = Vec::new();
    for (index, &place) in places.iter().enumerate() {
        let (mut area, mut members) = (place, vec![index]);
        while let Some(found) =
            clusters.iter().position(|(other, _)| other.intersection(area).is_some())
        {
            let (other, others) = clusters.swap_remove(found);
            area = area.union(other);
            members.extend(others);
        }
        clusters.push((area, members));
    }
    clusters
}

/// Rectangles that cover just what these do, and each pixel once. The last is left whole, and stays
/// last.
pub fn disjoint(places: &[Rect]) -> Vec<Rect> {
    let mut pieces: Vec<Rect> = Vec::new();
    for &place in places {
        let outside = |piece: Rect| {
            let Some(Rect { min, max }) = piece.intersection(place) else { return vec![piece] };
            let around = [
                Rect { max: piece.max.with_y(min.y), ..piece },
                Rect { min: piece.min.with_y(max.y), ..piece },
                Rect { min: piece.min.with_y(min.y), max: max.with_x(min.x) },
                Rect { min: min.with_x(max.x), max: piece.max.with_y(max.y) },
            ];
            around.into_iter().filter(|part| part.size().min_element() > 0.0).collect()
        };
        pieces = pieces.into_iter().flat_map(outside).chain([place]).collect();
    }
    pieces
}
