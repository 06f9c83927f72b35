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
    "_variables"
];

/// What only the engine calls.
pub const MACHINERY: &[(&str, &str)] = modules![
    "_api",
    "_console",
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
    "_uses"
];
