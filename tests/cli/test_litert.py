"""LiteRT's benchmark_model. Layouts that no fixture has are written out here."""

import re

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
from support import layers, run, summary

LITERT = FIXTURES / "litert"


def block(rows, runs=10, title="", start=False):
    """Rows are of a type, a name, microseconds in one run, and calls in one run."""
    total = sum(row[2] for row in rows)
    lines = [
        title,
        "======= Run Order =======",
        f"\t[node type]\t{'[start]' * start}\t[first]\t[avg ms]\t[%]\t[cdf%]\t[mem KB]"
        "\t[times called]\t[Name]",
    ]
    for kind, name, time, calls in rows:
        lines.append(
            f"\t{kind}\t{'7.000' * start}\t9.000\t{time / calls / 1000:.3f}"
            f"\t{100 * time / total:.3f}%\t100.000%\t0.000\t{int(calls)}\t{name}"
        )
    lines.append(f"Number of nodes executed: {len(rows)}")
    lines.append(
        f"Timings (microseconds): count={runs} first=1 curr=1 min=1 max=9e+06 avg={total:g} std=3\n"
    )
    return "\n".join(lines)


@pytest.mark.parametrize(("path", "facts"), recorded("litert"))
def test_recorded_files_give_their_facts(path, facts):
    check_facts(path, facts)


def test_the_log_gives_the_spread_the_first_inference_and_start_up():
    document = summary(LITERT / "2024-while-subgraphs.log")
    (network,) = document["networks"]
    spread = [network["inferences"][key] for key in ("min_ns", "max_ns", "stddev_ns", "median_ns")]
    assert spread == [31_000, 66_000, 6_000, None]
    assert (network["name"], network["first_inference_ns"]) == ("while.tflite", 44_000)
    assert document["streams"][0]["startup"] == [
        {"name": "initialisation", "duration_ns": 1_009_000}
    ]


@pytest.mark.parametrize("form", ["log", "csv", "pb"])
def test_sub_graphs_nest_in_their_loop_in_running_order(form):
    document = summary(LITERT / f"2024-while-subgraphs.{form}")
    loop, *inner = document["networks"][0]["layers"]
    assert [row["parent"] for row in inner] == [loop["id"]] * 6
    body = [(row["name"], row["calls_per_inference"]) for row in inner if "Unknown" in row["name"]]
    assert body == [(f"[Unknown]:{i}", near(2)) for i in range(3)]


def test_each_sub_graph_goes_to_the_operator_that_it_fits():
    log = block([("WHILE", "[small]:0", 100, 1), ("IF", "[large]:1", 1000, 1)])
    log += block([("ADD", "[body]:0", 90, 3)], title="Subgraph (index: 1) profile:")
    log += block([("MUL", "[then]:0", 1200, 1)], runs=5, title="Subgraph (index: 2) profile:")
    log += block([("SUB", "[else]:0", 700, 1)], runs=5, title="Subgraph (index: 3) profile:")
    assert times(summary_of(log)) == [
        ("[small]:0", 10e3),
        ("[body]:0", 90e3),
        ("[large]:1", 50e3),
        ("[then]:0", 600e3),
        ("[else]:0", 350e3),
    ]


def test_a_delegates_internal_rows_are_the_kernels_of_its_partitions():
    document = summary(LITERT / "2024-kws-delegate-internal.log")
    rows = document["networks"][0]["layers"]
    kernels = {row["name"][-3:]: row["kernel_times"] for row in rows if "kernel_times" in row}
    assert sum(kernel["per_inference_ns"] for kernel in kernels[":13"]) == near(149_960)
    assert [kernel["name"][9:13] for kernel in kernels[":14"]] == ["Copy", "Full"]
    assert list(findings(document)) == ["provider-fallback"]
    assert "not in the order in which they ran" in diagnostics(document)["profile-limitation"]


def test_one_row_for_a_whole_delegate_is_pointed_out():
    document = summary_of(block([("TfLiteGpuDelegateV2", "[Identity]:77", 8000, 1)], start=True))
    assert layers(document, "backend", "per_inference_ns") == [("GPU", 8e6)]
    assert "--use_xnnpack" in findings(document)["opaque-layer"]["advice"]


def test_the_oldest_log_has_its_timings_after_its_tables():
    table = block([("CONV_2D", "[stem]", 1_050_370, 1)], start=True)
    timings = "Average inference timings in us: Warmup: 2e+06, Init: 300, no stats: 1.06e+06\n"
    document = summary_of(table + timings + table + timings)
    assert [network["inferences"]["mean_ns"] for network in document["networks"]] == [1.06e9] * 2
    assert times(document) == [("[stem]", 1.05037e9)]


def test_calls_that_vary_are_not_taken_as_rounded_down():
    document = summary_of(block([("ADD", "[a]:0", 300, 1.5), ("MUL", "[b]:1", 100, 0.5)]))
    assert layers(document, "per_inference_ns", "calls_per_inference") == [
        (near(300e3), near(1.5)),
        (near(100e3), near(0.5)),
    ]


def test_litert_2_has_rows_that_are_no_layers_and_includes_the_warm_up():
    counts = (
        "Running benchmark for at least 1 iterations\n"
        "count={} first=700 curr=1 min=400 max=900 avg=464.5 std=13 p5=460 median=462 p95=478\n"
    )
    rows = [("LiteRT::Run[Buffer sync]", "LiteRT::Run[Buffer sync]/0", 12, 1)]
    rows.append(("Fully Connected (NC, F32) GEMM", "Delegate/Fully Connected:1", 450, 1))
    document = summary_of(counts.format(10) + counts.format(20) + block(rows, runs=30))
    assert times(document) == [("Delegate/Fully Connected:1", 450e3)]
    assert document["networks"][0]["inferences"]["median_ns"] == 462e3
    assert "warm-up" in diagnostics(document)["profile-limitation"]


def test_spaces_for_tabs_and_bare_commas_read_the_same():
    log = LITERT / "2024-kws-delegate-internal.log"
    assert (
        summary_of(re.sub(r"[ \t]+", " ", log.read_text()))["networks"] == summary(log)["networks"]
    )
    csv = LITERT / "2024-while-subgraphs.csv"
    assert times(summary_of(csv.read_text().replace(", ", ","))) == times(summary(csv))


def test_a_csv_type_keeps_its_commas():
    csv = "node type, first, avg_ms, %, cdf%, mem KB, times called, name\n"
    csv += "Copy (NC, X8), 1, 2, 100%, 100%, 0, 1, [a\t 5% b]:0\n"
    document = summary_of(csv + "Timings (microseconds): count=3 curr=2000(all same)\n")
    assert layers(document, "operator", "name", "total_ns") == [
        ("Copy (NC, X8)", "[a, 5% b]:0", 6e6)
    ]


def test_the_proto_as_text_in_the_log():
    log = """INFO: runtime_profile {
      subgraph_profiles {
        subgraph_index: 0
        per_op_profiles {
          node_type: "ADD"
          inference_microseconds {
            sum: 600
            count: 20
          }
          mem_kb {
            sum: 0
            count: 20
          }
          times_called: 2
          name: "[a b]:0"
        }
      }
    }
    """
    assert times(summary_of(log)) == [("[a b]:0", 60e3)]
    # It may also follow a table that was left open.
    table = block([("AllocateTensors", "AllocateTensors/0", 5, 1)]).split("Number")[0]
    start = "Profiling Info for Benchmark Initialization:" + table + log.replace("runtime", "init")
    document = summary_of(start + log + "Number of nodes executed: 1\n")
    assert (times(document), warnings(document)) == ([("[a b]:0", 60e3)], ["damaged-profile"])


def test_what_a_delegate_refuses_is_quoted():
    log = (
        "ERROR: Following operations are not supported by GPU delegate:\n"
        "05-31 10:31:13.041 217 217 E tflite  : SQUEEZE: Operation is not supported.\n"
        "CUSTOM Detect: Detect\n"
        "29 operations will run on the GPU, and the remaining 2 operations will run on the CPU.\n"
        "NOTE: not a refusal\n"
        "Though NNAPI delegate is explicitly applied, the model graph will not be executed by it\n"
    )
    document = summary_of(log + block([("ADD", "[a]:0", 5, 1)]))
    assert findings(document)["backend-fallback"]["message"].endswith(
        "back end. GPU refused SQUEEZE: Operation is not supported. GPU refused Detect: Detect. "
        "NNAPI refused the whole model."
    )


def test_no_warm_up_and_a_missing_line_of_counts():
    running = "Running benchmark for at least 1 iterations\n"
    table = block([("ADD", "[a]:0", 5, 1)])
    log = f"{running}count=0\n{running}count=10 curr=7(all same)\n{table}"
    timings = "Inference timings in us: Init: 1, Warmup (avg): 9, Inference (avg): 7\n"
    for network in summary_of(log + timings + table)["networks"]:
        assert (network["inferences"]["count"], network["inferences"]["mean_ns"]) == (10, 7000)


def test_dropped_events_are_a_warning():
    log = "Warning: Dropping ProfileBuffer event.\n" + block([("ADD", "[a]:0", 5, 1)])
    assert warnings(summary_of(log)) == ["recording-stopped"]


def test_a_log_without_tables_is_explained_and_joins_the_csv(tmp_path):
    log = tmp_path / "run.log"
    log.write_text((LITERT / "2024-while-subgraphs.log").read_text().split("INFO: Profiling")[0])
    assert "--enable_op_profiling=true" in run("summary", log, status=2).stderr
    (network,) = summary(LITERT / "2024-while-subgraphs.csv", "--report", log)["networks"]
    assert (network["inferences"]["mean_ns"], len(network["layers"])) == (34_560, 7)


def test_a_slow_first_inference_is_found_from_its_length_alone():
    evidence = findings(summary(LITERT / "2.14-resnet8-cpu.log"))["slow-first-inference"][
        "evidence"
    ]
    assert evidence["ratio"] == pytest.approx(4.39 / 1.192, rel=0.01)
    assert findings(summary(LITERT / "2024-while-subgraphs.log")) == {}
