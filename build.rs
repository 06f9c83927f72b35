//! Makes the binary load the same libpython that it was linked against, and says whether it can
//! pack games.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "python")]
    pyo3_build_config::add_libpython_rpath_link_args();
    println!("cargo::rustc-check-cfg=cfg(packs)");
    if cfg!(all(feature = "python", feature = "video", feature = "tools")) {
        println!("cargo::rustc-cfg=packs");
    }
}
