//! How far each prop's frames or clip have played.

use std::collections::BTreeMap;

use glam::{Mat4, Vec3};

use crate::content::scene::{Prop, PropClip, Scene};
use crate::content::{Content, TICK, ticks};
use crate::story::Story;

#[derive(Clone, Default)]
pub struct PropClocks(BTreeMap<String, PropClock>);

#[derive(Clone)]
struct PropClock {
    is_shown: bool,
    state: Option<String>,
    /// The state before this one. Its clip is played backwards if this one has none.
    former: Option<String>,
    /// Since it last changed. None if that was before the scene was shown.
    ticks: Option<u32>,
}

impl PropClock {
    /// With whether it is played backwards.
    fn clip<'a>(&self, prop: &'a Prop) -> Option<(&'a PropClip, bool)> {
        let of = |state: &Option<String>| prop.model.as_ref()?.clips.get(state.as_ref()?);
        of(&self.state).map(|clip| (clip, false)).or(of(&self.former).map(|clip| (clip, true)))
    }

    /// The clip, and how many ticks into it the prop is.
    fn pose<'a>(&self, prop: &'a Prop) -> Option<(&'a PropClip, u32)> {
        let (clip, is_backwards) = self.clip(prop)?;
        let played = self.ticks.unwrap_or(u32::MAX).min(clip.ticks);
        Some((clip, if is_backwards { clip.ticks - played } else { played }))
    }
}

impl PropClocks {
    /// Starts the clock of each prop that has been shown or changed.
    pub fn follow(&mut self, content: &Content, story: &Story) {
        let scene = story.scene();
        for name in content.scenes[scene].props.keys() {
            let is_shown = story.is_shown(content, scene, name);
            let state = story.prop_state(content, scene, name);
            match self.0.get_mut(name) {
                Some(clock) if clock.state.as_ref() != state => {
                    let prop = &content.scenes[scene].props[name];
                    let was = clock.pose(prop);
                    clock.former = std::mem::replace(&mut clock.state, state.cloned());
                    // One that turns back halfway through a clip goes on from there.
                    let skipped = match was.zip(clock.clip(prop)) {
                        Some(((old, at), (new, true))) if old.number == new.number => {
                            new.ticks - at
                        }
                        Some(((old, at), (new, false))) if old.number == new.number => at,
                        _ => 0,
                    };
                    (clock.is_shown, clock.ticks) = (is_shown, Some(skipped));
                }
                Some(clock) if clock.is_shown != is_shown => {
                    let has_model = content.scenes[scene].props[name].model.is_some();
                    (clock.is_shown, clock.ticks) = (is_shown, Some(0).filter(|_| !has_model));
                }
                Some(_) => {}
                None => {
                    let clock =
                        PropClock { is_shown, state: state.cloned(), former: None, ticks: None };
                    self.0.insert(name.clone(), clock);
                }
            }
        }
    }

    pub fn tick(&mut self) {
        for ticks in self.0.values_mut().flat_map(|clock| &mut clock.ticks) {
            *ticks = ticks.saturating_add(1);
        }
    }

    /// Plays a prop's frames from the first, though it was in their state already.
    pub fn restart(&mut self, prop: &str) {
        self.0.entry(prop.to_owned()).and_modify(|clock| clock.ticks = Some(0));
    }

    pub fn finish(&mut self, prop: &str) {
        self.0.entry(prop.to_owned()).and_modify(|clock| clock.ticks = None);
    }

    /// Since a prop last changed, if that was seen.
    pub fn ticks(&self, prop: &str) -> Option<u32> {
        self.0.get(prop)?.ticks
    }

    /// How long the change to a prop's present state takes.
    pub fn length(&self, scene: &Scene, name: &str) -> u32 {
        let Some((clock, prop)) = self.0.get(name).zip(scene.props.get(name)) else { return 0 };
        let layers = scene.shots.iter().flat_map(|shot| shot.layers());
        let own = layers.filter(|it| it.switch.prop == name && it.switch.state == clock.state);
        let frames = own.filter_map(|layer| layer.seconds()).map(ticks);
        frames.chain(clock.clip(prop).map(|(clip, _)| clip.ticks)).max().unwrap_or(0)
    }

    /// The clip that a prop's model is posed by, and the seconds into it.
    pub fn pose(&self, name: &str, prop: &Prop) -> Option<(usize, f32)> {
        let (clip, played) = self.0.get(name)?.pose(prop)?;
        Some((clip.number, played as f32 * TICK))
    }

    /// For someone at a point on a floor that is moving, from where it will leave them to where it
    /// has them now.
    pub fn carriage(&self, scene: &Scene, point: Vec3) -> Option<Mat4> {
        scene.set.floors.iter().filter(|floor| floor.state.is_some()).find_map(|floor| {
            let (clock, prop) = (self.0.get(&floor.prop)?, &scene.props[&floor.prop]);
            let (clip, played) = clock.pose(prop)?;
            let is_on = clock.ticks? < clip.ticks
                && clock.is_shown
                && floor.state == clock.state
                && scene.set.covers(floor, point);
            is_on.then(|| {
                clip.moves[played as usize] * prop.displacement(floor.state.as_ref()).inverse()
            })
        })
    }
}
