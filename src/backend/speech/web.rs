//! Reads text aloud through a browser's own voices.

use web_sys::SpeechSynthesisUtterance;

#[derive(Default)]
pub struct Speaker(());

impl Speaker {
    /// Cuts off whatever was being read. False if the browser cannot read aloud.
    pub fn say(&mut self, text: &str, language: &str) -> bool {
        let voice = web_sys::window().and_then(|window| window.speech_synthesis().ok());
        let Some((voice, words)) = voice.zip(SpeechSynthesisUtterance::new_with_text(text).ok())
        else {
            return false;
        };
        words.set_lang(&language.replace('_', "-"));
        voice.cancel();
        voice.speak(&words);
        true
    }
}
