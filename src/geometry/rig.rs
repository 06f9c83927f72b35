//! Tells which joint of a skeleton is which part of a body, from the names that rigs usually have.

use std::collections::BTreeMap;

use glam::{Mat4, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::skeleton::Skeleton;

/// Words that only say whose rig it is.
const PREFIXES: [&str; 7] = ["mixamorig", "def", "bip", "cc", "base", "j", "c"];
const SYNONYMS: [(&str, &[&str]); 10] = [
    ("hips", &["hip", "pelvis"]),
    ("neck", &["neck1"]),
    ("shoulder", &["clavicle"]),
    ("upperarm", &["arm", "uparm"]),
    ("lowerarm", &["forearm"]),
    ("hand", &["wrist", "palm", "fist"]),
    ("upperleg", &["upleg", "thigh"]),
    ("lowerleg", &["shin", "calf"]),
    ("foot", &["ankle"]),
    ("toes", &["toe", "toebase", "ball"]),
];
/// From the hips up, whatever a rig calls each.
const BACKBONE: [&str; 3] = ["spine", "chest", "upperchest"];
const FINGERS: [&str; 5] = ["thumb", "index", "middle", "ring", "pinky"];
pub const SIDES: [&str; 2] = [".l", ".r"];

/// In lower case, parted at signs, capitals and digits. Numbers lose their leading zeros.
fn words(name: &str) -> Vec<String> {
    let (mut words, mut before) = (Vec::<String>::new(), ' ');
    for letter in name.chars() {
        let is_break = !before.is_alphanumeric()
            || before.is_numeric() != letter.is_numeric()
            || (before.is_lowercase() && letter.is_uppercase());
        before = letter;
        match words.last_mut() {
            _ if !letter.is_alphanumeric() => {}
            Some(word) if !is_break && word != "0" => word.extend(letter.to_lowercase()),
            Some(word) if !is_break => *word = letter.to_string(),
            _ => words.push(letter.to_lowercase().collect()),
        }
    }
    words
}

/// The part and the side that a name stands for, taken alone.
fn part_of(name: &str) -> (String, &'static str) {
    let mut words = words(name.rsplit([':', '|']).next().unwrap_or(name));
    while words.len() > 1 && (PREFIXES.contains(&&*words[0]) || words[0].parse::<u32>().is_ok()) {
        words.remove(0);
    }
    let mut side = "";
    words.retain(|word| {
        let found =
            [["l", "left"], ["r", "right"]].iter().position(|names| names.contains(&&**word));
        side = found.map_or(side, |found| SIDES[found]);
        found.is_none()
    });
    if words.len() > 1 && ["hand", "f"].contains(&&*words[0]) && FINGERS.contains(&&*words[1]) {
        words.remove(0);
    }
    let part = words.concat();
    let usual = SYNONYMS.iter().find(|(_, others)| others.contains(&&*part));
    (usual.map_or(part, |(usual, _)| (*usual).to_owned()), side)
}

/// Whether a joint is one of an animator's handles, which moves no skin.
pub fn is_handle(name: &str) -> bool {
    words(name).iter().any(|word| ["ik", "control", "ctrl", "pole", "mch"].contains(&&**word))
}

fn is_backbone(part: &str) -> bool {
    part.trim_end_matches(char::is_numeric) == "spine"
        || ["abdomen", "torso", "chest", "upperchest"].contains(&part)
}

fn is_usual(part: &str) -> bool {
    is_backbone(part)
        || ["head", "leg", "handslot"].contains(&part)
        || SYNONYMS.iter().any(|(usual, _)| *usual == part)
}

/// The joints of a skeleton, each under the name that it would have in any rig, such as
/// `upperleg.l`.
#[derive(Default)]
pub struct JointNames(pub BTreeMap<String, usize>);

impl JointNames {
    /// `given` has the joints that an author has named. Those with a usual name come before any that
    /// is found.
    pub fn of(skeleton: &Skeleton, given: &BTreeMap<String, usize>) -> Self {
        let mut names = Self::default();
        let given = Vec::from_iter(
            given
                .iter()
                .map(|(name, joint)| (name, *joint))
                .filter(|(name, _)| is_usual(&part_of(name).0)),
        );
        for (place, node) in skeleton.nodes.iter().enumerate() {
            if let Some((name, _)) = given.iter().find(|(_, joint)| *joint == place) {
                names.claim(name, place);
            }
            let (part, side) = part_of(&node.name);
            let is_given = given
                .iter()
                .any(|(name, joint)| *joint == place || part_of(name) == (part.clone(), side));
            if node.is_joint && !part.is_empty() && !is_given {
                names.claim(&node.name, place);
            }
        }
        names
    }

    /// Parents come first, so a second `leg` is the shin, and a second `spine` the chest.
    fn claim(&mut self, name: &str, place: usize) {
        let (part, side) = part_of(name);
        let wanted = match &*part {
            part if is_backbone(part) && side.is_empty() => BACKBONE.to_vec(),
            "leg" => vec!["upperleg", "lowerleg"],
            part => vec![part],
        };
        let again = (2..).map(|count| format!("{part} {count}{side}"));
        let mut names = wanted.into_iter().map(|part| format!("{part}{side}")).chain(again);
        if let Some(name) = names.find(|name| !self.0.contains_key(name)) {
            self.0.insert(name, place);
        }
    }

    pub fn get(&self, part: &str, side: &str) -> Option<usize> {
        self.0.get(&format!("{part}{side}")).copied()
    }

    fn limb(&self, skeleton: &Skeleton, parts: [&str; 3], side: &str) -> Option<Limb> {
        let [root, middle, end] = parts.map(|part| self.get(part, side));
        Some([root?, middle?, end?]).filter(|&[root, middle, _]| skeleton.is_within(middle, root))
    }

    /// The quarter turn that has the skeleton face +Z: by its toes if it has some, and else by
    /// which leg is its left. The second is true if it is the toes that say so.
    pub fn turn_to_front(&self, skeleton: &Skeleton) -> (Quat, bool) {
        let rest = skeleton.matrices(&skeleton.pose(None, 0.0), Mat4::IDENTITY);
        let at = |part, side| Some(rest[self.get(part, side)?].w_axis.truncate());
        let toes: Option<Vec3> =
            SIDES.iter().map(|side| Some(at("toes", side)? - at("foot", side)?)).sum();
        let left = || Some((at("upperleg", ".l")? - at("upperleg", ".r")?).cross(Vec3::Y));
        let toes = toes.filter(|way| way.with_y(0.0).length() > 0.3 * way.length());
        let front = toes.or_else(left).unwrap_or(Vec3::Z);
        let quarters = (libm::atan2f(front.x, front.z) / std::f32::consts::FRAC_PI_2).round();
        (Quat::from_rotation_y(-quarters * std::f32::consts::FRAC_PI_2), toes.is_some())
    }
}

/// The hip, knee and ankle, or the shoulder, elbow and wrist.
pub type Limb = [usize; 3];

/// What the engine can move of a body. Pairs are left and right, and lengths are the model's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rig {
    pub hips: Option<usize>,
    pub spine: Option<usize>,
    pub legs: Option<[Limb; 2]>,
    pub arms: [Option<Limb>; 2],
    /// Where each hand holds things, if the rig has a joint for that.
    pub grips: [Option<usize>; 2],
    pub thigh_length: f32,
    pub leg_length: f32,
    pub arm_length: f32,
    /// The height of the joint that its head turns on.
    pub neck: Option<f32>,
    /// Where the ankles are as it stands.
    pub stance: [Vec3; 2],
}

impl Rig {
    /// `standing` has the matrix of each node.
    pub fn of(skeleton: &Skeleton, names: &JointNames, standing: &[Mat4]) -> Self {
        let [left, right] =
            SIDES.map(|side| names.limb(skeleton, ["upperleg", "lowerleg", "foot"], side));
        let arms = SIDES.map(|side| names.limb(skeleton, ["upperarm", "lowerarm", "hand"], side));
        let at = |node: usize| standing[node].w_axis.truncate();
        let length = |[root, middle, end]: Limb| {
            at(root).distance(at(middle)) + at(middle).distance(at(end))
        };
        let legs = left.zip(right).map(<[Limb; 2]>::from).filter(|legs| length(legs[0]) > 0.0);
        Self {
            hips: names.get("hips", ""),
            spine: names.get("spine", ""),
            legs,
            arms,
            grips: SIDES.map(|side| names.get("handslot", side)),
            thigh_length: legs.map_or(0.0, |[[hip, knee, _], _]| at(hip).distance(at(knee))),
            leg_length: legs.map_or(0.0, |legs| length(legs[0])),
            arm_length: arms[1].or(arms[0]).map_or(0.0, length),
            neck: names.get("head", "").map(|head| at(head).y),
            stance: legs.map_or([Vec3::ZERO; 2], |legs| legs.map(|leg| at(leg[2]))),
        }
    }
}

#[test]
fn the_usual_rigs_name_the_same_parts() {
    let rigs = [
        "mixamorig:Hips mixamorig:Spine mixamorig:Spine1 mixamorig1:LeftArm mixamorig_LeftForeArm LeftHandIndex1 RightUpLeg RightLeg RightToeBase",
        "pelvis spine_01 spine_02 upperarm_l lowerarm_l index_01_l thigh_r calf_r ball_r",
        "Hips Abdomen Torso UpperArm.L LowerArm.L Index1.L UpperLeg.R LowerLeg.R Toes.R",
        "DEF-hips DEF-spine.001 DEF-spine.002 DEF-upper_arm.L DEF-forearm.L DEF-f_index.01.L DEF-thigh.R DEF-shin.R DEF-toe.R",
        "J_Bip_C_Hips J_Bip_C_Spine J_Bip_C_Chest J_Bip_L_UpperArm J_Bip_L_LowerArm J_Bip_L_Index1 J_Bip_R_UpperLeg J_Bip_R_LowerLeg J_Bip_R_ToeBase",
    ];
    let usual = "hips spine chest upperarm.l lowerarm.l index1.l upperleg.r lowerleg.r toes.r";
    for rig in rigs {
        let mut names = JointNames::default();
        for (place, name) in rig.split(' ').enumerate() {
            names.claim(name, place);
        }
        assert_eq!(names.0, usual.split(' ').map(String::from).zip(0..).collect(), "{rig}");
    }
}
