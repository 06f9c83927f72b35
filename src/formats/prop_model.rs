//! A prop that is a model with clips, and the floors and blocks that move with it.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Mat4;

use super::field::Field;
use super::{cast, model};
use crate::content::model::Model;
use crate::content::problem::unknown;
use crate::content::scene::{Prop, PropClip, PropModel};
use crate::content::set::{Piece, Set};
use crate::content::{TICK, ticks};
use crate::geometry::skeleton::Property;

/// The state that a prop with no list of them starts in.
const REST: &str = "rest";
/// Seconds.
const LONGEST_CLIP: f32 = 600.0;

/// `field` names the file, which has the model where it stands in the scene.
pub fn read(field: Field, file: String, name: &str, prop: &mut Prop, set: &mut Set) -> Option<()> {
    let figure = cast::figure(field.reader, file.clone(), 1.0)?;
    let names = || figure.summary.clips.iter().map(|clip| &clip.name);
    if let Some(long) = figure.summary.clips.iter().find(|clip| clip.seconds > LONGEST_CLIP) {
        return field.fail(format!(
            "its clip `{}` is over {LONGEST_CLIP} seconds long; shorten it",
            long.name
        ));
    }
    if prop.states.is_empty() {
        prop.states.push(REST.to_owned());
        prop.states.extend(names().filter(|name| *name != REST).cloned());
    }
    if let [_, second, ..] =
        Vec::from_iter(prop.states.iter().filter(|it| figure.clip(it).is_err()))[..]
    {
        let cause = unknown("clip", second, names());
        return field.fail(format!("each state but one, in which the model is at rest, needs a clip of its name, and {cause}"));
    }

    let moves = match set.floors.iter().chain(&set.blocks).any(|piece| piece.prop == name) {
        true => {
            field
                .reader
                .derive(&file, &format!("moves of {name}"), &(), |read| {
                    Ok(moves_of(&model::read(read, &file, None)?, name))
                })?
                .value
        }
        false => Vec::new(),
    };
    let clip = |state: &String| {
        let number = figure.clip(state).ok()?;
        let moves = moves.get(number).cloned().unwrap_or_default();
        Some((state.clone(), PropClip { number, ticks: ticks(figure.clip_seconds(number)), moves }))
    };
    let clips: BTreeMap<_, _> = prop.states.iter().filter_map(clip).collect();
    prop.model = Some(PropModel { figure, clips });

    for pieces in [&mut set.floors, &mut set.blocks] {
        for piece in pieces.extract_if(.., |piece| piece.prop == name).collect::<Vec<_>>() {
            // A drawbridge that stands upright is no floor.
            let in_state = |state: &String| {
                let shape = Arc::new(piece.shape.moved(prop.displacement(Some(state))).ok()?);
                Some(Piece { prop: name.to_owned(), state: Some(state.clone()), shape })
            };
            pieces.extend(prop.states.iter().filter_map(in_state));
        }
    }
    Some(())
}

/// For each clip and tick, how far the node of the prop's name has moved, or else the first that
/// any clip moves.
fn moves_of(model: &Model, name: &str) -> Vec<Vec<Mat4>> {
    let (skeleton, channels) =
        (&model.skeleton, model.clips.iter().flat_map(|clip| &clip.channels));
    let moved = channels.filter(|it| it.property != Property::Weight);
    let named = skeleton.nodes.iter().position(|node| node.name == name);
    let carrier = named.or(moved.map(|channel| channel.node).min()).unwrap_or(0);
    let place = |clip, seconds| {
        let matrices = skeleton.matrices(&skeleton.pose(clip, seconds), Mat4::IDENTITY);
        matrices.get(carrier).copied().unwrap_or_default()
    };
    let home = place(None, 0.0).inverse();
    let mut moves = Vec::new();
    for clip in &model.clips {
        let at_tick = |tick: u32| place(Some(clip), tick as f32 * TICK) * home;
        moves.push((0..=ticks(clip.seconds)).map(at_tick).collect());
    }
    moves
}
