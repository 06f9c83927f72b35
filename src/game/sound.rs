//! What should be heard on this tick.

use glam::Vec3;

use super::acting::point_named;
use super::picture::Shown;
use crate::content::Content;
use crate::content::scene_sound::{SoundSource, USUAL_RANGE};
use crate::frame::{Loop, Sound, Soundscape, Speech};
use crate::stage::Stage;
use crate::stage::speech::SpokenLine;
use crate::story::{Story, Track};
use crate::ui::Ui;

/// Seconds that a change of music or ambience takes when no script gave a time for it.
const USUAL_FADE: f32 = 1.5;
/// The same for a scene's own sounds.
const SOURCE_FADE: f32 = 0.3;
/// How much quieter the far side is for a sound at the edge of the screen.
const WIDTH: f32 = 0.7;

/// The volume, left and right, of a sound from a place. It pans with the picture, and fades with its
/// distance from the player.
fn gains(
    Shown { content, story, stage, shot, framing, .. }: &Shown,
    place: &str,
    range: f32,
) -> Option<[f32; 2]> {
    let point = point_named(content, story, stage, place)?;
    let ears = point_named(content, story, stage, story.player()).unwrap_or(point);
    let nearness = (1.0 - point.distance(ears) / range).max(0.0);
    // What is behind the camera is heard on the side that it is on.
    let (camera, depth) = (&shot.camera, shot.camera.depth_of(point));
    let before: Vec3 = point + camera.forward() * (1.0 - depth).max(0.0);
    let seen = camera.project(before).filter(|_| !shot.is_closeup);
    let side = seen.map_or(0.0, |pixel| 2.0 * framing.point(pixel).x / content.size.x as f32 - 1.0);
    Some([side, -side].map(|away| nearness * nearness * (1.0 - WIDTH * away.clamp(0.0, 1.0))))
}

/// What has been asked for since the last tick's sound was given out.
#[derive(Default)]
pub struct SoundQueue {
    /// Each perhaps with the place that it comes from.
    pub effects: Vec<(Sound, Option<String>)>,
    /// The interface's, which are heard in a pause too.
    pub clicks: Vec<String>,
    /// By track.
    fades: [Option<f32>; 2],
}

impl SoundQueue {
    pub fn set_fade(&mut self, track: Track, seconds: f32) {
        self.fades[track as usize] = Some(seconds);
    }

    /// One for each foot that has landed on this tick.
    pub fn add_footsteps(&mut self, content: &Content, story: &Story, stage: &Stage) {
        let scene = story.current_scene(content);
        for (name, body) in &stage.bodies {
            let Some(count) = body.performance.footfall else { continue };
            let is_there = |piece: &_| story.has_piece(content, story.scene(), piece);
            let files = scene.sound.footsteps_at(&scene.set, body.spot.position, is_there);
            if let Some(path) = files.get(count % files.len().max(1)) {
                self.effects.push((Sound { path: path.clone(), volume: 1.0 }, Some(name.clone())));
            }
        }
    }

    /// `lines` are those being spoken. Their voices are left out while `is_held`.
    pub fn into_soundscape(
        self,
        (story, stage): (&Story, &Stage),
        shown: &Shown,
        ui: &Ui,
        lines: &[&SpokenLine],
        is_held: bool,
    ) -> Soundscape {
        let content = shown.content;
        let (options, volumes) = (&ui.options, content.volumes);
        let share = |per_cent: u32| (per_cent as f32 / 100.0) * (per_cent as f32 / 100.0);
        let scaled = |sound: Sound, volume: f32| Sound { volume: sound.volume * volume, ..sound };

        let looping = |track: Track, sound: Option<Sound>, volume: f32| {
            // A film has its own track. A save may name a file that is gone, or was never the
            // game's.
            let volume = if stage.film.is_some() { 0.0 } else { volume };
            let sound = sound.filter(|sound| content.files.contains(&sound.path));
            Loop {
                points: sound
                    .as_ref()
                    .and_then(|sound| content.loop_points.get(&sound.path).copied()),
                sound: sound.map(|sound| scaled(sound, volume)),
                fade: self.fades[track as usize].unwrap_or(USUAL_FADE),
            }
        };
        let music = match &content.theme.title_music {
            Some(path) if ui.is_on_title() => Some(Sound { path: path.clone(), volume: 1.0 }),
            _ => story.track(Track::Music).cloned(),
        };
        let music = looping(Track::Music, music, volumes.music * share(options.music));
        let ambience = story.track(Track::Ambience).cloned();
        let ambience =
            looping(Track::Ambience, ambience, volumes.ambience * share(options.ambience));

        let scene = content.scenes.get(shown.story.scene()).filter(|_| !ui.is_on_title());
        let source = |(name, source): (&String, &SoundSource)| {
            let gains = gains(shown, &source.place, source.range)
                .filter(|_| shown.story.is_on(content, &source.switch))?;
            let sound = Some(Sound { path: source.path.clone(), volume: source.volume });
            let wanted =
                looping(Track::Ambience, sound, volumes.ambience * share(options.ambience));
            Some((name.clone(), (Loop { fade: SOURCE_FADE, ..wanted }, gains)))
        };
        let sources =
            scene.iter().flat_map(|scene| &scene.sound.sources).filter_map(source).collect();
        let place = |name: &String| Some((name.clone(), gains(shown, name, USUAL_RANGE)?));
        let has_footsteps = scene.is_some_and(|scene| !scene.sound.footsteps.is_empty());
        let walkers = shown.stage.bodies.keys().filter(|_| has_footsteps);
        let places = stage.sound_places.iter().chain(walkers).filter_map(place).collect();

        let mut voices = Vec::new();
        for line in lines {
            if let Some(voice) = &line.voice
                && !is_held
            {
                let sound = Sound {
                    path: voice.path.clone(),
                    volume: volumes.voice * share(options.voice),
                };
                voices.push(Speech { serial: line.serial, sound, is_radio: line.is_radio });
            }
        }
        let effects_volume = volumes.effects * share(options.effects);
        Soundscape {
            music,
            ambience,
            voices,
            is_ducked: !lines.is_empty(),
            sources,
            places,
            reverb: scene.and_then(|scene| scene.sound.reverb),
            effects: self
                .effects
                .into_iter()
                .map(|(sound, place)| (scaled(sound, effects_volume), place))
                .collect(),
            clicks: self
                .clicks
                .into_iter()
                .map(|path| Sound { path, volume: effects_volume })
                .collect(),
            film_volume: share(options.music.max(options.voice).max(options.effects)),
            is_paused: ui.is_paused(),
        }
    }
}
