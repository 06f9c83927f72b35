//! What should be heard on this tick.

use super::Game;
use crate::frame::{Sound, Soundscape, Speech};
use crate::stage::speech::SpokenLine;

impl Game {
    pub(super) fn soundscape(&mut self) -> Soundscape {
        let effects = std::mem::take(&mut self.effects);
        let options = &self.ui.options;
        let share = |per_cent: u32| (per_cent as f32 / 100.0).powi(2);
        let title =
            self.ui.is_on_title().then(|| self.project.content.theme.title_music.clone()).flatten();
        let (content, stage) = (&self.project.content, &self.stage);
        let scaled = |sound: Sound, volume: f32| Sound { volume: sound.volume * volume, ..sound };
        // A film has its own track. A save may name a file that is gone, or that was never the game's.
        let under_film = if stage.film.is_some() { 0.0 } else { 1.0 };
        let looping = |sound: &Option<Sound>, volume: f32| {
            sound
                .clone()
                .filter(|sound| content.files.contains(&sound.path))
                .map(|sound| scaled(sound, volume * under_film))
        };
        let voice = |line: &SpokenLine| {
            let sound = Sound {
                path: line.voice.as_ref()?.path.clone(),
                volume: content.volumes.voice * share(options.voice),
            };
            Some(Speech { serial: line.serial, sound, is_radio: line.is_radio })
        };
        Soundscape {
            music: looping(
                &title.map(|path| Sound { path, volume: 1.0 }).or(self.story.music.clone()),
                content.volumes.music * share(options.music),
            ),
            ambience: looping(
                &self.story.ambience,
                content.volumes.ambience * share(options.ambience),
            ),
            cross_fade: self.cross_fade,
            voices: self
                .speech()
                .filter(|_| self.cutscene.as_ref().is_none_or(|playing| !playing.is_held))
                .filter_map(voice)
                .collect(),
            is_ducked: self.speech().next().is_some(),
            effects: effects
                .into_iter()
                .map(|sound| scaled(sound, content.volumes.effects * share(options.effects)))
                .collect(),
            film_volume: share(options.music.max(options.voice).max(options.effects)),
            is_paused: self.ui.is_paused(),
        }
    }
}
