"""`record` with real Arm NN. The application starts only once our recorder holds the socket."""

import fcntl
import json
import os
import shlex
import subprocess

import pytest
from recording import finish, listening, recorder, size_of, wait_until
from support import BUILD, run, summary

CLIENT = BUILD / "armnn_client"
# Arm NN aborts if its own sending thread waits a few milliseconds for a core, whoever reads. Where
# it is allowed, real-time scheduling keeps a busy machine from doing that.
REAL_TIME = ["chrt", "--rr", "1"]
MAY_BE_REAL_TIME = subprocess.run([*REAL_TIME, "true"], capture_output=True).returncode == 0
APP = [*REAL_TIME, CLIENT] if MAY_BE_REAL_TIME else [CLIENT]
COUNTERS = [
    ("Network loads", "networks"),
    ("Network unloads", "networks"),
    ("Backends registered", "backends"),
    ("Backends unregistered", "backends"),
    ("Inferences run", "inferences"),
]


@pytest.fixture(autouse=True)
def sole_use_of_the_socket():
    """Arm NN knows one name, so tests from all build folders on this machine take turns."""
    if not CLIENT.exists():
        assert not os.environ.get("CI"), f"{CLIENT} is missing"
        pytest.skip("Arm NN is not installed")
    lock = os.open("/tmp/inferlap-armnn-socket.lock", os.O_RDONLY | os.O_CREAT, 0o444)
    fcntl.flock(lock, fcntl.LOCK_EX)
    yield
    os.close(lock)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "run.bin"


def record(out, *arguments, status=0):
    """Tries again if Arm NN starved itself; any other failure counts."""
    for _ in range(5):
        for file in out.parent.glob("run*.bin"):
            file.unlink()
        result = run("record", "-o", out, *arguments, status=(0, 2, 134))
        if "No free buffers left" not in result.stderr:
            break
    assert result.returncode == status, result.stderr
    return result


def network_of(capture):
    (network,) = summary(capture, "--warmup", 0)["networks"]
    return network


def layers_of(capture):
    return {layer["name"]: layer["count"] for layer in network_of(capture)["layers"]}


def test_a_thousand_inferences_arrive_whole_and_the_counter_agrees(out, tmp_path):
    result = record(out, "--", *APP, "simple", "runs=1000", "pause=1", "linger=900")
    assert "normalization" in result.stdout
    assert "Inferences run" in result.stdout
    run("check", out)
    assert network_of(out)["inferences"]["count"] == 1000
    assert layers_of(out) == {"input": 1000, "normalization": 1000, "output": 1000}
    assert [(each["name"], each["unit"]) for each in summary(out)["counters"]] == COUNTERS

    run("export", out, "-o", tmp_path / "trace.json")
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    samples = [e["args"] for e in events if e["ph"] == "C" and "Inferences run" in e["name"]]
    assert sum(value for sample in samples for value in sample.values()) == 1000


def test_turns_on_a_timeline_that_starts_off(out):
    client = [*APP, "simple", "timeline=0", "runs=50", "pause=10"]
    record(out, "--counters", "inferences run", "--period", "50ms", "--", *client)
    # Arm NN lets the application go on before it has obeyed, so a busy machine may miss a few.
    assert 25 <= layers_of(out)["normalization"] <= 50
    assert [counter["name"] for counter in summary(out)["counters"]] == ["Inferences run"]


def test_delay_leaves_out_the_first_inferences(out):
    record(out, "--delay", "0.5", "--", *APP, "simple", "runs=100", "pause=10")
    assert 0 < layers_of(out)["normalization"] < 100


def test_two_processes_at_once_get_a_file_each(out):
    client = shlex.join(map(str, APP))
    script = f"{client} simple runs=30 pause=5 & {client} seeds runs=20 pause=5; wait"
    result = record(out, "--", "sh", "-c", script)
    files = list(out.parent.iterdir())
    assert out in files
    assert sorted(list(layers_of(file).values()) for file in files) == [[20] * 5, [30] * 3]
    for file in files:
        run("check", file)
        assert file.name in result.stdout


def test_keeps_what_an_application_sent_before_it_died(out):
    record(out, "--", *APP, "simple", "runs=20", "pause=1", "linger=900", "die=1")
    assert layers_of(out)["normalization"] == 20


def test_an_application_outlives_the_recording(out):
    with listening("-o", out) as process:
        with subprocess.Popen([*APP, "simple", "runs=100000", "pause=2"]) as client:
            try:
                wait_until(lambda: size_of(out) > 20_000)
                finish(process)
                with pytest.raises(subprocess.TimeoutExpired):
                    client.wait(0.5)
            finally:
                client.kill()
    assert layers_of(out)["normalization"] > 5


def test_ctrl_c_ends_the_command_and_keeps_the_recording(out):
    with recorder("-o", out, "--", *APP, "simple", "runs=100000", "pause=2") as process:
        wait_until(lambda: size_of(out) > 20_000 or process.poll() is not None)
        shown, _ = finish(process)
    assert "normalization" in shown


def test_names_the_option_that_keeps_an_application_from_connecting(out, tmp_path):
    client = [*APP, "simple", "linger=0", f"out={tmp_path / 'own.bin'}"]
    assert "--file-only-external-profiling" in record(out, "--", *client, status=2).stderr
