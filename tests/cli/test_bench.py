"""`inferlap bench` with real Arm NN, and with commands that replay recordings."""

import json
import os
import shlex
import signal
import subprocess
from pathlib import Path

import pytest
from recording import wait_until
from support import BUILD, CAPTURES, INFERLAP, REPORTS, ROOT, SANITIZED, run, validate

CLIENT = BUILD / "armnn_client"
MOBILE = shlex.quote(str(CAPTURES / "mobile.bin"))
REPLAY = f"cp {MOBILE} {{}}"

needs_armnn = pytest.mark.skipif(
    not CLIENT.exists() and not os.environ.get("CI"), reason="Arm NN is not installed"
)
unless_sanitized = pytest.mark.skipif(SANITIZED, reason="nearly all of its time is Arm NN's own")


def bench(base, new, *arguments, status=0, **options):
    return run("bench", "--base", base, "--new", new, *arguments, status=status, **options)


def bench_armnn(new_options, *arguments, inferences=8, status):
    client = f"{shlex.quote(str(CLIENT))} mobile runs={inferences} drain=1 linger=0 out={{}}"
    commands = [f"{client} {options}" for options in ("", new_options)]
    result = bench(*commands, *arguments, "--format", "json", status=status)
    return validate(json.loads(result.stdout))["layers"]


def slower(layers):
    return [layer["name"] for layer in layers if layer["verdict"] == "slower"]


@needs_armnn
@unless_sanitized
def test_real_armnn_with_a_wider_kernel_names_that_layer_alone():
    """The layer takes several times as long, which shows even on a machine that is busy."""
    assert slower(bench_armnn("slow=1", status=1)) == ["block3/depthwise"]


@needs_armnn
@unless_sanitized
def test_real_armnn_passes_against_itself():
    assert slower(bench_armnn("", status=0)) == []


@needs_armnn
def test_real_armnn_gives_a_time_for_every_layer():
    layers = bench_armnn("", "--rounds", "1", inferences=2, status=(0, 1, 3))
    assert [(layer["base"]["count"], layer["new"]["count"]) for layer in layers] == [(1, 1)] * 41


def test_runs_alternate_and_progress_stays_off_standard_output(tmp_path):
    commands = [f"echo {side} | tee -a order; {REPLAY}" for side in ("base", "new")]
    result = bench(*commands, "--rounds", "3", "--format", "json", cwd=tmp_path)
    assert (tmp_path / "order").read_text().split() == ["base", "new"] * 3
    assert json.loads(result.stdout)["paired"]
    assert "round 3 of 3" in result.stderr


def test_keeps_the_runs_and_takes_any_path_in_any_quotes(tmp_path):
    awkward = tmp_path / 'it\'s a "dir" $(touch made)'
    awkward.mkdir()
    base = f"cp {MOBILE} '{{}}' && test -s \"{{}}\""
    new = f"sh -c 'cat > {{}}' < {MOBILE}"
    options = {"cwd": tmp_path, "env": os.environ | {"TMPDIR": str(awkward)}}
    bench(base, new, "--rounds", "2", "--keep", awkward, **options)
    kept = sorted(awkward.iterdir())
    assert [path.stem for path in kept] == ["base-001", "base-002", "new-001", "new-002"]
    assert kept[3].read_bytes() == (CAPTURES / "mobile.bin").read_bytes()
    assert list(tmp_path.iterdir()) == [awkward]
    assert "earlier benchmark" in bench(base, new, "--keep", awkward, status=2).stderr


def test_without_a_placeholder_the_output_is_a_report():
    command = f"echo noise >&2; cat {shlex.quote(str(REPORTS / 'mobile.json'))}"
    result = bench(command, command, "--rounds", "2", "--format", "json")
    assert len(json.loads(result.stdout)["layers"]) == 41


@pytest.mark.parametrize(
    ("command", "messages"),
    [
        ("echo model not found | tr a-z A-Z >&2; exit 7", ["MODEL NOT FOUND", "status 7"]),
        (f"{REPLAY}; kill -KILL $$", ["signal 9"]),
        (r"printf 'at\tmain\n'; exit 1", ["at      main"]),
        ("true {}", ["wrote nothing"]),
        ("echo hello", ["no profile"]),
    ],
)
def test_a_failing_command_stops_it_with_its_error(command, messages, tmp_path):
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    base = f"echo ran >> count; {REPLAY}"
    result = bench(base, command, status=2, cwd=tmp_path, env=environment)
    for message in [*messages, "the new command, in round 1"]:
        assert message in result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["ran\n"]


def test_wrong_settings_stop_it_before_any_run(tmp_path):
    bench("touch ran", "touch ran", "--budget", "median=fast", status=2, cwd=tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_signal_stops_the_command_and_leaves_nothing_behind(tmp_path):
    command = [INFERLAP, "bench", "--base", "touch started; exec sleep 60", "--new", "true"]
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as process:
        wait_until(lambda: (tmp_path / "started").exists() or process.poll() is not None)
        process.send_signal(signal.SIGTERM)
        assert process.wait(timeout=30) == 2
    assert [path.name for path in tmp_path.iterdir()] == ["started"]


def test_a_signal_stops_the_commands_children_too(tmp_path):
    # The child ignores SIGTERM, and its parent does not.
    base = "(trap '' TERM; sh -c 'echo $$ > new; mv new pid; exec sleep 60') & wait"
    command = [INFERLAP, "bench", "--base", base, "--new", "true"]
    with subprocess.Popen(command, cwd=tmp_path) as process:
        wait_until((tmp_path / "pid").exists)
        status = Path(f"/proc/{int((tmp_path / 'pid').read_text())}/status")
        assert status.exists()
        process.send_signal(signal.SIGTERM)
        assert process.wait(timeout=30) == 2

    def has_ended():
        try:
            return "zombie" in status.read_text()
        except OSError:
            return True

    wait_until(has_ended)


def test_a_command_that_waits_for_the_terminal_does_not_hang_it():
    assert "tty input" in bench("kill -TTIN 0", REPLAY, status=2).stderr


def test_finds_a_profile_to_whose_path_the_runtime_added_a_date(tmp_path):
    profile = shlex.quote(str(ROOT / "fixtures/onnxruntime/mobilenet.json.gz"))
    command = f"gzip -dc {profile} > {{}}_2026-01-31_09-30-$$.json"
    result = bench(command, command, "--rounds", "2", "--keep", tmp_path, "--format", "json")
    assert len(json.loads(result.stdout)["layers"]) == 56
    assert (tmp_path / "new-002.json").exists()
    twice = f"{command}; gzip -dc {profile} > {{}}_other.json"
    assert "several profiles" in bench(twice, command, status=2).stderr
