//! Hotspot images as paint programs leave them.
//!
//! A soft brush blends neighbouring colours, and a blend may even be the colour of some third
//! hotspot. So a pixel is trusted only if it lies in a flat area, or has a declared colour and is
//! no step on the way from one colour to another. Every other pixel takes the value of the nearest
//! that is trusted.

use std::collections::BTreeMap;

use glam::{IVec2, UVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::picture::{self, Tags};
use crate::content::image::Image;
use crate::content::scene::TRANSPARENT;
use crate::geometry::quadtree::QuadTree;

const NOTHING: [u32; 3] = [0x000000, 0xffffff, TRANSPARENT];
/// How far a colour may drift, through a colour profile or lossy packing, and still be the same.
const DRIFT: f32 = 8.0;
/// A flat area this near to a known colour is the fading edge of a wide brush, and no colour of its
/// own.
const PLATEAU: f32 = 48.0;
const UNDECIDED: u32 = u32::MAX;
const AXES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::ONE, IVec2::new(1, -1)];

const MOST_MARKER_TRIES: usize = 200;

pub struct HotspotPainting {
    pub map: QuadTree,
    /// Each colour that is painted and not declared, with a pixel of it.
    pub strays: BTreeMap<u32, UVec2>,
}

/// What the rules know of a hotspot image.
#[derive(Serialize, Deserialize)]
pub struct PaintingSummary {
    pub size: UVec2,
    pub strays: BTreeMap<u32, UVec2>,
    /// For each declared colour that is painted, the pixel of it that is nearest to its centre of
    /// area.
    pub middles: BTreeMap<u32, Vec2>,
    /// For each of the same, a pixel that is well inside it.
    pub markers: BTreeMap<u32, Vec2>,
}

impl HotspotPainting {
    pub fn summary(self, declared: &[u32]) -> PaintingSummary {
        let mut leaves: BTreeMap<u32, Vec<(Vec2, f32)>> = BTreeMap::new();
        self.map.for_each_leaf(|corner, size, color| {
            if declared.contains(&color) {
                let leaf = ((corner + size / 2).as_vec2() + 0.5, size.element_product() as f32);
                leaves.entry(color).or_default().push(leaf);
            }
        });

        let (mut middles, mut markers) = (BTreeMap::new(), BTreeMap::new());
        for (color, mut leaves) in leaves {
            let area: f32 = leaves.iter().map(|leaf| leaf.1).sum();
            let middle = leaves.iter().map(|&(center, area)| center * area).sum::<Vec2>() / area;
            let centers = leaves.iter().map(|leaf| leaf.0);
            let nearest = centers.min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)));
            let is_inside = self.map.get(middle.as_uvec2()) == Some(color);
            middles.insert(color, if is_inside { middle } else { nearest.unwrap_or(middle) });

            leaves.sort_by(|a, b| b.1.total_cmp(&a.1));
            let largest = leaves.iter().take(MOST_MARKER_TRIES).map(|leaf| leaf.0);
            markers.insert(color, self.marker(color, middles[&color], largest));
        }
        PaintingSummary { size: self.map.size, strays: self.strays, middles, markers }
    }

    /// The middle of an arch or of an L is at its edge, or off it. This is the point nearest to the
    /// middle of those that are nearly as far from the edge as any.
    fn marker(&self, color: u32, middle: Vec2, others: impl Iterator<Item = Vec2>) -> Vec2 {
        let depth = |at: Vec2| {
            let holds = |reach: &i32| {
                let around = AXES.iter().flat_map(|axis| [*axis, -*axis]);
                let mut points = around.map(|way| at.as_ivec2() + way * *reach);
                points.all(|at| at.min_element() >= 0 && self.map.get(at.as_uvec2()) == Some(color))
            };
            let reaches = std::iter::successors(Some(1), |reach| Some(reach + 1 + reach / 4));
            reaches.take_while(holds).last().unwrap_or(0)
        };
        let tried: Vec<_> = [middle].into_iter().chain(others).map(|at| (at, depth(at))).collect();
        let deepest = tried.iter().map(|(_, depth)| *depth).max().unwrap_or(0);
        let deep = tried.iter().filter(|(_, depth)| 3 * depth >= 2 * deepest).map(|(at, _)| *at);
        deep.min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle))).unwrap_or(middle)
    }
}

fn values(image: &Image) -> Vec<u32> {
    let value = |pixel: &[u8; 4]| {
        if pixel[3] < 128 {
            TRANSPARENT
        } else {
            u32::from_be_bytes([0, pixel[0], pixel[1], pixel[2]])
        }
    };
    image.rgba.as_chunks().0.iter().map(value).collect()
}

fn rgb(value: u32) -> Vec3 {
    if value == TRANSPARENT {
        Vec3::splat(-1e3)
    } else {
        Vec3::from([16, 8, 0].map(|shift| (value >> shift & 0xff) as f32))
    }
}

fn tree(size: UVec2, values: &[u32]) -> QuadTree {
    QuadTree::new(size, |at| values[at.y as usize * size.x as usize + at.x as usize])
}

/// Pixel for pixel.
#[cfg(feature = "tools")]
pub fn exact(bytes: &[u8]) -> Result<QuadTree, String> {
    picture::decode_with(bytes, Tags::Orientation).map(|image| tree(image.size, &values(&image)))
}

pub fn read(bytes: &[u8], declared: &[u32]) -> Result<HotspotPainting, String> {
    let (size, painted) =
        picture::decode_with(bytes, Tags::Orientation).map(|image| (image.size, values(&image)))?;
    let canvas = Canvas { size: size.as_ivec2(), painted };
    let mut known = BTreeMap::new();
    let mut nearest = |value: u32| {
        let distances =
            declared.iter().chain(&NOTHING).map(|&color| (rgb(color).distance(rgb(value)), color));
        *known
            .entry(value)
            .or_insert_with(|| distances.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default())
    };
    let (mut decided, mut strays) = (Vec::with_capacity(canvas.painted.len()), BTreeMap::new());
    for (y, row) in (0..).zip(canvas.painted.chunks(size.x as usize)) {
        let mut x = 0;
        for run in row.chunk_by(|a, b| a == b) {
            let (value, places) = (run[0], (x..x + run.len() as i32).map(|x| IVec2::new(x, y)));
            let (distance, color) = nearest(value);
            x += run.len() as i32;
            if distance <= DRIFT && NOTHING.contains(&color) {
                decided.resize(decided.len() + run.len(), color);
                continue;
            }
            decided.extend(places.map(|at| match distance <= DRIFT {
                true if canvas.is_flat(at, 1) || !canvas.is_blend(at) => color,
                false if distance > PLATEAU && canvas.is_flat(at, 2) => {
                    strays.entry(value).or_insert((value, at.as_uvec2())).0
                }
                _ => UNDECIDED,
            }));
        }
    }
    canvas.spread(&mut decided);
    Ok(HotspotPainting { map: tree(size, &decided), strays: strays.into_values().collect() })
}

struct Canvas {
    size: IVec2,
    painted: Vec<u32>,
}

impl Canvas {
    fn index(&self, at: IVec2) -> usize {
        let at = at.clamp(IVec2::ZERO, self.size - 1);
        at.y as usize * self.size.x as usize + at.x as usize
    }

    fn get(&self, at: IVec2) -> u32 {
        self.painted[self.index(at)]
    }

    fn is_flat(&self, at: IVec2, reach: i32) -> bool {
        let (value, index, width) = (self.get(at), self.index(at), self.size.x as usize);
        if reach == 1 && at.cmpgt(IVec2::ZERO).all() && at.cmplt(self.size - 1).all() {
            return [index - width, index, index + width]
                .iter()
                .all(|&at| self.painted[at - 1..=at + 1] == [value; 3]);
        }
        AXES.iter().all(|axis| {
            (1..=reach).all(|step| {
                self.get(at + axis * step) == value && self.get(at - axis * step) == value
            })
        })
    }

    /// Whether it lies between two other colours, both on the canvas and in colour, in a band of a
    /// pixel or two.
    fn is_blend(&self, at: IVec2) -> bool {
        let here = rgb(self.get(at));
        let beyond = |way: IVec2| {
            (1..=3)
                .map(|step| self.get(at + way * step))
                .position(|value| value != self.get(at))
                .map(|gap| (gap, rgb(self.get(at + way * (gap as i32 + 1)))))
        };
        AXES.iter().filter_map(|&axis| beyond(axis).zip(beyond(-axis))).any(
            |((ahead, a), (behind, b))| {
                let share = (here - a).dot(b - a) / a.distance_squared(b);
                ahead + behind < 2
                    && share > 0.0
                    && share < 1.0
                    && a.lerp(b, share).distance(here) <= DRIFT.max(0.2 * a.distance(b))
            },
        )
    }

    /// Fills the undecided pixels ring by ring. Between two equally near, the more alike in colour
    /// wins.
    fn spread(&self, decided: &mut [u32]) {
        let place = |index: usize| {
            IVec2::new((index % self.size.x as usize) as i32, (index / self.size.x as usize) as i32)
        };
        let around = |index: usize| {
            [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y]
                .map(|way| self.index(place(index) + way))
        };
        let mut ring: Vec<usize> =
            (0..decided.len()).filter(|&index| decided[index] == UNDECIDED).collect();
        while !ring.is_empty() {
            let choose = |&index: &usize| {
                let unlikeness =
                    |value: &u32| rgb(*value).distance_squared(rgb(self.painted[index])) as u32;
                Some((
                    index,
                    around(index)
                        .map(|near| decided[near])
                        .into_iter()
                        .filter(|&value| value != UNDECIDED)
                        .min_by_key(unlikeness)?,
                ))
            };
            let filled: Vec<_> = ring.iter().filter_map(choose).collect();
            for &(index, value) in filled.iter() {
                decided[index] = value;
            }
            ring = filled
                .iter()
                .flat_map(|&(index, _)| around(index))
                .filter(|&index| decided[index] == UNDECIDED)
                .collect();
            ring.sort_unstable();
            ring.dedup();
        }
        for value in decided.iter_mut().filter(|value| **value == UNDECIDED) {
            *value = TRANSPARENT;
        }
    }
}
