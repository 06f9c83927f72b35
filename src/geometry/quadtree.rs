//! A painted image as a quad-tree: a square of one colour is a single leaf, however large.

use std::collections::BTreeMap;

use glam::UVec2;

/// Marks a node as a leaf; the other bits are then its colour. Without it a node is a branch's
/// index.
const LEAF: u32 = 1 << 31;
const SCANNED_LEVEL: u32 = 4;

/// Equal branches are stored once, so a straight or evenly sloping edge costs almost nothing.
#[derive(Debug)]
pub struct QuadTree {
    pub size: UVec2,
    levels: u32,
    root: u32,
    branches: Box<[[u32; 4]]>,
}

impl QuadTree {
    /// `color` gives each pixel's value, which must be under 2^31.
    pub fn new(size: UVec2, color: impl Fn(UVec2) -> u32) -> Self {
        let levels = size.max_element().next_power_of_two().trailing_zeros();
        let mut builder = Builder { size, color, branches: Vec::new(), known: BTreeMap::new() };
        let root = builder.node(UVec2::ZERO, levels);
        Self { size, levels, root, branches: builder.branches.into() }
    }

    pub fn get(&self, pixel: UVec2) -> Option<u32> {
        if pixel.cmpge(self.size).any() {
            return None;
        }
        let (mut node, mut level) = (self.root, self.levels);
        while node & LEAF == 0 {
            level -= 1;
            node = self.branches[node as usize]
                [((pixel.x >> level & 1) + 2 * (pixel.y >> level & 1)) as usize];
        }
        Some(node & !LEAF)
    }

    #[cfg(feature = "tools")]
    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.branches)
    }

    /// Calls `visit` with the corner, size and colour of every leaf, cut to the image.
    pub fn for_each_leaf(&self, mut visit: impl FnMut(UVec2, UVec2, u32)) {
        let mut waiting = vec![(self.root, UVec2::ZERO, self.levels)];
        while let Some((node, corner, level)) = waiting.pop() {
            if corner.cmpge(self.size).any() {
                continue;
            }
            if node & LEAF != 0 {
                visit(corner, (self.size - corner).min(UVec2::splat(1 << level)), node & !LEAF);
            } else {
                let children = self.branches[node as usize];
                waiting.extend(
                    (0..4).map(|i| (children[i], child_corner(corner, level, i), level - 1)),
                );
            }
        }
    }
}

fn child_corner(corner: UVec2, level: u32, child: usize) -> UVec2 {
    corner + UVec2::new(child as u32 & 1, child as u32 >> 1) * (1 << (level - 1))
}

struct Builder<F> {
    size: UVec2,
    color: F,
    branches: Vec<[u32; 4]>,
    known: BTreeMap<[u32; 4], u32>,
}

impl<F: Fn(UVec2) -> u32> Builder<F> {
    fn node(&mut self, corner: UVec2, level: u32) -> u32 {
        if level == 0 {
            return LEAF | (self.color)(corner);
        }
        // Most of a painting is flat, and a plain scan finds that far sooner.
        if level == SCANNED_LEVEL {
            let (first, end) = ((self.color)(corner), (corner + (1 << level)).min(self.size));
            if (corner.y..end.y)
                .all(|y| (corner.x..end.x).all(|x| (self.color)(UVec2::new(x, y)) == first))
            {
                return LEAF | first;
            }
        }
        let mut children = [self.node(corner, level - 1); 4];
        for (index, child) in children.iter_mut().enumerate().skip(1) {
            // A child off the image is never read, so it stays a copy of the first and can merge
            // with it.
            let corner = child_corner(corner, level, index);
            if corner.cmplt(self.size).all() {
                *child = self.node(corner, level - 1);
            }
        }
        if children[0] & LEAF != 0 && children == [children[0]; 4] {
            return children[0];
        }
        *self.known.entry(children).or_insert_with(|| {
            self.branches.push(children);
            self.branches.len() as u32 - 1
        })
    }
}
