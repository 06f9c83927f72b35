//! Reads text aloud through the system's own speech command, so that nothing has to be linked for
//! it.

use std::io::Write;
use std::process::{Child, Command, Stdio};

#[derive(Default)]
pub struct Speaker {
    speaking: Vec<Child>,
}

impl Speaker {
    /// Cuts off whatever was being read. False if this or an earlier text found no service to read
    /// it.
    pub fn say(&mut self, text: &str, language: &str) -> bool {
        let mut has_failed = false;
        self.speaking.retain_mut(|child| {
            let status = child.try_wait().ok().flatten();
            has_failed |= status.is_some_and(|status| status.code().is_some_and(|code| code != 0));
            status.is_none()
        });
        let text = text.replace('\0', " ");
        let mut command = if cfg!(windows) {
            let script = "Add-Type -AssemblyName System.Speech; [Console]::InputEncoding = [Text.Encoding]::UTF8; \
                (New-Object System.Speech.Synthesis.SpeechSynthesizer).Speak([Console]::In.ReadToEnd())";
            let mut command = Command::new("powershell");
            command.args(["-NoProfile", "-Command", script]);
            command
        } else if cfg!(target_os = "macos") {
            Command::new("say")
        } else {
            // Speech Dispatcher itself drops a text when the next one comes.
            let mut command = Command::new("spd-say");
            command.args([
                "--application-name",
                "footlight",
                "--language",
                &language.replace('_', "-"),
                "--",
                &text,
            ]);
            command
        };
        let takes_input = cfg!(any(windows, target_os = "macos"));
        if takes_input {
            for child in &mut self.speaking {
                drop(child.kill());
            }
        }
        command
            .stdin(if takes_input { Stdio::piped() } else { Stdio::null() })
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        // Without CREATE_NO_WINDOW, a console would open for each text.
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000);
        let Ok(mut child) = command.spawn() else { return false };
        if let Some(mut input) = child.stdin.take() {
            input.write_all(text.as_bytes()).ok();
        }
        self.speaking.push(child);
        !has_failed
    }
}
