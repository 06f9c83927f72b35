//! Keeps the profile between runs. Another game may be running, so each change is merged with what
//! is stored.

use super::{Pace, Runtime};
use crate::platform::terminal;
use crate::save::Profile;

pub const PROFILE_FILE: &str = "profile.json";

impl Runtime {
    /// Takes up the profile that was kept, and keeps it from now on.
    pub fn read_profile(&mut self) {
        let stored = self.stored_profile().unwrap_or_else(|cause| {
            self.tell_of_profile(&cause);
            Profile::default()
        });
        self.set_profile(stored.clone());
        // A shop that was offline when one was earned hears of it now.
        for id in stored.achievements.iter().filter(|_| self.pace == Pace::Live) {
            if self.game.project().content.achievement(id).is_ok() {
                self.game.tell_of_achievement(id);
            }
        }
        self.kept_profile = Some(stored);
    }

    fn set_profile(&mut self, profile: Profile) {
        #[cfg(not(web))]
        if let Some(recorder) = self.recorder.as_mut().filter(|_| profile != *self.game.profile()) {
            recorder.profile(&profile);
        }
        self.game.set_profile(profile);
    }

    /// One that would lose anything by being written again is copied first. It is an error if that
    /// cannot be done.
    fn stored_profile(&self) -> Result<Profile, String> {
        let settings = &self.platform.settings;
        let Some(text) = settings.read(PROFILE_FILE) else { return Ok(Profile::default()) };
        let read = text.and_then(|text| Profile::from_text(&text));
        let cause = match &read {
            Ok(profile) if profile.fits(&self.game.project().registry) => return read,
            Ok(_) => "it has a value that the game can no longer hold",
            Err(cause) => cause,
        };
        let ending =
            |number| if number == 1 { "kept".to_owned() } else { format!("kept-{number}") };
        let (file, copy) =
            (settings.describe(PROFILE_FILE), settings.keep_copy(PROFILE_FILE, &ending)?);
        terminal::warning(format_args!(
            "{file} cannot be read whole, since {cause}; it is kept as {copy}"
        ));
        Ok(read.unwrap_or_default())
    }

    pub(super) fn keep_profile(&mut self) {
        let Some(before) = self.kept_profile.clone() else { return };
        if let Err(cause) = self.merge_into_stored(&before, &self.game.profile().clone()) {
            self.tell_of_profile(&cause);
        }
    }

    fn merge_into_stored(&mut self, before: &Profile, after: &Profile) -> Result<(), String> {
        let (mut stored, project) = (self.stored_profile()?, self.game.project().clone());
        // The file may have gone since it was read.
        if stored == Profile::default() {
            stored = self.game.profile().clone();
        }
        stored.merge(&project.registry, before, after);
        self.platform.settings.replace(PROFILE_FILE, &stored.to_text())?;
        self.set_profile(stored.clone());
        self.kept_profile = Some(stored);
        Ok(())
    }

    /// Adds what a file from elsewhere holds. False if it is no profile.
    #[cfg(web)]
    pub fn adopt_profile(&mut self, text: &str) -> bool {
        Profile::from_text(text)
            .and_then(|other| self.merge_into_stored(&Profile::default(), &other))
            .is_ok()
    }

    fn tell_of_profile(&mut self, cause: &str) {
        self.tell("The profile was not saved: {cause}.", &[("cause", cause)]);
    }
}
