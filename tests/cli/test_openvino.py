"""OpenVINO's benchmark_app. Layouts that no fixture has are written out here."""

import json

import pytest
from averages import (
    FIXTURES,
    check_facts,
    diagnostics,
    findings,
    near,
    recorded,
    summary_of,
    times,
    warnings,
)
from support import layers, summary, validate

OPENVINO = FIXTURES / "openvino"
HEADER = "layerName;execStatus;layerType;execType;realTime (ms);cpuTime (ms)\n"
TITLE = "[ INFO ] Performance counts for 0-th infer request\n"


@pytest.mark.parametrize(("path", "facts"), recorded("openvino"))
def test_recorded_files_give_their_facts(path, facts):
    check_facts(path, facts)


@pytest.mark.parametrize(
    "content",
    [
        HEADER + "a;b;Status.EXECUTED;Conv;jit_f32;0.226;0.9\nTotal;;;;0.226;0.9\n",
        HEADER + "a;b;EXECUTED;Conv;jit_f32;0,226;0,9\nTotal;;;;0,226;0,9\n",
        HEADER[:-1]
        + "; %;\na;b;EXECUTED;Conv;jit_f32;0.226000;0.9;100;\nTotal;;;;0.226;0.9;100;\n",
        HEADER[:-1].replace(";", ",") + ',"proportion (%)\n"\r\n'
        '"a;b",Status.EXECUTED,Conv,jit_f32,0.226,0.900,100.00%\r\n\n'
        "Total time: 0.23 milliseconds\r\nTotal CPU time: 0.90 milliseconds\r\n",
        TITLE + "a;b   EXECUTED   layerType: Conv   realTime: 226   cpu: 900   execType: jit_f32\n"
        "Total time: 226      microseconds\n",
        TITLE + "a;bStatus.EXECUTEDlayerType: Conv realTime: 0:00:00.000226cpu: 0:00:00 "
        "execType: jit_f32\nTotal time:     0:00:00.000226 microseconds\n",
        "[ INFO ] Sort performance counts for 0-th infer request:\na;b EXECUTED layerType: Conv "
        "execType: jit_f32 realTime (ms): 0.226 cpuTime (ms): 0.900proportion: N/A%\n"
        "Total time: 0.226000 milliseconds\n",
        '{"report_type": "detailed", "detailed_performance": [{"nodes": [{"name": "a;b", '
        '"node_type": "Conv", "status": "Status.EXECUTED", "real_time": "0.226", '
        '"cpu_time": "0.900", "exec_type": "jit_f32"}], "total_real_time": "0.226"}]}',
    ],
    ids=["python", "commas", "sorted", "python-sorted", "2021", "2022.1", "pcsort", "python-json"],
)
def test_every_layout_gives_the_same_layer(content):
    document = summary_of(content)
    assert layers(document, "name", "operator", "kernel_times") == [
        ("a;b", "Conv", [{"name": "jit_f32", "per_inference_ns": near(226e3)}])
    ]
    assert warnings(document) == []


def test_requests_are_averaged_and_one_that_never_ran_is_left_out():
    table = HEADER + "a;EXECUTED;Conv;jit;{0};0\nTotal;;;;{0};0\n\n"
    document = summary_of("".join(table.format(time) for time in (1, 0, 3)))
    assert times(document) == [("a", 2e6)]
    assert "2 requests" in diagnostics(document)["profile-limitation"]


def test_cut_names_stay_apart():
    document = summary(OPENVINO / "cpp-console.txt")
    rows = [row for row in times(document) if row[0] == "/head/GlobalAve..."]
    assert rows == [("/head/GlobalAve...", 12e3), ("/head/GlobalAve...", 0)]


def test_reference_kernels_are_found():
    finding = findings(summary(OPENVINO / "cpp-average.json"))["cpuref-fallback"]
    assert finding["evidence"]["reference_ns"] == near(27e3)
    assert "--by kernel" in finding["advice"]


def test_a_step_on_the_host_is_told_but_not_added():
    rows = "a;EXECUTED;Conv;convolution_gpu;2;0.1\nb;EXECUTED;Reorder;CPU;0;0.954\n"
    document = summary_of(HEADER + rows + "Total;;;;2;1.054\n")
    assert layers(document, "backend", "per_inference_ns") == [("GPU", 2e6), ("host", 0)]
    assert "954 µs" in diagnostics(document)["profile-limitation"]


def test_an_average_of_one_layer_is_suspect():
    table = {"nodes": [{"name": "x", "real_time": "0.000"}], "total_real_time": "0.000"}
    document = summary_of(json.dumps({"report_type": "average", "avg_performance": table}))
    assert "only one layer" in diagnostics(document)["damaged-profile"]


def test_the_log_gives_the_latency_and_start_up():
    log = (
        "[Step 1/11] Parsing and validating input arguments\n"
        "[ INFO ] Build ................................. 2024.0.0-14509-34c\n"
        "[ INFO ] Read model took 26.67 ms\n[ INFO ] Compile model took 300 ms\n"
        "[ INFO ] First inference took 9.18 ms\n"
        + (OPENVINO / "cpp-console.txt").read_text()
        + "[ INFO ] Count:            900 iterations\n[ INFO ] Latency:\n"
        "[ INFO ]    Median:        0.44 ms\n[ INFO ]    Average:       0.45 ms\n"
        "[ INFO ]    Min:           0.40 ms\n[ INFO ]    Max:           2.00 ms\n"
        "[ INFO ] Latency for each data shape group:\n[ INFO ]    Max:           1.00 ms\n"
    )
    document = summary_of(log)
    (stream,), (network,) = document["streams"], document["networks"]
    figures = [network["inferences"][key] for key in ("count", "median_ns", "mean_ns", "max_ns")]
    assert figures == [900, 440e3, 450e3, 2e6]
    assert stream["runtime"] == "OpenVINO 2024.0.0"
    assert [phase["duration_ns"] for phase in stream["startup"]] == [26_670_000, 300_000_000]
    assert "layers-do-not-add-up" not in findings(document)


@pytest.mark.parametrize("order", [1, -1])
def test_the_report_joins_the_counters_in_either_order(order):
    first, second = [OPENVINO / "cpp-detailed.csv", OPENVINO / "report.csv"][::order]
    document = validate(summary(first, "--report", second))
    (network,) = document["networks"]
    assert (len(network["layers"]), network["inferences"]["median_ns"]) == (22, 580e3)
    found = findings(document)
    assert found["layers-do-not-add-up"]["evidence"]["ratio"] == near(0.423 / 0.6)
    assert found["slow-first-inference"]["evidence"]["first_ns"] == 4.2e6
    assert "-cache_dir" in found["slow-start-up"]["advice"]


def test_another_percentile_in_the_json_report_is_no_median():
    results = {"latency_avg": 2, "latency_median": 3, "percentile_boundary": 90}
    document = summary_of(json.dumps({"cmd_options": {}, "execution_results": results}))
    inferences = document["networks"][0]["inferences"]
    assert [inferences[key] for key in ("mean_ns", "median_ns", "p90_ns")] == [2e6, None, 3e6]
