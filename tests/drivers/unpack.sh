#!/usr/bin/env bash
# unpack.sh FOLDER   Unpacks other GL drivers from Debian's packages, and installs nothing:
#   mesa/    the newest Mesa, with its shims that stand in for the kernels of GPUs
#   angle/   Chromium's ANGLE
#   arm64/   a root with that Mesa and GStreamer for Arm, and qemu/ to run it
set -euo pipefail

folder=$1
# shellcheck source=/dev/null
release=$(. /etc/os-release && echo "$VERSION_CODENAME")
backports=$release-backports

# Runs apt-get for an architecture, with lists and a cache of its own.
apt_for() {
  local state=$folder/apt-$1
  mkdir -p "$state"/{lists,cache/archives}/partial
  touch "$state/status"
  apt-get -qq -o "APT::Architecture=$1" -o "APT::Architectures=$1" -o APT::Install-Recommends=false \
    -o "APT::Sandbox::User=$(id -un)" -o "Dir::Cache=$state/cache" -o "Dir::State::Lists=$state/lists" \
    -o "Dir::State::Status=$state/status" -o "Dir::Etc::SourceList=$folder/sources.list" \
    -o Dir::Etc::SourceParts=- "${@:2}"
}

# extract TARGET DEB...
extract() {
  local target=$folder/$1 package
  mkdir -p "$target/usr/lib"
  ln -sfn usr/lib "$target/lib"
  for package in "${@:2}"; do
    dpkg-deb --fsys-tarfile "$package" |
      tar -x --keep-directory-symlink -C "$target" --exclude=./usr/share/{doc,locale,man}
  done
}

# unpack_host TARGET PACKAGE...
unpack_host() {
  mkdir -p "$folder/debs/$1"
  (cd "$folder/debs/$1" && apt_for amd64 download "${@:2}")
  extract "$1" "$folder/debs/$1"/*.deb
}

[[ ! -e $folder/unpacked ]] || exit 0
mkdir -p "$folder"
# shellcheck disable=SC2016
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' "Codename: $release" | sort -u | head -n 1)
for suite in "$release" "$backports"; do
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main"
done >"$folder/sources.list"

mesa=(mesa-libgallium mesa-drm-shim libegl-mesa0 libglx-mesa0 libgbm1 libgl1-mesa-dri libdrm2
  libdrm-{amdgpu1,radeon1,nouveau2,common})
apt_for amd64 update
unpack_host mesa -t "$backports" "${mesa[@]}" mesa-vulkan-drivers libdrm-intel1
unpack_host angle "chromium-common/$release" libxnvctrl0
unpack_host qemu qemu-user-static

apt_for arm64 update
mesa+=(libgbm-dev libdrm-{dev,freedreno1,etnaviv1,tegra0})
apt_for arm64 -y --download-only install "${mesa[@]/%//$backports}" libgles2 libgcc-12-dev \
  gstreamer1.0-{gl,plugins-base} libgstreamer-plugins-base1.0-dev libgdk-pixbuf-2.0-dev libcsv-dev \
  libjson-glib-dev liblcms2-dev
extract arm64 "$folder"/apt-arm64/cache/archives/*.deb
# An absolute link would lead out of the root.
find "$folder/arm64" -type l -lname '/*' | while read -r link; do
  ln -sfn "$folder/arm64$(readlink "$link")" "$link"
done
touch "$folder/unpacked"
