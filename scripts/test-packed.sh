#!/usr/bin/env bash
# `test-packed.sh FOOTLIGHT ROOT` packs the sample, and plays it in a Debian root with no Python and no GStreamer:
# read-only, at a path with spaces and accents, as a user with no rights. It needs root, Xvfb, xdotool and ffmpeg.
# The pictures that it takes are left in ROOT/home/player.
set -euo pipefail

footlight=$(realpath "${1:?name the footlight binary}")
root=$(realpath -m "${2:?name the folder for the Debian root}")
cd "$(dirname "$0")/.."
fail() { echo "FAIL $*" >&2; exit 1; }
((EUID == 0)) || fail "this needs root, for debootstrap and chroot"
# In a namespace of its own, the mounts end with the script.
[[ ${3:-} == unshared ]] || exec unshare --mount scripts/test-packed.sh "$footlight" "$root" unshared

scripts/debian-root.sh "$root"
found=$(find "$root" -xdev \( -name 'libpython*' -o -name 'libgst*' -o -name 'libasound*' -o -path '*/bin/python*' \))
[[ -z $found ]] || fail "the root is not bare: $found"

scratch=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; rm -rf "$scratch"' EXIT
"$footlight" pack game_data --out "$scratch/out"
place="/opt/Mes jeux/l'été à Noël"
home=$root/home/player
rm -rf "$home"
mkdir -p "$scratch/place" "$root$place" "$home" "$root/tmp/.X11-unix"
tar -xf "$scratch"/out/*.tar.gz -C "$scratch/place"
mount --bind -o ro "$scratch/place" "$root$place"
mount -t proc proc "$root/proc"

game() {
  env -i HOME=/home/player ${DISPLAY:+DISPLAY=$DISPLAY} "$(command -v chroot)" --userspec=65534:65534 "$root" \
    "$place/lamplighter/lamplighter" "$@"
}
# Whether two pictures agree to 40 dB.
alike() {
  ffmpeg -i "$1" -i "$2" -lavfi psnr -f null - 2>&1 | grep -Eq 'average:(inf|[4-9][0-9]\.)'
}

# The walkthrough, up to the first film.
sed '/^use lamp with oil/q' game_data/playtests/walkthrough.play >"$home/film.play"
printf '%s\n' 'use lamp with matches &' 'wait 3.5 &' 'screenshot film.png' 'save quick' >>"$home/film.play"
chown -R 65534:65534 "$home"

unset DISPLAY
game test
game test --lang fr
game test /home/player/film.play --out /home/player
"$footlight" test game_data "$home/film.play" --out "$scratch/unpacked" >/dev/null
alike "$home/film.png" "$scratch/unpacked/film.png" || fail "the film differs from the engine's own picture of it"
echo "ok   the film, with no window"

# In a window, Continue loads the save that was made during the film, which then plays from its start.
saves=$home/.local/share/footlight/lamplighter/saves
mkdir -p "$saves"
cp "$home/saves/quick.json" "$saves"
chown -R 65534:65534 "$home"
eventually() {
  for _ in {1..600}; do "${@:2}" >/dev/null 2>&1 && return; sleep 0.1; done
  fail "never saw $1: $(cat "$scratch/said" 2>/dev/null)"
}
Xvfb -displayfd 3 -screen 0 1280x720x24 3>"$scratch/display" 2>/dev/null &
eventually "the X server" test -s "$scratch/display"
export DISPLAY=:$(<"$scratch/display")
mount --bind /tmp/.X11-unix "$root/tmp/.X11-unix"
game --record /home/player/window.play 2>"$scratch/said" &
player=$!
eventually "the window" xdotool search --onlyvisible --name Lamplighter windowfocus
grab() { ffmpeg -y -v error -f x11grab -draw_mouse 0 -i "$DISPLAY" -frames:v 1 "$home/$1"; }
is_drawn() { grab title.png && (($(stat -c %s "$home/title.png") > 100000)); }
eventually "the title" is_drawn
xdotool key Return sleep 1
grab window-1.png
sleep 1
grab window-2.png
eventually "the film's end" grep -q end-film "$home/window.play"
alike "$home/window-1.png" "$home/window-2.png" && fail "the film stands still in the window"
xdotool key Escape sleep 0.5 key Escape sleep 0.5 key Up Return
has_quit() { ! kill -0 $player; }
eventually "the game quit" has_quit
wait $player || fail "the game ended badly: $(cat "$scratch/said")"
grep -v 'without sound' "$scratch/said" && fail "the game complained"
echo "ok   the film, in a window"
