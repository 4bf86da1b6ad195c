"""Outputs that fail, and names that must stay text."""

import csv
import gzip
import io
import json
import os
import pty
import re
import resource
import struct
import subprocess

import pytest
from support import CAPTURES, INFERLAP, ROOT, run

MOBILE = CAPTURES / "mobile.bin"
HOSTILE = b'=cmd|\x1b[31m<img src=x>\n"\\\x7f\xff\xc0\xaf\xe2\x80\xae*b*[l](u) @all caf\xc3\xa9'


@pytest.fixture
def hostile(tmp_path):
    """simple.bin with a layer and the back end renamed. The first declaration of a label wins."""
    data = (CAPTURES / "simple.bin").read_bytes()
    payload = b""
    for text in (b"normalization\0", b"CpuRef\0"):
        guid = data[data.index(text) - 12 :][:8]
        padding = bytes(4 - len(HOSTILE) % 4)
        payload += bytes(4) + guid + struct.pack("<I", len(HOSTILE) + 1) + HOSTILE + padding
    path = tmp_path / "hostile.bin"
    path.write_bytes(
        data[:1750] + struct.pack("<II", 0x04010000, len(payload)) + payload + data[1750:]
    )
    return path


def formats_of(command):
    refusal = run(command, CAPTURES / "simple.bin", "-o", "-", "--format", "none", status=2).stderr
    return re.search("which are (.*)", refusal)[1].split(", ")


def test_no_format_lets_a_control_character_or_bad_utf8_through(hostile):
    commands = [["summary", "--format", kind] for kind in formats_of("summary")]
    commands += [["summary", "--by", "backend"], ["dump"], ["dump", "--format", "jsonl"]]
    texts = set(formats_of("export")) - {"perfetto"}
    commands += [["export", "-o", "-", "--format", kind] for kind in texts]
    for command in commands:
        result = run(*command, hostile)  # Which decodes strictly.
        assert "café" in result.stdout, command
        assert not re.search("[\x00-\x08\x0b-\x1f\x7f\u202e]", result.stdout + result.stderr), (
            command
        )


def test_json_keeps_the_name_whole(hostile):
    name = HOSTILE.decode(errors="replace")
    document = json.loads(run("summary", hostile, "--format", "json").stdout)
    assert document["networks"][0]["layers"][1]["name"] == name
    trace = json.loads(run("export", hostile, "-o", "-", "--format", "chrome").stdout)
    assert name in [event["name"] for event in trace["traceEvents"]]


def test_csv_has_no_formulas_and_stays_rectangular(hostile):
    for command in (["summary"], ["summary", "--by", "backend"], ["export", "-o", "-"]):
        rows = list(csv.reader(io.StringIO(run(*command, hostile, "--format", "csv").stdout)))
        assert len({len(row) for row in rows}) == 1
        cells = [cell for row in rows for cell in row if "cmd" in cell]
        assert cells and all(cell.startswith("'=cmd") for cell in cells)


def test_markdown_has_no_markup(hostile):
    text = run("summary", hostile, "--format", "markdown").stdout
    for markup in ("<img", "*b*", "[l]", "@all"):
        assert markup not in text
    rows = [line for line in text.splitlines() if line.startswith("|")]
    assert len(rows) == 5 and len({len(re.findall(r"(?<!\\)\|", row)) for row in rows}) == 1


def on_terminal(*arguments, **environment):
    leader, follower = pty.openpty()
    environment = {"TERM": "xterm", **environment}
    subprocess.run([INFERLAP, *arguments], stdout=follower, env=environment, check=True)
    os.close(follower)
    with open(leader, "rb", buffering=0) as terminal:
        return terminal.read(65536)


def test_colour_only_on_a_terminal_and_never_with_no_color():
    simple = CAPTURES / "simple.bin"
    assert b"\x1b[" in on_terminal("summary", simple)
    assert b"\x1b[" not in on_terminal("summary", simple, NO_COLOR="1")
    assert "\x1b[" not in run("summary", simple).stdout


def test_the_extension_picks_the_format_and_gz_compresses(tmp_path):
    run("export", MOBILE, "-o", tmp_path / "trace.json.gz")
    assert "traceEvents" in json.loads(gzip.decompress((tmp_path / "trace.json.gz").read_bytes()))
    assert "--format" in run("export", MOBILE, "-o", tmp_path / "trace.xyz", status=2).stderr
    assert os.listdir(tmp_path) == ["trace.json.gz"]


def test_a_failed_write_leaves_the_older_file_and_no_other(tmp_path):
    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    output = tmp_path / "trace.json"
    output.write_text("older")
    result = run("export", MOBILE, "-o", output, status=2, preexec_fn=fill_the_disk)
    assert f"cannot write {output}" in result.stderr
    run("export", "-", "-o", output, input=b"", status=2)
    assert output.read_text() == "older" and os.listdir(tmp_path) == ["trace.json"]


def test_a_full_device_a_missing_folder_and_a_closed_pipe(tmp_path):
    full = run("export", MOBILE, "-o", "/dev/full", "--format", "csv", status=2)
    assert "No space left" in full.stderr
    with open("/dev/full", "wb") as device:
        assert subprocess.run([INFERLAP, "--help"], stdout=device, check=False).returncode == 2
    assert "No such file" in run("export", MOBILE, "-o", tmp_path / "no/t.csv", status=2).stderr
    reader, writer = os.pipe()
    os.close(reader)
    for command in (["dump"], ["summary"], ["export", "-o", "-", "--format", "csv"]):
        closed = subprocess.run(
            [INFERLAP, *command, MOBILE], stdout=writer, stderr=subprocess.PIPE, check=False
        )
        assert (closed.returncode, closed.stderr) == (0, b"")
    os.close(writer)


@pytest.mark.parametrize(
    "recording",
    [
        "captures/simple.bin",
        "reports/console.log",
        "armnn/23.08/plain.json.gz",
        "armnn/cases/times-only.txt",
        "onnxruntime/control-flow.json.gz",
    ],
)
def test_a_recording_is_overwritten_only_by_force(recording, tmp_path):
    data = (ROOT / "fixtures" / recording).read_bytes()
    output = tmp_path / "a.json"
    output.write_bytes(data)
    for command in (["summary"], ["export"], ["view", "--no-open"]):
        assert "--force" in run(*command, "-o", output, CAPTURES / "names.bin", status=2).stderr
    sides = ["--base", CAPTURES / "names.bin", "--new", CAPTURES / "mobile.bin"]
    assert "--force" in run("diff", *sides, "-o", output, status=2).stderr
    assert output.read_bytes() == data
    run("summary", "-o", output, CAPTURES / "names.bin", "--force")
    assert json.loads(output.read_text())["schema"] == "inferlap.summary/1"


@pytest.mark.parametrize("command", ["run mean --runs 1", "run mean --print", "manual bash"])
def test_run_and_manual_replace_a_runtimes_profile_with_a_warning(command, tmp_path):
    output = tmp_path / "out"
    output.write_bytes(MOBILE.read_bytes())
    assert "holds a runtime's profile" in run(*command.split(), "-o", output).stderr
    assert output.read_bytes() != MOBILE.read_bytes()
    assert "warning" not in run(*command.split(), "-o", output).stderr


def test_a_table_under_the_name_of_another_format_gets_a_warning(tmp_path):
    simple = CAPTURES / "simple.bin"
    assert "`inferlap view`" in run("summary", simple, "-o", tmp_path / "s.html").stderr
    assert (tmp_path / "s.html").read_text() == run("summary", simple).stdout
    assert "`inferlap export`" in run("compare", simple, simple, "-o", tmp_path / "c.dot").stderr
    assert run("summary", simple, "-o", tmp_path / "s.html", "--format", "table").stderr == ""
    assert run("compare", simple, simple, "-o", tmp_path / "c.htm").stderr == ""
    assert (tmp_path / "c.htm").read_text().startswith("<!doctype html>")


def test_every_output_may_be_written_again(tmp_path):
    for command in ("summary", "export"):
        for kind in formats_of(command):
            for _ in range(2):
                run(command, CAPTURES / "simple.bin", "--format", kind, "-o", tmp_path / "out")


@pytest.mark.parametrize(
    ("name", "kind"),
    [("s.JSON", "json"), ("s.csv", "csv"), ("s.md", "markdown"), ("s.txt", "table")],
)
def test_a_summary_goes_by_its_extension(name, kind, tmp_path):
    assert run("summary", CAPTURES / "simple.bin", "-o", tmp_path / name).stderr == ""
    shown = run("summary", CAPTURES / "simple.bin", "--format", kind).stdout
    assert (tmp_path / name).read_text() == shown


def test_markdown_leaves_no_reference_or_emoji_live():
    report = (ROOT / "fixtures/armnn/cases/cold-only.txt").read_text()
    report = report.replace("body", "GH-12 :smile: :+1:").replace("head", "Conv2D:0:5")
    text = run("summary", "-", "--format", "markdown", input=report.encode()).stdout
    assert "GH-&#8203;12 :&#8203;smile: :&#8203;+1:" in text and "Conv2D:0:5" in text


def test_zstd_with_a_long_window():
    """A frame that asks for 1 GiB, as `zstd --long=30` writes, with one uncompressed block."""
    data = (CAPTURES / "simple.bin").read_bytes()
    frame = b"\x28\xb5\x2f\xfd\x00" + bytes([20 << 3]) + (len(data) << 3 | 1).to_bytes(3, "little")
    assert ": whole" in run("check", "-", input=frame + data).stdout
    refusal = run("check", "-", "--max-memory", "200MB", input=frame + data, status=2).stderr
    assert "--max-memory" in refusal and "damaged" not in refusal


def test_the_output_may_not_be_the_input_under_any_name(tmp_path):
    capture = tmp_path / "capture.bin"
    capture.write_bytes(MOBILE.read_bytes())
    (tmp_path / "soft.json").symlink_to(capture)
    os.link(capture, tmp_path / "hard.json")
    for name in ("capture.bin", "soft.json", "hard.json"):
        result = run("export", capture, "-o", tmp_path / name, "--format", "tree", status=2)
        assert "same file" in result.stderr
    assert capture.read_bytes() == MOBILE.read_bytes()


def test_replacing_a_file_keeps_its_mode_and_its_link(tmp_path):
    target = tmp_path / "private.csv"
    target.touch(mode=0o600)
    (tmp_path / "link.csv").symlink_to("private.csv")
    run("export", MOBILE, "-o", tmp_path / "link.csv")
    assert target.read_text().startswith("stream,") and target.stat().st_mode & 0o777 == 0o600
