//! Changes a pose that has been worked out, in the world's space: moves a part, or bends a limb so
//! that it ends at a point.

use glam::{Mat4, Quat, Vec3};

use super::rig::Limb;
use super::skeleton::Skeleton;

pub struct Pose<'a> {
    pub skeleton: &'a Skeleton,
    /// One for each node.
    pub matrices: Vec<Mat4>,
}

impl Pose<'_> {
    pub fn at(&self, node: usize) -> Vec3 {
        self.matrices[node].w_axis.truncate()
    }

    /// Applies a change to a node and all that hangs from it, or with none to everything.
    pub fn change(&mut self, root: Option<usize>, change: Mat4) {
        let mut is_moved = vec![root.is_none(); self.matrices.len()];
        for (place, node) in self.skeleton.nodes.iter().enumerate() {
            is_moved[place] |=
                root == Some(place) || node.parent.is_some_and(|parent| is_moved[parent]);
            if is_moved[place] && change.is_finite() {
                self.matrices[place] = change * self.matrices[place];
            }
        }
    }

    /// About its own joint.
    pub fn turn(&mut self, node: usize, turn: Quat) {
        let joint = self.at(node);
        self.change(Some(node), Mat4::from_rotation_translation(turn, joint - turn * joint));
    }

    /// How far `tip` could be from a limb's root. It is a point that moves with the lower bone.
    pub fn span(&self, [root, middle, _]: Limb, tip: Vec3) -> f32 {
        self.at(root).distance(self.at(middle)) + self.at(middle).distance(tip)
    }

    /// Brings `tip` as near to `goal` as it can come, and gives where that is. The middle joint
    /// keeps to its side, and a straight limb bends towards `side`.
    pub fn bend(&mut self, [root, middle, _]: Limb, tip: Vec3, goal: Vec3, side: Vec3) -> Vec3 {
        let (start, joint) = (self.at(root), self.at(middle));
        let (upper, lower) = (start.distance(joint), joint.distance(tip));
        let (Some(before), Some(way)) =
            ((tip - start).try_normalize(), (goal - start).try_normalize())
        else {
            return tip;
        };
        let distance =
            start.distance(goal).max((upper - lower).abs() * 1.001).min((upper + lower) * 0.9999);
        let bulge = (joint - start + side * 0.05 * upper).reject_from_normalized(before);
        let outwards = (Quat::from_rotation_arc(before, way) * bulge)
            .normalize_or(way.any_orthonormal_vector());

        let along = (upper * upper - lower * lower + distance * distance) / (2.0 * distance);
        let bent = start + way * along + outwards * (upper * upper - along * along).max(0.0).sqrt();
        let end = start + way * distance;
        let arc = |from: Vec3, to: Vec3| {
            from.try_normalize()
                .zip(to.try_normalize())
                .map_or(Quat::IDENTITY, |(from, to)| Quat::from_rotation_arc(from, to))
        };
        let first = arc(joint - start, bent - start);
        self.turn(root, first);
        self.turn(middle, arc(first * (tip - joint), end - bent));
        end
    }

    /// Bends a leg so that its foot has a matrix, or that matrix moved to where it can reach.
    /// `ankle` is where the shin ends now.
    pub fn set_foot(&mut self, leg: Limb, ankle: Vec3, foot: Mat4, front: Vec3) {
        let end = self.bend(leg, ankle, foot.w_axis.truncate(), front);
        let placed = Mat4 { w_axis: end.extend(1.0), ..foot };
        self.change(Some(leg[2]), placed * self.matrices[leg[2]].inverse());
    }
}
