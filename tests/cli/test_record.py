"""`record` with real Arm NN. The application starts only once our recorder holds the socket."""

import fcntl
import json
import os
import shlex
import subprocess

import pytest
from recording import finish, listening, recorder, wait_until
from support import BUILD, run, summary

CLIENT = BUILD / "armnn_client"
ENDLESS = ("simple", "runs=100000", "pause=2")
COUNTERS = [
    ("Network loads", "networks"),
    ("Network unloads", "networks"),
    ("Backends registered", "backends"),
    ("Backends unregistered", "backends"),
    ("Inferences run", "inferences"),
]


def app(*arguments):
    """It waits for Arm NN's sending thread, so that a busy machine loses nothing."""
    return [CLIENT, *arguments, "drain=1", "linger=0"]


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
    return run("record", "-o", out, *arguments, status=status)


def so_far(out):
    """The summary of a capture that is still growing."""
    result = run("summary", out, "--format", "json", "--warmup", 0, status=(0, 2))
    return json.loads(result.stdout or '{"networks": [], "counters": []}')


def wait_for_inferences(out, process, count):
    def arrived():
        return any(each["inferences"]["count"] >= count for each in so_far(out)["networks"])

    wait_until(arrived, process)


def network_of(capture):
    (network,) = summary(capture, "--warmup", 0)["networks"]
    return network


def layers_of(capture):
    return {layer["name"]: layer["count"] for layer in network_of(capture)["layers"]}


def test_a_thousand_inferences_arrive_whole_and_the_counter_agrees(out, tmp_path):
    def all_are_counted():
        return 1000 in [counter["total"] for counter in so_far(out)["counters"]]

    command = app("simple", "runs=1000", "hold=1")
    with recorder("-o", out, "--", *command, stdin=subprocess.PIPE) as process:
        wait_until(all_are_counted, process)
        shown, _ = finish(process, how=None)
    assert "normalization" in shown
    assert "Inferences run" in shown
    run("check", out)
    assert network_of(out)["inferences"]["count"] == 1000
    assert layers_of(out) == {"input": 1000, "normalization": 1000, "output": 1000}
    assert [(each["name"], each["unit"]) for each in summary(out)["counters"]] == COUNTERS

    run("export", out, "-o", tmp_path / "trace.json")
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    samples = [e["args"] for e in events if e["ph"] == "C" and "Inferences run" in e["name"]]
    assert sum(value for sample in samples for value in sample.values()) == 1000


def test_turns_on_a_timeline_that_starts_off(out):
    counters = ["--counters", "inferences run", "--period", "50ms"]
    with recorder("-o", out, *counters, "--", *app(*ENDLESS, "timeline=0")) as process:
        wait_for_inferences(out, process, 25)
        finish(process)
    assert layers_of(out)["normalization"] >= 25
    assert [counter["name"] for counter in summary(out)["counters"]] == ["Inferences run"]


def test_delay_leaves_out_the_first_inferences(out):
    with recorder("-o", out, "--delay", "0.5", "--", *app(*ENDLESS)) as process:
        wait_for_inferences(out, process, 1)
        finish(process)
    # The counters are sampled from the start.
    trace = json.loads(run("export", out, "-o", "-", "--format", "chrome").stdout)["traceEvents"]
    first = min(event["ts"] for event in trace if event["name"] == "normalization")
    earlier = [e for e in trace if e["ph"] == "C" and "Inferences" in e["name"] and e["ts"] < first]
    assert sum(value for event in earlier for value in event["args"].values()) > 0


def test_two_processes_at_once_get_a_file_each(out):
    clients = [app("simple", "runs=30", "pause=5"), app("seeds", "runs=20", "pause=5")]
    script = " & ".join(shlex.join(map(str, client)) for client in clients) + "; wait"
    result = record(out, "--", "sh", "-c", script)
    files = list(out.parent.iterdir())
    assert out in files
    assert sorted(list(layers_of(file).values()) for file in files) == [[20] * 5, [30] * 3]
    for file in files:
        run("check", file)
        assert file.name in result.stdout


def test_keeps_what_an_application_sent_before_it_died(out):
    record(out, "--", *app("simple", "runs=20", "die=1"))
    assert layers_of(out)["normalization"] == 20


def test_an_application_outlives_the_recording(out):
    with listening("-o", out) as process:
        with subprocess.Popen(app(*ENDLESS)) as client:
            try:
                wait_for_inferences(out, process, 10)
                finish(process)
                with pytest.raises(subprocess.TimeoutExpired):
                    client.wait(0.5)
            finally:
                client.kill()
    assert layers_of(out)["normalization"] > 5


def test_ctrl_c_ends_the_command_and_keeps_the_recording(out):
    with recorder("-o", out, "--", *app(*ENDLESS)) as process:
        wait_for_inferences(out, process, 10)
        shown, _ = finish(process)
    assert "normalization" in shown


def test_names_the_option_that_keeps_an_application_from_connecting(out, tmp_path):
    client = app("simple", f"out={tmp_path / 'own.bin'}")
    assert "--file-only-external-profiling" in record(out, "--", *client, status=2).stderr
