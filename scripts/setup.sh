#!/usr/bin/env bash
# Installs the system packages that Footlight needs, and those of each purpose that is named below.
# Where there is no apt, it says what to install.
set -euo pipefail

packages=(
  build-essential pkg-config python3-dev
  libgstreamer1.0-dev libgstreamer-plugins-base1.0-dev gstreamer1.0-plugins-base gstreamer1.0-plugins-good
  libasound2-dev libudev-dev libvulkan1 mesa-vulkan-drivers libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1
)
needs="a C compiler and pkg-config; Python 3.11 or later, with its shared library; GStreamer with its
development files and its base and good plug-ins; a graphics driver; on Linux, the development files of ALSA and udev"
for purpose in "$@"; do
  case $purpose in
  test)
    packages+=(python3-venv ffmpeg xvfb xdotool x11-xkb-utils openbox fonts-noto-cjk gettext patchelf libegl1 libgl1-mesa-dri)
    needs+="; for the tests, ffmpeg, Xvfb, xdotool, setxkbmap, Openbox, gettext, patchelf, Mesa's OpenGL and a Japanese font"
    ;;
  linux)
    packages+=(patchelf)
    needs+="; for the Linux template, patchelf and dpkg"
    ;;
  windows)
    packages+=(gcc-mingw-w64-x86-64 python3-pip)
    needs+="; for the Windows template, MinGW-w64, pip and micromamba"
    ;;
  web)
    command -v npm >/dev/null || packages+=(npm)
    needs+="; for the web's template, npm"
    ;;
  test-web)
    packages+=(chromium)
    needs+="; Chromium"
    ;;
  test-windows)
    packages+=(wine wmctrl wine64 libgl1)
    needs+="; Wine"
    ;;
  blender)
    packages+=(python3-venv libxrender1 libxxf86vm1 libxfixes3 libsm6 libgl1)
    needs+="; for Blender, Python 3.11, Python 3.13 or micromamba, and the X libraries"
    ;;
  esac
done

if ! command -v cargo >/dev/null; then
  echo "Footlight needs Rust 1.95 or later: https://rustup.rs" >&2
  exit 1
fi
if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
  echo "This is not Debian or Ubuntu, so nothing is installed for you. Footlight needs: $needs." >&2
  exit 0
fi

missing=()
for package in "${packages[@]}"; do
  status=$(dpkg-query --show --showformat '${db:Status-Status}\n' "$package" 2>/dev/null || true)
  grep -qx installed <<<"$status" || missing+=("$package")
done
((${#missing[@]} == 0)) && exit 0

echo "Installing: ${missing[*]}"
as_root=()
if ((EUID != 0)); then
  command -v sudo >/dev/null || { echo "There is no sudo. As root, run: apt-get install ${missing[*]}" >&2; exit 1; }
  as_root=(sudo)
fi
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
