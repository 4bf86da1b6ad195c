"""TensorRT's trtexec. The fixtures are written to its layouts, with round numbers."""

import json

import pytest
from averages import FIXTURES, diagnostics, findings, near, summary_of, times, warnings
from support import layers, run, summary, validate

TENSORRT = FIXTURES / "tensorrt"
REFORMAT = "Reformatting CopyNode for Input Tensor 0 to stem + relu"


def test_the_profile_is_of_totals_and_its_names_are_not_escaped():
    document = validate(summary(TENSORRT / "profile.json"))
    assert times(document) == [
        (REFORMAT, 300e3),
        ("stem + relu", 500e3),
        ('say "hi" C:\\new 3 1.5', 150e3),
        ("reshape", 0),
        ("__myl_Cast_myl5_7", 50e3),
    ]
    assert layers(document, "count", "median_ns")[1] == (200, 480e3)
    assert findings(document)["data-movement"]["evidence"]["share"] == near(0.3)


def test_a_profile_that_a_tool_wrote_again_has_escapes():
    rows = [{"count": 2}, {"averageMs": 1, "name": 'a"\\é', "timeMs": 2}]
    assert times(summary_of(json.dumps(rows, indent=2))) == [('a"\\é', 1e6)]


def test_shares_of_no_time_are_nan():
    row = '{ "name" : "a: nan", "timeMs" : 0, "averageMs" : 0, "percentage" : -nan }'
    document = summary_of(f'[\n  {{ "count" : 5 }}\n, {row}\n]\n')
    assert (times(document), warnings(document)) == ([("a: nan", 0)], [])


def test_a_layer_that_reports_less_often_than_the_count():
    document = summary_of('[{"count": 10}, {"name": "branch", "timeMs": 10, "averageMs": 2}]')
    assert layers(document, "per_inference_ns", "mean_ns", "count") == [(1e6, 2e6, 5)]


def test_the_log_gives_the_compute_time_and_start_up():
    document = validate(summary(TENSORRT / "8.6.log"))
    (network,) = document["networks"]
    assert times(document)[1:3] == [("stem + relu", 500e3), ("3 1.5", 150e3)]
    figures = [network["inferences"][key] for key in ("count", "mean_ns", "p90_ns", "p99_ns")]
    assert figures == [3750, 800e3, 900e3, 1100e3]
    assert (document["streams"][0]["runtime"], network["name"]) == ("TensorRT 8.6.1", "small.onnx")
    assert findings(document)["layers-do-not-add-up"]["evidence"]["ratio"] == near(1.25)
    assert "--saveEngine" in findings(document)["slow-start-up"]["advice"]


def test_the_name_comes_first_to_8_5_and_one_iteration_takes_the_finer_mean():
    log = """[I] === Profile (1 iterations ) ===
[I]     Layer   Time (ms)   Avg. Time (ms)   Median Time (ms)   Time %
[I]  conv 1 2        0.43           0.4332             0.4332     81.2
[I]     Total        0.10           0.1004             0.1004     18.8
[I]     Total        0.53           0.5336             0.5336    100.0
"""
    assert times(summary_of(log)) == [("conv 1 2", 433_200), ("Total", 100_400)]


def test_the_time_of_a_dla_is_not_taken_for_a_copy():
    document = summary(TENSORRT / "7-dla.log")
    assert layers(document, "backend") == ["DLA"] * 4 + ["GPU"] * 2
    assert times(document)[0] == ("data to nvm", 44e3)
    assert document["networks"][0]["inferences"]["p99_ns"] == 4.2e6
    assert list(findings(document)) == ["opaque-layer", "provider-fallback"]


def test_times_alone_are_inferences():
    document = validate(summary(TENSORRT / "times.json", "--warmup", "0"))
    inferences = document["networks"][0]["inferences"]
    assert (inferences["count"], inferences["median_ns"]) == (3, 800e3)
    assert "--warmup 1 " in diagnostics(document)["profile-limitation"]


@pytest.mark.parametrize("order", [1, -1])
def test_times_join_the_profile_in_either_order(order):
    first, second = [TENSORRT / "profile.json", TENSORRT / "times.json"][::order]
    document = validate(summary(first, "--report", second))
    assert times(document) == times(summary(TENSORRT / "profile.json"))
    evidence = findings(document)["layers-do-not-add-up"]["evidence"]
    assert (evidence["layers_ns"], evidence["inference_ns"]) == (near(1e6), 750e3)


def test_files_without_times_are_explained():
    profile, info = TENSORRT / "profile.json", TENSORRT / "layer-info.json"
    for arguments in ([info], [profile, "--report", info]):
        error = run("summary", *arguments, status=2).stderr
        assert "2 layers, but holds no times" in error and "--model" in error
    assert (
        "one file must hold the times"
        in run("summary", profile, "--report", profile, status=2).stderr
    )
    start = (TENSORRT / "8.6.log").read_bytes()[:300]
    assert "--dumpProfile" in run("summary", "-", input=start, status=2).stderr
