//! What should be heard on this tick.

use crate::content::Content;
use crate::frame::{Loop, Sound, Soundscape, Speech};
use crate::stage::Stage;
use crate::stage::speech::SpokenLine;
use crate::story::{Story, Track};
use crate::ui::Ui;

/// Seconds that a change of music or ambience takes when no script gave a time for it.
const USUAL_FADE: f32 = 1.5;

/// What has been asked for since the last tick's sound was given out.
#[derive(Default)]
pub struct SoundQueue {
    pub effects: Vec<Sound>,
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
    pub fn add_footsteps(&mut self, stage: &Stage, files: &[String]) {
        if files.is_empty() {
            return;
        }
        for count in stage.bodies.values().filter_map(|body| body.performance.footfall) {
            self.effects.push(Sound { path: files[count % files.len()].clone(), volume: 1.0 });
        }
    }

    /// `lines` are those being spoken. Their voices are left out while `is_held`.
    pub fn into_soundscape(
        self,
        content: &Content,
        story: &Story,
        stage: &Stage,
        ui: &Ui,
        lines: &[&SpokenLine],
        is_held: bool,
    ) -> Soundscape {
        let (options, volumes) = (&ui.options, content.volumes);
        let share = |per_cent: u32| (per_cent as f32 / 100.0) * (per_cent as f32 / 100.0);
        let scaled = |sound: Sound, volume: f32| Sound { volume: sound.volume * volume, ..sound };

        let looping = |track: Track, sound: Option<Sound>, volume: f32| {
            // A film has its own track. A save may name a file that is gone, or was never the
            // game's.
            let volume = if stage.film.is_some() { 0.0 } else { volume };
            let sound = sound.filter(|sound| content.files.contains(&sound.path));
            Loop {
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
            effects: self.effects.into_iter().map(|sound| scaled(sound, effects_volume)).collect(),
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
