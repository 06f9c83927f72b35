#!/usr/bin/env bash
# `debian-root.sh DIR` makes a minimal Debian, of this system's release, that has Mesa and X libraries alone.
# It needs root and debootstrap. A root that is there already is kept.
set -euo pipefail

root=${1:?name the folder for the Debian root}
[[ -e $root/ready ]] && exit 0
if [[ -e $root ]]; then
  echo "$root is there already, and is no finished root; remove it or name another folder" >&2
  exit 1
fi
command -v debootstrap >/dev/null || { echo "This needs debootstrap: apt-get install debootstrap" >&2; exit 1; }

packages=(libvulkan1 libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1 mesa-vulkan-drivers)
debootstrap --variant=minbase --include="$(IFS=,; echo "${packages[*]}")" \
  "$(. /etc/os-release; echo "$VERSION_CODENAME")" "$root" >/dev/null
# Mesa's package depends on Python for one developer's script.
mapfile -t python < <(chroot "$root" dpkg-query --show --showformat '${Package}\n' | grep python)
((${#python[@]} == 0)) || chroot "$root" dpkg --purge --force-depends "${python[@]}" >/dev/null 2>&1
chroot "$root" apt-get clean
touch "$root/ready"
