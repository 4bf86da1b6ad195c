"""Each finding, from a run that has the fault and from the nearest run that has not."""

import functools
import re
import sys

import pytest
from support import CAPTURES, REPORTS, ROOT, TOOLS, run, summary, validate

sys.path.insert(0, str(TOOLS))
from report_writer import Workload, report

MS = 10**6
COPY = "CopyMemGeneric_Execute"
FALLBACK = (
    "Warning: WARNING: Layer of type Mean is not supported on requested backend CpuAcc for input "
    "data type Float32 and output data type Float32 (reason: too many axes), falling back to the "
    "next backend.\n"
)


def inference(stem=4 * MS, head=6 * MS, *more):
    return [
        Workload("stem_NeonConvolution2dWorkload_Execute", stem),
        Workload("head_NeonFullyConnectedWorkload_Execute", head),
        *more,
    ]


@functools.cache
def findings_in(text, *arguments):
    document = summary("-", *arguments, input=text.encode())
    return {finding["code"]: finding["message"] for finding in validate(document)["findings"]}


def findings(inferences, *arguments, log=""):
    return findings_in(log + report(inferences), *arguments)


def test_a_steady_run_has_none():
    assert findings([inference(4 * MS + i * 7919 % 300_000) for i in range(40)]) == {}


@pytest.mark.parametrize(
    "path",
    [CAPTURES / f"{name}.bin" for name in ("simple", "mobile", "names", "counters", "armnn-23.02")]
    + [REPORTS / name for name in ("simple.json", "mobile.json", "console.log", "event-table.txt")],
    ids=lambda path: path.name,
)
def test_healthy_recordings_on_the_reference_back_end_have_no_other(path):
    assert [finding["code"] for finding in summary(path)["findings"]] == ["all-on-reference"]


def on_reference(time):
    return [inference(4 * MS, 6 * MS, Workload("pool_RefMeanWorkload_Execute", time))] * 3


def test_time_on_the_reference_back_end():
    (message,) = findings(on_reference(10 * MS), log=FALLBACK).values()
    assert message.startswith("50.0% of an inference (10.0 ms) is spent on CpuRef")
    assert "pool (10.0 ms). CpuAcc refused Mean: too many axes." in message
    assert "refused" not in findings(on_reference(10 * MS))["cpuref-fallback"]


def test_no_fallback_where_it_costs_little_or_was_chosen():
    assert findings(on_reference(50_000)) == {}
    only_reference = [[Workload("RefMeanWorkload_Execute", MS)]] * 3
    assert list(findings(only_reference)) == ["all-on-reference"]
    assert list(findings(only_reference, log=FALLBACK)) == ["all-on-reference", "cpuref-fallback"]


def test_every_logged_fallback_is_shown_once():
    assert findings(on_reference(50_000), log=FALLBACK) == {
        "backend-fallback": "The log shows 1 fallback to the next back end. "
        "CpuAcc refused Mean: too many axes."
    }
    from_gpu = FALLBACK.replace("CpuAcc", "GpuAcc").replace("Mean", "FullyConnected")
    assert list(findings([inference()] * 3, log=from_gpu)) == ["backend-fallback"]
    both = findings(on_reference(10 * MS), log=FALLBACK + from_gpu)
    assert re.findall(r"\w+ refused", both["cpuref-fallback"]) == ["CpuAcc refused"]
    assert re.findall(r"\w+ refused", both["backend-fallback"]) == ["GpuAcc refused"]


def test_a_fallback_is_of_no_network_where_there_are_several():
    text = FALLBACK + report([inference()] * 3) + report([inference(5 * MS)] * 3)
    (finding,) = validate(summary("-", input=text.encode()))["findings"]
    assert (finding["code"], finding["network"]) == ("backend-fallback", None)


@pytest.mark.parametrize("warmup", [0, 1, 2])
def test_a_costly_first_inference(warmup):
    found = findings([inference(34 * MS, 16 * MS)] + [inference()] * 9, "--warmup", warmup)
    assert found == {
        "slow-first-inference": "The first inference took 50.0 ms, 5.0× the median of the others "
        "(10.0 ms); 75% of the extra time is in stem and 25% in head."
    }


def test_a_first_inference_that_allocates():
    def allocating(time):
        return [Workload("Working Memory Allocation", time), *inference()]

    found = findings([allocating(30 * MS)] + [allocating(100)] * 3)
    assert "100% of the extra time is in Working Memory Allocation" in found["slow-first-inference"]


def test_an_ordinary_first_inference():
    assert findings([inference(9 * MS)] + [inference()] * 9) == {}
    assert list(findings([inference(99 * MS)])) == ["only-first-inference"]
    busy_at_first = [inference(30 * MS), inference(40 * MS)] + [inference()] * 9
    assert list(findings(busy_at_first)) == ["outlier-inferences"]


def test_a_real_costly_first_inference():
    _, finding = summary(CAPTURES / "toggled.bin")["findings"]
    assert "5.55 ms" in finding["message"]


def on_gpu(kernel, wait=9 * MS):
    kernels = [] if kernel is None else [("gemm GWS[1,1,1]", kernel)]
    conv = Workload("conv_ClConvolution2dWorkload_Execute", 100_000, kernels)
    return [[conv, Workload(COPY, wait + 5000, sync=wait)]] * 3


def test_gpu_times_are_explained():
    found = findings(on_gpu(9_050_000))
    assert list(found) == ["gpu-enqueue-time", "gpu-wait"]
    assert re.search(r"\(100 µs\).*enqueue.*9\.05 ms", found["gpu-enqueue-time"])
    assert re.search(r"9\.00 ms.*waiting.*CopyMemGeneric_1", found["gpu-wait"])


def test_a_wait_is_put_down_to_kernels_only_if_they_fill_it():
    assert "That is the time of the GPU's kernels" in findings(on_gpu(9 * MS))["gpu-wait"]
    found = findings(on_gpu(200_000))
    assert "kernels take only 200 µs, so they do not explain it" in found["gpu-wait"]
    assert (
        "the layer on the GPU (100 µs) is only the time to enqueue its" in found["gpu-enqueue-time"]
    )
    assert "no kernel times confirm it" in findings(on_gpu(0))["gpu-wait"]


def test_a_wait_is_named_after_an_event_that_the_report_holds():
    def table(inferences):
        return run("summary", "-", input=report(inferences).encode()).stdout

    conv, _ = on_gpu(9 * MS)[0]
    sync = Workload("SyncMemGeneric_Execute", 9 * MS)
    assert "9.00 ms waiting in SyncMemGeneric" in table([[conv, sync]] * 3)
    assert "9.00 ms waiting in Synchronize buffers" in table(on_gpu(9 * MS))


def test_gpu_timers_that_were_off():
    assert "median 0 ns" not in run("summary", "-", input=report(on_gpu(0)).encode()).stdout
    assert list(findings(on_gpu(0))) == ["gpu-timers-off", "gpu-wait"]


def test_a_gpu_without_kernel_times():
    assert "next reads its results" in findings(on_gpu(None))["gpu-enqueue-time"]


def test_no_wait_where_the_gpu_keeps_up_or_is_not_used():
    assert "gpu-wait" not in findings(on_gpu(50_000, wait=1000))
    copy = Workload(COPY, 5 * MS, sync=4 * MS)
    assert list(findings([inference(4 * MS, 6 * MS, copy)] * 3)) == ["data-movement"]


def moving(time):
    names = ["NeonPermuteWorkload_Execute", "NeonConvertFp16ToFp32Workload_Execute", COPY]
    movers = [Workload(name, time * (3 - i)) for i, name in enumerate(names)]
    return [inference(4 * MS, 6 * MS, *movers)] * 3


def test_data_movement():
    assert findings(moving(MS)) == {
        "data-movement": "37.5% of an inference (6.00 ms) goes to copies, permutes and "
        "conversions: Permute_1 (3.00 ms), ConvertFp16ToFp32_1 (2.00 ms) and "
        "CopyMemGeneric_1 (1.00 ms)."
    }
    assert findings(moving(MS // 4)) == {}


def test_time_between_workloads():
    def with_gap(gap):
        return [inference(4 * MS, 5 * MS, Workload("NeonSoftmax_Execute", MS, gap=gap))] * 3

    assert "50.0% of an inference (10.0 ms)" in findings(with_gap(10 * MS))["between-workloads"]
    assert findings(with_gap(2 * MS)) == {}


def test_outliers():
    inferences = [inference() for _ in range(20)]
    inferences[7] = inference(head=36 * MS)
    inferences[12] = inference(head=26 * MS)
    assert findings(inferences) == {
        "outlier-inferences": "Inferences 7 and 12 took up to 40.0 ms, 4.0× the median (10.0 ms); "
        "100% of the extra time is in head."
    }
    assert findings(inferences, "--warmup", 13) == {}


def test_no_outlier_within_the_noise():
    inferences = [inference() for _ in range(20)]
    inferences[7] = inference(head=9 * MS)
    assert findings(inferences) == {}
    assert findings([inference(head=(1 + i * 7 % 30) * MS) for i in range(60)]) == {}


def test_drift():
    message = findings([inference(4 * MS + i * MS // 4) for i in range(31)])["drift"]
    assert "slower" in message
    assert "from 11.4 ms in its first third to 16.4 ms" in message
    assert "100% of the extra time is in stem" in message


def test_throttling_is_a_drift_and_no_outlier():
    assert list(findings([inference()] * 20 + [inference(12 * MS, 18 * MS)] * 11)) == ["drift"]


def test_no_drift_where_it_is_slight_or_passes():
    assert findings([inference(4 * MS + i * MS // 40) for i in range(31)]) == {}
    assert findings([inference()] * 11 + [inference(9 * MS)] * 10 + [inference()] * 10) == {}


@pytest.mark.parametrize("form", ["table", "markdown", "csv", "json"])
def test_every_format_shows_findings(form):
    text = report(on_reference(10 * MS)).encode()
    result = run("summary", "-", "--format", form, input=text)
    assert "unoptimised" in result.stdout


def test_a_finding_names_its_network_where_there_are_several():
    text = report([inference()] * 3) + report(on_reference(10 * MS))
    assert "! In network 2: 50.0%" in run("summary", "-", input=text.encode()).stdout


@pytest.mark.no_program
def test_every_code_is_documented():
    sources = [*(ROOT / "model/src/findings").glob("*.cpp"), ROOT / "decoder/src/problems.cpp"]
    text = "".join(path.read_text() for path in sources)
    used = set(re.findall(r'(?:code = |Problem::k\w+,\s*)"([a-z-]+)"', text))
    documented = re.findall(r"^\| `([a-z-]+)` \|", (ROOT / "docs/findings.md").read_text(), re.M)
    assert len(used) > 30
    assert sorted(documented) == sorted(used)
