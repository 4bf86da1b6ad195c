"""The formats that other viewers open, read back by real Perfetto and real Graphviz."""

import json
import re
import struct
import subprocess
import sys
from collections import Counter
from itertools import pairwise
from statistics import median

import pytest
from support import CAPTURES, REPORTS, TOOLS, expected, perfetto, require_program, run

NAMES = sorted(path.stem for path in CAPTURES.glob("*.bin"))
SLICES = """SELECT s.name, s.category, s.ts, s.dur, p.category AS parent, t.name AS thread
    FROM slice s LEFT JOIN slice p ON p.id = s.parent_id
    JOIN thread_track k ON k.id = s.track_id JOIN thread t USING (utid)
    ORDER BY s.ts, t.name, s.depth"""


def layers_in(name):
    return [layer for network in expected(name)["networks"] for layer in network["layers"]]


def export(source, target, *arguments):
    run("export", source, "-o", target, *arguments)
    return target


def text_of(source, kind, *arguments):
    return run("export", source, "-o", "-", "--format", kind, *arguments).stdout


def edited(tmp_path, old, new, name="simple"):
    """A capture in which a label is replaced by another of the same length."""
    data = (CAPTURES / f"{name}.bin").read_bytes()
    assert len(old) == len(new)
    assert old in data
    (tmp_path / "edited.bin").write_bytes(data.replace(old, new))
    return tmp_path / "edited.bin"


def test_perfetto_finds_every_execution_exactly(tmp_path):
    # Starting Perfetto is slow, so all captures go into one trace, as streams of one input.
    joined = tmp_path / "all.bin"
    joined.write_bytes(b"".join((CAPTURES / f"{name}.bin").read_bytes() for name in NAMES))
    counters = """SELECT t.name, count(*) AS count, sum(value) AS sum
        FROM counter c JOIN process_counter_track t ON t.id = c.track_id
        GROUP BY t.id HAVING t.name LIKE 'Inferences run%'"""
    backends = """SELECT DISTINCT extract_arg(arg_set_id, 'debug.backend') AS backend
        FROM slice WHERE category = 'workload'"""
    trace = export(joined, tmp_path / "all.pftrace")
    slices, counters, backends = perfetto(trace, SLICES, counters, backends)

    finished = [row for row in slices if row["category"] == "workload" and row["dur"] >= 0]
    layers = [layer for name in NAMES for layer in layers_in(name)]
    assert Counter((row["name"], row["dur"]) for row in finished) == Counter(
        (layer["name"], duration) for layer in layers for duration in layer["durations_ns"]
    )
    assert {row["parent"] for row in finished} == {"inference"}
    assert sorted(r["dur"] for r in slices if r["category"] == "inference" and r["dur"] >= 0) == (
        sorted(
            duration
            for name in NAMES
            for network in expected(name)["networks"]
            for duration in network["inference_durations_ns"]
        )
    )
    assert any(row["dur"] == -1 for row in slices), "the aborted inference stays unfinished"
    samples = expected("counters")["counter_samples"]["4"]
    assert {"name": "Inferences run (inferences)", **samples} in counters
    assert {"backend": "CpuRef"} in backends


@pytest.mark.parametrize("kind", ["capture", "report"])
def test_perfetto_sees_the_same_slices_as_in_the_json_trace(tmp_path, kind):
    source, categories = REPORTS / "armnn-23.02.json", {"inference", "workload", "overhead"}
    if kind == "capture":
        # Two threads, then a stream with entities of an unknown type and a stray event.
        source = edited(tmp_path, b"workload_execution", b"something_unheard_")
        stray = struct.pack("<IIIQIQ", 0x04010000, 24, 4, 1_200_000_000_000, 7, 1 << 40)
        source.write_bytes(
            (CAPTURES / "two-threads.bin").read_bytes() + source.read_bytes() + stray
        )
        categories = {"inference", "workload", "entity", "event"}
    binary = perfetto(export(source, tmp_path / "trace.pb"), SLICES)
    assert {row["category"] for row in binary[0]} == categories
    assert binary == perfetto(export(source, tmp_path / "trace.json"), SLICES)


def test_perfetto_flows_follow_the_connections(tmp_path):
    flows = """SELECT a.name AS source, b.name AS target, count(*) AS count FROM flow
        JOIN slice a ON a.id = slice_out JOIN slice b ON b.id = slice_in GROUP BY 1, 2"""
    (rows,) = perfetto(export(CAPTURES / "mobile.bin", tmp_path / "t.pftrace", "--flows"), flows)
    assert {row["count"] for row in rows} == {10}
    assert len(rows) == 46  # A chain of 41 layers, and six residual connections.
    assert {"source": "stem", "target": "block0/add", "count": 10} in rows


def test_perfetto_is_at_most_a_third_of_the_json(tmp_path):
    large = tmp_path / "large.bin"
    stretch = [sys.executable, TOOLS / "stretch_capture.py", CAPTURES / "mobile.bin", large, "3"]
    subprocess.run(stretch, check=True, stdout=subprocess.DEVNULL)
    binary, text = (export(large, tmp_path / name) for name in ("t.perfetto-trace", "t.json"))
    assert binary.stat().st_size * 3 <= text.stat().st_size


def drawn(source, tmp_path):
    """Graphviz's layout: the captions, and the nodes and edges with the text that it draws."""
    require_program("dot")
    command = ["dot", "-Tjson", export(source, tmp_path / "graph.dot")]
    result = subprocess.run(command, capture_output=True, check=True, text=True)
    assert result.stderr == ""
    graph = json.loads(result.stdout)
    for item in graph["objects"] + graph.get("edges", []):
        item["lines"] = [step["text"] for step in item.get("_ldraw_", []) if "text" in step]
    captions = [" ".join(item["lines"]) for item in graph["objects"] if "nodes" in item]
    nodes = {item["_gvid"]: item for item in graph["objects"] if "nodes" not in item}
    return captions, nodes, graph.get("edges", [])


def test_dot_draws_every_connection_and_slower_layers_darker(tmp_path):
    _, nodes, edges = drawn(CAPTURES / "mobile.bin", tmp_path)
    links = {(nodes[e["tail"]]["lines"][0], nodes[e["head"]]["lines"][0]) for e in edges}
    assert len(links) == 46
    assert ("stem", "block0/add") in links
    assert not any(edge["lines"] for edge in edges)

    fills = {node["lines"][0]: node["fillcolor"] for node in nodes.values()}
    by_time = sorted(layers_in("mobile"), key=lambda layer: median(layer["durations_ns"][1:]))
    lightness = [sum(bytes.fromhex(fills[layer["name"]][1:])) for layer in by_time]
    assert all(faster >= slower for faster, slower in pairwise(lightness))
    assert lightness[0] > 3 * lightness[-1]


def test_dot_draws_names_as_they_are(tmp_path):
    _, nodes, _ = drawn(CAPTURES / "names.bin", tmp_path)
    names = [
        f"(layer {layer['guid']})" if layer["name"] == "<Unnamed>" else layer["name"]
        for layer in layers_in("names")
    ]
    assert sorted(node["lines"][0] for node in nodes.values()) == sorted(names)
    _, nodes, _ = drawn(edited(tmp_path, b"normalization", b'&lt;\\N\n\xff{|}"\\'), tmp_path)
    assert '&lt;\\N\\x0a\\xff{|}"\\' in [node["lines"][0] for node in nodes.values()]


def test_dot_gives_each_network_a_box(tmp_path):
    captions, nodes, _ = drawn(CAPTURES / "two-threads.bin", tmp_path)
    assert len(captions) == 2
    assert len(nodes) == len(layers_in("two-threads"))


def test_dot_says_that_a_report_has_no_connections_and_marks_changes_of_back_end(tmp_path):
    report = tmp_path / "report.json"
    text = (REPORTS / "mobile.json").read_text().replace("RefMean", "NeonMean")
    report.write_text(text.replace("RefAdditionWorkload", "CopyMemGeneric"))
    (caption,), _, edges = drawn(report, tmp_path)
    assert "no connections" in caption
    assert {edge["dir"] for edge in edges} == {"none"}
    changes = [edge["lines"] for edge in edges if edge["style"] == "dashed"]
    assert changes == [[" CpuRef → CpuAcc"], [" CpuAcc → CpuRef"]]


def stacks(source, *arguments):
    """Reads folded stacks by the rules of flamegraph.pl."""
    rows = [line.rsplit(" ", 1) for line in text_of(source, "folded", *arguments).splitlines()]
    assert not any(re.search(r"\s(\d+\.?\d*)?$", stack) for stack, _ in rows)
    counts = {tuple(stack.split(";")): int(count) for stack, count in rows}
    assert len(counts) == len(rows)
    return counts


@pytest.mark.parametrize("name", ["mobile", "names", "two-threads", "armnn-20.02"])
def test_folded_counts_are_nanoseconds_and_add_up_to_the_inferences(name):
    counts = stacks(CAPTURES / f"{name}.bin")
    assert all(stack[-1].startswith(stack[1] + "/") for stack in counts if len(stack) > 2)
    assert sorted(count for stack, count in counts.items() if len(stack) > 1) == sorted(
        sum(layer["durations_ns"]) for layer in layers_in(name) if layer["durations_ns"]
    )
    networks = expected(name)["networks"]
    assert sum(counts.values()) == sum(sum(n["inference_durations_ns"]) for n in networks)


def test_folded_leaves_out_the_warm_up_when_asked():
    (network,) = expected("mobile")["networks"]
    counts = stacks(CAPTURES / "mobile.bin", "--warmup", 4)
    assert sum(counts.values()) == sum(network["inference_durations_ns"][4:])


def test_folded_ranks_gpu_layers_by_their_kernels_and_counts_no_wait_twice(tmp_path):
    def measured(micros):
        return {"type": "Measurement", "raw": [micros], "unit": "us"}

    def event(number, micros, inside):
        return {"type": "Event", f"Wall clock time_#{number}": measured(micros), **inside}

    kernels = {
        "OpenClKernelTimer/0: im2col GWS[1,1,1]_#3": measured(200),
        "OpenClKernelTimer/1: gemm GWS[1,1,1]_#3": measured(600),
    }
    layers = {
        "ClConvolution2dWorkload_Execute_#3": event(3, 10, kernels),
        "CopyMemGeneric_Execute_#4": event(4, 850, {"Synchronize buffers_#5": event(5, 800, {})}),
    }
    inference = event(1, 1000, {"Execute_#2": event(2, 900, layers)})
    report = tmp_path / "gpu.json"
    report.write_text(json.dumps({"ArmNN": {"inference_measurements_#1": inference}}, indent=1))
    assert {stack[1:]: count for stack, count in stacks(report).items()} == {
        (): 150_000,
        ("Convolution2d_1", "im2col"): 200_000,
        ("Convolution2d_1", "gemm"): 600_000,
        ("CopyMemGeneric_1",): 50_000,
    }


def test_folded_keeps_a_name_in_one_frame(tmp_path):
    counts = stacks(edited(tmp_path, b"normalization", b"a;b c\nconv 12"))
    assert {stack[1:] for stack in counts} == {(), ("input",), ("output",), ("a:b c\\x0aconv_12",)}
