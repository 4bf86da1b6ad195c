"""Inputs that are of another kind, cut, damaged or too large."""

import gzip
import io
import itertools
import json
import random
import resource
import struct
import subprocess
import tarfile

import pytest
from support import CAPTURES, SANITIZED, codes, expected, run, summary

SIMPLE = (CAPTURES / "simple.bin").read_bytes()
MOBILE = (CAPTURES / "mobile.bin").read_bytes()


def tar_of(data):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as tar:
        entry = tarfile.TarInfo("capture.bin")
        entry.size = len(data)
        tar.addfile(entry, io.BytesIO(data))
    return archive.getvalue()


REFUSED = {
    "is empty": b"",
    "a program": b"\x7fELF" + bytes(100),
    "TensorFlow Lite model": b"\x1c\0\0\0TFL3" + bytes(100),
    "tar archive": tar_of(SIMPLE),
    "binary data that is not a profile": random.Random(1).randbytes(5000),
    "only zeros": bytes(5000),
    "PowerShell": SIMPLE.decode("latin-1").encode("utf-16"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_another_kind_of_file_is_named_with_the_way_to_a_capture(cause, tmp_path):
    path = tmp_path / "mystery"
    path.write_bytes(REFUSED[cause])
    for command in ("summary", "check", "dump"):
        result = run(command, path, status=2)
        assert result.stdout == ""
        assert str(path) in result.stderr and cause in result.stderr
        assert "--outgoing-capture-file" in result.stderr


def test_a_folder_and_a_missing_file(tmp_path):
    assert "is a folder" in run("summary", tmp_path, status=2).stderr
    assert "No such file" in run("summary", tmp_path / "absent", status=2).stderr


@pytest.mark.parametrize(
    "arguments",
    [["--by", "colour"], ["--warmup", "-1"], ["--inferences", "5:2"], ["--inferences", "9:"]]
    + [["--network", "7"], ["--top", "many"], ["--unheard-of"]],
)
def test_wrong_usage_exits_2_and_quotes_it(arguments):
    result = run("summary", CAPTURES / "simple.bin", *arguments, status=2)
    assert result.stdout == "" and arguments[-1].rstrip(":") in result.stderr


def test_no_timeline_names_the_option():
    metadata_and_counter_directory = SIMPLE[:839]
    assert (
        "--timeline-profiling" in run("summary", "-", input=metadata_and_counter_directory).stderr
    )


def test_a_cut_capture_gives_what_finished_and_the_offset():
    # The third inference's packet begins at 5650, and the cut falls after its first execution.
    result = run("summary", "-", "--format", "json", "--warmup", 0, input=SIMPLE[:6100])
    network = json.loads(result.stdout)["networks"][0]
    assert [layer["count"] for layer in network["layers"]] == [3, 2, 2]
    assert network["inferences"]["count"] == 2
    assert "cut off (at offset 5650)" in result.stderr
    for command in (["summary"], ["dump"], ["export", "-o", "-", "--format", "tree"]):
        run(*command, "-", input=SIMPLE[:6100], status=0)
        run(*command, "-", "--strict", input=SIMPLE[:6100], status=1)


def packet_ends(data):
    at = 0
    while at < len(data):
        at += 8 + struct.unpack_from("<I", data, at + 4)[0]
        yield at


def test_a_cut_between_the_packets_of_a_declaration_is_noticed():
    verdicts = {}
    for end in itertools.islice(packet_ends(MOBILE), 20):
        result = run("check", "-", "--format", "json", input=MOBILE[:end], status=(0, 1))
        document = json.loads(result.stdout)
        verdicts.setdefault(document["layers"], codes(document))
    del verdicts[0]
    # A network that was loaded whole, and never ran, has lost nothing.
    assert verdicts.pop(41) == []
    assert list(verdicts.values()) == [["unfinished"]] * 3


def test_cut_and_damaged_compression():
    packed = gzip.compress(MOBILE)
    zstd = subprocess.run(["zstd", "-c"], input=MOBILE * 3, capture_output=True, check=True).stdout
    for cut in (packed[: len(packed) * 3 // 4], zstd[:-10]):
        document = summary("-", input=cut)
        assert "cut-off" in codes(document)
        assert document["networks"][0]["inferences"]["count"] >= 4
    wrong_checksum = packed[:-8] + bytes(4) + packed[-4:]
    assert codes(summary("-", input=wrong_checksum)) == ["bad-compression"]
    assert codes(summary("-", input=packed + bytes(512))) == []


@pytest.mark.parametrize("newline", [b"\r\n", b"\r\r\n"])
def test_newline_translation_is_undone(newline):
    document = summary("-", input=MOBILE.replace(b"\n", newline))
    assert document["networks"] == summary("-", input=MOBILE)["networks"]
    assert codes(document) == ["translated-newlines"]


def test_a_missing_head_is_read_while_the_network_survives():
    document = summary("-", input=MOBILE[1500:])
    assert document["networks"] == summary("-", input=MOBILE)["networks"]
    assert "missing-head" in codes(document)
    assert "beginning is missing" in run("summary", "-", input=MOBILE[20000:], status=2).stderr


def test_limits_are_named():
    text = b"x" * 70_000 + bytes(4)
    label = struct.pack("<IQI", 0, 1 << 63, 70_001) + text
    long_label = SIMPLE + struct.pack("<II", 0x04010000, len(label)) + label
    assert "label length limit" in run("check", "-", input=long_label, status=2).stderr
    assert (
        "memory limit" in run("check", "-", "--max-memory", "20kB", input=MOBILE, status=2).stderr
    )
    bomb = gzip.compress(gzip.compress(SIMPLE[:187] + bytes(8 << 20)))
    result = run("check", "-", "--max-decompressed", "200kB", input=bomb, status=2)
    assert "decompressed size limit" in result.stderr


def damaged(data, chance):
    at = chance.randrange(len(data))
    size = chance.choice([1, 4, 8, 512])
    return chance.choice(
        [
            data[:at],
            data[at:],
            data[:at] + data[at + size :],
            data[:at] + bytes(size) + data[at + size :],
            data[:at] + b"\xff" * size + data[at + size :],
            data[:at] + chance.randbytes(size) + data[at + size :],
        ]
    )


def cap_memory_and_time():
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
    if not SANITIZED:  # AddressSanitizer reserves terabytes.
        resource.setrlimit(resource.RLIMIT_AS, (512 << 20, 512 << 20))


@pytest.mark.parametrize("name", ["simple", "toggled", "counters", "armnn-20.02", "two-threads"])
def test_damage_never_crashes_hangs_or_breaks_the_json(name):
    chance = random.Random(name)
    for round_ in range(24):
        data = damaged((CAPTURES / f"{name}.bin").read_bytes(), chance)
        data = damaged(data, chance) if data else data
        command = [["summary", "--format", "json"], ["export", "-o", "-", "--format", "tree"]]
        command += [["export", "-o", "-", "--format", "chrome", "--flows"]]
        result = run(
            *command[round_ % 3], "-", input=data, status=(0, 2), preexec_fn=cap_memory_and_time
        )
        assert "out of memory" not in result.stderr
        assert result.returncode == 2 or json.loads(result.stdout)


def durations_in(data):
    document = json.loads(run("export", "-", "-o", "-", "--format", "tree", input=data).stdout)
    (network,) = document["networks"]
    found = {("inference", row["duration_ns"]) for row in network["inferences"]}
    for layer in network["layers"]:
        for workload in layer["workloads"]:
            found |= {(layer["name"], row["duration_ns"]) for row in workload["executions"]}
    return {pair for pair in found if pair[1] is not None}


def offsets_of(kind, data):
    rows = map(json.loads, run("dump", "-", "--format", "jsonl", input=data).stdout.splitlines())
    return [row["offset"] for row in rows if row["record"] == kind]


def with_time(data, event, change):
    (time,) = struct.unpack_from("<Q", data, event + 4)
    return data[: event + 4] + struct.pack("<Q", change(time)) + data[event + 12 :]


def test_an_inference_cannot_start_before_its_network():
    # The first event is the network's start, and the second the first inference's.
    data = with_time(SIMPLE, offsets_of("event", SIMPLE)[1], lambda _: 0)
    first = expected("simple")["networks"][0]["inference_durations_ns"][0]
    assert durations_in(data) == durations_in(SIMPLE) - {("inference", first)}
    assert codes(summary("-", input=data)) == ["implausible-times"]


def test_an_execution_is_checked_even_if_its_inference_has_no_duration():
    # The events are the network's start, the inference's, two for each execution, and its end.
    events = offsets_of("event", SIMPLE)
    data = with_time(SIMPLE, events[8], lambda _: 0)
    data = with_time(data, events[5], lambda time: time + 10**9)
    assert len(durations_in(SIMPLE) - durations_in(data)) == 2
    assert durations_in(data) < durations_in(SIMPLE)


def test_losing_exactly_one_executions_worth_of_bytes_credits_no_wrong_layer():
    truth = durations_in(MOBILE)
    start = offsets_of("entity", MOBILE)[-20]
    for at in range(start, start + 260, 10):
        assert durations_in(MOBILE[:at] + MOBILE[at + 260 :]) < truth
