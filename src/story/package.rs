//! The sources of the `footlight` Python package, which the binary carries.

macro_rules! modules {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../scripts/footlight/", $name, ".py")))),*]
    };
}

/// What scripts import.
pub const INTERFACE: &[(&str, &str)] = modules![
    "__init__",
    "_actors",
    "_bridge",
    "_declarations",
    "_dialogs",
    "_first_times",
    "_kinds",
    "_manifest",
    "_sites",
    "_transitions",
    "_game",
    "_moments",
    "_scenes",
    "_steps",
    "_symbols",
    "_variables",
    "_profile_reads",
    "_screens",
    "_slices",
    "_symbol_rows",
    "_typed",
    "_values",
    "_widget",
    "interface",
    "ui",
    "kit/__init__",
    "kit/documents",
    "kit/journal",
    "kit/keypad",
    "kit/phone",
    "kit/shortcuts",
    "kit/tiles",
    "kit/travel_map",
    "kit/verb_coin"
];

/// What only the engine calls.
pub const MACHINERY: &[(&str, &str)] = modules![
    "_api",
    "_console",
    "_continuations",
    "_data_lines",
    "_neighbours",
    "_reading",
    "_driver",
    "_fuel",
    "_guard",
    "_hazards",
    "_imports",
    "_inventory_loops",
    "_loader",
    "_library",
    "_phrases",
    "_portability",
    "_rewrites",
    "_set_order",
    "_symbol_helpers",
    "_survey",
    "_syntax",
    "_uses",
    "_view_rewrites",
    "_viewing",
    "_yarn/__init__",
    "_yarn/checking",
    "_yarn/commands",
    "_yarn/expressions",
    "_yarn/keys",
    "_yarn/lines",
    "_yarn/loading",
    "_yarn/parsing",
    "_yarn/program",
    "_yarn/running",
    "_yarn/text",
    "_yarn/tree",
    "_yarn/values",
    "views/__init__"
];

/// The view of each of the engine's own screens, as `views/NAME`.
pub const VIEWS: &[(&str, &str)] = modules![
    "views/achievements",
    "views/buttons",
    "views/credits",
    "views/dialog",
    "views/ending",
    "views/hint",
    "views/inventory",
    "views/item",
    "views/keyboard",
    "views/load",
    "views/log",
    "views/options",
    "views/pause",
    "views/question",
    "views/save",
    "views/subtitles",
    "views/tips",
    "views/title",
    "views/toast",
    "views/verbs"
];

pub fn view_names() -> impl Iterator<Item = &'static str> + Clone {
    VIEWS.iter().map(|(module, _)| module.trim_start_matches("views/"))
}
