"""ONNX Runtime's profiles: real ones against an independent reading, and the format's traps."""

import json
import random
import re
import subprocess
import sys

import numpy
import pytest
from support import PUBLIC, SANITIZED, TOOLS, codes, layers, needs_public, run, summary, validate
from traces import ONNXRUNTIME, event, expected_of, findings, names_in, read, text_of

US = 1000


def profile(name):
    return ONNXRUNTIME / f"{name}.json.gz"


def node(name, start, duration, tid=1, op="Conv", provider="CPU", **more):
    more = {"op_name": op, "provider": f"{provider}ExecutionProvider", **more}
    return event("Node", f"{name}_kernel_time", start, duration, tid, **more)


def model_run(start, duration, tid=1):
    return event("Session", "model_run", start, duration, tid)


def as_expected(document):
    rows = document["networks"][0]["layers"]
    names = {row["id"]: row["name"] for row in rows}
    keys = ("name", "operator", "count", "total_ns", "self_ns")
    return [
        {
            **{key: row[key] for key in keys},
            "provider": row["backend"],
            "parent": names.get(row["parent"]),
        }
        for row in rows
    ]


def in_any_order(rows):
    return sorted(rows, key=lambda row: (row["name"], row["parent"] or ""))


@pytest.mark.parametrize("name", names_in(ONNXRUNTIME))
def test_a_real_profile_gives_its_expected_file(name):
    expected = expected_of(ONNXRUNTIME, name)
    document = summary(profile(name), "--warmup", 0)
    assert in_any_order(as_expected(document)) == in_any_order(expected["layers"])
    assert codes(document) == []
    tree = json.loads(run("export", profile(name), "-o", "-", "--format", "tree").stdout)
    assert [row["duration_ns"] for row in tree["networks"][0]["inferences"]] == expected[
        "inferences_ns"
    ]
    assert tree["unattributed"]["executions"] == []


def test_a_layer_in_a_loop_is_ranked_by_its_time_in_one_inference():
    events = json.loads(text_of(ONNXRUNTIME, "control-flow"))
    runs = [e for e in events if e["name"] == "model_run"]
    turns = [e for e in events if e["name"] == "then_act_kernel_time"]
    sums = [sum(e["dur"] for e in turns if 0 <= e["ts"] - r["ts"] < r["dur"]) for r in runs]
    document = validate(summary(profile("control-flow"), "--by", "operator"))
    (row,) = (row for row in document["networks"][0]["layers"] if row["name"] == "then_act")
    assert row["per_inference_ns"] == numpy.median(sums[1:]) * US
    assert row["calls_per_inference"] == 2
    assert sum(group["total_ns"] for group in document["groups"]) == sum(
        layers(document, "self_ns")
    )


def test_a_layer_that_runs_in_some_inferences_takes_the_mean():
    events = [node("rare", 1, 90), *(model_run(start, 99) for start in (0, 100, 200))]
    events += [node("usual", start + 92, 5) for start in (0, 100, 200)]
    assert layers(read(events), "name", "per_inference_ns") == [
        ("rare", 30 * US),
        ("usual", 5 * US),
    ]


def test_inner_layers_stand_under_their_parent():
    table = run("summary", profile("control-flow")).stdout
    assert re.search(r"\n  loop .*\n  └ matmul .*\n  └ choose .*\n  · └ else_act ", table)
    folded = run("export", profile("control-flow"), "-o", "-", "--format", "folded").stdout
    counts = dict(line.rsplit(" ", 1) for line in folded.splitlines())
    assert counts["network_1;loop;choose;then_act"] == "707000"
    assert sum(map(int, counts.values())) == sum(
        expected_of(ONNXRUNTIME, "control-flow")["inferences_ns"]
    )


def test_shapes_and_start_up():
    document = summary(profile("control-flow"))
    phases = [(row["name"], row["duration_ns"]) for row in document["streams"][0]["startup"]]
    assert phases == [("loading", 2132 * US), ("initialisation", 12454 * US)]
    assert layers(document, "tensors")[0] == [
        {"role": role, "shape": "[256,128]", "data_type": "float"}
        for role in ("Input 0", "Output 0")
    ]


def test_inputs_of_several_sizes():
    document = summary(profile("encoder-lengths"))
    times = expected_of(ONNXRUNTIME, "encoder-lengths")["inferences_ns"]
    found = findings(document)
    assert found["input-sizes-vary"]["evidence"] == {
        "sizes": 3,
        "fastest_ns": numpy.median(times[3::3]),
        "slowest_ns": numpy.median(times[2::3]),
    }
    assert "[1,256,64]" in found["input-sizes-vary"]["message"]
    assert "outlier-inferences" not in found
    assert layers(document, "tensors")[0][0]["shape"] == "[1,16..256,64]"
    assert "input-sizes-vary" not in findings(summary(profile("mobilenet")))


SAVED = {
    "python": lambda text: json.dumps(json.loads(text)).encode(),
    "indented and sorted": lambda text: json.dumps(
        json.loads(text), indent=2, sort_keys=True
    ).encode(),
    "as an object": lambda text: json.dumps(
        {"traceEvents": json.loads(text), "x": [{"name": 1}]}
    ).encode(),
    "shuffled": lambda text: json.dumps(
        random.Random(1).sample(events := json.loads(text), len(events))
    ).encode(),
    "windows": lambda text: text.decode().replace("\n", "\r\n").encode("utf-8-sig"),
    "powershell": lambda text: text.decode().encode("utf-16"),
    "one line": lambda text: text.replace(b"\n", b""),
}


@pytest.mark.parametrize("form", SAVED)
@pytest.mark.parametrize("name", ["control-flow", "two-callers"])
def test_a_profile_that_was_saved_again_reads_the_same(name, form):
    text = text_of(ONNXRUNTIME, name)
    document = read(SAVED[form](text))
    assert document["networks"] == read(text)["networks"]
    assert codes(document) == []


def test_escaped_names_of_a_file_saved_by_a_library_are_unescaped():
    names = ['say "hi"', "dir\\new", "two\nlines", "😀"]
    events = [model_run(0, 99), *(node(name, 10 * i + 1, 5) for i, name in enumerate(names))]
    assert layers(read(events), "name") == names


@pytest.mark.parametrize("name", ["names", "control-flow"])
def test_a_long_profile_is_read_in_batches_without_loss(name, tmp_path):
    text = text_of(ONNXRUNTIME, name).replace(b"two\nlines", b"two lines")
    (tmp_path / "short").write_bytes(text)
    command = [sys.executable, TOOLS / "stretch_ort.py", tmp_path / "short", tmp_path / "long", "2"]
    repeats = int(subprocess.run(command, capture_output=True, check=True).stdout)
    document = summary(tmp_path / "long", "--warmup", 0)
    once = layers(read(text), "name", "total_ns")
    assert layers(document, "name", "total_ns") == [(name, repeats * ns) for name, ns in once]
    assert codes(document) == []


def test_several_callers_in_parallel_mode_leave_the_inference_unknown():
    events = [model_run(0, 100, tid=1), model_run(10, 100, tid=2)]
    events += [
        node("a", 2, 5, tid=3),
        node("a", 20, 7, tid=3),
        node("b", 30, 9, tid=2),
        node("b", 50, 9, tid=1),
    ]
    document = read(events)
    assert codes(document) == ["unknown-inference"]
    assert layers(document, "count", "per_inference_ns") == [(2, 6 * US), (2, 9 * US)]


def test_rounding_neither_nests_neighbours_nor_frees_an_inner_node():
    events = [
        node("short", 5, 0),
        node("next", 5, 4),
        node("inner", 22, 9),
        node("loop", 20, 10, op="Loop"),
    ]
    rows = as_expected(read([*events, model_run(0, 50)]))
    assert {row["name"]: row["parent"] for row in rows} == {
        "short": None,
        "next": None,
        "loop": None,
        "inner": "loop",
    }


def test_a_cut_profile_keeps_its_finished_inferences():
    text = text_of(ONNXRUNTIME, "control-flow")
    cut = text[: text.rindex(b"then_act_kernel_time")]
    document = read(cut)
    assert codes(document) == ["cut-off", "unfinished"]
    assert document["diagnostics"][0]["offset"] == cut.rindex(b'{"cat"')
    times = expected_of(ONNXRUNTIME, "control-flow")["inferences_ns"]
    assert document["networks"][0]["inferences"]["total_ns"] == sum(times[:-1])
    assert layers(document, "name") == layers(read(text), "name")
    run("check", "-", input=cut, status=1)


@pytest.mark.parametrize(
    "filling", [b"\0" * 2000, b"", b"\nsome other output\n"], ids=["hole", "gap", "noise"]
)
def test_damage_costs_only_the_events_that_it_touches(filling):
    text = text_of(ONNXRUNTIME, "mobilenet-int8")
    at = text.index(b'"ts"', len(text) * 45 // 100)
    document = read(text[:at] + filling + text[text.index(b'{"cat"', at + 2000) :])
    assert codes(document) == ["damaged-profile"]
    assert document["diagnostics"][0]["offset"] == text.rindex(b'{"cat"', 0, at)
    assert 2700 - 6 <= sum(layers(document, "count")) < 2700


def test_two_profiles_in_one_file_are_not_mixed():
    text = text_of(ONNXRUNTIME, "names")
    document = read(text + text)
    assert codes(document) == ["damaged-profile"]
    assert document["networks"] == read(text)["networks"]


@pytest.mark.skipif(SANITIZED, reason="a million events take too long there")
def test_the_runtime_stops_at_a_million_events():
    fence = json.dumps({"cat": "Node", "name": "f"}, separators=(",", ":"))
    head = json.dumps([node("a", 1, 5), model_run(0, 9)])[:-1]
    assert codes(read(f"{head}{f',{fence}' * 999_998}]".encode())) == ["recording-stopped"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty. A runtime that is killed"),
        (json.dumps([event("Session", "model_loading_uri", 0, 1)]).encode(), "no inference in it"),
        (
            json.dumps(
                [model_run(0, 999), *(node(i, i, 999 - 2 * i) for i in range(1, 300))]
            ).encode(),
            "deeper than the limit of 200",
        ),
        (json.dumps([model_run(0, 9), node("x" * 70_000, 1, 1)]).encode(), "longer than the limit"),
        (
            json.dumps([model_run(0, 9)]).encode().replace(b"{}", b"[" * 300),
            "deeper than the limit",
        ),
    ],
    ids=["empty", "no run", "deep nodes", "long name", "deep JSON"],
)
def test_what_cannot_be_read_is_refused_with_its_cause(data, cause):
    assert cause in run("summary", "-", input=data, status=2).stderr


def test_dump_lists_every_event_at_its_offset():
    text = text_of(ONNXRUNTIME, "mobilenet-int8")
    lines = run("dump", "-", "--format", "jsonl", input=text).stdout.splitlines()
    records = [(r["offset"], r["name"], r["duration_ns"]) for r in map(json.loads, lines)]
    offsets = [found.start() for found in re.finditer(b'{"cat"', text)]
    assert records == [
        (at, e["name"], e["dur"] * US) for at, e in zip(offsets, json.loads(text), strict=True)
    ]


@pytest.mark.parametrize("name", ["parallel-1.7", "webgpu"])
def test_nothing_is_worded_for_another_runtime(name):
    outputs = [run("summary", profile(name), "--by", by).stdout for by in ("layer", "kernel")]
    outputs.append(run("export", profile(name), "-o", "-", "--format", "dot").stdout)
    assert "ONNX Runtime" in outputs[0]
    assert not re.search(
        r"Arm|CpuRef|Acc\b|ExecuteNetwork|capture|report|workload(?!s\])", "".join(outputs)
    )


def test_webgpu_is_ranked_by_device_time():
    document = summary(profile("webgpu"), "--warmup", 0, "--by", "kernel")
    rows = document["networks"][0]["layers"]
    slowest = max(rows, key=lambda row: row["per_inference_ns"])
    assert (slowest["name"], slowest["time_is"]) == ("/stem/Conv_token_1", "device-work")
    assert slowest["cost"]["mean_ns"] == pytest.approx(12.483e6, rel=1e-4)
    assert [kernel["name"] for kernel in slowest["kernel_times"]] == ["Conv2dMM"]
    assert sum(group["per_inference_ns"] for group in document["groups"]) == pytest.approx(
        26.945e6, rel=1e-4
    )
    assert max(rows, key=lambda row: row["mean_ns"])["mean_ns"] == pytest.approx(27.4061e6)
    names = {row["id"]: row["name"] for row in rows}
    blamed = [names[layer] for layer in findings(document)["provider-fallback"]["layers"]]
    assert blamed == ["/block/Hardmax", "Memcpy_token_21", "Memcpy"]


def test_a_device_clock_of_its_own_gives_the_same_times():
    events = json.loads(text_of(ONNXRUNTIME, "webgpu"))
    first = min(e["ts"] for e in events if e["cat"] == "Api")
    shifted = [{**e, "ts": e["ts"] - first} if e["cat"] == "Api" else e for e in events]
    assert layers(read(shifted), "cost") == layers(read(events), "cost")


def test_without_device_events_the_times_are_only_queueing():
    document = read([e for e in json.loads(text_of(ONNXRUNTIME, "webgpu")) if e["cat"] != "Api"])
    meanings = dict(layers(document, "name", "time_is"))
    assert (meanings["/stem/Conv_token_1"], meanings["/block/Hardmax"]) == ("queueing", "waiting")
    found = findings(document)
    assert "--enable_cuda_profiling" in found["gpu-enqueue-time"]["advice"]
    assert "data-movement" not in found and "between-workloads" not in found


def test_cuda_kernels_belong_to_the_node_before_them_whenever_they_run():
    def kernel(name, start, duration, parent=""):
        return event("Kernel", name, start, duration, -1, stream="7", parent_name=parent)

    events = []
    for t in (0, 1000):
        events += [kernel("MemcpyHostToDevice", t + 1, 3), node("a", t + 10, 5, provider="CUDA")]
        events += [kernel("_Z4gemmIfEvPT_", t + start, 20, "a_kernel_time") for start in (100, 200)]
        events += [node("shape", t + 16, 2, op="Gather"), node("b", t + 20, 50, provider="CUDA")]
        events += [kernel("relu", t + 300, 7, "b_kernel_time"), model_run(t, 900)]
    document = read(events)
    assert layers(document, "name", "per_inference_ns") == [
        ("a", 40 * US),
        ("shape", 2 * US),
        ("b", 7 * US),
    ]
    assert codes(document) == ["unmatched-device-work"]
    assert findings(document)["device-idle"]["evidence"]["share"] == pytest.approx(1 - 47 / 900)
    assert "provider-fallback" not in findings(document)
    table = run("summary", "-", "--by", "kernel", input=json.dumps(events).encode()).stdout
    assert "\n  gemm " in table


@pytest.mark.parametrize(
    ("provider", "name", "op"),
    [
        (
            "Tensorrt",
            "TensorrtExecutionProvider_TRTKernel_graph_main_{0}_0_0",
            "TRTKernel_graph_main_{0}_0",
        ),
        ("Dml", "DmlFusedNode_0_{0}", "DmlFusedNode_0_{0}"),
        ("QNN", "QNNExecutionProvider_QNN_{0}_1_0", "QNN_{0}_1"),
    ],
)
def test_a_partition_has_the_same_name_in_every_build(provider, name, op):
    for hashed in (123456789, 987):
        events = [model_run(0, 9), node(name.format(hashed), 1, 5, 1, op.format(hashed), provider)]
        assert layers(read(events), "name", "operator") == [
            (f"{provider} partition 0", "Partition")
        ]


@needs_public
@pytest.mark.parametrize(
    "name", ["ort-1.27-coreml-split.json", "ort-1.27-coreml-many-fallbacks.json"]
)
def test_real_core_ml_profiles(name):
    facts = json.loads((PUBLIC.parent / "runtimes/facts.json").read_text())[name]
    document = summary(PUBLIC / "runtimes" / name, "--warmup", 0)
    network = document["networks"][0]
    slowest = max(network["layers"], key=lambda row: row["mean_ns"])
    assert (len(network["layers"]), network["inferences"]["count"]) == (
        facts["layers"],
        facts["runs"],
    )
    assert slowest["parameters"]["node"] == facts["slowest"]
    means = [network["inferences"]["mean_ns"], slowest["mean_ns"], sum(layers(document, "mean_ns"))]
    assert means == pytest.approx(
        [facts[key] * 1e6 for key in ("inference_ms", "slowest_ms", "layers_ms")], rel=0.005
    )
    assert "provider-fallback" in findings(document)


def test_a_caller_whose_runs_all_failed_adds_nothing_to_another_callers():
    events = json.loads(text_of(ONNXRUNTIME, "two-callers"))
    other = events[-1]["tid"]
    failing = read([e for e in events if (e["tid"], e["name"]) != (other, "model_run")])
    alone = read([e for e in events if e["tid"] != other])
    assert codes(failing) == ["unfinished"]
    keys = ("name", "per_inference_ns")
    assert sorted(layers(failing, *keys)) == sorted(layers(alone, *keys))


def test_device_events_may_come_in_any_order():
    events = json.loads(text_of(ONNXRUNTIME, "webgpu"))
    for key in ("networks", "streams"):
        assert read(events[::-1])[key] == read(events)[key]


def test_chosen_inferences_keep_the_nodes_of_their_time():
    events = [model_run(t + tid, 100, tid) for t in (0, 200) for tid in (1, 2)]
    events += [node("a", t, 5, tid=3) for t in (10, 20, 210, 220)]
    assert layers(read(events, "--inferences", "0:2"), "count") == [2]


def test_a_node_of_no_length_is_not_inside_the_loop_that_follows_it():
    events = [node("before", 5, 0), node("loop", 5, 20, op="Loop"), model_run(0, 50)]
    assert layers(read(events), "parent") == [None, None]
