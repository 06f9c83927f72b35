//! Makes the binary load the same libpython that it was linked against, refuses one that is too
//! old, defines `cfg(web)`, and sums up the code that an index depends on.

use std::error::Error;

/// An index holds what this code has made of a game's files, so any change here makes it stale.
const INDEX_SOURCES: [&str; 5] =
    ["Cargo.lock", "src/content", "src/formats", "src/geometry", "scripts/footlight"];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(web)");
    if std::env::var("CARGO_CFG_TARGET_ARCH")? == "wasm32" {
        println!("cargo::rustc-cfg=web");
    } else {
        let python = pyo3_build_config::get().version();
        if (python.major, python.minor) < (3, 11) {
            let remedy = "install a later one, and name it in PYO3_PYTHON";
            println!(
                "cargo::error=Footlight needs Python 3.11 or later, and found {python}; {remedy}"
            );
        }
        pyo3_build_config::add_libpython_rpath_link_args();
    }

    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    for source in INDEX_SOURCES {
        println!("cargo::rerun-if-changed={source}");
        for entry in walkdir::WalkDir::new(source).sort_by_file_name() {
            let path = entry?.into_path();
            if path.extension().is_some_and(|kind| kind == "rs" || kind == "py" || kind == "lock") {
                // Git may check a file out with either kind of line end.
                hasher.update(std::fs::read_to_string(path)?.replace('\r', "").as_bytes());
            }
        }
    }
    println!("cargo::rustc-env=INDEX_EDITION={:016x}", hasher.digest());
    Ok(())
}
