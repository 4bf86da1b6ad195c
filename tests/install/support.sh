# shellcheck shell=bash
# What the tests of installing share. They work in a scratch folder, outside the checkout.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp "$root/fixtures/captures/simple.bin" .

require() {
  "${@:2}" || { echo "FAILED: $1" >&2 && exit 1; }
}

# The arguments are the command that starts inferlap.
does_the_main_job() {
  rm -f summary.txt tree.json trace.json page.html
  "$@" summary simple.bin --top 1 -o summary.txt && grep -q '^  normalization' summary.txt &&
    "$@" export simple.bin -o tree.json --format tree && grep -q '"duration_ns":554919' tree.json &&
    "$@" export simple.bin -o trace.json && grep -q '"cat":"workload"' trace.json &&
    "$@" export simple.bin -o page.html && grep -q normalization page.html
}
