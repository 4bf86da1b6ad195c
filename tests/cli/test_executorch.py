"""ExecuTorch's ETDump, and QNN's CSV, which shares its way with cycles."""

import sys

from averages import FIXTURES, diagnostics, findings, summary_of, times, warnings
from support import TOOLS, layers, run, summary, validate

sys.path.insert(0, str(TOOLS))
from etdump_writer import delegate_event, etdump, event, kernel  # noqa: E402

CONVOLUTION = "Convolution (NHWC, F32) IGEMM #1"


def execute(events, start, end):
    return "Execute", [*events, event("Method::execute", start, end)]


def delegated(inner):
    call = event("DELEGATE_CALL", 1_000_000, 2_000_000, 4)
    return etdump(execute([*inner, call], 1_000_000, 2_000_000))


def test_layers_are_the_innermost_events():
    document = validate(summary(FIXTURES / "executorch/delegated.etdp"))
    (network,) = document["networks"]
    assert layers(document, "name", "backend", "per_inference_ns") == [
        (f"instruction 0: {CONVOLUTION}", "XNNPACK", 500_000),
        ("Clamp (NC, F32) #1", "XNNPACK", 0),
        ("native_call_softmax.out", "CPU", 100_000),
        (f"instruction 2: {CONVOLUTION}", "XNNPACK", 200_000),
    ]
    assert (network["inferences"]["count"], network["inferences"]["median_ns"]) == (2, 1e6)
    assert [overhead["median_ns"] for overhead in network["overheads"]] == [150_000]
    assert document["streams"][0]["startup"] == [{"name": "loading", "duration_ns": 9000}]
    assert list(findings(document)) == ["provider-fallback"]


def test_the_tick_rate_scales_every_time():
    dump = etdump(execute(kernel("add", 100, 300, 0), 0, 400))
    assert times(summary_of(dump, "--tick-rate", "1e6")) == [("native_call_add.out", 200e3)]


def test_a_counter_of_32_bits_wraps():
    top = 2**32
    blocks = [
        execute(
            [*kernel("a", top - 900, top - 800, 0), *kernel("b", top - 700, 300, 1)], top - 999, 401
        ),
        execute([*kernel("a", 1100, 1200, 0), *kernel("b", 1300, 2300, 1)], 1001, 2401),
    ]
    document = summary_of(etdump(*blocks), "--warmup", "0")
    assert layers(document, "min_ns", "max_ns") == [(100, 100), (1000, 1000)]
    assert document["networks"][0]["inferences"]["max_ns"] == 1400
    assert "--tick-rate" in diagnostics(document)["profile-limitation"]


def test_other_methods_are_other_networks_and_a_loop_is_not():
    blocks = [
        execute(kernel("a", 100, 200, 0), 0, 300),
        execute([event("OPERATOR_CALL", 400, 450)], 300, 500),
        execute([*kernel("a", 600, 700, 0), *kernel("a", 800, 900, 0)], 500, 1000),
    ]
    document = summary_of(etdump(*blocks), "--warmup", "0")
    assert times(document, 0) == [("native_call_a.out", 150)]
    assert times(document, 1) == [("OPERATOR_CALL", 50)]


def test_a_delegate_without_events_is_one_opaque_layer():
    document = summary_of(delegated([]))
    assert times(document) == [("DELEGATE_CALL", 1e6)]
    assert "opaque-layer" in findings(document)


def test_a_delegates_heading_is_not_counted_beside_its_parts():
    inner = [
        delegate_event(7, 1_100_000, 1_300_000, 4),
        delegate_event("run", 1_050_000, 1_900_000, 4),
    ]
    assert times(summary_of(delegated(inner))) == [("delegate event 7", 200e3)]


def test_qualcomms_cycles_are_estimates_and_its_totals_no_layers():
    values = {
        "Accelerator (execute) time (cycles)": 4_000_000,
        "conv:OpId_3 (cycles)": 3_000_000,
        "relu:OpId_4 (cycles)": 1_000_000,
        "Accelerator (execute) time (us)": 800,
    }
    document = summary_of(delegated([delegate_event(n, 0, v, 4) for n, v in values.items()]))
    assert times(document) == [("conv:OpId_3 (cycles)", 600e3), ("relu:OpId_4 (cycles)", 200e3)]
    assert "estimates" in diagnostics(document)["profile-limitation"]


def test_a_damaged_event_loses_only_itself():
    dump = etdump(execute([*kernel("a", 100, 200, 0), event("marked", 300, 400, 1)], 0, 500))
    document = summary_of(dump.replace(b"\6\0\0\0marked", b"\6\0\0\7marked"))
    assert times(document) == [("native_call_a.out", 100)]
    assert warnings(document) == ["damaged-profile"]


def test_a_dump_of_loading_alone_is_explained():
    dump = etdump(("Default", [event("Method::init", 1, 2)]))
    assert "holds no timed inference" in run("summary", "-", input=dump, status=2).stderr


def test_qnn_divides_the_accelerators_time_by_cycles():
    path = FIXTURES / "qnn/three-runs.csv"
    document = validate(summary(path))
    assert times(document) == [
        ("Input OpId_2 (cycles)", 40e3),
        ("stem, left:OpId_16 (cycles)", 260e3),
        ("head:OpId_24 (cycles)", 100e3),
    ]
    assert document["networks"][0]["inferences"]["median_ns"] == 700e3
    assert "estimates" in run("summary", path).stdout
