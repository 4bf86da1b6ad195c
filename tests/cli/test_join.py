"""`--report`: joining a profiler report to the capture of the same process."""

import json
import re

import pytest
from support import CAPTURES, REPORTS, codes, layers, run, summary, validate


def operator_of(name):
    for word, op in [
        ("weights", "Constant"),
        ("put", "CopyMemGeneric"),
        ("relu", "Activation"),
        ("depthwise", "DepthwiseConvolution2d"),
        ("add", "Addition"),
        ("mean", "Mean"),
    ]:
        if word in name:
            return op
    return "Convolution2d"


@pytest.mark.parametrize("name", ["mobile", "armnn-21.08", "armnn-23.02"])
def test_a_joined_capture_gains_operators_and_shapes(name):
    capture = CAPTURES / f"{name}.bin"
    document = validate(summary(capture, "--report", REPORTS / f"{name}.json"))
    assert layers(document, "name", "total_ns") == layers(summary(capture), "name", "total_ns")
    assert layers(document, "operator") == [operator_of(n) for n in layers(document, "name")]
    assert codes(document) == []
    shapes = {
        layer["name"]: {tensor["role"]: tensor["shape"] for tensor in layer.get("tensors", [])}
        for layer in document["networks"][0]["layers"]
    }
    if name != "mobile":
        assert shapes["stem"]["Input 0"] == "[1,12,12,3]"
        assert shapes["block4/expand"]["Output 0"] == "[1,12,12,16]"
        assert shapes["logits"]["Output 0"] == "[1,1,1,10]"
    assert shapes["mean"] == {}


@pytest.mark.parametrize(
    ("capture", "other", "words"),
    [
        ("mobile.bin", REPORTS / "simple.json", "runs 41 workloads"),
        ("simple.bin", REPORTS / "mobile.json", "runs 3 workloads"),
        ("armnn-23.02.bin", REPORTS / "armnn-21.08.json", "GUID"),
        ("armnn-21.08.bin", REPORTS / "mobile.json", "different runs"),
        ("two-threads.bin", REPORTS / "mobile.json", "different runs"),
        ("simple.bin", REPORTS / "armnn-20.02.json", "different runs"),
        ("mobile.bin", CAPTURES / "mobile.bin", "is a capture"),
    ],
)
def test_a_pair_that_does_not_belong_together_is_refused(capture, other, words):
    error = run("summary", CAPTURES / capture, "--report", other, status=2).stderr
    assert words in error
    assert other.name in error


def first_inference_of(name, clock):
    """A report cut to one inference, with `clock` applied to its starts and stops, or none."""

    def change(event):
        for key, value in list(event.items()):
            if "(St" in key and clock is None:
                del event[key]
            elif isinstance(value, dict) and "raw" in value:
                time = round(value["raw"][0] * 1000)
                value["raw"] = [(clock(time) if "(St" in key else time) / 1000]
            elif isinstance(value, dict):
                change(value)

    text = (REPORTS / f"{name}.json").read_text()
    start = text.index("{", text.index('"inference_measurements'))
    root, _ = json.JSONDecoder().raw_decode(text, start)
    change(root)
    return json.dumps({"ArmNN": {"inference_measurements_#1": root}}).encode()


def wrapped(time):
    return (time + 2**31) % 2**32 - 2**31


@pytest.mark.parametrize("name", ["simple", "mobile", "armnn-20.02", "armnn-21.08"])
def test_on_one_clock_the_starts_must_agree(name):
    def join(clock, status):
        arguments = ("summary", CAPTURES / f"{name}.bin", "--report", "-")
        return run(*arguments, input=first_inference_of(name, clock), status=status)

    for clock in (lambda time: time, wrapped, None):
        assert re.search(r"(Normalization|Convolution2d) +CpuRef", join(clock, 0).stdout)
    for clock in (lambda time: time + 10**9, lambda time: wrapped(time - 10**9)):
        assert "different runs" in join(clock, 2).stderr


def test_a_join_checks_the_names_that_a_report_gives():
    def join(name, status):
        text = (REPORTS / "mobile.json").read_text().replace('"RefMean', f'"{name}_RefMean')
        arguments = ("summary", CAPTURES / "mobile.bin", "--report", "-")
        return run(*arguments, input=text.encode(), status=status)

    join("mean", 0)
    assert 'the layer "mean" where the report runs "pool"' in join("pool", 2).stderr


def test_a_join_checks_the_operators_that_a_capture_gives(tmp_path):
    run("run", "mean", "-o", capture := tmp_path / "mean.bin", "--runs", 1)
    error = run("summary", capture, "--report", REPORTS / "simple.json", status=2).stderr
    assert "mean is Mean in the capture, and Normalization in the report" in error


def test_a_join_brings_kernels_to_the_right_inferences(tmp_path):
    """The report began two inferences late, has another clock, and lacks an event."""
    document = json.loads((REPORTS / "armnn-23.02.json").read_text())
    root = document["ArmNN"]["inference_measurements_#46"]

    def change(event):
        for key, value in event.items():
            if isinstance(value, dict) and "raw" in value:
                value["raw"] = [t + (10**7 if "(St" in key else 0) for t in value["raw"][2:]]
            elif isinstance(value, dict):
                change(value)

    change(root)
    del root["Execute_#49"]["RefActivationWorkload_Execute_#75"]
    kernel = {"type": "Measurement", "raw": [30, 40, 50], "unit": "us"}
    root["Execute_#49"]["RefConvolution2dWorkload_Execute_#73"]["NeonKernelTimer/0: k"] = kernel
    (path := tmp_path / "late.json").write_text(json.dumps(document))

    arguments = (CAPTURES / "armnn-23.02.bin", "--report", path, "--warmup", 0)
    joined = summary(*arguments, "--by", "kernel", "--inferences", "3:4")
    assert [(group["name"], group["total_ns"]) for group in joined["groups"]] == [("k", 40_000)]
    unknown = [name for name, op in layers(joined, "name", "operator") if op is None]
    # Between the GUIDs around the missing event, order no longer tells.
    assert unknown == ["block0/expand_relu", "block0/depthwise", "block0/depthwise_relu"]
    assert codes(joined) == ["partial-join"]


def test_order_that_is_spoilt_is_made_up_for_by_the_clock(tmp_path):
    document = json.loads((REPORTS / "mobile.json").read_text())
    execute = document["ArmNN"]["inference_measurements_#1"]["Execute_#4"]
    del execute["RefActivationWorkload_Execute_#10"]
    (path := tmp_path / "less.json").write_text(json.dumps(document))
    joined = summary(CAPTURES / "mobile.bin", "--report", path)
    assert layers(joined, "operator") == [
        None if name == "block0/expand_relu" else operator_of(name)
        for name in layers(joined, "name")
    ]


def test_the_clock_is_not_used_without_the_time_of_the_inference(tmp_path):
    """On a wrapped clock this inference starts below zero, where the sanitizers see an overflow."""
    document = json.loads(first_inference_of("simple", wrapped))
    root = document["ArmNN"]["inference_measurements_#1"]
    del root["Wall clock time_#1"], root["Wall clock time (Start)_#1"]
    del root["PrepareInputs_#2"], root["PrepareOutputs_#3"]
    del root["Execute_#4"]["CopyMemGeneric_Execute_#9"]
    (path := tmp_path / "damaged.json").write_text(json.dumps(document))
    error = run("summary", CAPTURES / "simple.bin", "--report", path, status=2).stderr
    assert "runs 3 workloads in an inference, and the report 2" in error


def test_details_alone_can_be_joined(tmp_path):
    text = (REPORTS / "armnn-23.02.json").read_text()
    (path := tmp_path / "details.json").write_text(text[: text.index('"optimize_')] + "}\n}\n")
    joined = summary(CAPTURES / "armnn-23.02.bin", "--report", path)
    assert dict(layers(joined, "name", "operator"))["block2/depthwise"] == "DepthwiseConvolution2d"
