//! Finds the parts of the screen that a frame has to draw again.

use super::areas::clusters;
use super::sheets::TextureCache;
use crate::frame::{Drawing, Frame, FrameLayer, Particle, Sprite};
use crate::geometry::rect::Rect;

#[derive(Default)]
pub struct Damage {
    /// Where anything has changed, and where something under the actors has.
    pub canvas: Vec<Rect>,
    pub ground: Vec<Rect>,
}

impl Damage {
    pub fn of_ground(area: Rect) -> Self {
        Self { canvas: vec![area], ground: vec![area] }
    }

    /// It leaves out where the actors are, which is known only once they are drawn. None if nothing
    /// of the first frame can be kept.
    pub fn between(before: &Frame, after: &Frame, sheets: &TextureCache) -> Option<Self> {
        let (screen, mut damage) = (after.size.as_vec2(), Self::default());
        let video = |sprite: &Sprite| sheets.video(sprite);
        for (layer, drawing) in after.changes_since(before) {
            match drawing {
                Drawing::Sprite(sprite) => {
                    let place = video(sprite).map_or(sprite.bounds(), |(_, place, _)| place);
                    damage.canvas.push(place);
                    damage.ground.extend((layer <= FrameLayer::Actors).then_some(place));
                }
                Drawing::Particles(all) => {
                    damage.canvas.extend(all.iter().map(Particle::bounds).reduce(Rect::union))
                }
                Drawing::Lamps(_) => damage.add_under(after.relit_since(before)),
                Drawing::Notebook(leaves) => {
                    let is_in =
                        |frame: &Frame, (index, leaf)| frame.leaves().get(index) == Some(leaf);
                    let changed = leaves
                        .iter()
                        .enumerate()
                        .filter(|&it| !is_in(before, it) || !is_in(after, it));
                    damage.canvas.extend(changed.filter_map(|(_, leaf)| leaf.bounds(screen)));
                }
                Drawing::Outgoing(..) => damage.canvas.push(Rect::sized(screen)),
                Drawing::Actors(_) if !after.shows_geometry() => {}
                Drawing::Shot(..) | Drawing::Geometry | Drawing::Actors(_) => return None,
            }
        }
        let new_place =
            |sprite| video(sprite).and_then(|(_, place, is_new)| is_new.then_some(place));
        damage.add_under(after.sprites(..=FrameLayer::Actors).filter_map(new_place));
        damage.canvas.extend(after.sprites(FrameLayer::Overlays..).filter_map(new_place));
        Some(damage)
    }

    pub fn add_under(&mut self, areas: impl IntoIterator<Item = Rect>) {
        for area in areas {
            self.canvas.push(area);
            self.ground.push(area);
        }
    }

    /// With all that filters reach, kept to the screen, and with no overlaps. The scales are the
    /// pixels that the canvas and the ground have to each of the screen's.
    pub fn merged(mut self, [canvas, ground]: [f32; 2], screen: Rect) -> Self {
        let merged = |areas: Vec<Rect>, scale: f32| {
            // A filter reaches one pixel further, and so may the rounding to those.
            let margin = if scale == 1.0 { 1.0 } else { 2.0 / scale };
            let grown = areas.into_iter().filter_map(|it| it.grown(margin).intersection(screen));
            Vec::from_iter(clusters(&Vec::from_iter(grown)).into_iter().map(|(area, _)| area))
        };
        self.ground = merged(self.ground, ground);
        if ground != canvas {
            self.canvas.extend(self.ground.iter().map(|area| area.grown(ground.recip())));
        }
        Self { canvas: merged(self.canvas, canvas), ground: self.ground }
    }
}
