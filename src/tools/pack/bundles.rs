//! Joins a game's files into the bundles that a page fetches, since a host takes only so many
//! files. Those that are wanted together lie together.

use crate::content::composed;
use std::collections::{BTreeMap, BTreeSet};

use super::shipped::ShippedGame;
use crate::content::cutscene::TimelineAction;
use crate::content::problem::Problem;
use crate::formats::source::{GameFiles, kind_of};
use crate::formats::{self, LoadOptions};
use crate::tools::locale::gather;

/// Bundles are of about this size, unless that would make too many.
const USUAL_BYTES: u64 = 512 << 10;
/// Files of these kinds share a bundle with others of their folder, since a shot needs its layers
/// together. Any other is wanted by itself, and has its own bundle while there is room.
const SHARED_KINDS: [&str; 3] = ["png", "webp", "play"];

/// A scene's name, or none for what the whole game may need.
type Owner = Option<String>;

/// Files that are wanted together, in the order in which they are likely to be.
pub type Group = Vec<String>;

/// The sounds, and the voices in all languages, that may be heard in each scene.
pub fn heard_in_scenes(game: &ShippedGame) -> BTreeMap<Owner, Group> {
    let (content, survey) = (&game.content, &game.survey);
    let scene_of = |file: &str| Some(composed(file.strip_prefix("scenes/")?.split_once('/')?.0));
    let scenes_playing = |id: &str| -> Vec<Owner> {
        let uses =
            survey.uses.iter().filter(|used| used.kind == "cutscene" && used.name == composed(id));
        let scenes: Vec<_> = uses.map(|used| scene_of(&used.file)).collect();
        if scenes.is_empty() { vec![None] } else { scenes }
    };

    let mut heard = BTreeMap::<Owner, Group>::new();
    for (name, scene) in &content.scenes {
        heard
            .entry(Some(name.clone()))
            .or_default()
            .extend(scene.music.iter().chain(&scene.ambience).chain(scene.sound.files()).cloned());
    }
    for used in survey.uses.iter().filter(|used| used.kind == "sound") {
        heard.entry(scene_of(&used.file)).or_default().extend(content.file(&used.name));
    }
    for (id, cutscene) in &content.locale.cutscenes {
        for block in &cutscene.blocks {
            if let TimelineAction::Sound { path, .. } = &block.action {
                for owner in scenes_playing(id) {
                    heard.entry(owner).or_default().push(path.clone());
                }
            }
        }
    }

    let mut recordings = BTreeMap::<&str, Vec<&String>>::new();
    for file in game.files.paths.iter().filter(|file| file.starts_with("voice/")) {
        let name = file.rsplit('/').next().unwrap_or(file);
        recordings.entry(name.rsplit_once('.').map_or(name, |(id, _)| id)).or_default().push(file);
    }
    let phrases = formats::survey(&(game.files.clone() as _), &LoadOptions::default()).1.phrases;
    for phrase in gather::all(&game.files.folder(), content, phrases, survey, &mut Vec::new()) {
        let Some(files) = phrase.context.as_ref().and_then(|id| recordings.get(id.as_str())) else {
            continue;
        };
        let cutscene = phrase
            .file
            .strip_prefix("cutscenes/")
            .and_then(|name| name.rsplit('/').next()?.strip_suffix(".toml"));
        for owner in cutscene.map_or_else(|| vec![scene_of(&phrase.file)], scenes_playing) {
            heard.entry(owner).or_default().extend(files.iter().copied().cloned());
        }
    }
    heard
}

/// The language of a recording.
pub fn voice_language(file: &str) -> Option<&str> {
    Some(file.strip_prefix("voice/")?.split_once('/')?.0)
}

/// Parts files into no more than `most` bundles. `heard` orders the voices.
pub fn plan(
    files: &BTreeMap<String, u64>,
    heard: &BTreeMap<Owner, Group>,
    most: usize,
) -> Result<Vec<Group>, Problem> {
    let (mut groups, mut placed) = (BTreeMap::<_, Group>::new(), BTreeSet::new());
    for (owner, sounds) in heard {
        for file in sounds {
            if let Some(language) = voice_language(file)
                && files.contains_key(file)
                && placed.insert(file)
            {
                groups
                    .entry(format!("voice/{language}/{}/", owner.as_deref().unwrap_or_default()))
                    .or_default()
                    .push(file.clone());
            }
        }
    }
    for file in files.keys().filter(|file| !placed.contains(file)) {
        let is_shared =
            voice_language(file).is_some() || SHARED_KINDS.contains(&kind_of(file).as_str());
        let folder =
            file.rsplit_once('/').filter(|_| is_shared).map(|(folder, _)| format!("{folder}/"));
        groups.entry(folder.unwrap_or_else(|| file.clone())).or_default().push(file.clone());
    }

    let apart: Vec<_> =
        groups.values().flat_map(|group| fill(group.iter(), files, USUAL_BYTES)).collect();
    if apart.len() <= most {
        return Ok(apart);
    }
    // The groups are in the order of their paths, so neighbours still share a bundle.
    let mut sizes = (0..20).map(|doublings| USUAL_BYTES << doublings);
    let joined = sizes.find_map(|size| {
        Some(fill(groups.values().flatten(), files, size)).filter(|bundles| bundles.len() <= most)
    });
    joined.ok_or_else(|| Problem::new("the game has too many films for a page; join some of them"))
}

fn fill<'a>(
    order: impl Iterator<Item = &'a String>,
    files: &BTreeMap<String, u64>,
    size: u64,
) -> Vec<Group> {
    let (mut bundles, mut filled) = (Vec::<Group>::new(), 0);
    for file in order {
        filled += files[file];
        match bundles.last_mut() {
            Some(bundle) if filled <= size => bundle.push(file.clone()),
            _ => {
                bundles.push(vec![file.clone()]);
                filled = files[file];
            }
        }
    }
    bundles
}

#[test]
fn a_large_game_keeps_to_the_count_and_its_scenes_stay_together() {
    let (mut files, mut heard) = (BTreeMap::new(), BTreeMap::<Owner, Group>::new());
    for scene in 0..400 {
        files.extend((0..4).map(|shot| (format!("scenes/{scene}/{shot}.jpg"), 150_000)));
        for line in 0..30 {
            let file = format!("voice/en/{:x}.ogg", (scene * 30 + line) * 7919 % 12_007);
            files.insert(file.clone(), 15_000);
            heard.entry(Some(scene.to_string())).or_default().push(file);
        }
    }
    for most in [3000, 900] {
        let bundles = plan(&files, &heard, most).unwrap();
        assert!((most / 4..=most).contains(&bundles.len()), "{}", bundles.len());
        let mut all = bundles.concat();
        all.sort();
        assert!(all.iter().eq(files.keys()));
        for voices in heard.values() {
            assert!(
                bundles
                    .iter()
                    .filter(|bundle| bundle.contains(&voices[0])
                        || bundle.contains(&voices[15])
                        || bundle.contains(&voices[29]))
                    .count()
                    <= 2
            );
        }
    }
}
