"""Reports with text lost, repeated or broken into. Each must give only true times, and warn."""

import json
import random
import re

import pytest
from support import REPORTS, codes, layers, run, summary

SIMPLE = (REPORTS / "simple.json").read_bytes()
DETAILED = (REPORTS / "armnn-23.02.json").read_bytes()
CUMULATIVE = (REPORTS / "console.log").read_bytes()
TABLE = (REPORTS / "event-table.txt").read_bytes()
MESSAGE = b"[  123.456789] mali: job done\n"


def times_in(data):
    """The status with --strict, and each duration with what it is of. Layers may be renumbered."""
    arguments = ("export", "-", "-o", "-", "--format", "tree", "--strict")
    result = run(*arguments, input=data, status=(0, 1, 2))
    if result.returncode == 2:
        assert "holds a profiler report, but" in result.stderr
        return 2, []
    times = []
    for network in json.loads(result.stdout)["networks"]:
        times += [("inference", row["duration_ns"]) for row in network["inferences"]]
        for layer in network["layers"]:
            for workload in layer["workloads"]:
                operator = layer["name"].rpartition("_")[0]
                times += [(operator, row["duration_ns"]) for row in workload["executions"]]
    return result.returncode, [time for time in times if time[1] is not None]


def true_times(data):
    status, times = times_in(data)
    assert status == 0 and times
    return times


def assert_true_and_warned(data, truth, must_warn=False):
    """Returns how many of the true times are missing."""
    status, times = times_in(data)
    rest = list(truth)
    for time in times:
        assert time in rest
        rest.remove(time)
    assert status != 0 or not (rest or must_warn)
    return len(rest)


@pytest.mark.parametrize("filler", [b"\0", b"\xff"])
def test_a_hole_costs_only_the_workloads_that_it_touches(filler):
    truth = true_times(DETAILED)
    first = DETAILED.index(b"Workload_Execute", DETAILED.index(b'"inference_measurements'))
    for at in random.Random(filler).sample(range(first, len(DETAILED) - 512), 15):
        data = DETAILED[:at] + filler * 512 + DETAILED[at + 512 :]
        # A workload takes more than 512 bytes, and has five times.
        assert assert_true_and_warned(data, truth, must_warn=True) <= 2 * 5


def test_a_hole_ends_a_report_that_has_lost_its_indentation():
    truth = true_times(SIMPLE)
    data = SIMPLE.replace(b"\t", b"")
    at = data.index(b'"RefNormalization') + 100
    # The inferences and the first layer are whole.
    assert assert_true_and_warned(data[:at] + bytes(512) + data[at + 512 :], truth) == 2 * 3


def test_lost_and_repeated_lines_give_no_wrong_time():
    truth = true_times(SIMPLE)
    lines = SIMPLE.splitlines(keepends=True)
    chance = random.Random(1)
    missing = []
    for at in chance.sample(range(2, len(lines) - 2), 30):
        # A workload has 29 lines, so the loss of that many leaves the brackets sound.
        count = chance.choice([1, 1, 5, 29])
        for damaged in (lines[:at] + lines[at + count :], lines[: at + count] + lines[at:]):
            missing.append(assert_true_and_warned(b"".join(damaged), truth))
    assert sum(missing) < len(missing) * len(truth) / 2


def test_a_message_inside_a_line_gives_no_wrong_time():
    truth = true_times(SIMPLE)
    missing = [
        assert_true_and_warned(SIMPLE[:at] + MESSAGE + SIMPLE[at:], truth)
        for at in random.Random(1).sample(range(len(SIMPLE)), 40)
    ]
    assert sum(missing) < len(missing) * len(truth) / 4


@pytest.mark.parametrize(
    "line", [b"}\n", b"42\n", b"0.333334, 0.285714\n", b"\t\tidle\n", b"\t}\n", MESSAGE]
)
def test_other_output_on_lines_of_its_own_changes_nothing(line):
    head, tail = SIMPLE.split(b'"type": "Event",\n', 1)
    body, end = tail.rsplit(b"\t\t}\n\t}", 1)
    noisy = head + b'"type": "Event",\n' + body.replace(b"\n", b"\n" + line) + b"\t\t}\n\t}" + end
    assert true_times(noisy) == true_times(SIMPLE)


def numbered(parts):
    return parts[0] + b"".join(
        b"_#%d" % i + p.lstrip(b"0123456789") for i, p in enumerate(parts[1:], 1)
    )


EDITS = {
    "half with spaces": lambda data: data[:3000] + data[3000:].replace(b"\t", b"    "),
    "notes after keys": lambda data: data.replace(b'Execute_#8": {', b'Execute_#8": { <-- slow'),
    "every key numbered": lambda data: numbered(data.split(b"_#")),
    "sorted keys": lambda data: json.dumps(json.loads(data), indent="\t", sort_keys=True).encode(),
    "a high number": lambda data: data.replace(b'Execute_#6"', b'Execute_#999"'),
    "equal numbers": lambda data: re.sub(rb'_Execute_#\d+"', b'_Execute_#1"', data),
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_that_loses_nothing_is_no_damage(edit):
    assert EDITS[edit](SIMPLE) != SIMPLE
    assert true_times(EDITS[edit](SIMPLE)) == true_times(SIMPLE)


def test_a_changed_digit_in_the_only_inference_is_found():
    first = CUMULATIVE[: CUMULATIVE.index(b"\n}\n") + 3]
    truth = true_times(first)
    changed = first.replace(b"760.564000", b"76.564000")
    assert assert_true_and_warned(changed, truth) == 1
    assert codes(summary("-", input=changed)) == ["dropped-values"]


@pytest.mark.parametrize("damage", [b"76.564000", bytes(512), b"7" + MESSAGE + b"60.564000"])
def test_damage_to_an_early_cumulative_report_makes_no_second_network(damage):
    document = summary("-", input=CUMULATIVE.replace(b"760.564000", damage, 1))
    assert document["networks"] == summary("-", input=CUMULATIVE)["networks"]


def test_a_table_that_lost_the_row_of_an_inference_does_not_merge_two():
    truth = true_times(TABLE)
    lines = TABLE.splitlines(keepends=True)
    rows = [i for i, line in enumerate(lines) if b"EnqueueWorkload" in line]
    for row in rows[:3]:
        # The inference and its five workloads.
        assert assert_true_and_warned(b"".join(lines[:row] + lines[row + 1 :]), truth) == 6


def test_a_table_cut_in_its_last_word_invents_no_back_end():
    document = summary("-", input=TABLE[: TABLE.index(b"CpuRef") + 1])
    assert layers(document, "operator") == ["CopyMemGeneric"]
    assert codes(document) == ["cut-off-report"]
