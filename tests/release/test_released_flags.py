"""Every command, flag and choice of release 0.1, used as a script would use it."""

import json
import shlex
import sys
import uuid

import pytest
from support import CAPTURES, ROOT, TOOLS, run, summary

RELEASE = ROOT / "fixtures/release"
LIMITS = "--max-memory 1GiB --max-decompressed 2GiB -q --quiet"
READING = f"--report simple.json --network 6 --inferences 0:2 --warmup 0 --strict {LIMITS}"
GATING = (
    "--top 3 --threshold 7% --layer-threshold 'block*=20%' --ignore input --min-impact 1% "
    f"--budget median=1s --budget 'stem:p99=1s' --allow-fallback --warmup 2 {LIMITS}"
)
# Each line maps to what it must print or, with ":", to a file and what that must hold.
LINES = {
    "--version": "inferlap ",
    "--help": "summary",
    "-h": "summary",
    f"summary simple.bin --top 1 --output out {READING}": "out:normalization",
    "summary simple.bin --format table --by layer -o out": "out:normalization",
    "summary simple.bin --format markdown --by backend": "| CpuRef",
    "summary simple.json --format csv --by operator": "Normalization,",
    "summary simple.json --format json --by kernel": '"kernel"',
    f"export simple.bin --flows --output out.json {READING}": 'out.json:"ph":"s"',
    "export simple.bin -o - --format chrome": "traceEvents",
    "export simple.bin -o - --format tree": "inferlap.tree/1",
    "export simple.bin -o out --format perfetto": "out:normalization",
    "export simple.bin -o out --format html": "out:<html",
    "export simple.bin -o - --format csv": ",554919",
    "export simple.bin -o - --format dot": "digraph",
    "export simple.bin -o - --format folded": ";normalization",
    "export simple.bin -o - --format armnn-text": "raw : [554919]",
    "export simple.bin -o out.pftrace": "out.pftrace:normalization",
    "export simple.bin -o out.csv": "out.csv:,554919",
    "export simple.bin -o out.html": "out.html:<html",
    "export simple.bin -o out.dot": "out.dot:digraph",
    "export simple.bin -o out.folded": "out.folded:;normalization",
    "export simple.bin -o out.txt": "out.txt:raw : [554919]",
    f"view simple.bin --no-open --output out.html {READING}": "out.html:<html",
    "view simple.bin --no-open -o out.html": "out.html:<html",
    f"dump simple.bin --format text --strict {LIMITS}": "normalization",
    "dump simple.bin --format jsonl": '"record":"label"',
    f"check simple.bin --format text {LIMITS}": "whole",
    "check simple.bin --format json": "inferlap.check/1",
    f"diff --base a b c --new d e f --paired --format json {GATING}": "0.07",
    "diff --base a b c --new d e f --format table": "Verdict",
    "diff --base a b c --new d e f --format junit": "<testsuite",
    "diff a --budget p99=1s --output out.xml": "out.xml:<testsuite",
    "diff a --budget p99=1s -o out.md -o out.html": "out.html:<html",
    "diff a --budget p99=1s -o out.json": "out.json:inferlap.diff/1",
    "diff a --budget p99=1s --format markdown": "| whole inference |",
    "diff a --budget p99=1s --format html": "<html",
    "diff counters.bin --settings settings.json --format json": "5000000,",
    "diff counters.bin --config settings.json --format json": "60000000,",
    f"bench --base 'cp a {{}}' --new 'cp b {{}}' --rounds 3 --keep kept --format json {GATING} "
    "--settings empty.json -o out.md --output out.json": "kept/new-003.bin:",
    "bench --base 'cp a {}' --new 'cp b {}' --rounds 3 --config empty.json -o out.md": "out.md:|",
    "run --list": "mobilenet",
    "run mobilenet --print": '"layers"',
    "run mean --runs 2 --threads 2 --seed 3 --max-memory 1GiB -q --quiet -o out": "out:CpuRef",
    "run mean --layout nhwc --type float32 --output out": "out:CpuRef",
    "run mean --layout nchw --type uint8 -o out": "out:CpuRef",
    "run mean --type int16 -o out": "out:CpuRef",
    "manual man -q --quiet -o out": "out:.TH",
    "manual bash --output out": "out:summary",
    "manual zsh": "#compdef",
    "manual fish": "complete",
}


@pytest.fixture
def folder(tmp_path):
    for file in (CAPTURES / "simple.bin", CAPTURES / "counters.bin", RELEASE / "settings.json"):
        (tmp_path / file.name).symlink_to(file)
    (tmp_path / "simple.json").symlink_to(ROOT / "fixtures/reports/simple.json")
    (tmp_path / "empty.json").write_text("{}")
    for number, name in zip((11, 12, 14, 15, 16, 19), "abcdef", strict=True):
        (tmp_path / name).symlink_to(ROOT / f"fixtures/noise/run-{number}.bin.gz")
    return tmp_path


@pytest.mark.parametrize("line", LINES, ids=lambda line: line[:60])
def test_the_command_line_still_works(line, folder):
    # So few runs may be too few to judge.
    status = (0, 3) if "--base" in line else 0
    output = run(*shlex.split(line), cwd=folder, status=status).out_bytes
    wanted = LINES[line]
    if wanted.startswith(("out", "kept")):
        file, wanted = wanted.split(":", 1)
        output = (folder / file).read_bytes()
    assert output and wanted.encode() in output


def test_record_keeps_its_flags(tmp_path):
    socket, capture = f"inferlap-test-{uuid.uuid4()}", CAPTURES / "simple.bin"
    replay = [sys.executable, TOOLS / "replay_capture.py", socket, capture, 0]
    for line in (
        "-f -q -o out --duration 60 --delay 0 --counters none --period 20 --any-user",
        "--force --quiet --output out --counters all --buffer 16MiB --no-summary --strict",
    ):
        (tmp_path / "out").write_text("older")
        run("record", "--socket", socket, *line.split(), "--", *replay, cwd=tmp_path)
        assert (tmp_path / "out").read_bytes() == capture.read_bytes()


def test_the_exit_statuses_keep_their_meaning(folder):
    run("check", CAPTURES / "dropped.bin", status=1)
    run("summary", CAPTURES / "dropped.bin", "--strict", status=1)
    run("diff", "a", "--budget", "median=1ms", cwd=folder, status=1)
    run("summary", "--no-such-flag", status=2)
    run("summary", "absent.bin", cwd=folder, status=2)
    run("diff", "a", "simple.bin", cwd=folder, status=3)


@pytest.mark.parametrize("name", ["network.json", "every-operator.json"])
def test_a_stored_network_file_still_runs(name, tmp_path):
    run("run", RELEASE / name, "--runs", 1, "-o", tmp_path / "capture.bin")
    (network,) = summary(tmp_path / "capture.bin")["networks"]
    declared = json.loads((RELEASE / name).read_text())["layers"]
    assert {layer["name"]: layer["operator"] for layer in network["layers"]} == {
        layer["name"]: layer["operator"] for layer in declared
    }
