//! The shapes of a speaking mouth, and the morph targets that make them.

use serde::{Deserialize, Serialize};

/// These are Rhubarb's A to H.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum LipShape {
    Shut,
    Teeth,
    Open,
    Wide,
    Round,
    Puckered,
    LipBite,
    Tongue,
}

pub const SHAPES: usize = 8;

impl LipShape {
    pub const ALL: [Self; SHAPES] = [
        Self::Shut,
        Self::Teeth,
        Self::Open,
        Self::Wide,
        Self::Round,
        Self::Puckered,
        Self::LipBite,
        Self::Tongue,
    ];

    /// How far a jaw opens for it, from 0 to 1.
    pub fn opening(self) -> f32 {
        [0.0, 0.25, 0.7, 1.0, 0.7, 0.35, 0.1, 0.5][self as usize]
    }

    /// None for a space or a sign. `place` is the letter's in its line.
    pub fn of_letter(letter: char, place: usize) -> Option<Self> {
        let plain =
            unicode_normalization::UnicodeNormalization::nfd(letter.to_lowercase()).next()?;
        Some(match plain {
            _ if !plain.is_alphanumeric() => return None,
            'm' | 'b' | 'p' => Self::Shut,
            'f' | 'v' => Self::LipBite,
            'a' => Self::Wide,
            'e' | 'i' | 'y' => Self::Open,
            'o' => Self::Round,
            'u' | 'w' | 'q' => Self::Puckered,
            'l' => Self::Tongue,
            // In other scripts the vowels are not known, so the mouth keeps a rhythm of syllables.
            _ if !plain.is_ascii() => [Self::Teeth, Self::Wide, Self::Round][place % 3],
            _ => Self::Teeth,
        })
    }
}

/// Some of a model's morph targets, each with a weight.
pub type Blend = Vec<(usize, f32)>;

type Recipe = &'static [(&'static str, f32)];

/// The visemes of Oculus and VRChat, those of VRoid, and ARKit's parts of a face. Each has the name
/// that tells that a model has the set, and what makes each shape.
const SETS: [(&str, [Recipe; SHAPES]); 3] = [
    (
        "visemeaa",
        [
            &[("visemepp", 1.0)],
            &[("visemei", 0.8), ("visemeih", 0.8)],
            &[("visemee", 1.0)],
            &[("visemeaa", 1.0)],
            &[("visemeo", 1.0), ("visemeoh", 1.0)],
            &[("visemeu", 1.0), ("visemeou", 1.0)],
            &[("visemeff", 1.0)],
            &[("visemenn", 1.0)],
        ],
    ),
    (
        "mtha",
        [
            &[],
            &[("mthi", 0.7)],
            &[("mthe", 1.0)],
            &[("mtha", 1.0)],
            &[("mtho", 1.0)],
            &[("mthu", 1.0)],
            &[("mthi", 0.3)],
            &[("mtha", 0.4)],
        ],
    ),
    (
        "mouthpucker",
        [
            &[("mouthpressleft", 0.5), ("mouthpressright", 0.5)],
            &[("jawopen", 0.12), ("mouthstretchleft", 0.35), ("mouthstretchright", 0.35)],
            &[("jawopen", 0.35), ("mouthstretchleft", 0.25), ("mouthstretchright", 0.25)],
            &[("jawopen", 0.65)],
            &[("jawopen", 0.35), ("mouthfunnel", 0.6)],
            &[("jawopen", 0.1), ("mouthpucker", 0.8)],
            &[("jawopen", 0.08), ("mouthrolllower", 0.6)],
            &[("jawopen", 0.3)],
        ],
    ),
];
/// Of each set, the first that a model has is used.
const BLINKS: [Recipe; 4] = [
    &[("blinkleft", 1.0), ("blinkright", 1.0), ("blinkl", 1.0), ("blinkr", 1.0)],
    &[("blink", 1.0)],
    &[("eyesclosed", 1.0)],
    &[("eyeclose", 1.0)],
];

fn blend(targets: &[String], recipe: Recipe) -> Blend {
    let weight = |(place, name): (usize, &String)| {
        Some((place, recipe.iter().find(|(ending, _)| plain(name).ends_with(ending))?.1))
    };
    targets.iter().enumerate().filter_map(weight).collect()
}

/// What makes each shape, given the name of each morph target. None if they are of no known set.
pub fn shapes(targets: &[String]) -> Option<[Blend; SHAPES]> {
    let has = |name: &'static str| targets.iter().any(|target| plain(target).ends_with(name));
    let (_, recipes) = SETS.iter().find(|(telling, _)| has(telling))?;
    Some(recipes.map(|recipe| blend(targets, recipe)))
}

pub fn blink(targets: &[String]) -> Blend {
    BLINKS
        .iter()
        .map(|recipe| blend(targets, recipe))
        .find(|found| !found.is_empty())
        .unwrap_or_default()
}

fn plain(name: &str) -> String {
    name.to_lowercase()
        .replace(|letter: char| !letter.is_alphanumeric(), "")
        .replace("vrcv", "viseme")
}
