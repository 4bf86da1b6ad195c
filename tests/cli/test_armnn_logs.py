"""Reports as people post them. The cases are made up, and their right values are arithmetic."""

import gzip
import json
import sys

import pytest
from support import REPORTS, ROOT, TOOLS, codes, layers, run, summary, validate

sys.path.insert(0, str(TOOLS))
from report_writer import Workload, build, render, report

CASES = ROOT / "fixtures/armnn/cases"
MS = 10**6
TURN = 2**32
CONV = "NeonConvolution2dWorkload_Execute"


def case(name, *arguments):
    return validate(summary(CASES / f"{name}.txt", *arguments))


def read(text, *arguments):
    return validate(summary("-", *arguments, input=text.encode()))


def findings(document):
    return {finding["code"]: finding for finding in document["findings"]}


def latency(document):
    return document["networks"][0]["inferences"]["median_ns"]


def on_32_bits(inferences, start):
    """There a duration is the difference of two readings that wrap."""
    root = build(inferences, start=start, wrap=True)

    def wrap(event):
        (_, durations), (_, starts), (_, stops) = event.slots[-3:]
        durations[:] = [stop - start for start, stop in zip(starts, stops, strict=True)]
        for child in event.children:
            wrap(child)

    wrap(root)
    return render(root)


def test_an_inference_longer_than_a_32_bit_clock():
    document = case("clock32-long")
    assert latency(document) == 5_000_014_000
    assert layers(document, "total_ns") == [1800 * MS, 400 * MS, 1900 * MS, 900 * MS]
    assert codes(document) == ["wrapped-clock"]


@pytest.mark.parametrize("start", [0, TURN // 4, TURN // 2 - 1000, TURN * 3 // 4])
@pytest.mark.parametrize("times", [(1500, 1500), (2100, 2195), (3500, 900, 4000, 4200)])
def test_any_number_of_turns_is_put_back(times, start):
    inferences = [[Workload(CONV, time * MS + i) for time in times] for i in range(3)]
    document = read(on_32_bits(inferences, start), "--warmup", 0)
    assert document["networks"] == read(report(inferences), "--warmup", 0)["networks"]
    assert set(codes(document)) <= {"wrapped-clock"}


@pytest.mark.parametrize(("filed", "total"), [(4 * MS - TURN, 8 * MS), (-4 * MS, 4 * MS)])
def test_a_kernel_during_which_the_clock_wrapped(filed, total):
    inferences = [[Workload(CONV, 5 * MS, [("gemm", time)])] for time in (4 * MS, filed)]
    text = report(inferences, start=TURN // 2 - 8 * MS, wrap=True)
    document = read(text, "--by", "kernel", "--warmup", 0)
    assert [group["total_ns"] for group in document["groups"]] == [total]
    assert codes(document) == ([] if total == 8 * MS else ["dropped-values"])


def test_layers_that_cannot_fit_their_inference():
    root = build([[Workload(CONV, 6 * MS), Workload(CONV, 6 * MS)]] * 2, start=10**9)
    for event in (root, root.children[0]):
        event.slots[0][1][1] -= 2 * MS
        event.slots[2][1][1] -= 2 * MS
    result = run("check", "-", input=render(root).encode(), status=1)
    assert "inference 1 takes 10.0 ms, but its layers need 12.0 ms" in " ".join(
        result.stdout.split()
    )


def kernel_medians(document):
    return {group["name"]: group["median_ns"] for group in document["groups"]}


def test_a_kernel_of_the_first_inference_takes_no_other_kernels_times():
    medians = kernel_medians(case("kernel-slot", "--by", "kernel"))
    assert medians == {
        "CpuReshapeKernel": 300_000,
        "CpuGemmAssemblyWrapperKernel/demo_gemm": 101_000,
    }


def test_nor_where_its_name_does_not_tell():
    text = (CASES / "kernel-slot.txt").read_text().replace("ranspose", "")
    document = read(text, "--by", "kernel")
    assert list(kernel_medians(document)) == ["(unidentified)"]
    assert codes(document) == ["unknown-kernels"]


def test_a_vendors_operators_get_their_back_end():
    assert layers(case("vendor-backend"), "operator", "backend")[1:3] == [
        ("Constant", "Zeta"),
        ("ZTBigCore", "Zeta"),
    ]
    groups = case("vendor-backend", "--by", "backend")["groups"]
    assert [(g["name"], round(g["share"], 2)) for g in groups] == [("CpuRef", 0.8), ("Zeta", 0.2)]


@pytest.mark.parametrize(
    ("classes", "operators"),
    [
        (["AcmeSoftmax", "AcmeQuantizedMean", "AcmeLstm"], ["Softmax", "QuantizedMean", "Lstm"]),
        (["AcmeGather", "AcmeLstm"], ["Gather", "Lstm"]),
    ],
)
def test_a_vendors_prefix_shows_from_its_other_classes(classes, operators):
    document = read(report([[Workload(f"{name}Workload_Execute", MS) for name in classes]]))
    assert layers(document, "operator", "backend") == [(op, "Acme") for op in operators]


def test_shares_of_a_partial_report_are_of_the_inference():
    assert codes(case("cut-share")) == ["cut-off-report"]
    assert layers(case("cut-share"), "share") == pytest.approx([0.2, 0.05], abs=0.001)
    groups = case("cut-share", "--by", "operator")["groups"]
    assert [group["share"] for group in groups] == pytest.approx([0.2, 0.05], abs=0.001)
    assert "cover 2.50 ms of 10.0 ms" in run("summary", CASES / "cut-share.txt").stdout


def test_a_gap_that_comes_and_goes_is_no_missing_workload():
    def with_gaps(gaps):
        inferences = [[Workload(CONV, MS), Workload(CONV, MS, gap=gap)] for gap in gaps]
        return sum(layers(read(report(inferences)), "share"))

    assert with_gaps([8 * MS] * 3) == pytest.approx(0.2, abs=0.001)
    assert with_gaps([8 * MS, 8 * MS, 100]) == 1


def test_all_on_the_reference_back_end():
    document = case("all-cpuref")
    assert latency(document) == 8_000_400_000
    assert "CpuAcc or GpuAcc" in findings(document)["all-on-reference"]["advice"]
    assert "all-on-reference" not in findings(case("vendor-backend"))


def test_a_slow_start_up():
    finding = findings(case("slow-load"))["slow-start-up"]
    assert "loading takes 18.0 s, 445 times an inference (40.4 ms)" in finding["message"]
    assert finding["advice"].startswith("On GpuAcc")
    for loading, inference in ((300, 1), (3000, 1000)):
        log = f"Info: Network loading time: {loading} ms\n"
        assert not findings(read(log + report([[Workload(CONV, inference * MS)]] * 2)))


def test_only_the_first_inference():
    message = findings(case("cold-only"))["only-first-inference"]["message"]
    assert "7.00 ms of head's 7.60 ms prepares weights" in message
    assert "body (2.10 ms) leads head (600 µs)" in message
    assert "only-first-inference" not in findings(case("kernel-slot", "--inferences", "1:2"))


def test_operators_that_the_delegate_refused():
    (finding,) = case("delegate-refusal")["findings"]
    assert finding["code"] == "left-the-runtime"
    assert "refused PAD (rank above four), which ran outside Arm NN" in finding["message"]
    assert finding["evidence"]["outside_ns"] == 40 * MS
    assert finding["evidence"]["whole_ns"] == 51_038_000


def test_networks_that_do_not_take_turns_give_no_time_outside():
    log = "ERROR: Operator WHERE [109] is not supported by armnn_delegate.\n"
    first, second = ([[Workload(CONV, time * MS)]] * 3 for time in (1, 2))
    (finding,) = read(log + report(first) + report(second, start=6 * 10**12))["findings"]
    assert finding["message"].startswith("The delegate refused WHERE, which")
    assert "outside_ns" not in finding["evidence"]


def test_a_pasted_piece():
    document = case("pasted-piece")
    assert layers(document, "operator", "backend", "total_ns") == [
        ("Pooling2d", "CpuAcc", 700_000),
        ("Pooling2d", "GpuAcc", 90_000),
    ]
    assert kernel_medians(case("pasted-piece", "--by", "kernel"))["DemoPoolKernel"] == 650_000
    assert list(findings(document)) == ["gpu-timers-off"]
    assert latency(document) is None
    assert "the beginning of the report is missing" in document["diagnostics"][0]["message"]


def test_the_tail_of_a_real_report_and_a_whole_one_after_it():
    text = (REPORTS / "mobile.json").read_text()
    tail = "> " + text[len(text) // 2 :].replace("\n", "\n> ")
    whole = layers(read(text, "--warmup", 0), "operator", "total_ns")
    piece = layers(read(tail, "--warmup", 0), "operator", "total_ns")
    assert len(piece) >= 19 and piece == whole[-len(piece) :]
    assert read(tail + "\n" + text)["networks"] == read(text)["networks"]


def test_a_log_of_times_alone():
    document = case("times-only")
    assert (latency(document), layers(document, "name")) == (6_100_000, [])
    assert "--event-based-profiling" in document["diagnostics"][0]["message"]
    table = run("summary", CASES / "times-only.txt").stdout
    assert "Arm NN 22.02" in table and "first 31.0 ms" in table and "between layers" not in table
    assert "14.0 ms   parsing 700 µs   optimisation 1.90 ms   loading 2.40 s" in table


def test_logged_times_of_the_model_and_of_its_parts():
    parts = "Info: Load ArmnnSubgraph time: 1 ms\n" * 2
    one_round = "Info: Execution time: 2 ms.\nInfo: Execution time: 5 ms.\n"
    networks = read(parts + one_round * 3)["networks"]
    assert [network["inferences"]["median_ns"] for network in networks] == [2 * MS, 5 * MS]
    (network,) = read(parts + (one_round + "Info: Inference time: 9 ms\n") * 3)["networks"]
    assert network["inferences"]["median_ns"] == 9 * MS
    run("summary", "-", input=b"Inference time: 9 ms\n", status=2)


def wrapped(width, trim=False):
    def wrap(text):
        lines = text.expandtabs().split("\n")
        parts = [line[at : at + width] for line in lines for at in range(0, len(line) or 1, width)]
        return "\n".join(part.rstrip() if trim else part for part in parts)

    return wrap


def logcat(size):
    def split(text):
        chunks = [text[at : at + size].removesuffix("\n") for at in range(0, len(text), size)]
        lines = "\n".join(chunks).split("\n")
        return "".join(f"12-26 07:00:00.000  4711  4712 I armnn   : {line}\n" for line in lines)

    return split


def docker(text):
    records = ({"log": line, "stream": "stdout"} for line in text.splitlines(keepends=True))
    return "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records)


def rsyslog(text):
    lines = text.replace("\t", "#011").split("\n")
    return "".join(f"Dec 26 07:00:00 board app[4711]: {line}\n" for line in lines)


LOGGERS = {
    "docker": docker,
    "rsyslog": rsyslog,
    "60-columns": wrapped(60),
    "80-columns": wrapped(80),
    "120-columns-trimmed": wrapped(120, trim=True),
    "127-columns": wrapped(127),
    "logcat": logcat(4000),
    "old-logcat": logcat(1023),
}


@pytest.mark.parametrize("logger", LOGGERS)
@pytest.mark.parametrize(
    "path",
    [
        REPORTS / "armnn-23.02.json",
        REPORTS / "event-table.txt",
        CASES.parent / "cpuacc/resnet8-int8.json.gz",
    ],
    ids=lambda path: path.name,
)
def test_a_logger_changes_no_figure(path, logger):
    data = path.read_bytes()
    text = (gzip.decompress(data) if path.suffix == ".gz" else data).decode()
    document = summary("-", input=LOGGERS[logger](text).encode())
    assert codes(document) == []
    assert document["networks"] == summary(path)["networks"]


def test_a_log_that_cannot_be_read_is_given_its_true_cause():
    def journal(path):
        lines = path.read_text().split("\n")
        return "".join(json.dumps({"MESSAGE": line, "PRIORITY": "6"}) + "\n" for line in lines)

    for name, cause in (("simple.json", "JSON log"), ("event-table.txt", "a row of the table")):
        refusal = run("summary", "-", input=journal(REPORTS / name).encode(), status=2).stderr
        assert cause in refusal


def test_one_inference_without_kernel_times_brings_no_false_footnote():
    def table(*kernel_times):
        conv = "ClConvolution2dWorkload_Execute"
        inferences = [[Workload(conv, 100_000, [("gemm", time)])] for time in kernel_times]
        return run("summary", "-", input=report(inferences).encode()).stdout

    assert "show their kernels' time" in table(9 * MS, 9 * MS, 9 * MS)
    for untimed in (table(9 * MS, 0, 9 * MS), table(0)):
        assert "100 µs" in untimed and "time to enqueue, not to run" in untimed
        assert "show their kernels' time" not in untimed
