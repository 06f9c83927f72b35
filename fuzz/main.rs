//! Feeds libFuzzer's inputs to the parser that `FUZZ_TARGET` names. `fuzz/run` builds and runs it.
#![no_main]

use std::sync::LazyLock;

static TARGET: LazyLock<footlight::FuzzTarget> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_TARGET").expect("FUZZ_TARGET names a parser");
    footlight::FUZZ_TARGETS
        .into_iter()
        .find(|target| target.0 == name)
        .expect("there is such a parser")
});

libfuzzer_sys::fuzz_target!(
    init: std::fs::write(format!("{}/seed", TARGET.0), TARGET.1()).expect("the corpus can be written"),
    |bytes: &[u8]| TARGET.2(bytes)
);
