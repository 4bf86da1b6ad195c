"""Writes the inputs that a fuzz target starts from.

usage: seeds.py TARGET FOLDER MOST_BYTES

A fuzzer's speed falls with the size of its inputs, and a file that is cut to size is only ever read
as a damaged one. So the fixtures are made smaller here in ways that keep them whole.
"""

import gzip
import json
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/tools"))
from etdump_writer import delegate_event, etdump, event, kernel  # noqa: E402
from model_writer import field, onnx_graph, onnx_model, onnx_node  # noqa: E402
from replay_capture import split_packets  # noqa: E402
from report_writer import Workload, build, render, report  # noqa: E402


def fixtures(*patterns):
    for pattern in patterns:
        for path in sorted((ROOT / "fixtures").glob(pattern)):
            if not path.name.endswith(".expected.json"):
                content = path.read_bytes()
                yield gzip.decompress(content) if path.suffix == ".gz" else content


def captures(most_bytes):
    for capture in fixtures("captures/*.bin"):
        start = b""
        for packet in split_packets(capture):
            if len(start) + len(packet) > most_bytes:
                break
            start += packet
        yield start
    (simple,) = fixtures("captures/simple.bin")
    # This one ends after its first inference.
    yield b"".join(split_packets(simple)[:8])
    yield gzip.compress(simple, mtime=0)
    yield subprocess.run(["zstd"], input=simple, capture_output=True, check=True).stdout


def reports(most_bytes):
    for text in fixtures("reports/*", "armnn/cases/*"):
        unindented = re.sub(rb"(?m)^\t+", b"", text)
        # The start of a long report is kept too, since only long ones have details of layers.
        yield (text if len(text) <= most_bytes else unindented)[:most_bytes]
    gemm = ("gemm GWS[8,8,1] LWS[1,1,1]", 3_000_000)
    gpu = [
        Workload("ClConvolution2dWorkload_Execute", 9_000, [gemm]),
        Workload("CopyMemGeneric_Execute", 3_100_000, sync=3_050_000),
    ]
    softmax = "NeonSoftmaxWorkload_Execute"
    cpu = [Workload(softmax, 50_000, [("max", 9_000), ("sum", 30_000)], guid=5)]
    fewer_kernels = [Workload(softmax, 20_000, [("sum", 30_000)], guid=5)]
    yield report([gpu] * 3)
    yield report([cpu] * 3, start=2**31 - 10**6, wrap=True)
    yield report([[Workload("Working Memory Allocation", 70_000), *cpu], cpu, cpu])
    yield report([cpu, fewer_kernels, fewer_kernels], pad=True)
    yield render(build([gpu] * 2), old=True)
    yield "".join(f"Info: run {n}\n{report([cpu] * n)}" for n in (1, 2))
    yield "".join(f"I armnn : {line}" for line in report([cpu]).splitlines(keepends=True))


def trace_of(events):
    return "[\n" + ",\n".join(json.dumps(each, separators=",:") for each in events) + "\n]\n"


def traces(most_bytes):
    # These are not valid JSON, so they cannot be rewritten.
    for text in fixtures("onnxruntime/names*.json.gz"):
        yield text[: text.rindex(b",\n{", 0, most_bytes - 1)] + b"]"
    used = "op_name provider node_index graph_index input_type_shape output_type_shape correlation"
    wanted = re.compile("|".join([*used.split(), "Input", "Total Allocated", "Device"]))
    for text in fixtures("onnxruntime/[!n]*.json.gz", "pytorch/*.json.gz"):
        document = json.loads(text)
        events = document["traceEvents"] if "traceEvents" in document else document
        # The first few events of each category, and the first few runs, belong together.
        kinds = {}
        for each in sorted(events, key=lambda each: each["ts"]):
            if each["ph"] in "Xi":
                arguments = each.get("args", {}).items()
                each["args"] = {key: value for key, value in arguments if wanted.search(key)}
                kinds.setdefault((each.get("cat"), each["name"] == "model_run"), []).append(each)
        for count in (2, 3, 5):
            yield trace_of(each for kind in kinds.values() for each in kind[:count])
    slices = [
        ("inference", "inference", 0, 90, {"network": "1", "origin_ns": "0"}),
        ("workload", "outer", 1, 50, {"layer": "2", "backend": "GpuAcc"}),
        ("workload", "inner", 2, 20, {"layer": "3"}),
        ("overhead", "wait", 30, 10, {"time": "waiting for the GPU"}),
        ("kernel", "void k<a::Functor>()", 5, 9, {"layer_id": "2", "device": "gpu", "stream": "7"}),
    ]
    yield trace_of(
        {"ph": "X", "pid": 1, "tid": 1, "cat": cat, "name": name, "ts": t + ts, "dur": dur}
        | {"args": args}
        for t in (0, 100)
        for cat, name, ts, dur, args in slices
    )
    pairs = [("B", "model_run"), ("B", "a"), ("E", "a"), ("E", "model_run")]
    yield trace_of({"ph": ph, "name": name, "ts": i} for i, (ph, name) in enumerate(pairs))


def tables(_most_bytes):
    for content in fixtures("litert/*", "tensorrt/*", "openvino/*", "qnn/*"):
        if content.isascii() and b"\x12" not in content:
            # LiteRT's "Top by" tables and summaries only repeat rows, OpenVINO's rows that did not
            # run add nothing to its totals, and padding means nothing.
            content = re.sub(rb"(?m)^.*NOT_RUN +layerType.*\n", b"", content)
            content = re.sub(rb"(?s)=+ (Top|Summary) by .*?\n\n", b"", content)
            content = re.sub(rb"([ =])\1+", rb"\1", content)
        yield content
    loading = [event("Method::init", 2, 5), event("Program::load_method", 1, 6)]
    on_host = [delegate_event("Add (ND, F32) #1", 31, 35, 1), event("DELEGATE_CALL", 30, 40, 1)]
    in_cycles = [delegate_event("a:OpId_2 (cycles)", 0, 9, 2), event("DELEGATE_CALL", 41, 49, 2)]
    events = [*kernel("add.out", 11, 20, 0), *on_host, *in_cycles, event("Method::execute", 10, 50)]
    yield etdump(("Default", loading), ("Execute", events))


def graphs(_most_bytes):
    yield from fixtures("graphs/*", "onnxruntime/models/names.onnx.gz")
    convolutions = [
        onnx_node("Conv", ["x", "w"], "a", "/stem/Conv", strides=[2, 2], pads=[1] * 4, group=1),
        onnx_node("Relu", ["a"], "b", "/stem/Relu"),
        onnx_node("MaxPool", ["b"], "c", kernel_shape=[2, 2], auto_pad="SAME_UPPER"),
        onnx_node("Flatten", ["c"], "d", axis=1),
        onnx_node("Gemm", ["d", "v"], "y", "/head/Gemm", transB=1),
    ]
    yield onnx_model(convolutions, {"x": [1, 3, 8, 8]}, {"w": [4, 3, 3, 3], "v": [2, 16]})
    scopes = field(1, "pkg.torch.onnx.name_scopes") + field(2, "['', 'blocks', 'blocks.0', 'mm']")
    body = onnx_graph([onnx_node("Add", ["b", "b"], "c")], {"i": []}, {})
    constant = field(1, 2) + field(2, 7) + field(7, [-1, 4])
    attention = [
        onnx_node("Constant", [], "s") + field(5, field(1, "value") + field(5, constant)),
        onnx_node("Reshape", ["x", "s"], "a"),
        onnx_node("MatMul", ["a", "w"], "b", "node_mm") + field(9, scopes),
        onnx_node("Loop", ["b"], "y", "loop") + field(5, field(1, "body") + field(6, body)),
    ]
    yield onnx_model(attention, {"x": [-1, 2, 4]}, {"w": [4, 4]})


SEEDS = {"capture": captures, "report": reports, "trace": traces, "table": tables, "graph": graphs}


def main(target, folder, most_bytes):
    """A target that SEEDS does not list starts from the fixtures in folders of its name."""
    seeds = SEEDS[target](most_bytes) if target in SEEDS else fixtures(f"{target}*/*")
    for number, seed in enumerate(seeds):
        content = seed.encode() if isinstance(seed, str) else seed
        if len(content) <= most_bytes:
            (Path(folder) / f"seed-{number}").write_bytes(content)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
