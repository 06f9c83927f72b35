//! Chooses an actor's clips: one for the whole body, and perhaps another for all above the waist.

use super::animator::{Animator, CROSS_FADE_SECONDS, Cue, ease};
use super::feet::{Feet, Pacing};
use crate::content::Role;
use crate::content::model::Model;
use crate::content::set::Spot;
use crate::geometry::skeleton::Transform;

/// Even a still pose is held long enough to be seen.
const SHORTEST_GESTURE: f32 = 0.3;
/// A speed that is not the clip's own is made up by longer or shorter paces within these bounds,
/// and beyond them by the clip's rate alone.
const STRETCH: [f32; 2] = [0.75, 1.3];

/// A clip that plays once.
#[derive(Clone)]
pub struct Gesture {
    clip: usize,
    pub seconds: f32,
    length: f32,
}

/// What a body is doing on one tick.
#[derive(Default)]
pub struct Activity<'a> {
    pub pose: Option<&'a str>,
    /// It sits or is sitting down; it does either, or is getting up.
    pub is_seated: bool,
    pub is_on_seat: bool,
    pub is_speaking: bool,
    /// In metres a second while it walks: now, and at full pace.
    pub speed: Option<[f32; 2]>,
    pub is_run: bool,
}

#[derive(Clone)]
pub struct Performance {
    pub gesture: Option<Gesture>,
    pub feet: Feet,
    /// On a tick on which a foot lands, how many have before.
    pub footfall: Option<usize>,
    footfalls: usize,
    whole: Animator,
    /// With how far it has faded in.
    upper: Option<(Animator, f32)>,
}

fn looping(role: &Role, alias: &str) -> Option<Cue> {
    role.clips.get(alias).map(|&clip| Cue { clip: Some(clip), loops: true, rate: 1.0 })
}

fn resting(role: &Role, activity: &Activity) -> Cue {
    let posed = activity.pose.and_then(|pose| role.clip(pose).ok());
    let seated = role.clips.get("seated").filter(|_| activity.is_seated);
    Cue { clip: posed.or(seated.or(role.clips.get("idle")).copied()), loops: true, rate: 1.0 }
}

/// The clip for going at a speed, and how much its paces are stretched.
fn walking(role: &Role, [speed, full]: [f32; 2], is_run: bool) -> Option<(Cue, f32)> {
    let running = role.clips.get("run").filter(|_| is_run).map(|&clip| (clip, role.run_speed));
    let (clip, usual) = running.or_else(|| Some((*role.clips.get("walk")?, role.speed)))?;
    let stride = role.stride(clip);
    let own = stride.map_or(usual, |stride| stride.speed * role.scale);
    let has_feet = stride.is_some_and(|stride| !stride.contacts[0].is_empty());
    let stretch = if has_feet { (full / own).sqrt().clamp(STRETCH[0], STRETCH[1]) } else { 1.0 };
    Some((Cue { clip: Some(clip), loops: true, rate: speed / (own * stretch) }, stretch))
}

impl Performance {
    pub fn new(role: &Role, activity: &Activity) -> Self {
        let whole = Animator::new(resting(role, activity));
        Self {
            gesture: None,
            feet: Feet::default(),
            footfall: None,
            footfalls: 0,
            whole,
            upper: None,
        }
    }

    pub fn play(&mut self, role: &Role, clip: usize) {
        self.gesture = Some(Gesture {
            clip,
            seconds: 0.0,
            length: role.clip_seconds(clip).max(SHORTEST_GESTURE),
        });
        let cue = Cue { clip: Some(clip), loops: false, rate: 1.0 };
        for animator in
            [&mut self.whole].into_iter().chain(self.upper.as_mut().map(|(upper, _)| upper))
        {
            if animator.is_playing(cue) {
                animator.restart(cue);
            }
        }
    }

    /// `spots` are the body's before this tick and after.
    pub fn tick(&mut self, role: &Role, activity: &Activity, spots: [Spot; 2], seconds: f32) {
        self.gesture = self
            .gesture
            .take()
            .map(|gesture| Gesture { seconds: gesture.seconds + seconds, ..gesture });
        self.gesture.take_if(|gesture| gesture.seconds >= gesture.length);
        let gesture = self.gesture.as_ref().map(|gesture| Cue {
            clip: Some(gesture.clip),
            loops: false,
            rate: 1.0,
        });
        let talk =
            looping(role, "talk").filter(|_| activity.is_speaking && activity.pose.is_none());
        let walk = activity.speed.and_then(|speed| walking(role, speed, activity.is_run));

        let are_legs_busy = walk.is_some() || activity.is_on_seat;
        let is_layered = are_legs_busy && role.summary.rig.spine.is_some();
        let above = gesture.or(talk).filter(|_| is_layered);
        let cue = gesture
            .filter(|_| !is_layered)
            .or(walk.map(|(cue, _)| cue))
            .or(talk.filter(|_| !are_legs_busy));
        let cue = cue.unwrap_or_else(|| resting(role, activity));
        let walk = walk.filter(|(own, _)| *own == cue);
        self.tick_upper(above, seconds);

        let stride = walk
            .and(cue.clip)
            .and_then(|clip| role.stride(clip))
            .filter(|stride| !stride.contacts[0].is_empty());
        if !self.whole.is_playing(cue) {
            self.whole.restart(cue);
            // A walk begins with one foot under the body, where it stands.
            let begun = stride
                .map(|stride| stride.contacts[0][0])
                .map(|first| first.down.midpoint(first.up));
            let gone = self
                .gesture
                .as_ref()
                .filter(|_| !cue.loops)
                .map(|gesture| gesture.seconds - seconds);
            self.whole.seek(begun.or(gone).unwrap_or(0.0));
        }
        let before = self.whole.seconds();
        self.whole.tick(cue, seconds);

        self.feet = self.feet.under(role, spots[0]);
        let (now, length) =
            (self.whole.seconds(), cue.clip.map_or(0.0, |clip| role.clip_seconds(clip)).max(0.2));
        let mut has_landed = false;
        if let Some((stride, (_, stretch))) = stride.zip(walk) {
            let (length, speed) =
                (role.clip_seconds(cue.clip.unwrap_or(0)), stride.speed * role.scale * stretch);
            has_landed = self.feet.pace(
                role,
                spots[1],
                &Pacing { contacts: &stride.contacts, seconds: now, length, speed, stretch },
            );
        } else if activity.speed.is_some() || !cue.loops || activity.pose.is_some() {
            // A clip of walking is two paces long.
            has_landed =
                walk.is_some() && (2.0 * now / length) as u32 > (2.0 * before / length) as u32;
            self.feet.release(role, spots[1], seconds);
        } else {
            self.feet.stand(role, spots[1], seconds);
        }
        if let Some(times) = cue.clip.and_then(|clip| role.events.get(&clip)?.get("footstep")) {
            let round = |time: f32| if cue.loops { (time / length).floor() } else { time.signum() };
            has_landed = times.iter().any(|time| round(now - time) > round(before - time));
        }
        self.footfall = has_landed.then_some(self.footfalls);
        self.footfalls += usize::from(has_landed);
    }

    fn tick_upper(&mut self, cue: Option<Cue>, seconds: f32) {
        if let Some(cue) = cue {
            let gone = self.gesture.as_ref().map_or(0.0, |gesture| gesture.seconds - seconds);
            let (upper, _) = self.upper.get_or_insert_with(|| {
                let mut upper = Animator::new(cue);
                upper.seek(gone);
                (upper, 0.0)
            });
            upper.tick(cue, seconds);
        }
        self.upper.take_if(|(_, share)| {
            *share = (*share
                + seconds / CROSS_FADE_SECONDS * if cue.is_some() { 1.0 } else { -1.0 })
            .min(1.0);
            *share <= 0.0
        });
    }

    /// From 0 to 1, how far a second clip has all above the waist.
    pub fn upper_share(&self) -> f32 {
        self.upper.as_ref().map_or(0.0, |(_, share)| ease(*share))
    }

    pub fn weights(&self, model: &Model) -> Vec<f32> {
        let mut weights = self.whole.weights(model);
        if let Some((upper, share)) = &self.upper {
            for (weight, above) in weights.iter_mut().zip(upper.weights(model)) {
                *weight += (above - *weight) * share;
            }
        }
        weights
    }

    pub fn pose(&self, role: &Role, model: &Model) -> Vec<Transform> {
        let mut pose = self.whole.pose(model);
        if let Some(((upper, share), spine)) = self.upper.as_ref().zip(role.summary.rig.spine) {
            for (node, above) in upper
                .pose(model)
                .iter()
                .enumerate()
                .filter(|(node, _)| model.skeleton.is_within(*node, spine))
            {
                pose[node] = pose[node].blend(above, ease(*share));
            }
        }
        pose
    }
}
