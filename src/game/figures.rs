//! The actors of a frame, posed, with what they carry.

use std::sync::Arc;

use glam::{Mat4, Vec3};

use super::scenery::Scenery;
use crate::content::Role;
use crate::content::light::Light;
use crate::content::model::Model;
use crate::content::scene::Prop;
use crate::content::switch::Switch;
use crate::frame::{Glow, PosedModel};
use crate::geometry::limbs::Pose;
use crate::geometry::ray::Ray;
use crate::stage::body::Body;

/// Less light than this, of the film's white, cannot be seen to flicker.
const FAINTEST_FLICKER: f32 = 0.004;
/// Metres from the walk area within which the set is what feet stand on.
const STAIR: f32 = 0.25;

fn figure_of(role: &Role, model: Arc<Model>, palette: Vec<Mat4>, weights: Vec<f32>) -> PosedModel {
    let figure = PosedModel::new(model, role.shown.clone(), palette, weights);
    PosedModel { casts_shadow: !role.is_shadowless, ..figure }
}

/// A model at the start of its idle clip, standing at `root`.
fn still_figure(role: &Role, root: Mat4) -> Option<PosedModel> {
    let model = role.loaded_model()?;
    let pose = model.skeleton.pose(role.clips.get("idle").map(|&clip| &model.clips[clip]), 0.0);
    let nodes = model.skeleton.matrices(&pose, root * Mat4::from_scale(Vec3::splat(role.scale)));
    let (palette, weights) = (model.palette(&nodes), model.weights.clone());
    Some(figure_of(role, model, palette, weights))
}

fn glow(scenery: &Scenery, name: &str, root: Mat4) -> Option<Glow> {
    let light = scenery.content.cast[name].light?;
    Some(Glow {
        position: root.transform_point3(light.offset),
        color: light.color * scenery.level(light.flicker, name),
        range: light.range,
    })
}

/// Leaving out the props whose light does not reach an actor spares drawing them again each tick.
fn flickers(scenery: &Scenery, feet: Vec3) -> Vec<(String, f32)> {
    let (scene, mut levels) = (scenery.scene(), Vec::new());
    for (name, prop) in scene.props.iter().filter(|(_, prop)| prop.flicker.depth > 0.0) {
        let is_own = |switch: &Switch| switch.prop == *name && scenery.is_on(switch);
        let lights =
            scene.set.lights.iter().filter(|light| light.switch.as_ref().is_some_and(is_own));
        let on_body = |light: &Light| {
            [0.2, 0.9, 1.6].map(|y| light.strength_at(feet + Vec3::Y * y)).iter().sum::<f32>()
        };
        let mut strength: f32 = lights.map(on_body).sum::<f32>() / 3.0;
        if let Some(bake) = scene.look.bake.as_ref().and_then(|bake| bake.get()) {
            for (_, probes) in bake.lamps.iter().filter(|(switch, _)| is_own(switch)) {
                strength += bake.grid.sample(probes, feet + Vec3::Y).mean().max_element();
            }
        }
        if strength * scene.look.gain * prop.flicker.depth > FAINTEST_FLICKER {
            levels.push((name.clone(), scenery.level(prop.flicker, name)));
        }
    }
    levels
}

/// A load keeps its own size, whatever the carrier's.
fn unscaled(joint: Mat4) -> Mat4 {
    let (_, rotation, position) = joint.to_scale_rotation_translation();
    Mat4::from_rotation_translation(rotation, position)
}

/// A walk area is often a ramp where the set has stairs. So where it is not level, feet stand on the
/// set.
pub fn pose_of<'a>(scenery: &Scenery, body: &Body, role: &Role, model: &'a Model) -> Pose<'a> {
    let (middle, nearby) = (body.spot.position, std::cell::OnceCell::new());
    let height = |point: Vec3| {
        let floor = body
            .area
            .height(point.with_y(middle.y))
            .filter(|height| (height - middle.y).abs() < 3.0 * STAIR);
        let floor = floor.unwrap_or(middle.y);
        if (floor - middle.y).abs() < 1e-3 {
            return middle.y;
        }
        let solids = || {
            scenery
                .scene()
                .solids
                .get()
                .map(|solids| solids.near(middle, 2.0, |switch| scenery.is_on(switch)))
        };
        let down = Ray { origin: point.with_y(floor + STAIR), direction: Vec3::NEG_Y };
        let hit = down.first_hit(nearby.get_or_init(solids).iter().flatten());
        hit.filter(|depth| *depth < 2.0 * STAIR).map_or(floor, |depth| down.origin.y - depth)
    };
    body.pose(role, model, &height)
}

/// The models of the props that are there, each as its clip has it.
fn moving_props(scenery: &Scenery) -> Vec<PosedModel> {
    let posed = |(name, prop): (&String, &Prop)| {
        let role = &prop.model.as_ref()?.figure;
        let is_shown = scenery.story.is_shown(scenery.content, scenery.story.scene(), name);
        let model = role.loaded_model().filter(|_| is_shown)?;
        let (mut weights, playing) = (model.weights.clone(), scenery.stage.props.pose(name, prop));
        let (clip, seconds) = playing.map(|(clip, seconds)| (&model.clips[clip], seconds)).unzip();
        clip.inspect(|clip| clip.morph(&mut weights, seconds.unwrap_or(0.0)));
        let pose = model.skeleton.pose(clip, seconds.unwrap_or(0.0));
        let palette = model.palette(&model.skeleton.matrices(&pose, Mat4::IDENTITY));
        Some(figure_of(role, model, palette, weights))
    };
    scenery.scene().props.iter().filter_map(posed).collect()
}

pub fn on_stage(scenery: &Scenery) -> (Vec<PosedModel>, Vec<Glow>) {
    let (cast, stage) = (&scenery.content.cast, scenery.stage);
    let (mut figures, mut glows) = (moving_props(scenery), Vec::new());
    for (name, body) in &stage.bodies {
        let (role, spot) = (scenery.story.role(scenery.content, name), body.spot);
        let root = body.displacement() * body.placement();
        glows.extend(glow(scenery, name, root));
        let Some(model) = role.loaded_model() else { continue };
        let (pose, first) = (pose_of(scenery, body, role, &model), figures.len());
        let (palette, weights) = (model.palette(&pose.matrices), body.weights(role, &model));
        figures.push(figure_of(role, model.clone(), palette, weights));

        for (joint, load) in scenery.story.loads_of(name) {
            let joint = role.summary.nodes.iter().position(|(own, _)| own == joint);
            let Some((joint, role)) = joint.zip(cast.get(load)) else { continue };
            let root = unscaled(pose.matrices[joint]);
            figures.extend(still_figure(role, root));
            glows.extend(glow(scenery, load, root));
        }
        let item = body
            .held(stage.directions.get(name))
            .and_then(|item| scenery.content.items.get(item)?.figure.as_ref());
        figures.extend(
            item.zip(Body::palm(role, &pose))
                .and_then(|(item, palm)| still_figure(item, unscaled(palm))),
        );
        for figure in &mut figures[first..] {
            figure.flickers = flickers(scenery, spot.position);
        }
    }
    (figures, glows)
}
