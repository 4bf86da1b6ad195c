#!/usr/bin/env bash
# usage: run.sh BUILD
# Uses inferlap as others will, from a scratch folder: installed, packaged and fetched.
# FetchContent sees what is committed, not the working tree. `./dev sanitize` compiles inferlap in
# that form and runs the consumer, so it is not compiled again here.
set -euo pipefail
build=$(realpath "$1")
root=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp "$root/fixtures/captures/simple.bin" .
cp -r "$root/tests/install/consumer" .

require() {
  "${@:2}" || { echo "FAILED: $1" >&2 && exit 1; }
}

does_the_main_job() {
  rm -f tree.json trace.json page.html
  "$1" summary simple.bin --top 1 -o summary.txt && grep -q '^  normalization' summary.txt &&
    "$1" export simple.bin -o tree.json --format tree && grep -q '"duration_ns":554919' tree.json &&
    "$1" export simple.bin -o trace.json && grep -q '"cat":"workload"' trace.json &&
    "$1" export simple.bin -o page.html && grep -q normalization page.html
}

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
  zsh/vendor-completions/_inferlap fish/vendor_completions.d/inferlap.fish; do
  require "$file is installed" test -s "prefix/share/$file"
done
require "the program reads nothing from the checkout" test -z "$(grep -lF "$root/" prefix/bin/inferlap)"
configure_consumer find_package -DCMAKE_PREFIX_PATH="$scratch/prefix"
build_quietly find_package
require "the consumer finds the slowest layer" test "$(find_package/consumer simple.bin)" = normalization
echo "ok: find_package"

dpkg-deb -x "$build"/inferlap_*.deb deb
require "the program from the .deb works" does_the_main_job deb/usr/bin/inferlap
mkdir tar && tar -xzf "$build"/inferlap-*.tar.gz -C tar --strip-components 1
require "the program from the .tar.gz works" does_the_main_job tar/bin/inferlap
echo "ok: packages"

configure_consumer FetchContent -DFROM_GIT="file://$root" -DGIT_TAG="$(git -C "$root" rev-parse HEAD)"
build_quietly FetchContent --target CMakeFiles/consumer.dir/main.cpp.o
echo "ok: FetchContent"
