"""How `record` treats files, signals and commands, with replayed captures on a private socket."""

import contextlib
import fcntl
import gzip
import os
import pty
import resource
import select
import signal
import subprocess
import sys
import termios
import uuid
import zlib

import pytest
from recording import GIVE_UP, finish, listening, recorder, size_of, wait_until
from support import CAPTURES, TOOLS, run, summary

MOBILE = (CAPTURES / "mobile.bin").read_bytes()


@pytest.fixture
def name():
    return f"inferlap-test-{uuid.uuid4()}"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "run.bin"


def replay(name, capture="mobile", stay=0):
    script = TOOLS / "replay_capture.py"
    return [sys.executable, script, name, CAPTURES / f"{capture}.bin", str(stay)]


def send(name, capture="mobile"):
    subprocess.run(replay(name, capture), check=True, stdout=subprocess.DEVNULL)


def record(name, out, *arguments, **options):
    return run("record", "--socket", name, "-o", out, *arguments, **options)


def test_writes_the_bytes_unchanged_and_prints_the_summary(name, out):
    result = record(name, out, "--strict", "--", *replay(name))
    assert out.read_bytes() == MOBILE
    assert result.stdout == "sent\n" + run("summary", out).stdout
    assert "\r" not in result.stderr


def test_tells_of_loss(name, out):
    assert "[lost-packets]" in record(name, out, "--", *replay(name, "dropped")).stderr
    strict = ["--force", "--strict", "--no-summary"]
    assert record(name, out, *strict, "--", *replay(name, "dropped"), status=1).stdout == "sent\n"


@pytest.mark.parametrize(
    ("end", "status", "words"), [("exit 7", 7, "status 7"), ("kill -KILL $$", 137, "signal 9")]
)
def test_passes_on_the_commands_failure(name, out, end, status, words):
    result = record(name, out, "--", "sh", "-c", f'"$@"; {end}', "sh", *replay(name), status=status)
    assert words in result.stderr
    assert out.read_bytes() == MOBILE


def test_a_command_that_never_connects_is_told_what_it_lacks(name, out):
    assert "--enable-external-profiling" in record(name, out, "--", "true", status=2).stderr
    assert "cannot start" in record(name, out, "--", out.parent / "absent", status=2).stderr
    assert "no application connected" in record(name, out, "--duration", "10ms", status=2).stderr
    assert not out.exists()


def test_the_commands_words_reach_it_untouched(name, out):
    words = ["a b", "", "[x,y]", "--force", "--", "summary", "$HOME"]
    result = record(name, out, "--", "printf", "<%s>", *words, status=2)
    assert result.stdout == "".join(f"<{word}>" for word in words)


def test_overwrites_only_with_force_and_only_once_an_application_comes(name, out):
    out.write_bytes(MOBILE * 2)
    refused = record(name, out, "--", "echo", "started", status=2)
    assert "--force" in refused.stderr
    assert refused.stdout == ""
    record(name, out, "--force", "--", "true", status=2)
    assert out.read_bytes() == MOBILE * 2
    record(name, out, "--force", "--", *replay(name))
    assert out.read_bytes() == MOBILE


def test_a_file_that_appears_meanwhile_is_not_overwritten(name, out):
    with listening("--socket", name, "-o", out) as process:
        out.write_text("mine")
        send(name)
        finish(process)
    assert sorted(file.read_bytes() for file in out.parent.iterdir()) == [MOBILE, b"mine"]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_waits_for_applications_until_it_is_stopped(name, out, how):
    with listening("--socket", name, "-o", out) as process:
        send(name)
        send(name, "simple")
        shown, _ = finish(process, how)
    assert out.read_bytes() == MOBILE
    (second,) = out.parent.glob("run.*.bin")
    assert second.read_bytes() == (CAPTURES / "simple.bin").read_bytes()
    assert "normalization" in shown


def test_records_what_the_command_sends_as_it_shuts_down(name, out):
    script = "trap '\"$@\"; exit 3' TERM; echo ready; while :; do sleep 0.05; done"
    with recorder("--socket", name, "-o", out, "--", "sh", "-c", script, "sh", *replay(name)) as it:
        assert it.stdout.readline() == "ready\n"
        finish(it, signal.SIGTERM)
    assert out.read_bytes() == MOBILE


def test_a_command_that_will_not_stop_is_killed(name, out):
    script = "trap '' INT TERM; echo ready; exec sleep 600"
    with recorder("--socket", name, "-o", out, "--", "sh", "-c", script) as process:
        assert process.stdout.readline() == "ready\n"
        wait_until(lambda: process.send_signal(signal.SIGINT) or process.poll() is not None)
        assert "killed" in process.communicate(timeout=GIVE_UP)[1]


def test_duration_ends_the_command(name, out):
    result = record(name, out, "--duration", "0.1", "--", "sleep", "600", status=2)
    assert "signal" not in result.stderr


@pytest.mark.parametrize("file", ["run.bin", "run.bin.gz"])
def test_what_was_written_reads_after_sigkill(name, tmp_path, file):
    out = tmp_path / file

    def written():
        data = out.read_bytes() if out.exists() else b""
        return zlib.decompressobj(31).decompress(data) if file.endswith(".gz") else data

    with recorder("--socket", name, "-o", out, "--", *replay(name, stay=600)) as process:
        wait_until(lambda: written() == MOBILE, process)
        process.kill()
    assert summary(out, "--warmup", 0)["networks"][0]["inferences"]["count"] == 10


def test_gz_compresses(name, tmp_path):
    record(name, tmp_path / "run.bin.gz", "--", *replay(name))
    assert gzip.decompress((tmp_path / "run.bin.gz").read_bytes()) == MOBILE


def test_a_full_disk_ends_the_recording_and_what_was_written_reads(name, out):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (70_000, 70_000))

    result = record(name, out, "--", *replay(name, stay=600), status=2, preexec_fn=limit_files)
    assert f"cannot write {out}: File too large" in result.stderr
    assert out.read_bytes() == MOBILE[:70_000]
    assert summary(out)["networks"][0]["inferences"]["count"] > 0


def test_standard_output_holds_the_capture_alone(name):
    with recorder("--socket", name, "-o", "-", "--", *replay(name), text=False) as process:
        capture, messages = finish(process, how=None)
    assert capture == MOBILE
    assert b"sent" in messages


def test_says_who_may_have_the_socket(name, out):
    with listening("--socket", name, "-o", out) as process:
        second = record(name, out, "--", "echo", "started", status=2)
        finish(process)
    assert "gatord or another recorder" in second.stderr
    assert second.stdout == ""


def test_a_terminal_shows_the_live_line_and_takes_ctrl_c(name, out):
    ours, theirs = pty.openpty()
    shown = bytearray()

    def take_terminal():
        fcntl.ioctl(theirs, termios.TIOCSCTTY, 0)

    def has_shown_it():
        if select.select([ours], [], [], 0)[0]:
            shown.extend(os.read(ours, 4096))
        return b"10 inferences (" in shown and b"129 kB (" in shown

    with contextlib.ExitStack() as stack:
        stack.callback(os.close, ours)
        stack.callback(os.close, theirs)
        arguments = ["--socket", name, "-o", out, "--", *replay(name, stay=600)]
        environment = {**os.environ, "TERM": "xterm"}
        process = stack.enter_context(
            recorder(*arguments, stderr=theirs, env=environment, preexec_fn=take_terminal)
        )
        wait_until(has_shown_it, process)
        os.write(ours, b"\x03")
        assert "10 inferences" in finish(process, how=None)[0]
    assert size_of(out) == len(MOBILE)


@pytest.mark.parametrize(
    "wrong",
    ["--duration=soon", "--delay=-1", "--delay=nan", "--period=5x", "--period=2h", "--buffer=0"],
)
def test_rejects_a_wrong_value(name, out, wrong):
    assert wrong.split("=")[0] in record(name, out, wrong, "--", "true", status=2).stderr
