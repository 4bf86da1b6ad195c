"""Every key and value that release 0.1 wrote is still written. Keys may be added.

fixtures/release/outputs.json.gz holds what that release's program gave for each of LINES. To add
a line, run this file with INFERLAP_BUILD naming a build of the release and PYTHONPATH=tests/cli.
"""

import csv
import gzip
import json
import math
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from support import ROOT, TOOLS, run

PINNED = ROOT / "fixtures/release/outputs.json.gz"
BASE = " ".join(f"noise/run-{number}.bin.gz" for number in (11, 13, 15, 17, 19))
NEW = " ".join(f"noise/run-{number}.bin.gz" for number in (12, 14, 16, 18, 20))
SLOWED = NEW.replace("noise/", "slowed-")
CAPTURES = ["mobile", "names", "two-threads", "counters", "toggled", "armnn-20.02", "armnn-23.02"]
INPUTS = [
    *(f"captures/{name}.bin" for name in CAPTURES),
    *(f"reports/{name}" for name in ("mobile.json", "armnn-21.08.json", "console.log")),
    "reports/event-table.txt",
    "captures/armnn-23.02.bin --report reports/armnn-23.02.json",
    "release/capture.bin.gz",
]
LINES = [
    *(f"summary {source} --format json" for source in INPUTS),
    *(f"export {source} -o - --format tree" for source in INPUTS),
    "summary captures/dropped.bin --format json",
    "summary captures/mobile.bin --format json --by backend --warmup 0",
    "summary captures/mobile.bin --format json --inferences 2:7",
    "summary reports/mobile.json --format json --by operator",
    "summary captures/names.bin --format csv",
    "summary reports/mobile.json --format csv --by operator",
    "export captures/simple.bin -o - --format csv",
    "export captures/simple.bin -o - --format chrome",
    "export reports/simple.json -o - --format chrome",
    *(f"check captures/{name}.bin --format json" for name in ("mobile", "dropped", "aborted")),
    "check reports/console.log --format json",
    "dump captures/counters.bin --format jsonl",
    "dump reports/armnn-21.08.json --format jsonl",
    f"diff --base {BASE} --new {NEW} --format json",
    f"diff --base {BASE} --new {SLOWED} --format json",
    "diff captures/mobile.bin --budget median=1ms --budget stem:p99=1s --format json",
    "diff captures/counters.bin --settings release/settings.json --format json",
]

# What may change, though it keeps its type: wording, and what the gate estimates.
WORDING = {"message", "advice"}
ESTIMATES = {"change", "interval", "basis", "detectable", "suspect", "delta_ns", "share"}
ESTIMATES |= {"layer_detectable", "more_runs", "notes"}
# Lists that may gain members, in any place.
OPEN_LISTS = {"findings", "diagnostics", "traceEvents", "failures"}


def make_inputs(folder):
    for fixtures in (ROOT / "fixtures").iterdir():
        (folder / fixtures.name).symlink_to(fixtures)
    for source, target in zip(NEW.split(), SLOWED.split(), strict=True):
        command = [
            sys.executable,
            TOOLS / "slow_layer.py",
            source,
            target,
            "block3/depthwise",
            "50",
        ]
        subprocess.run(command, check=True, cwd=folder)
    return folder


def cell_value(cell):
    return float(cell) if re.fullmatch(r"\d+\.\d+", cell) else cell


def answer(line, folder):
    result = run(*line.split(), cwd=folder, status=(0, 1))
    lines = result.stdout.splitlines()
    if "--format csv" in line:
        output = [{key: cell_value(row[key]) for key in row} for row in csv.DictReader(lines)]
    elif "--format jsonl" in line:
        output = [json.loads(each) for each in lines]
    else:
        output = json.loads(result.stdout)
    return {"status": result.returncode, "output": output}


def kind_of(value):
    return float if type(value) is int else type(value)


def differences(old, new, loose, path=()):
    """Yields what `new` has lost of `old`. The keys in `loose` keep only their type."""
    key = path[-1] if path else None
    # Whether a layer is called unchanged or unclear depends on the estimates.
    if key in loose or (key == "verdict" and old in ("same", "unclear")):
        if None not in (old, new) and kind_of(old) != kind_of(new):
            yield path, old, new
    elif kind_of(old) != kind_of(new):
        yield path, old, new
    elif isinstance(old, dict):
        for name, value in old.items():
            if name in new:
                yield from differences(value, new[name], loose, (*path, name))
            else:
                yield (*path, name), value, "missing"
    elif key in OPEN_LISTS:
        for member in old:
            if all(any(differences(member, other, loose)) for other in new):
                yield path, member, "missing"
    elif isinstance(old, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, loose, (*path, index))
    elif old != new and not (isinstance(old, float) and math.isclose(old, new, rel_tol=1e-9)):
        yield path, old, new


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return make_inputs(tmp_path_factory.mktemp("inputs"))


@pytest.fixture(scope="module")
def pinned():
    return json.loads(gzip.decompress(PINNED.read_bytes()))


@pytest.mark.parametrize("line", LINES, ids=lambda line: line[:80])
def test_nothing_is_lost(line, folder, pinned):
    old, new, loose = pinned[line], answer(line, folder), WORDING
    if line.startswith("diff"):
        loose = WORDING | ESTIMATES
        # The order of the layers follows the estimates.
        for document in (old["output"], new["output"]):
            document["layers"].sort(key=lambda layer: layer["position"])
    elif "chrome" in line:
        # As an argument, the inference's number keeps speedscope from merging inferences.
        for event in old["output"]["traceEvents"]:
            event.get("args", {}).pop("number", None)
    assert list(differences(old, new, loose))[:5] == []


@pytest.mark.no_program
@pytest.mark.parametrize(
    "new",
    [
        {"a": [1.5]},
        {"a": [2.5], "message": ""},
        {"a": [], "message": ""},
        {"a": [1.5], "message": 1},
    ],
)
def test_the_comparison_notices_a_loss(new):
    assert any(differences({"a": [1.5], "message": "old"}, new, WORDING))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        inputs = make_inputs(Path(scratch))
        answers = {line: answer(line, inputs) for line in LINES}
    PINNED.write_bytes(gzip.compress(json.dumps(answers).encode(), mtime=0))
