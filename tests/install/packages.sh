#!/usr/bin/env bash
# usage: packages.sh FOLDER [EMULATOR]
# Installs each package in FOLDER, and runs its program in a root that holds no other program or
# library. EMULATOR is a static qemu, for packages of another processor.
packages=$(realpath "$1")
emulator=${2:+/emulator}
# shellcheck source=tests/install/support.sh
source "$(dirname "$0")/support.sh"
[[ -z $emulator ]] || cp "$2" emulator

in_empty_root() {
  env -i "$(command -v unshare)" --map-root-user --root=. ${emulator:+"$emulator"} "$@"
}

dpkg-deb -x "$packages"/*.deb deb
require "the .deb depends on nothing" test -z "$(dpkg-deb -f "$packages"/*.deb Depends)"
mkdir tar && tar -xzf "$packages"/*.tar.gz -C tar --strip-components 1

export PIP_ROOT_USER_ACTION=ignore
pip=(/usr/bin/python3 -m pip --quiet --disable-pip-version-check)
if [[ -z $emulator ]]; then
  /usr/bin/python3 -m venv --without-pip wheel
  "${pip[@]}" --python wheel/bin/python install --no-index "$packages"/*.whl
  PATH=$PWD/wheel/bin require "pip puts inferlap on the path" inferlap --version >/dev/null
else
  "${pip[@]}" install --no-index --no-deps --platform manylinux2014_aarch64 --target wheel \
    "$packages"/*.whl
fi

for program in deb/usr/bin/inferlap tar/bin/inferlap wheel/bin/inferlap; do
  require "$program works with nothing installed" does_the_main_job in_empty_root "$program"
done

# Each of these needs another of the libraries that are linked in.
{ printf '\xff\xfe' && iconv -f UTF-8 -t UTF-16LE "$root/fixtures/reports/console.log"; } >utf-16.log
cp "$root/fixtures/reports/console.log" "$root/fixtures/onnxruntime/odd-channels.json.gz" .
zstd -q simple.bin
inferlap() {
  in_empty_root tar/bin/inferlap "$@"
}
require "a UTF-16 log reads as the plain one does" \
  test "$(inferlap summary utf-16.log --format csv || echo failed)" = \
  "$(inferlap summary console.log --format csv)"
require "gzip and JSON are read" \
  grep -q '^  block2/depthwise' <<<"$(inferlap summary odd-channels.json.gz --top 1)"
require "zstd is read" grep -q '^  normalization' <<<"$(inferlap summary simple.bin.zst --top 1)"
require "a history is stored" inferlap history add store.db --build first odd-channels.json.gz -q
require "a history is read" grep -q '"id": *"first"' <<<"$(inferlap history show store.db --format json)"
require "a network runs" inferlap run mobilenet -o run.bin --runs 2 -q >/dev/null
require "its capture is whole" inferlap check run.bin >/dev/null
echo "ok: the .deb, the .tar.gz and the wheel"
