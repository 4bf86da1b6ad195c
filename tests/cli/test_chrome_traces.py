"""Chrome traces of unknown producers, and inferlap's own."""

import json

import pytest
from support import CAPTURES, REPORTS, codes, layers, run, summary
from traces import ONNXRUNTIME, PYTORCH, event, read

US = 1000


def slices():
    for number, start in enumerate((0, 100, 200)):
        yield event("app", f"frame#{number}", start, 90)
        yield event("app", "conv", start, 40 + number)
        yield event("app", "gemm", start + 5, 30)
        yield event("app", "relu", start + 50, 7)
        yield event("app", "other thread", start + 10, 7, tid=2)


def as_begins_and_ends(events):
    begins = [{**e, "ph": "B", "dur": None} for e in events]
    ends = [{"ph": "E", "pid": e["pid"], "tid": e["tid"], "ts": e["ts"] + e["dur"]} for e in events]
    return sorted(begins + ends, key=lambda e: e["ts"])


FORMS = {
    "array": lambda events: events,
    "object": lambda events: {"meta": [1], "traceEvents": events},
    "begins and ends": as_begins_and_ends,
    "no closing bracket": lambda events: json.dumps(events)[:-1].encode() + b",\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_the_slices_inside_the_named_one_are_layers(form):
    document = read(FORMS[form](list(slices())), "--inference", "frame")
    assert layers(document, "name", "total_ns", "per_inference_ns") == [
        ("conv", 123 * US, 11 * US),
        ("gemm", 90 * US, 30 * US),
        ("relu", 21 * US, 7 * US),
    ]
    assert document["networks"][0]["inferences"]["total_ns"] == 270 * US
    assert codes(document) == []


@pytest.mark.parametrize("arguments", [[], ["--inference", "absent"]])
def test_without_the_name_the_likely_ones_are_listed(arguments):
    events = [*slices(), event("app", "\x1b[2Jouter", -1, 999)]
    error = run("summary", "-", *arguments, input=json.dumps(events).encode(), status=2).stderr
    assert 'Likely names are "frame" (3 slices), "conv" (3 slices)' in error
    assert "outer" in error and "\x1b" not in error


def test_a_slice_that_never_ends_is_left_out():
    events = as_begins_and_ends(list(slices()))[:-1]
    document = read(events, "--inference", "frame")
    assert (document["networks"][0]["inferences"]["count"], codes(document)) == (2, ["unfinished"])


@pytest.mark.parametrize(
    "source",
    [
        CAPTURES / "two-threads.bin",
        CAPTURES / "names.bin",
        CAPTURES / "aborted.bin",
        REPORTS / "mobile.json",
        *(
            ONNXRUNTIME / f"{name}.json.gz"
            for name in ("control-flow", "parallel", "two-callers", "names", "webgpu")
        ),
        PYTORCH / "cuda-queued.json.gz",
    ],
    ids=lambda path: path.name,
)
def test_an_export_reads_back_to_the_same_statistics(source):
    def statistics(document):
        keys = (
            "operator",
            "backend",
            "count",
            "total_ns",
            "p90_ns",
            "per_inference_ns",
            "self_ns",
            "time_is",
        )
        return sorted(
            (
                n["id"],
                n["inferences"],
                [[row[key] for key in keys] for row in n["layers"] if row["count"]],
            )
            for n in document["networks"]
        )

    exported = run("export", source, "-o", "-", "--format", "chrome", "--flows").out_bytes
    assert statistics(summary("-", input=exported)) == statistics(summary(source))


def test_slices_as_long_as_the_inference_or_that_only_overlap():
    spans = [("whole", 0, 500), ("a", 1, 200), ("b", 100, 300), ("frame", 0, 500)]
    document = read([event("app", *span) for span in spans], "--inference", "frame")
    assert layers(document, "name", "self_ns") == [("whole", 0), ("a", 200 * US), ("b", 300 * US)]


def test_an_inference_with_nothing_inside_says_so():
    events = [event("app", "frame", 0, 9), event("app", "work", 1, 5, tid=2)]
    assert codes(read(events, "--inference", "frame")) == ["profile-limitation"]


def test_threads_of_two_programs_with_one_id_get_two_tracks():
    events = [{**event("app", "frame", 0, 9), "pid": pid} for pid in (1, 2)]
    arguments = ["-", "--inference", "frame", "-o", "-", "--format", "chrome"]
    exported = json.loads(run("export", *arguments, input=json.dumps(events).encode()).stdout)
    assert len({e["tid"] for e in exported["traceEvents"] if e["ph"] == "X"}) == 2
