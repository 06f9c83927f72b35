//! A frame as a display list. Whatever is drawn is an item of it, so the comparison that finds what
//! to draw again cannot miss anything.

use std::collections::BTreeMap;
use std::ops::RangeBounds;
use std::sync::Arc;

use glam::UVec2;

use super::{ActorsView, Framing, Leaf, Particle, Picture, Shared, ShotView, Sprite};
use crate::geometry::rect::Rect;

/// From back to front.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FrameLayer {
    Shot,
    Underlays,
    Geometry,
    Actors,
    Overlays,
    /// What lies on the whole scene: a tint, and the picture that it fades in from.
    Grade,
    Notebook,
    Interface,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Drawing {
    /// A frame with none is black, as behind a film.
    Shot(Box<ShotView>, Framing),
    /// Makes the shot's hidden geometry and the shadow volumes visible.
    Geometry,
    /// The level of each of the shot's lamps. With none, all are at 1.
    Lamps(Vec<f32>),
    Actors(ActorsView),
    /// Those of one emitter. Each is drawn before or after the actors, as its depth says.
    Particles(Vec<Particle>),
    /// An earlier picture, and how much of it is left.
    Outgoing(Shared<Frame>, f32),
    Sprite(Sprite),
    /// Its leaves, from back to front.
    Notebook(Vec<Leaf>),
}

/// Stays the same for an item that stays where it is, whatever comes and goes around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct ItemKey {
    layer: FrameLayer,
    /// The bits of a sprite's corners.
    place: [[u32; 2]; 4],
    /// How many items of the layer have that place before it.
    repeat: u32,
}

#[derive(Clone, Debug, PartialEq)]
struct FrameItem {
    key: ItemKey,
    drawing: Drawing,
}

/// One picture of the game.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub size: UVec2,
    /// The pixels that it is drawn with, to each of its own along a side. At least 1.
    pub density: f32,
    items: Vec<FrameItem>,
    /// The keys that have been given out, each with how often.
    repeats: BTreeMap<ItemKey, u32>,
}

impl Frame {
    pub fn new(size: UVec2) -> Self {
        Self { size, density: 1.0, items: Vec::new(), repeats: BTreeMap::new() }
    }

    /// A frame with no shot, such as a film's.
    pub fn of_sprite(size: UVec2, sprite: Sprite) -> Self {
        let mut frame = Self::new(size);
        frame.add(FrameLayer::Underlays, Drawing::Sprite(sprite));
        frame
    }

    /// A frame that shows the whole of a shot, with some actors.
    #[cfg(feature = "tools")]
    pub fn of_actors(size: UVec2, view: ShotView, actors: ActorsView) -> Self {
        let mut frame = Self::new(size);
        frame.add(FrameLayer::Shot, Drawing::Shot(Box::new(view), Framing::default()));
        frame.add(FrameLayer::Actors, Drawing::Actors(actors));
        frame
    }

    /// Puts something in front of all else in its layer.
    pub fn add(&mut self, layer: FrameLayer, drawing: Drawing) {
        let mut key = ItemKey { layer, place: Default::default(), repeat: 0 };
        if let Drawing::Sprite(sprite) = &drawing {
            key.place = sprite.corners.map(|corner| corner.to_array().map(f32::to_bits));
        }
        let repeats = self.repeats.entry(key).or_default();
        key.repeat = std::mem::replace(repeats, *repeats + 1);
        let index = self.items.partition_point(|item| item.key.layer <= layer);
        self.items.insert(index, FrameItem { key, drawing });
    }

    pub fn add_sprites(&mut self, layer: FrameLayer, sprites: impl IntoIterator<Item = Sprite>) {
        for sprite in sprites {
            self.add(layer, Drawing::Sprite(sprite));
        }
    }

    /// Changes the drawings of some layers.
    pub fn edit(
        &mut self,
        layers: impl RangeBounds<FrameLayer>,
        mut change: impl FnMut(&mut Drawing),
    ) {
        self.repeats.clear();
        for FrameItem { key, mut drawing } in std::mem::take(&mut self.items) {
            if layers.contains(&key.layer) {
                change(&mut drawing);
            }
            self.add(key.layer, drawing);
        }
    }

    /// Takes the scene from another frame, if in both it lies equally dim behind the notebook. Says
    /// whether it did.
    pub fn keep_scene_behind_notebook(&mut self, other: &Self) -> bool {
        let veils = [&*self, other].map(|it| {
            (!it.leaves().is_empty())
                .then(|| Vec::from_iter(it.sprites(FrameLayer::Grade..FrameLayer::Notebook)))
        });
        let is_kept = veils[0].is_some() && veils[0] == veils[1] && self.shot() == other.shot();
        if is_kept {
            let end =
                |it: &Self| it.items.partition_point(|item| item.key.layer < FrameLayer::Grade);
            self.items.splice(..end(self), other.items[..end(other)].iter().cloned());
        }
        is_kept
    }

    /// From back to front.
    pub fn drawings(&self) -> impl Iterator<Item = &Drawing> {
        self.items.iter().map(|item| &item.drawing)
    }

    pub fn shot(&self) -> Option<(&ShotView, Framing)> {
        self.drawings().find_map(|drawing| match drawing {
            Drawing::Shot(view, framing) => Some((&**view, *framing)),
            _ => None,
        })
    }

    pub fn actors(&self) -> Option<&ActorsView> {
        self.drawings().find_map(|drawing| match drawing {
            Drawing::Actors(actors) => Some(actors),
            _ => None,
        })
    }

    pub fn lamp_levels(&self) -> &[f32] {
        let levels = self.drawings().find_map(|drawing| match drawing {
            Drawing::Lamps(levels) => Some(&levels[..]),
            _ => None,
        });
        levels.unwrap_or_default()
    }

    pub fn particles(&self) -> impl Iterator<Item = &Particle> {
        self.drawings().flat_map(|drawing| match drawing {
            Drawing::Particles(particles) => &particles[..],
            _ => &[],
        })
    }

    pub fn leaves(&self) -> &[Leaf] {
        let leaves = self.drawings().find_map(|drawing| match drawing {
            Drawing::Notebook(leaves) => Some(&leaves[..]),
            _ => None,
        });
        leaves.unwrap_or_default()
    }

    pub fn outgoing(&self) -> Option<&Shared<Frame>> {
        self.drawings().find_map(|drawing| match drawing {
            Drawing::Outgoing(frame, _) => Some(frame),
            _ => None,
        })
    }

    pub fn shows_geometry(&self) -> bool {
        self.drawings().any(|drawing| *drawing == Drawing::Geometry)
    }

    /// Those of some layers.
    pub fn sprites(&self, layers: impl RangeBounds<FrameLayer>) -> impl Iterator<Item = &Sprite> {
        self.items.iter().filter_map(move |item| match &item.drawing {
            Drawing::Sprite(sprite) if layers.contains(&item.key.layer) => Some(sprite),
            _ => None,
        })
    }

    /// Every picture file that drawing it reads.
    pub fn files(&self) -> Vec<&Arc<str>> {
        let mut files = Vec::new();
        for drawing in self.drawings() {
            match drawing {
                Drawing::Shot(view, _) => files.extend(view.files()),
                Drawing::Outgoing(frame, _) => files.extend(frame.files()),
                Drawing::Sprite(sprite) => files.extend(sprite.file()),
                Drawing::Notebook(leaves) => {
                    let pages = leaves.iter().flat_map(|leaf| &leaf.sides).flatten();
                    let sprites = pages.flat_map(|page| &page.art.layers).flatten().flatten();
                    files.extend(sprites.filter_map(Sprite::file));
                }
                Drawing::Geometry
                | Drawing::Lamps(_)
                | Drawing::Actors(_)
                | Drawing::Particles(_) => {}
            }
        }
        files
    }

    /// The parts of the screen that the lamps light whose levels differ in another frame of the same
    /// shot.
    pub fn relit_since(&self, before: &Self) -> Vec<Rect> {
        let Some((view, framing)) = self.shot() else { return Vec::new() };
        let has_changed =
            |lamp: usize| self.lamp_levels().get(lamp) != before.lamp_levels().get(lamp);
        let lamps = view.lamps.iter().enumerate().filter(|(lamp, _)| has_changed(*lamp));
        let is_relit = |sprite: &&Sprite| match sprite.picture {
            Picture::Relit(layer, _) => {
                view.relit[layer].lamps.iter().any(|(lamp, _)| has_changed(*lamp))
            }
            _ => false,
        };
        let layers = self.sprites(..).filter(is_relit).map(Sprite::bounds);
        lamps.map(|(_, (_, place))| framing.rect(place.grown(2.0))).chain(layers).collect()
    }

    /// All that has come, gone, changed or moved in the order since another frame, as it was and as
    /// it is. Outside what these cover, the two pictures are the same.
    pub fn changes_since<'a>(&'a self, before: &'a Self) -> Vec<(FrameLayer, &'a Drawing)> {
        if self.items == before.items {
            return Vec::new();
        }
        let mut old: BTreeMap<_, _> = before
            .items
            .iter()
            .enumerate()
            .map(|(index, item)| (item.key, (index, &item.drawing)))
            .collect();
        let (mut changes, mut furthest) = (Vec::new(), 0);
        for FrameItem { key, drawing } in &self.items {
            match old.remove(key) {
                Some((index, was)) if was == drawing && index >= furthest => furthest = index,
                was => {
                    let both = was.map(|(_, was)| was).into_iter().chain([drawing]);
                    changes.extend(both.map(|drawing| (key.layer, drawing)));
                }
            }
        }
        changes.extend(old.into_iter().map(|(key, (_, was))| (key.layer, was)));
        changes
    }
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, Vec4};
    use proptest::prelude::*;

    use super::*;

    /// Each stripe is a start, a width and a colour.
    fn frame(stripes: &[(u8, u8, u8)]) -> Frame {
        let mut frame = Frame::new(UVec2::new(12, 1));
        for &(x, width, color) in stripes {
            let place = Rect::at(Vec2::new(x.into(), 0.0), Vec2::new(width.into(), 1.0));
            frame.add_sprites(
                FrameLayer::Interface,
                [Sprite::fill(place, Vec4::splat(color.into()))],
            );
        }
        frame
    }

    fn tints_at<'a>(drawings: impl IntoIterator<Item = &'a Drawing>, x: u8) -> Vec<Vec4> {
        let tint = |drawing: &Drawing| match drawing {
            Drawing::Sprite(sprite)
                if sprite.bounds().contains(Vec2::new(f32::from(x) + 0.5, 0.5)) =>
            {
                Some(sprite.tint)
            }
            _ => None,
        };
        drawings.into_iter().filter_map(tint).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_pixel_that_no_change_covers_is_the_same(
            (before, after) in prop::collection::vec((0..8u8, 1..4u8, 0..2u8), 0..7)
                .prop_flat_map(|all| {
                    let some = prop::sample::subsequence(all.clone(), 0..=all.len());
                    (Just(all), some.prop_shuffle())
                }),
        ) {
            let (before, after) = (frame(&before), frame(&after));
            for x in 0..12 {
                let changes = after.changes_since(&before).into_iter().map(|(_, drawing)| drawing);
                if tints_at(changes, x).is_empty() {
                    prop_assert_eq!(tints_at(before.drawings(), x), tints_at(after.drawings(), x));
                }
            }
        }
    }

    #[test]
    fn a_scene_is_kept_behind_the_notebook_only_while_its_veil_is_steady() {
        let with = |scene: f32, veil: f32, leaves: usize| {
            let fill = |alpha| [Sprite::fill(Rect::sized(Vec2::ONE), Vec4::W * alpha)];
            let (mut frame, leaf) = (frame(&[]), Leaf { corners: Vec::new(), sides: [None, None] });
            frame.add_sprites(FrameLayer::Overlays, fill(scene));
            frame.add_sprites(FrameLayer::Grade, fill(veil));
            frame.add(FrameLayer::Notebook, Drawing::Notebook(vec![leaf; leaves]));
            frame
        };
        for (veil, leaves, scene) in [(0.9, 2, 0.1), (0.8, 2, 0.2), (0.9, 0, 0.2)] {
            let mut next = with(0.2, veil, leaves);
            assert_eq!(next.keep_scene_behind_notebook(&with(0.1, 0.9, 1)), scene == 0.1);
            assert_eq!(next, with(scene, veil, leaves));
        }
    }

    #[test]
    fn a_new_item_disturbs_no_other() {
        let (before, after) =
            (frame(&[(0, 2, 1), (6, 2, 1)]), frame(&[(3, 1, 0), (0, 2, 1), (6, 2, 1)]));
        let new = after.drawings().next().unwrap();
        assert_eq!(after.changes_since(&before), [(FrameLayer::Interface, new)]);
    }
}
