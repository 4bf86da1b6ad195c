"""seed_traces.py FOLDER: writes traces that are small enough for the fuzzer to take whole."""

import gzip
import json
import sys
from pathlib import Path

folder = Path(sys.argv[1])
fixtures = Path(__file__).resolve().parents[2] / "fixtures"


def write(name, events):
    (folder / name).write_text("[\n" + ",\n".join(map(json.dumps, events)) + "\n]\n")


for path in [*fixtures.glob("onnxruntime/*.json.gz"), *fixtures.glob("pytorch/*.json.gz")]:
    text = gzip.decompress(path.read_bytes())
    if path.name.startswith("names"):
        (folder / path.stem).write_bytes(text[:8000])
        continue
    document = json.loads(text)
    events = document["traceEvents"] if "traceEvents" in document else document
    # The first few of each category, and of the runs, belong together.
    kinds = {}
    for event in sorted(events, key=lambda event: event["ts"]):
        kinds.setdefault((event.get("cat"), event["name"] == "model_run"), []).append(event)
    write(path.stem, [event for kind in kinds.values() for event in kind[:7]])

slices = [
    ("inference", "inference", 0, 90, {"network": "1"}),
    ("workload", "outer", 1, 50, {"layer": "2", "backend": "GpuAcc"}),
    ("workload", "inner", 2, 20, {"layer": "3"}),
    ("overhead", "wait", 30, 10, {"time": "waiting for the GPU"}),
    ("kernel", "void k<a::Functor>()", 5, 9, {"layer_id": "2", "device": "gpu", "stream": "7"}),
]
exported = [
    {
        "ph": "X",
        "pid": 1,
        "tid": 1,
        "cat": cat,
        "name": name,
        "ts": t + ts,
        "dur": dur,
        "args": args,
    }
    for t in (0, 100)
    for cat, name, ts, dur, args in slices
]
pairs = [("B", "model_run"), ("B", "a"), ("E", "a"), ("E", "model_run")]
write("export", exported + [{"ph": ph, "name": n, "ts": i} for i, (ph, n) in enumerate(pairs)])
