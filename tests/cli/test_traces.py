"""Traces of what runtimes do beyond one layer after another: nesting, streams and averages."""

import gzip
import json
from collections import Counter

from support import CAPTURES, ROOT, perfetto, run

ONNX_RUNTIME = ROOT / "fixtures/onnxruntime"
PYTORCH = ROOT / "fixtures/pytorch"


def events_of(source, *arguments, kind="chrome"):
    trace = run("export", source, "-o", "-", "--format", kind, *arguments).stdout
    return json.loads(trace)["traceEvents"]


def merged(sources, path):
    """One trace of them all, since Perfetto is slow to start. Each source is one process."""
    events = []
    for number, source in enumerate(sources):
        for event in events_of(source, "--flows"):
            for key in {"pid", "tid", "id"} & set(event):
                event[key] += number << 24
            if event["name"] == "process_name":
                event["args"]["name"] = source.name
            events.append(event)
    path.write_text(json.dumps({"traceEvents": events}))
    return path


def write_averages(path):
    layers = [
        {"name": name, "timeMs": 40 * mean, "averageMs": mean, "percentage": 25 * mean}
        for name, mean in [("first", 1), ("second", 3)]
    ]
    path.write_text(json.dumps([{"count": 40}, *layers]))
    return path


def test_perfetto_nests_layers_and_gives_each_thread_one_track(tmp_path):
    sources = [
        *(ONNX_RUNTIME / f"{name}.json.gz" for name in ["control-flow", "parallel", "two-callers"]),
        ONNX_RUNTIME / "webgpu.json.gz",
        PYTORCH / "cuda-queued.json.gz",
        write_averages(tmp_path / "averages.json"),
    ]
    nesting = """SELECT s.name, p.name AS parent, count(*) AS count, sum(s.dur) AS total
        FROM thread_slice s JOIN slice p ON p.id = s.parent_id
        WHERE process_name = 'control-flow.json.gz' GROUP BY 1, 2"""
    lanes = """SELECT t.name FROM thread t JOIN process p USING (upid)
        WHERE t.name LIKE '%lane%' AND p.name IN ('control-flow.json.gz', 'parallel.json.gz')"""
    trace = merged(sources, tmp_path / "all.json")
    _, nested, lanes = perfetto(
        trace, "INCLUDE PERFETTO MODULE slices.with_context", nesting, lanes
    )
    layers = json.loads((ONNX_RUNTIME / "control-flow.expected.json").read_text())["layers"]
    assert Counter(tuple(row.values()) for row in nested) == Counter(
        (layer["name"], layer["parent"] or "inference", layer["count"], layer["total_ns"])
        for layer in layers
    )
    assert lanes == []


def test_kernels_keep_their_starts_and_each_has_an_arrow_from_its_operator(tmp_path):
    source = PYTORCH / "cuda-steps.json.gz"
    run("export", source, "-o", tmp_path / "trace.pftrace")
    query = """SELECT k.ts, t.name AS track, o.name AS operator,
        extract_arg(k.arg_set_id, 'debug.layer') AS layer,
        extract_arg(k.arg_set_id, 'debug.start') AS placed
        FROM slice k JOIN thread_track ON thread_track.id = k.track_id JOIN thread t USING (utid)
        LEFT JOIN flow ON slice_in = k.id LEFT JOIN slice o ON o.id = slice_out
        WHERE k.category = 'kernel' ORDER BY k.ts"""
    (kernels,) = perfetto(tmp_path / "trace.pftrace", query)
    events = json.loads(gzip.decompress(source.read_bytes()))["traceEvents"]
    on_device = {"kernel", "gpu_memcpy", "gpu_memset"}
    starts = sorted(event["ts"] * 1000 for event in events if event.get("cat") in on_device)
    for kernel, start in zip(kernels, starts, strict=True):
        # The file's times are at the edge of what a double holds.
        assert abs((kernel["ts"] - kernels[0]["ts"]) - (start - starts[0])) <= 4
        assert kernel["track"].startswith("GPU 0, stream 7")
        assert (kernel["operator"], kernel["placed"]) == (kernel["layer"], None)


def test_averages_become_one_inference_that_says_so(tmp_path):
    events = events_of(write_averages(tmp_path / "averages.json"))
    slices = [event for event in events if event["ph"] == "X"]
    assert [(each["name"], each["ts"], each["dur"]) for each in slices] == [
        ("inference", 0, 4000),
        ("first", 0, 1000),
        ("second", 1000, 3000),
    ]
    assert all("an average" in each["args"]["duration"] for each in slices)
    assert {"name": "mean inference (placed)"} in [event["args"] for event in events]


def test_a_flow_has_the_category_of_its_slices():
    events = events_of(CAPTURES / "simple.bin", "--flows")
    place = lambda event: (event["cat"], event["pid"], event["tid"], event["ts"])  # noqa: E731
    flows = [place(event) for event in events if event["ph"] in "sf"]
    assert len(flows) == 2 * 2 * 3  # Two ends of two connections in three inferences.
    assert set(flows) <= {place(event) for event in events if event["ph"] == "X"}


def test_speedscope_gets_inferences_that_are_all_alike():
    chrome, speedscope = (
        events_of(CAPTURES / "simple.bin", kind=kind) for kind in ("chrome", "speedscope")
    )
    numbers = [event["args"].pop("number") for event in chrome if event["name"] == "inference"]
    assert numbers == [0, 1, 2]
    assert speedscope == chrome
