//! Holds the source to the layers in `docs/architecture.md`.

use std::path::{Path, PathBuf};

use crate::kit::project;

/// A module may import only from those before it.
const ORDER: [&str; 16] = [
    "geometry", "content", "frame", "story", "stage", "ui", "save", "game", "solver", "platform",
    "backend", "runtime", "tools", "app", "bench", "cli",
];
const CORE: usize = 9;
const NOT_IN_CORE: [&str; 20] = [
    "std::fs",
    "std::io",
    "std::env",
    "std::net",
    "std::path",
    "std::process",
    "std::thread",
    "std::time",
    "HashMap",
    "HashSet",
    "println!",
    "wgpu",
    "winit",
    "pyo3",
    "rodio",
    "gstreamer",
    "jiff",
    "directories",
    "tempfile",
    "load_system_fonts",
];

/// What only these files may use, so that nothing is printed raw or written over. A crash report
/// and a packed game's draft go into files that are new.
const GUARDED: [(&[&str], &[&str]); 2] = [
    (
        &["println!", "print!", "io::stdout", "io::stderr"],
        &["platform/terminal.rs", "runtime/crash.rs", "runtime/hints/host.rs"],
    ),
    (
        &[
            "fs::write",
            "fs::copy",
            "fs::rename",
            "fs::remove_",
            "File::create",
            "File::options",
            "OpenOptions",
            "save_buffer",
        ],
        &["platform/output.rs", "runtime/crash.rs", "tools/pack/"],
    ),
];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| {
            if path.is_dir() {
                sources(&path)
            } else {
                Vec::from_iter(
                    path.extension().is_some_and(|kind| kind == "rs").then_some(path.clone()),
                )
            }
        })
        .collect()
}

/// The modules that a text names after `prefix`, also inside braces.
fn named_after<'a>(text: &'a str, prefix: &str) -> Vec<&'a str> {
    let word = |text: &'a str| {
        text.trim_start()
            .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .next()
            .unwrap()
    };
    let names = |rest: &'a str| match rest.strip_prefix('{') {
        Some(list) => list.split(';').next().unwrap().split(',').map(word).collect(),
        None => vec![word(rest)],
    };
    text.split(prefix).skip(1).flat_map(names).collect()
}

fn faults(file: &str, text: &str) -> Vec<String> {
    let mut parts = file.trim_end_matches(".rs").split('/');
    let (module, inner) = (parts.next().unwrap(), parts.next());
    let mut faults = Vec::from_iter(
        (!text.starts_with("//! ")).then(|| format!("{file} does not open with its job")),
    );
    if ["lib", "main"].contains(&module) {
        return faults;
    }
    let rank = ORDER
        .iter()
        .position(|name| *name == module)
        .unwrap_or_else(|| panic!("{file} is in no layer"));
    let later =
        named_after(text, "crate::").into_iter().filter(|name| ORDER[rank + 1..].contains(name));
    let siblings = named_after(text, "crate::backend::")
        .into_iter()
        .filter(|name| module == "backend" && Some(*name) != inner);
    let platform = NOT_IN_CORE.into_iter().filter(|name| rank < CORE && text.contains(name));
    let climbing = text.contains("super::super").then_some("super::super");
    let product = text.split("#[test]").next().unwrap();
    for (names, _) in
        GUARDED.iter().filter(|(_, homes)| !homes.iter().any(|home| file.starts_with(home)))
    {
        faults.extend(
            names
                .iter()
                .filter(|name| product.contains(*name))
                .map(|name| format!("{file} uses {name}")),
        );
    }
    faults.extend(
        later
            .chain(siblings)
            .chain(platform)
            .chain(climbing)
            .map(|name| format!("{file} uses {name}")),
    );
    faults
}

#[test]
fn the_source_keeps_to_its_layers() {
    let root = project("src");
    let check = |path: &PathBuf| {
        faults(
            path.strip_prefix(&root).unwrap().to_str().unwrap(),
            &std::fs::read_to_string(path).unwrap(),
        )
    };
    assert_eq!(sources(&root).iter().flat_map(check).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn breaches_are_noticed() {
    assert_eq!(
        faults("story/a.rs", "//! A.\nuse crate::{content, ui::Ui};"),
        ["story/a.rs uses ui"]
    );
    assert_eq!(
        faults("game/a.rs", "//! A.\nuse std::time::Instant;"),
        ["game/a.rs uses std::time"]
    );
    assert_eq!(faults("cli/a.rs", "//! A.\nstd::fs::write(a, b);"), ["cli/a.rs uses fs::write"]);
    assert_eq!(
        faults("backend/audio.rs", "//! A.\nuse crate::backend::video;"),
        ["backend/audio.rs uses video"]
    );
}
