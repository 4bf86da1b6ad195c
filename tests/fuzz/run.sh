#!/usr/bin/env bash
# usage: run.sh BUILD [SECONDS [NAME...]]
# Runs the fuzz targets side by side. Corpora, logs and findings stay in BUILD/corpus.
set -euo pipefail
build=$(realpath "$1")
seconds=${2:-60}
names=("${@:3}")
cd "$(dirname "$0")/../.."
((${#names[@]})) || mapfile -t names < <(basename -s .cpp tests/fuzz/*.cpp)

# A smaller quarantine and short stacks make ASan much quicker. With fewer than two frames it would
# report no leak. To see a finding's whole stacks, run the target on that input alone.
export ASAN_OPTIONS=malloc_context_size=2:quarantine_size_mb=16:allocator_release_to_os_interval_ms=-1
# Keeping an input costs as much as running several, so only those that reach new code are kept.
# The entropic schedule and the naming of each new function also take more time than they save.
options=(-use_counters=0 -entropic=0 -print_funcs=0 -reload=0 -len_control=0 -timeout=20)

for name in "${names[@]}"; do
  corpus=$build/corpus/$name
  mkdir -p "$corpus"
  # A capture needs 2 kB before its first layer.
  if [[ $name == capture ]]; then most_bytes=8192; else most_bytes=4096; fi
  python3 -B tests/fuzz/seeds.py "$name" "$corpus" "$most_bytes"
  "$build/tests/fuzz/fuzz_$name" "$corpus" "${options[@]}" -max_total_time="$seconds" \
    -max_len="$most_bytes" -artifact_prefix="$corpus-" &>"$corpus.log" &
  pids+=($!)
done

status=0
for i in "${!names[@]}"; do
  if wait "${pids[i]}"; then
    echo "${names[i]}: $(tail -n 1 "$build/corpus/${names[i]}.log")"
  else
    tail -n 60 "$build/corpus/${names[i]}.log"
    status=1
  fi
done
exit $status
