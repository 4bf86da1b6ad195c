#!/usr/bin/env bash
# usage: libraries.sh BUILD
# Uses inferlap as other projects will: installed by CMake and found, or fetched.
# FetchContent sees what is committed, not the working tree. `./dev sanitize` compiles inferlap in
# that form and runs the consumer, so it is not compiled again here.
build=$(realpath "$1")
# shellcheck source=tests/install/support.sh
source "$(dirname "$0")/support.sh"
cp -r "$root/tests/install/consumer" .

configure_consumer() {
  cmake -S consumer -B "$1" -G Ninja -DCMAKE_BUILD_TYPE=None -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
    "${@:2}" >/dev/null
  local command
  command=$(grep '"command".*CMakeFiles/consumer.dir' "$1/compile_commands.json")
  require "no flag of ours reaches the $1 consumer" test "${command/ -[Wf]/}" = "$command"
  require "no test reaches the $1 consumer" test -z "$(grep _tests "$1/build.ninja")"
}

build_quietly() {
  cmake --build "$@" >build.log || { cat build.log && return 1; }
}

cmake --install "$build" --prefix prefix >/dev/null
require "the installed program works" does_the_main_job prefix/bin/inferlap
require "the man page is sound" test -z "$(man --warnings -l prefix/share/man/man1/inferlap.1 2>&1 >/dev/null)"
for file in inferlap/schemas/summary-1.json bash-completion/completions/inferlap \
  fish/vendor_completions.d/inferlap.fish; do
  require "$file is installed" test -s "prefix/share/$file"
done
mapfile -t searched < <(zsh -fc 'print -l $fpath')
for usual in /usr /usr/local; do
  require "zsh finds the completions under $usual" \
    test -n "$(find "${searched[@]/#$usual\//prefix/}" -path 'prefix/*/_inferlap' 2>/dev/null)"
done
require "the program reads nothing from the checkout" test -z "$(grep -lF "$root/" prefix/bin/inferlap)"
configure_consumer find_package -DCMAKE_PREFIX_PATH="$scratch/prefix"
build_quietly find_package
require "the consumer finds the slowest layer" test "$(find_package/consumer simple.bin)" = normalization
echo "ok: find_package"

configure_consumer FetchContent -DFROM_GIT="file://$root" -DGIT_TAG="$(git -C "$root" rev-parse HEAD)"
build_quietly FetchContent --target CMakeFiles/consumer.dir/main.cpp.o
echo "ok: FetchContent"
