//! Puts a character together from the files that it is sold in: a model, and clips that may have
//! been made for another.

use std::collections::BTreeMap;

use glam::{Mat4, Quat};
use serde::Serialize;

use super::gltf_file::GltfFile;
use super::{clips, model};
use crate::content::asset::ReadFile;
use crate::content::model::{Model, ModelSummary};
use crate::content::problem::unknown;
use crate::geometry::retarget::Retargeting;
use crate::geometry::rig::{JointNames, Rig, is_handle};
use crate::geometry::skeleton::{Clip, Property, Skeleton};
use crate::geometry::stride;

/// The aliases that the engine plays by itself. Left out, each takes the clip of its own name, or
/// else the first of these that there is.
const ENGINE_CLIPS: [(&str, &[&str]); 5] = [
    ("idle", &["idle_loop", "idle_a"]),
    ("walk", &["walking", "walking_a", "walk_loop"]),
    ("run", &["running", "running_a", "run_loop", "jog_fwd_loop", "sprint"]),
    ("talk", &["talking", "idle_talking_loop"]),
    ("seated", &["sitting", "sitting_idle", "sitting idle", "sitting_idle_loop", "sit_chair_idle"]),
];
/// What exporters call a file's only clip, in lower case.
const NO_NAMES: [&str; 4] = ["mixamo.com", "layer0", "take 001", "0"];

/// All that `cast.toml` says of how a character is made.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Recipe {
    pub model: String,
    /// Another model, which takes the first one's place and all its clips.
    pub costume: Option<String>,
    pub animations: Vec<String>,
    /// The model's joint for each name that would not find it. An empty one is none.
    pub joints: BTreeMap<String, String>,
    /// The quarter turns from +Z, by way of +X, at which the model faces, if the author says.
    pub facing: Option<u8>,
    pub mouth: Option<String>,
    pub aliases: BTreeMap<String, String>,
}

impl Recipe {
    /// The clip of each alias that has one.
    pub fn clips(&self, summary: &ModelSummary) -> BTreeMap<String, usize> {
        let usual = ENGINE_CLIPS.iter().filter_map(|(alias, others)| {
            Some((
                (*alias).to_owned(),
                [*alias].iter().chain(*others).find_map(|name| summary.find_clip(name))?,
            ))
        });
        let given = self
            .aliases
            .iter()
            .filter_map(|(alias, name)| Some((alias.clone(), summary.find_clip(name)?)));
        usual.chain(given).collect()
    }

    pub fn make(&self, read: &ReadFile) -> Result<(Model, ModelSummary), String> {
        let mut model = model::read(read, &self.model, self.mouth.as_deref())?;
        let mut names = self.face_front(&mut model, true)?;
        let mut unmatched = Vec::new();
        for path in &self.animations {
            let strays = self
                .add_clips(read, path, &mut model, &names)
                .map_err(|cause| format!("its clips in {path}: {cause}"))?;
            unmatched.extend((!strays.is_empty()).then(|| (path.clone(), strays)));
        }
        if let Some(path) = &self.costume {
            (model, names) = self.dress(read, path, &model, &names)?;
        }

        let mut summary = ModelSummary { unmatched, ..model.summary() };
        let aliases = self.clips(&summary);
        let standing =
            model.skeleton.pose(aliases.get("idle").map(|&idle| &model.clips[idle]), 0.0);
        summary.rig =
            Rig::of(&model.skeleton, &names, &model.skeleton.matrices(&standing, Mat4::IDENTITY));
        for &number in ["walk", "run"].iter().filter_map(|alias| aliases.get(*alias)) {
            let (clip, known) = (&mut model.clips[number], &mut summary.clips[number].stride);
            let travel = stride::hold_in_place(&model.skeleton, &summary.rig, clip);
            *known = known
                .take()
                .or_else(|| stride::measure(&model.skeleton, &summary.rig, clip, travel));
        }
        Ok((model, summary))
    }

    /// Turns a model to face +Z, and names its joints. With `is_strict`, it must have each that the
    /// author names.
    fn face_front(&self, model: &mut Model, is_strict: bool) -> Result<JointNames, String> {
        let labels = Vec::from_iter(model.skeleton.nodes.iter().map(|node| node.label()));
        let mut given = BTreeMap::new();
        for (name, label) in self.joints.iter().filter(|(_, label)| !label.is_empty()) {
            match labels.iter().position(|other| other == label) {
                None if is_strict => {
                    return Err(format!(
                        "for `joints` in cast.toml, {}",
                        unknown("joint", label, &labels)
                    ));
                }
                joint => given.extend(joint.map(|joint| (name.clone(), joint))),
            }
        }
        let names = JointNames::of(&model.skeleton, &given);
        let (turn, is_sure) = names.turn_to_front(&model.skeleton);
        // A rig may have its left and right the wrong way round. If it walks as it is, it is right.
        let walks_forwards = || {
            let rest = model.skeleton.matrices(&model.skeleton.pose(None, 0.0), Mat4::IDENTITY);
            let (rig, walk) = (
                Rig::of(&model.skeleton, &names, &rest),
                self.clips(&model.summary()).get("walk").copied(),
            );
            walk.and_then(|walk| {
                stride::measure(&model.skeleton, &rig, &model.clips[walk], glam::Vec3::ZERO)
            })
            .is_some()
        };
        model.skeleton.turn = match self.facing {
            Some(quarters) => {
                Quat::from_rotation_y(-f32::from(quarters) * std::f32::consts::FRAC_PI_2)
            }
            None if turn != Quat::IDENTITY && !is_sure && walks_forwards() => Quat::IDENTITY,
            None => turn,
        };
        Ok(names)
    }

    /// Gives the joints that its clips move and that match none of the model's.
    fn add_clips(
        &self,
        read: &ReadFile,
        path: &str,
        model: &mut Model,
        names: &JointNames,
    ) -> Result<Vec<String>, String> {
        let file = GltfFile::open(read, path)?;
        let (mut source, places) = model::skeleton(&file)?;
        let library = file
            .document
            .animations()
            .map(|clip| clips::read(&file, &clip, &places, &BTreeMap::new()));
        let library = library.collect::<Result<Vec<Clip>, _>>()?;
        if library.is_empty() {
            return Err("this file has no clips; export its animations too".into());
        }
        let theirs = JointNames::of(&source, &BTreeMap::new());
        source.turn = theirs.turn_to_front(&source).0;

        let find = |skeleton: &Skeleton, label: &String| {
            skeleton.nodes.iter().position(|node| node.label() == *label)
        };
        let given = self
            .joints
            .iter()
            .filter_map(|(from, to)| Some((find(&model.skeleton, to)?, find(&source, from)?)));
        let retargeting =
            Retargeting::new((&source, &theirs), (&model.skeleton, names), given.collect());
        let stem = path
            .rsplit('/')
            .next()
            .and_then(|name| name.rsplit_once('.'))
            .map_or(path, |(stem, _)| stem);
        let mut added = Vec::new();
        for clip in &library {
            let is_nameless = library.len() == 1
                && clip.name.split('|').any(|part| NO_NAMES.contains(&&*part.to_lowercase()));
            let name = if is_nameless { stem.to_owned() } else { clip.name.clone() };
            let is_taken = model.clips.iter().any(|other| other.name == name);
            added.push(Clip {
                name: if is_taken { format!("{stem}|{name}") } else { name },
                ..retargeting.clip(clip)
            });
        }

        let is_moved = |joint: usize| {
            let mut channels = library.iter().flat_map(|clip| &clip.channels);
            channels.any(|channel| channel.node == joint && channel.property != Property::Weight)
        };
        // What the hips hang from is in their motion.
        let is_stray = |&joint: &usize| {
            is_moved(joint)
                && !is_handle(&source.nodes[joint].name)
                && !retargeting.pairs.values().any(|&paired| paired == joint)
                && !self.joints.contains_key(&source.nodes[joint].label())
                && !theirs
                    .get("hips", "")
                    .is_some_and(|hips| hips != joint && source.is_within(hips, joint))
        };
        let strays = (0..source.nodes.len())
            .filter(is_stray)
            .map(|joint| source.nodes[joint].label())
            .collect();
        model.clips.extend(added);
        Ok(strays)
    }

    fn dress(
        &self,
        read: &ReadFile,
        path: &str,
        bare: &Model,
        theirs: &JointNames,
    ) -> Result<(Model, JointNames), String> {
        let mut model = model::read(read, path, self.mouth.as_deref())?;
        let names = self.face_front(&mut model, false)?;
        let retargeting =
            Retargeting::new((&bare.skeleton, theirs), (&model.skeleton, &names), BTreeMap::new());
        let own = |clip: &Clip| model.clips.iter().find(|own| own.name == clip.name).cloned();
        model.clips = bare
            .clips
            .iter()
            .map(|clip| own(clip).unwrap_or_else(|| retargeting.clip(clip)))
            .collect();
        Ok((model, names))
    }
}
