#!/usr/bin/env bash
# `test-install.sh TARGET_DIR [git|package]` installs the last commit outside the checkout, from a git URL and from
# the crate's archive. Each copy, with its sources gone, must then make a game, test it, play it and pack it.
# They are debug builds, so that TARGET_DIR's dependencies serve again. It needs Xvfb, xdotool and ffmpeg.
set -euo pipefail

target=$(realpath -m "${1:?name the folder to build in}")
checkout=$(realpath "$(dirname "$0")/..")
scratch=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; rm -rf "$scratch"' EXIT
cd "$scratch"

fail() { echo "FAIL $*" >&2; exit 1; }
eventually() {
  for _ in {1..600}; do "${@:2}" >/dev/null 2>&1 && return; sleep 0.1; done
  fail "never saw $1: $(cat said 2>/dev/null)"
}
install() { cargo install --quiet --locked --debug --target-dir "$target" --root "$scratch/$way" "$@"; }

install_git() {
  install --git "file://$scratch/source" footlight
}

install_package() {
  (cd source && cargo package --quiet --locked --no-verify --target-dir "$scratch/source/target")
  local size
  size=$(stat -c %s source/target/package/*.crate)
  echo "the crate is $size bytes"
  ((size <= 10000000)) || fail "a crate may be no larger than 10 MB"
  mkdir crate
  # With the archive's own dates, Cargo could take an earlier build for this one.
  tar -xmf source/target/package/*.crate -C crate --strip-components 1
  install --path crate
}

Xvfb -displayfd 3 -noreset -screen 0 1280x720x24 3>display 2>/dev/null &
eventually "the X server" test -s display
export DISPLAY=:$(<display)
is_drawn() {
  ffmpeg -y -v error -f x11grab -i "$DISPLAY" -frames:v 1 screen.png && (($(stat -c %s screen.png) > 10000))
}

for way in ${2:-git package}; do
  git clone --quiet "$checkout" source
  "install_$way"
  (cd source/scripts && python3 -B -m templates template linux --engine "$scratch/$way/bin/footlight" --out "$scratch/$way/templates")
  rm -rf source crate
  footlight=(env "XDG_DATA_HOME=$scratch/$way/data" "$way/bin/footlight")
  "${footlight[@]}" new game "$way/my_game" >/dev/null
  "${footlight[@]}" test "$way/my_game"
  "${footlight[@]}" play "$way/my_game" 2>said &
  eventually "the window" xdotool search --onlyvisible --name my_game windowfocus
  eventually "the title" is_drawn
  xdotool key Return sleep 1 key F5
  eventually "a save" test -s "$way/data/footlight/my_game/saves/quick.json"
  kill $!
  wait $! || true
  grep -v 'without sound' said && fail "the game complained"
  "${footlight[@]}" pack "$way/my_game" --out "$way/packed"
  echo "ok   installed from $way"
done
