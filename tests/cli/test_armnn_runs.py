"""Real runs of Arm NN 23.08 and of CpuAcc, in the ways that applications use them."""

import gzip
import importlib
import json
import re
import struct

import pytest
from support import CAPTURES, ROOT, codes, layers, run, summary, validate

LATEST = ROOT / "fixtures/armnn/23.08"
CPUACC = ROOT / "fixtures/armnn/cpuacc"
ORDER = ["input", "weights", "Conv2D:0:0", "Activation:RELU:0:0", "block_1_add", "scale", "floor"]
ORDER += ["Add:0:5", "Softmax:0:6", "output"]


def joined(folder, name):
    return validate(summary(folder / f"{name}.bin.gz", "--report", folder / f"{name}.json.gz"))


def packets(path):
    data = gzip.decompress(path.read_bytes())
    while data:
        size = 8 + (struct.unpack_from("<I", data, 4)[0] & 0xFFFFFF)
        yield data[:size]
        data = data[size:]


def test_floor_is_named_after_its_operator():
    document = joined(LATEST, "plain")
    assert layers(document, "name") == ORDER
    assert layers(document, "operator", "backend")[6] == ("Floor", "CpuRef")
    assert ("floor", "Floor", "CpuRef") in layers(
        summary(LATEST / "plain.json.gz"), "name", "operator", "backend"
    )


def test_the_placeholder_is_no_name():
    names = layers(joined(LATEST, "noname"), "name")
    assert names[1:4] == ["Constant_1", "Convolution2d_1", "Activation_1"]
    assert len(set(names)) == 10
    table = run("summary", LATEST / "noname.bin.gz").stdout
    assert "Unnamed" not in table
    assert re.search(r"\(layer 2\) +CpuRef +1\.17 ms", table)


def test_an_output_that_is_not_copied_is_no_loss(tmp_path):
    path = LATEST / "import.bin.gz"
    document = summary(path, "--warmup", 0)
    assert codes(document) == []
    assert layers(document, "name", "count") == [(n, 0 if n == "input" else 5) for n in ORDER]
    (tmp_path / "copy.bin").write_bytes(gzip.decompress(path.read_bytes()))
    verdict = run("diff", "--base", path, "--new", tmp_path / "copy.bin", status=(0, 3))
    assert "lost" not in verdict.stdout + verdict.stderr


def test_loss_still_shows_beside_such_outputs():
    kept = list(packets(LATEST / "import.bin.gz"))
    del kept[-3]
    assert "lost-packets" in codes(summary("-", input=b"".join(kept)))


def test_the_lost_declaration_of_a_copy_is_not_taken_for_such_an_output():
    kept = list(packets(LATEST / "plain.bin.gz"))
    del kept[-2]  # The last inference's output.
    assert "lost-packets" in codes(summary("-", input=b"".join(kept)))


def test_an_asynchronous_run_has_no_latency():
    document = validate(summary(LATEST / "async.bin.gz"))
    assert codes(document) == ["untimed-inferences"]
    assert document["networks"][0]["inferences"]["count"] == 0
    table = run("summary", LATEST / "async.bin.gz")
    assert "4 inferences" in table.stdout and "µs" not in table.stdout
    assert "does not time asynchronous runs" in table.stderr
    run("check", LATEST / "async.bin.gz")
    refusal = run("summary", LATEST / "async.json.gz", status=2).stderr
    assert "asynchronously" in refusal and "no inference ran" not in refusal


def test_a_start_and_an_end_that_are_sent_together_may_still_enclose_the_work(
    tmp_path, monkeypatch
):
    monkeypatch.syspath_prepend(ROOT / "tests/bench")
    synthetic = importlib.import_module("synthetic")
    capture = synthetic.Capture(clock=iter([2000, 3000, 1000, 9000]))
    network = capture.entity("network")
    workload = capture.own(
        capture.own(network, capture.entity("layer")), capture.entity("workload")
    )
    inference = capture.own(network, capture.entity("inference"), "execution_of")
    execution = capture.own(inference, capture.entity("workload_execution"))
    capture.own(workload, execution, "execution_of")
    for entity in (execution, inference):
        capture.mark(entity, synthetic.START)
        capture.mark(entity, synthetic.END)
    capture.write(tmp_path / "together.bin")
    assert summary(tmp_path / "together.bin")["networks"][0]["inferences"]["total_ns"] == 8000


def test_an_asynchronous_run_that_filled_a_packet():
    """A larger network's executions arrive in part, after their inference has ended."""
    data = gzip.decompress((LATEST / "async.bin.gz").read_bytes())
    copied = list(packets(LATEST / "plain.bin.gz"))[-1]
    # The packet of a whole inference: 156 bytes begin it, and each execution takes 260.
    executions = bytearray(copied[8 + 156 + 260 :][: 260 + 196])
    old_inference, first = (struct.unpack_from("<Q", copied, at)[0] for at in (12, 8 + 156 + 264))
    renumbered = {old_inference: 288} | {first + i: 295 + i for i in range(16)}
    for old, new in renumbered.items():
        executions = executions.replace(struct.pack("<Q", old), struct.pack("<Q", new))
    packet = copied[:4] + struct.pack("<I", len(executions)) + executions
    document = summary("-", input=data + packet)
    assert codes(document) == ["untimed-inferences"]
    assert [row for row in layers(document, "name", "count") if row[1]] == [("weights", 1)]


def test_an_input_that_races_a_late_declaration():
    document = summary(LATEST / "late-start-race.bin.gz")
    assert codes(document) == []
    assert layers(document, "name", "count") == [(name, 169) for name in ORDER]
    medians = dict(layers(document, "name", "median_ns"))
    assert medians["weights"] == pytest.approx(6400, abs=50)
    assert medians["Conv2D:0:0"] == pytest.approx(661_000, abs=500)


def test_a_report_of_a_back_end_without_events():
    document = validate(summary(LATEST / "no-events-alone.json.gz"))
    assert sum(layers(document, "share")) == pytest.approx(0.0103, abs=0.001)
    finding = document["findings"][0]
    assert finding["code"] == "untimed-work" and finding["evidence"]["share"] > 0.95
    assert "profiling off" not in json.dumps(document)

    document = summary(
        LATEST / "no-events-capture.bin.gz", "--report", LATEST / "no-events-report.json.gz"
    )
    assert codes(document) == ["partial-join"]
    assert [row for row in layers(document, "name", "operator") if row[1]] == [
        ("input", "CopyMemGeneric"),
        ("output", "CopyMemGeneric"),
    ]


def test_copies_alone_do_not_join_a_report_of_another_run():
    report = LATEST / "no-events-alone.json.gz"
    refusal = run("summary", LATEST / "no-events-capture.bin.gz", "--report", report, status=2)
    assert "different runs" in refusal.stderr


@pytest.mark.parametrize(("name", "count"), [("quant", 21), ("resnet8-int8", 25)])
def test_a_join_keeps_every_inference_after_a_slow_first_one(name, count):
    document = joined(CPUACC, name)
    assert codes(document) == []
    assert len(layers(document, "name")) == count
    arguments = ["--by", "kernel", "--warmup", 0]
    alone = summary(CPUACC / f"{name}.json.gz", *arguments)["groups"]
    both = summary(CPUACC / f"{name}.bin.gz", "--report", CPUACC / f"{name}.json.gz", *arguments)
    assert alone and both["groups"] == alone


@pytest.mark.parametrize("more", [[], ["--report", CPUACC / "fallback.log.gz"]])
def test_an_inserted_copy_did_not_fall_back(more):
    document = summary(CPUACC / "fallback.bin.gz", *more)
    (finding,) = [f for f in document["findings"] if f["code"] == "cpuref-fallback"]
    names = dict(layers(document, "id", "name"))
    assert [names[layer] for layer in finding["layers"]] == ["lrn"]
    assert layers(document, "backend").count("CpuRef") > 1


def test_lost_inferences_are_counted():
    """400 ran and 238 arrived."""
    assert "about 162 inferences" in run("summary", CAPTURES / "dropped.bin").stdout
    assert "about" in run("summary", CAPTURES / "dropped.bin", "--inferences", "84:86").stdout
    for around in ("0:85", "85:"):
        assert (
            "about" not in run("summary", CAPTURES / "dropped.bin", "--inferences", around).stdout
        )
