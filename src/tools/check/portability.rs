//! What works on the author's system and would not on another.

use std::collections::BTreeSet;

use crate::content::problem::Problem;
use crate::tools::survey::Survey;
use crate::tools::target::{Obstacle, Target};

/// Windows takes these for devices, whatever follows a dot.
const DEVICES: [&str; 6] = ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"];
const NUMBERED_DEVICES: [&str; 2] = ["COM", "LPT"];
const FORBIDDEN_SIGNS: &str = "<>:\"\\|?*";

pub fn obstacles(id: &str, files: &BTreeSet<String>, survey: &Survey) -> Vec<Obstacle> {
    let mut obstacles = survey.obstacles.clone();
    let mut refuse = |file: &str, message| {
        obstacles.push(Obstacle {
            problem: Problem::in_file(file, message),
            targets: vec![Target::Windows],
        })
    };
    if let Some(fault) = fault_on_windows(id) {
        refuse("game.toml", format!("the id names the executable, and {fault}; change it"));
    }
    // A folder is named once, however much is in it.
    let mut seen = BTreeSet::new();
    for file in files {
        for end in file.match_indices('/').map(|(end, _)| end).chain([file.len()]) {
            let path = &file[..end];
            if seen.insert(path)
                && let Some(fault) = path.rsplit('/').next().and_then(fault_on_windows)
            {
                refuse(path, format!("{fault}; rename it"));
            }
        }
    }
    obstacles
}

fn fault_on_windows(name: &str) -> Option<String> {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_uppercase();
    let is_port = |device: &&str| {
        stem.strip_prefix(device)
            .is_some_and(|number| number.chars().count() == 1 && "123456789¹²³".contains(number))
    };
    if DEVICES.contains(&stem.as_str()) || NUMBERED_DEVICES.iter().any(is_port) {
        Some(format!("Windows reserves the name {stem}"))
    } else if let Some(sign) =
        name.chars().find(|sign| sign.is_ascii_control() || FORBIDDEN_SIGNS.contains(*sign))
    {
        Some(format!("Windows allows no `{sign}` in a name"))
    } else {
        name.ends_with(['.', ' '])
            .then(|| "Windows drops the dot or space that a name ends in".to_owned())
    }
}

#[test]
fn names_are_judged_as_windows_does() {
    for name in [
        "aux",
        "Con.png",
        "nul.tar.gz",
        "com1.ogg",
        "LPT²",
        "prn .txt",
        "what?.ogg",
        "a:b",
        "notes.",
        "a ",
    ] {
        assert!(fault_on_windows(name).is_some(), "{name}");
    }
    for name in ["auxiliary", "icon.png", "com.ogg", "com10", "com12", "a.con", "l'été & co"] {
        assert_eq!(fault_on_windows(name), None);
    }
}
