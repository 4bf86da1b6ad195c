#!/usr/bin/env bash
# usage: run.sh BUILD [SECONDS [NAME...]]
# Runs the fuzz targets side by side. Corpora, logs and findings stay in BUILD/corpus.
set -euo pipefail
build=$(realpath "$1")
seconds=${2:-60}
names=("${@:3}")
cd "$(dirname "$0")/../.."
((${#names[@]})) || mapfile -t names < <(basename -s .cpp tests/fuzz/*.cpp)

# A target starts from the fixtures whose folder begins with its name, or else from them all.
seed() {
  local folders=(fixtures/"$1"*/) file
  if [[ $1 == trace ]]; then
    python3 -B tests/fuzz/seed_traces.py "$2"
    return
  fi
  [[ $1 != table ]] || folders=(fixtures/{litert,tensorrt,openvino,executorch,qnn})
  [[ $1 != graph ]] || folders+=(fixtures/onnxruntime/models)
  [[ -d ${folders[0]} ]] || folders=(fixtures)
  find "${folders[@]}" -type f ! -name '*.expected.json' | while read -r file; do
    gzip -dcf "$file" >"$2/${file//\//-}"
  done
  case $1 in
    capture)
      gzip <fixtures/captures/simple.bin >"$2/simple.gz"
      zstd <fixtures/captures/simple.bin >"$2/simple.zst"
      ;;
    report) python3 -B tests/fuzz/seed_reports.py "$2" ;;
  esac
}

for name in "${names[@]}"; do
  corpus=$build/corpus/$name
  mkdir -p "$corpus"
  seed "$name" "$corpus"
  # The entropic schedule spends most of its time on bookkeeping when coverage is this wide.
  "$build/tests/fuzz/fuzz_$name" "$corpus" -max_total_time="$seconds" -max_len=16000 -timeout=20 \
    -entropic=0 -len_control=0 -artifact_prefix="$corpus-" &>"$corpus.log" &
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
