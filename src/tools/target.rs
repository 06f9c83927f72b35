//! The systems that a game is packed for.

use std::fmt;

use serde::Deserialize;

use crate::content::problem::Problem;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Target {
    Linux,
    Windows,
    Web,
    Macos,
}

impl Target {
    pub const THIS_SYSTEM: Self = if cfg!(windows) {
        Self::Windows
    } else if cfg!(target_os = "macos") {
        Self::Macos
    } else {
        Self::Linux
    };
}

/// As `--target` takes it.
impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// Something in a game that would not work everywhere. `check` warns of it, and `pack` refuses it for these targets.
#[derive(Clone, Deserialize)]
pub struct Obstacle {
    pub problem: Problem,
    pub targets: Vec<Target>,
}
