#!/usr/bin/env bash
# Builds the page that plays a game in a browser, as TARGET/web/page: `build-web.sh TARGET [PROFILE]`.
# It installs what it needs under TARGET/web.
set -euo pipefail

web=$1/web
profile=${2:-release}
triple=wasm32-unknown-unknown
pyodide=314.0.8
mkdir -p "$web/page/pyodide"

# Where rustup cannot add the target, conda-forge has a toolchain with it.
if [[ ! -d $web/rust ]] && ! rustup target add "$triple" 2>/dev/null; then
  micromamba create --yes --quiet --prefix "$web/rust" --channel conda-forge \
    rust=1.96.0 "rust-std-$triple=1.96.0"
fi
PATH=$web/rust/bin:$PATH cargo rustc --locked --lib --crate-type cdylib --no-default-features \
  --profile "$profile" --target "$triple" --target-dir "$web"
cargo run --quiet --locked --manifest-path web/bindgen/Cargo.toml --target-dir "$web/bindgen" -- \
  "$web/$triple/$profile/footlight.wasm" "$web/page"

npm install --silent --no-audit --no-fund --prefix "$web" "pyodide@$pyodide"
cp "$web"/node_modules/pyodide/{pyodide.mjs,pyodide.asm.*,pyodide-lock.json,python_stdlib.zip} "$web/page/pyodide"
cp web/{index.html,footlight.js} "$web/page"
