"""Profiler reports as input. Expected values come from Python's own JSON reader and arithmetic."""

import json
import re
import sys
from decimal import Decimal

import pytest
from support import (
    PUBLIC,
    REPORTS,
    TOOLS,
    codes,
    layers,
    needs_public,
    perfetto,
    run,
    summary,
    validate,
)

sys.path.insert(0, str(TOOLS))
from report_writer import Workload, build, render, report

CONV = "NeonConvolution2dWorkload_Execute"
RELU = "NeonActivationWorkload_Execute"
COPY = "CopyMemGeneric_Execute"


def read(text, *arguments):
    data = text if isinstance(text, bytes) else text.encode()
    return summary("-", "--warmup", 0, *arguments, input=data)


def kernels(text):
    return {g["name"]: (g["count"], g["total_ns"]) for g in read(text, "--by", "kernel")["groups"]}


def independent(text):
    """The inferences' times, and each workload's key and times, in the last report of a text."""

    def member(event, name):
        return next(value for key, value in event.items() if key.startswith(f"{name}_#"))

    def times(event):
        return [round(value * 1000) for value in member(event, "Wall clock time")["raw"]]

    start = text.index("{", text.rindex('"inference_measurements'))
    root, _ = json.JSONDecoder(parse_float=Decimal).raw_decode(text, start)
    events = member(root, "Execute").items()
    return times(root), [(key, times(event)) for key, event in events if "_Execute_#" in key]


def assert_exact(path):
    inferences, workloads = independent(path.read_text())
    document = validate(summary(path, "--warmup", 0))
    (network,) = document["networks"]
    assert network["inferences"]["count"] == len(inferences)
    assert network["inferences"]["total_ns"] == sum(inferences)
    assert layers(document, "count", "total_ns", "min_ns", "max_ns") == [
        (len(times), sum(times), min(times), max(times)) for _, times in workloads
    ]
    assert len(set(layers(document, "name"))) == len(workloads)
    return document


@pytest.mark.parametrize("name", sorted(p.name for p in REPORTS.iterdir() if p.suffix != ".txt"))
def test_real_reports_are_exact(name):
    assert codes(assert_exact(REPORTS / name)) == []
    run("check", REPORTS / name)


def test_a_cumulative_log_counts_each_inference_once():
    assert read((REPORTS / "console.log").read_text())["networks"][0]["inferences"]["count"] == 4
    table = run("summary", REPORTS / "console.log").stdout
    assert "Arm NN 21.08" in table
    assert "3.85 ms" in table


def test_the_text_table_is_exact():
    text = (REPORTS / "event-table.txt").read_text()
    rows = [line.split() for line in text.split("\n\n")[0].split("\n")[1:]]
    times = [round(Decimal(row[-4]) * 1000) for row in rows if row[0].endswith("_Execute")]
    document = read(text)
    assert document["networks"][0]["inferences"]["total_ns"] == 1295095 + 916907 + 957964
    assert layers(document, "count", "total_ns") == [(3, sum(times[i::5])) for i in range(5)]
    assert layers(document, "operator", "backend")[1:4] == [
        (op, "CpuRef") for op in ("BatchToSpaceNd", "Normalization", "Mean")
    ]
    assert codes(document) == []


def table(*rows):
    lines = [f"{n:>50} {d:20.6f}{s:20.6f}{s + d:20.6f}{'CpuAcc':>20}" for n, d, s in rows]
    header = "Event Sequence - Name | Duration (ms) | Start (ms) | Stop (ms) | Device"
    return "\n".join([header, *lines, "", ""])


def test_table_columns_may_touch():
    t = Decimal(1_700_000_000_000_000)
    text = table(("EnqueueWorkload", 9, t), ("Execute", 8, t + 1), (f"a b_{CONV}", 5, t + 2))
    assert layers(read(text), "name", "total_ns") == [("a b", 5000)]


def test_the_oldest_table_is_in_milliseconds():
    text = table(("EnqueueWorkload", 9.123456, 100), ("Execute", 8, 101), (CONV, 0.654321, 102))
    assert layers(read(text), "total_ns") == [654321]


def test_operators_are_grouped():
    _, workloads = independent((REPORTS / "mobile.json").read_text())
    groups = summary(REPORTS / "mobile.json", "--by", "operator", "--warmup", 0)["groups"]
    assert {group["name"]: group["total_ns"] for group in groups}["Convolution2d"] == sum(
        sum(times) for key, times in workloads if key.startswith("RefConvolution2d")
    )


def test_a_report_without_kernels_says_where_they_come_from():
    output = run("summary", REPORTS / "mobile.json", "--by", "kernel").stdout
    assert "for layers that ran on CpuAcc or GpuAcc" in " ".join(output.split())
    assert "--report" not in output


def test_start_up_is_apart_from_inference():
    output = run("summary", REPORTS / "armnn-23.02.json").stdout
    assert re.search(r"optimisation\s+8\.32 ms", output)
    assert "loading" in output


def prefixed(prefix):
    return lambda text: "".join(prefix(i) + line for i, line in enumerate(text.splitlines(True)))


def logcat(i):
    line = f"12-31 23:59:{i // 100:02}.{i % 1000:03} {990 + i // 50:5}  1234 I armnn   : "
    return line if i % 9 else line.replace("armnn", "sensor") + "0.500000,\n" + line


SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "adb": lambda text: text.replace("\n", "\r\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16-le": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "colours": lambda text: re.sub(r"(\S+)", "\x1b[1;32m\\1\x1b[0m", text),
    "quoted": prefixed(lambda _: "> > "),
    "ci": prefixed(lambda i: f"2024-02-29T23:59:{i // 100:02}.{i * 7919 % 10**7:07}Z "),
    "syslog": prefixed(lambda i: f"{'Jan 31' if i < 50 else 'Feb  1'} 12:00:01 board app[77]: "),
    "dmesg": prefixed(lambda i: f"[{i / 3:12.6f}] "),
    "numbered": prefixed(lambda i: f"{i + 1:6}\t"),
    "logcat": prefixed(logcat),
    "interleaved": prefixed(lambda i: "" if i % 5 else "[INFO] 12 frames, 3.5 fps\n1.5 2.5\n"),
    "unindented": lambda text: text.replace("\t", ""),
    "no-break-spaces": lambda text: text.replace("\t", "\xa0 "),
    "double-spaced": lambda text: text.replace("\n", "\n\n"),
    "twice": lambda text: text + text,
}


@pytest.mark.parametrize("name", ["console.log", "armnn-21.08.json", "event-table.txt"])
@pytest.mark.parametrize("form", SAVED)
def test_a_saved_log_reads_as_a_clean_one(name, form):
    text = (REPORTS / name).read_text()
    document = read(SAVED[form](text))
    assert document["networks"] == read(text)["networks"]
    assert codes(document) == []


@pytest.mark.parametrize("options", [{"separators": (",", ":")}, {"indent": 2, "sort_keys": True}])
def test_rewritten_json_reads_the_same(options):
    text = (REPORTS / "armnn-23.02.json").read_text()
    keys = ("name", "total_ns", "count")
    rewritten = read(json.dumps(json.loads(text), **options))
    assert layers(rewritten, *keys) == layers(read(text), *keys)
    assert codes(rewritten) == []


def test_a_cut_report_keeps_what_is_whole():
    text = (REPORTS / "mobile.json").read_text()
    cut = text[: text.index("RefAdditionWorkload_Execute_#14") + 200]
    document = read(cut + "\nSegmentation fault\n")
    assert layers(document, "total_ns") == layers(read(text), "total_ns")[:7]
    assert codes(document) == ["cut-off-report"]
    assert "cut off" in run("summary", "-", input=cut.encode()).stderr
    run("summary", "-", "--strict", input=cut.encode(), status=1)
    run("check", "-", input=cut.encode(), status=1)


def test_a_cut_cumulative_log_falls_back_on_the_last_whole_report():
    text = (REPORTS / "console.log").read_text()
    document = read(text[:-2000])
    assert document["networks"] == read(text[: text.rindex('{\n\t"ArmNN"')])["networks"]
    assert codes(document) == ["cut-off-report"]


def test_no_lost_line_goes_unnoticed():
    lines = report([[Workload(CONV, 5000, [("k", 4000)]), Workload(RELU, 7000)]] * 3).split("\n")
    expected = read("\n".join(lines))["networks"]
    first = next(i for i, line in enumerate(lines) if CONV in line)
    for lost in range(first, first + 44):
        document = read("\n".join(lines[:lost] + lines[lost + 1 :]))
        assert codes(document) or document["networks"] == expected, lines[lost]


def test_a_cut_table_warns():
    text = (REPORTS / "event-table.txt").read_text()
    document = read(text[: text.index("143.689000") + 3])
    assert layers(document, "count") == [2, 2, 2, 1, 1]
    assert "cut-off-report" in codes(document)


def test_a_report_without_its_beginning_is_read():
    text = (REPORTS / "armnn-23.02.json").read_text()
    document = read(text[text.index("LoadNetwork_Alloc") :])
    assert layers(document, "total_ns") == layers(read(text), "total_ns")
    assert codes(document) == ["damaged-report"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Info: ArmNN v33.1.0\n", ["Arm NN log", " -e ", "--event-based", "enable-internal-prof"]),
        ("Dear diary\n", ["no profile in it", "(-e)", "--outgoing-capture-file"]),
        ('{"name": "x"}', ["is JSON", "(-e)"]),
        ('{"schema": "inferlap.summary/1"}', ["output of inferlap"]),
        ("{\0\n\0", ["UTF-16 with no byte-order mark"]),
        ('"Wall clock time_#8": {\n', ["part of a profiler report"]),
        ('{\n"ArmNN": {\n"inference_measurements_#1": {\n"type": "Event"\n}}}', ["empty", " -e "]),
    ],
)
def test_a_text_without_a_report_says_what_it_is(tmp_path, text, words):
    (path := tmp_path / "input.log").write_text(text)
    error = run("summary", path, status=2).stderr
    assert all(word in error for word in [str(path), *words]), error


def test_the_oldest_shape_with_repeated_keys_and_garbage():
    def inference(extra):
        return [
            Workload(COPY, 1000),
            Workload(CONV, 9000 + extra, [("Im2Col", 2000), ("GARBAGE", 6000)]),
            Workload(CONV, 5000 + extra, [("Im2Col", 4000)]),
        ]

    text = render(build([inference(0), inference(1)]), old=True).encode()
    text = text.replace(b"GARBAGE", b'\xb0"\\\x01\n\xffU')
    document = validate(read(text))
    assert layers(document, "name", "backend", "total_ns") == [
        ("CopyMemGeneric_1", None, 2000),
        ("Convolution2d_1", "CpuAcc", 18001),
        ("Convolution2d_2", "CpuAcc", 10001),
    ]
    assert kernels(text) == {"Im2Col": (4, 12000), '\ufffd"\\\x01\n\ufffdU': (2, 12000)}
    assert codes(document) == []


def test_layers_have_their_own_names_from_23_08():
    names = ["conv_1/Conv2D:0", 'say "hi" \\ back', 'a": {b', "x_Execute_#3", "C:\\new", "é"]
    text = report([[Workload(f"{name}_{CONV}", 1000) for name in [*names, ""]]])
    assert layers(read(text), "name") == [*names, "Convolution2d_7"]
    assert set(layers(read(text), "operator", "backend")) == {("Convolution2d", "CpuAcc")}


def test_operator_and_backend_come_from_the_name():
    expected = {
        "RefMeanWorkload_Execute": ("Mean", "CpuRef"),
        "ClSpaceToDepth_Execute": ("SpaceToDepth", "GpuAcc"),
        "EthosNPreCompiledWorkload_Execute": ("PreCompiled", "EthosNAcc"),
        "RefPermuteFloat32Workload_Execute": ("Permute", "CpuRef"),
        "NeonConvertFp16ToFp32Workload_Execute": ("ConvertFp16ToFp32", "CpuAcc"),
        "AcmeDepthwiseConvolution2dWorkload_Execute": ("DepthwiseConvolution2d", "Acme"),
        "ClipWorkload_Execute": ("Clip", None),
        "ImportMemGeneric_Execute": ("ImportMemGeneric", None),
    }
    document = read(report([[Workload(name, 1000) for name in expected]]))
    assert layers(document, "operator", "backend") == list(expected.values())


def sliding(first, later):
    run_ = [[Workload(CONV, 900_000, first), Workload(RELU, 7000)]]
    return run_ + [[Workload(CONV, 100_000 + i, later), Workload(RELU, 7000)] for i in (1, 2, 3)]


@pytest.mark.parametrize("shape", ["slid", "padded", "old"])
@pytest.mark.parametrize("once", [1, 2, 7])
def test_kernels_that_run_only_at_first_do_not_shift_values(shape, once):
    steady = [("im2col", 20_000), ("gemm", 70_000)]
    inferences = sliding([("prepare", 400_000)] * once + steady, steady)
    text = render(build(inferences, pad=shape == "padded"), old=shape == "old")
    if shape == "old":
        # There only the kernels slide, and not the wall times.
        root = build(inferences)
        slots = root.children[0].children[0].slots
        slots[:] = [(n, v[: 4 if i < 2 else 1]) for i, (n, v) in enumerate(slots[:-3])]
        slots.append(("Wall clock time", [900_000, 100_001, 100_002, 100_003]))
        text = render(root, old=True)
    document = read(text)
    assert layers(document, "count", "total_ns") == [(4, 1_200_006), (4, 28_000)]
    assert kernels(text) == {
        "prepare": (once, once * 400_000),
        "im2col": (4, 80_000),
        "gemm": (4, 280_000),
    }
    assert codes(document) == ([] if shape == "padded" else ["realigned-values"])


def test_a_workload_whose_only_kernel_ran_at_first():
    text = report(sliding([("prepare", 400_000)], []), pad=True)
    assert layers(read(text), "total_ns") == [1_200_006, 28_000]
    assert kernels(text) == {"prepare": (1, 400_000)}


@pytest.mark.parametrize("pad", [False, True])
def test_slid_kernels_are_not_guessed(pad):
    text = report(sliding([("gemm", 70_000), ("release", 900)], [("gemm", 70_000)]), pad=pad)
    assert kernels(text) == {
        "gemm": (1, 70_000),
        "release": (1, 900),
        "(unidentified)": (3, 210_000),
    }
    assert codes(read(text)) == ["unknown-kernels"]


def steady_run(count=4):
    return [[Workload(CONV, 50_000 + i), Workload(RELU, 7000)] for i in range(count)]


def test_a_duration_that_its_start_and_stop_deny_is_dropped():
    root = build(steady_run())
    slots = root.children[0].children[0].slots
    slots[0][1][2] = slots[1][1][2]
    document = read(render(root))
    assert layers(document, "count", "total_ns") == [(3, 150_004), (4, 28_000)]
    assert codes(document) == ["dropped-values"]


@pytest.mark.parametrize("slot", [0, 1, 2])
def test_a_lost_value_is_made_up_for_by_the_other_two(slot):
    root = build(steady_run())
    del root.slots[slot][1][1]
    del root.children[0].children[0].slots[slot][1][2]
    document = read(render(root))
    assert document["networks"] == read(report(steady_run()))["networks"]
    assert codes(document) == ["damaged-report"]


def test_a_lost_value_without_starts_drops_what_became_uncertain():
    document = read(render(build(steady_run()), old=True).replace("\t50.001000,\n", ""))
    assert layers(document, "count", "total_ns") == [(1, 50_000), (4, 28_000)]
    assert codes(document) == ["dropped-values"]


def test_a_workload_missing_from_an_inference_is_placed_by_time():
    inferences = steady_run()
    inferences[1].pop()
    text = report(inferences)
    assert layers(read(text, "--inferences", "1:2"), "count") == [1, 0]
    assert layers(read(text, "--inferences", "2:4"), "count") == [2, 2]
    assert codes(read(text)) == ["missing-values"]


def test_a_wrapping_clock_gives_the_same_timeline():
    def tree(**options):
        text = report(steady_run(), **options).encode()
        output = run("export", "-", "--format", "tree", "-o", "-", input=text)
        assert output.stderr == ""
        return json.loads(output.stdout)["networks"]

    expected = tree()
    assert tree(start=-(10**9)) == expected
    assert tree(start=2**31 - 1_080_000, wrap=True) == expected
    assert tree(start=2**31 - 500_000, wrap=True) == expected


def test_each_subgraph_is_a_network():
    empty = '{\n\t"ArmNN": {\n\t\t"inference_measurements_#1": {\n"type": "Event"\n}\n}\n}\n'
    other = [[Workload(CONV, 80_000), Workload(RELU, 1000)]] * 3
    text = empty + "".join(
        report(steady_run(n)) + report(other[:n], start=6 * 10**12) + empty for n in (1, 2, 3)
    )
    document = read(text)
    assert [network["id"] for network in document["networks"]] == ["1", "2"]
    assert layers(document, "total_ns", network=0) == [150_003, 21_000]
    assert layers(read(text, "--network", 2), "total_ns") == [240_000, 3000]


def test_details_survive_bad_commas():
    details = """"Graph":[
    {
        "Name": "NeonConvolution2dWorkload_Construct",
        "GUID": "7"
        "Input 0": {
            "Shape": "[,
            "DataType": "Float32",
        }
        "Output 0": { "Shape": "[1,2]", "DataType": "QAsymmU8" },
        "Stride(X,Y)" : "(2,2)"
        "BiasEnabled" : "true",
    },
    ]
    """
    document = read(render(build([[Workload(CONV, 5, guid=7)]]), details=details))
    (layer,) = document["networks"][0]["layers"]
    assert [(t["role"], t["shape"]) for t in layer["tensors"]] == [
        ("Input 0", "[]"),
        ("Output 0", "[1,2]"),
    ]
    assert codes(document) == []


def gpu_run(scale=1):
    def cl(time, kernel):
        return Workload("ClConvolution2dWorkload_Execute", time, [("k GWS[1,2,3]", kernel * scale)])

    wait = Workload(COPY, 9_000_000, sync=8_990_000)
    return [[Workload(COPY, 4000, sync=1000), cl(90_000, 10**6), cl(10_000, 8 * 10**6), wait]] * 2


def test_gpu_layers_rank_by_kernel_time():
    text = report(gpu_run())
    assert layers(read(text), "median_ns") == [4000, 90_000, 10_000, 9_000_000]
    groups = read(text, "--by", "operator")["groups"]
    assert [(g["name"], g["total_ns"]) for g in groups] == [
        ("Convolution2d", 18_000_000),
        ("CopyMemGeneric", 28_000),
    ]
    output = run("summary", "-", input=text.encode()).stdout
    assert output.index("Convolution2d_2") < output.index("Convolution2d_1")


def test_kernels_have_a_track_of_their_own(tmp_path):
    trace = tmp_path / "trace.json"
    run("export", "-", "-o", trace, input=report(gpu_run()).encode())
    placed, shared = perfetto(
        trace,
        """SELECT dur FROM slice WHERE name = 'k' AND EXISTS (SELECT 1 FROM args
           WHERE args.arg_set_id = slice.arg_set_id AND string_value LIKE 'placed%') ORDER BY ts""",
        """SELECT DISTINCT track_id FROM slice WHERE name = 'k'
           AND track_id IN (SELECT track_id FROM slice WHERE category = 'workload')""",
    )
    assert [row["dur"] for row in placed] == [10**6, 8 * 10**6] * 2
    assert shared == []


def test_dump_lists_every_measurement_with_its_offset():
    path = REPORTS / "console.log"
    data = path.read_bytes()
    records = [json.loads(s) for s in run("dump", path, "--format", "jsonl").stdout.splitlines()]
    measurements = [record for record in records if record["record"] == "measurement"]
    assert len(measurements) == data.count(b'"Measurement"')
    assert sum(record["record"] == "report" for record in records) == 4
    for record in measurements:
        assert data[record["offset"] :].startswith(f'"{record["name"]}_#'.encode())
    assert measurements[0]["values_ns"] == independent(data.decode())[0][:1]
    assert "Wall clock time (Start)" in run("dump", path).stdout


@needs_public
def test_a_public_gpu_log():
    path = PUBLIC / "vison-gpuacc.prof"
    document = assert_exact(path)
    values = re.findall(r"KernelTimer.*\n.*\n.*\n\s*([\d.]+)", path.read_text())
    total = sum(round(Decimal(value) * 1000) for value in values)
    assert sum(time for _, time in kernels(path.read_text()).values()) == total
    assert {finding["code"] for finding in document["findings"]} == {
        "gpu-enqueue-time",
        "gpu-wait",
        "only-first-inference",
        "slow-start-up",
    }
    output = run("summary", path).stdout
    assert "546.7 ms" in output
    assert "543.8 ms" in output


@needs_public
def test_the_public_mock():
    document = assert_exact(PUBLIC / "pyarmnn-mock.json")
    assert layers(document, "backend") == ["CpuRef", "CpuAcc", "GpuAcc", "EthosNAcc"]
    assert codes(document) == []
