//! What should be heard on this tick.

use super::Game;
use crate::frame::{Sound, Soundscape, Speech};
use crate::stage::speech::Line;

impl Game {
    pub(super) fn soundscape(&mut self) -> Soundscape {
        let effects = std::mem::take(&mut self.effects);
        let (content, stage) = (&self.book.content, &self.stage);
        let scaled = |sound: Sound, volume: f32| Sound { volume: sound.volume * volume, ..sound };
        // A film has its own track. A save may name a file that is gone, or that was never the game's.
        let under_film = if stage.film.is_some() { 0.0 } else { 1.0 };
        let looping = |sound: &Option<Sound>, volume: f32| {
            sound
                .clone()
                .filter(|sound| content.files.contains(&sound.path))
                .map(|sound| scaled(sound, volume * under_film))
        };
        let voice = |line: &Line| {
            let sound = Sound { path: line.voice.as_ref()?.path.clone(), volume: content.volumes.voice };
            Some(Speech { serial: line.serial, sound, is_radio: line.is_radio })
        };
        Soundscape {
            music: looping(&self.story.music, content.volumes.music),
            ambience: looping(&self.story.ambience, content.volumes.ambience),
            cross_fade: self.cross_fade,
            voices: self.speech().filter_map(voice).collect(),
            is_ducked: self.speech().next().is_some(),
            effects: effects.into_iter().map(|sound| scaled(sound, content.volumes.effects)).collect(),
            is_paused: self.ui.is_paused(),
        }
    }
}
