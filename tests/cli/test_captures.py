"""Real captures against what an independent reader found in them."""

import csv
import gzip
import io
import json
import sqlite3
import subprocess
import sys

import numpy
import pytest
from support import (
    CAPTURES,
    PUBLIC,
    TOOLS,
    expected,
    needs_public,
    perfetto,
    run,
    summary,
    validate,
)

NAMES = sorted(path.stem for path in CAPTURES.glob("*.bin"))
LOSSY = {"dropped": "lost-packets", "aborted": "unfinished"}
every_capture = pytest.mark.parametrize("name", NAMES)


def export(name, kind, *arguments):
    return run("export", CAPTURES / f"{name}.bin", "-o", "-", "--format", kind, *arguments).stdout


def expected_executions(name):
    networks = expected(name)["networks"]
    layers = [layer for network in networks for layer in network["layers"]]
    return sorted((layer["name"], ns) for layer in layers for ns in layer["durations_ns"])


def assert_stats(stats, durations):
    assert (stats["count"], stats["total_ns"]) == (len(durations), sum(durations))
    if not durations:
        assert stats["median_ns"] is None
        return
    assert (stats["min_ns"], stats["max_ns"]) == (min(durations), max(durations))
    quantiles = [stats["median_ns"], stats["p90_ns"], stats["p99_ns"]]
    assert quantiles == pytest.approx(numpy.percentile(durations, [50, 90, 99]), rel=1e-12)
    assert stats["mean_ns"] == pytest.approx(numpy.mean(durations), rel=1e-12)
    deviation = pytest.approx(numpy.std(durations, ddof=1)) if len(durations) > 1 else None
    assert stats["stddev_ns"] == deviation


@every_capture
def test_summary_is_exact(name):
    document = validate(summary(CAPTURES / f"{name}.bin", "--warmup", 0))
    truth = expected(name)
    assert [n["id"] for n in document["networks"]] == [n["guid"] for n in truth["networks"]]
    for network, true_network in zip(document["networks"], truth["networks"], strict=True):
        assert_stats(network["inferences"], true_network["inference_durations_ns"])
        for layer, true in zip(network["layers"], true_network["layers"], strict=True):
            identity = (layer["id"], layer["name"], layer["backend"])
            assert identity == (true["guid"], true["name"], true["backend"])
            assert_stats(layer, true["durations_ns"])
    samples = {str(counter["uid"]): counter["samples"] for counter in document["counters"]}
    assert samples == {uid: values["count"] for uid, values in truth["counter_samples"].items()}


@every_capture
def test_tree_is_exact(name):
    tree = validate(json.loads(export(name, "tree")))
    truth = expected(name)
    threads = set()
    for network, true_network in zip(tree["networks"], truth["networks"], strict=True):
        durations = [i["duration_ns"] for i in network["inferences"] if i["duration_ns"]]
        assert durations == true_network["inference_durations_ns"]
        connections = [[i, layer["id"]] for layer in network["layers"] for i in layer["inputs"]]
        assert sorted(connections) == sorted(true_network["connections"])
        inferences = {inference["id"] for inference in network["inferences"]}
        for layer, true in zip(network["layers"], true_network["layers"], strict=True):
            executions = [e for workload in layer["workloads"] for e in workload["executions"]]
            assert [e["duration_ns"] for e in executions] == true["durations_ns"]
            assert {e["inference"] for e in executions} <= inferences
            threads |= {e["thread"] for e in executions}
    assert sorted(threads) == truth["threads"]


@every_capture
def test_check_counts_everything_and_finds_only_real_loss(name):
    result = run("check", CAPTURES / f"{name}.bin", "--format", "json", status=int(name in LOSSY))
    document = validate(json.loads(result.stdout))
    assert document["packets"] == expected(name)["packets"]
    assert document["messages"] == expected(name)["messages"]
    codes = [diagnostic["code"] for diagnostic in document["diagnostics"]]
    assert LOSSY[name] in codes if name in LOSSY else codes == []


@pytest.mark.parametrize("name", ["names", "two-threads", "aborted", "armnn-20.02", "counters"])
def test_perfetto_finds_every_execution_exactly(name, tmp_path):
    trace = tmp_path / "trace.json.gz"
    run("export", CAPTURES / f"{name}.bin", "-o", trace, "--flows")
    executions, unfinished, counters, flows = perfetto(
        trace,
        """SELECT c.name, c.ts, c.dur FROM slice c JOIN slice p ON p.id = c.parent_id
           WHERE c.category = 'workload' AND p.category = 'inference'""",
        "SELECT category FROM slice WHERE dur = -1",
        "SELECT count(*) AS n, total(value) AS sum FROM counter",
        """SELECT DISTINCT extract_arg(o.arg_set_id, 'args.layer') AS a,
                           extract_arg(i.arg_set_id, 'args.layer') AS b
           FROM flow JOIN slice o ON o.id = slice_out JOIN slice i ON i.id = slice_in""",
    )
    assert sorted((row["name"], row["dur"]) for row in executions) == expected_executions(name)
    starts = [int(row["start_ns"]) for row in csv.DictReader(io.StringIO(export(name, "csv")))]
    assert sorted(row["ts"] for row in executions) == sorted(starts)
    assert unfinished == ([{"category": "inference"}] if name == "aborted" else [])
    samples = expected(name)["counter_samples"].values()
    assert counters == [
        {"n": sum(s["count"] for s in samples), "sum": sum(s["sum"] for s in samples)}
    ]
    connections = [pair for n in expected(name)["networks"] for pair in n["connections"]]
    assert sorted([row["a"], row["b"]] for row in flows) == sorted(connections)


def test_csv_loads_into_a_database():
    rows = list(csv.DictReader(io.StringIO(export("mobile", "csv"))))
    database = sqlite3.connect(":memory:")
    database.execute("CREATE TABLE t (layer, duration_ns INTEGER)")
    database.executemany("INSERT INTO t VALUES (:layer, :duration_ns)", rows)
    assert sorted(database.execute("SELECT * FROM t")) == expected_executions("mobile")


def test_armnn_text_numbers_each_workload_and_execution():
    lines = export("simple", "armnn-text").splitlines()
    # The input layer has three workloads of one execution; normalization has one of three.
    assert [line for line in lines if line.endswith(": {")] == [
        "\tArmNN: {",
        "\t\tinput_0: {",
        "\t\tnormalization_6: {",
        "\t\toutput_10: {",
    ]
    assert "\t\t\traw : [554919], " in lines


@needs_public
def test_arm_decoder_scenario_byte_for_byte():
    scenario = PUBLIC / "decoder-test-scenario.bin"
    result = run("export", scenario, "-o", "-", "--format", "armnn-text")
    assert result.out_bytes == scenario.with_suffix(".txt").read_bytes()


def test_warmup_leaves_out_the_first_inference_by_default():
    network = summary(CAPTURES / "mobile.bin")["networks"][0]
    truth = expected("mobile")["networks"][0]
    assert network["first_inference_ns"] == truth["inference_durations_ns"][0]
    assert_stats(network["inferences"], truth["inference_durations_ns"][1:])
    assert_stats(network["layers"][1], truth["layers"][1]["durations_ns"][1:])


def test_selecting_a_network_and_inferences():
    truth = expected("two-threads")["networks"][1]
    arguments = ["--network", truth["guid"], "--inferences", "2:4"]
    (network,) = summary(CAPTURES / "two-threads.bin", *arguments)["networks"]
    assert_stats(network["inferences"], truth["inference_durations_ns"][2:4])
    for layer, true in zip(network["layers"], truth["layers"], strict=True):
        assert_stats(layer, true["durations_ns"][2:4])
    events = json.loads(export("two-threads", "chrome", *arguments))["traceEvents"]
    assert sum(event.get("cat") == "workload" for event in events) == 2 * 41


def test_groups_pool_the_executions_of_a_back_end():
    (group,) = summary(CAPTURES / "two-threads.bin", "--by", "backend", "--warmup", 0)["groups"]
    assert (group["name"], group["layers"]) == ("CpuRef", 82)
    assert_stats(group, [ns for _, ns in expected_executions("two-threads")])


def test_an_unfinished_inference_is_in_no_time_per_inference():
    document = summary(CAPTURES / "aborted.bin", "--by", "backend")
    layers = expected("aborted")["networks"][0]["layers"]
    of_the_finished_one = [layer["durations_ns"][0] for layer in layers]
    rows = document["networks"][0]["layers"]
    assert [row["per_inference_ns"] for row in rows] == of_the_finished_one
    total = sum(of_the_finished_one)
    assert [row["share"] for row in rows] == pytest.approx([t / total for t in of_the_finished_one])
    assert document["groups"][0]["per_inference_ns"] == total


def test_a_long_capture_is_the_same_from_a_file_and_from_a_pipe(tmp_path):
    path = tmp_path / "long.bin"
    stretch = [sys.executable, TOOLS / "stretch_capture.py", CAPTURES / "mobile.bin", path, "60"]
    repeats = int(subprocess.check_output(stretch))
    document = summary(path, "--warmup", 0)
    assert document["diagnostics"] == []
    truth = expected("mobile")["networks"][0]["layers"]
    for layer, true in zip(document["networks"][0]["layers"], truth, strict=True):
        assert_stats(layer, true["durations_ns"] * repeats)
    assert summary("-", "--warmup", 0, input=path.read_bytes()) == document


def test_damage_in_either_half_of_a_long_capture_costs_only_its_packets(tmp_path):
    """From 100,000 executions on, each half of them is resolved by a thread of its own."""
    path = tmp_path / "long.bin"
    stretch = [sys.executable, TOOLS / "stretch_capture.py", CAPTURES / "mobile.bin", path, "30"]
    repeats = int(subprocess.check_output(stretch))
    data = bytearray(path.read_bytes())
    for at in (len(data) // 4, len(data) // 2, len(data) * 3 // 4):
        data[at : at + 512] = bytes(512)
    document = summary("-", "--warmup", 0, input=bytes(data))
    truth = expected("mobile")["networks"][0]["layers"]
    lost = 0
    for layer, true in zip(document["networks"][0]["layers"], truth, strict=True):
        durations = true["durations_ns"]
        assert (layer["min_ns"], layer["max_ns"]) == (min(durations), max(durations))
        lost += len(durations) * repeats - layer["count"]
    # A hole touches at most two full packets, and each of those at most 17 executions.
    assert 3 <= lost <= 3 * 2 * 17


def test_table_ranks_layers_and_fits_100_columns():
    lines = run("summary", CAPTURES / "mobile.bin", "--top", 3).stdout.splitlines()
    layers = expected("mobile")["networks"][0]["layers"]
    ranked = sorted(layers, key=lambda layer: -numpy.median(layer["durations_ns"][1:]))
    assert lines[0].split("   ")[1:] == ["Arm NN 20.08", "41 layers", "10 inferences"]
    assert [line.split()[0] for line in lines[4:7]] == [layer["name"] for layer in ranked[:3]]
    assert lines[7] == "  … 38 more (--top 0 shows all)"
    assert max(map(len, lines[1:])) <= 100


def test_compressed_and_piped_input_is_the_same():
    data = (CAPTURES / "dropped.bin").read_bytes()
    half = len(data) // 2
    zstd = subprocess.run(["zstd", "-c"], input=data, capture_output=True, check=True).stdout
    members = gzip.compress(data[:half]) + gzip.compress(data[half:])
    for form in (data, zstd, members, gzip.compress(zstd)):
        assert summary("-", input=form) == summary(CAPTURES / "dropped.bin")


def test_concatenated_captures_are_separate_streams():
    names = ["simple", "armnn-20.02", "simple", "mobile"]
    data = b"".join((CAPTURES / f"{name}.bin").read_bytes() for name in names)
    document = summary("-", "--warmup", 0, input=data)
    assert document["diagnostics"] == []
    for stream, (network, name) in enumerate(zip(document["networks"], names, strict=True)):
        assert network["stream"] == stream
        assert_stats(network["inferences"], expected(name)["networks"][0]["inference_durations_ns"])
    assert [n["stream"] for n in summary("-", "--network", "2:6", input=data)["networks"]] == [2]


@pytest.mark.parametrize("name", ["counters", "armnn-20.02"])
def test_dump_lists_every_packet_and_message_at_its_offset(name):
    data = (CAPTURES / f"{name}.bin").read_bytes()
    output = run("dump", CAPTURES / f"{name}.bin", "--format", "jsonl").stdout
    records = [json.loads(line) for line in output.splitlines()]
    kinds = ["label", "entity", "event_class", "relationship", "event"]
    counts = [sum(record["record"] == kind for record in records) for kind in ["packet", *kinds]]
    assert counts == [expected(name)["packets"], *expected(name)["messages"].values()]
    for record in records:
        if record["record"] in kinds:
            assert data[record["offset"]] == kinds.index(record["record"])
    assert len(run("dump", CAPTURES / f"{name}.bin").stdout.splitlines()) == len(records)
