"""PyTorch's traces: real ones against an independent reading, and how inferences are found."""

import json

import pytest
from support import codes, layers, run, summary, validate
from traces import PYTORCH, event, expected_of, findings, names_in, read, text_of

US = 1000


def trace(name):
    return PYTORCH / f"{name}.json.gz"


def of(events):
    return {"schemaVersion": 1, "traceEvents": events}


def operators(names, start=0):
    return [event("cpu_op", f"aten::{name}", start + 10 * i + 1, 8) for i, name in enumerate(names)]


def taken(document):
    network = document["networks"][0]
    return network["inferences"]["count"], network["inferences_are"]


def totals(name, by):
    document = summary(trace(name), "--warmup", 0, "--by", by)
    return document, {group["name"]: group["total_ns"] for group in document["groups"]}


@pytest.mark.parametrize("name", names_in(PYTORCH))
def test_a_real_trace_gives_its_expected_file(name):
    expected = expected_of(PYTORCH, name)
    document, by_operator = totals(name, "operator")
    assert by_operator == expected["operator_total_ns"]
    assert totals(name, "kernel")[1] == expected["kernel_total_ns"]
    assert sum(layers(document, "count")) == expected["outermost_operators"]
    assert codes(document) == []
    tree = json.loads(run("export", trace(name), "-o", "-", "--format", "tree").stdout)
    durations = [row["duration_ns"] for row in tree["networks"][0]["inferences"]]
    assert durations == expected["inferences_ns"] or (name, len(durations)) == ("cpu-unmarked", 6)


def test_the_summary_says_what_an_inference_is():
    assert taken(summary(trace("cpu-steps"))) == (4, "each profiler step")
    assert taken(summary(trace("cuda-queued"))) == (4, 'each label "model_inference"')
    assert "each repeat of the same operators" in run("summary", trace("cpu-unmarked")).stdout


def test_layers_are_named_by_module_and_show_shapes():
    rows = validate(summary(trace("cpu-modules")))["networks"][0]["layers"]
    first = next(row for row in rows if row["operator"] == "aten::conv2d")
    assert (first["name"], first["module"]) == ("Conv2d_0", "ResNet_0/Conv2d_0")
    assert [tensor["shape"] for tensor in first["tensors"]] == ["[1,3,96,96]", "[64,3,7,7]"]
    assert first["parameters"]["stride"] == "[2, 2]"
    assert len({row["name"] for row in rows}) == len(rows) == 71


def test_the_findings_of_real_gpu_traces():
    idle = findings(summary(trace("cuda-launch-bound")))["device-idle"]
    assert (
        idle["evidence"]["share"] == pytest.approx(0.9, abs=0.02)
        and "CUDA graphs" in idle["advice"]
    )
    for name in ("cuda-steps", "cuda-queued"):
        found = findings(summary(trace(name)))
        assert "device-idle" not in found
        assert "more than all other layers" in found["data-movement"]["message"]
        assert "pinned memory" in found["data-movement"]["advice"]


def test_kernel_names_are_short_only_in_tables():
    table = run("summary", trace("cuda-steps"), "--by", "kernel", "--format", "markdown").stdout
    assert "| nhwcToNchwKernel |" in table and "void " not in table


def test_memory_is_a_counter():
    events = json.loads(text_of(PYTORCH, "cpu-steps"))["traceEvents"]
    levels = [e["args"]["Total Allocated"] for e in events if e["name"] == "[memory]"]
    (counter,) = summary(trace("cpu-steps"))["counters"]
    assert (counter["samples"], counter["max"], counter["unit"]) == (
        len(levels),
        max(levels),
        "bytes",
    )
    large = {"Total Allocated": 80 << 30, "Device Type": 1, "Device Id": 0}
    events = [*operators("a"), {**event("cpu_instant_event", "[memory]", 2, 0, **large), "ph": "i"}]
    (counter,) = read(of(events))["counters"]
    assert (counter["name"], counter["max"]) == ("GPU 0 memory allocated", 80 << 30)


@pytest.mark.parametrize(
    ("names", "inferences"),
    [
        ("abac" * 5, 5),
        ("xy" + "abc" * 5, 5),
        ("abc" * 5 + "x", 5),
        ("x" + "ab" * 12 + "y", 1),
        ("abcd", 1),
    ],
)
def test_unmarked_inferences_are_found_by_their_period(names, inferences):
    assert taken(read(of(operators(names))))[0] == inferences


def test_the_outermost_label_that_repeats_is_the_inference():
    events = [*operators("abcd" * 3), event("user_annotation", "all", 0, 500)]
    events += [event("user_annotation", "model", 40 * i, 39.5) for i in range(3)]
    events += [event("user_annotation", "block", 20 * i + 0.5, 9) for i in range(6)]
    assert taken(read(of(events))) == (3, 'each label "model"')
    chosen = read(of(events), "--inference", "block")
    assert taken(chosen) == (6, 'each slice "block" (6 operators outside, left out)')
    error = run("summary", "-", "--inference", "x", input=json.dumps(of(events)).encode(), status=2)
    assert '"model" (3 slices)' in error.stderr


def test_one_label_around_like_blocks_is_one_inference():
    events = [*operators("ab" * 6), event("user_annotation", "model", 0, 500)]
    assert taken(read(of(events))) == (1, 'the label "model", whose operators repeat 6 times')


def test_a_period_allows_for_other_batches_but_not_for_other_weights():
    events = operators(["linear", "relu"] * 12)
    for i, linear in enumerate(events[::2]):
        linear["args"]["Input Dims"] = [[(1, 8)[i // 3 % 2], 64], [10 + i % 3, 64]]
    document = read(of(events))
    assert taken(document)[0] == 4
    assert findings(document)["input-sizes-vary"]["evidence"]["sizes"] == 2


@pytest.mark.parametrize("label", ['say "hi"', '5" disk'])
def test_a_quote_in_a_label_is_not_escaped(label):
    text = text_of(PYTORCH, "cuda-queued").replace(b"model_inference", label.encode())
    document = read(text)
    assert (taken(document), codes(document)) == ((5, f'each label "{label}"'), [])


def test_the_empty_last_step_is_no_inference():
    steps = [event("user_annotation", f"ProfilerStep#{i}", 20 * i, 20) for i in range(3)]
    assert taken(read(of([*steps, *operators("abab")])))[0] == 2


def test_a_graph_that_is_replayed_outside_any_operator_is_a_layer():
    events = []
    for i in range(3):
        events += [event("cuda_runtime", "cudaGraphLaunch", 100 * i, 5, correlation=i + 1)]
        events += [
            event("kernel", k, 100 * i + t, 30, 7, correlation=i + 1)
            for k, t in (("a", 10), ("b", 50))
        ]
    document = read(of(events))
    assert layers(document, "operator", "per_inference_ns") == [("cudaGraphLaunch", 60 * US)]
    assert document["networks"][0]["inferences"]["median_ns"] == 80 * US


def test_the_layout_of_early_releases():
    start = 1_623_142_623_636_426
    events = [
        event("Operator", "ProfilerStep#5", start, 100, "25738"),
        event(
            "Operator",
            "aten::mm",
            start + 1,
            20,
            "25738",
            **{"Input dims": [[2, 3]], "External id": 1},
        ),
        event("Runtime", "cudaLaunchKernel", start + 2, 5, "25738", correlation=9),
        event("Kernel", "gemm", start + 30, 45, "stream 7", correlation=9),
    ]
    document = read(events)
    assert layers(document, "operator", "per_inference_ns") == [("aten::mm", 45 * US)]
    assert layers(document, "tensors")[0][0]["shape"] == "[2,3]"


def test_a_real_training_step_holds_its_backward_pass():
    events = json.loads(text_of(PYTORCH, "cpu-training"))["traceEvents"]
    backward = [e for e in events if e["name"].endswith("function: AddmmBackward0")]
    document, by_operator = totals("cpu-training", "operator")
    assert taken(document) == (3, "each profiler step, a training step with its backward pass")
    assert by_operator[backward[0]["name"]] == sum(round(e["dur"] * US) for e in backward)
    assert "AddmmBackward0 #2" in layers(document, "name")


def test_a_backward_pass_on_another_thread_joins_its_step():
    events = [event("user_annotation", f"ProfilerStep#{i}", 100 * i, 99) for i in range(2)]
    for t in (0, 100):
        events += operators("a", t)
        events += [
            event("cpu_op", "autograd::engine::evaluate_function: MmBackward0", t + 20, 50, 2)
        ]
    assert layers(read(of(events)), "name", "count") == [("aten::a", 2), ("MmBackward0", 2)]


def test_a_cut_trace_and_one_without_operators():
    text = text_of(PYTORCH, "cuda-steps")
    assert "cut-off" in codes(read(text[: len(text) * 2 // 3]))
    error = run("summary", "-", input=json.dumps(of([])).encode(), status=2).stderr
    assert "no operator in it" in error


def without(name, is_lost):
    events = json.loads(text_of(PYTORCH, name))["traceEvents"]
    return read(of([e for e in events if not is_lost(e)]))


def on_device(e):
    return e.get("cat") in ("kernel", "gpu_memcpy", "gpu_memset")


def test_steps_whose_kernels_are_missing_are_left_out():
    events = json.loads(text_of(PYTORCH, "cuda-steps"))["traceEvents"]
    third = min(e["ts"] for e in events if e["name"] == "ProfilerStep#3")
    document = without("cuda-steps", lambda e: on_device(e) and e["ts"] > third)
    copies = [e["dur"] * US for e in events if "HtoD" in e["name"] and e["ts"] < third]
    assert (taken(document)[0], codes(document)) == (2, ["incomplete-inference"])
    assert layers(document, "per_inference_ns")[0] == pytest.approx(sum(copies) / 2)
    assert "device-idle" not in findings(document)


def test_launches_without_kernels_are_only_queueing():
    document = without("cuda-steps", on_device)
    assert set(layers(document, "backend", "time_is")) == {("GPU", "queueing")}
    assert "CUPTI" in findings(document)["gpu-enqueue-time"]["advice"]


def test_an_operator_that_computes_on_the_host_of_a_gpu_run():
    events = [event("user_annotation", "ProfilerStep#1", 0, 1000), *operators(["mm", "view"])]
    events += [event("cuda_runtime", "cudaLaunchKernel", 2, 3, correlation=1)]
    events += [event("kernel", "gemm", 9, 70, 7, correlation=1)]
    events += [event("cpu_op", "aten::resize", 100, 800)]
    assert layers(read(of(events)), "backend", "per_inference_ns") == [
        ("GPU", 70 * US),
        ("GPU", 0),
        ("CPU", 800 * US),
    ]


@pytest.mark.parametrize(
    ("name", "part", "whole"), [("cpu-steps", 0.2, 1), ("cpu-modules", 0.9, 4)]
)
def test_a_cut_leaves_whole_steps_of_the_same_layers(name, part, whole):
    text = text_of(PYTORCH, name)
    document = read(text[: int(len(text) * part)])
    assert taken(document)[0] == whole
    assert layers(document, "calls_per_inference") == [1] * 71
